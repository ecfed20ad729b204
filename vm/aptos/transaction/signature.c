/* Recursion follows a token, whose depth the module's reader has bounded. */
#include "vm/aptos/transaction/signature.h"

#include <stdio.h>

enum {
    MAX_TAG_SIZE = 1 << 16,
    FUNCTION_LIST_SIZE = 500,
};

typedef struct tag_writer {
    buffer *out;
    const mv_module *module;
    mg_bytes arguments;
} tag_writer;

static bool write_token(const tag_writer *to, const mv_token *token);

static bool write_type_argument(const tag_writer *to, size_t index) {
    bcs_reader in = bcs_open(to->arguments);
    mg_bytes tag = {0};
    for (size_t i = 0; i <= index && !in.problem; i++)
        tag = tag_read(&in, TAG_MAX_NESTING);
    buffer_add(to->out, tag.data, tag.size);
    return !in.problem;
}

/* The parameters or the results of a function type. */
static bool write_function_part(const tag_writer *to, const mv_token *owner, size_t first,
                                size_t count) {
    bcs_write_uleb(to->out, count);
    for (size_t i = first; i < first + count; i++) {
        const mv_token *token = &owner->arguments[i];
        tag_passing passing = token->kind == MV_REFERENCE ? TAG_BY_REFERENCE : TAG_BY_VALUE;
        buffer_byte(to->out, token->kind == MV_MUT_REFERENCE ? TAG_BY_MUTABLE_REFERENCE : passing);
        if (!write_token(to, ap_referent(token)))
            return false;
    }
    return true;
}

static bool write_token(const tag_writer *to, const mv_token *token) {
    if (mv_is_reference(token->kind) || to->out->size > MAX_TAG_SIZE)
        return false;
    if (token->kind == MV_PARAMETER)
        return write_type_argument(to, token->index);
    buffer_byte(to->out, TAG_OF_KIND[token->kind]);
    if (token->kind == MV_FUNCTION) {
        bool ok = write_function_part(to, token, 0, token->count) &&
                  write_function_part(to, token, token->count, token->result_count);
        buffer_byte(to->out, token->abilities);
        return ok;
    }
    if (token->kind == MV_STRUCT) {
        const mv_struct_handle *handle = &to->module->struct_handles[token->index];
        bcs_write_address(to->out, to->module->module_handles[handle->module].address);
        bcs_write_string(to->out, to->module->module_handles[handle->module].name);
        bcs_write_string(to->out, handle->name);
        bcs_write_uleb(to->out, token->count);
    }
    for (size_t i = 0; i < token->count; i++)
        if (!write_token(to, &token->arguments[i]))
            return false;
    return true;
}

bool ap_write_token_tag(buffer *out, const mv_module *module, const mv_token *token,
                        mg_bytes arguments, mg_error *error) {
    bool written = write_token(&(tag_writer){out, module, arguments}, token);
    if (!buffer_check(out, error))
        return false;
    bcs_reader in = bcs_open(buffer_bytes(out));
    tag_read(&in, TAG_MAX_NESTING);
    return (written && !in.problem) ||
           error_set(error, MG_ERROR_LIMIT, "a type in module %s is too large, or has no tag",
                     module->id.name);
}

const mv_struct_def *ap_find_definition(const mv_module *module, const tag_struct *type,
                                        mg_error *error) {
    char name[UINT8_MAX + 2]; /* one more than an identifier can take */
    (void)snprintf(name, sizeof name, "%.*s", (int)type->name.size, type->name.data);
    uint16_t index = mv_find_struct(module, name);
    if (index == MV_NONE) {
        error_fill(error, MG_ERROR_NOT_FOUND, "the module %s has no struct %s", module->id.name,
                   name);
        return NULL;
    }
    const mv_struct_def *definition = &module->structs[index];
    unsigned wanted = module->struct_handles[definition->handle].type_parameter_count;
    if (wanted == type->argument_count)
        return definition;
    error_fill(error, MG_ERROR_ARGUMENT, "%s takes %u type arguments, not %zu", definition->name,
               wanted, type->argument_count);
    return NULL;
}

