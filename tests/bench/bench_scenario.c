/* A scenario's repeated steps against a sequential batch, and how they scale. The figures are
 * ratios of processor time. An argument sets the number of rounds. */
#include "tests/bench/measure.h"
#include "tests/e2e/commands.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MANY_INSERTS = 100000,
    MOST_MEGABYTES = 256,
};

static long rounds = 3;

typedef struct trial {
    const char *name;
    const char *const *words;
    double seconds;   /* of processor time: the least */
    double megabytes; /* the most */
} trial;

static void run_once(const char *folder, trial *one) {
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere >= 0 && chdir(folder) == 0 && dup2(nowhere, STDOUT_FILENO) >= 0 &&
            dup2(nowhere, STDERR_FILENO) >= 0)
            execv(one->words[0], (char *const *)one->words);
        _exit(1);
    }
    int status = 1;
    struct rusage usage = {0};
    require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0);
    double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    one->seconds = one->seconds == 0 || seconds < one->seconds ? seconds : one->seconds;
    if ((double)usage.ru_maxrss / 1024 > one->megabytes)
        one->megabytes = (double)usage.ru_maxrss / 1024;
}

/* The same inserts into a Table, as two scenarios and as a batch on a session. */
static void write_inputs(const char *folder) {
    const char *package = test_source_path("examples/move/allowlist/table");
    for (int is_measured = 0; is_measured < 2; is_measured++)
        test_write_text(
            test_path(folder, is_measured ? "measured.yaml" : "set-up.yaml"),
            test_format("sizes: {n: 1}\nsteps:\n- publish: '%s'\n- repeat: $n\n  steps:\n"
                        "  - {run: example::allowlist::add, args: [0xb$i]%s}\n"
                        "- {run: example::allowlist::check, args: [0xb0], measure: check}\n",
                        package, is_measured ? ", measure: add" : ""));
    FILE *file = fopen(test_path(folder, "inserts.jsonl"), "w");
    require(file);
    for (unsigned i = 0; i < MANY_INSERTS; i++)
        fprintf(file,
                "{\"function_id\": \"0xa11ce::allowlist::add\", \"args\": [{\"type\": \"address\", "
                "\"value\": \"0xb%u\"}]}\n",
                i);
    require(fclose(file) == 0);
    assert_status(run_movegas(folder, "publish", "--session", "chain", "--package-dir", package,
                              "--no-compile"),
                  0);
}

static void print_figure(const char *name, double value, const char *goal, bool is_met) {
    printf("%-44s %7.2f  goal: %-13s %s\n", name, value, goal, is_met ? "met" : "MISSED");
}

#define SCENARIO(file, sizes)                                                                      \
    WORDS(test_program(), "scenario", file, "--builtin", "--no-compile", "--size", sizes)

static void scenarios_scale(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    write_inputs(folder);
    trial trials[] = {
        {"batch --sequential, 100,000",
         WORDS(test_program(), "batch", "inserts.jsonl", "--sequential", "--session", "chain",
               "--strict"),
         0, 0},
        {"set-up, 100,000", SCENARIO("set-up.yaml", "n=100000"), 0, 0},
        {"measured, 100,000", SCENARIO("measured.yaml", "n=100000"), 0, 0},
        {"set-up, 10,000", SCENARIO("set-up.yaml", "n=10000"), 0, 0},
        {"set-up, five sizes up to 100,000", SCENARIO("set-up.yaml", "n=2e4,4e4,6e4,8e4,1e5"), 0,
         0},
    };
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < COUNT_OF(trials); i++)
            run_once(folder, &trials[i]);

    printf("Table inserts; the best of %ld, the whole command\n", rounds);
    for (const trial *one = trials; one < trials + COUNT_OF(trials); one++)
        printf("%-34s %6.2f processor s  %6.1f MB\n", one->name, one->seconds, one->megabytes);
    double plain = trials[0].seconds / trials[1].seconds;
    double measured = trials[0].seconds / trials[2].seconds;
    double growth = trials[1].seconds / trials[3].seconds;
    double sizes = trials[4].seconds / trials[1].seconds;
    print_figure("rate of set-up steps over the batch's", plain, "at least 0.8", plain >= 0.8);
    print_figure("rate of measured steps over the batch's", measured, "at least 0.8",
                 measured >= 0.8);
    print_figure("time, 100,000 over 10,000", growth, "at most 11", growth <= 11);
    print_figure("time, five sizes over the largest (3 if redone)", sizes, "under 1.5",
                 sizes < 1.5);
    print_figure("peak MB of 100,000", trials[2].megabytes, "under 256",
                 trials[2].megabytes < MOST_MEGABYTES);
}

int main(int argc, char **argv) {
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(scenarios_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
