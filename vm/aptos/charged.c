/* Values and layouts for hooks. A batch asks for the same few types in every transaction, so they
 * are kept for as long as the state's code stays the same. */
#include "vm/aptos/chain.h"

#include "vm/move/tag.h"

typedef struct ap_known_layout {
    UT_hash_handle hh; /* by name, or by StructTag */
    const mg_type *type;
} ap_known_layout;

const mg_charged_value *mg_chain_charged_value(const mg_chain *chain) {
    return &chain->charged;
}

void ap_forget_layouts(ap_layouts *layouts) {
    HASH_CLEAR(hh, layouts->known);
    mg_inspector_close(layouts->inspector);
    arena_free(&layouts->pool);
    *layouts = (ap_layouts){0};
}

static bool open_inspector(mg_chain *chain, mg_error *error) {
    ap_layouts *layouts = &chain->layouts;
    ap_forget_layouts(layouts);
    layouts->code_revision = mg_state_code_revision(chain->state);
    layouts->inspector = mg_chain_inspector(chain, error);
    bool ok = layouts->inspector != NULL;
    for (const ap_slot *slot = chain->changes.slots; ok && slot; slot = slot->next) {
        if (slot->parts.kind != KEY_MODULE || slot->billing == AP_UNTOUCHED)
            continue;
        layouts->has_new_code = true;
        ok = mg_inspector_add_module(layouts->inspector, slot->now.value, error);
    }
    if (!ok)
        ap_forget_layouts(layouts);
    return ok;
}

static const mg_type *inspect_member(mg_inspector *inspector, mg_bytes struct_tag,
                                     mg_error *error) {
    buffer tag = {0};
    buffer_byte(&tag, TAG_STRUCT);
    buffer_add(&tag, struct_tag.data, struct_tag.size);
    const mg_type *type =
        buffer_check(&tag, error) ? mg_inspect_tag(inspector, buffer_bytes(&tag), error) : NULL;
    buffer_free(&tag);
    return type;
}

static const mg_type *find_layout(mg_chain *chain, mg_bytes key, bool is_name, mg_error *error) {
    ap_layouts *layouts = &chain->layouts;
    if ((!layouts->inspector || layouts->code_revision != mg_state_code_revision(chain->state)) &&
        !open_inspector(chain, error))
        return NULL;
    ap_known_layout *entry;
    HASH_FIND(hh, layouts->known, key.data, key.size, entry);
    if (entry)
        return entry->type;
    const mg_type *type = is_name
                              ? mg_inspect_type(layouts->inspector, (const char *)key.data, error)
                              : inspect_member(layouts->inspector, key, error);
    if (!type)
        return NULL;
    const void *kept = arena_copy(&layouts->pool, key.data, key.size);
    entry = kept ? arena_new(&layouts->pool, ap_known_layout, 1) : NULL;
    if (entry) {
        entry->type = type;
        HASH_ADD_KEYPTR(hh, layouts->known, kept, key.size, entry);
    }
    return (entry && TABLE_ADDED(entry)) || error_memory(error) ? type : NULL;
}

const mg_type *mg_chain_layout(mg_chain *chain, const char *name, mg_error *error) {
    return find_layout(chain, text_bytes(name), true, error);
}

const mg_type *mg_chain_member_layout(mg_chain *chain, mg_bytes tag, mg_error *error) {
    return find_layout(chain, tag, false, error);
}

bool mg_chain_value_size(mg_chain *chain, const mg_type *type, mg_bytes bytes, size_t *size,
                         mg_error *error) {
    return (chain->layouts.inspector || open_inspector(chain, error)) &&
           mg_inspect_size(chain->layouts.inspector, type, bytes, size, error);
}
