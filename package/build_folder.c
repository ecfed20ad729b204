/* Opening what a Move compiler leaves under build/NAME. */
#include "package/package.h"

#include "base/file.h"
#include "base/hex.h"
#include "package/module_order.h"
#include "vm/move/tag.h"

#include <stdlib.h>

typedef struct found_unit {
    mg_package_unit unit;
    struct found_unit *next;
} found_unit;

/* --- Where things are --- */

static bool is_build(mg_package *package, const char *folder, bool *answer, mg_error *error) {
    const char *info = folder ? package_path(package, error, "%s/BuildInfo.yaml", folder) : NULL;
    const char *modules = info ? package_path(package, error, "%s/bytecode_modules", folder) : NULL;
    *answer = modules && (file_exists(info) || folder_exists(modules));
    return modules != NULL;
}

static bool read_manifest(mg_package *package, const char *folder, mg_error *error) {
    return package_read_manifest(package, folder, &package->manifest, error);
}

/* Of the builds in `parent`, the one that the manifest names, or else the only one. */
static bool choose_build(mg_package *package, const char *parent, size_t *count, mg_error *error) {
    name_list names;
    if (!package_list(package, parent, "", &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = package_path(package, error, "%s/%s", parent, names.items[i]);
        bool found;
        if (!is_build(package, folder, &found, error))
            return false;
        if (!found)
            continue;
        package->info.build_folder = folder;
        package->info.name = names.items[i];
        if (strcmp(package->manifest.name, names.items[i]) == 0) {
            *count = 1;
            return true;
        }
        ++*count;
    }
    return true;
}

static bool locate(mg_package *package, const char *given, mg_error *error) {
    if (!folder_exists(given))
        return error_set(error, MG_ERROR_NOT_FOUND, "there is no folder %s", given);
    size_t size = strlen(given);
    while (size > 1 && given[size - 1] == '/')
        size--;
    const char *folder = package_path(package, error, "%.*s", (int)size, given);
    bool found;
    if (!is_build(package, folder, &found, error))
        return false;
    if (found) {
        package->info.build_folder = folder;
        package->info.name = strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder;
        return read_manifest(package, package_path(package, error, "%s/../..", folder), error);
    }
    size_t count = 0;
    if (!read_manifest(package, folder, error) ||
        !choose_build(package, package_path(package, error, "%s/build", folder), &count, error))
        return false;
    if (count == 0 && !package->manifest.folder &&
        !(read_manifest(package, package_path(package, error, "%s/..", folder), error) &&
          choose_build(package, folder, &count, error)))
        return false;
    if (count > 1)
        return error_set(error, MG_ERROR_ARGUMENT, "%s holds several builds: name one, such as %s",
                         folder, package->info.build_folder);
    if (count == 0 && package->manifest.folder != folder)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "%s is not a Move package: it has no Move.toml and no compiled modules",
                         folder);
    return count == 1 ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "%s has not been compiled: run `aptos move compile` there", folder);
}

/* --- Modules and scripts --- */

typedef struct entry_list {
    read_unit *items;
    size_t count;
    size_t capacity;
} entry_list;

/* `dependency` is NULL for the package's own. The caller frees `read->module`, even on failure. */
static bool read_entry(mg_package *package, const char *dependency, const char *stem,
                       bool is_script, read_unit *read, mg_error *error) {
    const char *build = package->info.build_folder;
    const char *file =
        dependency ? package_path(package, error, "dependencies/%s/%s", dependency, stem) : stem;
    const char *path = file ? package_path(package, error, "%s/bytecode_%s/%s.mv", build,
                                           is_script ? "scripts" : "modules", file)
                            : NULL;
    mg_package_unit *unit = &read->unit;
    *read = (read_unit){
        .unit = {.name = stem, .package = dependency ? dependency : package->info.name}};
    if (!package_read(package, path, &unit->bytecode, error))
        return false;
    mv_rejection rejection;
    read->module = (is_script ? mv_read_script : mv_read_module)(unit->bytecode, &rejection);
    if (!read->module) {
        mv_rejection_report(&rejection, error);
        return error_context(error, "%s", path);
    }
    if (!is_script) {
        unit->address = *read->module->id.address;
        unit->name = package_path(package, error, "%s", read->module->id.name);
    }
    const char *source = package_path(package, error, "%s/sources/%s.move", build, file);
    if (!unit->name || !package_read(package, source, &unit->source, error))
        return false;
    unit->source_path = unit->source.size > 0 ? source : "";
    return package_read(package,
                        package_path(package, error, "%s/source_maps/%s.mvsm", build, file),
                        &unit->source_map, error);
}

static bool list_units(mg_package *package, const char *dependency, bool is_script,
                       name_list *stems, mg_error *error) {
    const char *folder =
        package_path(package, error, "%s/bytecode_%s%s%s", package->info.build_folder,
                     is_script ? "scripts" : "modules", dependency ? "/dependencies/" : "",
                     dependency ? dependency : "");
    return package_list(package, folder, ".mv", stems, error);
}

