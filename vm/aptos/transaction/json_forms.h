/* The forms that a transaction has in JSON, and what their readers share. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_JSON_FORMS_H
#define MOVEGAS_VM_APTOS_TRANSACTION_JSON_FORMS_H

#include "vm/aptos/transaction/json_value.h"

/* --- json_file.c --- */

/* The Aptos CLI's --json-file. If the transaction is a script already, it names no function. */
bool ap_read_cli_json(mg_transaction *transaction, const json_t *root,
                      const mg_address_names *names, mg_error *error);
/* Only the members that say who signs and on what terms. */
bool ap_read_cli_terms(mg_transaction *transaction, const json_t *root,
                       const mg_address_names *names, mg_error *error);

/* NULL if the member is absent or null. The functions after it take that as success. */
const json_t *ap_json_member(const json_t *object, const char *name);
bool ap_json_list(const json_t *object, const char *name, const json_t **list, mg_error *error);
bool ap_json_type_arguments(mg_transaction *transaction, const json_t *root, const char *name,
                            const mg_address_names *names, mg_error *error);
/* `given` may be NULL. */
bool ap_json_number(const json_t *root, const char *name, uint64_t *number, bool *given,
                    mg_error *error);
/* `name` is for the error. */
bool ap_json_address(const json_t *value, const char *name, const mg_address_names *names,
                     mg_address *address, mg_error *error);
/* NULL unless it is a string without a NUL in it. */
const char *ap_json_plain_text(const json_t *value);

/* --- rest_json.c --- */

bool ap_is_rest_json(const json_t *root);
bool ap_read_rest_json(mg_transaction *transaction, const json_t *root, mg_notation notation,
                       const mg_address_names *names, mg_error *error);

#endif
