#include "tests/support/packages.h"

#include "base/json.h"

#include <stdlib.h>

const char *test_example(const char *name) {
    return test_path(test_source_path("examples/move"), name);
}

mg_package *test_open_package(const char *folder) {
    mg_error error;
    mg_package *package = mg_package_open(folder, &error);
    assert_ok(package, error);
    return package;
}

mg_transaction *test_publication(const char *folder) {
    mg_error error;
    mg_package *package = test_open_package(folder);
    mg_transaction *transaction = mg_package_publish(package, NULL, &error);
    assert_ok(transaction, error);
    mg_package_free(package);
    return transaction;
}

const char *test_view(mg_chain *chain, const char *function, const char *const *arguments) {
    mg_error error;
    mg_transaction *call = test_call("0x0", function, arguments);
    mg_result *result = mg_chain_view(chain, call, &error);
    assert_ok(result, error);
    if (!result->success)
        FAIL("%s: %s", function, result->vm_status);
    json_t *values = json_parse(text_bytes(result->return_json), &error);
    assert_ok(values, error);
    char *text = json_dumps(values, JSON_COMPACT);
    const char *kept = test_format("%s", text);
    free(text);
    json_decref(values);
    mg_result_free(result);
    mg_transaction_free(call);
    return kept;
}
