/* movegas node: its command, its report and gate, and the states that it starts from. */
#include "tests/e2e/commands.h"
#include "tests/support/localnet.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* A command that ends with the status that the test writes to the pipe "done". */
#define WAITING_COMMAND "--", "sh", "-c", "read -r status <done; exit $status"

static const char *folder_with_pipe(const char *name) {
    const char *folder = test_folder();
    require(mkfifo(test_path(folder, name), 0600) == 0);
    return folder;
}

static test_run end_command(const test_net *net, const char *folder, const char *status) {
    int pipe = open(test_path(folder, "done"), O_WRONLY);
    require(pipe >= 0 && write(pipe, status, strlen(status)) > 0);
    close(pipe);
    return test_net_end(net, 0, NULL);
}

static void the_exit_status_is_the_commands(void **state) {
    (void)state;
    test_run run = run_movegas(NULL, "node", FREE_PORTS, "--", "sh", "-c",
                               "echo \"at $APTOS_NODE_URL\"; exit 7");
    assert_status(run, 7);
    assert_int_equal(json_number_at(run.json, "Result.command_status"), 7);
    assert_contains(run.err, "at http://127.0.0.1:");
    assert_status(run_movegas(NULL, "node", FREE_PORTS, "--", "sh", "-c", "kill -TERM $$"),
                  128 + SIGTERM);
    run = run_movegas(NULL, "node", FREE_PORTS, "--", "no-such-command");
    assert_error(run, 1, "cannot run no-such-command");
}

static void a_command_that_sends_nothing_gets_a_warning(void **state) {
    (void)state;
    test_run run = run_movegas(NULL, "node", FREE_PORTS, "--", "true");
    assert_status(run, 0);
    assert_contains(run.err, "sent no transaction");
    assert_lacks(run_movegas(NULL, "node", FREE_PORTS, "--", "false").err, "sent no transaction");

    const char *folder = folder_with_pipe("done");
    test_net net = test_net_spawn(folder, WORDS(WAITING_COMMAND));
    net_publish_guestbook(&net);
    assert_lacks(end_command(&net, folder, "0\n").err, "sent no transaction");
}

static void a_taken_port_stops_it_before_the_command(void **state) {
    const test_net *other = *state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "node", "--port", strrchr(other->root, ':') + 1,
                               "--faucet-port", "0", "--indexer-port", "0", "--", "touch", "ran");
    assert_error(run, 1, "Address already in use");
    assert_error(run, 1, "--port");
    assert_false(test_exists(test_path(folder, "ran")));
}

static void ctrl_c_writes_the_report_with_lines_from_below(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write_text(test_path(folder, ".aptos/config.yaml"),
                    "profiles:\n  default:\n    rest_url: http://127.0.0.1:1\n");
    assert_status(run_tool(folder, "cp", "-r", test_source_path(GUESTBOOK_PACKAGE), "move"), 0);
    test_net net = test_net_spawn(folder, NULL);
    test_wallet host = net_publish_guestbook(&net);
    assert_reply(net_post(&net, "/movegas/label", "{\"label\": \"red \\u001b[31m\"}"), 200);
    json_t *sent = net_commit(&net, &host, net_guestbook_sign(&host, "hello"));
    assert_contains(
        net_get(&net, "/movegas/transactions/%s/report", json_text_at(sent, "hash")).text,
        "fun count_words");
    net_commit(&net, &host, net_guestbook_sign(&host, ""));
    host.sequence_number = 0;
    assert_reply(net_submit(&net, &host, net_transfer(&host, 1)), 400);

    test_run run = test_net_end(&net, SIGINT, NULL);
    assert_status(run, 0);
    assert_int_equal(json_number_at(run.json, "Result.transactions"), 3); /* not the faucet's */
    assert_int_equal(json_number_at(run.json, "Result.failures"), 1);
    assert_contains(run.err, "::guestbook::sign  red \\x1b[31m\n");
    assert_contains(run.err, "EEMPTY");
    assert_contains(run.err, "SEQUENCE_NUMBER_TOO_OLD");
    assert_contains(test_read_text(test_path(folder, "gas-profiling/batch.html")),
                    "guestbook.move");
    assert_contains(test_read_text(test_path(folder, "gas-profiling/batch.rows.jsonl")),
                    json_text_at(sent, "hash"));
}

static test_run run_gated(const char *folder, const char *message, const char *status) {
    test_net net = test_net_spawn(folder, WORDS("--baseline", "gas.baseline", WAITING_COMMAND));
    test_wallet host = net_publish_guestbook(&net);
    net_commit(&net, &host, net_guestbook_sign(&host, message));
    return end_command(&net, folder, status);
}

