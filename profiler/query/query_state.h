/* The inside of an mg_query. */
#ifndef MOVEGAS_PROFILER_QUERY_QUERY_STATE_H
#define MOVEGAS_PROFILER_QUERY_QUERY_STATE_H

#include "profiler/log/log.h"
#include "profiler/query/names.h"

#include <movegas/query.h>

/* How a path hangs in the tree. Lists end with MG_NONE. */
typedef struct path_links {
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t first_charge;
    uint32_t next_of_function;
    uint32_t root;
    uint32_t position; /* in a depth-first walk */
    uint32_t size;     /* of its subtree, which takes the positions from its own on */
    /* The nearest call that leads here from code outside the framework; its path may be MG_NONE. */
    mg_log_site user_call;
    uint32_t framework_entry; /* in the framework, the path that `user_call` entered; or MG_NONE */
} path_links;

struct mg_query {
    const mg_gaslog *log;
    arena pool;
    mg_cost total;
    mg_path_cost *paths;
    bool keeps_outside; /* costs that have no path pass the filter */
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

/* The samples of one path's code, and of one charge, whatever the filter. */
bool visit_code(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user);
bool visit_charge(const mg_gaslog *log, const mg_log_charge *charge, sample_visitor *visit,
                  void *user);

static inline bool query_keeps(const mg_query *query, uint32_t path) {
    return path == MG_NONE ? query->keeps_outside : query->paths[path].is_kept;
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
