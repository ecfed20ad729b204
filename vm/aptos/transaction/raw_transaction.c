/* A RawTransaction in BCS: the sender, the payload in each of its versions, and the parameters. */
#include "vm/aptos/transaction/wire.h"

#include "vm/aptos/transaction/builder.h"
#include "vm/move/tag.h"

enum payload_variant {
    PAYLOAD_SCRIPT,
    PAYLOAD_MODULE_BUNDLE,
    PAYLOAD_ENTRY_FUNCTION,
    PAYLOAD_MULTISIG,
    PAYLOAD_VERSIONED,
    PAYLOAD_ENCRYPTED,
};

/* The variants of a versioned payload's executable, and of a multisig account's payload. */
static const mg_payload_kind executable_kinds[] = {MG_PAYLOAD_SCRIPT, MG_PAYLOAD_ENTRY_FUNCTION,
                                                   MG_PAYLOAD_EMPTY};
static const mg_payload_kind multisig_kinds[] = {MG_PAYLOAD_ENTRY_FUNCTION, MG_PAYLOAD_SCRIPT};

/* A script's arguments carry their type. These are the variants, in order. */
static const struct {
    const char *type;
    uint8_t size; /* 0: a length comes first */
} script_types[] = {
    {"u8", 1},  {"u64", 8}, {"u128", 16}, {"address", 32}, {"vector<u8>", 0}, {"bool", 1},
    {"u16", 2}, {"u32", 4}, {"u256", 32}, {NULL, 0},       {"i8", 1},         {"i16", 2},
    {"i32", 4}, {"i64", 8}, {"i128", 16}, {"i256", 32},
};

enum {
    SCRIPT_BYTES = 4,
    SCRIPT_BOOL = 5,
    SCRIPT_SERIALIZED = 9,
    /* The chain bills an encrypted transaction as it was submitted, with its payload sealed only.
     * A transfer on devnet in March 2026 had 965 bytes once executed; less its open payload (100),
     * its nonce (8) and its proof of decryption (49), that leaves these figures. */
    SEAL_GROWTH = 24,
    ENCRYPTION_OVERHEAD = 514,
};

/* --- Reading --- */

static const char *read_name(ap_wire_reader *reader) {
    mg_bytes name = tag_read_identifier(&reader->in);
    char *text = ap_wire_list(reader, name.size + 1, 1);
    if (text && name.size > 0)
        memcpy(text, name.data, name.size);
    return text ? text : "";
}

static mg_argument read_script_argument(ap_wire_reader *reader) {
    bcs_reader *in = &reader->in;
    unsigned variant =
        ap_wire_variant(reader, COUNT_OF(script_types) - 1, "an unknown kind of script argument");
    if (variant == SCRIPT_SERIALIZED)
        return (mg_argument){.value = bcs_read_bytes(in)};
    size_t start = in->offset;
    if (variant == SCRIPT_BYTES)
        bcs_read_bytes(in);
    else if (variant == SCRIPT_BOOL)
        bcs_read_bool(in);
    else
        bcs_read_raw(in, script_types[variant].size);
    return (mg_argument){.value = {in->input.data + start, in->offset - start},
                         .type = script_types[variant].type};
}

static void read_call(ap_wire_reader *reader, mg_payload_kind kind, mg_transaction *t) {
    bcs_reader *in = &reader->in;
    t->kind = kind;
    t->module = t->function = "";
    t->script = (mg_bytes){0};
    t->type_argument_count = t->argument_count = 0;
    if (kind == MG_PAYLOAD_EMPTY)
        return;
    if (kind == MG_PAYLOAD_SCRIPT) {
        t->script = bcs_read_bytes(in);
    } else {
        t->module_address = bcs_read_address(in);
        t->module = read_name(reader);
        t->function = read_name(reader);
    }
    size_t count = bcs_read_count(in);
    mg_bytes *types = ap_wire_list(reader, count, sizeof *types);
    for (; t->type_argument_count < count && !in->problem; t->type_argument_count++)
        types[t->type_argument_count] = tag_read(in, TAG_CHAIN_NESTING);
    t->type_arguments = types;

    count = bcs_read_count(in);
    mg_argument *arguments = ap_wire_list(reader, count, sizeof *arguments);
    for (; t->argument_count < count && !in->problem; t->argument_count++)
        arguments[t->argument_count] = kind == MG_PAYLOAD_SCRIPT
                                           ? read_script_argument(reader)
                                           : (mg_argument){.value = bcs_read_bytes(in)};
    t->arguments = arguments;
}

