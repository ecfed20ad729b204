/* No reference outlives what it points at, and nothing changes under one. */
#include "vm/move/verify/body.h"
#include "vm/move/verify/loans.h"

typedef enum holding {
    VALUE,
    SHARED,
    MUTABLE
} holding;

typedef struct borrows {
    mv_body_check *f;
    mv_checker *c;
    mv_loans loans;
    uint8_t *holds; /* a `holding` for each holder */
    mv_holder in;   /* the deepest value that the instruction pops */
    mv_holder top;  /* the first free place, where its results are made */
} borrows;

static holding holding_of(const mv_token *type) {
    return type->kind == MV_MUT_REFERENCE ? MUTABLE : type->kind == MV_REFERENCE ? SHARED : VALUE;
}

enum {
    ANY_PART = MV_NO_LABEL,
    ONLY_WHOLE
};

/* A fault if a reference at least as strong as `least` may overlap that part of `lender`. */
static inline void forbid(borrows *b, mv_holder lender, mv_label part, holding least,
                          mg_status status) {
    check_spend(b->c, b->loans.count);
    for (size_t i = 0; i < b->loans.count; i++) {
        const mv_loan *loan = &b->loans.items[i];
        if (loan->lender == lender && b->holds[loan->borrower] >= least &&
            (loan->length == 0 || part == ANY_PART || loan->path[0] == part))
            mv_checker_fail(b->c, status, "the value is still borrowed%s",
                            least == MUTABLE ? " mutably" : "");
    }
}

static void check_read(borrows *b, mv_holder holder, mv_label part, mg_status status) {
    if (b->holds[holder] == MUTABLE)
        forbid(b, holder, part, MUTABLE, status);
}

static void check_write(borrows *b, mv_holder holder, mg_status status) {
    if (b->holds[holder] == MUTABLE)
        forbid(b, holder, ANY_PART, SHARED, status);
}

static void give(borrows *b, mv_holder lender, mv_label label, bool is_exact, holding kind) {
    b->holds[b->top] = kind;
    mv_loans_derive(b->c, &b->loans, lender, label, is_exact, b->top);
}

/* A mutable borrow of a part may overlap older loans of that part, since it takes them over and is
 * of no use until they end. It cannot take over a loan of the whole. */
static void borrow_part(borrows *b, mv_holder lender, mv_label part, holding kind,
                        mg_status status) {
    if (kind == MUTABLE)
        forbid(b, lender, ONLY_WHOLE, SHARED, status);
    else
        check_read(b, lender, part, status);
    give(b, lender, part, true, kind);
}

static void local_step(borrows *b, unsigned opcode, mv_holder local) {
    holding kind = b->holds[local];
    if (opcode == MG_OP_COPY_LOC && kind == VALUE) {
        forbid(b, MV_FRAME, local, MUTABLE, MG_STATUS_COPYLOC_EXISTS_BORROW_ERROR);
    } else if (opcode == MG_OP_COPY_LOC) {
        give(b, local, MV_NO_LABEL, true, kind);
    } else if (kind == VALUE) {
        forbid(b, MV_FRAME, local, SHARED,
               opcode == MG_OP_MOVE_LOC ? MG_STATUS_MOVELOC_EXISTS_BORROW_ERROR
                                        : MG_STATUS_STLOC_UNSAFE_TO_DESTROY_ERROR);
    } else if (opcode == MG_OP_MOVE_LOC) {
        b->holds[b->top] = kind;
        mv_loans_move(b->c, &b->loans, local, b->top);
    } else {
        mv_loans_release(b->c, &b->loans, local);
        mv_loans_move(b->c, &b->loans, b->in, local);
    }
}

static void check_resource(borrows *b, uint16_t resource, holding least) {
    forbid(b, MV_FRAME, MV_FIRST_RESOURCE_LABEL + resource, least,
           MG_STATUS_GLOBAL_REFERENCE_ERROR);
}

