/* The built-in chain: finding the framework's files, and caching the state that genesis makes. */
#define _GNU_SOURCE
#include "vm/aptos/chain.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/json.h"
#include "vm/aptos/genesis_checksum.h"
#include "vm/state/builtin_cache.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_FRAMEWORK_FILE_SIZE = 32 << 20,
};

/* Each is a fullnode's list of an account's modules. */
static const char *const framework_files[] = {"0x1.json", "0x3.json", "0x4.json"};

typedef struct framework_folder {
    char path[PATH_MAX];
    struct {
        long long size, time;
    } files[COUNT_OF(framework_files)]; /* they are too large to hash at every start */
} framework_folder;

/* --- Finding the framework --- */

static bool try_folder(framework_folder *folder, const char *base, const char *relative) {
    snprintf(folder->path, sizeof folder->path, "%s%s", base, relative);
    for (size_t i = 0; i < COUNT_OF(framework_files); i++) {
        char path[PATH_MAX + 16];
        struct stat status;
        snprintf(path, sizeof path, "%s/%s", folder->path, framework_files[i]);
        if (stat(path, &status) != 0)
            return false;
        folder->files[i].size = status.st_size;
        folder->files[i].time = status.st_mtime;
    }
    return true;
}

static bool try_beside(framework_folder *folder, const char *binary) {
    static const char *const places[] = {"/framework", "/../framework", "/../../framework",
                                         "/../share/movegas/framework",
                                         "/../../share/movegas/framework"};
    char path[PATH_MAX];
    if (!binary || !realpath(binary, path))
        return false;
    *strrchr(path, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (try_folder(folder, path, places[i]))
            return true;
    return false;
}

static bool find_framework(framework_folder *folder, mg_error *error) {
    const char *chosen = getenv("MOVEGAS_FRAMEWORK");
    if (chosen && chosen[0])
        return try_folder(folder, chosen, "") ||
               error_set(error, MG_ERROR_NOT_FOUND,
                         "MOVEGAS_FRAMEWORK names %s, which lacks 0x1.json, 0x3.json or 0x4.json",
                         chosen);
    /* The file that holds this code is the program, or the shared library. */
    Dl_info holder;
    if (try_beside(folder, "/proc/self/exe") ||
        (dladdr(framework_files, &holder) && holder.dli_fname && strchr(holder.dli_fname, '/') &&
         try_beside(folder, holder.dli_fname)))
        return true;
#ifdef MOVEGAS_FRAMEWORK_DIR
    if (try_folder(folder, MOVEGAS_FRAMEWORK_DIR, ""))
        return true;
#endif
    return error_set(error, MG_ERROR_NOT_FOUND,
                     "the built-in chain needs the Aptos framework's bytecode, which was not "
                     "found: run scripts/fetch-framework and build again, or set MOVEGAS_FRAMEWORK "
                     "to the folder that holds "
                     "0x1.json, 0x3.json and 0x4.json of @typemove/aptos");
}

/* --- Making the state --- */

static bool add_module(mg_state *state, const json_t *entry, buffer *key, buffer *bytecode,
                       mg_error *error) {
    const char *digits = json_string_value(json_object_get(entry, "bytecode"));
    if (!digits)
        return error_set(error, MG_ERROR_FORMAT, "a module has no \"bytecode\"");
    buffer_clear(bytecode);
    if (!hex_read(digits, bytecode, error))
        return false;
    mv_rejection rejection;
    mv_module *module = mv_read_module(buffer_bytes(bytecode), &rejection);
    if (!module)
        return mv_rejection_report(&rejection, error);
    buffer_clear(key);
    key_write_module(key, module->id.address, text_bytes(module->id.name));
    mv_module_free(module);
    mg_state_write write = {
        .key = buffer_bytes(key), .kind = MG_WRITE_CREATE, .value = buffer_bytes(bytecode)};
    return buffer_check(key, error) &&
           mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, error);
}

static bool add_modules(mg_state *state, const char *folder, const char *name, mg_error *error) {
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    json_t *modules = json_read_file(path, MAX_FRAMEWORK_FILE_SIZE, error);
    if (!modules)
        return false;
    buffer key = {0};
    buffer bytecode = {0};
    bool added =
        json_is_array(modules) || error_set(error, MG_ERROR_FORMAT, "not a list of modules");
    for (size_t i = 0; added && i < json_array_size(modules); i++)
        added = add_module(state, json_array_get(modules, i), &key, &bytecode, error);
    buffer_free(&key);
    buffer_free(&bytecode);
    json_decref(modules);
    return added || error_context(error, "%s", path);
}

static mg_state *make_state(const framework_folder *folder, mg_error *error) {
    mg_state *state = mg_state_fork(NULL, error);
    bool made = state != NULL;
    for (size_t i = 0; made && i < COUNT_OF(framework_files); i++)
        made = add_modules(state, folder->path, framework_files[i], error);
    if (made && ap_run_genesis(state, error))
        return state;
    mg_state_close(state);
    return NULL;
}

/* GENESIS_CHECKSUM is of the source files that hold the prices and the steps of genesis. */
static mg_state *open_cached(const framework_folder *folder, mg_error *error) {
    buffer recipe = {0};
    buffer_format(&recipe, "%s %u", mg_version(), GENESIS_CHECKSUM);
    for (size_t i = 0; i < COUNT_OF(folder->files); i++)
        buffer_format(&recipe, " %lld %lld", folder->files[i].size, folder->files[i].time);
    const char *text = buffer_string(&recipe);
    mg_state *state = NULL;
    if (buffer_check(&recipe, error) && !(state = builtin_cache_open(text)) &&
        (state = make_state(folder, error)))
        builtin_cache_save(text, state);
    buffer_free(&recipe);
    return state;
}

/* --- Giving it one name and one version, cached or not --- */

static bool read_slot(void *state, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    return mg_state_read(state, key, slot, error);
}

static bool list_slots(void *state, mg_slot_visitor *visit, void *user, mg_error *error) {
    return mg_state_each(state, visit, user, error);
}

static void close_state(void *state) {
    mg_state_close(state);
}

mg_state *mg_state_open_builtin(mg_error *error) {
    framework_folder folder;
    mg_state *content = find_framework(&folder, error) ? open_cached(&folder, error) : NULL;
    if (!content)
        return NULL;
    mg_state *named = mg_state_open(&(mg_state_source){.user = content,
                                                       .description = "the built-in chain",
                                                       .read = read_slot,
                                                       .each = list_slots,
                                                       .close = close_state},
                                    error);
    mg_state *fork = named ? mg_state_fork(named, error) : NULL;
    mg_state_close(named);
    return fork;
}
