#include "vm/aptos/natives/signature.h"

/* Recursion follows the signature's text, which is ours, and never the module's types. */
typedef struct matcher {
    mv_vm *vm;
    const mv_function *function;
    const char *at;
} matcher;

static bool match_type(matcher *in, const mv_type *type);

static bool accept(matcher *in, const char *word) {
    in->at += strspn(in->at, " ,");
    size_t size = strlen(word);
    if (strncmp(in->at, word, size) != 0)
        return false;
    in->at += size;
    return true;
}

static bool match_members(matcher *in, const mv_record *record) {
    for (uint32_t i = 0; i < record->count; i++)
        if (!match_type(in, record->members[i].type))
            return false;
    return true;
}

static bool match_variants(matcher *in, const mv_type *type) {
    for (uint32_t i = 0; i < type->variant_count; i++)
        if (!accept(in, "{") || !match_members(in, &type->variants[i]) || !accept(in, "}"))
            return false;
    return accept(in, ")");
}

static bool match_option(matcher *in, const mv_type *type) {
    const mv_record *variants = type->variants;
    if (type->is_enum)
        return type->variant_count == 2 && variants[0].count == 0 && variants[1].count == 1 &&
               match_type(in, variants[1].members[0].type);
    return variants->count == 1 && variants->members[0].type->kind == MV_VECTOR &&
           match_type(in, variants->members[0].type->element);
}

static bool match_struct(matcher *in, const mv_type *type) {
    if (accept(in, "?"))
        return match_option(in, type);
    if (type->is_enum)
        return accept(in, "(") && match_variants(in, type);
    return accept(in, "{") && match_members(in, type->variants) && accept(in, "}");
}

static bool match_type(matcher *in, const mv_type *type) {
    mv_lay_out(in->vm, type);
    if (accept(in, "_"))
        return true;
    if (accept(in, "T")) {
        uint32_t index = (uint32_t)(*in->at++ - '0');
        return index < in->function->type_argument_count &&
               type == in->function->type_arguments[index];
    }
    switch (type->kind) {
    case MV_MUT_REFERENCE:
        return accept(in, "&mut") && match_type(in, type->element);
    case MV_REFERENCE:
        return accept(in, "&") && match_type(in, type->element);
    case MV_VECTOR:
        return accept(in, "[") && match_type(in, type->element) && accept(in, "]");
    case MV_STRUCT:
        return match_struct(in, type);
    default:
        return mv_kind_name(type->kind) && accept(in, mv_kind_name(type->kind));
    }
}

bool ap_signature_matches(mv_vm *vm, const mv_function *function, const char *signature) {
    matcher in = {.vm = vm, .function = function, .at = signature};
    if (accept(&in, "*"))
        return true;
    uint32_t type_arguments = 0;
    if (accept(&in, "<")) {
        type_arguments = (uint32_t)(*in.at - '0');
        in.at += 2;
    }
    return type_arguments == function->type_argument_count &&
           match_members(&in, &function->parameters) && accept(&in, "->") &&
           match_members(&in, &function->results) && *in.at == '\0';
}
