/* The public view of a module. */
#include "vm/move/verify/verify.h"

#include <movegas/bytecode.h>

#include <stdlib.h>

struct mg_bytecode {
    mv_module *module;
    arena pool;
    mg_bytecode_function *functions;
    const mv_instruction **bodies;
};

static mg_bytecode_function describe(const mv_module *module, const mv_function_def *def) {
    static const mg_visibility VISIBILITIES[] = {[MV_PRIVATE] = MG_VISIBILITY_PRIVATE,
                                                 [MV_PUBLIC] = MG_VISIBILITY_PUBLIC,
                                                 [MV_FRIEND] = MG_VISIBILITY_FRIEND};
    const mv_function_handle *handle = &module->function_handles[def->handle];
    size_t parameters = module->signatures[handle->parameters].count;
    return (mg_bytecode_function){
        .name = def->name,
        .visibility = VISIBILITIES[def->visibility],
        .is_entry = def->is_entry,
        .is_native = def->is_native,
        .type_parameter_count = handle->type_parameter_count,
        .parameter_count = parameters,
        .result_count = module->signatures[handle->results].count,
        .local_count = parameters + (def->is_native ? 0 : module->signatures[def->locals].count),
        .instruction_count = def->instruction_count,
    };
}

static bool decode_functions(mg_bytecode *code) {
    const mv_module *module = code->module;
    code->functions = arena_new(&code->pool, mg_bytecode_function, module->function_count);
    code->bodies = arena_new(&code->pool, const mv_instruction *, module->function_count);
    if (!code->functions || !code->bodies)
        return false;
    for (size_t i = 0; i < module->function_count; i++) {
        code->functions[i] = describe(module, &module->functions[i]);
        code->bodies[i] = mv_decode_body(module, i, &code->pool);
        if (!code->bodies[i])
            return false;
    }
    return true;
}

static mg_bytecode *wrap(mv_module *module, const mv_rejection *failure, mg_error *error) {
    if (!module) {
        mv_rejection_report(failure, error);
        return NULL;
    }
    mg_bytecode *code = calloc(1, sizeof *code);
    if (code)
        code->module = module;
    else
        mv_module_free(module);
    if (code && decode_functions(code))
        return code;
    mg_bytecode_close(code);
    (void)error_memory(error);
    return NULL;
}

mg_bytecode *mg_bytecode_open_module(mg_bytes bytes, mg_error *error) {
    mv_rejection failure;
    return wrap(mv_read_module(bytes, &failure), &failure, error);
}

mg_bytecode *mg_bytecode_open_script(mg_bytes bytes, mg_error *error) {
    mv_rejection failure;
    return wrap(mv_read_script(bytes, &failure), &failure, error);
}

void mg_bytecode_close(mg_bytecode *code) {
    if (!code)
        return;
    mv_module_free(code->module);
    arena_free(&code->pool);
    free(code);
}

bool mg_bytecode_is_script(const mg_bytecode *code) {
    return code->module->is_script;
}

const mg_address *mg_bytecode_address(const mg_bytecode *code) {
    return code->module->id.address;
}

const char *mg_bytecode_name(const mg_bytecode *code) {
    return code->module->id.name;
}

uint32_t mg_bytecode_version(const mg_bytecode *code) {
    return code->module->version;
}

size_t mg_bytecode_function_count(const mg_bytecode *code) {
    return code->module->function_count;
}

const mg_bytecode_function *mg_bytecode_function_at(const mg_bytecode *code, size_t index) {
    return index < code->module->function_count ? &code->functions[index] : NULL;
}

bool mg_bytecode_find_function(const mg_bytecode *code, const char *name, size_t *index) {
    uint16_t found = mv_find_function(code->module, name);
    if (found != MV_NONE)
        *index = found;
    return found != MV_NONE;
}

static const mv_instruction *instruction_at(const mg_bytecode *code, size_t function,
                                            size_t offset) {
    const mg_bytecode_function *found = mg_bytecode_function_at(code, function);
    return found && offset < found->instruction_count ? &code->bodies[function][offset] : NULL;
}

