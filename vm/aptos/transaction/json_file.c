/* Transactions from the Aptos CLI's --json-file. */
#include "vm/aptos/transaction/json_forms.h"

const json_t *ap_json_member(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

const char *ap_json_plain_text(const json_t *value) {
    const char *text = json_string_value(value);
    return text && strlen(text) == json_string_length(value) ? text : NULL;
}

bool ap_json_list(const json_t *object, const char *name, const json_t **list, mg_error *error) {
    *list = ap_json_member(object, name);
    return !*list || json_is_array(*list) ||
           error_set(error, MG_ERROR_FORMAT, "\"%s\" must be a list", name);
}

bool ap_json_type_arguments(mg_transaction *transaction, const json_t *root, const char *name,
                            const mg_address_names *names, mg_error *error) {
    const json_t *list;
    if (!ap_json_list(root, name, &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *type = ap_json_plain_text(json_array_get(list, i));
        if (!type)
            return error_set(error, MG_ERROR_FORMAT, "type argument %zu must be a string", i + 1);
        if (!mg_transaction_add_type_argument(transaction, type, names, error))
            return false;
    }
    return true;
}

static bool read_arguments(mg_transaction *transaction, const json_t *root,
                           const mg_address_names *names, mg_error *error) {
    const json_t *list;
    if (!ap_json_list(root, "args", &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *type = ap_json_plain_text(json_object_get(item, "type"));
        const json_t *value = json_object_get(item, "value");
        if (!type || !value)
            return error_set(error, MG_ERROR_FORMAT,
                             "argument %zu must be like {\"type\": \"u64\", \"value\": 5}", i + 1);
        if (!ap_add_json_argument(transaction, type, value, names, error))
            return error_context(error, "argument %zu (%.200s)", i + 1, type);
    }
    return true;
}

bool ap_json_number(const json_t *root, const char *name, uint64_t *number, bool *given,
                    mg_error *error) {
    const json_t *value = ap_json_member(root, name);
    if (given)
        *given = value != NULL;
    return !value || json_read_u64(value, number) ||
           error_set(error, MG_ERROR_FORMAT, "\"%s\" must be a whole number that fits in 64 bits",
                     name);
}

bool ap_json_address(const json_t *value, const char *name, const mg_address_names *names,
                     mg_address *address, mg_error *error) {
    if (!value)
        return true;
    if (!ap_json_plain_text(value))
        return error_set(error, MG_ERROR_FORMAT, "\"%s\" must be an address in quotes", name);
    return ap_parse_address(ap_json_plain_text(value), names, address, error) ||
           error_context(error, "\"%s\"", name);
}

static bool read_signers(mg_transaction *t, const json_t *root, const mg_address_names *names,
                         mg_error *error) {
    const json_t *payer = ap_json_member(root, "fee_payer");
    const json_t *multisig = ap_json_member(root, "multisig_address");
    const json_t *others;
    t->has_fee_payer = payer != NULL;
    t->is_multisig = multisig != NULL;
    if (!ap_json_address(ap_json_member(root, "sender"), "sender", names, &t->sender, error) ||
        !ap_json_address(payer, "fee_payer", names, &t->fee_payer.address, error) ||
        !ap_json_address(multisig, "multisig_address", names, &t->multisig_address, error) ||
        !ap_json_list(root, "secondary_signers", &others, error))
        return false;
    for (size_t i = 0; i < json_array_size(others); i++) {
        mg_signer signer = {0};
        if (!ap_json_address(json_array_get(others, i), "secondary_signers", names, &signer.address,
                             error) ||
            !mg_transaction_add_signer(t, signer, error))
            return false;
    }
    return true;
}

static bool read_parameters(mg_transaction *t, const json_t *root, mg_error *error) {
    return ap_json_number(root, "max_gas", &t->max_gas, NULL, error) &&
           ap_json_number(root, "gas_unit_price", &t->gas_unit_price, &t->has_gas_unit_price,
                          error) &&
           ap_json_number(root, "sequence_number", &t->sequence_number, &t->has_sequence_number,
                          error) &&
           ap_json_number(root, "nonce", &t->nonce, &t->is_orderless, error);
}

bool ap_read_cli_terms(mg_transaction *transaction, const json_t *root,
                       const mg_address_names *names, mg_error *error) {
    return read_signers(transaction, root, names, error) &&
           read_parameters(transaction, root, error);
}

/* A silently ignored spelling would make a call without its arguments. */
static bool check_spelling(const json_t *root, mg_error *error) {
    static const char *const mistakes[][2] = {
        {"functionId", "function_id"},  {"arguments", "args"},
        {"functionArguments", "args"},  {"type_arguments", "type_args"},
        {"typeArguments", "type_args"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (json_object_get(root, mistakes[i][0]) && !json_object_get(root, mistakes[i][1]))
            return error_set(error, MG_ERROR_FORMAT, "\"%s\" is spelled \"%s\" here",
                             mistakes[i][0], mistakes[i][1]);
    return true;
}

bool ap_read_cli_json(mg_transaction *transaction, const json_t *root,
                      const mg_address_names *names, mg_error *error) {
    if (!check_spelling(root, error))
        return false;
    if (transaction->kind != MG_PAYLOAD_SCRIPT) {
        const char *function_id = ap_json_plain_text(ap_json_member(root, "function_id"));
        if (!function_id)
            return error_set(error, MG_ERROR_FORMAT, "\"function_id\" is missing, or not a string");
        if (!ap_set_function(transaction, function_id, names, error))
            return false;
    }
    return ap_json_type_arguments(transaction, root, "type_args", names, error) &&
           read_arguments(transaction, root, names, error) &&
           ap_read_cli_terms(transaction, root, names, error);
}
