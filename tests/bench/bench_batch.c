/* How a batch scales with its length, its jobs, its state and its baseline, and what it costs over
 * the library's own calls. Run it on a quiet machine. Arguments set the number of rounds, and a
 * pattern for the parts to run. */
#include "tests/bench/measure.h"
#include "tests/e2e/batches.h"

#include <movegas/chain.h>
#include <movegas/profiler.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHORT_BATCH = 10000,
    LONG_BATCH = 100000,
    TRANSFERS = 50000,
    MANY_SLOTS = 200000,
    MOST_MEGABYTES = 256,
};

static long rounds = 3;

typedef struct trial {
    const char *const *words;
    double seconds;   /* the least */
    double processor; /* likewise */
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

/* Each is to a new account, and with `has_labels` a case of its own. */
static void write_transfers(const char *folder, const char *name, unsigned count, bool has_labels) {
    FILE *file = fopen(test_path(folder, name), "w");
    require(file);
    for (unsigned i = 0; i < count; i++) {
        fprintf(file,
                "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": "
                "\"address\", \"value\": \"0xb%x\"}, {\"type\": \"u64\", \"value\": 5}]",
                i);
        fprintf(file, has_labels ? ", \"label\": \"order %u\"}\n" : "}\n", i);
    }
    require(fclose(file) == 0);
}

/* 0 stands for no figure yet. */
static double least(double so_far, double figure) {
    return so_far == 0 || figure < so_far ? figure : so_far;
}

#define ONE_JOB(input, ...)                                                                        \
    { .words = WORDS(test_program(), BATCH(input, "out"), "--jobs", "1", __VA_ARGS__) }

static pid_t start_command(const char *folder, const char *const *words) {
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere >= 0 && chdir(folder) == 0 && dup2(nowhere, STDOUT_FILENO) >= 0 &&
            dup2(nowhere, STDERR_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        _exit(1);
    }
    require(child > 0);
    return child;
}

/* False if the child has not ended, which can be only with WNOHANG. */
static bool wait_for(pid_t child, int options, struct rusage *usage) {
    int status = 0;
    pid_t ended = wait4(child, &status, options, usage);
    require(ended >= 0 && status == 0);
    return ended == child;
}

static double processor_time(const struct rusage *usage) {
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

static void run_once(const char *folder, trial *one) {
    double start = wall_seconds();
    struct rusage usage = {0};
    wait_for(start_command(folder, one->words), 0, &usage);
    one->seconds = least(one->seconds, wall_seconds() - start);
    one->processor = least(one->processor, processor_time(&usage));
    if ((double)usage.ru_maxrss / 1024 > one->megabytes)
        one->megabytes = (double)usage.ru_maxrss / 1024;
}

static void run_in_turn(const char *folder, trial *trials, size_t count) {
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            run_once(folder, &trials[i]);
}

static void print_figure(const char *name, double value, const char *goal, bool is_met) {
    printf("%-46s %7.2f  goal: %-13s %s\n", name, value, goal, is_met ? "met" : "MISSED");
}

static void batches_scale(void **unused) {
    (void)unused;
    const char *folder = folder_with_leaderboard();
    write_lines(folder, SHORT_BATCH);
    write_lines(folder, LONG_BATCH);
    static const unsigned LINES[] = {SHORT_BATCH, LONG_BATCH, LONG_BATCH};
    trial trials[] = {
        ONE_JOB("10000.jsonl", "--strict"),
        ONE_JOB("100000.jsonl", "--strict"),
        {.words = WORDS(test_program(), BATCH("100000.jsonl", "out"), "--jobs", "2", "--strict")}};
    double load = 0;
    getloadavg(&load, 1);
    run_in_turn(folder, trials, COUNT_OF(trials));

    printf("Best of %ld, the whole command; load average before: %.1f\n", rounds, load);
    printf("transactions  jobs  seconds  processor s  per second  peak MB\n");
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        printf("%12u  %4d  %7.2f  %11.2f  %10.0f  %7.1f\n", LINES[i], i < 2 ? 1 : 2,
               trials[i].seconds, trials[i].processor, LINES[i] / trials[i].seconds,
               trials[i].megabytes);
    double time = trials[1].seconds / trials[0].seconds;
    double memory = trials[1].megabytes / trials[0].megabytes;
    double speed = trials[1].seconds / trials[2].seconds;
    print_figure("time, 100,000 over 10,000", time, "at most 11", time <= 11);
    print_figure("memory, 100,000 over 10,000", memory, "at most 1.2", memory <= 1.2);
    print_figure("peak MB with two jobs", trials[2].megabytes, "under 256",
                 trials[2].megabytes < MOST_MEGABYTES);
    print_figure("speed, two jobs over one", speed, "at least 1.8", speed >= 1.8);
}

/* The library makes the calls that write_transfers lists for as long as the batch runs, so that a
 * change in the machine's speed meets both. Building the calls is not timed. */
static void race_the_library(const char *folder, const char *const *batch) {
    mg_error error;
    mg_state *session = mg_state_open_session(test_path(folder, "chain"), NULL, &error);
    mg_state *fork = session ? mg_state_fork(session, &error) : NULL;
    mg_chain *chain = fork ? mg_chain_open(fork, NULL, &error) : NULL;
    mg_profiler *profiler = chain ? mg_profiler_new(NULL, &error) : NULL;
    assert_ok(profiler && mg_profiler_attach(profiler, chain, &error), error);
    static mg_transaction *calls[TRANSFERS];
    for (unsigned i = 0; i < TRANSFERS; i++) {
        calls[i] =
            mg_transaction_call("0x1::aptos_account::transfer", NULL,
                                MG_LIST(test_format("address:0xb%x", i), "u64:5"), NULL, &error);
        assert_ok(calls[i] && mg_address_parse(MG_BUILTIN_SENDER, &calls[i]->sender, &error),
                  error);
    }
    pid_t child = start_command(folder, batch);
    struct rusage usage = {0};
    double start = processor_seconds();
    unsigned done = 0;
    for (; done % 500 || !wait_for(child, WNOHANG, &usage); done++) {
        mg_result *result = mg_chain_run(chain, calls[done % TRANSFERS], NULL, &error);
        mg_gaslog *log = result && result->success ? mg_profiler_take(profiler, &error) : NULL;
        assert_ok(log, error);
        mg_gaslog_free(log);
        mg_result_free(result);
    }
    double library = (processor_seconds() - start) / done * 1e6;
    double batched = processor_time(&usage) / TRANSFERS * 1e6;
    printf("a transfer, in processor microseconds: %.1f in a batch, %.1f through the library\n",
           batched, library);
    print_figure("rate of transfers, one job over the library", library / batched, "at least 0.67",
                 library / batched >= 2. / 3);
    for (unsigned i = 0; i < TRANSFERS; i++)
        mg_transaction_free(calls[i]);
    mg_chain_close(chain);
    mg_profiler_free(profiler);
    mg_state_close(fork);
    mg_state_close(session);
}

static void a_batch_keeps_up_with_the_library(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    write_transfers(folder, "in.jsonl", TRANSFERS, false);
    trial batch = ONE_JOB("in.jsonl", "--strict");
    for (int round = 0; round < rounds; round++)
        race_the_library(folder, batch.words);
}

static void a_baseline_of_many_cases_is_cheap(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    write_transfers(folder, "in.jsonl", SHORT_BATCH, true);
    trial trials[] = {ONE_JOB("in.jsonl", "--strict"),
                      ONE_JOB("in.jsonl", "--baseline", "b", "--update-baseline"),
                      ONE_JOB("in.jsonl", "--baseline", "b", "--require-baseline")};
    run_in_turn(folder, trials, COUNT_OF(trials));
    for (size_t i = 1; i < COUNT_OF(trials); i++) {
        const char *name = i == 1 ? "writing" : "checking";
        double time = trials[i].processor / trials[0].processor;
        print_figure(test_format("%s 10,000 cases, over the batch alone", name), time, "at most 2",
                     time <= 2);
        print_figure(test_format("%s them, peak MB", name), trials[i].megabytes, "under 256",
                     trials[i].megabytes < MOST_MEGABYTES);
    }
}

/* They are items of a table that no transaction reads. */
static void add_slots(const char *folder) {
    enum {
        AT_A_TIME = 1000,
        KEY_SIZE = 1 + MG_ADDRESS_SIZE + 1 + sizeof(uint32_t),
    };
    mg_error error;
    mg_state *session = mg_state_open_session(test_path(folder, "chain"), NULL, &error);
    assert_ok(session, error);
    static uint8_t keys[AT_A_TIME][KEY_SIZE];
    static mg_state_write writes[AT_A_TIME];
    for (uint32_t number = 0; number < MANY_SLOTS; number++) {
        uint8_t *key = keys[number % AT_A_TIME];
        key[0] = 1;
        key[1 + MG_ADDRESS_SIZE] = sizeof number;
        memcpy(key + KEY_SIZE - sizeof number, &number, sizeof number);
        writes[number % AT_A_TIME] =
            (mg_state_write){{key, KEY_SIZE}, MG_WRITE_CREATE, .value = {key, KEY_SIZE}};
        mg_commit commit = {.writes = writes, .write_count = AT_A_TIME};
        assert_ok((number + 1) % AT_A_TIME || mg_state_commit(session, &commit, &error), error);
    }
    mg_state_close(session);
}

/* `run` takes the same line and session. It commits the transfer, and writes no report. */
static void a_large_session_is_not_copied(void **unused) {
    (void)unused;
    const char *folder = folder_with_session();
    add_slots(folder);
    assert_status(run_movegas(folder, "session", "init", "small"), 0);
    write_transfers(folder, "one.jsonl", 1, false);
#define RUN_ONE test_program(), "run", "--session", "chain", "--json-file", "one.jsonl"
    trial trials[] = {
        {.words = WORDS(test_program(), BATCH("one.jsonl", "out"))},
        {.words = WORDS(test_program(), "batch", "one.jsonl", "--session", "small")},
        {.words = WORDS(RUN_ONE)},
        {.words = WORDS(RUN_ONE, "--profile-gas")},
    };
    static const char *const OTHERS[] = {"the same on a new session", "run --session --json-file",
                                         "the same with --profile-gas"};
    for (int i = 0; i < 5; i++)
        run_in_turn(folder, trials, COUNT_OF(trials));
    printf("a batch of one line on 200,000 slots: %.1f processor milliseconds, %.1f MB\n",
           trials[0].processor * 1e3, trials[0].megabytes);
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++) {
        double time = trials[0].processor / trials[i + 1].processor;
        print_figure(test_format("that batch over %s", OTHERS[i]), time, "at most 2", time <= 2);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_session_is_not_copied),
        cmocka_unit_test(a_baseline_of_many_cases_is_cheap),
        cmocka_unit_test(batches_scale),
        /* Last, since a child's peak memory starts from this program's own. */
        cmocka_unit_test(a_batch_keeps_up_with_the_library),
    };
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
