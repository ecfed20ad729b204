/* Opening what a Move compiler leaves under build/NAME. */
#include "package/package.h"

#include "base/file.h"
#include "base/hex.h"
#include "vm/move/format/module.h"
#include "vm/move/tag.h"

#include <stdlib.h>

typedef struct ap_found_unit {
    mg_package_unit unit;
    struct ap_found_unit *next;
} ap_found_unit;

/* --- Where things are --- */

static bool is_build(mg_package *package, const char *folder, bool *answer, mg_error *error) {
    const char *info = folder ? ap_package_path(package, error, "%s/BuildInfo.yaml", folder) : NULL;
    const char *modules =
        info ? ap_package_path(package, error, "%s/bytecode_modules", folder) : NULL;
    *answer = modules && (file_exists(info) || folder_exists(modules));
    return modules != NULL;
}

static bool read_manifest(mg_package *package, const char *root, mg_error *error) {
    const char *path = root ? ap_package_path(package, error, "%s/Move.toml", root) : NULL;
    if (path && file_exists(path))
        package->root = root;
    return ap_package_read(package, path, &package->manifest, error);
}

/* Of the builds in `parent`, the one that the manifest names, or else the only one. */
static bool choose_build(mg_package *package, const char *parent, size_t *count, mg_error *error) {
    mg_bytes wanted = ap_manifest_field(package->manifest, "name");
    ap_names names;
    if (!ap_package_list(package, parent, "", &names, error))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = ap_package_path(package, error, "%s/%s", parent, names.items[i]);
        bool found;
        if (!is_build(package, folder, &found, error))
            return false;
        if (!found)
            continue;
        package->info.build_folder = folder;
        package->info.name = names.items[i];
        if (bytes_equal(wanted, text_bytes(names.items[i]))) {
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
    const char *folder = ap_package_path(package, error, "%.*s", (int)size, given);
    bool found;
    if (!is_build(package, folder, &found, error))
        return false;
    if (found) {
        package->info.build_folder = folder;
        package->info.name = strrchr(folder, '/') ? strrchr(folder, '/') + 1 : folder;
        return read_manifest(package, ap_package_path(package, error, "%s/../..", folder), error);
    }
    size_t count = 0;
    if (!read_manifest(package, folder, error) ||
        !choose_build(package, ap_package_path(package, error, "%s/build", folder), &count, error))
        return false;
    if (count == 0 && !package->root &&
        !(read_manifest(package, ap_package_path(package, error, "%s/..", folder), error) &&
          choose_build(package, folder, &count, error)))
        return false;
    if (count > 1)
        return error_set(error, MG_ERROR_ARGUMENT, "%s holds several builds: name one, such as %s",
                         folder, package->info.build_folder);
    if (count == 0 && package->root != folder)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "%s is not a Move package: it has no Move.toml and no compiled modules",
                         folder);
    return count == 1 ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "%s has not been compiled: run `aptos move compile` there", folder);
}

/* --- Units --- */

/* A unit on its way into dependency order. */
typedef struct entry {
    mg_package_unit unit;
    mv_module *module;
    bool is_placed;
} entry;

typedef struct entry_list {
    entry *items;
    size_t count;
    size_t capacity;
} entry_list;

/* `dependency` is NULL for the package's own. The caller frees `read->module`, even on failure. */
static bool read_entry(mg_package *package, const char *dependency, const char *stem,
                       bool is_script, entry *read, mg_error *error) {
    const char *build = package->info.build_folder;
    const char *file =
        dependency ? ap_package_path(package, error, "dependencies/%s/%s", dependency, stem) : stem;
    const char *path = file ? ap_package_path(package, error, "%s/bytecode_%s/%s.mv", build,
                                              is_script ? "scripts" : "modules", file)
                            : NULL;
    mg_package_unit *unit = &read->unit;
    *read =
        (entry){.unit = {.name = stem, .package = dependency ? dependency : package->info.name}};
    if (!ap_package_read(package, path, &unit->bytecode, error))
        return false;
    mv_rejection rejection;
    read->module = (is_script ? mv_read_script : mv_read_module)(unit->bytecode, &rejection);
    if (!read->module) {
        mv_rejection_report(&rejection, error);
        return error_context(error, "%s", path);
    }
    if (!is_script) {
        unit->address = *read->module->id.address;
        unit->name = ap_package_path(package, error, "%s", read->module->id.name);
    }
    const char *source = ap_package_path(package, error, "%s/sources/%s.move", build, file);
    if (!unit->name || !ap_package_read(package, source, &unit->source, error))
        return false;
    unit->source_path = unit->source.size > 0 ? source : "";
    return ap_package_read(package,
                           ap_package_path(package, error, "%s/source_maps/%s.mvsm", build, file),
                           &unit->source_map, error);
}

