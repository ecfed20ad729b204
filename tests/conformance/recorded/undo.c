/* The state before a record: its write set, with the effects that the request and the events tell
 * of undone. No rule looks at the fees, except that the payer gets back what it was charged. */
#include "tests/conformance/recorded/recorded.h"

#include "base/digest.h"
#include "base/hex.h"
#include "vm/aptos/schedule.h"
#include "vm/aptos/transaction/transaction.h"
#include "vm/state/key.h"

#include <inttypes.h>
#include <stdlib.h>

#define ACCOUNT "0x1::account::Account"
#define COIN_STORE "0x1::coin::CoinStore<0x1::aptos_coin::AptosCoin>"
#define TOKEN_STORE "0x3::token::TokenStore"

typedef struct undoing {
    const record *source;
    const record *all;
    size_t count;
    json_t *slots;
} undoing;

/* --- Slots --- */

static bool is_resource(const json_t *slot, const char *address, const char *type) {
    return !at(slot, "key") && address_is(slot, "address", address) &&
           (!type || text_is(slot, "type", type));
}

/* The resource's value, or NULL. */
static json_t *find(const undoing *state, const char *address, const char *type) {
    for (size_t i = 0; i < json_array_size(state->slots); i++)
        if (is_resource(json_array_get(state->slots, i), address, type))
            return at(json_array_get(state->slots, i), "value");
    return NULL;
}

/* Takes away a resource, or with a NULL type all at the address. */
static void forget(undoing *state, const char *address, const char *type) {
    for (size_t i = json_array_size(state->slots); i-- > 0;)
        if (is_resource(json_array_get(state->slots, i), address, type))
            json_array_remove(state->slots, i);
}

/* A resource that was only read is not in the record. It is blank, but for `value`. */
static void imply(undoing *state, const char *address, const char *type, json_t *value) {
    if (!find(state, address, type))
        json_array_append_new(
            state->slots, json_pack("{sssssO}", "address", address, "type", type, "value", value));
    json_decref(value);
}

static json_t *item_with_key(const undoing *state, const json_t *key) {
    for (size_t i = 0; i < json_array_size(state->slots); i++)
        if (json_equal(at(json_array_get(state->slots, i), "key_json"), key))
            return json_array_get(state->slots, i);
    FAIL("%s: an event names a table item that is not written", state->source->name);
}

/* Numbers are decimal strings, of up to 128 bits. */
static void add(json_t *number, int64_t amount) {
    require(json_is_string(number));
    unsigned __int128 sum = 0;
    for (const char *digit = json_string_value(number); *digit; digit++)
        sum = sum * 10 + (unsigned)(*digit - '0');
    sum += (unsigned __int128)amount;
    char text[48] = "";
    char *start = text + sizeof text - 1;
    do
        *--start = (char)('0' + sum % 10);
    while (sum /= 10);
    json_string_set(number, start);
}

static int64_t amount_of(const json_t *event) {
    return (int64_t)number_at(event, "data.amount");
}

static const char *owner_of(const json_t *event) {
    return text_at(event, "key.accountAddress");
}

/* --- Events, each undone by its own rule --- */

static void rewind_handle(json_t *value, const json_t *event) {
    if (at(value, "counter") && address_is(value, "guid.id.addr", owner_of(event)) &&
        number_at(value, "guid.id.creation_num") == number_at(event, "key.creationNumber"))
        add(at(value, "counter"), -1);
    const char *name;
    json_t *field;
    json_object_foreach(value, name, field) rewind_handle(field, event);
}

static void undo_withdraw(undoing *state, const json_t *event) {
    add(at(find(state, owner_of(event), COIN_STORE), "coin.value"), amount_of(event));
}

static void undo_deposit(undoing *state, const json_t *event) {
    add(at(find(state, owner_of(event), COIN_STORE), "coin.value"), -amount_of(event));
    imply(state, owner_of(event), ACCOUNT, json_pack("{ss}", "authentication_key", "0x00"));
}

