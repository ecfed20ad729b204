/* Concrete types. They are interned, so equal types are equal pointers. A type also fixes how its
 * values lie in memory: see value.h. */
#ifndef MOVEGAS_VM_MOVE_TYPE_H
#define MOVEGAS_VM_MOVE_TYPE_H

#include "base/bcs.h"
#include "vm/move/binary.h"

typedef struct mv_type mv_type;

/* A value at an offset: a field in a struct, or a parameter or local in a frame. */
typedef struct mv_member {
    const mv_type *type;
    uint32_t offset;
    const char *name; /* of a field; otherwise NULL */
} mv_member;

/* Values that lie one after another: the fields of a struct or variant, or a function's arguments.
 */
typedef struct mv_record {
    const char *name; /* of an enum's variant */
    const mv_member *members;
    uint32_t count;
    uint32_t size;       /* where the last member ends */
    bool has_containers; /* a member is neither a scalar nor a reference */
} mv_record;

/* A struct whose content the chain's block executor replaces with an opaque id: see delayed.h. */
typedef enum mv_delayed_kind {
    MV_NOT_DELAYED,
    MV_DELAYED_INTEGER, /* the id stands for its first field */
    MV_DELAYED_WHOLE,
} mv_delayed_kind;

struct mv_type {
    mv_kind kind;
    uint32_t nodes; /* itself and its arguments', as the chain counts type size */
    uint32_t depth;
    const mv_type *element; /* of a vector or reference */
    /* A struct's type arguments, or a function's parameters followed by its results. */
    const mv_type *const *arguments;
    uint32_t argument_count;
    uint32_t parameter_count; /* of a function */
    uint8_t function_abilities;
    bool names_user_code; /* a module that is not the framework's */
    mv_binary *binary;    /* of a struct */
    const char *name;

    /* The rest is set once the type is laid out. That is so for the type of every value, and for a
     * function's parameters and results; for a bare type argument, call mv_lay_out. */
    bool laid_out;
    bool is_enum;
    bool owns_memory; /* it holds a vector or closure, so copying its bytes is not a copy */
    bool holds_closures;
    uint8_t delayed;    /* an mv_delayed_kind */
    bool holds_delayed; /* it is delayed, or a part of it outside closures is */
    bool is_uniform;    /* all values have one abstract size, and are equal if their bytes are */
    bool is_verbatim;   /* the `width` bytes of a value are its BCS, and any bytes are a value */
    uint32_t size;      /* bytes in a frame or struct: a multiple of 8 */
    uint32_t width;     /* bytes in a vector or behind a reference: under 8 for small scalars */
    uint32_t value_depth;
    uint64_t abstract_size;    /* if is_uniform */
    const mv_record *variants; /* a struct has one */
    uint32_t variant_count;
    uint32_t definition; /* a struct's index in its module */

    struct mv_type_notes *notes; /* what is worked out on demand */
};

/* A scalar kind, or signer. Never throws. */
const mv_type *mv_primitive(const mv_vm *vm, mv_kind kind);
/* A vector of, or reference to, `element`. */
const mv_type *mv_wrap(mv_vm *vm, mv_kind kind, const mv_type *element);
/* Reads no module, so it does not tell whether there is such a struct. */
const mv_type *mv_struct_type(mv_vm *vm, mv_binary *binary, const char *name,
                              const mv_type *const *arguments, size_t count);
/* `signature` holds the parameters, then the results. */
const mv_type *mv_function_type(mv_vm *vm, const mv_type *const *signature, size_t parameter_count,
                                size_t count, uint8_t abilities);
/* A token of the binary's module, with these types for its type parameters. */
const mv_type *mv_instantiate(mv_vm *vm, mv_binary *binary, const mv_token *token,
                              const mv_type *const *arguments);
/* Fails if the type has more nodes or levels than the chain lets code build. Returns it. */
const mv_type *mv_check_type_size(mv_vm *vm, const mv_type *type);

bool mv_is_struct(const mv_type *type, uint8_t address, const char *module, const char *name);

static inline bool mv_is_scalar(mv_kind kind) {
    return kind <= MV_ADDRESS;
}

/* A place for the host's own note on the type, in `vm->code`. It starts NULL. Never throws. */
void **mv_type_note(const mv_type *type);

/* Reads modules free of charge. */
mv_abilities mv_abilities_of(mv_vm *vm, const mv_type *type);

/* --- Layout --- */

/* The slow part of mv_lay_out. */
void mv_work_out_layout(mv_vm *vm, const mv_type *type);

/* Works out the layout, reading modules free of charge. Returns the type. */
static inline const mv_type *mv_lay_out(mv_vm *vm, const mv_type *type) {
    if (UNLIKELY(!type->laid_out))
        mv_work_out_layout(vm, type);
    return type;
}

/* What the chain does when it builds a layout to serialise or load a value: visits each module that
 * defines a part of the type, and applies the limits on layouts. Lays the type out too. */
void mv_need_layout(mv_vm *vm, const mv_type *type);

/* --- Tags and text --- */

/* Reads one BCS TypeTag as the chain reads a transaction's type argument: within the size limits,
 * with every struct existing and its constraints met. With `visit`, lazy loading pays for each
 * module named. */
const mv_type *mv_type_from_tag(mv_vm *vm, bcs_reader *in, bool visit);
/* The BCS TypeTag; a StructTag is all but its first byte. Fails past the chain's limit on tags. */
mg_bytes mv_type_tag(mv_vm *vm, const mv_type *type);
/* What the chain's limit on tags counts: 100 for each node, and the bytes of addresses and names.
 */
uint64_t mv_tag_weight(const mv_type *type);
/* Such as "0x1::coin::Coin<0x1::aptos_coin::AptosCoin>". Lives as long as the type. */
const char *mv_type_text(mv_vm *vm, const mv_type *type);
/* Orders types as the chain orders their tags. Never throws. */
int mv_compare_types(const mv_type *a, const mv_type *b);
/* Eager loading: mv_visit_closure of the modules that these types name, in sorted order. */
void mv_visit_closure_of_types(mv_vm *vm, const mv_type *const *types, size_t count);

#endif
