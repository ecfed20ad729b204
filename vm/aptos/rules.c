#include "vm/aptos/rules.h"

static uint64_t epoch_seconds(const ap_rules *rules) {
    return rules->epoch_start / 1000000;
}

static bool has_passed(const ap_rules *rules, uint64_t date) {
    return epoch_seconds(rules) >= date;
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

static void resolve_transaction_size(ap_rules *rules, const ap_network *network) {
    const uint64_t day = (uint64_t)24 * 3600;
    uint64_t date = network->dates.full_size;
    if (date == AP_BY_GAS_VERSION) {
        rules->size_includes_authenticator = rules->gas_version >= 45;
        rules->size_rule_is_unsure = rules->gas_version == 44;
        return;
    }
    rules->size_includes_authenticator = has_passed(rules, date + day);
    rules->size_rule_is_unsure =
        has_passed(rules, date - network->full_size_lead) && !has_passed(rules, date + 2 * day);
}

/* A chain without a date of its own has the charge if its node is new enough. Its prices may show
 * that. Otherwise it must run a release of that summer, at a time when mainnet had the charge. */
static bool charges_traversal(const ap_rules *rules, uint64_t date, uint64_t on_mainnet) {
    if (date != AP_BY_GAS_VERSION)
        return has_passed(rules, date);
    return rules->has_october_prices || (rules->gas_version >= 52 && has_passed(rules, on_mainnet));
}

static void resolve_dates(ap_rules *rules, const ap_network *network) {
    const ap_dates *dates = &network->dates;
    const ap_dates *mainnet = &ap_network_of(AP_CHAIN_MAINNET)->dates;
    rules->module_complexity_check = has_passed(rules, dates->module_complexity_check);
    rules->entry_compatibility = has_passed(rules, dates->entry_compatibility);
    rules->charge_bytes_for_prints = has_passed(rules, dates->charge_bytes_for_prints);
    rules->fix_memory_tracking = has_passed(rules, dates->fix_memory_tracking);
    rules->fix_table_memory_double_counting = has_passed(rules, dates->fix_table_memory);
    rules->capture_option = !has_passed(rules, dates->disable_capture_option) ||
                            ap_feature_on(rules, AP_FEATURE_CAPTURE_OPTION);
    rules->charges_serialization =
        charges_traversal(rules, dates->serialization_charge, mainnet->serialization_charge);
    rules->charges_deserialization =
        charges_traversal(rules, dates->deserialization_charge, mainnet->deserialization_charge);
    rules->may_charge_traversal =
        network->traversal_proposed && has_passed(rules, network->traversal_proposed);
    resolve_transaction_size(rules, network);
}

static bool is_on_or_built_in(const ap_rules *rules, ap_feature flag) {
    return rules->gas_version >= 32 || ap_feature_on(rules, flag);
}

static void resolve_code_checks(ap_rules *rules, const ap_network *network) {
    rules->rejects_unstable_modules =
        network->rejects_unstable_code && is_on_or_built_in(rules, AP_FEATURE_STABLE_MODULES);
    rules->rejects_unstable_scripts =
        network->rejects_unstable_code && is_on_or_built_in(rules, AP_FEATURE_STABLE_SCRIPTS);
    rules->rejects_user_natives = is_on_or_built_in(rules, AP_FEATURE_NO_USER_NATIVES);
    rules->rejects_nested_publishing = is_on_or_built_in(rules, AP_FEATURE_NO_NESTED_PUBLISHING);
    rules->has_second_loader = is_on_or_built_in(rules, AP_FEATURE_SECOND_LOADER);
}

void ap_rules_resolve(ap_rules *rules) {
    const ap_network *network = ap_network_of(rules->network ? rules->network : rules->chain_id);
    uint64_t version = rules->gas_version;
    rules->max_bytecode_version = max_bytecode_version(rules);
    rules->lazy_loading = ap_feature_on(rules, AP_FEATURE_LAZY_LOADING);
    rules->call_cache = ap_feature_on(rules, AP_FEATURE_CALL_CACHE);
    rules->shares_plain_caches = version >= 41;
    rules->shares_generic_caches = version >= 42;
    rules->signer_is_enum = version >= 30;
    rules->function_values = ap_feature_on(rules, AP_FEATURE_FUNCTION_VALUES);
    rules->enum_option = ap_feature_on(rules, AP_FEATURE_ENUM_OPTION);
    rules->charge_dependencies = version >= 15;
    rules->charge_type_tag_dependencies = version >= 31;
    rules->natives_charge_as_they_go = version >= 36;
    rules->pack_checks_depth = version < 42;
    rules->max_layout_nodes = version >= 34 ? 512 : 256;
    rules->hides_dependency_limit = version < 42;
    rules->knows_all_natives = version <= AP_LAST_OPEN_GAS_VERSION && !network->is_fork;
    resolve_code_checks(rules, network);

    rules->account_abstraction = ap_feature_on(rules, AP_FEATURE_ACCOUNT_ABSTRACTION) ||
                                 ap_feature_on(rules, AP_FEATURE_DERIVABLE_ABSTRACTION);
    rules->emits_fee_statement = ap_feature_on(rules, AP_FEATURE_EMIT_FEE_STATEMENT) &&
                                 ap_feature_on(rules, AP_FEATURE_MODULE_EVENT);
    rules->refunds_deletions =
        rules->emits_fee_statement && ap_feature_on(rules, AP_FEATURE_DELETION_REFUND);
    rules->refundable_bytes = ap_feature_on(rules, AP_FEATURE_REFUNDABLE_BYTES);
    resolve_dates(rules, network);
}
