/* What there is to run in a test build. The Aptos CLI writes the tests' bytecode and copies of the
 * sources, but neither a list of the tests nor the metadata of an ordinary build: both are
 * recovered from the sources. Once made, a plan is only read, so threads share it. */
#ifndef MOVEGAS_RUN_TEST_PLAN_H
#define MOVEGAS_RUN_TEST_PLAN_H

#include "run/test/expectation.h"
#include "vm/aptos/publish/metadata.h"

enum {
    AP_MAX_TESTS = 1 << 20
};

typedef struct ap_planned_module {
    mg_bytes key; /* in the state */
    const mg_package_unit *unit;
    mg_bytes published; /* the bytecode of an ordinary build; or the same as the unit's */
    /* Its resource groups and uses of randomness, unless the bytecode has them; else NULL. */
    ap_metadata *metadata;
    UT_hash_handle hh;
} ap_planned_module;

typedef struct ap_planned_test {
    const char *name; /* "MODULE::FUNCTION" */
    const char *function;
    const mg_package_unit *unit;
    uint32_t line;
    const char *obstacle; /* why it cannot be run; or NULL */
    const mg_address *arguments;
    size_t argument_count;
    ap_expectation expected;
} ap_planned_test;

/* A function of the package that is neither a test nor a helper of tests. */
typedef struct ap_subject {
    const char *name; /* "MODULE::FUNCTION" */
    const mg_package_unit *unit;
} ap_subject;

/* Start from `{0}`, and free it whether or not it was made. It borrows the packages. */
typedef struct ap_plan {
    arena pool;
    ap_planned_module *modules; /* with the dependencies */
    ap_planned_test *tests;     /* by name */
    size_t test_count;
    size_t test_capacity;
    ap_subject *subjects; /* by name */
    size_t subject_count;
    size_t subject_capacity;
} ap_plan;

/* `published` and `filter` may be NULL. */
bool ap_plan_make(ap_plan *plan, mg_package *package, mg_package *published, const char *filter,
                  mg_error *error);
void ap_plan_free(ap_plan *plan);

/* NULL if the function is not among the subjects. */
const ap_subject *ap_find_subject(const ap_plan *plan, const mg_function *function);

#endif
