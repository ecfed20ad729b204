/// An allowlist in a SmartTable, which has a slot for each bucket of members.
module example::allowlist {
    use aptos_std::smart_table::{Self, SmartTable};

    /// The account is not on the list.
    const ENOT_ALLOWED: u64 = 1;

    struct List has key {
        members: SmartTable<address, bool>
    }

    fun init_module(owner: &signer) {
        move_to(owner, List { members: smart_table::new() });
    }

    public entry fun add(member: address) acquires List {
        List[@example].members.add(member, true);
    }

    public entry fun check(member: address) acquires List {
        assert!(List[@example].members.contains(member), ENOT_ALLOWED);
    }
}
