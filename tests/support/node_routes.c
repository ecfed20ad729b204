/* What the test fullnode answers. */
#include "tests/support/node.h"

#include "base/bcs.h"
#include "base/hex.h"
#include "base/json.h"
#include "vm/move/tag.h"
#include "vm/state/history/committed.h"
#include "vm/state/key.h"
#include "vm/state/session/session.h"

#include <inttypes.h>
#include <movegas/replay.h>
#include <movegas/slots.h>
#include <stdlib.h>

enum {
    DEFAULT_PAGE_SIZE = 25,
    MAX_PAGE_SIZE = 100,
    ITEM_PAGE_SIZE = 20,
    ALL_TRANSACTIONS = 1000000
};

typedef struct ledger {
    mg_state *session;
    uint8_t chain_id;
    uint64_t oldest, latest;
    const test_node_settings *settings;
} ledger;

static void refuse(node_call *call, int status, const char *code) {
    call->status = status;
    buffer_clear(&call->reply);
    buffer_format(&call->reply, "{\"message\":\"%s\",\"error_code\":\"%s\",\"vm_error_code\":null}",
                  code, code);
}

static uint64_t query_number(const node_call *call, const char *name, uint64_t fallback) {
    const char *query = strchr(call->target, '?');
    const char *found = query ? strstr(query, name) : NULL;
    return found ? strtoull(found + strlen(name), NULL, 10) : fallback;
}

static uint64_t page_size(const node_call *call) {
    uint64_t limit = query_number(call, "limit=", DEFAULT_PAGE_SIZE);
    return limit < MAX_PAGE_SIZE ? limit : MAX_PAGE_SIZE;
}

static void write_decimal(buffer *out, uint64_t number) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    bcs_write_string(out, text);
}

static void answer_index(const ledger *chain, node_call *call) {
    const uint8_t full_node_role = 1;
    buffer_byte(&call->reply, chain->chain_id);
    const uint64_t figures[] = {1, chain->latest, chain->oldest, 0};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        write_decimal(&call->reply, figures[i]);
    buffer_byte(&call->reply, full_node_role);
    write_decimal(&call->reply, 0);
    write_decimal(&call->reply, 0);
}

static bool check_version(const ledger *chain, node_call *call, uint64_t version,
                          const char *too_new) {
    if (version > chain->latest)
        refuse(call, 404, too_new);
    else if (version < chain->oldest)
        refuse(call, 410, "version_pruned");
    return call->status == 200;
}

static void answer_value(const ledger *chain, node_call *call) {
    uint64_t version = query_number(call, "ledger_version=", chain->latest);
    if (!check_version(chain, call, version, "version_not_found"))
        return;
    json_t *request = json_parse(text_bytes(call->body), NULL);
    const char *digits = json_string_value(json_object_get(request, "key"));
    buffer key = {0};
    key_parts parts;
    mg_state_slot slot;
    mg_state *state = session_state_at(chain->session, version, NULL);
    if (!digits || !hex_read(digits, &key, NULL))
        refuse(call, 400, "web_framework_error");
    else if (!state || !key_split(buffer_bytes(&key), &parts) ||
             !mg_state_read(state, buffer_bytes(&key), &slot, NULL))
        refuse(call, 500, "internal_error");
    else if (!slot.exists)
        refuse(call, 404, "state_value_not_found");
    else
        slot_write(&call->reply, &slot);
    call->reads_module = key_is_module(buffer_bytes(&key));
    mg_state_close(state);
    buffer_free(&key);
    json_decref(request);
}

static void add_record(const ledger *chain, node_call *call, uint64_t version) {
    buffer record = {0};
    bool found = session_step(chain->session, version, &record, NULL);
    if (found && chain->settings->edit_record)
        chain->settings->edit_record(version, &record);
    buffer_add(&call->reply, record.data, record.size);
    buffer_free(&record);
    if (!found)
        refuse(call, 500, "internal_error");
}

static void answer_by_version(const ledger *chain, node_call *call, uint64_t version) {
    const uint8_t on_chain = 0;
    buffer_byte(&call->reply, on_chain);
    if (check_version(chain, call, version, "transaction_not_found"))
        add_record(chain, call, version);
}

/* How many versions a page from `start` has. */
static uint64_t count_from(const ledger *chain, const node_call *call, uint64_t start) {
    uint64_t count = chain->latest - start + 1;
    return count < page_size(call) ? count : page_size(call);
}

