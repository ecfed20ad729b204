#include "vm/aptos/transaction/builder.h"

#include "base/hex.h"
#include "vm/move/tag.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct owned_transaction {
    mg_transaction transaction;
    struct mg_transaction_memory memory;
} owned_transaction;

mg_transaction *ap_new_transaction(mg_error *error) {
    owned_transaction *owned = calloc(1, sizeof *owned);
    if (!owned) {
        error_memory(error);
        return NULL;
    }
    owned->transaction = (mg_transaction){.module = "", .function = "", .memory = &owned->memory};
    return &owned->transaction;
}

void mg_transaction_free(mg_transaction *transaction) {
    if (!transaction)
        return;
    arena_free(&((owned_transaction *)transaction)->memory.pool);
    free(transaction);
}

mg_transaction *ap_finish_transaction(mg_transaction *transaction, bool ok) {
    if (ok)
        return transaction;
    mg_transaction_free(transaction);
    return NULL;
}

bool ap_parse_address(const char *text, const mg_address_names *names, mg_address *address,
                      mg_error *error) {
    bool may_be_name = names && names->resolve && strncmp(text, "0x", 2) != 0;
    if (may_be_name && names->resolve(names->user, text, address))
        return true;
    if (mg_address_parse(text, address, error))
        return true;
    return may_be_name && error_set(error, MG_ERROR_ARGUMENT,
                                    "\"%.100s\" is neither an address nor a known name", text);
}

bool ap_parse_type(const char *text, const mg_address_names *names, buffer *tag, mg_error *error) {
    size_t start = tag->size;
    if (!tag_parse_named(text, names ? names->resolve : NULL, names ? names->user : NULL, tag,
                         error))
        return false;
    bcs_reader in = bcs_open((mg_bytes){tag->data + start, tag->size - start});
    tag_read(&in, TAG_CHAIN_NESTING);
    return !in.problem ||
           error_set(error, MG_ERROR_LIMIT, "type \"%.300s\" is nested more than %d deep", text,
                     TAG_CHAIN_NESTING);
}

char *mg_type_resolve(const char *type, const mg_address_names *names, mg_error *error) {
    buffer tag = {0};
    buffer text = {0};
    if (tag_parse_named(type, names ? names->resolve : NULL, names ? names->user : NULL, &tag,
                        error)) {
        tag_format(&text, buffer_bytes(&tag));
        buffer_byte(&text, '\0');
    }
    if (!buffer_check(&text, error))
        buffer_free(&text);
    buffer_free(&tag);
    return (char *)text.data;
}

bool ap_is_editable(const mg_transaction *transaction, mg_error *error) {
    return transaction->memory ||
           error_set(error, MG_ERROR_ARGUMENT, "the transaction was not made by this library");
}

/* A copy of a short list with one more item at its end. */
static void *appended(mg_transaction *transaction, const void *items, size_t count,
                      const void *item, size_t item_size, mg_error *error) {
    if (count >= AP_MAX_ARGUMENTS) {
        error_fill(error, MG_ERROR_LIMIT, "a transaction takes no more than %d", AP_MAX_ARGUMENTS);
        return NULL;
    }
    uint8_t *longer = arena_array(&transaction->memory->pool, count + 1, item_size);
    if (!longer) {
        error_memory(error);
        return NULL;
    }
    if (count > 0)
        memcpy(longer, items, count * item_size);
    memcpy(longer + count * item_size, item, item_size);
    return longer;
}

static bool keep_bytes(mg_transaction *transaction, mg_bytes *bytes, mg_error *error) {
    bytes->data = arena_copy(&transaction->memory->pool, bytes->data, bytes->size);
    return bytes->data || error_memory(error);
}

static bool keep_text(mg_transaction *transaction, const char **text, mg_error *error) {
    if (!*text)
        return true;
    *text = arena_string(&transaction->memory->pool, *text);
    return *text || error_memory(error);
}

bool ap_add_argument(mg_transaction *transaction, mg_argument argument, mg_error *error) {
    if (!ap_is_editable(transaction, error) || !keep_bytes(transaction, &argument.value, error) ||
        !keep_text(transaction, &argument.type, error) ||
        !keep_text(transaction, &argument.json, error))
        return false;
    mg_argument *all = appended(transaction, transaction->arguments, transaction->argument_count,
                                &argument, sizeof argument, error);
    if (!all)
        return false;
    transaction->arguments = all;
    transaction->argument_count++;
    return true;
}

bool mg_transaction_add_bcs_argument(mg_transaction *transaction, mg_bytes value, mg_error *error) {
    return ap_add_argument(transaction, (mg_argument){.value = value}, error) ||
           error_context(error, "argument %zu", transaction->argument_count + 1);
}

bool mg_transaction_add_type_argument(mg_transaction *transaction, const char *type,
                                      const mg_address_names *names, mg_error *error) {
    buffer parsed = {0};
    bool ok = ap_is_editable(transaction, error) && ap_parse_type(type, names, &parsed, error);
    mg_bytes tag = buffer_bytes(&parsed);
    mg_bytes *all = NULL;
    if (ok && keep_bytes(transaction, &tag, error))
        all = appended(transaction, transaction->type_arguments, transaction->type_argument_count,
                       &tag, sizeof tag, error);
    buffer_free(&parsed);
    if (!all)
        return error_context(error, "type argument %zu", transaction->type_argument_count + 1);
    transaction->type_arguments = all;
    transaction->type_argument_count++;
    return true;
}

