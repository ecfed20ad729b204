module market::pool {
    use std::option::Option;
    use std::string::String;
    use aptos_framework::event;
    use aptos_framework::object::{Self, Object};
    use aptos_framework::timestamp;
    use ledger::fees;

    /// The pool takes no more bids.
    const EFULL: u64 = 7;

    struct Pool has key {
        room: u64,
        bids: vector<u64>,
        settled: vector<u64>
    }

    #[event]
    struct Created has drop, store {
        pool: Object<Pool>,
        name: String
    }

    public entry fun create(owner: &signer, room: u64, name: String) {
        let maker = object::create_named_object(owner, *name.bytes());
        move_to(&object::generate_signer(&maker), Pool { room, bids: vector[], settled: vector[] });
        event::emit(Created { pool: object::object_from_constructor_ref(&maker), name });
    }

    public entry fun bid(pool: Object<Pool>, price: u64) acquires Pool {
        let pool = &mut Pool[object::object_address(&pool)];
        assert!(pool.bids.length() < pool.room, EFULL);
        pool.bids.push_back(price);
    }

    public entry fun settle(pool: Object<Pool>) acquires Pool {
        let pool = &mut Pool[object::object_address(&pool)];
        for (i in 0..pool.bids.length()) {
            let earlier = 0;
            for (j in 0..i) earlier += pool.bids[j];
            pool.settled.push_back(fees::of(earlier));
        };
    }

    public entry fun pay_out(pool: Object<Pool>) acquires Pool {
        let pool = &mut Pool[object::object_address(&pool)];
        while (!pool.settled.is_empty()) {
            pool.settled.pop_back();
        };
    }

    public entry fun take(_bytes: vector<u8>) {}

    #[view]
    public fun home(): (address, u64) {
        (@market, timestamp::now_seconds())
    }

    #[view]
    public fun echo(
        text: String,
        number: u64,
        account: address,
        truth: bool,
        bytes: vector<u8>,
        maybe: Option<u8>,
        list: vector<u128>
    ): (String, u64, address, bool, vector<u8>, Option<u8>, vector<u128>) {
        (text, number, account, truth, bytes, maybe, list)
    }
}
