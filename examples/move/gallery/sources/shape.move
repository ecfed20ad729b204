/// An enum, in a module that another one imports.
module example::shape {
    use std::vector;

    /// There is no shape with this number of sides.
    const EUNKNOWN_SHAPE: u64 = 1;

    enum Shape has copy, drop, store {
        Dot,
        Square { side: u64 },
        Rectangle { width: u64, height: u64 },
    }

    /// The lengths of the sides that differ: none, one or two.
    public fun from_sides(sides: vector<u64>): Shape {
        let count = vector::length(&sides);
        assert!(count <= 2, EUNKNOWN_SHAPE);
        if (count == 0) Shape::Dot
        else if (count == 1) Shape::Square { side: sides[0] }
        else Shape::Rectangle { width: sides[0], height: sides[1] }
    }

    public fun area(self: &Shape): u64 {
        match (self) {
            Dot => 0,
            Square { side } => *side * *side,
            Rectangle { width, height } => *width * *height,
        }
    }
}
