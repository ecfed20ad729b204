/* A genesis file is opened and listed. Its slots are then laid over the built-in chain's, and
 * transactions run there: that reaches the readers of the gas schedule, the features, resource
 * groups and all else that a foreign state decides. */
#include "tests/fuzz/target.h"

#include "tests/support/chain.h"
#include "vm/state/genesis.h"
#include "vm/state/key.h"

static bool copy_slot(void *fork, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    mg_free(mg_state_key_text(key));
    mg_state_write write = {key, MG_WRITE_MODIFY, slot->value, slot->metadata};
    return mg_state_commit(fork, &(mg_commit){.writes = &write, .write_count = 1}, error);
}

static void run_on(mg_state *state) {
    static mg_transaction *transfer;
    if (!transfer) {
        transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 5);
        transfer->max_gas = 6000;
    }
    static mg_chain *chain;
    if (!chain)
        chain = test_chain(NULL, NULL);
    if (!JUDGED(mg_chain_set_state(chain, state, &fuzz_error)))
        return;
    mg_result *result;
    JUDGED(result = mg_chain_run(chain, transfer, NULL, &fuzz_error));
    mg_result_free(result);
    assert_ok(mg_chain_set_state(chain, mg_chain_state(fuzz_chain()), &fuzz_error), fuzz_error);
}

void fuzz_genesis(mg_bytes input) {
    buffer file = {0};
    buffer_add(&file, input.data, input.size);
    mg_state *state;
    if (!JUDGED(state = genesis_open(&file, "input", &fuzz_error)))
        return;
    mg_state *fork = mg_state_fork(mg_chain_state(fuzz_chain()), &fuzz_error);
    assert_ok(fork, fuzz_error);
    if (JUDGED(mg_state_each(state, copy_slot, fork, &fuzz_error)))
        run_on(fork);
    mg_state_close(fork);
    mg_state_close(state);
}

/* Each slot that a transfer reads, apart from code, becomes a file of its own. */
static bool keep_what_is_read(void *context, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    seed_sink *const *keep = context;
    if (!mg_state_read(mg_chain_state(fuzz_chain()), key, slot, error))
        return false;
    if (!slot->exists || key_is_module(key))
        return true;
    const char *path = fuzz_file((mg_bytes){0});
    mg_state *single = mg_state_fork(NULL, error);
    require(single && copy_slot(single, key, slot, error) &&
            mg_state_save_genesis(single, path, error));
    mg_state_close(single);
    (*keep)(test_read(path));
    return true;
}

void seed_genesis(seed_sink *keep) {
    fuzz_chain();
    mg_state_source source = {.user = (void *)&keep, .read = keep_what_is_read};
    mg_state *watched = mg_state_open(&source, &fuzz_error);
    assert_ok(watched, fuzz_error);
    run_on(watched);
    mg_state_close(watched);
}
