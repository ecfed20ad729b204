/* How advice is made. Each rule gathers evidence by place, and then judges the sum. */
#ifndef MOVEGAS_PROFILER_QUERY_ADVICE_ADVISER_H
#define MOVEGAS_PROFILER_QUERY_ADVICE_ADVISER_H

#include "base/number.h"
#include "profiler/query/query_state.h"

#include <movegas/framework.h>

#include <inttypes.h>

enum {
    MANY = 8,           /* slots, values or repeats in one transaction */
    LONG_SEARCH = 16,   /* comparisons in one search */
    LARGE_VALUE = 1024, /* bytes of a slot, a field or an event */
    SMALL_ITEM = 256,   /* bytes of a table item */
    SCALAR_SIZE = 40,   /* abstract units of a number or a reference */
};

/* What one rule saw at one place, about one thing. */
typedef struct evidence {
    const struct rule *rule;
    const char *name;
    const char *note; /* what else its finding tells; or "" */
    mg_log_site site;
    uint64_t transactions; /* that it was seen in, at most */
    mg_log_charge sum;     /* figures that mean what the rule takes them to */
    mg_money saving;
} evidence;

typedef struct rule {
    const char *name;
    const char *remedy;
    /* Writes the finding and gives the saving, which is 0 if there is nothing to say. */
    mg_money (*judge)(const mg_query *query, const evidence *seen, buffer *finding);
    bool is_upper_bound;
} rule;

typedef struct adviser {
    mg_query *query;
    keyed_list evidence;
    buffer text;
    bool failed;
} adviser;

/* Adds `figures` and `saving` to the evidence about `name` at the author's line that led to
 * `figures->site`, and returns that evidence. NULL if there is no such line, or if it does not pass
 * the filter. The evidence moves at the next call. */
evidence *witness(adviser *work, const rule *by, const char *name, const mg_log_charge *figures,
                  mg_money saving);
/* The same for what no line of the author's causes. */
evidence *witness_anywhere(adviser *work, const rule *by, const char *name,
                           const mg_log_charge *figures, mg_money saving);

/* The charge's label, with "*" for a table item's key. It lasts until the next call here. */
const char *label_of(adviser *work, const mg_log_charge *charge);
/* With a count of 0 if memory runs out. */
const mg_field *const *fields_of(adviser *work, const mg_log_charge *charge, size_t *count);
/* Whether the field is declared in a struct outside the framework. */
bool is_authors_field(const mg_field *const *fields, const mg_field *field);
/* The framework's function that the author's code called to reach the site; or "". */
const char *framework_call_of(const mg_query *query, mg_log_site site);
/* Whether the site is in the author's code, or in a table's function that this code called. */
bool is_authors_doing(const mg_query *query, mg_log_site site);

/* A price of the log's schedule, or 0. */
uint64_t price_of(const mg_query *query, const char *name);
/* The price of an instruction on a value of this abstract size. */
uint64_t instruction_price(const mg_query *query, uint8_t opcode, uint64_t size);
/* What gas is worth at the log's mean price. */
mg_money worth_of(const mg_query *query, uint64_t units);
/* The IO gas of a first read of one page. */
uint64_t slot_read_price(const mg_query *query);
/* The IO gas of writing so many slots and bytes. */
uint64_t write_gas(const mg_query *query, uint64_t slots, uint64_t bytes);

static inline uint64_t each(uint64_t total, const evidence *seen) {
    return total / seen->sum.count;
}

static inline uint64_t per_transaction(uint64_t total, const evidence *seen) {
    return total / seen->transactions;
}

static inline bool is_authors(const mg_gaslog *log, uint32_t path) {
    return path != MG_NONE && !mg_is_framework_name(function_of(log, path)->name);
}

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* --- The rules, by file. Each list ends with NULL. --- */

extern const rule *const STORAGE_RULES[], *const READ_RULES[], *const CALL_RULES[],
                                                                   *const LOOP_RULES[];

extern const rule LINEAR_SEARCH; /* which loops are evidence for, too */

void gather_storage(adviser *work);
void gather_reads(adviser *work);
void gather_calls(adviser *work);
void gather_loops(adviser *work);

#endif
