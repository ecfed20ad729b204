/* Batches and their gate give no figure that is silently wrong, and destroy no input. */
#include "tests/e2e/batches.h"

#include "base/hex.h"

#include <movegas/transaction.h>

#define PAY(amount, more)                                                                          \
    "{\"function_id\": \"0x1::aptos_account::transfer\", \"args\": [{\"type\": \"address\", "      \
    "\"value\": \"0xb0b\"}, {\"type\": \"u64\", \"value\": \"" amount "\"}]" more "}\n"
#define TOO_MUCH "18446744073709551615"

static const char *folder;

#define movegas(...) run_movegas(folder, __VA_ARGS__)
#define GATED(input) BATCH(input, "out"), "--baseline", "gas.baseline"

static void put(const char *name, const char *text) {
    test_write_text(test_path(folder, name), text);
}

static const char *text_in(const char *name) {
    return test_read_text(test_path(folder, name));
}

static int make_session(void **unused) {
    (void)unused;
    folder = folder_with_leaderboard();
    put("pay.jsonl", PAY("5", ", \"label\": \"pay\""));
    return 0;
}

static void a_transaction_that_begins_to_abort_fails_the_gate(void **unused) {
    (void)unused;
    result_of(movegas(GATED("pay.jsonl"), "--update-baseline"));
    put("aborts.jsonl", PAY(TOO_MUCH, ", \"label\": \"pay\""));
    test_run run = movegas(GATED("aborts.jsonl"), "--tolerance", "50%");
    assert_status(run, 1);
    assert_contains(json_text_at(run.json, "Result.baseline.failed.0.message"),
                    "it succeeded, and now it fails with ABORTED 0x10004 in 0x1::fungible_asset");
}

static void a_run_of_nothing_fails_and_empties_no_baseline(void **unused) {
    (void)unused;
    result_of(movegas(GATED("pay.jsonl"), "--update-baseline"));
    const char *before = text_in("gas.baseline");
    put("empty.jsonl", "");
    test_run run = movegas(GATED("pay.jsonl"), "--module", "typo", "--junit", "junit.xml");
    assert_status(run, 1);
    assert_contains(json_text_at(run.json, "Result.baseline.obstacle"), "nothing ran");
    assert_int_equal(json_array_size(json_at(run.json, "Result.baseline.removed")), 0);
    assert_contains(text_in("junit.xml"), "<failure message=\"nothing ran");
    run = movegas(GATED("empty.jsonl"), "--update-baseline");
    assert_error(run, 1, "nothing ran");
    assert_string_equal(text_in("gas.baseline"), before);
}

static void long_labels_stay_distinct(void **unused) {
    (void)unused;
    const char *line = test_format(PAY("5", ", \"label\": \"%01000d\""), 1);
    put("long.jsonl", test_format("%s" PAY("5", ", \"label\": \"%01000d\""), line, 2));
    assert_contains(movegas(GATED("long.jsonl"), "--update-baseline").err, "with 2 cases");
    assert_contains(movegas(GATED("long.jsonl")).err, "passed: 0 of 2 cases");
}

static void failed_set_up_is_reported_whatever_the_filter(void **unused) {
    (void)unused;
    put("setup.jsonl", test_format(PAY(TOO_MUCH, "") "%s\n", play_line(1, "")));
    test_run run = movegas(BATCH("setup.jsonl", "out"), "--sequential", "--function", "play");
    assert_int_equal(json_number_at(result_of(run), "setup_failures"), 1);
    assert_int_equal(json_number_at(result_of(run), "failures"), 0);
    assert_contains(run.err, "line 1: failure: set-up that the filter leaves out: Move abort");
    assert_contains(text_in("out/batch.rows.jsonl"), "EINSUFFICIENT_BALANCE");
    assert_contains(text_in("out/batch.html"), "set-up that the filter leaves out");
    assert_status(
        movegas(BATCH("setup.jsonl", "out"), "--sequential", "--function", "play", "--strict"), 1);
    put("typo.jsonl",
        test_format("{\"function_id\": \"0x1::coin::typo\"}\n%s\n", play_line(1, "")));
    run = movegas(BATCH("typo.jsonl", "out"), "--sequential", "--function", "play");
    assert_int_equal(json_number_at(result_of(run), "errors"), 1);
}

