/* The API's routes that list an account's resources or modules. A list is the base state's, with
 * the journal's version of each slot that it has written since. */
#include "base/hex.h"
#include "serve/node/api/accounts.h"
#include "serve/node/api/routes.h"
#include "serve/node/api/steps.h"
#include "serve/node/chain/keys.h"

#include <movegas/slots.h>

#include <stdlib.h>

enum {
    MAX_LISTED = 9999
};

typedef struct item {
    mg_bytes key; /* of its slot, which the members of a group share */
    mg_bytes id;  /* in BCS: the StructTag, or the module's name as a string */
    mg_bytes value;
    const mg_type *type; /* of a resource */
} item;

typedef struct listing {
    api_call *call;
    mg_inspector *inspector;
    mg_slot_kind kind; /* MG_SLOT_RESOURCE or MG_SLOT_MODULE */
    mg_address owner;
    bool is_in_base;
    item *items;
    size_t count;
    size_t capacity;
} listing;

static bool add_item(void *user, const char *name, mg_bytes value, mg_error *error) {
    listing *list = user;
    api_call *call = list->call;
    item next = {.value = {arena_copy(&call->pool, value.data, value.size), value.size}};
    if (list->kind == MG_SLOT_MODULE) {
        const char *full =
            arena_format(&call->pool, "%s::%s", short_address(call, &list->owner), name);
        buffer id = {.failed = !full};
        bcs_write_string(&id, full ? full : "");
        next.key = module_key(&call->pool, &list->owner, name);
        next.id = keep_buffer(&call->pool, &id);
    } else {
        next.type = mg_inspect_type(list->inspector, name, error);
        if (!next.type) /* the built-in chain marks itself with a slot that has no type */
            return error->code == MG_ERROR_NOT_FOUND;
        next.key = key_of_resource(call, &list->owner, next.type);
        next.id = struct_tag_of(next.type);
    }
    if (!next.key.data || !next.id.data || !next.value.data ||
        !ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return error_memory(error);
    if (!list->is_in_base || !journal_has_written(call->history, next.key, call->version))
        list->items[list->count++] = next;
    return true;
}

static const char *name_in_key(api_call *call, mg_bytes key, mg_slot_kind kind) {
    if (kind != MG_SLOT_MODULE)
        return name_of_struct_tag(call, path_of_key(key));
    bcs_reader in = bcs_open(path_of_key(key));
    bcs_read_address(&in);
    mg_bytes name = bcs_read_bytes(&in);
    const char *text = arena_text(&call->pool, name.data, name.size);
    if (!text)
        (void)call_out_of_memory(call);
    return text;
}

static bool add_written_slot(listing *list, mg_bytes key) {
    api_call *call = list->call;
    mg_slot_kind kind;
    mg_address owner;
    if (!journal_has_written(call->history, key, call->version) ||
        !mg_state_key_place(key, &kind, &owner) ||
        (kind == MG_SLOT_MODULE) != (list->kind == MG_SLOT_MODULE))
        return true;
    mg_state_slot slot;
    const char *name = name_in_key(call, key, kind);
    if (!name || !call_read(call, key, &slot))
        return false;
    if (!slot.exists)
        return true;
    return (kind == MG_SLOT_GROUP
                ? mg_state_each_member(call_state(call), &owner, name, add_item, list, &call->error)
                : add_item(list, name, slot.value, &call->error)) ||
           call_fail(call);
}

static int compare_ids(const void *a, const void *b) {
    return bytes_compare(((const item *)a)->id, ((const item *)b)->id);
}

static int compare_items(const void *a, const void *b) {
    int order = bytes_compare(((const item *)a)->key, ((const item *)b)->key);
    return order ? order : compare_ids(a, b);
}

static bool gather(listing *list) {
    api_call *call = list->call;
    list->is_in_base = true;
    if (!(list->kind == MG_SLOT_MODULE ? mg_state_each_module : mg_state_each_resource)(
            call->history->base, &list->owner, add_item, list, &call->error))
        return call_fail(call);
    list->is_in_base = false;
    const index_entry *account =
        index_find(call->history->accounts, (mg_bytes){list->owner.bytes, MG_ADDRESS_SIZE});
    for (const index_entry *slot = account ? account->sibling : NULL; slot; slot = slot->sibling)
        if (!add_written_slot(list, index_key(slot)))
            return false;
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_items);
    return true;
}

/* As on a fullnode, `limit` counts slots, and a cursor is the key of the slot to go on with. */
static span find_page(const listing *list, mg_bytes start, size_t limit) {
    span page = {0};
    while (page.first < list->count && bytes_compare(list->items[page.first].key, start) < 0)
        page.first++;
    for (page.end = page.first; page.end < list->count; page.end++) {
        bool is_new_slot = page.end == page.first ||
                           !bytes_equal(list->items[page.end].key, list->items[page.end - 1].key);
        if (is_new_slot && limit-- == 0)
            break;
    }
    return page;
}

static bool put_page(const listing *list, span page) {
    api_call *call = list->call;
    if (call->wants_bcs && page.end > page.first) /* a map in BCS is sorted by its own keys */
        qsort(list->items + page.first, page.end - page.first, sizeof *list->items, compare_ids);
    begin_list(call, NULL, page.end - page.first);
    for (size_t i = page.first; i < page.end; i++) {
        const item *next = &list->items[i];
        if (call->wants_bcs) {
            buffer_add(call->out, next->id.data, next->id.size);
            bcs_write_bytes(call->out, next->value);
        } else if (!(next->type ? put_resource(call, next->type, next->value)
                                : put_module(call, next->value))) {
            return false;
        }
    }
    if (page.end < list->count) {
        buffer cursor = {0};
        hex_write(&cursor, list->items[page.end].key);
        reply_header(call->reply, "X-Aptos-Cursor", "%s", buffer_string(&cursor));
        buffer_free(&cursor);
    }
    return end_list(call);
}

static bool read_cursor(api_call *call, mg_bytes *start) {
    const char *cursor = request_parameter(call->request, "start");
    return !cursor ||
           (read_hex(call, "start", cursor, start) &&
            (path_of_key(*start).size > 0 ||
             call_malformed(call, "failed to parse `start`: it is no cursor that this node gave")));
}

static bool list_account(api_call *call, mg_slot_kind kind) {
    listing list = {.call = call, .kind = kind};
    size_t limit = MAX_LISTED;
    mg_bytes start = {0};
    bool listed = read_address(call, "address", call->values[0], &list.owner) &&
                  read_cursor(call, &start) && query_limit(call, MAX_LISTED, &limit) &&
                  call_choose_version(call) && (list.inspector = call_inspector(call)) != NULL &&
                  gather(&list) && put_page(&list, find_page(&list, start, limit));
    free(list.items);
    return listed;
}

static bool get_resources(api_call *call) {
    return list_account(call, MG_SLOT_RESOURCE);
}

static bool get_modules(api_call *call) {
    return list_account(call, MG_SLOT_MODULE);
}

const route listing_routes[] = {
    {"GET", "/v1/accounts/*/resources", get_resources},
    {"GET", "/v1/accounts/*/modules", get_modules},
    {0},
};
