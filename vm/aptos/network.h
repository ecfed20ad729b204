/* All that differs between one chain and another, apart from what their states hold. */
#ifndef MOVEGAS_VM_APTOS_NETWORK_H
#define MOVEGAS_VM_APTOS_NETWORK_H

#include <movegas/base.h>

/* In place of a date. */
#define AP_NEVER UINT64_MAX
#define AP_BY_GAS_VERSION (UINT64_MAX - 1) /* it came with a release of the node's software */

/* When a rule came into force, in seconds since 1970; 0 if it always was. A node compares these
 * with the time of the last reconfiguration: see TimedFeatureFlag::activation_time_on. */
typedef struct ap_dates {
    uint64_t module_complexity_check;
    uint64_t entry_compatibility;
    uint64_t charge_bytes_for_prints;
    uint64_t fix_memory_tracking;
    uint64_t disable_capture_option;
    uint64_t fix_table_memory;

    /* Only the day or the month of these is public, and they may be AP_BY_GAS_VERSION. */
    uint64_t full_size; /* a transaction's size includes its authenticator */
    uint64_t serialization_charge;
    uint64_t deserialization_charge;
} ap_dates;

typedef struct ap_network {
    uint8_t chain_id;
    bool is_fork;                /* it is not Aptos's, so it may have natives of its own */
    bool rejects_unstable_code;  /* from a compiler or language version that is not released */
    uint64_t full_size_lead;     /* how many seconds before its date that rule may have begun */
    uint64_t traversal_proposed; /* from then on it may charge for value traversal; or 0 */
    ap_dates dates;
} ap_network;

enum {
    AP_CHAIN_MAINNET = 1,
    AP_CHAIN_TESTNET = 2,
    AP_CHAIN_TESTING = 4,
};

/* Never NULL: all chains without an entry of their own share one. */
const ap_network *ap_network_of(uint8_t chain_id);

#endif
