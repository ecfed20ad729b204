#include "profiler/log/trace_reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    TRACE_MAX_CALLS = 1 << 23,
    TRACE_MAX_DEFINED_STEPS = 1 << 21,
};

typedef struct trace_block {
    uint32_t first_step;
    uint32_t step_count;
    size_t jump_count;
    uint64_t cost;
} trace_block;

bool step_jumped(const mg_step *step, uint32_t next_offset) {
    bool is_conditional = step->opcode == MG_OP_BR_TRUE || step->opcode == MG_OP_BR_FALSE;
    return step->opcode == MG_OP_BRANCH || (is_conditional && next_offset != step->offset + 1U);
}

static bool is_sound(const trace_reader *reader) {
    return reader->failure.code == MG_OK;
}

static bool damaged(trace_reader *reader, const char *problem) {
    if (is_sound(reader))
        (void)error_set(&reader->failure, MG_ERROR_FORMAT,
                        "the trace is damaged: %s, at its byte %" PRIu64, problem,
                        reader->offset - (reader->filled - reader->next));
    return false;
}

/* Whether there is another byte. */
static bool fill(trace_reader *reader) {
    if (reader->next < reader->filled)
        return true;
    const spool *bytes = &store_of(reader->log)->trace;
    uint64_t left = spool_size(bytes) - reader->offset;
    size_t size = left < TRACE_CHUNK_SIZE ? left : TRACE_CHUNK_SIZE;
    if (size == 0 || !spool_read(bytes, reader->offset, reader->chunk, size, &reader->failure))
        return false;
    reader->offset += size;
    reader->next = 0;
    reader->filled = size;
    return true;
}

/* 0 after a fault. */
static uint64_t read_number(trace_reader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && fill(reader); shift += 7) {
        uint8_t byte = reader->chunk[reader->next++];
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    return damaged(reader, "a number has no end");
}

static bool add_cost(trace_reader *reader, uint64_t *sum, uint64_t cost) {
    *sum += cost;
    return (cost < LOG_MAX_AMOUNT && *sum < LOG_MAX_AMOUNT * 2) ||
           damaged(reader, "a cost is too great");
}

static bool read_step(trace_reader *reader, uint64_t offset, mg_step *step) {
    uint64_t opcode = read_number(reader);
    *step = (mg_step){(uint16_t)offset, (uint8_t)opcode, read_number(reader)};
    if (offset > MG_OFFSET_ENTRY || opcode >= MG_OPCODE_LIMIT || !mg_opcode_describe(step->opcode))
        return damaged(reader, "a step is no instruction");
    return is_sound(reader);
}

static bool define_block(trace_reader *reader, uint64_t count) {
    if (count > TRACE_MAX_DEFINED_STEPS - reader->step_count ||
        reader->block_count == TRACE_MAX_DEFINED_STEPS)
        return error_set(&reader->failure, MG_ERROR_LIMIT,
                         "the trace's blocks have more than %d steps", TRACE_MAX_DEFINED_STEPS);
    if (!ARRAY_RESERVE(reader->steps, reader->step_capacity, reader->step_count + count) ||
        !ARRAY_RESERVE(reader->blocks, reader->block_capacity, reader->block_count + 1))
        return error_memory(&reader->failure);
    trace_block block = {.first_step = (uint32_t)reader->step_count, .step_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        mg_step *step = &reader->steps[reader->step_count++];
        if (!read_step(reader, read_number(reader), step) ||
            !add_cost(reader, &block.cost, step->cost))
            return false;
        block.jump_count += i > 0 && step_jumped(step - 1, step->offset);
    }
    reader->blocks[reader->block_count++] = block;
    return true;
}

/* Ends calls until `path` is the innermost; with MG_NONE, all of them. */
static bool return_to(trace_reader *reader, uint64_t path) {
    while (reader->depth && reader->frames[reader->depth - 1].path != path) {
        const trace_frame *frame = &reader->frames[--reader->depth];
        reader->call_costs[frame->call] = reader->cost - frame->cost_before;
    }
    return reader->depth || path == MG_NONE || damaged(reader, "a caller is not on the stack");
}

