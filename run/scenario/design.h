/* One design: the scenario with one choice of packages, on a chain and states of its own. */
#ifndef MOVEGAS_RUN_SCENARIO_DESIGN_H
#define MOVEGAS_RUN_SCENARIO_DESIGN_H

#include "base/spelling.h"
#include "run/scenario/parts.h"
#include "run/scenario/plan.h"
#include "run/scenario/watch.h"

#include <movegas/inspect.h>
#include <movegas/profiler.h>
#include <movegas/sources.h>

/* A bit for each measured step. */
typedef uint64_t label_set;

static inline label_set label_bit(size_t label) {
    return (label_set)1 << label;
}

/* A package, opened once for all the steps that name its folder. */
typedef struct design_package {
    const char *written; /* its path as the file has it */
    const char *folder;
    mg_package *package;
    mg_named_address *addresses; /* as they were before any step moved it */
    size_t address_count;
    struct design_package *next;
} design_package;

/* A step's transaction did not end as the file expects. */
typedef struct step_failure {
    const plan_step *step;
    const char *status;
    const char *message;
    code_place where;
    bool is_limit; /* it passed one of the chain's limits */
    bool is_broke; /* whoever pays has run out of funds */
} step_failure;

/* What the runs of a measured step have cost. All but the sums are of the last run. */
typedef struct step_reading {
    uint64_t runs;
    uint64_t total_gas_used;
    uint64_t most_gas_used;
    mg_fee_statement fees;
    double net; /* of all runs, in octas, before the chain's rounding */
} step_reading;

static inline double mean_net(const step_reading *reading) {
    return reading->net / (double)larger(reading->runs, 1);
}

/* All that steps change besides the chain's state. */
typedef struct run_progress {
    json_t *saved;
    /* The named addresses that publishing has changed. The address of a code object is a key here
     * too, and gives the object's owner. */
    json_t *moved;
    step_reading readings[MG_SCENARIO_MAX_MEASURES];
} run_progress;

enum {
    MAX_USES = 16,
    USUAL_GAS_PRICE = 100, /* at which gas is valued where it is free, as in a view */
};

/* What is kept of a step from the listed sizes. */
typedef struct step_record {
    mg_gaslog *log;      /* of its last run */
    bool is_log_current; /* that run was part of the present size */
    json_t *returned;    /* by a view */
    mg_bytes script;
    /* How much of each of the chain's limits it used, in the order of the table in limits.c. */
    uint64_t sizes[MG_SCENARIO_MAX_SIZES];
    uint64_t (*used)[MG_SCENARIO_MAX_SIZES];
    size_t size_count;
    json_t *written; /* for each type of slot, a list of its largest write at each of those sizes */
} step_record;

typedef struct size_trial size_trial; /* sizes.h */

typedef struct design {
    const mg_scenario *plan;
    const mg_scenario_options *options;
    run_watch *watch;
    size_t index;
    const char *name;
    const char *replaced; /* the folder of the package that this design does without; or NULL */
    const char *substitute;
    arena pool;

    design_package *packages;
    json_t *addresses; /* of accounts and named addresses, as text */
    mg_address_names names;
    char unknown_name[SPELLING_SIZE]; /* the last that `names` was asked for in vain */

    mg_chain *chain;
    mg_inspector *inspector;
    mg_profiler *profiler;
    mg_sources *sources;

    scope scope; /* its `saved` is that of `progress` */
    run_progress progress;
    bool is_checking;  /* nothing runs, so saved values are not known */
    bool is_recording; /* the size is a listed one, rather than a search's */
    bool is_shared;    /* the present steps serve several sizes */
    const step_failure *failure;
    step_record *records; /* by step */

    /* Which measured steps are the set-up of others: a step needs those that wrote what it reads.
     */
    json_t *writers; /* the label_set of each slot */
    label_set needed_by_all;
    label_set needs[MG_SCENARIO_MAX_MEASURES];

    /* See sizes.c. */
    size_t variable;         /* the size that varies, among the plan's */
    const plan_step *loop;   /* the repeat that each size goes on with; or NULL */
    const plan_step *ending; /* the steps after it, which each size runs by itself */
    mg_state *working;
    struct size_checkpoint *checkpoints;
    size_t checkpoint_count;
    const step_failure *loop_failure;
    uint64_t loop_rounds; /* that ran before that failure */
    size_trial *trials;

    /* What was found. */
    cost_parts parts[MG_SCENARIO_MAX_MEASURES];
    mg_growth_class classes[MG_SCENARIO_MAX_MEASURES];
    json_t *limits[MG_SCENARIO_MAX_MEASURES];
    json_t *measures;
    json_t *failures;
    mg_state *last_state;
    json_t *last_saved;
    json_t *last_moved;
} design;

