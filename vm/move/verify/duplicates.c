/* No table holds a row twice, so that equal indices mean equal things and no others do; and a
 * module defines just what it declares as its own. */
#include "base/table.h"
#include "vm/move/verify/checker.h"

typedef mg_bytes key_getter(mv_checker *c, const void *row);

static mg_bytes join_key(mv_checker *c, const void *head, size_t head_size, mg_bytes tail) {
    uint8_t *key = check_new(c, uint8_t, head_size + tail.size);
    if (!key)
        return text_bytes("");
    memcpy(key, head, head_size);
    memcpy(key + head_size, tail.data, tail.size);
    return (mg_bytes){key, head_size + tail.size};
}

/* Once the identifiers are known to differ, a name's pointer stands for it. */
static mg_bytes name_key(const char *const *name) {
    return (mg_bytes){(const uint8_t *)name, sizeof *name};
}

#define KEY(function, type, key)                                                                   \
    static mg_bytes function(mv_checker *c, const void *untyped) {                                 \
        (void)c;                                                                                   \
        type const *row = untyped;                                                                 \
        return key;                                                                                \
    }
KEY(identifier_key, char *, text_bytes(*row))
KEY(constant_key, mv_constant, row->encoded)
KEY(signature_key, mv_signature, row->encoded)
KEY(struct_handle_key, mv_struct_handle, join_key(c, &row->module, 2, name_key(&row->name)))
KEY(function_handle_key, mv_function_handle, join_key(c, &row->module, 2, name_key(&row->name)))
KEY(variant_field_key, mv_variant_field_handle,
    join_key(c, (uint16_t[]){row->owner, row->field}, 4,
             (mg_bytes){row->variants, row->variant_count}))
KEY(field_key, mv_field, name_key(&row->name))
KEY(variant_key, mv_variant, name_key(&row->name))

/* With no `key_of`, a row is its own key, and must have no padding. */
static bool all_differ(mv_checker *c, const void *rows, size_t count, size_t row_size,
                       key_getter *key_of) {
    if (count < 2)
        return true;
    size_t mask = 3;
    while (mask < 2 * count)
        mask = 2 * mask + 1;
    uint16_t *slots = check_new(c, uint16_t, mask + 1); /* 1 + a row */
    mg_bytes *keys = check_new(c, mg_bytes, count);
    for (size_t i = 0; slots && keys && i < count; i++) {
        const uint8_t *row = (const uint8_t *)rows + i * row_size;
        keys[i] = key_of ? key_of(c, row) : (mg_bytes){row, row_size};
        size_t slot = table_hash(keys[i].data, keys[i].size) & mask;
        for (; slots[slot]; slot = (slot + 1) & mask)
            if (!check_spend(c, 1) || bytes_equal(keys[slots[slot] - 1], keys[i]))
                return false;
        slots[slot] = (uint16_t)(i + 1);
    }
    return true;
}

static void check_table(mv_checker *c, const char *name, const void *rows, size_t count,
                        size_t row_size, key_getter *key_of) {
    check_rule(c, all_differ(c, rows, count, row_size, key_of), MG_STATUS_DUPLICATE_ELEMENT,
               "two %s are the same", name);
}
#define UNIQUE(owner, rows, singular, key_of)                                                      \
    check_table(c, #rows, (owner)->rows, (owner)->singular##_count, sizeof *(owner)->rows, key_of)

static void check_ownership(mv_checker *c, const char *name, uint16_t module, uint16_t definition) {
    bool is_own = module == c->module->self;
    check_rule(c, is_own || definition == MV_NONE, MG_STATUS_INVALID_MODULE_HANDLE,
               "it defines %s, which belongs to another module", name);
    check_rule(c, !is_own || definition != MV_NONE, MG_STATUS_UNIMPLEMENTED_HANDLE,
               "%s is declared but not defined", name);
}

static void check_functions(mv_checker *c) {
    const mv_module *m = c->module;
    for (size_t i = 0; i < m->function_count; i++) {
        const mv_function_def *def = &m->functions[i];
        check_rule(c, m->function_handles[def->handle].definition == i, MG_STATUS_DUPLICATE_ELEMENT,
                   "%s is defined twice", def->name);
        check_rule(c, all_differ(c, def->acquires, def->acquire_count, sizeof *def->acquires, NULL),
                   MG_STATUS_DUPLICATE_ACQUIRES_ANNOTATION, "%s acquires a resource twice",
                   def->name);
    }
    for (size_t i = 0; i < m->function_handle_count; i++) {
        const mv_function_handle *handle = &m->function_handles[i];
        check_ownership(c, handle->name, handle->module, handle->definition);
    }
}

static void check_structs(mv_checker *c) {
    const mv_module *m = c->module;
    for (size_t i = 0; i < m->struct_count; i++) {
        const mv_struct_def *def = &m->structs[i];
        check_rule(c, m->struct_handles[def->handle].definition == i, MG_STATUS_DUPLICATE_ELEMENT,
                   "%s is defined twice", def->name);
        check_rule(c, def->is_enum || def->is_native || def->variants[0].field_count,
                   MG_STATUS_ZERO_SIZED_STRUCT, "%s has no fields", def->name);
        UNIQUE(def, variants, variant, variant_key);
        for (size_t v = 0; v < def->variant_count; v++)
            UNIQUE(&def->variants[v], fields, field, field_key);
    }
    for (size_t i = 0; i < m->struct_handle_count; i++) {
        const mv_struct_handle *handle = &m->struct_handles[i];
        check_ownership(c, handle->name, handle->module, handle->definition);
    }
}

void mv_check_duplicates(mv_checker *c) {
    const mv_module *m = c->module;
    UNIQUE(m, identifiers, identifier, identifier_key);
    UNIQUE(m, addresses, address, NULL);
    UNIQUE(m, constants, constant, constant_key);
    UNIQUE(m, signatures, signature, signature_key);
    UNIQUE(m, module_handles, module_handle, NULL);
    UNIQUE(m, friends, friend, NULL);
    UNIQUE(m, struct_handles, struct_handle, struct_handle_key);
    UNIQUE(m, function_handles, function_handle, function_handle_key);
    UNIQUE(m, field_handles, field_handle, NULL);
    UNIQUE(m, variant_handles, variant_handle, NULL);
    UNIQUE(m, variant_field_handles, variant_field_handle, variant_field_key);
    UNIQUE(m, function_instances, function_instance, NULL);
    UNIQUE(m, struct_instances, struct_instance, NULL);
    UNIQUE(m, field_instances, field_instance, NULL);
    UNIQUE(m, variant_instances, variant_instance, NULL);
    UNIQUE(m, variant_field_instances, variant_field_instance, NULL);
    check_functions(c);
    check_structs(c);
}
