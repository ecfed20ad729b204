/* The metadata that is published with a package. See BuiltPackage::extract_metadata in Aptos. */
#define ZLIB_CONST
#include "package/metadata.h"

#include <stdlib.h>

enum {
    GZIP_UNKNOWN_SYSTEM = 255
};

/* --- Reading --- */

static void skip_extension(bcs_reader *in) {
    if (bcs_read_bool(in)) {
        bcs_read_bytes(in);
        bcs_read_bytes(in);
    }
}

stored_module stored_module_read(bcs_reader *in) {
    stored_module module = {.name = bcs_read_bytes(in)};
    module.source = bcs_read_bytes(in);
    module.source_map = bcs_read_bytes(in);
    skip_extension(in);
    return module;
}

stored_package stored_package_read(bcs_reader *in) {
    size_t start = in->offset;
    stored_package stored = {.name = bcs_read_bytes(in)};
    bcs_read_raw(in, 1 + sizeof(uint64_t)); /* the upgrade policy and number */
    stored.source_digest = bcs_read_bytes(in);
    bcs_read_bytes(in); /* the manifest */
    stored.modules = *in;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
        stored_module_read(in);
    stored.dependencies = *in;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--) {
        bcs_read_address(in);
        bcs_read_bytes(in);
    }
    stored.extension_offset = in->offset;
    skip_extension(in);
    stored.bytes = bcs_read_since(in, start);
    return stored;
}

bool stored_dependency_address(const stored_package *stored, const char *name,
                               mg_address *address) {
    bcs_reader in = stored->dependencies;
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        *address = bcs_read_address(&in);
        if (bytes_equal(bcs_read_bytes(&in), text_bytes(name)))
            return true;
    }
    return false;
}

static bool lists_the_modules(const stored_package *saved, const unit_list *modules) {
    bcs_reader start = saved->modules;
    if (bcs_read_count(&start) != modules->count)
        return false;
    for (size_t i = 0; i < modules->count; i++) {
        bcs_reader in = start;
        size_t left = modules->count;
        while (left > 0 &&
               !bytes_equal(stored_module_read(&in).name, text_bytes(modules->items[i].name)))
            left--;
        if (left == 0)
            return false;
    }
    return true;
}

bool package_saved_metadata(mg_package *package, stored_package *saved, mg_error *error) {
    mg_bytes file = package->saved_metadata;
    const char *build = package->info.build_folder;
    if (!file.data &&
        !package_read(package, package_path(package, error, "%s/package-metadata.bcs", build),
                      &file, error))
        return false;
    package->saved_metadata = file;
    bcs_reader in = bcs_open(file);
    *saved = stored_package_read(&in);
    if (!bcs_finish(&in, NULL) || !bytes_equal(saved->name, text_bytes(package->info.name)) ||
        !bytes_equal(saved->source_digest, text_bytes(package->source_digest)) ||
        !lists_the_modules(saved, &package->modules))
        *saved = (stored_package){0};
    return true;
}

static mg_artifacts artifacts_of(const stored_package *saved) {
    bcs_reader in = saved->modules;
    bcs_read_count(&in);
    stored_module first = stored_module_read(&in);
    if (first.source_map.size > 0)
        return MG_ARTIFACTS_ALL;
    return first.source.size > 0 ? MG_ARTIFACTS_SPARSE : MG_ARTIFACTS_NONE;
}

/* --- Writing --- */

/* Writes a length and the compressed bytes. */
static void write_gzip(buffer *out, mg_bytes content) {
    z_stream stream = {.next_in = content.data, .avail_in = (unsigned)content.size};
    if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
        out->failed = true;
        return;
    }
    gz_header header = {.os = GZIP_UNKNOWN_SYSTEM};
    deflateSetHeader(&stream, &header);
    stream.avail_out = (unsigned)deflateBound(&stream, content.size);
    uint8_t *packed = stream.next_out = malloc(stream.avail_out);
    if (packed && deflate(&stream, Z_FINISH) == Z_STREAM_END)
        bcs_write_bytes(out, (mg_bytes){packed, stream.total_out});
    else
        out->failed = true;
    free(packed);
    deflateEnd(&stream);
}

