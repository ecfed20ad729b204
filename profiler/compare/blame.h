/* Why a case fails the gate. */
#ifndef MOVEGAS_PROFILER_COMPARE_BLAME_H
#define MOVEGAS_PROFILER_COMPARE_BLAME_H

#include "profiler/compare/baseline.h"

/* One case on both sides of the gate. */
typedef struct case_pair {
    const mg_baseline *old_baseline, *new_baseline;
    const baseline_case *before, *after;
} case_pair;

/* What moved most in a case. Its text belongs to the baselines or to the pool that was given. */
typedef struct culprit {
    enum {
        CULPRIT_FUNCTION,
        CULPRIT_DEPENDENCY,
        CULPRIT_TRANSACTION, /* its own bytes, or what the chain does outside any function */
    } kind;
    const char *name; /* of the function or module; or "" */
    /* As in mg_gate_case: */
    const char *call_path;
    const char *place;
    const char *text;
    const char *edited_caller; /* if `place` is not in the function itself but in this one */
    mg_source_place source;
} culprit;

/* In blame.c. `breach` is on one figure, and `way` is 1 if that grew and -1 if it fell. False if
 * memory runs out. */
bool find_culprit(const case_pair *pair, const mg_limit *breach, int way, culprit *found,
                  arena *pool);

typedef enum source_change {
    SOURCE_UNKNOWN,
    SOURCE_SAME,
    SOURCE_EDITED,
} source_change;

/* Whether the functions that the case ran have new lines. */
source_change case_source_change(const case_pair *pair);

/* In outcome.c. Appends "it succeeded, and now it fails with ..." and returns true, if the case's
 * transactions end in other ways than they did. */
bool describe_outcome_change(buffer *out, const case_pair *pair);
/* Appends how they end now. */
void describe_outcome(buffer *out, const baseline_case *one);

#endif
