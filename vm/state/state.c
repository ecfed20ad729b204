#include "vm/state/state.h"

#include "base/hex.h"
#include "vm/state/key.h"
#include "vm/state/slot_map.h"

#include <stdlib.h>

static mg_state *refuse(const mg_state_source *source) {
    if (source->close)
        source->close(source->user);
    return NULL;
}

mg_state *mg_state_open(const mg_state_source *source, mg_error *error) {
    if (!source->read) {
        error_fill(error, MG_ERROR_ARGUMENT, "a state source needs a `read` callback");
        return refuse(source);
    }
    const char *description = source->description ? source->description : "custom state";
    size_t size = strlen(description) + 1;
    mg_state *state = calloc(1, sizeof *state + size);
    if (!state) {
        (void)error_memory(error);
        return refuse(source);
    }
    state->source = *source;
    state->source.description = memcpy(state + 1, description, size);
    state->remote = source->prefetch != NULL;
    state->modules = MV_MODULE_CACHE_INIT;
    atomic_init(&state->holders, 1);
    return state;
}

mg_state *state_open_layer(const mg_state_source *source, mg_state *base, mg_error *error) {
    if (base && base->depth >= STATE_MAX_LAYERS) {
        error_fill(error, MG_ERROR_LIMIT, "forks of a state nest at most %d deep",
                   STATE_MAX_LAYERS);
        return refuse(source);
    }
    mg_state *state = mg_state_open(source, error);
    if (state && base) {
        state->base = state_hold(base);
        state->depth = base->depth + 1;
        state->remote = base->remote;
    }
    return state;
}

mg_state *state_hold(mg_state *state) {
    atomic_fetch_add(&state->holders, 1);
    return state;
}

void mg_state_close(mg_state *state) {
    while (state && atomic_fetch_sub(&state->holders, 1) == 1) {
        mg_state *base = state->base;
        if (state->source.close)
            state->source.close(state->source.user);
        mv_module_cache_free(&state->modules);
        free(state);
        state = base;
    }
}

bool mg_state_read(mg_state *state, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    mg_error ignored;
    *slot = (mg_state_slot){0};
    return state->source.read(state->source.user, key, slot, error ? error : &ignored);
}

void mg_state_prefetch(mg_state *state, const mg_bytes *keys, size_t count) {
    while (state && !state->source.prefetch)
        state = state->base;
    if (state && count)
        state->source.prefetch(state->source.user, keys, count);
}

mg_state_info mg_state_describe(const mg_state *state) {
    return (mg_state_info){
        .description = state->source.description,
        .ledger_version = state->source.ledger_version,
        .remote = state->remote,
        .writable = state->source.commit != NULL,
        .keeps_history = state->source.keeps_history,
    };
}

bool mg_state_chain_id(mg_state *state, uint8_t *chain_id, mg_error *error) {
    const mg_address framework = ADDRESS_OF(1);
    buffer key = {0};
    key_write_framework_resource(&key, &framework, "chain_id", "ChainId");
    mg_state_slot slot;
    bool read = buffer_check(&key, error) && mg_state_read(state, buffer_bytes(&key), &slot, error);
    buffer_free(&key);
    if (!read)
        return false;
    if (slot.value.size != 1)
        return error_set(error, MG_ERROR_FORMAT, "%s has no 0x1::chain_id::ChainId",
                         state->source.description);
    *chain_id = slot.value.data[0];
    return true;
}

bool mg_state_commit(mg_state *state, const mg_commit *commit, mg_error *error) {
    mg_error ignored;
    if (!state->source.commit)
        return error_set(error, MG_ERROR_ARGUMENT, "%s is read-only: fork it to make changes",
                         state->source.description);
    bool changes_code = false;
    for (size_t i = 0; i < commit->write_count; i++) {
        key_parts parts;
        if (!key_split(commit->writes[i].key, &parts))
            return error_set(error, MG_ERROR_ARGUMENT, "write %zu has no valid state key", i);
        changes_code |= parts.kind == KEY_MODULE;
    }
    if (!state->source.commit(state->source.user, commit, error ? error : &ignored))
        return false;
    state->source.ledger_version++;
    state->revision++;
    state->code_revision += changes_code;
    return true;
}

uint64_t mg_state_revision(const mg_state *state) {
    return state->revision;
}

uint64_t mg_state_code_revision(const mg_state *state) {
    return state->code_revision;
}

bool first_blocks_conflict(const uint8_t *a, const uint8_t *b) {
    static const uint8_t unknown[MG_HASH_SIZE];
    return memcmp(a, unknown, sizeof unknown) != 0 && memcmp(b, unknown, sizeof unknown) != 0 &&
           memcmp(a, b, sizeof unknown) != 0;
}

mv_module_cache *state_module_cache(mg_state *state) {
    while (state->base)
        state = state->base;
    return &state->modules;
}

const state_origin *state_node(const mg_state *state) {
    while (state->base)
        state = state->base;
    return state->node;
}

/* A listing goes through the layers from the top, and skips a key that a higher layer has. */
typedef struct listing {
    mg_slot_visitor *visit;
    void *user;
    mg_bytes prefix;
    bool with_deleted;
    bool more_layers;
    slot_map seen;
} listing;

static bool list_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    listing *list = user;
    if (key.size < list->prefix.size ||
        !bytes_equal((mg_bytes){key.data, list->prefix.size}, list->prefix) ||
        slot_map_find(&list->seen, key))
        return true;
    if (list->more_layers && !slot_map_enter(&list->seen, key))
        return error_memory(error);
    return (!slot->exists && !list->with_deleted) || list->visit(list->user, key, slot, error);
}

bool state_refuse_listing(const mg_state *state, mg_error *error) {
    return error_set(error, MG_ERROR_UNSUPPORTED, "the slots of %s cannot be listed",
                     state->source.description);
}

static bool list_layers(mg_state *state, listing list, mg_error *error) {
    mg_error ignored;
    error = error ? error : &ignored;
    bool done = true;
    for (; done && state && !state->node; state = state->base) {
        list.more_layers = state->base != NULL;
        void *source = state->source.user;
        if (list.prefix.size && state->each_with_prefix)
            done = state->each_with_prefix(source, list.prefix, list_slot, &list, error);
        else if (state->source.each)
            done = state->source.each(source, list_slot, &list, error);
        else
            done = state_refuse_listing(state, error);
    }
    slot_map_free(&list.seen);
    return done;
}

bool state_each_local(mg_state *state, mg_bytes prefix, mg_slot_visitor *visit, void *user,
                      mg_error *error) {
    listing list = {.visit = visit, .user = user, .prefix = prefix, .with_deleted = true};
    return list_layers(state, list, error);
}

bool mg_state_each(mg_state *state, mg_slot_visitor *visit, void *user, mg_error *error) {
    if (state_node(state))
        return error_set(error, MG_ERROR_UNSUPPORTED, "the slots of a fullnode cannot be listed");
    return list_layers(state, (listing){.visit = visit, .user = user}, error);
}
