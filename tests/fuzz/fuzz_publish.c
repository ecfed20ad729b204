/* A module is published on the built-in chain, as an upgrade where the examples have one of its
 * name, and its functions are called with the framework and its natives behind them. A script is
 * run. */
#include "tests/fuzz/target.h"

#include "base/bcs.h"
#include "tests/support/chain.h"
#include "vm/move/format/module.h"

enum {
    MAX_GAS = 1000, /* with the price below, this pays for storage but not for much execution */
    GAS_UNIT_PRICE = 100000,
    COMPATIBLE = 1,
};

static void add_argument(mg_transaction *call, mg_bytes value) {
    assert_ok(mg_transaction_add_bcs_argument(call, value, &fuzz_error), fuzz_error);
}

/* A PackageMetadata that lists the module alone. */
static void write_metadata(buffer *out, const char *module) {
    buffer fields = {0};
    bcs_write_string(&fields, strcmp(module, "greeting") == 0      ? "Hello"
                              : strcmp(module, "leaderboard") == 0 ? "Leaderboard"
                                                                   : "Fuzzed");
    buffer_byte(&fields, COMPATIBLE);
    bcs_write_u64(&fields, 0);
    buffer_add(&fields, "\0\0\1", 3); /* no digest or manifest, and one module */
    bcs_write_string(&fields, module);
    buffer_add(&fields, "\0\0\0\1", 4); /* no source, map or extension, and one dependency */
    mg_address framework = test_address("0x1");
    bcs_write_address(&fields, &framework);
    bcs_write_string(&fields, "AptosFramework");
    buffer_byte(&fields, 0);
    bcs_write_bytes(out, buffer_bytes(&fields));
    buffer_free(&fields);
}

static bool publish(const mv_module *module) {
    mg_transaction *call = test_call("0x0", "0x1::code::publish_package_txn", NULL);
    call->sender = *module->id.address;
    buffer value = {0};
    write_metadata(&value, module->id.name);
    add_argument(call, buffer_bytes(&value));
    buffer_clear(&value);
    bcs_write_uleb(&value, 1);
    bcs_write_bytes(&value, module->bytes);
    add_argument(call, buffer_bytes(&value));
    buffer_free(&value);
    call->max_gas = MAX_GAS;
    call->gas_unit_price = GAS_UNIT_PRICE;
    mg_run_options options = {.keep = true, .fund = 100 * TEST_APT};
    mg_result *result;
    bool published =
        JUDGED(result = mg_chain_run(fuzz_chain(), call, &options, &fuzz_error)) && result->success;
    mg_result_free(result);
    mg_transaction_free(call);
    return published;
}

static void run_function(const char *function, const char *const *types, const mg_bytes *arguments,
                         size_t count) {
    mg_transaction *call;
    if (!JUDGED(call = mg_transaction_call(function, types, NULL, NULL, &fuzz_error)))
        return;
    call->sender = call->module_address;
    call->max_gas = MAX_GAS;
    call->gas_unit_price = GAS_UNIT_PRICE;
    for (size_t i = 0; i < count; i++)
        if (i || arguments[i].size != MG_ADDRESS_SIZE) /* that one is taken for a signer */
            add_argument(call, arguments[i]);
    fuzz_run(call, (mg_run_options){0});
    mg_transaction_free(call);
}

static void run_script(mg_bytes input) {
    mg_transaction *script;
    if (!JUDGED(script = mg_transaction_script(input, NULL,
                                               MG_LIST("string:hi", "address:0xb0b", "u64:5"), NULL,
                                               &fuzz_error)))
        return;
    script->sender = test_address(MG_BUILTIN_SENDER);
    script->max_gas = MAX_GAS;
    script->gas_unit_price = GAS_UNIT_PRICE;
    fuzz_run(script, (mg_run_options){0});
    mg_transaction_free(script);
}

void fuzz_publish(mg_bytes input) {
    static mg_snapshot start;
    static bool has_start;
    if (!has_start)
        assert_ok(has_start = mg_chain_snapshot(fuzz_chain(), &start, &fuzz_error), fuzz_error);
    mv_rejection rejection;
    mv_module *module = mv_read_module(input, &rejection);
    if (module) {
        if (publish(module))
            fuzz_each_call(module, run_function);
        assert_ok(mg_chain_rollback(fuzz_chain(), start, &fuzz_error), fuzz_error);
    } else if ((module = mv_read_script(input, &rejection))) {
        run_script(input);
    }
    mv_module_free(module);
}

void seed_publish(seed_sink *keep) {
    seed_module(keep);
}
