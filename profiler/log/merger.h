/* The inside of an mg_merger. Its lists are in the order first met, and index each other so. */
#ifndef MOVEGAS_PROFILER_LOG_MERGER_H
#define MOVEGAS_PROFILER_LOG_MERGER_H

#include "profiler/log/log.h"

#include <movegas/merge.h>
#include <movegas/query.h>

enum {
    MERGE_MAX_ASSUMPTIONS = 256,
    KNOWN_TREES = 8,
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

typedef struct number_list {
    uint32_t *items;
    size_t count;
    size_t capacity;
} number_list;

/* A call tree that logs share. Its first log is merged; the others are counted until they are
 * needed. */
typedef struct known_tree {
    shared *tree;      /* held; or NULL */
    number_list paths; /* what they are called here */
    uint64_t repeats;  /* that are not in the sums yet */
    uint64_t last_use;
} known_tree;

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
    /* What the log being added calls its code and charges here. Logs that follow each
     * other are mostly alike, so the last one's numbers are tried before a key is looked up. */
    number_list code_numbers; /* modules, then functions, then paths */
    number_list charge_numbers;
    known_tree trees[KNOWN_TREES];
    uint64_t tree_uses;
    buffer last_schedule; /* the array of the last log whose schedule was compared */
    arena pool;
    bool failed;
};

/* --- If memory runs out, all of these set `failed`. --- */

/* Copies that last as long as the merger; empty after a failure. */
const char *merger_keep(mg_merger *merger, const char *text);
mg_bytes merger_keep_bytes(mg_merger *merger, mg_bytes bytes);
/* Keeps a text as long as all agree on it, or keeps the least of all. */
void merger_agree(mg_merger *merger, const char **kept, const char *text, bool is_first);
void merger_keep_least(mg_merger *merger, const char **kept, const char *text, bool is_first);
/* As keyed_item. */
void *merger_item(mg_merger *merger, keyed_list *list, size_t size, bool *is_new);
/* The list's items, of which there are then at least `count`. New ones are MG_NONE. */
uint32_t *merger_numbers(mg_merger *merger, number_list *list, size_t count);

void merge_header(mg_merger *merger, const mg_gaslog *log);
/* Fills in what the log's modules and functions are called here. `functions` holds guesses. */
void merge_functions(mg_merger *merger, const mg_gaslog *log, uint32_t *modules,
                     uint32_t *functions);
/* Merges those and the paths, and gives what the paths are called here. */
const uint32_t *merge_code(mg_merger *merger, const mg_gaslog *log);
/* Completes the paths' sums, which may lack the repeats of known trees. */
void merge_repeats(mg_merger *merger);
void merge_charges(mg_merger *merger, const mg_gaslog *log, const uint32_t *paths);

/* A number for all that sets a charge apart besides its names and site. */
static inline uint32_t charge_variety(const mg_log_charge *charge) {
    return (uint32_t)charge->kind << 12 | (uint32_t)charge->slot_kind << 8 |
           (uint32_t)charge->write_kind << 4 | (uint32_t)charge->is_absent << 1 |
           (uint32_t)charge->is_unchanged;
}

#endif
