/* Looking things up in a module. */
#include "base/hex.h"
#include "base/table.h"
#include "vm/move/format/reader.h"

bool mv_rejection_report(const mv_rejection *failure, mg_error *error) {
    if (!failure->status)
        return error_copy(error, &failure->error);
    return error_set(error, failure->error.code, "%.900s (%s)", failure->error.message,
                     mg_status_name(failure->status));
}

bool mv_module_id_equal(mv_module_id a, mv_module_id b) {
    return address_equal(a.address, b.address) && strcmp(a.name, b.name) == 0;
}

typedef const char *name_getter(const mv_module *module, size_t index);

static const char *struct_name(const mv_module *module, size_t index) {
    return module->structs[index].name;
}

static const char *function_name(const mv_module *module, size_t index) {
    return module->functions[index].name;
}

/* The slot that holds the name, or the free one where it belongs. */
static inline size_t find_slot(const mv_module *module, mv_name_index index, name_getter *name_at,
                               const char *name) {
    size_t slot = table_hash(name, strlen(name)) & index.mask;
    while (index.slots[slot] != MV_NONE && strcmp(name_at(module, index.slots[slot]), name) != 0)
        slot = (slot + 1) & index.mask;
    return slot;
}

static inline bool build_index(const mv_module *module, arena *pool, mv_name_index *index,
                               name_getter *name_at, size_t count) {
    uint32_t size = 1;
    while (size <= 2 * count)
        size *= 2;
    uint16_t *slots = arena_take(pool, size * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0xFF, size * sizeof *slots);
    *index = (mv_name_index){slots, size - 1};
    for (size_t i = 0; i < count; i++)
        slots[find_slot(module, *index, name_at, name_at(module, i))] = (uint16_t)i;
    return true;
}

bool mv_index_structs(mv_module *module, arena *pool) {
    return build_index(module, pool, &module->struct_names, struct_name, module->struct_count);
}

bool mv_index_functions(mv_module *module, arena *pool) {
    return build_index(module, pool, &module->function_names, function_name,
                       module->function_count);
}

uint16_t mv_find_struct(const mv_module *module, const char *name) {
    return module->struct_names.slots[find_slot(module, module->struct_names, struct_name, name)];
}

uint16_t mv_find_function(const mv_module *module, const char *name) {
    mv_name_index index = module->function_names;
    return index.slots[find_slot(module, index, function_name, name)];
}

const mv_metadata *mv_find_metadata(const mv_module *module, const char *key) {
    for (size_t i = 0; i < module->metadata_count; i++)
        if (bytes_equal(module->metadata[i].key, text_bytes(key)))
            return &module->metadata[i];
    return NULL;
}

bool mv_has_friend(const mv_module *module, mv_module_id other) {
    for (size_t i = 0; i < module->friend_count; i++)
        if (mv_module_id_equal(module->friends[i], other))
            return true;
    return false;
}
