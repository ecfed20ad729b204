/* What a package says about itself: a little of Move.toml, and the compiler's BuildInfo.yaml. */
#include "package/package.h"

#include "base/file.h"
#include "base/yaml_walk.h"

static mg_bytes skip(mg_bytes text, size_t count) {
    return (mg_bytes){text.data + count, text.size - count};
}

/* Takes `word`, after any blanks, off the front of the line. */
static bool take(mg_bytes *line, const char *word) {
    while (line->size > 0 && (line->data[0] == ' ' || line->data[0] == '\t'))
        *line = skip(*line, 1);
    size_t size = strlen(word);
    if (line->size < size || memcmp(line->data, word, size) != 0)
        return false;
    *line = skip(*line, size);
    return true;
}

mg_bytes ap_manifest_field(mg_bytes manifest, const char *key) {
    bool in_package = false;
    for (mg_bytes rest = manifest; rest.size > 0;) {
        const uint8_t *end = memchr(rest.data, '\n', rest.size);
        mg_bytes line = {rest.data, end ? (size_t)(end - rest.data) + 1 : rest.size};
        rest = skip(rest, line.size);
        if (take(&line, "[")) {
            in_package = take(&line, "package") && take(&line, "]");
        } else if (in_package && take(&line, key) && take(&line, "=") &&
                   (take(&line, "\"") || take(&line, "'"))) {
            end = memchr(line.data, line.data[-1], line.size);
            return (mg_bytes){line.data, end ? (size_t)(end - line.data) : 0};
        }
    }
    return (mg_bytes){0};
}

typedef struct info_reader {
    mg_package *package;
    buffer addresses;    /* of mg_named_address */
    buffer dependencies; /* of names */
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

static bool keep_lists(const info_reader *reader, mg_error *error) {
    if (!buffer_check(&reader->addresses, error) || !buffer_check(&reader->dependencies, error))
        return false;
    mg_package *package = reader->package;
    package->info.address_count = reader->addresses.size / sizeof(mg_named_address);
    package->addresses = arena_copy(&package->pool, reader->addresses.data, reader->addresses.size);
    package->dependency_names =
        (ap_names){(const char **)arena_copy(&package->pool, reader->dependencies.data,
                                             reader->dependencies.size),
                   reader->dependencies.size / sizeof(char *)};
    if (package->dependency_names.count > AP_MAX_FOLDER_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "the package has more than %d dependencies",
                         AP_MAX_FOLDER_ENTRIES);
    return (package->addresses && package->dependency_names.items) || error_memory(error);
}

bool ap_read_build_info(mg_package *package, mg_error *error) {
    const char *path =
        ap_package_path(package, error, "%s/BuildInfo.yaml", package->info.build_folder);
    info_reader reader = {.package = package};
    bool ok = path &&
              (!file_exists(path) ||
               yaml_walk_file(path, AP_MAX_PACKAGE_FILE, take_entry, &reader, error)) &&
              keep_lists(&reader, error);
    buffer_free(&reader.addresses);
    buffer_free(&reader.dependencies);
    return ok;
}
