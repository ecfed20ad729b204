/* The rules that need no function body: features, limits, signatures, fields, constants, friends.
 */
#include "base/bcs.h"
#include "base/hex.h"
#include "vm/move/verify/checker.h"

static void need_feature(mv_checker *c, bool used, bool enabled, const char *name) {
    check_rule(c, !used || enabled, MG_STATUS_FEATURE_NOT_ENABLED, "this chain has no %s", name);
}

static void limit(mv_checker *c, size_t count, uint32_t most, mg_status status, const char *what) {
    check_rule(c, within(count, most), status, "%zu %s are past the limit of %u", count, what,
               most);
}

static void limit_arity(mv_checker *c, size_t parameters, size_t results) {
    limit(c, parameters, c->config->max_parameters, MG_STATUS_TOO_MANY_PARAMETERS, "parameters");
    limit(c, results, c->config->max_results, MG_STATUS_TOO_MANY_PARAMETERS, "results");
}

/* Structs and type parameters count as four nodes. */
static size_t weigh(mv_checker *c, const mv_token *type, size_t depth) {
    limit(c, depth, c->config->max_type_depth, MG_STATUS_TOO_MANY_TYPE_NODES, "levels of a type");
    if (type->kind == MV_FUNCTION) {
        need_feature(c, true, c->config->function_values, "function values");
        limit_arity(c, type->count, type->result_count);
    }
    size_t weight = type->kind == MV_STRUCT || type->kind == MV_PARAMETER ? 4 : 1;
    for (size_t i = 0; i < mv_child_count(type); i++)
        weight += weigh(c, &type->arguments[i], depth + 1);
    return weight;
}

static void limit_type(mv_checker *c, const mv_token *type) {
    limit(c, weigh(c, type, 1), c->config->max_type_nodes, MG_STATUS_TOO_MANY_TYPE_NODES,
          "nodes of a type");
}

static void limit_type_parameters(mv_checker *c, size_t count) {
    limit(c, count, c->config->max_type_parameters, MG_STATUS_TOO_MANY_TYPE_PARAMETERS,
          "type parameters");
}

/* As legacy_script_signature_checks: signers first, and then only what a constant can be. */
static void check_old_script_signature(mv_checker *c) {
    const mv_module *m = c->module;
    const mv_signature *parameters =
        &m->signatures[m->function_handles[m->functions[0].handle].parameters];
    size_t i = 0;
    while (i < parameters->count && parameters->tokens[i].kind == MV_SIGNER)
        i++;
    for (; i < parameters->count; i++) {
        const mv_token *type = &parameters->tokens[i];
        while (type->kind == MV_VECTOR)
            type = type->arguments;
        check_rule(c, type->kind <= MV_ADDRESS, MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE,
                   "a script of bytecode version %u takes only signers, scalars and vectors",
                   m->version);
    }
}

static void limit_version(mv_checker *c) {
    check_rule(c, within(c->module->version, c->config->max_version), MG_STATUS_UNKNOWN_VERSION,
               "this chain has no bytecode version %u", c->module->version);
}

static void limit_function_handle(mv_checker *c, const mv_function_handle *handle) {
    const mv_signature *signatures = c->module->signatures;
    need_feature(c, handle->accesses, c->config->access_specifiers, "access specifiers");
    need_feature(c, handle->attributes, c->config->function_values, "function attributes");
    if (handle->module == MV_NONE)
        return; /* the chain does not limit a script's own function */
    limit_type_parameters(c, handle->type_parameter_count);
    limit_arity(c, signatures[handle->parameters].count, signatures[handle->results].count);
}

static void limit_struct_handles(mv_checker *c) {
    for (size_t i = 0; i < c->module->struct_handle_count; i++)
        limit_type_parameters(c, c->module->struct_handles[i].type_parameter_count);
}

