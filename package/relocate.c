/* Giving a compiled package other addresses. An address has a fixed size, so it is replaced where
 * it lies. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "package/package.h"

#include "base/bcs.h"
#include "base/hex.h"
#include "vm/move/format/module.h"

enum {
    ADDRESS_TABLE = 0x08,
    SOURCE_MAP_ADDRESS = 41, /* after a file's hash, two offsets and an option's flag */
};

static const address_move *move_of(const move_list *moves, const void *address) {
    for (size_t i = 0; i < moves->count; i++)
        if (memcmp(address, &moves->items[i].from, MG_ADDRESS_SIZE) == 0)
            return &moves->items[i];
    return NULL;
}

static void replace(const move_list *moves, uint8_t *place) {
    const address_move *move = move_of(moves, place);
    if (move)
        memcpy(place, &move->to, MG_ADDRESS_SIZE);
}

mg_address package_moved_address(const mg_package *package, const mg_address *compiled) {
    mg_address address = *compiled;
    replace(&package->moves, address.bytes);
    return address;
}

/* --- One module or script --- */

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
static void replace_in_constant(const move_list *moves, const mv_token *type, bcs_reader *in,
                                uint8_t *copy) {
    if (type->kind == MV_VECTOR) {
        for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
            replace_in_constant(moves, type->arguments, in, copy);
    } else if (type->kind != MV_ADDRESS) {
        bcs_fail(in, "it holds no address");
    } else if (bcs_read_raw(in, MG_ADDRESS_SIZE).size > 0) {
        replace(moves, copy + in->offset - MG_ADDRESS_SIZE);
    }
}

/* A group member's attribute spells out its group, as "0xcafe::m::Group", after the attribute's
 * kind and its count of arguments. That text has no fixed size, so it cannot be replaced. */
static bool names_moved_group(const move_list *moves, mg_bytes metadata) {
    static const uint8_t member[] = {3, 1};
    const uint8_t *end = metadata.data + metadata.size;
    for (const uint8_t *at = metadata.data;
         at < end && (at = memmem(at, (size_t)(end - at), member, sizeof member)); at++) {
        bcs_reader in =
            bcs_open((mg_bytes){at + sizeof member, (size_t)(end - at) - sizeof member});
        mg_bytes group = bcs_read_bytes(&in);
        const uint8_t *colon = group.size > 0 ? memchr(group.data, ':', group.size) : NULL;
        char text[MG_ADDRESS_TEXT_SIZE] = "";
        mg_address address;
        if (colon && (size_t)(colon - group.data) < sizeof text)
            memcpy(text, group.data, (size_t)(colon - group.data));
        if (mg_address_parse(text, &address, NULL) && move_of(moves, &address))
            return true;
    }
    return false;
}

static mg_bytes moved_constant(const mv_module *module, const uint8_t *file, uint32_t index) {
    mg_bytes encoded = module->constants[index].encoded;
    return (mg_bytes){file + (encoded.data - module->bytes.data), encoded.size};
}

/* The verifier refuses a table that has an entry twice. `file` is the module after the move. */
static bool check_moved(const move_list *moves, const mv_module *module, const uint8_t *file,
                        const mg_address *addresses, mg_error *error) {
    for (uint32_t i = 0; i < module->address_count; i++)
        for (uint32_t j = 0; move_of(moves, &module->addresses[i]) && j < module->address_count;
             j++)
            if (i != j && address_equal(&addresses[i], &addresses[j]))
                return error_set(error, MG_ERROR_UNSUPPORTED, "it imports from the new address");
    for (uint32_t i = 0; i < module->constant_count; i++) {
        mg_bytes moved = moved_constant(module, file, i);
        bool has_changed = !bytes_equal(moved, module->constants[i].encoded);
        for (uint32_t j = 0; has_changed && j < module->constant_count; j++)
            if (i != j && bytes_equal(moved, moved_constant(module, file, j)))
                return error_set(error, MG_ERROR_UNSUPPORTED,
                                 "it has the new address as a constant already");
    }
    for (uint32_t i = 0; i < module->metadata_count; i++)
        if (names_moved_group(moves, module->metadata[i].value))
            return error_set(error, MG_ERROR_UNSUPPORTED,
                             "it names a resource group at the old address");
    return true;
}

/* Changes copies of the unit's bytes. */
static bool move_code(mg_package *package, const move_list *moves, const mv_module *module,
                      mg_package_unit *unit, mg_error *error) {
    if (!package_keep(package, &unit->bytecode, error) ||
        !package_keep(package, &unit->source_map, error))
        return false;
    uint8_t *file = (uint8_t *)unit->bytecode.data;
    uint8_t *table = file + address_table_offset(unit->bytecode);
    for (size_t i = 0; i < module->address_count; i++)
        replace(moves, table + i * MG_ADDRESS_SIZE);
    for (size_t i = 0; i < module->constant_count; i++) {
        const mv_constant *constant = &module->constants[i];
        bcs_reader in = bcs_open(constant->value);
        replace_in_constant(moves, &constant->type, &in,
                            file + (constant->value.data - module->bytes.data));
    }
    if (!module->is_script) {
        replace(moves, unit->address.bytes);
        if (unit->source_map.size >= SOURCE_MAP_ADDRESS + MG_ADDRESS_SIZE)
            replace(moves, (uint8_t *)unit->source_map.data + SOURCE_MAP_ADDRESS);
    }
    return check_moved(moves, module, file, (const mg_address *)table, error);
}

