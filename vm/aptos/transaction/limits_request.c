/* A request for higher limits on execution and IO (AIP-146), which stake must back. */
#include "vm/aptos/transaction/wire.h"

#include "vm/aptos/transaction/builder.h"

void ap_read_limits_request(ap_wire_reader *reader, ap_envelope *envelope) {
    bcs_reader *in = &reader->in;
    size_t start = in->offset;
    if (ap_wire_variant(reader, MG_STAKE_DELEGATOR, "an unknown kind of request for limits") !=
        MG_STAKE_OWNER)
        bcs_read_address(in);
    ap_wire_variant(reader, 0, "a newer form of limit multipliers");
    envelope->execution_percent = bcs_read_u64(in);
    envelope->io_percent = bcs_read_u64(in);
    envelope->limits_request = bcs_read_since(in, start);
}

mg_bytes ap_limits_request_of(const mg_transaction *transaction) {
    return transaction->memory ? transaction->memory->limits_request : (mg_bytes){0};
}

bool mg_transaction_request_limits(mg_transaction *transaction, uint64_t execution_percent,
                                   uint64_t io_percent, mg_stake_role role, const mg_address *pool,
                                   mg_error *error) {
    if (!ap_is_editable(transaction, error))
        return false;
    if ((unsigned)role > MG_STAKE_DELEGATOR || (role != MG_STAKE_OWNER && !pool))
        return error_set(error, MG_ERROR_ARGUMENT, "a voter or a delegator must name its pool");
    buffer request = {0};
    buffer_byte(&request, (uint8_t)role);
    if (role != MG_STAKE_OWNER)
        bcs_write_address(&request, pool);
    buffer_byte(&request, 0); /* the version of the multipliers */
    bcs_write_u64(&request, execution_percent);
    bcs_write_u64(&request, io_percent);
    struct mg_transaction_memory *memory = transaction->memory;
    const uint8_t *kept =
        request.failed ? NULL : arena_copy(&memory->pool, request.data, request.size);
    if (kept)
        memory->limits_request = (mg_bytes){kept, request.size};
    buffer_free(&request);
    return kept || error_memory(error);
}
