/* The charges that the chain makes outside Move code: intrinsic gas, IO gas and storage fees. */
#include "vm/aptos/chain.h"

#include <inttypes.h>

/* --- Intrinsic gas --- */

typedef struct flat_charge {
    const char *name;
    uint64_t cost;
} flat_charge;

enum {
    MAX_FLAT_CHARGES = 4
};

static uint64_t excess_transaction_bytes(const mg_chain *chain) {
    return excess(chain->run.size, ap_price(chain, AP_GAS_TXN_LARGE_TRANSACTION_CUTOFF));
}

static size_t list_flat_charges(const mg_chain *chain, flat_charge charges[MAX_FLAT_CHARGES]) {
    const ap_run *run = &chain->run;
    const struct {
        bool due;
        const char *name;
        ap_gas price;
    } surcharges[] = {
        {run->envelope.is_keyless, "keyless", AP_GAS_TXN_KEYLESS_BASE},
        {run->envelope.is_slh_dsa, "slh_dsa", AP_GAS_TXN_SLH_DSA_SHA2_128S_BASE},
        {run->transaction.is_encrypted, "encrypted", AP_GAS_TXN_ENCRYPTED_TXN_DECRYPTION_BASE},
    };
    size_t count = 0;
    charges[count++] =
        (flat_charge){"intrinsic", gas_linear(ap_price(chain, AP_GAS_TXN_MIN_TRANSACTION_GAS_UNITS),
                                              ap_price(chain, AP_GAS_TXN_INTRINSIC_GAS_PER_BYTE),
                                              excess_transaction_bytes(chain))};
    for (size_t i = 0; i < COUNT_OF(surcharges); i++)
        if (surcharges[i].due && chain->context.schedule->present[surcharges[i].price])
            charges[count++] =
                (flat_charge){surcharges[i].name, ap_price(chain, surcharges[i].price)};
    return count;
}

uint64_t ap_intrinsic_cost(const mg_chain *chain) {
    flat_charge charges[MAX_FLAT_CHARGES];
    uint64_t total = 0;
    for (size_t i = list_flat_charges(chain, charges); i > 0; i--)
        total = gas_add(total, charges[i - 1].cost);
    return total;
}

void ap_charge_intrinsic(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    flat_charge charges[MAX_FLAT_CHARGES];
    size_t count = list_flat_charges(chain, charges);
    chain->run.phase = "intrinsic";
    for (size_t i = 0; i < count; i++) {
        mv_receipt receipt = mv_take_execution(vm, charges[i].cost);
        MV_NOTIFY(vm, intrinsic, charges[i].name, receipt.taken);
        mv_settle(vm, receipt);
    }
}

/* --- Limits --- */

static bool is_billed(const ap_slot *slot, mg_write_kind *kind) {
    return slot->billing > AP_WRITTEN_FREE && ap_slot_change(slot, kind);
}

static ap_change_sizes measure_changes(const ap_change_set *changes) {
    ap_change_sizes sizes = {0};
    for (const ap_slot *slot = changes->slots; slot; slot = slot->next) {
        mg_write_kind kind;
        if (!is_billed(slot, &kind))
            continue;
        uint64_t size =
            kind == MG_WRITE_DELETE ? 0 : slot->parts.billed_size + slot->now.value.size;
        sizes.writes++;
        sizes.write_bytes += size;
        sizes.largest_write = larger(sizes.largest_write, size);
    }
    for (size_t i = 0; i < changes->event_count; i++) {
        sizes.event_bytes += changes->events[i].event.data.size;
        sizes.largest_event = larger(sizes.largest_event, changes->events[i].event.data.size);
    }
    return sizes;
}

static void check_limit(mg_chain *chain, uint64_t used, ap_gas limit) {
    if (used > ap_price(chain, limit))
        mv_fail_with(chain->context.vm, MG_STATUS_STORAGE_WRITE_LIMIT_REACHED,
                     "%" PRIu64 " is past the chain's %s of %" PRIu64, used, ap_gas_key(limit),
                     ap_price(chain, limit));
}

