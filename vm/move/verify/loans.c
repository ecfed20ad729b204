#include "vm/move/verify/loans.h"

/* Past this many between two references they merge into one that covers all, as on the chain. */
enum {
    MAX_PARALLEL_LOANS = 10
};

static bool covers(mv_checker *c, const mv_loan *wide, const mv_loan *narrow) {
    bool may = wide->is_exact ? narrow->is_exact && wide->length == narrow->length
                              : wide->length <= narrow->length;
    return may && check_spend(c, wide->length) &&
           (wide->length == 0 ||
            memcmp(wide->path, narrow->path, wide->length * sizeof(mv_label)) == 0);
}

static bool is_parallel(const mv_loan *a, const mv_loan *b) {
    return a->lender == b->lender && a->borrower == b->borrower;
}

bool mv_loans_add(mv_checker *c, mv_loans *loans, mv_loan loan) {
    if (loan.lender == loan.borrower || !check_spend(c, loans->count + 1))
        return false;
    size_t parallel = 0;
    for (size_t i = 0; i < loans->count; i++) {
        if (!is_parallel(&loans->items[i], &loan))
            continue;
        if (covers(c, &loans->items[i], &loan))
            return false;
        parallel++;
    }
    if (parallel >= MAX_PARALLEL_LOANS) {
        for (size_t i = loans->count; i-- > 0;)
            if (is_parallel(&loans->items[i], &loan))
                loans->items[i] = loans->items[--loans->count];
        loan = (mv_loan){.lender = loan.lender, .borrower = loan.borrower};
    }
    if (!check_room(c, loans->items, loans->count, loans->capacity))
        return false;
    loans->items[loans->count++] = loan;
    return true;
}

void mv_loans_copy(mv_checker *c, mv_loans *to, const mv_loans *from) {
    check_spend(c, from->count);
    to->count = 0;
    for (size_t i = 0; i < from->count && check_room(c, to->items, to->count, to->capacity); i++)
        to->items[to->count++] = from->items[i];
}

void mv_loans_derive(mv_checker *c, mv_loans *loans, mv_holder lender, mv_label label,
                     bool is_exact, mv_holder borrower) {
    mv_loan loan = {.lender = lender, .borrower = borrower, .is_exact = is_exact};
    if (label != MV_NO_LABEL) {
        mv_label *path = check_new(c, mv_label, 1);
        if (!path)
            return;
        *path = label;
        loan.path = path;
        loan.length = 1;
    }
    for (size_t i = 0; is_exact && i < loans->count; i++) {
        mv_loan *older = &loans->items[i];
        if (older->lender != lender)
            continue;
        if (loan.length == 0) {
            older->lender = borrower;
        } else if (older->length > 0 && older->path[0] == label) {
            older->lender = borrower;
            older->path++;
            older->length--;
        }
    }
    mv_loans_add(c, loans, loan);
}

/* The one loan that two in a row amount to. */
static mv_loan chain(mv_checker *c, mv_loan upper, mv_loan lower) {
    mv_loan loan = upper;
    loan.borrower = lower.borrower;
    loan.is_exact = upper.is_exact && lower.is_exact;
    if (!upper.is_exact || lower.length == 0)
        return loan;
    if (upper.length == 0) {
        loan.path = lower.path;
        loan.length = lower.length;
        return loan;
    }
    mv_label *path = check_new(c, mv_label, (size_t)upper.length + lower.length);
    if (path) {
        memcpy(path, upper.path, upper.length * sizeof *path);
        memcpy(path + upper.length, lower.path, lower.length * sizeof *path);
        loan.path = path;
        loan.length += lower.length;
    }
    return loan;
}

void mv_loans_release(mv_checker *c, mv_loans *loans, mv_holder holder) {
    if (!check_spend(c, loans->count))
        return;
    size_t owed = 0;
    size_t lent = 0;
    for (size_t i = 0; i < loans->count; i++) {
        owed += loans->items[i].borrower == holder;
        lent += loans->items[i].lender == holder;
    }
    if (owed + lent == 0)
        return;
    mv_loan *gone = NULL; /* what it owed, then what it lent */
    if (owed && lent && !(gone = check_new(c, mv_loan, owed + lent)))
        return;
    size_t kept = 0;
    for (size_t i = 0, upper = 0, lower = owed; i < loans->count; i++) {
        mv_loan loan = loans->items[i];
        if (loan.borrower != holder && loan.lender != holder)
            loans->items[kept++] = loan;
        else if (gone)
            gone[loan.borrower == holder ? upper++ : lower++] = loan;
    }
    loans->count = kept;
    for (size_t upper = 0; gone && upper < owed && check_spend(c, lent); upper++)
        for (size_t lower = owed; lower < owed + lent; lower++)
            mv_loans_add(c, loans, chain(c, gone[upper], gone[lower]));
}

void mv_loans_move(mv_checker *c, mv_loans *loans, mv_holder from, mv_holder to) {
    check_spend(c, loans->count);
    for (size_t i = 0; i < loans->count; i++) {
        if (loans->items[i].lender == from)
            loans->items[i].lender = to;
        if (loans->items[i].borrower == from)
            loans->items[i].borrower = to;
    }
}
