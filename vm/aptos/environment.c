/* Reading the chain's configuration from the state, and keeping the VM in step with it. */
#include "vm/aptos/chain.h"

#include "base/hex.h"
#include "vm/aptos/publish/admission.h"
#include "vm/state/state.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const mg_address framework = ADDRESS_OF(1);

bool ap_notes_add(ap_notes *notes, arena *pool, const char *line) {
    for (size_t i = 0; i < notes->count; i++)
        if (strcmp(notes->lines[i], line) == 0)
            return true;
    const char *copy = arena_string(pool, line);
    if (!copy || !ARRAY_RESERVE(notes->lines, notes->capacity, notes->count + 1))
        return false;
    notes->lines[notes->count++] = copy;
    return true;
}

/* --- Reading --- */

typedef enum config {
    SCHEDULE,
    FEATURES,
    CHAIN_ID,
    EPOCH,
    CLOCK,
    CONFIG_COUNT,
} config;

static const char *const config_names[CONFIG_COUNT][2] = {
    [SCHEDULE] = {"gas_schedule", "GasScheduleV2"},
    [FEATURES] = {"features", "Features"},
    [CHAIN_ID] = {"chain_id", "ChainId"},
    [EPOCH] = {"reconfiguration", "Configuration"},
    [CLOCK] = {"timestamp", "CurrentTimeMicroseconds"},
};

static bool read_configs(mg_chain *chain, mg_state_slot slots[CONFIG_COUNT], mg_error *error) {
    buffer *out = ap_fresh_scratch(chain);
    for (size_t i = 0; i < CONFIG_COUNT; i++)
        key_write_framework_resource(out, &framework, config_names[i][0], config_names[i][1]);
    if (!buffer_check(out, error))
        return false;
    mg_bytes keys[CONFIG_COUNT];
    bcs_reader in = bcs_open(buffer_bytes(out));
    for (size_t i = 0; i < CONFIG_COUNT; i++)
        keys[i] = key_read(&in);
    if (mg_state_describe(chain->state).remote)
        mg_state_prefetch(chain->state, keys, CONFIG_COUNT);
    for (size_t i = 0; i < CLOCK; i++)
        if (!mg_state_read(chain->state, keys[i], &slots[i], error))
            return false;
    for (size_t i = 0; i < CLOCK; i++)
        if (!slots[i].exists &&
            (i == CHAIN_ID || (i == SCHEDULE && !chain->overrides.schedule_path)))
            return error_set(error, MG_ERROR_FORMAT,
                             "the state is not that of an Aptos chain: it has no 0x1::%s::%s",
                             config_names[i][0], config_names[i][1]);
    return true;
}

static bool read_rules(const mg_chain *chain, const mg_state_slot slots[CONFIG_COUNT],
                       ap_rules *rules, mg_error *error) {
    memset(rules, 0, sizeof *rules);
    rules->gas_version = chain->environment.schedule.version;
    rules->has_october_prices = chain->environment.schedule.present[AP_GAS_SIZE_CLOSURE_V2];
    bcs_reader in = bcs_open(slots[FEATURES].value);
    mg_bytes flags = bcs_read_bytes(&in);
    if (flags.size > AP_FEATURE_BYTES)
        return error_set(error, MG_ERROR_LIMIT, "the state has feature flags past %d",
                         AP_FEATURE_BYTES * 8 - 1);
    for (size_t i = 0; i < AP_FEATURE_BYTES; i++)
        rules->features[i] = ((i < flags.size ? flags.data[i] : 0) | chain->overrides.enabled[i]) &
                             ~chain->overrides.disabled[i];
    in = bcs_open(slots[CHAIN_ID].value);
    rules->chain_id = bcs_read_u8(&in);
    rules->network = chain->overrides.network;
    in = bcs_open(slots[EPOCH].value);
    bcs_read_u64(&in);
    rules->epoch_start = bcs_read_u64(&in);
    ap_rules_resolve(rules);

    /* A new epoch changes nothing unless it passes the day of a timed flag. */
    rules->epoch_start = 0;
    return true;
}

/* The Features resource as Move code is to see it, no shorter than the state's. */
static bool encode_features(mg_chain *chain, mg_bytes stored, mg_error *error) {
    ap_environment *environment = &chain->environment;
    bcs_reader in = bcs_open(stored);
    size_t least = bcs_read_bytes(&in).size;
    size_t size = AP_FEATURE_BYTES;
    while (size > least && environment->rules.features[size - 1] == 0)
        size--;
    buffer_clear(&environment->features);
    bcs_write_bytes(&environment->features, (mg_bytes){environment->rules.features, size});
    return buffer_check(&environment->features, error);
}

