/* The top level of a module's source: its functions, structs, constants and imports, and what the
 * names in their attributes stand for. */
#ifndef MOVEGAS_PACKAGE_DECLARATIONS_H
#define MOVEGAS_PACKAGE_DECLARATIONS_H

#include "package/lexer.h"
#include "package/package.h"

typedef struct module_heading {
    token_span attributes;
    const move_token *address; /* NULL in an `address` block */
    const move_token *name;
    token_span body;
} module_heading;

/* Steps past the next module among a file's tokens. False if there is none. */
bool next_module(token_span *in, module_heading *heading);

/* Whether the compiler keeps what has these attributes, in a build with or without tests. */
bool is_compiled(token_span attributes, bool has_tests);

typedef enum item_kind {
    ITEM_FUNCTION,
    ITEM_STRUCT, /* or an enum */
    ITEM_CONSTANT,
    ITEM_USE,
    ITEM_SPECIFICATION,
} item_kind;

typedef struct module_item {
    item_kind kind;
    token_span attributes;
    const move_token *name;
    token_span rest;  /* from the name, up to the body or the semicolon */
    token_span whole; /* from the name to the end */
    struct module_item *next;
} module_item;

typedef struct module_declarations {
    const mg_package_unit *unit;
    bool is_found; /* the source has the module; otherwise the rest is empty */
    token_span attributes;
    module_item *items;
    struct module_declarations *next;
} module_declarations;

/* Parses the module's source, with memory from `pool`. False if that runs out. */
bool read_declarations(const mg_package_unit *unit, arena *pool, module_declarations *declared);
/* The same from the tokens of that source. */
bool read_declarations_in(token_span tokens, const mg_package_unit *unit, arena *pool,
                          module_declarations *declared);
const module_item *declared_item(const module_declarations *declared, item_kind kind,
                                 mg_bytes name);

/* Reads `A::m`, `A::m::x` or `A::m::{Self, x}`, each with or without `as`. */
typedef struct import_reader {
    const move_token *owner;
    const move_token *module; /* NULL if it is no such path */
    token_span entries;
    bool is_bare; /* `A::m`, whose one entry is the module */
} import_reader;

typedef struct imported_name {
    const move_token *alias;  /* what it is called from here on */
    const move_token *member; /* its name in its module; NULL for the module itself */
} imported_name;

/* `path` is what stands between `use` and the semicolon. */
import_reader imports_open(token_span path);
bool imports_next(import_reader *reader, imported_name *name);

/* --- names.c. Each is false, or NULL, for what it cannot work out. --- */

/* Looks names up in a package and its dependencies, whose sources it parses as they are needed. */
typedef struct declaration_index {
    mg_package *package;
    bool out_of_memory; /* the answers since are not to be trusted */
} declaration_index;

/* NULL if memory runs out. */
const module_declarations *declarations_of(declaration_index *index, const mg_package_unit *unit);

/* A named address, or a number. */
bool resolve_address_token(const mg_package *package, const move_token *token, mg_address *address);
/* `Self`, an alias, or `ADDRESS::name`, as they are read in the module `within`. */
const mg_package_unit *resolve_module(declaration_index *index, const module_declarations *within,
                                      token_span path);
/* A struct or constant, by its own name, an alias or a path: gives its module and its name there.
 */
const mg_package_unit *resolve_member(declaration_index *index, const module_declarations *within,
                                      token_span path, const move_token **name);
/* An expression of unsigned integers and constants. */
bool evaluate_constant(declaration_index *index, const module_declarations *within,
                       token_span expression, uint64_t *value);

#endif
