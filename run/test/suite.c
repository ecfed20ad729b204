/* Running a plan's tests on threads, and making the report. */
#include "base/hex.h"
#include "base/sort.h"
#include "run/test/logs.h"
#include "run/test/runner.h"
#include "run/thread_pool.h"

#include <stdlib.h>

typedef struct owned_report {
    mg_test_report shown;
    arena pool;
    arena *runner_pools;
    size_t runner_count;
} owned_report;

typedef struct suite {
    test_plan plan;
    mg_test_options options;
    owned_report *report;
    mg_test *tests;
    test_runner *runners; /* one for each thread */
} suite;

void mg_test_report_free(mg_test_report *report) {
    if (!report)
        return;
    owned_report *owned = (owned_report *)report;
    free_test_logs(report);
    for (size_t i = 0; i < owned->runner_count; i++)
        arena_free(&owned->runner_pools[i]);
    arena_free(&owned->pool);
    free(owned);
}

/* --- Running --- */

static bool run_one(void *user, size_t thread, uint64_t test, mg_error *error) {
    suite *all = user;
    return test_runner_run(&all->runners[thread], &all->plan.tests.items[test], &all->tests[test],
                           error);
}

static size_t count_threads(const suite *all) {
    size_t count = all->options.threads ? all->options.threads : processor_count();
    count = count < MG_MAX_TEST_THREADS ? count : MG_MAX_TEST_THREADS;
    count = count < all->plan.tests.count ? count : all->plan.tests.count;
    return count > 0 ? count : 1;
}

static bool run_all(suite *all, mg_error *error) {
    owned_report *report = all->report;
    size_t count = count_threads(all);
    all->runners = arena_new(&all->plan.pool, test_runner, count);
    all->tests = arena_new(&report->pool, mg_test, all->plan.tests.count);
    report->runner_pools = arena_new(&report->pool, arena, count);
    if (!all->runners || !all->tests || !report->runner_pools)
        return error_memory(error);
    report->shown.tests = all->tests;
    report->shown.test_count = all->plan.tests.count;
    report->runner_count = count;
    for (size_t i = 0; i < count; i++)
        if (!test_runner_open(&all->runners[i], &all->plan, &all->options, error))
            return false;
    return thread_pool_run(count, all->plan.tests.count, run_one, all, error);
}

/* --- The report --- */

typedef enum measure {
    IN_TESTS,
    TRANSACTION_GAS,
    TRANSACTION_STORAGE_FEE,
    TRANSACTION_GAS_USED,
    MEASURE_COUNT,
} measure;

static bool add_call(mg_distribution samples[MEASURE_COUNT], const mg_test_gas *gas) {
    return histogram_count(&samples[TRANSACTION_GAS], HISTOGRAM_EXACT, gas->execution + gas->io) &&
           histogram_count(&samples[TRANSACTION_STORAGE_FEE], HISTOGRAM_EXACT, gas->storage_fee) &&
           histogram_count(&samples[TRANSACTION_GAS_USED], HISTOGRAM_EXACT, gas->gas_used);
}

static bool gather(const suite *all, size_t function, mg_distribution samples[MEASURE_COUNT]) {
    for (size_t i = 0; i < all->report->runner_count; i++)
        if (!histogram_add(&samples[IN_TESTS], HISTOGRAM_EXACT,
                           &all->runners[i].meter.samples[function]))
            return false;
    if (samples[IN_TESTS].count == 0)
        return true;
    const char *name = all->plan.measured.items[function].name;
    for (const mg_test *test = all->tests; test < all->tests + all->plan.tests.count; test++)
        for (size_t i = 0; i < test->call_count; i++)
            if (test->calls[i].success && strcmp(test->calls[i].function, name) == 0 &&
                !add_call(samples, &test->calls[i].gas))
                return false;
    return true;
}

