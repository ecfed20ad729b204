/// One function for each piece of advice that movegas gives. `frugal` follows the advice.
module example::costly {
    use std::vector;
    use aptos_std::table::{Self, Table};
    use aptos_framework::event;
    use example::maths;

    struct Profile has key { visits: u64, picture: vector<u8> }
    struct Marks has key { marks: Table<u64, u64> }
    struct Setting has key { level: u64 }

    #[event]
    struct Posted has drop, store { text: vector<u8> }

    public entry fun set_up(owner: &signer, picture: vector<u8>) {
        move_to(owner, Profile { visits: 0, picture });
        move_to(owner, Setting { level: 3 });
    }

    public entry fun visit() acquires Profile {
        let profile = borrow_global_mut<Profile>(@example);
        profile.visits = profile.visits + 1; // large-rewrite
    }

    public entry fun mark(owner: &signer, count: u64) {
        let marks = table::new();
        while (count > 0) {
            table::add(&mut marks, count, count * 2); // many-slots
            count = count - 1;
        };
        move_to(owner, Marks { marks });
    }

    public entry fun set_level(level: u64) acquires Setting {
        borrow_global_mut<Setting>(@example).level = level; // unchanged-write
    }

    public entry fun scan(data: vector<u8>, rounds: u64) {
        while (rounds > 0) {
            first(data); // copy-in-loop
            rounds = rounds - 1;
        }
    }

    public entry fun check(a: u64, b: u64) {
        assert!(maths::larger(a, b) > 0, 1); // single-use-dependency
    }

    public entry fun post(text: vector<u8>) {
        event::emit(Posted { text }); // large-event
    }

    fun first(data: vector<u8>): u8 {
        *vector::borrow(&data, 0)
    }
}
