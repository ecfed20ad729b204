/* The report as one HTML file. A batch or a scenario adds sections of its own.
 *
 * Each part of the page has a budget in bytes, and past it keeps what costs most, so the page stays
 * under PAGE_SIZE_LIMIT whatever the log. */
#ifndef MOVEGAS_RENDER_HTML_PAGE_H
#define MOVEGAS_RENDER_HTML_PAGE_H

#include "render/core/grid.h"
#include "render/flame/script.h"

#define PAGE_SIZE_LIMIT (5 * 1000 * 1000)

typedef struct page {
    view *view;
    buffer *out;
    buffer contents; /* links to the sections so far */
    script_data data;
    buffer old_listings; /* see page_old_source */
    bool is_what_if;     /* its figures are those with a what-if */
    bool in_section;
} page;

/* Starts a section, and lists it at the top of the page. Both texts are written as they are. */
void page_section(page *p, const char *anchor, const char *title);
/* Plain text in an element. `attributes` starts with a space, or is "". */
void page_element(page *p, const char *tag, const char *attributes, const char *text);
/* A section that holds one sortable table; none if the table has no rows. */
void page_table(page *p, const char *anchor, const char *title, grid table);

/* The sections that a page opens with. */
void page_failure(page *p);
void page_answer(page *p);

/* The sections that the page's script draws. */
void page_graphs(page *p);
void page_source(page *p);
void page_trace(page *p);

/* Adds the marked functions of another log to the source panel, before page_source. A link numbers
 * them after the page's own functions. */
void page_old_source(page *p, const mg_gaslog *old, const bool *is_wanted);

/* The bytes that sections may still take. */
size_t page_room(const page *p);

#endif
