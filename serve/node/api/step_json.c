/* Steps and transactions in JSON, with their members in a fullnode's order. */
#include "serve/node/api/steps.h"

#include <movegas/signatures.h>

static void put_hash(api_call *call, const char *name, const uint8_t *hash) {
    put_hex(call, name, (mg_bytes){hash, MG_HASH_SIZE});
}

static bool put_request(api_call *call, const mg_transaction *transaction) {
    mg_inspector *inspector = call_inspector(call);
    if (!inspector)
        return false;
    put_address(call, "sender", &transaction->sender);
    put_u64(call, "sequence_number",
            transaction->is_orderless ? UINT64_MAX : transaction->sequence_number);
    put_u64(call, "max_gas_amount", transaction->max_gas);
    put_u64(call, "gas_unit_price", transaction->gas_unit_price);
    put_u64(call, "expiration_timestamp_secs", transaction->expiration);
    if (!put_owned(call, "payload", mg_inspect_payload(inspector, transaction, &call->error)) ||
        !put_owned(call, "signature", mg_transaction_signature_json(transaction, &call->error)))
        return false;
    if (transaction->is_orderless)
        put_u64(call, "replay_protection_nonce", transaction->nonce);
    else
        put_literal(call, "replay_protection_nonce", "null");
    return true;
}

bool put_pending_json(api_call *call, const mg_transaction *transaction, bool with_type) {
    mg_transaction_digest digest;
    if (!mg_transaction_measure(transaction, &digest, &call->error))
        return call_fail(call);
    put_literal(call, NULL, "{");
    put_hash(call, "hash", digest.hash);
    if (!put_request(call, transaction))
        return false;
    if (with_type)
        put_literal(call, "type", "\"pending_transaction\"");
    return put_end(call, '}');
}

static bool put_info(api_call *call, const step *shown, const step_hashes *hashes) {
    const mg_result *outcome = &shown->outcome;
    put_u64(call, "version", shown->version);
    put_hash(call, "hash", outcome->hash);
    put_hash(call, "state_change_hash", hashes->changes);
    put_hash(call, "event_root_hash", hashes->events);
    put_literal(call, "state_checkpoint_hash", "null");
    put_u64(call, "gas_used", outcome->gas_used);
    put_literal(call, "success", outcome->success ? "true" : "false");
    put_value(call, "vm_status", json_text(outcome->vm_status));
    put_hash(call, "accumulator_root_hash", hashes->ledger);
    mg_inspector *inspector = call_inspector(call);
    return inspector && put_owned(call, "changes",
                                  mg_inspect_changes(inspector, outcome->writes,
                                                     outcome->write_count, &call->error));
}

static bool put_events(api_call *call, const step *shown) {
    mg_inspector *inspector = call_inspector(call);
    return inspector &&
           put_owned(call, "events", mg_inspect_events(inspector, &shown->outcome, &call->error));
}

static bool put_user(api_call *call, const step *shown) {
    mg_transaction *transaction = mg_transaction_decode(shown->transaction, NULL, &call->error);
    bool written = transaction ? put_request(call, transaction) : call_fail(call);
    mg_transaction_free(transaction);
    return written && put_events(call, shown);
}

static bool put_block_start(api_call *call, const step *shown) {
    uint8_t id[MG_HASH_SIZE];
    block_id(shown->height, shown->time, id);
    put_hash(call, "id", id);
    put_u64(call, "epoch", call->ledger->epoch);
    put_u64(call, "round", shown->height);
    if (!put_events(call, shown))
        return false;
    put_literal(call, "previous_block_votes_bitvec", "[]");
    put_literal(call, "proposer", "\"0x0\"");
    put_literal(call, "failed_proposer_indices", "[]");
    put_literal(call, "block_metadata_extension", "null");
    return true;
}

/* The genesis is a state to us, so it shows no writes. */
static bool put_genesis(api_call *call) {
    put_literal(call, "payload",
                "{\"write_set\":{\"changes\":[],\"events\":[],\"type\":\"direct_write_set\"},"
                "\"type\":\"write_set_payload\"}");
    put_literal(call, "events", "[]");
    put_literal(call, "type", "\"genesis_transaction\"");
    return put_end(call, '}');
}

bool put_step_json(api_call *call, const step *shown, const step_hashes *hashes) {
    static const step_hashes zeros;
    put_literal(call, NULL, "{");
    if (!put_info(call, shown, hashes ? hashes : &zeros))
        return false;
    if (shown->kind == STEP_ORIGIN && shown->version == 0)
        return put_genesis(call);
    if ((shown->kind == STEP_USER && !put_user(call, shown)) ||
        (shown->kind == STEP_BLOCK && !put_block_start(call, shown)))
        return false;
    put_u64(call, "timestamp", shown->time);
    if (hashes)
        put_literal(call, "type",
                    shown->kind == STEP_USER    ? "\"user_transaction\""
                    : shown->kind == STEP_BLOCK ? "\"block_metadata_transaction\""
                                                : "\"state_checkpoint_transaction\"");
    return put_end(call, '}');
}
