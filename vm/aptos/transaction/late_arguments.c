/* Arguments that stay JSON until a chain is at hand: those without a type, which the function's
 * signature gives, and structs, whose fields their modules give. */
#include "vm/aptos/transaction/json_value.h"

#include "vm/aptos/transaction/signature.h"
#include "vm/move/vm.h"

#include <stdlib.h>

/* --- Adding --- */

static bool find_kept_name(void *user, const char *name, mg_address *address) {
    const struct mg_transaction_memory *memory = user;
    const ap_kept_name *kept = memory ? memory->names : NULL;
    while (kept && strcmp(kept->name, name) != 0)
        kept = kept->next;
    if (kept)
        *address = kept->address;
    return kept != NULL;
}

static bool keep_name(struct mg_transaction_memory *memory, const char *text,
                      const mg_address_names *names) {
    mg_address address;
    if (strncmp(text, "0x", 2) == 0 || find_kept_name(memory, text, &address) ||
        !names->resolve(names->user, text, &address))
        return true;
    ap_kept_name *kept = arena_new(&memory->pool, ap_kept_name, 1);
    const char *name = arena_string(&memory->pool, text);
    if (!kept || !name)
        return false;
    *kept = (ap_kept_name){name, address, memory->names};
    memory->names = kept;
    return true;
}

/* A level of a value takes up to two of JSON: a variant, and its fields. */
static bool keep_names_in(struct mg_transaction_memory *memory, json_t *value, unsigned depth,
                          const mg_address_names *names) {
    if (json_is_string(value))
        return keep_name(memory, json_string_value(value), names);
    bool ok = true;
    if (depth > 2 * AP_MAX_VALUE_DEPTH)
        return ok;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = keep_names_in(memory, json_array_get(value, i), depth + 1, names);
    for (void *at = json_object_iter(value); ok && at; at = json_object_iter_next(value, at))
        ok = keep_names_in(memory, json_object_iter_value(at), depth + 1, names);
    return ok;
}

bool ap_keep_names(mg_transaction *transaction, const json_t *value, const mg_address_names *names,
                   mg_error *error) {
    return !names || !names->resolve ||
           keep_names_in(transaction->memory, (json_t *)value, 0, names) || error_memory(error);
}

bool ap_add_untyped_argument(mg_transaction *transaction, const json_t *value,
                             const ap_spelling *spelling, mg_error *error) {
    char *json = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    bool ok = (json || error_memory(error)) &&
              ap_add_argument(transaction, (mg_argument){.json = json}, error) &&
              ap_keep_names(transaction, value, spelling->names, error);
    free(json);
    if (ok)
        transaction->memory->notation = spelling->notation;
    return ok;
}

bool mg_transaction_add_json_argument(mg_transaction *transaction, const char *json,
                                      mg_notation notation, const mg_address_names *names,
                                      mg_error *error) {
    json_t *value = json_parse(text_bytes(json), error);
    const ap_spelling spelling = {ap_notation_of(notation), names};
    size_t number = transaction->argument_count + 1;
    bool ok = value && ap_add_untyped_argument(transaction, value, &spelling, error);
    json_decref(value);
    return ok || error_context(error, "argument %zu", number);
}

/* --- Resolving --- */

typedef struct module_request {
    const mg_address *address;
    const char *name;
    const mv_module *module;
} module_request;

static void find_requested_module(mv_vm *vm, void *user) {
    module_request *request = user;
    request->module = mv_binary_find(vm, mv_binary_named(vm, request->address, request->name));
}

static const mv_module *find_vm_module(void *user, const mg_address *address, const char *name,
                                       mg_error *error) {
    mv_vm *vm = user;
    module_request request = {address, name, NULL};
    char text[MG_ADDRESS_TEXT_SIZE];
    if (!mv_protect(vm, find_requested_module, &request))
        (void)error_copy(error, &vm->failure.error);
    else if (!request.module)
        (void)error_because(error, MG_CAUSE_NO_MODULE, MG_ERROR_NOT_FOUND,
                            "there is no module %s::%.100s in this state",
                            mg_address_format(address, text), name);
    return request.module;
}

ap_module_finder ap_vm_modules(mv_vm *vm) {
    return (ap_module_finder){find_vm_module, vm};
}

typedef struct resolver {
    const mg_transaction *transaction;
    const ap_module_finder *modules;
    ap_callee callee; /* found only if some argument has no type */
    arena *pool;
    mg_error *error;
} resolver;

