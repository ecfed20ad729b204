/* Scenarios: the steps of a YAML file, run once for each of its sizes.
 *
 *     mg_scenario *scenario = mg_scenario_read("market.yaml", &error);
 *     mg_study *study = mg_scenario_run(scenario, NULL, &error);
 *     assert(mg_study_growth(study)->steps[0]->growth_class == MG_GROWTH_CONSTANT);
 *     mg_study_free(study);
 *     mg_scenario_free(scenario);
 *
 * docs/scenarios.md describes the file. An error about it starts "FILE:LINE: ". */
#ifndef MOVEGAS_SCENARIO_H
#define MOVEGAS_SCENARIO_H

#include <movegas/growth.h>
#include <movegas/publish.h>

/* The newest version of the file that this release reads. */
#define MG_SCENARIO_VERSION 1

enum {
    MG_SCENARIO_MAX_FILE_SIZE = 1 << 20,
    MG_SCENARIO_MAX_STEPS = 1000, /* as they are written */
    MG_SCENARIO_MAX_NESTING = 8,  /* of repeats */
    MG_SCENARIO_MAX_MEASURES = 64,
    MG_SCENARIO_MAX_SIZE_NAMES = 16,
    MG_SCENARIO_MAX_SIZES = 32,       /* values of one name */
    MG_SCENARIO_MAX_SIZE = 100000000, /* each of those values */
    MG_SCENARIO_MAX_RUNS = 100000000, /* steps that run for one size */
    MG_SCENARIO_MAX_ITEMS = 1000000,  /* values and bytes of text in one argument */
    MG_SCENARIO_MAX_DESIGNS = 8,      /* the scenario's own among them */
};

typedef struct mg_scenario mg_scenario;

/* Reads a file, and finds every mistake in it that shows without its packages. */
MG_API mg_scenario *mg_scenario_read(const char *path, mg_error *error);
/* The same from memory. `path` is what errors name, and what the file's paths are relative to. */
MG_API mg_scenario *mg_scenario_decode(mg_bytes content, const char *path, mg_error *error);
/* NULL is ignored. */
MG_API void mg_scenario_free(mg_scenario *scenario);

/* Replaces the values of one of its sizes with a list such as "10,100,1e3". */
MG_API bool mg_scenario_set_sizes(mg_scenario *scenario, const char *name, const char *values,
                                  mg_error *error);
/* Adds a design: the whole scenario again, with the package in `folder` in the place of one that it
 * publishes. `package` is that one's name, its folder's name, or its path as the file has it. */
MG_API bool mg_scenario_compare(mg_scenario *scenario, const char *package, const char *folder,
                                mg_error *error);

/* It may gain fields at its end. */
typedef struct mg_scenario_progress {
    uint64_t transactions;
    double seconds;
    bool is_searching; /* for breaking points and crossings, after the sizes */
    double fraction;   /* of the sizes' steps that are done, or of the budget that is spent */
} mg_scenario_progress;

/* All that these point to is borrowed until the study is freed. Any may be NULL. */
typedef struct mg_scenario_options {
    size_t size;
    mg_state *state; /* to start from; NULL for the built-in chain. It is never changed */
    const mg_chain_options *chain;
    const mg_address_names *names; /* for names that neither the file nor its packages have */
    /* The time that the search for exact breaking points and crossings may take; default 60,000. */
    uint64_t budget_ms;
    bool skip_search; /* give estimates only */

    void *user;
    /* Opens a package with these named addresses, where it has them, and may compile it first. By
     * default its build folder is used. */
    mg_package *(*open_package)(void *user, const char *folder, const mg_named_address *addresses,
                                size_t address_count, mg_error *error);
    /* As in mg_publication_options: for dependencies, and for a package that has to move. */
    mg_package_compiler *compile;
    /* Gets the log, without sources, of each run of a measured step. Design 0 is the scenario's
     * own. `name` is "settle n=100"; or "settle" for a run that the sizes share. */
    bool (*measured)(void *user, size_t design, const char *name, const mg_gaslog *log,
                     mg_error *error);
    /* About ten times a second. Return false to stop: the study then has the sizes that finished,
     * or, if none did, the run fails with MG_CAUSE_CANCELLED. */
    bool (*progress)(void *user, const mg_scenario_progress *progress);
} mg_scenario_options;

#define MG_SCENARIO_OPTIONS_INIT                                                                   \
    { .size = sizeof(mg_scenario_options) }

/* A scenario that has run. It borrows the scenario. */
typedef struct mg_study mg_study;

/* Checks the scenario against its packages, and then runs it. A step that fails unexpectedly is an
 * error, unless it passes one of the chain's limits at a size other than the smallest: that is a
 * breaking point. `options` may be NULL. */
MG_API mg_study *mg_scenario_run(const mg_scenario *scenario, const mg_scenario_options *options,
                                 mg_error *error);
/* NULL is ignored. */
MG_API void mg_study_free(mg_study *study);

MG_API const mg_growth *mg_study_growth(const mg_study *study);
/* The state of the scenario's own design after the largest size at which every step ran. */
MG_API mg_state *mg_study_state(const mg_study *study);
/* Gives a log the sources of a design's packages, and the names of its accounts. */
MG_API bool mg_study_annotate(mg_study *study, size_t design_index, mg_gaslog *log,
                              mg_error *error);

#endif
