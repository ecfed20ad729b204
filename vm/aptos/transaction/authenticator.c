/* Authenticators in BCS: reading their parts, and writing stand-ins of the right size. */
#include "vm/aptos/transaction/authenticator.h"

#include "base/digest.h"
#include "vm/move/tag.h"

#include <limits.h>

enum {
    SLH_DSA_SIGNATURE_SIZE = 7856,
    GROTH16_PROOF_SIZE = 128,
    PEPPER_SIZE = 31,
    /* The varying parts of a keyless signature, as long as those of a Google account. */
    ISSUER_SIZE = 27,
    JWT_HEADER_SIZE = 76,
};

/* --- Reading --- */

static void skip_byte_strings(bcs_reader *in, int count) {
    for (; count > 0; count--)
        bcs_read_bytes(in);
}

static void skip_optional_string(bcs_reader *in) {
    skip_byte_strings(in, bcs_read_bool(in));
}

static void skip_passkey_signature(ap_wire_reader *reader) {
    ap_wire_variant(reader, 0, "an unknown kind of passkey signature");
    skip_byte_strings(&reader->in, 3);
}

static void skip_ephemeral_signature(ap_wire_reader *reader) {
    if (ap_wire_variant(reader, 1, "an unknown kind of ephemeral signature") == 0)
        bcs_read_bytes(&reader->in);
    else
        skip_passkey_signature(reader);
}

static void skip_keyless_signature(ap_wire_reader *reader) {
    bcs_reader *in = &reader->in;
    if (ap_wire_variant(reader, 1, "an unknown kind of keyless certificate") == 0) {
        ap_wire_variant(reader, 0, "an unknown kind of zero-knowledge proof");
        bcs_read_raw(in, GROTH16_PROOF_SIZE + sizeof(uint64_t));
        skip_optional_string(in);
        skip_optional_string(in);
        if (bcs_read_bool(in))
            skip_ephemeral_signature(reader);
    } else {
        skip_byte_strings(in, 4);
        bcs_read_raw(in, PEPPER_SIZE);
        skip_optional_string(in);
    }
    bcs_read_bytes(in); /* the JWT's header */
    bcs_read_u64(in);   /* the expiry */
    ap_wire_variant(reader, 1, "an unknown kind of ephemeral key");
    bcs_read_bytes(in);
    skip_ephemeral_signature(reader);
}

static ap_credential read_any_key(ap_wire_reader *reader) {
    bcs_reader *in = &reader->in;
    uint8_t kind = (uint8_t)ap_wire_variant(reader, KEY_SLH_DSA, "an unknown kind of public key");
    if (!ap_key_is_struct(kind))
        return (ap_credential){kind, bcs_read_bytes(in)};
    size_t start = in->offset;
    if (kind == KEY_FEDERATED_KEYLESS)
        bcs_read_address(in);
    skip_byte_strings(in, 2);
    return (ap_credential){kind, bcs_read_since(in, start)};
}

static ap_credential read_any_signature(ap_wire_reader *reader) {
    uint8_t kind =
        (uint8_t)ap_wire_variant(reader, SIGNATURE_SLH_DSA, "an unknown kind of signature");
    if (!ap_signature_is_struct(kind))
        return (ap_credential){kind, bcs_read_bytes(&reader->in)};
    size_t start = reader->in.offset;
    if (kind == SIGNATURE_WEBAUTHN)
        skip_passkey_signature(reader);
    else
        skip_keyless_signature(reader);
    return (ap_credential){kind, bcs_read_since(&reader->in, start)};
}

static ap_credential *read_credentials(ap_wire_reader *reader, bool is_list, size_t *count,
                                       ap_credential (*read)(ap_wire_reader *reader)) {
    *count = is_list ? bcs_read_count(&reader->in) : 1;
    ap_credential *list = ap_wire_list(reader, *count, sizeof *list);
    for (size_t i = 0; i < *count && !reader->in.problem; i++)
        list[i] = read(reader);
    return list;
}

/* This and the next return the bytes from which the account's authentication key derives. */
static mg_bytes read_general_keys(ap_wire_reader *reader, ap_signer *signer) {
    bcs_reader *in = &reader->in;
    bool is_multi = signer->kind == ACCOUNT_MULTI_KEY;
    size_t start = in->offset;
    signer->keys = read_credentials(reader, is_multi, &signer->key_count, read_any_key);
    if (is_multi)
        signer->threshold = bcs_read_u8(in);
    mg_bytes keys = bcs_read_since(in, start);
    signer->signatures =
        read_credentials(reader, is_multi, &signer->signature_count, read_any_signature);
    if (is_multi)
        signer->bitmap = bcs_read_bytes(in);
    return keys;
}