bool mg_transaction_add_signer(mg_transaction *transaction, mg_signer signer, mg_error *error) {
    if (!ap_is_editable(transaction, error))
        return false;
    mg_signer *all = appended(transaction, transaction->secondary_signers,
                              transaction->secondary_signer_count, &signer, sizeof signer, error);
    if (!all)
        return error_context(error, "secondary signer %zu",
                             transaction->secondary_signer_count + 1);
    transaction->secondary_signers = all;
    transaction->secondary_signer_count++;
    return true;
}

bool ap_add_assumption(mg_transaction *transaction, mg_error *error, const char *format, ...) {
    char line[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *text = line;
    if (!keep_text(transaction, &text, error))
        return false;
    const void *all =
        appended(transaction, (const void *)transaction->assumptions, transaction->assumption_count,
                 (const void *)&text, sizeof text, error);
    if (!all)
        return false;
    transaction->assumptions = (const char *const *)all;
    transaction->assumption_count++;
    return true;
}

bool mg_transaction_assume(mg_transaction *transaction, const char *assumption, mg_error *error) {
    return ap_is_editable(transaction, error) &&
           ap_add_assumption(transaction, error, "%s", assumption);
}

/* Ends `text` at its first "::" and returns what follows; NULL if there is none. */
static char *split_at_colons(char *text) {
    char *colons = text ? strstr(text, "::") : NULL;
    if (!colons)
        return NULL;
    *colons = '\0';
    return colons + 2;
}

bool ap_set_function(mg_transaction *transaction, const char *function_id,
                     const mg_address_names *names, mg_error *error) {
    char *address = arena_string(&transaction->memory->pool, function_id);
    if (!address)
        return error_memory(error);
    char *module = split_at_colons(address);
    char *function = split_at_colons(module);
    if (!function || !tag_is_identifier(text_bytes(module)) ||
        !tag_is_identifier(text_bytes(function)))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "function id \"%.300s\" is not of the form ADDRESS::MODULE::FUNCTION%s",
                         function_id,
                         strchr(function_id, '<') ? ": type arguments are given apart" : "");
    transaction->kind = MG_PAYLOAD_ENTRY_FUNCTION;
    transaction->module = module;
    transaction->function = function;
    return ap_parse_address(address, names, &transaction->module_address, error) ||
           error_context(error, "function id \"%.300s\"", function_id);
}

bool ap_set_script(mg_transaction *transaction, mg_bytes bytecode, mg_error *error) {
    static const uint8_t magic[] = {0xA1, 0x1C, 0xEB, 0x0B};
    if (bytecode.size < sizeof magic || memcmp(bytecode.data, magic, sizeof magic) != 0)
        return error_set(error, MG_ERROR_FORMAT,
                         "not a compiled Move script: `aptos move compile-script` makes one");
    transaction->kind = MG_PAYLOAD_SCRIPT;
    transaction->script = bytecode;
    return keep_bytes(transaction, &transaction->script, error);
}

static bool add_lists(mg_transaction *transaction, const char *const *type_arguments,
                      const char *const *arguments, const mg_address_names *names,
                      mg_error *error) {
    for (; type_arguments && *type_arguments; type_arguments++)
        if (!mg_transaction_add_type_argument(transaction, *type_arguments, names, error))
            return false;
    for (; arguments && *arguments; arguments++)
        if (!mg_transaction_add_argument(transaction, *arguments, names, error))
            return false;
    return true;
}

mg_transaction *mg_transaction_call(const char *function_id, const char *const *type_arguments,
                                    const char *const *arguments, const mg_address_names *names,
                                    mg_error *error) {
    mg_transaction *call = ap_new_transaction(error);
    return ap_finish_transaction(call,
                                 call && ap_set_function(call, function_id, names, error) &&
                                     add_lists(call, type_arguments, arguments, names, error));
}

mg_transaction *mg_transaction_script(mg_bytes bytecode, const char *const *type_arguments,
                                      const char *const *arguments, const mg_address_names *names,
                                      mg_error *error) {
    mg_transaction *run = ap_new_transaction(error);
    return ap_finish_transaction(run, run && ap_set_script(run, bytecode, error) &&
                                          add_lists(run, type_arguments, arguments, names, error));
}

mg_transaction *mg_transaction_stored(mg_error *error) {
    mg_transaction *run = ap_new_transaction(error);
    if (run) {
        run->kind = MG_PAYLOAD_EMPTY;
        run->is_multisig = true;
    }
    return run;
}

void ap_write_transaction_name(buffer *out, const mg_transaction *transaction) {
    if (transaction->kind != MG_PAYLOAD_ENTRY_FUNCTION) {
        buffer_text(out, transaction->kind == MG_PAYLOAD_SCRIPT ? "<script>" : "<stored payload>");
        return;
    }
    address_write(out, &transaction->module_address);
    buffer_text(out, "::");
    buffer_text(out, transaction->module);
    buffer_text(out, "::");
    buffer_text(out, transaction->function);
    for (size_t i = 0; i < transaction->type_argument_count; i++) {
        buffer_text(out, i == 0 ? "<" : ", ");
        tag_format(out, transaction->type_arguments[i]);
    }
    if (transaction->type_argument_count > 0)
        buffer_byte(out, '>');
}

char *mg_transaction_name(const mg_transaction *transaction, mg_error *error) {
    buffer name = {0};
    ap_write_transaction_name(&name, transaction);
    buffer_byte(&name, '\0');
    if (!buffer_check(&name, error))
        buffer_free(&name);
    return (char *)name.data;
}
