/* 0x1::consensus_config. The whole configuration is read, since one that the chain cannot decode
 * counts as the default, which has validator transactions off. */
#include "vm/aptos/natives/support.h"

enum {
    NEWEST_FORMAT = 5
};

static void skip_reputation(bcs_reader *in) {
    bcs_read_uleb(in, 1);
    bcs_read_raw(in, 3 * sizeof(uint64_t) + sizeof(uint32_t) + 2 * sizeof(uint64_t));
    bcs_read_bool(in);
    bcs_read_raw(in, sizeof(uint32_t));
}

static void skip_election(bcs_reader *in) {
    enum {
        FIXED,
        ROTATING,
        BY_REPUTATION,
        BY_ROUND
    };
    uint64_t kind = bcs_read_uleb(in, BY_ROUND);
    if (kind == BY_REPUTATION)
        skip_reputation(in);
    else if (kind == BY_ROUND)
        bcs_read_raw(in, bcs_read_count(in) * (sizeof(uint64_t) + MG_ADDRESS_SIZE));
    else
        bcs_read_raw(in, sizeof(uint32_t));
}

static void skip_main_config(bcs_reader *in) {
    bcs_read_bool(in);
    bcs_read_raw(in, 2 * sizeof(uint64_t));
    skip_election(in);
    bcs_read_u64(in);
}

static void skip_algorithm(bcs_reader *in) {
    enum {
        JOLTEON,
        DAG,
        JOLTEON_V2
    };
    uint64_t kind = bcs_read_uleb(in, JOLTEON_V2);
    if (kind == DAG) {
        bcs_read_u64(in);
        if (bcs_read_uleb(in, 1) == 1)
            skip_reputation(in);
        return;
    }
    skip_main_config(in);
    bcs_read_bool(in);
    if (kind == JOLTEON_V2)
        bcs_read_bool(in);
}

static void validator_txn_enabled(mv_call *call) {
    bcs_reader in = bcs_open(mv_arg_bytes(call, 0));
    uint64_t format = bcs_read_uleb(&in, UINT32_MAX) + 1;
    if (format < 3)
        return;
    if (format > NEWEST_FORMAT) {
        ap_assume(ap_context_of(call), "a consensus configuration of an unknown format is taken "
                                       "to have validator transactions off");
        return;
    }
    skip_algorithm(&in);
    bool enabled = bcs_read_uleb(&in, 1) == 1;
    if (enabled)
        bcs_read_raw(&in, 2 * sizeof(uint64_t));
    if (format >= 4 && bcs_read_bool(&in))
        bcs_read_u64(&in);
    if (format >= 5)
        bcs_read_bool(&in);
    mv_return_u64(call, 0, bcs_finish(&in, NULL) && enabled);
}

static const ap_native natives[] = {
    {"validator_txn_enabled_internal", "[u8] -> bool", validator_txn_enabled},
    {0},
};

const ap_native_module ap_consensus_config_module = {.natives = natives};
