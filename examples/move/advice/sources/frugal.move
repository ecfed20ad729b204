/// `costly` after following movegas's advice.
module example::frugal {
    use std::vector;
    use aptos_framework::event;
    use example::maths;

    struct Picture has key { picture: vector<u8> }
    struct Profile has key { visits: u64 }
    struct Mark has store { key: u64, value: u64 }
    struct Marks has key { marks: vector<Mark> }
    struct Setting has key { level: u64 }

    #[event]
    struct Posted has drop, store { text_hash: vector<u8> }

    public entry fun set_up(owner: &signer, picture: vector<u8>) {
        move_to(owner, Picture { picture });
        move_to(owner, Profile { visits: 0 });
        move_to(owner, Setting { level: 3 });
    }

    public entry fun visit() acquires Profile {
        let profile = borrow_global_mut<Profile>(@example);
        profile.visits = profile.visits + 1;
    }

    public entry fun mark(owner: &signer, count: u64) {
        let marks = vector::empty();
        while (count > 0) {
            vector::push_back(&mut marks, Mark { key: count, value: count * 2 });
            count = count - 1;
        };
        move_to(owner, Marks { marks });
    }

    public entry fun set_level(level: u64) acquires Setting {
        let setting = borrow_global_mut<Setting>(@example);
        if (setting.level != level) setting.level = level;
    }

    public entry fun scan(data: vector<u8>, rounds: u64) {
        repeat(rounds, || { // a loop of an inline function
            first(&data); // the body of its lambda
        });
    }

    public entry fun check(a: u64, b: u64) {
        let larger = maths::larger_inline(a, b); // inlined from another file
        assert!(larger > 0, 1);
    }

    public entry fun post(text_hash: vector<u8>) {
        event::emit(Posted { text_hash });
    }

    fun first(data: &vector<u8>): u8 {
        *vector::borrow(data, 0)
    }

    inline fun repeat(rounds: u64, action: ||) {
        let left = rounds;
        while (left > 0) {
            action();
            left = left - 1;
        }
    }
}
