/// A club whose calls cost more, each in its own way, as members join.
module example::club {
    use std::signer;
    use aptos_std::table::{Self, Table};
    use aptos_framework::event;

    /// No member has that card.
    const ENO_SUCH_CARD: u64 = 1;

    const MEMBERS_ON_PAGE: u64 = 50;

    struct Member has key {
        dues: u64
    }

    /// The members' card numbers, in ascending order.
    struct Cards has key {
        count: u64,
        numbers: Table<u64, u64>
    }

    /// The members' addresses, a page at a time.
    struct Roll has key {
        pages: Table<u64, vector<address>>
    }

    #[event]
    struct Joined has drop, store {
        member: address,
        card: u64
    }

    fun init_module(club: &signer) {
        move_to(club, Cards { count: 0, numbers: table::new() });
        move_to(club, Roll { pages: table::new() });
    }

    public entry fun join(account: &signer, dues: u64) acquires Cards, Roll {
        let member = signer::address_of(account);
        let cards = &mut Cards[@example];
        let card = 1000 + 7 * cards.count;
        cards.numbers.add(cards.count, card);
        let page = cards.count / MEMBERS_ON_PAGE;
        Roll[@example].pages.borrow_mut_with_default(page, vector[]).push_back(member);
        cards.count += 1;
        move_to(account, Member { dues });
        event::emit(Joined { member, card });
    }

    #[view]
    public fun count(): u64 acquires Cards {
        Cards[@example].count
    }

    /// Constant: it touches one member.
    public entry fun pay(account: &signer, amount: u64) acquires Member {
        Member[signer::address_of(account)].dues += amount;
    }

    /// Logarithmic: a binary search, which reads one table item in each round.
    public entry fun find(card: u64) acquires Cards {
        let cards = &Cards[@example];
        let (low, high) = (0, cards.count);
        while (high - low > 1) {
            let middle = (low + high) / 2;
            if (*cards.numbers.borrow(middle) <= card) low = middle else high = middle;
        };
        assert!(*cards.numbers.borrow(low) == card, ENO_SUCH_CARD);
    }

    /// Linear: it reads every member, until that passes the limit on IO.
    public entry fun audit() acquires Member, Roll {
        let pages = &Roll[@example].pages;
        let (page, total) = (0, 0);
        while (pages.contains(page)) {
            let members = pages.borrow(page);
            for (i in 0..members.length()) {
                total += Member[members[i]].dues;
            };
            page += 1;
        };
        assert!(total > 0);
    }
}