static void answer_range(const ledger *chain, node_call *call) {
    uint64_t start = query_number(call, "start=", 0);
    if (!check_version(chain, call, start, "transaction_not_found"))
        return;
    uint64_t count = count_from(chain, call, start);
    bcs_write_uleb(&call->reply, count);
    for (uint64_t i = 0; i < count && call->status == 200; i++)
        add_record(chain, call, start + i);
}

static void answer_by_hash(const ledger *chain, node_call *call, const char *digits) {
    buffer hash = {0};
    uint64_t version;
    if (!hex_read(digits, &hash, NULL) || hash.size != MG_HASH_SIZE)
        refuse(call, 400, "web_framework_error");
    else if (session_find_hash(chain->session, buffer_bytes(&hash), &version, NULL))
        answer_by_version(chain, call, version);
    else
        refuse(call, 404, "transaction_not_found");
    buffer_free(&hash);
}

/* A local chain has no blocks, so no transaction has a place in one. */
static void answer_places(const ledger *chain, node_call *call) {
    uint64_t start = query_number(call, "start_version=", UINT64_MAX);
    if (start > chain->latest) {
        refuse(call, 400, "invalid_input");
        return;
    }
    uint64_t count = count_from(chain, call, start);
    bcs_write_uleb(&call->reply, count);
    while (count-- > 0)
        buffer_byte(&call->reply, 0);
}

/* Appends the transaction at `version` to an account's page, if it belongs there. */
static bool add_to_page(const ledger *chain, const node_call *call, uint64_t version,
                        bool summaries, buffer *page) {
    buffer bytes = {0};
    committed record;
    mg_transaction *sent = NULL;
    if (session_step(chain->session, version, &bytes, NULL) &&
        committed_parse(buffer_bytes(&bytes), mg_transaction_length, &record, NULL))
        sent = mg_transaction_decode(record.transaction, NULL, NULL);
    uint64_t start = query_number(call, "start=", UINT64_MAX);
    bool belongs =
        sent &&
        (summaries ? version <= query_number(call, "end_version=", UINT64_MAX)
                   : !sent->is_orderless &&
                         (start == UINT64_MAX || sent->sequence_number - start < page_size(call)));
    if (belongs && summaries) {
        buffer_byte(page, 0);
        bcs_write_address(page, &sent->sender);
        bcs_write_u64(page, version);
        buffer_add(page, record.hash.data, record.hash.size);
        buffer_byte(page, !sent->is_orderless);
        bcs_write_u64(page, sent->is_orderless ? sent->nonce : sent->sequence_number);
    } else if (belongs) {
        buffer_format(page, "{\"version\":\"%" PRIu64 "\",\"sequence_number\":\"%" PRIu64 "\"}",
                      version, sent->sequence_number);
    }
    mg_transaction_free(sent);
    buffer_free(&bytes);
    return belongs;
}

/* The latest transactions that the query allows, oldest first. Summaries are in BCS, and the
 * others in JSON, with just the fields that movegas reads. */
static void write_page(const ledger *chain, node_call *call, const buffer *versions,
                       bool summaries) {
    const uint64_t *newest_first = (const void *)versions->data;
    buffer items[MAX_PAGE_SIZE] = {0};
    size_t count = 0;
    for (size_t i = 0; i < versions->size / sizeof *newest_first && count < page_size(call); i++)
        count += add_to_page(chain, call, newest_first[i], summaries, &items[count]);
    if (summaries)
        bcs_write_uleb(&call->reply, count);
    else
        buffer_byte(&call->reply, '[');
    while (count-- > 0) {
        buffer_add(&call->reply, items[count].data, items[count].size);
        buffer_text(&call->reply, summaries || count == 0 ? "" : ",");
        buffer_free(&items[count]);
    }
    buffer_text(&call->reply, summaries ? "" : "]");
}

/* A page of an account's modules or resources. Its cursor is the number of items before it. */
typedef struct item_page {
    const char *account; /* of modules; NULL for resources */
    uint64_t start, seen, count;
    buffer items;
} item_page;

static bool add_item(void *user, const char *name, mg_bytes value, mg_error *error) {
    item_page *page = user;
    if (page->seen++ - page->start >= ITEM_PAGE_SIZE)
        return true;
    page->count++;
    if (page->account) {
        bcs_write_uleb(&page->items, strlen(page->account) + 2 + strlen(name));
        buffer_format(&page->items, "%s::%s", page->account, name);
    } else if (!tag_parse_struct(name, &page->items, error)) {
        return false;
    }
    bcs_write_bytes(&page->items, value);
    return true;
}

