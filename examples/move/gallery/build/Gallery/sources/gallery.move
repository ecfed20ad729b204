/// Artworks as objects: a resource group, struct arguments, two signers, randomness and deletion.
module example::gallery {
    use std::error;
    use std::option::{Self, Option};
    use std::signer;
    use std::string::String;
    use std::vector;
    use aptos_framework::aptos_account;
    use aptos_framework::event;
    use aptos_framework::object::{Self, DeleteRef, Object};
    use aptos_framework::randomness;
    use example::shape::{Self, Shape};

    /// The artwork belongs to someone else.
    const ENOT_OWNER: u64 = 1;

    const DEFAULT_PRICE: u64 = 100;

    #[resource_group_member(group = aptos_framework::object::ObjectGroup)]
    struct Artwork has key {
        title: String,
        shape: Shape,
        price: u64,
        eraser: DeleteRef,
    }

    struct Catalogue has key {
        artworks: vector<Object<Artwork>>,
    }

    #[event]
    struct Painted has drop, store {
        artwork: address,
        area: u64,
    }

    fun init_module(publisher: &signer) {
        move_to(publisher, Catalogue { artworks: vector[] });
    }

    public entry fun paint(
        artist: &signer, title: String, sides: vector<u64>, price: Option<u64>
    ) acquires Catalogue {
        let constructor = object::create_object(signer::address_of(artist));
        let shape = shape::from_sides(sides);
        let holder = object::generate_signer(&constructor);
        move_to(&holder, Artwork {
            title,
            shape,
            price: option::destroy_with_default(price, DEFAULT_PRICE),
            eraser: object::generate_delete_ref(&constructor),
        });
        let artwork = object::object_from_constructor_ref(&constructor);
        vector::push_back(&mut Catalogue[@example].artworks, artwork);
        event::emit(Painted { artwork: signer::address_of(&holder), area: shape.area() });
    }

    #[randomness]
    entry fun paint_at_random(artist: &signer, title: String) acquires Catalogue {
        paint(artist, title, vector[randomness::u64_range(1, 100)], option::none());
    }

    /// Both sign, so the artwork and its price change hands together.
    public entry fun sell(seller: &signer, buyer: &signer, artwork: Object<Artwork>) acquires Artwork {
        let price = Artwork[object::object_address(&artwork)].price;
        aptos_account::transfer(buyer, signer::address_of(seller), price);
        object::transfer(seller, artwork, signer::address_of(buyer));
    }

    /// Deletes the object, which refunds its storage fee.
    public entry fun burn(owner: &signer, artwork: Object<Artwork>) acquires Artwork {
        assert!(object::is_owner(artwork, signer::address_of(owner)), error::permission_denied(ENOT_OWNER));
        let Artwork { eraser, .. } = move_from<Artwork>(object::object_address(&artwork));
        object::delete(eraser);
    }

    #[view]
    /// Every artwork that was ever painted.
    public fun catalogue(): vector<Object<Artwork>> acquires Catalogue {
        Catalogue[@example].artworks
    }

    #[view]
    public fun describe(artwork: Object<Artwork>): (String, Shape, u64) acquires Artwork {
        let found = &Artwork[object::object_address(&artwork)];
        (found.title, found.shape, found.price)
    }
}