void ap_check_changes(mg_chain *chain) {
    ap_change_sizes sizes = measure_changes(&chain->changes);
    if (!chain->run.failed)
        chain->run.sizes = sizes;
    if (ap_price(chain, AP_GAS_TXN_MAX_WRITE_OPS_PER_TRANSACTION) != 0)
        check_limit(chain, sizes.writes, AP_GAS_TXN_MAX_WRITE_OPS_PER_TRANSACTION);
    check_limit(chain, sizes.largest_write, AP_GAS_TXN_MAX_BYTES_PER_WRITE_OP);
    check_limit(chain, sizes.write_bytes, AP_GAS_TXN_MAX_BYTES_ALL_WRITE_OPS_PER_TRANSACTION);
    check_limit(chain, sizes.largest_event, AP_GAS_TXN_MAX_BYTES_PER_EVENT);
    check_limit(chain, sizes.event_bytes, AP_GAS_TXN_MAX_BYTES_ALL_EVENTS_PER_TRANSACTION);
}

/* --- IO gas --- */

uint64_t ap_read_cost(const mg_chain *chain, uint64_t size) {
    return gas_linear(ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_STATE_SLOT_READ),
                      ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_STATE_BYTE_READ),
                      ap_in_whole_pages(size));
}

/* The billed writes, in the order in which the chain charges them. */
typedef struct bill {
    ap_slot **slots;
    mg_slot_write *writes;
    size_t count;
} bill;

static uint64_t changed_bytes(mg_bytes before, mg_bytes after) {
    size_t shared = before.size < after.size ? before.size : after.size;
    size_t prefix = 0;
    size_t suffix = 0;
    while (shared - prefix >= 8 && load_u64(before.data + prefix) == load_u64(after.data + prefix))
        prefix += 8;
    while (prefix < shared && before.data[prefix] == after.data[prefix])
        prefix++;
    while (shared - prefix - suffix >= 8 && load_u64(before.data + before.size - suffix - 8) ==
                                                load_u64(after.data + after.size - suffix - 8))
        suffix += 8;
    while (suffix < shared - prefix &&
           before.data[before.size - 1 - suffix] == after.data[after.size - 1 - suffix])
        suffix++;
    return after.size - prefix - suffix;
}

static int charging_turn(const ap_slot *slot) {
    return slot->parts.kind == KEY_MODULE ? 2 : slot->billing == AP_AGGREGATOR_BILLED;
}

static bill make_bill(mg_chain *chain) {
    size_t count;
    ap_slot **changed = ap_changed_slots(chain, &count);
    bill made = {ap_take(chain, count, sizeof *made.slots),
                 ap_take(chain, count, sizeof *made.writes), 0};
    bool observed = chain->context.vm->observed;
    for (int turn = 0; turn < 3; turn++) {
        for (size_t i = 0; i < count; i++) {
            ap_slot *slot = changed[i];
            mg_write_kind kind;
            if (charging_turn(slot) != turn || !is_billed(slot, &kind))
                continue;
            made.slots[made.count] = slot;
            made.writes[made.count++] = (mg_slot_write){
                .slot = slot->names,
                .kind = kind,
                .key_size = slot->parts.billed_size,
                .old_size = slot->base.value.size,
                .new_size = slot->now.value.size,
                .changed_bytes = observed ? changed_bytes(slot->base.value, slot->now.value) : 0,
                .site = slot->site};
        }
    }
    return made;
}

static mg_charged_value written_value(const mg_chain *chain, const ap_slot *slot) {
    const mg_slot_metadata *paid = &slot->base.metadata;
    return (mg_charged_value){
        .before = slot->base.value,
        .after = slot->now.value,
        .slot_gas = ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_STATE_SLOT_WRITE),
        .slot_deposit = slot->base.exists ? paid->slot_deposit : ap_slot_fee(chain, 0),
        .deposit = gas_add(paid->slot_deposit, paid->bytes_deposit)};
}

