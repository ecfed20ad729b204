/* The inside of an mg_baseline.
 *
 * Every case has a summary: its totals, how its transactions ended, and what each function and
 * dependency cost. That is all that a file of format 2 holds. A case that came from a whole log or
 * from a file of format 1 has a cost tree as well (cost_tree.h). */
#ifndef MOVEGAS_PROFILER_COMPARE_BASELINE_H
#define MOVEGAS_PROFILER_COMPARE_BASELINE_H

#include "profiler/log/log.h"

#include <movegas/baseline.h>

enum {
    FINGERPRINT_SIZE = 17, /* 16 hex digits and a terminator */
    BASELINE_MAX_SIZE = 64 << 20,
    BASELINE_MAX_CASES = 100000,
    BASELINE_MAX_PARTS = 2000000,
    MOST_FAILURE_KINDS = 16, /* of a case; the others are only counted */
    USUAL_GAS_PRICE = 100,
};

/* How the file starts; its version follows. */
#define BASELINE_MARK "movegas baseline "

/* The fingerprint of a case whose logs had several schedules. */
#define MIXED_SCHEDULES "mixed"

/* How a transaction failed if its log does not say. */
#define SOME_FAILURE "failed"

/* --- Code --- */

typedef struct code_line {
    const char *text;
    uint32_t number;
    uint32_t column;
    mg_cost cost; /* in all the logs, with the framework's code that it calls */
} code_line;

/* A function, or a module as a dependency. All the cases share it. */
typedef struct code_unit {
    const char *name; /* without an address, unless that is the framework's */
    bool is_dependency;

    uint16_t *hashes; /* of each line that has instructions; none without source */
    size_t line_count;
    /* These are known only from a log; `file` is NULL otherwise. */
    code_line *lines; /* the same lines, in order */
    const char *file;
    mg_source_place place;
    uint32_t first_line;
    uint64_t source_hash;

    uint32_t part; /* its index in the case that is being added to, if that has it */
} code_unit;

/* --- Cases --- */

/* What a code_unit cost in a case. A function has the cost of the framework's code that it calls,
 * and of what either reads and writes. */
typedef struct case_part {
    uint32_t unit;
    uint32_t caller; /* an earlier part, or MG_NONE; a file does not keep it */
    uint64_t amount[MG_CATEGORY_COUNT];
} case_part;

typedef struct failure_kind {
    const char *text; /* "ABORTED 0x10004 in 0x1::fungible_asset" */
    uint64_t count;
} failure_kind;

typedef struct baseline_case {
    const char *name;
    char schedule[FINGERPRINT_SIZE]; /* "" until it has one */
    uint64_t gas_version;            /* 0 if unknown */
    uint64_t transactions;
    mg_cost total;
    uint64_t traversal_gas; /* a part of that, which the chain began to charge on a date */

    bool lacks_outcomes; /* format 1 did not record them */
    uint64_t failures;
    failure_kind *failure_kinds; /* by text */
    size_t failure_kind_count;

    case_part *parts; /* the rest of the total is the transactions' own */
    size_t part_count, part_capacity;

    bool lacks_tree;
    keyed_list nodes;
} baseline_case;

typedef struct baseline_note {
    const char *name;
    const char *text;
} baseline_note;

struct mg_baseline {
    keyed_list cases;
    keyed_list units;
    keyed_list notes;
    size_t part_count;
    size_t name_bytes;
    arena pool;

    /* Scratch space, and the schedule that was hashed last. */
    buffer name;
    uint32_t *numbers;
    size_t number_capacity;
    mg_gaslog last_schedule;
    char last_fingerprint[FINGERPRINT_SIZE];
};

static inline baseline_case *case_at(const mg_baseline *baseline, size_t index) {
    return (baseline_case *)baseline->cases.items + index;
}

static inline code_unit *unit_at(const mg_baseline *baseline, size_t index) {
    return (code_unit *)baseline->units.items + index;
}

/* --- In baseline.c --- */

/* Finds or adds a case, and makes it the one that baseline_part adds to. */
baseline_case *baseline_open_case(mg_baseline *baseline, const char *name, bool *is_new,
                                  mg_error *error);
/* NULL if there is none. */
const baseline_case *baseline_find(const mg_baseline *baseline, const char *name);
/* The names of the cases of both, sorted, each once; `b` may be NULL. NULL if memory runs out. */
const char **case_names(const mg_baseline *a, const mg_baseline *b, arena *pool, size_t *count);

/* Finds or adds a unit, and gives its index; or MG_NONE if memory runs out. */
uint32_t baseline_unit(mg_baseline *baseline, const char *name, bool is_dependency);
/* NULL if there is none. */
const code_unit *baseline_find_unit(const mg_baseline *baseline, const char *name,
                                    bool is_dependency);
/* Finds or adds the open case's part for a unit, and gives its index; or MG_NONE. */
uint32_t baseline_part(mg_baseline *baseline, baseline_case *open, uint32_t unit, uint32_t caller,
                       mg_error *error);
/* Counts failures of one kind. False if memory runs out. */
bool case_add_failures(mg_baseline *baseline, baseline_case *to, const char *kind, uint64_t count);

/* Amounts of a case as a cost, with their gas at the case's average price. */
mg_cost cost_in_case(const baseline_case *of, const uint64_t amount[MG_CATEGORY_COUNT]);
/* What is in none of its parts. */
mg_cost case_rest(const baseline_case *of);

/* `text` without the addresses of modules outside the framework. It is kept in `out`. */
const char *without_addresses(buffer *out, const char *text);

/* Whether two cases were charged by other schedules or rules, as far as their costs show. */
bool prices_differ(const baseline_case *a, const baseline_case *b);

/* --- In summary.c --- */

/* Adds the log to the summary of a case, which it returns; or NULL. */
baseline_case *summarize_log(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                             mg_error *error);
/* Whether a path's function has a part of its own, and is not framework code inside another's. */
bool path_has_part(const mg_gaslog *log, uint32_t path);

/* --- In code_lines.c --- */

uint16_t line_hash(mg_bytes text);
/* Whether a line of `now` has a text that `old` lacks, or has less often. */
bool line_is_new(const code_unit *old, const code_unit *now, size_t index);

#endif