mg_opcode mg_bytecode_opcode(const mg_bytecode *code, size_t function, size_t offset) {
    const mv_instruction *instruction = instruction_at(code, function, offset);
    return instruction ? instruction->opcode : MG_OP_CREATE_TY;
}

bool mg_bytecode_jump_target(const mg_bytecode *code, size_t function, size_t offset,
                             size_t *target) {
    const mv_instruction *instruction = instruction_at(code, function, offset);
    if (!instruction || mg_opcode_describe(instruction->opcode)->operand != MG_OPERAND_OFFSET)
        return false;
    *target = instruction->index;
    return true;
}

static char *finish_text(buffer *out, mg_error *error) {
    buffer_byte(out, '\0');
    if (buffer_check(out, error))
        return (char *)out->data;
    buffer_free(out);
    return NULL;
}

static char *not_found(const mg_bytecode *code, const char *what, size_t index, mg_error *error) {
    error_fill(error, MG_ERROR_NOT_FOUND, "%s has no %s %zu", code->module->id.name, what, index);
    return NULL;
}

char *mg_bytecode_instruction_text(const mg_bytecode *code, size_t function, size_t offset,
                                   mg_error *error) {
    if (function >= code->module->function_count)
        return not_found(code, "function", function, error);
    const mv_instruction *instruction = instruction_at(code, function, offset);
    if (!instruction)
        return not_found(code, "instruction", offset, error);
    buffer out = {0};
    mv_write_instruction(&out, code->module, instruction);
    return finish_text(&out, error);
}

char *mg_bytecode_function_text(const mg_bytecode *code, size_t function, mg_error *error) {
    if (function >= code->module->function_count)
        return not_found(code, "function", function, error);
    buffer out = {0};
    mv_write_function(&out, code->module, function);
    return finish_text(&out, error);
}

char *mg_bytecode_constant_type(const mg_bytecode *code, size_t index, mg_error *error) {
    if (index >= code->module->constant_count)
        return not_found(code, "constant", index, error);
    buffer out = {0};
    mv_write_token(&out, code->module, &code->module->constants[index].type);
    return finish_text(&out, error);
}

size_t mg_bytecode_constant_count(const mg_bytecode *code) {
    return code->module->constant_count;
}

mg_bytes mg_bytecode_constant_value(const mg_bytecode *code, size_t index) {
    const mv_module *module = code->module;
    return index < module->constant_count ? module->constants[index].value : text_bytes("");
}

bool mg_bytecode_metadata_at(const mg_bytecode *code, size_t index, mg_bytes *key,
                             mg_bytes *value) {
    if (index >= code->module->metadata_count)
        return false;
    *key = code->module->metadata[index].key;
    *value = code->module->metadata[index].value;
    return true;
}

bool mg_bytecode_dependency_at(const mg_bytecode *code, size_t index, mg_address *address,
                               const char **name) {
    const mv_module *module = code->module;
    if (index >= module->module_handle_count - !module->is_script)
        return false;
    index += index >= module->self;
    *address = *module->module_handles[index].address;
    *name = module->module_handles[index].name;
    return true;
}

bool mg_bytecode_verify(const mg_bytecode *code, mg_error *error) {
    mv_rejection failure;
    return mv_verify_module(code->module, NULL, &failure) || mv_rejection_report(&failure, error);
}

typedef struct module_list {
    const mg_bytecode *const *items;
    size_t count;
} module_list;

static bool find_listed(void *context, mv_module_id id, const mv_module **module,
                        mv_rejection *failure) {
    (void)failure;
    const module_list *list = context;
    *module = NULL;
    for (size_t i = 0; i < list->count && !*module; i++)
        if (!list->items[i]->module->is_script &&
            mv_module_id_equal(list->items[i]->module->id, id))
            *module = list->items[i]->module;
    return true;
}

bool mg_bytecode_verify_links(const mg_bytecode *code, const mg_bytecode *const *modules,
                              size_t count, mg_error *error) {
    module_list list = {modules, count};
    mv_rejection failure;
    return mv_verify_links(code->module, find_listed, &list, &failure) ||
           mv_rejection_report(&failure, error);
}
