/* Runs each fuzz target on its seeds, and on the inputs that once found a fault, which are kept in
 * inputs/TARGET. */
#include "tests/fuzz/target.h"

#include <glob.h>
#include <stdlib.h>

typedef struct target {
    const char *name;
    void (*run)(mg_bytes input);
    void (*seed)(seed_sink *keep);
} target;

enum {
    MAX_SEEDS = 100
};

static mg_bytes seeds[MAX_SEEDS];
static size_t seed_count;

static void keep_seed(mg_bytes seed) {
    require(seed_count < MAX_SEEDS);
    seeds[seed_count++] = (mg_bytes){(const uint8_t *)test_copy(seed.data, seed.size), seed.size};
}

static void survives_its_inputs(void **state) {
    const target *tested = *state;
    seed_count = 0;
    tested->seed(keep_seed);
    assert_true(seed_count > 0);
    for (size_t i = 0; i < seed_count; i++)
        tested->run(seeds[i]);

    glob_t files = {0};
    glob(test_format("%s/%s/*", test_source_path("tests/fuzz/inputs"), tested->name), 0, NULL,
         &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        print_message("%s\n", strrchr(files.gl_pathv[i], '/') + 1);
        tested->run(test_read(files.gl_pathv[i]));
    }
    globfree(&files);
}

int main(void) {
#define TEST_OF(target_name)                                                                       \
    {.name = #target_name,                                                                         \
     .test_func = survives_its_inputs,                                                             \
     .initial_state = &(target){#target_name, fuzz_##target_name, seed_##target_name}},
    const struct CMUnitTest tests[] = {FUZZ_TARGETS(TEST_OF)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
