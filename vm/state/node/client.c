/* Opening a fullnode, and telling whether the cache holds its history. */
#include "vm/state/node/client.h"

#include "base/bcs.h"
#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    DEFAULT_TIMEOUT_MS = 30000,
    DEFAULT_ATTEMPTS = 5,
    DEFAULT_BACKOFF_MS = 250,
    /* How long the cache of a network that may be reset is used without asking the node. */
    TRUST_SECONDS = 300,
};

enum {
    APTOS_MAINNET = 1,
    LOCAL_NETWORK = 4,
    MOVEMENT_MAINNET = 126,
};

/* Any other network may be reset, as Aptos's testnet has been. */
static bool is_permanent(uint8_t chain_id) {
    return chain_id == APTOS_MAINNET || chain_id == MOVEMENT_MAINNET;
}

typedef struct ledger_info {
    uint64_t chain_id;
    uint64_t version;
} ledger_info;

/* The reply is BCS, or JSON from a gateway that ignores what we accept. */
static bool read_ledger_info(mg_bytes body, ledger_info *info, mg_error *error) {
    json_t *json = json_parse(body, NULL);
    bool read = json_read_u64(json_object_get(json, "chain_id"), &info->chain_id) &&
                json_read_u64(json_object_get(json, "ledger_version"), &info->version);
    json_decref(json);
    if (!read) {
        /* The API writes these numbers as decimal text, even in BCS. */
        bcs_reader in = bcs_open(body);
        uint64_t epoch;
        info->chain_id = bcs_read_u8(&in);
        read = decimal_read_u64(bcs_read_bytes(&in), &epoch) &&
               decimal_read_u64(bcs_read_bytes(&in), &info->version);
    }
    return (read && info->chain_id > 0 && info->chain_id <= UINT8_MAX &&
            info->version < INT64_MAX) ||
           error_set(error, MG_ERROR_FORMAT, "it is not ledger information");
}

/* Every reply of a node carries the same figures in its headers. */
static bool ledger_info_of(const node_request *request, ledger_info *info, mg_error *error) {
    const http_reply *reply = &request->exchange.reply;
    *info = (ledger_info){reply->chain_id.value, reply->ledger_version.value};
    return (reply->chain_id.present && reply->ledger_version.present && info->chain_id > 0 &&
            info->chain_id <= UINT8_MAX && info->version < INT64_MAX) ||
           read_ledger_info(request_body(request), info, error);
}

static bool check_ledger_info(const node_request *request, mg_error *error) {
    ledger_info info;
    return ledger_info_of(request, &info, error);
}

/* A local network keeps its chain id when it is reset, but its first block differs. Where the node
 * will not show that block, the chain id has to do. */
static void hash_first_block(node_client *client, uint8_t chain_id, node_request *request,
                             uint8_t first_block[DIGEST_SIZE]) {
    client_insist(client, request);
    /* The history of a local fork of another network begins after the version that it forked. */
    uint64_t oldest = request->exchange.reply.oldest_version.value;
    if (request->verdict == NODE_DECLINED && chain_id == LOCAL_NETWORK && oldest > 0) {
        request->version = oldest + 1;
        request->verdict = NODE_UNASKED;
        request_path(request, "/transactions/by_version/%" PRIu64, request->version);
        client_insist(client, request);
    }
    if (request->verdict == NODE_FOUND)
        digest_sha3_256(request_body(request), first_block);
}

/* A cache that turns out to be read-only or full gives way to a private one. */
static bool note_chain(node_client *client, uint8_t chain_id,
                       const uint8_t first_block[DIGEST_SIZE], mg_error *error) {
    node_cache *cache = &client->cache;
    uint64_t now = (uint64_t)time(NULL);
    mg_error cause;
    if (cache_confirm(cache, chain_id, first_block, now, &cause))
        return true;
    if (cause.code != MG_ERROR_IO)
        return error_copy(error, &cause);
    node_cache private_cache;
    if (!cache_open(&private_cache, NULL, false, client->where.url, error) ||
        !cache_confirm(&private_cache, chain_id, first_block, now, error)) {
        database_close(private_cache.db);
        return false;
    }
    database_close(cache->db);
    private_cache.has_served = cache->has_served;
    *cache = private_cache;
    return true;
}

static bool confirm_chain(node_client *client, node_request requests[2], mg_error *error) {
    uint8_t expected = client->options.chain_id;
    bool may_be_reset = !is_permanent(expected ? expected : client->cache.chain.chain_id);
    ledger_info info;
    if (!client_ask(client, requests, may_be_reset ? 2 : 1, error) ||
        !ledger_info_of(&requests[0], &info, error))
        return false;
    if (expected && info.chain_id != expected)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the fullnode at %s has chain id %" PRIu64 ", not %u: check the URL",
                         client->where.origin, info.chain_id, expected);
    uint8_t chain_id = (uint8_t)info.chain_id;
    uint8_t first_block[DIGEST_SIZE] = {0};
    if (!is_permanent(chain_id))
        hash_first_block(client, chain_id, &requests[1], first_block);
    if (!note_chain(client, chain_id, first_block, error))
        return false;
    client->options.chain_id = chain_id;
    client->latest = info.version;
    client->has_latest = true;
    return true;
}

