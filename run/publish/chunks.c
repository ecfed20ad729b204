/* Sending a package through the module `large_packages`, in the transactions that the Aptos CLI's
 * chunk_package_and_create_payloads makes. The metadata and each module are cut into chunks of a
 * fixed size, and a transaction takes as many chunks as fit that size. */
#include "run/publish/payload.h"

#include "base/bcs.h"

#include <stdio.h>

static mg_bytes part_at(const payload *sent, size_t part) {
    return part == 0 ? sent->metadata : sent->package->modules[part - 1].bytecode;
}

bool has_chunks_left(const payload *sent, const chunk_cursor *cursor) {
    return cursor->part <= sent->package->module_count;
}

/* Takes the next chunk if the transaction has room for it. */
static bool take_chunk(const payload *sent, size_t chunk_size, chunk_cursor *cursor, size_t *room,
                       mg_bytes *chunk) {
    if (!has_chunks_left(sent, cursor))
        return false;
    mg_bytes part = part_at(sent, cursor->part);
    size_t left = part.size - cursor->offset;
    *chunk = (mg_bytes){part.data + cursor->offset, left < chunk_size ? left : chunk_size};
    if (chunk->size > *room)
        return false;
    *room -= chunk->size;
    cursor->offset += chunk->size;
    if (cursor->offset == part.size)
        *cursor = (chunk_cursor){.part = cursor->part + 1};
    return true;
}

size_t count_chunk_transactions(const payload *sent, size_t chunk_size) {
    size_t count = 0;
    for (chunk_cursor cursor = {0}; has_chunks_left(sent, &cursor); count++) {
        mg_bytes chunk;
        for (size_t room = chunk_size; take_chunk(sent, chunk_size, &cursor, &room, &chunk);)
            continue;
    }
    return count;
}

mg_transaction *large_packages_call(const mg_address *large_packages, const char *function,
                                    mg_error *error) {
    char address[MG_ADDRESS_TEXT_SIZE];
    char name[MG_ADDRESS_TEXT_SIZE + 128];
    snprintf(name, sizeof name, "%s::large_packages::%s",
             mg_address_format(large_packages, address), function);
    return mg_transaction_call(name, NULL, NULL, NULL, error);
}

/* Adds a vector of `count` items, which are in `items`. */
static bool add_vector(mg_transaction *call, size_t count, mg_bytes items, mg_error *error) {
    buffer value = {0};
    bcs_write_uleb(&value, count);
    buffer_add(&value, items.data, items.size);
    return add_buffer_argument(call, &value, error);
}

mg_transaction *next_chunk_transaction(const payload *sent, const mg_address *large_packages,
                                       size_t chunk_size, chunk_cursor *cursor, mg_error *error) {
    static const char *const last_functions[] = {
        [MG_PUBLISH_TO_ACCOUNT] = "stage_code_chunk_and_publish_to_account",
        [MG_PUBLISH_TO_NEW_OBJECT] = "stage_code_chunk_and_publish_to_object",
        [MG_PUBLISH_OBJECT_UPGRADE] = "stage_code_chunk_and_upgrade_object_code",
    };
    mg_bytes metadata = {0};
    buffer indices = {0};
    buffer code = {0};
    size_t count = 0;
    mg_bytes chunk;
    for (size_t room = chunk_size, part = cursor->part;
         take_chunk(sent, chunk_size, cursor, &room, &chunk); part = cursor->part) {
        if (part == 0) {
            metadata = chunk;
            continue;
        }
        bcs_write_uint(&indices, part - 1, sizeof(uint16_t));
        bcs_write_bytes(&code, chunk);
        count++;
    }
    bool is_last = !has_chunks_left(sent, cursor);
    mg_transaction *call = large_packages_call(
        large_packages, is_last ? last_functions[sent->target] : "stage_code_chunk", error);
    bool ok =
        call && buffer_check(&indices, error) && buffer_check(&code, error) &&
        add_vector(call, metadata.size, metadata, error) &&
        add_vector(call, count, buffer_bytes(&indices), error) &&
        add_vector(call, count, buffer_bytes(&code), error) &&
        (!is_last || (add_object_argument(call, sent, error) && payload_assume(sent, call, error)));
    buffer_free(&indices);
    buffer_free(&code);
    if (ok)
        return call;
    mg_transaction_free(call);
    return NULL;
}
