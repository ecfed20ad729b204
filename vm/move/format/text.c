/* Types, declarations and instructions as text. */
#include "base/decimal.h"
#include "base/hex.h"
#include "vm/move/format/module.h"

#include <inttypes.h>

const char *mv_kind_name(mv_kind kind) {
    static const char *const NAMES[] = {"bool", "u8",      "u16",    "u32",   "u64", "u128",
                                        "u256", "i8",      "i16",    "i32",   "i64", "i128",
                                        "i256", "address", "signer", "vector"};
    return kind < COUNT_OF(NAMES) ? NAMES[kind] : NULL;
}

void mv_write_module_id(buffer *out, mv_module_id id) {
    address_write(out, id.address);
    buffer_format(out, "::%s", id.name);
}

static void write_member(buffer *out, const mv_module *module, uint16_t owner, const char *name) {
    mv_write_module_id(out, module->module_handles[owner]);
    buffer_format(out, "::%s", name);
}

static void write_list(buffer *out, const mv_module *module, const char *open,
                       const mv_token *tokens, size_t count, const char *close) {
    buffer_text(out, open);
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, i ? ", " : "");
        mv_write_token(out, module, &tokens[i]);
    }
    buffer_text(out, close);
}

static void write_abilities(buffer *out, const char *lead, mv_abilities abilities) {
    static const char *const NAMES[] = {"copy", "drop", "store", "key"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (abilities & 1U << i) {
            buffer_format(out, "%s%s", lead, NAMES[i]);
            lead = " + ";
        }
    }
}

void mv_write_token(buffer *out, const mv_module *module, const mv_token *token) {
    if (token->kind == MV_PARAMETER) {
        buffer_format(out, "T%u", token->index);
    } else if (mv_is_reference(token->kind)) {
        buffer_text(out, token->kind == MV_REFERENCE ? "&" : "&mut ");
        mv_write_token(out, module, token->arguments);
    } else if (token->kind == MV_FUNCTION) {
        write_list(out, module, "|", token->arguments, token->count, "|");
        write_list(out, module, "(", token->result_count ? token->arguments + token->count : NULL,
                   token->result_count, ")");
        write_abilities(out, " has ", token->abilities);
    } else {
        if (token->kind == MV_STRUCT)
            write_member(out, module, module->struct_handles[token->index].module,
                         module->struct_handles[token->index].name);
        else
            buffer_text(out, mv_kind_name(token->kind));
        if (token->count)
            write_list(out, module, "<", token->arguments, token->count, ">");
    }
}

void mv_write_function(buffer *out, const mv_module *module, size_t function) {
    const mv_function_def *def = &module->functions[function];
    const mv_function_handle *handle = &module->function_handles[def->handle];
    const char *const visibilities[] = {
        [MV_PRIVATE] = "", [MV_PUBLIC] = "public ", [MV_FRIEND] = "friend "};
    buffer_format(out, "%s%s%sfun %s", visibilities[def->visibility], def->is_entry ? "entry " : "",
                  def->is_native ? "native " : "", def->name);
    for (size_t i = 0; i < handle->type_parameter_count; i++) {
        buffer_format(out, "%sT%zu", i ? ", " : "<", i);
        write_abilities(out, ": ", handle->constraints[i]);
    }
    buffer_text(out, handle->type_parameter_count ? ">" : "");
    const mv_signature *parameters = &module->signatures[handle->parameters];
    const mv_signature *results = &module->signatures[handle->results];
    write_list(out, module, "(", parameters->tokens, parameters->count, ")");
    if (results->count == 1)
        write_list(out, module, ": ", results->tokens, 1, "");
    else if (results->count)
        write_list(out, module, ": (", results->tokens, results->count, ")");
}

static void write_immediate(buffer *out, const mv_instruction *instruction, size_t size) {
    uint8_t narrow[sizeof instruction->value];
    for (size_t i = 0; i < sizeof narrow; i++)
        narrow[i] = (uint8_t)(instruction->value >> 8 * i);
    decimal_write(out, size > sizeof narrow ? instruction->long_literal : narrow, size,
                  instruction->opcode >= MG_OP_LD_I8);
}

static void write_constant(buffer *out, const mv_module *module, uint16_t index) {
    const mv_constant *constant = &module->constants[index];
    mv_kind kind = constant->type.kind;
    buffer_format(out, "%u: ", index);
    mv_write_token(out, module, &constant->type);
    if (mv_is_integer(kind) && constant->value.size == mv_integer_size(kind)) {
        buffer_text(out, " = ");
        decimal_write(out, constant->value.data, constant->value.size, mv_is_signed(kind));
    }
}

static void write_type_arguments(buffer *out, const mv_module *module, uint16_t signature) {
    if (signature != MV_NONE)
        write_list(out, module, "<", module->signatures[signature].tokens,
                   module->signatures[signature].count, ">");
}

static void write_struct_operand(buffer *out, const mv_module *module, mg_operand operand,
                                 mv_target target) {
    const mv_struct_def *def = &module->structs[target.index];
    buffer_text(out, def->name);
    write_type_arguments(out, module, target.signature);
    if (operand == MG_OPERAND_VARIANT || operand == MG_OPERAND_VARIANT_INSTANCE)
        buffer_format(out, ".%s", def->variants[target.variant].name);
    for (size_t i = 0; i < target.variant_count; i++)
        buffer_format(out, "%c%s", i ? '|' : '.', def->variants[target.variants[i]].name);
    if (target.variant_count || operand == MG_OPERAND_FIELD || operand == MG_OPERAND_FIELD_INSTANCE)
        buffer_format(out, ".%s", def->variants[target.variant].fields[target.field].name);
}

void mv_write_instruction(buffer *out, const mv_module *module, const mv_instruction *instruction) {
    const mg_opcode_info *info = mg_opcode_describe(instruction->opcode);
    mg_operand operand = info->operand;
    mv_target target = mv_target_of(module, instruction);
    buffer_format(out, "%s%s", info->name, operand == MG_OPERAND_NONE ? "" : " ");
    switch (operand) {
    case MG_OPERAND_NONE:
        break;
    case MG_OPERAND_OFFSET:
    case MG_OPERAND_LOCAL:
        buffer_format(out, "%u", instruction->index);
        break;
    case MG_OPERAND_INT8 ... MG_OPERAND_INT256:
        write_immediate(out, instruction, (size_t)1 << (operand - MG_OPERAND_INT8));
        break;
    case MG_OPERAND_CONSTANT:
        write_constant(out, module, instruction->index);
        break;
    case MG_OPERAND_FUNCTION ... MG_OPERAND_FUNCTION_INSTANCE_MASK:
        write_member(out, module, module->function_handles[target.index].module,
                     module->function_handles[target.index].name);
        write_type_arguments(out, module, target.signature);
        if (operand >= MG_OPERAND_FUNCTION_MASK)
            buffer_format(out, " 0x%" PRIx64, instruction->mask);
        break;
    case MG_OPERAND_SIGNATURE:
    case MG_OPERAND_SIGNATURE_COUNT:
        write_type_arguments(out, module, target.signature);
        if (operand == MG_OPERAND_SIGNATURE_COUNT)
            buffer_format(out, " %" PRIu64, instruction->count);
        break;
    default:
        write_struct_operand(out, module, operand, target);
    }
}
