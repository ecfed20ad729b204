/* Instructions: checked when a module is read, and decoded when a function is needed. */
#include "vm/move/format/reader.h"

enum {
    FIRST_VECTOR_VERSION = 4
};

#define IS_LITERAL(operand) ((operand) >= MG_OPERAND_INT8 && (operand) <= MG_OPERAND_INT256)
#define IS_PAIR(operand)                                                                           \
    ((operand) == MG_OPERAND_SIGNATURE_COUNT || (operand) == MG_OPERAND_FUNCTION_MASK ||           \
     (operand) == MG_OPERAND_FUNCTION_INSTANCE_MASK)
#define IS_INDEX(operand)                                                                          \
    ((operand) != MG_OPERAND_NONE && !IS_LITERAL(operand) && !IS_PAIR(operand))
#define LITERAL_SIZE(operand) (IS_LITERAL(operand) ? (1 << (operand)) >> MG_OPERAND_INT8 : 0)
#define FORM(operand, since)                                                                       \
    {                                                                                              \
        operand, since, !IS_PAIR(operand) + IS_INDEX(operand) + LITERAL_SIZE(operand),             \
            IS_INDEX(operand) * 0xFF                                                               \
    }

const mv_opcode_form MV_OPCODE_FORMS[MG_OPCODE_LIMIT] = {
#define MG_OPCODE(NAME, encoding, name, operand, since, base, rate)                                \
    [encoding] = FORM(MG_OPERAND_##operand, since),
#include <movegas/opcodes.def>
};

static mv_instruction read_instruction(bcs_reader *in) {
    mv_instruction instruction = {.opcode = bcs_read_u8(in)};
    mg_operand operand = mv_operand_of(instruction.opcode);
    if (operand == MG_OPERAND_NONE)
        return instruction;
    if (IS_LITERAL(operand)) {
        size_t size = LITERAL_SIZE(operand);
        if (size <= sizeof instruction.value)
            instruction.value = bcs_read_uint(in, size);
        else
            instruction.long_literal = bcs_read_raw(in, size).data;
        return instruction;
    }
    instruction.index =
        (uint16_t)bcs_read_uleb(in, operand == MG_OPERAND_LOCAL ? UINT8_MAX : UINT16_MAX);
    if (operand == MG_OPERAND_SIGNATURE_COUNT)
        instruction.count = bcs_read_u64(in);
    else if (operand == MG_OPERAND_FUNCTION_MASK || operand == MG_OPERAND_FUNCTION_INSTANCE_MASK)
        instruction.mask = bcs_read_uleb(in, UINT64_MAX);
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

void mv_look_up_target(const mv_module *module, mg_operand operand, mv_target *target) {
    const mv_instance *instances = instances_of(module, operand);
    if (instances) {
        target->signature = instances[target->index].type_arguments;
        target->index = instances[target->index].target;
    }
    if (operand == MG_OPERAND_SIGNATURE || operand == MG_OPERAND_SIGNATURE_COUNT) {
        target->signature = target->index;
    } else if (operand == MG_OPERAND_FIELD || operand == MG_OPERAND_FIELD_INSTANCE) {
        target->field = module->field_handles[target->index].field;
        target->index = module->field_handles[target->index].owner;
    } else if (operand == MG_OPERAND_VARIANT || operand == MG_OPERAND_VARIANT_INSTANCE) {
        target->variant = module->variant_handles[target->index].variant;
        target->index = module->variant_handles[target->index].owner;
    } else if (operand == MG_OPERAND_VARIANT_FIELD ||
               operand == MG_OPERAND_VARIANT_FIELD_INSTANCE) {
        const mv_variant_field_handle *handle = &module->variant_field_handles[target->index];
        target->index = handle->owner;
        target->field = handle->field;
        target->variant = handle->variants[0];
        target->variants = handle->variants;
        target->variant_count = handle->variant_count;
    }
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

static mv_instruction read_known_instruction(mv_reader *reader) {
    mv_instruction instruction = read_instruction(&reader->in);
    if (MV_OPCODE_FORMS[instruction.opcode].since == 0)
        mv_reader_fail(reader, MG_STATUS_UNKNOWN_OPCODE, "an opcode is unknown");
    return instruction;
}

/* A body has no length in the file, so its end is found by passing over each instruction. The inner
 * loop does not branch on the opcode, which no processor could predict. */
static void skip_instructions(mv_reader *reader, size_t left) {
    const uint8_t *file = reader->in.input.data;
    while (left > 0 && reader_ok(reader)) {
        const uint8_t *at = file + reader->in.offset;
        const uint8_t *end = file + reader->in.input.size;
        for (; left > 0; left--) {
            const mv_opcode_form *form = &MV_OPCODE_FORMS[*at];
            if (at[1] & form->index_mask & 0x80 || form->size - 1U >= (size_t)(end - at))
                break;
            at += form->size;
        }
        reader->in.offset = (size_t)(at - file);
        if (left > 0) {
            read_known_instruction(reader);
            left--;
        }
    }
}

/* Passes over the commonest instructions, as long as they are sound: those with no operand, a
 * literal, or a one-byte index that has no type arguments. Returns how many it passed. */
static size_t skip_simple(mv_reader *reader, const uint32_t *rows, size_t most) {
    const uint8_t *at = reader->in.input.data + reader->in.offset;
    const uint8_t *end = at + bcs_left(&reader->in);
    const uint32_t version = reader->module->version;
    const unsigned with_types =
        1U << MG_OPERAND_FIELD_INSTANCE | 1U << MG_OPERAND_FUNCTION_INSTANCE |
        1U << MG_OPERAND_STRUCT_INSTANCE | 1U << MG_OPERAND_VARIANT_INSTANCE |
        1U << MG_OPERAND_VARIANT_FIELD_INSTANCE | 1U << MG_OPERAND_SIGNATURE;
    size_t count = 0;
    for (; count < most; count++) {
        const mv_opcode_form *form = &MV_OPCODE_FORMS[*at];
        unsigned index = at[1] & form->index_mask;
        if (form->size - 1U >= (size_t)(end - at) || form->since > version ||
            with_types >> form->operand & 1 || index >= 0x80 || index >= rows[form->operand])
            break;
        at += form->size;
    }
    reader->in.offset = (size_t)(at - reader->in.input.data);
    return count;
}

static uint32_t count_locals(const mv_module *module, const mv_function_handle *handle,
                             const mv_function_def *function) {
    return module->signatures[function->locals].count +
           module->signatures[handle->parameters].count;
}

static void check_instructions(mv_reader *reader, const mv_function_handle *handle,
                               const mv_function_def *function) {
    const mv_module *module = reader->module;
    const size_t instruction_count = function->instruction_count;
    const uint32_t function_handles = module->function_handle_count;
    const uint32_t rows[] = {
        [MG_OPERAND_NONE] = 1, /* no index counts as an index of 0 */
        [MG_OPERAND_INT8... MG_OPERAND_INT256] = 1,
        [MG_OPERAND_OFFSET] = (uint32_t)instruction_count,
        [MG_OPERAND_LOCAL] = count_locals(module, handle, function),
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
        mv_instruction instruction = read_known_instruction(reader);
        mg_operand operand = mv_operand_of(instruction.opcode);
        require_version(reader, MV_OPCODE_FORMS[instruction.opcode].since);
        if (reader->module->version < FIRST_VECTOR_VERSION &&
            instruction.opcode >= MG_OP_VEC_PACK && instruction.opcode <= MG_OP_VEC_SWAP)
            bcs_fail(&reader->in, "the vector instructions need bytecode version 4");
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
    function->instruction_count = (uint16_t)bcs_read_uleb(&reader->in, UINT16_MAX);
    if (!reader_ok(reader))
        return;
    const mv_signature *locals = &module->signatures[function->locals];
    if (count_locals(module, handle, function) > MV_MAX_LOCALS)
        mv_reader_fail(reader, MG_STATUS_TOO_MANY_LOCALS, "a function has more than 255 locals");
    check_parameter_bound(reader, locals->parameter_bound, handle->type_parameter_count);
    size_t start = reader->in.offset;
    if (module->is_lazy)
        skip_instructions(reader, function->instruction_count);
    else
        check_instructions(reader, handle, function);
    function->body = bcs_read_since(&reader->in, start);
}

bool mv_check_code(const mv_module *module, size_t function, mv_rejection *failure) {
    const mv_function_def *def = &module->functions[function];
    if (def->is_native)
        return true;
    size_t start = (size_t)(def->body.data - module->bytes.data);
    mv_reader reader = {.in = {{module->bytes.data, start + def->body.size}, .offset = start},
                        .module = (mv_module *)module};
    check_instructions(&reader, &module->function_handles[def->handle], def);
    return reader_ok(&reader) || mv_reader_report(&reader, failure);
}

mv_instruction *mv_decode_body(const mv_module *module, size_t function, arena *pool) {
    const mv_function_def *def = &module->functions[function];
    mv_instruction *code = arena_take(pool, def->instruction_count * sizeof *code);
    bcs_reader in = bcs_open(def->body);
    size_t offset = 0;
    for (size_t i = 0; code && i < def->instruction_count; i++) {
        const uint8_t *at = def->body.data + offset;
        const mv_opcode_form *form = &MV_OPCODE_FORMS[*at];
        uint8_t index = at[1] & form->index_mask;
        if (form->size == 1 + (form->index_mask & 1) && index < 0x80) {
            code[i] = (mv_instruction){.opcode = *at, .index = index};
            offset += form->size;
        } else {
            in.offset = offset;
            code[i] = read_instruction(&in);
            offset = in.offset;
        }
    }
    return code;
}
