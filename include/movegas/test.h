/* A package's Move unit tests, run at the chain's prices.
 *
 *     mg_package *package = mg_package_open("my_package", &error);   // after `aptos move test`
 *     mg_test_report *report = mg_test_package(package, NULL, &error);
 *     assert(report->failed == 0);
 *     mg_test_report_free(report);
 *
 * As under the Aptos CLI, each test starts with no resource but the feature flags, and no module's
 * `init_module` has run. The results do not depend on the number of threads. */
#ifndef MOVEGAS_TEST_H
#define MOVEGAS_TEST_H

#include <movegas/baseline.h>
#include <movegas/chain.h>
#include <movegas/gaslog.h>
#include <movegas/package.h>

enum {
    MG_MAX_TEST_THREADS = 256,
    MG_MAX_PRICED_CALLS = 1000, /* in one test; those after are counted, but not priced */
};

typedef struct mg_test_options {
    /* Gives the prices, the feature flags, and any module that the build lacks. It is only read.
     * NULL stands for the built-in chain. */
    mg_state *state;
    const mg_chain_options *chain_options;
    const char *filter; /* run only the tests whose "MODULE::FUNCTION" contains this */
    unsigned threads;   /* default: one for each processor */
    uint64_t max_gas;   /* that a test may use, in gas units; default 2,000,000 */
    bool profile;       /* keep a gas log, with sources, of each test and priced call */
    /* An ordinary build of the same package. Calls are then priced with its modules, which are
     * smaller than a test build's, and so cost less to load. */
    mg_package *published;
} mg_test_options;

typedef struct mg_test_gas {
    uint64_t gas_used;       /* in gas units, storage fee included, at 100 octas each */
    uint64_t execution;      /* internal units */
    uint64_t io;             /* internal units */
    uint64_t storage_fee;    /* octas */
    uint64_t storage_refund; /* octas */
} mg_test_gas;

/* A call of one of the package's entry functions, priced as a transaction of its own: with the same
 * signers and arguments, on the state that the test had made by then, and with nothing cached. The
 * sender is taken to have an account and to be able to pay. */
typedef struct mg_test_call {
    const char *function; /* "MODULE::FUNCTION" */
    bool is_priced;       /* false if no transaction could make this call */
    bool success;
    const char *vm_status; /* of the transaction; or why there is none */
    mg_test_gas gas;
    mg_gaslog *log; /* with `profile`, if it is priced; otherwise NULL */
} mg_test_call;

typedef enum mg_test_outcome {
    MG_TEST_PASSED,
    MG_TEST_FAILED,
    MG_TEST_UNSUPPORTED, /* movegas cannot run it to its end, so its outcome is unknown */
} mg_test_outcome;

typedef struct mg_test {
    const char *name;   /* "MODULE::FUNCTION" */
    const char *module; /* the two parts of that */
    const char *function;
    const char *source_path;
    uint32_t line;
    mg_test_outcome outcome;
    bool returned;       /* rather than fail, as it may have been meant to */
    const char *message; /* why it did not pass; or "" */
    /* Of the whole test, set-up included: its code, its reads, and what it leaves in storage if it
     * returns. It pays nothing for a transaction, or for loading modules. */
    mg_test_gas gas;
    mg_gaslog *log;            /* with `profile`, unless it is unsupported; otherwise NULL */
    const mg_test_call *calls; /* in order; a call from within another is part of that one */
    size_t call_count;
    uint64_t calls_past_limit; /* that are not among them */
} mg_test;

/* The median is the lower one, and the mean is rounded down. */
typedef struct mg_spread {
    uint64_t count;
    uint64_t min;
    uint64_t median;
    uint64_t mean;
    uint64_t max;
} mg_spread;

/* One function of the package, other than tests and their helpers, over all the tests that ran. */
typedef struct mg_test_function {
    const char *name; /* "MODULE::FUNCTION" */
    /* The internal gas of each call that returned, with all that it called, as the test ran it. */
    mg_spread gas;
    /* Of an entry function's priced calls that succeeded; otherwise the counts are 0. */
    mg_spread transaction_gas;         /* execution and IO, in internal units */
    mg_spread transaction_storage_fee; /* octas */
    mg_spread transaction_gas_used;    /* gas units */
} mg_test_function;

/* It owns all that it points to, and does not depend on the package. Logs may be annotated. */
typedef struct mg_test_report {
    const char *package;
    const mg_test *tests; /* by name */
    size_t test_count;
    size_t passed;
    size_t failed;
    size_t unsupported;
    const mg_test_function *functions; /* those that were called, by name */
    size_t function_count;
    uint64_t gas_scaling_factor; /* internal units in one gas unit */
    const char *const *assumptions;
    size_t assumption_count;
    const char *framework;    /* which one ran, in words: the build's, or the state's */
    const char *stale_reason; /* as the package's */
} mg_test_report;

/* Runs the tests. `options` may be NULL. A test that fails is part of the report; NULL means that
 * they could not be run. A build without its tests is MG_ERROR_NOT_FOUND, and the error says what
 * to run. */
MG_API mg_test_report *mg_test_package(mg_package *package, const mg_test_options *options,
                                       mg_error *error);
/* NULL is ignored. */
MG_API void mg_test_report_free(mg_test_report *report);

/* These two are for a report that was made with `profile`. The caller frees what they return. */

/* The sum of the tests' logs; or, with `of_calls`, of their priced calls'. Its `failures` leaves
 * out those that a test expected. */
MG_API mg_gaslog *mg_test_report_merge(const mg_test_report *report, bool of_calls,
                                       mg_error *error);
/* A case for each test, and one, "TEST > FUNCTION", for its calls of each entry function. */
MG_API mg_baseline *mg_test_report_baseline(const mg_test_report *report, mg_error *error);

/* From the sum of the tests' logs, also once it has been saved and read: the `gas` that the report
 * had for the function "MODULE::FUNCTION". False if it had none. */
MG_API bool mg_test_function_gas(const mg_gaslog *log, const char *function, mg_spread *gas);

#endif
