/* Every format, from made-up logs. */
#include "base/json.h"
#include "tests/support/program.h"
#include "tests/support/scenes.h"

#include <stdlib.h>

#define LAST_FORMAT MG_FORMAT_MARKDOWN

static const mg_render_options STORAGE = {.graph = MG_GRAPH_STORAGE};

/* The sum of the folded lines that start with `prefix`. */
static uint64_t folded_sum(const mg_gaslog *log, const mg_render_options *options,
                           const char *prefix) {
    uint64_t sum = 0;
    for (const char *line = rendered_text(log, MG_FORMAT_FOLDED, options); *line;) {
        const char *end = strchr(line, '\n');
        require(end);
        const char *number = end;
        while (number[-1] != ' ')
            number--;
        uint64_t cost;
        require(
            decimal_read_u64((mg_bytes){(const uint8_t *)number, (size_t)(end - number)}, &cost));
        sum += strncmp(line, prefix, strlen(prefix)) == 0 ? cost : 0;
        line = end + 1;
    }
    return sum;
}

static void a_saved_log_renders_to_the_same_bytes(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){.trace = true});
    mg_error error = {0};
    mg_profile_files files;
    assert_ok(mg_render_profile_files(log, test_folder(), NULL, &files, &error), error);
    mg_gaslog *saved = mg_gaslog_read(files.gaslog, &error);
    assert_ok(saved, error);

    assert_true(bytes_equal(test_read(files.exec_io_svg), rendered(saved, MG_FORMAT_SVG, NULL)));
    assert_true(
        bytes_equal(test_read(files.storage_svg), rendered(saved, MG_FORMAT_SVG, &STORAGE)));
    assert_true(bytes_equal(test_read(files.html), rendered(saved, MG_FORMAT_HTML, NULL)));
    for (mg_format format = 0; format <= LAST_FORMAT; format++)
        assert_true(bytes_equal(rendered(log, format, NULL), rendered(saved, format, NULL)));
    mg_profile_files_free(&files);
    mg_gaslog_free(saved);
    mg_gaslog_free(log);
}

static void folded_lines_sum_to_the_totals_in_every_shape(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    for (int shape = 0; shape < 4; shape++) {
        mg_render_options options = {.by_path = shape & 1, .invert = shape & 2};
        assert_int_equal(folded_sum(log, &options, ""), log->total.gas);
        options.graph = MG_GRAPH_STORAGE;
        assert_int_equal(folded_sum(log, &options, "storage fee;"), 43200);
        assert_int_equal(folded_sum(log, &options, "refund;"), 21000);
        assert_int_equal(folded_sum(log, &options, ""), 43200 + 21000);
    }
    uint64_t loop = 220 + 400 * (808 + 9135 + 1213 + 588) + 220;
    assert_int_equal(folded_sum(log, &(mg_render_options){.focus = "sum"}, ""), loop);
    assert_int_equal(folded_sum(log, &(mg_render_options){.ignore = "sum"}, ""),
                     log->total.gas - loop);
    mg_gaslog_free(log);
}

static void stacks_reach_the_line_and_follow_the_options(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    mg_render_options options = {.labels = WORDS("shop=" SHOP), .label_count = 1};
    assert_contains(rendered_text(log, MG_FORMAT_FOLDED, &options),
                    "\nshop::shop::buy;shop::shop::sum;shop.move:34;read_ref 3654000\n");
    options.invert = true;
    assert_contains(rendered_text(log, MG_FORMAT_FOLDED, &options),
                    "shop::shop::sum;shop::shop::buy 4698040\n");
    options = (mg_render_options){MG_GRAPH_STORAGE, .by_path = true, .labels = options.labels,
                                  .label_count = 1};
    assert_contains(
        rendered_text(log, MG_FORMAT_FOLDED, &options),
        "storage fee;shop::shop::buy;shop.move:15;0x1::table::add<u64, shop::shop::Order>;"
        "0x1::table::add_box;create<shop::Shop.orders[");
    mg_gaslog_free(log);
}

