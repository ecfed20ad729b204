#include "vm/aptos/chain.h"

#include "base/digest.h"
#include "base/hex.h"

#include <inttypes.h>
#include <utlist.h>

/* --- Reading, with the caller's overrides --- */

static bool is_framework_resource(const key_parts *parts, mg_bytes tag) {
    static const mg_address framework = ADDRESS_OF(1);
    return parts->kind == KEY_RESOURCE && bytes_equal(parts->name, tag) &&
           address_equal(&parts->address, &framework);
}

/* A block's seed is not known ahead, and a genesis has none. Epoch and round stay as they are. */
static void seed_randomness(mg_chain *chain, mg_state_slot *slot) {
    enum {
        EPOCH_AND_ROUND = 16
    };
    if (!slot->exists || slot->value.size < EPOCH_AND_ROUND)
        return;
    uint64_t seed = chain->overrides.seed;
    uint8_t *value = ap_take(chain, 1, EPOCH_AND_ROUND + 2 + DIGEST_SIZE);
    memcpy(value, slot->value.data, EPOCH_AND_ROUND);
    value[EPOCH_AND_ROUND] = 1;
    value[EPOCH_AND_ROUND + 1] = DIGEST_SIZE;
    digest_sha3_256((mg_bytes){(const uint8_t *)&seed, sizeof seed}, value + EPOCH_AND_ROUND + 2);
    slot->value = (mg_bytes){value, EPOCH_AND_ROUND + 2 + DIGEST_SIZE};
    ap_assume(&chain->context, "randomness comes from the seed %" PRIu64 ", not from a block",
              seed);
}

static void apply_overrides(mg_chain *chain, ap_slot *slot) {
    if (slot->parts.kind == KEY_MODULE) {
        ap_known_module *module;
        HASH_FIND(hh, chain->overrides.modules, slot->key.data, slot->key.size, module);
        if (module) {
            slot->base.exists = true;
            slot->base.value = module->bytecode;
        }
    } else if (chain->overrides.has_features &&
               is_framework_resource(&slot->parts, AP_FRAMEWORK_TAG("\10features\10Features\0"))) {
        slot->base.exists = true;
        slot->base.value = buffer_bytes(&chain->environment.features);
    } else if (!chain->run.options.replay && chain->run.is_user_transaction &&
               is_framework_resource(&slot->parts,
                                     AP_FRAMEWORK_TAG("\12randomness\22PerBlockRandomness\0"))) {
        seed_randomness(chain, &slot->base);
    }
}

static inline ap_slot *find_slot(const ap_change_set *changes, key_kind kind,
                                 const mg_address *address, mg_bytes name, unsigned hash) {
    ap_slot *slot = index_first(&changes->index, hash);
    while (slot && !(slot->parts.kind == kind && address_equal(&slot->parts.address, address) &&
                     bytes_equal(slot->parts.name, name)))
        slot = index_next(&slot->entry);
    return slot;
}

ap_slot *ap_find_slot(const ap_change_set *changes, key_kind kind, const mg_address *address,
                      mg_bytes name) {
    return find_slot(changes, kind, address, name, table_hash_named(address, name));
}

static void read_slot(mg_chain *chain, ap_slot *slot) {
    mg_error error;
    if (!mg_state_read(chain->state, slot->key, &slot->base, &error))
        mv_refuse_error(chain->context.vm, &error);
    slot->stored = slot->base.exists;
    apply_overrides(chain, slot);
    slot->now = slot->saved = slot->base;
}

static inline ap_slot *touch_slot(mg_chain *chain, key_kind kind, const mg_address *address,
                                  mg_bytes name, bool may_be_stored) {
    ap_change_set *changes = &chain->changes;
    unsigned hash = table_hash_named(address, name);
    ap_slot *slot = find_slot(changes, kind, address, name, hash);
    if (slot)
        return slot;
    size_t size = key_size(kind, name);
    slot = ap_take(chain, 1, sizeof *slot + size);
    slot->key = (mg_bytes){(uint8_t *)(slot + 1), size};
    slot->parts = (key_parts){.kind = kind, .address = *address, .name = name};
    key_join(&slot->parts, (uint8_t *)(slot + 1));
    if (may_be_stored)
        read_slot(chain, slot);
    if (!index_add(&changes->index, &chain->run_pool, &slot->entry, hash))
        mv_out_of_memory(chain->context.vm);
    *(changes->last_slot ? &changes->last_slot->next : &changes->slots) = slot;
    return changes->last_slot = slot;
}

ap_slot *ap_slot_at(mg_chain *chain, key_kind kind, const mg_address *address, mg_bytes name) {
    return touch_slot(chain, kind, address, name, true);
}

ap_slot *ap_new_item_slot(mg_chain *chain, const mg_address *handle, mg_bytes key) {
    return touch_slot(chain, KEY_TABLE_ITEM, handle, key, false);
}

