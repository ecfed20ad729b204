/* What a module's source says and a test build's bytecode does not: attributes, the names of
 * constants and parameters, and what its names stand for. */
#ifndef MOVEGAS_RUN_TEST_DECLARATIONS_H
#define MOVEGAS_RUN_TEST_DECLARATIONS_H

#include "package/lexer.h"

#include <movegas/package.h>

typedef enum ap_item_kind {
    AP_ITEM_FUNCTION,
    AP_ITEM_STRUCT, /* or an enum */
    AP_ITEM_CONSTANT,
    AP_ITEM_USE,
} ap_item_kind;

typedef struct ap_item {
    ap_item_kind kind;
    ap_span attributes;
    const ap_token *name;
    ap_span rest; /* from the name, up to the body or the semicolon */
    struct ap_item *next;
} ap_item;

typedef struct module_declarations {
    const mg_package_unit *unit;
    bool is_found; /* the source has the module; otherwise the rest is empty */
    ap_span attributes;
    ap_item *items;
    struct module_declarations *next;
} module_declarations;

/* The index of a package and its dependencies, made as they are asked for. */
typedef struct declaration_index {
    mg_package *package;
    arena *pool;
    module_declarations *made;
    bool out_of_memory; /* the answers since are not to be trusted */
} declaration_index;

/* NULL if memory runs out. */
const module_declarations *declarations_of(declaration_index *index, const mg_package_unit *unit);
const ap_item *ap_find_item(const module_declarations *declared, ap_item_kind kind, mg_bytes name);

/* --- names.c. Each is false, or NULL, for what it cannot work out. --- */

/* `@0x1` or `@name`. */
bool ap_resolve_address(const declaration_index *index, ap_span value, mg_address *address);
/* `Self`, an alias, or `ADDRESS::name`, as they are read in the module `within`. */
const mg_package_unit *ap_resolve_module(declaration_index *index,
                                         const module_declarations *within, ap_span path);
/* A struct or constant, by its own name, an alias or a path: gives its module and its name there.
 */
const mg_package_unit *ap_resolve_member(declaration_index *index,
                                         const module_declarations *within, ap_span path,
                                         const ap_token **name);
/* An expression of unsigned integers and constants. */
bool ap_evaluate(declaration_index *index, const module_declarations *within, ap_span expression,
                 uint64_t *value);

#endif