static void the_gate_decides_when_the_command_succeeds(void **state) {
    (void)state;
    const char *folder = folder_with_pipe("done");
    assert_status(run_gated(folder, "short", "3\n"), 3);
    assert_false(test_exists(test_path(folder, "gas.baseline")));
    assert_status(run_gated(folder, "short", "0\n"), 0);
    assert_status(run_gated(folder, "short", "0\n"), 0);
    test_run run = run_gated(folder, "a much longer message", "0\n");
    assert_status(run, 1);
    assert_contains(run.err, "guestbook::sign");
    assert_status(run_gated(folder, "a much longer message", "5\n"), 5);
}

/* The pipe reaches its end only when the command and its own child have both gone. */
static void nothing_that_the_command_started_outlives_the_node(void **state) {
    (void)state;
    static const int signals[] = {SIGKILL, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *folder = folder_with_pipe("alive");
        test_net net = test_net_spawn(
            folder, WORDS("--", "sh", "-c",
                          "exec 3>alive; (trap '' TERM; echo >&3; sleep 1000) & sleep 1000"));
        int alive = open(test_path(folder, "alive"), O_RDONLY);
        char byte;
        assert_int_equal(read(alive, &byte, 1), 1);
        assert_status(test_net_end(&net, signals[i], NULL), 128 + signals[i]);
        assert_int_equal(read(alive, &byte, 1), 0);
        close(alive);
        assert_int_equal(test_exists(test_path(folder, "gas-profiling/batch.html")),
                         signals[i] == SIGTERM);
    }
}

static void a_killed_node_loses_nothing_of_its_session(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    test_net net = test_net_spawn(folder, WORDS("--session", "chain"));
    test_wallet host = net_publish_guestbook(&net);
    assert_reply(net_post(&net, "/movegas/snapshot", "{}"), 200);
    net_commit(&net, &host, net_transfer(&host, 1000));
    assert_reply(net_post(&net, "/movegas/revert", "{\"id\": 1}"), 200);
    host.sequence_number--;
    json_t *failed = net_commit(&net, &host, net_guestbook_sign(&host, ""));
    json_t *last = net_commit(&net, &host, net_transfer(&host, 5));
    const char *block_path =
        test_format("/v1/blocks/by_version/%s", json_text_at(failed, "version"));
    const char *block = net_get(&net, "%s", block_path).text;
    assert_status(test_net_end(&net, SIGKILL, NULL), 128 + SIGKILL);

    net = test_net_spawn(folder, WORDS("--session", "chain"));
    assert_int_equal(net_received(&net), 5);
    json_t *again = net_get(&net, "/v1/transactions/by_hash/%s", json_text_at(failed, "hash")).json;
    static const char *const kept[] = {"version", "timestamp", "vm_status", "events", "gas_used"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_true(json_equal(json_at(again, kept[i]), json_at(failed, kept[i])));
    assert_string_equal(net_get(&net, "%s", block_path).text, block);
    net_commit(&net, &host, net_transfer(&host, 1));
    assert_status(test_net_end(&net, SIGINT, NULL), 0);
    assert_status(
        run_movegas(folder, "replay", "--session", "chain", "--txn-id", json_text_at(last, "hash")),
        0);
}

static void movegas_replays_from_a_node_and_forks_one(void **state) {
    const test_net *origin = *state;
    test_wallet host = net_publish_guestbook(origin);
    json_t *sent = net_commit(origin, &host, net_guestbook_sign(&host, "upstream"));
    test_run run = run_movegas(NULL, "replay", "--url", origin->root, "--no-cache", "--txn-id",
                               json_text_at(sent, "version"));
    assert_executed(run);
    assert_int_equal(json_number_at(run.json, "Result.gas_used"), json_number_at(sent, "gas_used"));

    test_net fork = test_net_spawn(test_folder(), WORDS("--url", origin->root, "--no-cache"));
    assert_contains(net_get(&fork, "/v1/accounts/%s/resources", host.name).text, "guestbook::Book");
    assert_contains(net_get(&fork, "/v1/accounts/%s/modules", host.name).text, "message_of");
    assert_reply(net_get(&fork, "/v1/transactions/by_version/1"), 410);
    assert_reply(
        net_post(&fork, "/movegas/impersonate", test_format("{\"address\": \"%s\"}", host.name)),
        200);
    const test_wallet stranger = test_wallet_of(9);
    net_commit(&fork, &stranger, net_transfer(&host, 42));
    net_funded(&fork, 2);
    assert_int_equal(net_received(&fork), 42);
    assert_int_equal(net_received(origin), 0);
    assert_status(test_net_end(&fork, SIGTERM, NULL), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_status_is_the_commands),
        cmocka_unit_test(a_command_that_sends_nothing_gets_a_warning),
        net_test(a_taken_port_stops_it_before_the_command),
        cmocka_unit_test(ctrl_c_writes_the_report_with_lines_from_below),
        cmocka_unit_test(the_gate_decides_when_the_command_succeeds),
        cmocka_unit_test(nothing_that_the_command_started_outlives_the_node),
        cmocka_unit_test(a_killed_node_loses_nothing_of_its_session),
        net_test(movegas_replays_from_a_node_and_forks_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
