/* Comparing a build with the sources beside it, and with those of its local dependencies. File
 * times do not survive a checkout, so contents decide. */
#include "package/package.h"

#include "base/digest.h"
#include "base/hex.h"
#include "package/declarations.h"
#include "package/line_ends.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    DIGEST_TEXT_SIZE = 2 * DIGEST_SIZE
};

/* One package's sources, and what comparing them with the build has found. */
typedef struct survey {
    mg_package *package;
    const char *name; /* of the package whose sources they are */
    source_file *files;
    name_list built; /* the names of its modules and scripts in the build */
    const char *culprit;
    const char *change; /* what happened to the culprit: " has changed" */
} survey;

static void blame(survey *s, const char *path, const char *change) {
    if (!s->culprit) {
        s->culprit = path;
        s->change = change;
    }
}

/* --- The compiler's digest: see resolution::digest::compute_digest --- */

static void hash_text(mg_bytes content, char text[DIGEST_TEXT_SIZE + 1]) {
    uint8_t digest[DIGEST_SIZE];
    digest_sha2_256(content, digest);
    hex_format((mg_bytes){digest, sizeof digest}, text);
    for (; *text != '\0'; text++)
        *text = (char)toupper((unsigned char)*text);
}

static void add_hash(buffer *hashes, mg_bytes content, line_ends ends) {
    buffer changed = {0};
    write_with_line_ends(&changed, content, ends);
    char text[DIGEST_TEXT_SIZE + 1];
    hash_text(buffer_bytes(&changed), text);
    buffer_add(hashes, text, DIGEST_TEXT_SIZE);
    hashes->failed |= changed.failed;
    buffer_free(&changed);
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, DIGEST_TEXT_SIZE);
}

/* Whether the hash of the sorted hashes is the build's. It sorts them in place. */
static bool is_build_digest(const mg_package *package, buffer *hashes) {
    if (hashes->failed)
        return false;
    char digest[DIGEST_TEXT_SIZE + 1];
    qsort(hashes->data, hashes->size / DIGEST_TEXT_SIZE, DIGEST_TEXT_SIZE, compare_hashes);
    hash_text(buffer_bytes(hashes), digest);
    return strcmp(digest, package->source_digest) == 0;
}

/* The manifest, the files that the build has a copy of, and the other files may each have been
 * compiled with other line ends than they have now. The manifest gets back those that it had. */
static bool check_digest(survey *s, bool *agrees, mg_error *error) {
    mg_bytes *manifest = &s->package->manifest.text;
    buffer scratch = {0};
    *agrees = false;
    for (unsigned i = 0; i < LINE_ENDS_COUNT * LINE_ENDS_COUNT * LINE_ENDS_COUNT; i++) {
        line_ends of_manifest = i % LINE_ENDS_COUNT;
        line_ends of_others = i / LINE_ENDS_COUNT % LINE_ENDS_COUNT;
        line_ends of_copies = i / LINE_ENDS_COUNT / LINE_ENDS_COUNT;
        scratch.size = 0;
        add_hash(&scratch, *manifest, of_manifest);
        for (const source_file *file = s->files; file; file = file->next)
            add_hash(&scratch, file->compiled_text.data ? file->compiled_text : file->text,
                     file->compiled_text.data ? of_copies : of_others);
        *agrees = is_build_digest(s->package, &scratch);
        if (*agrees) {
            scratch.size = 0;
            write_with_line_ends(&scratch, *manifest, of_manifest);
            *manifest = buffer_bytes(&scratch);
            break;
        }
    }
    bool ok =
        buffer_check(&scratch, error) && (!*agrees || package_keep(s->package, manifest, error));
    buffer_free(&scratch);
    return ok;
}

/* --- Which file holds which module --- */

static bool has_stem(const source_file *file, const char *name) {
    const char *base = strrchr(file->path, '/') + 1;
    size_t size = strlen(name);
    return strncmp(base, name, size) == 0 && strcmp(base + size, ".move") == 0;
}

