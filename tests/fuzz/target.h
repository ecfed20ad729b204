/* Fuzz targets. Each takes any bytes, and fails the running test, or ends the program, if the
 * library crashes, reports a bug of its own, or breaks a rule that the target checks. */
#ifndef MOVEGAS_TESTS_FUZZ_TARGET_H
#define MOVEGAS_TESTS_FUZZ_TARGET_H

#include "tests/support/support.h"

#include <movegas/chain.h>

/* Receives each of a target's own seeds. */
typedef void seed_sink(mg_bytes seed);

#include "tests/fuzz/targets.h" /* defines FUZZ_TARGETS(X), from the names of the files */

#define FUZZ_DECLARE(name)                                                                         \
    void fuzz_##name(mg_bytes input);                                                              \
    void seed_##name(seed_sink *keep);
FUZZ_TARGETS(FUZZ_DECLARE)
#undef FUZZ_DECLARE

/* --- What they share --- */

/* A failure must have a message, and must not be a bug of ours. */
void fuzz_check_failure(const mg_error *error);

static inline bool fuzz_judge(bool ok, const mg_error *error) {
    if (!ok)
        fuzz_check_failure(error);
    return ok;
}

/* The cause of a failure in `JUDGED(mg_call(..., &fuzz_error))`. */
extern mg_error fuzz_error;
#define JUDGED(call) (fuzz_error.code = MG_OK, fuzz_judge((call) != 0, &fuzz_error))

/* For choices that should change with any byte of the input. */
uint64_t fuzz_hash(mg_bytes input);

/* The path of a scratch file that holds these bytes until the next call. */
const char *fuzz_file(mg_bytes content);
/* Gives the content to `keep`, and frees it. */
void fuzz_keep_buffer(seed_sink *keep, buffer *seed);

/* The built-in chain with the example packages published. Leave it as it was found. */
mg_chain *fuzz_chain(void);
/* Transactions that run on it, of every kind. NULL past the last one; the caller frees them. */
mg_transaction *fuzz_example_transaction(size_t index);
/* Runs a transaction there with the profiler, keeping nothing. */
void fuzz_run(const mg_transaction *transaction, mg_run_options options);

/* A module with one function for each of many types, which returns its argument. */
mg_bytes fuzz_values_module(void);

struct mv_module;
/* Calls `visit` for each function of a module, with arguments of the right types where those can be
 * made up. The lists end in NULL. */
typedef void call_visitor(const char *function, const char *const *types, const mg_bytes *arguments,
                          size_t count);
void fuzz_each_call(const struct mv_module *module, call_visitor *visit);

/* Changes the instructions of one function, and keeps the file readable. False if it is not. */
bool fuzz_mutate_code(mg_bytes module, uint64_t seed, buffer *out);

#endif
