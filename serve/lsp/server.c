/* The server's life: it waits for a message, a new log or the end of a command, and answers. */
#include "base/clock.h"
#include "base/options.h"
#include "serve/lsp/commands.h"
#include "serve/lsp/features.h"
#include "serve/lsp/uri.h"

#include <errno.h>
#include <poll.h>

enum {
    RESCAN_MS = 300,
    SYNC_WHOLE_TEXT = 1,
};

typedef struct server {
    mg_lsp_options options;
    transport link;
    document *documents;
    size_t document_count;
    package_logs *packages;
    running_command command;
    json_t *client; /* its capabilities; NULL before `initialize` */
    bool is_shut_down;
    bool has_exited;
    uint64_t last_scan_ms;
    mg_error error; /* of the message that is being handled */
} server;

/* A handler returns its result, which for a notification is null; or NULL, with `error` filled
 * unless memory ran out. */
typedef json_t *handler(server *self, const json_t *params);

static json_t *refuse(server *self, const char *why) {
    error_fill(&self->error, MG_ERROR_ARGUMENT, "%s", why);
    return NULL;
}

/* --- Documents --- */

static document **link_to(server *self, const char *uri) {
    document **at = &self->documents;
    while (*at && (!uri || strcmp((*at)->uri, uri) != 0))
        at = &(*at)->next;
    return at;
}

static const char *uri_in(const json_t *params) {
    return json_string_value(json_object_get(json_object_get(params, "textDocument"), "uri"));
}

static void publish(server *self, const document *file, json_t *list) {
    send_notification(&self->link, "textDocument/publishDiagnostics",
                      json_pack("{ss,so}", "uri", file->uri, "diagnostics", list));
}

static json_t *place(server *self, document *file) {
    if (!document_place(file, &self->link))
        return NULL;
    if (file->package)
        publish(self, file, diagnostics(file));
    return json_null();
}

static json_t *set_text(server *self, document *file, const json_t *text) {
    mg_bytes bytes = {(const uint8_t *)json_string_value(text), json_string_length(text)};
    return document_set_text(file, bytes) ? place(self, file) : NULL;
}

static json_t *on_open(server *self, const json_t *params) {
    const json_t *text = json_object_get(json_object_get(params, "textDocument"), "text");
    if (!uri_in(params) || !json_is_string(text))
        return refuse(self, "didOpen needs a textDocument with a uri and a text");
    document **at = link_to(self, uri_in(params));
    if (!*at && self->document_count == MG_LSP_MAX_DOCUMENTS)
        return refuse(self, "more than 1,024 documents are open, so this one gets no hints");
    if (!*at && (*at = document_open(uri_in(params), &self->packages, &self->options)))
        self->document_count++;
    return *at ? set_text(self, *at, text) : NULL;
}

static json_t *on_change(server *self, const json_t *params) {
    const json_t *changes = json_object_get(params, "contentChanges");
    const json_t *last = json_array_get(changes, json_array_size(changes) - 1);
    const json_t *text = json_object_get(last, "text");
    document *file = *link_to(self, uri_in(params));
    if (!file)
        return refuse(self, "didChange names a document that is not open");
    if (json_is_string(text) && !json_is_object(json_object_get(last, "range")))
        return set_text(self, file, text);
    /* The text is now unknown, and hints on the old one could be on the wrong lines. */
    json_decref(set_text(self, file, NULL));
    return refuse(self, "didChange needs the document's whole text");
}

static json_t *on_close(server *self, const json_t *params) {
    document **at = link_to(self, uri_in(params));
    document *file = *at;
    if (file) {
        publish(self, file, json_array());
        *at = file->next;
        self->document_count--;
        document_close(file);
    }
    return json_null();
}

static json_t *on_hints(server *self, const json_t *params) {
    const document *file = *link_to(self, uri_in(params));
    return file ? inlay_hints(file, params) : json_array();
}

static json_t *on_lenses(server *self, const json_t *params) {
    const document *file = *link_to(self, uri_in(params));
    return file ? code_lenses(file) : json_array();
}

static json_t *on_hover(server *self, const json_t *params) {
    const document *file = *link_to(self, uri_in(params));
    return file ? hover(file, params) : json_null();
}