static void check_limits(mv_checker *c) {
    const mv_module *m = c->module;
    const mv_verify_config *config = c->config;
    if (m->version < MV_OLDEST_VERSION)
        check_old_script_signature(c);
    limit_version(c);
    for (size_t i = 0; i < m->function_handle_count; i++)
        limit_function_handle(c, &m->function_handles[i]);
    limit_struct_handles(c);
    for (size_t i = 0; i < m->signature_count; i++)
        for (size_t t = 0; t < m->signatures[i].count; t++)
            limit_type(c, &m->signatures[i].tokens[t]);
    limit(c, m->function_count, config->max_functions, MG_STATUS_MAX_FUNCTION_DEFINITIONS_REACHED,
          "functions");
    limit(c, m->struct_count, config->max_structs, MG_STATUS_MAX_STRUCT_DEFINITIONS_REACHED,
          "structs");
}

static void check_struct_instance(mv_checker *c, uint16_t definition, uint16_t type_arguments) {
    const mv_struct_handle *handle =
        &c->module->struct_handles[c->module->structs[definition].handle];
    mv_inspect_arguments(c, type_arguments, handle->constraints, handle->type_parameter_count,
                         NULL);
}

static void check_function_instance(mv_checker *c, uint16_t function_handle,
                                    uint16_t type_arguments) {
    const mv_function_handle *handle = &c->module->function_handles[function_handle];
    mv_inspect_arguments(c, type_arguments, handle->constraints, handle->type_parameter_count,
                         NULL);
}

static void check_instances(mv_checker *c) {
    const mv_module *m = c->module;
    const mv_instance *row = m->function_instances;
    for (size_t i = 0; i < m->function_instance_count; i++)
        check_function_instance(c, row[i].target, row[i].type_arguments);
    row = m->struct_instances;
    for (size_t i = 0; i < m->struct_instance_count; i++)
        check_struct_instance(c, row[i].target, row[i].type_arguments);
    row = m->field_instances;
    for (size_t i = 0; i < m->field_instance_count; i++)
        check_struct_instance(c, m->field_handles[row[i].target].owner, row[i].type_arguments);
    row = m->variant_instances;
    for (size_t i = 0; i < m->variant_instance_count; i++)
        check_struct_instance(c, m->variant_handles[row[i].target].owner, row[i].type_arguments);
    row = m->variant_field_instances;
    for (size_t i = 0; i < m->variant_field_instance_count; i++)
        check_struct_instance(c, m->variant_field_handles[row[i].target].owner,
                              row[i].type_arguments);
}

static void check_function_handle(mv_checker *c, const mv_function_handle *handle) {
    if (c->failed)
        return;
    mv_inspect_signature(c, handle->parameters, handle->constraints);
    mv_inspect_signature(c, handle->results, handle->constraints);
    check_rule(c,
               !(handle->attributes & MV_BORROW_ATTRIBUTES) || handle->definition == MV_NONE ||
                   !c->module->functions[handle->definition].is_native,
               MG_STATUS_NONE, "movegas does not support a native field accessor");
    if (c->failed)
        error_fill_context(&c->failure->error, "function %s", handle->name);
}

static void check_signatures(mv_checker *c) {
    const mv_module *m = c->module;
    for (size_t i = 0; i < m->signature_count; i++)
        for (size_t t = 0; t < m->signatures[i].count; t++)
            mv_inspect_type(c, &m->signatures[i].tokens[t], NULL);
    check_instances(c);
    for (size_t i = 0; i < m->function_handle_count; i++)
        check_function_handle(c, &m->function_handles[i]);
}

/* Whether a phantom parameter of `owner` stands where a value of it could exist. */
static bool uses_phantom(const mv_module *m, const mv_struct_handle *owner, const mv_token *type) {
    if (type->kind == MV_PARAMETER)
        return owner->is_phantom[type->index];
    for (size_t i = 0; !mv_is_reference(type->kind) && i < mv_child_count(type); i++) {
        bool excused = type->kind == MV_STRUCT && m->struct_handles[type->index].is_phantom[i] &&
                       type->arguments[i].kind == MV_PARAMETER;
        if (!excused && uses_phantom(m, owner, &type->arguments[i]))
            return true;
    }
    return false;
}

