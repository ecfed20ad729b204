/* Running a plan's tests on threads, and making the report. */
#include "base/hex.h"
#include "base/sort.h"
#include "run/test/logs.h"
#include "run/test/runner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREAD_STACK_SIZE = 8 << 20 /* as a main thread commonly has */
};

typedef struct owned_report {
    mg_test_report shown;
    arena pool;
    arena *runner_pools;
    size_t runner_count;
} owned_report;

typedef struct worker {
    struct suite *suite;
    ap_runner runner;
    pthread_t thread;
    bool has_thread;
    mg_error error;
} worker;

typedef struct suite {
    ap_plan plan;
    mg_test_options options;
    owned_report *report;
    mg_test *tests;
    worker *workers;
    atomic_size_t next_test;
} suite;

void mg_test_report_free(mg_test_report *report) {
    if (!report)
        return;
    owned_report *owned = (owned_report *)report;
    ap_free_test_logs(report);
    for (size_t i = 0; i < owned->runner_count; i++)
        arena_free(&owned->runner_pools[i]);
    arena_free(&owned->pool);
    free(owned);
}

/* --- Running --- */

static void *work(void *user) {
    worker *self = user;
    suite *all = self->suite;
    for (size_t index; (index = all->next_test++) < all->plan.test_count;)
        if (!ap_runner_run(&self->runner, &all->plan.tests[index], &all->tests[index],
                           &self->error))
            all->next_test = all->plan.test_count;
    return NULL;
}

static size_t count_workers(const suite *all) {
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    size_t count = all->options.threads ? all->options.threads
                   : processors > 0     ? (size_t)processors
                                        : 1;
    count = count < MG_MAX_TEST_THREADS ? count : MG_MAX_TEST_THREADS;
    count = count < all->plan.test_count ? count : all->plan.test_count;
    return count > 0 ? count : 1;
}

static bool open_workers(suite *all, mg_error *error) {
    owned_report *report = all->report;
    size_t count = count_workers(all);
    all->workers = arena_new(&all->plan.pool, worker, count);
    all->tests = arena_new(&report->pool, mg_test, all->plan.test_count);
    report->runner_pools = arena_new(&report->pool, arena, count);
    if (!all->workers || !all->tests || !report->runner_pools)
        return error_memory(error);
    report->shown.tests = all->tests;
    report->shown.test_count = all->plan.test_count;
    report->runner_count = count;
    for (worker *each = all->workers; each < all->workers + count; each++) {
        each->suite = all;
        if (!ap_runner_open(&each->runner, &all->plan, &all->options, error))
            return false;
    }
    return true;
}

/* The caller's thread is the first worker, so the tests run even if no other can be started. */
static bool run_workers(suite *all, mg_error *error) {
    size_t count = all->report->runner_count;
    pthread_attr_t settings;
    if (pthread_attr_init(&settings) == 0) {
        pthread_attr_setstacksize(&settings, THREAD_STACK_SIZE);
        for (worker *each = all->workers + 1; each < all->workers + count; each++)
            each->has_thread = pthread_create(&each->thread, &settings, work, each) == 0;
        pthread_attr_destroy(&settings);
    }
    work(all->workers);
    bool ok = true;
    for (worker *each = all->workers; each < all->workers + count; each++) {
        if (each->has_thread)
            pthread_join(each->thread, NULL);
        if (ok && each->error.code != MG_OK)
            ok = error_copy(error, &each->error);
    }
    return ok;
}

/* --- The report --- */

typedef enum measure {
    IN_TESTS,
    TRANSACTION_GAS,
    TRANSACTION_STORAGE_FEE,
    TRANSACTION_GAS_USED,
    MEASURE_COUNT,
} measure;

static bool gather(suite *all, size_t subject, ap_samples samples[MEASURE_COUNT]) {
    arena *pool = &all->plan.pool;
    for (size_t i = 0; i < all->report->runner_count; i++)
        if (!ap_samples_add_all(&samples[IN_TESTS], pool,
                                &all->workers[i].runner.call_meter.samples[subject]))
            return false;
    if (!samples[IN_TESTS].values)
        return true;
    for (const mg_test *test = all->tests; test < all->tests + all->plan.test_count; test++) {
        for (size_t i = 0; i < test->call_count; i++) {
            const mg_test_call *call = &test->calls[i];
            const mg_test_gas *gas = &call->gas;
            if (call->success && strcmp(call->function, all->plan.subjects[subject].name) == 0 &&
                !(ap_samples_add(&samples[TRANSACTION_GAS], pool, gas->execution + gas->io, 1) &&
                  ap_samples_add(&samples[TRANSACTION_STORAGE_FEE], pool, gas->storage_fee, 1) &&
                  ap_samples_add(&samples[TRANSACTION_GAS_USED], pool, gas->gas_used, 1)))
                return false;
        }
    }
    return true;
}

