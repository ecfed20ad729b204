/* 0x1::aggregator_v2, on plain integers. An Aggregator is {value, max_value}. */
#include "base/decimal.h"
#include "vm/aptos/natives/support.h"

enum {
    UNSUPPORTED_SNAPSHOT_TYPE = AP_INVALID_STATE(5),
    UNSUPPORTED_TYPE = AP_INVALID_STATE(7),
    STRING_TOO_LONG = AP_INVALID_STATE(8),
    NOT_YET_SUPPORTED = AP_INVALID_STATE(9),
    MAX_INPUT_STRING = 1024,
    U64_DIGITS = 20,
    U128_DIGITS = 39,
};

#define DERIVED_STRING "{" AP_STRING ", [u8]}"

/* As IdentifierMappingKind::from_ident. */
mv_delayed_kind ap_delayed_kind(const mv_type *type) {
    if (mv_is_struct(type, 1, "aggregator_v2", "DerivedStringSnapshot"))
        return MV_DELAYED_WHOLE;
    return mv_is_struct(type, 1, "aggregator_v2", "Aggregator") ||
                   mv_is_struct(type, 1, "aggregator_v2", "AggregatorSnapshot")
               ? MV_DELAYED_INTEGER
               : MV_NOT_DELAYED;
}

/* The size of the integer type that the native is called with. Aborts for any other type. */
static size_t integer_size(const mv_call *call, uint64_t abort_code) {
    const mv_type *type = mv_type_arg(call, 0);
    if (type->kind != MV_U64 && type->kind != MV_U128)
        mv_abort(call->vm, abort_code);
    return type->size;
}

static mv_u128 integer_at(const void *integers, size_t size, size_t index) {
    if (size == sizeof(uint64_t))
        return ((const uint64_t *)integers)[index];
    return ((const mv_u128 *)integers)[index];
}

static void create_aggregator(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_CREATE_AGGREGATOR_BASE);
    size_t size = integer_size(call, UNSUPPORTED_TYPE);
    memcpy((uint8_t *)mv_result(call, 0) + size, mv_arg(call, 0), size);
}

static void create_unbounded_aggregator(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_CREATE_AGGREGATOR_BASE);
    size_t size = integer_size(call, UNSUPPORTED_TYPE);
    memset((uint8_t *)mv_result(call, 0) + size, 0xFF, size);
}

typedef struct operands {
    size_t size;
    mv_u128 value;
    mv_u128 max;
    mv_u128 amount;
} operands;

static operands read_operands(const mv_call *call) {
    size_t size = integer_size(call, UNSUPPORTED_TYPE);
    const void *aggregator = mv_arg_value(call, 0);
    return (operands){size, integer_at(aggregator, size, 0), integer_at(aggregator, size, 1),
                      integer_at(mv_arg(call, 1), size, 0)};
}

/* Sets the aggregator's value, and returns true to Move. */
static void store(const mv_call *call, size_t size, mv_u128 value) {
    memcpy(mv_arg_value(call, 0), &value, size);
    if (call->vm->delays_fields)
        mv_mark_changed_in_place(call->vm, mv_arg_ref(call, 0));
    else
        mv_mark_written(call->vm, mv_arg_ref(call, 0), false);
    ap_context_of(call)->changed_aggregator = true;
    mv_return_u64(call, 0, true);
}

static void try_add(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_TRY_ADD_BASE);
    operands in = read_operands(call);
    if (in.value <= in.max && in.amount <= in.max - in.value)
        store(call, in.size, in.value + in.amount);
}

static void try_sub(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_TRY_SUB_BASE);
    operands in = read_operands(call);
    if (in.amount <= in.value)
        store(call, in.size, in.value - in.amount);
}

static void is_at_least(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_IS_AT_LEAST_BASE);
    operands in = read_operands(call);
    mv_return_u64(call, 0, in.value >= in.amount);
}

/* Argument and result both start with the integer. */
static void pass_integer(const mv_call *call, uint64_t abort_code) {
    memcpy(mv_result(call, 0), mv_arg_value(call, 0), integer_size(call, abort_code));
}

static void read_value(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_READ_BASE);
    pass_integer(call, UNSUPPORTED_TYPE);
}

static void snapshot(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_SNAPSHOT_BASE);
    pass_integer(call, UNSUPPORTED_TYPE);
}