static void json_has_the_totals(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    json_t *report = json_parse(rendered(log, MG_FORMAT_JSON, NULL), NULL);
    assert_int_equal(json_number_at(report, "gas_used"), log->gas_used);
    assert_int_equal(json_number_at(report, "gas_scaling_factor"), 1000000);
    assert_int_equal(json_number_at(report, "exec_io.total"), log->total.gas);
    assert_int_equal(json_number_at(report, "exec_io.intrinsic"), 2760000);
    assert_int_equal(json_number_at(report, "exec_io.dependencies"), 175260);
    assert_int_equal(json_number_at(report, "exec_io.execution"),
                     log->total.amount[MG_CATEGORY_EXECUTION]);
    assert_int_equal(json_number_at(report, "exec_io.io_reads"), 4 * 920881);
    assert_int_equal(json_number_at(report, "exec_io.io_writes"),
                     2 * 111373 + 96688 + 97578 + 8010 + 27590);
    assert_int_equal(json_number_at(report, "storage.fee"), 43200);
    assert_int_equal(json_number_at(report, "storage.refund"), 21000);
    assert_int_equal(json_number_at(report, "storage.waived"), 4000);
    assert_string_equal(json_text_at(report, "causes.0.kind"), "create");
    assert_int_equal(json_object_size(json_at(report, "omitted_rows")), 0);
    json_decref(report);

    report = json_parse(rendered(log, MG_FORMAT_JSON, &(mg_render_options){.limit = 1}), NULL);
    assert_int_equal(json_number_at(report, "omitted_rows.reads"), 3);
    json_decref(report);
    mg_gaslog_free(log);
}

static void csv_rows_sum_to_the_totals(void **state) {
    (void)state;
    mg_gaslog *log = scene_tree(50, 3);
    uint64_t gas = 0;
    const char *table = rendered_text(log, MG_FORMAT_CSV, NULL);
    for (const char *at = strchr(table, '\n'); at && at[1]; at = strchr(at, '\n')) {
        for (int field = 0; field < 4; field++)
            at += 1 + strcspn(at + 1, ",");
        gas += strtoull(at + 1, NULL, 10);
    }
    assert_int_equal(gas, log->total.gas);
    mg_gaslog_free(log);

    log = scene_shop((shop_options){0});
    assert_contains(rendered_text(log, MG_FORMAT_CSV, NULL),
                    "\nstorage_refund,delete," SHOP "::shop::Cart at " BUYER ",0,0,21000,"
                    "-21000.000000," SHOP "::shop::buy,shop.move,11,0," SHOP "::shop::buy\n");
    mg_gaslog_free(log);
}

static void graphs_have_legends_and_whole_addresses(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){0});
    const char *svg = rendered_text(log, MG_FORMAT_SVG, NULL);
    assert_contains(svg, "<title>" SHOP "::shop::sum\n4.69804 gas, 4,698,040 internal units, ");
    assert_contains(svg, ">0xc94e3a1..::shop::buy</text>");
    static const char *const LEGEND[] = {"Intrinsic", "Dependencies", "Functions", "IO reads",
                                         "IO writes"};
    for (size_t i = 0; i < COUNT_OF(LEGEND); i++)
        assert_contains(svg, test_format(">%s</text>", LEGEND[i]));

    svg = rendered_text(log, MG_FORMAT_SVG, &STORAGE);
    assert_contains(svg, ">Storage: +22,200 octas net</text>");
    assert_contains(svg, ">Refund</text>");
    assert_contains(svg, "It covered 4,000 octas.");
    assert_lacks(svg, "No storage fee");
    mg_gaslog_free(log);
}

static void a_graph_says_that_there_is_no_fee_and_where_a_run_stopped(void **state) {
    (void)state;
    mg_gaslog *log = scene_shop((shop_options){.has_no_storage = true});
    assert_contains(rendered_text(log, MG_FORMAT_SVG, &STORAGE), "No storage fee");
    assert_lacks(rendered_text(log, MG_FORMAT_SVG, NULL), ">stopped here</text>");
    mg_gaslog_free(log);

    log = scene_shop((shop_options){.aborts = true});
    const char *svg = rendered_text(log, MG_FORMAT_SVG, NULL);
    assert_contains(svg, ">stopped here</text>");
    assert_contains(svg, "Failed at shop.move:15: Move abort in 0x1::table");
    mg_gaslog_free(log);
}

static void an_empty_log_renders(void **state) {
    (void)state;
    mg_gaslog *log = feed_end(feed_begin(NULL));
    for (mg_format format = 0; format <= LAST_FORMAT; format++)
        assert_true(rendered(log, format, NULL).size > 0 || format == MG_FORMAT_FOLDED);
    assert_contains(rendered_text(log, MG_FORMAT_SVG, NULL), "No execution or IO gas");
    mg_gaslog_free(log);
}

