/* Comparing write sets. */
#include "run/replay/compare.h"

#include "base/hex.h"

#include <inttypes.h>
#include <movegas/slots.h>

enum {
    U128_SIZE = 16
};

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
    mg_slot_kind kind;
    mg_address address;
    if (!out->ignores_gas || !mg_state_key_place(a->key, &kind, &address))
        return false;
    bool holds_fee = kind == MG_SLOT_TABLE_ITEM ? a->value.size == U128_SIZE
                                                : address_equal(&address, &out->payer) ||
                                                      address_equal(&address, &out->payer_store) ||
                                                      address_equal(&address, &apt);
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

static bool deposits_equal(const mg_slot_metadata *a, const mg_slot_metadata *b) {
    if (!a->present || !b->present)
        return a->present == b->present;
    return a->slot_deposit == b->slot_deposit && a->bytes_deposit == b->bytes_deposit &&
           a->creation_time_us == b->creation_time_us;
}

/* One of the writes may be NULL. */
static bool compare_write(report *out, mg_bytes key, const outcome *first, const mg_state_write *a,
                          const outcome *second, const mg_state_write *b) {
    bool same_kind = a && b && a->kind == b->kind;
    bool same_value = same_kind && (bytes_equal(a->value, b->value) || follows_from_fee(out, a, b));
    if (same_value && (out->ignores_gas || deposits_equal(&a->metadata, &b->metadata)))
        return true;
    buffer *line = &out->line;
    buffer_text(line, "write to ");
    char *name = mg_state_key_text(key);
    buffer_text(line, name ? name : "");
    out->failed |= !name;
    mg_free(name);
    buffer_text(line, ": ");
    if (same_value) {
        buffer_text(line, "the deposits differ: ");
        describe_deposits(line, first, &a->metadata);
        buffer_text(line, ", ");
        describe_deposits(line, second, &b->metadata);
    } else if (same_kind) {
        buffer_text(line, "the value ");
        report_values(out, first, a->value, second, b->value);
    } else {
        describe_write(line, first, a);
        buffer_text(line, ", ");
        describe_write(line, second, b);
    }
    report_end_line(out);
    return false;
}

bool compare_writes(report *out, const outcome *first, const outcome *second) {
    bool equal = true;
    for (size_t i = 0, j = 0; i < first->write_count || j < second->write_count;) {
        int order = i == first->write_count ? 1
                    : j == second->write_count
                        ? -1
                        : bytes_compare(first->writes[i].key, second->writes[j].key);
        mg_bytes key = order <= 0 ? first->writes[i].key : second->writes[j].key;
        const mg_state_write *a = order <= 0 ? &first->writes[i++] : NULL;
        const mg_state_write *b = order >= 0 ? &second->writes[j++] : NULL;
        equal &= compare_write(out, key, first, a, second, b);
    }
    return equal;
}
