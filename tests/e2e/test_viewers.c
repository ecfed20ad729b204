/* Other people's programs read our exports. A case is skipped where its program is missing. */
#include "tests/support/program.h"
#include "tests/support/scenes.h"

#include <inttypes.h>

/* Renders the log and frees it. */
static const char *file_of(mg_gaslog *log, mg_format format) {
    const char *path = rendered_file(log, format, NULL, "export");
    mg_gaslog_free(log);
    return path;
}

static const char *pprof(const char *file, const char *report, const char *sample_type) {
    test_run run = run_tool(NULL, "go", "tool", "pprof", report, "-lines", "-nodefraction=0",
                            test_format("-sample_index=%s", sample_type), file);
    assert_status(run, 0);
    assert_string_equal(run.err, "");
    return run.out;
}

static void pprof_shows_our_totals_and_lines(void **state) {
    (void)state;
    test_need_tool("go");
    mg_gaslog *log = scene_shop((shop_options){0});
    mg_cost total = log->total;
    const char *file = file_of(log, MG_FORMAT_PPROF);
    const char *top = pprof(file, "-top", "exec_io");
    assert_contains(top, test_format("100%% of %" PRIu64 "gas total", total.gas));
    assert_contains(top, "cum%\n4139200gas ");
    assert_contains(top, test_format("::shop::sum shop.move:%d\n", SHOP_HOT_LINE));
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        assert_contains(pprof(file, "-top", mg_category_name(category)),
                        test_format("100%% of %" PRIu64 "%s total", total.amount[category],
                                    category < MG_CATEGORY_STORAGE_FEE ? "gas" : "octas"));
    assert_contains(pprof(file, "-traces", "storage_fee"),
                    test_format("::shop::buy shop.move:%d\n", SHOP_TABLE_LINE));
    assert_contains(pprof(file, "-top", "net"), "-20990242200microoctas");
    assert_contains(pprof(file_of(scene_naming(AWKWARD_TEXT), MG_FORMAT_PPROF), "-top", "exec_io"),
                    "\\x1b[31m");
}

static void an_svg_is_well_formed(void **state) {
    (void)state;
    test_need_tool("xmllint");
    const char *file = file_of(scene_naming(AWKWARD_TEXT), MG_FORMAT_SVG);
    assert_status(run_tool(NULL, "xmllint", "--noout", "--nonet", file), 0);
}

static void a_pdf_has_both_graphs_as_text(void **state) {
    (void)state;
    test_need_tool("pdftotext");
    test_run run =
        run_tool(NULL, "pdftotext", file_of(scene_shop((shop_options){0}), MG_FORMAT_PDF), "-");
    assert_status(run, 0);
    assert_contains(run.out, "::shop::sum");
    assert_contains(run.out, "\fStorage: +22,200 octas net");
}

static void a_png_is_twice_as_wide_as_asked(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    mg_bytes png = rendered(log, MG_FORMAT_PNG, &(mg_render_options){.width = 640});
    mg_gaslog_free(log);
    require(png.size > 24);
    assert_memory_equal(png.data, "\x89PNG", 4);
    assert_int_equal(png.data[18] << 8 | png.data[19], 1280);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pprof_shows_our_totals_and_lines),
        cmocka_unit_test(an_svg_is_well_formed),
        cmocka_unit_test(a_pdf_has_both_graphs_as_text),
        cmocka_unit_test(a_png_is_twice_as_wide_as_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
