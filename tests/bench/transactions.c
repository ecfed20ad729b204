/* Whole transactions on the built-in chain, prologue and epilogue included. */
#include "tests/bench/measure.h"
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

#include <movegas/package.h>
#include <movegas/profiler.h>
#include <stdio.h>

enum {
    REPEATS = 300
};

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

static double time_one(mg_chain *chain, const mg_transaction *transaction, mg_profiler *profiler) {
    mg_error error;
    if (profiler)
        assert_ok(mg_chain_attach(chain, mg_profiler_hooks(profiler), &error), error);
    double start = processor_seconds();
    for (int i = 0; i < REPEATS; i++) {
        mg_result *result = mg_chain_run(chain, transaction, NULL, &error);
        assert_ok(result, error);
        if (!result->success)
            FAIL("%s", result->vm_status);
        mg_result_free(result);
        mg_gaslog *log = profiler ? mg_profiler_take(profiler, &error) : NULL;
        assert_ok(log || !profiler, error);
        mg_gaslog_free(log);
    }
    double seconds = (processor_seconds() - start) / REPEATS;
    if (profiler)
        mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    return seconds;
}

static void report(mg_chain *chain, const char *name, mg_transaction *transaction,
                   double peer_microseconds) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(NULL, &error);
    assert_ok(profiler, error);
    series plain;
    series profiled;
    series peer;
    for (int round = 0; round < ROUNDS; round++) {
        plain.rounds[round] = time_one(chain, transaction, NULL) * 1e6;
        profiled.rounds[round] = time_one(chain, transaction, profiler) * 1e6;
        peer.rounds[round] = peer_microseconds;
    }
    printf("| %s | %s | %s | %s | %s |\n", name, with_spread(plain), with_spread(profiled),
           with_spread(ratio(profiled, plain)), with_spread(ratio(profiled, peer)));
    mg_profiler_free(profiler);
    mg_transaction_free(transaction);
}

void bench_transactions(series peer_per_instruction) {
    mg_chain *chain = test_chain(NULL, NULL);
    test_fund(chain, "0xb0b", TEST_APT);
    test_commit(chain,
                CALL("0x4::aptos_token::create_collection", "string:", "u64:100", "string:c",
                     "string:", "bool:true", "bool:true", "bool:true", "bool:true", "bool:true",
                     "bool:true", "bool:true", "bool:true", "bool:true", "u64:1", "u64:100"));
    test_install(chain, assemble(FILLER));
    double peer = median(peer_per_instruction) * 2000 * 1e6;
    printf(
        "| warm transaction | µs, no hooks | µs, profiled | profiled / no hooks | profiled / 2,000 "
        "Rust VM instructions (%.0f µs) |\n|---|---|---|---|---|\n",
        peer);
    report(chain, "transfer", test_transfer(MG_BUILTIN_SENDER, "0xb0b", 1), peer);
    report(chain, "100 table items", CALL("0xa11ce::filler::fill", "u64:100"), peer);
    report(chain, "token mint",
           CALL("0x4::aptos_token::mint", "string:c", "string:", "string:token",
                "string:", "string:[]", "string:[]", "hex:[]"),
           peer);
    report(chain, "publish", publication("hello"), peer);
    puts("");
    mg_chain_close(chain);
}
