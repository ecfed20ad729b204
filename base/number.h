/* Small sums on unsigned numbers. */
#ifndef MOVEGAS_BASE_NUMBER_H
#define MOVEGAS_BASE_NUMBER_H

#include <stdint.h>
#include <string.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

/* The eight bytes at any address. The machine is little-endian: see vm/move/value.h. */
static inline uint64_t load_u64(const void *bytes) {
    uint64_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* How far `amount` is past `allowance`, or 0. */
static inline uint64_t excess(uint64_t amount, uint64_t allowance) {
    return amount > allowance ? amount - allowance : 0;
}

/* The quotient, rounded up as the chain rounds gas; 0 if `unit` is. */
static inline uint64_t divide_up(uint64_t amount, uint64_t unit) {
    return unit ? amount / unit + (amount % unit != 0) : 0;
}

#endif
