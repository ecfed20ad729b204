/* Results, notes and errors. */
#include "cli/cli.h"

#include <movegas/render.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    SHORTEST_SECRET = 8, /* hiding a shorter one would garble ordinary words */
    NOTE_SIZE = 4096,
};

void keep_secret(invocation *cli, const char *text) {
    if (text && strlen(text) >= SHORTEST_SECRET && cli->secret_count < MAX_SECRETS)
        cli->secrets[cli->secret_count++] = text;
}

static void hide_secrets(const invocation *cli, char *text) {
    for (size_t i = 0; i < cli->secret_count; i++) {
        for (char *at = text; (at = strstr(at, cli->secrets[i])); at++)
            memset(at, '*', strlen(cli->secrets[i]));
    }
}

/* JSON escapes ASCII's control characters only. Where others are present, all is spelled in ASCII,
 * which leaves the values as they are. */
static char *dump_for_terminal(const json_t *document) {
    char *text = json_dumps(document, JSON_INDENT(2));
    char *safe = text ? mg_terminal_text(text) : NULL;
    bool is_safe = safe && strcmp(text, safe) == 0;
    mg_free(safe);
    if (is_safe)
        return text;
    free(text);
    return json_dumps(document, JSON_INDENT(2) | JSON_ENSURE_ASCII);
}

static bool print_document(const invocation *cli, const char *name, json_t *value) {
    json_t *document = json_with(json_object(), name, value);
    char *text = document ? dump_for_terminal(document) : NULL;
    json_decref(document);
    if (!text)
        return false;
    hide_secrets(cli, text);
    puts(text);
    free(text);
    return true;
}

bool print_result(invocation *cli, json_t *result) {
    if (cli->has_printed) {
        json_decref(result);
        return true;
    }
    return print_document(cli, "Result", result) || error_memory(&cli->error);
}

void print_note(invocation *cli, const char *format, ...) {
    char text[NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hide_secrets(cli, text);
    char *safe = mg_terminal_text(text);
    fprintf(stderr, "%s\n", safe ? safe : "movegas: out of memory");
    mg_free(safe);
}

/* A person at a terminal reads the error once. Where output is redirected, the program that reads
 * it gets JSON and the person still gets a line. */
int print_failure(invocation *cli) {
    bool is_redirected = !isatty(STDOUT_FILENO);
    add_remedy_for_cause(cli);
    hide_secrets(cli, cli->error.message);
    if (is_redirected || cli->is_usage_error)
        print_note(cli, "movegas: %s", cli->error.message);
    if ((is_redirected || !cli->is_usage_error) &&
        !print_document(cli, "Error", json_text(cli->error.message)))
        puts("{\"Error\": \"out of memory\"}");
    if (!cli->is_usage_error)
        return EXIT_FAILURE;
    fprintf(stderr, "Try 'movegas %s%s--help'.\n", cli->command ? cli->command->name : "",
            cli->command ? " " : "");
    return EXIT_USAGE;
}
