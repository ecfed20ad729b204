#include "vm/aptos/chain.h"

#include "base/digest.h"
#include "base/hex.h"
#include "vm/move/tag.h"

#include <inttypes.h>
#include <stdlib.h>

/* --- Reading, with the caller's overrides --- */

static bool is_framework_resource(const key_parts *parts, const char *module, const char *name) {
    static const mg_address framework = ADDRESS_OF(1);
    if (parts->kind != KEY_RESOURCE || !address_equal(&parts->address, &framework))
        return false;
    tag_struct tag = tag_split_struct(parts->name);
    return tag_struct_is(&tag, module, name);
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
               is_framework_resource(&slot->parts, "features", "Features")) {
        slot->base.exists = true;
        slot->base.value = buffer_bytes(&chain->environment.features);
    } else if (!chain->run.options.replay && chain->run.is_user_transaction &&
               is_framework_resource(&slot->parts, "randomness", "PerBlockRandomness")) {
        seed_randomness(chain, &slot->base);
    }
}

ap_slot *ap_slot_of_key(mg_chain *chain) {
    mv_vm *vm = chain->context.vm;
    if (chain->key.failed)
        mv_out_of_memory(vm);
    ap_slot *slot;
    unsigned hash;
    HASH_VALUE(chain->key.data, chain->key.size, hash);
    HASH_FIND_BYHASHVALUE(hh, chain->changes.slots, chain->key.data, chain->key.size, hash, slot);
    if (slot)
        return slot;

    slot = ap_take(chain, 1, sizeof *slot);
    slot->key = ap_copy_buffer(chain, &chain->key);
    mg_error error;
    if (!key_split(slot->key, &slot->parts))
        mv_refuse(vm, MG_ERROR_INTERNAL, "a state key is malformed");
    if (!mg_state_read(chain->state, slot->key, &slot->base, &error))
        mv_refuse_error(vm, &error);
    slot->stored = slot->base.exists;
    apply_overrides(chain, slot);
    slot->now = slot->saved = slot->base;
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, chain->changes.slots, slot->key.data, slot->key.size, hash,
                                slot);
    if (!TABLE_ADDED(slot))
        mv_out_of_memory(vm);
    return slot;
}

ap_slot *ap_module_slot(mg_chain *chain, const mg_address *address, const char *name) {
    buffer_clear(&chain->key);
    key_write_module(&chain->key, address, text_bytes(name));
    return ap_slot_of_key(chain);
}

ap_slot *ap_item_slot(mg_chain *chain, const mg_address *handle, mg_bytes key) {
    buffer_clear(&chain->key);
    key_write_table_item(&chain->key, handle, key);
    return ap_slot_of_key(chain);
}

ap_slot *ap_framework_slot(mg_chain *chain, const mg_address *owner, const char *module,
                           const char *name) {
    buffer_clear(&chain->key);
    key_write_framework_resource(&chain->key, owner, module, name);
    return ap_slot_of_key(chain);
}

/* --- Writing --- */

static mg_slot_metadata new_metadata(mg_chain *chain) {
    if (chain->run.is_genesis || !ap_has_feature(chain, AP_FEATURE_SLOT_METADATA))
        return (mg_slot_metadata){0};
    return (mg_slot_metadata){.present = true, .creation_time_us = ap_read_time(chain)};
}

void ap_slot_set(mg_chain *chain, ap_slot *slot, const mg_bytes *value, ap_billing billing) {
    if (value && !slot->now.exists && !slot->base.exists)
        slot->now.metadata = new_metadata(chain);
    slot->now.exists = value != NULL;
    slot->now.value = value ? *value : (mg_bytes){0};
    if (billing > slot->billing)
        slot->billing = billing;
}

bool ap_slot_change(const ap_slot *slot, mg_write_kind *kind) {
    if (slot->billing == AP_UNTOUCHED || (!slot->base.exists && !slot->now.exists))
        return false;
    *kind = !slot->base.exists ? MG_WRITE_CREATE
            : slot->now.exists ? MG_WRITE_MODIFY
                               : MG_WRITE_DELETE;
    return true;
}

static mg_bytes path_of(const ap_slot *slot) {
    size_t size = slot->parts.billed_size - MG_ADDRESS_SIZE;
    return (mg_bytes){slot->key.data + slot->key.size - size, size};
}

/* A key is a kind, an address, a length and a path. The chain's order ignores the length. */
static int compare_slots(const void *left, const void *right) {
    enum {
        HEAD = 1 + MG_ADDRESS_SIZE
    };
    const ap_slot *a = *(ap_slot *const *)left;
    const ap_slot *b = *(ap_slot *const *)right;
    int order = memcmp(a->key.data, b->key.data, HEAD);
    return order ? order : bytes_compare(path_of(a), path_of(b));
}

ap_slot **ap_changed_slots(mg_chain *chain, size_t *count) {
    ap_slot **changed = ap_take(chain, HASH_COUNT(chain->changes.slots), sizeof *changed);
    mg_write_kind kind;
    *count = 0;
    for (ap_slot *slot = chain->changes.slots; slot; slot = slot->hh.next)
        if (ap_slot_change(slot, &kind))
            changed[(*count)++] = slot;
    qsort(changed, *count, sizeof *changed, compare_slots);
    return changed;
}

/* --- Going back --- */

void ap_changes_checkpoint(ap_change_set *changes) {
    for (ap_slot *slot = changes->slots; slot; slot = slot->hh.next) {
        slot->saved = slot->now;
        slot->saved_billing = slot->billing;
    }
    changes->saved_event_count = changes->event_count;
}

void ap_changes_restore(mg_chain *chain) {
    for (ap_slot *slot = chain->changes.slots; slot; slot = slot->hh.next) {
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
    for (ap_slot *slot = changes->slots; slot; slot = slot->hh.next) {
        slot->prepared |= slot->billing != AP_UNTOUCHED;
        slot->base = slot->now;
        slot->billing = AP_UNTOUCHED;
        slot->site_rank = 0;
    }
    changes->event_count = 0;
    ap_changes_checkpoint(changes);
}

void ap_changes_clear(ap_change_set *changes) {
    HASH_CLEAR(hh, changes->slots);
    changes->clock = NULL;
    changes->event_count = changes->saved_event_count = 0;
}
