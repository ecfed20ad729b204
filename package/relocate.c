/* Giving a compiled package another address. An address has a fixed size, so it is replaced where
 * it lies. */
#include "package/package.h"

#include "base/bcs.h"
#include "base/hex.h"
#include "vm/aptos/publish/metadata.h"

enum {
    ADDRESS_TABLE = 0x08,
    SOURCE_MAP_ADDRESS = 41, /* after a file's hash, two offsets and an option's flag */
};

typedef struct relocation {
    mg_address from;
    mg_address to;
} relocation;

static void replace(const relocation *move, uint8_t *place) {
    if (memcmp(place, &move->from, MG_ADDRESS_SIZE) == 0)
        memcpy(place, &move->to, MG_ADDRESS_SIZE);
}

/* The file has been read, so its directory is sound. */
static size_t address_table_offset(mg_bytes file) {
    bcs_reader in = bcs_open(file);
    bcs_read_u64(&in);
    size_t offset = 0;
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        uint8_t kind = bcs_read_u8(&in);
        size_t start = bcs_read_uleb(&in, UINT32_MAX);
        bcs_read_uleb(&in, UINT32_MAX);
        offset = kind == ADDRESS_TABLE ? start : offset;
    }
    return in.offset + offset;
}

/* `copy` is where the bytes of `in` lie in the file being changed. */
static void replace_in_constant(const relocation *move, const mv_token *type, bcs_reader *in,
                                uint8_t *copy) {
    if (type->kind == MV_VECTOR) {
        for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
            replace_in_constant(move, type->arguments, in, copy);
    } else if (type->kind != MV_ADDRESS) {
        bcs_fail(in, "it holds no address");
    } else if (bcs_read_raw(in, MG_ADDRESS_SIZE).size > 0) {
        replace(move, copy + in->offset - MG_ADDRESS_SIZE);
    }
}

static bool check_movable(const relocation *move, const mv_module *module, arena *pool,
                          mg_error *error) {
    bool has_old = false;
    bool has_new = false;
    for (uint32_t i = 0; i < module->address_count; i++) {
        has_old |= address_equal(&module->addresses[i], &move->from);
        has_new |= address_equal(&module->addresses[i], &move->to);
    }
    if (has_old && has_new)
        return error_set(error, MG_ERROR_UNSUPPORTED, "it imports from the new address");
    ap_metadata metadata;
    if (!ap_read_metadata(module, pool, &metadata))
        return error_memory(error);
    for (size_t i = 0; i < metadata.structs.count; i++) {
        mg_bytes group = metadata.structs.items[i].group;
        if (group.size > 0 && memcmp(group.data, &move->from, MG_ADDRESS_SIZE) == 0)
            return error_set(error, MG_ERROR_UNSUPPORTED,
                             "it names a resource group at the old address");
    }
    return true;
}

/* Changes copies of the unit's bytes. */
static bool move_unit(mg_package *package, const relocation *move, const mv_module *module,
                      mg_package_unit *unit, mg_error *error) {
    if (!check_movable(move, module, &package->pool, error) ||
        !ap_package_keep(package, &unit->bytecode, error) ||
        !ap_package_keep(package, &unit->source_map, error))
        return false;
    uint8_t *file = (uint8_t *)unit->bytecode.data;
    uint8_t *table = file + address_table_offset(unit->bytecode);
    for (size_t i = 0; i < module->address_count; i++)
        replace(move, table + i * MG_ADDRESS_SIZE);
    for (size_t i = 0; i < module->constant_count; i++) {
        const mv_constant *constant = &module->constants[i];
        bcs_reader in = bcs_open(constant->value);
        replace_in_constant(move, &constant->type, &in,
                            file + (constant->value.data - module->bytes.data));
    }
    if (module->is_script)
        return true;
    replace(move, unit->address.bytes);
    if (unit->source_map.size >= SOURCE_MAP_ADDRESS + MG_ADDRESS_SIZE)
        replace(move, (uint8_t *)unit->source_map.data + SOURCE_MAP_ADDRESS);
    return true;
}

/* Replaces `units` with a changed copy. */
static bool move_units(mg_package *package, const relocation *move, bool are_scripts,
                       ap_units *units, mg_error *error) {
    units->items = arena_copy(&package->pool, units->items, units->count * sizeof *units->items);
    if (!units->items)
        return error_memory(error);
    for (size_t i = 0; i < units->count; i++) {
        mg_package_unit *unit = &units->items[i];
        mv_rejection rejection;
        mv_module *module =
            (are_scripts ? mv_read_script : mv_read_module)(unit->bytecode, &rejection);
        bool ok = module ? move_unit(package, move, module, unit, error)
                         : mv_rejection_report(&rejection, error);
        mv_module_free(module);
        if (!ok)
            return error_context(error, "%s has to be compiled again for another address",
                                 unit->name);
    }
    return true;
}

/* The package is changed whole or not at all. */
static bool relocate(mg_package *package, relocation move, mg_error *error) {
    if (address_equal(&move.from, &move.to))
        return true;
    size_t names = 0;
    for (size_t i = 0; i < package->info.address_count; i++)
        names += address_equal(&package->addresses[i].address, &move.from);
    char text[MG_ADDRESS_TEXT_SIZE];
    if (names > 1 && mg_address_is_special(&move.from))
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "%s has to be compiled again for another address: it shares %s with the "
                         "framework",
                         package->info.name, mg_address_format(&move.from, text));
    ap_units modules = package->modules;
    ap_units scripts = package->scripts;
    if (!move_units(package, &move, false, &modules, error) ||
        !move_units(package, &move, true, &scripts, error))
        return false;
    for (size_t i = 0; i < package->info.address_count; i++)
        replace(&move, package->addresses[i].address.bytes);
    package->modules = modules;
    package->scripts = scripts;
    package->was_moved = true;
    return ap_finish_package(package, true) != NULL;
}

bool mg_package_set_address(mg_package *package, const char *name, const mg_address *address,
                            mg_error *error) {
    for (size_t i = 0; i < package->info.address_count; i++)
        if (strcmp(package->addresses[i].name, name) == 0)
            return relocate(package, (relocation){package->addresses[i].address, *address}, error);
    return error_set(error, MG_ERROR_NOT_FOUND, "the package %s has no named address \"%.100s\"",
                     package->info.name, name);
}

bool mg_package_move_to(mg_package *package, const mg_address *address, mg_error *error) {
    if (package->modules.count == 0)
        return error_set(error, MG_ERROR_ARGUMENT, "the package %s has no modules",
                         package->info.name);
    return relocate(package, (relocation){package->modules.items[0].address, *address}, error);
}
