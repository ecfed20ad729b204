/* A stored closure describes each value that it captures by a MoveTypeLayout, in BCS. */
#ifndef MOVEGAS_VM_MOVE_CLOSURE_LAYOUT_H
#define MOVEGAS_VM_MOVE_CLOSURE_LAYOUT_H

#include "vm/move/type.h"

/* Appends the layout of a type that is laid out. */
void mv_write_layout(mv_vm *vm, buffer *out, const mv_type *type);

/* Reads the layout of a captured value of this type, and returns it in stage memory. A fault is
 * left in `in`.
 *
 * movegas 0.1 wrote other codes for vectors, structs and signers, and its sessions and cases still
 * hold them. Such a layout is returned in the chain's codes. The two cannot be confused: the type
 * says which of the three kinds comes first, and each has another code in either form. */
mg_bytes mv_read_layout(mv_vm *vm, bcs_reader *in, const mv_type *type);

/* Changes a layout, in place, from the chain's codes to those of movegas 0.1. */
void mv_layout_to_legacy(uint8_t *layout, size_t size);

#endif
