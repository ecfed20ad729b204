/* A package's memory, and reading files into it. */
#include "package/package.h"

#include "base/file.h"
#include "base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_FOLDER_DEPTH = 32,
    MAX_VISITED_FILES = 65536,
};

mg_package *package_new(mg_error *error) {
    mg_package *package = calloc(1, sizeof *package);
    if (!package) {
        error_memory(error);
        return NULL;
    }
    package->info.name = package->info.build_folder = package->info.folder = "";
    package->source_digest = "";
    return package;
}

void mg_package_free(mg_package *package) {
    if (!package)
        return;
    arena_free(&package->pool);
    free(package);
}

mg_package *package_finish(mg_package *package, bool ok) {
    if (!ok) {
        mg_package_free(package);
        return NULL;
    }
    package->info.modules = package->modules.items;
    package->info.module_count = package->modules.count;
    package->info.scripts = package->scripts.items;
    package->info.script_count = package->scripts.count;
    package->info.addresses = package->addresses;
    package->info.folder = package->manifest.folder ? package->manifest.folder : "";
    package->info.was_moved = package->moves.count > 0;
    return package;
}

const mg_package_info *mg_package_describe(const mg_package *package) {
    return &package->info;
}

bool mg_package_address(const mg_package *package, const char *name, mg_address *address) {
    for (size_t i = 0; i < package->info.address_count; i++) {
        if (strcmp(package->addresses[i].name, name) == 0) {
            *address = package->addresses[i].address;
            return true;
        }
    }
    return false;
}

bool name_list_has(const name_list *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

const char *package_path(mg_package *package, mg_error *error, const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (size < 0 || (size_t)size >= sizeof path) {
        error_fill(error, MG_ERROR_LIMIT, "the path %.200s... is too long", path);
        return NULL;
    }
    const char *copy = arena_string(&package->pool, path);
    if (!copy)
        error_memory(error);
    return copy;
}

bool package_keep(mg_package *package, mg_bytes *bytes, mg_error *error) {
    if (package->pool.total + bytes->size > MAX_PACKAGE_BYTES)
        return error_set(error, MG_ERROR_LIMIT, "the package holds more than %d bytes",
                         MAX_PACKAGE_BYTES);
    bytes->data = (const uint8_t *)arena_text(&package->pool, bytes->data, bytes->size);
    return bytes->data || error_memory(error);
}

bool package_read(mg_package *package, const char *path, mg_bytes *content, mg_error *error) {
    if (!path)
        return false;
    buffer file = {0};
    bool ok = !file_exists(path) || file_read(path, MAX_PACKAGE_FILE, &file, error);
    *content = buffer_bytes(&file);
    ok = ok && package_keep(package, content, error);
    buffer_free(&file);
    return ok;
}

/* Appends a pointer to each name to `found`. */
static bool read_entries(mg_package *package, DIR *folder, const char *suffix, buffer *found,
                         mg_error *error) {
    size_t suffix_size = strlen(suffix);
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        size_t size = strlen(entry->d_name);
        if (entry->d_name[0] == '.' || size <= suffix_size ||
            strcmp(entry->d_name + size - suffix_size, suffix) != 0)
            continue;
        if (found->size == MAX_FOLDER_ENTRIES * sizeof(char *))
            return error_set(error, MG_ERROR_LIMIT, "more than %d files", MAX_FOLDER_ENTRIES);
        const char *name = arena_text(&package->pool, entry->d_name, size - suffix_size);
        found->failed |= !name;
        buffer_add(found, (const void *)&name, sizeof name);
    }
    return buffer_check(found, error);
}

bool package_list(mg_package *package, const char *folder, const char *suffix, name_list *names,
                  mg_error *error) {
    *names = (name_list){0};
    if (!folder)
        return false;
    DIR *opened = opendir(folder);
    if (!opened)
        return errno == ENOENT || errno == ENOTDIR || error_system(error, errno, "%s", folder);
    buffer found = {0};
    bool ok =
        read_entries(package, opened, suffix, &found, error) || error_context(error, "%s", folder);
    closedir(opened);
    if (ok) {
        names->items = (const char **)arena_copy(&package->pool, found.data, found.size);
        ok = names->items || error_memory(error);
    }
    if (ok) {
        names->count = found.size / sizeof(char *);
        sort_items(names->items, names->count, sizeof(char *), compare_leading_text);
    }
    buffer_free(&found);
    return ok;
}

/* --- A package's Move files --- */

typedef struct source_walk {
    mg_package *package;
    size_t root_size; /* of the package's folder and the slash after it */
    size_t visited;
    source_file **last;
} source_walk;

static bool add_source(source_walk *walk, const char *path, mg_error *error) {
    source_file *file = arena_new(&walk->package->pool, source_file, 1);
    if (!file)
        return error_memory(error);
    *file = (source_file){.path = path, .relative_path = path + walk->root_size};
    *walk->last = file;
    walk->last = &file->next;
    return package_read(walk->package, path, &file->text, error);
}

static bool walk_sources(source_walk *walk, const char *folder, unsigned depth, mg_error *error) {
    name_list names;
    if (!package_list(walk->package, folder, "", &names, error))
        return false;
    walk->visited += names.count;
    if (depth > MAX_FOLDER_DEPTH || walk->visited > MAX_VISITED_FILES)
        return error_set(
            error, MG_ERROR_LIMIT,
            "%.300s: the sources lie more than %d folders deep, or among more than %d files",
            folder, MAX_FOLDER_DEPTH, MAX_VISITED_FILES);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = package_path(walk->package, error, "%s/%s", folder, names.items[i]);
        const char *extension = strrchr(names.items[i], '.');
        struct stat status;
        if (!path)
            return false;
        if (stat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !walk_sources(walk, path, depth + 1, error))
            return false;
        if (S_ISREG(status.st_mode) && extension && strcmp(extension, ".move") == 0 &&
            !add_source(walk, path, error))
            return false;
    }
    return true;
}

bool package_read_sources(mg_package *package, const char *folder, source_file **files,
                          mg_error *error) {
    static const char *const parts[] = {"sources", "scripts", "examples", "tests"};
    size_t count = package->is_dev_build || package->info.is_test_build ? COUNT_OF(parts) : 2;
    source_walk walk = {.package = package, .root_size = strlen(folder) + 1, .last = files};
    *files = NULL;
    for (size_t i = 0; i < count; i++)
        if (!walk_sources(&walk, package_path(package, error, "%s/%s", folder, parts[i]), 0, error))
            return false;
    return true;
}
