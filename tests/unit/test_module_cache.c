/* Decoded modules that the chains over a state share. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "vm/move/verify/module_cache.h"

static mg_bytes module_with(const char *body) {
    return assemble(test_format("module 0x7::m version 6 entry fun f() { %s }", body));
}

static void a_module_is_found_only_by_its_bytes_and_config(void **unused) {
    (void)unused;
    mv_module_cache cache = MV_MODULE_CACHE_INIT;
    mv_verify_config config = *mv_production_config();
    mv_rejection rejection;
    mg_bytes bytes = module_with("ld_u8 1; pop; ret");
    mv_module *module = mv_open_module(bytes, &rejection);
    require(module && mv_module_cache_add(&cache, module, &config));
    mv_module *found = mv_module_cache_find(&cache, module->id, bytes, &config);
    assert_ptr_equal(found, module);
    mv_module_free(found);
    assert_null(
        mv_module_cache_find(&cache, module->id, module_with("ld_u8 2; pop; ret"), &config));
    config.access_specifiers = false;
    assert_null(mv_module_cache_find(&cache, module->id, bytes, &config));
    mv_module_cache_free(&cache);
    assert_string_equal(module->id.name, "m");
    mv_module_free(module);
}

/* On a new chain over the state. "" if it succeeds. */
static const char *outcome_on(mg_state *state) {
    mg_error error;
    mg_chain *chain = mg_chain_open(state, NULL, &error);
    assert_ok(chain, error);
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, "0x7::m::f", (const char *const[]){NULL});
    mg_result *result = mg_chain_run(chain, call, NULL, &error);
    const char *text = test_format("%s", !result           ? error.message
                                         : result->success ? ""
                                                           : result->vm_status);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return text;
}

static void each_chain_runs_the_state_s_own_code_and_only_if_it_is_sound(void **unused) {
    (void)unused;
    static const char *const CASES[][2] = {
        {"ld_u64 1; pop; ret", ""},
        {"ld_u64 77; abort", "0x4d"},
        {"ld_u8 1; abort", "ABORT_TYPE_MISMATCH"},
        {"ld_u64 1; pop; ret", ""},
    };
    mg_chain *chain = test_chain(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        test_install(chain, module_with(CASES[i][0]));
        const char *first = outcome_on(mg_chain_state(chain));
        assert_contains(first, CASES[i][1]);
        assert_int_equal(*first == '\0', *CASES[i][1] == '\0');
        assert_string_equal(outcome_on(mg_chain_state(chain)), first);
    }
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_is_found_only_by_its_bytes_and_config),
        cmocka_unit_test(each_chain_runs_the_state_s_own_code_and_only_if_it_is_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
