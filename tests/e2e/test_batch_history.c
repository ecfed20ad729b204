/* Batches that replay a chain's history, and batches that are stopped and resumed. */
#include "tests/e2e/batches.h"
#include "tests/support/node.h"

#include <movegas/batch.h>

#include <inttypes.h>

enum {
    GAMES = 6, /* at versions 2 to 7; version 8 is no transaction, and 9 is a transfer */
    LONG_BATCH = 600,
};

static const char *folder;
static uint64_t recorded_gas;
static const char *transfer_hash;

static test_run run_here(const char *const *arguments) {
    return run_command(
        &(test_command){.arguments = arguments,
                        .folder = folder,
                        .environment = WORDS(test_format("MOVEGAS_CACHE_DIR=%s/cache", folder))});
}

#define movegas(...) run_here(WORDS(test_program(), __VA_ARGS__))
#define RANGE(output) "batch", "--from", "2", "--to", "9", "--output-dir", output

static int make_history(void **unused) {
    (void)unused;
    folder = folder_with_leaderboard();
    for (unsigned i = 0; i < GAMES; i++)
        recorded_gas += json_number_at(
            result_of(movegas("run", "--session", "chain", "--function-id",
                              "0xa11ce::leaderboard::play", "--args", test_format("u64:%u", i * 9),
                              "--save-case", test_format("cases/%u.case", i))),
            "gas_used");
    result_of(movegas("session", "fund", "--session", "chain", "--account", "0xc0c0", "--amount",
                      "100000000"));
    json_t *transfer = result_of(movegas(TRANSFER, "--session", "chain", "--sender", "0xc0c0",
                                         "--save-case", "cases/last.case"));
    recorded_gas += json_number_at(transfer, "gas_used");
    transfer_hash = json_text_at(transfer, "transaction_hash");
    write_mixed_lines(folder, "long.jsonl", LONG_BATCH);
    result_of(movegas(BATCH("long.jsonl", "whole")));
    return 0;
}

static void assert_whole_history(json_t *result) {
    assert_int_equal(json_number_at(result, "transactions"), GAMES + 1);
    assert_int_equal(json_number_at(result, "checked"), GAMES + 1);
    assert_int_equal(json_number_at(result, "mismatches"), 0);
    assert_int_equal(json_number_at(result, "gas_used"), recorded_gas);
}

static void a_range_matches_the_chain(void **unused) {
    (void)unused;
    assert_whole_history(result_of(movegas(RANGE("range"), "--session", "chain")));
    json_t *range = json_at(json_report_in(folder, "range"), "batch.range");
    assert_string_equal(json_text_at(range, "by"), "version");
    assert_int_equal(json_number_at(range, "periods.6.start"), 9);

    result_of(movegas(RANGE("first"), "--session", "chain", "--shard", "1/2"));
    result_of(movegas(RANGE("second"), "--session", "chain", "--shard", "2/2", "--jobs", "1"));
    result_of(movegas("merge", "second", "first", "--output-dir", "both"));
    assert_same_report(folder, "range", "both");
    assert_whole_history(result_of(movegas("batch", "cases")));

    json_t *saved = result_of(movegas(RANGE("saved"), "--session", "chain", "--use-local-package",
                                      example_package("leaderboard_optimized")));
    assert_int_equal(json_number_at(saved, "gas_used_before"), recorded_gas);
    assert_int_equal(json_number_at(saved, "changed"), 0);
    assert_true(json_number_at(saved, "gas_used") < recorded_gas);
}