static void charge_io(mg_chain *chain, const bill *items) {
    mv_vm *vm = chain->context.vm;
    uint64_t size = chain->run.size;
    mv_receipt receipt = mv_take_io(
        vm, gas_times(ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_TRANSACTION_BYTE_WRITE), size));
    MV_NOTIFY(vm, transaction_io, size, receipt.taken);
    mv_settle(vm, receipt);

    for (size_t i = 0; i < chain->changes.event_count; i++) {
        const mg_emitted_event *event = &chain->changes.events[i].report;
        receipt =
            mv_take_io(vm, gas_times(ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_EVENT_BYTE_WRITE),
                                     event->size));
        chain->charged = (mg_charged_value){.after = chain->changes.events[i].event.data};
        MV_NOTIFY(vm, event, event, receipt.taken);
        mv_settle(vm, receipt);
    }
    for (size_t i = 0; i < items->count; i++) {
        const mg_slot_write *write = &items->writes[i];
        receipt =
            mv_take_io(vm, gas_linear(ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_STATE_SLOT_WRITE),
                                      ap_price(chain, AP_GAS_TXN_STORAGE_IO_PER_STATE_BYTE_WRITE),
                                      write->key_size + write->new_size));
        chain->charged = written_value(chain, items->slots[i]);
        MV_NOTIFY(vm, write, write, receipt.taken);
        mv_settle(vm, receipt);
    }
}

/* --- Storage fees --- */

uint64_t ap_slot_fee(const mg_chain *chain, uint64_t size) {
    if (!chain->context.rules->refundable_bytes)
        return ap_price(chain, AP_GAS_TXN_LEGACY_STORAGE_FEE_PER_STATE_SLOT_CREATE);
    return gas_linear(ap_price(chain, AP_GAS_TXN_STORAGE_FEE_PER_STATE_SLOT),
                      ap_price(chain, AP_GAS_TXN_STORAGE_FEE_PER_STATE_BYTE), size);
}

/* Older releases measured a group in which only an aggregator changed against its size when the
 * block began, which the state before a transaction does not tell. */
static bool may_pay_for_earlier_growth(const mg_chain *chain, const mg_slot_write *write) {
    enum {
        FIXED_GAS_VERSION = 35
    };
    return chain->run.options.replay && chain->context.changed_aggregator &&
           chain->context.rules->gas_version < FIXED_GAS_VERSION &&
           ap_has_feature(chain, AP_FEATURE_DELAYED_FIELDS) && write->slot.kind == MG_SLOT_GROUP &&
           write->new_size == write->old_size;
}

/* Bytes are a deposit, paid once and refunded with the slot. */
static void price_with_deposits(mg_chain *chain, mg_storage_fee *fee, mg_slot_metadata *metadata) {
    const mg_slot_write *write = fee->write;
    uint64_t rate = ap_price(chain, AP_GAS_TXN_STORAGE_FEE_PER_STATE_BYTE);
    uint64_t target = gas_times(rate, write->key_size + write->new_size);
    metadata->present = true;
    if (write->kind == MG_WRITE_CREATE) {
        metadata->slot_deposit = ap_price(chain, AP_GAS_TXN_STORAGE_FEE_PER_STATE_SLOT);
        metadata->bytes_deposit = target;
        fee->fee = gas_add(metadata->slot_deposit, target);
        return;
    }
    if (target > metadata->bytes_deposit && may_pay_for_earlier_growth(chain, write))
        ap_assume(&chain->context,
                  "a resource group whose aggregator changes is taken not to have grown earlier in "
                  "the block: the chain may have charged for that growth again");
    fee->fee = smaller(gas_times(rate, excess(write->new_size, write->old_size)),
                       excess(target, metadata->bytes_deposit));
    metadata->bytes_deposit += fee->fee;
}

/* Before deposits, every write paid for its bytes past a free quota. */
static void price_with_quota(const mg_chain *chain, mg_storage_fee *fee,
                             mg_slot_metadata *metadata) {
    uint64_t rate = ap_price(chain, AP_GAS_TXN_LEGACY_STORAGE_FEE_PER_EXCESS_STATE_BYTE);
    uint64_t size = fee->write->key_size + fee->write->new_size;
    uint64_t free_size = smaller(size, ap_price(chain, AP_GAS_TXN_FREE_WRITE_BYTES_QUOTA));
    fee->fee = gas_times(rate, size - free_size);
    fee->waived = gas_times(rate, free_size);
    if (fee->write->kind != MG_WRITE_CREATE)
        return;
    fee->fee = gas_add(fee->fee, ap_slot_fee(chain, 0));
    if (metadata->present)
        metadata->slot_deposit = ap_slot_fee(chain, 0);
}

/* Items join the run's list only once the whole fee is charged. */
typedef struct fee_list {
    ap_fee_item *first;
    ap_fee_item *last;
    uint64_t fee;
    uint64_t refund;
} fee_list;

