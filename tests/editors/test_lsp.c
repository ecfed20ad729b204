/* The language server, as an editor meets it. */
#include "tests/support/editor.h"

#include <movegas/lsp.h>
#include <movegas/query.h>

#include <glob.h>
#include <stdlib.h>

#define SOURCE "sources/leaderboard.move"
#define HINTS "textDocument/inlayHint"

/* The protocol counts lines from 0. */
enum {
    PLAY_LINE = 37,
    WRITE_LINE = 46,
    HOT_LINE = 80,
};

static const char *package;
static const char *uri;
static const char *source;

static int profile_once(void **state) {
    (void)state;
    package = editor_package("leaderboard");
    editor_profile_game(package, "10");
    uri = editor_uri(package, SOURCE);
    source = test_read_text(test_path(package, SOURCE));
    return 0;
}

/* The item whose line, at the dotted path `where`, is `line`; or NULL. */
static json_t *item_on(json_t *items, const char *where, uint64_t line) {
    for (size_t i = 0; i < json_array_size(items); i++)
        if (json_number_at(json_array_get(items, i), where) == line)
            return json_array_get(items, i);
    return NULL;
}

static const char *hint_on(json_t *hints, uint64_t line) {
    json_t *hint = item_on(hints, "position.line", line);
    return hint ? json_text_at(hint, "label") : "";
}

static const char *lens_on(test_editor *editor, const char *file, uint64_t line) {
    json_t *lens =
        item_on(editor_ask(editor, "textDocument/codeLens", file), "range.start.line", line);
    require(lens);
    return json_text_at(lens, "command.title");
}

static const char *replaced(const char *text, const char *old, const char *by) {
    const char *at = strstr(text, old);
    require(at);
    return test_format("%.*s%s%s", (int)(at - text), text, by, at + strlen(old));
}

static json_t *hints_after(test_editor *editor, const char *text) {
    editor_notify(
        editor, "textDocument/didChange",
        json_pack("{s{ss},s[{ss}]}", "textDocument", "uri", uri, "contentChanges", "text", text));
    return editor_ask(editor, HINTS, uri);
}

