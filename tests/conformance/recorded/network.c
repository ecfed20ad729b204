/* The code, prices and feature flags that a network had on the day of a record.
 *
 * Mainnet's come from its governance proposals, on top of a devnet genesis that supplies the
 * framework's own resources. Testnet takes each of them earlier. */
#include "tests/conformance/recorded/recorded.h"

#include "base/hex.h"
#include "vm/move/format/module.h"
#include "vm/state/key.h"

#include <stdlib.h>
#include <time.h>

enum {
    VOTING_DAYS = 7,         /* from a proposal to its effect on mainnet */
    TESTNET_LEAD_DAYS = 14,  /* from its effect on testnet to the proposal */
    OLDEST_GAS_VERSION = 13, /* see restate_schedule */
    FEATURE_BYTES = 16,
};

typedef struct dated {
    const char *day;
    const char *name;
} dated;

/* Those that change code, prices or flags, by the day of their last commit. */
static const dated proposals[] = {
    {"2023-03-01", "v1.2"},
    {"2023-03-31", "v1.3.0"},
    {"2023-05-12", "v1.4"},
    {"2023-05-26", "2023-05-26-disable-signature-checker-v2"},
    {"2023-06-06", "2023-06-05-reenable-signature-checker-v2"},
    {"2023-07-10", "v1.5"},
    {"2023-08-09", "v1.5.1"},
    {"2023-08-15", "v1.6"},
    {"2023-09-07", "2023-08-22-enable-periodical-reward-rate-decrease"},
    {"2023-10-04", "v1.7"},
    {"2023-11-22", "v1.8"},
    {"2023-12-07", "v1.8.1"},
    {"2024-01-18", "v1.8.2"},
    {"2024-01-25", "v1.9"},
    {"2024-03-30", "v1.10"},
    {"2024-04-15", "v1.10.1"},
    {"2024-05-01", "v1.11"},
    {"2024-05-07", "v1.11.1"},
    {"2024-05-21", "v1.12"},
    {"2024-05-22", "2024-05-22-delegation-pool-allowlisting"},
    {"2024-05-22", "2024-05-22-multisig-v2-enhancement"},
    {"2024-05-23", "2024-05-23-keyless"},
    {"2024-05-23", "2024-05-23-reject-unstable-bytecode"},
    {"2024-05-31", "v1.12.1"},
    {"2024-06-03", "2024-06-03-transaction-context-extension"},
    {"2024-06-06", "v1.13"},
    {"2024-06-14", "2024-06-13-enable-dispatchable-fungible-asset"},
    {"2024-06-20", "v1.14"},
    {"2024-07-01", "2024-07-01-enable-fa-migration"},
    {"2024-07-01", "v1.15"},
    {"2024-07-02", "2024-07-02-enable-limit-vm-type-size"},
    {"2024-07-10", "2024-07-09-enable-aggregator-v2-is-at-least-api"},
    {"2024-07-22", "v1.16"},
    {"2024-07-25", "2024-07-17-enable-bn254"},
    {"2024-07-25", "2024-07-24-enable-coin-to-fa-migration"},
    {"2024-08-02", "v1.17"},
    {"2024-08-28", "2024-08-22-reject-unstable-bytecode-for-script"},
    {"2024-09-05", "v1.18"},
    {"2024-09-10", "2024-08-30-enable-v7"},
    {"2024-09-23", "2024-09-19-enable-multisig-prologue-check"},
    {"2024-09-24", "v1.19"},
    {"2024-09-26", "2024-09-26-enable-concurrent-fungible-balance"},
    {"2024-09-26", "2024-09-26-enable-native-object-derived-address"},
    {"2024-10-01", "2024-09-19-enable-federated-keyless"},
    {"2024-10-04", "v1.20"},
    {"2024-10-18", "2024-10-15-enable-enum"},
    {"2024-10-21", "v1.21.0"},
    {"2024-10-28", "2024-10-25-signer-native-format-fix"},
    {"2024-11-08", "v1.22"},
    {"2024-11-15", "2024-11-07-transaction-simulation-enhancement"},
    {"2024-11-19", "v1.23.0"},
    {"2024-12-09", "2024-12-09-enable-collection-owner"},
    {"2024-12-09", "v1.24.0"},
    {"2024-12-16", "v1.24.1"},
    {"2024-12-18", "2024-12-17-enable-native-memory-operations"},
    {"2025-01-06", "v1.25.0"},
    {"2025-02-11", "v1.26.0"},
    {"2025-02-12", "2025-10-02-disallow-init-module-to-publish-modules"},
    {"2025-02-12", "2025-10-02-enable-loader-v2"},
    {"2025-03-03", "v1.27.1"},
    {"2025-04-15", "v1.28.7"},
    {"2025-05-07", "2025-04-16-module-event-migration"},
    {"2025-05-20", "v1.29.0"},
    {"2025-06-12", "v1.30.0"},
    {"2025-06-17", "2025-06-12-disable-concurrent-fa-balance"},
    {"2025-06-17", "2025-06-17-account-abstraction"},
    {"2025-06-18", "2025-06-16-derivable-account-abstraction-feature-series"},
    {"2025-06-19", "v1.30.1"},
    {"2025-06-21", "v1.30.2"},
    {"2025-06-25", "2025-06-23-disable-account-abstraction"},
    {"2025-07-09", "2025-06-17-stateless-account"},
    {"2025-07-09", "v1.31.0"},
    {"2025-07-17", "2025-06-11-new-accounts-default-to-fa-store"},
    {"2025-07-28", "v1.32.0"},
};

