/* Words and checks that the tests of the program share. */
#ifndef MOVEGAS_TESTS_E2E_COMMANDS_H
#define MOVEGAS_TESTS_E2E_COMMANDS_H

#include "tests/support/program.h"

#define TRANSFER_FUNCTION "--function-id", "0x1::aptos_account::transfer"
#define TRANSFER "run", TRANSFER_FUNCTION, "--args", "address:0xb0b", "u64:1000"

#define assert_executed(run)                                                                       \
    do {                                                                                           \
        assert_status(run, 0);                                                                     \
        assert_string_equal(json_text_at((run).json, "Result.vm_status"),                          \
                            "Executed successfully");                                              \
    } while (0)

#define assert_error(run, status, cause)                                                           \
    do {                                                                                           \
        assert_status(run, status);                                                                \
        assert_contains(json_text_at((run).json, "Error"), cause);                                 \
    } while (0)

/* A folder that holds a new session, "chain". */
static inline const char *folder_with_session(void) {
    const char *folder = test_folder();
    assert_status(run_movegas(folder, "session", "init", "chain"), 0);
    return folder;
}

static inline const char *hello_package(void) {
    return test_source_path("examples/move/hello");
}

/* One of the files that a run with --profile-gas in `folder` wrote. */
static inline const char *report_file(const char *folder, test_run run, const char *kind) {
    return test_path(folder, json_text_at(run.json, test_format("Result.gas_report.%s", kind)));
}

#endif
