/* Which locals are sure to hold a value at an instruction, whichever way control came there. */
#ifndef MOVEGAS_VM_MOVE_LIVENESS_H
#define MOVEGAS_VM_MOVE_LIVENESS_H

#include "base/arena.h"
#include "vm/move/function.h"

enum {
    MV_LOCAL_WORDS = 4 /* a bit for each of a function's 256 locals at most */
};

typedef struct mv_local_doubts {
    uint64_t unset[MV_LOCAL_WORDS]; /* on some way here it was never assigned */
    uint64_t empty[MV_LOCAL_WORDS]; /* on some way here it was that, or has been moved since */
    bool is_reached;
} mv_local_doubts;

static inline bool mv_has_local(const uint64_t set[MV_LOCAL_WORDS], size_t local) {
    return set[local / 64] >> local % 64 & 1;
}

/* The doubts before each instruction of a verified function, in `pool`. NULL if memory runs out.
 * Never throws. */
const mv_local_doubts *mv_find_local_doubts(const mv_function *function, arena *pool);

#endif
