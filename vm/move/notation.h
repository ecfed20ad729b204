/* Values as short text for people, in about the notation of Move. Nothing here throws.
 *
 * Each function appends to `out`. Those that walk a value stop once `out` has `limit` bytes, so the
 * work is bounded whatever the value's size. */
#ifndef MOVEGAS_VM_MOVE_NOTATION_H
#define MOVEGAS_VM_MOVE_NOTATION_H

#include "vm/move/value.h"

enum {
    MV_SHOWN_ITEMS = 12 /* of a vector */
};

void mv_show_value(buffer *out, size_t limit, const mv_type *type, const void *value);

/* The parts, for walkers of other layouts than the VM's. */
void mv_show_address(buffer *out, const mg_address *address);
void mv_show_string(buffer *out, mg_bytes text);
/* A vector<u8>: b"text" if it is printable, and otherwise x"00ff". */
void mv_show_bytes(buffer *out, mg_bytes bytes);
/* Closes a vector of which `left` items were not shown. */
void mv_show_vector_end(buffer *out, size_t left);

/* Copies the text with a terminator, cut with "…" if it needs more than `size` bytes. */
void mv_cut_text(const buffer *text, char *out, size_t size);

#endif
