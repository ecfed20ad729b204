/* 0x1::string */
#define _GNU_SOURCE /* NOLINT: for memmem */

#include "base/utf8.h"
#include "vm/aptos/natives/support.h"

enum {
    REVERSED_RANGE = 1
};

static void check_utf8(mv_call *call) {
    mg_bytes text = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, STRING_CHECK_UTF8_BASE, STRING_CHECK_UTF8_PER_BYTE, text.size);
    mv_return_u64(call, 0, utf8_is_valid(text));
}

static void is_char_boundary(mv_call *call) {
    mg_bytes text = mv_arg_bytes(call, 0);
    AP_CHARGE_LINEAR(call, STRING_IS_CHAR_BOUNDARY_BASE, STRING_IS_CHAR_BOUNDARY_PER_BYTE,
                     text.size);
    uint64_t at = mv_arg_u64(call, 1);
    bool inside = at < text.size && !utf8_is_continuation(text.data[at]);
    mv_return_u64(call, 0, at == 0 || at == text.size || inside);
}

static void sub_string(mv_call *call) {
    AP_CHARGE(call, STRING_SUB_STRING_BASE);
    mg_bytes text = mv_arg_bytes(call, 0);
    uint64_t start = mv_arg_u64(call, 1);
    uint64_t end = mv_arg_u64(call, 2);
    if (end < start)
        mv_abort(call->vm, REVERSED_RANGE);
    AP_CHARGE_EACH(call, STRING_SUB_STRING_PER_BYTE, end - start);
    if (end > text.size)
        ap_broken_invariant(call);
    if (ap_rules_of(call)->has_october_prices)
        ap_charge_inferred(
            call, AP_INFERRED_SUB_STRING,
            gas_times(AP_PRICE(call, STRING_SUB_STRING_PER_BYTE), text.size - (end - start)));
    mv_return_bytes(call, 0, (mg_bytes){text.data + start, end - start});
}

static void index_of(mv_call *call) {
    AP_CHARGE(call, STRING_INDEX_OF_BASE);
    mg_bytes text = mv_arg_bytes(call, 0);
    mg_bytes pattern = mv_arg_bytes(call, 1);
    ap_charge_inferred(call, AP_INFERRED_STRING_SEARCH,
                       gas_times(AP_PRICE(call, STRING_INDEX_OF_PER_BYTE), text.size));
    AP_CHARGE_EACH(call, STRING_INDEX_OF_PER_BYTE_PATTERN, pattern.size);
    const uint8_t *found =
        pattern.size == 0 ? text.data : memmem(text.data, text.size, pattern.data, pattern.size);
    uint64_t index = found ? (uint64_t)(found - text.data) : text.size;
    AP_CHARGE_EACH(call, STRING_INDEX_OF_PER_BYTE_SEARCHED, index);
    mv_return_u64(call, 0, index);
}

static const ap_native natives[] = {
    {"internal_check_utf8", "&[u8] -> bool", check_utf8},
    {"internal_is_char_boundary", "&[u8], u64 -> bool", is_char_boundary},
    {"internal_sub_string", "&[u8], u64, u64 -> [u8]", sub_string},
    {"internal_index_of", "&[u8], &[u8] -> u64", index_of},
    {0},
};

const ap_native_module ap_string_module = {.natives = natives, .finishes_unpaid = true};
