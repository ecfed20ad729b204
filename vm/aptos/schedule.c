#include "vm/aptos/schedule.h"

#include "base/bcs.h"
#include "base/table.h"
#include "vm/aptos/schedule_file.h"

#include <inttypes.h>

typedef struct parameter {
    const char *key;
    size_t key_size;
    uint64_t since;
    uint64_t newest;
} parameter;

static const parameter parameters[AP_GAS_COUNT] = {
#define AP_GAS(name, key, since, newest) {key, sizeof(key) - 1, since, newest},
#include "vm/aptos/schedule.def"
#undef AP_GAS
};

enum {
    MAX_UNKNOWN_KEYS_NAMED = 20,
    KEY_SLOTS = 2048,
};
_Static_assert(KEY_SLOTS > 2 * AP_GAS_COUNT, "the table of keys needs room");

const char *ap_gas_key(ap_gas parameter_id) {
    return parameters[parameter_id].key;
}

static bool has_key(size_t index, mg_bytes key) {
    return bytes_equal(
        key, (mg_bytes){(const uint8_t *)parameters[index].key, parameters[index].key_size});
}

static bool index_keys(ap_schedule *schedule) {
    uint16_t *slots = arena_new(&schedule->pool, uint16_t, KEY_SLOTS);
    for (size_t i = 0; slots && i < AP_GAS_COUNT; i++) {
        size_t slot = table_hash(parameters[i].key, parameters[i].key_size) % KEY_SLOTS;
        while (slots[slot])
            slot = (slot + 1) % KEY_SLOTS;
        slots[slot] = (uint16_t)(i + 1);
    }
    schedule->key_slots = slots;
    return slots != NULL;
}

/* AP_GAS_COUNT if it is unknown. */
static size_t find_key(const ap_schedule *schedule, mg_bytes key) {
    const uint16_t *slots = schedule->key_slots;
    for (size_t slot = table_hash(key.data, key.size) % KEY_SLOTS; slots[slot];
         slot = (slot + 1) % KEY_SLOTS)
        if (has_key(slots[slot] - 1U, key))
            return slots[slot] - 1U;
    return AP_GAS_COUNT;
}

uint64_t ap_schedule_price(const ap_schedule *schedule, const char *key) {
    size_t index = find_key(schedule, text_bytes(key));
    return index < AP_GAS_COUNT ? schedule->prices[index] : 0;
}

static bool is_required(const parameter *entry, uint64_t version) {
    return entry->since != AP_GAS_RECENT && version >= entry->since;
}

/* Gas version 30 alone priced these natives, which find their prices in `entries`. */
static bool is_retired(const char *key) {
    static const char prefix[] = "aptos_framework.permissioned_signer.";
    return strncmp(key, prefix, sizeof prefix - 1) == 0;
}

static bool take_prices(ap_schedule *schedule, mg_error *error) {
    buffer unknown = {0};
    size_t unknown_count = 0;
    size_t next = 0;
    for (size_t i = 0; i < schedule->entry_count; i++) {
        const mg_gas_parameter *entry = &schedule->entries[i];
        mg_bytes key = text_bytes(entry->name); /* they come in nearly the table's order */
        size_t index = next < AP_GAS_COUNT && has_key(next, key) ? next : find_key(schedule, key);
        if (index == AP_GAS_COUNT) {
            if (schedule->version <= AP_NEWEST_GAS_VERSION && is_retired(entry->name))
                continue;
            if (unknown_count++ < MAX_UNKNOWN_KEYS_NAMED)
                buffer_format(&unknown, "%s%.100s", unknown.size ? ", " : "", entry->name);
            continue;
        }
        next = index + 1;
        if (schedule->version < parameters[index].since && parameters[index].since != AP_GAS_RECENT)
            continue;
        schedule->prices[index] = entry->value;
        schedule->present[index] = true;
    }
    if (unknown_count > MAX_UNKNOWN_KEYS_NAMED)
        buffer_format(&unknown, " and %zu more", unknown_count - MAX_UNKNOWN_KEYS_NAMED);
    if (unknown_count > 0)
        schedule->unknown = arena_string(&schedule->pool, buffer_string(&unknown));
    bool failed = unknown.failed || (unknown_count > 0 && !schedule->unknown);
    buffer_free(&unknown);
    return !failed || error_memory(error);
}