/* Cuts Ed25519 keys or signatures of `size` bytes each from the start of `bytes`. */
static ap_credential *cut_credentials(ap_wire_reader *reader, mg_bytes bytes, size_t size,
                                      size_t count) {
    ap_credential *list = ap_wire_list(reader, count, sizeof *list);
    for (size_t i = 0; list && i < count; i++)
        list[i].value = (mg_bytes){bytes.data + i * size, size};
    return list;
}

/* Several keys end in their threshold, and their signatures in the bitmap. */
static mg_bytes read_ed25519_keys(ap_wire_reader *reader, ap_signer *signer) {
    mg_bytes keys = bcs_read_bytes(&reader->in);
    mg_bytes signatures = bcs_read_bytes(&reader->in);
    if (reader->in.problem)
        return keys;
    bool is_multi = signer->kind == ACCOUNT_MULTI_ED25519;
    signer->key_count = is_multi ? keys.size / KEY_SIZE : 1;
    signer->signature_count = is_multi ? signatures.size / SIGNATURE_SIZE : 1;
    signer->keys =
        cut_credentials(reader, keys, is_multi ? KEY_SIZE : keys.size, signer->key_count);
    signer->signatures = cut_credentials(
        reader, signatures, is_multi ? SIGNATURE_SIZE : signatures.size, signer->signature_count);
    if (is_multi) {
        size_t rest = signatures.size % SIGNATURE_SIZE;
        signer->threshold = keys.size % KEY_SIZE == 1 ? keys.data[keys.size - 1] : 0;
        signer->bitmap = (mg_bytes){signatures.data + signatures.size - rest, rest};
    }
    return keys;
}

static void read_abstraction(ap_wire_reader *reader, ap_proof *proof) {
    bcs_reader *in = &reader->in;
    size_t start = in->offset;
    bcs_read_address(in);
    skip_byte_strings(in, 2);
    proof->function_info = bcs_read_since(in, start);
    start = in->offset;
    bool is_derivable = ap_wire_variant(reader, 1, "an unknown kind of abstracted account") == 1;
    skip_byte_strings(in, is_derivable ? 3 : 2);
    proof->auth_data = bcs_read_since(in, start);
    proof->kind = AP_PROOF_ABSTRACTED;
}

static void read_signer_as(ap_wire_reader *reader, uint8_t kind, ap_signer *signer) {
    static const uint8_t first_key = 0x80;
    signer->kind = kind;
    signer->proof.kind = AP_PROOF_NONE;
    if (kind == ACCOUNT_ABSTRACTED)
        read_abstraction(reader, &signer->proof);
    if (kind >= ACCOUNT_NONE)
        return;
    signer->threshold = 1;
    signer->bitmap = (mg_bytes){&first_key, 1};
    mg_bytes keys = kind >= ACCOUNT_SINGLE_KEY ? read_general_keys(reader, signer)
                                               : read_ed25519_keys(reader, signer);
    const mg_bytes preimage[] = {keys, {&kind, 1}};
    signer->proof.kind = AP_PROOF_KEY;
    if (!reader->in.problem)
        digest_sha3_256_parts(preimage, COUNT_OF(preimage), signer->proof.authentication_key);
}

static void read_signer(ap_wire_reader *reader, ap_signer *signer) {
    unsigned kind = ap_wire_variant(reader, ACCOUNT_ABSTRACTED, "an unknown kind of authenticator");
    read_signer_as(reader, (uint8_t)kind, signer);
}

