/* Instructions: checked when a module is read, and decoded when a function is needed. */
#include "vm/move/format/reader.h"

enum {
    FIRST_VECTOR_VERSION = 4
};

static const struct {
    uint8_t operand;
    uint8_t since; /* 0 if there is no such opcode */
} OPCODES[MG_OPCODE_LIMIT] = {
#define MG_OPCODE(NAME, encoding, name, operand, since, base, rate)                                \
    [encoding] = {MG_OPERAND_##operand, since},
#include <movegas/opcodes.def>
};

static inline mv_instruction read_instruction(bcs_reader *in) {
    mv_instruction instruction = {.opcode = bcs_read_u8(in)};
    mg_operand operand = OPCODES[instruction.opcode].operand;
    if (operand == MG_OPERAND_NONE)
        return instruction;
    if (operand >= MG_OPERAND_INT8 && operand <= MG_OPERAND_INT256) {
        size_t size = (size_t)1 << (operand - MG_OPERAND_INT8);
        if (size <= sizeof instruction.value)
            instruction.value = bcs_read_uint(in, size);
        else
            instruction.long_literal = bcs_read_raw(in, size).data;
        return instruction;
    }
    instruction.index =
        (uint16_t)read_number(in, operand == MG_OPERAND_LOCAL ? UINT8_MAX : UINT16_MAX);
    if (operand == MG_OPERAND_SIGNATURE_COUNT)
        instruction.count = bcs_read_u64(in);
    else if (operand == MG_OPERAND_FUNCTION_MASK || operand == MG_OPERAND_FUNCTION_INSTANCE_MASK)
        instruction.mask = read_number(in, UINT64_MAX);
    return instruction;
}

/* The table of instances that an operand indexes, if it does. */
static const mv_instance *instances_of(const mv_module *module, mg_operand operand) {
    switch (operand) {
    case MG_OPERAND_FIELD_INSTANCE:
        return module->field_instances;
    case MG_OPERAND_FUNCTION_INSTANCE:
    case MG_OPERAND_FUNCTION_INSTANCE_MASK:
        return module->function_instances;
    case MG_OPERAND_STRUCT_INSTANCE:
        return module->struct_instances;
    case MG_OPERAND_VARIANT_INSTANCE:
        return module->variant_instances;
    case MG_OPERAND_VARIANT_FIELD_INSTANCE:
        return module->variant_field_instances;
    default:
        return NULL;
    }
}

mv_target mv_target_of(const mv_module *module, const mv_instruction *instruction) {
    mg_operand operand = OPCODES[instruction->opcode].operand;
    mv_target target = {.index = instruction->index, .signature = MV_NONE};
    const mv_instance *instances = instances_of(module, operand);
    if (instances) {
        target.signature = instances[target.index].type_arguments;
        target.index = instances[target.index].target;
    }
    if (operand == MG_OPERAND_SIGNATURE || operand == MG_OPERAND_SIGNATURE_COUNT) {
        target.signature = target.index;
    } else if (operand == MG_OPERAND_FIELD || operand == MG_OPERAND_FIELD_INSTANCE) {
        target.field = module->field_handles[target.index].field;
        target.index = module->field_handles[target.index].owner;
    } else if (operand == MG_OPERAND_VARIANT || operand == MG_OPERAND_VARIANT_INSTANCE) {
        target.variant = module->variant_handles[target.index].variant;
        target.index = module->variant_handles[target.index].owner;
    } else if (operand == MG_OPERAND_VARIANT_FIELD ||
               operand == MG_OPERAND_VARIANT_FIELD_INSTANCE) {
        const mv_variant_field_handle *handle = &module->variant_field_handles[target.index];
        target.index = handle->owner;
        target.field = handle->field;
        target.variant = handle->variants[0];
        target.variants = handle->variants;
        target.variant_count = handle->variant_count;
    }
    return target;
}

mg_opcode mv_plain_opcode(mg_opcode opcode) {
#define TWIN(NAME) [MG_OP_##NAME##_GENERIC] = MG_OP_##NAME
    static const uint8_t PLAIN[MG_OPCODE_LIMIT] = {
        TWIN(MUT_BORROW_FIELD),
        TWIN(IMM_BORROW_FIELD),
        TWIN(CALL),
        TWIN(PACK),
        TWIN(UNPACK),
        TWIN(EXISTS),
        TWIN(MUT_BORROW_GLOBAL),
        TWIN(IMM_BORROW_GLOBAL),
        TWIN(MOVE_FROM),
        TWIN(MOVE_TO),
        TWIN(IMM_BORROW_VARIANT_FIELD),
        TWIN(MUT_BORROW_VARIANT_FIELD),
        TWIN(PACK_VARIANT),
        TWIN(UNPACK_VARIANT),
        TWIN(TEST_VARIANT),
        TWIN(PACK_CLOSURE),
    };
#undef TWIN
    return PLAIN[opcode] ? PLAIN[opcode] : opcode;
}

/* Passes over the commonest instructions, as long as they are sound: those with no operand, a short
 * literal, or a one-byte index that has no type arguments. Returns how many it passed. */
static size_t skip_simple(mv_reader *reader, const uint32_t *rows, size_t most) {
    const uint8_t *at = reader->in.input.data + reader->in.offset;
    const uint8_t *end = at + bcs_left(&reader->in);
    const uint32_t version = reader->module->version;
    const unsigned plain_indexes = 1U << MG_OPERAND_OFFSET | 1U << MG_OPERAND_LOCAL |
                                   1U << MG_OPERAND_CONSTANT | 1U << MG_OPERAND_FIELD |
                                   1U << MG_OPERAND_FUNCTION | 1U << MG_OPERAND_STRUCT;
    size_t count = 0;
    for (; count < most && end - at > (ptrdiff_t)sizeof(uint64_t); count++) {
        unsigned operand = OPCODES[*at].operand;
        if (OPCODES[*at].since == 0 || OPCODES[*at].since > version)
            break;
        if (plain_indexes >> operand & 1 && at[1] < 0x80 && at[1] < rows[operand])
            at += 2;
        else if (operand == MG_OPERAND_NONE)
            at++;
        else if (operand >= MG_OPERAND_INT8 && operand <= MG_OPERAND_INT64)
            at += 1 + (1U << (operand - MG_OPERAND_INT8));
        else
            break;
    }
    reader->in.offset = (size_t)(at - reader->in.input.data);
    return count;
}

static void check_instructions(mv_reader *reader, const mv_function_handle *handle,
                               size_t instruction_count, uint32_t local_count) {
    const mv_module *module = reader->module;
    const uint32_t function_handles = module->function_handle_count;
    const uint32_t rows[] = {
        [MG_OPERAND_OFFSET] = (uint32_t)instruction_count,
        [MG_OPERAND_LOCAL] = local_count,
        [MG_OPERAND_CONSTANT] = module->constant_count,
        [MG_OPERAND_FIELD] = module->field_handle_count,
        [MG_OPERAND_FIELD_INSTANCE] = module->field_instance_count,
        [MG_OPERAND_FUNCTION] = function_handles,
        [MG_OPERAND_FUNCTION_INSTANCE] = module->function_instance_count,
        [MG_OPERAND_FUNCTION_MASK] = function_handles,
        [MG_OPERAND_FUNCTION_INSTANCE_MASK] = module->function_instance_count,
        [MG_OPERAND_STRUCT] = module->struct_count,
        [MG_OPERAND_STRUCT_INSTANCE] = module->struct_instance_count,
        [MG_OPERAND_VARIANT] = module->variant_handle_count,
        [MG_OPERAND_VARIANT_INSTANCE] = module->variant_instance_count,
        [MG_OPERAND_VARIANT_FIELD] = module->variant_field_handle_count,
        [MG_OPERAND_VARIANT_FIELD_INSTANCE] = module->variant_field_instance_count,
        [MG_OPERAND_SIGNATURE] = module->signature_count,
        [MG_OPERAND_SIGNATURE_COUNT] = module->signature_count,
    };
    for (size_t i = 0; i < instruction_count && reader_ok(reader); i++) {
        i += skip_simple(reader, rows, instruction_count - i - 1);
        mv_instruction instruction = read_instruction(&reader->in);
        mg_operand operand = OPCODES[instruction.opcode].operand;
        if (OPCODES[instruction.opcode].since == 0)
            mv_reader_fail(reader, MG_STATUS_UNKNOWN_OPCODE, "an opcode is unknown");
        require_version(reader, OPCODES[instruction.opcode].since);
        if (reader->module->version < FIRST_VECTOR_VERSION &&
            instruction.opcode >= MG_OP_VEC_PACK && instruction.opcode <= MG_OP_VEC_SWAP)
            bcs_fail(&reader->in, "the vector instructions need bytecode version 4");
        if (operand == MG_OPERAND_NONE ||
            (operand >= MG_OPERAND_INT8 && operand <= MG_OPERAND_INT256))
            continue;
        check_index(reader, instruction.index, rows[operand]);
        if (operand <= MG_OPERAND_FIELD || !reader_ok(reader))
            continue;
        uint16_t signature = mv_target_of(module, &instruction).signature;
        if (signature != MV_NONE)
            check_parameter_bound(reader, module->signatures[signature].parameter_bound,
                                  handle->type_parameter_count);
    }
}

void mv_read_code(mv_reader *reader, const mv_function_handle *handle, mv_function_def *function) {
    const mv_module *module = reader->module;
    function->locals = read_index(reader, module->signature_count);
    function->instruction_count = (uint16_t)read_number(&reader->in, UINT16_MAX);
    if (!reader_ok(reader))
        return;
    const mv_signature *locals = &module->signatures[function->locals];
    uint32_t local_count = locals->count + module->signatures[handle->parameters].count;
    if (local_count > MV_MAX_LOCALS)
        mv_reader_fail(reader, MG_STATUS_TOO_MANY_LOCALS, "a function has more than 255 locals");
    check_parameter_bound(reader, locals->parameter_bound, handle->type_parameter_count);
    size_t start = reader->in.offset;
    check_instructions(reader, handle, function->instruction_count, local_count);
    function->body = bcs_read_since(&reader->in, start);
}

mv_instruction *mv_decode_body(const mv_module *module, size_t function, arena *pool) {
    const mv_function_def *def = &module->functions[function];
    mv_instruction *code = arena_take(pool, def->instruction_count * sizeof *code);
    bcs_reader in = bcs_open(def->body);
    for (size_t i = 0; code && i < def->instruction_count; i++)
        code[i] = read_instruction(&in);
    return code;
}
