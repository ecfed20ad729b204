/* Fetching records: one by one, or in pages where a range is expected. */
#include "vm/state/node/history.h"

#include "base/hex.h"
#include "vm/state/history/committed.h"
#include "vm/state/node/judge.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PAGE_SIZE = 100,
    WINDOW_SIZE = HTTP_MAX_PARALLEL - 1, /* one more request brings their places in their blocks */
    SYSTEM_RECORD_START = 16,            /* holds its version and its kind */
    /* A page cannot be read past a record in an unknown encoding. If two pages in a row break off
     * within so many records, it is a common one, and PAGE_PAUSE versions are fetched one by one.
     */
    MIN_PAGE_YIELD = 10,
    PAGE_PAUSE = 1000,
};

bool history_latest(node_client *client, uint64_t *version, mg_error *error) {
    uint64_t last_record = 0;
    if (client->options.offline && !cache_last_record(&client->cache, &last_record, error))
        return false;
    if (!client_learn_latest(client, last_record ? NULL : error) && !last_record)
        return false;
    *version = client->latest > last_record ? client->latest : last_record;
    return true;
}

/* --- Replies --- */

/* TransactionData: a committed transaction, or one that is still pending. */
static bool unwrap(const node_request *request, mg_bytes *record, mg_error *error) {
    bcs_reader in = bcs_open(request_body(request));
    uint8_t form = bcs_read_u8(&in);
    if (form == 1)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "the transaction is still pending, so try again in a moment");
    if (form != 0 || bcs_left(&in) < sizeof(uint64_t))
        bcs_fail(&in, "it is not a transaction in BCS");
    *record = bcs_read_raw(&in, bcs_left(&in));
    return bcs_check(&in, error);
}

static bool check_version(const committed *record, uint64_t version, mg_error *error) {
    return record->version == version ||
           error_set(error, MG_ERROR_FORMAT, "it holds version %" PRIu64, record->version);
}

static bool check_committed(const node_request *request, mg_error *error) {
    return unwrap(request, &(mg_bytes){0}, error);
}

static bool read_single(const node_request *request, mg_bytes *bytes, committed *record,
                        mg_error *error) {
    return unwrap(request, bytes, error) &&
           committed_parse(*bytes, request->find_length, record, error) &&
           check_version(record, request->version, error);
}

static bool check_single(const node_request *request, mg_error *error) {
    return read_single(request, &(mg_bytes){0}, &(committed){0}, error);
}

/* Reads a vector of PersistedAuxiliaryInfo up to item `wanted`. */
static block_place read_place(bcs_reader *in, size_t wanted) {
    block_place place = {0};
    size_t count = bcs_read_count(in);
    for (size_t i = 0; i < count && i <= wanted; i++) {
        uint8_t form = bcs_read_u8(in);
        if (form > 1)
            bcs_fail(in, "auxiliary information is of an unknown kind");
        place.has_index = form == 1;
        place.index = form == 1 ? (uint32_t)bcs_read_uint(in, 4) : 0;
    }
    return wanted < count && !in->problem ? place : (block_place){.is_pending = true};
}

static bool check_places(const node_request *request, mg_error *error) {
    bcs_reader in = bcs_open(request_body(request));
    read_place(&in, SIZE_MAX);
    return bcs_finish(&in, error);
}

/* --- One round of requests --- */

typedef struct window {
    node_client *client;
    uint64_t version; /* the one that is wanted; the others follow it */
    mg_length_finder *find_length;
    node_request requests[1 + WINDOW_SIZE]; /* the places, then a page or single records */
    size_t count;

    bool is_found;
    buffer *out;
    block_place *place;
    bool is_storing; /* a cache that cannot be written only costs time */
} window;

static size_t versions_ahead(const window *round, size_t most) {
    uint64_t end = round->client->range_end;
    uint64_t ahead = end > round->version ? end - round->version : 0;
    return ahead < most ? (size_t)ahead + 1 : most;
}

static void plan_places(window *round, size_t count) {
    round->count = 1;
    round->requests[0] = (node_request){.check = check_places, .version = round->version};
    request_path(&round->requests[0],
                 "/transactions/auxiliary_info?start_version=%" PRIu64 "&limit=%zu", round->version,
                 count);
}

static block_place place_of(const window *round, uint64_t version) {
    const node_request *places = &round->requests[0];
    bcs_reader in = bcs_open(request_body(places));
    return places->verdict == NODE_FOUND
               ? read_place(&in, version - round->version)
               : (block_place){.is_pending = places->verdict != NODE_DECLINED};
}

static void take_record(window *round, mg_bytes bytes, const committed *parsed) {
    cache_record record = {bytes, place_of(round, parsed->version)};
    if (parsed->system_kind)
        record = (cache_record){.bytes = {bytes.data, bytes.size < SYSTEM_RECORD_START
                                                          ? bytes.size
                                                          : SYSTEM_RECORD_START}};
    if (parsed->version == round->version) {
        round->is_found = true;
        buffer_add(round->out, record.bytes.data, record.bytes.size);
        *round->place = record.place;
    }
    node_cache *cache = &round->client->cache;
    round->is_storing =
        round->is_storing &&
        cache_put_record(cache, parsed->version, parsed->system_kind ? (mg_bytes){0} : parsed->hash,
                         &record, NULL) &&
        (!parsed->has_changes || parsed->version == 0 ||
         cache_put_changes(cache, parsed->version, parsed->changes, NULL));
}

