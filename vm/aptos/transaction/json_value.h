/* Move values from JSON. Each function appends the value's BCS to `out`, and leaves it to the
 * caller to check the buffer. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_JSON_VALUE_H
#define MOVEGAS_VM_APTOS_TRANSACTION_JSON_VALUE_H

#include "base/json.h"
#include "vm/aptos/transaction/builder.h"
#include "vm/move/tag.h"

enum {
    AP_MAX_VALUE_DEPTH = 64,
};

typedef struct ap_spelling {
    ap_notation notation;
    const mg_address_names *names; /* may be NULL */
} ap_spelling;

/* An integer, bool or address. */
bool ap_write_scalar(buffer *out, tag_kind kind, const json_t *value, const ap_spelling *spelling,
                     mg_error *error);
bool ap_write_string(buffer *out, const json_t *value, mg_error *error);
/* Hex digits as the bytes that they spell, after their length if `with_length`. */
bool ap_write_hex(buffer *out, const json_t *value, bool with_length, mg_error *error);

/* A value of any type. Without `modules`, a struct that is not one of the framework's few argument
 * types is MG_ERROR_NOT_FOUND. */
bool ap_write_typed(buffer *out, mg_bytes tag, const json_t *value, const ap_spelling *spelling,
                    const ap_module_finder *modules, mg_error *error);

/* Which strings of a struct are addresses shows only once its module is read, when `names` is gone.
 * So the transaction keeps the address of every string in `value` that is a name. */
bool ap_keep_names(mg_transaction *transaction, const json_t *value, const mg_address_names *names,
                   mg_error *error);

/* Adds the argument {"type": `type`, "value": `value`}. */
bool ap_add_json_argument(mg_transaction *transaction, const char *type, const json_t *value,
                          const mg_address_names *names, mg_error *error);

/* Adds an argument that the function's signature is to give a type. */
bool ap_add_untyped_argument(mg_transaction *transaction, const json_t *value,
                             const ap_spelling *spelling, mg_error *error);

#endif
