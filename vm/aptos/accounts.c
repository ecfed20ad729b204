/* Accounts, balances and the clock, read straight from their slots; and funding. */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/move/tag.h"

static const mg_address framework = ADDRESS_OF(1);

#define ACCOUNT AP_FRAMEWORK_TAG("\7account\7Account\0")
#define CLOCK AP_FRAMEWORK_TAG("\11timestamp\27CurrentTimeMicroseconds\0")
#define COIN_STORE                                                                                 \
    AP_FRAMEWORK_TAG("\4coin\11CoinStore\1\7" AP_FRAMEWORK_ADDRESS "\12aptos_coin\11AptosCoin\0")
#define OBJECT_GROUP AP_FRAMEWORK_TAG("\6object\13ObjectGroup\0")
#define FUNGIBLE_STORE AP_FRAMEWORK_TAG("\16fungible_asset\15FungibleStore\0")
#define CONCURRENT_BALANCE AP_FRAMEWORK_TAG("\16fungible_asset\31ConcurrentFungibleBalance\0")

static uint64_t number_at(mg_bytes value, size_t offset) {
    return value.size >= offset + sizeof(uint64_t) ? load_u64(value.data + offset) : 0;
}

ap_account ap_read_account(mg_chain *chain, const mg_address *address) {
    const ap_slot *slot = ap_slot_at(chain, KEY_RESOURCE, address, ACCOUNT);
    if (!slot->now.exists)
        return (ap_account){.authentication_key = {address->bytes, MG_ADDRESS_SIZE}};
    bcs_reader in = bcs_open(slot->now.value);
    ap_account account = {.exists = true, .authentication_key = bcs_read_bytes(&in)};
    account.sequence_number = bcs_read_u64(&in);
    return account;
}

static mg_address primary_store(mg_chain *chain, const mg_address *owner) {
    static const mg_address apt = ADDRESS_OF(0xa);
    return ap_derived_address(&chain->context, owner, &apt);
}

ap_balance ap_read_balance(mg_chain *chain, const mg_address *address) {
    const ap_slot *coin_store = ap_slot_at(chain, KEY_RESOURCE, address, COIN_STORE);
    ap_balance balance = {.has_store = coin_store->now.exists,
                          .coin = number_at(coin_store->now.value, 0)};

    mg_address store = primary_store(chain, address);
    const ap_slot *object = ap_slot_at(chain, KEY_GROUP, &store, OBJECT_GROUP);
    mg_bytes member;
    if (!ap_group_find(chain, object, FUNGIBLE_STORE, &member))
        return balance;
    balance.has_store = true;
    balance.asset = number_at(member, MG_ADDRESS_SIZE);
    if (balance.asset == 0 && ap_group_find(chain, object, CONCURRENT_BALANCE, &member))
        balance.asset = number_at(member, 0);
    return balance;
}

uint64_t ap_spendable(mg_chain *chain, const mg_address *address) {
    ap_balance balance = ap_read_balance(chain, address);
    bool asset_only = ap_has_feature(chain, AP_FEATURE_OPERATIONS_DEFAULT_TO_FA);
    return gas_add(asset_only ? 0 : balance.coin, balance.asset);
}

static ap_slot *clock_slot(mg_chain *chain) {
    if (!chain->changes.clock)
        chain->changes.clock = ap_slot_at(chain, KEY_RESOURCE, &framework, CLOCK);
    return chain->changes.clock;
}

uint64_t ap_read_time(mg_chain *chain) {
    return number_at(clock_slot(chain)->now.value, 0);
}

void ap_prefetch_account(mg_chain *chain, const mg_address *address) {
    buffer *keys = ap_fresh_scratch(chain);
    mg_address store = primary_store(chain, address);
    key_write_resource(keys, address, ACCOUNT);
    key_write_resource(keys, address, COIN_STORE);
    key_write_group(keys, &store, OBJECT_GROUP);
    bcs_reader in = bcs_open(ap_copy_buffer(chain, keys));
    mg_bytes list[3];
    for (size_t i = 0; i < COUNT_OF(list); i++)
        list[i] = key_read(&in);
    mg_state_prefetch(chain->state, list, COUNT_OF(list));
}