/* --- Assumptions that hold for every run --- */

PRINTF_LIKE(2, 3) static bool assume(mg_chain *chain, const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return ap_notes_add(&chain->environment.assumptions, &chain->environment.pool, line);
}

static bool assume_flags(mg_chain *chain, const uint8_t *flags, unsigned first, const char *what) {
    buffer *list = ap_fresh_scratch(chain);
    for (unsigned flag = first; flag < AP_FEATURE_BYTES * 8; flag++)
        if (!flags[flag / 8])
            flag |= 7; /* on to the next byte */
        else if (flags[flag / 8] >> (flag % 8) & 1)
            buffer_format(list, "%s%u", list->size ? ", " : "", flag);
    const char *text = buffer_string(list);
    return !list->failed && (!text[0] || assume(chain, "feature flags %s: %s", what, text));
}

static bool assume_overrides(mg_chain *chain) {
    const ap_overrides *overrides = &chain->overrides;
    if (overrides->schedule_path &&
        !assume(chain, "prices and gas version come from %s, not from the state",
                overrides->schedule_path))
        return false;
    char text[MG_ADDRESS_TEXT_SIZE];
    for (const ap_known_module *module = overrides->modules; module; module = module->hh.next)
        if (!assume(chain, "a local build takes the place of %s::%s",
                    mg_address_format(&module->address, text), module->name))
            return false;
    return assume_flags(chain, overrides->enabled, 0, "turned on") &&
           assume_flags(chain, overrides->disabled, 0, "turned off");
}

static bool assume_unknown_rules(mg_chain *chain) {
    const ap_schedule *schedule = &chain->environment.schedule;
    const ap_rules *rules = &chain->environment.rules;
    return (schedule->version <= AP_NEWEST_GAS_VERSION ||
            assume(chain,
                   "gas version %" PRIu64 " is newer than movegas knows: the rules of version %d "
                   "are applied",
                   schedule->version, AP_NEWEST_GAS_VERSION)) &&
           (!schedule->unknown ||
            assume(chain, "gas parameters that movegas does not know are not charged: %s",
                   schedule->unknown)) &&
           (!rules->may_charge_traversal ||
            assume(chain, "value traversal is not charged: this chain proposed that charge in "
                          "September 2026, and has published no date for it")) &&
           (!ap_feature_on(rules, AP_FEATURE_SESSION_CONTINUATION) ||
            assume(chain, "session continuation (feature flag 104) is not modelled: reads of the "
                          "prologue are charged again")) &&
           (!rules->enum_option || ap_feature_on(rules, AP_FEATURE_FRAMEWORK_FOR_OPTION) ||
            assume(chain, "0x1::option is the state's: with feature flag 101 and without 103, a "
                          "node runs a version of its own, whose charges differ")) &&
           assume_flags(chain, rules->features, AP_NEWEST_FEATURE + 1,
                        "that the VM does not know and only Move code heeds");
}

void ap_write_builtin_key(buffer *out) {
    key_write_framework_resource(out, &framework, "movegas", "BuiltInChain");
}

static bool list_assumptions(mg_chain *chain, mg_error *error) {
    mg_state_slot mark = {0};
    uint8_t chain_id = chain->environment.rules.chain_id;
    if (chain_id == AP_BUILTIN_CHAIN_ID ||
        (chain_id == AP_CHAIN_TESTING && chain->environment.rules.has_october_prices)) {
        ap_write_builtin_key(ap_fresh_scratch(chain));
        if (!buffer_check(&chain->scratch, error) ||
            !mg_state_read(chain->state, buffer_bytes(&chain->scratch), &mark, error))
            return false;
    }
    bool listed = (!mark.exists || assume(chain, "%.*s", (int)(mark.value.size % 1024),
                                          (const char *)mark.value.data)) &&
                  assume_overrides(chain) && assume_unknown_rules(chain);
    return listed || error_memory(error);
}

/* --- The VM --- */

static uint64_t look_up_price(void *schedule, const char *key) {
    return ap_schedule_price(schedule, key);
}

static uint32_t narrow(uint64_t limit) {
    return limit < UINT32_MAX ? (uint32_t)limit : UINT32_MAX;
}

