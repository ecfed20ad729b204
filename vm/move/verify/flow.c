/* Control flow: basic blocks, their order, the shape of loops, and the balance of the stack. */
#include "base/number.h"
#include "vm/move/verify/body.h"

enum {
    HIGHEST_STACK = 1 << 14
}; /* whatever the config says, so that a height fits 16 bits */

static bool never_falls_through(unsigned opcode) {
    return opcode == MG_OP_BRANCH || opcode == MG_OP_RET || opcode == MG_OP_ABORT ||
           opcode == MG_OP_ABORT_MSG;
}

static void find_blocks(mv_body_check *f) {
    size_t count = f->def->instruction_count;
    mv_step *steps = f->steps;
    bool *starts = check_new(f->c, bool, count + 1);
    if (!starts)
        return;
    for (size_t i = 0; i < count; i++) {
        bool jumps = is_jump(steps[i].opcode);
        starts[jumps ? steps[i].target.index : 0] = true;
        starts[i + 1] |= jumps | never_falls_through(steps[i].opcode);
    }
    size_t number = 0;
    for (size_t i = 0; i < count; i++) {
        steps[i].block = (uint16_t)number;
        number += starts[i + 1];
    }
    f->block_count = number;
    f->blocks = check_new(f->c, mv_block, f->block_count);
    for (size_t i = 0, first = 0; f->blocks && i < count; i++) {
        if (!starts[i + 1])
            continue;
        mv_block *block = &f->blocks[steps[i].block];
        block->first = (uint16_t)first;
        block->last = (uint16_t)i;
        block->rank = MV_NONE;
        if (is_jump(steps[i].opcode))
            block->successors[block->successor_count++] = steps[steps[i].target.index].block;
        if (!never_falls_through(steps[i].opcode))
            block->successors[block->successor_count++] = steps[i].block + 1;
        first = i + 1;
    }
}

/* Reverse postorder. */
static void order_blocks(mv_body_check *f) {
    uint16_t *order = check_new(f->c, uint16_t, f->block_count);
    uint16_t *stack = check_new(f->c, uint16_t, f->block_count);
    uint8_t *followed = check_new(f->c, uint8_t, f->block_count);
    if (!order || !stack || !followed)
        return;
    size_t free_end = f->block_count;
    f->blocks[0].rank = 0;
    for (size_t depth = 1; depth > 0;) {
        uint16_t top = stack[depth - 1];
        if (followed[top] == f->blocks[top].successor_count) {
            order[--free_end] = stack[--depth];
            continue;
        }
        uint16_t next = f->blocks[top].successors[followed[top]++];
        if (f->blocks[next].rank == MV_NONE) {
            f->blocks[next].rank = 0;
            stack[depth++] = next;
        }
    }
    f->order = order + free_end;
    f->reachable_count = f->block_count - free_end;
    for (size_t rank = 0; rank < f->reachable_count; rank++)
        f->blocks[f->order[rank]].rank = (uint16_t)rank;
}

static void check_loop_depth(mv_body_check *f, size_t depth) {
    check_rule(f->c, within(depth, f->c->config->max_loop_depth), MG_STATUS_LOOP_MAX_DEPTH_REACHED,
               "loops are nested more than %u deep", f->c->config->max_loop_depth);
}

typedef struct loop_node {
    uint32_t first_in;   /* 1 + an arc that comes in; an arc is 2 * its block + which successor */
    uint32_t next_in[2]; /* for each arc out, the next one into the same block */
    uint32_t loop;       /* 1 + the head of the last loop found to hold it */
    uint32_t depth;
} loop_node;

/* A loop is all that reaches a jump back to `head` without passing `head`. If the function's entry
 * is among that, the loop has a second way in. */
static void walk_loop(mv_body_check *f, loop_node *nodes, uint16_t head, uint16_t *stack) {
    size_t count = 0;
    bool is_loop = false;
    nodes[head].loop = head + 1U;
    stack[count++] = head;
    f->at = f->blocks[head].first;
    while (count > 0 && check_spend(f->c, 1)) {
        uint16_t block = stack[--count];
        for (uint32_t in = nodes[block].first_in; in;
             in = nodes[(in - 1) / 2].next_in[(in - 1) % 2]) {
            uint16_t from = (uint16_t)((in - 1) / 2);
            if (block == head && f->blocks[from].rank < f->blocks[head].rank)
                continue;
            is_loop = true;
            if (nodes[from].loop == head + 1U ||
                !check_that(f->c, from != 0, MG_STATUS_INVALID_LOOP_SPLIT,
                            "a loop has two ways in"))
                continue;
            nodes[from].loop = head + 1U;
            stack[count++] = from;
            nodes[from].depth++;
        }
    }
    if (is_loop)
        check_loop_depth(f, ++nodes[head].depth);
}

static bool has_loop(const mv_body_check *f) {
    for (size_t rank = 0; rank < f->reachable_count; rank++) {
        const mv_block *block = &f->blocks[f->order[rank]];
        for (size_t i = 0; i < block->successor_count; i++)
            if (f->blocks[block->successors[i]].rank <= rank)
                return true;
    }
    return false;
}

/* Outer loops come first in `order`, so a head's depth is whole when its own loop is walked. */
static void check_reducible(mv_body_check *f) {
    if (!has_loop(f))
        return;
    loop_node *nodes = check_new(f->c, loop_node, f->block_count);
    uint16_t *stack = check_new(f->c, uint16_t, f->block_count);
    if (!nodes || !stack)
        return;
    for (size_t rank = 0; rank < f->reachable_count; rank++) {
        uint16_t from = f->order[rank];
        for (uint32_t i = 0; i < f->blocks[from].successor_count; i++) {
            loop_node *to = &nodes[f->blocks[from].successors[i]];
            nodes[from].next_in[i] = to->first_in;
            to->first_in = 2U * from + i + 1;
        }
    }
    for (size_t rank = 0; rank < f->reachable_count && !f->c->failed; rank++)
        walk_loop(f, nodes, f->order[rank], stack);
}