static bool enter(trace_reader *reader, uint64_t path) {
    if (path >= reader->log->path_count)
        return damaged(reader, "a call goes nowhere");
    if (!return_to(reader, reader->log->paths[path].parent))
        return false;
    if (reader->call_count == TRACE_MAX_CALLS)
        return error_set(&reader->failure, MG_ERROR_LIMIT, "the trace has more than %d calls",
                         TRACE_MAX_CALLS);
    if (!ARRAY_RESERVE(reader->frames, reader->frame_capacity, reader->depth + 1) ||
        !ARRAY_RESERVE(reader->call_costs, reader->call_capacity, reader->call_count + 1))
        return error_memory(&reader->failure);
    reader->frames[reader->depth++] =
        (trace_frame){(uint32_t)path, reader->call_count++, reader->cost};
    return true;
}

static bool run_block(trace_reader *reader, uint64_t number, trace_event *event) {
    if (number >= reader->block_count)
        return damaged(reader, "a block is not defined");
    const trace_block *block = &reader->blocks[number];
    if (block->step_count)
        *event = (trace_event){.kind = EVENT_STEPS,
                               .cost = block->cost,
                               .steps = &reader->steps[block->first_step],
                               .step_count = block->step_count,
                               .jump_count = block->jump_count};
    return true;
}

/* Leaves `event` alone if the record is not one. */
static bool read_record(trace_reader *reader, trace_event *event) {
    const mg_gaslog *log = reader->log;
    uint64_t head = read_number(reader);
    uint64_t rest = head >> TRACE_KIND_BITS;
    if (head % 2 == 0)
        return run_block(reader, head / 2, event);
    switch (head % (1U << TRACE_KIND_BITS)) {
    case TRACE_STEP:
        *event = (trace_event){.kind = EVENT_STEPS, .steps = &reader->single, .step_count = 1};
        if (!read_step(reader, rest, &reader->single))
            return false;
        event->cost = reader->single.cost;
        return true;
    case TRACE_CALL:
        event->kind = EVENT_CALL;
        return enter(reader, rest);
    case TRACE_RESUME:
        return return_to(reader, rest ? rest - 1 : MG_NONE);
    case TRACE_DEFINE:
        return define_block(reader, rest);
    case TRACE_NATIVE:
        *event = (trace_event){.kind = EVENT_NATIVE, .cost = read_number(reader)};
        return true;
    case TRACE_LOAD:
        if (rest >= log->charge_count || log->charges[rest].kind != MG_CHARGE_LOAD)
            return damaged(reader, "a load does not exist");
        *event = (trace_event){
            .kind = EVENT_LOAD, .cost = log->charges[rest].gas.units, .charge = (uint32_t)rest};
        return true;
    default:
        return damaged(reader, "a record is of no known kind");
    }
}

bool trace_read(trace_reader *reader, trace_event *event) {
    *event = (trace_event){.kind = EVENT_END};
    while (is_sound(reader) && event->kind == EVENT_END && fill(reader))
        if (!read_record(reader, event))
            return false;
    if (!is_sound(reader))
        return false;
    if (event->kind == EVENT_END)
        return return_to(reader, MG_NONE);
    if (reader->depth == 0 && event->kind != EVENT_LOAD)
        return damaged(reader, "code runs outside any call");
    return add_cost(reader, &reader->cost, event->cost);
}

void trace_rewind(trace_reader *reader) {
    reader->depth = reader->call_count = reader->block_count = reader->step_count = 0;
    reader->next = reader->filled = 0;
    reader->cost = reader->offset = 0;
}

void trace_reader_free(trace_reader *reader) {
    free(reader->frames);
    free(reader->call_costs);
    free(reader->blocks);
    free(reader->steps);
}
