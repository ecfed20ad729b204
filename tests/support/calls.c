#include "tests/support/calls.h"

mg_chain *test_chain_with(const char *body, const mg_chain_options *options) {
    mg_chain *chain = test_chain(NULL, options);
    test_install(chain, assemble(test_format("module 0x42::m\n%s", body)));
    return chain;
}

mg_result *test_run_m(mg_chain *chain, const char *function, const char *argument) {
    size_t name_size = strcspn(function, "<");
    const char *rest = function + name_size;
    const char *type = rest[0] ? test_copy(rest + 1, strlen(rest) - 2) : NULL;
    mg_error error;
    mg_transaction *call =
        mg_transaction_call(test_format("0x42::m::%.*s", (int)name_size, function), MG_LIST(type),
                            MG_LIST(argument), NULL, &error);
    assert_ok(call, error);
    call->sender = test_address(MG_BUILTIN_SENDER);
    mg_result *result = test_run_balanced(chain, call, (mg_run_options){.keep = true}, NULL);
    mg_transaction_free(call);
    return result;
}

mg_status test_status_of_m(mg_chain *chain, const char *function, const char *argument) {
    mg_result *result = test_run_m(chain, function, argument);
    mg_status status = result->status_code;
    mg_result_free(result);
    return status;
}

const char *test_nested_vector(unsigned depth) {
    return depth ? test_format("vector<%s>", test_nested_vector(depth - 1)) : "u8";
}
