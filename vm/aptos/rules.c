#include "vm/aptos/rules.h"

/* When a timed flag came on, in seconds since 1970. Every other chain always has it. */
typedef struct timed_flag {
    uint64_t mainnet;
    uint64_t testnet;
    uint64_t testing;
} timed_flag;

enum {
    HOUR = 3600,
    DAY = 24 * HOUR,
};

static const timed_flag module_complexity_check = {1720033200, 1719356400, 0};
static const timed_flag entry_compatibility = {1731441600, 1730923200, 0};
static const timed_flag charge_bytes_for_prints = {1741737600, 1741377600, 0};
static const timed_flag fix_memory_tracking = {1741737600, 1741377600, HOUR};
static const timed_flag disable_capture_option = {0, 1757962800, HOUR};
static const timed_flag fix_table_memory = {1761066000, 1760659200, 0};

/* Of these two only the day, or the month, is public. */
static const uint64_t full_size_day = 1770595200;         /* 2026-02-09 */
static const uint64_t value_traversal_month = 1785542400; /* 2026-08-01 */

static uint64_t epoch_seconds(const ap_rules *rules) {
    return rules->epoch_start / 1000000;
}

static bool is_on(const ap_rules *rules, timed_flag flag) {
    switch (rules->chain_id) {
    case AP_CHAIN_MAINNET:
        return epoch_seconds(rules) >= flag.mainnet;
    case AP_CHAIN_TESTNET:
        return epoch_seconds(rules) >= flag.testnet;
    case AP_CHAIN_TESTING:
        return epoch_seconds(rules) >= flag.testing;
    default:
        return true;
    }
}

static uint32_t max_bytecode_version(const ap_rules *rules) {
    static const ap_feature flags[] = {AP_FEATURE_BYTECODE_V10, AP_FEATURE_BYTECODE_V9,
                                       AP_FEATURE_BYTECODE_V8, AP_FEATURE_BYTECODE_V7,
                                       AP_FEATURE_BYTECODE_V6};
    uint32_t version = 10;
    while (version > 5 && !ap_feature_on(rules, flags[10 - version]))
        version--;
    return version;
}

/* Other chains took the rule with their node software, which the gas version dates. */
static void resolve_transaction_size(ap_rules *rules) {
    uint64_t now = epoch_seconds(rules);
    if (rules->chain_id != AP_CHAIN_MAINNET && rules->chain_id != AP_CHAIN_TESTNET) {
        rules->size_includes_authenticator = rules->gas_version >= 45;
        rules->size_rule_is_unsure = rules->gas_version == 44;
        return;
    }
    uint64_t earliest = full_size_day - (rules->chain_id == AP_CHAIN_TESTNET ? 30 * DAY : 0);
    rules->size_includes_authenticator = now >= full_size_day + DAY;
    rules->size_rule_is_unsure = now >= earliest && now < full_size_day + 2 * DAY;
}

static bool is_on_or_built_in(const ap_rules *rules, ap_feature flag) {
    return rules->gas_version >= 32 || ap_feature_on(rules, flag);
}

static void resolve_code_checks(ap_rules *rules) {
    bool is_mainnet = rules->chain_id == AP_CHAIN_MAINNET;
    rules->rejects_unstable_modules =
        is_mainnet && is_on_or_built_in(rules, AP_FEATURE_STABLE_MODULES);
    rules->rejects_unstable_scripts =
        is_mainnet && is_on_or_built_in(rules, AP_FEATURE_STABLE_SCRIPTS);
    rules->rejects_user_natives = is_on_or_built_in(rules, AP_FEATURE_NO_USER_NATIVES);
    rules->rejects_nested_publishing = is_on_or_built_in(rules, AP_FEATURE_NO_NESTED_PUBLISHING);
    rules->has_second_loader = is_on_or_built_in(rules, AP_FEATURE_SECOND_LOADER);
}

void ap_rules_resolve(ap_rules *rules) {
    uint64_t version = rules->gas_version;
    rules->max_bytecode_version = max_bytecode_version(rules);
    rules->lazy_loading = ap_feature_on(rules, AP_FEATURE_LAZY_LOADING);
    rules->call_cache = ap_feature_on(rules, AP_FEATURE_CALL_CACHE);
    rules->shares_plain_caches = version >= 41;
    rules->shares_generic_caches = version >= 42;
    rules->signer_is_enum = version >= 30;
    rules->function_values = ap_feature_on(rules, AP_FEATURE_FUNCTION_VALUES);
    rules->enum_option = ap_feature_on(rules, AP_FEATURE_ENUM_OPTION);
    rules->capture_option =
        !is_on(rules, disable_capture_option) || ap_feature_on(rules, AP_FEATURE_CAPTURE_OPTION);
    rules->charge_dependencies = version >= 15;
    rules->charge_type_tag_dependencies = version >= 31;
    rules->natives_charge_as_they_go = version >= 36;
    rules->pack_checks_depth = version < 42;
    rules->max_layout_nodes = version >= 34 ? 512 : 256;
    resolve_code_checks(rules);

    rules->account_abstraction = ap_feature_on(rules, AP_FEATURE_ACCOUNT_ABSTRACTION) ||
                                 ap_feature_on(rules, AP_FEATURE_DERIVABLE_ABSTRACTION);
    resolve_transaction_size(rules);
    rules->refundable_bytes = ap_feature_on(rules, AP_FEATURE_REFUNDABLE_BYTES);

    rules->module_complexity_check = is_on(rules, module_complexity_check);
    rules->entry_compatibility = is_on(rules, entry_compatibility);
    rules->charge_bytes_for_prints = is_on(rules, charge_bytes_for_prints);
    rules->fix_memory_tracking = is_on(rules, fix_memory_tracking);
    rules->fix_table_memory_double_counting = is_on(rules, fix_table_memory);
    rules->may_charge_value_traversal = epoch_seconds(rules) >= value_traversal_month;
}