static void answer_items(const ledger *chain, node_call *call, const char *text, bool of_modules) {
    item_page page = {.account = of_modules ? text : NULL,
                      .start = query_number(call, "start=", 0)};
    mg_state *state = session_state_at(chain->session,
                                       query_number(call, "ledger_version=", chain->latest), NULL);
    mg_address account;
    if (state && mg_address_parse(text, &account, NULL) &&
        (of_modules ? mg_state_each_module : mg_state_each_resource)(state, &account, add_item,
                                                                     &page, NULL)) {
        bcs_write_uleb(&call->reply, page.count);
        buffer_add(&call->reply, page.items.data, page.items.size);
        if (page.seen > page.start + page.count)
            buffer_format(&call->headers, "x-aptos-cursor: %" PRIu64 "\r\n",
                          page.start + page.count);
    } else {
        refuse(call, 400, "invalid_input");
    }
    buffer_free(&page.items);
    mg_state_close(state);
}

static void answer_account(const ledger *chain, node_call *call, const char *path) {
    char text[MG_ADDRESS_TEXT_SIZE];
    size_t size = strcspn(path, "/");
    snprintf(text, sizeof text, "%.*s", (int)size, path);
    bool summaries = strstr(path, "/transaction_summaries") != NULL;
    mg_address account;
    buffer versions = {0};
    if (strstr(path, "/modules") || strstr(path, "/resources"))
        answer_items(chain, call, text, strstr(path, "/modules") != NULL);
    else if (!summaries && !strstr(path, "/transactions"))
        refuse(call, 404, "web_framework_error");
    else if (!mg_address_parse(text, &account, NULL) || page_size(call) == 0 ||
             !session_account_versions(chain->session, &account, ALL_TRANSACTIONS, &versions, NULL))
        refuse(call, 400, "invalid_input");
    else
        write_page(chain, call, &versions, summaries);
    buffer_free(&versions);
}

/* What follows `start` in the target, or NULL. */
static const char *route(const node_call *call, const char *method, const char *start) {
    size_t size = strlen(start);
    bool matches = strcmp(call->method, method) == 0 && strncmp(call->target, start, size) == 0;
    return matches ? call->target + size : NULL;
}

static void dispatch(const ledger *chain, node_call *call) {
    const char *rest = route(call, "GET", "");
    bool is_json_route = route(call, "GET", "/accounts/") && strstr(call->target, "/transactions?");
    if (call->accepts_bcs == is_json_route)
        refuse(call, 403, "api_disabled");
    else if (rest && (!*rest || strcmp(rest, "/") == 0))
        answer_index(chain, call);
    else if (route(call, "POST", "/experimental/state_values/raw"))
        answer_value(chain, call);
    else if ((rest = route(call, "GET", "/transactions/by_version/")))
        answer_by_version(chain, call, strtoull(rest, NULL, 10));
    else if ((rest = route(call, "GET", "/transactions/by_hash/")))
        answer_by_hash(chain, call, rest);
    else if (route(call, "GET", "/transactions?"))
        answer_range(chain, call);
    else if (route(call, "GET", "/transactions/auxiliary_info?"))
        answer_places(chain, call);
    else if ((rest = route(call, "GET", "/accounts/")))
        answer_account(chain, call, rest);
    else
        refuse(call, 404, "web_framework_error");
}

void test_node_answer(mg_state *session, const test_node_settings *settings, node_call *call) {
    ledger chain = {session, settings->chain_id, settings->oldest_version,
                    mg_state_describe(session).ledger_version, settings};
    if (!chain.chain_id)
        mg_state_chain_id(session, &chain.chain_id, NULL);
    call->status = 200;
    const char *root = settings->root ? settings->root : "/v1";
    if (strncmp(call->target, root, strlen(root)) == 0) {
        call->target += strlen(root);
        dispatch(&chain, call);
    } else {
        refuse(call, 404, "web_framework_error");
    }
    buffer_format(
        &call->headers,
        "Content-Type: application/%s\r\nx-aptos-chain-id: %u\r\n"
        "x-aptos-ledger-version: %" PRIu64 "\r\nx-aptos-ledger-oldest-version: %" PRIu64 "\r\n",
        call->status == 200 ? "x-bcs" : "json", chain.chain_id, chain.latest, chain.oldest);
}
