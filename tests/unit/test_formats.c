/* Every release must open the files in tests/formats, which earlier ones wrote. Never write them
 * anew: a new version of a format adds a file. test_session.c opens the case and the session. */
#include "tests/support/scenes.h"
#include "tests/support/slots.h"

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

static void the_first_node_cache_answers_offline(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_write(test_path(folder, "nodes.db"),
               test_read(test_source_path("tests/formats/node-cache-1.db")));
    for (uint64_t version = 1; version <= 3; version += 2) {
        const mg_node_options options = {.url = "http://127.0.0.1:57479",
                                         .has_ledger_version = true,
                                         .ledger_version = version,
                                         .offline = true,
                                         .cache_folder = folder};
        mg_state *cached = mg_state_open_node(&options, &error);
        assert_ok(cached, error);
        assert_string_equal(test_get(cached, test_key("A")), version == 1 ? "old" : "new");
        assert_string_equal(test_get(cached, test_key("B")), "absent");
        assert_string_equal(test_get(cached, test_module_key("m")),
                            version == 1 ? "absent" : "code");
        mg_state_close(cached);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_log_opens_with_its_source_and_trace),
        cmocka_unit_test(the_first_log_with_fields_keeps_them),
        cmocka_unit_test(the_first_baseline_still_describes_that_log),
        cmocka_unit_test(the_first_node_cache_answers_offline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
