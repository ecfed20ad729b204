/* A node's live page in Chromium, as live_page.js uses it. It needs what test_browser.c needs. */
#include "tests/support/localnet.h"

#include "base/hex.h"

enum {
    TRANSFERS = 100 /* with the others, more than one page */
};

static void the_live_page_follows_the_chain_and_links_to_reports(void **state) {
    const test_net *net = *state;
    test_need_tool("node");
    test_need_tool("chromium");
    if (!test_exists(test_source_path("node_modules/playwright-core")))
        test_skip("playwright-core is not installed: run npm ci");

    /* The script submits these while the page is open, one to a line. */
    test_wallet alice = net_funded(net, 2);
    buffer lines = {0};
    for (uint64_t i = 0; i < TRANSFERS + 2; i++) {
        mg_transaction *transfer = net_transfer(&alice, i == 1 ? UINT64_MAX : 1);
        transfer->expiration += 3600;
        hex_write(&lines, test_signed(&alice, transfer));
        buffer_byte(&lines, '\n');
    }
    test_run run = run_command(&(test_command){
        .arguments = WORDS("node", test_source_path("tests/browser/live_page.js"), net->root),
        .input = buffer_string(&lines)});
    buffer_free(&lines);
    assert_status(run, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        net_test(the_live_page_follows_the_chain_and_links_to_reports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
