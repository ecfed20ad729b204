/* A case is given its right checksum, and is then opened, run and compared with its record. */
#include "tests/fuzz/target.h"

#include "base/digest.h"

#include <movegas/replay.h>

static void replay(mg_case *opened) {
    mg_chain *chain;
    mg_result *result = NULL;
    mg_comparison *comparison = NULL;
    if (JUDGED(chain = mg_case_open_chain(opened, NULL, &fuzz_error)) &&
        JUDGED(result = mg_case_run(opened, chain, &fuzz_error)))
        JUDGED(comparison = mg_case_compare(opened, result, &fuzz_error));
    mg_comparison_free(comparison);
    mg_result_free(result);
    mg_chain_close(chain);
}

void fuzz_case(mg_bytes input) {
    uint8_t checksum[DIGEST_SIZE];
    digest_sha3_256(input, checksum);
    buffer file = {0};
    buffer_add(&file, input.data, input.size);
    buffer_add(&file, checksum, sizeof checksum);
    mg_case *opened;
    if (JUDGED(opened = mg_case_open(fuzz_file(buffer_bytes(&file)), &fuzz_error)))
        replay(opened);
    mg_case_free(opened);
    buffer_free(&file);
}

static void keep_case(seed_sink *keep, const char *path) {
    mg_bytes file = test_read(path);
    keep((mg_bytes){file.data, file.size - DIGEST_SIZE});
}

void seed_case(seed_sink *keep) {
    keep_case(keep, test_source_path("tests/formats/case-1.case"));
    const char *path = fuzz_file((mg_bytes){0});
    mg_transaction *transaction = fuzz_example_transaction(0);
    transaction->max_gas = 20000;
    mg_case *recorded =
        mg_case_record(mg_chain_state(fuzz_chain()), NULL, transaction, NULL, &fuzz_error);
    assert_ok(recorded && mg_case_save(recorded, path, &fuzz_error), fuzz_error);
    keep_case(keep, path);
    mg_case_free(recorded);
    mg_transaction_free(transaction);
}
