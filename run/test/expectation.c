#include "run/test/expectation.h"

#include "base/decimal.h"
#include "base/hex.h"

#include <inttypes.h>

/* A constant names its module as the place of the abort; a number names none. */
static bool read_abort(declaration_index *index, const module_declarations *within, ap_span code,
                       ap_expectation *expected) {
    expected->status = MG_STATUS_ABORTED;
    expected->has_code = true;
    if (!ap_evaluate(index, within, code, &expected->code))
        return false;
    const ap_token *name;
    if (!is_decimal_digit((uint8_t)(code.end - 1)->text[0]))
        expected->location = ap_resolve_member(index, within, code, &name);
    return true;
}

static bool read_status(declaration_index *index, const module_declarations *within, ap_span list,
                        ap_expectation *expected) {
    static const struct {
        const char *attribute;
        mg_status status;
    } named[] = {{"arithmetic_error", MG_STATUS_ARITHMETIC_ERROR},
                 {"out_of_gas", MG_STATUS_OUT_OF_GAS},
                 {"vector_error", MG_STATUS_VECTOR_OPERATION_ERROR}};
    ap_span value;
    uint64_t number;
    if (ap_find_entry(list, text_bytes("abort_code"), &value))
        return read_abort(index, within, value, expected);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (ap_find_entry(list, text_bytes(named[i].attribute), NULL))
            expected->status = named[i].status;
    bool has_major = ap_find_entry(list, text_bytes("major_status"), &value);
    if (has_major && ap_evaluate(index, within, value, &number))
        expected->status = mg_status_name(number) ? (mg_status)number : MG_STATUS_NONE;
    expected->has_code = (has_major || expected->status == MG_STATUS_VECTOR_OPERATION_ERROR) &&
                         ap_find_entry(list, text_bytes("minor_status"), &value);
    return expected->status &&
           (!expected->has_code || ap_evaluate(index, within, value, &expected->code));
}

bool ap_read_expectation(declaration_index *index, const module_declarations *within,
                         ap_span attributes, ap_expectation *expected) {
    ap_span list;
    ap_span location;
    *expected =
        (ap_expectation){.fails = ap_find_source_attribute(attributes, "expected_failure", &list)};
    if (!expected->fails || list.at == list.end)
        return true;
    if (!read_status(index, within, list, expected))
        return false;
    if (!ap_find_entry(list, text_bytes("location"), &location))
        return true;
    expected->location = ap_resolve_module(index, within, location);
    return expected->location != NULL;
}

static bool has_code(const mv_failure *failure) {
    return failure->kind == MV_ABORTED || failure->status == MG_STATUS_VECTOR_OPERATION_ERROR;
}

/* As in the Aptos CLI, a vector error is matched only by giving its minor status. */
bool ap_is_as_expected(const ap_expectation *expected, const mv_failure *failure) {
    if (!failure || !expected->fails)
        return !failure && !expected->fails;
    if (!expected->status)
        return true;
    const mv_function *blamed = failure->is_unplaced ? failure->outer : failure->function;
    const mv_binary *binary = blamed ? blamed->binary : NULL;
    const mg_package_unit *place = expected->location;
    return expected->status == failure->status && expected->has_code == has_code(failure) &&
           (!expected->has_code || expected->code == failure->code) &&
           (!place || (binary && address_equal(&binary->address, &place->address) &&
                       strcmp(binary->name, place->name) == 0));
}

static void write_status(buffer *out, mg_status status, const uint64_t *code) {
    if (code && status == MG_STATUS_ABORTED)
        buffer_format(out, "abort code %" PRIu64 " (0x%" PRIx64 ")", *code, *code);
    else if (code)
        buffer_format(out, "%s with minor status %" PRIu64, mg_status_name(status), *code);
    else
        buffer_text(out, status ? mg_status_name(status) : "a failure");
}

void ap_write_surprise(buffer *out, const ap_expectation *expected, const mv_failure *failure) {
    if (expected->fails) {
        buffer_text(out, "expected ");
        write_status(out, expected->status, expected->has_code ? &expected->code : NULL);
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
