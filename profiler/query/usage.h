/* Which of the bytes that were loaded the code went on to use.
 *
 * A log counts instructions and holds no values, so this goes by type: a field is used if an
 * instruction that ran borrows it in any value of its struct, and a vector has at most as many
 * elements used as its element type had accesses. What is copied or handed on whole is all used. */
#ifndef MOVEGAS_PROFILER_QUERY_USAGE_H
#define MOVEGAS_PROFILER_QUERY_USAGE_H

#include "profiler/query/query_state.h"

/* Sets `used[i]` to the bytes used of each of a load's fields. False if memory runs out. */
bool find_used_bytes(mg_query *query, const mg_log_charge *load, uint64_t *used);

#endif
