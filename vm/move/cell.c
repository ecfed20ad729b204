#include "vm/move/cell.h"

#include "base/hex.h"
#include "vm/move/observe.h"
#include "vm/move/runtime.h"
#include "vm/move/value_bcs.h"

static void *keep(mv_vm *vm, const void *data, size_t size) {
    void *copy = mv_raw_stage_memory(vm, size);
    return size ? memcpy(copy, data, size) : copy;
}

/* Gives the cell room for a value of the type, and that value if there is one. */
static bool fill(mv_vm *vm, mv_cell *cell, const mv_type *type, const mg_bytes *data) {
    cell->type = mv_lay_out(vm, type);
    cell->value = mv_stage_memory(vm, type->size);
    return !data || mv_deserialize(vm, type, *data, MV_SIGNER_TAGGED, cell->value);
}

static mv_cell *new_cell(mv_vm *vm, const mg_address *address, mg_bytes key, const mv_type *type,
                         const mv_stored *stored) {
    mv_cell *cell = mv_raw_stage_memory(vm, sizeof *cell);
    *cell = (mv_cell){.exists = stored->exists,
                      .existed = stored->exists,
                      .address = *address,
                      .key = {key.size ? keep(vm, key.data, key.size) : NULL, key.size},
                      .note = stored->note};
    if (!stored->exists)
        return fill(vm, cell, type, NULL) ? cell : NULL;
    /* Reading a closure calls the host, which may then reuse the memory of its last answer. */
    mg_bytes held = stored->data;
    if (mv_lay_out(vm, type)->holds_closures)
        held.data = keep(vm, held.data, held.size);
    return fill(vm, cell, type, &held) ? cell : NULL;
}

static unsigned hash_resource(const mg_address *address, const mv_type *type) {
    return table_hash_from((uintptr_t)type, address, sizeof *address);
}

static void index_cell(mv_vm *vm, mv_cell *cell, unsigned hash) {
    if (!index_add(&vm->cell_index, &vm->heap.memory, &cell->entry, hash))
        mv_out_of_memory(vm);
}

static void append(mv_vm *vm, mv_cell *cell, unsigned hash) {
    index_cell(vm, cell, hash);
    *vm->last_cell = cell;
    vm->last_cell = &cell->next;
}

static mv_cell *load_resource(mv_vm *vm, const mg_address *address, const mv_type *type,
                              mv_stored *stored) {
    if (type->kind != MV_STRUCT)
        mv_fail(vm, MG_STATUS_INTERNAL_TYPE_ERROR);
    mv_type_tag(vm, type);
    mv_need_layout(vm, type);
    *stored = (mv_stored){0};
    vm->host.read_resource(vm->host.user, address, type, stored);
    mv_cell *cell = new_cell(vm, address, (mg_bytes){0}, type, stored);
    char text[MG_ADDRESS_TEXT_SIZE];
    if (!cell)
        mv_fail_with(vm, MG_STATUS_FAILED_TO_DESERIALIZE_RESOURCE, "the %s stored at %s is damaged",
                     mv_type_text(vm, type), mg_address_format(address, text));
    if (vm->observed)
        mv_type_text(vm, type); /* now, so that reporting a charge cannot fail */
    return cell;
}

mv_cell *mv_resource_cell(mv_vm *vm, const mg_address *address, const mv_type *type, bool *first,
                          mv_stored *stored) {
    unsigned hash = hash_resource(address, type);
    mv_cell *cell = index_first(&vm->cell_index, hash);
    while (cell && (cell->type != type || cell->is_item || !address_equal(&cell->address, address)))
        cell = index_next(&cell->entry);
    *first = !cell;
    if (!cell)
        append(vm, cell = load_resource(vm, address, type, stored), hash);
    return cell;
}

void mv_report_load(mv_vm *vm, const mv_cell *cell, uint64_t size, uint64_t cost) {
    if (!vm->observed)
        return;
    mg_slot slot = {.kind = MG_SLOT_RESOURCE,
                    .address = cell->address,
                    .name = mv_type_text(vm, cell->type),
                    .key_type = "",
                    .owner = ""};
    MV_NOTIFY(vm, load, mv_here(vm), &slot, cell->existed, size, cost);
}

