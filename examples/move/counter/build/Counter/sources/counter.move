/// A counter, for trying out diffs and the gate against `counter_grown`.
module example::counter {
    struct Counter has key { value: u64 }

    fun init_module(publisher: &signer) {
        move_to(publisher, Counter { value: 0 });
    }

    public entry fun add(amount: u32) acquires Counter {
        let counter = borrow_global_mut<Counter>(@example);
        counter.value = next(counter.value, amount);
    }

    fun next(value: u64, amount: u32): u64 {
        let doubled = amount * 2;
        value + (doubled as u64)
    }
}
