/* 0x1::crypto_algebra. Type arguments pick the structure, and Move code holds elements by handle.
 */
#include "vm/aptos/natives/crypto/pairing/hash_to_curve.h"
#include "vm/aptos/natives/crypto/pairing/pairing.h"
#include "vm/aptos/natives/crypto/structures.h"
#include "vm/aptos/natives/support.h"

enum {
    NOT_IMPLEMENTED = AP_NOT_IMPLEMENTED(1),
    LENGTHS_DIFFER = AP_INVALID_ARGUMENT(2),
    TOO_MUCH_MEMORY = AP_RESOURCE_EXHAUSTED(3),
    MAX_ELEMENT_BYTES = 1 << 20,
    FIRST_VERSION_PAYING_FOR_AFFINE = 21,
    FIRST_VERSION_WITH_STRICT_POINTS = 41,
    SCALAR_BITS = 255,
};

/* Stored without the bytes that its arithmetic does not use. */
typedef struct element {
    const ap_structure *structure;
    ap_element value;
} element;

/* One call, on one structure. */
typedef struct algebra {
    mv_call *call;
    const ap_structure *structure;
    const ap_arithmetic *math;
    const ap_domain *domain;
} algebra;

static void require(const mv_call *call, bool is_implemented) {
    if (!is_implemented)
        mv_abort(call->vm, NOT_IMPLEMENTED);
}

static const ap_structure *enabled_structure(const mv_call *call, uint32_t type_argument) {
    const ap_structure *structure = ap_structure_of(mv_type_arg(call, type_argument));
    if (!structure || !ap_feature_on(ap_rules_of(call), structure->feature))
        mv_abort(call->vm, NOT_IMPLEMENTED);
    return structure;
}

static algebra algebra_of(mv_call *call, const ap_structure *structure) {
    return (algebra){call, structure, structure->arithmetic, &structure->domain};
}

/* The structure of a type argument, which must have the operation. */
static algebra begin(mv_call *call, uint32_t type_argument, ap_operation operation) {
    const ap_structure *structure = enabled_structure(call, type_argument);
    require(call, structure->prices[operation] != 0);
    return algebra_of(call, structure);
}

/* The structure of a type argument, which must be the one of this name on the same curve. */
static algebra sibling(algebra in, uint32_t type_argument, const char *name) {
    require(in.call, ap_is_marker(mv_type_arg(in.call, type_argument), in.structure, name));
    return begin(in.call, type_argument, AP_OP_EQ);
}

static uint64_t price(algebra in, ap_operation operation) {
    return ap_context_of(in.call)->prices[in.structure->prices[operation]];
}

static void pay(algebra in, ap_operation operation) {
    ap_charge(in.call, price(in, operation));
}

/* A cast between Gt and Fq12 keeps the handle, so these two share their elements. */
static bool share_elements(const ap_structure *a, const ap_structure *b) {
    return a == b ||
           (a->domain.curve == b->domain.curve && a->arithmetic->size == sizeof(ap_fq12) &&
            b->arithmetic->size == sizeof(ap_fq12));
}

static const ap_element *value_of(algebra in, uint64_t handle) {
    const element *stored = ap_handle_item(in.call, &ap_state(in.call)->elements, handle);
    if (!share_elements(stored->structure, in.structure))
        ap_broken_invariant(in.call);
    return &stored->value;
}

static const ap_element *operand(algebra in, uint32_t index) {
    return value_of(in, mv_arg_u64(in.call, index));
}

static const ap_element *listed_operand(algebra in, uint32_t index, size_t position) {
    return value_of(in, ((const uint64_t *)ap_arg_vector(in.call, index)->items)[position]);
}

/* The length of the two lists that are the arguments. */
static uint64_t common_length(const mv_call *call) {
    uint64_t count = mv_length(ap_arg_vector(call, 0));
    if (count != mv_length(ap_arg_vector(call, 1)))
        mv_abort(call->vm, LENGTHS_DIFFER);
    return count;
}

/* Its handle is the last result; one before that reports success. */
static void return_element(algebra in, element *made) {
    ap_natives *state = ap_state(in.call);
    if (state->element_bytes + in.structure->memory > MAX_ELEMENT_BYTES)
        mv_abort(in.call->vm, TOO_MUCH_MEMORY);
    state->element_bytes += in.structure->memory;
    made->structure = in.structure;
    size_t size = offsetof(element, value) + in.math->size;
    mv_return_u64(in.call, 0, true);
    mv_return_u64(in.call, in.call->function->results.count - 1,
                  ap_add_handle(in.call, &state->elements, made, size));
}

/* --- Arithmetic --- */

static void return_number(mv_call *call, ap_operation operation, uint64_t number) {
    algebra in = begin(call, 0, operation);
    pay(in, operation);
    element made;
    in.math->from_u64(in.domain, &made.value, number);
    return_element(in, &made);
}

