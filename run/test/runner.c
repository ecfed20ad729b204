#include "run/test/runner.h"

#include "base/digest.h"
#include "base/hex.h"

#include <stdlib.h>

/* --- States --- */

static bool read_start(const ap_runner *runner, mg_bytes key, bool as_published,
                       mg_state_slot *slot, mg_error *error) {
    const ap_planned_module *module;
    HASH_FIND(hh, runner->plan->modules, key.data, key.size, module);
    if (module) {
        slot->exists = true;
        slot->value = as_published ? module->published : module->unit->bytecode;
        return true;
    }
    if (key_is_module(key) || bytes_equal(key, buffer_bytes(&runner->features_key)))
        return mg_state_read(runner->options->state, key, slot, error);
    return true;
}

static bool read_for_test(void *runner, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    return read_start(runner, key, false, slot, error);
}

static bool read_for_call(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    const ap_runner *runner = user;
    const ap_slot *written;
    HASH_FIND(hh, runner->testing.chain->changes.slots, key.data, key.size, written);
    if (!written || written->billing == AP_UNTOUCHED)
        return read_start(runner, key, true, slot, error);
    *slot = written->now;
    return true;
}

/* --- Opening --- */

/* Prices and rules are read from the real state once, and then kept over one that lacks them. */
static bool open_chain(ap_runner *runner, ap_test_chain *opened, mg_state_source source,
                       mg_error *error) {
    const mg_test_options *options = runner->options;
    source.user = runner;
    source.description = "a unit test's state";
    opened->chain = mg_chain_open(options->state, options->chain_options, error);
    opened->state = opened->chain ? mg_state_open(&source, error) : NULL;
    if (!opened->state || !mg_chain_set_state(opened->chain, opened->state, error))
        return false;
    opened->chain->environment.pinned = true;
    /* The chain's limits on code do not bind a test build, which is never published. */
    opened->chain->context.vm->config.verifier =
        (mv_verify_config){.max_version = MV_NEWEST_VERSION,
                           .enums = true,
                           .function_values = true,
                           .access_specifiers = true};
    if (!options->profile && opened == &runner->pricing)
        return true;
    opened->profiler = mg_profiler_new(NULL, error);
    return opened->profiler &&
           mg_chain_attach(opened->chain, mg_profiler_hooks(opened->profiler), error);
}

static void close_chain(ap_test_chain *opened) {
    mg_chain_close(opened->chain);
    mg_state_close(opened->state);
    mg_profiler_free(opened->profiler);
}

bool ap_runner_open(ap_runner *runner, const ap_plan *plan, const mg_test_options *options,
                    mg_error *error) {
    static const mg_address framework = ADDRESS_OF(1);
    runner->plan = plan;
    runner->options = options;
    key_write_framework_resource(&runner->features_key, &framework, "features", "Features");
    if (runner->features_key.failed || !call_meter_start(&runner->call_meter, plan))
        return error_memory(error);
    if (!open_chain(runner, &runner->testing, (mg_state_source){.read = read_for_test}, error) ||
        !open_chain(runner, &runner->pricing, (mg_state_source){.read = read_for_call}, error))
        return false;
    mg_chain *chain = runner->testing.chain;
    chain->context.testing = true;
    chain->environment.rules.chain_id = AP_CHAIN_TESTING;
    chain->context.vm->watcher = ap_entry_call_watcher(runner);
    mg_hooks hooks = call_meter_hooks(&runner->call_meter);
    return mg_chain_attach(chain, &hooks, error);
}

void ap_runner_close(ap_runner *runner) {
    close_chain(&runner->pricing);
    close_chain(&runner->testing);
    call_meter_free(&runner->call_meter);
    buffer_free(&runner->features_key);
    free(runner->assumptions.lines);
    free(runner->calls);
}

/* --- Shared by both chains --- */

