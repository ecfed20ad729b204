/* Baselines: the costs of named cases, kept in a text file, and a gate that checks a new run
 * against them.
 *
 *     mg_baseline_add(now, "shop::test_buy", log, &error);          // for each case
 *     mg_baseline *old = mg_baseline_read("gas.baseline", &error);
 *     mg_gate *gate = mg_gate_check(old, now, NULL, 0, &error);
 *
 * A case keeps no address, offset or absolute line number, so code that only moves is no change.
 * Its file has its outcome and its costs by function. In memory, a case that was added from whole
 * logs also has them by call path, source line and type of slot. Apply sources to a log first. */
#ifndef MOVEGAS_BASELINE_H
#define MOVEGAS_BASELINE_H

#include <movegas/gaslog.h>

/* The version of the file format that this release writes, and the newest that it reads. */
#define MG_BASELINE_VERSION 2

typedef struct mg_baseline mg_baseline;

MG_API mg_baseline *mg_baseline_new(mg_error *error);
/* NULL is ignored. */
MG_API void mg_baseline_free(mg_baseline *baseline);

/* Adds a log, merged or not, to the case of that name; the order of additions does not matter. With
 * `name` NULL the case is named after the log's function. After a failure, only free it. */
MG_API bool mg_baseline_add(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                            mg_error *error);
/* The same in a few microseconds and a few hundred bytes, for thousands of cases. It keeps only
 * what a baseline's file holds, and takes no notice of the log's sources. */
MG_API bool mg_baseline_add_summary(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                                    mg_error *error);
/* Notes the source lines of a log's functions and none of its costs, so that the gate can name a
 * line in such cases too. Give it the sum of their logs. */
MG_API bool mg_baseline_add_sources(mg_baseline *baseline, const mg_gaslog *log, mg_error *error);
MG_API size_t mg_baseline_case_count(const mg_baseline *baseline);

/* A named text that the file keeps for a program's own checks. The gate takes no notice of it. */
MG_API bool mg_baseline_set_note(mg_baseline *baseline, const char *name, const char *text,
                                 mg_error *error);
/* NULL if there is none of that name. */
MG_API const char *mg_baseline_note(const mg_baseline *baseline, const char *name);

/* Reads a baseline's file. A missing one is MG_ERROR_NOT_FOUND. */
MG_API mg_baseline *mg_baseline_read(const char *path, mg_error *error);
/* The same from memory. */
MG_API mg_baseline *mg_baseline_decode(mg_bytes text, mg_error *error);
/* Takes whatever can be compared: a baseline's file, a gas log, or a folder of `*.gaslog` files. */
MG_API mg_baseline *mg_baseline_open(const char *path, mg_error *error);
/* Writes the file, sorted, whole or not at all. */
MG_API bool mg_baseline_write(const mg_baseline *baseline, const char *path, mg_error *error);

/* --- The gate --- */

typedef enum mg_limit_scope {
    MG_LIMIT_OVERALL,  /* both of the next two, each in its own unit */
    MG_LIMIT_GAS,      /* execution and IO, in internal units */
    MG_LIMIT_STORAGE,  /* fee minus refund, in octas */
    MG_LIMIT_NET,      /* everything, in octas */
    MG_LIMIT_CATEGORY, /* one category, in its unit */
} mg_limit_scope;

typedef enum mg_limit_direction {
    MG_LIMIT_UP,
    MG_LIMIT_DOWN,
    MG_LIMIT_BOTH,
} mg_limit_direction;

/* How far each case may move. `{0}` lets nothing grow. */
typedef struct mg_limit {
    mg_limit_scope scope;
    mg_category category;
    mg_limit_direction direction;
    bool is_relative;
    uint64_t tolerance; /* if relative, in millionths of the baseline's figure */
} mg_limit;

/* Reads "[SCOPE=][+|-|+-]NUMBER[%]", such as "0", "2.5%", "execution=+-1000" or "storage=-10%".
 * SCOPE is "gas", "storage", "net" or a category's name. No sign means up. */