/* Each serves from its day on. Mainnet paired APT with a fungible asset in August 2024. */
static const dated blobs[] = {
    {"", "devnet-2024-02.blob"},
    {"2024-04-22", "devnet-2024-03.blob"},
    {"2024-08-01", "devnet-2024-09.blob"},
    {"2024-11-20", "devnet-2025-02.blob"},
};

static const char *day_of(const record *source, int days_later) {
    time_t moment = (time_t)source->seconds + (time_t)days_later * 24 * 3600;
    struct tm parts;
    char day[16];
    require(gmtime_r(&moment, &parts) && strftime(day, sizeof day, "%Y-%m-%d", &parts));
    return test_format("%s", day);
}

static size_t count_until(const dated *list, size_t count, const char *day) {
    while (count > 0 && strcmp(list[count - 1].day, day) > 0)
        count--;
    return count;
}

/* --- Reading a proposal's scripts --- */

/* The bytes of the first literal in `text`: x"0102" or vector[1u8, 2]. */
static mg_bytes read_literal(const char *text) {
    buffer bytes = {0};
    text += strcspn(text, "\"[");
    if (*text == '"') {
        require(hex_read(test_copy(text + 1, strcspn(text + 1, "\"")), &bytes, NULL));
        return keep_buffer(&bytes);
    }
    while (*(text += strcspn(text, "0123456789]")) != ']') {
        char *end;
        buffer_byte(&bytes, (uint8_t)strtoul(text, &end, 10));
        text = end + strcspn(end, ",]");
    }
    return keep_buffer(&bytes);
}

static void put(mg_state *state, mg_bytes key, mg_bytes value) {
    mg_state_write write = {.key = key, .kind = MG_WRITE_MODIFY, .value = value};
    mg_error error;
    assert_ok(mg_state_commit(state, &(mg_commit){.writes = &write, .write_count = 1}, &error),
              error);
}

static mg_bytes config_key(const char *module, const char *name) {
    static const mg_address framework = ADDRESS_OF(1);
    buffer key = {0};
    key_write_framework_resource(&key, &framework, module, name);
    return keep_buffer(&key);
}

mg_bytes network_schedule(mg_state *state) {
    mg_state_slot slot;
    require(mg_state_read(state, config_key("gas_schedule", "GasScheduleV2"), &slot, NULL));
    return slot.value;
}

/* A chunk is a module, or a piece of the package's metadata. */
static void put_modules(mg_state *state, const char *script) {
    static const uint8_t magic[] = {0xA1, 0x1C, 0xEB, 0x0B};
    for (; (script = strstr(script, "let chunk")); script++) {
        mg_bytes code = read_literal(script);
        if (code.size < sizeof magic || memcmp(code.data, magic, sizeof magic) != 0)
            continue;
        mv_rejection failure;
        mv_module *module = mv_read_module(code, &failure);
        assert_ok(module, failure.error);
        buffer key = {0};
        key_write_module(&key, module->id.address, text_bytes(module->id.name));
        put(state, keep_buffer(&key), code);
        mv_module_free(module);
    }
}

/* What the proposals so far add up to. */
typedef struct history {
    uint8_t features[FEATURE_BYTES];
    mg_bytes schedule;
    const char *release; /* the last one with code */
} history;

static void change_flags(history *so_far, const char *list, bool on) {
    mg_bytes flags = list ? read_literal(list) : (mg_bytes){0};
    for (size_t i = 0; i < flags.size; i++) {
        require(flags.data[i] / 8 < FEATURE_BYTES);
        uint8_t *byte = &so_far->features[flags.data[i] / 8];
        uint8_t bit = (uint8_t)(1 << flags.data[i] % 8);
        *byte = on ? *byte | bit : *byte & ~bit;
    }
}

