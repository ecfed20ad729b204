#include "vm/aptos/natives/table_owner.h"

#include "base/hex.h"

enum {
    MAX_OWNER_DEPTH = 16 /* how deep in a value a table's holder is looked for */
};

/* Appends the fields that lead to the table, if it lies in line in the value. */
static bool write_path(buffer *out, const mv_type *type, const void *value,
                       const mg_address *handle, unsigned depth) {
    if (type->kind != MV_STRUCT || type->size < MG_ADDRESS_SIZE || depth > MAX_OWNER_DEPTH)
        return false;
    if (mv_is_struct(type, 1, "table", "Table"))
        return address_equal(value, handle);
    const mv_record *fields = mv_variant_of(type, value);
    size_t start = out->size;
    for (uint32_t i = 0; i < fields->count; i++) {
        const mv_member *field = &fields->members[i];
        if (field->type->kind != MV_STRUCT)
            continue;
        if (!mv_is_struct(type, 1, "table", "Box")) {
            buffer_byte(out, '.');
            buffer_text(out, field->name);
        }
        if (write_path(out, field->type, mv_member_at(fields, value, i), handle, depth + 1))
            return true;
        out->size = start;
    }
    return false;
}

static const char *name_owner(ap_context *context, const mv_cell *cell, const char *path) {
    arena *pool = context->pool;
    if (cell->is_item)
        return arena_format(pool, "%s[]%s", ((const ap_table_note *)cell->table)->owner, path);
    char address[MG_ADDRESS_TEXT_SIZE];
    return arena_format(pool, "%s::%s%s", mg_address_format(&cell->address, address),
                        mv_type_text(context->vm, cell->type), path);
}

const char *ap_find_table_owner(ap_context *context, const mg_address *handle) {
    mv_vm *vm = context->vm;
    buffer *path = &context->natives->text;
    for (const mv_cell *cell = vm->cells; cell; cell = cell->next) {
        if (!cell->exists || (cell->is_item && !((const ap_table_note *)cell->table)->owner))
            continue;
        buffer_clear(path);
        if (!write_path(path, cell->type, cell->value, handle, 0))
            continue;
        const char *fields = buffer_string(path);
        if (path->failed)
            mv_out_of_memory(vm);
        return mv_allocated(vm, (void *)name_owner(context, cell, fields));
    }
    return NULL;
}
