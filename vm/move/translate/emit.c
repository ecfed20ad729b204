/* Emits ops, gathers steps into blocks, and counts memory. */
#include "vm/move/translate/translator.h"

/* A dearer step is charged by itself, so that a block's sum cannot overflow. */
#define MAX_STEP_IN_BLOCK ((uint64_t)1 << 48)

void *tr_memory(translator *t, size_t count, size_t item_size) {
    return mv_allocated(t->vm, arena_array(&t->vm->work, count, item_size));
}

/* Returns the array, with room for one item more. */
static inline void *grown(translator *t, void *items, size_t count, size_t *capacity,
                          size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count ? 2 * count : t->length + 16;
    void *larger = mv_allocated(t->vm, arena_take(&t->vm->work, *capacity * item_size));
    return count ? memcpy(larger, items, count * item_size) : larger;
}

void tr_grow_ops(translator *t) {
    t->ops = grown(t, t->ops, t->op_count, &t->op_capacity, sizeof *t->ops);
    t->origins = grown(t, t->origins, t->op_count, &t->origin_capacity, sizeof *t->origins);
}

void tr_emit_between_blocks(translator *t, mv_op op) {
    tr_close_block(t);
    tr_emit(t, op);
}

static void number_block(translator *t, mv_block *block) {
    t->blocks = grown(t, (void *)t->blocks, t->block_count, &t->block_capacity, sizeof(mv_block *));
    block->shown.index = (uint32_t)t->block_count + 1;
    t->blocks[t->block_count++] = block;
}

mv_block *tr_add_block(translator *t) {
    mv_block *block = mv_code_memory(t->vm, 1, sizeof *block);
    number_block(t, block);
    return block;
}

void tr_open_block(translator *t) {
    tr_close_block(t);
    t->enter = t->op_count;
    tr_emit(t, (mv_op){.code = OP_ENTER});
    if (!t->stepped)
        t->block = mv_code_memory(t->vm, 1, sizeof *t->block);
}

void tr_close_block(translator *t) {
    tr_flush_releases(t);
    mv_block *block = t->block;
    t->block = NULL;
    if (!block || block->shown.step_count == 0)
        return;
    block->shown.steps = mv_code_copy(t->vm, t->steps, block->shown.step_count * sizeof(mg_step));
    number_block(t, block);
    mv_op *enter = &t->ops[t->enter];
    enter->a = block->shown.index;
    enter->k = block->shown.cost;
    enter->block = block;
}

inline void tr_charge_step(translator *t, unsigned opcode, uint64_t cost) {
    if (t->stepped || cost > MAX_STEP_IN_BLOCK) {
        tr_emit_between_blocks(
            t, (mv_op){.code = OP_STEP, .k = cost, .opcode = opcode, .d = t->at_entry});
        return;
    }
    if (!t->block || t->block->shown.step_count == MAX_BLOCK_STEPS)
        tr_open_block(t);
    mg_block *block = &t->block->shown;
    t->steps[block->step_count++] =
        (mg_step){(uint16_t)(t->at_entry ? MG_OFFSET_ENTRY : t->offset), (uint8_t)opcode, cost};
    block->cost += cost;
}

void tr_charge(translator *t, uint64_t units) {
    unsigned opcode = t->instruction->opcode;
    tr_charge_step(t, opcode, gas_linear(t->prices->base[opcode], t->prices->rate[opcode], units));
}

void tr_charge_type(translator *t, const mv_type *type) {
    tr_charge_step(t, MG_OP_CREATE_TY, gas_times(t->prices->rate[MG_OP_CREATE_TY], type->nodes));
}

void tr_charge_copy(translator *t, const mv_type *type) {
    uint64_t memory = tr_heap_size(t, type);
    if (memory)
        tr_use(t, memory);
    tr_charge(t, type->abstract_size);
}

void tr_release(translator *t, uint64_t units) {
    t->released += mv_memory_step(units);
}

int64_t tr_net_use(translator *t, uint64_t units) {
    int64_t net = mv_memory_step(units) - t->released;
    t->released = 0;
    return net;
}

void tr_use(translator *t, uint64_t units) {
    int64_t net = tr_net_use(t, units);
    if (net)
        tr_emit(t, (mv_op){.code = OP_MEMORY, .k = (uint64_t)net});
}

void tr_flush_releases(translator *t) {
    tr_use(t, 0);
}

uint64_t tr_heap_size(const translator *t, const mv_type *type) {
    return type->abstract_size - t->prices->size[type->kind];
}
