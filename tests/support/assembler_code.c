/* The assembler's function bodies. */
#include "tests/support/assembly.h"

#include <movegas/opcodes.h>

enum {
    NO_TYPES = -1
};

static unsigned find_opcode(const assembly *a, const char *name) {
    for (unsigned opcode = 1; mg_opcode_describe(opcode); opcode++)
        if (strcmp(mg_opcode_describe(opcode)->name, name) == 0)
            return opcode;
    asm_fail(a, test_format("'%s' is not an instruction", name));
}

static long type_arguments(assembly *a) {
    buffer types = {0};
    if (!asm_accept(a, "<"))
        return NO_TYPES;
    return (long)asm_signature(a, asm_types(a, ">", &types), &types);
}

/* ".field" or ".Variant", after the name of its owner. */
static size_t member(assembly *a, const char *owner) {
    asm_expect(a, ".");
    return asm_lookup(a, ASM_MEMBER, asm_join(a, owner, ".", asm_take(a)));
}

static size_t variant_field(assembly *a, const char *owner) {
    buffer variants = {0};
    const char *variant = NULL;
    asm_expect(a, ".");
    do {
        variant = asm_join(a, owner, ".", asm_take(a));
        buffer_byte(&variants, (uint8_t)asm_lookup(a, ASM_MEMBER, variant));
    } while (asm_accept(a, "|"));
    buffer row = {0};
    bcs_write_uleb(&row, asm_lookup(a, ASM_DEFINITION, owner));
    bcs_write_uleb(&row, member(a, variant));
    asm_counted(&row, variants.size, &variants);
    return asm_intern(a, ASM_VARIANT_FIELDS, &row);
}

/* The row that a plain operand names, and the table of its instances. */
static size_t plain_row(assembly *a, mg_operand operand, const char *name, asm_table_tag *table) {
    switch (operand) {
    case MG_OPERAND_FIELD:
    case MG_OPERAND_FIELD_INSTANCE:
        *table = ASM_FIELD_INSTANCES;
        return asm_pair(a, ASM_FIELDS, asm_lookup(a, ASM_DEFINITION, name), member(a, name));
    case MG_OPERAND_VARIANT:
    case MG_OPERAND_VARIANT_INSTANCE:
        *table = ASM_VARIANT_INSTANCES;
        return asm_pair(a, ASM_VARIANTS, asm_lookup(a, ASM_DEFINITION, name), member(a, name));
    case MG_OPERAND_VARIANT_FIELD:
    case MG_OPERAND_VARIANT_FIELD_INSTANCE:
        *table = ASM_VARIANT_FIELD_INSTANCES;
        return variant_field(a, name);
    case MG_OPERAND_STRUCT:
    case MG_OPERAND_STRUCT_INSTANCE:
        *table = ASM_STRUCT_INSTANCES;
        return asm_lookup(a, ASM_DEFINITION, name);
    default:
        *table = ASM_FUNCTION_INSTANCES;
        return asm_lookup(a, ASM_FUNCTION, name);
    }
}

static void named_operand(assembly *a, unsigned opcode, buffer *out) {
    const mg_opcode_info *info = mg_opcode_describe(opcode);
    const char *name = asm_take(a);
    long types = type_arguments(a);
    asm_table_tag instances;
    size_t row = plain_row(a, info->operand, name, &instances);
    if (types != NO_TYPES) {
        row = asm_pair(a, instances, row, (size_t)types);
        if (!strstr(info->name, "_generic"))
            opcode = find_opcode(a, asm_join(a, info->name, "_", "generic"));
    }
    buffer_byte(out, (uint8_t)opcode);
    bcs_write_uleb(out, row);
    if (opcode == MG_OP_PACK_CLOSURE || opcode == MG_OP_PACK_CLOSURE_GENERIC)
        bcs_write_uleb(out, asm_number(a));
}

static size_t number_or_name(assembly *a, asm_space space, bool may_be_unknown) {
    if (asm_at_number(a))
        return asm_number(a);
    const char *name = asm_take(a);
    return may_be_unknown ? 0 : asm_lookup(a, space, name);
}

static void instruction(assembly *a, bool knows_labels, buffer *out) {
    if (asm_accept(a, "raw")) {
        mg_bytes raw = asm_bytes(a);
        buffer_add(out, raw.data, raw.size);
        return;
    }
    unsigned opcode = find_opcode(a, asm_take(a));
    mg_operand operand = mg_opcode_describe(opcode)->operand;
    if (operand >= MG_OPERAND_FIELD && operand < MG_OPERAND_SIGNATURE) {
        named_operand(a, opcode, out);
        return;
    }
    buffer_byte(out, (uint8_t)opcode);
    if (operand == MG_OPERAND_OFFSET)
        bcs_write_uleb(out, number_or_name(a, ASM_LABEL, !knows_labels));
    else if (operand == MG_OPERAND_LOCAL)
        bcs_write_uleb(out, number_or_name(a, ASM_LOCAL, false));
    else if (operand == MG_OPERAND_CONSTANT)
        bcs_write_uleb(out, number_or_name(a, ASM_CONSTANT, false));
    else if (operand >= MG_OPERAND_SIGNATURE && !asm_at(a, "<"))
        asm_fail(a, "expected <TYPE>");
    else if (operand >= MG_OPERAND_SIGNATURE)
        bcs_write_uleb(out, (uint64_t)type_arguments(a));
    else if (operand != MG_OPERAND_NONE)
        asm_integer(a, (size_t)1 << (operand - MG_OPERAND_INT8), out);
    if (operand == MG_OPERAND_SIGNATURE_COUNT)
        asm_integer(a, sizeof(uint64_t), out);
}

static size_t instructions(assembly *a, bool knows_labels, buffer *out) {
    size_t count = 0;
    while (!asm_accept(a, "}")) {
        if (asm_next_is(a, ":")) {
            asm_define(a, ASM_LABEL, asm_take(a), count);
            asm_take(a);
        } else {
            instruction(a, knows_labels, out);
            count++;
        }
    }
    return count;
}

void asm_body(assembly *a, size_t parameter_count, buffer *out) {
    buffer types = {0};
    size_t local_count = 0;
    asm_expect(a, "{");
    for (; asm_accept(a, "let"); local_count++) {
        asm_define(a, ASM_LOCAL, asm_take(a), parameter_count + local_count);
        asm_expect(a, ":");
        asm_type(a, &types);
    }
    bcs_write_uleb(out, asm_signature(a, local_count, &types));

    buffer code = {0};
    const char *token = a->token;
    const char *rest = a->rest;
    instructions(a, false, &code); /* finds the labels */
    buffer_clear(&code);
    a->token = token;
    a->rest = rest;
    asm_counted(out, instructions(a, true, &code), &code);
}
