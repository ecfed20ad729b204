/* Running the built program, or any other, from a test. Results last until the test program ends.
 *
 *     test_run run = run_movegas(folder, "report", log, "--format", "json");
 *     assert_status(run, 0);
 *     assert_int_equal(json_number_at(run.json, "exec_io.total"), 6030623); */
#ifndef MOVEGAS_TESTS_PROGRAM_H
#define MOVEGAS_TESTS_PROGRAM_H

#include "tests/support/support.h"

#include <jansson.h>

typedef struct test_command {
    const char *const *arguments;   /* ends with NULL; the first is looked up on PATH */
    const char *folder;             /* to run in; NULL for a new empty one */
    const char *const *environment; /* "NAME=VALUE" to set or "NAME" to unset; ends with NULL */
    const char *input;              /* standard input; NULL for none */
} test_command;

typedef struct test_run {
    int status; /* the exit status, or 128 plus the signal that ended it */
    const char *out;
    size_t out_size;
    const char *err;
    json_t *json; /* standard output, if that is JSON; borrowed */
} test_run;

/* The child gets a scratch home folder and no API key, so the user's Aptos profiles and cache are
 * never read. Its cache folder is shared by the build's tests unless XDG_CACHE_HOME is given. */
test_run run_command(const test_command *command);

/* The path of the built movegas. */
const char *test_program(void);
bool test_has_tool(const char *name);
/* Skips the test unless `name` is on PATH. */
void test_need_tool(const char *name);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define run_tool(in_folder, ...)                                                                   \
    run_command(&(test_command){.arguments = WORDS(__VA_ARGS__), .folder = (in_folder)})
#define run_movegas(in_folder, ...) run_tool(in_folder, test_program(), __VA_ARGS__)

/* Shows the program's output on failure. */
void check_status(test_run run, int status, const char *file, int line);
#define assert_status(run, status) check_status(run, status, __FILE__, __LINE__)

/* The value at a dotted path such as "Result.events.0.type", or NULL. */
json_t *json_at(json_t *root, const char *path);
/* These fail the test if there is no such value. A number may be in quotes. */
uint64_t json_number_at(json_t *root, const char *path);
const char *json_text_at(json_t *root, const char *path);

#endif
