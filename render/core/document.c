#include "render/core/document.h"

void document_title(const document *doc, const char *title) {
    if (doc->is_markdown)
        buffer_format(doc->view->out, "### %s\n", title);
    else
        write_heading(doc->view, title);
}

void document_paragraph(const document *doc, const char *text) {
    buffer_format(doc->view->out, "%s%s\n", doc->is_markdown ? "\n" : "", text);
}

void document_subtitle(const document *doc, const char *title) {
    buffer_byte(doc->view->out, '\n');
    if (doc->is_markdown)
        buffer_format(doc->view->out, "#### %s\n\n", title);
    else
        write_heading(doc->view, title);
}

void document_table(const document *doc, const char *title, grid table) {
    if (grid_rows(&table) == 0)
        return;
    document_subtitle(doc, title);
    (doc->is_markdown ? grid_write_markdown : grid_write_text)(&table);
}

void document_items(const document *doc, const char *title, const char *const *items,
                    size_t count) {
    buffer *out = doc->view->out;
    if (count > 0)
        document_subtitle(doc, title);
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, doc->is_markdown ? "- `" : "  - ");
        text_escape(out, items[i], doc->is_markdown ? ESCAPE_MARKDOWN : ESCAPE_PLAIN);
        buffer_text(out, doc->is_markdown ? "`\n" : "\n");
    }
}
