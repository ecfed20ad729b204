/* Comparing events. */
#include "run/replay/compare.h"

#include "base/bcs.h"
#include "base/hex.h"

#include <inttypes.h>
#include <movegas/slots.h>

/* A reader at the module's name, if the event is a struct; `*address` is the module's. */
static bcs_reader open_struct(const mg_record_event *event, mg_address *address) {
    enum {
        STRUCT_TAG = 7
    };
    bcs_reader in = bcs_open(event->type_tag);
    if (bcs_read_u8(&in) != STRUCT_TAG)
        bcs_fail(&in, "it is no struct");
    *address = bcs_read_address(&in);
    return in;
}

bool is_fee_statement(const mg_record_event *event) {
    const mg_address framework = ADDRESS_OF(1);
    mg_address address;
    bcs_reader in = open_struct(event, &address);
    return address_equal(&address, &framework) &&
           bytes_equal(bcs_read_bytes(&in), text_bytes("transaction_fee")) &&
           bytes_equal(bcs_read_bytes(&in), text_bytes("FeeStatement"));
}

static void describe_type(report *out, const mg_record_event *event) {
    char *type = mg_type_tag_text(event->type_tag, NULL);
    buffer_text(&out->line, type ? type : "");
    out->failed |= !type;
    mg_free(type);
}

/* `event` may be NULL. */
static void describe_event(report *to, const outcome *side, const mg_record_event *event) {
    buffer *out = &to->line;
    buffer_format(out, "%s ", side->label);
    if (!event) {
        buffer_text(out, "none");
        return;
    }
    describe_type(to, event);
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
    const mg_record_event *a = index < first->event_count ? &first->events[index] : NULL;
    const mg_record_event *b = index < second->event_count ? &second->events[index] : NULL;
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
        describe_type(out, a);
        buffer_byte(line, ' ');
        report_values(out, first, a->data, second, b->data);
    } else {
        describe_event(out, first, a);
        buffer_text(line, ", ");
        describe_event(out, second, b);
    }
    report_end_line(out);
    return false;
}

/* A fullnode may serve a module event of the framework as the handle event that it replaced, which
 * is of the same module (Aptos's EventV2TranslationEngine). */
static bool looks_translated(const mg_record_event *recorded, const mg_record_event *replayed) {
    mg_address a;
    mg_address b;
    bcs_reader old_type = open_struct(recorded, &a);
    bcs_reader new_type = open_struct(replayed, &b);
    return recorded->key.size && !replayed->key.size && mg_address_is_special(&a) &&
           address_equal(&a, &b) &&
           bytes_equal(bcs_read_bytes(&old_type), bcs_read_bytes(&new_type));
}

static bool have_hash(report *out, const outcome *side, const uint8_t *wanted) {
    uint8_t hash[MG_HASH_SIZE] = {0};
    out->failed |= !mg_events_hash(side->events, side->event_count, hash, NULL);
    return memcmp(hash, wanted, sizeof hash) == 0;
}

/* The record's hash is of the events as they were emitted. If the recorded events do not have that
 * hash, the node translated some, and those are judged by the hash alone. */
bool compare_events(report *out, const outcome *first, const outcome *second) {
    bool equal = true;
    bool is_checked = false;
    bool is_translated = false;
    for (size_t i = 0; i < first->event_count || i < second->event_count; i++) {
        bool is_suspect = first->events_hash && i < first->event_count && i < second->event_count &&
                          looks_translated(&first->events[i], &second->events[i]);
        if (is_suspect && !is_checked) {
            is_checked = true;
            is_translated = !have_hash(out, first, first->events_hash);
        }
        if (!is_suspect || !is_translated)
            equal &= compare_event(out, first, second, i);
    }
    if (!equal || !is_translated || have_hash(out, second, first->events_hash))
        return equal;
    buffer_text(&out->line,
                "events: their hash differs from the recorded one, so one of those that "
                "the fullnode translated into handle events differs");
    report_end_line(out);
    return false;
}
