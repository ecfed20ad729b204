/* What Aptos itself supplies: the framework's code, and each release's gas schedule. */
#ifndef MOVEGAS_FRAMEWORK_H
#define MOVEGAS_FRAMEWORK_H

#include <movegas/hooks.h>

/* Whether a name with a canonical address, such as "0x1::coin", lies at one of the addresses that
 * the chain reserves: 0x0 to 0xf. */
MG_API bool mg_is_framework_name(const char *name);

/* A release's gas schedule file: {"feature_version": N, "entries": [["key", value], ...]}. */
typedef struct mg_schedule mg_schedule;

enum {
    MG_MAX_SCHEDULE_ENTRIES = 10000,
    MG_MAX_SCHEDULE_FILE_SIZE = 4 << 20,
};

MG_API mg_schedule *mg_schedule_open(const char *path, mg_error *error);
MG_API void mg_schedule_close(mg_schedule *schedule);
MG_API uint64_t mg_schedule_gas_version(const mg_schedule *schedule);
/* The entries, in the file's order. */
MG_API const mg_gas_parameter *mg_schedule_entries(const mg_schedule *schedule, size_t *count);

#endif
