/* An authenticator in the JSON of a fullnode's REST API, where it is a transaction's "signature".
 */
#include "vm/aptos/transaction/authenticator.h"

#include "base/hex.h"
#include "base/json.h"
#include "base/json_write.h"

#include <movegas/signatures.h>

#include <limits.h>

/* Each list is in the order of its enum, and ends with NULL. */
static const char *const TRANSACTION_TYPES[] = {"ed25519_signature",     "multi_ed25519_signature",
                                                "multi_agent_signature", "fee_payer_signature",
                                                "single_sender",         NULL};
static const char *const ACCOUNT_TYPES[] = {"ed25519_signature",
                                            "multi_ed25519_signature",
                                            "single_key_signature",
                                            "multi_key_signature",
                                            "no_account_signature",
                                            "abstract_signature",
                                            NULL};
static const char *const KEY_TYPES[] = {"ed25519", "secp256k1_ecdsa",   "secp256r1_ecdsa",
                                        "keyless", "federated_keyless", "slh_dsa_sha2_128s",
                                        NULL};
static const char *const SIGNATURE_TYPES[] = {"ed25519", "secp256k1_ecdsa",   "web_authn",
                                              "keyless", "slh_dsa_sha2_128s", NULL};

/* --- To JSON --- */

static json_t *buffer_to_json(buffer *text) {
    const char *string = buffer_string(text);
    json_t *value = text->failed ? NULL : json_text(string);
    buffer_free(text);
    return value;
}

static json_t *short_address(const mg_address *address) {
    buffer text = {0};
    address_write_short(&text, address);
    return buffer_to_json(&text);
}

/* Without `types` it is bare hex, as in the two oldest schemes. */
static json_t *credential_json(const ap_credential *credential, const char *const *types) {
    json_t *value = json_hex(credential->value);
    return types ? json_with(json_with(json_object(), "value", value), "type",
                             json_string(types[credential->kind]))
                 : value;
}

static json_t *credentials_json(const ap_credential *list, size_t count, const char *const *types) {
    json_t *out = json_array();
    for (size_t i = 0; i < count; i++)
        out = json_append(out, credential_json(&list[i], types));
    return out;
}

static json_t *indexed_signatures(const ap_signer *signer) {
    json_t *out = json_array();
    size_t key = ap_next_signing_key(signer, 0);
    for (size_t i = 0; i < signer->signature_count && key != SIZE_MAX; i++) {
        json_t *item = json_with(json_object(), "index", json_amount(key));
        out = json_append(out, json_with(item, "signature",
                                         credential_json(&signer->signatures[i], SIGNATURE_TYPES)));
        key = ap_next_signing_key(signer, key + 1);
    }
    return out;
}

static json_t *function_name(mg_bytes function_info) {
    bcs_reader in = bcs_open(function_info);
    mg_address address = bcs_read_address(&in);
    buffer text = {0};
    address_write(&text, &address);
    for (int part = 0; part < 2; part++) {
        mg_bytes name = bcs_read_bytes(&in);
        buffer_text(&text, "::");
        buffer_add(&text, name.data, name.size);
    }
    return buffer_to_json(&text);
}

static json_t *signer_json(const ap_signer *s) {
    json_t *out = json_object();
    bool is_general = s->kind == ACCOUNT_SINGLE_KEY || s->kind == ACCOUNT_MULTI_KEY;
    const char *const *key_types = is_general ? KEY_TYPES : NULL;
    switch (s->kind) {
    case ACCOUNT_ED25519:
    case ACCOUNT_SINGLE_KEY:
        out = json_with(out, "public_key", credential_json(s->keys, key_types));
        out = json_with(out, "signature",
                        credential_json(s->signatures, is_general ? SIGNATURE_TYPES : NULL));
        break;
    case ACCOUNT_MULTI_ED25519:
        out = json_with(out, "public_keys", credentials_json(s->keys, s->key_count, NULL));
        out =
            json_with(out, "signatures", credentials_json(s->signatures, s->signature_count, NULL));
        out = json_with(out, "threshold", json_amount(s->threshold));
        out = json_with(out, "bitmap", json_hex(s->bitmap));
        break;
    case ACCOUNT_MULTI_KEY:
        out = json_with(out, "public_keys", credentials_json(s->keys, s->key_count, key_types));
        out = json_with(out, "signatures", indexed_signatures(s));
        out = json_with(out, "signatures_required", json_amount(s->threshold));
        break;
    case ACCOUNT_ABSTRACTED:
        out = json_with(out, "function_info", function_name(s->proof.function_info));
        out = json_with(out, "auth_data", json_hex(s->proof.auth_data));
        break;
    default:
        break;
    }
    return json_with(out, "type", json_string(ACCOUNT_TYPES[s->kind]));
}

