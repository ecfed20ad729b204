/* The frame and its locals. A frame is: the parameters, the other locals, a reference to the frame,
 * a flag for each local that only sometimes has a value to give up, and then the operand stack. */
#include "vm/move/translate/translator.h"

static bool has(const uint64_t *set, size_t local) {
    return set[local / 64] >> local % 64 & 1;
}

static void set_full(availability *state, size_t local, bool full) {
    uint64_t bit = (uint64_t)1 << local % 64;
    (full ? state->full : state->empty)[local / 64] |= bit;
    (full ? state->empty : state->full)[local / 64] &= ~bit;
}

static bool is_uncertain(const availability *state, size_t local) {
    return has(state->full, local) && has(state->empty, local);
}

/* Whether it matters if the local holds a value when it is overwritten or the function returns. */
static bool needs_care(const translator *t, size_t local) {
    mv_kind kind = t->locals.members[local].type->kind;
    return !mv_is_scalar(kind) && !mv_is_reference(kind);
}

static availability availability_at_entry(const translator *t) {
    availability state = {{0}, {0}};
    for (size_t i = 0; i < t->locals.count; i++)
        set_full(&state, i, i < t->function->parameters.count);
    return state;
}

/* Returns whether `into` changed. */
static bool merge(availability *into, const availability *from) {
    uint64_t gains = 0;
    for (int i = 0; i < LOCAL_SET_WORDS; i++) {
        gains |= (from->full[i] & ~into->full[i]) | (from->empty[i] & ~into->empty[i]);
        into->full[i] |= from->full[i];
        into->empty[i] |= from->empty[i];
    }
    return gains != 0;
}

/* The local is given up at a place that has this state. */
static void note_giving_up(translator *t, const availability *state, size_t local) {
    if (needs_care(t, local) && is_uncertain(state, local))
        t->local_infos[local].needs_flag = true;
}

/* Follows a basic block from its first offset, and returns its last. */
static uint32_t follow_block(translator *t, uint32_t offset, availability *state) {
    for (;; offset++) {
        const mv_instruction *instruction = &t->body.code[offset];
        bool stores = instruction->opcode == MG_OP_ST_LOC;
        if ((stores || instruction->opcode == MG_OP_MOVE_LOC) &&
            needs_care(t, instruction->index)) {
            if (stores && t->locals.members[instruction->index].type->owns_memory)
                note_giving_up(t, state, instruction->index);
            set_full(state, instruction->index, stores);
        }
        if (t->is_leader[offset + 1])
            return offset;
    }
}

/* One pass over the code. Returns whether it learned anything about code that it had passed. */
static bool propagate(translator *t) {
    bool changed = false;
    for (uint32_t offset = 0; offset < t->length; offset++) {
        if (t->body.heights[offset] == MV_NONE)
            continue;
        availability state = t->arrivals[t->block_at[offset]];
        offset = follow_block(t, offset, &state);
        const mv_instruction *last = &t->body.code[offset];
        for (size_t i = 0; last->opcode == MG_OP_RET && i < t->locals.count; i++)
            note_giving_up(t, &state, i);
        if (tr_jumps(last))
            changed |=
                merge(&t->arrivals[t->block_at[last->index]], &state) && last->index <= offset;
        if (tr_falls_through(last))
            merge(&t->arrivals[t->block_at[offset + 1]], &state);
    }
    return changed;
}

static void find_availability(translator *t) {
    bool needed = false;
    for (size_t i = 0; i < t->locals.count; i++)
        needed |= needs_care(t, i);
    if (!needed)
        return;
    t->block_at = tr_memory(t, t->length, sizeof *t->block_at);
    uint32_t count = 0;
    for (uint32_t offset = 0; offset < t->length; offset++) {
        t->block_at[offset] = (uint16_t)count;
        count += t->is_leader[offset + 1];
    }
    t->arrivals = tr_memory(t, count, sizeof *t->arrivals);
    t->arrivals[0] = availability_at_entry(t);
    while (propagate(t)) {
    }
}

