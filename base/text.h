/* Escaping users' text, so that a page, a terminal or a spreadsheet shows it and never acts on it.
 */
#ifndef MOVEGAS_BASE_TEXT_H
#define MOVEGAS_BASE_TEXT_H

#include "base/buffer.h"

/* Each spells out bytes that are not UTF-8 ("\xff"). All but the first also spell out control
 * characters and those that reorder text, and turn a tab into spaces. */
typedef enum escaping {
    ESCAPE_UTF8,
    ESCAPE_PLAIN,    /* one line for a terminal */
    ESCAPE_LINES,    /* the same, but line feeds stay */
    ESCAPE_XML,      /* content or a quoted attribute, of XML or HTML; line feeds stay */
    ESCAPE_FOLDED,   /* a frame of a folded stack */
    ESCAPE_MARKDOWN, /* the inside of a code span, also in a table */
} escaping;

void text_escape(buffer *out, const char *text, escaping style);

/* A CSV field that no spreadsheet takes for a formula. */
void text_csv(buffer *out, const char *text);

void text_repeat(buffer *out, char filler, size_t count);

/* The columns that escaped text takes in a monospace font. */
size_t text_width(const char *text);

/* How many of its bytes fit in that many columns. */
size_t text_fit(const char *text, size_t columns);

#endif
