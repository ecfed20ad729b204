/* Every kind of page, made by the program, in Chromium and in Firefox. pages.js has the cases.
 * They need Node.js, the browser and `npm ci`. MOVEGAS_SCREENSHOTS names a folder for pictures. */
#include "tests/e2e/batches.h"
#include "tests/support/localnet.h"

enum {
    BATCH_LINES = 301 /* no multiple of the range chart's period */
};

/* It makes figures of eleven digits. */
#define HIGH_PRICE "50000000"
#define FUND "--fund", "9000000000000000"
#define AWKWARD_STRING "string:</script><img src=x onerror=alert(1)>"

static const char *folder;
static bool has_pages;

#define movegas(...) run_movegas(folder, __VA_ARGS__)

static void keep_file(const char *from, const char *name) {
    assert_status(run_tool(folder, "cp", from, name), 0);
}

/* Leaves NAME.html, NAME.exec_io.svg and NAME.storage.svg. */
static void keep_profile(const char *name, test_run run) {
    assert_status(run, 0);
    keep_file(report_file(folder, run, "html"), test_format("%s.html", name));
    keep_file(report_file(folder, run, "exec_io_svg"), test_format("%s.exec_io.svg", name));
    keep_file(report_file(folder, run, "storage_svg"), test_format("%s.storage.svg", name));
}

#define PROFILE(name, function, ...)                                                               \
    keep_profile(name, movegas("run", "--session", "chain", "--profile-gas", "--function-id",      \
                               function, "--args", __VA_ARGS__))

static void make_transactions(void) {
    const char *values = test_source_path("tests/packages/values");
    assert_status(movegas("publish", "--session", "chain", "--package-dir", values), 0);
    PROFILE("short", "0xa11ce::leaderboard::play", "u64:100", "--max-gas", "2000", "--dry-run");
    PROFILE("dear", "0xa11ce::leaderboard::play", "u64:108", "--max-gas", "1200",
            "--gas-unit-price", HIGH_PRICE, FUND, "--dry-run");
    PROFILE("play", "0xa11ce::leaderboard::play", "u64:100");
    PROFILE("refund", "0xa11ce::leaderboard::forget", "u64:0", "--trace");
    PROFILE("values", "0xa11ce::values::note", AWKWARD_STRING, "u64:3", "--trace", "--package-dir",
            values);
    PROFILE("failure", "0xa11ce::values::fail", AWKWARD_STRING, "u64:[4,5]", "u128:5000", "--trace",
            "--package-dir", values);
}

static void make_batches(void) {
    buffer lines = {0};
    for (unsigned i = 0; i < BATCH_LINES; i++)
        buffer_format(&lines, "%s\n",
                      i % 3
                          ? play_line(i % 7 * 5, ", \"gas_unit_price\": 5000000, \"max_gas\": 2000")
                          : mixed_line(i));
    test_write_text(test_path(folder, "lines.jsonl"), buffer_string(&lines));
    buffer_free(&lines);
    write_mixed_lines(folder, "few.jsonl", 6);
    result_of(movegas(BATCH("lines.jsonl", "batch"), FUND));
    result_of(movegas("report", "batch/batch.gaslog", "-o", "other/a #1.html"));
    result_of(movegas(BATCH("few.jsonl", "timed"), "--calibrate"));
    result_of(movegas(BATCH("few.jsonl", "what-if"), "--use-local-package",
                      example_package("leaderboard_changed")));
}

static void make_pages(void) {
    folder = folder_with_leaderboard();
    make_transactions();
    make_batches();
    test_run tests =
        movegas("test", "--package-dir", example_package("shop"), "--no-compile", "--profile-gas");
    keep_file(report_file(folder, tests, "tests.html"), "tests.html");
    result_of(movegas("scenario", example_package("allowlist/allowlist.yaml"), "--no-compile",
                      "--compare", test_format("vector=%s", example_package("allowlist/table")),
                      "--size", "n=1,10,30,100", "--budget", "0", "--output-dir", "scenario"));
}

static void drive(const test_net *net, const char *browser) {
    test_need_tool("node");
    test_need_tool(browser);
    if (!test_exists(test_source_path("node_modules/puppeteer-core")))
        test_skip("puppeteer-core is not installed: run npm ci");
    if (!has_pages)
        make_pages();
    has_pages = true;
    test_wallet sender = net_funded(net, 2);
    net_submit(net, &sender, net_transfer(&sender, 1));
    assert_status(run_tool(NULL, "node", test_source_path("tests/browser/pages.js"), browser,
                           folder, net->root),
                  0);
}

static void every_page_works_in_chromium(void **state) {
    drive(*state, "chromium");
}

static void every_page_works_in_firefox(void **state) {
    drive(*state, "firefox-esr");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        net_test(every_page_works_in_chromium),
        net_test(every_page_works_in_firefox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
