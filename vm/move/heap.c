#include "vm/move/heap.h"

#include "vm/move/engine.h"

void *mv_raw_stage_memory(mv_vm *vm, size_t size) {
    if (size > MV_MAX_HEAP_BYTES || vm->heap.memory.total + size > MV_MAX_HEAP_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "the transaction's values take more than %zu MiB",
                  MV_MAX_HEAP_BYTES >> 20);
    return mv_allocated(vm, arena_take(&vm->heap.memory, size));
}

void *mv_heap_take(mv_vm *vm, size_t size) {
    if (UNLIKELY(size > MV_MAX_HEAP_BYTES))
        return mv_raw_stage_memory(vm, size);
    unsigned size_class = mv_heap_class(size);
    void *block = vm->heap.free_blocks[size_class];
    if (!block)
        return mv_raw_stage_memory(vm, (size_t)1 << size_class);
    ASAN_UNPOISON_MEMORY_REGION(block, (size_t)1 << size_class);
    vm->heap.free_blocks[size_class] = *(void **)block;
    return block;
}

void *mv_stage_memory(mv_vm *vm, size_t size) {
    return memset(mv_raw_stage_memory(vm, size), 0, size);
}
