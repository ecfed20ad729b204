/* Authenticators in BCS. No signature is verified: they tell who signed, and with what key. */
#include "vm/aptos/transaction/wire.h"

#include "base/digest.h"
#include "vm/move/tag.h"

enum transaction_authenticator {
    SIGNED_ED25519,
    SIGNED_MULTI_ED25519,
    SIGNED_MULTI_AGENT,
    SIGNED_FEE_PAYER,
    SIGNED_SINGLE_SENDER,
};

/* The first four are also the scheme bytes from which authentication keys derive. */
enum account_authenticator {
    ACCOUNT_ED25519,
    ACCOUNT_MULTI_ED25519,
    ACCOUNT_SINGLE_KEY,
    ACCOUNT_MULTI_KEY,
    ACCOUNT_NONE,
    ACCOUNT_ABSTRACTED,
};

enum any_key {
    KEY_ED25519,
    KEY_SECP256K1,
    KEY_SECP256R1,
    KEY_KEYLESS,
    KEY_FEDERATED_KEYLESS,
    KEY_SLH_DSA,
};

enum any_signature {
    SIGNATURE_ED25519,
    SIGNATURE_SECP256K1,
    SIGNATURE_WEBAUTHN,
    SIGNATURE_KEYLESS,
    SIGNATURE_SLH_DSA,
};

enum {
    KEY_SIZE = 32,
    SIGNATURE_SIZE = 64,
    SLH_DSA_SIGNATURE_SIZE = 7856,
    GROTH16_PROOF_SIZE = 128,
    PEPPER_SIZE = 31,
    BITMAP_SIZE = 4,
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

static void skip_any_key(ap_wire_reader *reader) {
    unsigned kind = ap_wire_variant(reader, KEY_SLH_DSA, "an unknown kind of public key");
    if (kind == KEY_FEDERATED_KEYLESS)
        bcs_read_address(&reader->in);
    skip_byte_strings(&reader->in, kind == KEY_KEYLESS || kind == KEY_FEDERATED_KEYLESS ? 2 : 1);
}

static void read_any_signature(ap_wire_reader *reader, mg_signature_scheme *scheme,
                               ap_envelope *envelope) {
    unsigned kind = ap_wire_variant(reader, SIGNATURE_SLH_DSA, "an unknown kind of signature");
    if (kind == SIGNATURE_WEBAUTHN)
        skip_passkey_signature(reader);
    else if (kind == SIGNATURE_KEYLESS)
        skip_keyless_signature(reader);
    else
        bcs_read_bytes(&reader->in);
    if (kind == SIGNATURE_KEYLESS) {
        *scheme = MG_SIGNATURE_KEYLESS;
        envelope->is_keyless = true;
    } else if (kind == SIGNATURE_SLH_DSA) {
        *scheme = MG_SIGNATURE_SLH_DSA;
        envelope->is_slh_dsa = true;
    }
}

/* Returns the bytes from which the account's authentication key derives. */
static mg_bytes read_general_keys(ap_wire_reader *reader, bool is_multi,
                                  mg_signature_scheme *scheme, ap_envelope *envelope) {
    bcs_reader *in = &reader->in;
    size_t start = in->offset;
    for (size_t left = is_multi ? bcs_read_count(in) : 1; left > 0 && !in->problem; left--)
        skip_any_key(reader);
    if (is_multi)
        bcs_read_u8(in); /* the threshold */
    mg_bytes keys = bcs_read_since(in, start);
    for (size_t left = is_multi ? bcs_read_count(in) : 1; left > 0 && !in->problem; left--)
        read_any_signature(reader, scheme, envelope);
    if (is_multi)
        bcs_read_bytes(in); /* which keys signed */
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

static mg_signature_scheme read_signer_as(ap_wire_reader *reader, uint8_t kind, ap_proof *proof,
                                          ap_envelope *envelope) {
    static const mg_signature_scheme schemes[] = {
        MG_SIGNATURE_ED25519,   MG_SIGNATURE_MULTI_ED25519, MG_SIGNATURE_SINGLE_KEY,
        MG_SIGNATURE_MULTI_KEY, MG_SIGNATURE_NONE,          MG_SIGNATURE_ABSTRACTED,
    };
    mg_signature_scheme scheme = schemes[kind];
    *proof = (ap_proof){.kind = AP_PROOF_NONE};
    if (kind == ACCOUNT_ABSTRACTED)
        read_abstraction(reader, proof);
    if (kind >= ACCOUNT_NONE)
        return scheme;
    mg_bytes preimage[] = {{0}, {&kind, 1}};
    if (kind >= ACCOUNT_SINGLE_KEY) {
        preimage[0] = read_general_keys(reader, kind == ACCOUNT_MULTI_KEY, &scheme, envelope);
    } else {
        preimage[0] = bcs_read_bytes(&reader->in);
        bcs_read_bytes(&reader->in);
    }
    proof->kind = AP_PROOF_KEY;
    if (!reader->in.problem)
        digest_sha3_256_parts(preimage, COUNT_OF(preimage), proof->authentication_key);
    return scheme;
}

static mg_signature_scheme read_signer(ap_wire_reader *reader, ap_proof *proof,
                                       ap_envelope *envelope) {
    unsigned kind = ap_wire_variant(reader, ACCOUNT_ABSTRACTED, "an unknown kind of authenticator");
    return read_signer_as(reader, (uint8_t)kind, proof, envelope);
}

static void read_secondary_signers(ap_wire_reader *reader, mg_transaction *t,
                                   ap_envelope *envelope) {
    bcs_reader *in = &reader->in;
    size_t count = bcs_read_uleb(in, bcs_left(in) / MG_ADDRESS_SIZE);
    mg_signer *signers = ap_wire_list(reader, count, sizeof *signers);
    ap_proof *proofs = ap_wire_list(reader, count, sizeof *proofs);
    for (size_t i = 0; i < count && !in->problem; i++)
        signers[i].address = bcs_read_address(in);
    if (bcs_read_count(in) != count)
        bcs_fail(in, "secondary signers and their signatures differ in number");
    for (size_t i = 0; i < count && !in->problem; i++)
        signers[i].scheme = read_signer(reader, &proofs[i], envelope);
    t->secondary_signers = signers;
    t->secondary_signer_count = count;
    envelope->secondary_signers = proofs;
}

void ap_read_authenticator(ap_wire_reader *reader, mg_transaction *t, ap_envelope *envelope) {
    unsigned kind =
        ap_wire_variant(reader, SIGNED_SINGLE_SENDER, "an unknown kind of authenticator");
    t->sender_scheme = kind <= SIGNED_MULTI_ED25519
                           ? read_signer_as(reader, (uint8_t)kind, &envelope->sender, envelope)
                           : read_signer(reader, &envelope->sender, envelope);
    if (kind == SIGNED_MULTI_AGENT || kind == SIGNED_FEE_PAYER)
        read_secondary_signers(reader, t, envelope);
    t->has_fee_payer = kind == SIGNED_FEE_PAYER;
    if (t->has_fee_payer) {
        t->fee_payer.address = bcs_read_address(&reader->in);
        t->fee_payer.scheme = read_signer(reader, &envelope->fee_payer, envelope);
    }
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
