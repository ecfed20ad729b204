/* What the assembler's files share: its tokens, its tables and its symbols. */
#ifndef MOVEGAS_TESTS_ASSEMBLY_H
#define MOVEGAS_TESTS_ASSEMBLY_H

#include "base/arena.h"
#include "base/bcs.h"
#include "tests/support/assembler.h"

/* Their tags in a file. */
typedef enum asm_table_tag {
    ASM_MODULES = 1,
    ASM_STRUCT_HANDLES,
    ASM_FUNCTION_HANDLES,
    ASM_FUNCTION_INSTANCES,
    ASM_SIGNATURES,
    ASM_CONSTANTS,
    ASM_IDENTIFIERS,
    ASM_ADDRESSES,
    ASM_STRUCTS = 0xA,
    ASM_STRUCT_INSTANCES,
    ASM_FUNCTIONS,
    ASM_FIELDS,
    ASM_FIELD_INSTANCES,
    ASM_FRIENDS,
    ASM_METADATA,
    ASM_VARIANT_FIELDS,
    ASM_VARIANT_FIELD_INSTANCES,
    ASM_VARIANTS,
    ASM_VARIANT_INSTANCES,
    ASM_TABLE_COUNT,
} asm_table_tag;

typedef enum asm_space {
    ASM_TYPE,       /* its value is a struct handle */
    ASM_DEFINITION, /* a struct definition */
    ASM_MEMBER,     /* "S.field", "E.Variant" or "E.Variant.field": a position */
    ASM_FUNCTION,
    ASM_CONSTANT,
    ASM_TYPE_PARAMETER, /* from here on, they end with their declaration */
    ASM_LOCAL,
    ASM_LABEL,
    ASM_SPACE_COUNT,
} asm_space;

typedef struct asm_symbol {
    const struct asm_symbol *next;
    const char *name;
    size_t value;
} asm_symbol;

typedef struct assembly {
    arena pool;
    const char *text;
    const char *token; /* the current one; "" at the end */
    const char *rest;  /* the text after it */
    uint32_t version;
    struct asm_table {
        mg_bytes *rows;
        size_t count;
        size_t capacity;
    } tables[ASM_TABLE_COUNT];
    const asm_symbol *symbols[ASM_SPACE_COUNT];
} assembly;

_Noreturn void asm_fail(const assembly *a, const char *problem);
const char *asm_join(assembly *a, const char *first, const char *between, const char *second);

/* Returns the current token and moves on. */
const char *asm_take(assembly *a);
bool asm_at(const assembly *a, const char *token);
bool asm_at_number(const assembly *a);
bool asm_next_is(assembly *a, const char *token);
bool asm_accept(assembly *a, const char *token);
void asm_expect(assembly *a, const char *token);
/* For `while (asm_more(a, ")"))`: passes a comma, or passes the end and returns false. */
bool asm_more(assembly *a, const char *end);
/* Appends a little-endian integer of `size` bytes. */
void asm_integer(assembly *a, size_t size, buffer *out);
uint64_t asm_number(assembly *a);
/* "text" or x"hex". */
mg_bytes asm_bytes(assembly *a);

void asm_define(assembly *a, asm_space space, const char *name, size_t value);
const asm_symbol *asm_find(const assembly *a, asm_space space, const char *name);
size_t asm_lookup(const assembly *a, asm_space space, const char *name);

/* Each frees `row` and returns its index. asm_intern reuses an equal row. */
size_t asm_append(assembly *a, asm_table_tag tag, buffer *row);
size_t asm_intern(assembly *a, asm_table_tag tag, buffer *row);
/* Interns a row of two numbers. */
size_t asm_pair(assembly *a, asm_table_tag tag, size_t first, size_t second);
/* Appends a count and the items, which it frees. */
void asm_counted(buffer *out, size_t count, buffer *items);

uint8_t asm_abilities(assembly *a, bool commas);
void asm_type(assembly *a, buffer *out);
/* The types up to `end`, and how many they are. */
size_t asm_types(assembly *a, const char *end, buffer *out);
/* Interns `count` types, which it frees. */
size_t asm_signature(assembly *a, size_t count, buffer *types);
/* Appends the BCS of a value of the encoded type. */
void asm_value(assembly *a, const uint8_t *type, buffer *out);
/* From "{" to "}": appends the locals and the code. */
void asm_body(assembly *a, size_t parameter_count, buffer *out);

#endif
