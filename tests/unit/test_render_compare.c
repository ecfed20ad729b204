/* Diffs, repricings and gates as people see them. */
#include "base/json.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

#include <movegas/diff.h>
#include <movegas/reprice.h>

/* Frees both logs. */
static mg_diff *diff_of(mg_gaslog *before, mg_gaslog *after) {
    mg_diff *diff = mg_diff_logs(before, after, &render_error);
    assert_ok(diff, render_error);
    mg_gaslog_free(before);
    mg_gaslog_free(after);
    return diff;
}

/* A hundred more rounds of the loop, at 11,744 each, and no storage. */
static mg_diff *shop_diff(void) {
    return diff_of(scene_shop((shop_options){0}),
                   scene_shop((shop_options){.more_items = 100, .has_no_storage = true}));
}

static void a_diff_has_signed_changes_by_category_function_line_and_key(void **state) {
    (void)state;
    mg_diff *diff = shop_diff();
    const char *text = text_of(mg_render_diff(diff, MG_FORMAT_TEXT, NULL, TO_MEMORY));
    assert_contains(text, "\n Execution 5,051,817 6,226,217 +1,174,400 +23.25% internal gas\n");
    assert_contains(text, "\n Storage fee 43,200 0 -43,200 -100.00% octas\n");
    assert_contains(text, "\n +117.44 +1,174,400 +25.00% shop::sum\n");
    assert_contains(text, "\n +103.48 +1,034,800 +25.00% shop::sum shop.move:34 total = total + ");
    assert_contains(text, " +21,000 removed delete shop::Cart\n");

    text = text_of(mg_render_diff(diff, MG_FORMAT_MARKDOWN, NULL, TO_MEMORY));
    assert_contains(text, "\n#### Functions\n\n| net octas | internal gas | gas % |");
    assert_contains(text, " `shop::sum` | `shop.move:34` |");

    json_t *root = json_parse(
        text_bytes(text_of(mg_render_diff(diff, MG_FORMAT_JSON, NULL, TO_MEMORY))), NULL);
    assert_int_equal(json_number_at(root, "change.execution"), 1174400);
    assert_int_equal(json_integer_value(json_at(root, "change.storage_fee")), -43200);
    assert_string_equal(json_text_at(root, "lines.0.place"), "shop.move:15");
    json_decref(root);

    assert_false(mg_render_diff(diff, MG_FORMAT_CSV, NULL, TO_MEMORY));
    assert_contains(render_error.message, "a diff is written as text, markdown, json, svg");
    assert_false(
        mg_render_diff(diff, MG_FORMAT_TEXT, &(mg_render_options){.focus = "sum"}, TO_MEMORY));
    assert_contains(render_error.message, "cannot be filtered");
    mg_diff_free(diff);
}

/* The colour of the first frame whose tooltip starts so. */
static const char *fill_of(const char *svg, const char *tooltip) {
    const char *frame = strstr(svg, test_format("<title>%s", tooltip));
    const char *fill = frame ? strstr(frame, "fill=\"") : NULL;
    if (!fill)
        FAIL("no frame is titled %s", tooltip);
    return test_copy(fill + 6, 7);
}

static void a_differential_graph_colours_what_grew_and_keeps_what_went(void **state) {
    (void)state;
    mg_diff *diff = shop_diff();
    for (int invert = 0; invert < 2; invert++) {
        mg_render_options options = {.invert = invert};
        const char *svg = text_of(mg_render_diff(diff, MG_FORMAT_SVG, &options, TO_MEMORY));
        const char *dearer = fill_of(svg, "shop::sum\n+1,174,400 internal units (+25.00%)");
        const char *cheaper = fill_of(svg, "delete&lt;shop::Cart&gt;\n-97,578 internal units");
        assert_string_not_equal(dearer, cheaper);
        assert_string_not_equal(dearer, fill_of(svg, "intrinsic\n0 internal units"));

        options.graph = MG_GRAPH_STORAGE;
        svg = text_of(mg_render_diff(diff, MG_FORMAT_SVG, &options, TO_MEMORY));
        assert_string_equal(fill_of(svg, "storage fee\n-43,200 octas"), cheaper);
        assert_string_equal(fill_of(svg, "refund\n-21,000 octas"), dearer);
    }
    assert_contains(text_of(mg_render_diff(diff, MG_FORMAT_PDF, NULL, TO_MEMORY)), "%PDF");
    mg_diff_free(diff);
}

