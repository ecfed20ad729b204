/// Calls whose cost follows an argument, the number of players.
module example::league {
    fun scores(players: u64): vector<u64> {
        let scores = vector[];
        let seed = 1;
        for (i in 0..players) {
            seed = seed * 48271 % 2147483647;
            scores.push_back(seed);
        };
        scores
    }

    fun merge(from: &vector<u64>, to: &mut vector<u64>, start: u64, middle: u64, end: u64) {
        let (left, right) = (start, middle);
        for (at in start..end) {
            if (right == end || (left < middle && from[left] <= from[right])) {
                to[at] = from[left];
                left += 1;
            } else {
                to[at] = from[right];
                right += 1;
            };
        };
    }

    fun at_most(value: u64, most: u64): u64 {
        if (value < most) value else most
    }

    /// n log n: a merge sort.
    public entry fun rank(players: u64) {
        let from = scores(players);
        let to = scores(players);
        let width = 1;
        while (width < players) {
            let start = 0;
            while (start < players) {
                let end = at_most(start + 2 * width, players);
                merge(&from, &mut to, start, at_most(start + width, end), end);
                start = end;
            };
            (from, to) = (to, from);
            width *= 2;
        };
    }

    /// Quadratic: everyone meets everyone, until that passes the limit on execution.
    public entry fun play_all(players: u64) {
        let scores = scores(players);
        let home_wins = 0;
        for (home in 0..players) {
            for (away in 0..home) {
                if (scores[home] > scores[away]) home_wins += 1;
            };
        };
        assert!(home_wins <= players * players);
    }

    /// Linear: a poster of 32 KiB for each player, until they pass the limit on memory.
    public entry fun print_posters(players: u64) {
        let poster = vector[];
        for (i in 0..1024) {
            poster.push_back(0u256);
        };
        let posters = vector[];
        for (i in 0..players) {
            posters.push_back(copy poster);
        };
    }
}
