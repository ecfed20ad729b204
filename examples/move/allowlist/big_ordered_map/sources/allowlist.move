/// An allowlist in a BigOrderedMap, which is a tree with a slot for each node.
module example::allowlist {
    use aptos_framework::big_ordered_map::{Self, BigOrderedMap};

    /// The account is not on the list.
    const ENOT_ALLOWED: u64 = 1;

    struct List has key {
        members: BigOrderedMap<address, bool>
    }

    fun init_module(owner: &signer) {
        move_to(owner, List { members: big_ordered_map::new() });
    }

    public entry fun add(member: address) acquires List {
        List[@example].members.add(member, true);
    }

    public entry fun check(member: address) acquires List {
        assert!(List[@example].members.contains(&member), ENOT_ALLOWED);
    }
}
