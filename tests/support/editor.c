#include "tests/support/editor.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER_NAME "my päckage"
#define ESCAPED_NAME "my%20p%C3%A4ckage"

enum {
    PATIENCE_SECONDS = 300 /* only stops a test that hangs */
};

test_editor editor_start(void) {
    int to[2];
    int from[2];
    require(pipe(to) == 0 && pipe(from) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, to[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, from[1], STDOUT_FILENO);
    posix_spawn_file_actions_addclose(&actions, to[1]);
    posix_spawn_file_actions_addclose(&actions, from[0]);
    test_editor editor = {.received = json_array()};
    const char *const *environment =
        WORDS(test_format("HOME=%s", test_folder()),
              test_format("XDG_CACHE_HOME=%s", test_build_path("tests/cache")));
    require(posix_spawn(&editor.server, test_program(), &actions, NULL,
                        (char *const *)WORDS(test_program(), "lsp"),
                        (char *const *)environment) == 0);
    posix_spawn_file_actions_destroy(&actions);
    close(to[0]);
    close(from[1]);
    editor.to_server = fdopen(to[1], "w");
    editor.from_server = fdopen(from[0], "r");
    require(editor.to_server && editor.from_server);
    json_t *params =
        json_pack("{s{s{s{sb}}}}", "capabilities", "workspace", "inlayHint", "refreshSupport", 1);
    require(json_at(editor_request(&editor, "initialize", params), "result.capabilities"));
    return editor;
}

void editor_close(test_editor *editor) {
    require(json_at(editor_request(editor, "shutdown", json_null()), "result") == json_null());
    editor_notify(editor, "exit", json_null());
    int status;
    require(waitpid(editor->server, &status, 0) == editor->server);
    assert_int_equal(status, 0);
    fclose(editor->to_server);
    fclose(editor->from_server);
    json_decref(editor->received);
}

void editor_send(test_editor *editor, const char *body) {
    fprintf(editor->to_server, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    require(fflush(editor->to_server) == 0);
}

static void send_json(test_editor *editor, json_t *message) {
    char *body = json_dumps(message, JSON_COMPACT);
    require(body);
    editor_send(editor, body);
    free(body);
    json_decref(message);
}

void editor_notify(test_editor *editor, const char *method, json_t *params) {
    send_json(editor,
              json_pack("{ss,ss,so}", "jsonrpc", "2.0", "method", method, "params", params));
}

json_t *editor_wait(test_editor *editor, const char *method) {
    for (;;) {
        char line[64];
        alarm(PATIENCE_SECONDS);
        require(fgets(line, sizeof line, editor->from_server) && strchr(line, ':'));
        size_t size = strtoul(strchr(line, ':') + 1, NULL, 10);
        char *body = malloc(size + 1);
        bool is_whole = body && fgets(line, sizeof line, editor->from_server) &&
                        fread(body, 1, size, editor->from_server) == size;
        alarm(0);
        json_t *message = is_whole ? json_loadb(body, size, 0, NULL) : NULL;
        free(body);
        require(json_array_append_new(editor->received, message) == 0);
        const char *its = json_string_value(json_object_get(message, "method"));
        if (method ? its && strcmp(its, method) == 0 : !its)
            return message;
    }
}

json_t *editor_request(test_editor *editor, const char *method, json_t *params) {
    send_json(editor, json_pack("{ss,si,ss,so}", "jsonrpc", "2.0", "id", ++editor->last_id,
                                "method", method, "params", params));
    json_t *reply = editor_wait(editor, NULL);
    assert_int_equal(json_number_at(reply, "id"), editor->last_id);
    return reply;
}

void editor_open(test_editor *editor, const char *uri, const char *text) {
    editor_notify(editor, "textDocument/didOpen",
                  json_pack("{s{ss,ss}}", "textDocument", "uri", uri, "text", text));
}

json_t *editor_ask(test_editor *editor, const char *method, const char *uri) {
    json_t *result = json_at(
        editor_request(editor, method, json_pack("{s{ss}}", "textDocument", "uri", uri)), "result");
    require(result);
    return result;
}

const char *editor_package(const char *example) {
    const char *package = test_path(test_folder(), FOLDER_NAME);
    assert_status(
        run_tool(NULL, "cp", "-r", test_path(test_source_path("examples/move"), example), package),
        0);
    return package;
}

const char *editor_uri(const char *package, const char *path) {
    return test_format("file://%.*s%s/%s", (int)(strlen(package) - strlen(FOLDER_NAME)), package,
                       ESCAPED_NAME, path);
}

void editor_profile_game(const char *package, const char *rounds) {
    const char *session = test_path(test_folder(), "chain");
    assert_status(run_movegas(package, "session", "init", session, "--builtin"), 0);
    assert_status(run_movegas(package, "publish", "--session", session, "--sender-account",
                              "0xa11ce", "--no-compile"),
                  0);
    assert_status(run_movegas(package, "run", "--session", session, "--sender-account", "0xa11ce",
                              "--function-id", "0xa11ce::leaderboard::play", "--args",
                              test_format("u64:%s", rounds), "--package-dir", ".", "--profile-gas"),
                  0);
}
