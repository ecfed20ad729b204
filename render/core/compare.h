/* What diffs, repricings and gates share: two costs side by side, as text or as Markdown. */
#ifndef MOVEGAS_RENDER_CORE_COMPARE_H
#define MOVEGAS_RENDER_CORE_COMPARE_H

#include "render/core/document.h"
#include "render/core/json.h"
#include "render/flame/picture.h"

#include <movegas/diff.h>

/* How to write one kind of comparison. */
typedef struct comparison {
    const char *name; /* "a diff" */
    void (*write)(const document *doc, const void *subject);
    json_t *(*json)(view *v, const void *subject);
    graph_maker *graph; /* NULL if it has no picture */
} comparison;

bool compare_render(const comparison *kind, const void *subject, mg_format format,
                    const mg_render_options *options, const mg_output *output, mg_error *error);

/* Bytes of a user's text that a comment on a pull request has room for. */
enum {
    LONGEST_NAME = 120,
    LONGEST_SENTENCE = 480,
};

/* Plain text of at most so many bytes, and "…". Its middle goes, since names often differ at their
 * ends. */
const char *clip_text(view *v, const char *text, size_t most);

/* Fee minus refund, in octas. */
int128 storage_of(const mg_cost *cost);
/* "+1,200 (+0.50%)" */
const char *change_text(view *v, int128 before, int128 after);
/* "+12.00 octas (+0.50%)" for the net cost, and the same in fiat. */
const char *net_change_text(view *v, const mg_cost *before, const mg_cost *after);

/* A row for each category, and for the totals. */
grid categories_compared(view *v, const mg_cost *before, const mg_cost *after);

/* The columns of figures for one row of changes, and their cells. */
#define CHANGE_COLUMNS                                                                             \
    {"net octas", COLUMN_NUMBER}, {"internal gas", COLUMN_NUMBER}, {"gas %", COLUMN_NUMBER}, {     \
        "storage octas", COLUMN_NUMBER                                                             \
    }
void grid_add_change(grid *g, const mg_cost *before, const mg_cost *after);

/* The columns that say which row it is, and their cells. */
#define CHANGE_NAME_COLUMNS                                                                        \
    {"", COLUMN_WORDS}, {"kind", COLUMN_WORDS}, {"name", COLUMN_CODE}, {"place", COLUMN_CODE}, {   \
        "code", COLUMN_CODE                                                                        \
    }
void grid_add_change_name(grid *g, const mg_change *row, bool shows_kind);
/* An object with the row's "name", "kind", "place" and "code". */
json_t *json_change_name(view *v, const mg_change *row);

/* Adds "before", "after", "change" and "gas_percent". */
void json_put_change(view *v, json_t *object, const mg_cost *before, const mg_cost *after);

graph_maker diff_graph;

#endif
