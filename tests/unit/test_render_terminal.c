/* Text for a terminal, and JUnit's XML. */
#include "tests/support/scenes.h"

#include <inttypes.h>

static const mg_render_options NAMED = {.labels = (const char *const[]){"app=" SHOP},
                                        .label_count = 1};

static void the_summary_ranks_causes_by_money(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    mg_render_options options = NAMED;
    options.apt_price = "5";
    const char *text = text_of(mg_render_summary(log, &options, TO_MEMORY));
    assert_contains(text, test_format("app::shop::buy: %" PRIu64 " gas, ", log->gas_used));
    assert_contains(text, " Intrinsic 2,760,000 2.760000 276.00 $0.0000138 ");
    assert_contains(text, " Storage refund -21,000.00 -$0.00105 ");
    assert_contains(text, " name place\n 43,209.67 $0.00216 ");
    assert_contains(text, "[*] at app shop.move:15\n");
    assert_lacks(text, "\x1b");
    mg_gaslog_free(log);
}

static void top_names_the_costly_lines(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    assert_contains(
        text_of(mg_render_top(log, "line", false, &NAMED, TO_MEMORY)),
        " 4,139,200 400 shop.move:34 app::shop::sum total = total + (copy *prices)[i];\n");
    mg_render_options one_row = NAMED;
    one_row.limit = 1;
    const char *text = text_of(mg_render_top(log, "opcode", false, &one_row, TO_MEMORY));
    assert_contains(text, " 3,654,000 400 read_ref\n ... and ");

    assert_false(mg_render_top(log, "colour", false, NULL, TO_MEMORY));
    assert_contains(render_error.message, "no table by 'colour': use one of cause, function, line");
    mg_gaslog_free(log);
}

static void a_table_keeps_to_the_width_of_the_terminal(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    assert_ok(mg_render_top(log, "line", false, &(mg_render_options){.width = 70}, TO_MEMORY),
              render_error);
    for (const char *line = strchr(render_output, '\n') + 1; *line; line += strcspn(line, "\n") + 1)
        assert_in_range(strcspn(line, "\n"), 1, 69 + strlen("…"));
    mg_free(render_output);
    mg_gaslog_free(log);
}

static void a_listing_has_costs_in_its_margin(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){.aborts = true});
    const char *text = text_of(mg_render_list(log, "sum", &NAMED, TO_MEMORY));
    assert_contains(text, "app::shop::sum in shop.move\n1 call; self 4,698,040 internal gas");
    assert_contains(text, "\n . . . . 32 // Every price, in order.\n");
    assert_contains(text, "\n 400 4,139,200 4,139,200 413.92 34 total = total + ");
    assert_contains(text_of(mg_render_list(log, "buy", NULL, TO_MEMORY)),
                    "Order { total }); <-- stopped here\n");

    text = text_of(mg_render_calls(log, "coin::transfer", &NAMED, TO_MEMORY));
    assert_contains(text, " app::shop::buy shop.move:13 coin::transfer<AptosCoin>");
    assert_contains(strstr(text, "Callees"), "0x1::coin::withdraw");

    assert_false(mg_render_list(log, "absent", NULL, TO_MEMORY));
    assert_int_equal(render_error.code, MG_ERROR_NOT_FOUND);
    mg_gaslog_free(log);
}

static void a_trace_has_each_step_or_else_their_sums(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){.trace = true});
    const char *text = text_of(mg_render_trace(log, MG_FORMAT_TEXT, &NAMED, TO_MEMORY));
    assert_contains(text, "\n 4043 call\n 4698040 app::shop::sum\n 220 ld_u64\n 808 vec_len\n");
    text = text_of(mg_render_trace(log, MG_FORMAT_CSV, NULL, TO_MEMORY));
    assert_contains(text, "\n1,intrinsic,2760000\n");
    assert_contains(text, "\n2," SHOP "::shop::sum,4698040\n3,ld_u64,220\n");
    text = text_of(
        mg_render_trace(log, MG_FORMAT_TEXT, &(mg_render_options){.ignore = "sum"}, TO_MEMORY));
    assert_lacks(text, "vec_len");
    assert_contains(text, "withdraw");
    mg_gaslog_free(log);

    log = scene_shop((shop_options){0});
    text = text_of(mg_render_trace(log, MG_FORMAT_TEXT, NULL, TO_MEMORY));
    assert_contains(text, "--trace");
    assert_contains(text, "\n 3654000 read_ref x400\n");
    mg_gaslog_free(log);
}

static void advice_has_a_place_and_a_figure(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    assert_contains(text_of(mg_render_advice(log, NULL, TO_MEMORY)), "No advice saves 1% or more");
    const mg_render_options all = {.limit = UINT32_MAX};
    const char *text = text_of(mg_render_advice(log, &all, TO_MEMORY));
    assert_contains(text, ". Save about ");
    assert_contains(text, " at shop.move:34 [copy-in-loop]\n");
    mg_gaslog_free(log);

    log = scene_tree(1, 1);
    assert_contains(text_of(mg_render_advice(log, NULL, TO_MEMORY)), "No advice");
    mg_gaslog_free(log);
}

static void no_escape_code_reaches_the_terminal(void **state) {
    (void)state;
    mg_gaslog *log = scene_naming(AWKWARD_TEXT);
    const char *texts[] = {
        text_of(mg_render_summary(log, NULL, TO_MEMORY)),
        text_of(mg_render_top(log, "key", false, NULL, TO_MEMORY)),
        text_of(mg_render_list(log, "f", NULL, TO_MEMORY)),
        text_of(mg_render_trace(log, MG_FORMAT_TEXT, NULL, TO_MEMORY)),
        text_of(mg_render_advice(log, NULL, TO_MEMORY)),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_null(strpbrk(texts[i], "\x1b\xff"));
        assert_contains(texts[i], "\\x1b[31m");
    }
    mg_gaslog_free(log);
}

static void junit_counts_and_escapes(void **state) {
    (void)state;
    const mg_junit_case cases[] = {
        {"0x1::m", "passes", .gas = 42},
        {NULL, "a<b", MG_JUNIT_FAILED, "grew \"5%\"", "]]>\x1b", 0},
        {NULL, "later", .verdict = MG_JUNIT_SKIPPED},
    };
    const char *xml = text_of(mg_render_junit("gas", cases, COUNT_OF(cases), TO_MEMORY));
    assert_contains(
        xml, "<testsuite name=\"gas\" tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\" ");
    assert_contains(xml, "name=\"internal_gas 0x1::m::passes\" value=\"42\"");
    assert_contains(xml, "<testcase classname=\"gas\" name=\"a&lt;b\" time=\"0\">");
    assert_contains(
        xml, "<failure message=\"grew &quot;5%&quot;\" type=\"failure\">]]&gt;\\x1b</failure>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_ranks_causes_by_money),
        cmocka_unit_test(top_names_the_costly_lines),
        cmocka_unit_test(a_table_keeps_to_the_width_of_the_terminal),
        cmocka_unit_test(a_listing_has_costs_in_its_margin),
        cmocka_unit_test(a_trace_has_each_step_or_else_their_sums),
        cmocka_unit_test(advice_has_a_place_and_a_figure),
        cmocka_unit_test(no_escape_code_reaches_the_terminal),
        cmocka_unit_test(junit_counts_and_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
