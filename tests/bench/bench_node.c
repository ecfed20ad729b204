/* How soon a node is ready, and how it scales with the transfers that one client sends it. Run it
 * on a quiet machine. An argument sets the number of rounds. */
#include "tests/bench/measure.h"
#include "tests/support/localnet.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SHORT_RUN = 10000,
    LONG_RUN = 100000,
    MOST_MEGABYTES = 256,
};

static long rounds = 3;

/* The best of the rounds, for the whole command. */
typedef struct trial {
    const char *name;
    unsigned count;
    double seconds;
    double processor; /* movegas's own, without the client's */
    double megabytes; /* the most */
} trial;

static void note(trial *one, double seconds, const struct rusage *usage) {
    double processor = (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
                       (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
    if (one->seconds == 0 || seconds < one->seconds)
        one->seconds = seconds;
    if (one->processor == 0 || processor < one->processor)
        one->processor = processor;
    if ((double)usage->ru_maxrss / 1024 > one->megabytes)
        one->megabytes = (double)usage->ru_maxrss / 1024;
}

static double run_quietly(const char *folder, const char *const *words, struct rusage *usage) {
    const char *cache = test_build_path("tests/cache");
    double start = wall_seconds();
    pid_t child = fork();
    if (child == 0) {
        if (setenv("XDG_CACHE_HOME", cache, 1) == 0 && freopen("/dev/null", "w", stdout) &&
            freopen("/dev/null", "w", stderr) && chdir(folder) == 0)
            execvp(words[0], (char *const *)words);
        _exit(1);
    }
    int status = 1;
    require(child > 0 && wait4(child, &status, 0, usage) == child && status == 0);
    return wall_seconds() - start;
}

static void print_figure(const char *name, double value, const char *goal, bool is_met) {
    printf("%-44s %7.2f  goal: %-14s %s\n", name, value, goal, is_met ? "met" : "MISSED");
}

static void a_node_is_ready_soon(void **unused) {
    (void)unused;
    test_need_tool("node");
    const char *folder = test_folder();
    series ours;
    series theirs;
    for (int round = 0; round < ROUNDS; round++) {
        theirs.rounds[round] = 1000 * run_quietly(folder, WORDS("node", "-e", "0"), NULL);
        double start = wall_seconds();
        test_net net = test_net_spawn(folder, NULL);
        assert_reply(net_get(&net, "/v1"), 200);
        ours.rounds[round] = 1000 * (wall_seconds() - start);
        assert_status(test_net_end(&net, SIGINT, NULL), 0);
    }
    printf("ms to the first reply: %s; of `node -e 0`: %s\n", with_spread(ours),
           with_spread(theirs));
    double times = median(ratio(ours, theirs));
    print_figure("ready, over `node -e 0`", times, "at most 2", times <= 2);
}

/* The same transfers, each to a new account, as a batch's lines and as signed transactions. The
 * latter go to a file, since a child's peak memory would count what this process holds. */
static void write_transfers(const char *folder) {
    FILE *lines = fopen(test_path(folder, "transfers.jsonl"), "w");
    FILE *transactions = fopen(test_path(folder, "transfers.bcs"), "w");
    require(lines && transactions);
    test_wallet sender = test_wallet_of(2);
    buffer bytes = {0};
    for (unsigned i = 0; i < LONG_RUN; i++) {
        char recipient[40];
        snprintf(recipient, sizeof recipient, "address:0xb%x", i);
        fprintf(lines,
                "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": "
                "\"address\", \"value\": \"0xb%x\"}, {\"type\": \"u64\", \"value\": 5}]}\n",
                i);
        mg_transaction *transfer =
            test_call_by(&sender, "0x1::aptos_account::transfer", MG_LIST(recipient, "u64:5"));
        transfer->expiration += 3600;
        buffer_clear(&bytes);
        test_sign_into(&bytes, &sender, transfer);
        require(fwrite(bytes.data, bytes.size, 1, transactions) == 1);
    }
    buffer_free(&bytes);
    require(fclose(lines) == 0 && fclose(transactions) == 0);
}

/* One request at a time, on one connection, each answered in JSON. */
static void send_transfers(const char *folder, trial *one) {
    FILE *transactions = fopen(test_path(folder, "transfers.bcs"), "r");
    require(transactions && fseek(transactions, 0, SEEK_END) == 0);
    uint8_t body[1000];
    size_t size = (size_t)ftell(transactions) / LONG_RUN;
    require(size <= sizeof body && fseek(transactions, 0, SEEK_SET) == 0);

    double start = wall_seconds();
    test_net net = test_net_spawn(folder, NULL);
    assert_reply(net_post(&net, "/movegas/fund",
                          test_format("{\"address\": \"%s\", \"amount\": 100000000000000}",
                                      test_wallet_of(2).name)),
                 200);
    test_request request = {.url = test_format("%s/v1/transactions", net.root),
                            .headers = SIGNED_BCS,
                            .body = {body, size}};
    int connection = test_connect(net.root);
    buffer room = {0};
    for (unsigned i = 0; i < one->count; i++) {
        require(fread(body, size, 1, transactions) == 1);
        buffer_clear(&room);
        test_write_request(&room, request);
        test_send(connection, buffer_bytes(&room));
        assert_int_equal(test_receive_into(connection, &room), 202);
    }
    buffer_free(&room);
    close(connection);
    fclose(transactions);
    struct rusage usage;
    test_run run = test_net_end(&net, SIGINT, &usage);
    note(one, wall_seconds() - start, &usage);
    assert_int_equal(json_number_at(run.json, "Result.transactions"), one->count);
    assert_int_equal(json_number_at(run.json, "Result.failures"), 0);
}

static void a_node_scales(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    write_transfers(folder);
    trial trials[] = {{.name = "node", .count = SHORT_RUN},
                      {.name = "node", .count = LONG_RUN},
                      {.name = "batch --sequential", .count = LONG_RUN}};
    double load = 0;
    getloadavg(&load, 1);
    for (int round = 0; round < rounds; round++) {
        send_transfers(folder, &trials[0]);
        send_transfers(folder, &trials[1]);
        struct rusage usage;
        double seconds = run_quietly(
            folder, WORDS(test_program(), "batch", "transfers.jsonl", "--builtin", "--sequential"),
            &usage);
        note(&trials[2], seconds, &usage);
    }
    printf("Best of %ld, the whole command; load average before: %.1f\n", rounds, load);
    printf("command             transfers  seconds  processor s  per second  peak MB\n");
    for (const trial *one = trials; one < trials + COUNT_OF(trials); one++)
        printf("%-18s  %9u  %7.2f  %11.2f  %10.0f  %7.1f\n", one->name, one->count, one->seconds,
               one->processor, one->count / one->seconds, one->megabytes);
    double rate = trials[2].seconds / trials[1].seconds;
    double time = trials[1].seconds / trials[0].seconds;
    print_figure("rate, over that of batch --sequential", rate, "at least 0.25", rate >= 0.25);
    print_figure("time, 100,000 over 10,000", time, "at most 11", time <= 11);
    print_figure("peak MB", trials[1].megabytes, "under 256", trials[1].megabytes < MOST_MEGABYTES);
    printf("By processor time, the first two are %.2f and %.2f\n",
           trials[2].processor / trials[1].processor, trials[1].processor / trials[0].processor);
}

int main(int argc, char **argv) {
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_node_is_ready_soon),
                                       cmocka_unit_test(a_node_scales)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
