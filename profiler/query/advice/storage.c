/* Advice on what is written: slots, fields, events and publications. */
#include "profiler/query/advice/adviser.h"

enum {
    LEAN_EVENT = 96, /* bytes: a type's name, and a hash or an address */
};

/* --- Slots and events --- */

static mg_money judge_slots(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    if (per_transaction(sum->count, seen) < MANY)
        return (mg_money){0};
    buffer_format(finding,
                  "%" PRIu64 " items of %" PRIu64 " bytes in %s each pay for a slot of their own.",
                  per_transaction(sum->count, seen), each(sum->size, seen), seen->name);
    /* Packed, one slot is left, and of the others' keys all but the table's handle. */
    uint64_t gone = sum->count - seen->transactions;
    uint64_t fee = gone * (price_of(query, "txn.storage_fee_per_state_slot") +
                           MG_ADDRESS_SIZE * price_of(query, "txn.storage_fee_per_state_byte"));
    return mg_money_add(money_of_octas(smaller(fee, sum->fee)),
                        worth_of(query, write_gas(query, gone, gone * MG_ADDRESS_SIZE)));
}

static const rule MANY_SLOTS = {
    "many-slots",
    "Keep several items in a slot: in a vector or an OrderedMap if they are few and used together, "
    "or else in a BigOrderedMap or a SmartTable. Each later change rewrites its whole slot.",
    judge_slots, false};

static mg_money judge_buckets(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    if (per_transaction(sum->count, seen) < MANY)
        return (mg_money){0};
    buffer_format(
        finding, "%" PRIu64 " buckets of %" PRIu64 " bytes in %s each pay for a slot of their own.",
        per_transaction(sum->count, seen), each(sum->size, seen), seen->name);
    uint64_t fee = sum->count * price_of(query, "txn.storage_fee_per_state_slot") +
                   sum->key_size * price_of(query, "txn.storage_fee_per_state_byte");
    return money_of_octas(smaller(fee, sum->fee));
}

static const rule SMALL_BUCKETS = {
    "small-buckets",
    "Make the container with larger buckets, by `empty_with_config` or `new_with_config`: a read "
    "pays for 4,096 bytes anyway. Each later change rewrites a whole bucket.",
    judge_buckets, true};

static bool is_small_bucket(const mg_query *query, const mg_log_charge *write) {
    const char *entered = framework_call_of(query, write->site);
    return write->write_kind == MG_WRITE_CREATE && write->slot_kind == MG_SLOT_TABLE_ITEM &&
           write->size / write->count <= READ_PAGE_SIZE / 2 &&
           (starts_with(entered, "0x1::smart_vector::") ||
            starts_with(entered, "0x1::smart_table::"));
}

static mg_money judge_unchanged(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s (%" PRIu64 " bytes) is written back unchanged.", seen->name,
                  each(seen->sum.size, seen));
    return seen->sum.gas.worth;
}

static const rule UNCHANGED_WRITE = {
    "unchanged-write",
    "Compare before you assign: writing through a mutable reference is paid for even if the value "
    "is the same.",
    judge_unchanged, false};

static mg_money judge_event(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    buffer_format(finding, "The event %s takes %" PRIu64 " bytes.", seen->name,
                  each(sum->size, seen));
    /* The native that emits it charges by abstract size too, which is a unit a byte at least. */
    uint64_t spared = sum->size - sum->count * LEAN_EVENT;
    uint64_t emitting =
        spared *
        price_of(query, "aptos_framework.event.write_to_event_store.per_abstract_memory_unit");
    return mg_money_add(
        mg_money_add(money_share(sum->gas.worth, spared, sum->size), worth_of(query, emitting)),
        money_of_octas(sum->fee));
}

static const rule LARGE_EVENT = {
    "large-event", "Emit a hash or an identifier in place of the data.", judge_event, false};

static mg_money judge_refund(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s is left %s, and keeps its deposit.", seen->name, seen->note);
    return seen->saving;
}

static const rule UNCLAIMED_REFUND = {
    "unclaimed-refund",
    "If it is done with, delete it, with `remove`, `move_from` or `object::delete`: that refunds "
    "the deposit. Making it again later costs as much.",
    judge_refund, false};

static void witness_write(adviser *work, const mg_log_charge *write) {
    const mg_money none = {0};
    uint64_t deposit = detail_of(work->query->log, write)->idle_deposit;
    if (is_small_bucket(work->query, write))
        witness(work, &SMALL_BUCKETS, label_of(work, write), write, none);
    if (!is_authors_doing(work->query, write->site))
        return;
    if (write->write_kind == MG_WRITE_CREATE && write->slot_kind == MG_SLOT_TABLE_ITEM &&
        write->size / write->count <= SMALL_ITEM)
        witness(work, &MANY_SLOTS, label_of(work, write), write, none);
    if (write->is_unchanged)
        witness(work, &UNCHANGED_WRITE, label_of(work, write), write, none);
    /* A resource whose flag or counter is reset is still in use, so one counts only if it shrank.
     */
    if (deposit && (write->slot_kind == MG_SLOT_TABLE_ITEM || write->size < write->old_size)) {
        evidence *seen =
            witness(work, &UNCLAIMED_REFUND, label_of(work, write), write, money_of_octas(deposit));
        if (seen)
            seen->note = write->slot_kind == MG_SLOT_GROUP ? "with nothing but its ObjectCore"
                                                           : "zero or empty";
    }
}

