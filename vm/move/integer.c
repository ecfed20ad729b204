#include "vm/move/integer.h"

#include "vm/move/value.h"

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "a limb must be one word");

enum {
    WORDS = 4
};

typedef struct uint256 {
    mp_limb_t word[WORDS];
} uint256;

/* --- u128 --- */

#define U128(pointer) (*(const mv_u128 *)(pointer))

#define DEFINE_OPERATION(name)                                                                     \
    static bool name(void *to, const void *left, const void *right __attribute__((unused)),        \
                     unsigned width __attribute__((unused)))

static bool put_u128(void *to, mv_u128 value) {
    *(mv_u128 *)to = value;
    return true;
}

static bool put_bool(void *to, bool value) {
    *(uint64_t *)to = value;
    return true;
}

static uint64_t shift_of(const void *right) {
    return *(const uint64_t *)right;
}

DEFINE_OPERATION(add_128) {
    mv_u128 sum = U128(left) + U128(right);
    return sum >= U128(left) && put_u128(to, sum);
}

DEFINE_OPERATION(subtract_128) {
    return U128(left) >= U128(right) && put_u128(to, U128(left) - U128(right));
}

DEFINE_OPERATION(multiply_128) {
    __extension__ unsigned __int128 product;
    return !__builtin_mul_overflow(U128(left), U128(right), &product) && put_u128(to, product);
}

DEFINE_OPERATION(divide_128) {
    return U128(right) != 0 && put_u128(to, U128(left) / U128(right));
}

DEFINE_OPERATION(modulo_128) {
    return U128(right) != 0 && put_u128(to, U128(left) % U128(right));
}

DEFINE_OPERATION(shift_left_128) {
    return shift_of(right) < 128 && put_u128(to, U128(left) << shift_of(right));
}

DEFINE_OPERATION(shift_right_128) {
    return shift_of(right) < 128 && put_u128(to, U128(left) >> shift_of(right));
}

DEFINE_OPERATION(less_128) {
    return put_bool(to, U128(left) < U128(right));
}

DEFINE_OPERATION(less_or_equal_128) {
    return put_bool(to, U128(left) <= U128(right));
}

/* --- u256 --- */

static mp_size_t used_words(const uint256 *value) {
    mp_size_t count = WORDS;
    while (count > 0 && value->word[count - 1] == 0)
        count--;
    return count;
}

static int compare_wide(const uint256 *left, const uint256 *right) {
    return mpn_cmp(left->word, right->word, WORDS);
}

DEFINE_OPERATION(add_256) {
    return mpn_add_n(to, left, right, WORDS) == 0;
}

DEFINE_OPERATION(subtract_256) {
    return mpn_sub_n(to, left, right, WORDS) == 0;
}

DEFINE_OPERATION(multiply_256) {
    const uint256 *a = left;
    const uint256 *b = right;
    mp_limb_t product[2 * WORDS] = {0};
    mp_size_t b_words = used_words(b);
    for (mp_size_t i = 0, a_words = used_words(a); i < a_words; i++) {
        mv_u128 carry = 0;
        for (mp_size_t j = 0; j < b_words; j++, carry >>= 64) {
            carry += (mv_u128)a->word[i] * b->word[j] + product[i + j];
            product[i + j] = (mp_limb_t)carry;
        }
        product[i + b_words] = (mp_limb_t)carry;
    }
    memcpy(to, product, sizeof(uint256));
    return (product[4] | product[5] | product[6] | product[7]) == 0;
}

static bool divide_wide(void *to, const uint256 *left, const uint256 *right, bool wants_remainder) {
    mp_size_t left_words = used_words(left);
    mp_size_t right_words = used_words(right);
    if (right_words == 0)
        return false;
    uint256 quotient = {{0}};
    uint256 remainder = {{0}};
    if (left_words < right_words)
        remainder = *left;
    else
        mpn_tdiv_qr(quotient.word, remainder.word, 0, left->word, left_words, right->word,
                    right_words);
    *(uint256 *)to = wants_remainder ? remainder : quotient;
    return true;
}

DEFINE_OPERATION(divide_256) {
    return divide_wide(to, left, right, false);
}

DEFINE_OPERATION(modulo_256) {
    return divide_wide(to, left, right, true);
}

/* Takes 256 bits, from bit `first` on, out of a value with as many zeros on either side. */
static bool put_window(void *to, const void *value, uint64_t first) {
    uint64_t padded[3 * WORDS + 1] = {0};
    memcpy(padded + WORDS, value, sizeof(uint256));
    const uint64_t *from = padded + first / 64;
    for (int i = 0; i < WORDS; i++)
        ((uint64_t *)to)[i] = (uint64_t)(((mv_u128)from[i + 1] << 64 | from[i]) >> first % 64);
    return true;
}

DEFINE_OPERATION(shift_left_256) {
    return put_window(to, left, 256 - (uint8_t)shift_of(right));
}

DEFINE_OPERATION(shift_right_256) {
    return put_window(to, left, 256 + (uint8_t)shift_of(right));
}

DEFINE_OPERATION(less_256) {
    return put_bool(to, compare_wide(left, right) < 0);
}

DEFINE_OPERATION(less_or_equal_256) {
    return put_bool(to, compare_wide(left, right) <= 0);
}

/* --- Bits, at either width --- */

#define DEFINE_BITWISE(name, operator)                                                             \
    DEFINE_OPERATION(name) {                                                                       \
        const uint64_t *a = left;                                                                  \
        const uint64_t *b = right;                                                                 \
        for (unsigned i = 0; i < width / 8; i++)                                                   \
            ((uint64_t *)to)[i] = a[i] operator b[i];                                              \
        return true;                                                                               \
    }

