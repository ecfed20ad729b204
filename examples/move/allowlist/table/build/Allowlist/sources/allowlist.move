/// An allowlist in a Table, which has a slot for each member.
module example::allowlist {
    use aptos_std::table::{Self, Table};

    /// The account is not on the list.
    const ENOT_ALLOWED: u64 = 1;

    struct List has key {
        members: Table<address, bool>
    }

    fun init_module(owner: &signer) {
        move_to(owner, List { members: table::new() });
    }

    public entry fun add(member: address) acquires List {
        List[@example].members.add(member, true);
    }

    public entry fun check(member: address) acquires List {
        assert!(List[@example].members.contains(member), ENOT_ALLOWED);
    }
}