mv_cell *mv_find_item(mv_vm *vm, const mg_address *handle, mg_bytes key) {
    mv_cell *cell = index_first(&vm->cell_index, table_hash_named(handle, key));
    while (cell &&
           !(cell->is_item && address_equal(&cell->address, handle) && bytes_equal(cell->key, key)))
        cell = index_next(&cell->entry);
    return cell;
}

mv_cell *mv_add_item(mv_vm *vm, const mg_address *handle, mg_bytes key, const mv_type *type,
                     const mv_stored *stored) {
    unsigned hash = table_hash_named(handle, key);
    mv_cell *cell = new_cell(vm, handle, key, type, stored);
    if (cell) {
        cell->is_item = true;
        append(vm, cell, hash);
    }
    return cell;
}

static void mark_placed(mv_vm *vm, mv_cell *cell, bool exists) {
    cell->exists = exists;
    cell->dirty = true;
    cell->placed = cell->written = mv_here(vm);
    cell->grown = (mg_site){0};
}

bool mv_cell_put(mv_vm *vm, mv_cell *cell, void *value) {
    if (cell->exists)
        return false;
    mv_move(cell->type, cell->value, value);
    mark_placed(vm, cell, true);
    return true;
}

bool mv_cell_take(mv_vm *vm, mv_cell *cell, void *value) {
    if (!cell->exists)
        return false;
    mv_move(cell->type, value, cell->value);
    mark_placed(vm, cell, false);
    return true;
}

mv_ref mv_plain_ref(mv_vm *vm, void *target) {
    return (mv_ref){target, &vm->no_cell};
}

void mv_mark_written(mv_vm *vm, mv_ref reference, bool grew) {
    reference.cell->dirty = true;
    reference.cell->written = mv_here(vm);
    if (grew)
        reference.cell->grown = reference.cell->written;
}

void mv_mark_changed_in_place(mv_vm *vm, mv_ref reference) {
    reference.cell->changed_in_place = true;
    reference.cell->written = mv_here(vm);
}

bool mv_cell_change(const mv_cell *cell, mg_write_kind *kind, mg_site *site) {
    if (cell->exists != cell->existed) {
        *kind = cell->exists ? MG_WRITE_CREATE : MG_WRITE_DELETE;
        *site = cell->placed;
        return true;
    }
    *kind = MG_WRITE_MODIFY;
    *site = cell->grown.path ? cell->grown : cell->written;
    return cell->exists && (cell->dirty || cell->changed_in_place);
}

void mv_carry_cells(mv_vm *vm, void (*change)(mv_vm *vm)) {
    size_t count = 0;
    for (const mv_cell *cell = vm->cells; cell; cell = cell->next)
        count++;
    mg_bytes *stored = mv_stage_memory(vm, count * sizeof *stored);
    mg_bytes *data = stored;
    for (const mv_cell *cell = vm->cells; cell; cell = cell->next, data++) {
        if (cell->exists && !mv_serialize(vm, cell->type, cell->value, MV_SIGNER_TAGGED, data))
            mv_fail(vm, MG_STATUS_VALUE_SERIALIZATION_ERROR);
        data->data = keep(vm, data->data, data->size);
    }
    change(vm);
    vm->cell_index = (hash_index){0};
    data = stored;
    for (mv_cell *cell = vm->cells; cell; cell = cell->next, data++) {
        if (!fill(vm, cell, mv_renew_type(vm, cell->type), cell->exists ? data : NULL))
            mv_fail_with(vm, MG_STATUS_FAILED_TO_DESERIALIZE_RESOURCE,
                         "the new code cannot read a %s", mv_type_text(vm, cell->type));
        index_cell(vm, cell,
                   cell->is_item ? table_hash_named(&cell->address, cell->key)
                                 : hash_resource(&cell->address, cell->type));
    }
}