static void zero(mv_call *call) {
    return_number(call, AP_OP_ZERO, 0);
}

static void one(mv_call *call) {
    return_number(call, AP_OP_ONE, 1);
}

static void from_u64(mv_call *call) {
    return_number(call, AP_OP_FROM_U64, mv_arg_u64(call, 0));
}

static void order(mv_call *call) {
    const ap_structure *structure = enabled_structure(call, 0);
    uint8_t bytes[AP_MAX_ELEMENT_SIZE];
    size_t size = ap_write_order(structure->arithmetic, &structure->domain, bytes);
    mv_return_bytes(call, 0, (mg_bytes){bytes, size});
}

static void eq(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_EQ);
    const ap_element *a = operand(in, 0);
    const ap_element *b = operand(in, 1);
    pay(in, AP_OP_EQ);
    mv_return_u64(call, 0, in.math->equal(a, b));
}

static bool is_zero(algebra in, const ap_element *value) {
    element nothing;
    in.math->from_u64(in.domain, &nothing.value, 0);
    return in.math->equal(value, &nothing.value);
}

/* With one argument, `a` and `b` are both that one. */
static void compute(mv_call *call, ap_operation operation) {
    algebra in = begin(call, 0, operation);
    const ap_element *a = operand(in, 0);
    const ap_element *b = operand(in, call->function->parameters.count - 1);
    bool inverts = operation == AP_OP_INV || operation == AP_OP_DIV;
    pay(in, operation == AP_OP_DIV ? AP_OP_EQ : operation);
    if (inverts && is_zero(in, b))
        return;
    if (operation == AP_OP_DIV)
        pay(in, operation);

    element made;
    if (inverts || operation == AP_OP_NEG || operation == AP_OP_SUB) {
        (inverts ? in.math->invert : in.math->negate)(in.domain, &made.value, b);
        b = &made.value;
    }
    if (operation == AP_OP_ADD || operation == AP_OP_SUB || operation == AP_OP_DOUBLE)
        in.math->add(in.domain, &made.value, a, b);
    else if (operation == AP_OP_MUL || operation == AP_OP_DIV || operation == AP_OP_SQUARE)
        in.math->multiply(in.domain, &made.value, a, b);
    return_element(in, &made);
}

#define COMPUTE(name, operation)                                                                   \
    static void compute_##name(mv_call *call) {                                                    \
        compute(call, operation);                                                                  \
    }

COMPUTE(add, AP_OP_ADD)
COMPUTE(sub, AP_OP_SUB)
COMPUTE(neg, AP_OP_NEG)
COMPUTE(double, AP_OP_DOUBLE)
COMPUTE(mul, AP_OP_MUL)
COMPUTE(sqr, AP_OP_SQUARE)
COMPUTE(div, AP_OP_DIV)
COMPUTE(inv, AP_OP_INV)

/* --- Groups --- */

static void scalar_mul(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_SCALAR_MUL);
    const ap_element *scalar = operand(sibling(in, 1, "Fr"), 1);
    const ap_element *base = operand(in, 0);
    pay(in, AP_OP_SCALAR_MUL);
    element made;
    ap_linear_combination(in.math, in.domain, &made.value, &base, &scalar, 1);
    return_element(in, &made);
}

/* The additions and doublings of a bucket method, whose window grows with the count. */
static uint64_t bucket_method_cost(algebra in, uint64_t count) {
    uint64_t window = 3;
    if (count >= 32)
        window = (64 - (uint64_t)__builtin_clzll(count - 1)) * 69 / 100 + 2;
    uint64_t windows = (SCALAR_BITS + window - 1) / window;
    uint64_t buckets = (uint64_t)1 << window;
    return gas_linear(gas_times(price(in, AP_OP_ADD), (count + buckets + 1) * windows),
                      price(in, AP_OP_DOUBLE), buckets * windows);
}

static void multi_scalar_mul(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_TO_AFFINE);
    algebra scalars = sibling(in, 1, "Fr");
    uint64_t count = common_length(call);
    ap_charge(call, gas_times(price(in, AP_OP_TO_AFFINE), count));
    ap_charge(call, bucket_method_cost(in, count));
    const ap_element **terms = (const ap_element **)ap_scratch(call, 2 * count * sizeof *terms);
    for (size_t i = 0; i < count; i++) {
        terms[i] = listed_operand(in, 0, i);
        terms[count + i] = listed_operand(scalars, 1, i);
    }
    element total;
    ap_linear_combination(in.math, in.domain, &total.value, terms, terms + count, count);
    return_element(in, &total);
}

