/* Cuts a stream of JSON into entries: its lines, or the items of an array, however it was saved.
 * It finds only where entries end, so that a broken one spoils no other. Start from `{0}`. */
#ifndef MOVEGAS_RUN_BATCH_SPLITTER_H
#define MOVEGAS_RUN_BATCH_SPLITTER_H

#include "base/buffer.h"

typedef enum split_place {
    SPLIT_BETWEEN,
    SPLIT_LINE,
    SPLIT_OBJECT, /* one that is spread over lines */
    SPLIT_BETWEEN_ITEMS,
    SPLIT_ITEM,
} split_place;

typedef struct splitter {
    /* The entry that was found last, without white space around it. */
    buffer text;
    uint64_t line;
    uint64_t size;       /* with what was too much to keep */
    const char *problem; /* why it cannot be read, or NULL */

    split_place place;
    uint64_t lines_ended;
    uint64_t depth;
    uint8_t previous;
    bool in_string;
    bool is_escaped;
    bool has_lines; /* so a "[" is a bad line, and starts no array */
} splitter;

/* Takes bytes off the front of `input` until an entry is whole, and returns whether one is. */
bool splitter_feed(splitter *s, mg_bytes *input);
/* At the end of the input: whether there is a last entry. */
bool splitter_finish(splitter *s);

#endif
