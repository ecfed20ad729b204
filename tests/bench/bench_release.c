/* Today's library beside an earlier release's, on the same state and transactions.
 * MOVEGAS_RELEASE names the build folder of that release. */
#include "tests/bench/measure.h"
#include "tests/bench/ordinary.h"

#include <movegas/profiler.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WARM_REPEATS = 300,
    COLD_REPEATS = 10,
};

/* clang-format off */
#define FUNCTIONS(X) \
    X(mg_state_open_genesis) X(mg_state_close) X(mg_chain_open) X(mg_chain_close) \
    X(mg_chain_attach) X(mg_chain_run) X(mg_result_free) X(mg_profiler_new) \
    X(mg_profiler_hooks) X(mg_profiler_take) X(mg_gaslog_free)
/* clang-format on */

/* One build of the library, with its own state and chains. */
typedef struct build {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
    mg_state *state;
    mg_chain *plain;
    mg_chain *profiled;
    mg_profiler *profiler;
} build;

static build load(const char *folder, const char *genesis) {
    void *library = dlopen(test_path(folder, "libmovegas.so.0"), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        FAIL("%s", dlerror());
    build it;
#define LOOK_UP(name) require((it.name = (__typeof__(name) *)dlsym(library, #name)));
    FUNCTIONS(LOOK_UP)
    mg_error error;
    assert_ok((it.state = it.mg_state_open_genesis(genesis, &error)) &&
                  (it.plain = it.mg_chain_open(it.state, NULL, &error)) &&
                  (it.profiled = it.mg_chain_open(it.state, NULL, &error)) &&
                  (it.profiler = it.mg_profiler_new(NULL, &error)) &&
                  it.mg_chain_attach(it.profiled, it.mg_profiler_hooks(it.profiler), &error),
              error);
    return it;
}

static void run(const build *it, mg_chain *chain, const mg_transaction *transaction) {
    mg_error error;
    mg_result *result = it->mg_chain_run(chain, transaction, NULL, &error);
    assert_ok(result, error);
    require(result->success);
    it->mg_result_free(result);
}

static void run_plain(const build *it, const mg_transaction *transaction) {
    run(it, it->plain, transaction);
}

static void run_profiled(const build *it, const mg_transaction *transaction) {
    mg_error error;
    run(it, it->profiled, transaction);
    mg_gaslog *log = it->mg_profiler_take(it->profiler, &error);
    assert_ok(log, error);
    it->mg_gaslog_free(log);
}

/* A new chain and one transaction, with the state in memory and used by an earlier chain. */
static void run_cold(const build *it, const mg_transaction *transaction) {
    mg_error error;
    mg_chain *chain = it->mg_chain_open(it->state, NULL, &error);
    assert_ok(chain, error);
    run(it, chain, transaction);
    it->mg_chain_close(chain);
}

typedef void way(const build *it, const mg_transaction *transaction);

static double microseconds(way *once, const build *it, const mg_transaction *transaction) {
    int repeats = once == run_cold ? COLD_REPEATS : WARM_REPEATS;
    once(it, transaction);
    double start = processor_seconds();
    for (int i = 0; i < repeats; i++)
        once(it, transaction);
    return (processor_seconds() - start) / repeats * 1e6;
}

/* The very first chain over a state, which finds no module that another chain has decoded. */
static double first_microseconds(const build *it, const char *genesis,
                                 const mg_transaction *transaction) {
    build fresh = *it;
    double seconds = 0;
    for (int i = 0; i < COLD_REPEATS; i++) {
        mg_error error;
        assert_ok((fresh.state = it->mg_state_open_genesis(genesis, &error)), error);
        double start = processor_seconds();
        run_cold(&fresh, transaction);
        seconds += processor_seconds() - start;
        it->mg_state_close(fresh.state);
    }
    return seconds / COLD_REPEATS * 1e6;
}

static void print_first_chains(const build *old, const build *now, const char *genesis) {
    puts("\n| the first chain over a state | µs | release / today |\n|---|---|---|");
    series gains[ORDINARY_COUNT];
    for (size_t i = 0; i < ORDINARY_COUNT; i++) {
        ordinary one = ordinary_transaction(i);
        series times[2];
        for (int round = 0; round < ROUNDS; round++) {
            times[0].rounds[round] = first_microseconds(now, genesis, one.transaction);
            times[1].rounds[round] = first_microseconds(old, genesis, one.transaction);
        }
        gains[i] = ratio(times[1], times[0]);
        printf("| %s | %s | %s |\n", one.name, with_spread(times[0]), with_spread(gains[i]));
        mg_transaction_free(one.transaction);
    }
    printf("| geometric mean | | %s |\n", with_spread(geometric_mean(gains, ORDINARY_COUNT)));
}

int main(void) {
    if (!getenv("MOVEGAS_RELEASE")) {
        puts("missing: set MOVEGAS_RELEASE to the build folder of an earlier release");
        return 0;
    }
    mg_error error;
    mg_chain *prepared = ordinary_chain();
    const char *genesis = test_path(test_folder(), "genesis.blob");
    assert_ok(mg_state_save_genesis(mg_chain_state(prepared), genesis, &error), error);
    mg_chain_close(prepared);
    const build old = load(getenv("MOVEGAS_RELEASE"), genesis);
    const build now = load(test_build_path("."), genesis);

    puts("| transaction | µs, profiled | release / today, profiled | profiled / plain | µs, cold | "
         "release / today, cold |\n|---|---|---|---|---|---|");
    series warm_gains[ORDINARY_COUNT];
    series cold_gains[ORDINARY_COUNT];
    for (size_t i = 0; i < ORDINARY_COUNT; i++) {
        ordinary one = ordinary_transaction(i);
        series plain;
        series profiled[2];
        series cold[2];
        for (int round = 0; round < ROUNDS; round++) {
            plain.rounds[round] = microseconds(run_plain, &now, one.transaction);
            profiled[0].rounds[round] = microseconds(run_profiled, &now, one.transaction);
            profiled[1].rounds[round] = microseconds(run_profiled, &old, one.transaction);
            cold[0].rounds[round] = microseconds(run_cold, &now, one.transaction);
            cold[1].rounds[round] = microseconds(run_cold, &old, one.transaction);
        }
        warm_gains[i] = ratio(profiled[1], profiled[0]);
        cold_gains[i] = ratio(cold[1], cold[0]);
        printf("| %s | %s | %s | %s | %s | %s |\n", one.name, with_spread(profiled[0]),
               with_spread(warm_gains[i]), with_spread(ratio(profiled[0], plain)),
               with_spread(cold[0]), with_spread(cold_gains[i]));
        mg_transaction_free(one.transaction);
    }
    printf("| geometric mean | | %s | | | %s |\n",
           with_spread(geometric_mean(warm_gains, ORDINARY_COUNT)),
           with_spread(geometric_mean(cold_gains, ORDINARY_COUNT)));
    print_first_chains(&old, &now, genesis);
}
