/* The values of a traced transaction, kept in its gas log: each call's arguments and results,
 * events, storage changes, and the locals of a failure. values.h describes their text.
 *
 *     mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, &error);
 *     mg_profiler_record_values(profiler, chain, &error);
 *     ...attach its hooks, run, and take the log...
 *     mg_trace_values *values = mg_trace_values_open(log, &error);
 *
 * They are an attachment of the log, so merging drops them. */
#ifndef MOVEGAS_TRACE_VALUES_H
#define MOVEGAS_TRACE_VALUES_H

#include <movegas/profiler.h>
#include <movegas/values.h>

enum {
    MG_VALUE_CALLS_PER_PATH = 1000, /* later calls of one call path are kept without values */
    MG_VALUE_BYTES = 8 << 20,       /* the most for all calls, and again for events and writes */
};

/* Call it once, for a profiler that traces, before its hooks are attached to `chain`. With a NULL
 * chain, events and writes get no values. */
MG_API bool mg_profiler_record_values(mg_profiler *profiler, struct mg_chain *chain,
                                      mg_error *error);

typedef struct mg_trace_values mg_trace_values;

/* A log without values gives a handle that has none. The log must outlive it. */
MG_API mg_trace_values *mg_trace_values_open(const mg_gaslog *log, mg_error *error);
/* NULL is ignored. */
MG_API void mg_trace_values_close(mg_trace_values *values);

/* Whether values were recorded at all, and how many calls, events and writes were past the limits.
 */
MG_API bool mg_trace_values_exist(const mg_trace_values *values);
MG_API uint64_t mg_trace_values_omitted(const mg_trace_values *values);

/* How many values a list has. For arguments and results, `of` counts the trace's MG_ROW_FRAME rows
 * from 0. For locals it is the index of the log's `stop` path, or of one of its parents. */
MG_API size_t mg_trace_values_count(const mg_trace_values *values, mg_value_list list, uint64_t of);
/* One of them. `*text` is "" unless it is held, and lasts until the handle is closed. A parameter
 * that was moved has the text that the call was given, if that was kept. */
MG_API mg_value_state mg_trace_values_at(const mg_trace_values *values, mg_value_list list,
                                         uint64_t of, size_t index, const char **text);

/* The data of an event, or what a write changed, by the index of its charge; or "". */
MG_API const char *mg_trace_values_charge(const mg_trace_values *values, uint32_t charge);

/* The name that the source map has for a parameter or local of one of the log's functions; or "".
 * mg_sources_apply supplies them. */
MG_API const char *mg_trace_values_name(const mg_trace_values *values, uint32_t function,
                                        size_t local);

#endif