bool ap_no_such_function(const mv_module *module, const char *name, const char *kind,
                         bool (*is_wanted)(const void *user, const mv_function_def *function),
                         const void *user, mg_error *error) {
    char list[FUNCTION_LIST_SIZE + sizeof ", ..."] = "";
    size_t size = 0;
    for (size_t i = 0; i < module->function_count && size < FUNCTION_LIST_SIZE; i++) {
        const mv_function_def *function = &module->functions[i];
        if (!is_wanted(user, function))
            continue;
        bool fits = size + strlen(", ") + strlen(function->name) < FUNCTION_LIST_SIZE;
        size += (size_t)snprintf(list + size, sizeof list - size, "%s%s", size > 0 ? ", " : "",
                                 fits ? function->name : "...");
        size = fits ? size : FUNCTION_LIST_SIZE;
    }
    char address[MG_ADDRESS_TEXT_SIZE];
    return error_set(error, MG_ERROR_NOT_FOUND,
                     "the module %s::%s has no function \"%.100s\"; its %s functions: %s",
                     mg_address_format(module->id.address, address), module->id.name, name, kind,
                     size > 0 ? list : "none");
}

static bool is_exposed(const void *user, const mv_function_def *function) {
    (void)user;
    return function->is_entry || function->visibility == MV_PUBLIC;
}

static const mv_function_def *find_function(const mg_transaction *call,
                                            const ap_module_finder *modules, ap_callee *callee,
                                            mg_error *error) {
    if (call->kind == MG_PAYLOAD_SCRIPT) {
        mv_rejection rejection;
        callee->module = callee->script = mv_read_script(call->script, &rejection);
        if (callee->script)
            return callee->script->functions;
        mv_rejection_report(&rejection, error);
        return NULL;
    }
    if (call->kind != MG_PAYLOAD_ENTRY_FUNCTION) {
        error_fill(error, MG_ERROR_ARGUMENT, "the transaction names no function");
        return NULL;
    }
    callee->module = modules->find(modules->user, &call->module_address, call->module, error);
    if (!callee->module)
        return NULL;
    uint16_t index = mv_find_function(callee->module, call->function);
    if (index != MV_NONE)
        return &callee->module->functions[index];
    ap_no_such_function(callee->module, call->function, "entry and public", is_exposed, NULL,
                        error);
    return NULL;
}

bool ap_find_callee(const mg_transaction *call, const ap_module_finder *modules, ap_callee *callee,
                    mg_error *error) {
    static const mv_signature nothing = {0};
    *callee = (ap_callee){0};
    const mv_function_def *function = find_function(call, modules, callee, error);
    if (!function)
        return false;
    const mv_module *module = callee->module;
    const mv_function_handle *handle = &module->function_handles[function->handle];
    size_t given = call->type_argument_count;
    if (handle->type_parameter_count != given)
        return error_set(
            error, MG_ERROR_ARGUMENT, "%s::%s takes %u type argument%s, but %zu %s given",
            module->id.name, function->name, handle->type_parameter_count,
            handle->type_parameter_count == 1 ? "" : "s", given, given == 1 ? "was" : "were");
    for (size_t i = 0; i < given; i++)
        buffer_add(&callee->type_arguments, call->type_arguments[i].data,
                   call->type_arguments[i].size);
    const mv_signature *all = &module->signatures[handle->parameters];
    size_t signers = 0;
    while (signers < all->count && ap_referent(&all->tokens[signers])->kind == MV_SIGNER)
        signers++;
    callee->signer_count = signers;
    callee->parameter_count = all->count - signers;
    callee->parameters = signers < all->count ? &all->tokens[signers] : NULL;
    callee->results = module->is_script ? &nothing : &module->signatures[handle->results];
    callee->is_entry = function->is_entry || module->is_script;
    return buffer_check(&callee->type_arguments, error);
}

void ap_callee_free(ap_callee *callee) {
    buffer_free(&callee->type_arguments);
    mv_module_free(callee->script);
}
