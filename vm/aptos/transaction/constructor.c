/* Recursion follows a laid-out type, whose depth the VM has bounded. */
#include "vm/aptos/transaction/constructor.h"

#include "base/hex.h"
#include "base/utf8.h"

enum {
    MAX_CONSTRUCTORS = 10, /* for one argument */
    MAX_CONSTRUCTORS_WITH_PUBLIC_STRUCTS = 32,
    MAX_ARGUMENT_SIZE = 1000000,
    MAX_CHECKED_TYPES = 4096,
    INVALID_UTF8 = 1, /* the abort code of 0x1::string */
};

static const struct {
    const char *module;
    const char *name;
    const char *constructor;
} framework_structs[] = {
    {"object", "Object", "address_to_object"},
    {"option", "Option", "from_vec"},
    {"fixed_point32", "FixedPoint32", "create_from_raw_value"},
    {"fixed_point64", "FixedPoint64", "create_from_raw_value"},
};

static bool is_string(const mv_type *type) {
    return mv_is_struct(type, 1, "string", "String");
}

static const char *framework_constructor(const ap_context *context, const mv_type *type) {
    if (ap_feature_on(context->rules, AP_FEATURE_STRUCT_CONSTRUCTORS))
        for (size_t i = 0; i < COUNT_OF(framework_structs); i++)
            if (mv_is_struct(type, 1, framework_structs[i].module, framework_structs[i].name))
                return framework_structs[i].constructor;
    return NULL;
}

/* The public pack$ function of a struct or of one variant of an enum, or MV_NONE. */
static uint16_t find_packer(ap_context *context, const mv_type *type, uint64_t variant) {
    if (!ap_feature_on(context->rules, AP_FEATURE_STRUCT_ARGUMENTS) ||
        (mv_abilities_of(context->vm, type) & (MV_COPY | MV_KEY)) != MV_COPY)
        return MV_NONE;
    const mv_module *module = mv_binary_load(context->vm, type->binary);
    for (uint32_t i = 0; i < module->function_count; i++) {
        const mv_function_handle *handle = &module->function_handles[module->functions[i].handle];
        const mv_signature *results = &module->signatures[handle->results];
        bool packs = type->is_enum ? (handle->attributes & MV_ATTRIBUTE_PACK_VARIANT) &&
                                         handle->attribute_operand == variant
                                   : (handle->attributes & MV_ATTRIBUTE_PACK) != 0;
        if (packs && module->functions[i].visibility == MV_PUBLIC && results->count == 1 &&
            results->tokens[0].kind == MV_STRUCT &&
            module->struct_handles[results->tokens[0].index].definition == type->definition)
            return (uint16_t)i;
    }
    return MV_NONE;
}

static bool check_type(ap_context *context, const mv_type *type, size_t *budget) {
    if (*budget == 0)
        mv_refuse(context->vm, MG_ERROR_LIMIT, "an argument's type has more than %d parts",
                  MAX_CHECKED_TYPES);
    --*budget;
    if (type->kind == MV_VECTOR)
        return check_type(context, type->element, budget);
    if (type->kind != MV_STRUCT)
        return mv_is_scalar(type->kind);
    if (is_string(type) || framework_constructor(context, type))
        return true;
    if (find_packer(context, type, 0) == MV_NONE)
        return false;
    for (uint32_t variant = 0; variant < type->variant_count; variant++)
        for (uint32_t i = 0; i < type->variants[variant].count; i++)
            if (!check_type(context, type->variants[variant].members[i].type, budget))
                return false;
    return true;
}

bool ap_is_argument_type(ap_context *context, const mv_type *type) {
    size_t budget = MAX_CHECKED_TYPES;
    return check_type(context, type, &budget);
}

typedef struct construction {
    ap_context *context;
    const mv_type *type; /* of the whole argument */
    const mg_argument *argument;
    size_t index;
    bcs_reader in;
    unsigned constructors_left;
    bool has_bad_bool; /* found only when the next function is entered */
} construction;

void ap_fail_argument(mv_vm *vm, const mv_type *type, const mg_argument *argument, size_t index) {
    const char *wanted = mv_type_text(vm, type);
    if (argument->type && strcmp(argument->type, "raw") != 0 && strcmp(argument->type, wanted) != 0)
        mv_fail_with(vm, MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT,
                     "argument %zu must be of type %.400s, but %.400s was given", index + 1, wanted,
                     argument->type);
    mv_fail_with(vm, MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT,
                 "argument %zu must be of type %.400s, but its %zu bytes are no such value",
                 index + 1, wanted, argument->value.size);
}

static void require_form(const construction *c, bool is_well_formed) {
    if (!is_well_formed || c->in.problem)
        ap_fail_argument(c->context->vm, c->type, c->argument, c->index);
}

/* Scalars lie in memory as they do in BCS. */
static mg_bytes read_scalars(construction *c, const mv_type *type, uint64_t count) {
    require_form(c, count <= bcs_left(&c->in) / type->width);
    mg_bytes bytes = bcs_read_raw(&c->in, count * type->width);
    for (size_t i = 0; type->kind == MV_BOOL && i < bytes.size; i++)
        c->has_bad_bool |= bytes.data[i] > 1;
    return bytes;
}

static void construct(construction *c, const mv_type *type, void *value);

