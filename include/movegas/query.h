/* Questions about a gas log: totals by call path, tables, listings, short names and advice.
 *
 * A query is a log seen through a filter. Whatever it returns belongs to it and lasts until it is
 * closed. The log must outlive it, unchanged. Results are the same on every run.
 *
 * A pattern is an extended regular expression (PCRE2) that may match anywhere in a function's name,
 * spelt in full or as mg_query_shorten does. A name that is plain text matches as such too. */
#ifndef MOVEGAS_QUERY_H
#define MOVEGAS_QUERY_H

#include <movegas/gaslog.h>

typedef struct mg_query mg_query;

typedef struct mg_query_options {
    const char *focus;  /* keep only costs with a matching function on their call path */
    const char *ignore; /* drop costs with a matching function on their call path */
} mg_query_options;

/* `options` may be NULL. */
MG_API mg_query *mg_query_open(const mg_gaslog *log, const mg_query_options *options,
                               mg_error *error);
MG_API void mg_query_close(mg_query *query);

MG_API const mg_gaslog *mg_query_log(const mg_query *query);
/* All that passes the filter. */
MG_API const mg_cost *mg_query_total(const mg_query *query);

/* --- Samples: the finest grain, from which every other answer follows --- */

/* One cost at one place. A charge gives up to three: its gas, its fee and its refund. */
typedef struct mg_sample {
    mg_category category;
    uint64_t amount; /* in the category's unit; may be 0 */
    mg_money net;    /* negative for a refund */
    uint64_t count;  /* 0 for a charge's fee and refund, which its gas has counted */
    mg_log_site site;
    uint32_t line;               /* in the function of the site's path; or 0 */
    const mg_log_charge *charge; /* NULL for code */
    bool is_native;              /* a native's own cost */
    uint8_t opcode;              /* for other code; MG_OP_CREATE_TY for type charges */
} mg_sample;

/* Calls `visit` for each sample that passes the filter: path by path, then charge by charge. Stops
 * and returns false as soon as `visit` does. */
MG_API bool mg_query_samples(const mg_query *query, bool (*visit)(void *user, const mg_sample *),
                             void *user);

MG_API void mg_cost_add_sample(mg_cost *cost, const mg_sample *sample);
MG_API void mg_cost_add(mg_cost *cost, const mg_cost *more);

/* What a call path cost. `self` includes the charges that its code caused: loads, dependencies,
 * events, writes and storage fees. */
typedef struct mg_path_cost {
    mg_cost self;
    mg_cost total;
    bool is_kept; /* its own costs pass the filter */
} mg_path_cost;

/* One for each of the log's paths. */
MG_API const mg_path_cost *mg_query_paths(const mg_query *query);

/* --- Names --- */

/* `text` with each address in it replaced by its label, or else by the shortest form that no other
 * address in the log shares: "0x1", "0xc94e..". Never NULL: if memory runs out it returns `text`.
 */
MG_API const char *mg_query_shorten(mg_query *query, const char *text);

/* Shorter still, for a frame or a narrow column. Drops the address of a module whose name is that
 * of no other in the log ("coin::transfer<aptos_coin::AptosCoin>"). Then, while the text is longer
 * than `width` bytes, folds type arguments from the inside out ("Table<u64, Pool<..>>"). A `width`
 * of 0 folds nothing. The result may still be longer than `width`. Never NULL, as above. */
MG_API const char *mg_query_fold(mg_query *query, const char *text, size_t width);

/* What a charge is for, with whole addresses: its name, or for a slot "TYPE at ADDRESS",
 * "TYPE.field[0xKEY] at ADDRESS" or "table HANDLE<K, V>[0xKEY]". "at ADDRESS" is left out where it
 * is the type's own, and "*" stands for several addresses or keys. Never NULL: if memory runs out
 * it returns the charge's name. */
MG_API const char *mg_query_charge_name(mg_query *query, const mg_log_charge *charge);

/* False if memory ran out in one of the three calls above, which then gave a plainer name. */
MG_API bool mg_query_check_names(const mg_query *query, mg_error *error);

/* "intrinsic", "dependency", "load", "transaction", "event", "create", "modify" or "delete". */
MG_API const char *mg_charge_verb(const mg_log_charge *charge);

/* --- Tables --- */