static void check_field(mv_checker *c, const mv_struct_handle *owner, const mv_field *field) {
    if (field->type.kind <= MV_ADDRESS) /* it has every ability that a field can need */
        return;
    mv_abilities needed = (owner->abilities & ~MV_KEY) | (owner->abilities & MV_KEY ? MV_STORE : 0);
    limit_type(c, &field->type);
    check_rule(c, !mv_is_reference(field->type.kind), MG_STATUS_INVALID_SIGNATURE_TOKEN,
               "field %s is a reference", field->name);
    mv_inspect_type(c, &field->type, owner->constraints);
    check_rule(c, has_all(mv_inspect_type(c, &field->type, NULL), needed),
               MG_STATUS_FIELD_MISSING_TYPE_ABILITY, "field %s lacks an ability of its struct",
               field->name);
    check_rule(c, !uses_phantom(c->module, owner, &field->type),
               MG_STATUS_INVALID_PHANTOM_TYPE_PARAM_POSITION, "field %s holds a phantom type",
               field->name);
}

static void check_struct(mv_checker *c, const mv_struct_def *def) {
    const mv_verify_config *config = c->config;
    need_feature(c, def->is_enum, config->enums, "enums");
    limit(c, def->variant_count, config->max_variants, MG_STATUS_MAX_STRUCT_VARIANTS_REACHED,
          "variants");
    for (size_t v = 0; v < def->variant_count; v++) {
        const mv_variant *variant = &def->variants[v];
        limit(c, variant->field_count, config->max_fields, MG_STATUS_MAX_FIELD_DEFINITIONS_REACHED,
              "fields");
        for (size_t f = 0; f < variant->field_count; f++)
            check_field(c, &c->module->struct_handles[def->handle], &variant->fields[f]);
    }
    if (c->failed)
        error_fill_context(&c->failure->error, "struct %s", def->name);
}

static void skip_value(bcs_reader *in, const mv_token *type) {
    if (type->kind == MV_BOOL)
        bcs_read_bool(in);
    else if (type->kind == MV_ADDRESS)
        bcs_read_address(in);
    else if (type->kind != MV_VECTOR)
        bcs_read_raw(in, mv_integer_size(type->kind));
    else if (type->arguments->kind == MV_U8)
        bcs_read_bytes(in);
    else
        for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
            skip_value(in, type->arguments);
}

static void check_constant(mv_checker *c, size_t index) {
    const mv_constant *constant = &c->module->constants[index];
    const mv_token *leaf = &constant->type;
    limit_type(c, leaf);
    while (leaf->kind == MV_VECTOR)
        leaf = leaf->arguments;
    if (!check_that(c, leaf->kind <= MV_ADDRESS, MG_STATUS_INVALID_CONSTANT_TYPE,
                    "constant %zu is of a type that no constant may have", index))
        return;
    bcs_reader in = bcs_open(constant->value);
    skip_value(&in, &constant->type);
    check_rule(c, bcs_finish(&in, NULL), MG_STATUS_MALFORMED_CONSTANT_DATA, "constant %zu: %s",
               index, in.problem);
}

static void check_friend(mv_checker *c, mv_module_id id) {
    check_rule(c, !mv_module_id_equal(id, c->module->id), MG_STATUS_INVALID_FRIEND_DECL_WITH_SELF,
               "it is its own friend");
    check_rule(c, address_equal(id.address, c->module->id.address),
               MG_STATUS_INVALID_FRIEND_DECL_WITH_MODULES_OUTSIDE_ACCOUNT_ADDRESS,
               "its friend %s is at another address", id.name);
}

void mv_check_declarations(mv_checker *c) {
    const mv_module *m = c->module;
    check_limits(c);
    mv_check_duplicates(c);
    check_signatures(c);
    for (size_t i = 0; i < m->struct_count && !c->failed; i++)
        check_struct(c, &m->structs[i]);
    for (size_t i = 0; i < m->constant_count; i++)
        check_constant(c, i);
    for (size_t i = 0; i < m->friend_count; i++)
        check_friend(c, m->friends[i]);
    mv_check_struct_cycles(c);
}

