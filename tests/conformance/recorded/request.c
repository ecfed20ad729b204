/* From a record's request back to the bytes that were signed and sent. */
#include "tests/conformance/recorded/recorded.h"

enum {
    MAX_TYPE_ARGUMENTS = 8,
    BITMAP_SIZE = 4,
};

/* The position of a "type" among `names`, which are in the order of the chain's variants. */
static uint8_t variant_of(const json_t *value, const char *const *names) {
    for (uint8_t i = 0; names[i]; i++)
        if (text_is(value, "type", names[i]))
            return i;
    FAIL("no variant for %s", text_at(value, "type"));
}

static void write_address_at(buffer *out, const json_t *value, const char *path) {
    mg_address address = address_at(value, path);
    bcs_write_address(out, &address);
}

/* --- The payload --- */

static void write_entry_function(buffer *out, mg_state *code, const json_t *call) {
    write_address_at(out, call, "function.module.address");
    bcs_write_string(out, text_at(call, "function.module.name"));
    bcs_write_string(out, text_at(call, "function.name"));
    mg_bytes tags[MAX_TYPE_ARGUMENTS] = {0};
    size_t count = json_array_size(at(call, "typeArguments"));
    require(count <= MAX_TYPE_ARGUMENTS);
    bcs_write_uleb(out, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *type = at(json_array_get(at(call, "typeArguments"), i), "struct");
        require(type && !at(type, "genericTypeParams"));
        tags[i] = type_tag_of(test_format("%s::%s::%s", text_at(type, "address"),
                                          text_at(type, "module"), text_at(type, "name")));
        buffer_add(out, tags[i].data, tags[i].size);
    }
    encode_arguments(code, call, tags, out);
}

static void write_payload(buffer *out, mg_state *code, const json_t *payload) {
    uint8_t kind = variant_of(payload, MG_LIST("TYPE_SCRIPT_PAYLOAD", "TYPE_MODULE_BUNDLE_PAYLOAD",
                                               "TYPE_ENTRY_FUNCTION_PAYLOAD"));
    buffer_byte(out, kind);
    const json_t *script = at(payload, "scriptPayload");
    if (!script) {
        write_entry_function(out, code, at(payload, "entryFunctionPayload"));
        return;
    }
    require(!at(script, "typeArguments") && !at(script, "arguments"));
    bcs_write_bytes(out, base64_at(script, "code.bytecode"));
    bcs_write_uleb(out, 0);
    bcs_write_uleb(out, 0);
}

/* --- The authenticator --- */

/* A record has keyless and passkey parts in BCS already, and the others as bare bytes. */
static void write_part(buffer *out, const json_t *part, const char *field,
                       const char *const *kinds) {
    buffer_byte(out, variant_of(part, kinds));
    mg_bytes bytes = base64_at(part, field);
    if (!text_is(part, "type", "TYPE_KEYLESS") && !text_is(part, "type", "TYPE_WEBAUTHN"))
        bcs_write_uleb(out, bytes.size);
    buffer_add(out, bytes.data, bytes.size);
}

static void write_any_key(buffer *out, const json_t *key) {
    write_part(
        out, key, "publicKey",
        MG_LIST("TYPE_ED25519", "TYPE_SECP256K1_ECDSA", "TYPE_SECP256R1_ECDSA", "TYPE_KEYLESS"));
}

static void write_any_signature(buffer *out, const json_t *signature) {
    write_part(out, signature, "signature",
               MG_LIST("TYPE_ED25519", "TYPE_SECP256K1_ECDSA", "TYPE_WEBAUTHN", "TYPE_KEYLESS"));
}

static void mark_signer(uint8_t bitmap[BITMAP_SIZE], uint64_t index) {
    require(index / 8 < BITMAP_SIZE);
    bitmap[index / 8] |= 0x80 >> index % 8;
}

static void write_multi_key(buffer *out, const json_t *proof, size_t bitmap_size) {
    const json_t *keys = at(proof, "publicKeys");
    const json_t *signatures = at(proof, "signatures");
    uint8_t bitmap[BITMAP_SIZE] = {0};
    bcs_write_uleb(out, json_array_size(keys));
    for (size_t i = 0; i < json_array_size(keys); i++)
        write_any_key(out, json_array_get(keys, i));
    buffer_byte(out, (uint8_t)number_at(proof, "signaturesRequired"));
    bcs_write_uleb(out, json_array_size(signatures));
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        write_any_signature(out, at(json_array_get(signatures, i), "signature"));
        mark_signer(bitmap, number_at(json_array_get(signatures, i), "index"));
    }
    bcs_write_bytes(out, (mg_bytes){bitmap, bitmap_size});
}

