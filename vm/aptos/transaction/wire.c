/* Signed transactions: decoding, encoding, size and hash. */
#include "vm/aptos/transaction/wire.h"

#include "base/digest.h"
#include "vm/aptos/transaction/builder.h"

enum {
    MAX_SIGNED_SIZE = 2 << 20, /* twice what the chain lets governance send */
    USUAL_SIGNED_SIZE = 1000,
};

void *ap_wire_list(ap_wire_reader *reader, size_t count, size_t item_size) {
    void *items = arena_array(reader->pool, count, item_size);
    if (!items && !reader->in.problem) {
        reader->cause = MG_ERROR_MEMORY;
        bcs_fail(&reader->in, "out of memory");
    }
    return items;
}

unsigned ap_wire_variant(ap_wire_reader *reader, unsigned last, const char *unknown) {
    uint64_t variant = bcs_read_uleb(&reader->in, UINT32_MAX);
    if (variant <= last)
        return (unsigned)variant;
    reader->cause = MG_ERROR_UNSUPPORTED;
    bcs_fail(&reader->in, unknown);
    return 0;
}

/* False after a fault. */
static bool wire_check(const ap_wire_reader *reader, mg_error *error) {
    if (reader->cause == MG_ERROR_MEMORY)
        return error_memory(error);
    if (reader->cause == MG_ERROR_UNSUPPORTED)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "movegas cannot read this transaction: it has %s, at byte %zu",
                         reader->in.problem, reader->in.offset - 1);
    return bcs_check(&reader->in, error) || error_context(error, "not a signed transaction");
}

void ap_write_zeros(buffer *out, size_t count) {
    uint8_t *zeros = buffer_extend(out, count);
    if (zeros)
        memset(zeros, 0, count);
}

static void read_signed(ap_wire_reader *reader, mg_transaction *transaction,
                        ap_envelope *envelope) {
    ap_read_raw_transaction(reader, transaction, envelope);
    envelope->digest.raw_size = reader->in.offset;
    ap_read_authenticator(reader, transaction, envelope);
}

/* A first pass finds where the transaction ends, so that only its own bytes are copied. */
static bool find_end(mg_bytes bytes, bool is_alone, size_t *size, mg_error *error) {
    arena scratch = {0};
    mg_bytes start = {bytes.data, bytes.size < MAX_SIGNED_SIZE ? bytes.size : MAX_SIGNED_SIZE};
    ap_wire_reader reader = {.in = bcs_open(start), .pool = &scratch};
    read_signed(&reader, &(mg_transaction){0}, &(ap_envelope){0});
    arena_free(&scratch);
    *size = reader.in.offset;
    if (is_alone && bytes.size > MAX_SIGNED_SIZE)
        return error_set(error, MG_ERROR_LIMIT, "a transaction is longer than %d bytes",
                         MAX_SIGNED_SIZE);
    if (is_alone)
        bcs_finish(&reader.in, NULL);
    return wire_check(&reader, error);
}

mg_transaction *mg_transaction_decode(mg_bytes bytes, size_t *used, mg_error *error) {
    size_t size = 0;
    mg_transaction *transaction =
        find_end(bytes, !used, &size, error) ? ap_new_transaction(error) : NULL;
    if (!transaction)
        return NULL;
    arena *pool = &transaction->memory->pool;
    transaction->signed_bytes = (mg_bytes){arena_copy(pool, bytes.data, size), size};
    if (!transaction->signed_bytes.data)
        return ap_finish_transaction(transaction, error_memory(error));
    ap_wire_reader reader = {.in = bcs_open(transaction->signed_bytes), .pool = pool};
    ap_envelope envelope = {0};
    read_signed(&reader, transaction, &envelope);
    transaction->memory->limits_request = envelope.limits_request;
    transaction->memory->is_versioned_payload = envelope.is_versioned_payload;
    if (used)
        *used = size;
    return ap_finish_transaction(transaction, wire_check(&reader, error));
}

/* Notes what a made-up signature of this scheme implies. */
static bool note_scheme(mg_signature_scheme scheme, ap_envelope *envelope, mg_error *error) {
    if (scheme == MG_SIGNATURE_ABSTRACTED || (unsigned)scheme > MG_SIGNATURE_NONE)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "an abstracted account's signature cannot be made up: decode a signed "
                         "transaction instead");
    envelope->is_keyless |= scheme == MG_SIGNATURE_KEYLESS;
    envelope->is_slh_dsa |= scheme == MG_SIGNATURE_SLH_DSA;
    if (scheme == MG_SIGNATURE_KEYLESS)
        envelope->assumption = "a keyless signature is as long as a Google account's";
    if (scheme == MG_SIGNATURE_MULTI_KEY || scheme == MG_SIGNATURE_MULTI_ED25519)
        envelope->assumption = "an account with several keys has two, and one of them signs";
    return true;
}

