/* An editor's messages are served, after a good start, for a package that has been profiled. */
#include "tests/fuzz/target.h"

#include "base/json_write.h"
#include "tests/support/editor.h"

#include <movegas/movegas.h>

#include <fcntl.h>
#include <unistd.h>

/* Inputs name the package's file by this word, since its folder changes from run to run. */
#define FILE_WORD "@file"

static void add_message(buffer *out, mg_bytes body) {
    buffer_format(out, "Content-Length: %zu\r\n\r\n", body.size);
    buffer_add(out, body.data, body.size);
}

/* Each line of the input is one message. The input as it is follows them, to try the framing. */
static void add_lines(buffer *out, mg_bytes input, const char *uri) {
    buffer line = {0};
    for (size_t i = 0; i < input.size; i++) {
        if (input.size - i >= strlen(FILE_WORD) &&
            !memcmp(input.data + i, FILE_WORD, strlen(FILE_WORD))) {
            buffer_text(&line, uri);
            i += strlen(FILE_WORD) - 1;
        } else if (input.data[i] != '\n') {
            buffer_byte(&line, input.data[i]);
        } else {
            add_message(out, buffer_bytes(&line));
            buffer_clear(&line);
        }
    }
    buffer_add(out, input.data, input.size);
    buffer_free(&line);
}

void fuzz_lsp(mg_bytes input) {
    static const char *uri;
    if (!uri) {
        const char *package = editor_package("leaderboard");
        mg_chain *chain = mg_chain_open(NULL, NULL, &fuzz_error);
        assert_ok(chain && mg_chain_publish(chain, package, &fuzz_error), fuzz_error);
        mg_gaslog *log = mg_chain_measure(chain, "0xa11ce", "0xa11ce::leaderboard::play", NULL,
                                          MG_LIST("u64:3"), &fuzz_error);
        mg_sources *sources = mg_sources_new(&fuzz_error);
        assert_ok(log && sources && mg_sources_add_folder(sources, package, &fuzz_error) &&
                      mg_sources_apply(sources, log, &fuzz_error) &&
                      mg_render_profile_files(log, test_path(package, "gas-profiling"), NULL, NULL,
                                              &fuzz_error),
                  fuzz_error);
        mg_sources_free(sources);
        mg_gaslog_free(log);
        mg_chain_close(chain);
        uri = editor_uri(package, "sources/leaderboard.move");
    }
    buffer messages = {0};
    add_message(&messages, text_bytes("{\"id\": 0, \"method\": \"initialize\"}"));
    add_lines(&messages, input, uri);
    int from = open(fuzz_file(buffer_bytes(&messages)), O_RDONLY);
    int to = open("/dev/null", O_WRONLY);
    JUDGED(mg_lsp_serve(from, to, NULL, &fuzz_error));
    close(from);
    close(to);
    buffer_free(&messages);
}

void seed_lsp(seed_sink *keep) {
    static const char *const methods[] = {"inlayHint", "codeLens", "hover", "codeAction",
                                          "didClose"};
    const char *source =
        test_read_text(test_source_path("examples/move/leaderboard/sources/leaderboard.move"));
    buffer seed = {0};
    json_to_buffer(&seed,
                   json_pack("{ss,s{s{ss,ss}}}", "method", "textDocument/didOpen", "params",
                             "textDocument", "uri", FILE_WORD, "text", source),
                   JSON_COMPACT);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        buffer_format(&seed,
                      "\n{\"id\":1,\"method\":\"textDocument/"
                      "%s\",\"params\":{\"textDocument\":{\"uri\":\"" FILE_WORD
                      "\"},\"position\":{\"line\":46}}}",
                      methods[i]);
    buffer_text(&seed, "\nContent-Length: 28\r\n\r\n{\"id\":2,\"method\":\"shutdown\"}");
    fuzz_keep_buffer(keep, &seed);
}
