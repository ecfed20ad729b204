script {
    use std::string;
    use aptos_framework::aptos_account;
    use example::greeting;

    /// Two calls in one transaction.
    fun greet_and_tip(account: &signer, text: vector<u8>, to: address, octas: u64) {
        greeting::set(account, string::utf8(text));
        aptos_account::transfer(account, to, octas);
    }
}