static void a_fullnode_serves_ranges_accounts_and_ids(void **unused) {
    (void)unused;
    test_node *node = test_node_start(test_path(folder, "chain"));
    const char *url = test_node_url(node);
    assert_whole_history(result_of(movegas(RANGE("node"), "--url", url, "--jobs", "3")));

    json_t *sent = result_of(movegas("batch", "--account", "0xa11ce", "--last", "4", "--url", url));
    assert_int_equal(json_number_at(sent, "checked"), 4);

    test_write_text(test_path(folder, "ids.jsonl"),
                    test_format("2\n\"3\"\n{\"version\": 4, \"label\": \"four\"}\n5\n6\n7\n%s\n8\n",
                                transfer_hash));
    test_run ids = movegas("batch", "ids.jsonl", "--url", url);
    assert_whole_history(result_of(ids));
    assert_contains(ids.err, "ids.jsonl, line 8: error: version 8 is a");

    test_node_stop(node);
    assert_whole_history(result_of(movegas(RANGE("offline"), "--url", url, "--offline")));
}

/* The built-in chain's schedule, with additions a hundred times as dear. */
static const char *dear_schedule(void) {
    mg_error error;
    mg_gaslog *log = mg_gaslog_read(test_path(folder, "whole/batch.gaslog"), &error);
    assert_ok(log, error);
    buffer text = {0};
    buffer_format(&text, "{\"feature_version\": %" PRIu64 ", \"entries\": [", log->gas_version);
    for (size_t i = 0; i < log->schedule_size; i++) {
        const mg_gas_parameter *price = &log->schedule[i];
        buffer_format(&text, "%s[\"%s\", %" PRIu64 "]", i ? "," : "", price->name,
                      price->value * (strcmp(price->name, "instr.add") == 0 ? 100 : 1));
    }
    buffer_text(&text, "]}");
    const char *path = test_write(test_path(folder, "dear.json"), buffer_bytes(&text));
    buffer_free(&text);
    mg_gaslog_free(log);
    return path;
}

/* The session records a run at other prices than its own. */
static void a_mismatch_leaves_its_trace(void **unused) {
    (void)unused;
    const char *other = folder_with_leaderboard();
    assert_status(run_movegas(other, "run", "--session", "chain", "--function-id",
                              "0xa11ce::leaderboard::play", "--args", "u64:30", "--gas-schedule",
                              dear_schedule()),
                  0);
    test_run run = run_movegas(other, "batch", "--session", "chain", "--from", "1");
    assert_status(run, 1);
    assert_int_equal(json_number_at(run.json, "Result.checked"), 2);
    assert_int_equal(json_number_at(run.json, "Result.mismatches"), 1);
    assert_int_equal(json_number_at(run.json, "Result.problems.0.version"), 2);
    const char *name = strstr(json_text_at(run.json, "Result.problems.0.message"), "mismatch-2-");
    require(name);
    mg_error error;
    mg_gaslog *trace = mg_gaslog_read(
        test_format("%s/gas-profiling/%.*s", other, (int)strcspn(name, ")"), name), &error);
    assert_ok(trace, error);
    assert_true(trace->has_trace);
    mg_gaslog_free(trace);
    result_of(
        run_movegas(other, "batch", "--session", "chain", "--from", "1", "--skip-comparison"));
}

static void another_schedule_shows_its_cost(void **unused) {
    (void)unused;
    json_t *result = result_of(
        movegas(RANGE("dearer"), "--session", "chain", "--gas-schedule", dear_schedule()));
    assert_int_equal(json_number_at(result, "gas_used_before"), recorded_gas);
    assert_int_equal(json_number_at(result, "changed"), 0);
    assert_true(json_integer_value(json_at(result, "saving_octas")) < 0);
    json_t *lines = json_at(json_report_in(folder, "dearer"), "batch.what_if.lines");
    assert_contains(json_text_at(lines, "0.place"), "leaderboard.move:8");
}

/* --- Stopping --- */

