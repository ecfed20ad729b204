// Each test's name says how it ends.
#[test_only]
module home::forms {
    use std::signer::borrow_address;
    use std::unit_test;
    use home::faults::{Self, stop};
    use home::faults as other_name;

    const EPLAIN: u64 = 7;

    // #[test] fun fails_in_a_comment() { abort 1 }
    /* #[test] fun fails_in_a_block() { /* nested } */ abort 1 } */
    const TEXT: vector<u8> = b"\" } #[test] fun fails_in_a_string() { // ";

    #[test]
    fun passes_by_returning() { assert!(TEXT != b"" && faults::sum_to(2) == 3, 0) }

    #[test]
    fun fails_by_aborting() { stop(1) }

    #[test(third = @0x0000_ab, second = @home, first = @18)]
    fun passes_with_arguments(first: &signer, second: signer, third: signer) {
        assert!(*borrow_address(first) == @0x12, 0);
        assert!(*borrow_address(&second) == @0xcafe, 1);
        assert!(*borrow_address(&third) == @0xab, 2);
    }

    #[test]
    fun passes_with_made_signers() {
        let signers = unit_test::create_signers_for_testing(2);
        assert!(*borrow_address(std::vector::borrow(&signers, 0)) == @0x0, 0);
    }

    #[test(first = @0xa, second = @0xb)]
    fun passes_with_entry_calls(first: &signer, second: signer) {
        faults::mark_both(first, second);
        faults::take(vector[1u16, 2]);
        faults::take(faults::note());
        faults::helper();
        assert!(faults::count(@0xb) == 1, 0);
    }

    #[test(owner = @0xb)]
    fun passes_on_a_fresh_state(owner: &signer) { faults::mark(owner) }

    #[test, expected_failure]
    fun passes_any_failure() { faults::divide(0); }

    #[test, expected_failure]
    fun fails_for_lack_of_failure() {}

    #[test, expected_failure(abort_code = 0x7)]
    fun passes_code_from_anywhere() { stop(7) }

    #[test, expected_failure(abort_code = 8)]
    fun fails_on_another_code() { stop(7) }

    #[test, expected_failure(abort_code = 7)]
    fun fails_on_no_abort() { faults::divide(0); }

    #[test, expected_failure(abort_code = 7, location = faults)]
    fun passes_in_an_imported_module() { stop(7) }

    #[test, expected_failure(location = other_name, abort_code = 7u64)]
    fun passes_in_a_renamed_module() { stop(7) }

    #[test, expected_failure(abort_code = 7, location = 0xcafe::faults)]
    fun passes_in_a_numbered_module() { stop(7) }

    #[test, expected_failure(abort_code = 7, location = Self)]
    fun fails_in_another_module() { stop(7) }

    #[test, expected_failure(abort_code = faults::EPLAIN)]
    fun passes_foreign_constant() { stop(7) }

    #[test, expected_failure(abort_code = home::faults::ESUM)]
    fun passes_constant_by_path() { stop(0x11000e) }

    #[test, expected_failure(abort_code = EPLAIN)]
    fun fails_as_a_constant_names_its_module() { stop(7) }

    #[test, expected_failure(abort_code = EPLAIN, location = home::faults)]
    fun passes_as_a_location_wins() { stop(7) }

    #[test, expected_failure(arithmetic_error, location = faults)]
    fun passes_arithmetic_error() { faults::divide(0); }

    #[test, expected_failure(arithmetic_error, location = Self)]
    fun fails_arithmetic_error_elsewhere() { faults::divide(0); }

    #[test, expected_failure(vector_error, minor_status = 2, location = faults)]
    fun passes_vector_error() { faults::pop(b""); }

    #[test, expected_failure(vector_error, minor_status = 1, location = faults)]
    fun fails_on_another_vector_error() { faults::pop(b""); }

    #[test, expected_failure(vector_error, location = faults)]
    fun fails_without_the_minor_status() { faults::pop(b""); }

    #[test, expected_failure(major_status = 4008, location = faults)]
    fun passes_missing_data() { faults::count(@0xa); }

    #[test, expected_failure(major_status = 4016, minor_status = 7, location = faults)]
    fun passes_abort_by_status() { stop(7) }

    #[test, expected_failure(major_status = 4021, location = faults)]
    fun passes_call_stack_overflow() { faults::sum_to(2000); }

    #[test, expected_failure(out_of_gas, location = Self)]
    fun passes_out_of_gas() { loop {} }

    #[test]
    fun fails_by_running_out_of_gas() { loop {} }
}
