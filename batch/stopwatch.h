/* Hooks that time each instruction and native.
 *
 * A transaction is run twice, and each step counts with the shorter of its two times: that leaves
 * out loading code, and nearly all interruptions by the system. */
#ifndef MOVEGAS_BATCH_STOPWATCH_H
#define MOVEGAS_BATCH_STOPWATCH_H

#include <movegas/batch_stats.h>

typedef struct stopwatch stopwatch;

/* The times go to `stats`. */
stopwatch *stopwatch_new(mg_batch_stats *stats, mg_error *error);
void stopwatch_free(stopwatch *watch);

mg_hooks stopwatch_hooks(stopwatch *watch);
/* Call it before each of the two runs of the entry with that number. */
void stopwatch_start(stopwatch *watch, uint64_t entry, bool is_second_run);
/* After the second. */
bool stopwatch_finish(stopwatch *watch, mg_error *error);

/* Nanoseconds on a clock that never jumps. */
uint64_t clock_now(void);

#endif
