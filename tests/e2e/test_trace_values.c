/* Values in traces, a failure's call stack, and what was paid beside what was needed. */
#include "tests/e2e/batches.h"

#include <movegas/trace_values.h>

static const char *folder;

#define movegas(...) run_movegas(folder, __VA_ARGS__)
#define PROFILED(function) "run", "--session", "chain", "--profile-gas", "--function-id", function
#define TRACED(function, ...)                                                                      \
    movegas(PROFILED(test_format("0xa11ce::values::%s", function)), "--trace", "--package-dir",    \
            values_package(), __VA_ARGS__)

static const char *values_package(void) {
    return test_source_path("tests/packages/values");
}

static int publish(void **unused) {
    (void)unused;
    folder = folder_with_leaderboard();
    assert_status(movegas("publish", "--session", "chain", "--package-dir", values_package()), 0);
    return 0;
}

static const char *trace_of(test_run run) {
    assert_status(run, 0);
    test_run traced = movegas("trace", report_file(folder, run, "gaslog"));
    assert_status(traced, 0);
    return traced.out;
}

static void calls_events_and_writes_have_their_values(void **unused) {
    (void)unused;
    const char *first = trace_of(TRACED("note", "--args", "string:one", "u64:2"));
    assert_contains(first, "values::note(author: &signer(@example), title: \"one\", count: 2)\n");
    assert_contains(first, "(huge: 1606938044258990275541962092341162602522202993782792835301376, "
                           "word: b\"ab\", tags: x\"00ff\") → "
                           "(Shape::Box { width: 2, tags: x\"00ff\" }, true)\n");
    assert_contains(first, "values::apply(function: |…| values::add(3, _), to: 2) → 5\n");
    assert_contains(first, " Noted { title: \"one\", by: @example }\n");
    assert_contains(first,
                    " Notes { title: \"one\", shape: Shape::Box { width: 2, tags: x\"00ff\" }, "
                    "marks: [5, 4], untouched: true }\n");
    assert_null(strstr(first, "example::example"));

    const char *second = trace_of(TRACED("note", "--args", "string:two", "u64:14"));
    assert_contains(second, " Notes.title: \"one\" → \"two\"\n");
    assert_contains(second, " Notes.marks: 2 → 16 items\n");
    assert_contains(second, " Notes.marks: added [29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, "
                            "… 2 more]\n");
    assert_null(strstr(second, "Notes.untouched"));
    assert_contains(trace_of(TRACED("forget", "--max-gas", "1000")),
                    " deleted Notes { title: \"two\"");
}

static void a_transfer_shows_the_members_of_its_groups(void **unused) {
    (void)unused;
    assert_status(movegas(TRANSFER, "--session", "chain"), 0);
    const char *trace =
        trace_of(movegas(TRANSFER, "--session", "chain", "--profile-gas", "--trace"));
    assert_contains(trace, " FungibleStore.balance: 1000 → 2000\n");
    assert_null(strstr(trace, "not decoded"));
}

static void a_failure_has_its_stack_with_named_locals(void **unused) {
    (void)unused;
    test_run run = TRACED("fail", "--args", "string:why", "u64:[4,5,6]", "u128:5000");
    assert_contains(run.err, "values::sum_up (values.move:76)\n");
    assert_contains(run.err, " seen = [3, 3, 3]\n");
    assert_contains(run.err, " total = 1000000\n");
    assert_contains(run.err, "values::fail (values.move:60)\n");
    assert_contains(run.err, " given = (moved) was given as [4, 5, 6]\n");
    assert_contains(test_read_text(report_file(folder, run, "html")), "<dt>seen</dt>");

    /* The product that overflows is never assigned. */
    run = TRACED("fail", "--args", "string:why", "u64:[]",
                 "u128:300000000000000000000000000000000000000");
    assert_contains(run.err, "(values.move:73)\n       title = &\"why\"\n");
    assert_contains(run.err, " total = 1000000000000000000000000000000000000\n");
}

/* Gas may end at any step, with some locals freed or not yet made. The sanitizers watch this. */
static void locals_can_be_read_wherever_gas_runs_out(void **unused) {
    (void)unused;
    for (unsigned max_gas = 34; max_gas < 42; max_gas++) {
        test_run run = TRACED("note", "--args", "string:x", "u64:5000", "--dry-run", "--max-gas",
                              test_format("%u", max_gas));
        assert_string_equal(json_text_at(run.json, "Result.vm_status"), "Out of gas");
        assert_contains(run.err, " by = @example\n");
    }
}

static void values_are_cut_at_their_stated_sizes(void **unused) {
    (void)unused;
    test_run run =
        TRACED("note", "--args", test_format("string:%0900d", 7), "u64:1003", "--dry-run");
    const char *trace = trace_of(run);
    assert_contains(trace, test_format("title: \"%0120d\"… (900 bytes), count: 1003)", 0));
    assert_contains(trace, "to: 4) → 1008\n");
    assert_null(strstr(trace, "to: 3) →"));
    assert_contains(trace, "6 calls, events or writes have no values");
}

