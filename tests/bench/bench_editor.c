/* The language server, from its start to its hints for a file of 2,000 lines, beside Node's empty
 * program. The log is a batch's, of 100,000 transactions that reach every line. */
#include "tests/bench/measure.h"
#include "tests/support/editor.h"

enum {
    TRANSACTIONS = 100000,
    FUNCTIONS = 100,
};

static void profile(const char *package) {
    buffer lines = {0};
    for (int i = 0; i < TRANSACTIONS; i++)
        buffer_format(&lines,
                      "{\"function_id\": \"0xa11ce::long_file::step_%d\", \"args\": [{\"type\": "
                      "\"u64\", \"value\": %d}]}\n",
                      i % FUNCTIONS, i);
    test_write(test_path(package, "calls.jsonl"), buffer_bytes(&lines));
    buffer_free(&lines);
    assert_status(run_movegas(package, "session", "init", "chain", "--builtin"), 0);
    assert_status(run_movegas(package, "publish", "--session", "chain", "--sender-account",
                              "0xa11ce", "--no-compile", "--included-artifacts", "none"),
                  0);
    assert_status(run_movegas(package, "batch", "calls.jsonl", "--session", "chain",
                              "--sender-account", "0xa11ce", "--package-dir", "."),
                  0);
}

int main(void) {
    const char *package = editor_package("../../tests/bench/long_file");
    const char *uri = editor_uri(package, "sources/long_file.move");
    const char *text = test_read_text(test_path(package, "sources/long_file.move"));
    profile(package);
    series times[2] = {{{0}}};
    size_t hints = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = wall_seconds();
        test_editor editor = editor_start();
        editor_open(&editor, uri, text);
        hints = json_array_size(editor_ask(&editor, "textDocument/inlayHint", uri));
        times[0].rounds[round] = (wall_seconds() - start) * 1e3;
        editor_close(&editor);
        start = wall_seconds();
        if (test_has_tool("node") && run_tool(package, "node", "-e", "0").status == 0)
            times[1].rounds[round] = (wall_seconds() - start) * 1e3;
    }
    require(hints > 1500);
    puts("| language server | ms | `node -e 0`, ms | ratio |\n|---|---|---|---|");
    printf("| start, and %zu hints | %s | %s | %s |\n", hints, with_spread(times[0]),
           with_spread(times[1]), with_spread(ratio(times[0], times[1])));
}
