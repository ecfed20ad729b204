/// Costs that real contracts pay, one function for each. `cheap` follows the advice that they get.
module example::dear {
    use std::signer;
    use std::vector;
    use aptos_std::simple_map::{Self, SimpleMap};
    use aptos_std::smart_vector::{Self, SmartVector};
    use aptos_std::table::{Self, Table};
    use aptos_framework::aptos_coin::AptosCoin;
    use aptos_framework::coin;

    struct Fee has key { percent: u64 }
    struct Limit has key { most: u64 }
    struct Paused has key { paused: bool }
    struct History has key { prices: vector<u128> }
    struct Listing has key { price: u64, picture: vector<u8> }
    struct Members has key { ranks: SimpleMap<u64, u64> }
    struct Stock has key { by_name: Table<vector<u8>, u64> }
    struct Seats has key { taken: Table<u64, bool> }
    struct Archive has key { entries: SmartVector<u256> }
    struct Scores has key { scores: vector<Score> }
    struct Score has store { level: u64, points: u128 }

    public entry fun set_up(owner: &signer, picture: vector<u8>) {
        move_to(owner, Fee { percent: 3 });
        move_to(owner, Limit { most: 1000 });
        move_to(owner, Paused { paused: false });
        move_to(owner, Listing { price: 5, picture });
        let prices = vector[];
        for (i in 0..2000) prices.push_back((i as u128) << 100);
        move_to(owner, History { prices });
        let ranks = simple_map::new();
        for (i in 0..100) ranks.add(i, i);
        move_to(owner, Members { ranks });
        let by_name = table::new();
        by_name.add(b"walnut", 7);
        move_to(owner, Stock { by_name });
        let taken = table::new();
        for (seat in 0..20) taken.add(seat, true);
        move_to(owner, Seats { taken });
    }

    public entry fun quote(amount: u64) acquires Fee, Limit, Paused {
        assert!(!Paused[@example].paused, 1); // read-together
        assert!(amount * Fee[@example].percent <= Limit[@example].most, 2);
    }

    public entry fun correct(index: u64, price: u128) acquires History {
        History[@example].prices[index] = price; // whole-collection
    }

    public entry fun afford(budget: u64) acquires Listing {
        assert!(Listing[@example].price <= budget, 1); // large-read
    }

    public entry fun admit(member: u64) acquires Members {
        assert!(Members[@example].ranks.contains_key(&member), 1); // linear-search
    }

    public entry fun pay(payer: &signer, payee: address, amount: u64) {
        coin::transfer<AptosCoin>(payer, payee, amount); // cheaper-call
    }

    public entry fun accrue(owner: &signer, rounds: u64) acquires Fee {
        let sum = 0;
        while (rounds > 0) {
            sum += Fee[signer::address_of(owner)].percent; // repeated-in-loop
            rounds -= 1;
        };
        assert!(sum > 0, 1);
    }

    public entry fun climb(rounds: u64) {
        let height = 0;
        while (height < rounds) {
            height = step(height); // call-in-loop
        }
    }

    public entry fun scale(amount: u64) {
        assert!(amount < triangle(200), 1); // constant-call
    }

    public entry fun drain(queue: vector<u64>) {
        while (!queue.is_empty()) {
            vector::remove(&mut queue, 0); // vector-remove
        }
    }

    public entry fun join(front: vector<u64>, back: vector<u64>) {
        let (i, count) = (0, back.length());
        while (i < count) {
            front.push_back(back[i]); // element-loop
            i += 1;
        };
        assert!(front.length() > 0, 1);
    }

    public entry fun record(owner: &signer, count: u64) {
        let scores = vector[];
        for (level in 0..count) scores.push_back(Score { level, points: 50000 });
        move_to(owner, Scores { scores }); // wide-field
    }

    public entry fun sell_out(name: vector<u8>) acquires Stock {
        *Stock[@example].by_name.borrow_mut(name) = 0; // unclaimed-refund
    }

    public entry fun count_seats(count: u64) acquires Seats {
        let taken = &Seats[@example].taken;
        for (seat in 0..count) assert!(*taken.borrow(seat), 1); // many-reads
    }

    public entry fun archive(owner: &signer, count: u64) {
        let entries = smart_vector::new();
        for (i in 0..count) entries.push_back(i as u256); // small-buckets
        move_to(owner, Archive { entries });
    }

    fun step(height: u64): u64 {
        height + 1
    }

    fun triangle(n: u64): u64 {
        let sum = 0;
        while (n > 0) {
            sum += n;
            n -= 1;
        };
        sum
    }
}