/* An account that registers its first coin, and has never sent anything, is taken to be new. */
static void undo_register(undoing *state, const json_t *event) {
    const json_t *account = find(state, owner_of(event), ACCOUNT);
    require(number_at(event, "sequenceNumber") == 0 && number_at(account, "sequence_number") == 0);
    forget(state, owner_of(event), NULL);
}

static void undo_rotation(undoing *state, const json_t *event) {
    json_object_del(item_with_key(state, at(event, "data.new_authentication_key")), "value");
}

static void undo_transfer(undoing *state, const json_t *event) {
    json_object_set(find(state, text_at(event, "data.object"), "0x1::object::ObjectCore"), "owner",
                    at(event, "data.from"));
}

static void undo_fixed_mint(undoing *state, const json_t *event) {
    json_t *supply = find(state, owner_of(event), "0x4::collection::FixedSupply");
    add(at(supply, "current_supply"), -1);
    add(at(supply, "total_minted"), -1);
    forget(state, text_at(event, "data.token"), NULL);
}

static json_t *concurrent_supply(const undoing *state, const json_t *event) {
    return find(state, text_at(event, "data.collection"), "0x4::collection::ConcurrentSupply");
}

static void undo_mint(undoing *state, const json_t *event) {
    add(at(concurrent_supply(state, event), "current_supply.value"), -1);
    add(at(concurrent_supply(state, event), "total_minted.value"), -1);
    forget(state, text_at(event, "data.token"), NULL);
}

/* The token is as an earlier record left it. */
static void undo_burn(undoing *state, const json_t *event) {
    const char *token = text_at(event, "data.token");
    add(at(concurrent_supply(state, event), "current_supply.value"), 1);
    forget(state, token, NULL);
    for (const record *other = state->all; other < state->all + state->count; other++) {
        if (other->network != state->source->network || other->version >= state->source->version)
            continue;
        for (size_t i = 0; i < json_array_size(other->slots); i++)
            if (is_resource(json_array_get(other->slots, i), token, NULL))
                json_array_append(state->slots, json_array_get(other->slots, i));
    }
}

/* Changes how many of a first-standard token an item holds. With none, there is no item. */
static void add_tokens(json_t *item, json_t *id, int64_t amount) {
    if (!at(item, "value")) {
        json_object_set_new(item, "type", json_string("0x3::token::Token"));
        json_object_set_new(item, "value", json_pack("{sOss}", "id", id, "amount", "0"));
    }
    add(at(item, "value.amount"), amount);
    if (number_at(item, "value.amount") == 0)
        json_object_del(item, "value");
}

static void change_token_store(undoing *state, const json_t *event, int64_t amount) {
    enum {
        HANDLES = 4
    };
    const char *owner = text_at(event, "data.account");
    json_t *item = item_with_key(state, at(event, "data.id"));
    add_tokens(item, at(event, "data.id"), amount);
    /* With module events, nothing but its creation writes the store itself. */
    if (find(state, owner, TOKEN_STORE)) {
        forget(state, owner, TOKEN_STORE);
        add(at(find(state, owner, ACCOUNT), "guid_creation_num"), -HANDLES);
    } else {
        imply(state, owner, TOKEN_STORE,
              json_pack("{s{sO}}", "tokens", "handle", at(item, "address")));
    }
}

static void undo_token_deposit(undoing *state, const json_t *event) {
    change_token_store(state, event, -amount_of(event));
}

static void undo_token_withdraw(undoing *state, const json_t *event) {
    change_token_store(state, event, amount_of(event));
}

static void change_offer(undoing *state, const json_t *event, int64_t amount) {
    json_t *id = at(event, "data.token_id");
    json_t *key = json_pack("{sOsO}", "to_addr", at(event, "data.to_address"), "token_id", id);
    json_t *item = item_with_key(state, key);
    json_decref(key);
    add_tokens(item, id, amount);
    imply(state, text_at(event, "data.account"), "0x3::token_transfers::PendingClaims",
          json_pack("{s{sO}}", "pending_claims", "handle", at(item, "address")));
}

static void undo_offer(undoing *state, const json_t *event) {
    change_offer(state, event, -amount_of(event));
}

static void undo_end_of_offer(undoing *state, const json_t *event) {
    change_offer(state, event, amount_of(event));
}

