/// An allowlist in a vector.
module example::allowlist {
    /// The account is not on the list.
    const ENOT_ALLOWED: u64 = 1;

    struct List has key {
        members: vector<address>
    }

    fun init_module(owner: &signer) {
        move_to(owner, List { members: vector[] });
    }

    public entry fun add(member: address) acquires List {
        List[@example].members.push_back(member);
    }

    public entry fun check(member: address) acquires List {
        assert!(List[@example].members.contains(&member), ENOT_ALLOWED);
    }
}