static bool list_units(mg_package *package, const char *dependency, bool is_script, ap_names *stems,
                       mg_error *error) {
    const char *folder =
        ap_package_path(package, error, "%s/bytecode_%s%s%s", package->info.build_folder,
                        is_script ? "scripts" : "modules", dependency ? "/dependencies/" : "",
                        dependency ? dependency : "");
    return ap_package_list(package, folder, ".mv", stems, error);
}

static bool read_entries(mg_package *package, const char *dependency, bool is_script,
                         entry_list *list, mg_error *error) {
    ap_names stems;
    if (!list_units(package, dependency, is_script, &stems, error))
        return false;
    if (list->count + stems.count > AP_MAX_FOLDER_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "%s holds more than %d modules",
                         package->info.build_folder, AP_MAX_FOLDER_ENTRIES);
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + stems.count))
        return error_memory(error);
    for (size_t i = 0; i < stems.count; i++)
        if (!read_entry(package, dependency, stems.items[i], is_script, &list->items[list->count++],
                        error))
            return false;
    return true;
}

static int compare_entries(const void *left, const void *right) {
    const mg_package_unit *a = &((const entry *)left)->unit;
    const mg_package_unit *b = &((const entry *)right)->unit;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : memcmp(&a->address, &b->address, sizeof a->address);
}

/* Appends its imports, then itself. It recurses no deeper than AP_MAX_FOLDER_ENTRIES. */
static void place(const entry_list *list, entry *item, ap_units *ordered) {
    if (!item || item->is_placed)
        return;
    item->is_placed = true;
    for (uint32_t i = 0; i < item->module->module_handle_count; i++) {
        mv_module_id id = item->module->module_handles[i];
        entry key = {.unit = {.address = *id.address, .name = id.name}};
        place(list, bsearch(&key, list->items, list->count, sizeof key, compare_entries), ordered);
    }
    ordered->items[ordered->count++] = item->unit;
}

/* Frees the list, also if `ok` is false. */
static bool put_in_order(mg_package *package, entry_list *list, bool ok, ap_units *ordered,
                         mg_error *error) {
    *ordered = (ap_units){.items = arena_new(&package->pool, mg_package_unit, list->count)};
    ok = ok && (ordered->items || error_memory(error));
    if (ok && list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, compare_entries);
    for (size_t i = 0; ok && i < list->count; i++)
        place(list, &list->items[i], ordered);
    for (size_t i = 0; i < list->count; i++)
        mv_module_free(list->items[i].module);
    free(list->items);
    return ok;
}

static bool read_own(mg_package *package, bool is_script, ap_units *units, mg_error *error) {
    entry_list list = {0};
    return put_in_order(package, &list, read_entries(package, NULL, is_script, &list, error), units,
                        error);
}

mg_package *mg_package_open(const char *folder, mg_error *error) {
    mg_package *package = ap_new_package(error);
    return ap_finish_package(package, package && locate(package, folder, error) &&
                                          ap_read_build_info(package, error) &&
                                          read_own(package, false, &package->modules, error) &&
                                          read_own(package, true, &package->scripts, error) &&
                                          ap_match_sources(package, error));
}

/* --- Dependencies --- */

