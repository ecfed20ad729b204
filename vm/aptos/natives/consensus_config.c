/* 0x1::consensus_config. The whole configuration is read, since one that the chain cannot decode
 * counts as the default, which has validator transactions off. */
#include "vm/aptos/natives/support.h"

/* The formats count from 1. Each of these adds a field at the end. */
enum {
    FORMAT_WITH_VALIDATOR_TXNS = 3,
    FORMAT_WITH_WINDOW_SIZE = 4,
    FORMAT_WITH_RANDOMNESS_CHECK = 5,
    NEWEST_FORMAT = 5,
};

/* Reads the number of an enum that has two variants. */
static bool is_second_variant(bcs_reader *in) {
    return bcs_read_uleb(in, 1) == 1;
}

static void skip_reputation(bcs_reader *in) {
    is_second_variant(in);                  /* both have the same fields */
    bcs_read_raw(in, 3 * sizeof(uint64_t)); /* weights */
    bcs_read_raw(in, sizeof(uint32_t));     /* the failure threshold */
    bcs_read_raw(in, 2 * sizeof(uint64_t)); /* windows */
    bcs_read_bool(in);                      /* whether voting power counts */
    bcs_read_raw(in, sizeof(uint32_t));     /* epochs of history */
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
    else if (kind == BY_ROUND) /* a map from round to proposer */
        bcs_read_raw(in, bcs_read_count(in) * (sizeof(uint64_t) + MG_ADDRESS_SIZE));
    else
        bcs_read_raw(in, sizeof(uint32_t)); /* rounds in a row */
}

static void skip_main_config(bcs_reader *in) {
    bcs_read_bool(in);                      /* decoupled execution */
    bcs_read_raw(in, 2 * sizeof(uint64_t)); /* back pressure, and rounds to exclude */
    skip_election(in);
    bcs_read_u64(in); /* failed authors to store */
}

static void skip_algorithm(bcs_reader *in) {
    enum {
        JOLTEON,
        DAG,
        JOLTEON_V2
    };
    uint64_t kind = bcs_read_uleb(in, JOLTEON_V2);
    if (kind == DAG) {
        bcs_read_u64(in);          /* the window of history */
        if (is_second_variant(in)) /* anchors are elected by reputation */
            skip_reputation(in);
        return;
    }
    skip_main_config(in);
    bcs_read_bool(in); /* the quorum store */
    if (kind == JOLTEON_V2)
        bcs_read_bool(in); /* order votes */
}

static void validator_txn_enabled(mv_call *call) {
    bcs_reader in = bcs_open(mv_arg_bytes(call, 0));
    uint64_t format = bcs_read_uleb(&in, UINT32_MAX) + 1;
    if (format < FORMAT_WITH_VALIDATOR_TXNS)
        return;
    if (format > NEWEST_FORMAT) {
        ap_assume(ap_context_of(call), "a consensus configuration of an unknown format is taken "
                                       "to have validator transactions off");
        return;
    }
    skip_algorithm(&in);
    bool enabled = is_second_variant(&in);
    if (enabled)
        bcs_read_raw(&in, 2 * sizeof(uint64_t)); /* their limits in a block */
    if (format >= FORMAT_WITH_WINDOW_SIZE && bcs_read_bool(&in))
        bcs_read_u64(&in);
    if (format >= FORMAT_WITH_RANDOMNESS_CHECK)
        bcs_read_bool(&in);
    mv_return_u64(call, 0, bcs_finish(&in, NULL) && enabled);
}

static const ap_native natives[] = {
    {"validator_txn_enabled_internal", "[u8] -> bool", validator_txn_enabled},
    {0},
};

const ap_native_module ap_consensus_config_module = {.natives = natives};
