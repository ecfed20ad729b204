/* A scenario's run from start to end: open and check each design, run the sizes, then search. */
#include "run/scenario/results.h"

#include "base/options.h"
#include "run/scenario/search.h"

#include <stdlib.h>
#include <strings.h>

struct mg_study {
    const mg_scenario *plan;
    mg_scenario_options options;
    run_watch watch;
    mg_state *builtin;
    size_t variable;
    design *designs;
    size_t design_count;
    mg_growth *growth;
};

/* --- Designs --- */

static const char *last_name(design *d, const char *folder) {
    size_t end = strlen(folder);
    while (end > 1 && folder[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && folder[start - 1] != '/')
        start--;
    return arena_text(&d->pool, folder + start, end - start);
}

/* The package of the scenario's own design that a comparison names. */
static const design_package *find_replaced(design *own, const char *name, mg_error *error) {
    spelling guess = {.typed = name};
    for (int by_address = 0; by_address < 2; by_address++) {
        for (const design_package *opened = own->packages; opened; opened = opened->next) {
            const mg_package_info *info = mg_package_describe(opened->package);
            const char *folder = last_name(own, opened->folder);
            mg_address named;
            spelling_consider(&guess, info->name);
            if (by_address
                    ? info->module_count > 0 && names_get(own->addresses, name, &named) &&
                          memcmp(&named, &info->modules->address, sizeof named) == 0
                    : strcasecmp(name, info->name) == 0 || strcmp(name, opened->written) == 0 ||
                          strcmp(name, opened->folder) == 0 ||
                          (folder && strcmp(name, folder) == 0))
                return opened;
        }
    }
    error_fill(error, MG_ERROR_NOT_FOUND, "%s publishes no package '%s' to compare with%s",
               own->plan->path, name, spelling_hint(&guess));
    return NULL;
}

/* A design is named after its package's folder, and gets a number if another has that name. */
static bool name_design(mg_study *study, design *d, const char *folder, const char *otherwise,
                        mg_error *error) {
    d->name = last_name(d, folder);
    if (d->name && strspn(d->name, ".") == strlen(d->name))
        d->name = arena_string(&d->pool, otherwise);
    for (size_t i = 0; d->name && i < d->index; i++) {
        if (strcmp(study->designs[i].name, d->name) == 0)
            d->name = arena_format(&d->pool, "%s (%zu)", d->name, d->index + 1);
    }
    return d->name || error_memory(error);
}

static bool choose_substitute(mg_study *study, design *d, mg_error *error) {
    const replacement *given = &study->plan->replacements[d->index - 1];
    design *own = study->designs;
    const design_package *replaced = find_replaced(own, given->package, error);
    if (!replaced)
        return false;
    const char *name = mg_package_describe(replaced->package)->name;
    d->replaced = replaced->folder;
    d->substitute = given->folder;
    return (*own->name || name_design(study, own, replaced->folder, name, error)) &&
           name_design(study, d, given->folder, name, error);
}

static const plan_size *listed_sizes(const mg_study *study) {
    static const plan_size ONLY = {.name = "", .count = 1};
    return study->plan->size_count > 0 ? &study->plan->sizes[study->variable] : &ONLY;
}

/* Checks the steps at the smallest and the largest size, and counts them for the progress. */
static bool check_design(mg_study *study, design *d, mg_error *error) {
    const plan_size *sizes = listed_sizes(study);
    double shared = 0;
    double own = 0;
    for (size_t i = 0; i < sizes->count; i++) {
        sizes_set(d, sizes->values[i]);
        sizes_count_steps(d, &shared, &own);
        study->watch.planned_steps += own;
        if (shared + own > MG_SCENARIO_MAX_RUNS + MG_SCENARIO_MAX_STEPS)
            return error_set(error, MG_ERROR_LIMIT,
                             "%s: its repeats make %.3g steps for one size, and at most %d may run",
                             study->plan->path, shared + own, MG_SCENARIO_MAX_RUNS);
        if ((i == 0 || i + 1 == sizes->count) && !design_check(d, error))
            return false;
    }
    study->watch.planned_steps += shared;
    return true;
}

static bool open_design(mg_study *study, mg_state *start, mg_error *error) {
    design *d = &study->designs[study->design_count];
    *d = (design){.plan = study->plan,
                  .options = &study->options,
                  .watch = &study->watch,
                  .index = study->design_count++,
                  .name = "",
                  .addresses = json_object(),
                  .progress = {.saved = json_object(), .moved = json_object()},
                  .is_recording = true,
                  .writers = json_object(),
                  .measures = json_array(),
                  .failures = json_array()};
    d->scope.saved = d->progress.saved;
    d->records = arena_new(&d->pool, step_record, study->plan->step_count);
    if (!d->addresses || !d->progress.saved || !d->progress.moved || !d->writers || !d->records)
        return error_memory(error);
    sizes_divide(d, study->variable);
    if ((d->index > 0 && !choose_substitute(study, d, error)) ||
        !(d->sources = mg_sources_new(error)) || !names_begin(d, error) ||
        !packages_open(d, error) || !names_finish(d, error) ||
        !(d->chain = mg_chain_open(start, study->options.chain, error)) ||
        !(d->profiler = mg_profiler_new(NULL, error)))
        return false;
    return mg_profiler_attach(d->profiler, d->chain, error) && check_design(study, d, error);
}

static void close_design(design *d) {
    for (size_t i = 0; d->records && i < d->plan->step_count; i++) {
        mg_gaslog_free(d->records[i].log);
        json_decref(d->records[i].returned);
        json_decref(d->records[i].written);
    }
    for (size_t i = 0; i < d->plan->measure_count; i++) {
        parts_free(&d->parts[i]);
        json_decref(d->limits[i]);
    }
    json_t *const values[] = {d->addresses, d->progress.saved, d->progress.moved, d->writers,
                              d->measures,  d->failures,       d->last_saved,     d->last_moved};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        json_decref(values[i]);
    mg_inspector_close(d->inspector);
    mg_chain_close(d->chain);
    mg_profiler_free(d->profiler);
    mg_sources_free(d->sources);
    sizes_close(d);
    packages_close(d);
    arena_free(&d->pool);
}

static bool blame(const design *d, mg_error *error) {
    if (d->index > 0 && *d->name)
        error_fill_context(error, "with %s", d->substitute);
    return false;
}

/* --- Running --- */

static bool choose_variable(mg_study *study, mg_error *error) {
    const plan_size *sizes = study->plan->sizes;
    for (size_t i = 1; i < study->plan->size_count; i++) {
        if (sizes[i].count > 1 && sizes[study->variable].count > 1)
            return error_set(error, MG_ERROR_ARGUMENT,
                             "%s: one size varies at a time, but both '%s' and '%s' have several "
                             "values; give one of them a single value",
                             study->plan->path, sizes[study->variable].name, sizes[i].name);
        study->variable = sizes[i].count > 1 ? i : study->variable;
    }
    return true;
}

static bool run_size(design *d, mg_state *start, uint64_t size, bool is_smallest, mg_error *error) {
    sizes_set(d, size);
    if (is_smallest && !sizes_begin(d, start, error))
        return false;
    const size_trial *trial = sizes_try(d, size, NO_LABEL, error);
    if (!trial)
        return false;
    const step_failure *fatal = is_smallest ? trial->first_failure : trial->first_abort;
    if (fatal)
        return failure_to_error(d, fatal, error);
    return results_add_size(d, trial, error) && limits_note_use(d, size, error) &&
           (trial->first_failure || sizes_keep_state(d, error));
}

/* Every design runs a size before any runs the next, so that an interrupted run compares alike. */
static bool run_sizes(mg_study *study, mg_state *start, mg_error *error) {
    const plan_size *sizes = listed_sizes(study);
    for (size_t i = 0; i < sizes->count; i++) {
        for (design *d = study->designs; d < study->designs + study->design_count; d++) {
            if (run_size(d, start, sizes->values[i], i == 0, error))
                continue;
            study->watch.is_stopped |= mg_error_cause(error) == MG_CAUSE_CANCELLED;
            return study->watch.is_stopped ? i > 0 : blame(d, error);
        }
    }
    return true;
}

static bool conclude(mg_study *study, mg_error *error) {
    design *const end = study->designs + study->design_count;
    watch_begin_search(&study->watch);
    for (design *d = study->designs; d < end; d++) {
        d->is_recording = false;
        for (size_t label = 0; label < study->plan->measure_count; label++)
            d->classes[label] = parts_classify(&d->parts[label]);
    }
    json_t *crossings = crossings_find(study->designs, study->design_count, error);
    bool ok = crossings != NULL;
    for (design *d = study->designs; ok && listed_sizes(study)->count > 1 && d < end; d++)
        ok = limits_find(d, error);
    if (!ok) {
        json_decref(crossings);
        return false;
    }
    json_t *root = json_with(json_object(), "version", json_amount(MG_GROWTH_VERSION));
    root = json_with(root, "complete", json_boolean(!study->watch.is_stopped));
    root = json_with(root, "size_name", json_text(listed_sizes(study)->name));
    root = results_describe(study->designs, root);
    json_t *others = json_array();
    for (design *d = study->designs + 1; d < end; d++)
        others = json_append(others, results_describe(d, json_object()));
    if (study->design_count > 1)
        root = json_with(json_with(root, "compare", json_incref(others)), "crossings",
                         json_incref(crossings));
    json_decref(others);
    json_decref(crossings);
    return (study->growth = growth_from_json(root, error)) != NULL;
}

static bool run_study(mg_study *study, const mg_scenario_options *options, mg_error *error) {
    if (!OPTIONS_READ(&study->options, options, error) || !choose_variable(study, error))
        return false;
    watch_start(&study->watch, &study->options);
    mg_state *start = study->options.state;
    if (!start && !(start = study->builtin = mg_state_open_builtin(error)))
        return false;
    size_t count = 1 + study->plan->replacement_count;
    if (!(study->designs = calloc(count, sizeof *study->designs)))
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (!open_design(study, start, error))
            return blame(&study->designs[i], error);
    }
    return run_sizes(study, start, error) && conclude(study, error);
}

