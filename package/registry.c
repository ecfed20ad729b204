/* Packages as 0x1::code keeps them on chain: sources and source maps, compressed. */
#include "package/package.h"

#include "base/bcs.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW = 16 + MAX_WBITS,
    CHUNK_SIZE = 1 << 16,
};

static bool inflate_all(z_stream *stream, buffer *out, mg_error *error) {
    int status = Z_OK;
    while (status == Z_OK && out->size <= AP_MAX_PACKAGE_FILE) {
        stream->next_out = buffer_extend(out, CHUNK_SIZE);
        stream->avail_out = CHUNK_SIZE;
        if (!stream->next_out)
            return error_memory(error);
        status = inflate(stream, Z_NO_FLUSH);
        out->size -= stream->avail_out;
    }
    if (status != Z_STREAM_END || out->size > AP_MAX_PACKAGE_FILE)
        out->size = 0;
    return status != Z_MEM_ERROR || error_memory(error);
}

/* A publisher can store any bytes here. Those that are not gzip, or unpack to more than
 * AP_MAX_PACKAGE_FILE, count as absent. `budget` bounds the work for a whole package. */
static bool unpack(mg_package *package, mg_bytes *bytes, size_t *budget, mg_error *error) {
    z_stream stream = {.next_in = bytes->data, .avail_in = (unsigned)bytes->size};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return error_memory(error);
    buffer out = {0};
    bool ok = inflate_all(&stream, &out, error) &&
              (stream.total_out <= *budget ||
               error_set(error, MG_ERROR_LIMIT, "the package unpacks to more than %d bytes",
                         AP_MAX_PACKAGE_BYTES));
    *budget -= ok ? stream.total_out : 0;
    *bytes = buffer_bytes(&out);
    ok = ok && ap_package_keep(package, bytes, error);
    inflateEnd(&stream);
    buffer_free(&out);
    return ok;
}

static void skip_extension(bcs_reader *in) {
    if (bcs_read_bool(in)) {
        bcs_read_bytes(in);
        bcs_read_bytes(in);
    }
}

typedef struct stored_module {
    mg_bytes name;
    mg_bytes source;
    mg_bytes source_map;
} stored_module;

static stored_module read_module(bcs_reader *in) {
    stored_module module = {.name = bcs_read_bytes(in)};
    module.source = bcs_read_bytes(in);
    module.source_map = bcs_read_bytes(in);
    skip_extension(in);
    return module;
}

/* Reads one package. If it has the module, `modules` is set to the start of its list. */
static bool has_module(bcs_reader *in, const char *wanted, mg_bytes *name, bcs_reader *modules) {
    *name = bcs_read_bytes(in);
    bcs_read_raw(in, 1 + sizeof(uint64_t)); /* the upgrade policy and number */
    bcs_read_bytes(in);                     /* the digest */
    bcs_read_bytes(in);                     /* the manifest */
    *modules = *in;
    bool found = false;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
        found |= bytes_equal(read_module(in).name, text_bytes(wanted));
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--) {
        bcs_read_address(in);
        bcs_read_bytes(in);
    }
    skip_extension(in);
    return found && !in->problem;
}

static bool read_package(mg_package *package, const mg_address *address, mg_bytes name,
                         bcs_reader *in, mg_error *error) {
    size_t count = bcs_read_count(in);
    if (count > AP_MAX_FOLDER_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "a package has more than %d modules",
                         AP_MAX_FOLDER_ENTRIES);
    package->modules = (ap_units){arena_new(&package->pool, mg_package_unit, count), count};
    if (!package->modules.items)
        return error_memory(error);
    if (!ap_package_keep(package, &name, error))
        return false;
    package->info.name = (const char *)name.data;
    size_t budget = AP_MAX_PACKAGE_BYTES;
    for (size_t i = 0; i < count; i++) {
        stored_module module = read_module(in);
        if (!ap_package_keep(package, &module.name, error) ||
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
        mg_bytes name;
        bcs_reader modules;
        if (has_module(&in, module, &name, &modules)) {
            mg_package *package = ap_new_package(error);
            return ap_finish_package(
                package, package && read_package(package, address, name, &modules, error));
        }
    }
    if (bcs_finish(&in, error))
        error_fill(error, MG_ERROR_NOT_FOUND, "no package has the module %.100s", module);
    else
        error_fill_context(error, "not a package registry");
    return NULL;
}
