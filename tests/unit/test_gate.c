/* The gate's causes: outcomes, prices, and the order in which failures come. */
#include "tests/support/scenes.h"

#include <movegas/baseline.h>
#include <movegas/status.h>

static mg_error error;

typedef struct spending {
    uint64_t swap, quote; /* the gas of two functions, of which the first calls the second */
    uint64_t module;      /* the gas for loading theirs */
    uint64_t abort_code;  /* 0 to succeed */
    uint64_t nop_price;
    uint64_t traversal; /* a part of `swap` */
    const char *swap_source;
} spending;

static mg_gaslog *log_of(spending what) {
    mg_gas_parameter price = {"instr.nop", what.nop_price};
    feed *run = feed_begin(&(feed_options){.schedule = &price, .schedule_size = 1});
    feed_dependency(run, "0xcafe", "pool", 100, what.module);
    feed_call(run, "0xcafe::pool::swap");
    feed_step(run, 0, MG_OP_NOP, what.swap);
    feed_step(run, 1, MG_OP_CALL, 1);
    feed_call(run, "0xcafe::pool::quote");
    feed_step(run, 0, MG_OP_NOP, what.quote);
    feed_totals(run)->success = what.abort_code == 0;
    mg_gaslog *log = feed_end(run);
    log->failure_status = what.abort_code ? MG_STATUS_ABORTED : MG_STATUS_NONE;
    log->traversal_gas = what.traversal;
    log->abort_code = what.abort_code;
    feed_source(log, "::swap", 10, what.swap_source ? what.swap_source : "check();\nquote(1);\n",
                (uint32_t[]){0, 1}, 2);
    feed_source(log, "::quote", 20, "a\nb\n", (uint32_t[]){0, 1}, 2);
    return log;
}

/* As a batch adds it. */
static mg_baseline *add(mg_baseline *baseline, const char *name, spending what) {
    mg_gaslog *log = log_of(what);
    baseline = baseline ? baseline : mg_baseline_new(&error);
    assert_ok(baseline && mg_baseline_add_summary(baseline, name, log, &error) &&
                  mg_baseline_add_sources(baseline, log, &error),
              error);
    mg_gaslog_free(log);
    return baseline;
}

/* Frees both, having put the first through its file. */
static mg_gate *check_with(mg_baseline *before, mg_baseline *after,
                           const mg_gate_options *options) {
    const char *path = test_path(test_folder(), "gas.baseline");
    assert_ok(mg_baseline_write(before, path, &error), error);
    mg_baseline *stored = mg_baseline_read(path, &error);
    mg_gate *gate = stored ? mg_gate_check_with(stored, after, options, &error) : NULL;
    assert_ok(gate, error);
    mg_baseline_free(stored);
    mg_baseline_free(before);
    mg_baseline_free(after);
    return gate;
}

/* The verdict and message of a lone case. */
static const char *compare(mg_baseline *before, mg_baseline *after, mg_verdict verdict) {
    mg_gate *gate = check_with(before, after, NULL);
    assert_int_equal(gate->cases[0].verdict, verdict);
    assert_int_equal(gate->passed, verdict <= MG_VERDICT_WITHIN_LIMITS);
    const char *message = test_format("%s", gate->cases[0].message);
    mg_gate_free(gate);
    return message;
}

#define CASE(...) add(NULL, "a", (spending){__VA_ARGS__})

static void any_change_of_outcome_fails(void **unused) {
    (void)unused;
    assert_string_equal(
        compare(CASE(.swap = 9), CASE(.swap = 1, .abort_code = 7), MG_VERDICT_OTHER_OUTCOME),
        "it succeeded, and now it fails with ABORTED 0x7");
    assert_string_equal(compare(CASE(.abort_code = 7), CASE(.swap = 0), MG_VERDICT_OTHER_OUTCOME),
                        "it failed with ABORTED 0x7, and now it succeeds");
    compare(CASE(.abort_code = 7), CASE(.abort_code = 8), MG_VERDICT_OTHER_OUTCOME);
    compare(CASE(.abort_code = 7), CASE(.abort_code = 7), MG_VERDICT_SAME);
    assert_contains(compare(add(CASE(.swap = 1), "a", (spending){.abort_code = 7}),
                            add(CASE(.abort_code = 7), "a", (spending){.abort_code = 7}),
                            MG_VERDICT_OTHER_OUTCOME),
                    "now 2 of its 2 transactions fail");
}

