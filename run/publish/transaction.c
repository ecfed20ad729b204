/* The transaction that publishes a package, with the metadata that the Aptos CLI would send. */
#include "package/package.h"

#include "base/bcs.h"
#include "base/digest.h"
#include "vm/aptos/transaction/builder.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    GZIP_WINDOW = 16 + MAX_WBITS,
    GZIP_UNKNOWN_SYSTEM = 255,
    OBJECT_FROM_SEED = 0xFE,
};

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

static bool write_policy(buffer *out, const mg_package *package, mg_error *error) {
    static const char *const policies[] = {"arbitrary", "compatible", "immutable"};
    mg_bytes policy = ap_manifest_field(package->manifest, "upgrade_policy");
    if (policy.size == 0)
        policy = text_bytes("compatible");
    for (size_t i = 0; i < COUNT_OF(policies); i++) {
        if (bytes_equal(policy, text_bytes(policies[i]))) {
            buffer_byte(out, (uint8_t)i);
            return true;
        }
    }
    return error_set(error, MG_ERROR_FORMAT,
                     "%s/Move.toml: upgrade_policy must be \"compatible\" or \"immutable\"",
                     package->root);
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

static int compare_dependencies(const void *left, const void *right) {
    const mg_named_address *a = left;
    const mg_named_address *b = right;
    int order = memcmp(&a->address, &b->address, sizeof a->address);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static bool write_dependencies(buffer *out, mg_package *package, mg_error *error) {
    size_t count = package->dependency_names.count;
    mg_named_address *all = arena_new(&package->pool, mg_named_address, count);
    if (!all)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        all[i].name = package->dependency_names.items[i];
        if (!ap_dependency_address(package, all[i].name, &all[i].address, error))
            return false;
    }
    qsort(all, count, sizeof *all, compare_dependencies);
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        bcs_write_address(out, &all[i].address);
        bcs_write_string(out, all[i].name);
    }
    return true;
}

/* A 0x1::code::PackageMetadata. */
static bool write_metadata(buffer *out, mg_package *package, mg_artifacts artifacts,
                           mg_error *error) {
    bcs_write_string(out, package->info.name);
    if (!write_policy(out, package, error))
        return false;
    bcs_write_u64(out, 0); /* the chain counts upgrades */
    bcs_write_string(out, package->source_digest);
    write_gzip(out, package->manifest);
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
    bool ok = write_dependencies(out, package, error);
    buffer_byte(out, false);
    return ok && buffer_check(out, error);
}

/* Adds the content of `value` as an argument, and empties it. */
static bool add_argument(mg_transaction *transaction, const char *type, buffer *value,
                         mg_error *error) {
    bool ok = buffer_check(value, error) &&
              ap_add_argument(transaction,
                              (mg_argument){.value = buffer_bytes(value), .type = type}, error);
    buffer_free(value);
    return ok;
}

static bool add_metadata(mg_transaction *transaction, mg_package *package, mg_artifacts artifacts,
                         mg_error *error) {
    static const char *const artifact_names[] = {"sparse", "none", "sparse", "all"};
    mg_bytes metadata = {0};
    if (artifacts == MG_ARTIFACTS_DEFAULT &&
        !ap_package_read(
            package,
            ap_package_path(package, error, "%s/package-metadata.bcs", package->info.build_folder),
            &metadata, error))
        return false;
    buffer rebuilt = {0};
    bool ok = true;
    if (metadata.size == 0) {
        ok = write_metadata(&rebuilt, package, artifacts, error) &&
             ap_add_assumption(
                 transaction, error,
                 "the package's metadata (%zu bytes) was rebuilt as for "
                 "--included-artifacts %s%s; the Aptos CLI's compression can differ by "
                 "a few bytes",
                 rebuilt.size, artifact_names[artifacts],
                 package->root ? "" : ", without Move.toml");
        metadata = buffer_bytes(&rebuilt);
    }
    buffer value = {0};
    bcs_write_bytes(&value, metadata);
    ok = ok && add_argument(transaction, "vector<u8>", &value, error);
    buffer_free(&value);
    buffer_free(&rebuilt);
    return ok;
}

static bool add_code(mg_transaction *transaction, const mg_package *package, mg_error *error) {
    buffer value = {0};
    bcs_write_uleb(&value, package->modules.count);
    for (size_t i = 0; i < package->modules.count; i++)
        bcs_write_bytes(&value, package->modules.items[i].bytecode);
    return add_argument(transaction, "vector<vector<u8>>", &value, error);
}

static bool check_publishable(const mg_package *package, const mg_publish_options *options,
                              mg_error *error) {
    const mg_package_info *info = &package->info;
    if ((unsigned)options->artifacts > MG_ARTIFACTS_ALL ||
        (unsigned)options->target > MG_PUBLISH_OBJECT_UPGRADE)
        return error_set(error, MG_ERROR_ARGUMENT, "unknown options for publishing");
    if (info->module_count == 0 || info->modules[0].bytecode.size == 0)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the package %s has no compiled modules to publish", info->name);
    if (info->is_test_build)
        return error_set(
            error, MG_ERROR_ARGUMENT,
            "%s was compiled for tests, which no chain takes: run `aptos move compile`",
            info->build_folder);
    return true;
}

static bool fill_transaction(mg_transaction *transaction, mg_package *package,
                             const mg_publish_options *options, mg_error *error) {
    static const char *const functions[] = {
        [MG_PUBLISH_TO_ACCOUNT] = "0x1::code::publish_package_txn",
        [MG_PUBLISH_TO_NEW_OBJECT] = "0x1::object_code_deployment::publish",
        [MG_PUBLISH_OBJECT_UPGRADE] = "0x1::object_code_deployment::upgrade",
    };
    const mg_address *home = &package->modules.items[0].address;
    if (options->target == MG_PUBLISH_TO_ACCOUNT)
        transaction->sender = *home;
    mg_argument object = {.value = {home->bytes, MG_ADDRESS_SIZE}, .type = "address"};
    return ap_set_function(transaction, functions[options->target], NULL, error) &&
           add_metadata(transaction, package, options->artifacts, error) &&
           add_code(transaction, package, error) &&
           (options->target != MG_PUBLISH_OBJECT_UPGRADE ||
            ap_add_argument(transaction, object, error)) &&
           (!package->info.stale_source ||
            ap_add_assumption(transaction, error,
                              "the build is used as it is, though %s has changed since",
                              package->info.stale_source)) &&
           (!package->was_moved ||
            ap_add_assumption(
                transaction, error,
                "the package was not compiled again for its new address: every use of "
                "the old one was replaced in its bytecode"));
}

mg_transaction *mg_package_publish(mg_package *package, const mg_publish_options *options,
                                   mg_error *error) {
    static const mg_publish_options defaults = {0};
    options = options ? options : &defaults;
    mg_transaction *transaction =
        check_publishable(package, options, error) ? ap_new_transaction(error) : NULL;
    return ap_finish_transaction(
        transaction, transaction && fill_transaction(transaction, package, options, error));
}

bool mg_code_object_address(const mg_address *publisher, uint64_t sequence_number,
                            mg_address *object, mg_error *error) {
    buffer seed = {0};
    bcs_write_address(&seed, publisher);
    bcs_write_string(&seed, "aptos_framework::object_code_deployment");
    bcs_write_u64(&seed, sequence_number + 1);
    buffer_byte(&seed, OBJECT_FROM_SEED);
    bool ok = buffer_check(&seed, error);
    if (ok)
        digest_sha3_256(buffer_bytes(&seed), object->bytes);
    buffer_free(&seed);
    return ok;
}
