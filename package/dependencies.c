/* The packages that a package depends on: where their sources are, and at which addresses. */
#include "package/package.h"

#include "base/hex.h"
#include "package/declarations.h"
#include "package/metadata.h"

/* The address of one of Aptos's own packages, or 0. */
static uint8_t framework_address(const char *name) {
    static const struct {
        const char *name;
        uint8_t address;
    } framework[] = {
        {"MoveStdlib", 1},        {"AptosStdlib", 1},  {"AptosFramework", 1},    {"AptosToken", 3},
        {"AptosTokenObjects", 4}, {"AptosTrading", 5}, {"AptosExperimental", 7},
    };
    for (size_t i = 0; i < COUNT_OF(framework); i++)
        if (strcmp(name, framework[i].name) == 0)
            return framework[i].address;
    return 0;
}

/* --- Local packages --- */

typedef struct local_search {
    mg_package *package;
    const char *names[MAX_LOCAL_PACKAGES];
    name_list seen;
    local_package **last;
} local_search;

/* A manifest that was written on Windows may part its paths with backslashes. */
static const char *folder_of(mg_package *package, const char *from, const char *path,
                             mg_error *error) {
    bool is_absolute = path[0] == '/';
    char *folder = (char *)package_path(package, error, "%s%s%s", is_absolute ? "" : from,
                                        is_absolute ? "" : "/", path);
    for (char *at = folder ? folder + strlen(folder) - strlen(path) : NULL; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return folder;
}

static bool follow_manifest(local_search *search, const package_manifest *manifest,
                            mg_error *error);

static bool follow_entries(local_search *search, const char *from, const manifest_entry *entry,
                           mg_error *error) {
    mg_package *package = search->package;
    for (; entry; entry = entry->next) {
        if (framework_address(entry->name) || name_list_has(&search->seen, entry->name))
            continue;
        if (search->seen.count == MAX_LOCAL_PACKAGES)
            return error_set(error, MG_ERROR_LIMIT, "%s has more than %d local dependencies",
                             package->manifest.folder, MAX_LOCAL_PACKAGES);
        search->seen.items[search->seen.count++] = entry->name;
        local_package *local = arena_new(&package->pool, local_package, 1);
        if (!local)
            return error_memory(error);
        local->name = entry->name;
        local->folder = folder_of(package, from, entry->value, error);
        if (!package_read_manifest(package, local->folder, &local->manifest, error) ||
            !follow_manifest(search, &local->manifest, error))
            return false;
        *search->last = local;
        search->last = &local->next;
    }
    return true;
}

static bool follow_manifest(local_search *search, const package_manifest *manifest,
                            mg_error *error) {
    return follow_entries(search, manifest->folder, manifest->locals, error) &&
           (!search->package->is_dev_build ||
            follow_entries(search, manifest->folder, manifest->dev_locals, error));
}

bool package_find_locals(mg_package *package, mg_error *error) {
    local_search search = {.package = package, .last = &package->locals};
    search.seen.items = search.names;
    search.seen.items[search.seen.count++] = package->info.name;
    return follow_manifest(&search, &package->manifest, error);
}

/* --- Addresses --- */

static bool address_in_manifest(const package_manifest *manifest, const char *name,
                                mg_address *address) {
    for (const manifest_entry *entry = manifest->addresses; entry; entry = entry->next)
        if (strcmp(entry->name, name) == 0)
            return mg_address_parse(entry->value, address, NULL);
    return false;
}

bool mg_package_manifest_address(const char *folder, const char *name, mg_address *address,
                                 mg_error *error) {
    mg_package *package = package_new(error);
    bool ok = package && package_read_manifest(package, folder, &package->manifest, error) &&
              package_find_locals(package, error);
    bool is_found = ok && address_in_manifest(&package->manifest, name, address);
    for (const local_package *local = ok ? package->locals : NULL; local; local = local->next)
        is_found = is_found || address_in_manifest(&local->manifest, name, address);
    mg_package_free(package);
    return ok &&
           (is_found || error_set(error, MG_ERROR_NOT_FOUND,
                                  "%s/Move.toml gives no address to \"%.100s\"", folder, name));
}

/* From the first module that its sources declare. `*has_modules` is false if they declare none. */
static bool address_in_sources(mg_package *package, const local_package *local, mg_address *address,
                               bool *has_modules, mg_error *error) {
    source_file *file;
    *has_modules = false;
    if (!package_read_sources(package, local->folder, &file, error))
        return false;
    for (; file && !*has_modules; file = file->next) {
        token_span in;
        if (!move_tokenize(file->text, &package->pool, &in))
            return error_memory(error);
        for (module_heading heading; !*has_modules && next_module(&in, &heading);)
            *has_modules = is_compiled(heading.attributes, false) && heading.address &&
                           resolve_address_token(package, heading.address, address);
    }
    return true;
}

/* People often keep a build folder without its dependencies' modules, so other traces serve too. */
static bool find_address(mg_package *package, const local_package *local,
                         mg_package_dependency *dependency, bool *has_modules, mg_error *error) {
    *has_modules = true;
    dependency->address = (mg_address)ADDRESS_OF(framework_address(dependency->name));
    if (framework_address(dependency->name))
        return true;
    const mg_package_unit *unit;
    if (!package_module_of(package, dependency->name, &unit, error))
        return false;
    if (unit) {
        dependency->address = unit->address;
        return true;
    }
    stored_package saved;
    if (!package_saved_metadata(package, &saved, error))
        return false;
    if (saved.bytes.size > 0) {
        *has_modules = stored_dependency_address(&saved, dependency->name, &dependency->address);
        dependency->address = package_moved_address(package, &dependency->address);
        return true;
    }
    if (local && local->manifest.folder)
        return address_in_sources(package, local, &dependency->address, has_modules, error);
    return error_set(error, MG_ERROR_NOT_FOUND,
                     "%s lacks the modules of its dependency %s: run `aptos move compile "
                     "--save-metadata`",
                     package->info.build_folder, dependency->name);
}

/* --- The list --- */

static bool append(mg_package *package, const char *name, const local_package *local,
                   const mg_package_dependency ***last, mg_error *error) {
    mg_package_dependency *added = arena_new(&package->pool, mg_package_dependency, 1);
    if (!added)
        return error_memory(error);
    *added = (mg_package_dependency){.name = name, .folder = local ? local->folder : ""};
    bool has_modules;
    if (!find_address(package, local, added, &has_modules, error))
        return false;
    if (has_modules) {
        **last = added;
        *last = &added->next;
    }
    return true;
}

static bool is_local(const mg_package *package, const char *name) {
    for (const local_package *local = package->locals; local; local = local->next)
        if (strcmp(local->name, name) == 0)
            return true;
    return false;
}

static bool make_list(mg_package *package, const mg_package_dependency **first, mg_error *error) {
    const name_list *names = &package->dependency_names;
    const mg_package_dependency **last = first;
    *first = NULL;
    for (size_t i = 0; i < names->count; i++)
        if (!is_local(package, names->items[i]) &&
            !append(package, names->items[i], NULL, &last, error))
            return false;
    for (const local_package *local = package->locals; local; local = local->next)
        if (name_list_has(names, local->name) && !append(package, local->name, local, &last, error))
            return false;
    return true;
}

bool mg_package_list_dependencies(mg_package *package, const mg_package_dependency **first,
                                  mg_error *error) {
    if (!package->has_dependency_list)
        package->has_dependency_list = make_list(package, &package->dependency_list, error);
    *first = package->dependency_list;
    return package->has_dependency_list;
}
