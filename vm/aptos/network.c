#include "vm/aptos/network.h"

#include "base/error.h"

enum {
    HOUR = 3600,
    DAY = 24 * HOUR,
    FULL_SIZE_DAY = 1770595200, /* 2026-02-09 */
    /* The days on which Aptos described each charge in public. */
    SERIALIZATION_DAY = 1786060800,     /* 2026-08-07 */
    DESERIALIZATION_DAY = 1787529600,   /* 2026-08-24 */
    MOVEMENT_DAY = 1754956800,          /* 2025-08-11, 17:00 in Los Angeles */
    MOVEMENT_PROPOSAL_DAY = 1788652800, /* 2026-09-06 */
};

#define BY_SOFTWARE                                                                                \
    .full_size = AP_BY_GAS_VERSION, .serialization_charge = AP_BY_GAS_VERSION,                     \
    .deserialization_charge = AP_BY_GAS_VERSION

/* Movement's node has one date for all the timed flags that it knows. */
#define MOVEMENT(id)                                                                               \
    {                                                                                              \
        .chain_id = (id), .is_fork = true, .traversal_proposed = MOVEMENT_PROPOSAL_DAY,            \
        .dates = {                                                                                 \
            .module_complexity_check = MOVEMENT_DAY,                                               \
            .entry_compatibility = MOVEMENT_DAY,                                                   \
            .charge_bytes_for_prints = MOVEMENT_DAY,                                               \
            .fix_memory_tracking = MOVEMENT_DAY,                                                   \
            .disable_capture_option = AP_NEVER,                                                    \
            .fix_table_memory = AP_NEVER,                                                          \
            .full_size = AP_BY_GAS_VERSION,                                                        \
            .serialization_charge = AP_NEVER,                                                      \
            .deserialization_charge = AP_NEVER,                                                    \
        },                                                                                         \
    }

static const ap_network networks[] = {
    /* Aptos's mainnet */
    {.chain_id = AP_CHAIN_MAINNET,
     .rejects_unstable_code = true,
     .dates = {.module_complexity_check = 1720033200,
               .entry_compatibility = 1731441600,
               .charge_bytes_for_prints = 1741737600,
               .fix_memory_tracking = 1741737600,
               .fix_table_memory = 1761066000,
               .full_size = FULL_SIZE_DAY,
               .serialization_charge = SERIALIZATION_DAY,
               .deserialization_charge = DESERIALIZATION_DAY}},
    /* Aptos's testnet */
    {.chain_id = AP_CHAIN_TESTNET,
     .full_size_lead = (uint64_t)30 * DAY,
     .dates = {.module_complexity_check = 1719356400,
               .entry_compatibility = 1730923200,
               .charge_bytes_for_prints = 1741377600,
               .fix_memory_tracking = 1741377600,
               .disable_capture_option = 1757962800,
               .fix_table_memory = 1760659200,
               .full_size = FULL_SIZE_DAY,
               .serialization_charge = SERIALIZATION_DAY,
               .deserialization_charge = DESERIALIZATION_DAY}},
    /* A local node, and Aptos's own tests */
    {.chain_id = AP_CHAIN_TESTING,
     .dates = {.fix_memory_tracking = HOUR, .disable_capture_option = HOUR, BY_SOFTWARE}},
    MOVEMENT(126), /* its mainnet */
    MOVEMENT(250), /* its testnet */
};

const ap_network *ap_network_of(uint8_t chain_id) {
    static const ap_network any_other = {.dates = {BY_SOFTWARE}};
    for (size_t i = 0; i < COUNT_OF(networks); i++)
        if (networks[i].chain_id == chain_id)
            return &networks[i];
    return &any_other;
}
