/* A stage's memory for vectors and closures: blocks of a power of two, recycled by size. */
#ifndef MOVEGAS_VM_MOVE_HEAP_H
#define MOVEGAS_VM_MOVE_HEAP_H

#include "base/arena.h"
#include "base/sanitizer.h"
#include "vm/move/failure.h"

#define MV_MAX_HEAP_BYTES ((size_t)192 << 20)

typedef struct mv_heap {
    arena memory;
    void *free_blocks[32]; /* by the logarithm of their size */
} mv_heap;

/* The logarithm of the block that holds `size` bytes. */
static inline unsigned mv_heap_class(size_t size) {
    return size <= 32 ? 5 : 64 - (unsigned)__builtin_clzll(size - 1);
}

/* As mv_stage_memory, but not cleared. */
void *mv_raw_stage_memory(mv_vm *vm, size_t size);
/* A block, not cleared. */
void *mv_heap_take(mv_vm *vm, size_t size);

/* `size` may be anything that falls in the class that was asked for. */
static inline void mv_heap_give(mv_heap *heap, void *block, size_t size) {
    void **list = &heap->free_blocks[mv_heap_class(size)];
    *(void **)block = *list;
    *list = block;
    ASAN_POISON_MEMORY_REGION(block, (size_t)1 << mv_heap_class(size));
}

#endif
