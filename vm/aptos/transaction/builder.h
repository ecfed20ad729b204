/* Making transactions: what the builders, the decoder and packages share. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_BUILDER_H
#define MOVEGAS_VM_APTOS_TRANSACTION_BUILDER_H

#include "vm/aptos/transaction/transaction.h"

enum {
    AP_MAX_ARGUMENTS = 256, /* of each kind that is added one by one: values, types, signers */
    AP_MAX_TRANSACTION_FILE = 16 << 20,
};

typedef struct ap_kept_name {
    const char *name;
    mg_address address;
    const struct ap_kept_name *next;
} ap_kept_name;

struct mg_transaction_memory {
    arena pool;
    const ap_kept_name *names; /* that the arguments which are still JSON may use */
};

mg_transaction *ap_new_transaction(mg_error *error);
/* Returns the transaction if `ok`; otherwise frees it and returns NULL. */
mg_transaction *ap_finish_transaction(mg_transaction *transaction, bool ok);

/* These copy what they are given. */
bool ap_set_function(mg_transaction *transaction, const char *function_id,
                     const mg_address_names *names, mg_error *error);
bool ap_set_script(mg_transaction *transaction, mg_bytes bytecode, mg_error *error);
bool ap_add_argument(mg_transaction *transaction, mg_argument argument, mg_error *error);
bool ap_add_assumption(mg_transaction *transaction, mg_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Hex digits, or one of `names`. */
bool ap_parse_address(const char *text, const mg_address_names *names, mg_address *address,
                      mg_error *error);
/* Appends a type tag that a transaction can carry. */
bool ap_parse_type(const char *text, const mg_address_names *names, buffer *tag, mg_error *error);

#endif
