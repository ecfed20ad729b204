/* Opening the packages and scripts that a scenario names. */
#include "run/scenario/design.h"

#include "base/file.h"

#include <stdlib.h>

enum {
    MAX_SCRIPT_SIZE = 1 << 20
};

/* A path in the file is relative to the file, and may have Windows' backslashes. */
static char *path_from_file(design *d, const char *written) {
    const char *slash = strrchr(d->plan->path, '/');
    int size = slash && *written != '/' ? (int)(slash + 1 - d->plan->path) : 0;
    char *path = arena_format(&d->pool, "%.*s%s", size, d->plan->path, written);
    for (char *at = path ? path + size : NULL; at && (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

design_package *package_at(const design *d, const yaml_item *path) {
    design_package *opened = d->packages;
    while (opened && strcmp(opened->written, path->text) != 0)
        opened = opened->next;
    return opened;
}

typedef struct address_list {
    mg_named_address *items;
    size_t count;
} address_list;

/* A compiler needs a value for each name that Move.toml leaves open. */
static void add_if_open(design *d, const char *folder, const char *name, address_list *list) {
    mg_address assigned;
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0)
            return;
    }
    if (d->options->compile && is_variable_name(name) &&
        !mg_package_manifest_address(folder, name, &assigned, NULL))
        list->items[list->count++] = (mg_named_address){name, address_from_name(name)};
}

static bool list_addresses(design *d, const char *folder, const yaml_item *address_name,
                           address_list *list) {
    size_t most = json_object_size(d->addresses) + d->plan->account_count + 1;
    if (!(list->items = arena_new(&d->pool, mg_named_address, most)))
        return false;
    for (void *at = json_object_iter(d->addresses); at;
         at = json_object_iter_next(d->addresses, at)) {
        mg_named_address *named = &list->items[list->count];
        named->name = json_object_iter_key(at);
        list->count +=
            is_variable_name(named->name) && names_get(d->addresses, named->name, &named->address);
    }
    for (size_t i = 0; i < d->plan->account_count; i++) {
        if (!d->plan->accounts[i].is_family)
            add_if_open(d, folder, d->plan->accounts[i].name, list);
    }
    if (address_name)
        add_if_open(d, folder, address_name->text, list);
    return true;
}

static bool keep_addresses(design *d, design_package *opened, mg_error *error) {
    const mg_package_info *info = mg_package_describe(opened->package);
    opened->address_count = info->address_count;
    if (!(opened->addresses = arena_new(&d->pool, mg_named_address, info->address_count)))
        return error_memory(error);
    for (size_t i = 0; i < info->address_count; i++) {
        opened->addresses[i].address = info->addresses[i].address;
        if (!(opened->addresses[i].name = arena_string(&d->pool, info->addresses[i].name)))
            return error_memory(error);
    }
    return true;
}

static bool open_package(design *d, const yaml_item *path, const yaml_item *address_name,
                         mg_error *error) {
    const mg_scenario_options *options = d->options;
    if (package_at(d, path))
        return true;
    design_package *opened = arena_new(&d->pool, design_package, 1);
    const char *folder = path_from_file(d, path->text);
    if (folder && d->replaced && strcmp(folder, d->replaced) == 0)
        folder = d->substitute;
    address_list given = {0};
    if (!opened || !folder || !list_addresses(d, folder, address_name, &given))
        return error_memory(error);
    *opened = (design_package){.written = path->text, .folder = folder};
    design_package **end = &d->packages;
    while (*end)
        end = &(*end)->next;
    *end = opened;
    opened->package = options->open_package ? options->open_package(options->user, folder,
                                                                    given.items, given.count, error)
                                            : mg_package_open(folder, error);
    return (opened->package &&
            mg_package_set_addresses(opened->package, given.items, given.count, error) &&
            keep_addresses(d, opened, error) && mg_sources_add_folder(d->sources, folder, error)) ||
           design_at(d, path, error);
}

static bool open_in_argument(design *d, const yaml_item *value, mg_error *error) {
    if (package_part(value))
        return open_package(d, package_part(value), NULL, error);
    EACH_ITEM(child, value) {
        if (!open_in_argument(d, child, error))
            return false;
    }
    return true;
}

/* A script that is given by its name is looked up in the packages when it runs. */
static bool read_script(design *d, const plan_step *step, mg_error *error) {
    const yaml_item *given = step->given[KEY_SCRIPT];
    if (is_variable_name(given->text))
        return true;
    const char *path = path_from_file(d, given->text);
    const char *ending = strrchr(given->text, '.');
    if (ending && strcmp(ending, ".move") == 0)
        return plan_mistake(d->plan, given, error,
                            "give the script's name, or the .mv file that it was compiled to");
    buffer code = {0};
    mg_bytes *script = &d->records[step->index].script;
    bool ok = path ? file_read(path, MAX_SCRIPT_SIZE, &code, error) : error_memory(error);
    if (ok) {
        *script = (mg_bytes){arena_copy(&d->pool, buffer_string(&code), code.size), code.size};
        ok = script->data || error_memory(error);
    }
    buffer_free(&code);
    return ok || design_at(d, given, error);
}

static bool open_in_steps(design *d, const plan_step *step, mg_error *error) {
    for (; step; step = step->next) {
        const yaml_item *const *given = step->given;
        if ((given[KEY_PUBLISH] &&
             !open_package(d, given[KEY_PUBLISH], given[KEY_ADDRESS_NAME], error)) ||
            (given[KEY_SCRIPT] && !read_script(d, step, error)) ||
            (given[KEY_ARGS] && !open_in_argument(d, given[KEY_ARGS], error)) ||
            !open_in_steps(d, step->body, error))
            return false;
    }
    return true;
}

bool packages_open(design *d, mg_error *error) {
    return open_in_steps(d, d->plan->steps, error);
}

void packages_close(design *d) {
    for (design_package *opened = d->packages; opened; opened = opened->next)
        mg_package_free(opened->package);
}

bool package_update(design *d, design_package *opened, mg_error *error) {
    mg_named_address *present = calloc(opened->address_count + 1, sizeof *present);
    if (!present)
        return error_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < opened->address_count; i++) {
        mg_named_address wanted = opened->addresses[i];
        mg_address now;
        names_get(d->progress.moved, wanted.name, &wanted.address);
        if (mg_package_address(opened->package, wanted.name, &now) &&
            memcmp(&now, &wanted.address, sizeof now) != 0)
            present[count++] = wanted;
    }
    bool ok = count == 0 || mg_package_set_addresses(opened->package, present, count, error);
    free(present);
    return ok;
}
