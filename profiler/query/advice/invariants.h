/* Finds what a loop works out again in every round, by running its instructions on descriptions of
 * values: loop-invariant code motion, as a compiler does it, but only to report. */
#ifndef MOVEGAS_PROFILER_QUERY_ADVICE_INVARIANTS_H
#define MOVEGAS_PROFILER_QUERY_ADVICE_INVARIANTS_H

#include "profiler/query/advice/effects.h"
#include "profiler/query/advice/flow.h"

typedef enum sighting_kind {
    SIGHT_NOTHING,
    SIGHT_REPEATED,      /* an expression with a borrow or a call has one value in all rounds */
    SIGHT_CONSTANT_CALL, /* a pure function is given only constants */
    SIGHT_VARYING_CALL,  /* any other call */
    SIGHT_SEARCH,        /* a jump leaves the loop according to how an element compares */
    SIGHT_TRANSFER,      /* an element of one vector is pushed as it is onto another */
} sighting_kind;

typedef struct sighting {
    sighting_kind kind;
    uint64_t gas; /* that the expression or the call cost, less what its replacement would */
} sighting;

/* Fills `seen`, by offset, for a loop's instructions; with `loop` NULL, for the whole function. An
 * expression is reported at its last borrow or call. */
void find_invariants(mg_query *query, const flow *graph, const effects *by_path,
                     const flow_loop *loop, sighting *seen);

#endif
