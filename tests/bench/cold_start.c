/* The program from its start to its exit, beside Node's empty program. */
#include "tests/bench/measure.h"
#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* Returns milliseconds on the clock, and sets the peak resident megabytes. */
static double time_program(const char *const *arguments, double *megabytes) {
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int status;
    struct rusage usage;
    double start = wall_seconds();
    require(posix_spawnp(&child, arguments[0], &quiet, NULL, (char *const *)arguments, environ) ==
            0);
    require(wait4(child, &status, 0, &usage) == child && status == 0);
    double seconds = wall_seconds() - start;
    posix_spawn_file_actions_destroy(&quiet);
    *megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    return seconds * 1e3;
}

void bench_cold_start(void) {
    const char *folder = test_folder();
    const char *const ours[] = {test_build_path("movegas"),
                                "run",
                                "--function-id",
                                "0x1::aptos_account::transfer",
                                "--args",
                                "address:0xb0b",
                                "u64:100",
                                "--profile-gas",
                                "--output-dir",
                                folder,
                                NULL};
    const char *const node[] = {"node", "-e", "0", NULL};
    series times[2] = {{{0}}};
    series peaks[2] = {{{0}}};
    time_program(ours, &peaks[0].rounds[0]); /* the first ever run makes the built-in chain */
    assert_int_equal(test_count_entries(folder), 4);
    for (int round = 0; round < ROUNDS; round++) {
        times[0].rounds[round] = time_program(ours, &peaks[0].rounds[round]);
        if (test_has_tool("node"))
            times[1].rounds[round] = time_program(node, &peaks[1].rounds[round]);
    }
    puts("| cold start | ms | peak MB | time / `node -e 0` |\n|---|---|---|---|");
    printf("| `run --profile-gas` of a transfer | %s | %s | %s |\n", with_spread(times[0]),
           with_spread(peaks[0]), with_spread(ratio(times[0], times[1])));
    printf("| `node -e 0` | %s | %s | |\n\n", with_spread(times[1]), with_spread(peaks[1]));
}
