/* How a batch scales with its length and with its jobs. Run it on a quiet machine.
 * An argument sets the number of rounds. */
#include "tests/bench/measure.h"
#include "tests/e2e/batches.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHORT_BATCH = 10000,
    LONG_BATCH = 100000,
    MOST_MEGABYTES = 256,
};

static long rounds = 3;

typedef struct trial {
    unsigned lines;
    const char *jobs;
    double seconds;   /* the least */
    double processor; /* of that run */
    double megabytes; /* the most */
} trial;

/* Transfers to new accounts and games of 1 to 40 rounds, in turn. No two lines are alike. */
static void write_lines(const char *folder, unsigned count) {
    FILE *file = fopen(test_format("%s/%u.jsonl", folder, count), "w");
    require(file);
    for (unsigned i = 0; i < count; i += 2)
        fprintf(file,
                "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": "
                "\"address\", \"value\": \"0xb%x\"}, {\"type\": \"u64\", \"value\": 5}]}\n"
                "{\"function_id\": \"0xa11ce::leaderboard::play\", \"label\": \"game %u\", "
                "\"args\": [{\"type\": \"u64\", \"value\": %u}]}\n",
                i, i, 1 + i / 2 % 40);
    require(fclose(file) == 0);
}

static void run_once(const char *folder, trial *one) {
    const char *const *words =
        WORDS(test_program(), BATCH(test_format("%u.jsonl", one->lines), "out"), "--jobs",
              one->jobs, "--strict");
    double start = wall_seconds();
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere >= 0 && chdir(folder) == 0 && dup2(nowhere, STDOUT_FILENO) >= 0 &&
            dup2(nowhere, STDERR_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        _exit(1);
    }
    int status = 1;
    struct rusage usage = {0};
    require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0);
    double seconds = wall_seconds() - start;
    if (one->seconds == 0 || seconds < one->seconds) {
        one->seconds = seconds;
        one->processor = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    }
    if ((double)usage.ru_maxrss / 1024 > one->megabytes)
        one->megabytes = (double)usage.ru_maxrss / 1024;
}

static void print_figure(const char *name, double value, const char *goal, bool is_met) {
    printf("%-34s %7.2f  goal: %-13s %s\n", name, value, goal, is_met ? "met" : "MISSED");
}

static void batches_scale(void **unused) {
    (void)unused;
    const char *folder = folder_with_leaderboard();
    write_lines(folder, SHORT_BATCH);
    write_lines(folder, LONG_BATCH);
    trial trials[] = {
        {SHORT_BATCH, "1", 0, 0, 0}, {LONG_BATCH, "1", 0, 0, 0}, {LONG_BATCH, "2", 0, 0, 0}};
    double load = 0;
    getloadavg(&load, 1);
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < COUNT_OF(trials); i++)
            run_once(folder, &trials[i]);

    printf("Best of %ld, the whole command; load average before: %.1f\n", rounds, load);
    printf("transactions  jobs  seconds  processor s  per second  peak MB\n");
    for (const trial *one = trials; one < trials + COUNT_OF(trials); one++)
        printf("%12u  %4s  %7.2f  %11.2f  %10.0f  %7.1f\n", one->lines, one->jobs, one->seconds,
               one->processor, one->lines / one->seconds, one->megabytes);
    double time = trials[1].seconds / trials[0].seconds;
    double memory = trials[1].megabytes / trials[0].megabytes;
    double speed = trials[1].seconds / trials[2].seconds;
    print_figure("time, 100,000 over 10,000", time, "at most 11", time <= 11);
    print_figure("memory, 100,000 over 10,000", memory, "at most 1.2", memory <= 1.2);
    print_figure("peak MB with two jobs", trials[2].megabytes, "under 256",
                 trials[2].megabytes < MOST_MEGABYTES);
    print_figure("speed, two jobs over one", speed, "at least 1.8", speed >= 1.8);
}

int main(int argc, char **argv) {
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(batches_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
