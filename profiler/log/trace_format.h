/* The records of a trace. Each starts with a ULEB128 number whose low bits say what it is.
 * docs/gas-log.md has the layout. */
#ifndef MOVEGAS_PROFILER_LOG_TRACE_FORMAT_H
#define MOVEGAS_PROFILER_LOG_TRACE_FORMAT_H

enum {
    /* An even number N runs block N / 2. Otherwise: */
    TRACE_KIND_BITS = 4,
    TRACE_STEP = 1,   /* the rest is an offset; an opcode and a cost follow */
    TRACE_CALL = 3,   /* the rest is a path, which is entered */
    TRACE_RESUME = 5, /* the rest is a path that is on the stack, plus 1; or 0 for none */
    TRACE_DEFINE = 7, /* the rest is a count of offsets, opcodes and costs: the next block */
    TRACE_NATIVE = 9, /* a cost follows */
    TRACE_LOAD = 11,  /* the rest is a charge */

    TRACE_NUMBER_SIZE = 10,                    /* the most that one number takes */
    TRACE_RECORD_SIZE = 4 * TRACE_NUMBER_SIZE, /* or one record, apart from a block's steps */
    TRACE_CHUNK_SIZE = 64 * 1024,
};

#endif