static bool move_unit(mg_package *package, const move_list *moves, bool is_script,
                      mg_package_unit *unit, mg_error *error) {
    mv_rejection rejection;
    mv_module *module = (is_script ? mv_read_script : mv_read_module)(unit->bytecode, &rejection);
    bool ok = module ? move_code(package, moves, module, unit, error)
                     : mv_rejection_report(&rejection, error);
    mv_module_free(module);
    return ok ||
           error_context(error, "%s has to be compiled again for another address", unit->name);
}

bool package_move_dependency(mg_package *package, mg_package_unit *unit, mg_error *error) {
    return package->moves.count == 0 || mg_address_is_special(&unit->address) ||
           move_unit(package, &package->moves, false, unit, error);
}

/* --- The package --- */

/* Replaces `units` with a changed copy. */
static bool move_units(mg_package *package, const move_list *moves, bool are_scripts,
                       unit_list *units, mg_error *error) {
    units->items = arena_copy(&package->pool, units->items, units->count * sizeof *units->items);
    if (!units->items)
        return error_memory(error);
    for (size_t i = 0; i < units->count; i++)
        if (!move_unit(package, moves, are_scripts, &units->items[i], error))
            return false;
    return true;
}

static bool check_not_framework(const mg_package *package, const mg_address *from,
                                mg_error *error) {
    size_t names = 0;
    for (size_t i = 0; i < package->info.address_count; i++)
        names += address_equal(&package->addresses[i].address, from);
    char text[MG_ADDRESS_TEXT_SIZE];
    return names <= 1 || !mg_address_is_special(from) ||
           error_set(error, MG_ERROR_UNSUPPORTED,
                     "%s has to be compiled again for another address: it shares %s with the "
                     "framework",
                     package->info.name, mg_address_format(from, text));
}

/* The moves so far and then `more`, as one list. Its items are NULL if memory runs out. */
static move_list all_moves(mg_package *package, const move_list *more) {
    const move_list *before = &package->moves;
    move_list all = {arena_new(&package->pool, address_move, before->count + more->count), 0};
    for (size_t i = 0; all.items && i < before->count; i++) {
        all.items[all.count] = before->items[i];
        replace(more, all.items[all.count++].to.bytes);
    }
    for (size_t i = 0; all.items && i < more->count; i++)
        if (!move_of(before, &more->items[i].from))
            all.items[all.count++] = more->items[i];
    return all;
}

/* The package is changed whole or not at all. */
static bool relocate(mg_package *package, const move_list *moves, mg_error *error) {
    if (moves->count == 0)
        return true;
    for (size_t i = 0; i < moves->count; i++)
        if (!check_not_framework(package, &moves->items[i].from, error))
            return false;
    unit_list modules = package->modules;
    unit_list scripts = package->scripts;
    move_list all = all_moves(package, moves);
    if (!(all.items || error_memory(error)) ||
        !move_units(package, moves, false, &modules, error) ||
        !move_units(package, moves, true, &scripts, error))
        return false;
    for (size_t i = 0; i < package->info.address_count; i++)
        replace(moves, package->addresses[i].address.bytes);
    package->modules = modules;
    package->scripts = scripts;
    package->moves = all;
    /* The rest is worked out again when it is asked for. */
    memset(package->metadata, 0, sizeof package->metadata);
    package->has_dependency_list = false;
    package->has_dependencies = false;
    package->dependencies = (unit_list){0};
    package->found = NULL;
    package->declarations = NULL;
    return package_finish(package, true) != NULL;
}

/* Bytecode holds values and no names, so names that had one value can only move together. */
static bool check_names_agree(const mg_package *package, const mg_named_address *addresses,
                              size_t index, const mg_address *old, mg_error *error) {
    for (size_t i = 0; i < index; i++) {
        mg_address other;
        if (mg_package_address(package, addresses[i].name, &other) && address_equal(old, &other) &&
            !address_equal(&addresses[i].address, &addresses[index].address))
            return error_set(error, MG_ERROR_UNSUPPORTED,
                             "%s has to be compiled again: %.100s and %.100s have one address in "
                             "the build, and are to have two",
                             package->info.name, addresses[i].name, addresses[index].name);
    }
    return true;
}

bool mg_package_set_addresses(mg_package *package, const mg_named_address *addresses, size_t count,
                              mg_error *error) {
    move_list moves = {arena_new(&package->pool, address_move, count), 0};
    if (!moves.items)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        mg_address old;
        if (!mg_package_address(package, addresses[i].name, &old))
            continue;
        if (!check_names_agree(package, addresses, i, &old, error))
            return false;
        if (!address_equal(&old, &addresses[i].address))
            moves.items[moves.count++] = (address_move){old, addresses[i].address};
    }
    return relocate(package, &moves, error);
}

bool mg_package_set_address(mg_package *package, const char *name, const mg_address *address,
                            mg_error *error) {
    mg_address old;
    if (!mg_package_address(package, name, &old))
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "the package %s has no named address \"%.100s\"", package->info.name,
                         name);
    return mg_package_set_addresses(package, &(mg_named_address){name, *address}, 1, error);
}

bool mg_package_move_to(mg_package *package, const mg_address *address, mg_error *error) {
    if (package->modules.count == 0)
        return error_set(error, MG_ERROR_ARGUMENT, "the package %s has no modules",
                         package->info.name);
    address_move move = {package->modules.items[0].address, *address};
    return relocate(package, &(move_list){&move, !address_equal(&move.from, address)}, error);
}
