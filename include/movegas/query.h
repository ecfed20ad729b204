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

/* The same as an author would say it, where the log knows more: `TYPE.by_name["walnut"]`, "the
 * sender's APT store", "TYPE of ADDRESS's KIND object at ADDRESS". Tables name charges so. */
MG_API const char *mg_query_charge_label(mg_query *query, const mg_log_charge *charge);

/* False if memory ran out in one of the four calls above, which then gave a plainer name. */
MG_API bool mg_query_check_names(const mg_query *query, mg_error *error);

/* "intrinsic", "dependency", "load", "transaction", "event", "create", "modify" or "delete". */
MG_API const char *mg_charge_verb(const mg_log_charge *charge);

/* --- Fields: where the bytes of a load, a write or an event are --- */

typedef enum mg_field_kind {
    MG_FIELD_SLOT,    /* the price that does not depend on size: of a slot, or of a first read */
    MG_FIELD_KEY,     /* a slot's key; an event's type name and handle */
    MG_FIELD_PADDING, /* what rounding a read up to whole pages adds */
    MG_FIELD_VALUE,   /* the value, the event's data, or a module's code */
    MG_FIELD_GROUP,   /* the whole group, which the first load of a member pays for too */
    MG_FIELD_MEMBER,  /* of a group; its own bytes are its type's name and its length */
    MG_FIELD_NAMED,   /* of a struct; a vector's own bytes are its length, an enum's its variant */
    MG_FIELD_VARIANT,
    MG_FIELD_ELEMENT, /* all the elements of a vector. Bytes and strings have none */
} mg_field_kind;

/* A node of a charge's tree. Only the library makes one, and it may gain fields at its end. */
typedef struct mg_field {
    mg_field_kind kind;
    uint32_t parent;  /* an earlier field, or MG_NONE */
    const char *name; /* "slot", "key", "value", a field's name, or a member's or element's type */
    const char *type; /* or "" */
    const char *path; /* "TYPE.entries[].score" or "TYPE (slot)": no account and no key */
    uint64_t count;   /* how many values it stands for */
    uint32_t width;   /* of written unsigned integers, the bytes that the greatest needs; or 0 */

    /* Its own bytes. */
    uint64_t size;     /* read or written */
    uint64_t old_size; /* replaced or deleted by a write */
    uint64_t changed;  /* that differ from those which they replace */
    uint64_t used;     /* of a load. An estimate, from the fields and elements that code touched */
    /* The same with its children's. */
    uint64_t total_size;
    uint64_t total_old_size;
    uint64_t total_changed;
    uint64_t total_used;

    mg_cost self; /* those of a charge's fields add up to its gas, fee and refund exactly */
    mg_cost total;
} mg_field;

/* The fields of one of the log's own charges. `*count` is 0, which is no failure, for other kinds
 * of charge and in a log that was not made with mg_profiler_attach. */
MG_API const mg_field *const *mg_query_fields(mg_query *query, const mg_log_charge *charge,
                                              size_t *count, mg_error *error);

/* The charge's verb; or in a rewrite "grow", "shrink", "change", or "rewrite" if it is the same. */
MG_API const char *mg_field_verb(const mg_log_charge *charge, const mg_field *field);

/* What the first reads that pass the filter paid for. It may gain fields at its end. */
typedef struct mg_reads {
    uint64_t count;
    uint64_t absent;            /* those that found nothing */
    uint64_t billed_by_natives; /* table items and object::exists_at, which pay as execution */
    uint64_t size;              /* the bytes loaded */
    uint64_t used_size;         /* those of them that were used: an estimate */
    uint64_t rounding_size;     /* the bytes that were paid for besides, to fill pages */

    /* These add up to the gas of MG_CATEGORY_IO_READS. */
    mg_gas fixed;
    mg_gas rounding;
    mg_gas used;
    mg_gas unused;
    mg_gas unexplained; /* of reads that have no fields */
} mg_reads;

MG_API const mg_reads *mg_query_reads(mg_query *query, mg_error *error);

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
     * charges by verb, name and place, with three or more like ones of a line in one row. */
    MG_BY_CAUSE,
    MG_BY_FIELD,       /* loads, writes and events, by each field's `path` and verb */
    MG_BY_NATIVE_TYPE, /* natives, with their type arguments */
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
    const char *rule;    /* such as "large-rewrite"; docs/queries.md lists them */
    const char *finding; /* what was seen, in a sentence, with whole addresses */
    const char *remedy;  /* what to do, and what the figure assumes */
    mg_money saving;     /* about what following it saves, or at most: see below */
    mg_log_site site;    /* the nearest code outside the framework, where there is any */
    uint32_t function;   /* of that site, or MG_NONE */
    uint32_t line;       /* or 0 */
    const char *place;   /* as in mg_row */
} mg_advice;

/* What to change, greatest saving first, leaving out what saves less than 1% of the gas and fees
 * that pass the filter. With nothing to say `*count` is 0, which is no failure. */
MG_API const mg_advice *mg_query_advice(mg_query *query, size_t *count, mg_error *error);
/* The same list with the small savings at its end. */
MG_API const mg_advice *mg_query_all_advice(mg_query *query, size_t *count, mg_error *error);

/* Whether its saving is an upper bound, since what takes the code's place has a cost of its own. */
MG_API bool mg_advice_is_upper_bound(const mg_advice *advice);

#endif