static bool fail_argument_count(const resolver *r) {
    const ap_callee *callee = &r->callee;
    size_t given = r->transaction->argument_count;
    buffer text = {0};
    ap_write_transaction_name(&text, r->transaction);
    buffer_format(&text, " takes %zu argument%s", callee->parameter_count,
                  callee->parameter_count == 1 ? "" : "s");
    for (size_t i = 0; i < callee->parameter_count; i++) {
        buffer_text(&text, i == 0 ? " (" : ", ");
        mv_write_token(&text, callee->module, &callee->parameters[i]);
    }
    bool gives_signers = given > 0 && given == callee->parameter_count + callee->signer_count;
    error_fill(r->error, MG_ERROR_ARGUMENT, "%.800s%s, but %zu %s given%s", buffer_string(&text),
               callee->parameter_count ? ")" : "", given, given == 1 ? "was" : "were",
               gives_signers ? ": signers are not given as arguments" : "");
    buffer_free(&text);
    return false;
}

static bool find_callee(resolver *r) {
    const mg_transaction *t = r->transaction;
    size_t untyped = 0;
    while (untyped < t->argument_count &&
           (!t->arguments[untyped].json || t->arguments[untyped].type))
        untyped++;
    return untyped == t->argument_count ||
           (ap_find_callee(t, r->modules, &r->callee, r->error) &&
            (r->callee.parameter_count == t->argument_count || fail_argument_count(r)));
}

/* The argument is given its type too, by which a script's arguments are encoded. */
static bool write_tag(resolver *r, size_t index, mg_argument *argument, buffer *tag) {
    if (argument->type)
        return tag_parse(argument->type, tag, r->error);
    if (!r->callee.parameters)
        return error_set(r->error, MG_ERROR_INTERNAL, "an untyped argument has no parameter");
    if (!ap_write_token_tag(tag, r->callee.module, ap_referent(&r->callee.parameters[index]),
                            buffer_bytes(&r->callee.type_arguments), r->error))
        return false;
    buffer name = {0};
    tag_format(&name, buffer_bytes(tag));
    argument->type = name.failed ? NULL : arena_text(r->pool, name.data, name.size);
    buffer_free(&name);
    return argument->type || error_memory(r->error);
}

static bool resolve_argument(resolver *r, size_t index, mg_argument *argument) {
    struct mg_transaction_memory *memory = r->transaction->memory;
    const mg_address_names names = {find_kept_name, memory};
    ap_spelling spelling = {AP_NOTATION_CLI, &names};
    bool is_untyped = !argument->type;
    if (is_untyped)
        spelling.notation = memory ? memory->notation : AP_NOTATION_LOOSE;
    buffer tag = {0};
    buffer bytes = {0};
    json_t *value = json_parse(text_bytes(argument->json), r->error);
    bool ok = value && write_tag(r, index, argument, &tag) &&
              ap_write_typed(&bytes, buffer_bytes(&tag), value, &spelling, r->modules, r->error) &&
              buffer_check(&bytes, r->error);
    if (ok) {
        argument->value = (mg_bytes){arena_copy(r->pool, bytes.data, bytes.size), bytes.size};
        argument->json = NULL;
        ok = argument->value.data || error_memory(r->error);
    }
    json_decref(value);
    buffer_free(&tag);
    buffer_free(&bytes);
    if (!ok && is_untyped && argument->type)
        return error_context(r->error, "argument %zu (%.200s)", index + 1, argument->type);
    return ok || error_context(r->error, "argument %zu", index + 1);
}

bool ap_bind_arguments(mg_transaction *transaction, const ap_module_finder *modules, arena *pool,
                       mg_error *error) {
    size_t first = 0;
    while (first < transaction->argument_count && !transaction->arguments[first].json)
        first++;
    if (first == transaction->argument_count)
        return true;
    resolver r = {.transaction = transaction, .modules = modules, .pool = pool, .error = error};
    mg_argument *resolved =
        arena_copy(pool, transaction->arguments, transaction->argument_count * sizeof *resolved);
    bool ok = (resolved || error_memory(error)) && find_callee(&r);
    for (size_t i = first; ok && i < transaction->argument_count; i++)
        ok = !resolved[i].json || resolve_argument(&r, i, &resolved[i]);
    ap_callee_free(&r.callee);
    if (ok)
        transaction->arguments = resolved;
    return ok;
}