static void read_multisig_call(ap_wire_reader *reader, mg_transaction *t) {
    unsigned variant = ap_wire_variant(reader, COUNT_OF(multisig_kinds) - 1,
                                       "an unknown kind of multisig payload");
    read_call(reader, multisig_kinds[variant], t);
}

static void read_versioned(ap_wire_reader *reader, mg_transaction *t, ap_envelope *envelope) {
    bcs_reader *in = &reader->in;
    ap_wire_variant(reader, 0, "an unknown version of the payload");
    unsigned variant =
        ap_wire_variant(reader, COUNT_OF(executable_kinds) - 1, "an unknown kind of executable");
    read_call(reader, executable_kinds[variant], t);
    bool may_ask_limits = ap_wire_variant(reader, 1, "a newer extra configuration") == 1;
    t->is_multisig = bcs_read_bool(in);
    if (t->is_multisig)
        t->multisig_address = bcs_read_address(in);
    t->is_orderless = bcs_read_bool(in);
    if (t->is_orderless)
        t->nonce = bcs_read_u64(in);
    if (may_ask_limits && bcs_read_bool(in))
        ap_read_limits_request(reader, envelope);
}

static void read_payload(ap_wire_reader *reader, mg_transaction *t, ap_envelope *envelope) {
    unsigned variant = ap_wire_variant(reader, PAYLOAD_ENCRYPTED, "an unknown kind of payload");
    if (variant == PAYLOAD_SCRIPT || variant == PAYLOAD_ENTRY_FUNCTION) {
        read_call(reader, variant == PAYLOAD_SCRIPT ? MG_PAYLOAD_SCRIPT : MG_PAYLOAD_ENTRY_FUNCTION,
                  t);
    } else if (variant == PAYLOAD_MULTISIG) {
        t->is_multisig = true;
        t->multisig_address = bcs_read_address(&reader->in);
        if (bcs_read_bool(&reader->in))
            read_multisig_call(reader, t);
        else
            read_call(reader, MG_PAYLOAD_EMPTY, t);
    } else if (variant == PAYLOAD_VERSIONED) {
        envelope->is_versioned_payload = true;
        read_versioned(reader, t, envelope);
    } else {
        reader->cause = MG_ERROR_UNSUPPORTED;
        bcs_fail(&reader->in, variant == PAYLOAD_ENCRYPTED ? "an encrypted payload"
                                                           : "a retired module bundle payload");
    }
}

void ap_read_raw_transaction(ap_wire_reader *reader, mg_transaction *t, ap_envelope *envelope) {
    bcs_reader *in = &reader->in;
    t->sender = bcs_read_address(in);
    t->sequence_number = bcs_read_u64(in);
    read_payload(reader, t, envelope);
    t->max_gas = bcs_read_u64(in);
    t->gas_unit_price = bcs_read_u64(in);
    t->expiration = bcs_read_u64(in);
    t->chain_id = bcs_read_u8(in);
    t->has_sequence_number = t->has_gas_unit_price = true;
}

bool ap_read_multisig_payload(mg_bytes bytes, arena *pool, mg_transaction *transaction,
                              mg_error *error) {
    ap_wire_reader reader = {.in = bcs_open(bytes), .pool = pool};
    read_multisig_call(&reader, transaction);
    if (reader.cause == MG_ERROR_MEMORY)
        return error_memory(error);
    return bcs_finish(&reader.in, error);
}

/* --- Writing --- */

static unsigned script_variant(const mg_argument *argument) {
    if (!argument->type)
        return SCRIPT_SERIALIZED;
    bcs_reader in = bcs_open(argument->value);
    bcs_read_bytes(&in);
    bool is_byte_string = bcs_finish(&in, NULL);
    if (strcmp(argument->type, "string") == 0 || strcmp(argument->type, "raw") == 0)
        return is_byte_string ? SCRIPT_BYTES : SCRIPT_SERIALIZED;
    for (unsigned i = 0; i < COUNT_OF(script_types); i++)
        if (script_types[i].type && strcmp(script_types[i].type, argument->type) == 0 &&
            (i == SCRIPT_BYTES ? is_byte_string : argument->value.size == script_types[i].size))
            return i;
    return SCRIPT_SERIALIZED;
}

