/* Comparing a build with the sources beside it. File times do not survive a checkout, so contents
 * decide. */
#include "package/package.h"

#include "base/digest.h"
#include "base/hex.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MAX_FOLDER_DEPTH = 32,
    MAX_VISITED_FILES = 65536,
    DIGEST_TEXT_SIZE = 2 * DIGEST_SIZE,
};

typedef struct survey {
    mg_package *package;
    buffer hashes; /* of each file, in DIGEST_TEXT_SIZE digits */
    size_t visited;
    const char *unmatched; /* a file that the build has no copy of */
} survey;

static void hash_text(mg_bytes content, char text[DIGEST_TEXT_SIZE + 1]) {
    uint8_t digest[DIGEST_SIZE];
    digest_sha2_256(content, digest);
    hex_format((mg_bytes){digest, sizeof digest}, text);
    for (; *text != '\0'; text++)
        *text = (char)toupper((unsigned char)*text);
}

static void add_hash(survey *s, mg_bytes content) {
    char text[DIGEST_TEXT_SIZE + 1];
    hash_text(content, text);
    buffer_add(&s->hashes, text, DIGEST_TEXT_SIZE);
}

static bool claim_units(const ap_units *units, const char *path, mg_bytes content) {
    const char *file = strrchr(path, '/') + 1;
    bool is_claimed = false;
    for (size_t i = 0; i < units->count; i++) {
        mg_package_unit *unit = &units->items[i];
        size_t name_size = strlen(unit->name);
        /* Where the build has no copy, the file's name is all there is to go by. */
        if (unit->source.size == 0 && strncmp(file, unit->name, name_size) == 0 &&
            strcmp(file + name_size, ".move") == 0)
            unit->source = content;
        if (bytes_equal(unit->source, content)) {
            unit->source_path = path;
            is_claimed = true;
        }
    }
    return is_claimed;
}

static bool visit_file(survey *s, const char *path, mg_error *error) {
    mg_bytes content;
    if (!ap_package_read(s->package, path, &content, error))
        return false;
    add_hash(s, content);
    bool is_module = claim_units(&s->package->modules, path, content);
    bool is_script = claim_units(&s->package->scripts, path, content);
    if (!is_module && !is_script && !s->unmatched)
        s->unmatched = path;
    return true;
}

static bool visit_folder(survey *s, const char *folder, unsigned depth, mg_error *error) {
    ap_names names;
    if (!ap_package_list(s->package, folder, "", &names, error))
        return false;
    s->visited += names.count;
    if (depth > MAX_FOLDER_DEPTH || s->visited > MAX_VISITED_FILES)
        return error_set(
            error, MG_ERROR_LIMIT,
            "%.300s: the sources lie more than %d folders deep, or among more than %d files",
            folder, MAX_FOLDER_DEPTH, MAX_VISITED_FILES);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = ap_package_path(s->package, error, "%s/%s", folder, names.items[i]);
        const char *extension = strrchr(names.items[i], '.');
        struct stat status;
        if (!path)
            return false;
        if (stat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !visit_folder(s, path, depth + 1, error))
            return false;
        if (S_ISREG(status.st_mode) && extension && strcmp(extension, ".move") == 0 &&
            !visit_file(s, path, error))
            return false;
    }
    return true;
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, DIGEST_TEXT_SIZE);
}

/* The compiler records the hash of the sorted hashes of the manifest and the sources. */
static bool digest_agrees(survey *s) {
    char digest[DIGEST_TEXT_SIZE + 1];
    qsort(s->hashes.data, s->hashes.size / DIGEST_TEXT_SIZE, DIGEST_TEXT_SIZE, compare_hashes);
    hash_text(buffer_bytes(&s->hashes), digest);
    return strcmp(digest, s->package->source_digest) == 0;
}

bool ap_match_sources(mg_package *package, mg_error *error) {
    static const char *const folders[] = {"sources", "scripts", "examples", "tests"};
    if (!package->root)
        return true;
    survey s = {.package = package};
    add_hash(&s, package->manifest);
    bool ok = true;
    size_t count = package->is_dev_build || package->info.is_test_build ? COUNT_OF(folders) : 2;
    for (size_t i = 0; ok && i < count; i++)
        ok = visit_folder(&s, ap_package_path(package, error, "%s/%s", package->root, folders[i]),
                          0, error);
    ok = ok && buffer_check(&s.hashes, error);
    if (ok && !digest_agrees(&s))
        package->info.stale_source = s.unmatched;
    buffer_free(&s.hashes);
    return ok;
}
