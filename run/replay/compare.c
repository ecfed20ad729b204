/* Two outcomes of one transaction, and how they differ. */
#include "run/replay/case.h"

#include "base/hex.h"
#include "vm/move/tag.h"
#include "vm/state/key.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SHOWN_BYTES = 16,
    U128_SIZE = 16
};

typedef struct outcome {
    const char *label; /* "recorded" */
    uint64_t gas_used;
    bool discarded;
    record_status status;
    const char *status_text; /* NULL if all we have is `status` */
    record_event *events;
    size_t event_count;
    mg_state_write *writes; /* sorted by key */
    size_t write_count;
} outcome;

typedef struct report {
    mg_comparison summary; /* first, so that the caller's pointer is this one's */
    arena pool;
    const char *lines[MG_MAX_DIFFERENCES + 1];
    size_t left_out;
    buffer line;
    bool failed;

    /* Set when only effects are compared. */
    bool ignores_gas;
    mg_address payer, payer_store;
    __int128 saved_octas; /* how much less the second run cost */
} report;

/* Files the line that has been written. */
static void end_line(report *out) {
    if (out->summary.difference_count == MG_MAX_DIFFERENCES) {
        out->left_out++;
    } else {
        const char *line = arena_string(&out->pool, buffer_string(&out->line));
        out->lines[out->summary.difference_count++] = line;
        out->failed |= !line || out->line.failed;
    }
    buffer_clear(&out->line);
}

static bool is_fee_statement(const record_event *event) {
    if (event->type_tag.size == 0 || event->type_tag.data[0] != TAG_STRUCT)
        return false;
    tag_struct type = tag_split_struct(tag_inner(event->type_tag));
    return tag_struct_is(&type, "transaction_fee", "FeeStatement");
}

static int compare_keys(const void *a, const void *b) {
    return bytes_compare(((const mg_state_write *)a)->key, ((const mg_state_write *)b)->key);
}

static bool make_room(report *out, outcome *side, size_t events, size_t writes) {
    side->events = arena_new(&out->pool, record_event, events);
    side->writes = arena_new(&out->pool, mg_state_write, writes);
    out->failed |= !side->events || !side->writes;
    return !out->failed;
}

static outcome outcome_of_record(report *out, const committed *record) {
    outcome side = {.label = "recorded", .gas_used = record->gas_used, .status = record->status};
    bcs_reader events = bcs_open(record->events);
    bcs_reader changes = bcs_open(record->changes);
    size_t event_count = bcs_read_count(&events);
    size_t write_count = bcs_read_count(&changes);
    if (!make_room(out, &side, event_count, write_count))
        return side;
    while (side.event_count < event_count)
        side.events[side.event_count++] = event_read(&events);
    while (side.write_count < write_count)
        side.writes[side.write_count++] = change_read(&changes);
    qsort(side.writes, side.write_count, sizeof *side.writes, compare_keys);
    return side;
}

static outcome outcome_of_result(report *out, const char *label, const mg_result *result) {
    bcs_reader status = bcs_open(result->execution_status);
    outcome side = {.label = label,
                    .gas_used = result->gas_used,
                    .discarded = result->discarded,
                    .status = status_read(&status),
                    .status_text = result->vm_status};
    if (!make_room(out, &side, result->event_count, result->write_count))
        return side;
    for (size_t i = 0; i < result->event_count; i++) {
        const mg_event *given = &result->events[i];
        record_event event = {given->key, given->sequence_number, given->type_tag, given->data};
        if (!out->ignores_gas || !is_fee_statement(&event))
            side.events[side.event_count++] = event;
    }
    for (size_t i = 0; i < result->write_count; i++) {
        const mg_write *write = &result->writes[i];
        side.writes[side.write_count++] =
            (mg_state_write){write->key, write->kind, write->value, write->metadata};
    }
    qsort(side.writes, side.write_count, sizeof *side.writes, compare_keys);
    return side;
}

static void describe_place(buffer *out, const record_status *status) {
    if (status->module.size == 0) {
        buffer_text(out, "script");
        return;
    }
    address_write(out, &status->address);
    buffer_text(out, "::");
    buffer_add(out, status->module.data, status->module.size);
}

static void describe_status(buffer *out, const outcome *side) {
    const record_status *status = &side->status;
    buffer_format(out, "%s \"", side->label);
    if (side->status_text) {
        buffer_text(out, side->status_text);
    } else if (status->kind == RECORD_SUCCESS || status->kind == RECORD_OUT_OF_GAS) {
        buffer_text(out, status->kind == RECORD_SUCCESS ? "Executed successfully" : "Out of gas");
    } else if (status->kind == RECORD_ABORT) {
        buffer_text(out, "Move abort in ");
        describe_place(out, status);
        buffer_format(out, ": 0x%" PRIx64, status->code);
    } else if (status->kind == RECORD_FAILURE) {
        buffer_text(out, "Execution failed in ");
        describe_place(out, status);
        buffer_format(out, ", function %u, at code offset %u", status->function, status->offset);
    } else {
        const char *name = mg_status_name(status->code);
        buffer_format(out, "%s (%" PRIu64 ")", name ? name : "Status", status->code);
    }
    buffer_byte(out, '"');
}

