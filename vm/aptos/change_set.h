/* The change set: the slots that one run has touched, on top of the state. Unlike the chain's
 * VMChangeSet, it also holds the slots that were only read. */
#ifndef MOVEGAS_VM_APTOS_CHANGE_SET_H
#define MOVEGAS_VM_APTOS_CHANGE_SET_H

#include "base/hash_index.h"
#include "vm/aptos/context.h"
#include "vm/state/key.h"

#include <movegas/chain.h>

/* A StructTag of the framework as a literal: each name follows its length in octal. */
#define AP_FRAMEWORK_ADDRESS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1"
#define AP_FRAMEWORK_TAG(rest)                                                                     \
    ((mg_bytes){(const uint8_t *)AP_FRAMEWORK_ADDRESS rest, MG_ADDRESS_SIZE + sizeof(rest) - 1})

/* In rising order: a later change never lowers it. */
typedef enum ap_billing {
    AP_UNTOUCHED,
    AP_WRITTEN_FREE, /* an aggregator's delta */
    AP_AGGREGATOR_BILLED,
    AP_BILLED,
} ap_billing;

typedef struct ap_slot {
    index_entry entry;
    struct ap_slot *next;     /* in the order first touched */
    struct ap_slot *next_set; /* of those that have been set */
    bool was_set;
    mg_bytes key;
    key_parts parts;
    bool stored;         /* the state has it */
    bool prepared;       /* it was changed before the transaction began, as by funding */
    mg_state_slot base;  /* when the transaction began */
    mg_state_slot saved; /* at the checkpoint */
    mg_state_slot now;   /* when the running stage began */
    ap_billing billing;
    ap_billing saved_billing;
    bool changed_in_place; /* of a slot that is written: only its delayed fields changed */
    uint32_t group_stage;  /* the last stage that paid for reading this group */

    /* For reports; set when it is written. */
    mg_slot names;
    mg_site site;
    uint8_t site_rank;
} ap_slot;

typedef struct ap_logged_event {
    ap_event event;
    mg_event shown;
    mg_emitted_event report;
} ap_logged_event;

typedef struct ap_change_set {
    ap_slot *slots;
    ap_slot *last_slot;
    hash_index index;
    ap_slot *sorted;         /* those that have been set: these in the order of the chain's keys, */
    ap_slot *unsorted;       /* and these since */
    ap_slot *clock;          /* the slot that holds the time, once it has been read */
    ap_logged_event *events; /* the array outlives the run */
    size_t event_count;
    size_t event_capacity;
    size_t saved_event_count;
} ap_change_set;

/* All of these may throw, unless they say otherwise. */

/* The slot of a key's parts, if the run has touched it. Never throws. */
ap_slot *ap_find_slot(const ap_change_set *changes, key_kind kind, const mg_address *address,
                      mg_bytes name);
/* The same, read from the state if the run has not. */
ap_slot *ap_slot_at(mg_chain *chain, key_kind kind, const mg_address *address, mg_bytes name);
/* The same for the key in `chain->key`. */
ap_slot *ap_slot_of_key(mg_chain *chain);
ap_slot *ap_module_slot(mg_chain *chain, const mg_address *address, const char *name);
ap_slot *ap_item_slot(mg_chain *chain, const mg_address *handle, mg_bytes key);
/* The same for an item that the state is known to lack. */
ap_slot *ap_new_item_slot(mg_chain *chain, const mg_address *handle, mg_bytes key);
/* The resource 0x1::MODULE::NAME. */
ap_slot *ap_framework_slot(mg_chain *chain, const mg_address *owner, const char *module,
                           const char *name);

/* Sets the slot's value, which must last for the run; NULL deletes it. */
void ap_slot_set(mg_chain *chain, ap_slot *slot, const mg_bytes *value, ap_billing billing);

/* False if the transaction leaves the slot alone. Never throws. */
static inline bool ap_slot_change(const ap_slot *slot, mg_write_kind *kind) {
    if (slot->billing == AP_UNTOUCHED || (!slot->base.exists && !slot->now.exists))
        return false;
    *kind = !slot->base.exists ? MG_WRITE_CREATE
            : slot->now.exists ? MG_WRITE_MODIFY
                               : MG_WRITE_DELETE;
    return true;
}

/* The slots that it changes, in the order of the chain's keys, in the run's pool. */
ap_slot **ap_changed_slots(mg_chain *chain, size_t *count);

/* Returns to the checkpoint, and takes from the VM the modules published since. */
void ap_changes_restore(mg_chain *chain);

/* None of these throws. */
void ap_changes_checkpoint(ap_change_set *changes);
/* Makes the changes so far the ground on which the transaction starts, and drops their events. */
void ap_changes_settle(ap_change_set *changes);
void ap_changes_clear(ap_change_set *changes);

/* --- Resource groups: a slot that maps struct tags to values --- */

/* False if the group lacks the member. */
bool ap_group_find(mg_chain *chain, const ap_slot *group, mg_bytes tag, mg_bytes *value);
/* Sets a member, or removes it if `value` is NULL. The last one takes the slot with it. */
void ap_group_set(mg_chain *chain, ap_slot *group, mg_bytes tag, const mg_bytes *value);

#endif
