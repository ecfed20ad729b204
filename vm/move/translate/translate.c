/* Follows the control flow, and hands each instruction to its family. */
#include "vm/move/translate/translator.h"
#include "vm/move/verify/module_cache.h"

enum {
    /* How many instructions may be translated a second time at the end of a block, in place of a
     * jump to them. This makes a loop's body and its test one block. */
    MAX_REPEATED = 16,
    NO_SUCCESSOR = -1,
};

/* The label of an offset that is wanted, and not yet translated. */
#define LABEL_PENDING UINT32_MAX

/* The families that an instruction's kind of operand tells apart. */
static void translate_by_operand(translator *t) {
    /* The integer that an instruction loads or casts to; MV_BOOL, which is 0, for all others. */
    static const uint8_t kinds[] = {
        [MG_OP_LD_U8] = MV_U8,     [MG_OP_LD_U16] = MV_U16,     [MG_OP_LD_U32] = MV_U32,
        [MG_OP_LD_U64] = MV_U64,   [MG_OP_LD_U128] = MV_U128,   [MG_OP_LD_U256] = MV_U256,
        [MG_OP_LD_I8] = MV_I8,     [MG_OP_LD_I16] = MV_I16,     [MG_OP_LD_I32] = MV_I32,
        [MG_OP_LD_I64] = MV_I64,   [MG_OP_LD_I128] = MV_I128,   [MG_OP_LD_I256] = MV_I256,
        [MG_OP_CAST_U8] = MV_U8,   [MG_OP_CAST_U16] = MV_U16,   [MG_OP_CAST_U32] = MV_U32,
        [MG_OP_CAST_U64] = MV_U64, [MG_OP_CAST_U128] = MV_U128, [MG_OP_CAST_U256] = MV_U256,
        [MG_OP_CAST_I8] = MV_I8,   [MG_OP_CAST_I16] = MV_I16,   [MG_OP_CAST_I32] = MV_I32,
        [MG_OP_CAST_I64] = MV_I64, [MG_OP_CAST_I128] = MV_I128, [MG_OP_CAST_I256] = MV_I256,
    };
    unsigned opcode = t->instruction->opcode;
    mv_kind kind = opcode < COUNT_OF(kinds) ? kinds[opcode] : MV_BOOL;
    switch (mv_operand_of(opcode)) {
    case MG_OPERAND_LOCAL:
        return tr_local_instruction(t);
    case MG_OPERAND_SIGNATURE:
    case MG_OPERAND_SIGNATURE_COUNT:
        return tr_vector(t);
    case MG_OPERAND_NONE:
        return kind == MV_BOOL ? tr_arithmetic(t) : tr_cast(t, kind);
    default:
        return tr_load_integer(t, kind);
    }
}

#define WITH_GENERIC(name)                                                                         \
    case MG_OP_##name:                                                                             \
    case MG_OP_##name##_GENERIC

/* Any instruction that goes on to the next. */
static void translate_straight(translator *t) {
    /* clang-format off */
    switch (t->instruction->opcode) {
    case MG_OP_NOP: case MG_OP_FREEZE_REF:       return tr_charge(t, 0);
    case MG_OP_POP:                              return tr_pop_instruction(t);
    case MG_OP_LD_TRUE: case MG_OP_LD_FALSE:     return tr_load_integer(t, MV_BOOL);
    case MG_OP_LD_CONST:                         return tr_load_constant(t);
    case MG_OP_READ_REF:                         return tr_read_ref(t);
    case MG_OP_WRITE_REF:                        return tr_write_ref(t);
    case MG_OP_NOT:                              return tr_not(t);
    case MG_OP_EQ: case MG_OP_NEQ: case MG_OP_LT:
    case MG_OP_GT: case MG_OP_LE: case MG_OP_GE: return tr_compare(t);
    WITH_GENERIC(IMM_BORROW_FIELD):
    WITH_GENERIC(IMM_BORROW_VARIANT_FIELD):      return tr_borrow_field(t, MV_REFERENCE);
    WITH_GENERIC(MUT_BORROW_FIELD):
    WITH_GENERIC(MUT_BORROW_VARIANT_FIELD):      return tr_borrow_field(t, MV_MUT_REFERENCE);
    WITH_GENERIC(PACK):
    WITH_GENERIC(PACK_VARIANT):                  return tr_pack(t);
    WITH_GENERIC(UNPACK):
    WITH_GENERIC(UNPACK_VARIANT):                return tr_unpack(t);
    WITH_GENERIC(TEST_VARIANT):                  return tr_test_variant(t);
    WITH_GENERIC(EXISTS):                        return tr_global(t, OP_EXISTS);
    WITH_GENERIC(IMM_BORROW_GLOBAL):
    WITH_GENERIC(MUT_BORROW_GLOBAL):             return tr_global(t, OP_BORROW_GLOBAL);
    WITH_GENERIC(MOVE_FROM):                     return tr_global(t, OP_MOVE_FROM);
    WITH_GENERIC(MOVE_TO):                       return tr_global(t, OP_MOVE_TO);
    WITH_GENERIC(CALL):                          return tr_call(t);
    WITH_GENERIC(PACK_CLOSURE):                  return tr_pack_closure(t);
    case MG_OP_CALL_CLOSURE:                     return tr_call_closure(t);
    default:                                     return translate_by_operand(t);
    }
    /* clang-format on */
}