static void hash_to(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_HASH);
    require(call, ap_is_marker(mv_type_arg(call, 1), in.structure, in.structure->hash_suite));
    mg_bytes domain = mv_arg_bytes(call, 0);
    mg_bytes message = mv_arg_bytes(call, 1);
    uint64_t cost = gas_linear(price(in, AP_OP_HASH), price(in, AP_OP_HASH_PER_BYTE), message.size);
    if (domain.size > AP_MAX_PLAIN_DOMAIN)
        cost = gas_linear(gas_add(cost, AP_PRICE(call, HASH_SHA2_256_BASE)),
                          AP_PRICE(call, HASH_SHA2_256_PER_BYTE),
                          strlen(AP_LONG_DOMAIN_PREFIX) + domain.size);
    ap_charge(call, cost);
    element made;
    made.value.point = ap_hash_to_curve(in.domain->group, domain, message);
    return_element(in, &made);
}

/* `points` has `count` points of G1, and then as many of G2. */
static void return_pairing(algebra target, const ap_element *const *points, size_t count) {
    const ap_curve *curve = target.domain->curve;
    ap_fq12 product = ap_fq12_of(1);
    for (size_t i = 0; i < count; i++)
        ap_miller_loop(curve, points[i]->point, points[count + i]->point, &product);
    element made = {.value.fq12 = ap_final_exponentiation(curve, product)};
    return_element(target, &made);
}

static void pairing(mv_call *call) {
    algebra target = begin(call, 2, AP_OP_PAIRING);
    algebra sides[] = {sibling(target, 0, "G1"), sibling(target, 1, "G2")};
    const ap_element *points[2];
    for (uint32_t side = 0; side < 2; side++) {
        points[side] = operand(sides[side], side);
        pay(sides[side], AP_OP_TO_AFFINE);
    }
    pay(target, AP_OP_PAIRING);
    return_pairing(target, points, 1);
}

static void multi_pairing(mv_call *call) {
    algebra target = begin(call, 2, AP_OP_MULTI_PAIRING);
    algebra sides[] = {sibling(target, 0, "G1"), sibling(target, 1, "G2")};
    uint64_t count = common_length(call);
    const ap_element **points = (const ap_element **)ap_scratch(call, 2 * count * sizeof *points);
    for (uint32_t side = 0; side < 2; side++) {
        ap_charge(call, gas_times(price(sides[side], AP_OP_TO_AFFINE), count));
        for (size_t i = 0; i < count; i++)
            points[side * count + i] = listed_operand(sides[side], side, i);
    }
    ap_charge(call, gas_linear(price(target, AP_OP_MULTI_PAIRING),
                               price(target, AP_OP_MULTI_PAIRING_PER_PAIR), count));
    return_pairing(target, points, count);
}

static void upcast(mv_call *call) {
    sibling(begin(call, 0, AP_OP_PAIRING), 1, "Fq12");
    mv_return_u64(call, 0, mv_arg_u64(call, 0));
}

static void downcast(mv_call *call) {
    algebra target = begin(call, 1, AP_OP_PAIRING);
    const ap_element *value = operand(sibling(target, 0, "Fq12"), 0);
    pay(target, AP_OP_SCALAR_MUL);
    mv_return_u64(call, 0, ap_is_in_gt(target.domain->curve, value));
    mv_return_u64(call, 1, mv_arg_u64(call, 0));
}

/* --- Bytes --- */

static const ap_format *format_of(algebra in) {
    const ap_format *formats = in.structure->formats;
    for (size_t i = 0; i < COUNT_OF(in.structure->formats); i++)
        if (ap_is_marker(mv_type_arg(in.call, 1), in.structure, formats[i].name))
            return &formats[i];
    mv_abort(in.call->vm, NOT_IMPLEMENTED);
}

static void copy_in_order(uint8_t *to, const uint8_t *from, const ap_format *format) {
    for (size_t i = 0; i < format->size; i++)
        to[i] = from[format->big_endian ? format->size - 1 - i : i];
}

static void serialize(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_WRITE);
    const ap_format *format = format_of(in);
    const ap_element *value = operand(in, 0);
    if (in.structure->prices[AP_OP_TO_AFFINE] != 0 &&
        ap_rules_of(call)->gas_version >= FIRST_VERSION_PAYING_FOR_AFFINE)
        pay(in, AP_OP_TO_AFFINE);
    pay(in, format->compressed ? AP_OP_WRITE_COMPRESSED : AP_OP_WRITE);
    uint8_t bytes[AP_MAX_ELEMENT_SIZE];
    in.math->write(in.domain, bytes, value, format->compressed);
    copy_in_order(
        mv_extend(call->vm, mv_primitive(call->vm, MV_U8), mv_result(call, 0), format->size), bytes,
        format);
}