static void construct_vector(construction *c, const mv_type *element, mv_vector **vector) {
    mv_vm *vm = c->context->vm;
    uint64_t count = bcs_read_uleb(&c->in, UINT64_MAX);
    require_form(c, true);
    if (count > 0 && mv_is_scalar(element->kind)) {
        mg_bytes bytes = read_scalars(c, element, count);
        memcpy(mv_extend(vm, element, vector, count), bytes.data, bytes.size);
        return;
    }
    for (; count > 0; count--)
        construct(c, element, mv_extend(vm, element, vector, 1));
}

/* The chain checks a string itself, free of charge, and fails as 0x1::string::utf8 would. */
static void construct_string(construction *c, const mv_type *type, void *value) {
    mv_vm *vm = c->context->vm;
    mg_bytes text = bcs_read_bytes(&c->in);
    require_form(c, true);
    if (!utf8_is_valid(text)) {
        require_form(c, ap_feature_on(c->context->rules, AP_FEATURE_STRUCT_CONSTRUCTORS));
        mv_function *function = mv_function_named(vm, type->binary, "utf8", NULL, 0);
        vm->failure = (mv_failure){.kind = MV_ABORTED,
                                   .status = MG_STATUS_ABORTED,
                                   .code = INVALID_UTF8,
                                   .function = function};
        error_fill(&vm->failure.error, MG_ERROR_ARGUMENT, "argument %zu is not UTF-8",
                   c->index + 1);
        mv_rethrow(vm);
    }
    *(mv_vector **)mv_field_at(type, value, 0) = mv_new_bytes(vm, text);
}

static NORETURN void fail_type(const construction *c, const mv_type *type) {
    mv_fail_with(c->context->vm, MG_STATUS_INVALID_MAIN_FUNCTION_SIGNATURE,
                 "argument %zu: a transaction cannot pass a value of type %.400s", c->index + 1,
                 mv_type_text(c->context->vm, type));
}

static mv_function *load_constructor(construction *c, const mv_type *type, const char *name) {
    mv_vm *vm = c->context->vm;
    if (name)
        return mv_function_named(vm, type->binary, name, type->arguments, type->argument_count);
    uint64_t variant = type->is_enum ? bcs_read_uleb(&c->in, type->variant_count - 1) : 0;
    require_form(c, true);
    uint16_t packer = find_packer(c->context, type, variant);
    if (packer == MV_NONE)
        fail_type(c, type);
    mv_visit(vm, type->binary);
    return mv_function_at(vm, type->binary, packer, type->arguments, type->argument_count);
}

static void construct_struct(construction *c, const mv_type *type, void *value) {
    mv_vm *vm = c->context->vm;
    const char *name = framework_constructor(c->context, type);
    if (!name && !is_string(type) && find_packer(c->context, type, 0) == MV_NONE)
        fail_type(c, type);
    if (c->constructors_left == 0)
        mv_fail_with(
            vm, MG_STATUS_FAILED_TO_DESERIALIZE_ARGUMENT,
            "argument %zu holds more objects, options and structs than the chain makes for "
            "one argument",
            c->index + 1);
    if (is_string(type)) {
        construct_string(c, type, value);
        return;
    }
    c->constructors_left--;
    mv_function *function = load_constructor(c, type, name);
    if (function->results.count != 1 || function->results.members[0].type != type)
        fail_type(c, type);

    const mv_record *parameters = &function->parameters;
    void *block = mv_stage_memory(vm, parameters->size);
    bool outer_has_bad_bool = c->has_bad_bool;
    c->has_bad_bool = false;
    for (uint32_t i = 0; i < parameters->count; i++)
        construct(c, parameters->members[i].type, mv_member_at(parameters, block, i));
    for (uint32_t i = 0; i < parameters->count; i++)
        mv_need_layout(vm, parameters->members[i].type);
    require_form(c, !c->has_bad_bool);
    c->has_bad_bool = outer_has_bad_bool;
    void *results = mv_run(vm, function, block);
    mv_need_layout(vm, type);
    mv_move(type, value, mv_member_at(&function->results, results, 0));
}

static void construct(construction *c, const mv_type *type, void *value) {
    if (mv_is_scalar(type->kind))
        memcpy(value, read_scalars(c, type, 1).data, type->width);
    else if (type->kind == MV_VECTOR)
        construct_vector(c, mv_lay_out(c->context->vm, type->element), (mv_vector **)value);
    else if (type->kind == MV_STRUCT)
        construct_struct(c, type, value);
    else
        fail_type(c, type);
}

bool ap_construct_argument(ap_context *context, const mv_type *type, const mg_argument *argument,
                           size_t index, void *value) {
    if (mv_is_scalar(type->kind))
        return mv_deserialize(context->vm, type, argument->value, MV_SIGNER_TAGGED, value);
    construction c = {context,          type, argument, index, bcs_open(argument->value),
                      MAX_CONSTRUCTORS, false};
    if (ap_feature_on(context->rules, AP_FEATURE_STRUCT_ARGUMENTS))
        c.constructors_left = MAX_CONSTRUCTORS_WITH_PUBLIC_STRUCTS;
    require_form(&c, argument->value.size <= MAX_ARGUMENT_SIZE);
    construct(&c, type, value);
    require_form(&c, bcs_left(&c.in) == 0);
    return !c.has_bad_bool;
}
