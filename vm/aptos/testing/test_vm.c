/* Running one unit test, as the Aptos CLI's move_unit_test::test_runner does but at real prices. */
#include "vm/aptos/testing/test_vm.h"

#include "base/digest.h"
#include "base/hex.h"
#include "base/options.h"

#include <stdlib.h>

/* --- States --- */

static bool read_start(const mg_test_vm *tester, mg_bytes key, bool as_published,
                       mg_state_slot *slot, mg_error *error) {
    const ap_test_module *module;
    HASH_FIND(hh, tester->modules, key.data, key.size, module);
    if (module) {
        slot->exists = true;
        slot->value = as_published ? module->given->published : module->given->bytecode;
        return true;
    }
    if (key_is_module(key) || bytes_equal(key, buffer_bytes(&tester->features_key)))
        return mg_state_read(tester->options.state, key, slot, error);
    return true;
}

static bool read_for_test(void *tester, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    return read_start(tester, key, false, slot, error);
}

static bool read_for_call(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    const mg_test_vm *tester = user;
    const ap_change_set *changes = &tester->testing.chain->changes;
    key_parts parts;
    const ap_slot *written = key_split(key, &parts)
                                 ? ap_find_slot(changes, parts.kind, &parts.address, parts.name)
                                 : NULL;
    if (!written || written->billing == AP_UNTOUCHED)
        return read_start(tester, key, true, slot, error);
    *slot = written->now;
    return true;
}

/* --- Modules. These are false if memory runs out. --- */

static bool list_attributes(arena *pool, const mg_test_module *module, bool of_structs,
                            ap_attributes *list) {
    ap_attribute *items = arena_new(pool, ap_attribute, module->attribute_count);
    list->items = items;
    for (size_t i = 0; items && i < module->attribute_count; i++) {
        const mg_test_attribute *given = &module->attributes[i];
        if (of_structs == (given->group.size > 0))
            items[list->count++] = (ap_attribute){.owner = given->name,
                                                  .kind = of_structs ? AP_ATTRIBUTE_GROUP_MEMBER
                                                                     : AP_ATTRIBUTE_RANDOMNESS,
                                                  .group = given->group};
    }
    return items != NULL;
}

static bool add_module(mg_test_vm *tester, const mg_test_module *given) {
    ap_test_module *module = arena_new(&tester->pool, ap_test_module, 1);
    buffer key = {0};
    key_write_module(&key, &given->address, text_bytes(given->name));
    mg_bytes kept = {key.failed ? NULL : arena_copy(&tester->pool, key.data, key.size), key.size};
    buffer_free(&key);
    if (!module || !kept.data ||
        !list_attributes(&tester->pool, given, true, &module->metadata.structs) ||
        !list_attributes(&tester->pool, given, false, &module->metadata.functions))
        return false;
    module->key = kept;
    module->given = given;
    HASH_ADD_KEYPTR(hh, tester->modules, kept.data, kept.size, module);
    return TABLE_ADDED(module);
}

static mv_binary *binary_of(mv_vm *vm, const ap_test_module *module) {
    return mv_binary_named(vm, &module->given->address, module->given->name);
}

void ap_lend_metadata(mg_chain *chain, const mg_test_vm *tester) {
    for (ap_test_module *module = tester->modules; module; module = module->hh.next)
        if (module->given->attribute_count > 0)
            binary_of(chain->context.vm, module)->note = &module->metadata;
}

/* --- Opening --- */

/* Prices and rules are read from the real state once, and then kept over one that lacks them. */
static bool open_chain(mg_test_vm *tester, ap_test_chain *opened, mg_state_source source,
                       mg_error *error) {
    source.user = tester;
    source.description = "a unit test's state";
    opened->chain = mg_chain_open(tester->options.state, tester->options.chain_options, error);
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
    return true;
}

static bool set_up(mg_test_vm *tester, mg_error *error) {
    static const mg_address framework = ADDRESS_OF(1);
    if (!tester->options.state)
        return error_set(error, MG_ERROR_ARGUMENT, "a VM for tests needs a state");
    key_write_framework_resource(&tester->features_key, &framework, "features", "Features");
    bool ok = !tester->features_key.failed;
    for (size_t i = 0; ok && i < tester->options.module_count; i++)
        ok = add_module(tester, &tester->options.modules[i]);
    if (!(ok || error_memory(error)) ||
        !open_chain(tester, &tester->testing, (mg_state_source){.read = read_for_test}, error) ||
        !open_chain(tester, &tester->pricing, (mg_state_source){.read = read_for_call}, error))
        return false;
    mg_chain *chain = tester->testing.chain;
    chain->context.testing = true;
    chain->environment.rules.chain_id = AP_CHAIN_TESTING;
    chain->context.vm->watcher = ap_entry_call_watcher(tester);
    return true;
}

mg_test_vm *mg_test_vm_open(const mg_test_vm_options *options, mg_error *error) {
    mg_test_vm *tester = calloc(1, sizeof *tester);
    if (!tester)
        (void)error_memory(error);
    else if (OPTIONS_READ(&tester->options, options, error) && set_up(tester, error))
        return tester;
    mg_test_vm_close(tester);
    return NULL;
}

static void close_chain(ap_test_chain *opened) {
    mg_chain_close(opened->chain);
    mg_state_close(opened->state);
}