static mg_storage_fee *new_fee(mg_chain *chain, fee_list *list, mg_fee_kind kind) {
    ap_fee_item *item = mv_allocated(chain->context.vm, arena_take(&chain->run_pool, sizeof *item));
    *item = (ap_fee_item){.fee.kind = kind};
    *(list->last ? &list->last->next : &list->first) = item;
    list->last = item;
    return &item->fee;
}

static void count_fee(fee_list *list, const mg_storage_fee *fee) {
    list->fee = gas_add(list->fee, fee->fee);
    list->refund = gas_add(list->refund, fee->refund);
}

static void price_writes(mg_chain *chain, const bill *items, fee_list *list) {
    for (size_t i = 0; i < items->count; i++) {
        mg_slot_metadata *metadata = &items->slots[i]->now.metadata;
        mg_storage_fee *fee = new_fee(chain, list, MG_FEE_WRITE);
        fee->write = &items->writes[i];
        if (fee->write->kind == MG_WRITE_DELETE) {
            if (chain->context.rules->refunds_deletions)
                fee->refund = gas_add(metadata->slot_deposit, metadata->bytes_deposit);
        } else if (chain->context.rules->refundable_bytes) {
            price_with_deposits(chain, fee, metadata);
        } else {
            price_with_quota(chain, fee, metadata);
        }
        count_fee(list, fee);
    }
}

/* Before deposits, events and large transactions paid too. The quota covers events in turn. */
static void price_events_and_transaction(mg_chain *chain, fee_list *list) {
    uint64_t rate = ap_price(chain, AP_GAS_TXN_LEGACY_STORAGE_FEE_PER_EVENT_BYTE);
    uint64_t quota = ap_price(chain, AP_GAS_TXN_LEGACY_FREE_EVENT_BYTES_QUOTA);
    for (size_t i = 0; i < chain->changes.event_count; i++) {
        mg_emitted_event *event = ap_take(chain, 1, sizeof *event);
        *event = chain->changes.events[i].report;
        uint64_t free_size = smaller(quota, event->size);
        quota -= free_size;
        mg_storage_fee *fee = new_fee(chain, list, MG_FEE_EVENT);
        fee->event = event;
        fee->fee = gas_times(rate, event->size - free_size);
        fee->waived = gas_times(rate, free_size);
        count_fee(list, fee);
    }
    rate = ap_price(chain, AP_GAS_TXN_LEGACY_STORAGE_FEE_PER_TRANSACTION_BYTE);
    uint64_t size = excess_transaction_bytes(chain);
    mg_storage_fee *fee = new_fee(chain, list, MG_FEE_TRANSACTION);
    fee->fee = gas_times(rate, size);
    fee->waived = gas_times(rate, chain->run.size - size);
    count_fee(list, fee);
}

/* The fee counts in full even when the balance does not cover it. */
static void take_fee(mg_chain *chain, const fee_list *list) {
    mv_vm *vm = chain->context.vm;
    ap_run *run = &chain->run;
    if (list->first) {
        *(run->last_fee ? &run->last_fee->next : &run->fees) = list->first;
        run->last_fee = list->last;
    }
    run->storage_fee = gas_add(run->storage_fee, list->fee);

    uint64_t price = run->transaction.gas_unit_price;
    mv_u128 scaled = (mv_u128)list->fee * ap_price(chain, AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR);
    mv_u128 cost = scaled / price + (scaled % price != 0);
    mv_meter *meter = mv_meter_of(vm);
    if (cost > meter->balance) {
        meter->balance = 0;
        mv_fail(vm, MG_STATUS_OUT_OF_GAS);
    }
    meter->balance -= (uint64_t)cost;
    if (run->storage_fee > run->max_storage_fee)
        mv_fail(vm, MG_STATUS_STORAGE_LIMIT_REACHED);
}

void ap_charge_changes(mg_chain *chain) {
    ap_run *run = &chain->run;
    run->phase = "io";
    bill items = make_bill(chain);
    charge_io(chain, &items);
    if (run->transaction.gas_unit_price == 0)
        return;

    run->phase = "storage";
    fee_list list = {0};
    price_writes(chain, &items, &list);
    if (!chain->context.rules->refundable_bytes)
        price_events_and_transaction(chain, &list);
    take_fee(chain, &list);
    if (!run->failed)
        run->storage_refund = list.refund;
}
