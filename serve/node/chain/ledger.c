#include "serve/node/chain/ledger.h"

#include <movegas/replay.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    LOCAL_CHAIN_ID = 4,
    /* An inspector keeps every type that it was asked for, so it is replaced now and then. */
    MAX_INSPECTOR_USES = 10000,
};

/* --- States --- */

typedef struct view {
    ledger *owner;
    bool is_head;
    uint64_t version;
    arena pool; /* of the slots that were read, unless it is the head */
} view;

static bool view_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    view *self = user;
    return journal_read(&self->owner->history, key, self->version,
                        self->is_head ? NULL : &self->pool, slot, error);
}

static void view_prefetch(void *user, const mg_bytes *keys, size_t count) {
    const journal *history = &((view *)user)->owner->history;
    for (size_t i = 0; i < count; i++)
        if (index_find(history->slots, keys[i]))
            return; /* the base has been asked for these before, or need not be */
    mg_state_prefetch(history->base, keys, count);
}

static bool view_commit(void *user, const mg_commit *commit, mg_error *error) {
    ledger *owner = ((view *)user)->owner;
    step next;
    if (owner->next)
        next = *owner->next;
    else if (!step_from_commit(commit, &owner->scratch, &next, error))
        return false;
    return ledger_complete(owner, &next, error) && journal_append(&owner->history, &next, error);
}

static void view_close(void *user) {
    view *self = user;
    arena_free(&self->pool);
    free(self);
}

