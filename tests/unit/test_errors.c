/* The causes of errors, status codes, options that carry their size, and version macros. */
#include "base/options.h"
#include "tests/support/support.h"

#include <movegas/chain.h>

static void a_cause_survives_context_and_copying_but_not_a_new_error(void **state) {
    (void)state;
    mg_error error;
    mg_error copy;
    (void)error_because(&error, MG_CAUSE_NO_TRACE, MG_ERROR_NOT_FOUND, "%2000s", "long");
    (void)error_context(&error, "%2000s", "longer");
    (void)error_copy(&copy, &error);
    assert_int_equal(mg_error_cause(&copy), MG_CAUSE_NO_TRACE);
    assert_int_equal(strlen(copy.message), sizeof copy.message - 2);
    (void)error_set(&copy, MG_ERROR_IO, "%2000s", "other");
    assert_int_equal(mg_error_cause(&copy), MG_CAUSE_NONE);
}

static mg_cause cause_of_running(const char *sender, const char *function) {
    mg_error error;
    mg_chain *chain = mg_chain_open(NULL, NULL, &error);
    assert_ok(chain, error);
    mg_transaction *call =
        mg_transaction_call(function, NULL, MG_LIST("address:0xb0b", "u64:1"), NULL, &error);
    assert_ok(call && mg_address_parse(sender, &call->sender, &error), error);
    assert_null(mg_chain_run(chain, call, NULL, &error));
    assert_lacks(error.message, "--");
    mg_transaction_free(call);
    mg_chain_close(chain);
    return mg_error_cause(&error);
}

static void a_refused_run_has_a_cause(void **state) {
    (void)state;
    assert_int_equal(cause_of_running("0xdead", "0x1::aptos_account::transfer"),
                     MG_CAUSE_CANNOT_PAY);
    assert_int_equal(cause_of_running(MG_BUILTIN_SENDER, "0xdead::m::f"), MG_CAUSE_NO_MODULE);
    assert_int_equal(cause_of_running(MG_BUILTIN_SENDER, "0x1::coin::absent"), MG_CAUSE_NONE);
}

static void statuses_have_names_and_kinds(void **state) {
    (void)state;
    assert_string_equal(mg_status_name(1065), "MOVETO_WITHOUT_KEY_ABILITY");
    assert_string_equal(mg_status_name(1061), "BORROWGLOBAL_WITHOUT_KEY_ABILITY");
    assert_null(mg_status_name(999));
    assert_int_equal(mg_status_kind_of(MG_STATUS_OUT_OF_GAS), MG_STATUS_KIND_EXECUTION);
}

static void options_of_older_and_newer_programs_are_read(void **state) {
    (void)state;
    size_t given[] = {2 * sizeof(size_t), 1, 2, 0};
    size_t copy[3];
    mg_error error;
    assert_ok(options_read(copy, sizeof copy, given, "call", &error), error);
    assert_memory_equal(copy, ((size_t[]){sizeof copy, 1, 0}), sizeof copy);
    given[0] = sizeof given;
    assert_ok(options_read(copy, sizeof copy, given, "call", &error), error);
    assert_int_equal(copy[2], 2);
    given[3] = 1;
    assert_false(options_read(copy, sizeof copy, given, "call", &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    given[0] = 0;
    assert_false(options_read(copy, sizeof copy, given, "call", &error));
    assert_contains(error.message, "_INIT");
    assert_ok(options_read(copy, sizeof copy, NULL, "call", &error), error);
    assert_int_equal(copy[1], 0);
}

static void the_version_is_the_same_everywhere(void **state) {
    (void)state;
    assert_string_equal(mg_version(), test_format("%d.%d.%d", MG_VERSION_MAJOR, MG_VERSION_MINOR,
                                                  MG_VERSION_PATCH));
    assert_true(MG_VERSION_AT_LEAST(0, 2, 0) && !MG_VERSION_AT_LEAST(MG_VERSION_MAJOR + 1, 0, 0));
    assert_contains(test_read_text(test_source_path("meson.build")),
                    "version: '" MG_VERSION_STRING "'");
    assert_contains(test_read_text(test_source_path("debian/changelog")),
                    "(" MG_VERSION_STRING ")");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_survives_context_and_copying_but_not_a_new_error),
        cmocka_unit_test(a_refused_run_has_a_cause),
        cmocka_unit_test(statuses_have_names_and_kinds),
        cmocka_unit_test(options_of_older_and_newer_programs_are_read),
        cmocka_unit_test(the_version_is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
