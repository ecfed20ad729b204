#include "base/bcs.h"

#include "base/number.h"

bool bcs_check(const bcs_reader *in, mg_error *error) {
    return !in->problem ||
           error_set(error, MG_ERROR_FORMAT, "%s at byte %zu", in->problem, in->offset);
}

bool bcs_finish(bcs_reader *in, mg_error *error) {
    if (bcs_left(in))
        bcs_fail(in, "unexpected extra data");
    return bcs_check(in, error);
}

uint64_t bcs_read_uint(bcs_reader *in, size_t size) {
    mg_bytes raw = bcs_read_raw(in, size);
    uint64_t value = 0;
    for (size_t i = 0; i < raw.size; i++)
        value |= (uint64_t)raw.data[i] << (8 * i);
    return value;
}

uint64_t bcs_read_u64(bcs_reader *in) {
    mg_bytes raw = bcs_read_raw(in, sizeof(uint64_t));
    return raw.size ? load_u64(raw.data) : 0;
}

bool bcs_read_bool(bcs_reader *in) {
    uint8_t byte = bcs_read_u8(in);
    if (byte > 1)
        bcs_fail(in, "a boolean is neither 0 nor 1");
    return byte == 1;
}

uint64_t bcs_read_long_uleb(bcs_reader *in, uint64_t max) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = bcs_read_u8(in);
        uint64_t digit = byte & 0x7FU;
        if ((digit << shift) >> shift != digit)
            break;
        value |= digit << shift;
        if (byte & 0x80U)
            continue;
        if (shift > 0 && digit == 0)
            bcs_fail(in, "a number is not in its shortest form");
        if (value > max)
            break;
        return in->problem ? 0 : value;
    }
    bcs_fail(in, "a number is out of range");
    return 0;
}

mg_address bcs_read_address(bcs_reader *in) {
    mg_address address = {{0}};
    mg_bytes raw = bcs_read_raw(in, MG_ADDRESS_SIZE);
    if (raw.size)
        memcpy(address.bytes, raw.data, MG_ADDRESS_SIZE);
    return address;
}

mg_bytes bcs_read_since(const bcs_reader *in, size_t start) {
    return in->problem ? (mg_bytes){0} : (mg_bytes){in->input.data + start, in->offset - start};
}

void bcs_write_uint(buffer *out, uint64_t value, size_t size) {
    uint8_t *room = buffer_extend(out, size);
    for (size_t i = 0; room && i < size; i++)
        room[i] = (uint8_t)(value >> (8 * i));
}

void bcs_write_uleb(buffer *out, uint64_t value) {
    uint8_t *room = buffer_extend(out, bcs_uleb_size(value));
    if (room)
        bcs_put_uleb(room, value);
}

void bcs_write_bytes(buffer *out, mg_bytes bytes) {
    bcs_write_uleb(out, bytes.size);
    buffer_add(out, bytes.data, bytes.size);
}

void bcs_write_string(buffer *out, const char *text) {
    bcs_write_bytes(out, text_bytes(text));
}
