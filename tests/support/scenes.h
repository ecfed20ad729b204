/* Made-up gas logs for tests of what is rendered from them. The caller frees each. */
#ifndef MOVEGAS_TESTS_SCENES_H
#define MOVEGAS_TESTS_SCENES_H

#include "tests/support/feed.h"

#include <movegas/render.h>

#define SHOP "0xc94e3a1f5b7d9e2c4a6f8b0d1e3c5a7f9b2d4e6c8a0f1b3d5e7c9a2f4b6d8e01"
#define BUYER "0xc94e3a77aa7d9e2c4a6f8b0d1e3c5a7f9b2d4e6c8a0f1b3d5e7c9a2f4b6d8e02"

/* The lines of shop.move that cost most gas and most storage. */
enum {
    SHOP_HOT_LINE = 34,
    SHOP_TABLE_LINE = 15,
};

typedef struct shop_options {
    bool trace;
    bool aborts;         /* in the table's native, so that nothing is written */
    bool has_no_storage; /* a quota covers all, and nothing is refunded */
    unsigned more_items; /* than the 400 that its loop sums */
} shop_options;

/* SHOP::shop::buy, with source: a loop, framework calls, a table item, an event and a refund. */
mg_gaslog *scene_shop(shop_options options);

/* A failed run that has `text` in every name, message, label and line of source. */
mg_gaslog *scene_naming(const char *text);

/* Text that means something in a page, an SVG, a terminal, a spreadsheet or a folded stack. */
#define AWKWARD_TEXT                                                                               \
    "=1+1</script><!--]]><img src=x "                                                              \
    "onerror=\"alert('x')\">&amp;\x1b[31m;|`\xff\xe2\x80\xae\xe2\x80\xac"

/* That many call paths, of a function each, in a tree in which each calls `branching` others. It
 * uses about the 920 gas that a transaction may. */
mg_gaslog *scene_tree(unsigned paths, unsigned branching);

/* What mg_render gives. It lasts until the program ends, and has a terminator. */
mg_bytes rendered(const mg_gaslog *log, mg_format format, const mg_render_options *options);
const char *rendered_text(const mg_gaslog *log, mg_format format, const mg_render_options *options);
/* The path of a new file with this name that holds the same. */
const char *rendered_file(const mg_gaslog *log, mg_format format, const mg_render_options *options,
                          const char *name);

/* For the other calls: `text_of(mg_render_top(log, ..., TO_MEMORY))` gives what they wrote, with
 * each run of spaces made one. */
extern char *render_output;
extern mg_error render_error;
#define TO_MEMORY &(mg_output){.data = &render_output}, &render_error
const char *text_of(bool ok);

#endif
