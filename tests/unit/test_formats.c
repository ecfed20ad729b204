/* Every release must open the files in tests/formats, which earlier ones wrote. Never write them
 * anew: a new version of a format adds a file. test_session.c opens the case and the session. */
#include "tests/support/scenes.h"

#include <movegas/baseline.h>

static mg_error error;

static mg_gaslog *first_log(void) {
    mg_gaslog *log = mg_gaslog_read(test_source_path("tests/formats/log-1.gaslog"), &error);
    assert_ok(log, error);
    return log;
}

static void the_first_log_opens_with_its_source_and_trace(void **state) {
    (void)state;
    mg_gaslog *log = first_log();
    assert_string_equal(log->function, SHOP "::shop::buy");
    assert_int_equal(log->total.amount[MG_CATEGORY_EXECUTION], 5051817);
    assert_int_equal(log->total.amount[MG_CATEGORY_STORAGE_FEE], 43200);
    assert_int_equal(log->total.amount[MG_CATEGORY_STORAGE_REFUND], 21000);
    assert_contains(text_of(mg_render_list(log, "sum", NULL, TO_MEMORY)), "(copy *prices)[i]");
    assert_true(log->has_trace);
    assert_contains(text_of(mg_render_trace(log, MG_FORMAT_CSV, NULL, TO_MEMORY)), "shop::sum");
    mg_gaslog_free(log);
}

static void the_first_log_with_fields_keeps_them(void **state) {
    (void)state;
    mg_gaslog *log = mg_gaslog_read(test_source_path("tests/formats/log-1-fields.gaslog"), &error);
    assert_ok(log, error);
    const mg_render_options storage = {.graph = MG_GRAPH_STORAGE};
    assert_contains(text_of(mg_render_with_fields(log, MG_FORMAT_FOLDED, &storage, TO_MEMORY)),
                    "::dear::Score;points 64000\n");
    mg_gaslog_free(log);
}

/* So a baseline that a project has committed goes on passing after an upgrade of movegas. */
static void the_first_baseline_still_describes_that_log(void **state) {
    (void)state;
    mg_baseline *old = mg_baseline_read(test_source_path("tests/formats/baseline-1.txt"), &error);
    assert_ok(old, error);
    mg_gaslog *log = first_log();
    mg_baseline *now = mg_baseline_new(&error);
    assert_ok(now && mg_baseline_add(now, NULL, log, &error), error);
    mg_gate *gate = mg_gate_check(old, now, NULL, 0, &error);
    assert_ok(gate, error);
    assert_int_equal(gate->case_count, 1);
    assert_int_equal(gate->cases[0].verdict, MG_VERDICT_SAME);
    mg_gate_free(gate);
    mg_baseline_free(now);
    mg_baseline_free(old);
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_log_opens_with_its_source_and_trace),
        cmocka_unit_test(the_first_log_with_fields_keeps_them),
        cmocka_unit_test(the_first_baseline_still_describes_that_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