static size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void users_text_stays_text(void **state) {
    (void)state;
    mg_gaslog *log = scene_naming(AWKWARD_TEXT);
    mg_gaslog *plain = scene_naming("plain");
    for (mg_format format = 0; format <= LAST_FORMAT; format++) {
        const char *text = rendered_text(log, format, NULL);
        if (!mg_format_is_binary(format)) {
            assert_null(strpbrk(text, "\x1b\xff"));
            assert_lacks(text, "\xe2\x80\xae\xe2\x80\xac");
            assert_contains(text, "onerror");
        }
    }
    static const char *const MARKUP[] = {"</script>", "<!--", "]]>", "<img"};
    for (mg_format format = MG_FORMAT_HTML; format <= MG_FORMAT_SVG; format++)
        for (size_t i = 0; i < COUNT_OF(MARKUP); i++)
            assert_int_equal(occurrences(rendered_text(log, format, NULL), MARKUP[i]),
                             occurrences(rendered_text(plain, format, NULL), MARKUP[i]));
    assert_int_equal(occurrences(rendered_text(log, MG_FORMAT_FOLDED, NULL), ";"),
                     occurrences(rendered_text(plain, MG_FORMAT_FOLDED, NULL), ";"));
    assert_lacks(rendered_text(log, MG_FORMAT_CSV, NULL), ",=");
    assert_lacks(rendered_text(log, MG_FORMAT_CSV, NULL), ",\"=");
    assert_lacks(rendered_text(log, MG_FORMAT_MARKDOWN, NULL), ";|`");

    json_t *report = json_parse(rendered(log, MG_FORMAT_JSON, NULL), NULL);
    assert_contains(json_text_at(report, "vm_status"), "</script><!--]]>");
    json_decref(report);
    mg_gaslog_free(plain);
    mg_gaslog_free(log);
}

static const char *html_name(const char *function) {
    mg_gaslog *log = feed_end(feed_begin(&(feed_options){.function = function}));
    const char *folder = test_path(test_folder(), "made/here");
    mg_profile_files files;
    mg_error error = {0};
    assert_ok(mg_render_profile_files(log, folder, NULL, &files, &error), error);
    assert_int_equal(test_count_entries(folder), 4);
    const char *prefix = test_format("%s/txn-%.8s", folder, log->hash + 2);
    assert_memory_equal(files.html, prefix, strlen(prefix));
    const char *rest = test_format("%s", files.html + strlen(prefix));
    mg_profile_files_free(&files);
    mg_gaslog_free(log);
    return rest;
}

static void file_names_stay_in_their_folder(void **state) {
    (void)state;
    assert_string_equal(html_name("0x1::coin::transfer<0x1::a::B>"), "-0x1-coin-transfer.html");
    assert_string_equal(html_name(SHOP "::shop::buy"), "-0xc94e3a1f-shop-buy.html");
    assert_string_equal(html_name(feed_name("0xa11ce::m::f")), "-0xa11ce-m-f.html");
    assert_string_equal(html_name("<script>"), "-script.html");
    assert_string_equal(html_name("../..::/etc::a b\n"), "-_____-_etc-a_b_.html");
    assert_in_range(strlen(html_name(test_format("%0300d::%0300d::%0300d", 1, 2, 3))), 1, 220);
}

static bool refuse(void *user, const void *data, size_t size) {
    (void)user, (void)data, (void)size;
    return false;
}

static void a_failure_names_its_cause_and_keeps_the_old_file(void **state) {
    (void)state;
    const struct {
        mg_render_options options;
        const char *message;
    } CASES[] = {
        {{.width = 10}, "pixels wide"},
        {{.apt_price = "cheap"}, "not a price"},
        {{.labels = WORDS("shop"), .label_count = 1}, "NAME=ADDRESS"},
        {{.labels = WORDS("shop=zz"), .label_count = 1}, "not an address"},
    };
    mg_gaslog *log = scene_shop((shop_options){0});
    const char *folder = test_folder();
    const char *path = test_write_text(test_path(folder, "graph.svg"), "old");
    mg_error error = {0};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_false(
            mg_render(log, MG_FORMAT_SVG, &CASES[i].options, &(mg_output){.path = path}, &error));
        assert_contains(error.message, CASES[i].message);
        assert_string_equal(test_read_text(path), "old");
        assert_int_equal(test_count_entries(folder), 1);
    }
    for (mg_format format = 0; format <= LAST_FORMAT; format++) {
        assert_false(mg_render(log, format, NULL, &(mg_output){.write = refuse}, &error));
        assert_int_equal(error.code, MG_ERROR_IO);
    }
    assert_false(mg_render(log, MG_FORMAT_SVG, NULL, &(mg_output){0}, &error));
    assert_int_equal(error.code, MG_ERROR_ARGUMENT);
    mg_gaslog_free(log);
}

