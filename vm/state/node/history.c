#include "vm/state/node/history.h"

#include "base/hex.h"
#include "vm/state/committed.h"

#include <inttypes.h>
#include <movegas/transaction.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PAGE_SIZE = 100,
    READ_AHEAD = HTTP_MAX_PARALLEL - 1, /* one more request brings their places in their blocks */
    SYSTEM_RECORD_START = 16,           /* holds its version and its kind */
};

static bool refuse_offline(const char *what, mg_error *error) {
    return error_because(error, MG_CAUSE_NOT_CACHED, MG_ERROR_NOT_FOUND, "%s not in the cache",
                         what);
}

/* TransactionData: a committed transaction, or one that is still pending. */
static bool read_reply(const node_request *request, mg_bytes *bytes, committed *record,
                       mg_error *error) {
    bcs_reader in = bcs_open(request_body(request));
    uint8_t form = bcs_read_u8(&in);
    if (form == 1)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "the transaction is still pending, so try again in a moment");
    if (form != 0)
        bcs_fail(&in, "it is not a transaction in BCS");
    *bytes = bcs_read_raw(&in, bcs_left(&in));
    if (!bcs_check(&in, error) || !committed_parse(*bytes, record, error))
        return false;
    if (record->system_kind && bytes->size > SYSTEM_RECORD_START)
        bytes->size = SYSTEM_RECORD_START;
    return true;
}

static bool check_any_record(const node_request *request, mg_error *error) {
    mg_bytes bytes;
    committed record;
    return read_reply(request, &bytes, &record, error);
}

static bool check_record(const node_request *request, mg_error *error) {
    mg_bytes bytes;
    committed record;
    return read_reply(request, &bytes, &record, error) &&
           (record.version == request->version ||
            error_set(error, MG_ERROR_FORMAT, "it holds version %" PRIu64, record.version));
}

/* Reads a vector of PersistedAuxiliaryInfo up to item `wanted`, and tells if it has that item. */
static bool read_place(bcs_reader *in, size_t wanted, cache_record *record) {
    size_t count = bcs_read_count(in);
    for (size_t i = 0; i < count && i <= wanted; i++) {
        uint8_t form = bcs_read_u8(in);
        if (form > 1)
            bcs_fail(in, "auxiliary information is of an unknown kind");
        record->has_index = form == 1;
        record->index = form == 1 ? (uint32_t)bcs_read_uint(in, 4) : 0;
    }
    if (wanted < count && !in->problem)
        return true;
    record->has_index = false;
    return false;
}

static bool check_places(const node_request *request, mg_error *error) {
    bcs_reader in = bcs_open(request_body(request));
    read_place(&in, SIZE_MAX, &(cache_record){0});
    return bcs_finish(&in, error);
}

/* The first request is for the places, and the rest for the records from `version` on. */
typedef struct window {
    node_request requests[1 + READ_AHEAD];
    size_t count;
} window;

/* False if the node may yet tell the place: the record must then not be cached without it. */
static bool place_of(const window *round, size_t position, cache_record *record) {
    const node_request *places = &round->requests[0];
    bcs_reader in = bcs_open(request_body(places));
    return places->verdict == NODE_DECLINED ||
           (places->verdict == NODE_FOUND && read_place(&in, position, record));
}

static bool store_window(node_cache *cache, const window *round, mg_error *error) {
    for (size_t i = 1; i < round->count; i++) {
        const node_request *request = &round->requests[i];
        cache_record record = {0};
        committed parsed;
        if (request->verdict != NODE_FOUND || !place_of(round, i - 1, &record))
            continue;
        if (!read_reply(request, &record.bytes, &parsed, error) ||
            !cache_put_record(cache, request->version, parsed.hash, &record, error))
            return false;
    }
    return true;
}

static void plan_window(const node_client *client, uint64_t version, window *round) {
    uint64_t ahead = client->horizon > version ? client->horizon - version : 0;
    size_t count = ahead < READ_AHEAD ? (size_t)ahead + 1 : READ_AHEAD;
    round->count = 1 + count;
    round->requests[0] = (node_request){.check = check_places, .version = version};
    request_path(&round->requests[0],
                 "/transactions/auxiliary_info?start_version=%" PRIu64 "&limit=%zu", version,
                 count);
    for (size_t i = 0; i < count; i++) {
        node_request *request = &round->requests[1 + i];
        *request =
            (node_request){.check = check_record, .version = version + i, .is_required = i == 0};
        request_path(request, "/transactions/by_version/%" PRIu64, request->version);
    }
}

static bool fetch_window(node_client *client, window *round, buffer *out, cache_record *record,
                         mg_error *error) {
    if (!client_ask(client, round->requests, round->count, error))
        return false;
    /* Few transactions depend on their place, so a node that keeps failing here is put up with. */
    client_insist(client, &round->requests[0]);
    database *db = client->cache.db;
    if (database_begin(db, NULL))
        database_end(db, store_window(&client->cache, round, NULL), NULL);
    place_of(round, 0, record);
    mg_bytes bytes;
    committed parsed;
    if (!read_reply(&round->requests[1], &bytes, &parsed, error))
        return false;
    buffer_add(out, bytes.data, bytes.size);
    return buffer_check(out, error);
}

