/* A table of text, and the ways to write one. */
#ifndef MOVEGAS_RENDER_CORE_GRID_H
#define MOVEGAS_RENDER_CORE_GRID_H

#include "render/core/display_name.h"

typedef enum column_kind {
    COLUMN_NUMBER,
    COLUMN_SHARE, /* a percentage, which a page draws as a bar */
    COLUMN_WORDS, /* our own */
    COLUMN_CODE,  /* a user's names or source */
} column_kind;

typedef struct column {
    const char *title;
    column_kind kind;
} column;

typedef struct cell {
    const char *text;  /* plain */
    const char *whole; /* the same with whole addresses, not escaped; or NULL */
    source_link link;
    const char *anchor; /* a place on the page to link to instead; or NULL */
    const char *uncut;  /* plain: what a page shows where `text` is cut or folded; or NULL */
} cell;

enum {
    COLUMN_LIMIT = 12
};

/* A column with no text in any row is not written. */
typedef struct grid {
    view *view;
    column columns[COLUMN_LIMIT];
    size_t column_count;
    cell *cells;
    size_t cell_count;
    size_t cell_capacity;
    size_t omitted;        /* rows that were left out */
    const char *where_all; /* a page's words on where to find them; NULL for `movegas top` */
    size_t sum_rows;       /* the last rows sum the others, and stay last when a page sorts */
    bool figures_first;    /* in a terminal, where long names would push the figures apart */
} grid;

/* `columns` ends with a NULL title. The grid lasts as long as the view. */
grid grid_new(view *v, const column *columns, size_t most_rows);

/* These add the next cell, row by row. Text must be plain, and last as long as the view. */
void grid_add(grid *g, const char *text);
void grid_add_figure(grid *g, figure number);
void grid_add_linked(grid *g, const char *text, source_link link);
void grid_add_anchored(grid *g, const char *text, const char *anchor);
/* Only a page shows more than `width` columns of it. */
void grid_add_cut(grid *g, const char *text, size_t width, source_link link);
/* Takes a name as the log has it. */
void grid_add_name(grid *g, const char *name, source_link link);

static inline size_t grid_rows(const grid *g) {
    return g->cell_count / g->column_count;
}

void grid_write_text(const grid *g);
void grid_write_markdown(const grid *g);
/* Leaves out the rows that would take it past `budget` bytes. */
void grid_write_html(const grid *g, const char *label, size_t budget);

/* A line for a terminal, in bold if the options allow. */
void write_heading(view *v, const char *text);
/* Plain text, as a link to the page's source panel if it has a place there. */
void write_html_link(buffer *out, const char *text, source_link link);

#endif
