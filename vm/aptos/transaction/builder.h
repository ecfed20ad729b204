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

/* Who wrote a JSON value. That decides what is taken, and how a string fills a vector<u8>. */
typedef enum ap_notation {
    AP_NOTATION_CLI,      /* an argument with its type beside it, as the Aptos CLI takes it */
    AP_NOTATION_NODE,     /* MG_NOTATION_NODE */
    AP_NOTATION_LOOSE,    /* MG_NOTATION_LOOSE */
    AP_NOTATION_EXPLORER, /* as the last, but a string of bytes is always hex */
    AP_NOTATION_SDK,      /* as the last, but it is always text, as in the TypeScript SDK */
} ap_notation;

static inline ap_notation ap_notation_of(mg_notation notation) {
    return notation == MG_NOTATION_NODE ? AP_NOTATION_NODE : AP_NOTATION_LOOSE;
}

struct mg_transaction_memory {
    arena pool;
    const ap_kept_name *names; /* that the arguments which are still JSON may use */
    ap_notation notation;      /* of those among them that have no type */
    mg_bytes limits_request;   /* as in ap_envelope */
    bool is_versioned_payload; /* it was decoded from that form, and keeps it for its size */
};

mg_transaction *ap_new_transaction(mg_error *error);
/* Returns the transaction if `ok`; otherwise frees it and returns NULL. */
mg_transaction *ap_finish_transaction(mg_transaction *transaction, bool ok);

/* Whether the library made it, so that it has memory of its own. */
bool ap_is_editable(const mg_transaction *transaction, mg_error *error);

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
