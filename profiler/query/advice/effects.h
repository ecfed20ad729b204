/* What the calls of a log did besides computing their results. It goes by the code that ran. */
#ifndef MOVEGAS_PROFILER_QUERY_ADVICE_EFFECTS_H
#define MOVEGAS_PROFILER_QUERY_ADVICE_EFFECTS_H

#include "profiler/query/advice/adviser.h"

/* Resources are told apart by their module, which is one bit of these sets. Modules that share a
 * bit only make the rules more careful. */
typedef struct effects {
    uint64_t reads;
    uint64_t writes;
    bool is_impure; /* it writes, or calls a native that is not known to be pure */
} effects;

static inline uint64_t module_bit(const mg_gaslog *log, uint32_t path) {
    return UINT64_C(1) << function_of(log, path)->module % 64;
}

/* Adds what one instruction of the module does by itself. */
void effects_add_step(effects *sum, uint8_t opcode, uint64_t module);
void effects_add(effects *sum, effects more);

/* Those of each path with all that it calls. The caller frees them; NULL if memory runs out. */
effects *effects_of_paths(const mg_gaslog *log);

#endif
