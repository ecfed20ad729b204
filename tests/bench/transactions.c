/* Whole transactions on the built-in chain, prologue and epilogue included. */
#include "tests/bench/measure.h"
#include "tests/bench/ordinary.h"

#include <movegas/profiler.h>
#include <stdio.h>

enum {
    REPEATS = 300
};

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
    mg_chain *chain = ordinary_chain();
    double peer = median(peer_per_instruction) * 2000 * 1e6;
    printf(
        "| warm transaction | µs, no hooks | µs, profiled | profiled / no hooks | profiled / 2,000 "
        "Rust VM instructions (%.0f µs) |\n|---|---|---|---|---|\n",
        peer);
    for (size_t i = 0; i < ORDINARY_COUNT; i++) {
        ordinary one = ordinary_transaction(i);
        report(chain, one.name, one.transaction, peer);
    }
    puts("");
    mg_chain_close(chain);
}