static const char *log_in(const char *folder) {
    glob_t found;
    require(glob(test_path(folder, "gas-profiling/*.gaslog"), 0, NULL, &found) == 0);
    const char *path = test_format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static double logged_gas_of_line(uint32_t line) {
    mg_error error;
    mg_gaslog *log = mg_gaslog_read(log_in(package), &error);
    mg_query *query = log ? mg_query_open(log, NULL, &error) : NULL;
    const mg_table *table = query ? mg_query_top(query, MG_BY_LINE, (mg_order){0}, &error) : NULL;
    assert_ok(table, error);
    double gas = 0;
    for (const mg_row *row = table->rows; row < table->rows + table->row_count; row++)
        if (row->line == line && strstr(row->name, "::score"))
            gas = (double)row->total.gas / (double)log->gas_scaling_factor;
    mg_query_close(query);
    mg_gaslog_free(log);
    return gas;
}

static void hints_lenses_and_hovers_give_the_logs_figures(void **state) {
    (void)state;
    test_editor editor = editor_start();
    editor_open(&editor, uri, source);
    json_t *hints = editor_ask(&editor, HINTS, uri);
    assert_string_equal(hint_on(hints, HOT_LINE),
                        test_format("%.2f gas ×55", logged_gas_of_line(HOT_LINE + 1)));
    assert_contains(hint_on(hints, WRITE_LINE), " octas storage");
    assert_string_equal(hint_on(hints, 53), ""); /* `forget` never ran */
    assert_contains(lens_on(&editor, uri, PLAY_LINE), " octas storage, in 1 call");
    const char *details =
        json_text_at(editor_request(&editor, "textDocument/hover",
                                    json_pack("{s{ss},s{si}}", "textDocument", "uri", uri,
                                              "position", "line", WRITE_LINE)),
                     "result.contents.value");
    assert_contains(details, "| Storage fee");
    assert_contains(details,
                    test_format("[Open the report](%s", editor_uri(package, "gas-profiling/txn-")));
    editor_close(&editor);
}

static void hints_follow_their_lines_and_edited_lines_lose_theirs(void **state) {
    (void)state;
    test_editor editor = editor_start();
    editor_open(&editor, uri, source);
    const char *hot = hint_on(editor_ask(&editor, HINTS, uri), HOT_LINE);
    const char *text = replaced(source, "let earlier = 0;", "let earlier = 1;\r\n// é😀\r");
    json_t *hints = hints_after(&editor, test_format("\n%s", text));
    assert_string_equal(hint_on(hints, HOT_LINE + 2), hot);
    assert_string_equal(hint_on(hints, HOT_LINE - 1), "");
    assert_contains(lens_on(&editor, uri, 75), "edited since");
    assert_lacks(lens_on(&editor, uri, PLAY_LINE + 1), "edited since");

    assert_string_equal(
        hint_on(hints_after(&editor, replaced(source, "the hot line", "hot")), HOT_LINE), "");
    assert_string_equal(
        hint_on(hints_after(&editor, replaced(source, "fun score", "fun other")), HOT_LINE), "");
    assert_string_equal(
        hint_on(hints_after(&editor, replaced(source, "let rolls = roll(rounds);", "{ {")),
                HOT_LINE),
        hot);
    assert_string_equal(hint_on(hints_after(&editor, source), HOT_LINE), hot);
    editor_close(&editor);
}

static void a_new_log_refreshes_the_hints_and_a_damaged_one_is_passed_over(void **state) {
    (void)state;
    const char *own = editor_package("leaderboard");
    const char *file = editor_uri(own, SOURCE);
    test_editor editor = editor_start();
    editor_open(&editor, file, source);
    assert_int_equal(json_array_size(editor_ask(&editor, HINTS, file)), 0);
    editor_profile_game(own, "4");
    editor_wait(&editor, "workspace/inlayHint/refresh");
    assert_contains(hint_on(editor_ask(&editor, HINTS, file), HOT_LINE), "×10");

    mg_bytes whole = test_read(log_in(own));
    test_write(test_path(own, "gas-profiling/z.gaslog"), (mg_bytes){whole.data, whole.size / 2});
    assert_contains(json_text_at(editor_wait(&editor, "window/logMessage"), "params.message"),
                    "z.gaslog");
    assert_contains(hint_on(editor_ask(&editor, HINTS, file), HOT_LINE), "×10");
    editor_close(&editor);
}

static void a_file_outside_the_package_gets_no_hints(void **state) {
    (void)state;
    const char *const others[] = {test_format("file://%s/leaderboard.move", test_folder()),
                                  editor_uri(package, "sources/other/leaderboard.move"),
                                  "untitled:1", "file:///%00", "file://host/a"};
    test_editor editor = editor_start();
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        editor_open(&editor, others[i], source);
        assert_int_equal(json_array_size(editor_ask(&editor, HINTS, others[i])), 0);
    }
    assert_int_equal(json_array_size(editor_ask(&editor, HINTS, "file:///never/opened")), 0);
    editor_close(&editor);
}

static void check_refusal(test_editor *editor, int code) {
    assert_int_equal(json_integer_value(json_at(editor_wait(editor, NULL), "error.code")), code);
}

static void a_malformed_message_gets_an_error_and_the_server_goes_on(void **state) {
    (void)state;
    test_editor editor = editor_start();
    editor_send(&editor, "{\"id\": 1,");
    check_refusal(&editor, -32700);
    editor_send(&editor, "[1]");
    check_refusal(&editor, -32600);
    editor_send(&editor, "{\"id\": \"a\", \"method\": \"unknown\"}");
    check_refusal(&editor, -32601);
    editor_send(&editor, "{\"id\": 2, \"method\": \"workspace/executeCommand\", \"params\": 5}");
    check_refusal(&editor, -32602);
    fputs("Content-Length: many\r\n\r\nstray bytes", editor.to_server);
    editor_send(&editor, "{\"method\": \"textDocument/didOpen\"}");
    check_refusal(&editor, -32700);
    editor_send(&editor, test_format("%*s", MG_LSP_MAX_MESSAGE + 1, "1"));
    check_refusal(&editor, -32600);
    editor_open(&editor, uri, source);
    assert_contains(hint_on(editor_ask(&editor, HINTS, uri), HOT_LINE), "×55");
    editor_close(&editor);
}

static json_t *run_action(test_editor *editor, const char *file, const char *title) {
    json_t *actions = editor_ask(editor, "textDocument/codeAction", file);
    for (size_t i = 0; i < json_array_size(actions); i++)
        if (strstr(json_text_at(json_array_get(actions, i), "title"), title)) {
            editor_request(editor, "workspace/executeCommand",
                           json_incref(json_array_get(actions, i)));
            return editor_wait(editor, "window/showMessage");
        }
    FAIL("no action is called %s", title);
}

