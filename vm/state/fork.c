/* Changes kept in memory over another state, with snapshots. */
#include "vm/state/key.h"
#include "vm/state/record.h"
#include "vm/state/slot_map.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <stdlib.h>

/* Swapping `slot` with the entry's applies a write, and swapping again undoes it. */
typedef struct swap {
    slot_entry *entry;
    mg_state_slot *slot;
} swap;

typedef struct mark {
    mg_snapshot id;
    size_t journal_size;
    uint64_t ledger_version;
} mark;

typedef struct overlay {
    mg_state *base;
    slot_map slots;
    swap *journal; /* since the oldest snapshot */
    size_t journal_size, journal_capacity;
    mark *marks;
    size_t mark_count, mark_capacity;
    mg_snapshot last_id;
} overlay;

static bool overlay_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    overlay *fork = user;
    const mg_state_slot *own = slot_map_get(&fork->slots, key);
    if (own)
        *slot = *own;
    return own || !fork->base || mg_state_read(fork->base, key, slot, error);
}

static bool overlay_each(void *user, mg_slot_visitor *visit, void *visit_context, mg_error *error) {
    overlay *fork = user;
    for (slot_entry *entry = fork->slots.entries; entry; entry = entry->hh.next)
        if (entry->slot && !visit(visit_context, slot_entry_key(entry), entry->slot, error))
            return false;
    return true;
}

static void apply(swap *change) {
    mg_state_slot *old = change->entry->slot;
    change->entry->slot = change->slot;
    change->slot = old;
}

static void undo_to(overlay *fork, size_t journal_size) {
    while (fork->journal_size > journal_size) {
        swap *change = &fork->journal[--fork->journal_size];
        apply(change);
        free(change->slot);
        if (!change->entry->slot)
            slot_map_remove(&fork->slots, change->entry);
    }
}

static void forget_journal(overlay *fork) {
    while (fork->journal_size > 0)
        free(fork->journal[--fork->journal_size].slot);
}

/* Replaced values are freed last, since the commit's own bytes may lie in them. */
static bool overlay_commit(void *user, const mg_commit *commit, mg_error *error) {
    overlay *fork = user;
    size_t start = fork->journal_size;
    if (!ARRAY_RESERVE(fork->journal, fork->journal_capacity, start + commit->write_count))
        return error_memory(error);
    for (size_t i = 0; i < commit->write_count; i++) {
        mg_state_slot result = change_result(&commit->writes[i]);
        swap change = {.slot = slot_copy(&result)};
        change.entry = change.slot ? slot_map_enter(&fork->slots, commit->writes[i].key) : NULL;
        if (!change.entry) {
            free(change.slot);
            undo_to(fork, start);
            return error_memory(error);
        }
        apply(&change);
        fork->journal[fork->journal_size++] = change;
    }
    if (fork->mark_count == 0)
        forget_journal(fork);
    return true;
}

static void overlay_close(void *user) {
    overlay *fork = user;
    forget_journal(fork);
    slot_map_free(&fork->slots);
    free(fork->journal);
    free(fork->marks);
    free(fork);
}

mg_state *mg_state_fork(mg_state *base, mg_error *error) {
    overlay *fork = calloc(1, sizeof *fork);
    if (!fork) {
        (void)error_memory(error);
        return NULL;
    }
    fork->base = base;
    mg_state_source source = {
        .user = fork,
        .description = base ? base->source.description : "state in memory",
        .ledger_version = base ? base->source.ledger_version : 0,
        .read = overlay_read,
        .each = overlay_each,
        .commit = overlay_commit,
        .close = overlay_close,
    };
    return state_open_layer(&source, base, error);
}

static overlay *overlay_of(mg_state *state, mg_error *error) {
    if (state->source.read == overlay_read)
        return state->source.user;
    error_fill(error, MG_ERROR_ARGUMENT, "only a fork has snapshots, and %s is not one",
               state->source.description);
    return NULL;
}

bool mg_state_snapshot(mg_state *state, mg_snapshot *snapshot, mg_error *error) {
    overlay *fork = overlay_of(state, error);
    if (!fork)
        return false;
    if (!ARRAY_RESERVE(fork->marks, fork->mark_capacity, fork->mark_count + 1))
        return error_memory(error);
    *snapshot = ++fork->last_id;
    fork->marks[fork->mark_count++] =
        (mark){*snapshot, fork->journal_size, state->source.ledger_version};
    return true;
}

/* Makes `snapshot` the newest one, if it is live. */
static overlay *end_later_snapshots(mg_state *state, mg_snapshot snapshot, mg_error *error) {
    overlay *fork = overlay_of(state, error);
    if (!fork)
        return NULL;
    for (size_t count = fork->mark_count; count > 0; count--) {
        if (fork->marks[count - 1].id == snapshot) {
            fork->mark_count = count;
            return fork;
        }
    }
    error_fill(error, MG_ERROR_ARGUMENT, "snapshot %" PRIu64 " has ended, or was never taken",
               snapshot);
    return NULL;
}

bool mg_state_rollback(mg_state *state, mg_snapshot snapshot, mg_error *error) {
    overlay *fork = end_later_snapshots(state, snapshot, error);
    if (!fork)
        return false;
    const mark *target = &fork->marks[fork->mark_count - 1];
    bool changes_code = false;
    for (size_t i = target->journal_size; i < fork->journal_size; i++)
        changes_code |= key_is_module(slot_entry_key(fork->journal[i].entry));
    state->revision += fork->journal_size > target->journal_size;
    state->code_revision += changes_code;
    state->source.ledger_version = target->ledger_version;
    undo_to(fork, target->journal_size);
    return true;
}

bool mg_state_release(mg_state *state, mg_snapshot snapshot, mg_error *error) {
    overlay *fork = end_later_snapshots(state, snapshot, error);
    if (!fork)
        return false;
    if (--fork->mark_count == 0)
        forget_journal(fork);
    return true;
}
