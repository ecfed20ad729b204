/* The gas schedule: the chain's prices and limits, by name. */
#ifndef MOVEGAS_APTOS_SCHEDULE_H
#define MOVEGAS_APTOS_SCHEDULE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/hooks.h>

#define AP_NEWEST_PRICES_DATE "2026-10-07"

enum {
    AP_OLDEST_GAS_VERSION = 14,
    AP_NEWEST_GAS_VERSION = 54,
    AP_NEWEST_PRICES_VERSION = 54, /* of the figures in schedule.def */
    AP_GAS_RECENT = 44,
};

/* A key's name drops "aptos_framework." and "move_stdlib.", and has SIZE for "misc.abs_val". */
typedef enum ap_gas {
#define AP_GAS(name, key, since, newest) AP_GAS_##name,
#include "vm/aptos/schedule.def"
#undef AP_GAS
    AP_GAS_COUNT
} ap_gas;

/* Start from `{0}`. */
typedef struct ap_schedule {
    uint64_t version;
    uint64_t prices[AP_GAS_COUNT]; /* as the chain applies them; 0 where it has none */
    bool present[AP_GAS_COUNT];
    mg_gas_parameter *entries; /* as the source lists them, unknown ones included */
    size_t entry_count;
    const char *unknown; /* the keys that movegas has no rule for, as a list in words; or NULL */
    const uint16_t *key_slots; /* a hash table of the known keys: 1 + an ap_gas, or 0 */
    arena pool;
} ap_schedule;

const char *ap_gas_key(ap_gas parameter_id);
/* By key; 0 for one that the schedule lacks. */
uint64_t ap_schedule_price(const ap_schedule *schedule, const char *key);

/* Each fills an empty schedule, which must be freed even after a failure. A version older than
 * AP_OLDEST_GAS_VERSION, or one that lacks a parameter it needs, is refused. */

/* From the value of 0x1::gas_schedule::GasScheduleV2. */
bool ap_schedule_decode(ap_schedule *schedule, mg_bytes resource, mg_error *error);
/* From a release's JSON file. */
bool ap_schedule_read_file(ap_schedule *schedule, const char *path, mg_error *error);
/* The newest prices that movegas knows. */
bool ap_schedule_newest(ap_schedule *schedule, mg_error *error);

/* Appends the value of GasScheduleV2. */
void ap_schedule_encode(const ap_schedule *schedule, buffer *out);
void ap_schedule_free(ap_schedule *schedule);

#endif
