/* What the tests of batches share: a session with the leaderboard on it, and lines to run there. */
#ifndef MOVEGAS_TESTS_E2E_BATCHES_H
#define MOVEGAS_TESTS_E2E_BATCHES_H

#include "tests/e2e/commands.h"

#define BATCH(input, output) "batch", input, "--session", "chain", "--output-dir", output

static inline const char *example_package(const char *name) {
    return test_source_path(test_format("examples/move/%s", name));
}

static inline const char *folder_with_leaderboard(void) {
    const char *folder = folder_with_session();
    assert_status(run_movegas(folder, "publish", "--session", "chain", "--package-dir",
                              example_package("leaderboard"), "--included-artifacts", "all"),
                  0);
    return folder;
}

static inline const char *play_line(unsigned rounds, const char *more) {
    return test_format("{\"function_id\": \"0xa11ce::leaderboard::play\", "
                       "\"args\": [{\"type\": \"u64\", \"value\": %u}]%s}",
                       rounds, more);
}

/* A transfer, or a game at a price of its own. Every seventh game aborts. */
static inline const char *mixed_line(unsigned index) {
    if (index % 3)
        return play_line(index % 7 * 5, test_format(", \"gas_unit_price\": %u", 100 + index % 11));
    return test_format(
        "{\"function_id\": \"0x1::aptos_account::transfer\", \"label\": \"[a, \\\"%u\", "
        "\"args\": [{\"type\": \"address\", \"value\": \"0xb%x\"}, "
        "{\"type\": \"u64\", \"value\": \"5\"}]}",
        index, index);
}

static inline const char *mixed_text(unsigned count, const char *start, const char *between,
                                     const char *end) {
    buffer text = {0};
    for (unsigned i = 0; i < count; i++)
        buffer_format(&text, "%s%s", i ? between : start, mixed_line(i));
    buffer_text(&text, end);
    const char *kept = test_copy(text.data, text.size);
    buffer_free(&text);
    return kept;
}

static inline void write_mixed_lines(const char *folder, const char *name, unsigned count) {
    test_write_text(test_path(folder, name), mixed_text(count, "", "\n", "\n"));
}

static inline json_t *result_of(test_run run) {
    assert_status(run, 0);
    return json_at(run.json, "Result");
}

static inline void assert_same_file(const char *folder, const char *a, const char *b,
                                    const char *name) {
    if (!bytes_equal(test_read(test_format("%s/%s/%s", folder, a, name)),
                     test_read(test_format("%s/%s/%s", folder, b, name))))
        FAIL("%s differs between %s and %s", name, a, b);
}

static inline void assert_same_report(const char *folder, const char *a, const char *b) {
    assert_same_file(folder, a, b, "batch.gaslog");
    assert_same_file(folder, a, b, "batch.html");
}

static inline json_t *json_report_in(const char *folder, const char *output) {
    test_run run =
        run_movegas(folder, "report", test_path(output, "batch.gaslog"), "--format", "json");
    assert_status(run, 0);
    return run.json;
}

#endif