/* `return design_at(d, item, error)` puts the file's line before the error that is there. */
#define design_at(d, item, error) plan_at((d)->plan, (item)->line, error)

/* --- names.c --- */

/* Works out the addresses that the file itself gives. */
bool names_begin(design *d, mg_error *error);
/* Adds the packages' named addresses, and then the accounts that have none of those names. */
bool names_finish(design *d, mg_error *error);
/* The address that an account gets from its name alone. */
mg_address address_from_name(const char *name);
bool names_set(json_t *names, const char *name, const mg_address *address, mg_error *error);
bool names_get(const json_t *names, const char *name, mg_address *address);

/* Reads a name or an address, with variables. */
bool names_account(design *d, const yaml_item *given, mg_address *address, mg_error *error);
/* The same for one who signs, who is the first account if `given` is NULL. A member of a family is
 * funded when it first signs. */
bool names_signer(design *d, const yaml_item *given, mg_address *address, mg_error *error);
/* After a call that was given `d->names` has failed: if that was for a name, it says so, with the
 * nearest one. Returns false. */
bool names_explain(design *d, mg_error *error);

/* --- packages.c --- */

/* Opens the packages and the scripts that the steps name. */
bool packages_open(design *d, mg_error *error);
void packages_close(design *d);
/* The package of a path in the file. Every such path has one. */
design_package *package_at(const design *d, const yaml_item *path);
/* Gives it the named addresses that hold at this point of the run. */
bool package_update(design *d, design_package *opened, mg_error *error);

/* --- call.c --- */

/* The transaction of a `run`, `script` or `view` step. While checking, `*call` is NULL if its
 * function or types depend on a saved value. Its arguments and terms are still to be added. */
bool call_begin(design *d, const plan_step *step, mg_transaction **call, mg_error *error);
bool call_add_arguments(design *d, const plan_step *step, const mg_signature *signature,
                        mg_transaction *call, mg_error *error);
/* Sets the signers other than the sender, the maximum gas and the price. */
bool call_add_terms(design *d, const plan_step *step, mg_transaction *call, mg_error *error);
/* Reads one of a step's numbers; 0 if it has no such key. */
bool step_number(design *d, const plan_step *step, step_key key, uint64_t *number, mg_error *error);

/* --- saving.c --- */

/* The parts of "market::pool::Created<A>.pool.id". The strings lie in `text`. */
typedef struct event_path {
    buffer text;
    mg_address address;
    const char *module;
    const char *name;
    const char *generic; /* the whole type, if it has type arguments; otherwise NULL */
    const char *fields;  /* "pool.id", or "" */
} event_path;

/* Free `path->text`, whether or not this fails. */
bool event_path_read(design *d, const yaml_item *given, event_path *path, mg_error *error);
bool save_values(design *d, const plan_step *step, const mg_result *result, mg_error *error);

/* --- check.c --- */

/* Finds the mistakes that show once the packages are open, with the sizes as they are set. */
bool design_check(design *d, mg_error *error);

/* --- steps.c and publishing.c. These fail with `d->failure` set, or else with an error. --- */

/* `is_last` is false in all but the last round of the repeats around it. */
bool step_run(design *d, const plan_step *step, bool is_last, mg_error *error);
/* Runs the rounds of a repeat from `*done` up to `to`, and counts those that finish. */
bool step_repeat(design *d, const plan_step *step, uint64_t to, bool is_last, uint64_t *done,
                 mg_error *error);
bool step_publish(design *d, const plan_step *step, bool is_last, mg_error *error);
/* Judges, measures and frees the result of a step's transaction. With NULL, `error` has the cause.
 * `is_final` is false for the transactions that lead up to a publication. */
bool step_finish(design *d, const plan_step *step, mg_result *result, bool is_final, bool is_last,
                 mg_error *error);

/* --- failure.c --- */

/* Whether the result is what the step's `expect_abort`, or the lack of one, asks for. */
bool result_is_expected(const plan_step *step, const mg_result *result);
/* Sets `d->failure` for a result that is not, and returns false. */
bool fail_with_result(design *d, const plan_step *step, const mg_result *result, mg_error *error);
/* The same for a transaction that its payer cannot afford, whose cause is in `error`. */
bool fail_for_funds(design *d, const plan_step *step, mg_error *error);
/* The code behind the largest charge of that kind in the log that the step last left. */
bool place_of_largest_charge(design *d, const plan_step *step, mg_charge_kind kind,
                             code_place *place, mg_error *error);

#endif
