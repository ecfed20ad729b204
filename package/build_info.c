/* What the compiler records of a build in BuildInfo.yaml. */
#include "package/package.h"

#include "base/file.h"
#include "base/yaml_walk.h"

typedef struct info_reader {
    mg_package *package;
    buffer addresses;    /* of mg_named_address */
    buffer dependencies; /* of names, as the next */
    buffer given_names;
} info_reader;

static const char *keep(info_reader *reader, const char *text) {
    const char *copy = arena_string(&reader->package->pool, text);
    reader->addresses.failed |= !copy;
    return copy ? copy : "";
}

static bool take_entry(void *user, const yaml_entry *entry, mg_error *error) {
    info_reader *reader = user;
    mg_package *package = reader->package;
    const char *key = entry->depth > 0 ? entry->keys[entry->depth - 1] : "";
    if (entry->item && (strcmp(key, "dependencies") == 0 || strcmp(key, "bytecode_deps") == 0)) {
        const char *name = keep(reader, entry->item);
        buffer_add(&reader->dependencies, (const void *)&name, sizeof name);
    }
    if (!entry->value || entry->depth < 2)
        return true;
    const char *section = entry->keys[entry->depth - 2];
    if (strcmp(section, "address_alias_instantiation") == 0) {
        mg_named_address named = {.name = keep(reader, key)};
        if (!mg_address_parse(entry->value, &named.address, error))
            return false;
        buffer_add(&reader->addresses, &named, sizeof named);
    } else if (strcmp(section, "additional_named_addresses") == 0) {
        const char *name = keep(reader, key);
        buffer_add(&reader->given_names, (const void *)&name, sizeof name);
    } else if (strcmp(section, "build_flags") == 0) {
        bool is_on = strcmp(entry->value, "true") == 0;
        package->info.is_test_build |= is_on && strcmp(key, "test_mode") == 0;
        package->is_dev_build |= is_on && strcmp(key, "dev_mode") == 0;
    } else if (entry->depth == 2 && strcmp(key, "package_name") == 0) {
        package->info.name = keep(reader, entry->value);
    } else if (entry->depth == 2 && strcmp(key, "source_digest") == 0) {
        package->source_digest = keep(reader, entry->value);
    }
    return true;
}

static bool keep_names(mg_package *package, const buffer *read, name_list *names, mg_error *error) {
    *names = (name_list){(const char **)arena_copy(&package->pool, read->data, read->size),
                         read->size / sizeof(char *)};
    return (names->items && !read->failed) || error_memory(error);
}

static bool keep_lists(const info_reader *reader, mg_error *error) {
    mg_package *package = reader->package;
    package->info.address_count = reader->addresses.size / sizeof(mg_named_address);
    package->addresses = arena_copy(&package->pool, reader->addresses.data, reader->addresses.size);
    if (!package->addresses || reader->addresses.failed)
        return error_memory(error);
    if (!keep_names(package, &reader->dependencies, &package->dependency_names, error) ||
        !keep_names(package, &reader->given_names, &package->given_names, error))
        return false;
    return package->dependency_names.count <= MAX_FOLDER_ENTRIES ||
           error_set(error, MG_ERROR_LIMIT, "the package has more than %d dependencies",
                     MAX_FOLDER_ENTRIES);
}

bool package_read_build_info(mg_package *package, mg_error *error) {
    const char *path =
        package_path(package, error, "%s/BuildInfo.yaml", package->info.build_folder);
    info_reader reader = {.package = package};
    bool ok = path &&
              (!file_exists(path) ||
               yaml_walk_file(path, MAX_PACKAGE_FILE, take_entry, &reader, error)) &&
              keep_lists(&reader, error);
    buffer_free(&reader.addresses);
    buffer_free(&reader.dependencies);
    buffer_free(&reader.given_names);
    return ok;
}