bool history_fetch(node_client *client, uint64_t version, buffer *out, cache_record *record,
                   mg_error *error) {
    if (!client_check_version(version, error) ||
        !cache_get_record(&client->cache, version, record, error))
        return false;
    if (record->bytes.size) {
        buffer_add(out, record->bytes.data, record->bytes.size);
        return buffer_check(out, error);
    }
    if (client->options.offline)
        return refuse_offline("it is", error);
    window round;
    plan_window(client, version, &round);
    bool fetched = fetch_window(client, &round, out, record, error);
    for (size_t i = 0; i < round.count; i++)
        request_free(&round.requests[i]);
    return fetched;
}

bool history_find_hash(node_client *client, mg_bytes hash, uint64_t *version, mg_error *error) {
    bool found;
    if (!cache_find_hash(&client->cache, hash, &found, version, error))
        return false;
    if (found || client->options.offline)
        return found || refuse_offline("it is", error);
    char digits[2 * MG_HASH_SIZE + 1];
    node_request request = {.check = check_any_record, .is_required = true};
    request_path(&request, "/transactions/by_hash/0x%s", hex_format(hash, digits));
    mg_bytes bytes;
    committed record;
    found = client_ask(client, &request, 1, error) && read_reply(&request, &bytes, &record, error);
    if (found)
        *version = record.version;
    if (found && !record.system_kind && !bytes_equal(record.hash, hash))
        found = error_set(error, MG_ERROR_FORMAT, "the fullnode at %s sent another transaction",
                          client->where.origin);
    request_free(&request);
    return found;
}

/* One page of an account's transactions. */
typedef struct page {
    size_t count;
    uint64_t first; /* the lowest sequence number, or the lowest version, on it */
} page;

/* A vector of committed transactions. `out` may be NULL. */
static bool read_ordered(mg_bytes body, page *read, buffer *out, mg_error *error) {
    bcs_reader in = bcs_open(body);
    *read = (page){bcs_read_count(&in), UINT64_MAX};
    for (size_t i = 0; i < read->count; i++) {
        committed record;
        if (!committed_read(&in, &record, error))
            return false;
        if (record.system_kind)
            return error_set(error, MG_ERROR_FORMAT, "it lists a %s transaction",
                             record.system_kind);
        bcs_reader fields = bcs_open(record.transaction);
        bcs_read_address(&fields);
        uint64_t sequence_number = bcs_read_u64(&fields);
        read->first = sequence_number < read->first ? sequence_number : read->first;
        if (out)
            buffer_add(out, &record.version, sizeof record.version);
    }
    return bcs_finish(&in, error);
}

/* A vector of IndexedTransactionSummary. `out` may be NULL. */
static bool read_summaries(mg_bytes body, page *read, buffer *out, mg_error *error) {
    bcs_reader in = bcs_open(body);
    *read = (page){bcs_read_count(&in), UINT64_MAX};
    for (size_t i = 0; i < read->count && !in.problem; i++) {
        bcs_read_uleb(&in, 0);
        bcs_read_address(&in);
        uint64_t version = bcs_read_u64(&in);
        bcs_read_raw(&in, MG_HASH_SIZE);
        bcs_read_uleb(&in, 1); /* a nonce or a sequence number follows */
        bcs_read_u64(&in);
        read->first = version < read->first ? version : read->first;
        if (out)
            buffer_add(out, &version, sizeof version);
    }
    return bcs_finish(&in, error);
}

static bool check_ordered(const node_request *request, mg_error *error) {
    return read_ordered(request_body(request), &(page){0}, NULL, error);
}

static bool check_summaries(const node_request *request, mg_error *error) {
    return read_summaries(request_body(request), &(page){0}, NULL, error);
}

/* `before` is UINT64_MAX for the last page. */
static node_request page_request(const char *account, bool summaries, uint64_t before) {
    /* Older nodes have no summaries. */
    node_request request = {.check = summaries ? check_summaries : check_ordered,
                            .is_required = true,
                            .may_decline = summaries};
    uint64_t size = before < PAGE_SIZE ? before : PAGE_SIZE;
    char bound[48] = "";
    if (before != UINT64_MAX)
        snprintf(bound, sizeof bound, "&%s=%" PRIu64, summaries ? "end_version" : "start",
                 summaries ? before - 1 : before - size);
    request_path(&request, "/accounts/%s/%s?limit=%" PRIu64 "%s", account,
                 summaries ? "transaction_summaries" : "transactions", size, bound);
    return request;
}

static bool walk_back(node_client *client, const char *account, bool summaries, size_t limit,
                      buffer *out, mg_error *error) {
    uint64_t before = UINT64_MAX;
    for (size_t total = 0; total < limit && before > 0;) {
        node_request request = page_request(account, summaries, before);
        page read = {.first = UINT64_MAX};
        bool asked =
            client_ask(client, &request, 1, error) &&
            (request.verdict != NODE_FOUND || (summaries ? read_summaries : read_ordered)(
                                                  request_body(&request), &read, out, error));
        request_free(&request);
        if (!asked)
            return false;
        total += read.count;
        before = read.first < before ? read.first : 0;
    }
    return buffer_check(out, error);
}

/* Only the summaries list orderless transactions, and only the other route reaches far back. */
bool history_account_versions(node_client *client, const mg_address *sender, size_t limit,
                              buffer *out, mg_error *error) {
    char account[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(sender, account);
    if (client->options.offline)
        return refuse_offline("the list of an account's transactions is", error);
    return walk_back(client, account, false, limit, out, error) &&
           walk_back(client, account, true, limit, out, error);
}
