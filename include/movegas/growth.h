/* What a scenario found: how the cost of each measured step grows, and where it stops working.
 *
 *     mg_growth *growth = mg_growth_read(log, &error);        // of a scenario's batch.gaslog
 *     const mg_growth_step *step = growth->steps[0];
 *     if (step->limit)
 *         puts(step->limit->sentence);
 *     mg_growth_free(growth);
 *
 * No string is NULL. Strings hold users' text: escape them for wherever they go. */
#ifndef MOVEGAS_GROWTH_H
#define MOVEGAS_GROWTH_H

#include <movegas/gaslog.h>

/* The version of the stored form that this release writes, and the newest that it reads. */
#define MG_GROWTH_VERSION 1

/* After the first, each is worse than the one before. */
typedef enum mg_growth_class {
    MG_GROWTH_UNKNOWN, /* the sizes are too few or too close, or the costs fit none of the others */
    MG_GROWTH_CONSTANT,
    MG_GROWTH_LOGARITHMIC,
    MG_GROWTH_LINEAR,
    MG_GROWTH_N_LOG_N,
    MG_GROWTH_QUADRATIC,
} mg_growth_class;

/* "unknown", "constant", "logarithmic", "linear", "n_log_n" or "quadratic". */
MG_API const char *mg_growth_class_name(mg_growth_class growth_class);
/* False if no class has that name. */
MG_API bool mg_growth_class_parse(const char *name, mg_growth_class *growth_class);

/* A step's cost at one size. Of a step that is repeated, it is that of the last run. */
typedef struct mg_growth_point {
    uint64_t size;
    uint64_t gas_used;
    uint64_t octas[MG_CATEGORY_COUNT]; /* what each category is worth, rounded down */
    /* What designs are compared by: all that was paid, less refunds, before the chain's rounding.
     * It is the mean of all runs, so that a container's occasional split counts. */
    int64_t net_octas;
} mg_growth_point;

/* A source line or a slot that grows with the size. */
typedef struct mg_growth_part {
    const char *name;  /* a line's function, as a log names it; a slot's type, or a table's owner */
    const char *place; /* "market.move:88"; for a slot, the code that uses it; or "" */
    const char *text;  /* a line's source, or ""; for a slot "read", "written" or "emitted" */
    uint32_t line;     /* or 0 */
    mg_growth_class growth_class;
    uint64_t first; /* at the smallest size: a line's internal gas, or a slot's bytes */
    uint64_t last;  /* at the largest */
} mg_growth_part;

/* The smallest size at which a step, or the set-up before it, fails. It may gain fields. */
typedef struct mg_growth_limit {
    uint64_t size;
    bool verified; /* it failed at this size and ran at the one below; otherwise an estimate */
    bool in_setup;
    const char *status;   /* the chain's name, such as "STORAGE_WRITE_LIMIT_REACHED" */
    const char *function; /* the nearest to the failure outside the framework; or "" */
    uint32_t line;        /* in that function's file; or 0 */
    const char *place;    /* "market.move:88", or "" */
    const char *sentence; /* all of that, for people */
} mg_growth_limit;

/* One measured step on one build. It may gain fields at its end. */
typedef struct mg_growth_step {
    const char *label;
    const char *design;   /* the build's name; "" if nothing is compared */
    bool is_compared;     /* the build is not the scenario's own */
    const char *function; /* the one that the step calls, without type arguments */
    mg_growth_class growth_class;
    const mg_growth_point *points; /* by size */
    size_t point_count;
    const mg_growth_part *lines; /* those that grow most come first */
    size_t line_count;
    const mg_growth_part *slots;
    size_t slot_count;
    const mg_growth_limit *limit; /* NULL if none is in sight */
} mg_growth_step;

/* From `size` on, a step costs fewer net octas on one build than on another. */
typedef struct mg_growth_crossing {
    const char *label;
    const char *cheaper;
    const char *than;
    uint64_t size;
    bool verified;    /* it was run at this size and at the one below; otherwise an estimate */
    bool is_smallest; /* `size` is the smallest that was run: the curves do not cross */
} mg_growth_crossing;

/* Only the library makes one, and it may gain fields at its end. */
typedef struct mg_growth {
    const char *size_name; /* "n"; "" for a scenario without sizes */
    bool is_complete;      /* rather than interrupted */
    /* The scenario's own build comes first. There are none unless there were several sizes. */
    const mg_growth_step *const *steps;
    size_t step_count;
    const mg_growth_crossing *crossings;
    size_t crossing_count;
    const char *json; /* all of this and more, as docs/scenarios.md describes it */
} mg_growth;

MG_API bool mg_gaslog_has_growth(const mg_gaslog *log);
/* MG_ERROR_NOT_FOUND if the log is not a scenario's. */
MG_API mg_growth *mg_growth_read(const mg_gaslog *log, mg_error *error);
/* Keeps it in the log, so that every report of the log shows it. */
MG_API bool mg_growth_attach(const mg_growth *growth, mg_gaslog *log, mg_error *error);
/* NULL is ignored. */
MG_API void mg_growth_free(mg_growth *growth);

/* The worst class, on the scenario's own build, of the steps that call `function` and of its own
 * lines that grow. `function` is a name from the log. False if it has neither. */
MG_API bool mg_growth_of_function(const mg_growth *growth, const char *function,
                                  mg_growth_class *growth_class);

#endif