/* Does for a recipient what a transfer would. */
static void open_account(mg_chain *chain, const mg_address *address) {
    mv_vm *vm = chain->context.vm;
    const mv_signer owner = {.address = *address};
    if (!ap_has_feature(chain, AP_FEATURE_DEFAULT_ACCOUNT) &&
        !ap_read_account(chain, address).exists) {
        ap_call_framework(chain, "aptos_account", "create_account",
                          &(ap_arguments){.values = {address->bytes, MG_ADDRESS_SIZE}});
    } else if (ap_read_balance(chain, address).has_store) {
        return;
    } else if (ap_framework_has(chain, "aptos_account", "register_apt")) {
        ap_call_framework(chain, "aptos_account", "register_apt",
                          &(ap_arguments){.signers = {&owner}});
    } else {
        const mv_type *apt =
            mv_struct_type(vm, mv_binary_named(vm, &framework, "aptos_coin"), "AptosCoin", NULL, 0);
        ap_call_framework(chain, "coin", "register",
                          &(ap_arguments){.signers = {&owner}, .type = apt});
    }
}

/* The framework mints storage refunds, so that way is open on every network. */
void ap_fund(mg_chain *chain, const mg_address *address, uint64_t octas) {
    ap_begin_stage(chain, AP_STAGE_SYSTEM);
    open_account(chain, address);
    buffer *values = ap_fresh_scratch(chain);
    bcs_write_address(values, address);
    bcs_write_u64(values, octas);
    ap_call_framework(chain, "transaction_fee", "mint_and_refund",
                      &(ap_arguments){.values = ap_copy_buffer(chain, values)});
    ap_finish_stage(chain);
}

/* --- The public calls --- */

typedef struct account_job {
    const mg_address *account;
    uint64_t number;
} account_job;

static void read_balance(mg_chain *chain, void *data) {
    account_job *job = data;
    ap_balance balance = ap_read_balance(chain, job->account);
    job->number = gas_add(balance.coin, balance.asset);
}

bool mg_chain_balance(mg_chain *chain, const mg_address *account, uint64_t *octas,
                      mg_error *error) {
    account_job job = {.account = account};
    bool read = ap_run_job(chain, read_balance, &job, false, error);
    *octas = job.number;
    return read;
}

static void read_sequence_number(mg_chain *chain, void *data) {
    account_job *job = data;
    job->number = ap_read_account(chain, job->account).sequence_number;
}

bool mg_chain_sequence_number(mg_chain *chain, const mg_address *account, uint64_t *number,
                              mg_error *error) {
    account_job job = {.account = account};
    bool read = ap_run_job(chain, read_sequence_number, &job, false, error);
    *number = job.number;
    return read;
}

static void fund(mg_chain *chain, void *data) {
    const account_job *job = data;
    ap_fund(chain, job->account, job->number);
}

bool mg_chain_fund(mg_chain *chain, const mg_address *account, uint64_t octas, mg_error *error) {
    char text[MG_ADDRESS_TEXT_SIZE];
    return ap_run_job(chain, fund, &(account_job){account, octas}, true, error) ||
           error_context(error, "cannot fund %s", mg_address_format(account, text));
}

static void advance_time(mg_chain *chain, void *data) {
    uint64_t time;
    if (__builtin_add_overflow(ap_read_time(chain), *(const uint64_t *)data, &time))
        mv_refuse(chain->context.vm, MG_ERROR_ARGUMENT, "the chain's clock cannot go that far");
    mg_bytes value = ap_copy(chain, (mg_bytes){(const uint8_t *)&time, sizeof time});
    ap_slot_set(chain, clock_slot(chain), &value, AP_BILLED);
}

bool mg_chain_advance_time(mg_chain *chain, uint64_t microseconds, mg_error *error) {
    return ap_run_job(chain, advance_time, &microseconds, true, error);
}

static void describe(mg_chain *chain, void *data) {
    *(mg_chain_info *)data =
        (mg_chain_info){.chain_id = chain->context.rules->chain_id,
                        .gas_version = chain->context.rules->gas_version,
                        .time_microseconds = ap_read_time(chain),
                        .min_gas_unit_price = ap_price(chain, AP_GAS_TXN_MIN_PRICE_PER_GAS_UNIT),
                        .max_gas = ap_price(chain, AP_GAS_TXN_MAXIMUM_NUMBER_OF_GAS_UNITS)};
}

bool mg_chain_describe(mg_chain *chain, mg_chain_info *info, mg_error *error) {
    return ap_run_job(chain, describe, info, false, error);
}