/* A result may point anywhere into any argument that is strong enough to have made it. */
static void call(borrows *b, const mv_token *results, size_t count) {
    for (mv_holder argument = b->in; argument < b->top; argument++)
        check_write(b, argument, MG_STATUS_CALL_BORROWED_MUTABLE_REFERENCE_ERROR);
    for (size_t i = 0; i < count; i++) {
        mv_holder result = (mv_holder)(b->top + i);
        holding kind = b->holds[result] = holding_of(&results[i]);
        for (mv_holder argument = b->in; kind != VALUE && argument < b->top; argument++)
            if (b->holds[argument] >= kind)
                mv_loans_derive(b->c, &b->loans, argument, MV_NO_LABEL, false, result);
        check_spend(b->c, (size_t)(b->top - b->in));
    }
}

static void call_function(borrows *b, const mv_function_handle *callee) {
    const mv_module *m = b->c->module;
    const mv_signature *results = &m->signatures[callee->results];
    const mv_function_def *def =
        callee->definition == MV_NONE ? NULL : &m->functions[callee->definition];
    for (size_t i = 0; def && i < def->acquire_count; i++)
        check_resource(b, def->acquires[i], SHARED);
    holding kind = results->count == 1 ? holding_of(results->tokens) : VALUE;
    if (callee->attributes & MV_BORROW_ATTRIBUTES && b->top == b->in + 1 && kind != VALUE &&
        b->holds[b->in] >= kind)
        borrow_part(b, b->in, callee->attribute_operand, kind,
                    MG_STATUS_BORROWFIELD_EXISTS_MUTABLE_BORROW_ERROR);
    else
        call(b, results->tokens, results->count);
}

static void leave(borrows *b) {
    check_spend(b->c, b->f->local_count);
    for (size_t local = 0; b->loans.count && local < b->f->local_count; local++)
        if (b->holds[local] != VALUE)
            mv_loans_release(b->c, &b->loans, (mv_holder)local);
    forbid(b, MV_FRAME, ANY_PART, SHARED, MG_STATUS_UNSAFE_RET_LOCAL_OR_RESOURCE_STILL_BORROWED);
    for (mv_holder result = b->in; result < b->top; result++)
        check_write(b, result, MG_STATUS_RET_BORROWED_MUTABLE_REFERENCE_ERROR);
}

/* The instructions that make a reference from something else. */
static void borrowing_step(borrows *b, const mv_step *step) {
    holding kind = is_mutable_borrow(step->opcode) ? MUTABLE : SHARED;
    switch (step->opcode) {
    case MG_OP_MUT_BORROW_LOC:
    case MG_OP_IMM_BORROW_LOC:
        borrow_part(b, MV_FRAME, step->target.index, kind, MG_STATUS_BORROWLOC_EXISTS_BORROW_ERROR);
        break;
    CASE_BORROW_FIELD:
        borrow_part(b, b->in, step->target.field, kind,
                    MG_STATUS_BORROWFIELD_EXISTS_MUTABLE_BORROW_ERROR);
        break;
    case MG_OP_MUT_BORROW_GLOBAL:
    case MG_OP_IMM_BORROW_GLOBAL:
        check_resource(b, step->target.index, kind == MUTABLE ? SHARED : MUTABLE);
        give(b, MV_FRAME, MV_FIRST_RESOURCE_LABEL + step->target.index, false, kind);
        break;
    case MG_OP_VEC_MUT_BORROW:
    case MG_OP_VEC_IMM_BORROW:
        forbid(b, b->in, ANY_PART, kind == MUTABLE ? SHARED : MUTABLE,
               MG_STATUS_VEC_BORROW_ELEMENT_EXISTS_MUTABLE_BORROW_ERROR);
        give(b, b->in, MV_NO_LABEL, false, kind);
        break;
    case MG_OP_FREEZE_REF:
        check_read(b, b->in, ANY_PART, MG_STATUS_FREEZEREF_EXISTS_MUTABLE_BORROW_ERROR);
        give(b, b->in, MV_NO_LABEL, true, SHARED);
        break;
    }
}

