/// `dear` after following movegas's advice.
module example::cheap {
    use std::signer;
    use std::vector;
    use aptos_std::smart_vector::{Self, SmartVector};
    use aptos_std::table::{Self, Table};
    use aptos_framework::aptos_account;

    const TRIANGLE: u64 = 20100;

    struct Terms has key { percent: u64, most: u64, paused: bool }
    struct History has key { prices: SmartVector<u128> }
    struct Listing has key { price: u64 }
    struct Picture has key { picture: vector<u8> }
    struct Members has key { ranks: Table<u64, u64> }
    struct Stock has key { by_name: Table<vector<u8>, u64> }
    struct Seats has key { taken: vector<bool> }
    struct Archive has key { entries: SmartVector<u256> }
    struct Scores has key { scores: vector<Score> }
    struct Score has store { level: u8, points: u16 }

    public entry fun set_up(owner: &signer, picture: vector<u8>) {
        move_to(owner, Terms { percent: 3, most: 1000, paused: false });
        move_to(owner, Listing { price: 5 });
        move_to(owner, Picture { picture });
        let prices = smart_vector::empty_with_config(0, 60);
        for (i in 0..2000) prices.push_back((i as u128) << 100);
        move_to(owner, History { prices });
        let ranks = table::new();
        for (i in 0..100) ranks.add(i, i);
        move_to(owner, Members { ranks });
        let by_name = table::new();
        by_name.add(b"walnut", 7);
        move_to(owner, Stock { by_name });
        let taken = vector[];
        for (_seat in 0..20) taken.push_back(true);
        move_to(owner, Seats { taken });
    }

    public entry fun quote(amount: u64) acquires Terms {
        let terms = &Terms[@example];
        assert!(!terms.paused, 1);
        assert!(amount * terms.percent <= terms.most, 2);
    }

    public entry fun correct(index: u64, price: u128) acquires History {
        *History[@example].prices.borrow_mut(index) = price;
    }

    public entry fun afford(budget: u64) acquires Listing {
        assert!(Listing[@example].price <= budget, 1);
    }

    public entry fun admit(member: u64) acquires Members {
        assert!(Members[@example].ranks.contains(member), 1);
    }

    public entry fun pay(payer: &signer, payee: address, amount: u64) {
        aptos_account::transfer(payer, payee, amount);
    }

    public entry fun accrue(owner: &signer, rounds: u64) acquires Terms {
        let percent = Terms[signer::address_of(owner)].percent;
        let sum = 0;
        while (rounds > 0) {
            sum += percent;
            rounds -= 1;
        };
        assert!(sum > 0, 1);
    }

    public entry fun climb(rounds: u64) {
        let height = 0;
        while (height < rounds) {
            height = step(height);
        }
    }

    public entry fun scale(amount: u64) {
        assert!(amount < TRIANGLE, 1);
    }

    public entry fun drain(queue: vector<u64>) {
        while (!queue.is_empty()) {
            vector::swap_remove(&mut queue, 0);
        }
    }

    public entry fun join(front: vector<u64>, back: vector<u64>) {
        front.append(back);
        assert!(front.length() > 0, 1);
    }

    public entry fun record(owner: &signer, count: u64) {
        let scores = vector[];
        for (level in 0..count) scores.push_back(Score { level: level as u8, points: 50000 });
        move_to(owner, Scores { scores });
    }

    public entry fun sell_out(name: vector<u8>) acquires Stock {
        Stock[@example].by_name.remove(name);
    }

    public entry fun count_seats(count: u64) acquires Seats {
        let taken = &Seats[@example].taken;
        for (seat in 0..count) assert!(taken[seat], 1);
    }

    public entry fun archive(owner: &signer, count: u64) {
        let entries = smart_vector::empty_with_config(0, 125);
        for (i in 0..count) entries.push_back(i as u256);
        move_to(owner, Archive { entries });
    }

    inline fun step(height: u64): u64 {
        height + 1
    }
}