static bool write_artifact(buffer *out, bool is_included, mg_bytes content, const char *what,
                           const mg_package_unit *unit, mg_error *error) {
    if (!is_included) {
        bcs_write_uleb(out, 0);
        return true;
    }
    write_gzip(out, content);
    return content.size > 0 ||
           error_set(error, MG_ERROR_NOT_FOUND,
                     "the build lacks the %s of %s, which would be published: compile it again, or "
                     "include fewer artifacts",
                     what, unit->name);
}

typedef struct listed_dependency {
    mg_address address;
    mg_bytes name;
} listed_dependency;

static int compare_dependencies(const void *left, const void *right) {
    const listed_dependency *a = left;
    const listed_dependency *b = right;
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    return order != 0 ? order : bytes_compare(a->name, b->name);
}

/* Writes and frees `list`, which holds listed_dependency items. */
static void write_dependencies(buffer *out, buffer *list) {
    listed_dependency *all = (listed_dependency *)list->data;
    size_t count = list->size / sizeof *all;
    if (count > 0)
        qsort(all, count, sizeof *all, compare_dependencies);
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        bcs_write_address(out, &all[i].address);
        bcs_write_bytes(out, all[i].name);
    }
    out->failed |= list->failed;
    buffer_free(list);
}

/* The saved file, with the addresses that the dependencies have now. */
static void write_saved(buffer *out, const mg_package *package, const stored_package *saved) {
    bcs_reader in = saved->dependencies;
    buffer_add(out, saved->bytes.data, in.offset);
    buffer list = {0};
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        mg_address compiled = bcs_read_address(&in);
        listed_dependency item = {package_moved_address(package, &compiled), bcs_read_bytes(&in)};
        buffer_add(&list, &item, sizeof item);
    }
    write_dependencies(out, &list);
    buffer_add(out, saved->bytes.data + saved->extension_offset,
               saved->bytes.size - saved->extension_offset);
}

static bool write_rebuilt(buffer *out, mg_package *package, mg_artifacts artifacts,
                          mg_error *error) {
    bcs_write_string(out, package->info.name);
    buffer_byte(out, (uint8_t)package->manifest.policy);
    bcs_write_u64(out, 0); /* the chain counts upgrades */
    bcs_write_string(out, package->source_digest);
    write_gzip(out, package->manifest.text);
    bcs_write_uleb(out, package->modules.count);
    for (size_t i = 0; i < package->modules.count; i++) {
        const mg_package_unit *unit = &package->modules.items[i];
        bcs_write_string(out, unit->name);
        if (!write_artifact(out, artifacts != MG_ARTIFACTS_NONE, unit->source, "source", unit,
                            error) ||
            !write_artifact(out, artifacts == MG_ARTIFACTS_ALL, unit->source_map, "source map",
                            unit, error))
            return false;
        buffer_byte(out, false); /* no extension */
    }
    const mg_package_dependency *dependency;
    if (!mg_package_list_dependencies(package, &dependency, error))
        return false;
    buffer list = {0};
    for (; dependency; dependency = dependency->next)
        buffer_add(&list, &(listed_dependency){dependency->address, text_bytes(dependency->name)},
                   sizeof(listed_dependency));
    write_dependencies(out, &list);
    buffer_byte(out, false);
    return true;
}

bool mg_package_metadata(mg_package *package, mg_artifacts artifacts, mg_bytes *metadata,
                         bool *is_rebuilt, mg_error *error) {
    stored_package saved;
    if ((unsigned)artifacts > MG_ARTIFACTS_ALL)
        return error_set(error, MG_ERROR_ARGUMENT, "unknown artifacts");
    if (!package_saved_metadata(package, &saved, error))
        return false;
    *is_rebuilt = saved.bytes.size == 0 ||
                  (artifacts != MG_ARTIFACTS_DEFAULT && artifacts != artifacts_of(&saved));
    *metadata = package->metadata[artifacts];
    if (metadata->size > 0)
        return true;
    buffer out = {0};
    if (!*is_rebuilt)
        write_saved(&out, package, &saved);
    bool ok = !*is_rebuilt || write_rebuilt(&out, package, artifacts, error);
    *metadata = buffer_bytes(&out);
    ok = ok && buffer_check(&out, error) && package_keep(package, metadata, error);
    buffer_free(&out);
    if (ok)
        package->metadata[artifacts] = *metadata;
    return ok;
}
