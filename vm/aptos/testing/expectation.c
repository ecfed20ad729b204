#include "vm/aptos/testing/expectation.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "vm/aptos/status.h"

#include <inttypes.h>

static const char aborted[] = "ABORTED";
static const char vector_error[] = "VECTOR_OPERATION_ERROR";

/* A constant names its module as the place of the abort; a number names none. */
static bool read_abort(ap_outlines *outlines, const ap_outline *within, ap_span code,
                       ap_expectation *expected) {
    expected->status = aborted;
    expected->has_code = true;
    if (!ap_evaluate(outlines, within, code, &expected->code))
        return false;
    const ap_token *name;
    if (!is_decimal_digit((uint8_t)(code.end - 1)->text[0]))
        expected->location = ap_resolve_member(outlines, within, code, &name);
    return true;
}

static bool read_status(ap_outlines *outlines, const ap_outline *within, ap_span list,
                        ap_expectation *expected) {
    static const char *const named[][2] = {{"arithmetic_error", "ARITHMETIC_ERROR"},
                                           {"out_of_gas", "OUT_OF_GAS"},
                                           {"vector_error", vector_error}};
    ap_span value;
    uint64_t number;
    if (ap_find_entry(list, text_bytes("abort_code"), &value))
        return read_abort(outlines, within, value, expected);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (ap_find_entry(list, text_bytes(named[i][0]), NULL))
            expected->status = named[i][1];
    bool has_major = ap_find_entry(list, text_bytes("major_status"), &value);
    if (has_major && ap_evaluate(outlines, within, value, &number))
        expected->status = ap_status_name(number);
    expected->has_code = (has_major || expected->status == vector_error) &&
                         ap_find_entry(list, text_bytes("minor_status"), &value);
    return expected->status &&
           (!expected->has_code || ap_evaluate(outlines, within, value, &expected->code));
}

bool ap_read_expectation(ap_outlines *outlines, const ap_outline *within, ap_span attributes,
                         ap_expectation *expected) {
    ap_span list;
    ap_span location;
    *expected =
        (ap_expectation){.fails = ap_find_source_attribute(attributes, "expected_failure", &list)};
    if (!expected->fails || list.at == list.end)
        return true;
    if (!read_status(outlines, within, list, expected))
        return false;
    if (!ap_find_entry(list, text_bytes("location"), &location))
        return true;
    expected->location = ap_resolve_module(outlines, within, location);
    return expected->location != NULL;
}

static bool has_code(const mv_failure *failure) {
    return failure->kind == MV_ABORTED || strcmp(failure->status, vector_error) == 0;
}

/* As in the Aptos CLI, a vector error is matched only by giving its minor status. */
bool ap_is_as_expected(const ap_expectation *expected, const mv_failure *failure) {
    if (!failure || !expected->fails)
        return !failure && !expected->fails;
    if (!expected->status)
        return true;
    const mv_function *blamed = failure->is_unplaced ? failure->outer : failure->function;
    const mv_unit *unit = blamed ? blamed->unit : NULL;
    const mg_package_unit *place = expected->location;
    return strcmp(expected->status, failure->status) == 0 &&
           expected->has_code == has_code(failure) &&
           (!expected->has_code || expected->code == failure->code) &&
           (!place || (unit && address_equal(&unit->address, &place->address) &&
                       strcmp(unit->name, place->name) == 0));
}

static void write_status(buffer *out, const char *status, const uint64_t *code) {
    if (code && strcmp(status, aborted) == 0)
        buffer_format(out, "abort code %" PRIu64 " (0x%" PRIx64 ")", *code, *code);
    else if (code)
        buffer_format(out, "%s with minor status %" PRIu64, status, *code);
    else
        buffer_text(out, status);
}

void ap_write_surprise(buffer *out, const ap_expectation *expected, const mv_failure *failure) {
    if (expected->fails) {
        buffer_text(out, "expected ");
        write_status(out, expected->status ? expected->status : "a failure",
                     expected->has_code ? &expected->code : NULL);
        if (expected->location)
            buffer_format(out, " in %s", expected->location->name);
        buffer_text(out, failure ? ", but got " : ", but the test returned");
    }
    if (!failure)
        return;
    write_status(out, failure->status, has_code(failure) ? &failure->code : NULL);
    if (failure->function)
        buffer_format(out, " in %s::%s", failure->function->info.module,
                      failure->function->info.name);
    if (failure->error.message[0])
        buffer_format(out, ": %s", failure->error.message);
}