/* --- Fields wider than their values --- */

/* The bytes of an unsigned integer type, or 0. */
static uint64_t integer_size(const char *type) {
    return type[0] == 'u' ? strtoul(type + 1, NULL, 10) / 8 : 0;
}

static uint64_t narrowest_size(uint64_t width) {
    uint64_t size = 1;
    while (size < width)
        size *= 2;
    return size;
}

/* `note` is the type, `key_size` the widest value's bytes, and `saving` all that the field cost. */
static mg_money judge_width(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    uint64_t size = integer_size(seen->note);
    uint64_t needed = narrowest_size(seen->sum.key_size);
    if (seen->sum.count < MANY || seen->sum.key_size == 0 || needed >= size)
        return (mg_money){0};
    buffer_format(finding, "%s is a %s, but all of its %" PRIu64 " values fit a u%" PRIu64 ".",
                  seen->name, seen->note, seen->sum.count, needed * 8);
    return money_share(seen->saving, size - needed, size);
}

static const rule WIDE_FIELD = {
    "wide-field",
    "Declare it with the narrower type, if no value can ever outgrow that. A struct that is "
    "published already cannot change, so this takes a new one.",
    judge_width, false};

static void witness_widths(adviser *work, const mg_log_charge *write) {
    size_t count;
    const mg_field *const *fields = fields_of(work, write, &count);
    for (size_t i = 0; i < count; i++) {
        const mg_field *field = fields[i];
        bool is_element = field->kind == MG_FIELD_ELEMENT && field->parent != MG_NONE;
        if (integer_size(field->type) < 2 || field->size == 0 ||
            !is_authors_field(fields, is_element ? fields[field->parent] : field))
            continue;
        mg_log_charge figures = {.site = write->site, .count = field->count};
        evidence *seen = witness(work, &WIDE_FIELD, field->path, &figures, field->self.net);
        if (!seen)
            continue;
        seen->note = field->type;
        seen->sum.key_size = larger(seen->sum.key_size, field->width);
    }
}

/* --- Publications --- */

static mg_money judge_source(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "The publication holds %" PRIu64 " bytes of source and source maps.",
                  per_transaction(seen->sum.size, seen));
    return seen->saving;
}

static const rule PUBLISHED_SOURCE = {
    "published-source",
    "Publish with the included artifacts set to `none`. The code is the same, but explorers and "
    "other packages can no longer get its source from the chain.",
    judge_source, false};

/* The same bytes are also in the transaction, which pays for its size twice. */
static void witness_source(adviser *work, const mg_log_charge *write) {
    const mg_query *query = work->query;
    uint64_t per_byte = price_of(query, "txn.intrinsic_gas_per_byte") +
                        price_of(query, "txn.storage_io_per_transaction_byte_write");
    size_t count;
    const mg_field *const *fields = fields_of(work, write, &count);
    for (size_t i = 0; i < count; i++) {
        const mg_field *field = fields[i];
        if (field->kind != MG_FIELD_NAMED ||
            (strcmp(field->name, "source") != 0 && strcmp(field->name, "source_map") != 0))
            continue;
        /* An empty one still has the byte of its length. */
        uint64_t sent = smaller(excess(field->size, field->old_size) + field->changed,
                                excess(field->size, field->count));
        uint64_t fee = field->self.amount[MG_CATEGORY_STORAGE_FEE];
        mg_log_charge figures = {.site = write->site, .count = write->count, .size = sent};
        if (sent)
            witness_anywhere(
                work, &PUBLISHED_SOURCE, "", &figures,
                mg_money_add(money_of_octas(fee),
                             worth_of(query, sent * per_byte + write_gas(query, 0, sent))));
    }
}

const rule *const STORAGE_RULES[] = {
    &MANY_SLOTS,       &SMALL_BUCKETS, &UNCHANGED_WRITE,  &LARGE_EVENT,
    &UNCLAIMED_REFUND, &WIDE_FIELD,    &PUBLISHED_SOURCE, NULL};

void gather_storage(adviser *work) {
    const mg_gaslog *log = work->query->log;
    for (size_t i = 0; i < log->charge_count; i++) {
        const mg_log_charge *charge = &log->charges[i];
        if (charge->count == 0)
            continue;
        if (charge->kind == MG_CHARGE_EVENT && charge->size / charge->count >= LARGE_VALUE &&
            !mg_is_framework_name(charge->name))
            witness(work, &LARGE_EVENT, charge->name, charge, (mg_money){0});
        if (charge->kind != MG_CHARGE_WRITE)
            continue;
        witness_write(work, charge);
        witness_widths(work, charge);
        if (strcmp(charge->name, "0x1::code::PackageRegistry") == 0)
            witness_source(work, charge);
    }
}
