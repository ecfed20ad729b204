#include "serve/lsp/features.h"

enum {
    SEVERITY_WARNING = 2,
    SEVERITY_INFORMATION = 3,
};

static json_t *position(size_t line, size_t character) {
    return json_pack("{sI,sI}", "line", (json_int_t)line, "character", (json_int_t)character);
}

/* The line, without its indentation. */
static json_t *range_of(const document *self, size_t line) {
    mg_bytes text = self->lines[line].text;
    size_t indent = 0;
    while (indent < text.size && (text.data[indent] == ' ' || text.data[indent] == '\t'))
        indent++;
    return json_pack("{so,so}", "start", position(line, indent), "end",
                     position(line, document_line_end(self, line)));
}

static uint64_t line_of(const json_t *place, uint64_t fallback) {
    const json_t *line = json_object_get(place, "line");
    return json_is_integer(line) ? (uint64_t)json_integer_value(line) : fallback;
}

json_t *inlay_hints(const document *self, const json_t *params) {
    const json_t *range = json_object_get(params, "range");
    uint64_t last = line_of(json_object_get(range, "end"), UINT64_MAX);
    json_t *hints = json_array();
    for (size_t i = line_of(json_object_get(range, "start"), 0); i < self->line_count && i <= last;
         i++) {
        const placed_function *placed = self->lines[i].function;
        const char *label = placed ? mg_annotate_line(placed->file->annotations, placed->function,
                                                      self->lines[i].logged_line)
                                   : "";
        if (label[0])
            hints = json_append(hints, json_pack("{so,ss,sb}", "position",
                                                 position(i, document_line_end(self, i)), "label",
                                                 label, "paddingLeft", true));
    }
    return hints;
}

static json_t *lens_of(const document *self, const placed_function *placed) {
    const char *summary = mg_annotate_function(placed->file->annotations, placed->function);
    json_t *title = json_sprintf("%s%s", summary, placed->is_edited ? " · edited since" : "");
    buffer page = {0};
    bool has_page = log_page(placed->file, &page);
    json_t *command =
        json_pack("{so,ss,s[s]}", "title", title, "command", has_page ? OPEN_REPORT_COMMAND : "",
                  "arguments", buffer_string(&page));
    buffer_free(&page);
    return json_pack("{so,so}", "range", range_of(self, placed->line), "command", command);
}

json_t *code_lenses(const document *self) {
    json_t *lenses = json_array();
    for (const placed_function *placed = self->functions; placed; placed = placed->next)
        lenses = json_append(lenses, lens_of(self, placed));
    return lenses;
}

json_t *hover(const document *self, const json_t *params) {
    uint64_t line = line_of(json_object_get(params, "position"), UINT64_MAX);
    const placed_function *placed = line < self->line_count ? self->lines[line].function : NULL;
    const char *details =
        placed ? mg_annotate_details(placed->file->annotations, placed->function,
                                     line == placed->line ? 0 : self->lines[line].logged_line)
               : "";
    if (!details[0])
        return json_null();
    buffer page = {0};
    json_t *text = log_page(placed->file, &page)
                       ? json_sprintf("%s\n[Open the report](%s)\n", details, buffer_string(&page))
                       : json_string(details);
    buffer_free(&page);
    return json_pack("{s{ss,so},so}", "contents", "kind", "markdown", "value", text, "range",
                     range_of(self, line));
}

/* The document's line for a note, or `line_count` if that line has been edited. */
static size_t line_for(const document *self, const placed_function *placed, const mg_note *note) {
    size_t line = placed->line;
    while (line < self->line_count &&
           (self->lines[line].function != placed || self->lines[line].logged_line != note->line))
        line++;
    return line;
}

json_t *diagnostics(const document *self) {
    json_t *list = json_array();
    for (const placed_function *placed = self->functions; placed; placed = placed->next) {
        const mg_note *note;
        for (size_t n = 0; (note = mg_annotations_note(placed->file->annotations, n)); n++) {
            size_t line = note->function == placed->function ? line_for(self, placed, note)
                                                             : self->line_count;
            if (line < self->line_count)
                list = json_append(
                    list,
                    json_pack("{so,si,ss,ss,ss}", "range", range_of(self, line), "severity",
                              note->is_warning ? SEVERITY_WARNING : SEVERITY_INFORMATION, "source",
                              "movegas", "code", note->rule, "message", note->message));
        }
    }
    return list;
}