static void create_snapshot(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_CREATE_SNAPSHOT_BASE);
    pass_integer(call, UNSUPPORTED_SNAPSHOT_TYPE);
}

static void read_snapshot(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_READ_SNAPSHOT_BASE);
    pass_integer(call, UNSUPPORTED_SNAPSHOT_TYPE);
}

static void not_yet_supported(mv_call *call) {
    mv_abort(call->vm, NOT_YET_SUPPORTED);
}

static void read_derived_string(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_READ_SNAPSHOT_BASE);
    mv_return_bytes(call, 0, mv_arg_bytes(call, 0));
}

/* It is padded to the serialised size that a string of `longest` bytes would have. */
static void return_derived_string(const mv_call *call, mg_bytes text, size_t longest) {
    static const uint8_t zeros[U128_DIGITS + 1];
    size_t padding = bcs_uleb_size(longest) + longest - bcs_uleb_size(text.size) - text.size;
    mv_return_bytes(call, 0, text);
    ap_set_bytes(call->vm, mv_member_at(mv_result_type(call, 0)->variants, mv_result(call, 0), 1),
                 (mg_bytes){zeros, padding});
}

static void create_derived_string(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_CREATE_SNAPSHOT_BASE);
    mg_bytes text = mv_arg_bytes(call, 0);
    AP_CHARGE_EACH(call, AGGREGATOR_V2_CREATE_SNAPSHOT_PER_BYTE, text.size);
    if (text.size > MAX_INPUT_STRING)
        mv_abort(call->vm, STRING_TOO_LONG);
    return_derived_string(call, text, text.size > U64_DIGITS ? text.size : U64_DIGITS);
}

static void derive_string_concat(mv_call *call) {
    AP_CHARGE(call, AGGREGATOR_V2_STRING_CONCAT_BASE);
    mg_bytes prefix = mv_arg_bytes(call, 0);
    mg_bytes suffix = mv_arg_bytes(call, 2);
    AP_CHARGE_EACH(call, AGGREGATOR_V2_STRING_CONCAT_PER_BYTE, suffix.size);
    AP_CHARGE_EACH(call, AGGREGATOR_V2_STRING_CONCAT_PER_BYTE, prefix.size);
    if (prefix.size + suffix.size > MAX_INPUT_STRING)
        mv_abort(call->vm, STRING_TOO_LONG);
    size_t size = integer_size(call, UNSUPPORTED_SNAPSHOT_TYPE);
    buffer *text = ap_begin_text(call);
    buffer_add(text, prefix.data, prefix.size);
    decimal_write(text, mv_arg_value(call, 1), size, false);
    buffer_add(text, suffix.data, suffix.size);
    size_t digits = size == sizeof(uint64_t) ? U64_DIGITS : U128_DIGITS;
    return_derived_string(call, ap_end_text(call), prefix.size + digits + suffix.size);
}

static const ap_native natives[] = {
    {"create_aggregator", "<1> T0 -> {T0, T0}", create_aggregator},
    {"create_unbounded_aggregator", "<1> -> {T0, T0}", create_unbounded_aggregator},
    {"try_add", "<1> &mut {T0, T0}, T0 -> bool", try_add},
    {"try_sub", "<1> &mut {T0, T0}, T0 -> bool", try_sub},
    {"is_at_least_impl", "<1> &{T0, T0}, T0 -> bool", is_at_least},
    {"read", "<1> &{T0, T0} -> T0", read_value},
    {"snapshot", "<1> &{T0, T0} -> {T0}", snapshot},
    {"create_snapshot", "<1> T0 -> {T0}", create_snapshot},
    {"read_snapshot", "<1> &{T0} -> T0", read_snapshot},
    {"copy_snapshot", "*", not_yet_supported},
    {"string_concat", "*", not_yet_supported},
    {"read_derived_string", "&" DERIVED_STRING " -> " AP_STRING, read_derived_string},
    {"create_derived_string", AP_STRING " -> " DERIVED_STRING, create_derived_string},
    {"derive_string_concat", "<1> " AP_STRING ", &{T0}, " AP_STRING " -> " DERIVED_STRING,
     derive_string_concat},
    {0},
};

const ap_native_module ap_aggregator_v2_module = {.natives = natives};
