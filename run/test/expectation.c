#include "run/test/expectation.h"

#include "base/hex.h"

#include <inttypes.h>

/* As in the Aptos CLI, a vector error is matched only by giving its minor status. */
bool ended_as_expected(const mg_declaration *test, const mg_test_failure *failure) {
    if (!failure || !test->expects_failure)
        return !failure && !test->expects_failure;
    if (!test->expected_status)
        return true;
    const mg_function *blamed = failure->location;
    const mg_package_unit *place = test->expected_location;
    return test->expected_status == failure->status &&
           test->has_expected_code == failure->has_code &&
           (!failure->has_code || test->expected_code == failure->code) &&
           (!place || (blamed && address_equal(&blamed->address, &place->address) &&
                       strcmp(blamed->module, place->name) == 0));
}

static void write_status(buffer *out, mg_status status, const uint64_t *code) {
    if (code && status == MG_STATUS_ABORTED)
        buffer_format(out, "abort code %" PRIu64 " (0x%" PRIx64 ")", *code, *code);
    else if (code)
        buffer_format(out, "%s with minor status %" PRIu64, mg_status_name(status), *code);
    else
        buffer_text(out, status ? mg_status_name(status) : "a failure");
}

void write_unexpected_end(buffer *out, const mg_declaration *test, const mg_test_failure *failure) {
    if (test->expects_failure) {
        buffer_text(out, "expected ");
        write_status(out, test->expected_status,
                     test->has_expected_code ? &test->expected_code : NULL);
        if (test->expected_location)
            buffer_format(out, " in %s", test->expected_location->name);
        buffer_text(out, failure ? ", but got " : ", but the test returned");
    }
    if (!failure)
        return;
    write_status(out, failure->status, failure->has_code ? &failure->code : NULL);
    if (failure->function)
        buffer_format(out, " in %s::%s", failure->function->module, failure->function->name);
    if (failure->message[0])
        buffer_format(out, ": %s", failure->message);
}