static void set_prices(mv_prices *prices, ap_schedule *schedule, const ap_rules *rules) {
    enum {
        COMPARISONS_PER_TRAVERSAL = 3
    };
    const uint64_t *listed = schedule->prices;
    mv_prices_read(prices, look_up_price, schedule);
    prices->dependency_base = listed[AP_GAS_TXN_DEPENDENCY_PER_MODULE];
    prices->dependency_per_byte = listed[AP_GAS_TXN_DEPENDENCY_PER_BYTE];

    if (!schedule->present[AP_GAS_SIZE_CLOSURE])
        prices->size[MV_FUNCTION] = prices->size[MV_STRUCT];
    if (schedule->present[AP_GAS_SIZE_CLOSURE_V2]) {
        prices->old_closure_size = prices->size[MV_FUNCTION];
        prices->size[MV_FUNCTION] = listed[AP_GAS_SIZE_CLOSURE_V2];
        prices->closure_per_tag_unit = listed[AP_GAS_SIZE_CLOSURE_PER_TY_TAG_UNIT];
    }
    prices->packed_size[MV_FUNCTION] = prices->size[MV_FUNCTION];

    prices->traversal_base = gas_times(COMPARISONS_PER_TRAVERSAL, listed[AP_GAS_CMP_COMPARE_BASE]);
    prices->traversal_rate =
        gas_times(COMPARISONS_PER_TRAVERSAL, listed[AP_GAS_CMP_COMPARE_PER_ABS_VAL_UNIT]);
    prices->charges_serialization = rules->charges_serialization;
    prices->charges_deserialization = rules->charges_deserialization;
}

static mv_module_cache *module_cache_of(void *chain) {
    return state_module_cache(mg_chain_state(chain));
}

/* As aptos_prod_vm_config. */
bool ap_environment_start(mg_chain *chain, mg_error *error) {
    ap_schedule *schedule = &chain->environment.schedule;
    const ap_rules *rules = &chain->environment.rules;
    mv_config settings = mv_default_config();
    set_prices(&settings.prices, schedule, rules);
    settings.verifier = ap_verifier_config(rules);
    settings.verifier.max_version = MV_NEWEST_VERSION; /* admission checks it, with better words */
    settings.lazy_loading = rules->lazy_loading;
    settings.call_cache = rules->call_cache;
    settings.cache_sharing = rules->shares_generic_caches ? MV_SHARE_ALL
                             : rules->shares_plain_caches ? MV_SHARE_NON_GENERIC
                                                          : MV_SHARE_NONE;
    settings.signer_is_struct = !rules->signer_is_enum;
    settings.pack_checks_depth = rules->pack_checks_depth;
    settings.natives_pay_at_end = !rules->natives_charge_as_they_go;
    settings.can_capture_option = rules->capture_option;
    settings.limits_serialized_depth = rules->function_values;
    settings.trusts_framework = ap_feature_on(rules, AP_FEATURE_TRUSTED_CODE);
    settings.hides_dependency_limit = rules->hides_dependency_limit;
    settings.max_layout_nodes = rules->max_layout_nodes;
    if (schedule->present[AP_GAS_TXN_MAX_TY_SIZE]) {
        settings.max_type_nodes = narrow(schedule->prices[AP_GAS_TXN_MAX_TY_SIZE]);
        settings.max_type_depth = narrow(schedule->prices[AP_GAS_TXN_MAX_TY_DEPTH]);
    }
    if (mv_gas_of_rounds(&settings.prices, 1) == 0)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the gas schedule prices instr.branch, br_true, br_false or ret at 0, so "
                         "gas would not end a loop");
    mv_host host = ap_host(chain);
    host.module_cache = module_cache_of;
    chain->context.vm = mv_vm_new(&settings, &host, error);
    return chain->context.vm != NULL;
}

static void stop_vm(mg_chain *chain) {
    if (chain->context.vm)
        ap_natives_release(&chain->context);
    mv_vm_free(chain->context.vm);
    chain->context.vm = NULL;
    HASH_CLEAR(hh, chain->served);
    chain->environment.assumptions.count = 0;
    chain->environment.loaded = false;
    arena_reset(&chain->environment.pool);
}

static bool replace_schedule(mg_chain *chain, mg_bytes source, mg_error *error) {
    ap_environment *environment = &chain->environment;
    stop_vm(chain);
    ap_schedule_free(&environment->schedule);
    buffer_clear(&environment->schedule_source);
    if (!ap_schedule_decode(&environment->schedule, source, error))
        return false;
    buffer_add(&environment->schedule_source, source.data, source.size);
    return buffer_check(&environment->schedule_source, error);
}

