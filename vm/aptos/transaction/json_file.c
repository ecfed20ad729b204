/* Transactions from the Aptos CLI's --json-file. */
#include "vm/aptos/transaction/json_value.h"

#include "base/file.h"

/* A member that is present and not null. */
static const json_t *member(const json_t *object, const char *name) {
    const json_t *value = json_object_get(object, name);
    return json_is_null(value) ? NULL : value;
}

/* NULL unless it is a string without a NUL in it. */
static const char *plain_text(const json_t *value) {
    const char *text = json_string_value(value);
    return text && strlen(text) == json_string_length(value) ? text : NULL;
}

static bool read_list(const json_t *object, const char *name, const json_t **list,
                      mg_error *error) {
    *list = member(object, name);
    return !*list || json_is_array(*list) ||
           error_set(error, MG_ERROR_FORMAT, "\"%s\" must be a list", name);
}

static bool read_type_arguments(mg_transaction *transaction, const json_t *root,
                                const mg_address_names *names, mg_error *error) {
    const json_t *list;
    if (!read_list(root, "type_args", &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *type = plain_text(json_array_get(list, i));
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
    if (!read_list(root, "args", &list, error))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const char *type = plain_text(json_object_get(item, "type"));
        const json_t *value = json_object_get(item, "value");
        if (!type || !value)
            return error_set(error, MG_ERROR_FORMAT,
                             "argument %zu must be like {\"type\": \"u64\", \"value\": 5}", i + 1);
        if (!ap_add_json_argument(transaction, type, value, names, error))
            return error_context(error, "argument %zu (%.200s)", i + 1, type);
    }
    return true;
}

/* `given` may be NULL. */
static bool read_number(const json_t *root, const char *name, uint64_t *number, bool *given,
                        mg_error *error) {
    const json_t *value = member(root, name);
    if (given)
        *given = value != NULL;
    return !value || json_read_u64(value, number) ||
           error_set(error, MG_ERROR_FORMAT, "\"%s\" must be a whole number that fits in 64 bits",
                     name);
}

static bool read_address(const json_t *value, const char *name, const mg_address_names *names,
                         mg_address *address, mg_error *error) {
    if (!value)
        return true;
    if (!plain_text(value))
        return error_set(error, MG_ERROR_FORMAT, "\"%s\" must be an address in quotes", name);
    return ap_parse_address(plain_text(value), names, address, error) ||
           error_context(error, "\"%s\"", name);
}

static bool read_signers(mg_transaction *t, const json_t *root, const mg_address_names *names,
                         mg_error *error) {
    const json_t *payer = member(root, "fee_payer");
    const json_t *multisig = member(root, "multisig_address");
    const json_t *others;
    t->has_fee_payer = payer != NULL;
    t->is_multisig = multisig != NULL;
    if (!read_address(member(root, "sender"), "sender", names, &t->sender, error) ||
        !read_address(payer, "fee_payer", names, &t->fee_payer.address, error) ||
        !read_address(multisig, "multisig_address", names, &t->multisig_address, error) ||
        !read_list(root, "secondary_signers", &others, error))
        return false;
    for (size_t i = 0; i < json_array_size(others); i++) {
        mg_signer signer = {0};
        if (!read_address(json_array_get(others, i), "secondary_signers", names, &signer.address,
                          error) ||
            !mg_transaction_add_signer(t, signer, error))
            return false;
    }
    return true;
}

static bool read_parameters(mg_transaction *t, const json_t *root, mg_error *error) {
    return read_number(root, "max_gas", &t->max_gas, NULL, error) &&
           read_number(root, "gas_unit_price", &t->gas_unit_price, &t->has_gas_unit_price, error) &&
           read_number(root, "sequence_number", &t->sequence_number, &t->has_sequence_number,
                       error) &&
           read_number(root, "nonce", &t->nonce, &t->is_orderless, error);
}

/* A silently ignored spelling would make a call without its arguments. */
static bool check_spelling(const json_t *root, mg_error *error) {
    static const char *const mistakes[][2] = {
        {"function", "function_id"},     {"functionId", "function_id"},
        {"arguments", "args"},           {"functionArguments", "args"},
        {"type_arguments", "type_args"}, {"typeArguments", "type_args"},
    };
    if (!json_is_object(root))
        return error_set(error, MG_ERROR_FORMAT,
                         "expected an object with \"function_id\", \"type_args\" and \"args\"");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (json_object_get(root, mistakes[i][0]) && !json_object_get(root, mistakes[i][1]))
            return error_set(error, MG_ERROR_FORMAT, "\"%s\" is spelled \"%s\" here",
                             mistakes[i][0], mistakes[i][1]);
    return true;
}

static bool read_root(mg_transaction *transaction, const json_t *root,
                      const mg_address_names *names, mg_error *error) {
    if (!check_spelling(root, error))
        return false;
    if (transaction->kind != MG_PAYLOAD_SCRIPT) {
        const char *function_id = plain_text(member(root, "function_id"));
        if (!function_id)
            return error_set(error, MG_ERROR_FORMAT, "\"function_id\" is missing, or not a string");
        if (!ap_set_function(transaction, function_id, names, error))
            return false;
    }
    return read_type_arguments(transaction, root, names, error) &&
           read_arguments(transaction, root, names, error) &&
           read_signers(transaction, root, names, error) &&
           read_parameters(transaction, root, error);
}

mg_transaction *mg_transaction_from_json(mg_bytes json, mg_bytes script,
                                         const mg_address_names *names, mg_error *error) {
    if (json.size > AP_MAX_TRANSACTION_FILE) {
        error_fill(error, MG_ERROR_LIMIT, "a transaction's JSON is longer than %d bytes",
                   AP_MAX_TRANSACTION_FILE);
        return NULL;
    }
    json_t *root = json_parse(json, error);
    mg_transaction *transaction = root ? ap_new_transaction(error) : NULL;
    bool ok = transaction && (script.size == 0 || ap_set_script(transaction, script, error)) &&
              read_root(transaction, root, names, error);
    json_decref(root);
    return ap_finish_transaction(transaction, ok);
}

static bool read_script_file(mg_transaction *transaction, const char *path, mg_error *error) {
    buffer script = {0};
    bool ok = file_read(path, AP_MAX_TRANSACTION_FILE, &script, error) &&
              (ap_set_script(transaction, buffer_bytes(&script), error) ||
               error_context(error, "%s", path));
    buffer_free(&script);
    return ok;
}

static bool read_json_file(mg_transaction *transaction, const char *path,
                           const mg_address_names *names, mg_error *error) {
    json_t *root = json_read_file(path, AP_MAX_TRANSACTION_FILE, error);
    bool ok =
        root && (read_root(transaction, root, names, error) || error_context(error, "%s", path));
    json_decref(root);
    return ok;
}

mg_transaction *mg_transaction_from_files(const char *json_path, const char *script_path,
                                          const mg_address_names *names, mg_error *error) {
    mg_transaction *transaction = ap_new_transaction(error);
    bool ok =
        transaction &&
        (json_path || script_path || error_set(error, MG_ERROR_ARGUMENT, "no file is named")) &&
        (!script_path || read_script_file(transaction, script_path, error)) &&
        (!json_path || read_json_file(transaction, json_path, names, error));
    return ap_finish_transaction(transaction, ok);
}
