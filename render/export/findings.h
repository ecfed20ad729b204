/* Findings: messages at places in the sources, and the one writer of the formats that tools read
 * them in. */
#ifndef MOVEGAS_RENDER_EXPORT_FINDINGS_H
#define MOVEGAS_RENDER_EXPORT_FINDINGS_H

#include "render/core/json.h"

#include <movegas/findings.h>

typedef enum finding_level {
    LEVEL_NOTE,
    LEVEL_WARNING,
    LEVEL_ERROR,
} finding_level;

typedef struct finding {
    const char *rule; /* our own word for its kind: "gas-cost" */
    finding_level level;
    mg_source_place place; /* its path is "" or NULL if it has none */
    const char *message;   /* it may hold a user's text, not escaped */
} finding;

/* A view that findings are gathered in. It must not move. */
typedef struct findings {
    view view;
    mg_findings_options options;
    finding *items;
    size_t count, capacity;
} findings;

static inline bool is_findings_format(mg_format format) {
    return format == MG_FORMAT_GNU || format == MG_FORMAT_SARIF || format == MG_FORMAT_GITHUB;
}

/* `list->options` has been read. `log` may be NULL. It needs no closing if this fails. */
bool findings_open(findings *list, const mg_gaslog *log, const mg_output *output, mg_error *error);
void findings_add(findings *list, finding item);
/* Writes the findings, if the format is one of theirs, and closes the view. */
bool findings_close(findings *list, mg_error *error);

static inline bool has_place(mg_source_place place) {
    return place.path && place.path[0] && place.line;
}

/* The place's path, after its package's root. `options` may be NULL. */
const char *rooted_path(view *v, const mg_findings_options *options, mg_source_place place);
/* Adds "package", "path", "line" and "column", as far as they are known. */
void json_put_place(view *v, json_t *object, const mg_findings_options *options,
                    mg_source_place place);

/* The fallback stands in for a place that is unknown, and 1 for such a column. */
mg_source_place findings_resolve(findings *list, mg_source_place place);

/* In sarif.c. */
void write_sarif(findings *list);

#endif
