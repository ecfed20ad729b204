/* What every test program includes: cmocka, scratch files, the corpus and seeded randomness.
 *
 * These helpers fail the running test instead of returning an error. Strings and bytes that they
 * return last until the program ends, and are never freed by the caller. Call them from the main
 * thread only. */
#ifndef MOVEGAS_TESTS_SUPPORT_H
#define MOVEGAS_TESTS_SUPPORT_H

#include "base/buffer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Unlike cmocka's own, these are known to analysers not to return. */
_Noreturn void test_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void test_skip(const char *format, ...) PRINTF_LIKE(1, 2);
#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

/* Use it for a pointer that the test goes on to follow. */
#define require(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
/* `assert_ok(mg_call(..., &error), error)` shows the error's message on failure. */
#define assert_ok(call, error) ((call) ? (void)0 : FAIL("%s: %s", #call, (error).message))

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)

const char *test_format(const char *format, ...) PRINTF_LIKE(1, 2);
/* A terminated copy. */
const char *test_copy(const void *data, size_t size);

/* --- Files --- */

/* A new empty folder, removed with all it holds when the program ends. */
const char *test_folder(void);
/* "FOLDER/NAME" */
const char *test_path(const char *folder, const char *name);
/* A path below the project's root, such as "examples/hello"; and one below the build folder. */
const char *test_source_path(const char *name);
const char *test_build_path(const char *name);
/* The file or folder `name` of the corpus that MOVEGAS_CORPUS names. Skips the test without it. */
const char *test_corpus_path(const char *name);

/* A file's content, followed by a terminator. */
mg_bytes test_read(const char *path);
const char *test_read_text(const char *path);
/* These create the folders on the way, and return `path`. */
const char *test_write(const char *path, mg_bytes content);
const char *test_write_text(const char *path, const char *text);
bool test_exists(const char *path);
/* How many entries a folder has, hidden ones included; 0 if it does not exist. */
size_t test_count_entries(const char *folder);

/* --- Seeded randomness (SplitMix64): `test_random random = {SEED};` --- */

typedef struct test_random {
    uint64_t state;
} test_random;

static inline uint64_t test_random_next(test_random *random) {
    uint64_t value = random->state += 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

/* From 0 to `bound` - 1; 0 if `bound` is 0. */
static inline uint64_t test_random_below(test_random *random, uint64_t bound) {
    return bound ? test_random_next(random) % bound : 0;
}

#endif
