/* The page, the SVGs and speedscope's file in Chromium. Each case is a function of drive.js.
 * They need Node.js, Chromium and `npm ci`. MOVEGAS_SCREENSHOTS names a folder for pictures. */
#include "tests/support/program.h"
#include "tests/support/scenes.h"

#include <inttypes.h>

/* Renders the log, frees it, and runs a case on the file. */
static void drive(const char *name, mg_gaslog *log, mg_format format, mg_graph graph) {
    const char *file_name = format == MG_FORMAT_HTML  ? "report.html"
                            : format == MG_FORMAT_SVG ? "graph.svg"
                                                      : "gas.speedscope.json";
    mg_render_options options = {graph, .apt_price = "4.25"};
    const char *file = rendered_file(log, format, &options, file_name);
    const char *total = test_format("%" PRIu64, log->total.gas);
    mg_gaslog_free(log);

    test_need_tool("node");
    test_need_tool("chromium");
    if (!test_exists(test_source_path("node_modules/playwright-core")))
        test_skip("playwright-core is not installed: run npm ci");
    assert_status(
        run_tool(NULL, "node", test_source_path("tests/browser/drive.js"), name, file, total), 0);
}

static void drive_shop(const char *name, mg_format format) {
    drive(name, scene_shop((shop_options){.trace = true}), format, MG_GRAPH_EXEC_IO);
}

static void an_svg_zooms_and_searches(void **state) {
    (void)state;
    drive_shop("svg", MG_FORMAT_SVG);
    drive("storageSvg", scene_shop((shop_options){0}), MG_FORMAT_SVG, MG_GRAPH_STORAGE);
}

static void the_page_zooms_searches_sorts_and_follows_a_frame_to_its_line(void **state) {
    (void)state;
    drive_shop("page", MG_FORMAT_HTML);
}

static void the_page_works_by_keyboard(void **state) {
    (void)state;
    drive_shop("keyboard", MG_FORMAT_HTML);
}

static void the_page_of_a_failure_fits_a_dark_phone(void **state) {
    (void)state;
    drive("phone", scene_shop((shop_options){.aborts = true}), MG_FORMAT_HTML, MG_GRAPH_EXEC_IO);
}

static void users_text_stays_text_in_a_browser(void **state) {
    (void)state;
    drive("awkward", scene_naming(AWKWARD_TEXT), MG_FORMAT_HTML, MG_GRAPH_EXEC_IO);
    drive("awkward", scene_naming(AWKWARD_TEXT), MG_FORMAT_SVG, MG_GRAPH_EXEC_IO);
}

static void a_page_of_ten_thousand_call_paths_works(void **state) {
    (void)state;
    drive("large", scene_tree(10000, 4), MG_FORMAT_HTML, MG_GRAPH_EXEC_IO);
}

static void speedscope_shows_our_totals(void **state) {
    (void)state;
    drive_shop("speedscope", MG_FORMAT_SPEEDSCOPE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_svg_zooms_and_searches),
        cmocka_unit_test(the_page_zooms_searches_sorts_and_follows_a_frame_to_its_line),
        cmocka_unit_test(the_page_works_by_keyboard),
        cmocka_unit_test(the_page_of_a_failure_fits_a_dark_phone),
        cmocka_unit_test(users_text_stays_text_in_a_browser),
        cmocka_unit_test(a_page_of_ten_thousand_call_paths_works),
        cmocka_unit_test(speedscope_shows_our_totals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
