/// A shop with unit tests. A customer's basket and points share one slot, as a resource group.
module example::shop {
    use std::error;
    use std::signer;
    use std::vector;
    use aptos_std::table::{Self, Table};
    use aptos_framework::event;

    /// The item is sold out.
    const ESOLD_OUT: u64 = 1;

    struct Shop has key {
        items: Table<u64, Item>,
    }

    struct Item has store {
        price: u64,
        left: u64,
    }

    #[resource_group(scope = address)]
    struct Customer {}

    #[resource_group_member(group = example::shop::Customer)]
    struct Basket has drop, key {
        items: vector<u64>,
    }

    #[resource_group_member(group = example::shop::Customer)]
    struct Points has drop, key {
        earned: u64,
    }

    #[event]
    struct Sold has drop, store {
        item: u64,
        price: u64,
    }

    public entry fun open(owner: &signer) {
        move_to(owner, Shop { items: table::new() });
    }

    public entry fun stock(owner: &signer, item: u64, price: u64, left: u64) acquires Shop {
        let shop = borrow_global_mut<Shop>(signer::address_of(owner));
        table::add(&mut shop.items, item, Item { price, left });
    }

    public entry fun buy(buyer: &signer, item: u64) acquires Basket, Points, Shop {
        let stocked = table::borrow_mut(&mut borrow_global_mut<Shop>(@example).items, item);
        assert!(stocked.left != 0, error::invalid_argument(ESOLD_OUT));
        stocked.left = stocked.left - 1;
        let customer = signer::address_of(buyer);
        if (!exists<Basket>(customer)) {
            move_to(buyer, Basket { items: vector::empty() });
            move_to(buyer, Points { earned: 0 });
        };
        vector::push_back(&mut borrow_global_mut<Basket>(customer).items, item);
        let points = borrow_global_mut<Points>(customer);
        points.earned = points.earned + points_for(stocked.price);
        event::emit(Sold { item, price: stocked.price });
    }

    /// Deletes the customer's slot, which refunds its storage fee.
    public entry fun leave(buyer: &signer) acquires Basket, Points {
        move_from<Basket>(signer::address_of(buyer));
        move_from<Points>(signer::address_of(buyer));
    }

    #[view]
    public fun points(customer: address): u64 acquires Points {
        borrow_global<Points>(customer).earned
    }

    fun points_for(price: u64): u64 {
        price / 10
    }
}