static json_t *signers_json(const ap_authenticator *parts) {
    json_t *addresses = json_array();
    json_t *signers = json_array();
    for (size_t i = 1; i <= parts->secondary_count; i++) {
        addresses = json_append(addresses, short_address(&parts->signers[i].address));
        signers = json_append(signers, signer_json(&parts->signers[i]));
    }
    json_t *out = json_with(json_object(), "sender", signer_json(parts->signers));
    out = json_with(out, "secondary_signer_addresses", addresses);
    out = json_with(out, "secondary_signers", signers);
    if (parts->kind != SIGNED_FEE_PAYER)
        return out;
    const ap_signer *payer = &parts->signers[parts->signer_count - 1];
    out = json_with(out, "fee_payer_address", short_address(&payer->address));
    return json_with(out, "fee_payer_signer", signer_json(payer));
}

static bool has_several_signers(unsigned kind) {
    return kind == SIGNED_MULTI_AGENT || kind == SIGNED_FEE_PAYER;
}

char *mg_transaction_signature_json(const mg_transaction *transaction, mg_error *error) {
    arena pool = {0};
    buffer text = {0};
    ap_authenticator parts;
    mg_bytes raw;
    if (ap_split_transaction(transaction, &pool, &raw, &parts, error)) {
        json_t *out =
            has_several_signers(parts.kind) ? signers_json(&parts) : signer_json(parts.signers);
        /* For a single sender this replaces the account's own type, as it does on a fullnode. */
        out = json_with(out, "type", json_string(TRANSACTION_TYPES[parts.kind]));
        json_to_buffer(&text, out, JSON_COMPACT);
        buffer_string(&text);
        if (!buffer_check(&text, error))
            buffer_free(&text);
    }
    arena_free(&pool);
    return (char *)text.data;
}

/* --- From JSON. After the first fault `problem` names the member, and the output is of no use. ---
 */

typedef struct encoder {
    buffer out;
    const char *problem;
} encoder;

static void fault(encoder *self, const char *member) {
    if (!self->problem)
        self->problem = member;
}

static const char *text_of(encoder *self, const json_t *value, const char *member) {
    const char *text = json_string_value(value);
    if (text && strlen(text) == json_string_length(value))
        return text;
    fault(self, member);
    return "";
}

static const json_t *list_in(encoder *self, const json_t *object, const char *member) {
    const json_t *list = json_object_get(object, member);
    if (!json_is_array(list))
        fault(self, member);
    return list;
}

static uint8_t byte_in(encoder *self, const json_t *object, const char *member) {
    uint64_t number = 0;
    if (!json_read_u64(json_object_get(object, member), &number) || number > UINT8_MAX)
        fault(self, member);
    return (uint8_t)number;
}

static uint8_t type_of(encoder *self, const json_t *object, const char *const *types) {
    const char *type = text_of(self, json_object_get(object, "type"), "type");
    for (uint8_t i = 0; types[i]; i++)
        if (strcmp(type, types[i]) == 0)
            return i;
    fault(self, "type");
    return 0;
}

/* Appends the bytes, of which there must be `size` unless that is 0. */
static void add_hex(encoder *self, const json_t *value, const char *member, size_t size) {
    size_t start = self->out.size;
    if (!hex_read(text_of(self, value, member), &self->out, NULL) ||
        (size && self->out.size - start != size))
        fault(self, member);
}

