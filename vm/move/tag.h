/* Type tags: the names of Move types, as the canonical BCS bytes that the chain stores. Equal types
 * have equal bytes. A type tag is a `tag_kind` and what follows it; a struct tag is an address, a
 * module, a name and type arguments, with no kind before it.
 *
 * Functions that take `mg_bytes tag` expect bytes that tag_read or tag_parse has accepted. */
#ifndef MOVEGAS_VM_MOVE_TAG_H
#define MOVEGAS_VM_MOVE_TAG_H

#include "base/bcs.h"

typedef enum tag_kind {
    TAG_BOOL,
    TAG_U8,
    TAG_U64,
    TAG_U128,
    TAG_ADDRESS,
    TAG_SIGNER,
    TAG_VECTOR, /* a type tag follows */
    TAG_STRUCT, /* a struct tag follows */
    TAG_U16,
    TAG_U32,
    TAG_U256,
    TAG_FUNCTION, /* parameters, then results: a count of (tag_passing, type tag); an ability byte
                   */
    TAG_I8,
    TAG_I16,
    TAG_I32,
    TAG_I64,
    TAG_I128,
    TAG_I256,
    TAG_KIND_COUNT,
} tag_kind;

/* The tag_kind for each kind of type in bytecode, other than a reference or a type parameter. */
extern const uint8_t TAG_OF_KIND[];

/* How a function type takes a parameter or gives a result. */
typedef enum tag_passing {
    TAG_BY_REFERENCE,
    TAG_BY_MUTABLE_REFERENCE,
    TAG_BY_VALUE,
} tag_passing;

enum {
    /* How many vectors, structs and functions the chain lets nest in a serialised tag. The outer
     * struct of a bare struct tag does not count. */
    TAG_CHAIN_NESTING = 8,
    /* The same for any tag that we read, parse or format. */
    TAG_MAX_NESTING = 128,
};

/* Checks and skips one type tag, and returns its bytes; empty after a fault. */
mg_bytes tag_read(bcs_reader *in, unsigned max_nesting);
mg_bytes tag_read_struct(bcs_reader *in, unsigned max_nesting);

/* Whether it is within TAG_CHAIN_NESTING, past which the chain can neither write nor read it. */
bool tag_is_serializable(mg_bytes tag);
bool tag_struct_is_serializable(mg_bytes struct_tag);

static inline bool tag_is_letter(uint8_t c) {
    return (uint8_t)((c | 0x20) - 'a') <= 'z' - 'a';
}

/* By the newest rules: bytecode before version 9 also forbids '$'. */
bool tag_is_identifier(mg_bytes name);
/* A length and a name that is a valid identifier. */
mg_bytes tag_read_identifier(bcs_reader *in);

typedef struct tag_struct {
    mg_address address;
    mg_bytes module;
    mg_bytes name;
    size_t argument_count;
    mg_bytes arguments; /* their type tags, one after another */
} tag_struct;

tag_struct tag_split_struct(mg_bytes struct_tag);
/* Whether it is 0x1::MODULE::NAME, with any type arguments. */
bool tag_struct_is(const tag_struct *parts, const char *module, const char *name);
/* What follows the kind: a vector's element type, or a struct's struct tag. */
static inline mg_bytes tag_inner(mg_bytes tag) {
    return (mg_bytes){tag.data + 1, tag.size - 1};
}

/* "u64", "address" and so on; NULL for a vector, struct or function. */
const char *tag_primitive_name(tag_kind kind);
/* The bytes in an integer type; 0 for any other. */
size_t tag_integer_size(tag_kind kind);

/* Appends the canonical text: "0x1::m::S<u8, vector<|&u8|(bool) has copy + drop>>". */
void tag_format(buffer *out, mg_bytes tag);
void tag_format_struct(buffer *out, mg_bytes struct_tag);

/* Gives the address that a name stands for, or false if it stands for none. */
typedef bool tag_address_resolver(void *user, const char *name, mg_address *address);

/* Appends the tag that `text` spells. Spaces are free, and an address may lack "0x". */
bool tag_parse(const char *text, buffer *out, mg_error *error);
bool tag_parse_struct(const char *text, buffer *out, mg_error *error);
/* As tag_parse, and an address without "0x" is first offered to `resolve`, which may be NULL. */
bool tag_parse_named(const char *text, tag_address_resolver *resolve, void *user, buffer *out,
                     mg_error *error);

#endif