DEFINE_BITWISE(and_words, &)
DEFINE_BITWISE(or_words, |)
DEFINE_BITWISE(xor_words, ^)

/* --- Any integer, as a sign and a magnitude --- */

typedef struct number {
    bool negative;
    uint256 magnitude;
} number;

static number read_number(const void *from, unsigned width, bool is_signed) {
    number value = {.negative = is_signed && ((const uint8_t *)from)[width - 1] >> 7};
    memset(&value.magnitude, value.negative ? 0xFF : 0, sizeof value.magnitude);
    memcpy(&value.magnitude, from, width);
    if (value.negative)
        mpn_neg(value.magnitude.word, value.magnitude.word, WORDS);
    return value;
}

/* A value fits if its low `width` bytes read back as itself. */
static bool write_number(void *to, number value, unsigned width, bool is_signed) {
    uint256 bits = value.magnitude;
    bool negative = value.negative && mpn_neg(bits.word, bits.word, WORDS) != 0;
    number kept = read_number(&bits, width, is_signed);
    if (kept.negative != negative || compare_wide(&kept.magnitude, &value.magnitude) != 0)
        return false;
    *(uint64_t *)to = 0;
    memcpy(to, &bits, width);
    return true;
}

static int compare_numbers(number left, number right) {
    if (left.negative != right.negative)
        return left.negative ? -1 : 1;
    int order = compare_wide(&left.magnitude, &right.magnitude);
    return left.negative ? -order : order;
}

static bool write_sum(void *to, number left, number right, unsigned width) {
    if (compare_wide(&left.magnitude, &right.magnitude) < 0) {
        number larger = right;
        right = left;
        left = larger;
    }
    mv_integer_function *combine = left.negative == right.negative ? add_256 : subtract_256;
    return combine(&left.magnitude, &left.magnitude, &right.magnitude, 0) &&
           write_number(to, left, width, true);
}

static number negated(number value) {
    value.negative = !value.negative;
    return value;
}

#define SIGNED(pointer) read_number(pointer, width, true)

DEFINE_OPERATION(add_signed) {
    return write_sum(to, SIGNED(left), SIGNED(right), width);
}

DEFINE_OPERATION(subtract_signed) {
    return write_sum(to, SIGNED(left), negated(SIGNED(right)), width);
}

static bool write_scaled(void *to, number left, number right, unsigned width,
                         mv_integer_function *scale) {
    left.negative ^= right.negative;
    return scale(&left.magnitude, &left.magnitude, &right.magnitude, 0) &&
           write_number(to, left, width, true);
}

DEFINE_OPERATION(multiply_signed) {
    return write_scaled(to, SIGNED(left), SIGNED(right), width, multiply_256);
}

DEFINE_OPERATION(divide_signed) {
    return write_scaled(to, SIGNED(left), SIGNED(right), width, divide_256);
}

/* The remainder has the dividend's sign, and fails wherever the quotient would: MIN % -1. */
DEFINE_OPERATION(modulo_signed) {
    uint256 quotient;
    number divisor = SIGNED(right);
    divisor.negative = false;
    return divide_signed(&quotient, left, right, width) &&
           write_scaled(to, SIGNED(left), divisor, width, modulo_256);
}

DEFINE_OPERATION(negate_signed) {
    return write_number(to, negated(SIGNED(left)), width, true);
}

DEFINE_OPERATION(less_signed) {
    return put_bool(to, compare_numbers(SIGNED(left), SIGNED(right)) < 0);
}

DEFINE_OPERATION(less_or_equal_signed) {
    return put_bool(to, compare_numbers(SIGNED(left), SIGNED(right)) <= 0);
}

mv_integer_function *mv_integer_operation(mg_opcode opcode, const mv_type *type) {
    static mv_integer_function *const operations[][3] = {
        [MG_OP_ADD] = {add_128, add_256, add_signed},
        [MG_OP_SUB] = {subtract_128, subtract_256, subtract_signed},
        [MG_OP_MUL] = {multiply_128, multiply_256, multiply_signed},
        [MG_OP_DIV] = {divide_128, divide_256, divide_signed},
        [MG_OP_MOD] = {modulo_128, modulo_256, modulo_signed},
        [MG_OP_LT] = {less_128, less_256, less_signed},
        [MG_OP_LE] = {less_or_equal_128, less_or_equal_256, less_or_equal_signed},
        [MG_OP_BIT_AND] = {and_words, and_words, NULL},
        [MG_OP_BIT_OR] = {or_words, or_words, NULL},
        [MG_OP_XOR] = {xor_words, xor_words, NULL},
        [MG_OP_SHL] = {shift_left_128, shift_left_256, NULL},
        [MG_OP_SHR] = {shift_right_128, shift_right_256, NULL},
        [MG_OP_NEGATE] = {NULL, NULL, negate_signed},
    };
    return operations[opcode][mv_is_signed(type->kind) ? 2 : type->kind == MV_U256];
}

bool mv_cast_integer(const mv_type *to_type, void *to, const mv_type *from_type, const void *from) {
    if (to_type->kind == MV_U256 && from_type->kind == MV_U128) {
        mv_u128 low = U128(from);
        return put_u128(to, low) && put_u128((uint8_t *)to + 16, 0);
    }
    if (to_type->kind == MV_U128 && from_type->kind == MV_U256)
        return U128((const uint8_t *)from + 16) == 0 && put_u128(to, U128(from));
    return write_number(to, read_number(from, from_type->width, mv_is_signed(from_type->kind)),
                        to_type->width, mv_is_signed(to_type->kind));
}

int mv_compare_integers(const mv_type *type, const void *left, const void *right) {
    bool is_signed = mv_is_signed(type->kind);
    return compare_numbers(read_number(left, type->width, is_signed),
                           read_number(right, type->width, is_signed));
}