/* A local chain had no objects of users, so the store is new. See forget_objects. */
static void undo_asset_move(undoing *state, const json_t *event) {
    require(state->source->network == NETWORK_LOCAL);
    forget(state, text_at(event, "data.store"), NULL);
}

static const char *payer_of(const json_t *request) {
    const char *payer = text_at(request, "signature.feePayer.feePayerAddress");
    return payer[0] ? payer : text_at(request, "sender");
}

/* The payer was charged for the gas used, less the refund, and that much APT was burnt. */
static void undo_fee(undoing *state, const json_t *event) {
    const json_t *request = state->source->request;
    int64_t octas = (int64_t)(number_at(event, "data.total_charge_gas_units") *
                              number_at(request, "gasUnitPrice")) -
                    (int64_t)number_at(event, "data.storage_fee_refund_octas");
    add(at(find(state, payer_of(request), COIN_STORE), "coin.value"), octas);
    for (size_t i = 0; i < json_array_size(state->slots); i++) {
        const json_t *slot = json_array_get(state->slots, i);
        if (text_is(slot, "type", "u128"))
            add(at(slot, "value"), octas);
    }
}

typedef void undo_rule(undoing *state, const json_t *event);

static undo_rule *rule_for(const json_t *event) {
    static const struct {
        const char *event;
        undo_rule *undo;
    } rules[] = {
        {FEE_STATEMENT, undo_fee},
        {"0x1::account::CoinRegisterEvent", undo_register},
        {"0x1::account::KeyRotationEvent", undo_rotation},
        {"0x1::coin::DepositEvent", undo_deposit},
        {"0x1::coin::WithdrawEvent", undo_withdraw},
        {"0x1::fungible_asset::Deposit", undo_asset_move},
        {"0x1::fungible_asset::Withdraw", undo_asset_move},
        {"0x1::object::TransferEvent", undo_transfer},
        {"0x3::token::TokenDeposit", undo_token_deposit},
        {"0x3::token::TokenWithdraw", undo_token_withdraw},
        {"0x3::token_transfers::CancelOffer", undo_end_of_offer},
        {"0x3::token_transfers::Claim", undo_end_of_offer},
        {"0x3::token_transfers::Offer", undo_offer},
        {"0x4::collection::Burn", undo_burn},
        {"0x4::collection::Mint", undo_mint},
        {"0x4::collection::MintEvent", undo_fixed_mint},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (text_is(event, "typeStr", rules[i].event))
            return rules[i].undo;
    return NULL;
}

const char *undo_obstacle(const record *source) {
    if (at(source->request, "signature.singleSender.sender.abstraction"))
        return "the module that authenticates its sender is not in the record";
    for (size_t i = 0; i < json_array_size(source->events); i++) {
        const json_t *event = json_array_get(source->events, i);
        if (strstr(text_at(event, "typeStr"), "::delegation_pool::"))
            return "the record lacks the shares that the pool redeemed, and what it only read";
        if (!rule_for(event))
            return test_format("no rule undoes %s", text_at(event, "typeStr"));
    }
    return NULL;
}

/* --- What the request tells --- */

static void forget_objects(undoing *state) {
    for (size_t i = json_array_size(state->slots); i-- > 0;)
        if (at(json_array_get(state->slots, i), "in_group"))
            json_array_remove(state->slots, i);
}

/* Whoever signed had an account with that key. */
static json_t *imply_signer(undoing *state, const mg_address *signer, const ap_proof *proof) {
    char address[MG_ADDRESS_TEXT_SIZE];
    char key[2 * MG_HASH_SIZE + 1];
    imply(state, mg_address_format(signer, address), ACCOUNT, json_object());
    json_t *account = find(state, address, ACCOUNT);
    hex_format((mg_bytes){proof->authentication_key, MG_HASH_SIZE}, key);
    json_object_set_new(account, "authentication_key", json_string(key));
    return account;
}

/* The payer could afford the maximum fee. What its coins lack was in its primary fungible store. */
static void imply_rest_of_balance(undoing *state, const mg_transaction *transaction) {
    static const mg_address apt = ADDRESS_OF(0xa);
    static const uint8_t derived_object_scheme = 0xFC;
    const char *payer = payer_of(state->source->request);
    uint64_t coins = number_at(find(state, payer, COIN_STORE), "coin.value");
    uint64_t needed = transaction->max_gas * transaction->gas_unit_price;
    if (coins >= needed)
        return;
    mg_address owner = test_address(payer);
    const mg_bytes parts[] = {
        {owner.bytes, MG_ADDRESS_SIZE}, {apt.bytes, MG_ADDRESS_SIZE}, {&derived_object_scheme, 1}};
    mg_address store;
    digest_sha3_256_parts(parts, COUNT_OF(parts), store.bytes);
    char address[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(&store, address);
    json_array_append_new(state->slots, json_pack("{sssssbs{ss}}", "address", address, "type",
                                                  "0x1::object::ObjectCore", "in_group", true,
                                                  "value", "owner", payer));
    json_array_append_new(state->slots, json_pack("{sssssbs{s{ss}sI}}", "address", address, "type",
                                                  "0x1::fungible_asset::FungibleStore", "in_group",
                                                  true, "value", "metadata", "inner", "0xa",
                                                  "balance", (json_int_t)(needed - coins)));
}

static void undo_request(undoing *state, const mg_transaction *transaction) {
    arena pool = {0};
    ap_envelope envelope;
    require(ap_seal(transaction, &pool, &envelope, NULL));
    add(at(imply_signer(state, &transaction->sender, &envelope.sender), "sequence_number"), -1);
    if (transaction->has_fee_payer)
        imply_signer(state, &transaction->fee_payer.address, &envelope.fee_payer);
    arena_free(&pool);
    imply_rest_of_balance(state, transaction);

    const char *now = test_format("%" PRIu64 "000000", state->source->seconds);
    imply(state, "0x1", "0x1::chain_id::ChainId", json_pack("{si}", "id", transaction->chain_id));
    imply(state, "0x1", "0x1::timestamp::CurrentTimeMicroseconds",
          json_pack("{ss}", "microseconds", now));
    imply(state, "0x1", "0x1::reconfiguration::Configuration",
          json_pack("{ss}", "last_reconfiguration_time", now));
}

/* --- Committing --- */

/* A record has no deposits. Each slot is taken to have paid for its size at the day's prices. */
static void add_deposits(mg_state *state, mg_state_write *writes, size_t count) {
    ap_schedule schedule = {0};
    mg_error error;
    assert_ok(ap_schedule_decode(&schedule, network_schedule(state), &error), error);
    for (size_t i = 0; i < count; i++) {
        key_parts parts;
        require(key_split(writes[i].key, &parts));
        writes[i].metadata = (mg_slot_metadata){
            .present = true,
            .slot_deposit = schedule.prices[AP_GAS_TXN_STORAGE_FEE_PER_STATE_SLOT],
            .bytes_deposit = schedule.prices[AP_GAS_TXN_STORAGE_FEE_PER_STATE_BYTE] *
                             (parts.billed_size + writes[i].value.size)};
    }
    ap_schedule_free(&schedule);
}

void undo_record(const record *source, const mg_transaction *transaction, const record *all,
                 size_t count, mg_state *state) {
    undoing before = {source, all, count, json_deep_copy(source->slots)};
    for (size_t i = json_array_size(source->events); i-- > 0;) {
        const json_t *event = json_array_get(source->events, i);
        for (size_t j = 0; j < json_array_size(before.slots); j++)
            rewind_handle(at(json_array_get(before.slots, j), "value"), event);
        rule_for(event)(&before, event);
    }
    if (source->network == NETWORK_LOCAL)
        forget_objects(&before);
    undo_request(&before, transaction);

    mg_commit commit = {0};
    mg_state_write *writes = encode_slots(state, before.slots, &commit.write_count);
    add_deposits(state, writes, commit.write_count);
    commit.writes = writes;
    mg_error error;
    assert_ok(mg_state_commit(state, &commit, &error), error);
    free(writes);
    json_decref(before.slots);
}
