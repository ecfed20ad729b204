/// What the benchmark runs on each VM. workloads.lua has the same algorithms.
module 0xbe::workloads {
    use std::vector;

    struct Point has copy, drop { x: u64, y: u64 }
    struct Cell<T> has drop { value: T }

    #[view]
    public fun arithmetic(n: u64): u64 {
        let (i, sum) = (0, 1);
        while (i < n) {
            sum = (sum * 31 + i) % 1000003;
            if (sum & 1 == 0) sum = sum + (i >> 2);
            i = i + 1;
        };
        sum
    }

    fun larger(a: u64, b: u64): u64 { if (a > b) a else b }
    fun mix(a: u64, b: u64): u64 { (larger(a, b) + a) & 0xffff }

    #[view]
    public fun calls(n: u64): u64 {
        let (i, sum) = (0, 0);
        while (i < n) {
            sum = mix(sum, i);
            i = i + 1;
        };
        sum
    }

    fun wrap<T>(value: T): Cell<T> { Cell { value } }
    fun read<T: copy>(cell: &Cell<T>): T { cell.value }
    fun write<T: drop>(cell: &mut Cell<T>, value: T) { cell.value = value }

    #[view]
    public fun generics(n: u64): u64 {
        let (i, total) = (0, wrap(0));
        while (i < n) {
            let next = read(&total) + read(&wrap(i));
            write(&mut total, next & 0xffff);
            i = i + 1;
        };
        read(&total)
    }

    #[view]
    public fun structs(n: u64): u64 {
        let (round, sum, points) = (0, 0, vector::empty());
        while (round < n / 100) {
            let i = 0;
            while (i < 100) {
                vector::push_back(&mut points, Point { x: i, y: round });
                i = i + 1;
            };
            i = 0;
            while (i < 100) {
                let point = vector::borrow_mut(&mut points, i);
                point.x = point.x + point.y;
                i = i + 1;
            };
            while (vector::length(&points) > 0) {
                let Point { x, y } = vector::pop_back(&mut points);
                sum = sum + x + y;
            };
            round = round + 1;
        };
        sum
    }

    fun sift(v: &mut vector<u64>, root: u64, end: u64) {
        while (2 * root + 1 < end) {
            let child = 2 * root + 1;
            if (child + 1 < end && *vector::borrow(v, child) < *vector::borrow(v, child + 1))
                child = child + 1;
            if (*vector::borrow(v, root) >= *vector::borrow(v, child)) return;
            vector::swap(v, root, child);
            root = child;
        }
    }

    // A heap sort of pseudo-random numbers.
    #[view]
    public fun sort(n: u64): u64 {
        let (i, seed, v) = (0, 1, vector::empty());
        while (i < n) {
            seed = seed * 48271 % 2147483647;
            vector::push_back(&mut v, seed);
            i = i + 1;
        };
        i = n / 2;
        while (i > 0) {
            i = i - 1;
            sift(&mut v, i, n);
        };
        i = n;
        while (i > 1) {
            i = i - 1;
            vector::swap(&mut v, 0, i);
            sift(&mut v, 0, i);
        };
        *vector::borrow(&v, n / 2)
    }

    // Swaps against a constant-product pool, keeping its price in Q64.64.
    #[view]
    public fun exchange(n: u64): u64 {
        let (i, x, y, price) = (0, 1000000000000000000u128, 3000000000000000000u128, 0u128);
        while (i < n) {
            let paid = ((i + 1000000) as u128) * 997;
            let out = ((paid as u256) * (y as u256) / ((x as u256) * 1000 + (paid as u256)) as u128);
            x = x + paid / 1000;
            y = y - out;
            price = (((y as u256) << 64) / (x as u256) as u128);
            i = i + 1;
        };
        ((price >> 32) as u64)
    }
}
