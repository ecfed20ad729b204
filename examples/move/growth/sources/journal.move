/// A journal in one resource, which in the end is too large to write.
module example::journal {
    use std::signer;
    use std::string::String;

    struct Journal has key {
        pages: vector<String>
    }

    public entry fun write(author: &signer, page: String) acquires Journal {
        let home = signer::address_of(author);
        if (!exists<Journal>(home)) move_to(author, Journal { pages: vector[] });
        Journal[home].pages.push_back(page);
    }
}