static mg_spread summary_of(const mg_distribution *values) {
    return (mg_spread){.count = values->count,
                       .min = mg_distribution_percentile(values, 0),
                       .median = mg_distribution_percentile(values, 50),
                       .mean = values->count > 0 ? values->sum / values->count : 0,
                       .max = mg_distribution_percentile(values, 100)};
}

static bool add_functions(suite *all) {
    mg_test_report *shown = &all->report->shown;
    mg_test_function *rows =
        arena_new(&all->report->pool, mg_test_function, all->plan.measured.count);
    shown->functions = rows;
    bool ok = rows != NULL;
    for (size_t i = 0; ok && i < all->plan.measured.count; i++) {
        mg_distribution samples[MEASURE_COUNT] = {0};
        ok = gather(all, i, samples);
        mg_test_function row = {
            .name = arena_string(&all->report->pool, all->plan.measured.items[i].name),
            .gas = summary_of(&samples[IN_TESTS]),
            .transaction_gas = summary_of(&samples[TRANSACTION_GAS]),
            .transaction_storage_fee = summary_of(&samples[TRANSACTION_STORAGE_FEE]),
            .transaction_gas_used = summary_of(&samples[TRANSACTION_GAS_USED])};
        for (size_t each = 0; each < MEASURE_COUNT; each++)
            histogram_clear(&samples[each]);
        ok = ok && row.name;
        if (row.gas.count > 0)
            rows[shown->function_count++] = row;
    }
    return ok;
}

/* They are sorted, since which thread met one first is chance. */
static bool add_assumptions(suite *all) {
    mg_test_report *shown = &all->report->shown;
    arena *pool = &all->report->pool;
    text_set notes = {0};
    bool has_calls = false;
    for (size_t i = 0; i < shown->test_count; i++)
        has_calls |= shown->tests[i].call_count > 0;
    bool ok = !has_calls || all->options.published ||
              text_set_add(&notes, pool,
                           "transactions load the modules as built for tests, which are larger "
                           "than those that are published");
    if (ok && shown->stale_reason) {
        const char *line =
            arena_format(pool, "the build is used as it is, though %s", shown->stale_reason);
        ok = line && text_set_add(&notes, pool, line);
    }
    for (size_t i = 0; i < all->report->runner_count; i++) {
        const text_set *own = &all->runners[i].assumptions;
        for (size_t line = 0; ok && line < own->count; line++)
            ok = text_set_add(&notes, pool, own->lines[line]);
    }
    sort_items(notes.lines, notes.count, sizeof *notes.lines, compare_leading_text);
    shown->assumptions = arena_copy(pool, (void *)notes.lines, notes.count * sizeof *notes.lines);
    shown->assumption_count = notes.count;
    free((void *)notes.lines);
    return ok && shown->assumptions;
}

/* The names of the packages whose modules at 0x1 are in the build. NULL if memory runs out. */
static const char *framework_packages(arena *pool, mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *dependencies;
    size_t count;
    text_set names = {0};
    bool ok = mg_package_dependencies(package, &dependencies, &count, NULL);
    for (size_t i = 0; ok && i < count + info->module_count; i++) {
        const mg_package_unit *unit = i < count ? &dependencies[i] : &info->modules[i - count];
        ok = !address_equal(&unit->address, &(mg_address)ADDRESS_OF(1)) ||
             text_set_add(&names, pool, unit->package);
    }
    sort_items((void *)names.lines, names.count, sizeof *names.lines, compare_leading_text);
    const char *text = ok ? "" : NULL;
    for (size_t i = 0; text && i < names.count; i++)
        text = arena_format(pool, "%s%s%s", text, i > 0 ? ", " : "", names.lines[i]);
    free((void *)names.lines);
    return text;
}

static const char *describe_framework(suite *all, mg_package *package) {
    arena *pool = &all->report->pool;
    const char *names = framework_packages(pool, package);
    if (!names)
        return NULL;
    return names[0] ? arena_format(pool, "the one in the build (%s)", names)
                    : arena_format(pool, "that of the state (%s), since the build holds none",
                                   mg_state_describe(all->options.state).description);
}