static void fewer_transactions_hide_no_growth(void **unused) {
    (void)unused;
    const spending usual = {.swap = 99};
    assert_contains(
        compare(add(CASE(.swap = 99), "a", usual), CASE(.swap = 149), MG_VERDICT_FAILED),
        "it has 1 transactions where it had 2; for so many, gas grew from 100 to 150");
    compare(add(CASE(.swap = 99), "a", usual), CASE(.swap = 99), MG_VERDICT_WITHIN_LIMITS);
}

static void new_prices_are_not_blamed_on_the_code(void **unused) {
    (void)unused;
    compare(CASE(.swap = 5), CASE(.swap = 5, .nop_price = 2), MG_VERDICT_SAME);
    assert_contains(
        compare(CASE(.swap = 5), CASE(.swap = 9, .nop_price = 2), MG_VERDICT_OTHER_SCHEDULE),
        "the prices changed, not the code");
    assert_contains(compare(CASE(.swap = 5),
                            CASE(.swap = 9, .nop_price = 2, .swap_source = "more();\nquote(1);\n"),
                            MG_VERDICT_OTHER_SCHEDULE),
                    "the prices changed as well as the code");
    assert_contains(
        compare(CASE(.swap = 5), CASE(.swap = 9, .traversal = 4), MG_VERDICT_OTHER_SCHEDULE),
        "the prices changed, not the code: value traversal is charged in this run and not");
    assert_contains(
        compare(CASE(.module = 5), CASE(.module = 6, .nop_price = 2), MG_VERDICT_OTHER_SCHEDULE),
        "it cannot be told whether the code did too");
    compare(CASE(.swap = 5, .traversal = 2), CASE(.swap = 9, .traversal = 4), MG_VERDICT_FAILED);
}

static mg_baseline *first_format(const char *schedule, const char *totals, const char *more) {
    mg_baseline *baseline = mg_baseline_decode(
        text_bytes(test_format("movegas baseline 1\n"
                               "case \"a\" schedule=%s transactions=1 price=100 execution=6%s\n"
                               " function \"pool::swap\"\n"
                               "  line \"check();\" at=0 execution=5\n%s"
                               "  line \"quote(1);\" at=1 execution=1\nend\n",
                               schedule, totals, more)),
        &error);
    assert_ok(baseline, error);
    return baseline;
}

static void the_first_format_tells_what_it_can(void **unused) {
    (void)unused;
    const char *message = compare(first_format("6d2c5c3feb6c2c5a", "", ""), CASE(.swap = 9),
                                  MG_VERDICT_OTHER_SCHEDULE);
    assert_contains(message, "the prices changed, not the code");
    assert_contains(message, "the built-in chain of movegas 0.1");
    assert_contains(compare(first_format("1", " io_writes=3", "   modify \"S\" io_writes=3\n"),
                            CASE(.swap = 9, .abort_code = 1), MG_VERDICT_OTHER_OUTCOME),
                    "it succeeded, and now it fails");
    compare(first_format("1", "", ""), CASE(.swap = 5, .abort_code = 1), MG_VERDICT_SAME);
}

static void an_edited_caller_is_named_for_its_callee(void **unused) {
    (void)unused;
    assert_contains(compare(CASE(.swap = 5, .quote = 5),
                            CASE(.swap = 5, .quote = 50, .swap_source = "check();\nquote(10);\n"),
                            MG_VERDICT_FAILED),
                    "most in pool::swap > pool::quote, whose caller pool::swap was edited at "
                    "pool.move:11: quote(10);");
}

static void failures_come_worst_first_by_cause(void **unused) {
    (void)unused;
    mg_baseline *sides[2] = {0};
    for (uint64_t now = 0; now < 2; now++) {
        for (uint64_t i = 0; i < 23; i++)
            sides[now] = add(sides[now], test_format("a%02d", (int)i),
                             (spending){.swap = 1000 + i, .module = 100 + now});
        add(sides[now], "slight", (spending){.quote = 1000 + 20 * now, .module = 100 + now});
        add(sides[now], "worst", (spending){.quote = 1000 + 77 * now, .module = 100 + now});
        add(sides[now], "z", (spending){.swap = 1, .abort_code = now});
    }
    mg_gate *gate = check_with(sides[0], sides[1], NULL);
    require(gate->cause_count == 3 && !mg_gate_cause_at(gate, 3));
    assert_string_equal(mg_gate_cause_at(gate, 0)->title, "Transactions now fail with ABORTED 0x1");
    const mg_gate_cause *grown = mg_gate_cause_at(gate, 1);
    assert_string_equal(grown->title, "pool::quote costs more");
    require(grown->case_count == 2);
    assert_string_equal(grown->cases[0]->name, "worst");
    assert_string_equal(grown->cases[1]->name, "slight");
    assert_int_equal(grown->place.line, 20);
    assert_contains(mg_gate_cause_at(gate, 2)->title, "The module pool costs more to load");
    assert_int_equal(mg_gate_cause_at(gate, 2)->case_count, 23);
    mg_gate_free(gate);
}

