#include "render/export/findings.h"

#include <inttypes.h>
#include <stdlib.h>

bool findings_open(findings *list, const mg_gaslog *log, const mg_output *output, mg_error *error) {
    return view_open(&list->view, log, list->options.render, output, error);
}

void findings_add(findings *list, finding item) {
    if (view_need(&list->view, ARRAY_RESERVE(list->items, list->capacity, list->count + 1)))
        list->items[list->count++] = item;
}

/* --- Places --- */

const char *rooted_path(view *v, const mg_findings_options *options, mg_source_place place) {
    const char *root = "";
    size_t size = strlen(place.package);
    for (size_t i = 0; options && i < options->root_count; i++) {
        const char *given = options->roots[i];
        const char *equals = strchr(given, '=');
        if (!equals || memchr(given, '/', (size_t)(equals - given)))
            root = given;
        else if (given + size == equals && strncmp(given, place.package, size) == 0)
            root = equals + 1;
    }
    while (strncmp(root, "./", 2) == 0)
        root = strchr(root, '/') + strspn(strchr(root, '/'), "/");
    if (!root[0] || strcmp(root, ".") == 0)
        return place.path;
    return view_format(v, "%s%s%s", root, root[strlen(root) - 1] == '/' ? "" : "/", place.path);
}

void json_put_place(view *v, json_t *object, const mg_findings_options *options,
                    mg_source_place place) {
    if (!has_place(place))
        return;
    json_put_text(v, object, "package", place.package);
    json_put_text(v, object, "path", rooted_path(v, options, place));
    json_put_amount(v, object, "line", place.line);
    if (place.column)
        json_put_amount(v, object, "column", place.column);
}

mg_source_place findings_resolve(findings *list, mg_source_place place) {
    const char *fallback = list->options.fallback_path;
    if (!has_place(place) && fallback)
        return (mg_source_place){"", fallback, 1, 1};
    if (!has_place(place))
        place = (mg_source_place){"", "Move.toml", 1, 1};
    place.path = rooted_path(&list->view, &list->options, place);
    place.column = place.column ? place.column : 1;
    return place;
}

/* --- The formats of one line for each finding --- */

/* A GitHub runner takes "::" at the start of a line, and "##[" anywhere, for a command. */
static void write_gnu_text(view *v, const char *text) {
    for (const char *at = view_escape(v, text, ESCAPE_PLAIN); *at; at++) {
        if (strncmp(at, "##[", strlen("##[")) == 0)
            buffer_text(v->out, "\\x23");
        else
            buffer_byte(v->out, (uint8_t)*at);
    }
}

static void write_gnu(findings *list, const finding *item) {
    static const char *const LEVELS[] = {"note", "warning", "error"};
    view *v = &list->view;
    mg_source_place place = findings_resolve(list, item->place);
    buffer_text(v->out, strchr(": \t", place.path[0]) ? "./" : "");
    write_gnu_text(v, place.path);
    buffer_format(v->out, ":%" PRIu32 ":%" PRIu32 ": %s: ", place.line, place.column,
                  LEVELS[item->level]);
    write_gnu_text(v, item->message);
    buffer_format(v->out, " [%s]\n", item->rule);
}

/* Line ends have been spelt out before `special` is percent-encoded. */
static void write_github_text(view *v, const char *text, const char *special) {
    for (const char *at = view_escape(v, text, ESCAPE_PLAIN); *at; at++) {
        if (strchr(special, *at))
            buffer_format(v->out, "%%%02X", (uint8_t)*at);
        else
            buffer_byte(v->out, (uint8_t)*at);
    }
}

static void write_github(findings *list, const finding *item) {
    static const char *const LEVELS[] = {"notice", "warning", "error"};
    view *v = &list->view;
    mg_source_place place = findings_resolve(list, item->place);
    buffer_format(v->out, "::%s file=", LEVELS[item->level]);
    write_github_text(v, place.path, "%:,");
    buffer_format(v->out, ",line=%" PRIu32 ",col=%" PRIu32 ",title=movegas %s::", place.line,
                  place.column, item->rule);
    write_github_text(v, item->message, "%");
    buffer_byte(v->out, '\n');
}

bool findings_close(findings *list, mg_error *error) {
    mg_format format = list->options.format;
    if (format == MG_FORMAT_SARIF)
        write_sarif(list);
    else if (is_findings_format(format))
        for (size_t i = 0; i < list->count && view_drain(&list->view); i++)
            (format == MG_FORMAT_GNU ? write_gnu : write_github)(list, &list->items[i]);
    free(list->items);
    return view_close(&list->view, error);
}