static bool add_functions(suite *all) {
    mg_test_report *shown = &all->report->shown;
    mg_test_function *rows =
        arena_new(&all->report->pool, mg_test_function, all->plan.subject_count);
    shown->functions = rows;
    bool ok = rows != NULL;
    for (size_t i = 0; ok && i < all->plan.subject_count; i++) {
        ap_samples samples[MEASURE_COUNT] = {0};
        ok = gather(all, i, samples);
        mg_test_function row = {
            .name = arena_string(&all->report->pool, all->plan.subjects[i].name),
            .gas = ap_samples_spread(&samples[IN_TESTS]),
            .transaction_gas = ap_samples_spread(&samples[TRANSACTION_GAS]),
            .transaction_storage_fee = ap_samples_spread(&samples[TRANSACTION_STORAGE_FEE]),
            .transaction_gas_used = ap_samples_spread(&samples[TRANSACTION_GAS_USED])};
        for (size_t each = 0; each < MEASURE_COUNT; each++)
            ap_samples_clear(&samples[each]);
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
    ap_notes notes = {0};
    bool has_calls = false;
    for (size_t i = 0; i < shown->test_count; i++)
        has_calls |= shown->tests[i].call_count > 0;
    bool ok = !has_calls || all->options.published ||
              ap_notes_add(&notes, pool,
                           "transactions load the modules as built for tests, which are larger "
                           "than those that are published");
    for (size_t i = 0; i < all->report->runner_count; i++) {
        const ap_notes *own = &all->workers[i].runner.assumptions;
        for (size_t line = 0; ok && line < own->count; line++)
            ok = ap_notes_add(&notes, pool, own->lines[line]);
    }
    sort_items(notes.lines, notes.count, sizeof *notes.lines, compare_leading_text);
    shown->assumptions = arena_copy(pool, (void *)notes.lines, notes.count * sizeof *notes.lines);
    shown->assumption_count = notes.count;
    free((void *)notes.lines);
    return ok && shown->assumptions;
}

static bool finish_report(suite *all, const char *package, mg_error *error) {
    mg_test_report *shown = &all->report->shown;
    for (size_t i = 0; i < shown->test_count; i++) {
        shown->passed += shown->tests[i].outcome == MG_TEST_PASSED;
        shown->failed += shown->tests[i].outcome == MG_TEST_FAILED;
        shown->unsupported += shown->tests[i].outcome == MG_TEST_UNSUPPORTED;
    }
    shown->gas_scaling_factor =
        ap_price(all->workers->runner.testing.chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR);
    shown->package = arena_string(&all->report->pool, package);
    return (shown->package && add_functions(all) && add_assumptions(all)) || error_memory(error);
}

static bool finish_logs(suite *all, mg_package *package, mg_error *error) {
    if (!ap_add_test_sources(&all->report->shown, package, all->options.published, error))
        return false;
    for (mg_test *test = all->tests; test < all->tests + all->plan.test_count; test++) {
        if (test->outcome == MG_TEST_FAILED && !ap_place_failure(test, &all->report->pool))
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
    bool ok = all.options.state && (all.report || error_memory(error)) &&
              ap_plan_make(&all.plan, package, all.options.published, all.options.filter, error) &&
              open_workers(&all, error) && run_workers(&all, error) &&
              finish_report(&all, info->name, error) && finish_logs(&all, package, error);
    for (size_t i = 0; all.report && i < all.report->runner_count; i++) {
        ap_runner_close(&all.workers[i].runner);
        all.report->runner_pools[i] = all.workers[i].runner.pool;
    }
    ap_plan_free(&all.plan);
    mg_state_close(builtin);
    if (ok)
        return &all.report->shown;
    mg_test_report_free((mg_test_report *)all.report);
    return NULL;
}
