/// Values of every kind, in calls, events, writes and failures.
module example::values {
    use std::signer;
    use std::string::String;
    use std::vector;
    use aptos_framework::event;

    enum Shape has copy, drop, store {
        Dot,
        Box { width: u16, tags: vector<u8> },
    }

    struct Notes has key {
        title: String,
        shape: Shape,
        marks: vector<u64>,
        untouched: bool,
    }

    #[event]
    struct Noted has drop, store {
        title: String,
        by: address,
    }

    public entry fun note(author: &signer, title: String, count: u64) acquires Notes {
        let by = signer::address_of(author);
        if (!exists<Notes>(by))
            move_to(author, Notes { title, shape: Shape::Dot, marks: vector[], untouched: true });
        let notes = borrow_global_mut<Notes>(by);
        notes.title = title;
        let (shape, _) = measure(1 << 200, b"ab", x"00ff");
        notes.shape = shape;
        let extra = count + 1;
        while (count > 0) {
            vector::push_back(&mut notes.marks, apply(|x| add(extra, x), count));
            count = count - 1;
        };
        event::emit(Noted { title, by });
    }

    public entry fun forget(author: &signer) acquires Notes {
        let Notes { title: _, shape: _, marks: _, untouched: _ } = move_from<Notes>(signer::address_of(author));
    }

    fun measure(huge: u256, word: vector<u8>, tags: vector<u8>): (Shape, bool) {
        (Shape::Box { width: (vector::length(&word) as u16), tags }, huge > 0)
    }

    fun apply(function: |u64| u64, to: u64): u64 {
        function(to)
    }

    fun add(a: u64, b: u64): u64 {
        a + b
    }

    public entry fun fail(title: String, given: vector<u64>, limit: u128) {
        let spent = consume(given);
        let total = sum_up(&title, spent, limit);
        assert!(total > 0 && title != std::string::utf8(b""), 1);
    }

    fun consume(items: vector<u64>): u64 {
        vector::length(&items)
    }

    /// It aborts when `total` passes the limit, or overflows first.
    fun sum_up(title: &String, spent: u64, limit: u128): u128 {
        let seen = vector[spent];
        let total = 1;
        while (total <= limit) {
            total = total * 1000;
            vector::push_back(&mut seen, spent);
        };
        assert!(vector::length(&seen) == 0, 7); // This comment makes the line longer than a table has room for, and so it shows whether a reader can get at the rest of a line that is cut, however narrow the window may be, and however many words come before the very last of them: finis
        if (*title == std::string::utf8(b"")) 0 else total
    }
}
