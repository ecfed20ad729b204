/* How a fullnode spells types and the simplest values. A function that returns JSON gives NULL if
 * memory runs out. */
#ifndef MOVEGAS_VM_APTOS_INSPECT_NOTATION_H
#define MOVEGAS_VM_APTOS_INSPECT_NOTATION_H

#include "base/json_write.h"

/* Without leading zeros. */
json_t *ap_address_json(const mg_address *address);
/* A little-endian integer. From 64 bits on it is a string, since JavaScript would round it. */
json_t *ap_integer_json(const void *value, size_t size, bool is_signed);
/* The content of a 0x1::string::String. */
json_t *ap_string_json(mg_bytes text);
/* "0x1::coin" or, with a member that is not empty, "0x1::coin::transfer". */
json_t *ap_name_json(const mg_address *address, mg_bytes module, mg_bytes member);
/* Which parameters a function value has captured, in binary digits. */
json_t *ap_mask_json(uint64_t mask);

/* Appends the text of a type tag. */
void ap_write_node_type(buffer *out, mg_bytes tag);
void ap_write_node_struct(buffer *out, mg_bytes struct_tag);

/* The buffer's text as a string. The buffer is freed. */
json_t *ap_take_text(buffer *text);
/* The value's text, for the caller to free; the value is released. A NULL value leaves `error` as
 * it is. */
char *ap_take_json(json_t *value, size_t flags, mg_error *error);
/* Returns the value, and takes NULL to mean that memory ran out. */
json_t *ap_built(json_t *value, mg_error *error);

#endif