/* The longer game stays within the execution limit only on the faster build. */
static void a_change_of_status_is_no_saving(void **unused) {
    (void)unused;
    const char *faster = example_package("leaderboard_optimized");
    put("short.jsonl", play_line(20, ""));
    put("both.jsonl", test_format("%s\n%s\n", play_line(20, ""), play_line(5000, "")));
    json_t *alone = result_of(movegas(BATCH("short.jsonl", "out"), "--use-local-package", faster));
    json_t *both = result_of(movegas(BATCH("both.jsonl", "out"), "--use-local-package", faster));
    assert_int_equal(json_number_at(both, "left_out_of_saving"), 1);
    assert_int_equal(json_number_at(both, "saving_octas"), json_number_at(alone, "saving_octas"));
    assert_contains(json_text_at(both, "problems.0.message"), "left out of the saving");
    assert_contains(text_in("out/batch.rows.jsonl"), "\"saving_octas\":null,\"changed\":true");
}

static void make_chain(const char *place, const char *package) {
    assert_status(run_tool(place, "rm", "-rf", "chain"), 0);
    assert_status(run_movegas(place, "session", "init", "chain"), 0);
    assert_status(run_movegas(place, "publish", "--session", "chain", "--package-dir",
                              example_package(package)),
                  0);
    assert_status(run_movegas(place, "run", "--session", "chain", "--function-id",
                              "0xa11ce::leaderboard::play", "--args", "u64:9"),
                  0);
}

static void a_state_is_known_by_its_content(void **unused) {
    (void)unused;
    const char *place = test_folder();
    write_mixed_lines(place, "in.jsonl", 6);
    const char *const sources[] = {"in.jsonl", "--from=1"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        make_chain(place, "leaderboard");
        result_of(run_movegas(place, BATCH(sources[i], "1"), "--shard", "1/2"));
        make_chain(place, "leaderboard");
        result_of(run_movegas(place, BATCH(sources[i], "1"), "--shard", "1/2", "--resume"));
        make_chain(place, "leaderboard_optimized");
        test_run run = run_movegas(place, BATCH(sources[i], "1"), "--shard", "1/2", "--resume");
        assert_error(run, 1, "it ran on another state");
        result_of(run_movegas(place, BATCH(sources[i], "2"), "--shard", "2/2"));
        run = run_movegas(place, "merge", "1", "2", "--output-dir", "sum");
        assert_error(run, 1, "shard 2/2 ran on another state than shard 1");
    }
}

static void every_form_of_a_transaction_costs_the_same(void **unused) {
    (void)unused;
    mg_error error;
    mg_transaction *call = mg_transaction_call("0x1::aptos_account::transfer", NULL,
                                               MG_LIST("address:0xb0b", "u64:5"), NULL, &error);
    assert_ok(call && mg_address_parse("0xa11ce", &call->sender, &error), error);
    call->max_gas = 20000;
    call->has_gas_unit_price = true;
    call->gas_unit_price = 100;
    mg_bytes bcs = {0};
    assert_ok(bcs.data = mg_transaction_encode(call, &bcs.size, &error), error);
    test_write(test_path(folder, "pay.bcs"), bcs);
    char digits[1024];
    require(2 * bcs.size < sizeof digits);
    hex_format(bcs, digits);
    static const char PAYLOAD[] =
        "\"type\": \"entry_function_payload\", \"function\": \"0x1::aptos_account::transfer\", "
        "\"type_arguments\": [], \"arguments\": [\"0xb0b\", \"5\"]";
    put("forms.jsonl",
        test_format("{%s}\n{%s, \"label\": \"named\"}\n0x%s\n\"%s\"\n"
                    "{\"version\": \"1\", \"hash\": \"0x%064d\", \"sender\": \"0xa11ce\", "
                    "\"sequence_number\": \"77\", \"max_gas_amount\": \"20000\", "
                    "\"gas_unit_price\": \"100\", \"expiration_timestamp_secs\": \"1\", "
                    "\"payload\": {%s}}\n",
                    PAYLOAD, PAYLOAD, digits, digits, 7, PAYLOAD));
    uint64_t one = json_number_at(result_of(movegas(BATCH("pay.jsonl", "out"))), "gas_used");
    json_t *all = result_of(movegas(BATCH("forms.jsonl", "out"), "pay.bcs", "--strict"));
    assert_int_equal(json_number_at(all, "transactions"), 6);
    assert_int_equal(json_number_at(all, "gas_used"), 6 * one);
    mg_free((void *)bcs.data);
    mg_transaction_free(call);
}