static void add_counted_hex(encoder *self, const json_t *value, const char *member, size_t size) {
    encoder bytes = {0};
    add_hex(&bytes, value, member, size);
    bcs_write_bytes(&self->out, buffer_bytes(&bytes.out));
    if (bytes.problem)
        fault(self, bytes.problem);
    buffer_free(&bytes.out);
}

static void add_address(encoder *self, const char *text, const char *member) {
    mg_address address = {{0}};
    if (!mg_address_parse(text, &address, NULL))
        fault(self, member);
    bcs_write_address(&self->out, &address);
}

static void add_credential(encoder *self, const json_t *object, bool is_key) {
    uint8_t kind = type_of(self, object, is_key ? KEY_TYPES : SIGNATURE_TYPES);
    const json_t *value = json_object_get(object, "value");
    buffer_byte(&self->out, kind);
    if (is_key ? ap_key_is_struct(kind) : ap_signature_is_struct(kind))
        add_hex(self, value, "value", 0);
    else
        add_counted_hex(self, value, "value", 0);
}

static void add_multi_ed25519(encoder *self, const json_t *object) {
    const json_t *keys = list_in(self, object, "public_keys");
    bcs_write_uleb(&self->out, json_array_size(keys) * KEY_SIZE + 1);
    for (size_t i = 0; i < json_array_size(keys); i++)
        add_hex(self, json_array_get(keys, i), "public_keys", KEY_SIZE);
    buffer_byte(&self->out, byte_in(self, object, "threshold"));
    const json_t *signatures = list_in(self, object, "signatures");
    bcs_write_uleb(&self->out, json_array_size(signatures) * SIGNATURE_SIZE + BITMAP_SIZE);
    for (size_t i = 0; i < json_array_size(signatures); i++)
        add_hex(self, json_array_get(signatures, i), "signatures", SIGNATURE_SIZE);
    add_hex(self, json_object_get(object, "bitmap"), "bitmap", BITMAP_SIZE);
}

static void add_multi_key(encoder *self, const json_t *object) {
    const json_t *keys = list_in(self, object, "public_keys");
    bcs_write_uleb(&self->out, json_array_size(keys));
    for (size_t i = 0; i < json_array_size(keys); i++)
        add_credential(self, json_array_get(keys, i), true);
    buffer_byte(&self->out, byte_in(self, object, "signatures_required"));

    const json_t *signatures = list_in(self, object, "signatures");
    uint8_t bitmap[(UINT8_MAX + 1) / CHAR_BIT] = {0};
    size_t size = (json_array_size(keys) + CHAR_BIT - 1) / CHAR_BIT;
    bcs_write_uleb(&self->out, json_array_size(signatures));
    for (size_t i = 0; i < json_array_size(signatures); i++) {
        const json_t *item = json_array_get(signatures, i);
        uint8_t index = byte_in(self, item, "index");
        if (index >= json_array_size(keys))
            fault(self, "index");
        bitmap[index / CHAR_BIT] |= (uint8_t)(0x80 >> index % CHAR_BIT);
        add_credential(self, json_object_get(item, "signature"), false);
    }
    bcs_write_bytes(&self->out, (mg_bytes){bitmap, size < sizeof bitmap ? size : sizeof bitmap});
}

static void add_abstraction(encoder *self, const json_t *object) {
    const char *name = text_of(self, json_object_get(object, "function_info"), "function_info");
    const char *module = strstr(name, "::");
    const char *function = module ? strstr(module + 2, "::") : NULL;
    if (!function || module - name >= MG_ADDRESS_TEXT_SIZE) {
        fault(self, "function_info");
        return;
    }
    char address[MG_ADDRESS_TEXT_SIZE] = "";
    memcpy(address, name, (size_t)(module - name));
    add_address(self, address, "function_info");
    bcs_write_bytes(&self->out,
                    (mg_bytes){(const uint8_t *)module + 2, (size_t)(function - module - 2)});
    bcs_write_string(&self->out, function + 2);
    add_hex(self, json_object_get(object, "auth_data"), "auth_data", 0);
}

