/* A release's gas schedule file: {"feature_version": N, "entries": [["key", value], ...]}. */
#ifndef MOVEGAS_VM_APTOS_SCHEDULE_FILE_H
#define MOVEGAS_VM_APTOS_SCHEDULE_FILE_H

#include "base/arena.h"

#include <movegas/framework.h>

typedef struct schedule_file {
    uint64_t version;
    mg_gas_parameter *entries; /* in the file's order */
    size_t entry_count;
} schedule_file;

/* The entries and their names go in `pool`. Every error names the path. */
bool schedule_file_read(const char *path, arena *pool, schedule_file *schedule, mg_error *error);

#endif
