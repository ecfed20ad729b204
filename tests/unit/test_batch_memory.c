/* A batch that runs out of memory says so, and never passes off a part as the whole. */
#include "tests/support/allocations.h"
#include "tests/support/support.h"

#include <movegas/batch.h>
#include <movegas/render.h>

#define TRANSFER                                                                                   \
    "{\"function_id\": \"0x1::aptos_account::transfer\", \"label\": \"pay\", \"args\": "           \
    "[{\"type\": \"address\", \"value\": \"0xb0b\"}, {\"type\": \"u64\", \"value\": 5}]}\n"

enum {
    FEATURE_WITHOUT_MEANING = 1000,
    TRIES_ONE_BY_ONE = 60, /* then ever fewer of the allocations are failed */
};

static bool merge_and_render(const mg_gaslog *log, mg_error *error) {
    mg_batch_merger *merger = mg_batch_merger_new(error);
    bool added = merger && mg_batch_merger_add(merger, log, error);
    mg_gaslog *sum = added ? mg_batch_merger_result(merger, error) : NULL;
    char *page = NULL;
    bool ok = sum && mg_render(sum, MG_FORMAT_HTML, NULL, &(mg_output){.data = &page}, error);
    mg_free(page);
    mg_gaslog_free(sum);
    mg_batch_merger_free(merger);
    return ok;
}

static void failed_allocations_are_reported(void **unused) {
    (void)unused;
    mg_error error;
    const char *folder = test_folder();
    const char *input = test_write_text(test_path(folder, "in"), TRANSFER "oops\n" TRANSFER);
    const uint32_t feature = FEATURE_WITHOUT_MEANING;
    mg_batch_options options = {.inputs = MG_LIST(input),
                                .state = mg_state_open_builtin(&error),
                                .what_if = {.enable_features = &feature, .enable_feature_count = 1},
                                .calibrate = true,
                                .jobs = 1,
                                .folder = folder,
                                .rows_path = test_path(folder, "rows.csv"),
                                .metrics_path = test_path(folder, "metrics")};
    assert_ok(options.state, error);
    bool has_spare = false;
    for (long allowed = 0; !has_spare; allowed += 1 + allowed / TRIES_ONE_BY_ONE) {
        test_allocations_left = allowed;
        mg_gaslog *log = mg_batch_run(&options, &error);
        bool ok = log && merge_and_render(log, &error);
        has_spare = test_allocations_left >= 0;
        test_allocations_left = -1;
        if (!ok && (has_spare || error.code != MG_ERROR_MEMORY))
            FAIL("allocation %ld: %s", allowed, error.message);
        if (log)
            assert_int_equal(log->transactions, 2);
        mg_gaslog_free(log);
    }
    mg_state_close(options.state);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(failed_allocations_are_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
