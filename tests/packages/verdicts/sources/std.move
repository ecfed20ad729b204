// The few natives that the tests need, so that any Move test runner can run this package.
address std {
    module signer {
        native public fun borrow_address(s: &signer): &address;
    }

    #[test_only]
    module unit_test {
        native public fun create_signers_for_testing(count: u64): vector<signer>;
    }

    module vector {
        #[bytecode_instruction]
        native public fun borrow<T>(v: &vector<T>, i: u64): &T;
        #[bytecode_instruction]
        native public fun pop_back<T>(v: &mut vector<T>): T;
    }
}