static void add_signer_as(encoder *self, const json_t *object, uint8_t kind) {
    const json_t *key = json_object_get(object, "public_key");
    const json_t *signature = json_object_get(object, "signature");
    buffer_byte(&self->out, kind);
    if (kind == ACCOUNT_ED25519) {
        add_counted_hex(self, key, "public_key", KEY_SIZE);
        add_counted_hex(self, signature, "signature", SIGNATURE_SIZE);
    } else if (kind == ACCOUNT_SINGLE_KEY) {
        add_credential(self, key, true);
        add_credential(self, signature, false);
    } else if (kind == ACCOUNT_MULTI_ED25519) {
        add_multi_ed25519(self, object);
    } else if (kind == ACCOUNT_MULTI_KEY) {
        add_multi_key(self, object);
    } else if (kind == ACCOUNT_ABSTRACTED) {
        add_abstraction(self, object);
    }
}

static void add_signer(encoder *self, const json_t *object) {
    add_signer_as(self, object, type_of(self, object, ACCOUNT_TYPES));
}

/* A single sender's own type is lost in JSON, so its members have to tell. */
static uint8_t kind_of_single_sender(const json_t *object) {
    const json_t *key = json_object_get(object, "public_key");
    if (key)
        return json_is_object(key) ? ACCOUNT_SINGLE_KEY : ACCOUNT_ED25519;
    if (json_object_get(object, "public_keys"))
        return json_object_get(object, "bitmap") ? ACCOUNT_MULTI_ED25519 : ACCOUNT_MULTI_KEY;
    return json_object_get(object, "function_info") ? ACCOUNT_ABSTRACTED : ACCOUNT_NONE;
}

static void add_several_signers(encoder *self, const json_t *object, bool has_fee_payer) {
    static const char addresses_name[] = "secondary_signer_addresses";
    add_signer(self, json_object_get(object, "sender"));
    const json_t *addresses = list_in(self, object, addresses_name);
    bcs_write_uleb(&self->out, json_array_size(addresses));
    for (size_t i = 0; i < json_array_size(addresses); i++)
        add_address(self, text_of(self, json_array_get(addresses, i), addresses_name),
                    addresses_name);
    const json_t *signers = list_in(self, object, "secondary_signers");
    bcs_write_uleb(&self->out, json_array_size(signers));
    for (size_t i = 0; i < json_array_size(signers); i++)
        add_signer(self, json_array_get(signers, i));
    if (!has_fee_payer)
        return;
    const json_t *payer = json_object_get(object, "fee_payer_address");
    add_address(self, text_of(self, payer, "fee_payer_address"), "fee_payer_address");
    add_signer(self, json_object_get(object, "fee_payer_signer"));
}

static void add_authenticator(encoder *self, const json_t *object) {
    const char *type = json_string_value(json_object_get(object, "type"));
    bool has_none = type && strcmp(type, ACCOUNT_TYPES[ACCOUNT_NONE]) == 0;
    uint8_t kind = has_none ? SIGNED_SINGLE_SENDER : type_of(self, object, TRANSACTION_TYPES);
    if (kind <= SIGNED_MULTI_ED25519) {
        add_signer_as(self, object, kind);
        return;
    }
    buffer_byte(&self->out, kind);
    if (has_several_signers(kind))
        add_several_signers(self, object, kind == SIGNED_FEE_PAYER);
    else
        add_signer_as(self, object, has_none ? ACCOUNT_NONE : kind_of_single_sender(object));
}

mg_transaction *mg_transaction_with_signature(const mg_transaction *transaction,
                                              const char *signature, mg_error *error) {
    arena pool = {0};
    encoder self = {0};
    mg_bytes raw;
    mg_transaction *made = NULL;
    json_t *object = json_parse(text_bytes(signature), error);
    if (object && ap_split_transaction(transaction, &pool, &raw, NULL, error)) {
        buffer_add(&self.out, raw.data, raw.size);
        add_authenticator(&self, object);
        if (self.problem)
            error_fill(error, MG_ERROR_FORMAT, "the signature's \"%s\" is missing or malformed",
                       self.problem);
        else if (buffer_check(&self.out, error))
            made = mg_transaction_decode(buffer_bytes(&self.out), NULL, error);
    }
    json_decref(object);
    buffer_free(&self.out);
    arena_free(&pool);
    return made;
}