static void take_singles(window *round) {
    for (size_t i = 1; i < round->count; i++) {
        mg_bytes bytes;
        committed parsed;
        if (round->requests[i].verdict == NODE_FOUND &&
            read_single(&round->requests[i], &bytes, &parsed, NULL))
            take_record(round, bytes, &parsed);
    }
}

static void take_page(window *round) {
    bcs_reader in = bcs_open(request_body(&round->requests[1]));
    size_t count = bcs_read_count(&in);
    size_t taken = 0;
    for (; taken < count && taken < PAGE_SIZE; taken++) {
        size_t start = in.offset;
        committed parsed;
        if (!committed_read(&in, round->find_length, &parsed, NULL) || !parsed.has_changes ||
            parsed.version != round->version + taken)
            break;
        take_record(round, bcs_read_since(&in, start), &parsed);
    }
    node_client *client = round->client;
    bool is_poor = taken == 0 || (taken < count && taken < MIN_PAGE_YIELD);
    if (is_poor && client->last_page_was_poor)
        client->pages_resume = round->version + PAGE_PAUSE;
    else if (taken < count)
        client->pages_resume = round->version + taken + 1;
    client->last_page_was_poor = is_poor;
}

/* Makes the requests, and has `take` go through the replies. */
static bool ask(window *round, void (*take)(window *), mg_error *error) {
    if (!client_ask(round->client, round->requests, round->count, error))
        return false;
    /* Few transactions depend on their place, so a node that keeps failing here is put up with. */
    client_insist(round->client, &round->requests[0]);
    database *db = round->client->cache.db;
    round->is_storing = database_begin(db, NULL);
    take(round);
    database_end(db, round->is_storing, NULL);
    return true;
}

static void free_requests(window *round) {
    for (size_t i = 0; i < round->count; i++)
        request_free(&round->requests[i]);
}

/* False only if single records would fare no better. */
static bool fetch_page(window *round, mg_error *error) {
    size_t count = versions_ahead(round, PAGE_SIZE);
    plan_places(round, count);
    node_request *page = &round->requests[round->count++];
    *page = (node_request){.version = round->version, .is_required = true};
    request_path(page, "/transactions?start=%" PRIu64 "&limit=%zu", round->version, count);
    bool asked = ask(round, take_page, error);
    const http_reply *reply = &page->exchange.reply;
    bool is_hopeless =
        !asked && (reply->status == HTTP_TOO_MANY_REQUESTS || reply->failure == HTTP_UNREACHABLE);
    if (!asked)
        round->client->pages_resume = round->version + PAGE_PAUSE;
    free_requests(round);
    return !is_hopeless;
}

static bool fetch_singles(window *round, mg_error *error) {
    uint64_t resume = round->client->pages_resume;
    bool resumes_soon = resume > round->version && resume - round->version < WINDOW_SIZE;
    size_t count = versions_ahead(round, resumes_soon ? resume - round->version : WINDOW_SIZE);
    plan_places(round, count);
    for (size_t i = 0; i < count; i++) {
        node_request *request = &round->requests[round->count++];
        *request = (node_request){.check = check_single,
                                  .find_length = round->find_length,
                                  .version = round->version + i,
                                  .is_required = i == 0};
        request_path(request, "/transactions/by_version/%" PRIu64, request->version);
    }
    /* A reply that passed its check reads again, unless memory runs out. */
    bool fetched = ask(round, take_singles, error) && (round->is_found || error_memory(error));
    free_requests(round);
    return fetched;
}

bool history_fetch(node_client *client, uint64_t version, mg_length_finder *find_length,
                   buffer *out, block_place *place, mg_error *error) {
    cache_record cached;
    if (!client_check_version(version, error) ||
        !cache_get_record(&client->cache, version, &cached, error))
        return false;
    if (cached.bytes.size && (!cached.place.is_pending || client->options.offline)) {
        buffer_add(out, cached.bytes.data, cached.bytes.size);
        *place = cached.place;
        return buffer_check(out, error);
    }
    if (client->options.offline)
        return client_refuse_offline("it is", error);
    window round = {.client = client,
                    .version = version,
                    .find_length = find_length,
                    .out = out,
                    .place = place};
    bool takes_page = client->range_end > version && client->pages_resume <= version;
    return (!takes_page || fetch_page(&round, error)) &&
           (round.is_found || fetch_singles(&round, error)) && buffer_check(out, error);
}

bool history_find_hash(node_client *client, mg_bytes hash, uint64_t *version, mg_error *error) {
    bool found;
    if (!cache_find_hash(&client->cache, hash, &found, version, error))
        return false;
    if (found || client->options.offline)
        return found || client_refuse_offline("it is", error);
    char digits[2 * MG_HASH_SIZE + 1];
    node_request request = {.check = check_committed, .is_required = true};
    request_path(&request, "/transactions/by_hash/0x%s", hex_format(hash, digits));
    mg_bytes record;
    found = client_ask(client, &request, 1, error) && unwrap(&request, &record, error);
    if (found) {
        bcs_reader in = bcs_open(record);
        *version = bcs_read_u64(&in);
    }
    request_free(&request);
    return found;
}
