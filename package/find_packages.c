/* Looking for built packages in a project's folders. */
#include "package/package.h"

#include "base/file.h"

#include <sys/stat.h>

enum {
    MAX_SEARCH_DEPTH = 8,
    MAX_SEARCHED_ENTRIES = 50000,
};

typedef struct package_search {
    mg_package *memory; /* lends its pool for paths and lists */
    mg_package_visitor *visit;
    void *user;
    size_t entries;
} package_search;

static bool holds_no_packages(const char *name) {
    static const char *const names[] = {"build", "node_modules", "target", "venv", "__pycache__"};
    return name_list_has(&(name_list){(const char **)names, COUNT_OF(names)}, name);
}

/* Only a lack of memory is passed on: nobody named this folder. */
static bool pass_over(const mg_error *problem, mg_error *error) {
    return problem->code != MG_ERROR_MEMORY || error_memory(error);
}

static bool search_folder(package_search *search, const char *folder, unsigned depth,
                          mg_error *error) {
    mg_error problem;
    name_list names;
    if (!package_list(search->memory, folder, "", &names, &problem))
        return pass_over(&problem, error);
    search->entries += names.count;
    if (name_list_has(&names, "pyvenv.cfg"))
        return true;
    if (name_list_has(&names, "Move.toml") && name_list_has(&names, "build")) {
        mg_package *package = mg_package_open(folder, &problem);
        if (package ? !search->visit(search->user, package, error) : !pass_over(&problem, error))
            return false;
    }
    for (size_t i = 0; i < names.count && depth < MAX_SEARCH_DEPTH; i++) {
        if (search->entries > MAX_SEARCHED_ENTRIES || holds_no_packages(names.items[i]))
            continue;
        const char *path = package_path(search->memory, &problem, "%s/%s", folder, names.items[i]);
        struct stat status;
        if (!path)
            return pass_over(&problem, error);
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
            !search_folder(search, path, depth + 1, error))
            return false;
    }
    return true;
}

bool mg_package_open_all(const char *folder, mg_package_visitor *visit, void *user,
                         mg_error *error) {
    if (!folder_exists(folder))
        return error_set(error, MG_ERROR_NOT_FOUND, "there is no folder %s", folder);
    package_search search = {.memory = package_new(error), .visit = visit, .user = user};
    bool ok = search.memory && search_folder(&search, folder, 0, error);
    mg_package_free(search.memory);
    return ok;
}
