/* The genesis of the built-in chain: the framework's own functions, called in the order of a real
 * network's, with no validators. */
#include "vm/aptos/chain.h"

#include "base/hex.h"

#define DAY_SECONDS ((uint64_t)24 * 3600)
#define START_SECONDS ((uint64_t)1782864000) /* 2026-07-01 */
#define OCTAS_PER_APT ((uint64_t)100000000)

static const char assumption[] =
    "the built-in chain is not a real network: a fresh genesis of the framework in "
    "@typemove/aptos 1.13.4, priced with the gas schedule of " AP_NEWEST_PRICES_DATE;

/* The flags of a new network at the time of that framework, whose Option is not an enum yet; and
 * every bytecode version and high limits, which need nothing of the framework. */
static bool is_flag_on(unsigned flag) {
    static const uint8_t off[] = {6, 45, 48, 61, 68, AP_FEATURE_ENUM_OPTION};
    return flag == AP_FEATURE_BYTECODE_V10 || flag == AP_FEATURE_TRANSACTION_LIMITS ||
           (flag >= 1 && flag <= AP_FEATURE_BYTECODE_V9 && !memchr(off, (int)flag, sizeof off));
}

static const mv_signer framework = {.address = ADDRESS_OF(1)};

/* Passes the framework's signer, if one is wanted, and the scratch buffer. */
static void call(mg_chain *chain, const char *module, const char *name) {
    ap_arguments arguments = {.signers = {&framework},
                              .values = ap_copy_buffer(chain, &chain->scratch)};
    ap_call_framework(chain, module, name, &arguments);
    ap_fresh_scratch(chain);
}

static void initialize_core(mg_chain *chain) {
    ap_schedule_encode(chain->context.schedule, ap_fresh_scratch(chain));
    mg_bytes schedule = ap_copy_buffer(chain, &chain->scratch);
    buffer *out = ap_fresh_scratch(chain);
    bcs_write_bytes(out, schedule);
    buffer_byte(out, AP_BUILTIN_CHAIN_ID);
    bcs_write_u64(out, 1);                        /* the protocol's version */
    bcs_write_string(out, "none");                /* consensus settings: only nodes read them */
    bcs_write_string(out, "none");                /* execution settings: likewise */
    bcs_write_u64(out, (uint64_t)7200 * 1000000); /* an epoch's length */
    bcs_write_u64(out, 0);                        /* the least stake */
    bcs_write_u64(out, 50000000 * OCTAS_PER_APT); /* the most */
    bcs_write_u64(out, 14 * DAY_SECONDS);         /* how long stake is locked */
    buffer_byte(out, true);                       /* validators may join */
    bcs_write_u64(out, 10000);                    /* the reward for an epoch... */
    bcs_write_u64(out, 1000000000);               /* ...as a fraction of this */
    bcs_write_u64(out, 50);                       /* voting power's growth, in per cent */
    call(chain, "genesis", "initialize");

    size_t count = 0;
    for (unsigned flag = 0; flag <= AP_NEWEST_FEATURE; flag++)
        count += is_flag_on(flag);
    bcs_write_uleb(out, count);
    for (unsigned flag = 0; flag <= AP_NEWEST_FEATURE; flag++)
        if (is_flag_on(flag))
            bcs_write_u64(out, flag);
    bcs_write_uleb(out, 0);
    call(chain, "features", "change_feature_flags_internal");
    call(chain, "genesis", "initialize_aptos_coin");
}

static void initialize_services(mg_chain *chain) {
    static const char *const plain[] = {"config_buffer",
                                        "dkg",
                                        "reconfiguration_state",
                                        "randomness_config_seqnum",
                                        "randomness",
                                        "account_abstraction",
                                        "jwks"};
    buffer *out = ap_fresh_scratch(chain);
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        call(chain, plain[i], "initialize");

    buffer_byte(out, 0); /* no deposit for randomness */
    buffer_byte(out, false);
    call(chain, "randomness_api_v0_config", "initialize");

    bcs_write_u64(out, 0); /* the least votes, as a u128 */
    bcs_write_u64(out, 0);
    bcs_write_u64(out, 0); /* the stake that a proposer needs */
    bcs_write_u64(out, DAY_SECONDS);
    call(chain, "aptos_governance", "initialize");

    bcs_write_uleb(out, 0);
    call(chain, "genesis", "create_initialize_validators");
    call(chain, "genesis", "set_genesis_end");
    call(chain, "reconfiguration", "emit_genesis_reconfiguration_event");
    const mv_signer system = {0};
    ap_call_framework(chain, "block", "emit_genesis_block_event",
                      &(ap_arguments){.signers = {&system}});
}

/* Publishing wants a registry at every address that a package depends on. */
static void register_package(mg_chain *chain, uint8_t address, const char *name) {
    const mv_signer owner = {.address = ADDRESS_OF(address)};
    buffer *out = ap_fresh_scratch(chain);
    bcs_write_string(out, name);
    buffer_byte(out, 1);   /* compatible upgrades */
    bcs_write_u64(out, 0); /* none so far */
    for (int i = 0; i < 5; i++)
        buffer_byte(out, 0); /* no digest, manifest, modules, dependencies or extension */
    ap_call_framework(
        chain, "code", "initialize",
        &(ap_arguments){.signers = {&framework, &owner}, .values = ap_copy_buffer(chain, out)});
}

static void open_for_users(mg_chain *chain) {
    mg_address sender;
    mg_address_parse(MG_BUILTIN_SENDER, &sender, NULL);
    bcs_write_address(ap_fresh_scratch(chain), &sender);
    call(chain, "account", "create_account_if_does_not_exist");

    const mv_signer system = {0};
    bcs_write_address(ap_fresh_scratch(chain), &framework.address);
    bcs_write_u64(&chain->scratch, START_SECONDS * 1000000);
    ap_call_framework(
        chain, "timestamp", "update_global_time",
        &(ap_arguments){.signers = {&system}, .values = ap_copy_buffer(chain, &chain->scratch)});
    ap_finish_stage(chain);
    ap_fund(chain, &sender, 1000000 * OCTAS_PER_APT);
}

static void run_genesis(mg_chain *chain, void *unused) {
    (void)unused;
    chain->run.is_genesis = true;
    initialize_core(chain);
    initialize_services(chain);
    register_package(chain, 1, "AptosFramework");
    register_package(chain, 3, "AptosToken");
    register_package(chain, 4, "AptosTokenObjects");
    open_for_users(chain);

    buffer_clear(&chain->key);
    ap_write_builtin_key(&chain->key);
    mg_bytes mark = text_bytes(assumption);
    ap_slot_set(chain, ap_slot_of_key(chain), &mark, AP_BILLED);
}

bool ap_run_genesis(mg_state *state, mg_error *error) {
    mg_chain *chain = ap_chain_new(state, NULL, error);
    if (!chain)
        return false;
    ap_environment *environment = &chain->environment;
    environment->pinned = true;
    environment->rules.gas_version = AP_NEWEST_PRICES_VERSION;
    environment->rules.chain_id = AP_BUILTIN_CHAIN_ID;
    for (unsigned flag = 0; flag <= AP_NEWEST_FEATURE; flag++)
        environment->rules.features[flag / 8] |= (uint8_t)(is_flag_on(flag) << (flag % 8));
    ap_rules_resolve(&environment->rules);
    bool done = ap_schedule_newest(&environment->schedule, error) &&
                ap_environment_start(chain, error) &&
                ap_run_job(chain, run_genesis, NULL, true, error);
    mg_chain_close(chain);
    return done || error_context(error, "the framework's genesis failed");
}
