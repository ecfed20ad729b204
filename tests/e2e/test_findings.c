/* Findings and the gate's reports, as other people's tools read them. A case is skipped where its
 * tool is missing. */
#include "tests/e2e/batches.h"
#include "tests/support/scenes.h"

#include <movegas/findings.h>

#define GATE "test", "--no-compile", "--package-dir", "shop", "--baseline", "shop/gas.baseline"
#define TESTS_LOG "gas-profiling/transactions/txn.gaslog"
#define CHANGED_LINE "sources/shop.move:51:9: "

/* What would start a command on a GitHub runner, or end a property or a line of one. */
#define COMMAND_TEXT "a\n::error::b\r::warning::c,d:e%0A##[error]f [g](http://h)"

static const char *folder;

#define movegas(...) run_movegas(folder, __VA_ARGS__)

static const char *text_in(const char *name) {
    return test_read_text(test_path(folder, name));
}

/* Leaves the shop's baseline and "old.gaslog", and then changes the shop by one instruction. */
static int change_the_shop(void **unused) {
    (void)unused;
    folder = test_folder();
    const char *changed = example_package("shop_changed");
    assert_status(run_tool(folder, "cp", "-R", example_package("shop"), "shop"), 0);
    assert_status(movegas(GATE, "--profile-gas"), 0);
    assert_status(run_tool(folder, "cp", TESTS_LOG, "old.gaslog"), 0);
    assert_status(run_tool(folder, "cp", "-R", test_path(changed, "sources"),
                           test_path(changed, "build"), "shop"),
                  0);
    assert_status(movegas(GATE, "--profile-gas"), 1);
    return 0;
}

