/* 0x1::vector */
#include "vm/aptos/natives/support.h"

enum {
    OUT_OF_BOUNDS = 1,
    NOT_ENABLED = AP_UNAVAILABLE(2),
};

static void move_range(mv_call *call) {
    if (!ap_feature_on(ap_rules_of(call), AP_FEATURE_NATIVE_MEMORY_OPERATIONS))
        mv_abort(call->vm, NOT_ENABLED);
    AP_CHARGE(call, VECTOR_MOVE_RANGE_BASE);
    mv_vector **from = mv_arg_value(call, 0);
    mv_vector **to = mv_arg_value(call, 3);
    uint64_t start = mv_arg_u64(call, 1);
    uint64_t count = mv_arg_u64(call, 2);
    uint64_t place = mv_arg_u64(call, 4);
    if (gas_add(start, count) > mv_length(*from) || place > mv_length(*to))
        mv_abort(call->vm, OUT_OF_BOUNDS);
    uint64_t from_tail = mv_length(*from) - start;
    uint64_t to_tail = mv_length(*to) - place;
    AP_CHARGE_EACH(call, VECTOR_MOVE_RANGE_PER_INDEX_MOVED, from_tail + to_tail + count);

    if (count > 0) {
        const mv_type *element = mv_type_arg(call, 0);
        size_t width = element->width;
        mv_extend(call->vm, element, to, count);
        uint8_t *source = mv_item(element, *from, start);
        uint8_t *gap = mv_item(element, *to, place);
        memmove(gap + count * width, gap, to_tail * width);
        memcpy(gap, source, count * width);
        memmove(source, source + count * width, (from_tail - count) * width);
        (*from)->length -= (uint32_t)count;
    }
    mv_mark_written(call->vm, mv_arg_ref(call, 0), false);
    mv_mark_written(call->vm, mv_arg_ref(call, 3), count > 0);
}

static const ap_native natives[] = {
    {"move_range", "<1> &mut [T0], u64, u64, &mut [T0], u64 ->", move_range},
    /* Compilers turn these into instructions, and the chain has no native behind them. */
    {"borrow", "*", ap_missing_native},
    {"borrow_mut", "*", ap_missing_native},
    {"destroy_empty", "*", ap_missing_native},
    {"empty", "*", ap_missing_native},
    {"length", "*", ap_missing_native},
    {"pop_back", "*", ap_missing_native},
    {"push_back", "*", ap_missing_native},
    {"swap", "*", ap_missing_native},
    {0},
};

const ap_native_module ap_vector_module = {.natives = natives, .finishes_unpaid = true};
