/* What movegas needs of Move.toml. Aptos reads it in manifest_parser::parse_source_manifest. */
#include "package/package.h"

#include "base/encoding.h"
#include "base/file.h"
#include "package/toml_walk.h"

enum {
    MAX_MANIFEST_SIZE = 1 << 20
};

typedef struct manifest_reader {
    arena *pool;
    package_manifest *manifest;
} manifest_reader;

static bool is_key(const toml_entry *entry, size_t index, const char *key) {
    return strcmp(entry->keys[index], key) == 0;
}

static bool need_string(const toml_entry *entry, mg_error *error) {
    return entry->value || error_set(error, MG_ERROR_FORMAT, "line %u: %.100s must be a string",
                                     entry->line, entry->keys[entry->depth - 1]);
}

static bool read_policy(const toml_entry *entry, upgrade_policy *policy, mg_error *error) {
    static const char *const names[] = {"arbitrary", "compatible", "immutable"};
    for (*policy = 0; *policy < COUNT_OF(names); ++*policy)
        if (strcmp(entry->value, names[*policy]) == 0)
            return true;
    return error_set(error, MG_ERROR_FORMAT,
                     "line %u: upgrade_policy must be \"compatible\" or \"immutable\"",
                     entry->line);
}

/* Puts the entry first, so each list is in reverse order of its names. */
static bool add_entry(arena *pool, manifest_entry **list, const toml_entry *entry,
                      mg_error *error) {
    manifest_entry added = {arena_string(pool, entry->keys[1]), arena_string(pool, entry->value),
                            *list};
    *list = added.name && added.value ? arena_copy(pool, &added, sizeof added) : NULL;
    return *list || error_memory(error);
}

static bool take_entry(void *user, const toml_entry *entry, mg_error *error) {
    const manifest_reader *reader = user;
    package_manifest *manifest = reader->manifest;
    if (entry->depth == 2 && is_key(entry, 0, "package") && is_key(entry, 1, "name")) {
        if (!need_string(entry, error))
            return false;
        manifest->name = arena_string(reader->pool, entry->value);
        return manifest->name || error_memory(error);
    }
    if (entry->depth == 2 && is_key(entry, 0, "package") && is_key(entry, 1, "upgrade_policy"))
        return need_string(entry, error) && read_policy(entry, &manifest->policy, error);
    manifest_entry **list = NULL;
    if (entry->depth == 2 && is_key(entry, 0, "addresses"))
        list = &manifest->addresses;
    else if (entry->depth == 3 && is_key(entry, 2, "local") && is_key(entry, 0, "dependencies"))
        list = &manifest->locals;
    else if (entry->depth == 3 && is_key(entry, 2, "local") && is_key(entry, 0, "dev-dependencies"))
        list = &manifest->dev_locals;
    return !list || (need_string(entry, error) && add_entry(reader->pool, list, entry, error));
}

bool package_read_manifest(mg_package *package, const char *folder, package_manifest *manifest,
                           mg_error *error) {
    *manifest = (package_manifest){.name = "", .policy = POLICY_COMPATIBLE};
    const char *path = folder ? package_path(package, error, "%s/Move.toml", folder) : NULL;
    if (!path || !file_exists(path))
        return path != NULL;
    manifest->folder = folder;
    buffer text = {0};
    bool ok = text_read_file(path, MAX_MANIFEST_SIZE, &text, error);
    manifest->text = buffer_bytes(&text);
    ok = ok && package_keep(package, &manifest->text, error);
    buffer_free(&text);
    manifest_reader reader = {&package->pool, manifest};
    return ok && (toml_walk(manifest->text, take_entry, &reader, error) ||
                  error_context(error, "%s", path));
}