static void users_strings_stay_text(void **unused) {
    (void)unused;
    test_run run = TRACED("fail", "--args", "string:</script><img src=x>\\u001b[31m\\\" @0xa11ce",
                          "u64:[]", "u128:0");
    const char *spelt = "\"</script><img src=x>\\x1b[31m\\\" @0xa11ce\"";
    assert_contains(trace_of(run), spelt);
    assert_contains(run.err, spelt);
    assert_null(strstr(test_read_text(report_file(folder, run, "html")), "<img src=x"));
}

static void only_a_trace_has_values_and_they_change_no_charge(void **unused) {
    (void)unused;
    test_run plain =
        movegas(PROFILED("0xa11ce::values::note"), "--args", "string:x", "u64:9", "--dry-run");
    mg_error error;
    mg_gaslog *summary = mg_gaslog_read(report_file(folder, plain, "gaslog"), &error);
    test_run traced = TRACED("note", "--args", "string:x", "u64:9", "--dry-run");
    mg_gaslog *log = mg_gaslog_read(report_file(folder, traced, "gaslog"), &error);
    assert_true(summary && log);
    assert_int_equal(summary->total.gas, log->total.gas);
    mg_trace_values *values = mg_trace_values_open(summary, &error);
    assert_false(mg_trace_values_exist(values));
    mg_trace_values_close(values);

    assert_true(
        mg_gaslog_attach(log, "movegas.values.1", text_bytes("\x01\x01\x01\x01\x7f"), &error));
    assert_null(mg_trace_values_open(log, &error));
    assert_contains(error.message, "the trace's values are damaged");
    mg_gaslog_free(summary);
    mg_gaslog_free(log);
}

static void the_first_format_of_values_still_reads(void **unused) {
    (void)unused;
    test_run run = movegas("trace", test_source_path("tests/formats/values-1.gaslog"));
    assert_contains(run.out, "values::consume(items: [4, 5, 6]) → 3\n");
    assert_contains(run.out, " seen = [3, 3, 3]\n");
}

static void running_out_in_storage_tells_paid_from_needed(void **unused) {
    (void)unused;
    test_run run = movegas(PROFILED("0xa11ce::leaderboard::play"), "--args", "u64:1000",
                           "--dry-run", "--max-gas", "100");
    assert_null(strstr(run.err, "Not paid")); /* execution stops at the last unit that is paid */
    run = movegas(PROFILED("0xa11ce::leaderboard::play"), "--args", "u64:100", "--dry-run",
                  "--max-gas", "2000");
    const char *page = test_read_text(report_file(folder, run, "html"));
    const char *remedy =
        test_format("It succeeds with --max-gas %llu",
                    (unsigned long long)json_number_at(run.json, "Result.max_gas_needed"));
    assert_contains(page, remedy);
    assert_contains(page, "<dt>Paid</dt><dd><b>200,000</b>");
    assert_contains(page, "<dt>Needed</dt>");
    assert_contains(run.err, "Paid 200,000 octas, of the ");
    assert_contains(movegas("report", report_file(folder, run, "gaslog")).out, remedy);

    test_write_text(test_path(folder, "short.jsonl"), play_line(100, ", \"max_gas\": 2000"));
    result_of(movegas(BATCH("short.jsonl", "short")));
    page = test_read_text(test_path(folder, "short/batch.html"));
    assert_contains(page, "<dt>Paid</dt><dd><b>200,000</b>");
    assert_contains(page, "It succeeds with a maximum gas of");
}

static void a_run_near_a_limit_is_warned_of_at_the_top(void **unused) {
    (void)unused;
    test_run run = movegas(PROFILED("0xa11ce::leaderboard::play"), "--args", "u64:108", "--max-gas",
                           "9000", "--dry-run");
    assert_executed(run);
    const char *page = test_read_text(report_file(folder, run, "html"));
    const char *warning = strstr(page, "class=\"notice warning\">Warning: ");
    assert_true(warning && warning < strstr(page, "</header>"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_events_and_writes_have_their_values),
        cmocka_unit_test(a_transfer_shows_the_members_of_its_groups),
        cmocka_unit_test(a_failure_has_its_stack_with_named_locals),
        cmocka_unit_test(locals_can_be_read_wherever_gas_runs_out),
        cmocka_unit_test(values_are_cut_at_their_stated_sizes),
        cmocka_unit_test(users_strings_stay_text),
        cmocka_unit_test(only_a_trace_has_values_and_they_change_no_charge),
        cmocka_unit_test(the_first_format_of_values_still_reads),
        cmocka_unit_test(running_out_in_storage_tells_paid_from_needed),
        cmocka_unit_test(a_run_near_a_limit_is_warned_of_at_the_top),
    };
    return cmocka_run_group_tests(tests, publish, NULL);
}