static bool compare_status(report *out, const outcome *first, const outcome *second) {
    const record_status *a = &first->status;
    const record_status *b = &second->status;
    /* Older ledgers leave out which miscellaneous error it was. */
    bool lacks_code = a->kind == RECORD_MISCELLANEOUS && (a->code == 0 || b->code == 0);
    if (first->discarded == second->discarded && a->kind == b->kind &&
        address_equal(&a->address, &b->address) && bytes_equal(a->module, b->module) &&
        (lacks_code || a->code == b->code) &&
        (out->ignores_gas || (a->function == b->function && a->offset == b->offset)))
        return true;
    buffer_text(&out->line, "status: ");
    describe_status(&out->line, first);
    buffer_text(&out->line, ", ");
    describe_status(&out->line, second);
    end_line(out);
    return false;
}

static size_t common_start(mg_bytes a, mg_bytes b) {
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

static void describe_values(buffer *out, const outcome *first, mg_bytes a, const outcome *second,
                            mg_bytes b) {
    size_t at = common_start(a, b);
    buffer_format(out, "differs from byte %zu: ", at);
    describe_bytes(out, first->label, a, at);
    buffer_text(out, ", ");
    describe_bytes(out, second->label, b, at);
}

static void describe_event(buffer *out, const outcome *side, size_t index) {
    buffer_format(out, "%s ", side->label);
    if (index >= side->event_count) {
        buffer_text(out, "none");
        return;
    }
    const record_event *event = &side->events[index];
    tag_format(out, event->type_tag);
    if (event->key.size) {
        buffer_format(out, " number %" PRIu64 " of handle 0x", event->sequence_number);
        hex_write(out, event->key);
    }
}

static void describe_fees(buffer *out, const outcome *side, mg_bytes statement) {
    static const char *const names[] = {"total", "execution", "IO", "storage fee", "refund"};
    bcs_reader in = bcs_open(statement);
    buffer_format(out, "%s", side->label);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buffer_format(out, "%s %s %" PRIu64, i ? "," : "", names[i], bcs_read_u64(&in));
}

static bool compare_event(report *out, const outcome *first, const outcome *second, size_t index) {
    const record_event *a = index < first->event_count ? &first->events[index] : NULL;
    const record_event *b = index < second->event_count ? &second->events[index] : NULL;
    bool same_kind = a && b && bytes_equal(a->type_tag, b->type_tag) &&
                     bytes_equal(a->key, b->key) && a->sequence_number == b->sequence_number;
    if (same_kind && bytes_equal(a->data, b->data))
        return true;
    buffer *line = &out->line;
    buffer_format(line, "event %zu: ", index);
    if (same_kind && is_fee_statement(a)) {
        buffer_text(line, "the fee statement differs: ");
        describe_fees(line, first, a->data);
        buffer_text(line, "; ");
        describe_fees(line, second, b->data);
    } else if (same_kind) {
        tag_format(line, a->type_tag);
        buffer_byte(line, ' ');
        describe_values(line, first, a->data, second, b->data);
    } else {
        describe_event(line, first, index);
        buffer_text(line, ", ");
        describe_event(line, second, index);
    }
    end_line(out);
    return false;
}

static bool compare_events(report *out, const outcome *first, const outcome *second) {
    bool equal = true;
    for (size_t i = 0; i < first->event_count || i < second->event_count; i++)
        equal &= compare_event(out, first, second, i);
    return equal;
}

/* Whether `larger` is `smaller` with `amount` added to one little-endian number in it. */
static bool differs_by(mg_bytes smaller, mg_bytes larger, unsigned __int128 amount) {
    if (smaller.size != larger.size || amount == 0)
        return false;
    while ((amount & 0xFF) == 0)
        amount >>= 8;
    for (size_t at = common_start(smaller, larger); at < smaller.size; at++, amount >>= 8) {
        amount += smaller.data[at];
        if ((uint8_t)amount != larger.data[at])
            return false;
    }
    return amount == 0;
}

/* A fee leaves the payer's coin store or primary store, and the supply: APT's metadata at 0xa, or
 * the coin's aggregator, which is a table item. */
static bool follows_from_fee(const report *out, const mg_state_write *a, const mg_state_write *b) {
    const mg_address apt = ADDRESS_OF(0xa);
    key_parts key;
    if (!out->ignores_gas || !key_split(a->key, &key))
        return false;
    bool holds_fee = key.kind == KEY_TABLE_ITEM
                         ? a->value.size == U128_SIZE
                         : address_equal(&key.address, &out->payer) ||
                               address_equal(&key.address, &out->payer_store) ||
                               address_equal(&key.address, &apt);
    return holds_fee &&
           (out->saved_octas > 0
                ? differs_by(a->value, b->value, (unsigned __int128)out->saved_octas)
                : differs_by(b->value, a->value, (unsigned __int128)-out->saved_octas));
}

static void describe_write(buffer *out, const outcome *side, const mg_state_write *write) {
    static const char *const kinds[] = {"creation", "modification", "deletion"};
    buffer_format(out, "%s %s", side->label, write ? kinds[write->kind] : "none");
}

static void describe_deposits(buffer *out, const outcome *side, const mg_slot_metadata *metadata) {
    if (metadata->present)
        buffer_format(out, "%s %" PRIu64 " + %" PRIu64 " octas at time %" PRIu64, side->label,
                      metadata->slot_deposit, metadata->bytes_deposit, metadata->creation_time_us);
    else
        buffer_format(out, "%s none", side->label);
}

/* One of the writes may be NULL. */
static bool compare_write(report *out, const outcome *first, const mg_state_write *a,
                          const outcome *second, const mg_state_write *b) {
    bool same_kind = a && b && a->kind == b->kind;
    bool same_value = same_kind && (bytes_equal(a->value, b->value) || follows_from_fee(out, a, b));
    if (same_value && (out->ignores_gas || slot_metadata_equal(&a->metadata, &b->metadata)))
        return true;
    buffer *line = &out->line;
    buffer_text(line, "write to ");
    key_describe(line, (a ? a : b)->key);
    buffer_text(line, ": ");
    if (same_value) {
        buffer_text(line, "the deposits differ: ");
        describe_deposits(line, first, &a->metadata);
        buffer_text(line, ", ");
        describe_deposits(line, second, &b->metadata);
    } else if (same_kind) {
        buffer_text(line, "the value ");
        describe_values(line, first, a->value, second, b->value);
    } else {
        describe_write(line, first, a);
        buffer_text(line, ", ");
        describe_write(line, second, b);
    }
    end_line(out);
    return false;
}

static bool compare_writes(report *out, const outcome *first, const outcome *second) {
    bool equal = true;
    for (size_t i = 0, j = 0; i < first->write_count || j < second->write_count;) {
        int order = i == first->write_count ? 1
                    : j == second->write_count
                        ? -1
                        : compare_keys(&first->writes[i], &second->writes[j]);
        const mg_state_write *a = order <= 0 ? &first->writes[i++] : NULL;
        const mg_state_write *b = order >= 0 ? &second->writes[j++] : NULL;
        equal &= compare_write(out, first, a, second, b);
    }
    return equal;
}

static mg_comparison *compare(report *out, const outcome *first, const outcome *second,
                              mg_error *error) {
    mg_comparison *summary = &out->summary;
    summary->gas_equal = first->gas_used == second->gas_used;
    if (!summary->gas_equal && !out->ignores_gas) {
        buffer_format(&out->line, "gas used: %s %" PRIu64 ", %s %" PRIu64, first->label,
                      first->gas_used, second->label, second->gas_used);
        end_line(out);
    }
    summary->status_equal = compare_status(out, first, second);
    summary->events_equal = compare_events(out, first, second);
    summary->writes_equal = compare_writes(out, first, second);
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

static report *new_report(mg_error *error) {
    report *out = calloc(1, sizeof *out);
    if (!out)
        (void)error_memory(error);
    return out;
}

mg_comparison *mg_case_compare(const mg_case *self, const mg_result *result, mg_error *error) {
    report *out = new_report(error);
    if (!out)
        return NULL;
    outcome recorded = outcome_of_record(out, &self->recorded);
    outcome replayed = outcome_of_result(out, "replayed", result);
    return compare(out, &recorded, &replayed, error);
}

static __int128 net_fee(const mg_result *result) {
    return (__int128)((unsigned __int128)result->gas_used * result->gas_unit_price) -
           result->fee_statement.storage_fee_refund_octas;
}

mg_comparison *mg_compare_effects(const mg_transaction *transaction, const mg_result *before,
                                  const mg_result *after, mg_error *error) {
    report *out = new_report(error);
    if (!out)
        return NULL;
    out->ignores_gas = true;
    out->payer = transaction->has_fee_payer ? transaction->fee_payer.address : transaction->sender;
    out->payer_store = primary_store_of(&out->payer);
    out->saved_octas = net_fee(before) - net_fee(after);
    outcome first = outcome_of_result(out, "before", before);
    outcome second = outcome_of_result(out, "after", after);
    return compare(out, &first, &second, error);
}

void mg_comparison_free(mg_comparison *comparison) {
    report *out = (report *)comparison;
    if (!out)
        return;
    arena_free(&out->pool);
    buffer_free(&out->line);
    free(out);
}
