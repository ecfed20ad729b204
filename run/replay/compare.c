#include "run/replay/compare.h"

#include "base/hex.h"
#include "base/sort.h"
#include "run/replay/case.h"

#include <inttypes.h>
#include <movegas/slots.h>

enum {
    SHOWN_BYTES = 16
};

/* --- The report --- */

static report *new_report(mg_error *error) {
    report *out = calloc(1, sizeof *out);
    if (!out)
        (void)error_memory(error);
    return out;
}

void report_end_line(report *out) {
    if (out->summary.difference_count == MG_MAX_DIFFERENCES) {
        out->left_out++;
    } else {
        const char *line = arena_string(&out->pool, buffer_string(&out->line));
        out->lines[out->summary.difference_count++] = line;
        out->failed |= !line || out->line.failed;
    }
    buffer_clear(&out->line);
}

size_t common_start(mg_bytes a, mg_bytes b) {
    size_t at = 0;
    while (at < a.size && at < b.size && a.data[at] == b.data[at])
        at++;
    return at;
}

static void describe_bytes(buffer *out, const char *label, mg_bytes value, size_t at) {
    size_t left = value.size - at;
    buffer_format(out, "%s 0x", label);
    if (left)
        hex_write(out, (mg_bytes){value.data + at, left < SHOWN_BYTES ? left : SHOWN_BYTES});
    buffer_format(out, "%s of %zu bytes", left > SHOWN_BYTES ? ".." : "", value.size);
}

void report_values(report *out, const outcome *first, mg_bytes a, const outcome *second,
                   mg_bytes b) {
    size_t at = common_start(a, b);
    buffer_format(&out->line, "differs from byte %zu: ", at);
    describe_bytes(&out->line, first->label, a, at);
    buffer_text(&out->line, ", ");
    describe_bytes(&out->line, second->label, b, at);
}

void mg_comparison_free(mg_comparison *comparison) {
    report *out = (report *)comparison;
    if (!out)
        return;
    arena_free(&out->pool);
    buffer_free(&out->line);
    free(out);
}

/* --- The two sides --- */

static outcome outcome_of_record(const mg_record *record) {
    static const uint8_t no_hash[MG_HASH_SIZE];
    bool has_hash = memcmp(record->events_hash, no_hash, sizeof no_hash) != 0;
    return (outcome){.label = "recorded",
                     .gas_used = record->commit.gas_used,
                     .status_text = record->status_text,
                     .events = record->events,
                     .event_count = record->event_count,
                     .events_hash = has_hash ? record->events_hash : NULL,
                     .writes = record->commit.writes,
                     .write_count = record->commit.write_count};
}

static int compare_keys(const void *a, const void *b) {
    return bytes_compare(((const mg_state_write *)a)->key, ((const mg_state_write *)b)->key);
}

static outcome outcome_of_result(report *out, const char *label, const mg_result *result) {
    mg_record_event *events = arena_new(&out->pool, mg_record_event, result->event_count);
    mg_state_write *writes = arena_new(&out->pool, mg_state_write, result->write_count);
    outcome side = {.label = label,
                    .gas_used = result->gas_used,
                    .status_text = result->vm_status,
                    .events = events,
                    .writes = writes};
    if (!events || !writes) {
        out->failed = true;
        return side;
    }
    for (size_t i = 0; i < result->event_count; i++) {
        const mg_event *given = &result->events[i];
        mg_record_event event = {given->key, given->sequence_number, given->type_tag, given->data};
        if (!out->ignores_gas || !is_fee_statement(&event))
            events[side.event_count++] = event;
    }
    for (size_t i = 0; i < result->write_count; i++) {
        const mg_write *write = &result->writes[i];
        writes[side.write_count++] =
            (mg_state_write){write->key, write->kind, write->value, write->metadata};
    }
    sort_items(writes, side.write_count, sizeof *writes, compare_keys);
    return side;
}

/* --- Comparing --- */

