/* 0x1::transaction_context */
#include "base/digest.h"
#include "base/hex.h"
#include "vm/aptos/natives/support.h"
#include "vm/state/key.h"

enum {
    NOT_AVAILABLE = AP_INVALID_STATE(1),
    COUNTER_OVERFLOW = AP_INVALID_STATE(2),
    UNIQUE_ADDRESS_SCHEME = 251,
};

#define ENTRY_PAYLOAD "{address, " AP_STRING ", " AP_STRING ", [" AP_STRING "], [[u8]]}"

/* The fields of that struct. */
enum {
    ENTRY_ADDRESS,
    ENTRY_MODULE,
    ENTRY_FUNCTION,
    ENTRY_TYPE_ARGUMENTS,
    ENTRY_ARGUMENTS,
};

/* Where the parts of the monotonic counter start. Its lowest bits count its uses in the stage. */
enum {
    COUNTER_SESSION_BIT = 16,
    COUNTER_INDEX_BIT = 24,
    COUNTER_TIME_BIT = 56,
};

/* Under the Aptos CLI's test runner it is the one byte 1. */
static mg_bytes session_hash(const mv_call *call) {
    if (ap_context_of(call)->testing)
        return text_bytes("\1");
    return (mg_bytes){ap_session_hash(ap_context_of(call)), DIGEST_SIZE};
}

static const ap_user_transaction *user_of(const mv_call *call) {
    const ap_user_transaction *user = ap_context_of(call)->user;
    if (!user)
        mv_abort(call->vm, NOT_AVAILABLE);
    return user;
}

static void get_txn_hash(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_GET_TXN_HASH_BASE);
    mv_return_bytes(call, 0, session_hash(call));
}

static void get_script_hash(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_GET_SCRIPT_HASH_BASE);
    mv_return_bytes(call, 0, ap_context_of(call)->script_hash);
}

static void generate_unique_address(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_GENERATE_UNIQUE_ADDRESS_BASE);
    uint64_t count = ++ap_state(call)->unique_address_count;
    *(mg_address *)mv_result(call, 0) =
        address_derive(session_hash(call), (mg_bytes){(const uint8_t *)&count, sizeof count},
                       UNIQUE_ADDRESS_SCHEME);
}

static void local_counter(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_MONOTONICALLY_INCREASING_COUNTER_BASE);
    ap_natives *state = ap_state(call);
    if (state->monotonic_count == UINT16_MAX)
        mv_abort(call->vm, COUNTER_OVERFLOW);
    *(mv_u128 *)mv_result(call, 0) = ++state->monotonic_count;
}

static void monotonic_counter(mv_call *call) {
    local_counter(call);
    ap_context *context = ap_context_of(call);
    const ap_user_transaction *user = user_of(call);
    if (!user->has_index)
        ap_assume(context, "the monotonic counter takes the transaction to be first in its block");
    mv_u128 timestamp = mv_arg_u64(call, 0);
    mv_u128 stage = context->session_counter;
    mv_u128 index = user->has_index ? user->index : 0;
    *(mv_u128 *)mv_result(call, 0) |=
        timestamp << COUNTER_TIME_BIT | index << COUNTER_INDEX_BIT | stage << COUNTER_SESSION_BIT;
}

static void sender(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_SENDER_BASE);
    ap_return_address(call, &user_of(call)->sender);
}

static void secondary_signers(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_SECONDARY_SIGNERS_BASE);
    const ap_user_transaction *user = user_of(call);
    size_t count = user->secondary_signer_count;
    AP_CHARGE_EACH(call, TRANSACTION_CONTEXT_SECONDARY_SIGNERS_PER_SIGNER, count);
    if (count > 0)
        memcpy(mv_extend(call->vm, mv_result_type(call, 0)->element, mv_result(call, 0), count),
               user->secondary_signers, count * sizeof(mg_address));
}

static void gas_payer(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_FEE_PAYER_BASE);
    ap_return_address(call, &user_of(call)->gas_payer);
}

static void max_gas_amount(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_MAX_GAS_AMOUNT_BASE);
    mv_return_u64(call, 0, user_of(call)->max_gas);
}

static void gas_unit_price(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_GAS_UNIT_PRICE_BASE);
    mv_return_u64(call, 0, user_of(call)->gas_unit_price);
}

static void chain_id(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_CHAIN_ID_BASE);
    user_of(call); /* aborts outside a user's transaction */
    mv_return_u64(call, 0, ap_rules_of(call)->chain_id);
}

static const ap_user_transaction *ask_kind(mv_call *call, uint64_t price) {
    ap_charge_inferred(call, AP_INFERRED_TRANSACTION_KIND, price);
    return user_of(call);
}

static void is_encrypted(mv_call *call) {
    uint64_t price = AP_PRICE(call, TRANSACTION_CONTEXT_IS_ENCRYPTED_TXN_BASE);
    mv_return_u64(call, 0, ask_kind(call, price)->is_encrypted);
}

