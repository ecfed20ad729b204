#include "tests/bench/ordinary.h"

#include "tests/support/assembler.h"

#include <movegas/package.h>

#define CALL(function, ...)                                                                        \
    test_call(MG_BUILTIN_SENDER, function, (const char *const[]){__VA_ARGS__, NULL})

static const char FILLER[] =
    "module 0xa11ce::filler version 6\n"
    "use struct 0x1::table::Table<phantom K: copy + drop, phantom V> has store\n"
    "use fun 0x1::table::new<K: copy + drop, V: store>(): Table<K, V>\n"
    "use fun 0x1::table::add<K: copy + drop, V>(&mut Table<K, V>, K, V)\n"
    "struct Items has key { table: Table<u64, u64> }\n"
    "entry fun fill(owner: &signer, n: u64) { let table: Table<u64, u64>\n"
    " call new<u64, u64>; st_loc table\n"
    " again: mut_borrow_loc table; copy_loc n; copy_loc n; call add<u64, u64>\n"
    " move_loc n; ld_u64 1; sub; st_loc n; copy_loc n; ld_u64 0; gt; br_true again\n"
    " move_loc owner; move_loc table; pack Items; move_to Items; ret }";

static mg_transaction *publication(const char *example) {
    mg_error error;
    mg_package *package =
        mg_package_open(test_source_path(test_format("examples/move/%s", example)), &error);
    assert_ok(package, error);
    mg_transaction *transaction = mg_package_publish(package, NULL, &error);
    assert_ok(transaction, error);
    mg_package_free(package);
    return transaction;
}

mg_chain *ordinary_chain(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    test_fund(chain, "0xb0b", TEST_APT);
    test_commit(chain,
                CALL("0x4::aptos_token::create_collection", "string:", "u64:100", "string:c",
                     "string:", "bool:true", "bool:true", "bool:true", "bool:true", "bool:true",
                     "bool:true", "bool:true", "bool:true", "bool:true", "u64:1", "u64:100"));
    test_install(chain, assemble(FILLER));
    return chain;
}

ordinary ordinary_transaction(size_t index) {
    switch (index) {
    case 0:
        return (ordinary){"transfer", test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1)};
    case 1:
        return (ordinary){"token mint",
                          CALL("0x4::aptos_token::mint", "string:c", "string:", "string:token",
                               "string:", "string:[]", "string:[]", "hex:[]")};
    case 2:
        return (ordinary){"100 table items", CALL("0xa11ce::filler::fill", "u64:100")};
    default:
        return (ordinary){"publish, 4 KB", publication("gallery")};
    }
}