static bool is_not_b(void *user, const char *name) {
    (void)user;
    return strcmp(name, "b") != 0;
}

static void a_gate_that_checks_nothing_fails(void **unused) {
    (void)unused;
    mg_gate *gate = check_with(CASE(.swap = 1), mg_baseline_new(NULL), NULL);
    assert_false(gate->passed);
    assert_contains(gate->obstacle, "nothing ran");
    mg_gate_free(gate);
    gate = check_with(CASE(.swap = 1), add(NULL, "renamed", (spending){.swap = 9}), NULL);
    assert_false(gate->passed);
    mg_gate_free(gate);

    mg_gate_options options = MG_GATE_OPTIONS_INIT;
    options.was_selected = is_not_b;
    gate = check_with(add(CASE(.swap = 1), "b", (spending){0}), CASE(.swap = 1), &options);
    assert_true(gate->passed && gate->case_count == 1 && gate->left_out_count == 1);
    mg_gate_free(gate);
    options.stale = "a.move was edited";
    gate = check_with(CASE(.swap = 1), CASE(.swap = 1), &options);
    assert_false(gate->passed);
    mg_gate_free(gate);
}

static void a_summary_fits_a_comment_and_keeps_text_in_code(void **unused) {
    (void)unused;
    buffer name = {0};
    for (int i = 0; i < 40; i++)
        buffer_text(&name, "|`\n# @someone <b>||||||||||||||||||||||||||||||||");
    const char *objections[30];
    mg_baseline *sides[2] = {0};
    for (size_t i = 0; i < COUNT_OF(objections); i++)
        objections[i] = buffer_string(&name);
    for (uint64_t i = 0; i < 600; i++) {
        const char *label = test_format("%s%d", objections[0], (int)i);
        sides[0] = add(sides[0], label, (spending){.swap = 9});
        sides[1] = add(sides[1], label, (spending){.swap = 1, .abort_code = i % 20});
    }
    mg_gate_options options = {sizeof options, .stale = objections[0], .objections = objections,
                               .objection_count = COUNT_OF(objections)};
    mg_gate *gate = check_with(sides[0], sides[1], &options);
    char *text = NULL;
    assert_ok(mg_render_gate(gate, MG_FORMAT_MARKDOWN, &(mg_render_options){.limit = UINT32_MAX},
                             &(mg_output){.data = &text}, &error),
              error);
    assert_in_range(strlen(text), 1000, 65536);
    bool is_in_code = false;
    for (const char *at = text; *at; at++) {
        is_in_code ^= *at == '`';
        assert_false(is_in_code ? *at == '\n' || (*at == '|' && at[-1] != '\\')
                                : *at == '@' || *at == '<');
    }
    mg_free(text);
    mg_gate_free(gate);
    buffer_free(&name);
}

static void the_second_format_is_read_and_written_back(void **unused) {
    (void)unused;
    const char *path = test_source_path("tests/formats/baseline-2.txt");
    const char *again = test_path(test_folder(), "again");
    mg_baseline *old = mg_baseline_read(path, &error);
    mg_gaslog *log = mg_gaslog_read(test_source_path("tests/formats/log-1.gaslog"), &error);
    mg_baseline *now = mg_baseline_new(&error);
    assert_ok(old && log && now && mg_baseline_add(now, NULL, log, &error), error);
    assert_ok(mg_baseline_write(old, again, &error), error);
    assert_string_equal(test_read_text(again), test_read_text(path));
    mg_gate *gate = check_with(old, now, NULL);
    assert_true(gate->passed && gate->cases[gate->case_count - 1].verdict == MG_VERDICT_SAME);
    mg_gate_free(gate);
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_change_of_outcome_fails),
        cmocka_unit_test(fewer_transactions_hide_no_growth),
        cmocka_unit_test(new_prices_are_not_blamed_on_the_code),
        cmocka_unit_test(the_first_format_tells_what_it_can),
        cmocka_unit_test(an_edited_caller_is_named_for_its_callee),
        cmocka_unit_test(failures_come_worst_first_by_cause),
        cmocka_unit_test(a_gate_that_checks_nothing_fails),
        cmocka_unit_test(a_summary_fits_a_comment_and_keeps_text_in_code),
        cmocka_unit_test(the_second_format_is_read_and_written_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