/* Sets `*found` to the file that declares the module, or else to one that is named after it. */
static bool find_by_name(const survey *s, const char *name, source_file **found) {
    *found = NULL;
    arena pool = {0};
    bool ok = true;
    bool is_declared = false;
    for (source_file *file = s->files; ok && file && !is_declared; file = file->next) {
        token_span in = {0};
        ok = file->compiled_text.data || move_tokenize(file->text, &pool, &in);
        for (module_heading heading; !is_declared && next_module(&in, &heading);)
            is_declared = token_is(heading.name, name);
        if (is_declared || (!*found && has_stem(file, name)))
            *found = file;
        arena_reset(&pool);
    }
    arena_free(&pool);
    return ok;
}

/* The file whose text was compiled, going by the build's copy or else by its source map. */
static bool find_by_text(const survey *s, const mg_package_unit *unit, source_file **found) {
    buffer scratch = {0};
    for (*found = s->files; *found; *found = (*found)->next) {
        mg_bytes text = (*found)->text;
        if (unit->source.size > 0 ? same_but_for_line_ends(text, unit->source)
                                  : unit->source_map.size >= DIGEST_SIZE &&
                                        find_line_ends(text, unit->source_map.data, &scratch))
            break;
    }
    bool ok = !scratch.failed;
    buffer_free(&scratch);
    return ok;
}

static bool note_path(const survey *s, const char *name, const source_file *file) {
    mg_package *package = s->package;
    unit_path noted = {s->name, name, file->relative_path, package->paths};
    package->paths = arena_copy(&package->pool, &noted, sizeof noted);
    return package->paths != NULL;
}

/* False if memory runs out. */
static bool match_unit(survey *s, mg_package_unit *unit, const char *folder) {
    source_file *file;
    if (!find_by_text(s, unit, &file))
        return false;
    bool is_same = file != NULL;
    if (!file && !find_by_name(s, unit->name, &file))
        return false;
    if (!file) {
        const char *change = arena_format(
            &s->package->pool, ": the source of the module %s has been removed", unit->name);
        blame(s, folder, change);
        return change != NULL;
    }
    /* Where the build has neither a copy nor a map, the name is all there is to go by. */
    if (is_same || (unit->source.size == 0 && unit->source_map.size == 0)) {
        if (unit->source.size == 0)
            unit->source = file->text;
        file->compiled_text = unit->source;
        unit->source_path = file->path;
    } else {
        blame(s, file->path, " has changed");
    }
    return note_path(s, unit->name, file);
}

/* Blames a file that declares a module which the build should have had. */
static bool find_added(survey *s, bool has_tests) {
    arena pool = {0};
    bool ok = true;
    for (const source_file *file = s->files; ok && file && !s->culprit; file = file->next) {
        token_span in = {0};
        ok = file->compiled_text.data || move_tokenize(file->text, &pool, &in);
        for (module_heading heading; ok && next_module(&in, &heading);) {
            const char *name = arena_text(&pool, heading.name->text, heading.name->size);
            ok = name != NULL;
            if (ok && is_compiled(heading.attributes, has_tests) && !name_list_has(&s->built, name))
                blame(s, file->path, " has been added");
        }
        arena_reset(&pool);
    }
    arena_free(&pool);
    return ok;
}

/* --- The package itself --- */