/* Sends half of the lines down a pipe that stays open, and the signal once they are counted. */
static test_run signal_half_way(const char *signal, const char *output) {
    const char *script =
        "rm -f pipe progress.prom; mkfifo pipe\n"
        "\"$0\" batch pipe --session chain --output-dir \"$2\" --metrics progress.prom --resume &\n"
        "exec 3>pipe; head -n 300 long.jsonl >&3\n"
        "until grep -qs 'transactions_total.* 300$' progress.prom; do sleep 0.1; done\n"
        "kill -s \"$1\" $!; wait $!\n";
    return run_here(WORDS("timeout", "100", "sh", "-c", script, test_program(), signal, output));
}

static void assert_resumes(const char *output) {
    result_of(movegas(BATCH("long.jsonl", output), "--resume"));
    assert_same_report(folder, "whole", output);
    assert_same_file(folder, "whole", output, "batch.rows.jsonl");
}

static void an_interrupt_leaves_a_partial_report(void **unused) {
    (void)unused;
    test_run run = signal_half_way("INT", "stopped");
    assert_status(run, 130);
    assert_true(json_is_false(json_at(run.json, "Result.complete")));
    assert_int_equal(json_number_at(json_report_in(folder, "stopped"), "transactions"), 300);
    assert_contains(test_read_text(test_path(folder, "stopped/batch.html")), "report is partial");

    test_write_text(test_path(folder, "other.jsonl"), mixed_text(LONG_BATCH, "2\n", "\n", "\n"));
    test_run other = movegas(BATCH("other.jsonl", "stopped"), "--resume");
    assert_error(other, 1, "the first 300 entries of the input are not those");
    assert_resumes("stopped");
    assert_resumes("stopped");
}

static void a_kill_counts_nothing_twice(void **unused) {
    (void)unused;
    write_mixed_lines(folder, "start.jsonl", 100);
    result_of(movegas(BATCH("start.jsonl", "killed")));
    assert_status(signal_half_way("KILL", "killed"), 137);
    assert_resumes("killed");
}

static bool stop_at_once(void *user, const mg_batch_progress *progress) {
    (void)user;
    return progress->entries == 0;
}

static mg_bytes run_in_steps(mg_batch_options options) {
    mg_error error;
    for (;;) {
        mg_gaslog *log = mg_batch_run(&options, &error);
        mg_batch_stats *stats = log ? mg_batch_stats_read(log, &error) : NULL;
        assert_ok(stats, error);
        bool is_whole = stats->unfinished == 0;
        assert_int_equal(stats->sums.gas_used, log->gas_used);
        assert_ok(mg_gaslog_write(log, test_path(options.folder, "log"), &error), error);
        mg_batch_stats_free(stats);
        mg_gaslog_free(log);
        if (is_whole)
            return test_read(test_path(options.folder, "log"));
    }
}

static void stopping_with_work_in_flight_loses_nothing(void **unused) {
    (void)unused;
    mg_error error;
    mg_state *state = mg_state_open_session(test_path(folder, "chain"), NULL, &error);
    assert_ok(state, error);
    for (int sequential = 0; sequential < 2; sequential++) {
        mg_batch_options options = {.inputs = MG_LIST(test_path(folder, "long.jsonl")),
                                    .state = state,
                                    .sequential = sequential,
                                    .jobs = 2,
                                    .folder = test_folder(),
                                    .resume = true};
        mg_bytes whole = run_in_steps(options);
        options.folder = test_folder();
        options.progress = stop_at_once;
        options.checkpoint_ms = 1;
        assert_true(bytes_equal(whole, run_in_steps(options)));
    }
    mg_state_close(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_matches_the_chain),
        cmocka_unit_test(a_fullnode_serves_ranges_accounts_and_ids),
        cmocka_unit_test(a_mismatch_leaves_its_trace),
        cmocka_unit_test(another_schedule_shows_its_cost),
        cmocka_unit_test(an_interrupt_leaves_a_partial_report),
        cmocka_unit_test(a_kill_counts_nothing_twice),
        cmocka_unit_test(stopping_with_work_in_flight_loses_nothing),
    };
    return cmocka_run_group_tests(tests, make_history, NULL);
}