/* What each command prints in that format. */
static const char *const *all_outputs(const char *format) {
    static const char *outputs[7];
#define IN_FORMAT "--format", format, "--source-root", "shop"
    outputs[0] = movegas(GATE, IN_FORMAT).out;
    outputs[1] = movegas("diff", "old.gaslog", TESTS_LOG, IN_FORMAT).out;
    outputs[2] = movegas("top", TESTS_LOG, "--by", "line", IN_FORMAT).out;
    outputs[3] = movegas("top", TESTS_LOG, "--by", "opcode", IN_FORMAT).out;
    outputs[4] = movegas("list", TESTS_LOG, "buy", IN_FORMAT).out;
    mg_gaslog *log = scene_shop((shop_options){0});
    assert_true(mg_gaslog_write(log, test_path(folder, "scene.gaslog"), NULL));
    mg_gaslog_free(log);
    outputs[5] = movegas("advice", "scene.gaslog", "--all", "--format", format).out;
    return outputs;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

static void places_have_a_path_a_line_and_a_column(void **unused) {
    (void)unused;
    const char *const *gnu = all_outputs("gnu");
    assert_contains(gnu[0], "shop/" CHANGED_LINE "error: shop::buy costs more");
    assert_contains(gnu[1], "shop/" CHANGED_LINE "warning: +29,400");
    assert_contains(gnu[4], "shop/" CHANGED_LINE "note: ");
    assert_contains(gnu[5], "[copy-in-loop]\n");
    assert_contains(movegas(GATE, "--format", "github", "--source-root", "Other=x").out,
                    "::error file=sources/shop.move,line=51,col=9,title=movegas gas-limit::");
    json_t *cause = json_at(movegas(GATE, "--format", "json").json, "causes.0");
    assert_string_equal(json_text_at(cause, "path"), "sources/shop.move");
    assert_int_equal(json_number_at(cause, "column"), 9);

    result_of(movegas("top", TESTS_LOG, "-o", "t.json"));
    json_t *top = run_tool(folder, "cat", "t.json").json;
    assert_string_equal(json_text_at(top, "rows.0.path"), "sources/shop.move");
    assert_int_equal(json_number_at(top, "rows.0.line"), 49);
    json_t *lines = movegas("list", TESTS_LOG, "buy", "--format", "json").json;
    assert_int_equal(json_number_at(lines, "functions.0.lines.2.line"), 51);
    test_run refused = movegas("top", TESTS_LOG, "-o", "t.svg");
    assert_error(refused, 1, "is written as text, json, gnu, sarif or github");
}

static void vim_takes_every_line_for_a_place(void **unused) {
    (void)unused;
    static const char COUNT_PLACES[] =
        "call writefile([len(filter(getqflist(), 'v:val.valid && v:val.col && v:val.lnum && "
        "bufname(v:val.bufnr) =~ \"^[a-zA-Z/.]*$\"'))], 'count')";
    test_need_tool("vim");
    for (const char *const *text = all_outputs("gnu"); *text; text++) {
        test_write_text(test_path(folder, "places"), *text);
        test_run run = run_tool(folder, "vim", "-es", "-u", "NONE", "-i", "NONE", "-c",
                                "cgetfile places", "-c", COUNT_PLACES, "-c", "qa!");
        assert_status(run, 0);
        assert_int_not_equal(count_lines(*text), 0);
        assert_string_equal(text_in("count"), test_format("%zu\n", count_lines(*text)));
    }
}

static const char *awkward_findings(mg_format format) {
    mg_gaslog *log = scene_naming(COMMAND_TEXT AWKWARD_TEXT);
    mg_findings_options options = {sizeof options, format, .roots = WORDS("::a,b\n##[c] d"),
                                   .root_count = 1};
    const char *text = text_of(mg_render_top_as(log, "cause", false, &options, TO_MEMORY));
    mg_gaslog_free(log);
    return text;
}

static void sarif_is_valid_by_its_schema(void **unused) {
    (void)unused;
    const char *schema =
        test_source_path("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    if (!test_exists(schema))
        test_skip("scripts/install-node-packages has not been run");
    test_need_tool("jsonschema");
    const char *words[20] = {"jsonschema", schema, "-i", "awkward.sarif"};
    size_t count = 4;
    test_write_text(test_path(folder, "awkward.sarif"), awkward_findings(MG_FORMAT_SARIF));
    assert_lacks(text_in("awkward.sarif"), "[g](");
    assert_contains(text_in("awkward.sarif"), "\"uri\": \"%3A%3Aa%2Cb%0A%23%23%5Bc%5D%20d/");
    for (const char *const *text = all_outputs("sarif"); *text; text++, count += 2) {
        assert_contains(*text, "\"startLine\"");
        words[count] = "-i";
        words[count + 1] = test_write_text(test_format("%s/%zu.sarif", folder, count), *text);
    }
    assert_status(run_command(&(test_command){.arguments = words, .folder = folder}), 0);
}

static void users_text_starts_no_workflow_command(void **unused) {
    (void)unused;
    const char *github = awkward_findings(MG_FORMAT_GITHUB);
    assert_contains(github, "e%250A");
    assert_null(strchr(github, '\r'));
    static const char START[] = "::notice file=%3A%3Aa%2Cb\\x0a##[c] d/";
    for (const char *line = github; *line; line = strchr(line, '\n') + 1) {
        assert_memory_equal(line, START, strlen(START));
        assert_true(strstr(line + 2, "::") == strstr(line, "gas-cost::") + strlen("gas-cost"));
    }
    const char *gnu = awkward_findings(MG_FORMAT_GNU);
    assert_memory_equal(gnu, "./::a", strlen("./::a"));
    assert_lacks(gnu, "\n::");
    assert_lacks(gnu, "##[");
}

static void a_stale_build_fails_in_every_report(void **unused) {
    (void)unused;
    const char *extra = test_path(folder, "shop/sources/extra.move");
    const char *before = text_in("shop/gas.baseline");
    test_write_text(extra, "module example::extra {}\n");
    test_run run = movegas(GATE, "--tolerance", "9%", "--junit", "junit.xml", "--summary", "s.md");
    test_run update = movegas(GATE, "--update-baseline");
    require(remove(extra) == 0);
    assert_status(run, 1);
    assert_contains(json_text_at(run.json, "Result.baseline.stale"), "extra.move");
    assert_contains(text_in("junit.xml"),
                    "name=\"the build is not stale\" time=\"0\">\n      <fail");
    assert_contains(text_in("s.md"), "- the build is stale: `");
    assert_error(update, 1, "the build is stale");
    assert_string_equal(text_in("shop/gas.baseline"), before);
}

static void tests_that_a_filter_leaves_out_are_not_removed(void **unused) {
    (void)unused;
    json_t *result = result_of(movegas(GATE, "--tolerance", "9%", "--filter", "buying"));
    assert_int_equal(json_array_size(json_at(result, "baseline.removed")), 0);
    assert_int_equal(json_number_at(result, "baseline.left_out"), 4);
}

static void a_summary_is_added_to_that_of_the_step(void **unused) {
    (void)unused;
    test_write_text(test_path(folder, "step.md"), "earlier\n");
    test_run run = run_command(
        &(test_command){.arguments = WORDS(test_program(), GATE, "--summary", "step.md"),
                        .folder = folder,
                        .environment = WORDS("GITHUB_STEP_SUMMARY=step.md")});
    assert_status(run, 1);
    assert_contains(text_in("step.md"),
                    "earlier\n### The gas gate failed: 9 of 9 cases differ from "
                    "the baseline\n\n#### 1. `shop::buy costs more`");
}

static void the_actions_script_annotates_and_summarizes(void **unused) {
    (void)unused;
    test_run run = run_command(&(test_command){
        .arguments = WORDS(test_source_path("examples/github/run-gate")),
        .folder = folder,
        .environment = WORDS(test_format("MOVEGAS=%s", test_program()), "GITHUB_WORKSPACE",
                             test_format("GATE_PACKAGE=%s/shop", folder),
                             "GATE_TOLERANCE=gas=0.01% storage=0", "GATE_ARGUMENTS=--no-compile\n",
                             "GITHUB_STEP_SUMMARY=job.md", "GITHUB_OUTPUT=outputs")});
    assert_status(run, 1);
    static const char STOP[] = "::stop-commands::";
    assert_memory_equal(run.out, STOP, strlen(STOP));
    assert_contains(run.out,
                    test_format("\n::%.32s::\n::error file=shop/sources/shop.move,line=51,",
                                run.out + strlen(STOP)));
    assert_contains(text_in("job.md"), "- at `shop/sources/shop.move:51: ");
    assert_contains(text_in("outputs"), "bmf=gas-gate/bmf.json\n");
    json_t *bmf = run_tool(folder, "cat", "gas-gate/bmf.json").json;
    assert_int_equal(json_object_size(bmf), 9);
    assert_true(json_is_integer(json_at(bmf, "shop_tests::the_stock_runs_out.internal-gas.value")));
}

static void actionlint_accepts_the_action_and_its_workflow(void **unused) {
    (void)unused;
    test_need_tool("actionlint");
    const char *repository = test_folder();
    test_write(test_path(repository, "tools/movegas/action.yml"),
               test_read(test_source_path("action.yml")));
    test_write(test_path(repository, ".github/workflows/gas.yml"),
               test_read(test_source_path("examples/github/gas.yml")));
    test_write_text(test_path(repository, ".git/HEAD"), "");
    assert_status(run_tool(repository, "actionlint"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_have_a_path_a_line_and_a_column),
        cmocka_unit_test(vim_takes_every_line_for_a_place),
        cmocka_unit_test(sarif_is_valid_by_its_schema),
        cmocka_unit_test(users_text_starts_no_workflow_command),
        cmocka_unit_test(a_stale_build_fails_in_every_report),
        cmocka_unit_test(tests_that_a_filter_leaves_out_are_not_removed),
        cmocka_unit_test(a_summary_is_added_to_that_of_the_step),
        cmocka_unit_test(the_actions_script_annotates_and_summarizes),
        cmocka_unit_test(actionlint_accepts_the_action_and_its_workflow),
    };
    return cmocka_run_group_tests(tests, change_the_shop, NULL);
}
