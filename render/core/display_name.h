/* The names in graphs and traces, each kept once with the ways to spell it. */
#ifndef MOVEGAS_RENDER_CORE_DISPLAY_NAME_H
#define MOVEGAS_RENDER_CORE_DISPLAY_NAME_H

#include "base/table.h"
#include "render/core/view.h"

/* A line of a function's listing: a source line, or without source an instruction's offset. */
typedef struct source_link {
    uint32_t function; /* or MG_NONE */
    uint32_t line;     /* or MG_NONE, for the function as a whole */
} source_link;

#define NO_LINK ((source_link){MG_NONE, MG_NONE})

enum {
    SPELLING_COUNT = 3
};

typedef struct display_name {
    const char *name; /* as the log has it: whole addresses, not escaped */
    source_link link;
    bool is_line;
    const char *spellings[SPELLING_COUNT]; /* see display_name_spellings */
    uint32_t exported;                     /* 1 + its index in a script's data, or 0 */
    UT_hash_handle hh;
} display_name;

/* NULL if memory runs out. */
display_name *display_name_of(view *v, const char *name, source_link link);
/* "coin.move:120", which is spelt with the line's text after it. */
display_name *display_name_of_line(view *v, source_link link);
/* "load<ADDRESS::TYPE>", or for other charges than slots their name. */
display_name *display_name_of_charge(view *v, const mg_log_charge *charge);

/* "copy_loc", or "create_ty". */
const char *opcode_name(unsigned opcode);

/* Plain text with whole addresses, for a tooltip. */
const char *display_name_title(view *v, display_name *name);
/* Plain text, longest first: with short addresses; with types folded; with no module's name. */
const char *const *display_name_spellings(view *v, display_name *name);

/* The nearest source line at or above a site; with none, the nearest instruction. */
source_link link_of_site(const view *v, mg_log_site site);
/* "coin.move:120", without source "0x1::coin::merge @12", or "" for no line. */
const char *link_place(view *v, source_link link);

/* A source line without its indentation, cut after `most` bytes, and not escaped. */
const char *line_code(view *v, source_link link, size_t most);
/* A line of a listing as plain text: source as it is, or an instruction with short addresses. */
const char *listing_text(view *v, const mg_listing *listing, const mg_listing_line *line);

void display_names_free(view *v);

#endif
