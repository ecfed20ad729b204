/* Transactions that were measured in Aptos's own VM. MOVEGAS_CONFORMANCE names their folder.
 *
 * Each line of a file is a step: its "name", the "args" of a command, and what to "expect" of it on
 * the state that the steps before it left. A step without "expect" only prepares the chain. */
#include "tests/support/program.h"

#include <movegas/gaslog.h>

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_ARGUMENTS = 256
};

typedef struct replay {
    const char *folder; /* of the steps' packages */
    const char *session;
    const char *output;
} replay;

static test_run run_step(const replay *at, json_t *step, bool profiles) {
    const char *arguments[MAX_ARGUMENTS] = {test_program()};
    size_t count = 1;
    json_t *words = json_object_get(step, "args");
    require(json_array_size(words) + 8 < MAX_ARGUMENTS);
    for (size_t i = 0; i < json_array_size(words); i++)
        arguments[count++] = json_string_value(json_array_get(words, i));
    arguments[count++] = "--session";
    arguments[count++] = at->session;
    if (profiles) {
        arguments[count++] = "--profile-gas";
        arguments[count++] = "--output-dir";
        arguments[count] = at->output;
    }
    return run_command(&(test_command){.arguments = arguments, .folder = at->folder});
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The status in the files' notation, which for a failed instruction has only its offset. */
static const char *recorded_status(const char *text, bool has_place) {
    if (strcmp(text, "Executed successfully") == 0)
        return "EXECUTED";
    if (strcmp(text, "Out of gas") == 0)
        return "OUT_OF_GAS";
    if (starts_with(text, "Move abort"))
        return test_format("ABORTED %llu", strtoull(strstr(strstr(text, ": "), "0x"), NULL, 16));
    if (!starts_with(text, "Execution failed"))
        return text;
    const char *place = strstr(text, "at code offset ");
    unsigned long offset = place ? strtoul(place + strlen("at code offset "), NULL, 10) : 0;
    return has_place ? test_format("EXECUTION_FAILURE at %lu", offset) : "EXECUTION_FAILURE";
}

static uint64_t execution_and_io(json_t *result) {
    mg_error error;
    mg_gaslog *log = mg_gaslog_read(json_text_at(result, "gas_report.gaslog"), &error);
    assert_ok(log, error);
    uint64_t gas = log->total.gas;
    mg_gaslog_free(log);
    return gas;
}

static const char *describe(const char *status, const uint64_t figures[4]) {
    return test_format("%s, %" PRIu64 " gas, %" PRIu64 " internal units, fee %" PRIu64
                       ", refund %" PRIu64,
                       status, figures[0], figures[1], figures[2], figures[3]);
}

static bool is_as_expected(const replay *at, json_t *step) {
    json_t *expect = json_object_get(step, "expect");
    test_run run = run_step(at, step, expect != NULL);
    assert_status(run, 0);
    json_t *result = json_at(run.json, "Result");
    if (!expect) {
        assert_false(json_is_false(json_at(result, "success")));
        return true;
    }
    const char *status = json_text_at(expect, "status");
    const char *wanted = describe(status, (uint64_t[]){json_number_at(expect, "gas_used"),
                                                       json_number_at(expect, "exec_io"),
                                                       json_number_at(expect, "storage_fee"),
                                                       json_number_at(expect, "storage_refund")});
    const char *got =
        describe(recorded_status(json_text_at(result, "vm_status"),
                                 strcmp(status, "EXECUTION_FAILURE") != 0),
                 (uint64_t[]){json_number_at(result, "gas_used"), execution_and_io(result),
                              json_number_at(result, "fee_statement.storage_fee_octas"),
                              json_number_at(result, "fee_statement.storage_fee_refund_octas")});
    if (strcmp(got, wanted) == 0)
        return true;
    print_message("%s: %s; expected %s\n", json_text_at(step, "name"), got, wanted);
    return false;
}

/* A file's name starts with that of its genesis. */
static void every_step_costs_what_was_measured(void **state) {
    const char *name = *state;
    const char *folder = getenv("MOVEGAS_CONFORMANCE");
    if (!folder || !folder[0])
        test_skip("MOVEGAS_CONFORMANCE does not name the folder of measured transactions");
    const char *genesis = test_corpus_path(test_format("%.*s.blob", (int)strcspn(name, "."), name));
    const char *scratch = test_folder();
    const replay at = {folder, test_path(scratch, "chain"), test_path(scratch, "profiles")};
    assert_status(run_movegas(scratch, "session", "init", at.session, "--genesis", genesis), 0);

    size_t steps = 0;
    size_t different = 0;
    const char *text = test_read_text(test_path(folder, test_format("%s.expected.jsonl", name)));
    for (size_t size; (size = strcspn(text, "\n")) > 0; text += size + (text[size] != '\0')) {
        json_t *step = json_loadb(text, size, 0, NULL);
        require(step);
        different += !is_as_expected(&at, step);
        steps += json_object_get(step, "expect") != NULL;
        json_decref(step);
    }
    print_message("%zu exact, %zu different\n", steps - different, different);
    assert_true(steps > 0);
    assert_int_equal(different, 0);
}

#define FILE_OF(stem)                                                                              \
    { .name = (stem), .test_func = every_step_costs_what_was_measured, .initial_state = (stem) }

/* An argument chooses files by a pattern, such as "*limits". */
int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        FILE_OF("devnet-2025-10-27"),      FILE_OF("devnet-2025-10-27.limits"),
        FILE_OF("devnet-2025-10-27.blst"), FILE_OF("devnet-2025-10"),
        FILE_OF("devnet-2025-02"),         FILE_OF("devnet-2024-09"),
        FILE_OF("devnet-2024-03"),         FILE_OF("devnet-2024-02"),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