static bool read_environment(mg_chain *chain, mg_error *error) {
    ap_environment *environment = &chain->environment;
    mg_state_slot slots[CONFIG_COUNT];
    if (!read_configs(chain, slots, error))
        return false;
    bool is_new = !environment->loaded ||
                  !bytes_equal(slots[SCHEDULE].value, buffer_bytes(&environment->schedule_source));
    if (is_new && !chain->overrides.schedule_path &&
        !replace_schedule(chain, slots[SCHEDULE].value, error))
        return false;
    ap_rules rules;
    if (!read_rules(chain, slots, &rules, error))
        return false;
    /* Both were cleared before they were filled, padding included. */
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (environment->loaded && memcmp(&rules, &environment->rules, sizeof rules) == 0)
        return true;

    stop_vm(chain);
    memcpy(&environment->rules, &rules, sizeof rules);
    environment->loaded = encode_features(chain, slots[FEATURES].value, error) &&
                          list_assumptions(chain, error) && ap_environment_start(chain, error);
    return environment->loaded;
}

typedef struct module_check {
    const ap_known_module *module;
    mg_state_slot stored;
} module_check;

static void forget_if_changed(mv_vm *vm, void *user) {
    const module_check *check = user;
    const mv_module *held =
        mv_binary_named(vm, &check->module->address, check->module->name)->module;
    if (held ? !bytes_equal(held->bytes, check->stored.value) : check->stored.exists)
        mv_module_changed(vm, &check->module->address, check->module->name);
}

/* Verifying a module again takes far longer than comparing its bytes. */
static bool recheck_modules(mg_chain *chain, bool only_written, mg_error *error) {
    mv_vm *vm = chain->context.vm;
    bool remote = mg_state_describe(chain->state).remote;
    for (const ap_known_module *module = chain->served; remote && module; module = module->hh.next)
        mg_state_prefetch(chain->state, &module->key, 1);
    for (ap_known_module *module = chain->served; module; module = module->hh.next) {
        if (only_written && !module->was_written)
            continue;
        ap_known_module *replaced;
        HASH_FIND(hh, chain->overrides.modules, module->key.data, module->key.size, replaced);
        module_check check = {.module = module};
        if (replaced)
            check.stored = (mg_state_slot){.exists = true, .value = replaced->bytecode};
        else if (!mg_state_read(chain->state, module->key, &check.stored, error))
            return false;
        if (!mv_protect(vm, forget_if_changed, &check))
            return error_memory(error);
        module->was_written = false;
    }
    return true;
}

void mg_chain_set_network(mg_chain *chain, uint8_t chain_id) {
    chain->overrides.network = chain_id;
    chain->environment.is_of_other_state = true; /* so that the rules are worked out again */
}

bool ap_environment_refresh(mg_chain *chain, mg_error *error) {
    ap_environment *environment = &chain->environment;
    if (environment->pinned)
        return true;
    uint64_t revision = mg_state_revision(chain->state);
    uint64_t code_revision = mg_state_code_revision(chain->state);
    bool stale = !environment->loaded || environment->is_of_other_state;
    if ((stale || revision != environment->revision) && !read_environment(chain, error))
        return false;
    bool has_other_code = stale || code_revision != environment->code_revision;
    if ((has_other_code || environment->has_foreign_code) &&
        !recheck_modules(chain, !has_other_code, error))
        return false;
    environment->revision = revision;
    environment->code_revision = code_revision;
    environment->is_of_other_state = environment->has_foreign_code = false;
    return true;
}

/* All configuration is in resources at 0x1. */
void ap_environment_committed(mg_chain *chain) {
    for (const ap_slot *slot = chain->changes.slots; slot; slot = slot->next)
        if ((slot->prepared || slot->billing != AP_UNTOUCHED) && slot->parts.kind == KEY_RESOURCE &&
            address_equal(&slot->parts.address, &framework))
            return;
    chain->environment.revision = mg_state_revision(chain->state);
}

void ap_environment_free(mg_chain *chain) {
    ap_environment *environment = &chain->environment;
    stop_vm(chain);
    ap_schedule_free(&environment->schedule);
    buffer_free(&environment->schedule_source);
    buffer_free(&environment->features);
    arena_free(&environment->pool);
    free(environment->assumptions.lines);
}