static bool ask_node(node_client *client, mg_error *error) {
    bool trusted = client->trusts_cache;
    cache_chain before = client->cache.chain;
    client->trusts_cache = false;
    node_request requests[2] = {
        {.exchange.path = "/", .check = check_ledger_info, .is_required = true},
        {.exchange.path = "/transactions/by_version/1", .version = 1},
    };
    bool confirmed = confirm_chain(client, requests, error);
    request_free(&requests[0]);
    request_free(&requests[1]);
    client->trusts_cache = trusted && !confirmed;
    if (confirmed && trusted && client->cache.has_served &&
        first_blocks_conflict(before.first_block, client->cache.chain.first_block))
        return error_set(error, MG_ERROR_IO,
                         "the network at %s was reset, and its cache is now dropped: run it again",
                         client->where.origin);
    return confirmed;
}

bool client_verify_cache(node_client *client, mg_error *error) {
    return !client->trusts_cache || ask_node(client, error);
}

bool client_learn_latest(node_client *client, mg_error *error) {
    if (!client->options.offline)
        return client->has_latest || ask_node(client, error);
    client->latest = client->cache.chain.pinned;
    return client->cache.chain.has_pinned ||
           error_because(error, MG_CAUSE_NO_LATEST_VERSION, MG_ERROR_NOT_FOUND,
                         "offline, and the cache does not know the latest version at %s",
                         client->where.origin);
}

bool client_check_version(uint64_t version, mg_error *error) {
    return version < INT64_MAX ||
           error_set(error, MG_ERROR_NOT_FOUND, "no chain has reached version %" PRIu64, version);
}

static bool identify_chain(node_client *client, mg_error *error) {
    const cache_chain *known = &client->cache.chain;
    uint8_t expected = client->options.chain_id;
    bool fits = known->row && (!expected || known->chain_id == expected);
    bool is_fresh =
        is_permanent(known->chain_id) || (uint64_t)time(NULL) - known->checked_at < TRUST_SECONDS;
    if (!client->options.offline && (!fits || !is_fresh))
        return ask_node(client, error);
    if (!fits)
        client->cache.chain = (cache_chain){0}; /* nothing is found, so each read names its key */
    else
        client->options.chain_id = known->chain_id;
    client->trusts_cache = !is_permanent(known->chain_id);
    return true;
}

/* A URL's path is the API's root. Release 0.1 added "/v1" to it, so that is tried next. */
static bool find_root(node_client *client, mg_error *error) {
    mg_error first = {0};
    bool identified = identify_chain(client, &first);
    bool is_elsewhere = identified
                            ? !client->cache.chain.row
                            : first.code == MG_ERROR_NOT_FOUND || first.code == MG_ERROR_FORMAT;
    if (!is_elsewhere || !client->where.may_lack_v1)
        return identified || error_copy(error, &first);
    endpoint_add_v1(&client->where);
    return cache_choose_url(&client->cache, client->where.url, error) &&
           identify_chain(client, error);
}

static bool set_up(node_client *client, const mg_node_options *given, mg_error *error) {
    if (!endpoint_parse(given->url, given->api_key, &client->where, error))
        return false;
    mg_node_options *options = &client->options;
    *options = *given;
    options->url = client->where.url;
    options->api_key = *client->where.api_key ? client->where.api_key : NULL;
    options->cache_folder = NULL;
    options->chain_id = given->chain_id ? given->chain_id : client->where.chain_id;
    options->timeout_ms = given->timeout_ms ? given->timeout_ms : DEFAULT_TIMEOUT_MS;
    options->max_attempts = given->max_attempts ? given->max_attempts : DEFAULT_ATTEMPTS;
    options->backoff_ms = given->backoff_ms ? given->backoff_ms : DEFAULT_BACKOFF_MS;
    return cache_open(&client->cache, given->cache_folder, !given->no_cache, options->url, error);
}

node_client *client_open(const mg_ledger_options *options, mg_error *error) {
    node_client *client = calloc(1, sizeof *client);
    if (!client || pthread_mutex_init(&client->lock, NULL) != 0) {
        free(client);
        (void)error_memory(error);
        return NULL;
    }
    atomic_init(&client->holders, 1);
    client->waiting = (mg_ledger_options){.max_wait_seconds = options->max_wait_seconds,
                                          .on_wait = options->on_wait,
                                          .user = options->user};
    if (set_up(client, options->node, error) && find_root(client, error))
        return client;
    client_release(client);
    return NULL;
}

node_client *client_hold(node_client *client) {
    atomic_fetch_add(&client->holders, 1);
    return client;
}

void client_release(node_client *client) {
    if (!client || atomic_fetch_sub(&client->holders, 1) != 1)
        return;
    http_close(client->http);
    database_close(client->cache.db);
    pthread_mutex_destroy(&client->lock);
    free(client);
}