ap_slot *ap_slot_of_key(mg_chain *chain) {
    key_parts parts;
    if (chain->key.failed)
        mv_out_of_memory(chain->context.vm);
    if (!key_split(buffer_bytes(&chain->key), &parts))
        mv_refuse(chain->context.vm, MG_ERROR_INTERNAL, "a state key is malformed");
    return ap_slot_at(chain, parts.kind, &parts.address, parts.name);
}

ap_slot *ap_module_slot(mg_chain *chain, const mg_address *address, const char *name) {
    return ap_slot_at(chain, KEY_MODULE, address, text_bytes(name));
}

ap_slot *ap_item_slot(mg_chain *chain, const mg_address *handle, mg_bytes key) {
    return ap_slot_at(chain, KEY_TABLE_ITEM, handle, key);
}

ap_slot *ap_framework_slot(mg_chain *chain, const mg_address *owner, const char *module,
                           const char *name) {
    buffer_clear(&chain->key);
    key_write_framework_resource(&chain->key, owner, module, name);
    return ap_slot_of_key(chain);
}

/* --- Writing --- */

static void start_metadata(mg_chain *chain, mg_slot_metadata *metadata) {
    bool present = !chain->run.is_genesis && ap_has_feature(chain, AP_FEATURE_SLOT_METADATA);
    uint64_t time = present ? ap_read_time(chain) : 0;
    *metadata = (mg_slot_metadata){.present = present, .creation_time_us = time};
}

void ap_slot_set(mg_chain *chain, ap_slot *slot, const mg_bytes *value, ap_billing billing) {
    if (value && !slot->now.exists && !slot->base.exists)
        start_metadata(chain, &slot->now.metadata);
    slot->now.exists = value != NULL;
    slot->now.value = value ? *value : (mg_bytes){0};
    if (billing > slot->billing)
        slot->billing = billing;
    if (!slot->was_set)
        LL_PREPEND2(chain->changes.unsorted, slot, next_set);
    slot->was_set = true;
}

static mg_bytes path_of(const ap_slot *slot) {
    size_t size = slot->parts.billed_size - MG_ADDRESS_SIZE;
    return (mg_bytes){slot->key.data + slot->key.size - size, size};
}

/* A key is a form, an address, a length and a path. The chain's order ignores the length. */
static inline int compare_slots(const ap_slot *a, const ap_slot *b) {
    if (a->key.data[0] != b->key.data[0])
        return a->key.data[0] - b->key.data[0];
    if (!address_equal(&a->parts.address, &b->parts.address))
        return memcmp(&a->parts.address, &b->parts.address, MG_ADDRESS_SIZE);
    mg_bytes left = path_of(a);
    mg_bytes right = path_of(b);
    return left.size && right.size && left.data[0] != right.data[0] ? left.data[0] - right.data[0]
                                                                    : bytes_compare(left, right);
}

/* The list is wanted again after the epilogue, which adds only a few slots to it. */
static void sort_set_slots(ap_change_set *changes) {
    LL_SORT2(changes->unsorted, compare_slots, next_set);
    for (ap_slot **place = &changes->sorted; changes->unsorted; place = &(*place)->next_set) {
        ap_slot *slot = changes->unsorted;
        if (*place && compare_slots(*place, slot) < 0)
            continue;
        changes->unsorted = slot->next_set;
        LL_PREPEND2(*place, slot, next_set);
    }
}

ap_slot **ap_changed_slots(mg_chain *chain, size_t *count) {
    ap_slot **changed = ap_take(chain, chain->changes.index.count, sizeof *changed);
    sort_set_slots(&chain->changes);
    mg_write_kind kind;
    *count = 0;
    for (ap_slot *slot = chain->changes.sorted; slot; slot = slot->next_set)
        if (ap_slot_change(slot, &kind))
            changed[(*count)++] = slot;
    return changed;
}

/* --- Going back --- */

void ap_changes_checkpoint(ap_change_set *changes) {
    for (ap_slot *slot = changes->slots; slot; slot = slot->next) {
        slot->saved = slot->now;
        slot->saved_billing = slot->billing;
    }
    changes->saved_event_count = changes->event_count;
}

void ap_changes_restore(mg_chain *chain) {
    for (ap_slot *slot = chain->changes.slots; slot; slot = slot->next) {
        bool was_published = slot->parts.kind == KEY_MODULE && slot->billing != AP_UNTOUCHED;
        slot->now = slot->saved;
        slot->billing = slot->saved_billing;
        slot->site_rank = 0;
        slot->site = (mg_site){0};
        if (was_published)
            mv_module_changed(chain->context.vm, &slot->names.address, slot->names.name);
    }
    chain->changes.event_count = chain->changes.saved_event_count;
}

void ap_changes_settle(ap_change_set *changes) {
    for (ap_slot *slot = changes->slots; slot; slot = slot->next) {
        slot->prepared |= slot->billing != AP_UNTOUCHED;
        slot->base = slot->now;
        slot->billing = AP_UNTOUCHED;
        slot->site_rank = 0;
    }
    changes->event_count = 0;
    ap_changes_checkpoint(changes);
}

void ap_changes_clear(ap_change_set *changes) {
    *changes =
        (ap_change_set){.events = changes->events, .event_capacity = changes->event_capacity};
}