/* Has the code at `offset` translated. Until the ops are in place, a jump's target is an offset. */
static int32_t jump_target(translator *t, uint32_t offset) {
    if (!t->labels[offset]) {
        t->labels[offset] = LABEL_PENDING;
        t->wanted[t->wanted_count++] = offset;
    }
    return (int32_t)offset;
}

static void branch(translator *t) {
    tr_charge(t, 0);
    operand tested = tr_pop(t);
    if (!t->has_condition) { /* the condition is then that the value is not 0 */
        t->condition = (mv_op){.code = OP_IF_EQUAL_K, .b = tr_read(t, &tested)};
        t->negated = true;
    }
    bool jumps_if_met = (t->instruction->opcode == MG_OP_BR_TRUE) != t->negated;
    int32_t target = jump_target(t, t->instruction->index);
    int32_t next = jump_target(t, t->offset + 1);
    t->condition.yes = jumps_if_met ? target : next;
    t->condition.no = jumps_if_met ? next : target;
    t->has_condition = false;
    tr_emit_between_blocks(t, t->condition);
}

static void abort_instruction(translator *t) {
    if (t->instruction->opcode == MG_OP_ABORT) {
        tr_charge(t, 0);
        return tr_emit_between_blocks(t, (mv_op){.code = OP_ABORT, .b = tr_gather(t, 1)});
    }
    uint32_t code = tr_gather(t, 2);
    tr_emit_between_blocks(t, (mv_op){.code = OP_ABORT_MESSAGE, .b = code, .c = code + WORD_BYTES});
}

/* Translates from `t->offset` to the end of its basic block. Returns where control then surely
 * goes, or NO_SUCCESSOR. */
static int64_t translate_basic_block(translator *t) {
    for (;; t->offset++) {
        t->instruction = &t->body.code[t->offset];
        uint32_t height = t->height;
        switch (t->instruction->opcode) {
        case MG_OP_BRANCH:
            tr_charge(t, 0);
            return t->instruction->index;
        case MG_OP_BR_TRUE:
        case MG_OP_BR_FALSE:
            branch(t);
            return NO_SUCCESSOR;
        case MG_OP_RET:
            tr_return(t);
            return NO_SUCCESSOR;
        case MG_OP_ABORT:
        case MG_OP_ABORT_MSG:
            abort_instruction(t);
            return NO_SUCCESSOR;
        default:
            translate_straight(t);
        }
        if (t->stepped)
            tr_spill_all(t);
        if (t->stepped && t->height > height)
            tr_emit(t, (mv_op){.code = OP_CHECK_HEIGHT, .a = t->height});
        if (t->is_leader[t->offset + 1])
            return t->offset + 1;
    }
}

/* Takes the length of the basic block at `offset` out of the budget, if that covers it. */
static bool fits_in(const translator *t, uint32_t offset, uint32_t *budget) {
    for (uint32_t length = 1; length <= *budget; length++) {
        if (t->is_leader[offset + length]) {
            *budget -= length;
            return true;
        }
    }
    return false;
}

/* Translates from `t->offset` as far as control surely goes, within the budget. */
static void translate_run(mv_vm *vm __attribute__((unused)), void *user) {
    translator *t = user;
    if (t->op_count == 1) /* there is only the function's first ENTER */
        tr_start_frame(t);
    int64_t next = translate_basic_block(t);
    uint32_t budget = t->stepped ? 0 : MAX_REPEATED;
    while (next != NO_SUCCESSOR && fits_in(t, (uint32_t)next, &budget)) {
        t->offset = (uint32_t)next;
        next = translate_basic_block(t);
    }
    if (next != NO_SUCCESSOR)
        tr_emit_between_blocks(t, (mv_op){.code = OP_JUMP, .yes = jump_target(t, (uint32_t)next)});
}

/* What the chain would fail on, such as a type that is too large, fails only when it is reached. */
static void translate_from(translator *t, uint32_t offset) {
    mv_vm *vm = t->vm;
    t->offset = offset;
    t->height = 0;
    t->has_condition = false;
    if (t->arrivals)
        t->available = t->arrivals[t->block_at[offset]];
    tr_open_block(t);
    if (mv_attempt(vm, translate_run, t))
        return;
    const mv_failure *foreseen = mv_code_copy(vm, &vm->failure, sizeof vm->failure);
    tr_emit_between_blocks(t, (mv_op){.code = OP_FAIL, .failure = foreseen, .d = t->at_entry});
    t->at_entry = false;
}