/* After a fault there are no signers. */
static ap_authenticator read_parts(ap_wire_reader *reader) {
    bcs_reader *in = &reader->in;
    uint8_t kind =
        (uint8_t)ap_wire_variant(reader, SIGNED_SINGLE_SENDER, "an unknown kind of authenticator");
    ap_signer sender = {0};
    if (kind <= SIGNED_MULTI_ED25519)
        read_signer_as(reader, kind, &sender);
    else
        read_signer(reader, &sender);
    bool has_fee_payer = kind == SIGNED_FEE_PAYER;
    bool has_others = has_fee_payer || kind == SIGNED_MULTI_AGENT;
    size_t others = has_others ? bcs_read_uleb(in, bcs_left(in) / MG_ADDRESS_SIZE) : 0;
    size_t count = 1 + others + has_fee_payer;
    ap_signer *signers = ap_wire_list(reader, count, sizeof *signers);
    if (!signers)
        return (ap_authenticator){0};
    signers[0] = sender;
    for (size_t i = 1; i <= others; i++)
        signers[i].address = bcs_read_address(in);
    if (has_others && bcs_read_count(in) != others)
        bcs_fail(in, "secondary signers and their signatures differ in number");
    for (size_t i = 1; i <= others && !in->problem; i++)
        read_signer(reader, &signers[i]);
    if (has_fee_payer) {
        signers[count - 1].address = bcs_read_address(in);
        read_signer(reader, &signers[count - 1]);
    }
    return in->problem ? (ap_authenticator){0} : (ap_authenticator){kind, signers, count, others};
}

static mg_signer describe_signer(const ap_signer *signer, ap_envelope *envelope) {
    static const mg_signature_scheme schemes[] = {
        MG_SIGNATURE_ED25519,   MG_SIGNATURE_MULTI_ED25519, MG_SIGNATURE_SINGLE_KEY,
        MG_SIGNATURE_MULTI_KEY, MG_SIGNATURE_NONE,          MG_SIGNATURE_ABSTRACTED,
    };
    mg_signer described = {signer->address, schemes[signer->kind]};
    for (size_t i = 0; i < signer->signature_count; i++) {
        if (signer->signatures[i].kind == SIGNATURE_KEYLESS) {
            described.scheme = MG_SIGNATURE_KEYLESS;
            envelope->is_keyless = true;
        } else if (signer->signatures[i].kind == SIGNATURE_SLH_DSA) {
            described.scheme = MG_SIGNATURE_SLH_DSA;
            envelope->is_slh_dsa = true;
        }
    }
    return described;
}

void ap_read_authenticator(ap_wire_reader *reader, mg_transaction *t, ap_envelope *envelope) {
    ap_authenticator parts = read_parts(reader);
    mg_signer *others = ap_wire_list(reader, parts.secondary_count, sizeof *others);
    ap_proof *proofs = ap_wire_list(reader, parts.secondary_count, sizeof *proofs);
    if (!parts.signers || !others || !proofs)
        return;
    t->sender_scheme = describe_signer(parts.signers, envelope).scheme;
    envelope->sender = parts.signers[0].proof;
    for (size_t i = 0; i < parts.secondary_count; i++) {
        others[i] = describe_signer(&parts.signers[i + 1], envelope);
        proofs[i] = parts.signers[i + 1].proof;
    }
    t->secondary_signers = others;
    t->secondary_signer_count = parts.secondary_count;
    envelope->secondary_signers = proofs;
    t->has_fee_payer = parts.kind == SIGNED_FEE_PAYER;
    if (t->has_fee_payer) {
        t->fee_payer = describe_signer(&parts.signers[parts.signer_count - 1], envelope);
        envelope->fee_payer = parts.signers[parts.signer_count - 1].proof;
    }
}

size_t ap_next_signing_key(const ap_signer *signer, size_t from) {
    for (size_t bit = from; bit / CHAR_BIT < signer->bitmap.size; bit++)
        if (signer->bitmap.data[bit / CHAR_BIT] & 0x80 >> bit % CHAR_BIT)
            return bit;
    return SIZE_MAX;
}

bool ap_split_transaction(const mg_transaction *transaction, arena *pool, mg_bytes *raw,
                          ap_authenticator *authenticator, mg_error *error) {
    mg_bytes bytes = transaction->signed_bytes;
    if (bytes.size == 0) {
        uint8_t *encoded = mg_transaction_encode(transaction, &bytes.size, error);
        if (!encoded)
            return false;
        bytes.data = arena_copy(pool, encoded, bytes.size);
        mg_free(encoded);
        if (!bytes.data)
            return error_memory(error);
    }
    ap_wire_reader reader = {.in = bcs_open(bytes), .pool = pool};
    ap_read_raw_transaction(&reader, &(mg_transaction){0}, &(ap_envelope){0});
    *raw = bcs_read_since(&reader.in, 0);
    if (authenticator)
        *authenticator = read_parts(&reader);
    return reader.cause == MG_ERROR_MEMORY ? error_memory(error) : bcs_check(&reader.in, error);
}