MG_API bool mg_limit_parse(const char *text, mg_limit *limit, mg_error *error);

typedef enum mg_verdict {
    MG_VERDICT_SAME,
    MG_VERDICT_WITHIN_LIMITS,
    MG_VERDICT_FAILED,
    MG_VERDICT_NEW,
    MG_VERDICT_REMOVED,
    MG_VERDICT_OTHER_SCHEDULE, /* its cost differs under another gas schedule */
    MG_VERDICT_OTHER_OUTCOME,  /* its transactions fail where they did not, or in another way */
} mg_verdict;

typedef struct mg_gate_case {
    const char *name;
    mg_verdict verdict;
    mg_cost before;
    mg_cost after;
    const char *message; /* the verdict in a sentence, with all of the below; "" if the same */

    /* For MG_VERDICT_FAILED, the first limit that it passed, narrowed to one figure, and what moved
     * most that way. */
    const mg_limit *limit;
    const char *call_path; /* "shop::buy > 0x1::table::add > create shop::Shop.stock" */
    const char *function;  /* the nearest one on that path outside the framework; or "" */
    const char *place;     /* in that function, as in mg_change; or "" */
    const char *text;      /* the source line there; or "" */
} mg_gate_case;

/* One reason for which cases fail. Only the library makes one, and it may gain fields at its end.
 */
typedef struct mg_gate_cause {
    mg_verdict verdict;               /* of each of its cases */
    const char *title;                /* "shop::buy costs more" */
    const mg_gate_case *const *cases; /* the worst first: by the share that their figure moved */
    size_t case_count;
    mg_source_place place; /* of the line, function or module behind its worst case, if known */
    const char *text;      /* the source line there; or "" */
} mg_gate_cause;

/* Only the library makes one, and it may gain fields at its end. */
typedef struct mg_gate {
    /* It has no cause, obstacle, stale build or objection. New and removed cases do not count. */
    bool passed;
    const mg_gate_case *cases; /* of either side, by name */
    size_t case_count;

    size_t cause_count;
    size_t
        left_out_count;   /* cases of the baseline that were not selected, and are not in `cases` */
    const char *obstacle; /* why nothing could be checked; or "" */
    const char *stale;    /* as in the options; or "" */
    const char *const *objections; /* as in the options */
    size_t objection_count;
} mg_gate;

typedef struct mg_gate_options {
    size_t size;
    const mg_limit *limits; /* with none, `{0}` is the limit */
    size_t limit_count;
    /* Why the code that ran is not that of today's sources, which fails the gate; or NULL. */
    const char *stale;
    /* Other reasons to fail, such as a test that did: a sentence each. */
    const char *const *objections;
    size_t objection_count;
    /* For a run with a filter: whether a case would have run, had it still been there. Without it,
     * each case of the baseline that did not run is MG_VERDICT_REMOVED. */
    bool (*was_selected)(void *user, const char *name);
    void *user;
} mg_gate_options;

#define MG_GATE_OPTIONS_INIT                                                                       \
    { .size = sizeof(mg_gate_options) }

/* `options` may be NULL. The result owns all that it points to. */
MG_API mg_gate *mg_gate_check_with(const mg_baseline *before, const mg_baseline *after,
                                   const mg_gate_options *options, mg_error *error);
/* The same with no options but limits. */
MG_API mg_gate *mg_gate_check(const mg_baseline *before, const mg_baseline *after,
                              const mg_limit *limits, size_t limit_count, mg_error *error);
/* The causes, worst first: changed outcomes, then costs by their worst case, then changed prices.
 * Every case that fails is in one. NULL from `cause_count` on. */
MG_API const mg_gate_cause *mg_gate_cause_at(const mg_gate *gate, size_t index);
/* NULL is ignored. */
MG_API void mg_gate_free(mg_gate *gate);

#endif