/* Finds the basic blocks and the borrowed locals, and numbers the call sites. */
static void survey(translator *t) {
    uint8_t *opcodes = mv_code_memory(t->vm, t->length, 1);
    t->is_leader = tr_memory(t, t->length + 1, sizeof *t->is_leader);
    t->call_sites = tr_memory(t, t->length, sizeof *t->call_sites);
    t->local_infos = tr_memory(t, t->function->local_count, sizeof *t->local_infos);
    t->is_leader[0] = t->is_leader[t->length] = true;
    for (uint32_t offset = 0; offset < t->length; offset++) {
        const mv_instruction *instruction = &t->body.code[offset];
        uint8_t opcode = opcodes[offset] = instruction->opcode;
        if (mv_operand_of(opcode) == MG_OPERAND_LOCAL) { /* half of all code */
            t->borrows_locals |= opcode == MG_OP_MUT_BORROW_LOC || opcode == MG_OP_IMM_BORROW_LOC;
            t->local_infos[instruction->index].mutably_borrowed |= opcode == MG_OP_MUT_BORROW_LOC;
            continue;
        }
        if (opcode == MG_OP_CALL || opcode == MG_OP_CALL_GENERIC || opcode == MG_OP_CALL_CLOSURE)
            t->call_sites[offset] = t->code->call_site_count++;
        t->is_leader[offset + 1] |= tr_ends_block(instruction);
        if (tr_jumps(instruction) && t->body.heights[offset] != MV_NONE)
            t->is_leader[instruction->index] = true;
    }
    t->code->opcodes = opcodes;
}

/* In bytes, from an op to the ENTER of the code at `offset`. */
static int32_t distance(const translator *t, size_t from, int32_t offset) {
    return (int32_t)(((int64_t)t->labels[offset] - 1 - (int64_t)from) * (int64_t)sizeof(mv_op));
}

static void resolve_jumps(translator *t) {
    for (size_t i = 0; i < t->op_count; i++) {
        mv_op *op = &t->ops[i];
        bool is_conditional = op->code >= OP_IF_LESS && op->code <= OP_IF_EQUAL_K;
        if (is_conditional)
            op->no = distance(t, i, op->no);
        if (is_conditional || op->code == OP_JUMP)
            op->yes = distance(t, i, op->yes);
    }
}

/* Copies what was made to memory that lasts as long as the VM. */
static void keep_code(translator *t) {
    mv_code *code = t->code;
    code->ops = mv_code_copy(t->vm, t->ops, t->op_count * sizeof *t->ops);
    code->origins = mv_code_copy(t->vm, t->origins, t->op_count * sizeof *t->origins);
    code->block_count = (uint32_t)t->block_count + 1;
    code->blocks = mv_code_memory(t->vm, code->block_count, sizeof(mv_block *));
    for (size_t i = 0; i < t->block_count; i++)
        code->blocks[i + 1] = t->blocks[i];
}

static void verify(translator *t) {
    mv_vm *vm = t->vm;
    const mv_function_def *definition = &t->module->functions[t->function->info.definition];
    if (t->module->function_handles[definition->handle].accesses)
        mv_refuse(vm, MG_ERROR_UNSUPPORTED, "%s declares resource access specifiers",
                  mv_function_info(vm, t->function)->full_name);
    mv_rejection rejection;
    if (!mv_verify_function_once(t->module, t->function->info.definition, &vm->config.verifier,
                                 &vm->work, &t->body, &rejection))
        mv_refuse_module(vm, t->function->binary, &rejection);
}

mv_code *mv_translate(mv_vm *vm, mv_function *function, bool stepped) {
    arena_reset(&vm->work);
    translator t = {
        .vm = vm,
        .prices = &vm->config.prices,
        .function = function,
        .module = function->module,
        .code = mv_code_memory(vm, 1, sizeof(mv_code)),
        .stepped = stepped,
        .length = function->info.instruction_count,
    };
    verify(&t);
    t.code->function = function;
    t.code->max_operands = t.body.max_height;
    t.stack = tr_memory(&t, t.body.max_height + 1, sizeof *t.stack);
    t.steps = mv_allocated(vm, arena_take(&vm->work, MAX_BLOCK_STEPS * sizeof *t.steps));
    t.labels = tr_memory(&t, t.length, sizeof *t.labels);
    t.wanted = tr_memory(&t, t.length, sizeof *t.wanted);
    survey(&t);
    tr_lay_out_frame(&t);
    translate_from(&t, 0); /* with the entry's charges; a jump to offset 0 gets a copy without */
    while (t.wanted_count > 0) {
        uint32_t offset = t.wanted[--t.wanted_count];
        t.labels[offset] = (uint32_t)t.op_count + 1;
        translate_from(&t, offset);
    }
    resolve_jumps(&t);
    keep_code(&t);
    return t.code;
}
