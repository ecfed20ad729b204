/* A fullnode's state at one version. A hint costs no round trip of its own: hinted keys, and the
 * imports of the modules read so far, travel with the next read that the cache cannot answer. */
#include "vm/state/node/client.h"

#include "base/arena.h"
#include "base/hex.h"
#include "vm/move/format/module.h"
#include "vm/state/key.h"
#include "vm/state/record.h"
#include "vm/state/slot_map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_BATCH = 8 * HTTP_MAX_PARALLEL,
    /* A module takes two: its address's registry, then itself if no cached copy fits. */
    MAX_ROUNDS = 2,
};

typedef struct node_state {
    node_client *client;
    state_origin origin;
    /* It asks only for what is needed: not for imports, which may never run, and not for package
     * registries, which would pay off only at other versions. */
    bool is_frugal;
    slot_map read;             /* all that was handed out, in that order */
    const slot_entry *scanned; /* the last entry whose imports were hinted */
    slot_map hints;
} node_state;

/* The requests of one round. */
typedef struct batch {
    node_request requests[MAX_BATCH];
    mg_bytes keys[MAX_BATCH];
    size_t count;
    arena pool;
} batch;

static void hint(node_state *state, mg_bytes key) {
    key_parts parts;
    if (!slot_map_find(&state->read, key) && key_split(key, &parts))
        slot_map_enter(&state->hints, key);
}

static void hint_imports(node_state *state, mg_bytes bytecode) {
    mv_rejection failure;
    mv_module *module = mv_read_module(bytecode, &failure);
    buffer key = {0};
    for (size_t i = 0; module && i < module->module_handle_count; i++) {
        const mv_module_id *import = &module->module_handles[i];
        buffer_clear(&key);
        key_write_module(&key, import->address, text_bytes(import->name));
        if (!key.failed)
            hint(state, buffer_bytes(&key));
    }
    buffer_free(&key);
    mv_module_free(module);
}

static void hint_new_imports(node_state *state) {
    const slot_entry *entry = state->scanned ? state->scanned->hh.next : state->read.entries;
    for (; entry; entry = entry->hh.next) {
        if (entry->slot && entry->slot->exists && key_is_module(slot_entry_key(entry)))
            hint_imports(state, entry->slot->value);
        state->scanned = entry;
    }
}

static bool check_value(const node_request *request, mg_error *error) {
    bcs_reader in = bcs_open(request_body(request));
    slot_read(&in);
    return bcs_finish(&in, error);
}

static bool add_request(batch *round, mg_bytes key, uint64_t version, bool is_required,
                        mg_error *error) {
    for (size_t i = 0; i < round->count; i++)
        if (round->requests[i].version == version && bytes_equal(round->keys[i], key))
            return true;
    if (round->count == MAX_BATCH)
        return true;
    char *digits = arena_take(&round->pool, 2 * key.size + 1);
    const char *json =
        digits ? arena_format(&round->pool, "{\"key\":\"0x%s\"}", hex_format(key, digits)) : NULL;
    const uint8_t *copy = arena_copy(&round->pool, key.data, key.size);
    if (!json || !copy)
        return error_memory(error);
    round->keys[round->count] = (mg_bytes){copy, key.size};
    node_request *request = &round->requests[round->count++];
    *request = (node_request){.exchange.json = json,
                              .check = check_value,
                              .version = version,
                              .is_required = is_required};
    request_path(request, "/experimental/state_values/raw?ledger_version=%" PRIu64, version);
    return true;
}

/* Asks for the address's registry at `version`, unless the cache knows it. */
static bool add_registry(node_cache *cache, batch *round, const mg_address *address,
                         uint64_t version, bool *known, mg_error *error) {
    buffer key = {0};
    key_write_registry(&key, address);
    bool done = buffer_check(&key, error) &&
                cache_knows_registry(cache, version, address, known, error) &&
                (*known || add_request(round, buffer_bytes(&key), version, false, error));
    buffer_free(&key);
    return done;
}

