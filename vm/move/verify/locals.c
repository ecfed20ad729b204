/* A local is used only while it holds a value, and no value without `drop` is lost in one. */
#include "vm/move/verify/body.h"

static void set_local(mv_block *state, size_t local, bool filled) {
    uint64_t bit = (uint64_t)1 << local % 64;
    uint64_t *sure = &state->filled.words[local / 64];
    uint64_t *maybe = &state->at_risk.words[local / 64];
    *sure = filled ? *sure | bit : *sure & ~bit;
    *maybe = filled ? *maybe | bit : *maybe & ~bit;
}

static void check_discard(mv_body_check *f, const mv_block *state, size_t local, mg_status status) {
    check_rule(f->c, !has_local(&state->at_risk, local) || f->local_abilities[local] & MV_DROP,
               status, "local %zu may hold a value that cannot be dropped", local);
}

static void check_filled(mv_body_check *f, const mv_block *state, size_t local, mg_status status) {
    check_rule(f->c, has_local(&state->filled, local), status, "the local may hold no value");
}

static void apply(mv_body_check *f, mv_block *state, const mv_step *step) {
    size_t local = step->target.index;
    switch (step->opcode) {
    case MG_OP_ST_LOC:
        check_discard(f, state, local, MG_STATUS_STLOC_UNSAFE_TO_DESTROY_ERROR);
        set_local(state, local, true);
        break;
    case MG_OP_MOVE_LOC:
        check_filled(f, state, local, MG_STATUS_MOVELOC_UNAVAILABLE_ERROR);
        set_local(state, local, false);
        break;
    case MG_OP_COPY_LOC:
        check_filled(f, state, local, MG_STATUS_COPYLOC_UNAVAILABLE_ERROR);
        break;
    case MG_OP_MUT_BORROW_LOC:
    case MG_OP_IMM_BORROW_LOC:
        check_filled(f, state, local, MG_STATUS_BORROWLOC_UNAVAILABLE_ERROR);
        break;
    case MG_OP_RET:
        check_spend(f->c, f->local_count);
        for (local = 0; local < f->local_count; local++)
            if (!(f->local_abilities[local] & MV_DROP))
                check_discard(f, state, local, MG_STATUS_UNSAFE_RET_UNUSED_VALUES_WITHOUT_DROP);
        break;
    }
}

static void flow_into(mv_body_check *f, const mv_block *state, mv_block *block) {
    uint64_t changes = 0;
    for (size_t i = 0; i <= f->local_count / 64; i++) {
        uint64_t filled = block->filled.words[i] & state->filled.words[i];
        uint64_t at_risk = block->at_risk.words[i] | state->at_risk.words[i];
        changes |= (filled ^ block->filled.words[i]) | (at_risk ^ block->at_risk.words[i]);
        block->filled.words[i] = filled;
        block->at_risk.words[i] = at_risk;
    }
    if (changes)
        mv_mark_due(f, block);
}

void mv_check_locals(mv_body_check *f) {
    /* No real state is as full as this, since a bit is to spare in the last word in use. */
    for (size_t i = 1; i < f->block_count; i++)
        memset(&f->blocks[i].filled, 0xFF, sizeof f->blocks[i].filled);
    for (size_t i = 0; i < f->c->module->signatures[f->handle->parameters].count; i++)
        set_local(f->blocks, i, true);
    mv_mark_due(f, f->blocks);
    for (const mv_block *block; (block = mv_next_due(f));) {
        mv_block state = *block;
        for (size_t at = block->first, last = block->last; at <= last; at++) {
            apply(f, &state, &f->steps[at]);
            if (stops_at(f, at))
                return;
        }
        for (size_t i = 0; i < block->successor_count; i++)
            flow_into(f, &state, &f->blocks[block->successors[i]]);
    }
}
