/* What a fullnode lists for one account: its transactions, its modules and its resources. */
#include "vm/state/node/history.h"

#include "base/bcs.h"
#include "base/json.h"
#include "vm/move/tag.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    PAGE_SIZE = 100,
    ITEM_PAGE_SIZE = 1000,
    MAX_ITEM_PAGES = 1000,
};

/* --- Transactions --- */

/* What the pages so far have listed. */
typedef struct sent_list {
    buffer *versions; /* NULL while a page is only checked */
    size_t count;
    uint64_t lowest_version;
    uint64_t lowest_sequence_number;
} sent_list;

/* The sequence number of an orderless transaction is UINT64_MAX. */
static void note_sent(sent_list *list, uint64_t version, uint64_t sequence_number) {
    list->count++;
    if (version < list->lowest_version)
        list->lowest_version = version;
    if (sequence_number < list->lowest_sequence_number)
        list->lowest_sequence_number = sequence_number;
    if (list->versions)
        buffer_add(list->versions, &version, sizeof version);
}

/* A vector of IndexedTransactionSummary. */
static bool read_summaries(mg_bytes body, sent_list *list, mg_error *error) {
    bcs_reader in = bcs_open(body);
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--) {
        bcs_read_uleb(&in, 0);
        bcs_read_address(&in);
        uint64_t version = bcs_read_u64(&in);
        bcs_read_raw(&in, MG_HASH_SIZE);
        bool is_ordered = bcs_read_uleb(&in, 1); /* else a nonce follows */
        uint64_t number = bcs_read_u64(&in);
        note_sent(list, version, is_ordered ? number : UINT64_MAX);
    }
    return bcs_finish(&in, error);
}

/* Whole transactions, in JSON: there one that we cannot decode does not hide the others. */
static bool read_ordered(mg_bytes body, sent_list *list, mg_error *error) {
    json_t *page = json_parse(body, error);
    if (!page)
        return false;
    bool read = json_is_array(page);
    for (size_t i = 0; read && i < json_array_size(page); i++) {
        const json_t *entry = json_array_get(page, i);
        uint64_t version;
        uint64_t number;
        read = json_read_u64(json_object_get(entry, "version"), &version) &&
               json_read_u64(json_object_get(entry, "sequence_number"), &number);
        if (read)
            note_sent(list, version, number);
    }
    json_decref(page);
    return read || error_set(error, MG_ERROR_FORMAT, "it is not a list of transactions");
}

static bool read_sent(const node_request *request, sent_list *list, mg_error *error) {
    return (request->exchange.wants_json ? read_ordered : read_summaries)(request_body(request),
                                                                          list, error);
}

static bool check_sent(const node_request *request, mg_error *error) {
    return read_sent(request, &(sent_list){0}, error);
}

/* The page that ends before a version (of summaries) or a sequence number. UINT64_MAX asks for the
 * last page. */
static node_request page_request(const char *account, bool summaries, uint64_t before,
                                 size_t wanted) {
    node_request request = {
        .exchange.wants_json = !summaries, .check = check_sent, .is_required = true};
    uint64_t size = wanted < PAGE_SIZE ? wanted : PAGE_SIZE;
    size = before < size ? before : size;
    char bound[48] = "";
    if (before != UINT64_MAX)
        snprintf(bound, sizeof bound, "&%s=%" PRIu64, summaries ? "end_version" : "start",
                 summaries ? before - 1 : before - size);
    request_path(&request, "/accounts/%s/%s?limit=%" PRIu64 "%s", account,
                 summaries ? "transaction_summaries" : "transactions", size, bound);
    return request;
}

/* Adds ever older pages. `*is_served` becomes true once the node has given one; from then on, and
 * for summaries, which older nodes lack, a refusal only ends the list. */
static bool walk_back(node_client *client, const char *account, bool summaries, size_t limit,
                      sent_list *list, bool *is_served, mg_error *error) {
    const uint64_t *lowest = summaries ? &list->lowest_version : &list->lowest_sequence_number;
    for (bool more = true; more && list->count<limit && * lowest> 0;) {
        uint64_t before = *lowest;
        node_request request = page_request(account, summaries, before, limit - list->count);
        request.may_decline = summaries || *is_served;
        bool asked = client_ask(client, &request, 1, error) &&
                     (request.verdict != NODE_FOUND || read_sent(&request, list, error));
        *is_served |= request.verdict == NODE_FOUND || request.verdict == NODE_ABSENT;
        request_free(&request);
        if (!asked)
            return false;
        more = *lowest < before;
    }
    return true;
}