bool ap_is_serialized_script_argument(const mg_argument *argument) {
    return script_variant(argument) == SCRIPT_SERIALIZED;
}

static void write_call(buffer *out, const mg_transaction *t) {
    if (t->kind == MG_PAYLOAD_EMPTY)
        return;
    if (t->kind == MG_PAYLOAD_SCRIPT) {
        bcs_write_bytes(out, t->script);
    } else {
        bcs_write_address(out, &t->module_address);
        bcs_write_string(out, t->module);
        bcs_write_string(out, t->function);
    }
    bcs_write_uleb(out, t->type_argument_count);
    for (size_t i = 0; i < t->type_argument_count; i++)
        buffer_add(out, t->type_arguments[i].data, t->type_arguments[i].size);
    bcs_write_uleb(out, t->argument_count);
    for (size_t i = 0; i < t->argument_count; i++) {
        const mg_argument *argument = &t->arguments[i];
        unsigned variant = SCRIPT_SERIALIZED;
        if (t->kind == MG_PAYLOAD_SCRIPT) {
            variant = script_variant(argument);
            buffer_byte(out, (uint8_t)variant);
        }
        if (variant == SCRIPT_SERIALIZED)
            bcs_write_uleb(out, argument->value.size);
        buffer_add(out, argument->value.data, argument->value.size);
    }
}

void ap_write_multisig_payload(buffer *out, const mg_transaction *transaction) {
    if (transaction->kind != MG_PAYLOAD_EMPTY)
        buffer_byte(out, transaction->kind == multisig_kinds[0] ? 0 : 1);
    write_call(out, transaction);
}

static void write_executable_and_extras(buffer *out, const mg_transaction *t) {
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(executable_kinds); i++)
        if (executable_kinds[i] == t->kind)
            buffer_byte(out, (uint8_t)i);
    write_call(out, t);
    size_t sealed_size = out->size - start + SEAL_GROWTH;
    mg_bytes limits = ap_limits_request_of(t);
    buffer_byte(out, limits.size > 0); /* the version of the extra configuration */
    buffer_byte(out, t->is_multisig);
    if (t->is_multisig)
        bcs_write_address(out, &t->multisig_address);
    buffer_byte(out, t->is_orderless);
    if (t->is_orderless)
        bcs_write_u64(out, t->nonce);
    if (limits.size > 0) {
        buffer_byte(out, true);
        buffer_add(out, limits.data, limits.size);
    }
    if (t->is_encrypted) {
        bcs_write_uleb(out, sealed_size);
        /* The open payload above stands for the sealed one. */
        ap_write_zeros(out, SEAL_GROWTH + ENCRYPTION_OVERHEAD);
    }
}

bool ap_has_versioned_payload(const mg_transaction *t) {
    return t->is_orderless || t->is_encrypted || ap_limits_request_of(t).size > 0 ||
           (t->memory && t->memory->is_versioned_payload) ||
           (t->kind == MG_PAYLOAD_EMPTY && !t->is_multisig);
}

static void write_payload(buffer *out, const mg_transaction *t) {
    if (ap_has_versioned_payload(t)) {
        buffer_byte(out, t->is_encrypted ? PAYLOAD_ENCRYPTED : PAYLOAD_VERSIONED);
        buffer_byte(out, 0);
        write_executable_and_extras(out, t);
    } else if (t->is_multisig) {
        buffer_byte(out, PAYLOAD_MULTISIG);
        bcs_write_address(out, &t->multisig_address);
        buffer_byte(out, t->kind != MG_PAYLOAD_EMPTY);
        ap_write_multisig_payload(out, t);
    } else {
        buffer_byte(out, t->kind == MG_PAYLOAD_SCRIPT ? PAYLOAD_SCRIPT : PAYLOAD_ENTRY_FUNCTION);
        write_call(out, t);
    }
}

void ap_write_raw_transaction(buffer *out, const mg_transaction *t) {
    bcs_write_address(out, &t->sender);
    bcs_write_u64(out, t->is_orderless ? UINT64_MAX : t->sequence_number);
    write_payload(out, t);
    bcs_write_u64(out, t->max_gas);
    bcs_write_u64(out, t->gas_unit_price);
    bcs_write_u64(out, t->expiration);
    buffer_byte(out, t->chain_id);
}
