/* Steps in BCS, as Aptos's TransactionOnChainData. */
#include "serve/node/api/steps.h"

#include <stdlib.h>

enum {
    /* The variants of Transaction. */
    USER_TRANSACTION,
    GENESIS_TRANSACTION,
    BLOCK_METADATA,
    STATE_CHECKPOINT,

    WITH_METADATA = 3,    /* a WriteOp that has metadata is numbered this much higher */
    EMPTY_CHANGE_SET = 4, /* the zeros of a direct WriteSetPayload with no write and no event */
};

void write_slot_metadata(buffer *out, const mg_slot_metadata *metadata) {
    if (!metadata->present)
        return;
    bool has_bytes_deposit = metadata->bytes_deposit != 0;
    buffer_byte(out, has_bytes_deposit);
    bcs_write_u64(out, metadata->slot_deposit);
    if (has_bytes_deposit)
        bcs_write_u64(out, metadata->bytes_deposit);
    bcs_write_u64(out, metadata->creation_time_us);
}

static void write_transaction(const api_call *call, const step *shown) {
    buffer *out = call->out;
    if (shown->kind == STEP_USER) {
        buffer_byte(out, USER_TRANSACTION);
        buffer_add(out, shown->transaction.data, shown->transaction.size);
        return;
    }
    if (shown->kind == STEP_ORIGIN && shown->version == 0) {
        buffer_byte(out, GENESIS_TRANSACTION);
        bcs_write_uint(out, 0, EMPTY_CHANGE_SET);
        return;
    }
    uint8_t id[MG_HASH_SIZE];
    block_id(shown->height, shown->time, id);
    buffer_byte(out, shown->kind == STEP_BLOCK ? BLOCK_METADATA : STATE_CHECKPOINT);
    buffer_add(out, id, sizeof id);
    if (shown->kind != STEP_BLOCK)
        return;
    bcs_write_u64(out, call->ledger->epoch);
    bcs_write_u64(out, shown->height);
    bcs_write_address(out, &(mg_address){{0}}); /* the proposer */
    bcs_write_uint(out, 0, 2);                  /* no votes, and no failed proposers */
    bcs_write_u64(out, shown->time);
}

/* The status of an abort ends with its name and description, where the module has them. The VM
 * gives those only in words: "Move abort in MODULE: NAME(0xCODE): DESCRIPTION". */
static void write_status(buffer *out, const mg_result *outcome) {
    mg_bytes status = outcome->execution_status;
    const char *name = status.data[0] == STATUS_ABORT ? strstr(outcome->vm_status, ": ") : NULL;
    const char *code = name ? strstr(name, "(0x") : NULL;
    const char *description = code ? strstr(code, "): ") : NULL;
    if (!description || status.data[status.size - 1] != 0) {
        buffer_add(out, status.data, status.size);
        return;
    }
    name += strlen(": ");
    buffer_add(out, status.data, status.size - 1);
    buffer_byte(out, true);
    bcs_write_bytes(out, (mg_bytes){(const uint8_t *)name, (size_t)(code - name)});
    bcs_write_string(out, description + strlen("): "));
}

static int compare_keys(const void *a, const void *b) {
    return bytes_compare(((const mg_write *)a)->key, ((const mg_write *)b)->key);
}

/* A map in BCS is sorted by the bytes of its keys. */
bool write_change_set(api_call *call, buffer *out, const mg_result *outcome) {
    mg_write *writes =
        arena_copy(&call->pool, outcome->writes, outcome->write_count * sizeof *writes);
    if (!writes)
        return call_out_of_memory(call);
    qsort(writes, outcome->write_count, sizeof *writes, compare_keys);
    buffer_byte(out, 0);
    bcs_write_uleb(out, outcome->write_count);
    for (const mg_write *write = writes; write < writes + outcome->write_count; write++) {
        buffer_add(out, write->key.data, write->key.size);
        buffer_byte(out, (uint8_t)(write->kind + (write->metadata.present ? WITH_METADATA : 0)));
        if (write->kind != MG_WRITE_DELETE)
            bcs_write_bytes(out, write->value);
        write_slot_metadata(out, &write->metadata);
    }
    return true;
}

static void write_hash(buffer *out, const uint8_t *hash) {
    buffer_add(out, hash, MG_HASH_SIZE);
}

bool put_step_bcs(api_call *call, const step *shown, const step_hashes *hashes) {
    static const step_hashes zeros;
    hashes = hashes ? hashes : &zeros;
    const mg_result *outcome = &shown->outcome;
    buffer *out = call->out;
    bcs_write_u64(out, shown->version);
    write_transaction(call, shown);
    buffer_byte(out, 0); /* the first form of TransactionInfo */
    bcs_write_u64(out, outcome->gas_used);
    write_status(out, outcome);
    write_hash(out, outcome->hash);
    write_hash(out, hashes->events);
    write_hash(out, hashes->changes);
    bcs_write_uint(out, 0, 2); /* no hash of a checkpoint, and none of auxiliary information */
    step_write_events(out, shown);
    write_hash(out, hashes->ledger);
    return write_change_set(call, out, outcome);
}