static mv_binary *unit_of(mv_vm *vm, const ap_planned_module *module) {
    return mv_binary_named(vm, &module->unit->address, module->unit->name);
}

void ap_lend_metadata(mg_chain *chain, const ap_plan *plan) {
    for (const ap_planned_module *module = plan->modules; module; module = module->hh.next)
        if (module->metadata)
            unit_of(chain->context.vm, module)->note = module->metadata;
}

bool ap_keep_figures(ap_runner *runner, const ap_test_chain *on, const mg_result *result,
                     mg_test_gas *gas, mg_gaslog **log, mg_error *error) {
    *gas = (mg_test_gas){.gas_used = result->gas_used,
                         .execution = result->execution,
                         .io = result->io,
                         .storage_fee = result->fee_statement.storage_fee_octas,
                         .storage_refund = result->fee_statement.storage_fee_refund_octas};
    for (size_t i = 0; i < result->assumption_count; i++)
        if (!ap_notes_add(&runner->assumptions, &runner->pool, result->assumptions[i]))
            return error_memory(error);
    /* A failed test's log is always wanted, since it tells where the test stopped. */
    bool wants_log = runner->options->profile ||
                     (on == &runner->testing && runner->result->outcome == MG_TEST_FAILED);
    *log = wants_log ? mg_profiler_take(on->profiler, error) : NULL;
    return !wants_log || *log;
}

/* --- One test --- */

/* Of the chain's limits a test has only that on gas, and its modules count as paid for: so adding a
 * test to a module changes no other test's figure. */
static void start_meter(mg_chain *chain, const ap_plan *plan) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    ap_start_meter(chain, AP_UNLIMITED_GAS);
    uint64_t limit =
        gas_times(run->transaction.max_gas, ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR));
    mv_meter *meter = mv_meter_of(vm);
    meter->balance = run->initial_balance = limit < meter->balance ? limit : meter->balance;
    meter->endless_after = UINT64_MAX;
    run->max_storage_fee = UINT64_MAX;
    for (const ap_planned_module *module = plan->modules; module; module = module->hh.next)
        mv_binary_mark(vm, unit_of(vm, module));
}

/* The Aptos CLI derives table handles from zeros, and gives both hashes as the one byte 1. */
static void begin_stage(mg_chain *chain) {
    ap_begin_stage(chain, AP_STAGE_SYSTEM);
    memset(chain->run.session_hash, 0, sizeof chain->run.session_hash);
    chain->run.has_session_hash = true;
    chain->context.script_hash = text_bytes("\1");
}

static void *place_arguments(mv_vm *vm, const mv_function *function, const ap_planned_test *test) {
    void *block = mv_stage_memory(vm, function->parameters.size);
    bcs_reader in = bcs_open(
        (mg_bytes){(const uint8_t *)test->arguments, test->argument_count * MG_ADDRESS_SIZE});
    for (uint32_t i = 0; i < function->parameters.count; i++)
        ap_read_argument(vm, function, i, &in, block);
    if (!bcs_finish(&in, NULL))
        mv_refuse(vm, MG_ERROR_FORMAT, "its parameters are not those in its source");
    return block;
}

static void run_test(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const ap_runner *runner = vm->watcher.user;
    const ap_planned_test *test = runner->test;
    ap_lend_metadata(chain, runner->plan);
    mv_binary *unit = mv_binary_named(vm, &test->unit->address, test->unit->name);
    uint16_t definition = mv_find_function(mv_binary_load(vm, unit), test->function);
    if (definition == MV_NONE)
        mv_refuse(vm, MG_ERROR_NOT_FOUND, "the build lacks it: run `aptos move test` again");
    start_meter(chain, runner->plan);
    begin_stage(chain);
    chain->run.phase = "execution";
    mv_function *function = mv_function_at(vm, unit, definition, NULL, 0);
    mv_run(vm, function, place_arguments(vm, function, test));

    /* What it leaves in storage is billed, but cannot fail it. */
    mv_meter *meter = mv_meter_of(vm);
    uint64_t used = chain->run.initial_balance - meter->balance;
    chain->run.initial_balance = mv_meter_unlimited().balance;
    meter->balance = chain->run.initial_balance - used;
    ap_finish_stage(chain);
    ap_charge_changes(chain);
}

