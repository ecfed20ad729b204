/* A scenario as its file has it. Nothing here changes during a run. */
#ifndef MOVEGAS_RUN_SCENARIO_PLAN_H
#define MOVEGAS_RUN_SCENARIO_PLAN_H

#include "run/scenario/scope.h"

/* A step's keys. The first ones say what kind of step it is. */
typedef enum step_key {
    KEY_PUBLISH,
    KEY_RUN,
    KEY_SCRIPT,
    KEY_VIEW,
    KEY_FUND,
    KEY_ADVANCE_TIME,
    KEY_REPEAT,
    STEP_KIND_COUNT,

    KEY_SENDER = STEP_KIND_COUNT,
    KEY_SIGNERS,
    KEY_FEE_PAYER,
    KEY_MAX_GAS,
    KEY_GAS_UNIT_PRICE,
    KEY_TYPE_ARGS,
    KEY_ARGS,
    KEY_SAVE,
    KEY_EXPECT_ABORT,
    KEY_MEASURE,
    KEY_KEEP,
    KEY_INTO,
    KEY_ADDRESS_NAME,
    KEY_SEED,
    KEY_ARTIFACTS,
    KEY_DEPENDENCIES,
    KEY_AMOUNT,
    KEY_STEPS,
    KEY_AS,
    STEP_KEY_COUNT,
} step_key;

/* The values of `into`. */
typedef enum destination {
    INTO_ACCOUNT,
    INTO_OBJECT,
    INTO_RESOURCE_ACCOUNT,
} destination;

enum {
    NO_LABEL = -1
};

typedef struct plan_step {
    step_key kind;
    uint32_t line;
    size_t index;                           /* in the order of the file */
    const yaml_item *given[STEP_KEY_COUNT]; /* NULL for a key that it lacks */
    int label;                              /* an index among the scenario's `measures` */
    bool keeps;
    bool expects_abort;
    bool skips_dependencies;
    destination into;
    mg_artifacts artifacts;
    uint32_t sizes_used;      /* a bit for each size that it or its steps name */
    uint32_t body_sizes_used; /* the same for its steps alone */
    struct plan_step *body;
    struct plan_step *next;
} plan_step;

typedef struct plan_account {
    const char *name; /* of a family, without the "*" */
    uint32_t line;
    bool is_family;
    uint64_t balance;
    bool has_address;
    mg_address address;
} plan_account;

typedef struct plan_size {
    const char *name;
    uint64_t values[MG_SCENARIO_MAX_SIZES]; /* ascending */
    size_t count;
} plan_size;

typedef struct replacement {
    const char *package;
    const char *folder;
} replacement;

struct mg_scenario {
    arena pool;
    const char *path;
    plan_account *accounts;
    size_t account_count;
    const yaml_item *addresses; /* or NULL */
    plan_size sizes[MG_SCENARIO_MAX_SIZE_NAMES];
    size_t size_count;
    plan_step *steps;
    size_t step_count; /* with those inside repeats */
    const plan_step *measures[MG_SCENARIO_MAX_MEASURES];
    size_t measure_count;
    replacement replacements[MG_SCENARIO_MAX_DESIGNS - 1];
    size_t replacement_count;
};

/* Reads and checks the list of steps, after the sizes. */
bool plan_read_steps(mg_scenario *plan, const yaml_item *list, mg_error *error);
/* Fails, with the nearest of `keys`, if the mapping has any other. The list ends with NULL. */
bool plan_check_keys(const mg_scenario *plan, const yaml_item *map, const char *const *keys,
                     mg_error *error);

/* `return plan_at(plan, line, error)` puts the place before the error that is there. */
#define plan_at(plan, line, error) error_context(error, "%s:%u", (plan)->path, (unsigned)(line))
/* `return plan_mistake(plan, item, error, format, ...)` */
#define plan_mistake(plan, item, error, ...)                                                       \
    (error_fill(error, MG_ERROR_FORMAT, __VA_ARGS__), plan_at(plan, (item)->line, error))

static inline const char *label_of(const plan_step *step) {
    return step->given[KEY_MEASURE]->text;
}

/* The name of the counter of a repeat, given its `as` or NULL. */
static inline const char *counter_name(const yaml_item *as) {
    return as ? as->text : "i";
}

/* The `item` or `text` of an argument such as {repeat: $n, item: $i}; NULL for any other. */
const yaml_item *repeated_part(const yaml_item *argument);
/* The folder of an argument such as {code_of: lp} or {metadata_of: lp}; NULL for any other. */
const yaml_item *package_part(const yaml_item *argument);

#endif
