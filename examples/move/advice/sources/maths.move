/// A library. Calling one of its functions loads all of it, unless that function is inline.
module example::maths {
    public fun larger(a: u64, b: u64): u64 {
        larger_inline(a, b)
    }

    public inline fun larger_inline(a: u64, b: u64): u64 {
        if (a > b) a else b
    }

    public fun power(base: u64, exponent: u64): u64 {
        let result = 1;
        while (exponent > 0) {
            result = result * base;
            exponent = exponent - 1;
        };
        result
    }

    public fun greatest_common_divisor(a: u64, b: u64): u64 {
        if (b == 0) a else greatest_common_divisor(b, a % b)
    }
}
