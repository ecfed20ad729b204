/* Arithmetic on signed integers, and on unsigned ones wider than a word. */
#ifndef MOVEGAS_VM_MOVE_INTEGER_H
#define MOVEGAS_VM_MOVE_INTEGER_H

#include "vm/move/type.h"

/* Operands lie as in a frame and are `width` bytes wide; `to` may be one of them. A shift's second
 * operand is a u8, and a comparison's result a bool. False on an arithmetic error. */
typedef bool mv_integer_function(void *to, const void *left, const void *right, unsigned width);

/* The function for an arithmetic, bit, shift or ordering opcode; NEGATE ignores `right`. Greater
 * and greater-or-equal have none: exchange the operands. */
mv_integer_function *mv_integer_operation(mg_opcode opcode, const mv_type *type);

/* False if the value is out of the range of `to_type`. */
bool mv_cast_integer(const mv_type *to_type, void *to, const mv_type *from_type, const void *from);

/* Negative, zero or positive. Reads just `width` bytes. */
int mv_compare_integers(const mv_type *type, const void *left, const void *right);

#endif
