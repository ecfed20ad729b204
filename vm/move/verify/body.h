/* A function body under verification. Each pass relies on those before it. */
#ifndef MOVEGAS_VM_MOVE_VERIFY_BODY_H
#define MOVEGAS_VM_MOVE_VERIFY_BODY_H

#include "vm/move/verify/checker.h"

/* An instruction, with its operand looked up. */
typedef struct mv_step {
    mv_target target;
    uint16_t pops;
    uint16_t pushes;
    uint16_t block;
    uint8_t opcode; /* never a *_GENERIC one */
} mv_step;

typedef struct mv_local_set {
    uint64_t words[4];
} mv_local_set;

static inline bool has_local(const mv_local_set *set, size_t local) {
    return set->words[local / 64] >> local % 64 & 1;
}

typedef struct mv_block {
    uint16_t first;
    uint16_t last;
    uint16_t successors[2];
    uint16_t rank; /* its place in `order`, or MV_NONE if it is unreachable */
    uint8_t successor_count;
    bool is_due;          /* what holds on entry has changed since it was last examined */
    mv_local_set filled;  /* the locals that hold a value on every way in */
    mv_local_set at_risk; /* those that do on some way in */
} mv_block;

typedef struct mv_body_check {
    mv_checker *c;
    const mv_function_def *def;
    const mv_function_handle *handle;
    const mv_instruction *code;
    mv_step *steps;
    size_t at; /* the instruction to blame for a fault, or MV_NONE */

    mv_block *blocks;
    size_t block_count;
    uint16_t *order; /* the reachable blocks, each before those that it leads to, loops apart */
    size_t reachable_count;
    size_t first_due; /* no block of a lower rank is due */

    uint16_t *heights;
    uint32_t max_height;
    size_t local_count;
    const mv_token **locals;
    mv_abilities *local_abilities;
} mv_body_check;

void mv_check_operands(mv_body_check *f); /* fills `steps` */
void mv_check_flow(mv_body_check *f);     /* fills `blocks` and `order` */
void mv_check_stack(mv_body_check *f);    /* fills `heights` */
void mv_check_typing(mv_body_check *f);
void mv_check_locals(mv_body_check *f); /* fills each block's sets */
void mv_check_references(mv_body_check *f);
void mv_check_acquires(mv_body_check *f);

/* A worklist, for the passes that repeat until nothing changes. */
void mv_mark_due(mv_body_check *f, mv_block *block);
/* NULL when none is left, or after a fault. */
mv_block *mv_next_due(mv_body_check *f);

/* Whether there is a fault. If so, that instruction gets the blame. */
static inline bool stops_at(mv_body_check *f, size_t at) {
    if (__builtin_expect(f->c->failed, 0))
        f->at = at;
    return f->c->failed;
}

static inline bool is_jump(unsigned opcode) {
    return opcode == MG_OP_BRANCH || opcode == MG_OP_BR_TRUE || opcode == MG_OP_BR_FALSE;
}

static inline bool is_mutable_borrow(unsigned opcode) {
    return opcode == MG_OP_MUT_BORROW_LOC || opcode == MG_OP_MUT_BORROW_FIELD ||
           opcode == MG_OP_MUT_BORROW_VARIANT_FIELD || opcode == MG_OP_MUT_BORROW_GLOBAL ||
           opcode == MG_OP_VEC_MUT_BORROW;
}

#define CASE_BORROW_FIELD                                                                          \
    case MG_OP_MUT_BORROW_FIELD:                                                                   \
    case MG_OP_IMM_BORROW_FIELD:                                                                   \
    case MG_OP_MUT_BORROW_VARIANT_FIELD:                                                           \
    case MG_OP_IMM_BORROW_VARIANT_FIELD

#endif
