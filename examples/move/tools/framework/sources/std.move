// Declarations of the framework functions that the examples call. They only tell the compiler the
// signatures: the compiled examples link to the real modules of whichever chain runs them.

module std::signer {
    native public fun address_of(s: &signer): address;
}

module std::vector {
    #[bytecode_instruction]
    native public fun empty<T>(): vector<T>;
    #[bytecode_instruction]
    native public fun length<T>(v: &vector<T>): u64;
    #[bytecode_instruction]
    native public fun borrow<T>(v: &vector<T>, i: u64): &T;
    #[bytecode_instruction]
    native public fun borrow_mut<T>(v: &mut vector<T>, i: u64): &mut T;
    #[bytecode_instruction]
    native public fun push_back<T>(v: &mut vector<T>, e: T);
    #[bytecode_instruction]
    native public fun pop_back<T>(v: &mut vector<T>): T;
    #[bytecode_instruction]
    native public fun destroy_empty<T>(v: vector<T>);
    #[bytecode_instruction]
    native public fun swap<T>(v: &mut vector<T>, i: u64, j: u64);
    native public fun is_empty<T>(v: &vector<T>): bool;
    native public fun append<T>(v: &mut vector<T>, other: vector<T>);
    native public fun contains<T>(v: &vector<T>, e: &T): bool;
}

module std::error {
    native public fun invalid_argument(reason: u64): u64;
    native public fun permission_denied(reason: u64): u64;
    native public fun not_found(reason: u64): u64;
}

module std::option {
    struct Option<T> has copy, drop, store { vec: vector<T> }
    native public fun none<T>(): Option<T>;
    native public fun some<T>(e: T): Option<T>;
    native public fun is_some<T>(o: &Option<T>): bool;
    native public fun destroy_with_default<T: drop>(o: Option<T>, default: T): T;
}

module std::string {
    struct String has copy, drop, store { bytes: vector<u8> }
    native public fun utf8(bytes: vector<u8>): String;
    native public fun length(s: &String): u64;
}

module std::bcs {
    native public fun to_bytes<T>(v: &T): vector<u8>;
}

module std::hash {
    native public fun sha3_256(data: vector<u8>): vector<u8>;
}

// The compiler puts a call of this into every module of a test build.
#[test_only]
module std::unit_test {
    native public fun create_signers_for_testing(count: u64): vector<signer>;
}
