/* What there is to run in a test build. The Aptos CLI writes the tests' bytecode and copies of the
 * sources, but neither a list of the tests nor the metadata of an ordinary build: both are
 * recovered from the sources. Once made, a plan is only read, so threads share it. */
#ifndef MOVEGAS_RUN_TEST_PLAN_H
#define MOVEGAS_RUN_TEST_PLAN_H

#include "base/arena.h"

#include <movegas/move_source.h>
#include <movegas/testing.h>

enum {
    MAX_TESTS = 1 << 20
};

typedef struct planned_function {
    const char *name; /* "MODULE::FUNCTION" */
    const mg_package_unit *unit;
    const mg_declaration *declared;
} planned_function;

/* Sorted by name. */
typedef struct function_list {
    planned_function *items;
    size_t count;
    size_t capacity;
} function_list;

/* Start from `{0}`, and free it whether or not it was made. It borrows the packages. */
typedef struct test_plan {
    arena pool;
    mg_test_module *modules; /* with the dependencies */
    size_t module_count;
    function_list tests;
    function_list measured; /* the package's functions that are neither tests nor their helpers */
} test_plan;

/* `published` and `filter` may be NULL. */
bool test_plan_make(test_plan *plan, mg_package *package, mg_package *published, const char *filter,
                    mg_error *error);
void test_plan_free(test_plan *plan);

/* NULL if the function is not among the measured ones. */
const planned_function *find_measured(const test_plan *plan, const mg_function *function);

#endif
