/* The inside of an mg_query. */
#ifndef MOVEGAS_PROFILER_QUERY_QUERY_STATE_H
#define MOVEGAS_PROFILER_QUERY_QUERY_STATE_H

#include "profiler/log/log.h"
#include "profiler/query/names.h"

#include <movegas/query.h>

/* How a path hangs in the tree. Lists end with MG_NONE. */
typedef struct path_links {
    uint32_t first_charge;
    uint32_t next_of_function;
    uint32_t root;
    uint32_t position; /* in a depth-first walk */
    uint32_t size;     /* of its subtree, which takes the positions from its own on */
    /* The nearest path, this or one above, that code outside the framework called; or MG_NONE. */
    uint32_t user_callee;
    uint32_t charge_total; /* an index in the query's `charge_totals`, or MG_NONE */
} path_links;

enum {
    GROUPING_COUNT = MG_BY_NATIVE_TYPE + 1
};

struct mg_query {
    const mg_gaslog *log;
    arena pool;
    mg_cost total;
    bool *is_kept; /* by path */
    /* What each path costs with its callees: see path_total. Most paths have no charge under them,
     * and so need no whole mg_cost. */
    mg_gas *code_totals;
    mg_cost *charge_totals;
    struct path_costs *path_costs; /* for mg_query_paths */
    struct ordered_table {
        const mg_table *table; /* or NULL */
        mg_order order;
    } last_tables[GROUPING_COUNT]; /* since a report shows some more than once */
    bool keeps_outside;            /* costs that have no path pass the filter */
    path_links *links;
    uint32_t *path_at; /* by position */
    uint32_t *first_of_function;
    mg_bytecode **modules; /* each is opened when first listed */
    bool *is_unreadable;   /* by module */
    size_t module_count;
    bool code_failed;   /* memory ran out in reading code */
    keyed_list touches; /* see usage.c */
    bool has_touches;
    struct field_list *field_lists; /* by charge, each filled when first asked for */
    uint32_t first_outside_charge;
    uint32_t *next_charge; /* of the same path */
    name_book names;
    buffer scratch;
};

typedef bool sample_visitor(void *user, const mg_sample *sample);

/* --- samples.c. These visit samples whatever the filter. --- */

bool visit_code(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user);
/* The path's code as one sample, whose offset and opcode mean nothing. */
bool visit_code_sum(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user);
bool visit_charge(const mg_gaslog *log, const mg_log_charge *charge, sample_visitor *visit,
                  void *user);

/* --- The call tree: see tree.c --- */

/* Links the paths and sums their costs, once `is_kept` is set. False if memory runs out. */
bool tree_make(mg_query *query);
void tree_free(mg_query *query);

/* What passes the filter of a path's own costs, and of those with its callees'. */
mg_cost path_self(const mg_query *query, uint32_t path);
mg_cost path_total(const mg_query *query, uint32_t path);

/* A path's children, in the log's order. These give MG_NONE after the last. */
uint32_t first_child(const mg_query *query, uint32_t path);
uint32_t next_sibling(const mg_query *query, uint32_t path);

/* For a path in the framework, the one by which other code entered it; otherwise MG_NONE. */
uint32_t framework_entry(const mg_query *query, uint32_t path);

static inline bool query_keeps(const mg_query *query, uint32_t path) {
    return path == MG_NONE ? query->keeps_outside : query->is_kept[path];
}

static inline const mg_log_function *function_of(const mg_gaslog *log, uint32_t path) {
    return &log->functions[log->paths[path].function];
}

/* The code that a user would change: the site itself if it lies outside the framework, else the
 * nearest call from outside it. With no such call it is the site, or for a native its caller. */
mg_log_site user_site(const mg_query *query, mg_log_site site);

/* --- code.c. If memory runs out these give nothing, and set `code_failed`. --- */

/* The function's module; NULL if the log's bytecode is not that of the function. */
const mg_bytecode *code_of(mg_query *query, const mg_log_function *function);
/* What follows the opcode in an instruction's text, such as "Coin<T0>.value"; or "". */
const char *operand_text(mg_query *query, const mg_log_function *function, uint32_t offset);
/* The function's parameters and results, as in "&signer, u64): bool"; or "". */
const char *signature_text(mg_query *query, const mg_log_function *function);
bool is_field_borrow(uint8_t opcode);
bool is_element_borrow(uint8_t opcode);

/* --- Places --- */

/* A position in a function, as finely as the log's sources allow. */
typedef struct code_place {
    uint32_t function; /* or MG_NONE */
    uint32_t line;     /* or 0 */
    uint32_t offset;   /* MG_NONE if there is a line, or no instruction */
} code_place;

code_place place_of(const mg_gaslog *log, mg_log_site site);
/* "coin.move:120", "@12" or ""; NULL if memory runs out. */
const char *place_text(arena *pool, const mg_gaslog *log, code_place place);
/* The place's source line without the space around it; empty if unknown. */
mg_bytes place_source(const mg_gaslog *log, code_place place);

#endif
