/* Hooks that time each instruction and native.
 *
 * A transaction is run twice, and each step counts with the shorter of its two times: that leaves
 * out loading code, and nearly all interruptions by the system. */
#ifndef MOVEGAS_RUN_BATCH_TIMER_H
#define MOVEGAS_RUN_BATCH_TIMER_H

#include "base/clock.h"

#include <movegas/batch_stats.h>

typedef struct timer timer;

/* The times go to `stats`. */
timer *timer_new(mg_batch_stats *stats, mg_error *error);
void timer_free(timer *self);

mg_hooks timer_hooks(timer *self);
/* Call it before each of the two runs of the entry with that number. */
void timer_start(timer *self, uint64_t entry, bool is_second_run);
/* After the second. */
bool timer_finish(timer *self, mg_error *error);

#endif