/* Summaries need no index at the node, and they alone list orderless transactions. The other route
 * reaches back to before the node wrote summaries. */
bool history_account_versions(node_client *client, const mg_address *sender, size_t limit,
                              buffer *out, mg_error *error) {
    char account[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(sender, account);
    if (client->options.offline)
        return client_refuse_offline("the list of an account's transactions is", error);
    sent_list list = {out, 0, UINT64_MAX, UINT64_MAX};
    bool is_served = false;
    return walk_back(client, account, true, limit, &list, &is_served, error) &&
           walk_back(client, account, false, limit, &list, &is_served, error) &&
           buffer_check(out, error);
}

/* --- Modules and resources --- */

/* A module's key in a listing is the text "ADDRESS::NAME". */
static mg_bytes read_module_name(bcs_reader *in) {
    mg_bytes id = bcs_read_bytes(in);
    size_t start = id.size;
    while (start > 0 && id.data[start - 1] != ':')
        start--;
    mg_bytes name = start ? (mg_bytes){id.data + start, id.size - start} : (mg_bytes){0};
    if (!tag_is_identifier(name))
        bcs_fail(in, "a module has no valid name");
    return name;
}

/* A map to bytes. `visit` may be NULL. */
static bool read_items(const node_request *request, bool of_modules, node_item_visitor *visit,
                       void *user, mg_error *error) {
    const buffer *cursor = &request->exchange.reply.cursor;
    for (size_t i = 0; i < cursor->size; i++)
        if (!cursor->data[i] || !strchr("0123456789abcdefABCDEFx", cursor->data[i]))
            return error_set(error, MG_ERROR_FORMAT, "its cursor is not hex");
    bcs_reader in = bcs_open(request_body(request));
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--) {
        mg_bytes id = of_modules ? read_module_name(&in) : tag_read_struct(&in, TAG_MAX_NESTING);
        mg_bytes value = bcs_read_bytes(&in);
        if (visit && !in.problem && !visit(user, id, value, error))
            return false;
    }
    return bcs_finish(&in, error);
}

static bool check_modules(const node_request *request, mg_error *error) {
    return read_items(request, true, NULL, NULL, error);
}

static bool check_resources(const node_request *request, mg_error *error) {
    return read_items(request, false, NULL, NULL, error);
}

bool node_list_account(const state_origin *node, const mg_address *account, bool of_modules,
                       node_item_visitor *visit, void *user, mg_error *error) {
    node_client *client = node->client;
    if (client->options.offline)
        return client_refuse_offline("the list of what an account holds is", error);
    char text[MG_ADDRESS_TEXT_SIZE];
    buffer cursor = {0};
    bool going = true;
    for (size_t page = 0; going && (page == 0 || cursor.size > 0); page++) {
        node_request request = {.exchange.cursor = page ? buffer_string(&cursor) : NULL,
                                .check = of_modules ? check_modules : check_resources,
                                .version = node->ledger_version,
                                .is_required = true};
        request_path(&request, "/accounts/%s/%s?ledger_version=%" PRIu64 "&limit=%d",
                     mg_address_format(account, text), of_modules ? "modules" : "resources",
                     node->ledger_version, ITEM_PAGE_SIZE);
        pthread_mutex_lock(&client->lock);
        going = buffer_check(&cursor, error) &&
                (page < MAX_ITEM_PAGES ||
                 error_set(error, MG_ERROR_LIMIT, "%s has more than %d pages of items", text,
                           MAX_ITEM_PAGES)) &&
                client_ask(client, &request, 1, error);
        pthread_mutex_unlock(&client->lock);
        going = going && (request.verdict != NODE_FOUND ||
                          read_items(&request, of_modules, visit, user, error));
        buffer_clear(&cursor);
        buffer_add(&cursor, request.exchange.reply.cursor.data, request.exchange.reply.cursor.size);
        going = going && buffer_check(&cursor, error);
        request_free(&request);
    }
    buffer_free(&cursor);
    return going;
}
