/* Titles, tables and lists that are written as text for a terminal or as Markdown. In Markdown,
 * users' text goes in code spans, where it has no meaning. */
#ifndef MOVEGAS_RENDER_CORE_DOCUMENT_H
#define MOVEGAS_RENDER_CORE_DOCUMENT_H

#include "render/core/grid.h"

typedef struct document {
    view *view;
    bool is_markdown;
} document;

/* Titles and paragraphs are our own words. An item is plain text that may hold a user's. */
void document_title(const document *doc, const char *title);
void document_subtitle(const document *doc, const char *title);
void document_paragraph(const document *doc, const char *text);
/* These two write nothing if they have no rows. */
void document_table(const document *doc, const char *title, grid table);
void document_items(const document *doc, const char *title, const char *const *items, size_t count);

#endif
