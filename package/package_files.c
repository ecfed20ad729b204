/* A package's memory, and reading files into it. */
#include "package/package.h"

#include "base/file.h"
#include "base/sort.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

mg_package *ap_new_package(mg_error *error) {
    mg_package *package = calloc(1, sizeof *package);
    if (!package) {
        error_memory(error);
        return NULL;
    }
    package->info.name = package->info.build_folder = package->source_digest = "";
    return package;
}

void mg_package_free(mg_package *package) {
    if (!package)
        return;
    arena_free(&package->pool);
    free(package);
}

mg_package *ap_finish_package(mg_package *package, bool ok) {
    if (!ok) {
        mg_package_free(package);
        return NULL;
    }
    package->info.modules = package->modules.items;
    package->info.module_count = package->modules.count;
    package->info.scripts = package->scripts.items;
    package->info.script_count = package->scripts.count;
    package->info.addresses = package->addresses;
    return package;
}

const mg_package_info *mg_package_describe(const mg_package *package) {
    return &package->info;
}

const char *ap_package_path(mg_package *package, mg_error *error, const char *format, ...) {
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

bool ap_package_keep(mg_package *package, mg_bytes *bytes, mg_error *error) {
    if (package->pool.total + bytes->size > AP_MAX_PACKAGE_BYTES)
        return error_set(error, MG_ERROR_LIMIT, "the package holds more than %d bytes",
                         AP_MAX_PACKAGE_BYTES);
    bytes->data = (const uint8_t *)arena_text(&package->pool, bytes->data, bytes->size);
    return bytes->data || error_memory(error);
}

bool ap_package_read(mg_package *package, const char *path, mg_bytes *content, mg_error *error) {
    if (!path)
        return false;
    buffer file = {0};
    bool ok = !file_exists(path) || file_read(path, AP_MAX_PACKAGE_FILE, &file, error);
    *content = buffer_bytes(&file);
    ok = ok && ap_package_keep(package, content, error);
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
        if (found->size == AP_MAX_FOLDER_ENTRIES * sizeof(char *))
            return error_set(error, MG_ERROR_LIMIT, "more than %d files", AP_MAX_FOLDER_ENTRIES);
        const char *name = arena_text(&package->pool, entry->d_name, size - suffix_size);
        found->failed |= !name;
        buffer_add(found, (const void *)&name, sizeof name);
    }
    return buffer_check(found, error);
}

bool ap_package_list(mg_package *package, const char *folder, const char *suffix, ap_names *names,
                     mg_error *error) {
    *names = (ap_names){0};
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
