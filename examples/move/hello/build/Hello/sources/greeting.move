/// The smallest useful contract: one resource for each account, an event and a view.
module example::greeting {
    use std::error;
    use std::signer;
    use std::string::String;
    use aptos_framework::event;

    /// The account has no greeting.
    const ENO_GREETING: u64 = 1;

    struct Greeting has key {
        text: String,
    }

    #[event]
    struct GreetingSet has drop, store {
        account: address,
        text: String,
    }

    /// The first call pays for a new slot. Later ones pay only if the text grows.
    public entry fun set(account: &signer, text: String) acquires Greeting {
        let owner = signer::address_of(account);
        event::emit(GreetingSet { account: owner, text });
        if (exists<Greeting>(owner)) {
            borrow_global_mut<Greeting>(owner).text = text;
        } else {
            move_to(account, Greeting { text });
        }
    }

    /// Deletes the slot, which refunds its storage fee.
    public entry fun clear(account: &signer) acquires Greeting {
        let owner = signer::address_of(account);
        assert!(exists<Greeting>(owner), error::not_found(ENO_GREETING));
        let Greeting { text: _ } = move_from<Greeting>(owner);
    }

    #[view]
    public fun get(owner: address): String acquires Greeting {
        assert!(exists<Greeting>(owner), error::not_found(ENO_GREETING));
        borrow_global<Greeting>(owner).text
    }
}