static json_t *scripts_of(const char *proposal) {
    return list_files(test_path(test_corpus_path("mainnet-proposals"), proposal), ".move");
}

/* Only a package's script has a package's name, and those are large: they are read on demand. */
static bool is_package(const char *path) {
    const char *name = strrchr(path, '/');
    return strstr(name, "-move-stdlib") || strstr(name, "-aptos-");
}

static void apply_proposal(history *so_far, const char *proposal) {
    json_t *paths = scripts_of(proposal);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (is_package(path)) {
            so_far->release = proposal;
            continue;
        }
        const char *script = test_read_text(path);
        change_flags(so_far, strstr(script, "let enabled_blob"), true);
        change_flags(so_far, strstr(script, "let disabled_blob"), false);
        const char *schedule = strstr(script, "let gas_schedule_blob");
        if (schedule)
            so_far->schedule = read_literal(schedule);
    }
    json_decref(paths);
}

static const history *history_after(size_t count) {
    static history known[COUNT_OF(proposals) + 1];
    static size_t known_count;
    for (; known_count < count; known_count++) {
        known[known_count + 1] = known[known_count];
        apply_proposal(&known[known_count + 1], proposals[known_count].name);
    }
    return &known[count];
}

static void put_release(mg_state *state, const char *release) {
    json_t *paths = scripts_of(release);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        if (is_package(path))
            put_modules(state, test_read_text(path));
    }
    json_decref(paths);
}

/* --- The network --- */

static uint64_t price_in(mg_bytes schedule, mg_bytes name, uint64_t otherwise) {
    bcs_reader in = bcs_open(schedule);
    bcs_read_u64(&in);
    for (size_t left = bcs_read_count(&in); left > 0; left--) {
        bool is_wanted = bytes_equal(bcs_read_bytes(&in), name);
        uint64_t price = bcs_read_u64(&in);
        if (is_wanted)
            return price;
    }
    return otherwise;
}

/* Version 13 is version 14 with no charge for type nodes, and other names for the storage fees. So
 * it is run as 14: with its own prices, type nodes at zero, and the renamed ones as in `newer`. */
static mg_bytes restate_schedule(mg_bytes older, mg_bytes newer) {
    buffer out = {0};
    bcs_reader in = bcs_open(newer);
    bcs_write_u64(&out, bcs_read_u64(&in));
    size_t count = bcs_read_count(&in);
    bcs_write_uleb(&out, count);
    for (size_t i = 0; i < count; i++) {
        mg_bytes name = bcs_read_bytes(&in);
        uint64_t price = price_in(older, name, bcs_read_u64(&in));
        bcs_write_bytes(&out, name);
        bcs_write_u64(&out, bytes_equal(name, text_bytes("instr.subst_ty_per_node")) ? 0 : price);
    }
    return keep_buffer(&out);
}

static network_day open_blob(const record *source) {
    const char *name = blobs[count_until(blobs, COUNT_OF(blobs), day_of(source, 0)) - 1].name;
    mg_error error;
    mg_state *genesis = mg_state_open_genesis(test_corpus_path(name), &error);
    assert_ok(genesis, error);
    mg_state *fork = mg_state_fork(genesis, &error);
    assert_ok(fork, error);
    mg_state_close(genesis);
    return (network_day){fork, name};
}

network_day network_open(const record *source) {
    if (source->network >= NETWORK_DEVNET)
        return open_blob(source);
    int shift = source->network == NETWORK_MAINNET ? -VOTING_DAYS : TESTNET_LEAD_DAYS;
    const history *then =
        history_after(count_until(proposals, COUNT_OF(proposals), day_of(source, shift)));
    bcs_reader schedule = bcs_open(then->schedule);
    unsigned version = (unsigned)bcs_read_u64(&schedule);
    if (version < OLDEST_GAS_VERSION)
        return (network_day){NULL, version ? test_format("gas version %u", version)
                                           : "a gas version below 5"};

    network_day day = open_blob(source);
    put_release(day.state, then->release);
    buffer features = {0};
    bcs_write_bytes(&features, (mg_bytes){then->features, FEATURE_BYTES});
    put(day.state, config_key("features", "Features"), keep_buffer(&features));
    put(day.state, config_key("gas_schedule", "GasScheduleV2"),
        version == OLDEST_GAS_VERSION
            ? restate_schedule(then->schedule, network_schedule(day.state))
            : then->schedule);
    day.description = test_format("%s, gas version %u", then->release, version);
    return day;
}
