/* Packages as 0x1::code keeps them on chain: sources and source maps, compressed. */
#define ZLIB_CONST
#include "package/metadata.h"

enum {
    CHUNK_SIZE = 1 << 16
};

static bool inflate_all(z_stream *stream, buffer *out, mg_error *error) {
    int status = Z_OK;
    while (status == Z_OK && out->size <= MAX_PACKAGE_FILE) {
        stream->next_out = buffer_extend(out, CHUNK_SIZE);
        stream->avail_out = CHUNK_SIZE;
        if (!stream->next_out)
            return error_memory(error);
        status = inflate(stream, Z_NO_FLUSH);
        out->size -= stream->avail_out;
    }
    if (status != Z_STREAM_END || out->size > MAX_PACKAGE_FILE)
        out->size = 0;
    return status != Z_MEM_ERROR || error_memory(error);
}

/* A publisher can store any bytes here. Those that are not gzip, or unpack to more than
 * MAX_PACKAGE_FILE, count as absent. `budget` bounds the work for a whole package. */
static bool unpack(mg_package *package, mg_bytes *bytes, size_t *budget, mg_error *error) {
    z_stream stream = {.next_in = bytes->data, .avail_in = (unsigned)bytes->size};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return error_memory(error);
    buffer out = {0};
    bool ok = inflate_all(&stream, &out, error) &&
              (stream.total_out <= *budget ||
               error_set(error, MG_ERROR_LIMIT, "the package unpacks to more than %d bytes",
                         MAX_PACKAGE_BYTES));
    *budget -= ok ? stream.total_out : 0;
    *bytes = buffer_bytes(&out);
    ok = ok && package_keep(package, bytes, error);
    inflateEnd(&stream);
    buffer_free(&out);
    return ok;
}

static bool has_module(const stored_package *stored, const char *name) {
    bcs_reader in = stored->modules;
    for (size_t left = bcs_read_count(&in); left > 0; left--)
        if (bytes_equal(stored_module_read(&in).name, text_bytes(name)))
            return true;
    return false;
}

static bool read_package(mg_package *package, const mg_address *address, mg_bytes name,
                         bcs_reader *in, mg_error *error) {
    size_t count = bcs_read_count(in);
    if (count > MAX_FOLDER_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "a package has more than %d modules",
                         MAX_FOLDER_ENTRIES);
    package->modules = (unit_list){arena_new(&package->pool, mg_package_unit, count), count};
    if (!package->modules.items)
        return error_memory(error);
    if (!package_keep(package, &name, error))
        return false;
    package->info.name = (const char *)name.data;
    size_t budget = MAX_PACKAGE_BYTES;
    for (size_t i = 0; i < count; i++) {
        stored_module module = stored_module_read(in);
        if (!package_keep(package, &module.name, error) ||
            !unpack(package, &module.source, &budget, error) ||
            !unpack(package, &module.source_map, &budget, error))
            return false;
        package->modules.items[i] = (mg_package_unit){
            .address = *address,
            .name = (const char *)module.name.data,
            .package = package->info.name,
            .source = module.source,
            .source_map = module.source_map,
            .source_path = "",
        };
    }
    return true;
}

mg_package *mg_package_from_registry(mg_bytes registry, const mg_address *address,
                                     const char *module, mg_error *error) {
    bcs_reader in = bcs_open(registry);
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--) {
        stored_package stored = stored_package_read(&in);
        if (!in.problem && has_module(&stored, module)) {
            mg_package *package = package_new(error);
            return package_finish(package, package && read_package(package, address, stored.name,
                                                                   &stored.modules, error));
        }
    }
    if (bcs_finish(&in, error))
        error_fill(error, MG_ERROR_NOT_FOUND, "no package has the module %.100s", module);
    else
        error_fill_context(error, "not a package registry");
    return NULL;
}

bool mg_package_is_in_registry(mg_bytes registry, const char *name) {
    bcs_reader in = bcs_open(registry);
    for (size_t left = bcs_read_count(&in); left > 0 && !in.problem; left--)
        if (bytes_equal(stored_package_read(&in).name, text_bytes(name)))
            return true;
    return false;
}