static void ten_thousand_call_paths_fit_in_five_megabytes(void **state) {
    (void)state;
    mg_gaslog *log = scene_tree(10000, 4);
    assert_int_equal(log->path_count, 10000);
    assert_in_range(rendered(log, MG_FORMAT_HTML, NULL).size, 1, 5 * 1000 * 1000);
    mg_gaslog_free(log);
}

/* The data that a page or an SVG gives its script. */
static json_t *script_data_of(const mg_gaslog *log, mg_format format) {
    const char *start =
        strchr(strstr(rendered_text(log, format, NULL), "<script id=\"data\""), '>') + 1;
    json_t *data = json_parse((mg_bytes){(const uint8_t *)start, strcspn(start, "<")}, NULL);
    require(data);
    return data;
}

/* Its frames are five numbers each: depth, name, tone, total and count. Gives how many there are.
 */
static size_t check_frames(json_t *graph, uint64_t whole, uint64_t *least) {
    size_t count = 0;
    uint64_t top_row = 0;
    *least = UINT64_MAX;
    for (char *at = (char *)json_text_at(graph, "frames"); *at; count++) {
        uint64_t numbers[5];
        for (size_t i = 0; i < COUNT_OF(numbers); i++, at++)
            numbers[i] = strtoull(at, &at, 10);
        top_row += numbers[0] == 1 ? numbers[3] : 0;
        *least = numbers[3] < *least ? numbers[3] : *least;
    }
    assert_int_equal(json_number_at(graph, "total"), whole);
    assert_in_range(top_row, whole - whole / 100, whole);
    return count;
}

/* The summed trace lists every frame, and the page's graph by call path has room for few. */
static void a_pruned_graph_keeps_the_costliest_frames_and_counts_the_rest(void **state) {
    (void)state;
    mg_gaslog *log = scene_tree(12000, 4);
    size_t all = 0;
    const char *rows = text_of(mg_render_trace(log, MG_FORMAT_CSV, NULL, TO_MEMORY));
    json_t *page = script_data_of(log, MG_FORMAT_HTML);
    json_t *graph = json_at(page, "graphs.0.tabs.1.graph");
    uint64_t least;
    size_t shown = check_frames(graph, log->total.gas, &least);
    size_t dearer = 0;
    rows = strchr(strchr(rows, '\n') + 1, '\n'); /* past the titles and the whole */
    for (const char *end; (end = strchr(rows + 1, '\n')); rows = end, all++) {
        const char *cost = end;
        while (cost[-1] != ',')
            cost--;
        dearer += strtoull(cost, NULL, 10) > least;
    }
    assert_in_range(shown, dearer, all / 2);
    assert_int_equal(shown + json_number_at(graph, "omitted"), all);
    json_decref(page);
    mg_gaslog_free(log);
}

static void a_stack_as_deep_as_the_chain_allows_is_drawn(void **state) {
    (void)state;
    mg_gaslog *log = scene_tree(1024, 1);
    assert_contains(rendered_text(log, MG_FORMAT_SVG, NULL), "deeper rows are not drawn");
    assert_contains(rendered_text(log, MG_FORMAT_SPEEDSCOPE, NULL), "function_number_1023");
    mg_gaslog_free(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_log_renders_to_the_same_bytes),
        cmocka_unit_test(folded_lines_sum_to_the_totals_in_every_shape),
        cmocka_unit_test(stacks_reach_the_line_and_follow_the_options),
        cmocka_unit_test(json_has_the_totals),
        cmocka_unit_test(csv_rows_sum_to_the_totals),
        cmocka_unit_test(graphs_have_legends_and_whole_addresses),
        cmocka_unit_test(a_graph_says_that_there_is_no_fee_and_where_a_run_stopped),
        cmocka_unit_test(an_empty_log_renders),
        cmocka_unit_test(users_text_stays_text),
        cmocka_unit_test(file_names_stay_in_their_folder),
        cmocka_unit_test(a_failure_names_its_cause_and_keeps_the_old_file),
        cmocka_unit_test(ten_thousand_call_paths_fit_in_five_megabytes),
        cmocka_unit_test(a_pruned_graph_keeps_the_costliest_frames_and_counts_the_rest),
        cmocka_unit_test(a_stack_as_deep_as_the_chain_allows_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