/* --- Stand-ins --- */

static void write_blank(buffer *out, size_t size) {
    bcs_write_uleb(out, size);
    ap_write_zeros(out, size);
}

static void write_blank_variant(buffer *out, uint8_t variant, size_t size) {
    buffer_byte(out, variant);
    write_blank(out, size);
}

static void write_keyless(buffer *out) {
    write_blank_variant(out, KEY_KEYLESS, ISSUER_SIZE);
    write_blank(out, KEY_SIZE);
    buffer_byte(out, SIGNATURE_KEYLESS);
    /* Two variants, the proof and its horizon, and two absent options. */
    ap_write_zeros(out, 2 + GROTH16_PROOF_SIZE + sizeof(uint64_t) + 2);
    buffer_byte(out, true); /* the prover signs too */
    write_blank_variant(out, 0, SIGNATURE_SIZE);
    write_blank(out, JWT_HEADER_SIZE);
    bcs_write_u64(out, 0);
    write_blank_variant(out, 0, KEY_SIZE);
    write_blank_variant(out, 0, SIGNATURE_SIZE);
}

/* An account with several keys is given two, of which one signs. */
static void write_multi_key(buffer *out) {
    bcs_write_uleb(out, 2);
    write_blank_variant(out, KEY_ED25519, KEY_SIZE);
    write_blank_variant(out, KEY_ED25519, KEY_SIZE);
    buffer_byte(out, 1);
    bcs_write_uleb(out, 1);
    write_blank_variant(out, SIGNATURE_ED25519, SIGNATURE_SIZE);
    write_blank(out, BITMAP_SIZE);
}

static void write_signer(buffer *out, mg_signature_scheme scheme) {
    switch (scheme) {
    case MG_SIGNATURE_ED25519:
        write_blank_variant(out, ACCOUNT_ED25519, KEY_SIZE);
        write_blank(out, SIGNATURE_SIZE);
        break;
    case MG_SIGNATURE_MULTI_ED25519:
        write_blank_variant(out, ACCOUNT_MULTI_ED25519, 2 * KEY_SIZE + 1);
        write_blank(out, SIGNATURE_SIZE + BITMAP_SIZE);
        break;
    case MG_SIGNATURE_SINGLE_KEY:
        buffer_byte(out, ACCOUNT_SINGLE_KEY);
        write_blank_variant(out, KEY_ED25519, KEY_SIZE);
        write_blank_variant(out, SIGNATURE_ED25519, SIGNATURE_SIZE);
        break;
    case MG_SIGNATURE_MULTI_KEY:
        buffer_byte(out, ACCOUNT_MULTI_KEY);
        write_multi_key(out);
        break;
    case MG_SIGNATURE_KEYLESS:
        buffer_byte(out, ACCOUNT_SINGLE_KEY);
        write_keyless(out);
        break;
    case MG_SIGNATURE_SLH_DSA:
        buffer_byte(out, ACCOUNT_SINGLE_KEY);
        write_blank_variant(out, KEY_SLH_DSA, KEY_SIZE);
        write_blank_variant(out, SIGNATURE_SLH_DSA, SLH_DSA_SIGNATURE_SIZE);
        break;
    default:
        buffer_byte(out, ACCOUNT_NONE);
    }
}

void ap_write_authenticator(buffer *out, const mg_transaction *t) {
    if (!t->has_fee_payer && t->secondary_signer_count == 0) {
        /* The two oldest schemes stand alone, with the same numbers as in an account's. */
        if (t->sender_scheme > MG_SIGNATURE_MULTI_ED25519)
            buffer_byte(out, SIGNED_SINGLE_SENDER);
        write_signer(out, t->sender_scheme);
        return;
    }
    buffer_byte(out, t->has_fee_payer ? SIGNED_FEE_PAYER : SIGNED_MULTI_AGENT);
    write_signer(out, t->sender_scheme);
    bcs_write_uleb(out, t->secondary_signer_count);
    for (size_t i = 0; i < t->secondary_signer_count; i++)
        bcs_write_address(out, &t->secondary_signers[i].address);
    bcs_write_uleb(out, t->secondary_signer_count);
    for (size_t i = 0; i < t->secondary_signer_count; i++)
        write_signer(out, t->secondary_signers[i].scheme);
    if (t->has_fee_payer) {
        bcs_write_address(out, &t->fee_payer.address);
        write_signer(out, t->fee_payer.scheme);
    }
}
