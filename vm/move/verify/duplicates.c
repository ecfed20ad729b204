/* No table holds a row twice, so that equal indices mean equal things and no others do; and a
 * module defines just what it declares as its own. */
#include "base/table.h"
#include "vm/move/verify/checker.h"

/* Two rows are the same if both parts of their keys are. */
typedef struct row_key {
    uint64_t number;
    mg_bytes bytes;
} row_key;

typedef row_key key_getter(const void *row);

#define KEY(function, type, ...)                                                                   \
    static row_key function(const void *untyped) {                                                 \
        type const *row = untyped;                                                                 \
        return (row_key){__VA_ARGS__};                                                             \
    }
KEY(identifier_key, char *, 0, text_bytes(*row))
KEY(constant_key, mv_constant, 0, row->encoded)
KEY(signature_key, mv_signature, 0, row->encoded)
KEY(struct_handle_key, mv_struct_handle, row->module, text_bytes(row->name))
KEY(function_handle_key, mv_function_handle, row->module, text_bytes(row->name))
KEY(variant_field_key, mv_variant_field_handle, (uint64_t)row->owner << 16 | row->field,
    {row->variants, row->variant_count})
KEY(field_key, mv_field, 0, text_bytes(row->name))
KEY(variant_key, mv_variant, 0, text_bytes(row->name))

static bool same_key(row_key a, row_key b) {
    return a.number == b.number && bytes_equal(a.bytes, b.bytes);
}

/* With no `key_of`, a row is its own key, and must have no padding. */
static row_key key_at(const void *rows, size_t index, size_t row_size, key_getter *key_of) {
    const uint8_t *row = (const uint8_t *)rows + index * row_size;
    return key_of ? key_of(row) : (row_key){0, {row, row_size}};
}

enum {
    FEW_ROWS = 8 /* up to which comparing each pair beats hashing */
};

static bool few_differ(const void *rows, size_t count, size_t row_size, key_getter *key_of) {
    row_key keys[FEW_ROWS];
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_at(rows, i, row_size, key_of);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (same_key(keys[earlier], keys[i]))
                return false;
    }
    return true;
}

static bool many_differ(mv_checker *c, const void *rows, size_t count, size_t row_size,
                        key_getter *key_of) {
    size_t mask = 3;
    while (mask < 4 * count)
        mask = 2 * mask + 1;
    uint16_t *slots = check_new(c, uint16_t, mask + 1); /* 1 + a row */
    for (size_t i = 0; slots && i < count; i++) {
        row_key key = key_at(rows, i, row_size, key_of);
        size_t slot = (table_hash(key.bytes.data, key.bytes.size) +
                       table_hash(&key.number, sizeof key.number)) &
                      mask;
        for (; slots[slot]; slot = (slot + 1) & mask)
            if (!check_spend(c, 1) ||
                same_key(key_at(rows, slots[slot] - 1U, row_size, key_of), key))
                return false;
        slots[slot] = (uint16_t)(i + 1);
    }
    return true;
}

static inline bool all_differ(mv_checker *c, const void *rows, size_t count, size_t row_size,
                              key_getter *key_of) {
    return count < 2 || (count <= FEW_ROWS ? few_differ(rows, count, row_size, key_of)
                                           : many_differ(c, rows, count, row_size, key_of));
}

static inline void check_table(mv_checker *c, const char *name, const void *rows, size_t count,
                               size_t row_size, key_getter *key_of) {
    check_rule(c, all_differ(c, rows, count, row_size, key_of), MG_STATUS_DUPLICATE_ELEMENT,
               "two %s are the same", name);
}
#define UNIQUE(owner, rows, singular, key_of)                                                      \
    check_table(c, #rows, (owner)->rows, (owner)->singular##_count, sizeof *(owner)->rows, key_of)

void mv_check_ownership(mv_checker *c, const char *name, uint16_t module, uint16_t definition) {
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
        mv_check_ownership(c, handle->name, handle->module, handle->definition);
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
        mv_check_ownership(c, handle->name, handle->module, handle->definition);
    }
}

/* A second handle to the module itself would let it claim anything of its own structs. */
void mv_check_struct_duplicates(mv_checker *c) {
    const mv_module *m = c->module;
    for (size_t i = 0; i < m->module_handle_count; i++)
        check_rule(c,
                   m->is_script || i == m->self || !mv_module_id_equal(m->module_handles[i], m->id),
                   MG_STATUS_DUPLICATE_ELEMENT, "two module_handles are the same");
    UNIQUE(m, struct_handles, struct_handle, struct_handle_key);
    check_structs(c);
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
