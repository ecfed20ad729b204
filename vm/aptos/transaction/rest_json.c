/* Transactions as the REST API, the explorer and the TypeScript SDK write them in JSON. */
#include "vm/aptos/transaction/json_forms.h"

#include "base/hex.h"

static bool has_type(const json_t *object, const char *type) {
    const char *text = json_string_value(json_object_get(object, "type"));
    return text && strcmp(text, type) == 0;
}

/* --- Payloads --- */

/* The first of two spellings that the object has; otherwise the first. */
static const char *either(const json_t *object, const char *rest_name, const char *sdk_name) {
    return !json_object_get(object, rest_name) && json_object_get(object, sdk_name) ? sdk_name
                                                                                    : rest_name;
}

static bool read_script(mg_transaction *t, const json_t *holder, mg_error *error) {
    const char *digits = ap_json_plain_text(json_object_get(holder, "bytecode"));
    if (!digits)
        return error_set(error, MG_ERROR_FORMAT, "a script's \"bytecode\" must be hex in quotes");
    buffer code = {0};
    bool ok = hex_read(digits, &code, error) && buffer_check(&code, error) &&
              ap_set_script(t, buffer_bytes(&code), error);
    buffer_free(&code);
    return ok || error_context(error, "\"bytecode\"");
}

static bool read_target(mg_transaction *t, const json_t *payload, const mg_address_names *names,
                        mg_error *error) {
    if (ap_json_member(payload, "code"))
        return read_script(t, ap_json_member(payload, "code"), error);
    if (ap_json_member(payload, "bytecode"))
        return read_script(t, payload, error);
    const char *function = ap_json_plain_text(json_object_get(payload, "function"));
    if (function)
        return ap_set_function(t, function, names, error);
    const char *type = ap_json_plain_text(json_object_get(payload, "type"));
    if (type && !has_type(payload, "entry_function_payload") &&
        !has_type(payload, "script_payload"))
        return error_set(error, MG_ERROR_UNSUPPORTED, "a payload of type \"%.100s\" cannot be run",
                         type);
    return error_set(error, MG_ERROR_FORMAT, "the payload has no \"function\" or \"code\"");
}

static bool read_call(mg_transaction *t, const json_t *payload, ap_spelling spelling,
                      mg_error *error) {
    if (json_object_get(payload, "args") || json_object_get(payload, "type_args"))
        return error_set(
            error, MG_ERROR_FORMAT,
            "\"function\" is spelled \"function_id\" beside \"args\" and \"type_args\"");
    const char *name = either(payload, "arguments", "functionArguments");
    if (strcmp(name, "arguments") != 0)
        spelling.notation = AP_NOTATION_SDK;
    const json_t *arguments;
    if (!read_target(t, payload, spelling.names, error) ||
        !ap_json_type_arguments(t, payload, either(payload, "type_arguments", "typeArguments"),
                                spelling.names, error) ||
        !ap_json_list(payload, name, &arguments, error))
        return false;
    for (size_t i = 0; i < json_array_size(arguments); i++)
        if (!ap_add_untyped_argument(t, json_array_get(arguments, i), &spelling, error))
            return error_context(error, "argument %zu", i + 1);
    return true;
}

static bool read_payload(mg_transaction *t, const json_t *payload, ap_spelling spelling,
                         mg_error *error) {
    if (!json_is_object(payload))
        return error_set(error, MG_ERROR_FORMAT, "the payload must be an object");
    const char *name = either(payload, "multisig_address", "multisigAddress");
    const json_t *multisig = ap_json_member(payload, name);
    t->is_multisig |= multisig != NULL;
    if (!ap_json_address(multisig, name, spelling.names, &t->multisig_address, error))
        return false;
    if (!has_type(payload, "multisig_payload"))
        return read_call(t, payload, spelling, error);
    if (!multisig)
        return error_set(error, MG_ERROR_FORMAT, "\"multisig_address\" is missing");
    const json_t *inner = ap_json_member(payload, "transaction_payload");
    t->kind = MG_PAYLOAD_EMPTY;
    return !inner || read_call(t, inner, spelling, error);
}

/* --- Signatures. Only who signs matters for gas, and whether a scheme has a surcharge. --- */

static mg_signature_scheme general_scheme(const json_t *signature, mg_signature_scheme plain) {
    const json_t *inner = json_object_get(signature, "signature");
    if (has_type(inner, "keyless"))
        return MG_SIGNATURE_KEYLESS;
    return has_type(inner, "slh_dsa_sha2_128s") ? MG_SIGNATURE_SLH_DSA : plain;
}

