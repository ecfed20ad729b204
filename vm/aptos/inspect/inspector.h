/* The inside of an mg_inspector, shared by the files of this folder. */
#ifndef MOVEGAS_VM_APTOS_INSPECT_INSPECTOR_H
#define MOVEGAS_VM_APTOS_INSPECT_INSPECTOR_H

#include "base/json_write.h"
#include "base/table.h"
#include "vm/aptos/publish/metadata.h"
#include "vm/aptos/transaction/transaction.h"
#include "vm/move/tag.h"

#include <movegas/inspect.h>

typedef struct ap_inspected_module {
    mg_bytes key; /* its state key */
    mv_module *module;
    ap_metadata metadata;
    bool is_added;                    /* by the caller, so the state has no say in it */
    struct ap_inspected_module *next; /* among all that were ever read */
    UT_hash_handle hh;
} ap_inspected_module;

typedef struct ap_inspected_type {
    mg_type type;
    UT_hash_handle hh;
} ap_inspected_type;

typedef struct ap_inspected_signature {
    mg_signature signature;
    UT_hash_handle hh;
} ap_inspected_signature;

/* When code changes, the tables forget what is out of date. Its memory stays until the inspector is
 * closed, since callers may still hold types. */
struct mg_inspector {
    mg_state *state;
    uint64_t code_revision;
    arena pool;
    ap_inspected_module *modules;
    ap_inspected_module *all_modules;
    ap_inspected_type *types;           /* by tag */
    ap_inspected_signature *signatures; /* by function and type arguments */
    size_t types_left;                  /* that the present request may still lay out */
};

/* --- inspector.c --- */

/* Begins a request: forgets what a change of the state's code has made wrong. */
bool ap_inspector_refresh(mg_inspector *inspector, mg_error *error);
/* MG_ERROR_NOT_FOUND if there is none. */
const ap_inspected_module *ap_inspect_module(mg_inspector *inspector, const mg_address *address,
                                             mg_bytes name, mg_error *error);
ap_module_finder ap_inspector_modules(mg_inspector *inspector);
/* An inspector that also knows the modules among `writes`; the same one if there are none. Close it
 * if it is another. */
mg_inspector *ap_inspector_after(mg_inspector *inspector, const mg_write *writes, size_t count,
                                 mg_error *error);

/* --- types.c --- */

/* As mg_inspect_tag, within a request, for a tag that is known to be well formed. */
const mg_type *ap_inspect_tag(mg_inspector *inspector, mg_bytes tag, mg_error *error);

/* Sets the kind, size and sign of a type that is no vector or struct. */
void ap_lay_out_leaf(mg_type *type, tag_kind kind);

/* --- decode.c --- */

json_t *ap_decode_value(const mg_type *type, mg_bytes value, mg_error *error);

/* --- changes.c --- */

/* What a write holds: a resource's fields, a group's members by their types, or the "key" and
 * "value" of a table item. */
json_t *ap_write_content(mg_inspector *inspector, const mg_write *write, mg_error *error);

/* --- abi.c --- */

/* Of a module, or of a script's one function. */
json_t *ap_abi_json(mg_bytes bytecode, mg_error *error);

#endif