typedef struct span_node {
    uint32_t end;   /* at a loop's head: 1 + its last jump back */
    uint32_t outer; /* at a loop's head: 1 + the head of the loop around it */
    uint32_t loop;  /* 1 + the head of the innermost loop */
    uint32_t depth;
} span_node;

static void check_span_jump(mv_body_check *f, const span_node *nodes, size_t target) {
    const span_node *here = &nodes[f->at];
    size_t end = here->loop ? nodes[here->loop - 1].end : SIZE_MAX;
    if (target <= f->at)
        check_rule(f->c, here->loop == target + 1, MG_STATUS_INVALID_LOOP_CONTINUE,
                   "it continues a loop other than the innermost");
    else if (target >= end)
        check_rule(f->c, target == end, MG_STATUS_INVALID_LOOP_BREAK,
                   "it breaks to beyond the loop's end");
    else
        check_rule(f->c, here->depth + (nodes[target].end != 0) == nodes[target].depth,
                   MG_STATUS_INVALID_LOOP_SPLIT, "it jumps into a loop");
}

/* Up to version 5 a loop is the span from a head to the last jump back to it, and spans must nest.
 */
static void check_spans(mv_body_check *f) {
    uint32_t count = f->def->instruction_count;
    span_node *nodes = check_new(f->c, span_node, count);
    if (!nodes)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (is_jump(f->steps[i].opcode) && f->steps[i].target.index <= i)
            nodes[f->steps[i].target.index].end = i + 1;
    for (uint32_t i = 0, loop = 0; i < count; i++) {
        nodes[i].outer = loop;
        nodes[i].depth = (loop ? nodes[loop - 1].depth : 0) + (nodes[i].end != 0);
        nodes[i].loop = loop = nodes[i].end ? i + 1 : loop;
        if (loop && nodes[loop - 1].end == i + 1)
            loop = nodes[loop - 1].outer;
    }
    for (f->at = 0; f->at < count; f->at++) {
        if (is_jump(f->steps[f->at].opcode))
            check_span_jump(f, nodes, f->steps[f->at].target.index);
        check_loop_depth(f, nodes[f->at].depth);
        if (f->c->failed)
            return;
    }
}

void mv_check_flow(mv_body_check *f) {
    mv_checker *c = f->c;
    size_t count = f->def->instruction_count;
    if (!check_that(c, count > 0, MG_STATUS_EMPTY_CODE_UNIT, "it has no instructions") ||
        !check_that(c, never_falls_through(f->steps[count - 1].opcode),
                    MG_STATUS_INVALID_FALL_THROUGH, "control runs past its end"))
        return;
    find_blocks(f);
    check_rule(c, c->module->is_script || within(f->block_count, c->config->max_basic_blocks),
               MG_STATUS_TOO_MANY_BASIC_BLOCKS, "it has more than %u basic blocks",
               c->config->max_basic_blocks);
    order_blocks(f);
    (c->module->version <= 5 ? check_spans : check_reducible)(f);
}

static void check_block_stack(mv_body_check *f, const mv_block *block) {
    mv_checker *c = f->c;
    const uint32_t most_pushes = c->config->max_pushes;
    const size_t most = within(HIGHEST_STACK, c->config->max_stack_height)
                            ? HIGHEST_STACK
                            : c->config->max_stack_height;
    const uint16_t mark = block->rank == MV_NONE ? MV_NONE : 0;
    size_t height = 0;
    size_t highest = f->max_height;
    size_t pushes = 0;
    size_t at = block->first;
    for (size_t last = block->last; at <= last; at++) {
        const mv_step *step = &f->steps[at];
        f->heights[at] = (uint16_t)height | mark;
        pushes += step->pushes;
        if (!check_that(c, within(pushes, most_pushes), MG_STATUS_VALUE_STACK_PUSH_OVERFLOW,
                        "a basic block pushes more than %u values", most_pushes) ||
            !check_that(c, height >= step->pops, MG_STATUS_NEGATIVE_STACK_SIZE_WITHIN_BLOCK,
                        "the stack has too few values"))
            break;
        height = height - step->pops + step->pushes;
        if (!check_that(c, height <= most, MG_STATUS_VALUE_STACK_OVERFLOW,
                        "the stack grows to %zu values", height))
            break;
        highest = larger(highest, height);
    }
    f->at = smaller(at, block->last);
    f->max_height = (uint32_t)highest;
    check_rule(c, height == 0, MG_STATUS_POSITIVE_STACK_SIZE_AT_BLOCK_END,
               "values are left on the stack");
    check_spend(c, pushes);
}

void mv_check_stack(mv_body_check *f) {
    for (size_t i = 0; i < f->block_count && !f->c->failed; i++)
        check_block_stack(f, &f->blocks[i]);
}

void mv_mark_due(mv_body_check *f, mv_block *block) {
    block->is_due = true;
    if (block->rank < f->first_due)
        f->first_due = block->rank;
}

mv_block *mv_next_due(mv_body_check *f) {
    for (; f->first_due < f->reachable_count && check_spend(f->c, 1); f->first_due++) {
        mv_block *block = &f->blocks[f->order[f->first_due]];
        if (block->is_due) {
            block->is_due = false;
            return check_spend(f->c, block->last - block->first + 1U) ? block : NULL;
        }
    }
    return NULL;
}
