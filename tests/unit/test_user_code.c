/* When a user's module changes, the VM drops what rests on it, and keeps the framework's code. */
#include "tests/support/assembler.h"
#include "tests/support/packages.h"

static const char *answer_of(mg_chain *chain, const char *function) {
    mg_error error;
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, function, NULL);
    mg_result *result = mg_chain_call(chain, call, NULL, &error);
    assert_ok(result, error);
    const char *json = test_format("%s", result->return_json);
    mg_result_free(result);
    mg_transaction_free(call);
    return json;
}

static void install_shape(mg_chain *chain, const char *field_type) {
    test_install(chain, assemble(test_format("module 0x42::shape version 6\n"
                                             "use fun 0x1::bcs::to_bytes<T>(&T): vector<u8>\n"
                                             "use fun 0x1::vector::singleton<T>(T): vector<T>\n"
                                             "struct S has drop { a: %s }\n"
                                             "public fun bytes(): vector<u8> { let all: vector<S>\n"
                                             " ld_%s 7; pack S; call singleton<S>; st_loc all\n"
                                             " imm_borrow_loc all; call to_bytes<vector<S>>; ret }",
                                             field_type, field_type)));
}

static void the_frameworks_generics_follow_a_users_struct(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    install_shape(chain, "u8");
    assert_string_equal(answer_of(chain, "0x42::shape::bytes"), "[\"0x0107\"]");
    install_shape(chain, "u128");
    assert_string_equal(answer_of(chain, "0x42::shape::bytes"),
                        "[\"0x0107000000000000000000000000000000\"]");
    mg_chain_close(chain);
}

static void a_module_at_a_framework_address_follows_what_it_imports(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, assemble("module 0x7::relay\n"
                                 "use fun 0x42::oracle::answer(): u64\n"
                                 "public fun ask(): u64 { call answer; ret }"));
    for (int answer = 1; answer <= 3; answer++) {
        test_install(chain, assemble(test_format("module 0x42::oracle\n"
                                                 "public fun answer(): u64 { ld_u64 %d; ret }",
                                                 answer)));
        assert_string_equal(answer_of(chain, "0x7::relay::ask"), test_format("[\"%d\"]", answer));
    }
    mg_chain_close(chain);
}

typedef struct translations {
    const mg_function *last;
    unsigned count;
} translations;

static void count_translation(void *user, const mg_path *path) {
    translations *seen = user;
    if (path->id != 0)
        return;
    seen->count += path->function != seen->last;
    seen->last = path->function;
}

/* There are enough of them for the stale code to be cleared out on the way. */
static void publishing_again_and_again_seldom_translates_the_framework(void **state) {
    (void)state;
    enum {
        PUBLICATIONS = 1500
    };
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    translations seen = {0};
    const mg_hooks hooks = {.user = &seen, .path = count_translation};
    assert_ok(mg_chain_attach(chain, &hooks, &error), error);
    mg_transaction *publish = test_publication(test_example("gallery"));
    mg_result *first = test_run_balanced(chain, publish, (mg_run_options){0}, NULL);
    assert_true(first->success);
    for (int i = 1; i < PUBLICATIONS; i++) {
        mg_result *result = mg_chain_run(chain, publish, NULL, &error);
        assert_ok(result, error);
        assert_same_result(result, first);
        mg_result_free(result);
    }
    assert_in_range(seen.count, 1, PUBLICATIONS / 100);
    mg_result_free(first);
    mg_transaction_free(publish);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frameworks_generics_follow_a_users_struct),
        cmocka_unit_test(a_module_at_a_framework_address_follows_what_it_imports),
        cmocka_unit_test(publishing_again_and_again_seldom_translates_the_framework),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
