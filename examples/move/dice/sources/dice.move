/// For the bare VM: it needs no framework, and the host supplies `roll`.
module 0x2::dice {
    struct Score has key {
        total: u64,
    }

    native fun roll(sides: u64): u64;

    public fun play(player: &signer, throws: u64): u64 {
        let total = 0;
        while (throws > 0) {
            total = total + roll(6);
            throws = throws - 1;
        };
        move_to(player, Score { total });
        total
    }
}