static void examine(borrows *b, const mv_step *step) {
    const mv_module *m = b->c->module;
    switch (step->opcode) {
    case MG_OP_COPY_LOC ... MG_OP_ST_LOC:
        local_step(b, step->opcode, step->target.index);
        break;
    case MG_OP_READ_REF:
    case MG_OP_TEST_VARIANT:
    case MG_OP_EQ:
    case MG_OP_NEQ:
        for (mv_holder operand = b->in; operand < b->top; operand++)
            check_read(b, operand, ANY_PART, MG_STATUS_READREF_EXISTS_MUTABLE_BORROW_ERROR);
        break;
    case MG_OP_WRITE_REF:
        check_write(b, b->in + 1, MG_STATUS_WRITEREF_EXISTS_BORROW_ERROR);
        break;
    case MG_OP_VEC_PUSH_BACK:
    case MG_OP_VEC_POP_BACK:
    case MG_OP_VEC_SWAP:
        check_write(b, b->in, MG_STATUS_VEC_UPDATE_EXISTS_MUTABLE_BORROW_ERROR);
        break;
    case MG_OP_MOVE_FROM:
        check_resource(b, step->target.index, SHARED);
        break;
    case MG_OP_CALL:
        call_function(b, &m->function_handles[step->target.index]);
        break;
    case MG_OP_CALL_CLOSURE: {
        const mv_token *type = m->signatures[step->target.signature].tokens;
        call(b, step->pushes ? type->arguments + type->count : NULL, step->pushes);
        break;
    }
    case MG_OP_RET:
        leave(b);
        break;
    default:
        borrowing_step(b, step);
    }
}

/* Results are made above the operands, which then end and give up their places. */
static void apply(borrows *b, const mv_step *step, uint16_t height) {
    b->top = MV_STACK_BOTTOM + height;
    b->in = b->top - step->pops;
    b->holds[b->top] = VALUE;
    if (step->pushes > 1 && check_spend(b->c, step->pushes))
        memset(b->holds + b->top, VALUE, step->pushes);
    examine(b, step);
    for (mv_holder operand = b->in; operand < b->top; operand++)
        if (b->holds[operand] != VALUE)
            mv_loans_release(b->c, &b->loans, operand);
    for (size_t i = 0; step->pops && i < step->pushes; i++)
        if ((b->holds[b->in + i] = b->holds[b->top + i]) != VALUE)
            mv_loans_move(b->c, &b->loans, (mv_holder)(b->top + i), (mv_holder)(b->in + i));
}

/* A reference that a block cannot count on having ends on the way in. */
static void flow_into(borrows *b, mv_block *block, mv_loans *entry, mv_loans *scratch) {
    mv_loans_copy(b->c, scratch, &b->loans);
    for (size_t word = 0; scratch->count && word < COUNT_OF(block->filled.words); word++) {
        uint64_t lost = block->at_risk.words[word] & ~block->filled.words[word];
        for (; lost; lost &= lost - 1) {
            mv_holder local = (mv_holder)(64 * word + (size_t)__builtin_ctzll(lost));
            if (check_spend(b->c, 1) && b->holds[local] != VALUE)
                mv_loans_release(b->c, scratch, local);
        }
    }
    for (size_t i = 0; i < scratch->count; i++)
        if (mv_loans_add(b->c, entry, scratch->items[i]))
            mv_mark_due(b->f, block);
}

void mv_check_references(mv_body_check *f) {
    borrows b = {.f = f, .c = f->c};
    b.holds = check_new(f->c, uint8_t, MV_STACK_BOTTOM + 2 * (size_t)f->max_height + 1);
    mv_loans *entries = check_new(f->c, mv_loans, f->block_count);
    if (!b.holds || !entries)
        return;
    for (size_t local = 0; local < f->local_count; local++)
        b.holds[local] = holding_of(f->locals[local]);
    b.holds[MV_FRAME] = MUTABLE;
    for (size_t rank = 0; rank < f->reachable_count; rank++)
        mv_mark_due(f, &f->blocks[f->order[rank]]);
    mv_loans scratch = {0};
    for (const mv_block *block; (block = mv_next_due(f));) {
        mv_loans_copy(f->c, &b.loans, &entries[block - f->blocks]);
        for (size_t at = block->first, last = block->last; at <= last; at++) {
            apply(&b, &f->steps[at], f->heights[at]);
            if (stops_at(f, at))
                return;
        }
        for (size_t i = 0; b.loans.count && i < block->successor_count; i++)
            flow_into(&b, &f->blocks[block->successors[i]], &entries[block->successors[i]],
                      &scratch);
    }
}
