/* What an account holds. A fullnode lists it by name, and local slots then take their places. */
#include "vm/move/tag.h"
#include "vm/state/key.h"
#include "vm/state/node/client.h"
#include "vm/state/slot_map.h"
#include "vm/state/state.h"

#include <movegas/slots.h>

typedef struct holdings {
    bool of_modules;
    mg_state *node; /* the fullnode's state under the layers, or NULL */
    slot_map items; /* by name, with its terminator */
    buffer name;
} holdings;

/* `id` is a module's name or a struct tag. An absent slot removes the item. */
static bool set_item(holdings *all, mg_bytes id, const mg_state_slot *slot, mg_error *error) {
    buffer_clear(&all->name);
    if (all->of_modules) {
        buffer_add(&all->name, id.data, id.size);
    } else {
        bcs_reader in = bcs_open(id);
        tag_read_struct(&in, TAG_MAX_NESTING);
        if (!bcs_finish(&in, error))
            return error_context(error, "a resource has no valid type");
        tag_format_struct(&all->name, id);
    }
    buffer_byte(&all->name, 0);
    if (!buffer_check(&all->name, error))
        return false;
    mg_bytes name = buffer_bytes(&all->name);
    slot_map_remove(&all->items, slot_map_find(&all->items, name));
    return !slot->exists || slot_map_keep(&all->items, name, slot, error);
}

static bool add_item(void *user, mg_bytes id, mg_bytes value, mg_error *error) {
    return set_item(user, id, &(mg_state_slot){.exists = true, .value = value}, error);
}

/* Adds or removes the members of a group, whose value is a map from struct tag to bytes. */
static bool set_members(holdings *all, const mg_state_slot *group, bool exist, mg_error *error) {
    if (!group->exists)
        return true;
    bcs_reader in = bcs_open(group->value);
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--) {
        mg_bytes type = tag_read_struct(&in, TAG_MAX_NESTING);
        mg_state_slot member = {.exists = exist, .value = bcs_read_bytes(&in)};
        if (!in.problem && !set_item(all, type, &member, error))
            return false;
    }
    return bcs_finish(&in, error) || error_context(error, "a resource group is malformed");
}

static bool take_slot(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    holdings *all = user;
    key_parts parts;
    if (!key_split(key, &parts) || (parts.kind == KEY_MODULE) != all->of_modules)
        return true;
    if (parts.kind != KEY_GROUP)
        return set_item(all, parts.name, slot, error);
    mg_state_slot replaced = {0};
    return (!all->node || mg_state_read(all->node, key, &replaced, error)) &&
           set_members(all, &replaced, false, error) && set_members(all, slot, true, error);
}

/* Visits the items if `gathered`, and frees them in any case. */
static bool finish(holdings *all, bool gathered, mg_item_visitor *visit, void *user,
                   mg_error *error) {
    mg_error ignored;
    bool going = gathered;
    slot_map_sort(&all->items);
    for (slot_entry *item = all->items.entries; going && item; item = item->hh.next)
        going = visit(user, (const char *)item->key, item->slot->value, error ? error : &ignored);
    slot_map_free(&all->items);
    buffer_free(&all->name);
    return going;
}

static bool list(mg_state *state, const mg_address *account, bool of_modules,
                 mg_item_visitor *visit, void *user, mg_error *error) {
    mg_state *bottom = state;
    while (bottom->base)
        bottom = bottom->base;
    holdings all = {.of_modules = of_modules, .node = bottom->node ? bottom : NULL};
    buffer prefix = {0};
    key_write_account_prefix(&prefix, account);
    bool gathered = buffer_check(&prefix, error) &&
                    (!all.node ||
                     node_list_account(bottom->node, account, of_modules, add_item, &all, error)) &&
                    state_each_local(state, buffer_bytes(&prefix), take_slot, &all, error);
    buffer_free(&prefix);
    return finish(&all, gathered, visit, user, error);
}

bool mg_state_each_module(mg_state *state, const mg_address *account, mg_item_visitor *visit,
                          void *user, mg_error *error) {
    return list(state, account, true, visit, user, error);
}

bool mg_state_each_resource(mg_state *state, const mg_address *account, mg_item_visitor *visit,
                            void *user, mg_error *error) {
    return list(state, account, false, visit, user, error);
}

bool mg_state_each_member(mg_state *state, const mg_address *account, const char *group,
                          mg_item_visitor *visit, void *user, mg_error *error) {
    holdings all = {0};
    buffer type = {0};
    buffer key = {0};
    mg_state_slot slot;
    bool gathered = tag_parse_struct(group, &type, error) && buffer_check(&type, error);
    if (gathered)
        key_write_group(&key, account, buffer_bytes(&type));
    gathered = gathered && buffer_check(&key, error) &&
               mg_state_read(state, buffer_bytes(&key), &slot, error) &&
               set_members(&all, &slot, true, error);
    buffer_free(&type);
    buffer_free(&key);
    return finish(&all, gathered, visit, user, error);
}