static json_t *on_actions(server *self, const json_t *params) {
    const document *file = *link_to(self, uri_in(params));
    return file ? code_actions(file, &self->options) : json_array();
}

/* --- Commands --- */

static json_t *open_report(server *self, const char *uri) {
    buffer path = {0};
    bool is_file = uri && uri_to_path(uri, &path);
    buffer_free(&path);
    if (!is_file)
        return refuse(self, OPEN_REPORT_COMMAND " takes the URI of a page");
    send_request(&self->link, "window/showDocument",
                 json_pack("{ss,sb}", "uri", uri, "external", true));
    return json_null();
}

static json_t *on_command(server *self, const json_t *params) {
    const char *name = json_string_value(json_object_get(params, "command"));
    const json_t *arguments = json_object_get(params, "arguments");
    const char *uri = json_string_value(json_array_get(arguments, 0));
    if (name && strcmp(name, OPEN_REPORT_COMMAND) == 0)
        return open_report(self, uri);
    bool is_scenario = name && strcmp(name, PROFILE_SCENARIO_COMMAND) == 0;
    const char *const *words =
        is_scenario ? self->options.scenario_command : self->options.test_command;
    if (!name || !words || (!is_scenario && strcmp(name, PROFILE_TESTS_COMMAND) != 0))
        return refuse(self, "there is no such command");
    const document *file = *link_to(self, uri);
    if (!file || !file->package)
        return refuse(
            self, "the command's first argument must be the URI of an open file of a Move package");
    const char *scenario = json_string_value(json_array_get(arguments, 1));
    buffer path = {0};
    json_t *result = NULL;
    if (is_scenario && (!scenario || !uri_to_path(scenario, &path)))
        refuse(self, "the command's second argument must be the URI of a scenario");
    else if (command_start(&self->command, words, is_scenario ? buffer_string(&path) : NULL,
                           file->package->root, &self->error))
        result = json_null();
    buffer_free(&path);
    return result;
}

/* --- The protocol's frame --- */

static json_t *on_initialize(server *self, const json_t *params) {
    if (self->client)
        return refuse(self, "initialize came a second time");
    json_t *offered = json_object_get(params, "capabilities");
    self->client = offered ? json_incref(offered) : json_null();
    json_t *capabilities =
        json_pack("{s{sb,si},sb,s{},sb,sb,s{s[sss]}}", "textDocumentSync", "openClose", true,
                  "change", SYNC_WHOLE_TEXT, "inlayHintProvider", true, "codeLensProvider",
                  "hoverProvider", true, "codeActionProvider", true, "executeCommandProvider",
                  "commands", OPEN_REPORT_COMMAND, PROFILE_TESTS_COMMAND, PROFILE_SCENARIO_COMMAND);
    return json_pack("{so,s{ss,ss}}", "capabilities", capabilities, "serverInfo", "name", "movegas",
                     "version", mg_version());
}

static json_t *on_shutdown(server *self, const json_t *params) {
    (void)params;
    self->is_shut_down = true;
    return json_null();
}