/* Adds what it takes to learn `key`. A module of which the cache has a copy from another version
 * is `*deferred` until the registry tells whether that copy fits. */
static bool plan(node_state *state, batch *round, mg_bytes key, bool is_required, bool *deferred,
                 mg_error *error) {
    node_client *client = state->client;
    node_cache *cache = &client->cache;
    uint64_t version = state->origin.ledger_version;
    key_parts parts;
    bool known = true;
    *deferred = false;
    if (!state->is_frugal && key_split(key, &parts) && parts.kind == KEY_MODULE &&
        !add_registry(cache, round, &parts.address, version, &known, error))
        return false;
    /* An equal registry at the horizon settles every version on the way there. */
    if (!known && ((client->horizon > version &&
                    !add_registry(cache, round, &parts.address, client->horizon, &known, error)) ||
                   !cache_has_module(cache, key, deferred, error)))
        return false;
    return *deferred || add_request(round, key, version, is_required, error);
}

static bool plan_hints(node_state *state, batch *round, mg_error *error) {
    if (!state->is_frugal)
        hint_new_imports(state);
    slot_entry *next;
    for (slot_entry *entry = state->hints.entries; entry && round->count < MAX_BATCH;
         entry = next) {
        next = entry->hh.next;
        mg_bytes key = slot_entry_key(entry);
        cache_entry cached;
        bool deferred = false;
        if (!cache_get_value(&state->client->cache, state->origin.ledger_version, key, &cached,
                             error) ||
            (!cached.found && !plan(state, round, key, false, &deferred, error)))
            return false;
        if (!deferred)
            slot_map_remove(&state->hints, entry);
    }
    return true;
}

/* Only a value, or the node's word that there is none, is ever stored. */
static bool store_answers(node_cache *cache, const batch *round, bool modules, mg_error *error) {
    for (size_t i = 0; i < round->count; i++) {
        const node_request *request = &round->requests[i];
        bool is_answered = request->verdict == NODE_FOUND || request->verdict == NODE_ABSENT;
        mg_bytes value = request->verdict == NODE_FOUND ? request_body(request) : (mg_bytes){0};
        if (is_answered && key_is_module(round->keys[i]) == modules &&
            !cache_put_value(cache, request->version, round->keys[i], value, error))
            return false;
    }
    return true;
}

static bool store(node_cache *cache, const batch *round, mg_error *error) {
    return database_begin(cache->db, error) &&
           database_end(cache->db,
                        store_answers(cache, round, false, error) &&
                            store_answers(cache, round, true, error),
                        error);
}

static const mg_state_slot *keep(node_state *state, mg_bytes key, mg_bytes value, mg_error *error) {
    bcs_reader in = bcs_open(value);
    mg_state_slot slot = value.size ? slot_read(&in) : (mg_state_slot){0};
    if (bcs_finish(&in, NULL))
        return slot_map_keep(&state->read, key, &slot, error);
    database_damaged(state->client->cache.db, error);
    return NULL;
}

/* Leaves `*slot` NULL if the key was deferred. */
static bool fetch_round(node_state *state, batch *round, mg_bytes key, bool is_last,
                        const mg_state_slot **slot, mg_error *error) {
    node_client *client = state->client;
    bool deferred = false;
    if ((is_last && !add_request(round, key, state->origin.ledger_version, true, error)) ||
        !plan(state, round, key, true, &deferred, error) || !plan_hints(state, round, error))
        return false;
    bool asked = client_ask(client, round->requests, round->count, error);
    /* What did arrive is kept for the next run, and a cache that is full only costs time. */
    store(&client->cache, round, NULL);
    for (size_t i = 0; asked && i < round->count; i++) {
        const node_request *request = &round->requests[i];
        mg_bytes value = request->verdict == NODE_FOUND ? request_body(request) : (mg_bytes){0};
        if (request->is_required)
            return (*slot = keep(state, key, value, error)) != NULL;
    }
    return asked;
}

