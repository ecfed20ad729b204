/* What the gas version, the feature flags and the timed flags mean, worked out once. */
#ifndef MOVEGAS_APTOS_RULES_H
#define MOVEGAS_APTOS_RULES_H

#include "vm/aptos/network.h"

enum {
    AP_FEATURE_BYTES = 128,        /* room for flags 0 to 1023 */
    AP_LAST_OPEN_GAS_VERSION = 43, /* of the last node whose source is open */
};

/* The flags that the VM itself consults. The framework's Move code reads the rest from state. */
typedef enum ap_feature {
    AP_FEATURE_TREAT_FRIEND_AS_PRIVATE = 2,
    AP_FEATURE_BYTECODE_V6 = 5,
    AP_FEATURE_RESOURCE_GROUPS = 9,
    AP_FEATURE_BLS12_381_STRUCTURES = 13,
    AP_FEATURE_ED25519_WRONG_LENGTH_IS_FALSE = 14,
    AP_FEATURE_STRUCT_CONSTRUCTORS = 15,
    AP_FEATURE_SLOT_METADATA = 19,
    AP_FEATURE_CHARGE_INVARIANT_VIOLATION = 20,
    AP_FEATURE_SIGNER_FORMAT_FIX = 25,
    AP_FEATURE_MODULE_EVENT = 26,
    AP_FEATURE_EMIT_FEE_STATEMENT = 27,
    AP_FEATURE_DELETION_REFUND = 28,
    AP_FEATURE_SAFER_RESOURCE_GROUPS = 31,
    AP_FEATURE_SPONSORED_ACCOUNT_CREATION = 34,
    AP_FEATURE_DELAYED_FIELDS = 36,
    AP_FEATURE_BYTECODE_V7 = 40,
    AP_FEATURE_BN254_STRUCTURES = 43,
    AP_FEATURE_REFUNDABLE_BYTES = 51,
    AP_FEATURE_STABLE_MODULES = 58,
    AP_FEATURE_OPERATIONS_DEFAULT_TO_FA = 65,
    AP_FEATURE_MULTISIG_PAYLOAD_MISMATCH = 70,
    AP_FEATURE_NO_USER_NATIVES = 71,
    AP_FEATURE_SERIALIZED_SCRIPT_ARGS = 72,
    AP_FEATURE_ENUMS = 74,
    AP_FEATURE_ACCESS_CONTROL = 75,
    AP_FEATURE_STABLE_SCRIPTS = 76,
    AP_FEATURE_SIMULATION_ENHANCEMENT = 78,
    AP_FEATURE_NATIVE_MEMORY_OPERATIONS = 80,
    AP_FEATURE_SECOND_LOADER = 81,
    AP_FEATURE_NO_NESTED_PUBLISHING = 82,
    AP_FEATURE_CALL_CACHE = 83,
    AP_FEATURE_PERMISSIONED_SIGNER = 84,
    AP_FEATURE_ACCOUNT_ABSTRACTION = 85,
    AP_FEATURE_BYTECODE_V8 = 86,
    AP_FEATURE_DERIVABLE_ABSTRACTION = 88,
    AP_FEATURE_FUNCTION_VALUES = 89,
    AP_FEATURE_NEW_ACCOUNTS_DEFAULT_TO_FA = 90,
    AP_FEATURE_DEFAULT_ACCOUNT = 91,
    AP_FEATURE_PAYLOAD_V2 = 93,
    AP_FEATURE_ORDERLESS = 94,
    AP_FEATURE_LAZY_LOADING = 95,
    AP_FEATURE_CAPTURE_OPTION = 99,
    AP_FEATURE_TRUSTED_CODE = 100,
    AP_FEATURE_ENUM_OPTION = 101,
    AP_FEATURE_BYTECODE_V9 = 102,
    AP_FEATURE_FRAMEWORK_FOR_OPTION = 103,
    AP_FEATURE_SESSION_CONTINUATION = 104,
    AP_FEATURE_BYTECODE_V10 = 106,
    AP_FEATURE_STRUCT_ARGUMENTS = 109,
    AP_FEATURE_MULTISIG_SCRIPT = 110,
    AP_FEATURE_TRANSACTION_LIMITS = 111,
    AP_FEATURE_VERSIONED_PROLOGUE = 112,
    AP_NEWEST_FEATURE = 116,
} ap_feature;

typedef struct ap_rules {
    /* What the rest follows from. */
    uint64_t gas_version;
    uint8_t features[AP_FEATURE_BYTES]; /* flag n is bit n % 8 of byte n / 8 */
    uint8_t chain_id;
    uint8_t network; /* the id of the chain whose rules apply, if not 0; otherwise `chain_id` */
    uint64_t epoch_start;    /* the last reconfiguration, in microseconds; only for resolving */
    bool has_october_prices; /* the schedule has the keys that it gained in October 2026 */

    /* Code. */
    uint32_t max_bytecode_version;
    bool lazy_loading;
    bool call_cache;
    bool shares_plain_caches; /* a non-generic function has one call cache, whoever calls it */
    bool shares_generic_caches;
    bool signer_is_enum;
    bool function_values;
    bool enum_option;
    bool capture_option;
    bool charge_dependencies;
    bool charge_type_tag_dependencies;
    bool natives_charge_as_they_go;
    bool pack_checks_depth;
    bool hides_dependency_limit; /* see mv_config */
    bool knows_all_natives;      /* so one that movegas lacks, the chain lacks too */
    uint32_t max_layout_nodes;

    /* Checks that each began as a flag, and that later nodes make whatever the flag says. */
    bool rejects_unstable_modules;
    bool rejects_unstable_scripts;
    bool rejects_user_natives;
    bool rejects_nested_publishing; /* by an init_module */
    bool has_second_loader;

    /* Transactions. */
    bool account_abstraction; /* of either kind */
    bool size_includes_authenticator;
    bool size_rule_is_unsure; /* near the day when that changed, which we do not know to the hour */
    bool emits_fee_statement;

    /* Storage. */
    bool refunds_deletions;
    bool refundable_bytes;

    /* Timed flags: see network.h. */
    bool module_complexity_check;
    bool entry_compatibility;
    bool charge_bytes_for_prints;
    bool fix_memory_tracking;
    bool fix_table_memory_double_counting;
    bool charges_serialization;   /* value traversal: MeterBcsByValueSize */
    bool charges_deserialization; /* likewise: MeterValueNodesOnDeserialize */
    bool may_charge_traversal;    /* the chain has proposed those two, with no public date */
} ap_rules;

static inline bool ap_feature_on(const ap_rules *rules, unsigned feature) {
    return feature < AP_FEATURE_BYTES * 8 && (rules->features[feature / 8] >> (feature % 8) & 1);
}

/* Fills the rest from the first five fields. */
void ap_rules_resolve(ap_rules *rules);

#endif
