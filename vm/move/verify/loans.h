/* Which references were derived from which: a set of loans.
 *
 * A reference is known by where it is kept: in a local, or at a height on the stack. One that is in
 * no loan needs no record, so the set is usually tiny, and is a plain list. */
#ifndef MOVEGAS_VM_MOVE_VERIFY_LOANS_H
#define MOVEGAS_VM_MOVE_VERIFY_LOANS_H

#include "vm/move/verify/checker.h"

/* Locals come first. The frame lends the locals that are values, and the global resources. */
typedef uint16_t mv_holder;
enum {
    MV_FRAME = MV_MAX_LOCALS,
    MV_STACK_BOTTOM
};

/* One step of a path: a field's position; or, from the frame, a local or a resource. */
typedef uint32_t mv_label;
enum {
    MV_FIRST_RESOURCE_LABEL = 256,
    MV_NO_LABEL = 1 << 20
};

/* `borrower` points at `path` within what `lender` points at; or, unless `is_exact`, anywhere at or
 * below that. */
typedef struct mv_loan {
    const mv_label *path;
    uint32_t length;
    mv_holder lender;
    mv_holder borrower;
    bool is_exact;
} mv_loan;

typedef struct mv_loans {
    mv_loan *items;
    size_t count;
    size_t capacity;
} mv_loans;

/* True if that told the set something new. */
bool mv_loans_add(mv_checker *c, mv_loans *loans, mv_loan loan);
void mv_loans_copy(mv_checker *c, mv_loans *to, const mv_loans *from);
/* Records a new reference; `label` may be MV_NO_LABEL. An exact one takes over the loans that lie
 * within it. */
void mv_loans_derive(mv_checker *c, mv_loans *loans, mv_holder lender, mv_label label,
                     bool is_exact, mv_holder borrower);
/* The reference ends, and what it lent is now owed to its own lenders. */
void mv_loans_release(mv_checker *c, mv_loans *loans, mv_holder holder);
/* The reference moves to a place that holds none. */
void mv_loans_move(mv_checker *c, mv_loans *loans, mv_holder from, mv_holder to);

#endif
