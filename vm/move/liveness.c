#include "vm/move/liveness.h"

typedef struct search {
    mv_local_doubts *before; /* by offset */
    uint32_t *pending;       /* offsets whose doubts have grown since they were last followed */
    bool *is_pending;
    size_t pending_count;
} search;

static void arrive(search *s, uint32_t offset, const mv_local_doubts *doubts) {
    mv_local_doubts *known = &s->before[offset];
    bool grew = !known->is_reached;
    known->is_reached = true;
    for (size_t i = 0; i < MV_LOCAL_WORDS; i++) {
        grew |= (doubts->unset[i] & ~known->unset[i]) || (doubts->empty[i] & ~known->empty[i]);
        known->unset[i] |= doubts->unset[i];
        known->empty[i] |= doubts->empty[i];
    }
    if (grew && !s->is_pending[offset]) {
        s->is_pending[offset] = true;
        s->pending[s->pending_count++] = offset;
    }
}

static void follow(search *s, uint32_t offset, const mv_instruction *instruction) {
    mv_local_doubts after = s->before[offset];
    size_t word = instruction->index / 64;
    uint64_t bit = UINT64_C(1) << instruction->index % 64;
    switch (instruction->opcode) {
    case MG_OP_RET:
    case MG_OP_ABORT:
    case MG_OP_ABORT_MSG:
        return;
    case MG_OP_BRANCH:
        return arrive(s, instruction->index, &after);
    case MG_OP_BR_TRUE:
    case MG_OP_BR_FALSE:
        arrive(s, instruction->index, &after);
        break;
    case MG_OP_ST_LOC:
        after.unset[word] &= ~bit;
        after.empty[word] &= ~bit;
        break;
    case MG_OP_MOVE_LOC:
        after.empty[word] |= bit;
        break;
    default:
        break;
    }
    arrive(s, offset + 1, &after);
}

const mv_local_doubts *mv_find_local_doubts(const mv_function *function, arena *pool) {
    size_t length = function->info.instruction_count;
    const mv_instruction *code = mv_decode_body(function->module, function->info.definition, pool);
    search s = {arena_new(pool, mv_local_doubts, length), arena_new(pool, uint32_t, length),
                arena_new(pool, bool, length), 0};
    if (!code || !s.before || !s.pending || !s.is_pending)
        return NULL;
    mv_local_doubts entry = {0};
    for (size_t i = function->parameters.count; i < function->local_count; i++)
        entry.unset[i / 64] |= UINT64_C(1) << i % 64;
    memcpy(entry.empty, entry.unset, sizeof entry.empty);
    arrive(&s, 0, &entry);
    while (s.pending_count > 0) {
        uint32_t offset = s.pending[--s.pending_count];
        s.is_pending[offset] = false;
        follow(&s, offset, &code[offset]);
    }
    return s.before;
}