static bool read_scheme(mg_transaction *t, const json_t *signature, mg_signature_scheme *scheme,
                        mg_error *error) {
    const json_t *several = json_object_get(signature, "signatures");
    if (json_object_get(signature, "function_info") ||
        has_type(signature, "abstraction_signature") || has_type(signature, "abstract_signature"))
        return ap_add_assumption(t, error,
                                 "an abstracted account signs as a plain one, so its own "
                                 "authentication is not charged: give the transaction in BCS");
    if (has_type(signature, "multi_ed25519_signature"))
        *scheme = MG_SIGNATURE_MULTI_ED25519;
    else if (several)
        *scheme = MG_SIGNATURE_MULTI_KEY;
    else if (json_is_object(json_object_get(signature, "public_key")))
        *scheme = general_scheme(signature, MG_SIGNATURE_SINGLE_KEY);
    for (size_t i = 0; i < json_array_size(several); i++)
        *scheme = general_scheme(json_array_get(several, i), *scheme);
    return true;
}

static bool read_secondary_signers(mg_transaction *t, const json_t *holder,
                                   const json_t *signatures, mg_error *error) {
    const char *name = "secondary_signer_addresses";
    const json_t *addresses;
    if (!ap_json_list(holder, name, &addresses, error))
        return false;
    for (size_t i = 0; i < json_array_size(addresses); i++) {
        mg_signer signer = {0};
        if (!ap_json_address(json_array_get(addresses, i), name, NULL, &signer.address, error) ||
            !read_scheme(t, json_array_get(signatures, i), &signer.scheme, error) ||
            !mg_transaction_add_signer(t, signer, error))
            return false;
    }
    return true;
}

static bool read_signature(mg_transaction *t, const json_t *signature, mg_error *error) {
    const json_t *sender = json_object_get(signature, "sender");
    if (!sender)
        return read_scheme(t, signature, &t->sender_scheme, error);
    const json_t *payer = ap_json_member(signature, "fee_payer_address");
    t->has_fee_payer |= payer != NULL;
    return read_scheme(t, sender, &t->sender_scheme, error) &&
           read_secondary_signers(t, signature, json_object_get(signature, "secondary_signers"),
                                  error) &&
           ap_json_address(payer, "fee_payer_address", NULL, &t->fee_payer.address, error) &&
           read_scheme(t, json_object_get(signature, "fee_payer_signer"), &t->fee_payer.scheme,
                       error);
}

/* --- Whole transactions --- */

/* What the TypeScript SDK's transaction.build.simple takes beside "sender" and "data". */
static bool read_sdk_options(mg_transaction *t, const json_t *options, mg_error *error) {
    return !options ||
           (ap_json_number(options, "maxGasAmount", &t->max_gas, NULL, error) &&
            ap_json_number(options, "gasUnitPrice", &t->gas_unit_price, &t->has_gas_unit_price,
                           error) &&
            ap_json_number(options, "replayProtectionNonce", &t->nonce, &t->is_orderless, error));
}

static bool read_terms(mg_transaction *t, const json_t *root, mg_error *error) {
    bool has_nonce;
    if (!ap_json_number(root, "replay_protection_nonce", &t->nonce, &has_nonce, error))
        return false;
    t->is_orderless |= has_nonce;
    return ap_json_number(root, "max_gas_amount", &t->max_gas, NULL, error) &&
           ap_json_number(root, "expiration_timestamp_secs", &t->expiration, NULL, error) &&
           read_sdk_options(t, ap_json_member(root, "options"), error) &&
           read_signature(t, json_object_get(root, "signature"), error);
}

static const json_t *payload_of(const json_t *root) {
    const json_t *data = json_object_get(root, "data");
    if (json_object_get(root, "payload"))
        return json_object_get(root, "payload");
    return json_object_get(data, "function") || json_object_get(data, "bytecode") ? data : root;
}

bool ap_is_rest_json(const json_t *root) {
    return !json_object_get(root, "function_id") &&
           (payload_of(root) != root || json_object_get(root, "function") ||
            json_object_get(root, "type") || json_object_get(root, "code") ||
            json_object_get(root, "bytecode"));
}

static bool check_kind(const json_t *root, mg_error *error) {
    const char *type = ap_json_plain_text(json_object_get(root, "type"));
    return !type || !strstr(type, "_transaction") || has_type(root, "user_transaction") ||
           has_type(root, "pending_transaction") ||
           error_set(error, MG_ERROR_UNSUPPORTED,
                     "this is a %.100s: only a user's transaction pays gas", type);
}

bool ap_read_rest_json(mg_transaction *transaction, const json_t *root, mg_notation notation,
                       const mg_address_names *names, mg_error *error) {
    ap_spelling spelling = {notation == MG_NOTATION_NODE ? AP_NOTATION_NODE : AP_NOTATION_EXPLORER,
                            names};
    return check_kind(root, error) && ap_read_cli_terms(transaction, root, names, error) &&
           read_payload(transaction, payload_of(root), spelling, error) &&
           read_terms(transaction, root, error);
}
