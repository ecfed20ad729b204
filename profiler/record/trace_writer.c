#include "profiler/record/trace_writer.h"

#include "profiler/log/trace_format.h"

#include <stdlib.h>

enum {
    FIRST_BLOCK_SLOTS = 256,
    SLOTS_PER_BLOCK = 4, /* at least, so that a search seldom passes its first slot */
};

/* 2^64 over the golden ratio. A product with it has well mixed high bits. */
#define HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

typedef struct known_block {
    const mg_block *block; /* NULL in a free slot */
    uint32_t number;
} known_block;

bool trace_writer_open(trace_writer *writer, const char *folder, mg_error *error) {
    if (!folder)
        folder = getenv("TMPDIR");
    writer->folder = strdup(folder && folder[0] ? folder : "/tmp");
    writer->chunk = malloc(TRACE_CHUNK_SIZE);
    writer->blocks = calloc(FIRST_BLOCK_SLOTS, sizeof *writer->blocks);
    if (!writer->folder || !writer->chunk || !writer->blocks)
        return error_memory(error);
    writer->block_mask = FIRST_BLOCK_SLOTS - 1;
    writer->next = writer->chunk;
    writer->limit = writer->chunk + TRACE_CHUNK_SIZE - TRACE_RECORD_SIZE;
    return true;
}

void trace_writer_free(trace_writer *writer) {
    value_recorder_free(writer->values);
    free(writer->folder);
    free(writer->chunk);
    free(writer->blocks);
    spool_free(&writer->spilled);
}

void trace_begin(trace_writer *writer) {
    spool_free(&writer->spilled);
    memset(writer->blocks, 0, (writer->block_mask + 1) * sizeof *writer->blocks);
    writer->block_count = 0;
    writer->next = writer->chunk;
    writer->current = NULL;
    writer->failure.code = MG_OK;
}

static mg_bytes take_chunk(trace_writer *writer) {
    mg_bytes written = {writer->chunk, (size_t)(writer->next - writer->chunk)};
    writer->next = writer->chunk;
    return written;
}

bool trace_finish(trace_writer *writer, spool *out, mg_error *error) {
    mg_bytes rest = take_chunk(writer);
    *out = writer->spilled;
    writer->spilled = (spool){0};
    if (writer->failure.code != MG_OK)
        return error_copy(error, &writer->failure);
    buffer_add(&out->tail, rest.data, rest.size);
    return buffer_check(&out->tail, error);
}

static __attribute__((noinline)) void spill(trace_writer *writer) {
    mg_bytes full = take_chunk(writer);
    if (writer->failure.code == MG_OK)
        (void)spool_spill(&writer->spilled, writer->folder, full, &writer->failure);
}

/* Writes ULEB128, and returns its end. */
static inline uint8_t *put(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

static inline uint8_t *put_head(uint8_t *at, unsigned kind, uint64_t rest) {
    return put(at, rest << TRACE_KIND_BITS | kind);
}

/* Ends a record, and leaves room for the next. */
static inline void commit(trace_writer *writer, uint8_t *at) {
    writer->next = at;
    if (__builtin_expect(at > writer->limit, 0))
        spill(writer);
}

/* Starts a record that belongs to `path`. Returns are not recorded: they show up here. */
static inline uint8_t *start_in(trace_writer *writer, const mg_path *path) {
    if (path == writer->current)
        return writer->next;
    writer->current = path;
    return put_head(writer->next, TRACE_RESUME, path ? path->id + UINT64_C(1) : 0);
}

void trace_step(void *user, const mg_path *path, const mg_step *step) {
    trace_writer *writer = user;
    uint8_t *at = put_head(start_in(writer, path), TRACE_STEP, step->offset);
    commit(writer, put(put(at, step->opcode), step->cost));
}

void trace_call(void *user, const mg_path *path) {
    trace_writer *writer = user;
    writer->current = path;
    commit(writer, put_head(writer->next, TRACE_CALL, path->id));
}

void trace_native(void *user, const mg_path *path, uint64_t input_size, uint64_t cost) {
    (void)input_size;
    commit(user, put(put_head(start_in(user, path), TRACE_NATIVE, 0), cost));
}

void trace_load(trace_writer *writer, const mg_path *path, size_t charge) {
    commit(writer, put_head(start_in(writer, path), TRACE_LOAD, charge));
}

static inline void run_block(trace_writer *writer, const mg_path *path, uint64_t number) {
    commit(writer, put(start_in(writer, path), 2 * number));
}

/* The block's slot, or the free one where it belongs. */
static inline known_block *find_block(known_block *blocks, size_t mask, const mg_block *block) {
    size_t at = (size_t)((uint64_t)(uintptr_t)block * HASH_MULTIPLIER >> 32);
    while (blocks[at & mask].block && blocks[at & mask].block != block)
        at++;
    return &blocks[at & mask];
}

static bool grow_blocks(trace_writer *writer) {
    size_t mask = writer->block_mask * 2 + 1;
    known_block *grown = calloc(mask + 1, sizeof *grown);
    if (!grown)
        return error_memory(&writer->failure);
    for (size_t i = 0; i <= writer->block_mask; i++)
        if (writer->blocks[i].block)
            *find_block(grown, mask, writer->blocks[i].block) = writer->blocks[i];
    free(writer->blocks);
    writer->blocks = grown;
    writer->block_mask = mask;
    return true;
}

static __attribute__((noinline)) void
define_and_run_block(trace_writer *writer, const mg_path *path, const mg_block *block) {
    if (writer->block_count > writer->block_mask / SLOTS_PER_BLOCK && !grow_blocks(writer))
        return;
    uint32_t number = writer->block_count++;
    *find_block(writer->blocks, writer->block_mask, block) = (known_block){block, number};
    commit(writer, put_head(writer->next, TRACE_DEFINE, block->step_count));
    for (size_t i = 0; i < block->step_count; i++) {
        const mg_step *step = &block->steps[i];
        commit(writer, put(put(put(writer->next, step->offset), step->opcode), step->cost));
    }
    run_block(writer, path, number);
}

void trace_block(void *user, const mg_path *path, const mg_block *block) {
    trace_writer *writer = user;
    const known_block *known = find_block(writer->blocks, writer->block_mask, block);
    if (__builtin_expect(!known->block, 0))
        define_and_run_block(writer, path, block);
    else
        run_block(writer, path, known->number);
}
