/// Stores closures that capture vectors and structs, as values and as table keys.
module keeper::keeper {
    use aptos_std::table::{Self, Table};

    struct Point has copy, drop, store { x: u64, tags: vector<u8> }
    struct Kept has key {
        by_vector: ||u64 has copy + drop + store,
        by_struct: ||u64 has copy + drop + store,
        scores: Table<||u64 has copy + drop + store, u64>,
    }

    public fun count(points: vector<Point>): u64 { points.length() }
    public fun weigh(point: Point): u64 { point.x + point.tags.length() }

    fun of_struct(): ||u64 has copy + drop + store {
        let point = Point { x: 40, tags: b"ab" };
        || weigh(point)
    }

    entry fun keep(owner: &signer) {
        let points = vector[Point { x: 1, tags: b"" }, Point { x: 2, tags: b"c" }];
        let scores = table::new();
        scores.add(of_struct(), 7);
        move_to(owner, Kept { by_vector: || count(points), by_struct: of_struct(), scores })
    }

    entry fun check() {
        let kept = &Kept[@keeper];
        assert!((kept.by_vector)() == 2 && (kept.by_struct)() == 42, 1);
        assert!(*kept.scores.borrow(of_struct()) == 7, 2);
        assert!(!kept.scores.contains(kept.by_vector), 3);
    }

    /// The stored closure equals a new one, and is encoded as that is.
    entry fun compare() {
        let (stored, fresh) = (Kept[@keeper].by_struct, of_struct());
        assert!(stored == fresh && std::bcs::to_bytes(&stored) == std::bcs::to_bytes(&fresh), 4);
    }
}