static bool read_entries(mg_package *package, const char *dependency, bool is_script,
                         entry_list *list, mg_error *error) {
    name_list stems;
    if (!list_units(package, dependency, is_script, &stems, error))
        return false;
    if (list->count + stems.count > MAX_FOLDER_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "%s holds more than %d modules",
                         package->info.build_folder, MAX_FOLDER_ENTRIES);
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + stems.count))
        return error_memory(error);
    for (size_t i = 0; i < stems.count; i++)
        if (!read_entry(package, dependency, stems.items[i], is_script, &list->items[list->count++],
                        error))
            return false;
    return true;
}

static void free_entries(entry_list *list) {
    for (size_t i = 0; i < list->count; i++)
        mv_module_free(list->items[i].module);
    free(list->items);
}

static bool read_own(mg_package *package, bool is_script, unit_list *units, mg_error *error) {
    entry_list list = {0};
    bool ok = read_entries(package, NULL, is_script, &list, error) &&
              order_modules(package, list.items, list.count, !is_script, units, error);
    free_entries(&list);
    return ok;
}

mg_package *mg_package_open(const char *folder, mg_error *error) {
    mg_package *package = package_new(error);
    return package_finish(
        package,
        package && locate(package, folder, error) && package_read_build_info(package, error) &&
            read_own(package, false, &package->modules, error) && order_as_saved(package, error) &&
            read_own(package, true, &package->scripts, error) &&
            package_find_locals(package, error) && package_match_sources(package, error));
}

/* --- Dependencies --- */

static bool list_dependencies(mg_package *package, name_list *names, mg_error *error) {
    *names = (name_list){0};
    const char *build = package->info.build_folder;
    return build[0] == '\0' ||
           package_list(package,
                        package_path(package, error, "%s/bytecode_modules/dependencies", build), "",
                        names, error);
}

bool mg_package_dependencies(mg_package *package, const mg_package_unit **modules, size_t *count,
                             mg_error *error) {
    if (!package->has_dependencies) {
        name_list names;
        entry_list list = {0};
        bool ok = list_dependencies(package, &names, error);
        for (size_t i = 0; ok && i < names.count; i++)
            ok = read_entries(package, names.items[i], false, &list, error);
        unit_list read = {0};
        ok = ok && order_modules(package, list.items, list.count, false, &read, error);
        free_entries(&list);
        for (size_t i = 0; ok && i < read.count; i++)
            ok = package_move_dependency(package, &read.items[i], error);
        package->has_dependencies = ok;
        package->dependencies = ok ? read : (unit_list){0};
    }
    *modules = package->dependencies.items;
    *count = package->dependencies.count;
    return package->has_dependencies;
}

static const mg_package_unit *read_one(mg_package *package, const char *dependency,
                                       const char *stem, mg_error *error) {
    read_unit read;
    bool ok = read_entry(package, dependency, stem, false, &read, error) &&
              package_move_dependency(package, &read.unit, error);
    mv_module_free(read.module);
    found_unit *found = ok ? arena_new(&package->pool, found_unit, 1) : NULL;
    if (!found) {
        if (ok)
            error_memory(error);
        return NULL;
    }
    *found = (found_unit){read.unit, package->found};
    package->found = found;
    return &found->unit;
}

static bool is_named(const mg_package_unit *unit, const mg_address *address, const char *name) {
    return strcmp(unit->name, name) == 0 && (!address || address_equal(&unit->address, address));
}

static const mg_package_unit *find_read(const mg_package *package, const mg_address *address,
                                        const char *name) {
    const unit_list *lists[] = {&package->modules, &package->dependencies};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_named(&lists[list]->items[i], address, name))
                return &lists[list]->items[i];
    for (const found_unit *found = package->found; found; found = found->next)
        if (is_named(&found->unit, address, name))
            return &found->unit;
    return NULL;
}

bool mg_package_find_module(mg_package *package, const mg_address *address, const char *name,
                            const mg_package_unit **unit, mg_error *error) {
    *unit = find_read(package, address, name);
    if (*unit || package->has_dependencies || !tag_is_identifier(text_bytes(name)))
        return true;
    name_list names;
    if (!list_dependencies(package, &names, error))
        return false;
    for (size_t i = 0; i < names.count && !*unit; i++) {
        const char *path = package_path(package, error, "%s/bytecode_modules/dependencies/%s/%s.mv",
                                        package->info.build_folder, names.items[i], name);
        const char *stem = path ? package_path(package, error, "%s", name) : NULL;
        if (!stem || (file_exists(path) && !read_one(package, names.items[i], stem, error)))
            return false;
        *unit = find_read(package, address, name);
    }
    return true;
}

bool package_module_of(mg_package *package, const char *dependency, const mg_package_unit **unit,
                       mg_error *error) {
    name_list stems;
    if (!list_units(package, dependency, false, &stems, error))
        return false;
    *unit = stems.count > 0 ? read_one(package, dependency, stems.items[0], error) : NULL;
    return *unit || stems.count == 0;
}
