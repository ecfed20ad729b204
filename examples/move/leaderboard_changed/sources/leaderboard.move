/// The leaderboard with an optimisation that went wrong: it is cheaper, but the scores differ.
module example::leaderboard {
    use std::error;
    use std::signer;
    use std::vector;
    use aptos_std::table::{Self, Table};
    use aptos_framework::event;

    /// A game needs at least one round.
    const ENO_ROUNDS: u64 = 1;
    /// There is no game with this number.
    const ENO_GAME: u64 = 2;
    /// Only its player can remove a game.
    const ENOT_PLAYER: u64 = 3;

    struct Board has key {
        games: Table<u64, Game>,
        played: u64,
        best: u64,
    }

    struct Game has drop, store {
        player: address,
        rolls: vector<u64>,
        score: u64,
    }

    #[event]
    struct Played has drop, store {
        game: u64,
        score: u64,
    }

    fun init_module(publisher: &signer) {
        move_to(publisher, Board { games: table::new(), played: 0, best: 0 });
    }

    public entry fun play(player: &signer, rounds: u64) acquires Board {
        assert!(rounds > 0, error::invalid_argument(ENO_ROUNDS));
        let rolls = roll(rounds);
        let score = score(&rolls);
        let board = borrow_global_mut<Board>(@example);
        let game = board.played;
        board.played = game + 1;
        if (score > board.best) board.best = score;
        let player = signer::address_of(player);
        table::add(&mut board.games, game, Game { player, rolls, score }); // the costly write
        event::emit(Played { game, score });
    }

    /// Deletes a game, which refunds its storage fee.
    public entry fun forget(player: &signer, game: u64) acquires Board {
        let games = &mut borrow_global_mut<Board>(@example).games;
        assert!(table::contains(games, game), error::not_found(ENO_GAME));
        let removed = table::remove(games, game);
        assert!(removed.player == signer::address_of(player), error::permission_denied(ENOT_PLAYER));
    }

    #[view]
    public fun best(): u64 acquires Board {
        borrow_global<Board>(@example).best
    }

    fun roll(rounds: u64): vector<u64> {
        let rolls = vector::empty();
        let round = 0;
        while (round < rounds) {
            vector::push_back(&mut rolls, (round * 7 + 3) % 6 + 1);
            round = round + 1;
        };
        rolls
    }

    /// Each round scores the sum of the rolls so far.
    fun score(rolls: &vector<u64>): u64 {
        let score = 0;
        let sum = 0;
        let round = 0;
        while (round < vector::length(rolls)) {
            score = score + sum; // too early: this round's roll is left out
            sum = sum + *vector::borrow(rolls, round);
            round = round + 1;
        };
        score
    }
}
