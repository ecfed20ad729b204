/* Sums a query's costs into rows, in one walk over the call tree. A grouping says which row a
 * sample belongs to, and which row a call belongs to; a call within a call of the same row adds
 * nothing to that row's total, which counts recursion once. */
#ifndef MOVEGAS_PROFILER_QUERY_TABULATE_H
#define MOVEGAS_PROFILER_QUERY_TABULATE_H

#include "profiler/query/query_state.h"

typedef struct tabulator tabulator;

/* What tells rows apart. */
typedef struct row_id {
    const char *kind;
    const char *name;
    code_place place;
} row_id;

/* Each returns false if there is no row for it, and may be NULL. */
typedef struct row_rules {
    bool (*sample)(tabulator *table, const mg_sample *sample, row_id *id);
    bool (*call)(tabulator *table, uint32_t path, row_id *id);
    bool is_of_charges;       /* no call and no sample of code has a row */
    bool is_by_path;          /* all of a path's code has the same row */
    bool is_by_field;         /* a charge that has fields gets a row for each */
    bool counts_calls;        /* a row's count is of its calls */
    bool counts_instructions; /* a row's count is the most that one instruction ran */
    bool takes_callee_self;
    bool is_about_function; /* it sees only that function's paths and the calls they make */
    bool is_placeless;      /* a row does not take the place of its costliest charge */
} row_rules;

enum {
    RECENT_ROWS = 256,
    RECENT_RUNS = 512,
};

struct tabulator {
    mg_query *query;
    const row_rules *grouping;
    uint32_t function; /* what the grouping is about, if it is about one */
    bool by_offset;    /* likewise: whether it ignores source lines */
    keyed_list rows;
    /* Rows lately found, by a hash of their place and of their name's address. */
    struct recent_row {
        const char *name; /* as it was asked for; NULL if it was spelt in `name` */
        code_place place;
        uint32_t row; /* 1 + its index; 0 for none */
    } recent[RECENT_ROWS];
    keyed_list runs;                   /* by row, function and offset */
    uint32_t recent_runs[RECENT_RUNS]; /* by a hash of the same: 1 + an index, or 0 */
    keyed_list alike;                  /* how many charges could share a row of causes */
    buffer name;                       /* for a grouping to spell a name in */
    bool failed;
};

static const code_place NO_PLACE = {MG_NONE, 0, MG_NONE};

/* Fills a table, in the query's memory, from `{query, grouping}`. With `order` NULL its rows stay
 * as they were met. */
const mg_table *tabulate(tabulator *table, const mg_order *order, mg_error *error);

#endif