static void compare_outcomes(report *out, const outcome *first, const outcome *second,
                             bool same_status) {
    mg_comparison *summary = &out->summary;
    summary->gas_equal = first->gas_used == second->gas_used;
    if (!summary->gas_equal && !out->ignores_gas) {
        buffer_format(&out->line, "gas used: %s %" PRIu64 ", %s %" PRIu64, first->label,
                      first->gas_used, second->label, second->gas_used);
        report_end_line(out);
    }
    summary->status_equal = same_status;
    if (!same_status) {
        buffer_format(&out->line, "status: %s \"%s\", %s \"%s\"", first->label, first->status_text,
                      second->label, second->status_text);
        report_end_line(out);
    }
    summary->events_equal = compare_events(out, first, second);
}

static mg_comparison *compare(report *out, const outcome *first, const outcome *second,
                              bool same_status, mg_error *error) {
    mg_comparison *summary = &out->summary;
    summary->gas_equal = summary->status_equal = summary->events_equal = true;
    if (!summary->skipped_outcome)
        compare_outcomes(out, first, second, same_status);
    summary->writes_equal = summary->skipped_writes || compare_writes(out, first, second);
    summary->equal = summary->difference_count == 0;
    summary->differences = out->lines;
    if (out->left_out) {
        const char *line = arena_format(&out->pool, "and %zu more differences", out->left_out);
        out->lines[summary->difference_count++] = line;
        out->failed |= !line;
    }
    if (!out->failed)
        return summary;
    mg_comparison_free(summary);
    (void)error_memory(error);
    return NULL;
}

static void note_skipped(mg_comparison *summary, const mg_record *record) {
    static const char *const all = "gas, status, events and write set were not compared: the "
                                   "record's TransactionInfo is in a form newer than this movegas";
    static const char *const writes =
        "the write set was not compared: the record has it in a form newer than this movegas";
    summary->skipped_outcome = !record->has_outcome;
    summary->skipped_writes = !record->has_writes;
    summary->skipped = summary->skipped_outcome ? &all : &writes;
    summary->skipped_count = summary->skipped_writes;
}

mg_comparison *mg_case_compare(const mg_case *self, const mg_result *result, mg_error *error) {
    report *out = new_report(error);
    if (!out)
        return NULL;
    const mg_record *record = self->file->record;
    note_skipped(&out->summary, record);
    /* Whatever its outcome, the chain kept it. */
    if (!record->has_outcome && result->discarded) {
        buffer_format(&out->line, "status: recorded as kept, replayed \"%s\"", result->vm_status);
        report_end_line(out);
    }
    outcome recorded = outcome_of_record(record);
    outcome replayed = outcome_of_result(out, "replayed", result);
    return compare(out, &recorded, &replayed,
                   mg_record_has_status(record, result->execution_status), error);
}

static __int128 net_fee(const mg_result *result) {
    return (__int128)((unsigned __int128)result->gas_used * result->gas_unit_price) -
           result->fee_statement.storage_fee_refund_octas;
}

/* The place of a failure is left out: it moves with any edit of the code. */
static bool have_same_status(const mg_result *a, const mg_result *b) {
    return a->discarded == b->discarded && a->status_code == b->status_code &&
           a->abort_code == b->abort_code && strcmp(a->failed_module, b->failed_module) == 0;
}

mg_comparison *mg_compare_effects(const mg_transaction *transaction, const mg_result *before,
                                  const mg_result *after, mg_error *error) {
    report *out = new_report(error);
    if (!out)
        return NULL;
    out->ignores_gas = true;
    out->payer = transaction->has_fee_payer ? transaction->fee_payer.address : transaction->sender;
    out->payer_store = mg_derived_object_address(&out->payer, &(mg_address)ADDRESS_OF(0xa));
    out->saved_octas = net_fee(before) - net_fee(after);
    outcome first = outcome_of_result(out, "before", before);
    outcome second = outcome_of_result(out, "after", after);
    return compare(out, &first, &second, have_same_status(before, after), error);
}
