#include "tests/fuzz/target.h"

#include "tests/support/packages.h"

#include <movegas/profiler.h>
#include <stdio.h>
#include <stdlib.h>

#define OTHER "0xb0b"

mg_error fuzz_error;

void fuzz_check_failure(const mg_error *error) {
    if (error->code == MG_OK || !error->message[0])
        FAIL("a failure without a cause");
    if (error->code == MG_ERROR_INTERNAL)
        FAIL("%s", error->message);
    if (getenv("MOVEGAS_FUZZ_VERBOSE"))
        print_message("refused: %s\n", error->message);
}

uint64_t fuzz_hash(mg_bytes input) {
    test_random mixer = {0};
    for (size_t i = 0; i < input.size; i++)
        mixer.state = mixer.state * 31 + input.data[i];
    return test_random_next(&mixer);
}

const char *fuzz_file(mg_bytes content) {
    static const char *path;
    if (!path)
        path = test_path(test_folder(), "input");
    FILE *file = fopen(path, "wb");
    require(file);
    bool whole = content.size == 0 || fwrite(content.data, content.size, 1, file) == 1;
    require(fclose(file) == 0 && whole);
    return path;
}

void fuzz_keep_buffer(seed_sink *keep, buffer *seed) {
    require(!seed->failed);
    keep(buffer_bytes(seed));
    buffer_free(seed);
}

mg_chain *fuzz_chain(void) {
    static mg_chain *chain;
    if (chain)
        return chain;
    chain = test_chain(NULL, NULL);
    test_fund(chain, OTHER, 100 * TEST_APT);
    test_commit(chain, test_transfer(OTHER, MG_BUILTIN_SENDER, 1)); /* makes its account */
    test_install(chain, fuzz_values_module());
    for (const char *const *name = MG_LIST("hello", "gallery", "leaderboard"); *name; name++)
        test_commit(chain, test_publication(test_example(*name)));
    return chain;
}

static mg_transaction *example_script(void) {
    const char *path = test_example("hello/build/Hello/bytecode_scripts/greet_and_tip.mv");
    mg_transaction *script = mg_transaction_script(
        test_read(path), NULL, MG_LIST("string:hi", "address:" OTHER, "u64:5"), NULL, &fuzz_error);
    assert_ok(script, fuzz_error);
    script->sender = test_address(MG_BUILTIN_SENDER);
    return script;
}

/* A transfer under each way to sign and to pay. */
static mg_transaction *example_transfer(size_t form) {
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, OTHER, 5);
    mg_signer other = {test_address(OTHER), MG_SIGNATURE_SINGLE_KEY};
    transfer->sender_scheme = (mg_signature_scheme)(form % MG_SIGNATURE_ABSTRACTED);
    transfer->has_fee_payer = form == 2 || form == 6;
    transfer->fee_payer = other;
    transfer->is_orderless = form == 3;
    transfer->is_multisig = form == 7;
    if (form == 8)
        assert_ok(mg_transaction_add_signer(transfer, other, &fuzz_error), fuzz_error);
    return transfer;
}

mg_transaction *fuzz_example_transaction(size_t index) {
    switch (index) {
    case 0:
        return test_call(OTHER, "0xa11ce::leaderboard::play", MG_LIST("u64:3"));
    case 1:
        return test_call(OTHER, "0xa11ce::greeting::set", MG_LIST("string:hello"));
    case 2:
        return test_call(OTHER, "0xa11ce::gallery::paint_at_random", MG_LIST("string:dots"));
    case 3:
        return test_call(OTHER, "0xa11ce::greeting::clear", NULL);
    case 4:
        return example_script();
    case 5:
        return test_publication(test_example("hello"));
    default:
        return index < 15 ? example_transfer(index - 6) : NULL;
    }
}

void fuzz_run(const mg_transaction *transaction, mg_run_options options) {
    mg_chain *chain = fuzz_chain();
    mg_profiler *profiler = mg_profiler_new(NULL, &fuzz_error);
    assert_ok(profiler && mg_chain_attach(chain, mg_profiler_hooks(profiler), &fuzz_error),
              fuzz_error);
    mg_result *result;
    if (JUDGED(result = mg_chain_run(chain, transaction, &options, &fuzz_error))) {
        mg_gaslog *log;
        if (JUDGED(log = mg_profiler_take(profiler, &fuzz_error)) && !result->discarded)
            assert_int_equal(log->gas_used, result->gas_used);
        mg_gaslog_free(log);
        if (getenv("MOVEGAS_FUZZ_VERBOSE"))
            print_message("ran: %s\n", result->vm_status);
    }
    mg_result_free(result);
    mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    mg_profiler_free(profiler);
}
