/* Values. They carry no tag: a value is bytes, and its type says how to read them.
 *
 *   bool, integers   little-endian, `width` bytes; in a frame or struct, zero-padded to `size`
 *   address          mg_address
 *   signer           mv_signer
 *   vector           mv_vector *, where NULL is an empty vector
 *   struct           its fields in line, at the offsets in type->variants[0]
 *   enum             the variant's number in 8 bytes, then that variant's fields
 *   function         mv_closure *
 *   reference        mv_ref
 *
 * Values are aligned to 8 bytes, or to their width if that is less. Cleared bytes can always be
 * dropped. All memory belongs to the stage and is freed when that ends, so a value that is never
 * dropped does not leak; dropping only lets its memory be used again sooner. */
#ifndef MOVEGAS_VM_MOVE_VALUE_H
#define MOVEGAS_VM_MOVE_VALUE_H

#include "vm/move/type.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "values are laid out for a 64-bit little-endian machine");

__extension__ typedef unsigned __int128 mv_u128 __attribute__((aligned(8)));

typedef struct mv_vector {
    uint32_t length;
    uint32_t capacity;
    uint8_t items[]; /* each of the element type's `width` */
} mv_vector;

typedef struct mv_signer {
    uint64_t is_permissioned;
    mg_address address;
    mg_address permissions; /* cleared unless is_permissioned */
} mv_signer;

typedef struct mv_closure {
    struct mv_function *function;
    uint64_t mask;           /* bit i: parameter i is captured */
    const mg_bytes *layouts; /* if it was read from bytes, those of each captured value's layout */
    uint64_t size;           /* of `captured` */
    uint8_t captured[];      /* the captured values in order, each of its type's `size` */
} mv_closure;

typedef struct mv_ref {
    void *target;
    struct mv_cell *cell; /* of a mutable reference: what a write makes dirty. Never NULL */
} mv_ref;

/* Cleared memory that lasts until the stage ends. */
void *mv_stage_memory(mv_vm *vm, size_t size);

/* --- Any value --- */

/* These fail if the value is nested too deeply to be copied: as Value::copy_value does for a local,
 * and as Reference::read_ref does for the target of a reference. */
void mv_check_copy(mv_vm *vm, const mv_type *type, const void *value);
void mv_check_read(mv_vm *vm, const mv_type *type, const void *target);
/* A deep copy into `to`, of `width` bytes. The value must have passed one of those checks. */
void mv_copy(mv_vm *vm, const mv_type *type, void *to, const void *from);
/* Moves the bytes and clears `from`, so that dropping it does nothing. Never throws. */
void mv_move(const mv_type *type, void *to, void *from);
/* Never throws. */
void mv_drop(mv_vm *vm, const mv_type *type, void *value);
/* Both follow a reference. The order is that of std::cmp: negative, zero or positive. */
bool mv_equal(mv_vm *vm, const mv_type *type, const void *a, const void *b);
int mv_compare(mv_vm *vm, const mv_type *type, const void *a, const void *b);
/* Exchanges two values of `width` bytes. Never throws. */
void mv_swap(const mv_type *type, void *a, void *b);

/* The chain's abstract size. A reference counts as itself. */
uint64_t mv_abstract_size(mv_vm *vm, const mv_type *type, const void *value);
/* The size that Eq and Neq pay for: it follows a reference, and counts some vectors unpacked. */
uint64_t mv_compared_size(mv_vm *vm, const mv_type *type, const void *value);
/* What counts against the memory quota: the abstract size of what the value contains. There is no
 * quota while metering is off, so then it is 0. */
uint64_t mv_heap_size(mv_vm *vm, const mv_type *type, const void *value);

/* What the chain charges for walking a value that it has just deserialised, or is about to
 * serialise; 0 on a chain that does not. The caller charges it. Both add it to the meter's tally of
 * inferred gas. The second takes a reference. */
uint64_t mv_deserialization_cost(mv_vm *vm, const mv_type *type, const void *value);
uint64_t mv_serialization_cost(mv_vm *vm, const mv_type *reference, const void *value);
/* Call it where `rate` is charged for each unit of the value's size. It adds what is due to the
 * inferred size of closures to the meter's tally. It follows a reference. */
void mv_tally_closure_sizes(mv_vm *vm, const mv_type *type, const void *value, uint64_t rate);

/* --- Structs and enums --- */

static inline const mv_record *mv_variant_of(const mv_type *type, const void *value) {
    return &type->variants[type->is_enum ? *(const uint64_t *)value : 0];
}

/* A field of a struct, or of an enum's present variant. To build an enum, set its number first. */
static inline void *mv_field_at(const mv_type *type, const void *value, uint32_t index) {
    return (uint8_t *)value + mv_variant_of(type, value)->members[index].offset;
}

/* --- Vectors --- */

static inline uint32_t mv_length(const mv_vector *vector) {
    return vector ? vector->length : 0;
}

static inline void *mv_item(const mv_type *element, const mv_vector *vector, size_t index) {
    return (uint8_t *)vector->items + index * element->width;
}

/* The content of a vector<u8>. `data` is never NULL. */
static inline mg_bytes mv_bytes_of(const mv_vector *vector) {
    return vector ? (mg_bytes){vector->items, vector->length} : text_bytes("");
}

/* A new vector<u8>. */
mv_vector *mv_new_bytes(mv_vm *vm, mg_bytes bytes);
/* Appends `count` cleared elements and returns the first; NULL if the vector is still NULL. */
void *mv_extend(mv_vm *vm, const mv_type *element, mv_vector **vector, size_t count);

#endif
