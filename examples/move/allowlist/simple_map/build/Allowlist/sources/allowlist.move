/// An allowlist in a SimpleMap, which is a vector of pairs.
module example::allowlist {
    use aptos_std::simple_map::{Self, SimpleMap};

    /// The account is not on the list.
    const ENOT_ALLOWED: u64 = 1;

    struct List has key {
        members: SimpleMap<address, bool>
    }

    fun init_module(owner: &signer) {
        move_to(owner, List { members: simple_map::new() });
    }

    public entry fun add(member: address) acquires List {
        List[@example].members.add(member, true);
    }

    public entry fun check(member: address) acquires List {
        assert!(List[@example].members.contains_key(&member), ENOT_ALLOWED);
    }
}
