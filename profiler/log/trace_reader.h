/* Reads a trace's records, and follows its call stack. */
#ifndef MOVEGAS_PROFILER_LOG_TRACE_READER_H
#define MOVEGAS_PROFILER_LOG_TRACE_READER_H

#include "profiler/log/log.h"
#include "profiler/log/trace_format.h"

typedef enum trace_event_kind {
    EVENT_END,
    EVENT_CALL, /* the innermost frame was entered */
    EVENT_STEPS,
    EVENT_NATIVE,
    EVENT_LOAD,
} trace_event_kind;

/* Something that happened in the innermost frame. */
typedef struct trace_event {
    trace_event_kind kind;
    uint64_t cost;
    const mg_step *steps; /* one at least; valid until the next event */
    size_t step_count;
    size_t jump_count; /* between its steps */
    uint32_t charge;
} trace_event;

typedef struct trace_frame {
    uint32_t path;
    size_t call;          /* how many calls came before this one */
    uint64_t cost_before; /* of all events before it */
} trace_frame;

/* Start from `{.log = log}`. */
typedef struct trace_reader {
    const mg_gaslog *log;
    trace_frame *frames;
    size_t depth;
    uint64_t cost; /* of all events so far */
    /* What each call cost, with its callees. A call has its figure once it has ended, so after one
     * pass over the trace all do. */
    uint64_t *call_costs;
    size_t call_count;

    size_t frame_capacity;
    size_t call_capacity;
    struct trace_block *blocks;
    size_t block_count;
    size_t block_capacity;
    mg_step *steps; /* of all the blocks */
    size_t step_count;
    size_t step_capacity;
    mg_step single; /* the last step that was in no block */

    uint64_t offset; /* in the trace, of the end of `chunk` */
    size_t next;     /* in `chunk` */
    size_t filled;
    mg_error failure;
    uint8_t chunk[TRACE_CHUNK_SIZE];
} trace_reader;

/* False on a fault, which `failure` then describes. */
bool trace_read(trace_reader *reader, trace_event *event);
/* Back to the start, keeping `call_costs`. */
void trace_rewind(trace_reader *reader);
void trace_reader_free(trace_reader *reader);

/* Whether `step` was a branch that was taken, given the offset of what came next. */
bool step_jumped(const mg_step *step, uint32_t next_offset);

#endif
