/* The inside of an mg_merger. Its lists are in the order first met, and index each other so. */
#ifndef MOVEGAS_PROFILER_LOG_MERGER_H
#define MOVEGAS_PROFILER_LOG_MERGER_H

#include "profiler/log/log.h"

#include <movegas/merge.h>
#include <movegas/query.h>

enum {
    MERGE_MAX_ASSUMPTIONS = 256,
};

typedef struct merged_function {
    mg_log_function function;
    log_origin origin;
} merged_function;

typedef struct merged_path {
    mg_log_path path;
    mg_log_instruction *instructions; /* the path's, owned */
} merged_path;

/* How an assumption ends that says what an inferred rule cost: "RULE (N internal gas units)". */
#define AMOUNT_ENDING " internal gas units)"

/* Those that differ only in such an amount are one, with the sum. */
typedef struct merged_assumption {
    char *text; /* if it has an amount, up to that */
    bool has_amount;
    uint64_t amount;
} merged_assumption;

typedef struct merged_charge {
    mg_log_charge charge; /* first, for the comparison that sorts them */
    detail_sum details;
} merged_charge;

struct mg_merger {
    mg_gaslog header; /* of its lists it has only the schedule */
    keyed_list modules;
    keyed_list functions;
    keyed_list paths;   /* of merged_path */
    keyed_list charges; /* of merged_charge */
    keyed_list headroom;
    keyed_list labels;
    merged_assumption assumptions[MERGE_MAX_ASSUMPTIONS]; /* sorted */
    size_t assumption_count;
    /* What the log being added calls its modules, functions and paths here. Logs that follow each
     * other are mostly alike, so the last one's numbers are tried before a key is looked up. */
    uint32_t *numbers;
    size_t number_count;
    buffer last_schedule; /* the array of the last log whose schedule was compared */
    size_t number_capacity;
    arena pool;
    bool failed;
};

/* A number for all that sets a charge apart besides its names and site. */
static inline uint32_t charge_variety(const mg_log_charge *charge) {
    return (uint32_t)charge->kind << 12 | (uint32_t)charge->slot_kind << 8 |
           (uint32_t)charge->write_kind << 4 | (uint32_t)charge->is_absent << 1 |
           (uint32_t)charge->is_unchanged;
}

#endif
