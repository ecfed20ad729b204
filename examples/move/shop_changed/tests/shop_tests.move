#[test_only]
module example::shop_tests {
    use example::shop;

    fun open_with_two_lamps(owner: &signer) {
        shop::open(owner);
        shop::stock(owner, 7, 250, 2);
    }

    #[test(owner = @example, buyer = @0xb0b)]
    fun buying_earns_points(owner: &signer, buyer: &signer) {
        open_with_two_lamps(owner);
        shop::buy(buyer, 7);
        shop::buy(buyer, 7);
        assert!(shop::points(@0xb0b) == 50, 0);
        shop::leave(buyer);
    }

    #[test(owner = @example, buyer = @0xb0b)]
    #[expected_failure(abort_code = 0x10001, location = shop)]
    fun the_stock_runs_out(owner: &signer, buyer: &signer) {
        open_with_two_lamps(owner);
        shop::buy(buyer, 7);
        shop::buy(buyer, 7);
        shop::buy(buyer, 7);
    }
}