static void is_orderless(mv_call *call) {
    uint64_t price = AP_PRICE(call, TRANSACTION_CONTEXT_IS_ORDERLESS_TXN_BASE);
    mv_return_u64(call, 0, ask_kind(call, price)->is_orderless);
}

static void is_multisig_payload(mv_call *call) {
    uint64_t price = AP_PRICE(call, TRANSACTION_CONTEXT_IS_MULTISIG_PAYLOAD_TXN_BASE);
    mv_return_u64(call, 0, ask_kind(call, price)->multisig != NULL);
}

/* Appends to a field that is a vector of byte strings, and returns the string's size. */
static size_t append(mv_vm *vm, const mv_member *field, void *record, mg_bytes bytes) {
    mv_vector **vector = (mv_vector **)((uint8_t *)record + field->offset);
    ap_set_bytes(vm, mv_extend(vm, field->type->element, vector, 1), bytes);
    return bytes.size;
}

/* Fills an Option<EntryFunctionPayload>, and returns the bytes to pay for. */
static uint64_t fill_payload(const mv_call *call, const mv_type *option, void *value,
                             const ap_entry_call *entry) {
    mv_vm *vm = call->vm;
    const mv_type *type;
    void *payload = ap_make_some(vm, option, value, &type);
    const mv_record *fields = type->variants;
    *(mg_address *)mv_member_at(fields, payload, ENTRY_ADDRESS) = entry->address;
    ap_set_bytes(vm, mv_member_at(fields, payload, ENTRY_MODULE), text_bytes(entry->module));
    ap_set_bytes(vm, mv_member_at(fields, payload, ENTRY_FUNCTION), text_bytes(entry->function));
    uint64_t size = MG_ADDRESS_SIZE + strlen(entry->module) + strlen(entry->function);
    for (size_t i = 0; i < entry->type_argument_count; i++) {
        ap_write_type_name(ap_begin_text(call), entry->type_arguments[i]);
        size += append(vm, &fields->members[ENTRY_TYPE_ARGUMENTS], payload, ap_end_text(call));
    }
    for (size_t i = 0; i < entry->argument_count; i++)
        size += append(vm, &fields->members[ENTRY_ARGUMENTS], payload, entry->arguments[i]);
    return size;
}

static void entry_function_payload(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_ENTRY_FUNCTION_PAYLOAD_BASE);
    const ap_entry_call *entry = user_of(call)->entry;
    if (!entry)
        return;
    uint64_t size = fill_payload(call, mv_result_type(call, 0), mv_result(call, 0), entry);
    AP_CHARGE_EACH(call, TRANSACTION_CONTEXT_ENTRY_FUNCTION_PAYLOAD_PER_ABSTRACT_MEMORY_UNIT, size);
}

static void multisig_payload(mv_call *call) {
    AP_CHARGE(call, TRANSACTION_CONTEXT_MULTISIG_PAYLOAD_BASE);
    const ap_user_transaction *user = user_of(call);
    if (!user->multisig)
        return;
    const mv_type *type;
    void *payload = ap_make_some(call->vm, mv_result_type(call, 0), mv_result(call, 0), &type);
    *(mg_address *)payload = *user->multisig;
    if (!user->multisig_entry)
        return;
    uint64_t size = fill_payload(call, type->variants->members[1].type,
                                 mv_member_at(type->variants, payload, 1), user->multisig_entry);
    AP_CHARGE_EACH(call, TRANSACTION_CONTEXT_MULTISIG_PAYLOAD_PER_ABSTRACT_MEMORY_UNIT, size);
}

static const ap_native natives[] = {
    {"get_txn_hash", "-> [u8]", get_txn_hash},
    {"get_script_hash", "-> [u8]", get_script_hash},
    {"generate_unique_address", "-> address", generate_unique_address},
    {"monotonically_increasing_counter_internal", "u64 -> u128", monotonic_counter},
    {"monotonically_increasing_counter_internal_for_test_only", "-> u128", local_counter},
    {"sender_internal", "-> address", sender},
    {"secondary_signers_internal", "-> [address]", secondary_signers},
    {"gas_payer_internal", "-> address", gas_payer},
    {"max_gas_amount_internal", "-> u64", max_gas_amount},
    {"gas_unit_price_internal", "-> u64", gas_unit_price},
    {"chain_id_internal", "-> u8", chain_id},
    {"is_encrypted_txn_internal", "-> bool", is_encrypted},
    {"is_orderless_txn_internal", "-> bool", is_orderless},
    {"is_multisig_payload_txn_internal", "-> bool", is_multisig_payload},
    {"entry_function_payload_internal", "-> ?" ENTRY_PAYLOAD, entry_function_payload},
    {"multisig_payload_internal", "-> ?{address, ?" ENTRY_PAYLOAD "}", multisig_payload},
    {0},
};

const ap_native_module ap_transaction_context_module = {.natives = natives};