/* The chain ignores what the schedule says of a table item's load, and prices it as any read. */
static void derive_prices(uint64_t prices[AP_GAS_COUNT]) {
    prices[AP_GAS_TABLE_COMMON_LOAD_BASE] = 0;
    prices[AP_GAS_TABLE_COMMON_LOAD_BASE_NEW] = prices[AP_GAS_TXN_STORAGE_IO_PER_STATE_SLOT_READ];
    prices[AP_GAS_TABLE_COMMON_LOAD_PER_BYTE] = prices[AP_GAS_TXN_STORAGE_IO_PER_STATE_BYTE_READ];
    prices[AP_GAS_TABLE_COMMON_LOAD_FAILURE] = 0;
    if (prices[AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR] == 0)
        prices[AP_GAS_TXN_GAS_UNIT_SCALING_FACTOR] = 1;
}

static bool resolve(ap_schedule *schedule, mg_error *error) {
    if (schedule->version < AP_OLDEST_GAS_VERSION)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "gas version %" PRIu64 " is older than %d, the oldest that movegas knows",
                         schedule->version, AP_OLDEST_GAS_VERSION);
    if (!index_keys(schedule))
        return error_memory(error);
    if (!take_prices(schedule, error))
        return false;
    for (size_t i = 0; i < AP_GAS_COUNT; i++)
        if (!schedule->present[i] && is_required(&parameters[i], schedule->version))
            return error_set(error, MG_ERROR_FORMAT,
                             "the gas schedule lacks %s, which gas version %" PRIu64 " needs",
                             parameters[i].key, schedule->version);
    derive_prices(schedule->prices);
    return true;
}

static bool make_entries(ap_schedule *schedule, size_t count, mg_error *error) {
    if (count > MG_MAX_SCHEDULE_ENTRIES)
        return error_set(error, MG_ERROR_LIMIT, "the gas schedule has more than %d entries",
                         MG_MAX_SCHEDULE_ENTRIES);
    schedule->entries = arena_new(&schedule->pool, mg_gas_parameter, count);
    return schedule->entries || error_memory(error);
}

bool ap_schedule_decode(ap_schedule *schedule, mg_bytes resource, mg_error *error) {
    bcs_reader in = bcs_open(resource);
    schedule->version = bcs_read_u64(&in);
    size_t count = bcs_read_count(&in);
    if (!make_entries(schedule, count, error))
        return false;
    char *text = arena_text(&schedule->pool, resource.data, resource.size);
    if (!text)
        return error_memory(error);
    for (size_t i = 0; i < count && !in.problem; i++) {
        size_t size = bcs_read_bytes(&in).size;
        char *end = text + in.offset;
        *end = '\0'; /* in the copy, this overwrites only the value */
        schedule->entries[schedule->entry_count++] =
            (mg_gas_parameter){end - size, bcs_read_u64(&in)};
    }
    if (!bcs_finish(&in, error))
        return error_context(error, "the state's gas schedule is damaged");
    return resolve(schedule, error);
}

bool ap_schedule_read_file(ap_schedule *schedule, const char *path, mg_error *error) {
    schedule_file file;
    if (!schedule_file_read(path, &schedule->pool, &file, error))
        return false;
    schedule->version = file.version;
    schedule->entries = file.entries;
    schedule->entry_count = file.entry_count;
    return resolve(schedule, error) || error_context(error, "%s", path);
}

bool ap_schedule_newest(ap_schedule *schedule, mg_error *error) {
    schedule->version = AP_NEWEST_PRICES_VERSION;
    if (!make_entries(schedule, AP_GAS_COUNT, error))
        return false;
    for (size_t i = 0; i < AP_GAS_COUNT; i++)
        schedule->entries[i] = (mg_gas_parameter){parameters[i].key, parameters[i].newest};
    schedule->entry_count = AP_GAS_COUNT;
    return resolve(schedule, error);
}

void ap_schedule_encode(const ap_schedule *schedule, buffer *out) {
    bcs_write_u64(out, schedule->version);
    bcs_write_uleb(out, schedule->entry_count);
    for (size_t i = 0; i < schedule->entry_count; i++) {
        bcs_write_string(out, schedule->entries[i].name);
        bcs_write_u64(out, schedule->entries[i].value);
    }
}

void ap_schedule_free(ap_schedule *schedule) {
    arena_free(&schedule->pool);
    *schedule = (ap_schedule){0};
}
