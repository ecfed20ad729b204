#include "run/test/runner.h"

#include "run/test/expectation.h"

#include <stdlib.h>

bool text_set_add(text_set *list, arena *pool, const char *line) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->lines[i], line) == 0)
            return true;
    const char *copy = arena_string(pool, line);
    if (!copy || !ARRAY_RESERVE(list->lines, list->capacity, list->count + 1))
        return false;
    list->lines[list->count++] = copy;
    return true;
}

/* Keeps the figures and the assumptions of a run, and its log unless `profiler` is NULL. */
static bool keep_figures(test_runner *runner, const mg_result *result, mg_profiler *profiler,
                         mg_test_gas *gas, mg_gaslog **log, mg_error *error) {
    *gas = (mg_test_gas){.gas_used = result->gas_used,
                         .execution = result->execution,
                         .io = result->io,
                         .storage_fee = result->fee_statement.storage_fee_octas,
                         .storage_refund = result->fee_statement.storage_fee_refund_octas};
    for (size_t i = 0; i < result->assumption_count; i++)
        if (!text_set_add(&runner->assumptions, &runner->pool, result->assumptions[i]))
            return error_memory(error);
    *log = profiler ? mg_profiler_take(profiler, error) : NULL;
    return !profiler || *log;
}

/* --- Calls of entry functions --- */

static bool is_watched(void *user, const mg_function *function) {
    const test_runner *runner = user;
    return find_measured(runner->plan, function) != NULL;
}

/* A call that no transaction could make is listed with the reason, and is no failure. */
static bool price_call(test_runner *runner, mg_test_call *priced, mg_error *error) {
    mg_error problem;
    mg_result *result = mg_test_vm_price_call(runner->vm, &problem);
    priced->vm_status = arena_string(&runner->pool, result ? result->vm_status : problem.message);
    priced->is_priced = result != NULL;
    priced->success = result && result->success;
    bool ok = result ? keep_figures(runner, result, runner->call_profiler, &priced->gas,
                                    &priced->log, error)
                     : problem.code == MG_ERROR_ARGUMENT || problem.code == MG_ERROR_UNSUPPORTED ||
                           problem.code == MG_ERROR_LIMIT || error_copy(error, &problem);
    mg_result_free(result);
    return ok && (priced->vm_status || error_memory(error));
}

static bool on_entering(void *user, const mg_function *function, bool can_price, mg_error *error) {
    test_runner *runner = user;
    mg_test *result = runner->result;
    if (runner->meter.open_entries > 0)
        return true;
    if (result->call_count == MG_MAX_PRICED_CALLS || !can_price) {
        result->calls_past_limit++;
        return true;
    }
    const char *name = arena_string(&runner->pool, find_measured(runner->plan, function)->name);
    if (!name || !ARRAY_RESERVE(runner->calls, runner->call_capacity, result->call_count + 1))
        return error_memory(error);
    mg_test_call *priced = &runner->calls[result->call_count++];
    *priced = (mg_test_call){.function = name};
    return price_call(runner, priced, error);
}

/* --- Opening --- */

static bool attach_profiler(test_runner *runner, bool of_calls, mg_profiler **profiler,
                            mg_error *error) {
    *profiler = mg_profiler_new(NULL, error);
    if (*profiler && runner->keeps_logs)
        return mg_profiler_attach(*profiler, mg_test_vm_chain(runner->vm, of_calls), error);
    /* Only a failed test's log is kept then, which is not worth working out fields for all. */
    return *profiler &&
           mg_test_vm_attach(runner->vm, of_calls, mg_profiler_hooks(*profiler), error);
}