static bool conclude(ap_runner *runner, mg_test_outcome outcome, const char *message,
                     mg_error *error) {
    runner->result->outcome = outcome;
    runner->result->message = arena_string(&runner->pool, message);
    return runner->result->message || error_memory(error);
}

static bool judge(ap_runner *runner, mg_error *error) {
    mg_chain *chain = runner->testing.chain;
    const ap_expectation *expected = &runner->test->expected;
    const mv_failure *failure = chain->run.failed ? &chain->failure : NULL;
    runner->result->returned = !failure;
    if (ap_is_as_expected(expected, failure))
        return conclude(runner, MG_TEST_PASSED, "", error);
    buffer *text = ap_fresh_scratch(chain);
    ap_write_surprise(text, expected, failure);
    const char *message = buffer_string(text);
    return buffer_check(text, error) && conclude(runner, MG_TEST_FAILED, message, error);
}

/* What one test runs into does not stop the others, unless the fault is not the test's. */
static bool note_refusal(ap_runner *runner, const mg_error *refusal, mg_error *error) {
    if (refusal->code == MG_ERROR_UNSUPPORTED || refusal->code == MG_ERROR_LIMIT)
        return conclude(runner, MG_TEST_UNSUPPORTED, refusal->message, error);
    return error_because(error, mg_error_cause(refusal), refusal->code, "%s: %s",
                         runner->test->name, refusal->message);
}

static bool run_and_judge(ap_runner *runner, mg_error *error) {
    mg_chain *chain = runner->testing.chain;
    const ap_planned_test *test = runner->test;
    if (!ap_begin_run(chain, true, error))
        return false;
    uint64_t max_gas = runner->options->max_gas;
    chain->run.kind = "test";
    chain->run.transaction = (mg_transaction){.module_address = test->unit->address,
                                              .module = test->unit->name,
                                              .function = test->function,
                                              .max_gas = max_gas ? max_gas : AP_DEFAULT_MAX_GAS,
                                              .gas_unit_price = AP_TEST_GAS_UNIT_PRICE};
    digest_sha3_256(text_bytes(test->name), chain->run.envelope.digest.hash);
    ap_try(chain, run_test);
    mg_result *ran = NULL;
    mg_error refusal;
    if (!ap_end_run(chain, &ran, &refusal))
        return note_refusal(runner, &refusal, error);
    mg_test *result = runner->result;
    bool ok = judge(runner, error) &&
              ap_keep_figures(runner, &runner->testing, ran, &result->gas, &result->log, error);
    mg_result_free(ran);
    return ok;
}

bool ap_runner_run(ap_runner *runner, const ap_planned_test *test, mg_test *result,
                   mg_error *error) {
    arena *pool = &runner->pool;
    runner->test = test;
    runner->result = result;
    result->name = arena_string(pool, test->name);
    result->module = arena_string(pool, test->unit->name);
    result->source_path = arena_string(pool, test->unit->source_path);
    result->line = test->line;
    if (!result->name || !result->module || !result->source_path)
        return error_memory(error);
    result->function = result->name + (test->function - test->name);
    if (test->obstacle)
        return conclude(runner, MG_TEST_UNSUPPORTED, test->obstacle, error);

    bool ok = run_and_judge(runner, error);
    result->calls = arena_copy(pool, runner->calls, result->call_count * sizeof *result->calls);
    for (; !result->calls && result->call_count > 0; result->call_count--)
        mg_gaslog_free(runner->calls[result->call_count - 1].log);
    return ok && ((result->calls && !runner->call_meter.out_of_memory) || error_memory(error));
}
