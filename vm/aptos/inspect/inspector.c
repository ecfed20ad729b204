/* Opening an inspector, and the modules that it has read. */
#include "vm/aptos/inspect/inspector.h"

#include "vm/aptos/chain.h"

#include <stdlib.h>

enum {
    MAX_TYPES_IN_REQUEST = 10000
};

mg_inspector *mg_inspector_open(mg_state *state, mg_error *error) {
    mg_inspector *inspector = calloc(1, sizeof *inspector);
    if (!inspector) {
        (void)error_memory(error);
        return NULL;
    }
    inspector->state = state;
    inspector->code_revision = mg_state_code_revision(state);
    return inspector;
}

static void forget_types(mg_inspector *inspector) {
    HASH_CLEAR(hh, inspector->types);
    HASH_CLEAR(hh, inspector->signatures);
}

void mg_inspector_close(mg_inspector *inspector) {
    if (!inspector)
        return;
    forget_types(inspector);
    HASH_CLEAR(hh, inspector->modules);
    for (ap_inspected_module *entry = inspector->all_modules; entry; entry = entry->next)
        mv_module_free(entry->module);
    arena_free(&inspector->pool);
    free(inspector);
}

static void forget_module(mg_inspector *inspector, ap_inspected_module *entry) {
    HASH_DELETE(hh, inspector->modules, entry);
    forget_types(inspector);
}

static ap_inspected_module *take_module(mg_inspector *inspector, mg_bytes bytecode,
                                        mg_error *error) {
    ap_inspected_module *entry = arena_new(&inspector->pool, ap_inspected_module, 1);
    if (!entry) {
        (void)error_memory(error);
        return NULL;
    }
    mv_rejection rejection;
    entry->module = mv_read_module(bytecode, &rejection);
    if (!entry->module) {
        mv_rejection_report(&rejection, error);
        return NULL;
    }
    entry->next = inspector->all_modules;
    inspector->all_modules = entry;

    buffer key = {0};
    key_write_module(&key, entry->module->id.address, text_bytes(entry->module->id.name));
    if (!key.failed)
        entry->key = (mg_bytes){arena_copy(&inspector->pool, key.data, key.size), key.size};
    buffer_free(&key);
    if (entry->key.data && ap_read_metadata(entry->module, &inspector->pool, &entry->metadata)) {
        ap_inspected_module *old;
        HASH_FIND(hh, inspector->modules, entry->key.data, entry->key.size, old);
        if (old)
            forget_module(inspector, old);
        HASH_ADD_KEYPTR(hh, inspector->modules, entry->key.data, entry->key.size, entry);
    }
    return TABLE_ADDED(entry) || error_memory(error) ? entry : NULL;
}

bool mg_inspector_add_module(mg_inspector *inspector, mg_bytes bytecode, mg_error *error) {
    ap_inspected_module *entry = take_module(inspector, bytecode, error);
    if (entry)
        entry->is_added = true;
    return entry != NULL;
}

static mg_inspector *keep_if(bool ok, mg_inspector *inspector) {
    if (!ok)
        mg_inspector_close(inspector);
    return ok ? inspector : NULL;
}

mg_inspector *mg_chain_inspector(mg_chain *chain, mg_error *error) {
    mg_inspector *inspector = mg_inspector_open(mg_chain_state(chain), error);
    bool ok = inspector != NULL;
    for (const ap_known_module *own = chain->overrides.modules; ok && own; own = own->hh.next)
        ok = mg_inspector_add_module(inspector, own->bytecode, error);
    return keep_if(ok, inspector);
}

static bool publishes(const mg_write *write) {
    return write->kind != MG_WRITE_DELETE && key_is_module(write->key);
}

mg_inspector *ap_inspector_after(mg_inspector *inspector, const mg_write *writes, size_t count,
                                 mg_error *error) {
    size_t first = 0;
    while (first < count && !publishes(&writes[first]))
        first++;
    if (first == count)
        return ap_inspector_refresh(inspector, error) ? inspector : NULL;
    mg_inspector *after = mg_inspector_open(inspector->state, error);
    bool ok = after != NULL;
    for (const ap_inspected_module *own = inspector->modules; ok && own; own = own->hh.next)
        ok = !own->is_added || mg_inspector_add_module(after, own->module->bytes, error);
    for (size_t i = first; ok && i < count; i++)
        ok = !publishes(&writes[i]) || mg_inspector_add_module(after, writes[i].value, error);
    return keep_if(ok && ap_inspector_refresh(after, error), after);
}

bool ap_inspector_refresh(mg_inspector *inspector, mg_error *error) {
    inspector->types_left = MAX_TYPES_IN_REQUEST;
    uint64_t revision = mg_state_code_revision(inspector->state);
    if (revision == inspector->code_revision)
        return true;
    ap_inspected_module *entry;
    ap_inspected_module *next;
    HASH_ITER(hh, inspector->modules, entry, next) {
        mg_state_slot slot;
        if (entry->is_added)
            continue;
        if (!mg_state_read(inspector->state, entry->key, &slot, error))
            return false;
        if (!slot.exists || !bytes_equal(slot.value, entry->module->bytes))
            forget_module(inspector, entry);
    }
    inspector->code_revision = revision;
    return true;
}

static ap_inspected_module *read_module(mg_inspector *inspector, mg_bytes key,
                                        const mg_address *address, mg_bytes name, mg_error *error) {
    mg_state_slot slot;
    if (!mg_state_read(inspector->state, key, &slot, error))
        return NULL;
    if (slot.exists)
        return take_module(inspector, slot.value, error);
    char text[MG_ADDRESS_TEXT_SIZE];
    (void)error_because(error, MG_CAUSE_NO_MODULE, MG_ERROR_NOT_FOUND,
                        "there is no module %s::%.*s in this state",
                        mg_address_format(address, text), (int)name.size, name.data);
    return NULL;
}

const ap_inspected_module *ap_inspect_module(mg_inspector *inspector, const mg_address *address,
                                             mg_bytes name, mg_error *error) {
    buffer key = {0};
    key_write_module(&key, address, name);
    ap_inspected_module *entry = NULL;
    if (buffer_check(&key, error)) {
        HASH_FIND(hh, inspector->modules, key.data, key.size, entry);
        if (!entry)
            entry = read_module(inspector, buffer_bytes(&key), address, name, error);
    }
    buffer_free(&key);
    return entry;
}

static const mv_module *find_module(void *user, const mg_address *address, const char *name,
                                    mg_error *error) {
    const ap_inspected_module *entry = ap_inspect_module(user, address, text_bytes(name), error);
    return entry ? entry->module : NULL;
}

ap_module_finder ap_inspector_modules(mg_inspector *inspector) {
    return (ap_module_finder){find_module, inspector};
}
