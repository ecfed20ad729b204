/* Telling which form a transaction was given in, and handing it to that form's reader. */
#include "vm/aptos/transaction/json_forms.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/hex.h"
#include "vm/aptos/transaction/wire.h"

static const char blanks[] = " \t\r\n";

/* These were for the state that it was first sent to. None of them changes its size. */
static void leave_terms_to_chain(mg_transaction *t) {
    t->has_sequence_number = false;
    t->sequence_number = t->expiration = t->chain_id = 0;
}

/* --- BCS --- */

/* An abstracted account's signature is input to its Move code, so that transaction stays whole. */
static bool is_abstracted(const mg_transaction *t) {
    bool found = t->sender_scheme == MG_SIGNATURE_ABSTRACTED ||
                 (t->has_fee_payer && t->fee_payer.scheme == MG_SIGNATURE_ABSTRACTED);
    for (size_t i = 0; i < t->secondary_signer_count; i++)
        found |= t->secondary_signers[i].scheme == MG_SIGNATURE_ABSTRACTED;
    return found;
}

static mg_transaction *from_bcs(mg_bytes bytes, mg_notation notation, mg_error *error) {
    mg_error fault;
    mg_transaction *t = ap_decode_unsigned(bytes, &fault);
    if (!t && fault.code == MG_ERROR_MEMORY)
        return ap_finish_transaction(NULL, error_copy(error, &fault));
    if (!t)
        t = mg_transaction_decode(bytes, NULL, error);
    if (t && notation != MG_NOTATION_NODE && !is_abstracted(t)) {
        t->signed_bytes = (mg_bytes){0};
        leave_terms_to_chain(t);
    }
    return t;
}

/* Blanks may break the digits into lines. */
static mg_transaction *from_hex(mg_bytes text, mg_notation notation, mg_error *error) {
    buffer digits = {0};
    buffer bytes = {0};
    for (size_t i = 0; i < text.size; i++)
        if (!text.data[i] || !strchr(blanks, text.data[i]))
            buffer_byte(&digits, text.data[i] ? text.data[i] : '?');
    const char *joined = buffer_string(&digits);
    bool ok = buffer_check(&digits, error) &&
              (hex_read(joined, &bytes, error) ||
               error_context(error, "neither JSON nor a transaction in hex")) &&
              buffer_check(&bytes, error);
    mg_transaction *t = ok ? from_bcs(buffer_bytes(&bytes), notation, error) : NULL;
    buffer_free(&digits);
    buffer_free(&bytes);
    return t;
}

/* --- JSON --- */

static bool read_object(mg_transaction *t, const json_t *root, mg_notation notation,
                        const mg_address_names *names, mg_error *error) {
    if (!json_is_object(root))
        return error_set(error, MG_ERROR_FORMAT,
                         "expected an object with \"function_id\", \"type_args\" and \"args\", or "
                         "one transaction or payload as the REST API writes it");
    if (t->kind == MG_PAYLOAD_SCRIPT || !ap_is_rest_json(root))
        return ap_read_cli_json(t, root, names, error);
    if (!ap_read_rest_json(t, root, notation, names, error))
        return false;
    if (notation != MG_NOTATION_NODE && json_object_get(root, "payload"))
        leave_terms_to_chain(t);
    return true;
}

static mg_transaction *from_json(mg_bytes text, mg_bytes script, mg_notation notation,
                                 const mg_address_names *names, mg_error *error) {
    json_t *whole = json_parse(text, error);
    if (!whole)
        return NULL;
    /* A simulation's reply is a list of one transaction. */
    json_t *root = json_array_size(whole) == 1 && ap_is_rest_json(json_array_get(whole, 0))
                       ? json_array_get(whole, 0)
                       : whole;
    mg_transaction *t;
    if (json_is_string(root) && script.size == 0) {
        t = from_hex((mg_bytes){(const uint8_t *)json_string_value(root), json_string_length(root)},
                     notation, error);
    } else {
        t = ap_new_transaction(error);
        t = ap_finish_transaction(t, t && (script.size == 0 || ap_set_script(t, script, error)) &&
                                         read_object(t, root, notation, names, error));
    }
    json_decref(whole);
    return t;
}

static bool check_size(mg_bytes input, mg_error *error) {
    return input.size <= AP_MAX_TRANSACTION_FILE ||
           error_set(error, MG_ERROR_LIMIT, "a transaction's JSON is longer than %d bytes",
                     AP_MAX_TRANSACTION_FILE);
}

mg_transaction *mg_transaction_from_json(mg_bytes json, mg_bytes script,
                                         const mg_address_names *names, mg_error *error) {
    return check_size(json, error) ? from_json(json, script, MG_NOTATION_LOOSE, names, error)
                                   : NULL;
}

/* --- Any form --- */

/* BCS is never text, since its 64-bit numbers hold zero bytes. Read as UTF-16, they still do. */
static bool looks_like_text(const buffer *decoded) {
    return decoded->size == 0 || !memchr(decoded->data, '\0', decoded->size);
}

/* Whether bytes that are no transaction were meant as JSON, in an encoding that we do not read. */
static bool starts_like_json(mg_bytes input) {
    return input.size > 1 && (input.data[0] == '{' || input.data[1] == '{' ||
                              (input.data[0] >= 0xFE && input.data[1] >= 0xFE) ||
                              !memchr(input.data, '\0', input.size));
}

mg_transaction *mg_transaction_parse(mg_bytes input, mg_notation notation,
                                     const mg_address_names *names, mg_error *error) {
    if (!check_size(input, error))
        return NULL;
    buffer text = {0};
    mg_transaction *t = NULL;
    if (text_decode(input, &text, NULL) && looks_like_text(&text)) {
        const char *first = buffer_string(&text);
        first += strspn(first, blanks);
        if (buffer_check(&text, error))
            t = hex_digit(*first) >= 0
                    ? from_hex(buffer_bytes(&text), notation, error)
                    : from_json(buffer_bytes(&text), (mg_bytes){0}, notation, names, error);
    } else if (!text.failed || error_memory(error)) {
        t = from_bcs(input, notation, error);
        if (!t && starts_like_json(input))
            t = from_json(input, (mg_bytes){0}, notation, names, error);
    }
    buffer_free(&text);
    return t;
}

static mg_transaction *from_script_file(const char *path, buffer *script, mg_error *error) {
    if (!file_read(path, AP_MAX_TRANSACTION_FILE, script, error))
        return NULL;
    mg_transaction *t = mg_transaction_script(buffer_bytes(script), NULL, NULL, NULL, error);
    if (!t)
        error_fill_context(error, "%s", path);
    return t;
}

mg_transaction *mg_transaction_from_files(const char *json_path, const char *script_path,
                                          const mg_address_names *names, mg_error *error) {
    if (!json_path && !script_path)
        return ap_finish_transaction(NULL, error_set(error, MG_ERROR_ARGUMENT, "no file is named"));
    buffer script = {0};
    buffer input = {0};
    mg_transaction *t = script_path ? from_script_file(script_path, &script, error) : NULL;
    if (json_path && (t || !script_path)) {
        mg_transaction_free(t);
        t = NULL;
        if (file_read(json_path, AP_MAX_TRANSACTION_FILE, &input, error)) {
            mg_bytes bytes = buffer_bytes(&input);
            t = script_path ? mg_transaction_from_json(bytes, buffer_bytes(&script), names, error)
                            : mg_transaction_parse(bytes, MG_NOTATION_LOOSE, names, error);
            if (!t)
                error_fill_context(error, "%s", json_path);
        }
    }
    buffer_free(&script);
    buffer_free(&input);
    return t;
}
