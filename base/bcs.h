/* The building blocks of BCS, the encoding of all Move data. */
#ifndef MOVEGAS_BASE_BCS_H
#define MOVEGAS_BASE_BCS_H

#include "base/buffer.h"

/* After the first fault `problem` is set, `offset` stays at the fault, and every read gives zeros;
 * so a parser checks in its loops and once at its end. */
typedef struct bcs_reader {
    mg_bytes input;
    size_t offset;
    const char *problem;
} bcs_reader;

static inline bcs_reader bcs_open(mg_bytes input) {
    return (bcs_reader){.input = input};
}

static inline size_t bcs_left(const bcs_reader *in) {
    return in->problem ? 0 : in->input.size - in->offset;
}

/* Records a fault, unless one is recorded already. `problem` must be a literal. */
static inline void bcs_fail(bcs_reader *in, const char *problem) {
    if (!in->problem)
        in->problem = problem;
}

/* False, with "PROBLEM at byte N", after a fault. */
bool bcs_check(const bcs_reader *in, mg_error *error);
/* As bcs_check, and bytes left over are a fault too. */
bool bcs_finish(bcs_reader *in, mg_error *error);

/* The next `size` bytes, as a view of the input; empty after a fault. */
static inline mg_bytes bcs_read_raw(bcs_reader *in, size_t size) {
    if (size > bcs_left(in))
        bcs_fail(in, "the data is cut short");
    if (in->problem || size == 0)
        return text_bytes("");
    in->offset += size;
    return (mg_bytes){in->input.data + in->offset - size, size};
}

/* A little-endian number of 1 to 8 bytes. */
uint64_t bcs_read_uint(bcs_reader *in, size_t size);

static inline uint8_t bcs_read_u8(bcs_reader *in) {
    return bcs_left(in) ? in->input.data[in->offset++] : (uint8_t)bcs_read_uint(in, 1);
}

uint64_t bcs_read_u64(bcs_reader *in);
bool bcs_read_bool(bcs_reader *in);
/* The slow part of bcs_read_uleb. */
uint64_t bcs_read_long_uleb(bcs_reader *in, uint64_t max);

/* A ULEB128 number, in its shortest form and no greater than `max`. */
static inline uint64_t bcs_read_uleb(bcs_reader *in, uint64_t max) {
    if (bcs_left(in) && in->input.data[in->offset] <= (max < 0x7F ? max : 0x7F))
        return in->input.data[in->offset++];
    return bcs_read_long_uleb(in, max);
}

/* The length of a sequence whose items take a byte or more each: never more than is left. */
static inline size_t bcs_read_count(bcs_reader *in) {
    uint64_t count = bcs_read_uleb(in, INT32_MAX);
    if (count <= bcs_left(in))
        return count;
    bcs_fail(in, "the data is cut short");
    return 0;
}

/* A length and that many bytes. */
static inline mg_bytes bcs_read_bytes(bcs_reader *in) {
    return bcs_read_raw(in, bcs_read_count(in));
}

mg_address bcs_read_address(bcs_reader *in);

/* All that was read from the offset `start` on; empty after a fault. */
mg_bytes bcs_read_since(const bcs_reader *in, size_t start);

void bcs_write_uint(buffer *out, uint64_t value, size_t size);
void bcs_write_uleb(buffer *out, uint64_t value);
void bcs_write_bytes(buffer *out, mg_bytes bytes);
void bcs_write_string(buffer *out, const char *text);

static inline void bcs_write_u64(buffer *out, uint64_t value) {
    buffer_add(out, &value, sizeof value);
}

static inline void bcs_write_address(buffer *out, const mg_address *address) {
    buffer_add(out, address->bytes, MG_ADDRESS_SIZE);
}

static inline size_t bcs_uleb_size(uint64_t value) {
    size_t size = 1;
    for (; value > 0x7F; value >>= 7)
        size++;
    return size;
}

/* Writes that many bytes, and returns their end. */
static inline uint8_t *bcs_put_uleb(uint8_t *at, uint64_t value) {
    for (; value > 0x7F; value >>= 7)
        *at++ = (uint8_t)(value | 0x80U);
    *at = (uint8_t)value;
    return at + 1;
}

#endif