/* ---- The same rules, for only what a run reaches ---- */

bool mv_verify_structs(const mv_module *module, const mv_verify_config *config,
                       mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, config, failure);
    limit_version(&c);
    limit_struct_handles(&c);
    mv_check_struct_duplicates(&c);
    for (size_t i = 0; i < module->struct_count && !c.failed; i++)
        check_struct(&c, &module->structs[i]);
    for (size_t i = 0; i < module->friend_count; i++)
        check_friend(&c, module->friends[i]);
    mv_check_struct_cycles(&c);
    return mv_checker_close(&c);
}

/* What a body has named already. Each is checked once, since it can be long. */
typedef struct uses {
    mv_checker *c;
    bool *signatures; /* NULL if nothing is remembered */
    bool *constants;
} uses;

static void use_signature(const uses *u, uint16_t index) {
    mv_checker *c = u->c;
    if (u->signatures && u->signatures[index])
        return;
    if (u->signatures)
        u->signatures[index] = true;
    const mv_signature *types = &c->module->signatures[index];
    for (size_t i = 0; i < types->count; i++) {
        if (types->tokens[i].kind <= MV_SIGNER)
            continue;
        limit_type(c, &types->tokens[i]);
        mv_inspect_type(c, &types->tokens[i], NULL);
    }
}

static void use_function_handle(const uses *u, uint16_t index) {
    mv_checker *c = u->c;
    const mv_function_handle *handle = &c->module->function_handles[index];
    limit_function_handle(c, handle);
    mv_check_ownership(c, handle->name, handle->module, handle->definition);
    use_signature(u, handle->parameters);
    use_signature(u, handle->results);
    check_function_handle(c, handle);
}

static void use_operand(const uses *u, const mv_instruction *instruction) {
    mv_checker *c = u->c;
    mg_operand operand = mv_operand_of(instruction->opcode);
    mv_target target = mv_target_of(c->module, instruction);
    bool is_function =
        operand >= MG_OPERAND_FUNCTION && operand <= MG_OPERAND_FUNCTION_INSTANCE_MASK;
    if (is_function)
        use_function_handle(u, target.index);
    if (target.signature == MV_NONE)
        return;
    use_signature(u, target.signature);
    if (is_function)
        check_function_instance(c, target.index, target.signature);
    else if (operand < MG_OPERAND_SIGNATURE)
        check_struct_instance(c, target.index, target.signature);
}

void mv_check_uses(mv_checker *c, const mv_function_def *def, const mv_instruction *code) {
    const mv_module *m = c->module;
    check_rule(c,
               m->function_handles[def->handle].definition == def - m->functions &&
                   mv_find_function(m, def->name) == def - m->functions,
               MG_STATUS_DUPLICATE_ELEMENT, "%s is defined twice", def->name);
    uses u = {.c = c};
    if (code) {
        u.signatures = check_new(c, bool, m->signature_count);
        u.constants = check_new(c, bool, m->constant_count);
    }
    use_function_handle(&u, def->handle);
    if (!code || !u.constants)
        return;
    use_signature(&u, def->locals);
    for (const mv_instruction *at = code; at < code + def->instruction_count; at++) {
        mg_operand operand = mv_operand_of(at->opcode);
        if (operand < MG_OPERAND_CONSTANT || c->failed)
            continue;
        if (operand != MG_OPERAND_CONSTANT) {
            use_operand(&u, at);
        } else if (!u.constants[at->index]) {
            u.constants[at->index] = true;
            check_constant(c, at->index);
        }
    }
}

bool mv_verify_signature(const mv_module *module, size_t function, const mv_verify_config *config,
                         mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, config, failure);
    mv_check_uses(&c, &module->functions[function], NULL);
    return mv_checker_close(&c);
}
