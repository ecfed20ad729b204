/* Running part of a test in a child process, under conditions that the test itself could not
 * survive. The work must not use cmocka's assertions. */
#ifndef MOVEGAS_TESTS_FAULTS_CHILD_H
#define MOVEGAS_TESTS_FAULTS_CHILD_H

#include "tests/support/support.h"

typedef bool child_work(const char *path, mg_error *error);

typedef struct child_conditions {
    bool has_file_limit; /* no file may grow past `file_limit` bytes, as on a full disk */
    uint64_t file_limit;
    bool is_unprivileged; /* root, who may write anywhere, becomes nobody */
    bool is_capped;       /* to CHILD_MAX_MEMORY and CHILD_MAX_SECONDS, unless under a sanitizer */
    bool has_small_stack; /* that of a thread on macOS */
} child_conditions;

enum {
    CHILD_MAX_MEMORY = 256 << 20,
    CHILD_MAX_SECONDS = 2, /* of processor time, which a busy machine does not stretch */
    CHILD_SMALL_STACK = 512 << 10,
};

/* The work's error, whose code is MG_OK if it succeeded. A crash fails the test. */
mg_error child_run(child_work *work, const char *path, child_conditions conditions);

/* Repeats the work until it is killed: once it has been done `rounds` times, and after a random
 * part of the time that one round takes. Returns how often it was reported done. */
uint64_t child_kill_during(child_work *work, const char *path, uint64_t rounds,
                           uint64_t round_microseconds, test_random *random);

/* How long the work takes here, in this process. It must succeed. */
uint64_t microseconds_of(child_work *work, const char *path);

#endif