static bool finish_report(suite *all, mg_package *package, mg_error *error) {
    const mg_package_info *info = mg_package_describe(package);
    mg_test_report *shown = &all->report->shown;
    arena *pool = &all->report->pool;
    for (size_t i = 0; i < shown->test_count; i++) {
        shown->passed += shown->tests[i].outcome == MG_TEST_PASSED;
        shown->failed += shown->tests[i].outcome == MG_TEST_FAILED;
        shown->unsupported += shown->tests[i].outcome == MG_TEST_UNSUPPORTED;
    }
    shown->gas_scaling_factor = mg_test_vm_gas_scaling_factor(all->runners->vm);
    shown->package = arena_string(pool, info->name);
    shown->framework = describe_framework(all, package);
    shown->stale_reason = info->stale_reason ? arena_string(pool, info->stale_reason) : NULL;
    return (shown->package && shown->framework && (shown->stale_reason || !info->stale_reason) &&
            add_functions(all) && add_assumptions(all)) ||
           error_memory(error);
}

static bool finish_logs(suite *all, mg_package *package, mg_error *error) {
    if (!add_test_sources(&all->report->shown, package, all->options.published, error))
        return false;
    for (mg_test *test = all->tests; test < all->tests + all->plan.tests.count; test++) {
        if (test->outcome == MG_TEST_FAILED && !place_test_failure(test, &all->report->pool))
            return error_memory(error);
        if (!all->options.profile) {
            mg_gaslog_free(test->log);
            test->log = NULL;
        }
    }
    return true;
}

/* Else the transactions would run other code than the tests do. */
static bool has_same_sources(const mg_package_info *tested, const mg_package_info *published) {
    for (size_t i = 0; i < published->module_count; i++) {
        const mg_package_unit *unit = &published->modules[i];
        bool found = false;
        for (size_t j = 0; !found && j < tested->module_count; j++)
            found = address_equal(&unit->address, &tested->modules[j].address) &&
                    bytes_equal(unit->source, tested->modules[j].source);
        if (!found)
            return false;
    }
    return true;
}

static bool check_builds(const mg_package_info *info, const mg_package *published,
                         mg_error *error) {
    if (!info->is_test_build)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "%s was built without its tests: run `aptos move test` in the package, "
                         "which leaves them there",
                         info->build_folder[0] ? info->build_folder : info->name);
    const mg_package_info *other = published ? mg_package_describe(published) : NULL;
    if (other && (other->is_test_build || !has_same_sources(info, other)))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "%s is not an ordinary build of the sources and addresses that %s is "
                         "tested with: make one with `aptos move compile --dev`",
                         other->build_folder, info->name);
    return true;
}

mg_test_report *mg_test_package(mg_package *package, const mg_test_options *options,
                                mg_error *error) {
    const mg_package_info *info = mg_package_describe(package);
    suite all = {.options = options ? *options : (mg_test_options){0}};
    if (!check_builds(info, all.options.published, error))
        return NULL;
    mg_state *builtin = NULL;
    if (!all.options.state)
        all.options.state = builtin = mg_state_open_builtin(error);
    all.report = calloc(1, sizeof *all.report);
    bool ok =
        all.options.state && (all.report || error_memory(error)) &&
        test_plan_make(&all.plan, package, all.options.published, all.options.filter, error) &&
        run_all(&all, error) && finish_report(&all, package, error) &&
        finish_logs(&all, package, error);
    for (size_t i = 0; all.report && i < all.report->runner_count; i++) {
        test_runner_close(&all.runners[i]);
        all.report->runner_pools[i] = all.runners[i].pool;
    }
    test_plan_free(&all.plan);
    mg_state_close(builtin);
    if (ok)
        return &all.report->shown;
    mg_test_report_free((mg_test_report *)all.report);
    return NULL;
}