static void write_joined(buffer *out, json_t *parts, mg_bytes tail) {
    buffer joined = {0};
    for (size_t i = 0; i < json_array_size(parts); i++) {
        json_t *holder = json_pack("{sO}", "part", json_array_get(parts, i));
        mg_bytes part = base64_at(holder, "part");
        buffer_add(&joined, part.data, part.size);
        json_decref(holder);
    }
    buffer_add(&joined, tail.data, tail.size);
    bcs_write_bytes(out, keep_buffer(&joined));
}

static void write_multi_ed25519(buffer *out, const json_t *proof) {
    const json_t *indices = at(proof, "publicKeyIndices");
    uint8_t threshold = (uint8_t)number_at(proof, "threshold");
    uint8_t bitmap[BITMAP_SIZE] = {0};
    for (size_t i = 0; i < json_array_size(indices); i++)
        mark_signer(bitmap, (uint64_t)json_integer_value(json_array_get(indices, i)));
    write_joined(out, at(proof, "publicKeys"), (mg_bytes){&threshold, 1});
    write_joined(out, at(proof, "signatures"), (mg_bytes){bitmap, sizeof bitmap});
}

static void write_signer(buffer *out, const json_t *signer, size_t bitmap_size) {
    buffer_byte(out, variant_of(signer, MG_LIST("TYPE_ED25519", "TYPE_MULTI_ED25519",
                                                "TYPE_SINGLE_KEY", "TYPE_MULTI_KEY")));
    if (at(signer, "ed25519")) {
        bcs_write_bytes(out, base64_at(signer, "ed25519.publicKey"));
        bcs_write_bytes(out, base64_at(signer, "ed25519.signature"));
    } else if (at(signer, "multiEd25519")) {
        write_multi_ed25519(out, at(signer, "multiEd25519"));
    } else if (at(signer, "singleKeySignature")) {
        write_any_key(out, at(signer, "singleKeySignature.publicKey"));
        write_any_signature(out, at(signer, "singleKeySignature.signature"));
    } else {
        write_multi_key(out, at(signer, "multiKeySignature"), bitmap_size);
    }
}

static void write_authenticator(buffer *out, const json_t *signature, size_t bitmap_size) {
    uint8_t kind =
        variant_of(signature, MG_LIST("TYPE_ED25519", "TYPE_MULTI_ED25519", "TYPE_MULTI_AGENT",
                                      "TYPE_FEE_PAYER", "TYPE_SINGLE_SENDER"));
    const json_t *sponsored = at(signature, "feePayer");
    if (sponsored) {
        require(!at(sponsored, "secondarySigners"));
        buffer_byte(out, kind);
        write_signer(out, at(sponsored, "sender"), bitmap_size);
        bcs_write_uleb(out, 0);
        bcs_write_uleb(out, 0);
        write_address_at(out, sponsored, "feePayerAddress");
        write_signer(out, at(sponsored, "feePayerSigner"), bitmap_size);
    } else if (at(signature, "singleSender")) {
        buffer_byte(out, kind);
        write_signer(out, at(signature, "singleSender.sender"), bitmap_size);
    } else {
        write_signer(out, signature, bitmap_size);
    }
}

/* --- The whole --- */

static mg_transaction *decode_if_recorded(const record *source, mg_bytes bytes) {
    mg_error error;
    mg_transaction_digest digest;
    mg_transaction *transaction = mg_transaction_decode(bytes, NULL, &error);
    assert_ok(transaction && mg_transaction_measure(transaction, &digest, &error), error);
    if (bytes_equal((mg_bytes){digest.hash, MG_HASH_SIZE}, base64_at(source->root, "info.hash")))
        return transaction;
    mg_transaction_free(transaction);
    return NULL;
}

/* A record omits the chain id and the width of a bitmap of signers. The hash settles both. */
mg_transaction *request_rebuild(const record *source, mg_state *code) {
    const json_t *request = source->request;
    buffer out = {0};
    write_address_at(&out, request, "sender");
    bcs_write_u64(&out, number_at(request, "sequenceNumber"));
    write_payload(&out, code, at(request, "payload"));
    bcs_write_u64(&out, number_at(request, "maxGasAmount"));
    bcs_write_u64(&out, number_at(request, "gasUnitPrice"));
    bcs_write_u64(&out, number_at(request, "expirationTimestampSecs.seconds"));
    size_t known = out.size;
    mg_transaction *transaction = NULL;
    for (unsigned chain_id = 1; chain_id <= UINT8_MAX && !transaction; chain_id++) {
        for (size_t width = 1; width <= BITMAP_SIZE && !transaction; width++) {
            out.size = known;
            buffer_byte(&out, (uint8_t)chain_id);
            write_authenticator(&out, at(request, "signature"), width);
            transaction = decode_if_recorded(source, buffer_bytes(&out));
        }
    }
    buffer_free(&out);
    if (!transaction)
        FAIL("%s: the rebuilt transaction does not have the recorded hash", source->name);
    return transaction;
}
