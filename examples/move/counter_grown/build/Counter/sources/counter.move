/// `counter` with its functions moved, a variable renamed, and one instruction more.
module example::counter {
    struct Counter has key { value: u64 }

    fun next(value: u64, amount: u32): u64 {
        // This comment moves the lines below it.
        let doubled = amount * 2;
        value + ((doubled as u128) as u64)
    }

    fun init_module(publisher: &signer) {
        move_to(publisher, Counter { value: 0 });
    }

    public entry fun add(amount: u32) acquires Counter {
        let stored = borrow_global_mut<Counter>(@example);
        stored.value = next(stored.value, amount);
    }
}