/* Older nodes overlooked what follows the flag for infinity, and a sign that has no use. */
static void drop_unused_bits(uint8_t *point, const ap_format *format) {
    if (point[0] & AP_BLS_AT_INFINITY) {
        point[0] &= AP_BLS_COMPRESSED | AP_BLS_AT_INFINITY;
        memset(point + 1, 0, format->size - 1);
    } else if (!format->compressed) {
        point[0] &= (uint8_t)~AP_BLS_LARGER_Y;
    }
}

static void deserialize(mv_call *call) {
    algebra in = begin(call, 0, AP_OP_READ);
    const ap_format *format = format_of(in);
    mg_bytes input = mv_arg_bytes(call, 0);
    if (input.size != format->size)
        return;
    pay(in, format->compressed ? AP_OP_READ_COMPRESSED : AP_OP_READ);
    uint8_t bytes[AP_MAX_ELEMENT_SIZE] = {0};
    copy_in_order(bytes, input.data, format);
    if (in.domain->group && in.domain->curve == &ap_bls12_381 &&
        ap_rules_of(call)->gas_version < FIRST_VERSION_WITH_STRICT_POINTS)
        drop_unused_bits(bytes, format);
    element made;
    ap_reading reading = in.math->read(in.domain, &made.value, bytes, format->compressed);
    if (reading == AP_READ_OFF_CURVE)
        ap_refuse_native(call, "the point is off the curve, in a way that the chain overlooks");
    if (reading == AP_READ_INVALID)
        return;
    if (in.math == &ap_target_group) {
        ap_charge(call, gas_add(price(in, AP_OP_SCALAR_MUL), price(in, AP_OP_EQ)));
        if (!ap_is_in_gt(in.domain->curve, &made.value))
            return;
    }
    return_element(in, &made);
}

/* As in Aptos's rand_insecure_internal, no feature flag is asked for. */
static void rand_insecure(mv_call *call) {
    const ap_structure *structure = ap_structure_of(mv_type_arg(call, 0));
    if (!structure)
        mv_abort(call->vm, NOT_IMPLEMENTED);
    algebra in = algebra_of(call, structure);
    uint8_t bytes[AP_MAX_ELEMENT_SIZE];
    ap_test_random(call, bytes, sizeof bytes);
    for (size_t i = 15; i < sizeof bytes; i += 16)
        bytes[i] &= 0x0F; /* so that a number of 32 or 48 bytes is below its modulus */
    element made;
    if (in.math->multiply) {
        in.math->read(in.domain, &made.value, bytes, false);
    } else {
        ap_element factors[2];
        const ap_element *terms[] = {&factors[0], &factors[1]};
        in.math->from_u64(in.domain, &factors[0], 1);
        ap_prime_field.read(in.domain, &factors[1], bytes, false);
        ap_linear_combination(in.math, in.domain, &made.value, &terms[0], &terms[1], 1);
    }
    return_element(in, &made);
}

static const ap_native natives[] = {
    {"zero_internal", "<1> -> u64", zero},
    {"one_internal", "<1> -> u64", one},
    {"from_u64_internal", "<1> u64 -> u64", from_u64},
    {"order_internal", "<1> -> [u8]", order},
    {"eq_internal", "<1> u64, u64 -> bool", eq},
    {"add_internal", "<1> u64, u64 -> u64", compute_add},
    {"sub_internal", "<1> u64, u64 -> u64", compute_sub},
    {"neg_internal", "<1> u64 -> u64", compute_neg},
    {"double_internal", "<1> u64 -> u64", compute_double},
    {"mul_internal", "<1> u64, u64 -> u64", compute_mul},
    {"sqr_internal", "<1> u64 -> u64", compute_sqr},
    {"div_internal", "<1> u64, u64 -> bool, u64", compute_div},
    {"inv_internal", "<1> u64 -> bool, u64", compute_inv},
    {"scalar_mul_internal", "<2> u64, u64 -> u64", scalar_mul},
    {"multi_scalar_mul_internal", "<2> [u64], [u64] -> u64", multi_scalar_mul},
    {"hash_to_internal", "<2> &[u8], &[u8] -> u64", hash_to},
    {"pairing_internal", "<3> u64, u64 -> u64", pairing},
    {"multi_pairing_internal", "<3> [u64], [u64] -> u64", multi_pairing},
    {"upcast_internal", "<2> u64 -> u64", upcast},
    {"downcast_internal", "<2> u64 -> bool, u64", downcast},
    {"serialize_internal", "<2> u64 -> [u8]", serialize},
    {"deserialize_internal", "<2> &[u8] -> bool, u64", deserialize},
    {0},
};

static const ap_native test_natives[] = {
    {"rand_insecure_internal", "<1> -> u64", rand_insecure},
    {0},
};

const ap_native_module ap_crypto_algebra_module = {.natives = natives,
                                                   .test_natives = test_natives};
