module ledger::fees {
    public fun of(price: u64): u64 {
        price / 100
    }
}