static bool check_fields(const mg_transaction *t, ap_envelope *envelope, mg_error *error) {
    if ((unsigned)t->kind > MG_PAYLOAD_EMPTY ||
        (t->kind == MG_PAYLOAD_ENTRY_FUNCTION && (!t->module || !t->function)))
        return error_set(error, MG_ERROR_ARGUMENT, "the transaction names no function");
    for (size_t i = 0; i < t->argument_count; i++)
        if (t->arguments[i].json)
            return error_set(
                error, MG_ERROR_ARGUMENT,
                "argument %zu is a struct or has no type, so only a chain can give its encoding",
                i + 1);
    for (size_t i = 0; i < t->secondary_signer_count; i++)
        if (!note_scheme(t->secondary_signers[i].scheme, envelope, error))
            return false;
    return note_scheme(t->sender_scheme, envelope, error) &&
           (!t->has_fee_payer || note_scheme(t->fee_payer.scheme, envelope, error));
}

static bool write_signed(buffer *out, const mg_transaction *transaction, ap_envelope *envelope,
                         mg_error *error) {
    if (!check_fields(transaction, envelope, error))
        return false;
    if (transaction->is_encrypted)
        envelope->assumption = "the size of an encrypted transaction is an estimate";
    envelope->is_versioned_payload = ap_has_versioned_payload(transaction);
    ap_wire_reader limits = {.in = bcs_open(ap_limits_request_of(transaction))};
    if (bcs_left(&limits.in) > 0)
        ap_read_limits_request(&limits, envelope);
    ap_write_raw_transaction(out, transaction);
    envelope->digest.raw_size = out->size;
    ap_write_authenticator(out, transaction);
    return buffer_check(out, error);
}

uint8_t *mg_transaction_encode(const mg_transaction *transaction, size_t *size, mg_error *error) {
    buffer out = {0};
    buffer_add(&out, transaction->signed_bytes.data, transaction->signed_bytes.size);
    if (transaction->signed_bytes.size > 0
            ? !buffer_check(&out, error)
            : !write_signed(&out, transaction, &(ap_envelope){0}, error))
        buffer_free(&out);
    *size = out.size;
    return out.data;
}

uint8_t *mg_transaction_multisig_payload(const mg_transaction *transaction, size_t *size,
                                         mg_error *error) {
    mg_transaction payload = *transaction;
    payload.sender_scheme = MG_SIGNATURE_ED25519; /* who signs is no part of it */
    payload.secondary_signer_count = 0;
    payload.has_fee_payer = false;
    buffer out = {0};
    if (payload.kind == MG_PAYLOAD_EMPTY)
        error_fill(error, MG_ERROR_ARGUMENT, "the transaction names no function");
    else if (check_fields(&payload, &(ap_envelope){0}, error))
        ap_write_multisig_payload(&out, &payload);
    if (!buffer_check(&out, error))
        buffer_free(&out);
    *size = out.size;
    return out.data;
}

static void hash_signed(mg_bytes bytes, mg_transaction_digest *digest) {
    /* The SHA3-256 of "APTOS::Transaction", then 0 for a user's transaction. */
    static const uint8_t prefix[DIGEST_SIZE + 1] = {0xfa, 0x21, 0x0a, 0x94, 0x17, 0xef, 0x3e, 0x7f,
                                                    0xa4, 0x5b, 0xfa, 0x1d, 0x17, 0xa8, 0xdb, 0xd4,
                                                    0xd8, 0x83, 0x71, 0x19, 0x10, 0xa5, 0x50, 0xd2,
                                                    0x65, 0xfe, 0xe1, 0x89, 0xe9, 0x26, 0x6d, 0xd4};
    const mg_bytes parts[] = {{prefix, sizeof prefix}, bytes};
    digest_sha3_256_parts(parts, COUNT_OF(parts), digest->hash);
    digest->signed_size = bytes.size;
}

static bool seal_decoded(const mg_transaction *transaction, arena *pool, ap_envelope *envelope,
                         mg_error *error) {
    ap_wire_reader reader = {.in = bcs_open(transaction->signed_bytes), .pool = pool};
    mg_transaction original = {0};
    read_signed(&reader, &original, envelope);
    hash_signed(transaction->signed_bytes, &envelope->digest);
    return wire_check(&reader, error) &&
           ((original.secondary_signer_count == transaction->secondary_signer_count &&
             original.has_fee_payer == transaction->has_fee_payer) ||
            error_set(error, MG_ERROR_ARGUMENT,
                      "the signers of a decoded transaction were changed: clear its signed_bytes"));
}

bool ap_seal(const mg_transaction *transaction, arena *pool, ap_envelope *envelope,
             mg_error *error) {
    *envelope = (ap_envelope){0};
    if (transaction->kind == MG_PAYLOAD_SCRIPT)
        digest_sha3_256(transaction->script, envelope->script_hash);
    if (transaction->signed_bytes.size > 0)
        return seal_decoded(transaction, pool, envelope, error);
    envelope->secondary_signers = arena_new(pool, ap_proof, transaction->secondary_signer_count);
    if (!envelope->secondary_signers)
        return error_memory(error);
    buffer bytes = {0};
    (void)buffer_grow(&bytes, USUAL_SIGNED_SIZE);
    bool ok = write_signed(&bytes, transaction, envelope, error);
    if (ok)
        hash_signed(buffer_bytes(&bytes), &envelope->digest);
    buffer_free(&bytes);
    return ok;
}

bool mg_transaction_measure(const mg_transaction *transaction, mg_transaction_digest *digest,
                            mg_error *error) {
    arena pool = {0};
    ap_envelope envelope;
    bool ok = ap_seal(transaction, &pool, &envelope, error);
    arena_free(&pool);
    *digest = envelope.digest;
    return ok;
}