static bool fetch(node_state *state, mg_bytes key, bool is_last, const mg_state_slot **slot,
                  mg_error *error) {
    batch *round = calloc(1, sizeof *round);
    if (!round)
        return error_memory(error);
    bool done = fetch_round(state, round, key, is_last, slot, error);
    for (size_t i = 0; i < round->count; i++)
        request_free(&round->requests[i]);
    arena_free(&round->pool);
    free(round);
    return done;
}

static bool load(node_state *state, mg_bytes key, const mg_state_slot **slot, mg_error *error) {
    node_client *client = state->client;
    for (int round = 1; !*slot; round++) {
        cache_entry cached;
        if (!cache_get_value(&client->cache, state->origin.ledger_version, key, &cached, error))
            return false;
        if (cached.found)
            return (*slot = keep(state, key, cached.bytes, error)) != NULL;
        if (client->options.offline)
            return client_refuse_offline("it is", error);
        if (!fetch(state, key, round >= MAX_ROUNDS, slot, error))
            return false;
    }
    return true;
}

static bool node_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    node_state *state = user;
    pthread_mutex_lock(&state->client->lock);
    const mg_state_slot *found = slot_map_get(&state->read, key);
    bool loaded = found || load(state, key, &found, error);
    pthread_mutex_unlock(&state->client->lock);
    if (loaded) {
        *slot = *found;
        return true;
    }
    buffer name = {0};
    key_describe(&name, key);
    error_fill_context(error, "cannot read %.400s at version %" PRIu64, buffer_string(&name),
                       state->origin.ledger_version);
    buffer_free(&name);
    return false;
}

static void node_prefetch(void *user, const mg_bytes *keys, size_t count) {
    node_state *state = user;
    pthread_mutex_lock(&state->client->lock);
    for (size_t i = 0; i < count; i++)
        hint(state, keys[i]);
    pthread_mutex_unlock(&state->client->lock);
}

static void node_close(void *user) {
    node_state *state = user;
    client_release(state->client);
    slot_map_free(&state->read);
    slot_map_free(&state->hints);
    free(state);
}

static mg_state *open_at(node_client *client, uint64_t version, bool is_frugal, mg_error *error) {
    if (!client_check_version(version, error))
        return NULL;
    node_state *state = calloc(1, sizeof *state);
    if (!state) {
        (void)error_memory(error);
        return NULL;
    }
    state->client = client_hold(client);
    state->is_frugal = is_frugal;
    state->origin =
        (state_origin){client, client->where.url, version, client->options.chain_id, {0}};
    memcpy(state->origin.first_block, client->cache.chain.first_block, DIGEST_SIZE);
    char description[sizeof client->where.origin + 64];
    snprintf(description, sizeof description, "fullnode %s at version %" PRIu64,
             client->where.origin, version);
    mg_state_source source = {
        .user = state,
        .description = description,
        .ledger_version = version,
        .read = node_read,
        .prefetch = node_prefetch,
        .close = node_close,
    };
    mg_state *opened = mg_state_open(&source, error);
    if (opened)
        opened->node = &state->origin;
    return opened;
}

/* A ledger that has served nothing and expects nothing is probably used for one replay. */
mg_state *node_state_open_past(node_client *client, uint64_t version, mg_error *error) {
    bool is_frugal = !client->has_served_past && !client->horizon;
    client->has_served_past = true;
    return open_at(client, version, is_frugal, error);
}

mg_state *node_state_open_head(node_client *client, mg_error *error) {
    if (client->options.has_ledger_version)
        return open_at(client, client->options.ledger_version, false, error);
    if (!client_learn_latest(client, error))
        return NULL;
    if (!client->options.offline)
        cache_pin(&client->cache, client->latest, NULL);
    return open_at(client, client->latest, false, error);
}

mg_state *node_state_open(const mg_ledger_options *options, mg_error *error) {
    node_client *client = client_open(options, error);
    mg_state *state = client ? node_state_open_head(client, error) : NULL;
    client_release(client);
    return state;
}

mg_state *mg_state_open_node(const mg_node_options *options, mg_error *error) {
    return node_state_open(&(mg_ledger_options){.node = options}, error);
}
