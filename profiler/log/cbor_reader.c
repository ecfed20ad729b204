#include "profiler/log/cbor_reader.h"

#include <cbor.h>

/* libcbor widened its lengths in release 0.10. */
#if CBOR_MAJOR_VERSION == 0 && CBOR_MINOR_VERSION < 10
typedef size_t cbor_length;
#else
typedef uint64_t cbor_length;
#endif

#define NUMBER_CALLBACK(name, parameter, kind)                                                     \
    static void name(void *out, parameter number) {                                                \
        *(token *)out = (token){.type = (kind), .number = number};                                 \
    }

NUMBER_CALLBACK(on_uint8, uint8_t, TOKEN_NUMBER)
NUMBER_CALLBACK(on_uint16, uint16_t, TOKEN_NUMBER)
NUMBER_CALLBACK(on_uint32, uint32_t, TOKEN_NUMBER)
NUMBER_CALLBACK(on_uint64, uint64_t, TOKEN_NUMBER)
NUMBER_CALLBACK(on_array, cbor_length, TOKEN_ARRAY)
NUMBER_CALLBACK(on_map, cbor_length, TOKEN_MAP)
NUMBER_CALLBACK(on_tag, uint64_t, TOKEN_TAG)
NUMBER_CALLBACK(on_bool, bool, TOKEN_BOOL)

static void on_text(void *out, cbor_data data, cbor_length size) {
    *(token *)out = (token){.type = TOKEN_TEXT, .bytes = {data, size}};
}

static void on_bytes(void *out, cbor_data data, cbor_length size) {
    *(token *)out = (token){.type = TOKEN_BYTES, .bytes = {data, size}};
}

static void on_null(void *out) {
    ((token *)out)->type = TOKEN_NULL;
}

static void on_indefinite(void *out) {
    ((token *)out)->type = TOKEN_FAULT;
}

static const struct cbor_callbacks CALLBACKS = {
    .uint8 = on_uint8,
    .uint16 = on_uint16,
    .uint32 = on_uint32,
    .uint64 = on_uint64,
    .negint8 = cbor_null_negint8_callback,
    .negint16 = cbor_null_negint16_callback,
    .negint32 = cbor_null_negint32_callback,
    .negint64 = cbor_null_negint64_callback,
    .byte_string = on_bytes,
    .byte_string_start = on_indefinite,
    .string = on_text,
    .string_start = on_indefinite,
    .array_start = on_array,
    .indef_array_start = on_indefinite,
    .map_start = on_map,
    .indef_map_start = on_indefinite,
    .tag = on_tag,
    .float2 = cbor_null_float2_callback,
    .float4 = cbor_null_float4_callback,
    .float8 = cbor_null_float8_callback,
    .undefined = cbor_null_undefined_callback,
    .null = on_null,
    .boolean = on_bool,
    .indef_break = on_indefinite,
};

void cbor_fail(cbor_reader *in, const char *problem) {
    if (!in->problem)
        in->problem = problem;
}

token cbor_next(cbor_reader *in) {
    static const char CUT_SHORT[] = "it is cut short";
    size_t left = in->input.size - in->offset;
    if (left == 0)
        cbor_fail(in, CUT_SHORT);
    if (in->problem)
        return (token){0};
    token next = {.type = TOKEN_OTHER};
    struct cbor_decoder_result result =
        cbor_stream_decode(in->input.data + in->offset, left, &CALLBACKS, &next);
    bool is_collection = next.type == TOKEN_ARRAY || next.type == TOKEN_MAP;
    if (result.status == CBOR_DECODER_NEDATA || next.bytes.size > left ||
        (is_collection && next.number > left))
        cbor_fail(in, CUT_SHORT);
    else if (result.status != CBOR_DECODER_FINISHED || next.type == TOKEN_FAULT)
        cbor_fail(in, "it is not definite-length CBOR");
    else
        in->offset += result.read;
    return in->problem ? (token){0} : next;
}

token cbor_expect(cbor_reader *in, token_type type) {
    token next = cbor_next(in);
    if (next.type == type)
        return next;
    cbor_fail(in, "an item has the wrong type");
    return (token){0};
}

void cbor_skip(cbor_reader *in) {
    for (uint64_t due = 1; due && !in->problem; due--) {
        token next = cbor_next(in);
        if (next.type == TOKEN_ARRAY || next.type == TOKEN_MAP)
            due += next.type == TOKEN_MAP ? next.number * 2 : next.number;
        else if (next.type == TOKEN_TAG)
            due++;
    }
}