static void a_line_that_runs_out_of_gas_is_told_what_would_do(void **unused) {
    (void)unused;
    put("poor.jsonl", PAY("5", ", \"max_gas\": 200"));
    const char *message =
        json_text_at(result_of(movegas(BATCH("poor.jsonl", "out"))), "problems.0.message");
    json_t *row = run_tool(folder, "cat", "out/batch.rows.jsonl").json;
    int needed = (int)json_number_at(row, "max_gas_needed");
    assert_string_equal(json_text_at(row, "vm_status"), "Out of gas");
    assert_contains(message, test_format("It succeeds with a maximum gas of %d", needed));
    put("enough.jsonl", test_format(PAY("5", ", \"max_gas\": %d"), needed));
    assert_int_equal(json_number_at(result_of(movegas(BATCH("enough.jsonl", "out"))), "failures"),
                     0);
}

static void an_input_without_end_is_refused(void **unused) {
    (void)unused;
    test_run run = movegas(BATCH("/dev/zero", "out"));
    assert_error(run, 1, "/dev/zero, line 1: the entry has not ended");
}

static void no_command_overwrites_its_input(void **unused) {
    (void)unused;
    result_of(movegas(BATCH("pay.jsonl", "kept"), "--baseline", "kept/gas.baseline"));
    assert_status(run_tool(folder, "ln", "-s", "kept/batch.gaslog", "link"), 0);
    const char *const *const commands[] = {
        WORDS("report", "kept/batch.gaslog", "-o", "kept/../kept/batch.gaslog"),
        WORDS("top", "kept/batch.gaslog", "-o", "link"),
        WORDS("diff", "kept/gas.baseline", "link", "-o", "kept/gas.baseline"),
        WORDS("merge", "kept", "--output-dir", "kept"),
        WORDS("merge", "kept", "-o", "link"),
        WORDS("batch", "kept/worst/1.gaslog", "--output-dir", "kept"),
        WORDS("batch", "pay.jsonl", "--junit", "pay.jsonl"),
        WORDS("batch", "pay.jsonl", "--session", "chain", "--rows", "chain/session.db"),
        WORDS("batch", "pay.jsonl", "--baseline", "kept/gas.baseline", "--bmf",
              "kept/gas.baseline"),
        WORDS("run", "--json-file", "pay.jsonl", "--save-case", "pay.jsonl"),
    };
    const char *sums = run_tool(folder, "sh", "-c", "cksum kept/*.* pay.jsonl chain/*.db").out;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *words[12] = {test_program()};
        for (size_t each = 0; commands[i][each]; each++)
            words[each + 1] = commands[i][each];
        test_run run = run_command(&(test_command){.arguments = words, .folder = folder});
        assert_contains(run.err, "would be overwritten");
        assert_int_not_equal(run.status, 0);
    }
    assert_string_equal(run_tool(folder, "sh", "-c", "cksum kept/*.* pay.jsonl chain/*.db").out,
                        sums);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transaction_that_begins_to_abort_fails_the_gate),
        cmocka_unit_test(a_run_of_nothing_fails_and_empties_no_baseline),
        cmocka_unit_test(long_labels_stay_distinct),
        cmocka_unit_test(failed_set_up_is_reported_whatever_the_filter),
        cmocka_unit_test(a_change_of_status_is_no_saving),
        cmocka_unit_test(a_state_is_known_by_its_content),
        cmocka_unit_test(every_form_of_a_transaction_costs_the_same),
        cmocka_unit_test(a_line_that_runs_out_of_gas_is_told_what_would_do),
        cmocka_unit_test(an_input_without_end_is_refused),
        cmocka_unit_test(no_command_overwrites_its_input),
    };
    return cmocka_run_group_tests(tests, make_session, NULL);
}
