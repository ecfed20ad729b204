/* The inside of an mg_profiler. */
#ifndef MOVEGAS_PROFILER_RECORD_RECORDER_H
#define MOVEGAS_PROFILER_RECORD_RECORDER_H

#include "profiler/fields/explainer.h"
#include "profiler/log/log.h"
#include "profiler/record/trace_writer.h"

#include <movegas/profiler.h>

/* How the counts that the VM keeps are read. Tests that stand in for the VM put their own here. */
typedef struct path_counters {
    size_t (*tally)(const mg_path *path, mg_tally *tallies);
    uint64_t (*calls)(const mg_path *path);
    uint64_t (*native_cost)(const mg_path *path);
    mg_bytes (*signature)(const mg_path *path); /* may be NULL */
} path_counters;

enum {
    KEPT_TREES = 32
};

/* What matches a charge with its storage fee. */
typedef struct charge_bill {
    mg_address address; /* of a write's slot */
    bool is_billed;     /* the fee has been reported */
} charge_bill;

/* The copies in the log's memory that were made last, or NULL. */
typedef struct last_texts {
    const char *name;
    const char *key_type;
    const char *owner;
    const char *address;
    mg_address of_address;
} last_texts;

struct mg_profiler {
    trace_writer trace; /* first: its hooks take the profiler for it */
    bool is_tracing;
    mg_hooks hooks;
    path_counters counters;
    shared_cache cache;
    mg_chain *chain;           /* that mg_profiler_attach was given last */
    explainer *explainer;      /* made by its first call */
    shared *trees[KEPT_TREES]; /* recent call trees: each one's signature, and its rows as a log */

    /* The transaction that is running, or ran last. */
    mg_gaslog *log; /* NULL once taken, or after a failure */
    bool is_running;
    mg_error failure;
    shared *schedule;
    const mg_path **paths;
    size_t path_count;
    size_t path_capacity;
    mg_log_charge *charges; /* the finished log takes them over */
    size_t charge_count;
    size_t charge_capacity;
    size_t last_charge_count;
    charge_bill *bills; /* by charge */
    size_t bill_capacity;
    last_texts last;
    size_t first_unbilled[MG_CHARGE_WRITE + 1]; /* by kind */

    /* Room to work in, kept from one transaction to the next. */
    dictionary module_keys;
    dictionary function_keys;
    mg_tally *tallies;
    size_t tally_capacity;
};

/* Gives `log`, which has its header, all that was charged so far, and sums it into its `total`.
 * The charges stay where they are, in the profiler's memory. */
bool summarize(mg_profiler *profiler, mg_gaslog *log, mg_error *error);

#endif
