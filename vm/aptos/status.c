#include "vm/aptos/status.h"

#include "base/hex.h"

#include <inttypes.h>

bool ap_failure_is_kept(const mv_failure *failure, const ap_rules *rules) {
    if (failure->kind == MV_REFUSED)
        return false;
    if (mg_status_kind_of(failure->status) == MG_STATUS_KIND_INVARIANT)
        return ap_feature_on(rules, AP_FEATURE_CHARGE_INVARIANT_VIOLATION);
    return mg_status_kind_of(failure->status) != MG_STATUS_KIND_VALIDATION;
}

bool ap_failure_is_at_run_time(const mv_failure *failure) {
    return mg_status_kind_of(failure->status) == MG_STATUS_KIND_EXECUTION;
}

static record_status_kind record_kind(const mv_failure *failure, const ap_rules *rules) {
    switch (failure->status) {
    case MG_STATUS_ABORTED:
        return RECORD_ABORT;
    case MG_STATUS_OUT_OF_GAS:
        return RECORD_OUT_OF_GAS;
    case MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED:
        return rules->function_values ? RECORD_MISCELLANEOUS : RECORD_FAILURE;
    case MG_STATUS_MEMORY_LIMIT_EXCEEDED:
        return rules->pack_checks_depth ? RECORD_FAILURE : RECORD_MISCELLANEOUS;
    case MG_STATUS_EXECUTION_LIMIT_REACHED:
    case MG_STATUS_IO_LIMIT_REACHED:
    case MG_STATUS_STORAGE_LIMIT_REACHED:
    case MG_STATUS_TOO_MANY_DELAYED_FIELDS:
    case MG_STATUS_UNABLE_TO_CAPTURE_DELAYED_FIELDS:
        return RECORD_MISCELLANEOUS;
    default:
        return mg_status_kind_of(failure->status) == MG_STATUS_KIND_EXECUTION
                   ? RECORD_FAILURE
                   : RECORD_MISCELLANEOUS;
    }
}

record_status ap_failure_record(const mv_failure *failure, const ap_rules *rules) {
    record_status record = {.kind = record_kind(failure, rules)};
    if (record.kind == RECORD_MISCELLANEOUS)
        record.code = failure->status;
    if (record.kind == RECORD_ABORT)
        record.code = failure->code;
    if (!failure->function || failure->is_unplaced ||
        (record.kind != RECORD_ABORT && record.kind != RECORD_FAILURE))
        return record;
    record.address = failure->function->binary->address;
    record.module = text_bytes(failure->function->binary->name);
    if (record.kind == RECORD_FAILURE) {
        record.function = (uint16_t)failure->function->info.definition;
        record.offset = (uint16_t)failure->offset;
    }
    return record;
}

/* A fullnode drops an address's leading zeros here. */
static void write_module(buffer *out, const mv_binary *binary) {
    address_write_short(out, &binary->address);
    buffer_format(out, "::%s", binary->name);
}

static bool is_in_module(const mv_failure *failure) {
    return failure->function && failure->function->binary->name[0];
}

static void write_abort(buffer *out, const mv_failure *failure, mg_bytes name, mg_bytes text) {
    if (failure->has_message)
        text = text_bytes(failure->error.message);
    if (is_in_module(failure)) {
        buffer_text(out, "Move abort in ");
        write_module(out, failure->function->binary);
        buffer_text(out, ": ");
    } else {
        buffer_text(out, "Move abort: code ");
    }
    buffer_add(out, name.data, name.size);
    buffer_format(out, name.size ? "(0x%" PRIx64 ")" : "0x%" PRIx64, failure->code);
    if (name.size || text.size)
        buffer_text(out, ": ");
    buffer_add(out, text.data, text.size);
}

static void write_execution_failure(buffer *out, const mv_failure *failure) {
    buffer_text(out, "Execution failed");
    if (is_in_module(failure)) {
        const mv_function *function = failure->function;
        buffer_text(out, " in ");
        write_module(out, function->binary);
        buffer_format(out, "::%s", function->module->functions[function->info.definition].name);
    } else if (failure->function) {
        buffer_text(out, " in script");
    }
    if (failure->function)
        buffer_format(out, " at code offset %" PRIu32, failure->offset);
    buffer_format(out, ": %s", mg_status_name(failure->status));
}

void ap_write_failure(buffer *out, const mv_failure *failure, const ap_rules *rules,
                      mg_bytes error_name, mg_bytes error_text) {
    switch (record_kind(failure, rules)) {
    case RECORD_ABORT:
        write_abort(out, failure, error_name, error_text);
        break;
    case RECORD_OUT_OF_GAS:
        buffer_text(out, "Out of gas");
        break;
    case RECORD_FAILURE:
        write_execution_failure(out, failure);
        break;
    default:
        buffer_text(out, mg_status_name(failure->status));
    }
}