void tr_lay_out_frame(translator *t) {
    const mv_function *function = t->function;
    const mv_signature *declared =
        &t->module->signatures[t->module->functions[function->info.definition].locals];
    const mv_type **types = tr_memory(t, function->local_count, sizeof(mv_type *));
    size_t count = function->parameters.count;
    for (size_t i = 0; i < count; i++)
        types[i] = function->parameters.members[i].type;
    for (size_t i = 0; i < declared->count; i++)
        types[count++] =
            mv_instantiate(t->vm, function->binary, &declared->tokens[i], function->type_arguments);
    t->code->locals = t->locals = mv_make_record(t->vm, types, count, 0);
    find_availability(t);

    t->self = t->locals.size;
    t->stack_start = t->self + sizeof(mv_ref);
    for (size_t i = 0; i < count; i++) {
        if (t->local_infos[i].needs_flag) {
            t->local_infos[i].flag = t->stack_start;
            t->stack_start += WORD_BYTES;
        }
    }
    t->code->frame_size = t->stack_start;
}

static void record_state(translator *t, size_t local, bool full) {
    set_full(&t->available, local, full);
    if (t->local_infos[local].flag)
        tr_emit(t, (mv_op){.code = OP_SET, .a = t->local_infos[local].flag, .k = full});
}

void tr_start_frame(translator *t) {
    t->at_entry = true;
    for (size_t i = 0; i < t->locals.count; i++)
        tr_charge_type(t, t->locals.members[i].type);
    if (t->function->type_argument_count && mv_is_type_checked(t->vm, t->function))
        mv_check_types(t->vm, &t->locals);
    t->at_entry = false;

    if (t->borrows_locals)
        tr_emit(t, (mv_op){.code = OP_SELF, .a = t->self});
    for (size_t i = 0; i < t->locals.count; i++)
        record_state(t, i, i < t->function->parameters.count);
}

/* Emits FREE or DISCARD of whatever the local holds. */
static void give_up(translator *t, mv_op_code code, size_t local) {
    const mv_member *member = &t->locals.members[local];
    uint32_t flag = has(t->available.empty, local) ? t->local_infos[local].flag : 0;
    tr_emit(t, (mv_op){.code = code, .b = member->offset, .c = flag, .type = member->type});
}

void tr_discard_locals(translator *t) {
    for (size_t i = 0; i < t->locals.count; i++) {
        const mv_type *type = t->locals.members[i].type;
        if (!needs_care(t, i) || !has(t->available.full, i))
            continue;
        if (type->is_uniform && !has(t->available.empty, i))
            tr_release(t, tr_heap_size(t, type));
        else
            give_up(t, OP_DISCARD, i);
    }
}

static void push_local(translator *t, int local) {
    operand *value = tr_push(t, t->locals.members[local].type);
    value->at = t->locals.members[local].offset;
    value->local = local;
}

static void copy_local(translator *t, int local) {
    const mv_member *member = &t->locals.members[local];
    if (!member->type->is_uniform) {
        tr_close_block(t);
        tr_produce(t, member->type,
                   (mv_op){.code = OP_COPY_LOCAL, .b = member->offset, .type = member->type});
        return;
    }
    tr_charge_copy(t, member->type);
    push_local(t, local);
}

/* The chain does not release the memory of a value that is overwritten here. */
static void store_local(translator *t, int local) {
    const mv_member *member = &t->locals.members[local];
    operand value = tr_pop(t);
    tr_spill_local(t, local);
    if (member->type->owns_memory && has(t->available.full, (size_t)local))
        give_up(t, OP_FREE, (size_t)local);
    mv_op *producer = value.k ? NULL : tr_producer(t, &value);
    if (producer)
        producer->a = member->offset;
    else
        tr_place(t, &value, member->offset);
    tr_charge(t, 0);
    record_state(t, (size_t)local, true);
}

static void borrow_local(translator *t, int local, mv_kind kind) {
    const mv_member *member = &t->locals.members[local];
    tr_charge(t, 0);
    operand *reference = tr_push(t, tr_checked(t, tr_reference(t, kind, member->type)));
    reference->at = t->self;
    reference->k = member->offset;
    reference->target_local = local;
}

void tr_local_instruction(translator *t) {
    int local = t->instruction->index;
    switch (t->instruction->opcode) {
    case MG_OP_COPY_LOC:
        return copy_local(t, local);
    case MG_OP_MOVE_LOC:
        tr_charge(t, 0);
        push_local(t, local);
        return record_state(t, (size_t)local, false);
    case MG_OP_ST_LOC:
        return store_local(t, local);
    case MG_OP_MUT_BORROW_LOC:
        return borrow_local(t, local, MV_MUT_REFERENCE);
    default:
        return borrow_local(t, local, MV_REFERENCE);
    }
}