/* Asks until the newest logs have been noticed. */
static const char *lenses_with(test_editor *editor, const char *file, const char *words) {
    for (;; editor_wait(editor, "workspace/inlayHint/refresh")) {
        char *dump = json_dumps(editor_ask(editor, "textDocument/codeLens", file), 0);
        const char *text = test_format("%s", dump);
        free(dump);
        if (strstr(text, words))
            return text;
    }
}

static void a_command_profiles_the_tests_and_lenses_compare_with_the_baseline(void **state) {
    (void)state;
    const char *own = editor_package("shop_changed");
    const char *file = editor_uri(own, "sources/shop.move");
    assert_status(run_movegas(own, "test", "--package-dir", test_source_path("examples/move/shop"),
                              "--baseline", "gas.baseline", "--update-baseline"),
                  0);
    test_editor editor = editor_start();
    editor_open(&editor, file, test_read_text(test_path(own, "sources/shop.move")));
    assert_string_equal(json_text_at(run_action(&editor, file, "tests"), "params.message"),
                        "movegas: profiled");
    assert_contains(lenses_with(&editor, file, "own cost +"), "own cost as in the baseline");
    editor_close(&editor);
}

static json_t *diagnostic_with(test_editor *editor, const char *code) {
    for (;;) {
        json_t *list =
            json_at(editor_wait(editor, "textDocument/publishDiagnostics"), "params.diagnostics");
        for (size_t i = 0; i < json_array_size(list); i++)
            if (strcmp(json_text_at(json_array_get(list, i), "code"), code) == 0)
                return json_array_get(list, i);
    }
}

static void a_command_runs_a_scenario_whose_growth_and_breaking_point_are_shown(void **state) {
    (void)state;
    const char *own = editor_package("leaderboard");
    const char *file = editor_uri(own, SOURCE);
    test_write_text(test_path(own, "bad.yaml"), "steps:\n  - jump: high\n");
    test_write_text(
        test_path(own, "scenarios/games.yaml"),
        "accounts: {alice: 100000000000}\n"
        "sizes: {n: [10, 20, 40, 80, 160]}\n"
        "steps:\n"
        "  - publish: ..\n"
        "  - {run: example::leaderboard::play, sender: alice, args: [$n], measure: play}\n");
    test_editor editor = editor_start();
    editor_open(&editor, file, source);
    assert_contains(json_text_at(run_action(&editor, file, "bad.yaml"), "params.message"), "jump");
    assert_string_equal(json_text_at(run_action(&editor, file, "games.yaml"), "params.message"),
                        "movegas: profiled");
    assert_contains(lenses_with(&editor, file, "growth: quadratic"), " transactions");
    editor_open(&editor, file, source);
    assert_contains(json_text_at(diagnostic_with(&editor, "breaking-point"), "message"),
                    "EXECUTION_LIMIT_REACHED");
    editor_close(&editor);
}

static void a_transaction_near_a_limit_is_a_warning_on_its_function(void **state) {
    (void)state;
    const char *own = editor_package("leaderboard");
    editor_profile_game(own, "390");
    test_editor editor = editor_start();
    editor_open(&editor, editor_uri(own, SOURCE), source);
    json_t *warning = diagnostic_with(&editor, "near-limit");
    assert_int_equal(json_number_at(warning, "range.start.line"), PLAY_LINE);
    assert_contains(json_text_at(warning, "message"), "execution gas");
    editor_close(&editor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hints_lenses_and_hovers_give_the_logs_figures),
        cmocka_unit_test(hints_follow_their_lines_and_edited_lines_lose_theirs),
        cmocka_unit_test(a_new_log_refreshes_the_hints_and_a_damaged_one_is_passed_over),
        cmocka_unit_test(a_file_outside_the_package_gets_no_hints),
        cmocka_unit_test(a_malformed_message_gets_an_error_and_the_server_goes_on),
        cmocka_unit_test(a_command_profiles_the_tests_and_lenses_compare_with_the_baseline),
        cmocka_unit_test(a_command_runs_a_scenario_whose_growth_and_breaking_point_are_shown),
        cmocka_unit_test(a_transaction_near_a_limit_is_a_warning_on_its_function),
    };
    return cmocka_run_group_tests(tests, profile_once, NULL);
}