typedef enum mg_grouping {
    MG_BY_FUNCTION,   /* whatever its type arguments; natives too */
    MG_BY_LINE,       /* by instruction where there is no source */
    MG_BY_OPCODE,     /* "create_ty" among them */
    MG_BY_KEY,        /* a slot's loads, writes, fees and refunds together */
    MG_BY_NATIVE,     /* natives only */
    MG_BY_MODULE,     /* the functions of a module together */
    MG_BY_READ,       /* loads, by slot */
    MG_BY_WRITE,      /* writes, by slot and verb */
    MG_BY_EVENT,      /* by type */
    MG_BY_DEPENDENCY, /* by module */
    MG_BY_CATEGORY,
    /* The one ranking: every cost exactly once, at the place where a user can change it. Code goes
     * by line, or by function without source; the framework's code by the "call" that entered it;
     * charges by verb, name and place. */
    MG_BY_CAUSE,
} mg_grouping;

typedef enum mg_measure {
    MG_MEASURE_NET,     /* net octas */
    MG_MEASURE_GAS,     /* execution and IO */
    MG_MEASURE_STORAGE, /* fee minus refund */
    MG_MEASURE_COUNT,   /* a row's `count` */
} mg_measure;

/* Greatest first; ties go by name. */
typedef struct mg_order {
    mg_measure measure;
    bool by_total; /* rather than by self */
} mg_order;

typedef struct mg_row {
    const char *name; /* with whole addresses; for a line, its function's */
    /* What it is: "function", "native", "line", "instruction", "call", "opcode", "key", "module",
     * "category", or a charge's verb. */
    const char *kind;
    uint64_t count; /* calls, or charges; for a line, the most that one instruction ran */
    uint64_t size;  /* bytes, for charges */
    mg_cost self;
    mg_cost total; /* with callees, a recursive call counted once; `self` where nothing is called */

    /* Its place. For a charge, that of its costliest site. A charge, a call, and a native among
     * lines are placed at the nearest code outside the framework, where there is any. */
    uint32_t function; /* or MG_NONE */
    uint32_t line;     /* or 0 */
    uint32_t offset;   /* or MG_NONE */
    const char *place; /* "coin.move:120", "@12" without source, or "" */
    const char *text;  /* the source line, without its indentation; or "" */
} mg_row;

typedef struct mg_table {
    const mg_row *rows;
    size_t row_count;
    mg_cost total; /* the sum of the rows' `self` */
} mg_table;

/* Costs outside any Move function, such as the intrinsic charge, get rows of their own by function,
 * line and module, so that those tables add up to mg_query_total. */
MG_API const mg_table *mg_query_top(mg_query *query, mg_grouping grouping, mg_order order,
                                    mg_error *error);

/* The indices of the functions that match, costliest first. A function whose name ends with
 * "::PATTERN" is preferred to those that merely match. Fails if none does. */
MG_API const uint32_t *mg_query_find(mg_query *query, const char *pattern, size_t *count,
                                     mg_error *error);

/* Who calls a function, and whom it calls: a row for each other function and calling line. `count`,
 * `self` and `total` are the callee's through those calls; the place is that of the call. */
MG_API const mg_table *mg_query_callers(mg_query *query, uint32_t function, mg_error *error);
MG_API const mg_table *mg_query_callees(mg_query *query, uint32_t function, mg_error *error);

/* --- Listings --- */

typedef struct mg_listing_line {
    uint32_t number;  /* the source line; in disassembly the offset, or MG_OFFSET_ENTRY */
    const char *text; /* without a line end */
    uint64_t count;   /* the most that one of its instructions ran */
    mg_cost self;
    mg_cost total;
    bool is_stop; /* the transaction failed here, or in a call made here */
} mg_listing_line;

typedef struct mg_listing {
    uint32_t function;
    bool is_source;        /* rather than disassembly */
    const char *file;      /* or "" */
    const char *no_source; /* why this is disassembly, or "" */
    uint64_t calls;
    mg_cost self; /* the sum of the lines' */
    mg_cost total;
    const mg_listing_line *lines; /* all of the function, in order */
    size_t line_count;
} mg_listing;

/* A function with its cost in the margin: as source if the log has it, unless `disassemble`. */
MG_API const mg_listing *mg_query_list(mg_query *query, uint32_t function, bool disassemble,
                                       mg_error *error);

/* --- Advice --- */

typedef struct mg_advice {
    /* "large-rewrite", "many-slots", "unchanged-write", "copy-in-loop", "single-use-dependency" or
     * "large-event" */
    const char *rule;
    const char *finding; /* what was seen, in a sentence, with whole addresses */
    const char *remedy;  /* what to do, and what the figure assumes */
    mg_money saving;     /* about what following it saves */
    mg_log_site site;    /* the nearest code outside the framework, where there is any */
    uint32_t function;   /* of that site, or MG_NONE */
    uint32_t line;       /* or 0 */
    const char *place;   /* as in mg_row */
} mg_advice;

/* What to change, greatest saving first. With nothing to say `*count` is 0, which is no failure. */
MG_API const mg_advice *mg_query_advice(mg_query *query, size_t *count, mg_error *error);

#endif
