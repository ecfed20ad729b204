module home::faults {
    const EPLAIN: u64 = 7;
    const ESUM: u64 = (1 << 16) + EPLAIN * 2 | 0x10_0000;
    const ECAST: u64 = ((3u8 + 1) as u64) - 8 / 4 % 3;

    struct Mark has key { count: u64 }
    struct Note has drop {}

    public fun stop(code: u64) { abort code }

    public fun divide(by: u64): u64 { 1 / by }

    public fun pop(v: vector<u8>): u8 { std::vector::pop_back(&mut v) }

    public fun sum_to(n: u64): u64 { if (n == 0) 0 else n + sum_to(n - 1) }

    public fun count(at: address): u64 acquires Mark { borrow_global<Mark>(at).count }

    public entry fun mark(owner: &signer) { move_to(owner, Mark { count: 1 }) }

    public entry fun mark_both(first: &signer, second: signer) { mark(first); mark(&second) }

    public entry fun take<T: drop>(_value: T) {}

    public fun note(): Note { Note {} }

    spec stop { aborts_if true; }

    #[test_only]
    public entry fun helper() {}

    #[test, expected_failure(abort_code = EPLAIN)]
    fun passes_own_constant() { stop(7) }

    #[test]
    #[expected_failure(abort_code = Self::ESUM, location = Self)]
    public entry fun passes_computed_constant() { stop(ESUM) }

    #[expected_failure(abort_code = ECAST)]
    #[test]
    fun passes_cast_constant() { stop(ECAST) }
}
