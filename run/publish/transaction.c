/* The transaction that publishes a package whole, and the addresses that it may create. */
#include "run/publish/payload.h"

#include "base/bcs.h"
#include "base/digest.h"

/* The last byte of what is hashed to derive an address: authenticator::Scheme in Aptos. */
enum {
    OBJECT_FROM_SEED = 0xFE,
    RESOURCE_ACCOUNT_FROM_SEED = 0xFF,
};

bool payload_prepare(payload *sent, mg_package *package, mg_error *error) {
    const mg_package_info *info = sent->package = mg_package_describe(package);
    if ((unsigned)sent->target > MG_PUBLISH_TO_RESOURCE_ACCOUNT)
        return error_set(error, MG_ERROR_ARGUMENT, "unknown options for publishing");
    if (info->module_count == 0 || info->modules[0].bytecode.size == 0)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the package %s has no compiled modules to publish", info->name);
    if (info->is_test_build)
        return error_set(
            error, MG_ERROR_ARGUMENT,
            "%s was compiled for tests, which no chain takes: run `aptos move compile`",
            info->build_folder);
    return mg_package_metadata(package, sent->artifacts, &sent->metadata, &sent->is_rebuilt, error);
}

size_t payload_size(const payload *sent) {
    size_t size = sent->seed.size + sent->metadata.size;
    for (size_t i = 0; i < sent->package->module_count; i++) {
        size_t module = sent->package->modules[i].bytecode.size;
        size += bcs_uleb_size(module) + module;
    }
    return size;
}

static bool assume_written(mg_transaction *transaction, buffer *text, mg_error *error) {
    const char *line = buffer_string(text);
    bool ok = buffer_check(text, error) &&
              (line[0] == '\0' || mg_transaction_assume(transaction, line, error));
    buffer_free(text);
    return ok;
}

bool payload_assume(const payload *sent, mg_transaction *transaction, mg_error *error) {
    static const char *const artifact_names[] = {"sparse", "none", "sparse", "all"};
    const mg_package_info *info = sent->package;
    buffer text = {0};
    if (sent->is_rebuilt)
        buffer_format(&text,
                      "the package's metadata (%zu bytes) was rebuilt with the artifacts \"%s\"%s; "
                      "the Aptos CLI's compression can differ by a few bytes",
                      sent->metadata.size, artifact_names[sent->artifacts],
                      info->folder[0] ? "" : ", without Move.toml");
    if (!assume_written(transaction, &text, error))
        return false;
    if (info->stale_reason)
        buffer_format(&text, "the build is used as it is, though %s", info->stale_reason);
    return assume_written(transaction, &text, error) &&
           (!info->was_moved ||
            mg_transaction_assume(transaction,
                                  "the package was not compiled again for its new address: every "
                                  "use of the old one was replaced in its bytecode",
                                  error));
}

bool add_buffer_argument(mg_transaction *transaction, buffer *value, mg_error *error) {
    bool ok = buffer_check(value, error) &&
              mg_transaction_add_bcs_argument(transaction, buffer_bytes(value), error);
    buffer_free(value);
    return ok;
}

static bool add_address(mg_transaction *transaction, const mg_address *address, mg_error *error) {
    return mg_transaction_add_bcs_argument(transaction, (mg_bytes){address->bytes, MG_ADDRESS_SIZE},
                                           error);
}

bool add_object_argument(mg_transaction *transaction, const payload *sent, mg_error *error) {
    return sent->target != MG_PUBLISH_OBJECT_UPGRADE ||
           add_address(transaction, &sent->package->modules[0].address, error);
}

static bool add_bytes(mg_transaction *transaction, mg_bytes bytes, mg_error *error) {
    buffer value = {0};
    bcs_write_bytes(&value, bytes);
    return add_buffer_argument(transaction, &value, error);
}

static bool add_code(mg_transaction *transaction, const mg_package_info *package, mg_error *error) {
    buffer value = {0};
    bcs_write_uleb(&value, package->module_count);
    for (size_t i = 0; i < package->module_count; i++)
        bcs_write_bytes(&value, package->modules[i].bytecode);
    return add_buffer_argument(transaction, &value, error);
}

mg_transaction *payload_transaction(const payload *sent, const mg_address *signer,
                                    mg_error *error) {
    static const char *const functions[] = {
        [MG_PUBLISH_TO_ACCOUNT] = "0x1::code::publish_package_txn",
        [MG_PUBLISH_TO_NEW_OBJECT] = "0x1::object_code_deployment::publish",
        [MG_PUBLISH_OBJECT_UPGRADE] = "0x1::object_code_deployment::upgrade",
        [MG_PUBLISH_TO_RESOURCE_ACCOUNT] =
            "0x1::resource_account::create_resource_account_and_publish_package",
    };
    mg_transaction *call = mg_transaction_call(functions[sent->target], NULL, NULL, NULL, error);
    if (call && (!signer || add_address(call, signer, error)) &&
        (sent->target != MG_PUBLISH_TO_RESOURCE_ACCOUNT || add_bytes(call, sent->seed, error)) &&
        add_bytes(call, sent->metadata, error) && add_code(call, sent->package, error) &&
        add_object_argument(call, sent, error) && payload_assume(sent, call, error))
        return call;
    mg_transaction_free(call);
    return NULL;
}

mg_transaction *mg_package_publish(mg_package *package, const mg_publish_options *options,
                                   mg_error *error) {
    payload sent = {.target = options ? options->target : MG_PUBLISH_TO_ACCOUNT,
                    .artifacts = options ? options->artifacts : MG_ARTIFACTS_DEFAULT};
    if (sent.target == MG_PUBLISH_TO_RESOURCE_ACCOUNT) {
        error_fill(error, MG_ERROR_ARGUMENT, "a resource account needs mg_publication_plan");
        return NULL;
    }
    mg_transaction *transaction =
        payload_prepare(&sent, package, error) ? payload_transaction(&sent, NULL, error) : NULL;
    if (transaction && sent.target == MG_PUBLISH_TO_ACCOUNT)
        transaction->sender = sent.package->modules[0].address;
    return transaction;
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

void mg_resource_account_address(const mg_address *creator, mg_bytes seed, mg_address *account) {
    const uint8_t scheme = RESOURCE_ACCOUNT_FROM_SEED;
    const mg_bytes parts[] = {{creator->bytes, MG_ADDRESS_SIZE}, seed, {&scheme, 1}};
    digest_sha3_256_parts(parts, COUNT_OF(parts), account->bytes);
}