static bool list_dependencies(mg_package *package, ap_names *names, mg_error *error) {
    *names = (ap_names){0};
    const char *build = package->info.build_folder;
    return build[0] == '\0' ||
           ap_package_list(
               package, ap_package_path(package, error, "%s/bytecode_modules/dependencies", build),
               "", names, error);
}

bool mg_package_dependencies(mg_package *package, const mg_package_unit **modules, size_t *count,
                             mg_error *error) {
    if (!package->has_dependencies) {
        ap_names names;
        entry_list list = {0};
        bool ok = list_dependencies(package, &names, error);
        for (size_t i = 0; ok && i < names.count; i++)
            ok = read_entries(package, names.items[i], false, &list, error);
        package->has_dependencies = put_in_order(package, &list, ok, &package->dependencies, error);
    }
    *modules = package->dependencies.items;
    *count = package->dependencies.count;
    return package->has_dependencies;
}

static const mg_package_unit *read_one(mg_package *package, const char *dependency,
                                       const char *stem, mg_error *error) {
    entry read;
    bool ok = read_entry(package, dependency, stem, false, &read, error);
    mv_module_free(read.module);
    ap_found_unit *found = ok ? arena_new(&package->pool, ap_found_unit, 1) : NULL;
    if (!found) {
        if (ok)
            error_memory(error);
        return NULL;
    }
    *found = (ap_found_unit){read.unit, package->found};
    package->found = found;
    return &found->unit;
}

static bool is_named(const mg_package_unit *unit, const mg_address *address, const char *name) {
    return strcmp(unit->name, name) == 0 && (!address || address_equal(&unit->address, address));
}

static const mg_package_unit *find_read(const mg_package *package, const mg_address *address,
                                        const char *name) {
    const ap_units *lists[] = {&package->modules, &package->dependencies};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_named(&lists[list]->items[i], address, name))
                return &lists[list]->items[i];
    for (const ap_found_unit *found = package->found; found; found = found->next)
        if (is_named(&found->unit, address, name))
            return &found->unit;
    return NULL;
}

bool mg_package_find_module(mg_package *package, const mg_address *address, const char *name,
                            const mg_package_unit **unit, mg_error *error) {
    *unit = find_read(package, address, name);
    if (*unit || package->has_dependencies || !tag_is_identifier(text_bytes(name)))
        return true;
    ap_names names;
    if (!list_dependencies(package, &names, error))
        return false;
    for (size_t i = 0; i < names.count && !*unit; i++) {
        const char *path =
            ap_package_path(package, error, "%s/bytecode_modules/dependencies/%s/%s.mv",
                            package->info.build_folder, names.items[i], name);
        const char *stem = path ? ap_package_path(package, error, "%s", name) : NULL;
        if (!stem || (file_exists(path) && !read_one(package, names.items[i], stem, error)))
            return false;
        *unit = find_read(package, address, name);
    }
    return true;
}

bool ap_dependency_address(mg_package *package, const char *name, mg_address *address,
                           mg_error *error) {
    /* People often keep a build folder without the framework's modules. */
    static const struct {
        const char *name;
        uint8_t address;
    } framework[] = {
        {"MoveStdlib", 1},        {"AptosStdlib", 1},  {"AptosFramework", 1},    {"AptosToken", 3},
        {"AptosTokenObjects", 4}, {"AptosTrading", 5}, {"AptosExperimental", 7},
    };
    for (size_t i = 0; i < COUNT_OF(framework); i++) {
        *address = (mg_address)ADDRESS_OF(framework[i].address);
        if (strcmp(name, framework[i].name) == 0)
            return true;
    }
    ap_names stems;
    if (!list_units(package, name, false, &stems, error))
        return false;
    if (stems.count == 0)
        return error_set(error, MG_ERROR_NOT_FOUND,
                         "%s lacks the modules of its dependency %s: run `aptos move compile "
                         "--save-metadata`",
                         package->info.build_folder, name);
    const mg_package_unit *unit = read_one(package, name, stems.items[0], error);
    if (unit)
        *address = unit->address;
    return unit != NULL;
}
