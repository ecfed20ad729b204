/* Transactions in BCS that are not signed yet, as the SDKs serialise them. */
#include "vm/aptos/transaction/wire.h"

#include "base/digest.h"
#include "vm/aptos/transaction/builder.h"

/* What stands around the RawTransaction. */
typedef struct form {
    const char *salt;    /* a signing message starts with the hash of this */
    int variant;         /* of a RawTransactionWithData, which comes first; or -1 */
    bool lists_signers;  /* the secondary signers follow */
    bool may_name_payer; /* and then an optional fee payer */
    bool must_name_payer;
} form;

static const form forms[] = {
    {NULL, -1, false, false, false}, /* RawTransaction */
    {NULL, -1, false, true, false},  /* SimpleTransaction */
    {NULL, -1, true, true, false},   /* MultiAgentTransaction */
    {NULL, 0, true, false, false},   /* RawTransactionWithData::MultiAgent */
    {NULL, 1, true, false, true},    /* RawTransactionWithData::MultiAgentWithFeePayer */
    {"APTOS::RawTransaction", -1, false, false, false},
    {"APTOS::RawTransactionWithData", 0, true, false, false},
    {"APTOS::RawTransactionWithData", 1, true, false, true},
};

static void read_prefix(bcs_reader *in, const form *shape) {
    if (shape->salt) {
        uint8_t hash[DIGEST_SIZE];
        digest_sha3_256(text_bytes(shape->salt), hash);
        if (!bytes_equal(bcs_read_raw(in, sizeof hash), (mg_bytes){hash, sizeof hash}))
            bcs_fail(in, "another form");
    }
    if (shape->variant >= 0 && bcs_read_u8(in) != shape->variant)
        bcs_fail(in, "another form");
}

static bool read_form(ap_wire_reader *reader, const form *shape, mg_transaction *t) {
    bcs_reader *in = &reader->in;
    ap_envelope envelope = {0};
    read_prefix(in, shape);
    ap_read_raw_transaction(reader, t, &envelope);
    t->memory->limits_request = envelope.limits_request;
    size_t count = shape->lists_signers ? bcs_read_uleb(in, bcs_left(in) / MG_ADDRESS_SIZE) : 0;
    mg_signer *signers = ap_wire_list(reader, count, sizeof *signers);
    for (size_t i = 0; i < count && !in->problem; i++)
        signers[i].address = bcs_read_address(in);
    t->secondary_signers = signers;
    t->secondary_signer_count = count;
    t->has_fee_payer = shape->must_name_payer || (shape->may_name_payer && bcs_read_bool(in));
    if (t->has_fee_payer)
        t->fee_payer.address = bcs_read_address(in);
    t->memory->is_versioned_payload = envelope.is_versioned_payload;
    return bcs_finish(in, NULL);
}

mg_transaction *ap_decode_unsigned(mg_bytes bytes, mg_error *error) {
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        mg_transaction *t = ap_new_transaction(error);
        if (!t)
            return NULL;
        arena *pool = &t->memory->pool;
        mg_bytes own = {arena_copy(pool, bytes.data, bytes.size), bytes.size};
        ap_wire_reader reader = {.in = bcs_open(own), .pool = pool};
        if (own.data && read_form(&reader, &forms[i], t))
            return t;
        mg_transaction_free(t);
        if (!own.data || reader.cause == MG_ERROR_MEMORY)
            return ap_finish_transaction(NULL, error_memory(error));
    }
    return ap_finish_transaction(NULL, error_set(error, MG_ERROR_FORMAT, "not a raw transaction"));
}