void mg_test_vm_close(mg_test_vm *vm) {
    if (!vm)
        return;
    close_chain(&vm->pricing);
    close_chain(&vm->testing);
    HASH_CLEAR(hh, vm->modules);
    buffer_free(&vm->features_key);
    arena_free(&vm->pool);
    free(vm);
}

mg_chain *mg_test_vm_chain(mg_test_vm *vm, bool of_calls) {
    return of_calls ? vm->pricing.chain : vm->testing.chain;
}

bool mg_test_vm_attach(mg_test_vm *vm, bool of_calls, const mg_hooks *hooks, mg_error *error) {
    return mg_chain_attach(mg_test_vm_chain(vm, of_calls), hooks, error);
}

uint64_t mg_test_vm_gas_scaling_factor(const mg_test_vm *vm) {
    return ap_price(vm->testing.chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR);
}

/* --- One test --- */

/* Of the chain's limits a test has only that on gas, and its modules count as paid for: so adding a
 * test to a module changes no other test's figure. */
static void start_meter(mg_chain *chain, const mg_test_vm *tester) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    ap_start_meter(chain, AP_UNLIMITED_GAS);
    uint64_t limit = gas_times(run->transaction.max_gas, mg_test_vm_gas_scaling_factor(tester));
    mv_meter *meter = mv_meter_of(vm);
    meter->balance = run->initial_balance = limit < meter->balance ? limit : meter->balance;
    meter->endless_after = UINT64_MAX;
    run->max_storage_fee = UINT64_MAX;
    for (const ap_test_module *module = tester->modules; module; module = module->hh.next)
        mv_binary_mark(vm, binary_of(vm, module));
}

/* The Aptos CLI derives table handles from zeros, and gives both hashes as the one byte 1. */
static void begin_stage(mg_chain *chain) {
    ap_begin_stage(chain, AP_STAGE_SYSTEM);
    memset(chain->run.session_hash, 0, sizeof chain->run.session_hash);
    chain->run.has_session_hash = true;
    chain->context.script_hash = text_bytes("\1");
}

static void *place_arguments(mv_vm *vm, const mv_function *function, mg_bytes addresses) {
    void *block = mv_stage_memory(vm, function->parameters.size);
    bcs_reader in = bcs_open(addresses);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        ap_read_argument(vm, function, i, &in, block);
    if (!bcs_finish(&in, NULL))
        mv_refuse(vm, MG_ERROR_FORMAT, "its parameters are not those in its source");
    return block;
}

static void run_test(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    const mg_test_vm *tester = vm->watcher.user;
    const mg_transaction *test = &chain->run.transaction;
    ap_lend_metadata(chain, tester);
    mv_binary *binary = mv_binary_named(vm, &test->module_address, test->module);
    uint16_t definition = mv_find_function(mv_binary_load(vm, binary), test->function);
    if (definition == MV_NONE)
        mv_refuse(vm, MG_ERROR_NOT_FOUND, "the build lacks it: run `aptos move test` again");
    start_meter(chain, tester);
    begin_stage(chain);
    chain->run.phase = "execution";
    mv_function *function = mv_function_at(vm, binary, definition, NULL, 0);
    mv_run(vm, function, place_arguments(vm, function, tester->arguments));

    /* What it leaves in storage is billed, but cannot fail it. */
    mv_meter *meter = mv_meter_of(vm);
    uint64_t used = chain->run.initial_balance - meter->balance;
    chain->run.initial_balance = mv_meter_unlimited().balance;
    meter->balance = chain->run.initial_balance - used;
    ap_finish_stage(chain);
    ap_charge_changes(chain);
}

static mg_test_failure describe_failure(const mv_failure *failure) {
    const mv_function *blamed = failure->is_unplaced ? failure->outer : failure->function;
    return (mg_test_failure){.status = failure->status,
                             .has_code = failure->kind == MV_ABORTED ||
                                         failure->status == MG_STATUS_VECTOR_OPERATION_ERROR,
                             .code = failure->code,
                             .function = failure->function ? &failure->function->info : NULL,
                             .location = blamed ? &blamed->info : NULL,
                             .message = failure->error.message};
}

mg_result *mg_test_vm_run(mg_test_vm *vm, const mg_address *address, const char *module,
                          const char *function, const mg_address *arguments, size_t count,
                          const mg_test_failure **failure, mg_error *error) {
    mg_chain *chain = vm->testing.chain;
    *failure = NULL;
    if (!ap_begin_run(chain, true, error))
        return NULL;
    uint64_t max_gas = vm->options.max_gas;
    vm->arguments = (mg_bytes){(const uint8_t *)arguments, count * MG_ADDRESS_SIZE};
    chain->run.kind = "test";
    chain->run.transaction = (mg_transaction){.module_address = *address,
                                              .module = module,
                                              .function = function,
                                              .max_gas = max_gas ? max_gas : AP_DEFAULT_MAX_GAS,
                                              .gas_unit_price = AP_TEST_GAS_UNIT_PRICE};
    const mg_bytes name[] = {text_bytes(module), text_bytes("::"), text_bytes(function)};
    digest_sha3_256_parts(name, COUNT_OF(name), chain->run.envelope.digest.hash);
    ap_try(chain, run_test);
    mg_result *result = NULL;
    if (ap_end_run(chain, &result, error) && chain->run.failed) {
        vm->failure = describe_failure(&chain->failure);
        *failure = &vm->failure;
    }
    return result;
}