bool test_runner_open(test_runner *runner, const test_plan *plan, const mg_test_options *options,
                      mg_error *error) {
    runner->plan = plan;
    runner->keeps_logs = options->profile;
    if (!call_meter_start(&runner->meter, plan))
        return error_memory(error);
    mg_test_vm_options settings = {.size = sizeof settings,
                                   .state = options->state,
                                   .chain_options = options->chain_options,
                                   .modules = plan->modules,
                                   .module_count = plan->module_count,
                                   .max_gas = options->max_gas,
                                   .is_watched = is_watched,
                                   .entering = on_entering,
                                   .user = runner};
    runner->vm = mg_test_vm_open(&settings, error);
    mg_hooks hooks = call_meter_hooks(&runner->meter);
    return runner->vm && attach_profiler(runner, false, &runner->test_profiler, error) &&
           (!options->profile || attach_profiler(runner, true, &runner->call_profiler, error)) &&
           mg_test_vm_attach(runner->vm, false, &hooks, error);
}

void test_runner_close(test_runner *runner) {
    mg_test_vm_close(runner->vm);
    mg_profiler_free(runner->call_profiler);
    mg_profiler_free(runner->test_profiler);
    call_meter_free(&runner->meter);
    free((void *)runner->assumptions.lines);
    free(runner->calls);
}

/* --- One test --- */

static bool conclude(test_runner *runner, mg_test_outcome outcome, const char *message,
                     mg_error *error) {
    runner->result->outcome = outcome;
    runner->result->message = arena_string(&runner->pool, message);
    return runner->result->message || error_memory(error);
}

static bool judge(test_runner *runner, const mg_declaration *test, const mg_test_failure *failure,
                  mg_error *error) {
    runner->result->returned = !failure;
    if (ended_as_expected(test, failure))
        return conclude(runner, MG_TEST_PASSED, "", error);
    buffer text = {0};
    write_unexpected_end(&text, test, failure);
    const char *message = buffer_string(&text);
    bool ok = buffer_check(&text, error) && conclude(runner, MG_TEST_FAILED, message, error);
    buffer_free(&text);
    return ok;
}

static bool run_and_judge(test_runner *runner, const planned_function *test, mg_error *error) {
    const mg_declaration *declared = test->declared;
    const mg_test_failure *failure;
    mg_error refusal;
    mg_result *ran =
        mg_test_vm_run(runner->vm, &test->unit->address, test->unit->name, declared->name,
                       declared->arguments, declared->argument_count, &failure, &refusal);
    /* What movegas cannot run in one test does not stop the others. Any other error does. */
    if (!ran && (refusal.code == MG_ERROR_UNSUPPORTED || refusal.code == MG_ERROR_LIMIT))
        return conclude(runner, MG_TEST_UNSUPPORTED, refusal.message, error);
    if (!ran)
        return error_because(error, mg_error_cause(&refusal), refusal.code, "%s: %s", test->name,
                             refusal.message);
    mg_test *result = runner->result;
    bool ok = judge(runner, declared, failure, error);
    /* A failed test's log is always wanted, since it tells where the test stopped. */
    bool wants_log = runner->keeps_logs || result->outcome == MG_TEST_FAILED;
    ok = ok && keep_figures(runner, ran, wants_log ? runner->test_profiler : NULL, &result->gas,
                            &result->log, error);
    mg_result_free(ran);
    return ok;
}

bool test_runner_run(test_runner *runner, const planned_function *test, mg_test *result,
                     mg_error *error) {
    arena *pool = &runner->pool;
    runner->result = result;
    result->name = arena_string(pool, test->name);
    result->module = arena_string(pool, test->unit->name);
    result->source_path = arena_string(pool, test->unit->source_path);
    result->line = test->declared->line;
    if (!result->name || !result->module || !result->source_path)
        return error_memory(error);
    result->function = result->name + strlen(result->module) + strlen("::");
    if (test->declared->obstacle)
        return conclude(runner, MG_TEST_UNSUPPORTED, test->declared->obstacle, error);

    bool ok = run_and_judge(runner, test, error);
    result->calls = arena_copy(pool, runner->calls, result->call_count * sizeof *result->calls);
    for (; !result->calls && result->call_count > 0; result->call_count--)
        mg_gaslog_free(runner->calls[result->call_count - 1].log);
    return ok && ((result->calls && !runner->meter.out_of_memory) || error_memory(error));
}
