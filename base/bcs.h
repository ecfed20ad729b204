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
void bcs_fail(bcs_reader *in, const char *problem);
/* False, with "PROBLEM at byte N", after a fault. */
bool bcs_check(const bcs_reader *in, mg_error *error);
/* As bcs_check, and bytes left over are a fault too. */
bool bcs_finish(bcs_reader *in, mg_error *error);

/* The next `size` bytes, as a view of the input; empty after a fault. */
mg_bytes bcs_read_raw(bcs_reader *in, size_t size);
/* A little-endian number of 1 to 8 bytes. */
uint64_t bcs_read_uint(bcs_reader *in, size_t size);
uint8_t bcs_read_u8(bcs_reader *in);
uint64_t bcs_read_u64(bcs_reader *in);
bool bcs_read_bool(bcs_reader *in);
/* A ULEB128 number, in its shortest form and no greater than `max`. */
uint64_t bcs_read_uleb(bcs_reader *in, uint64_t max);
/* The length of a sequence whose items take a byte or more each: never more than is left. */
size_t bcs_read_count(bcs_reader *in);
/* A length and that many bytes. */
mg_bytes bcs_read_bytes(bcs_reader *in);
mg_address bcs_read_address(bcs_reader *in);

/* All that was read from the offset `start` on; empty after a fault. */
mg_bytes bcs_read_since(const bcs_reader *in, size_t start);

void bcs_write_uint(buffer *out, uint64_t value, size_t size);
void bcs_write_u64(buffer *out, uint64_t value);
void bcs_write_uleb(buffer *out, uint64_t value);
void bcs_write_bytes(buffer *out, mg_bytes bytes);
void bcs_write_string(buffer *out, const char *text);
void bcs_write_address(buffer *out, const mg_address *address);

size_t bcs_uleb_size(uint64_t value);

#endif