mg_study *mg_scenario_run(const mg_scenario *scenario, const mg_scenario_options *options,
                          mg_error *error) {
    /* The code below reads the errors that it is given, so it always has one. */
    mg_error fault = {0};
    mg_study *study = calloc(1, sizeof *study);
    if (study)
        study->plan = scenario;
    if (study ? run_study(study, options, &fault) : error_memory(&fault))
        return study;
    mg_study_free(study);
    (void)error_copy(error, &fault);
    return NULL;
}

void mg_study_free(mg_study *study) {
    if (!study)
        return;
    for (size_t i = 0; i < study->design_count; i++)
        close_design(&study->designs[i]);
    free(study->designs);
    mg_state_close(study->builtin);
    mg_growth_free(study->growth);
    free(study);
}

const mg_growth *mg_study_growth(const mg_study *study) {
    return study->growth;
}

mg_state *mg_study_state(const mg_study *study) {
    return study->designs->last_state;
}

static bool label_all(const json_t *names, mg_gaslog *log, mg_error *error) {
    for (void *at = json_object_iter((json_t *)names); at;
         at = json_object_iter_next((json_t *)names, at)) {
        const char *name = json_object_iter_key(at);
        mg_address address;
        if (is_variable_name(name) && names_get(names, name, &address) &&
            !mg_address_is_special(&address) && !mg_gaslog_label(log, &address, name, error))
            return false;
    }
    return true;
}

bool mg_study_annotate(mg_study *study, size_t design_index, mg_gaslog *log, mg_error *error) {
    if (design_index >= study->design_count)
        return error_set(error, MG_ERROR_ARGUMENT, "the study has no design %zu", design_index);
    const design *d = &study->designs[design_index];
    return label_all(d->addresses, log, error) && label_all(d->last_moved, log, error) &&
           mg_sources_apply(d->sources, log, error);
}
