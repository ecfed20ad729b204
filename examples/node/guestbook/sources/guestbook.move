/// A book in which each guest leaves one message, and may change it once a day.
module host::guestbook {
    use std::error;
    use std::signer;
    use std::string::{Self, String};
    use aptos_std::table::{Self, Table};
    use aptos_framework::event;
    use aptos_framework::timestamp;

    /// The message is empty.
    const EEMPTY: u64 = 1;
    /// The guest signed less than a day ago.
    const ETOO_SOON: u64 = 2;

    const DAY_SECONDS: u64 = 86400;

    struct Entry has store, drop {
        message: String,
        words: u64,
        signed_at: u64,
    }

    struct Book has key {
        entries: Table<address, Entry>,
    }

    #[event]
    struct Signed has store, drop {
        guest: address,
        words: u64,
    }

    fun init_module(host: &signer) {
        move_to(host, Book { entries: table::new() });
    }

    public entry fun sign(guest: &signer, message: String) acquires Book {
        assert!(!string::is_empty(&message), error::invalid_argument(EEMPTY));
        let guest = signer::address_of(guest);
        let entries = &mut Book[@host].entries;
        let now = timestamp::now_seconds();
        if (entries.contains(guest)) {
            let signed_at = entries.borrow(guest).signed_at;
            assert!(now >= signed_at + DAY_SECONDS, error::invalid_state(ETOO_SOON));
        };
        let words = count_words(string::bytes(&message));
        entries.upsert(guest, Entry { message, words, signed_at: now });
        event::emit(Signed { guest, words });
    }

    #[view]
    public fun message_of(guest: address): String acquires Book {
        Book[@host].entries.borrow(guest).message
    }

    fun count_words(text: &vector<u8>): u64 {
        let words = 1;
        for (i in 0..text.length()) {
            if (text[i] == 32) words += 1;
        };
        words
    }
}