static bool survey_own(survey *s, mg_error *error) {
    mg_package *package = s->package;
    const char *folder = package->manifest.folder;
    const unit_list *lists[] = {&package->modules, &package->scripts};
    s->built.items =
        arena_new(&package->pool, const char *, package->modules.count + package->scripts.count);
    if (!package_read_sources(package, folder, &s->files, error))
        return false;
    bool ok = s->built.items != NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; ok && i < lists[list]->count; i++) {
            s->built.items[s->built.count++] = lists[list]->items[i].name;
            ok = match_unit(s, &lists[list]->items[i], folder);
        }
    }
    bool agrees = false;
    if (!ok)
        return error_memory(error);
    if (package->source_digest[0] && !check_digest(s, &agrees, error))
        return false;
    if (agrees) {
        s->culprit = NULL;
        return true;
    }
    if (!find_added(s, package->info.is_test_build))
        return error_memory(error);
    if (s->culprit || !package->source_digest[0])
        return true;
    blame(s, package_path(package, error, "%s/Move.toml", folder),
          " (or a source that holds no module of the build) has changed");
    return s->culprit != NULL;
}

/* --- Local dependencies. The build records no digest of them, but it has their sources. --- */

static bool has_other_addresses(const mg_package *package, const package_manifest *manifest) {
    for (const manifest_entry *entry = manifest->addresses; entry; entry = entry->next) {
        mg_address now;
        mg_address built;
        if (mg_address_parse(entry->value, &now, NULL) &&
            !name_list_has(&package->given_names, entry->name) &&
            mg_package_address(package, entry->name, &built) && !address_equal(&now, &built))
            return true;
    }
    return false;
}

static bool read_copies(const survey *s, mg_package_unit *unit, mg_error *error) {
    mg_package *package = s->package;
    const char *build = package->info.build_folder;
    return package_read(package,
                        package_path(package, error, "%s/sources/dependencies/%s/%s.move", build,
                                     s->name, unit->name),
                        &unit->source, error) &&
           (unit->source.size > 0 ||
            package_read(package,
                         package_path(package, error, "%s/source_maps/dependencies/%s/%s.mvsm",
                                      build, s->name, unit->name),
                         &unit->source_map, error));
}

static bool survey_local(survey *s, const local_package *local, mg_error *error) {
    mg_package *package = s->package;
    const char *modules = package_path(package, error, "%s/bytecode_modules/dependencies/%s",
                                       package->info.build_folder, local->name);
    if (!package_list(package, modules, ".mv", &s->built, error) ||
        !package_read_sources(package, local->folder, &s->files, error))
        return false;
    for (size_t i = 0; i < s->built.count; i++) {
        mg_package_unit unit = {.name = s->built.items[i]};
        if (!read_copies(s, &unit, error))
            return false;
        if (!match_unit(s, &unit, local->folder))
            return error_memory(error);
    }
    /* A build that was stripped of this dependency says nothing of what the dependency had. */
    if (s->built.count > 0 && !find_added(s, false))
        return error_memory(error);
    if (s->culprit || !has_other_addresses(package, &local->manifest))
        return true;
    blame(s, package_path(package, error, "%s/Move.toml", local->folder), " has changed");
    return s->culprit != NULL;
}

static bool take_verdict(const survey *s, mg_error *error) {
    mg_package_info *info = &s->package->info;
    if (info->stale_source || !s->culprit)
        return true;
    info->stale_source = s->culprit;
    info->stale_reason =
        arena_format(&s->package->pool, "%s%s since the build", s->culprit, s->change);
    return info->stale_reason || error_memory(error);
}

bool package_match_sources(mg_package *package, mg_error *error) {
    if (!package->manifest.folder)
        return true;
    survey own = {.package = package, .name = package->info.name};
    bool ok = survey_own(&own, error) && take_verdict(&own, error);
    for (const local_package *local = package->locals; ok && local; local = local->next) {
        survey other = {.package = package, .name = local->name};
        ok = !local->manifest.folder ||
             (survey_local(&other, local, error) && take_verdict(&other, error));
    }
    return ok;
}

const char *mg_package_source_path(const mg_package *package, const mg_package_unit *unit) {
    for (const unit_path *known = package->paths; known; known = known->next)
        if (strcmp(known->name, unit->name) == 0 && strcmp(known->package, unit->package) == 0)
            return known->relative_path;
    return "";
}
