/* One call path's function as a control-flow graph, with how often each instruction ran. */
#ifndef MOVEGAS_PROFILER_QUERY_ADVICE_FLOW_H
#define MOVEGAS_PROFILER_QUERY_ADVICE_FLOW_H

#include "profiler/query/advice/adviser.h"

enum {
    MAX_LOCALS = 256
};

typedef struct flow_step {
    uint8_t opcode;
    uint8_t local;   /* of an instruction that names one */
    bool is_leader;  /* it starts a basic block */
    uint32_t target; /* of a jump; or MG_NONE */
    uint32_t callee; /* the path that a call entered, if it is one; or MG_NONE */
    uint64_t count;
    uint64_t gas;        /* its own, with its type charges */
    uint64_t callee_gas; /* the execution gas of all that it called */
    uint32_t first_jump; /* an instruction that jumps here; or MG_NONE */
    uint32_t next_jump;  /* another that jumps to the same place */
} flow_step;

/* A natural loop: the instructions that lead back to a header that dominates them. */
typedef struct flow_loop {
    uint32_t header;
    uint32_t size;
    const bool *holds; /* by offset */
    uint64_t rounds;   /* how often the header ran */
    uint64_t entries;  /* how often the loop was entered, at most; never 0 */
} flow_loop;

typedef struct flow {
    uint32_t path;
    flow_step *steps;
    uint32_t size;
    flow_loop *loops; /* those that ran MANY rounds, smallest first */
    size_t loop_count;
} flow;

/* Fills `graph` from `pool`. Its size is 0 if the log lacks the code. False if memory runs out. */
bool flow_read(mg_query *query, uint32_t path, arena *pool, flow *graph);

#endif