static handler *handler_of(const char *method) {
    static const struct {
        const char *method;
        handler *handle;
    } handlers[] = {
        {"initialize", on_initialize},           {"shutdown", on_shutdown},
        {"textDocument/didOpen", on_open},       {"textDocument/didChange", on_change},
        {"textDocument/didClose", on_close},     {"textDocument/inlayHint", on_hints},
        {"textDocument/codeLens", on_lenses},    {"textDocument/hover", on_hover},
        {"textDocument/codeAction", on_actions}, {"workspace/executeCommand", on_command},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (strcmp(handlers[i].method, method) == 0)
            return handlers[i].handle;
    return NULL;
}

static void answer(server *self, handler *handle, json_t *id, const json_t *params) {
    (void)error_memory(&self->error);
    json_t *result = handle(self, params);
    if (id && result)
        send_result(&self->link, id, json_incref(result));
    else if (id)
        send_error(&self->link, id,
                   self->error.code == MG_ERROR_ARGUMENT ? RPC_INVALID_PARAMS : RPC_REQUEST_FAILED,
                   self->error.message);
    else if (!result)
        send_text(&self->link, "window/logMessage", MESSAGE_ERROR, self->error.message);
    json_decref(result);
}

static void dispatch(server *self, const json_t *message) {
    const char *method = json_string_value(json_object_get(message, "method"));
    json_t *id = json_object_get(message, "id");
    handler *handle = method ? handler_of(method) : NULL;
    if (!method) {
        if (!json_object_get(message, "result") && !json_object_get(message, "error"))
            send_error(&self->link, id, RPC_INVALID_REQUEST,
                       "a message must be an object with a method");
    } else if (strcmp(method, "exit") == 0) {
        self->has_exited = true;
    } else if (handle && !self->is_shut_down && (self->client || handle == on_initialize)) {
        answer(self, handle, id, json_object_get(message, "params"));
    } else if (id && self->is_shut_down) {
        send_error(&self->link, id, RPC_INVALID_REQUEST, "the server has been shut down");
    } else if (id) {
        send_error(&self->link, id, self->client ? RPC_METHOD_NOT_FOUND : RPC_NOT_INITIALIZED,
                   self->client ? "movegas does not have this method"
                                : "initialize must come first");
    }
}

static void ask_for_refresh(server *self, const char *feature, const char *method) {
    const json_t *support = json_object_get(json_object_get(self->client, "workspace"), feature);
    if (json_is_true(json_object_get(support, "refreshSupport")))
        send_request(&self->link, method, NULL);
}

static void look_for_new_logs(server *self) {
    uint64_t now_ms = clock_now_ms();
    if (now_ms - self->last_scan_ms < RESCAN_MS || self->is_shut_down)
        return;
    self->last_scan_ms = now_ms;
    bool has_changed = false;
    for (package_logs *package = self->packages; package; package = package->next) {
        if (!logs_refresh(package, &self->options))
            continue;
        has_changed = true;
        for (document *file = self->documents; file; file = file->next)
            if (file->package == package)
                json_decref(place(self, file));
    }
    if (has_changed) {
        ask_for_refresh(self, "inlayHint", "workspace/inlayHint/refresh");
        ask_for_refresh(self, "codeLens", "workspace/codeLens/refresh");
    }
}

/* Waits for something to happen, and deals with it. False when there is no more to do. */
static bool take_turn(server *self) {
    struct pollfd waiting[] = {
        {.fd = self->link.input, .events = POLLIN},
        {.fd = self->command.process ? self->command.output : -1, .events = POLLIN}};
    if (poll(waiting, COUNT_OF(waiting), RESCAN_MS) < 0 && errno != EINTR)
        return error_system(&self->link.failure, errno, "cannot wait for the editor");
    look_for_new_logs(self);
    if (waiting[1].revents)
        command_continue(&self->command, &self->link);
    if (waiting[0].revents && !transport_receive(&self->link))
        return false;
    for (json_t *message; !self->has_exited && (message = transport_next(&self->link));
         json_decref(message))
        dispatch(self, message);
    return !self->has_exited && self->link.failure.code == MG_OK;
}

static void close_server(server *self) {
    command_stop(&self->command);
    for (document *next; self->documents; self->documents = next) {
        next = self->documents->next;
        document_close(self->documents);
    }
    for (package_logs *next; self->packages; self->packages = next) {
        next = self->packages->next;
        logs_free(self->packages);
    }
    json_decref(self->client);
    transport_close(&self->link);
}

bool mg_lsp_serve(int input, int output, const mg_lsp_options *options, mg_error *error) {
    server self = {.link = {.input = input, .output = output}};
    if (!OPTIONS_READ(&self.options, options, error))
        return false;
    self.options.folder = self.options.folder ? self.options.folder : "gas-profiling";
    self.options.baseline = self.options.baseline ? self.options.baseline : "gas.baseline";
    while (take_turn(&self))
        continue;
    close_server(&self);
    if (self.link.failure.code != MG_OK)
        return error_copy(error, &self.link.failure);
    return self.is_shut_down ||
           error_set(error, MG_ERROR_IO, "the editor left without asking for a shutdown");
}
