/* Two outcomes of one transaction, and the report on how they differ. */
#ifndef MOVEGAS_RUN_REPLAY_COMPARE_H
#define MOVEGAS_RUN_REPLAY_COMPARE_H

#include "base/arena.h"
#include "base/buffer.h"

#include <movegas/replay.h>

typedef struct outcome {
    const char *label; /* "recorded" */
    uint64_t gas_used;
    const char *status_text;
    const mg_record_event *events;
    size_t event_count;
    const uint8_t *events_hash;   /* of a record that has one; else NULL */
    const mg_state_write *writes; /* sorted by key */
    size_t write_count;
} outcome;

typedef struct report {
    mg_comparison summary; /* first, so that the caller's pointer is this one's */
    arena pool;
    const char *lines[MG_MAX_DIFFERENCES + 1];
    size_t left_out;
    buffer line;
    bool failed;

    /* Set when only effects are compared. */
    bool ignores_gas;
    mg_address payer, payer_store;
    __int128 saved_octas; /* how much less the second run cost */
} report;

/* Adds `line` to the differences, and empties it. */
void report_end_line(report *out);
/* Adds to `line` where two values start to differ. */
void report_values(report *out, const outcome *first, mg_bytes a, const outcome *second,
                   mg_bytes b);
/* How many bytes the two have in common at their start. */
size_t common_start(mg_bytes a, mg_bytes b);

/* Each reports the differences, and returns whether there are none. */
bool compare_events(report *out, const outcome *first, const outcome *second);
bool compare_writes(report *out, const outcome *first, const outcome *second);

bool is_fee_statement(const mg_record_event *event);

#endif