static void equal_logs_are_no_change(void **state) {
    (void)state;
    mg_diff *diff = diff_of(scene_tree(3, 2), scene_tree(3, 2));
    assert_contains(text_of(mg_render_diff(diff, MG_FORMAT_TEXT, NULL, TO_MEMORY)),
                    "No change in gas\n");
    mg_render_options storage = {.graph = MG_GRAPH_STORAGE};
    assert_contains(text_of(mg_render_diff(diff, MG_FORMAT_SVG, &storage, TO_MEMORY)),
                    "No storage fee on either side");
    mg_diff_free(diff);
}

static void users_text_stays_text_in_a_diff(void **state) {
    (void)state;
    static const mg_format FORMATS[] = {MG_FORMAT_TEXT, MG_FORMAT_MARKDOWN, MG_FORMAT_JSON,
                                        MG_FORMAT_SVG};
    mg_diff *diff = diff_of(scene_naming("plain"), scene_naming(AWKWARD_TEXT));
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        const char *text = text_of(mg_render_diff(diff, FORMATS[i], NULL, TO_MEMORY));
        assert_contains(text, "onerror");
        assert_null(strpbrk(text, "\x1b\xff"));
        if (FORMATS[i] == MG_FORMAT_SVG)
            assert_lacks(text, "<img");
        if (FORMATS[i] == MG_FORMAT_MARKDOWN)
            assert_lacks(text, ";|`");
    }
    mg_diff_free(diff);
}

static void a_repricing_says_what_it_is_unsure_of(void **state) {
    (void)state;
    mg_repricing prices = {
        .before = {.amount[MG_CATEGORY_EXECUTION] = 2000000, .gas = 2000000, .net = {200, 0}},
        .after = {.amount[MG_CATEGORY_EXECUTION] = 5000000, .gas = 5000000, .net = {500, 0}},
        .unsure[MG_CATEGORY_EXECUTION] = 500000,
        .gas_used = 5,
        .caveats = WORDS("a native's price changed"),
        .caveat_count = 1,
    };
    const char *text = text_of(mg_render_reprice(&prices, MG_FORMAT_TEXT, NULL, TO_MEMORY));
    assert_contains(text, "+300.00 octas (+150.00%)\nIt would use about 5 gas.\n");
    assert_contains(text, "\n Execution 2,000,000 5,000,000 +3,000,000 +150.00% internal gas\n");
    assert_contains(text, "\n Execution 500,000 10.0%\n");
    assert_contains(text, "\n - a native's price changed\n");

    text = text_of(mg_render_reprice(&prices, MG_FORMAT_JSON, NULL, TO_MEMORY));
    json_t *root = json_parse(text_bytes(text), NULL);
    assert_int_equal(json_number_at(root, "at_old_price.execution"), 500000);
    json_decref(root);
}

static mg_baseline *baseline_of(unsigned more_items) {
    mg_baseline *baseline = mg_baseline_new(NULL);
    mg_gaslog *log = scene_shop((shop_options){.more_items = more_items});
    assert_ok(mg_baseline_add(baseline, "buying", log, &render_error), render_error);
    mg_gaslog_free(log);
    return baseline;
}

static void a_failed_gate_names_the_line(void **state) {
    (void)state;
    mg_baseline *before = baseline_of(0);
    mg_baseline *after = baseline_of(1);
    mg_gate *gate = mg_gate_check(before, after, NULL, 0, &render_error);
    assert_ok(gate, render_error);
    const char *text = text_of(mg_render_gate(gate, MG_FORMAT_TEXT, NULL, TO_MEMORY));
    assert_contains(text, "The gas gate failed: 1 of 1 cases");
    assert_contains(text, " +11,744 +0.10% failed buying\n");
    assert_contains(text, "shop.move:34");
    assert_contains(text_of(mg_render_gate(gate, MG_FORMAT_JSON, NULL, TO_MEMORY)),
                    "\"passed\": false");
    mg_gate_free(gate);
    mg_baseline_free(before);
    mg_baseline_free(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_has_signed_changes_by_category_function_line_and_key),
        cmocka_unit_test(a_differential_graph_colours_what_grew_and_keeps_what_went),
        cmocka_unit_test(equal_logs_are_no_change),
        cmocka_unit_test(users_text_stays_text_in_a_diff),
        cmocka_unit_test(a_repricing_says_what_it_is_unsure_of),
        cmocka_unit_test(a_failed_gate_names_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