static mg_state *open_view(ledger *owner, uint64_t version, bool is_head, mg_error *error) {
    view *self = malloc(sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    *self = (view){.owner = owner, .is_head = is_head, .version = version};
    mg_state_info base = mg_state_describe(owner->history.base);
    return mg_state_open(&(mg_state_source){.user = self,
                                            .description = base.description,
                                            .ledger_version = version,
                                            .read = view_read,
                                            .prefetch = base.remote ? view_prefetch : NULL,
                                            .commit = is_head ? view_commit : NULL,
                                            .close = view_close},
                         error);
}

mg_state *ledger_state_at(ledger *self, uint64_t version, mg_error *error) {
    return open_view(self, version, false, error);
}

/* Opens `*chain` over the state, or moves it there. */
static bool place_chain(ledger *self, mg_chain **chain, mg_state *state, mg_error *error) {
    if (*chain)
        return mg_chain_set_state(*chain, state, error);
    *chain = mg_chain_open(state, &self->chain_options, error);
    if (!*chain)
        return false;
    mg_chain_set_cancel(*chain, self->cancel);
    mg_chain_set_network(*chain, self->network);
    return true;
}

mg_chain *ledger_chain_over(ledger *self, mg_state *past, mg_error *error) {
    return place_chain(self, &self->past_chain, past, error) ? self->past_chain : NULL;
}

static void close_inspector(ledger *self) {
    mg_inspector_close(self->inspector);
    self->inspector = NULL;
    self->inspector_uses = 0;
}

void ledger_age_inspector(ledger *self) {
    if (++self->inspector_uses > MAX_INSPECTOR_USES)
        close_inspector(self);
}

mg_inspector *ledger_inspector(ledger *self, mg_error *error) {
    if (!self->inspector)
        self->inspector = mg_inspector_open(self->head, error);
    return self->inspector;
}

/* A state cannot go back, so a new head takes the place of one that is ahead of the journal. */
static bool renew_head(ledger *self, mg_error *error) {
    mg_state *head = open_view(self, self->history.latest, true, error);
    if (!head || !place_chain(self, &self->chain, head, error)) {
        mg_state_close(head);
        return false;
    }
    close_inspector(self);
    mg_state_close(self->head);
    self->head = head;
    return true;
}

/* --- Steps --- */

bool ledger_append(ledger *self, const step *next, mg_error *error) {
    mg_commit commit;
    self->next = next;
    bool appended = step_to_commit(next, false, &self->scratch, &commit, error) &&
                    mg_state_commit(self->head, &commit, error);
    self->next = NULL;
    arena_reset(&self->scratch);
    return appended;
}

static bool pass_to_session(ledger *self, mg_error *error) {
    for (; self->session && self->settled < self->history.latest; self->settled++) {
        step next;
        mg_commit commit;
        arena_reset(&self->scratch);
        if (!journal_step(&self->history, self->settled + 1, &self->scratch, &next, error) ||
            !step_to_commit(&next, true, &self->scratch, &commit, error) ||
            !mg_state_commit(self->session, &commit, error))
            return false;
    }
    self->settled = self->history.latest;
    return true;
}

static bool drop_unsettled(ledger *self, mg_error *error) {
    return self->history.latest == self->settled ||
           (journal_truncate(&self->history, self->settled, error) && renew_head(self, error));
}

bool ledger_settle(ledger *self, bool keep, mg_error *error) {
    bool kept = keep && pass_to_session(self, error);
    if (!kept)
        drop_unsettled(self, NULL);
    arena_reset(&self->scratch);
    return kept;
}

bool ledger_revert(ledger *self, uint64_t version, mg_error *error) {
    if (self->session && !mg_session_truncate(self->session, version, error))
        return false;
    self->settled = version;
    self->salt = wall_time();
    return drop_unsettled(self, error);
}

/* --- Opening --- */

static bool step_from_record(ledger *self, const mg_record *record, step *next, mg_error *error) {
    mg_event *events = arena_new(&self->scratch, mg_event, record->event_count);
    if (!events)
        return error_memory(error);
    if (!step_from_commit(&record->commit, &self->scratch, next, error))
        return false;
    for (size_t i = 0; i < record->event_count; i++) {
        const mg_record_event *event = &record->events[i];
        events[i] = (mg_event){.type_tag = event->type_tag,
                               .data = event->data,
                               .key = event->key,
                               .sequence_number = event->sequence_number};
    }
    next->outcome.events = events;
    next->outcome.event_count = record->event_count;
    if (next->kind != STEP_USER)
        return true;
    mg_transaction *transaction = mg_transaction_decode(next->transaction, NULL, error);
    if (!transaction)
        return false;
    step_take_terms(next, transaction);
    mg_transaction_free(transaction);
    return true;
}

static bool load_session(ledger *self, mg_ledger *session, mg_error *error) {
    self->session = mg_ledger_head(session, error);
    if (!self->session)
        return false;
    uint64_t latest = mg_state_describe(self->session).ledger_version;
    while (self->history.latest < latest) {
        uint64_t version = self->history.latest + 1;
        mg_record *record = mg_ledger_record(session, version, mg_transaction_length, error);
        step next;
        bool loaded = record && step_from_record(self, record, &next, error) &&
                      ledger_complete(self, &next, error) &&
                      journal_append(&self->history, &next, error);
        mg_record_free(record);
        arena_reset(&self->scratch);
        if (!loaded)
            return error_context(error, "version %" PRIu64 " of the session", version);
    }
    return mg_session_expect_commits(self->session, error);
}

static mg_state *open_base(ledger *self, const mg_localnet_options *options, mg_error *error) {
    if (options->session)
        self->own_base =
            mg_ledger_state(options->session, mg_ledger_first(options->session), error);
    else if (options->state)
        return options->state;
    else
        self->own_base = mg_state_open_builtin(error);
    return self->own_base;
}

bool ledger_open(ledger *self, const mg_localnet_options *options, mg_error *error) {
    if (options->chain)
        self->chain_options = *options->chain;
    self->chain_id = options->chain_id ? options->chain_id : LOCAL_CHAIN_ID;
    self->salt = wall_time();
    self->cancel = mg_cancel_new(error);
    mg_state *base = self->cancel ? open_base(self, options, error) : NULL;
    step origin;
    if (!base || !ledger_origin(self, base, &origin, error) ||
        !journal_open(&self->history, base, &origin, error) ||
        (options->session && !load_session(self, options->session, error)) ||
        !renew_head(self, error))
        return false;
    self->settled = self->history.latest;
    uint64_t wall = wall_time();
    self->clock.lead = self->history.time > wall ? self->history.time - wall : 0;
    /* The first block brings the chain id and the time of day. */
    return ledger_settle(self, ledger_begin_block(self, ledger_now(self), error), error);
}

void ledger_close(ledger *self) {
    close_inspector(self);
    mg_chain_close(self->past_chain);
    mg_chain_close(self->chain);
    mg_cancel_free(self->cancel);
    mg_state_close(self->head);
    journal_close(&self->history);
    mg_state_close(self->session);
    mg_state_close(self->own_base);
    arena_free(&self->keys);
    arena_free(&self->scratch);
}
