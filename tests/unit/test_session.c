#include "tests/support/slots.h"

#include <movegas/replay.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static mg_error error;

static mg_state *open_session(const char *folder) {
    mg_state *state = mg_state_open_session(folder, NULL, &error);
    assert_ok(state, error);
    return state;
}

static void run_sql(const char *folder, const char *sql) {
    sqlite3 *db;
    assert_int_equal(sqlite3_open(test_path(folder, "session.db"), &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void keeps_changes_and_every_version(void **unused) {
    (void)unused;
    const char *folder = test_session(4);
    mg_state *state = open_session(folder);
    const char *const values[] = {"absent", "one", "", "absent"};
    for (size_t i = 1; i < COUNT_OF(values); i++) {
        test_put(state, test_key("A"), i < 3 ? values[i] : NULL);
        assert_string_equal(test_get(state, test_key("A")), values[i]);
    }
    mg_state_close(state);
    mg_ledger *ledger = mg_ledger_open_session(folder, NULL, &error);
    assert_ok(ledger, error);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        state = mg_ledger_state(ledger, i, &error);
        assert_string_equal(test_get(state, test_key("A")), values[i]);
        mg_state_close(state);
    }
    assert_null(mg_ledger_state(ledger, 4, &error));
    assert_contains(error.message, "no version 4");
    assert_null(mg_ledger_find(ledger, "2", &error));
    assert_contains(error.message, "only user transactions");
    mg_ledger_close(ledger);
}

static void a_commit_that_lost_a_race_changes_nothing(void **unused) {
    (void)unused;
    const char *folder = test_session(4);
    mg_state *winner = open_session(folder);
    mg_state *loser = open_session(folder);
    test_put(winner, test_key("A"), "won");
    assert_string_equal(test_get(loser, test_key("A")), "absent");
    assert_false(test_try_put(loser, test_key("B"), "lost", &error));
    assert_contains(error.message, "another process");
    mg_state_close(winner);
    mg_state_close(loser);
    mg_state *state = open_session(folder);
    assert_string_equal(test_get(state, test_key("B")), "absent");
    mg_state_close(state);
}

/* Adds one to two counters in a single commit, until the session is at version `last`. */
static _Noreturn void count_up(const char *folder, uint64_t last) {
    for (;;) {
        mg_state *state = open_session(folder);
        if (mg_state_describe(state).ledger_version >= last)
            _exit(0);
        long next = strtol(test_get(state, test_key("A")), NULL, 10) + 1;
        mg_bytes value = text_bytes(test_format("%ld", next));
        mg_state_write writes[] = {{.key = test_key("A"), .value = value},
                                   {.key = test_key("B"), .value = value}};
        if (!mg_state_commit(state, &(mg_commit){.writes = writes, .write_count = 2}, &error) &&
            !strstr(error.message, "another process changed"))
            _exit(1);
        mg_state_close(state);
    }
}

static pid_t start_counter(const char *folder, uint64_t last) {
    pid_t child = fork();
    require(child >= 0);
    if (child == 0)
        count_up(folder, last);
    return child;
}

static uint64_t check_counters(const char *folder) {
    mg_state *state = open_session(folder);
    uint64_t version = mg_state_describe(state).ledger_version;
    assert_int_equal(strtol(test_get(state, test_key("A")), NULL, 10), version);
    assert_int_equal(strtol(test_get(state, test_key("B")), NULL, 10), version);
    mg_state_close(state);
    return version;
}

static void two_processes_lose_no_update(void **unused) {
    (void)unused;
    const char *folder = test_session(4);
    const pid_t children[] = {start_counter(folder, 40), start_counter(folder, 40)};
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        int status;
        assert_int_equal(waitpid(children[i], &status, 0), children[i]);
        assert_int_equal(status, 0);
    }
    assert_int_equal(check_counters(folder), 40);
}

static void a_killed_process_leaves_whole_commits(void **unused) {
    (void)unused;
    const char *folder = test_session(4);
    test_random random = {11};
    for (int round = 0; round < 25; round++) {
        pid_t child = start_counter(folder, UINT32_MAX);
        usleep((useconds_t)test_random_below(&random, 20000));
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
        check_counters(folder);
    }
}

static void check_refused(const char *folder, mg_error_code code, const char *cause) {
    assert_null(mg_state_open_session(folder, NULL, &error));
    assert_contains(error.message, cause);
    assert_int_equal(error.code, code);
}

static void other_files_are_refused(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    check_refused(folder, MG_ERROR_NOT_FOUND, "there is no session");
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_NO_SESSION);
    run_sql(folder, "CREATE TABLE theirs (x)");
    check_refused(folder, MG_ERROR_FORMAT, "not a movegas session");
    test_write_text(test_path(folder, "session.db"), test_format("%200s", "text"));
    check_refused(folder, MG_ERROR_FORMAT, "not a movegas session");

    folder = test_session(4);
    mg_state *origin = test_state(5);
    assert_false(mg_session_create(folder, origin, &error));
    assert_contains(error.message, "already holds a session");
    mg_state_close(origin);
    run_sql(folder, "DROP TABLE steps");
    check_refused(folder, MG_ERROR_FORMAT, "damaged");
    run_sql(folder, "PRAGMA user_version = 2");
    check_refused(folder, MG_ERROR_UNSUPPORTED, "newer movegas");
}

/* The files of the first formats, which every later release must open. */
static void the_first_formats_still_open(void **unused) {
    (void)unused;
    const char *folder = test_folder();
    test_write(test_path(folder, "session.db"),
               test_read(test_source_path("tests/formats/session-1.db")));
    mg_ledger *ledger = mg_ledger_open_session(folder, NULL, &error);
    assert_ok(ledger, error);
    mg_case *cases[] = {mg_ledger_find(ledger, "2", &error),
                        mg_case_open(test_source_path("tests/formats/case-1.case"), &error)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(cases[i], error);
        const mg_case_info *info = mg_case_describe(cases[i]);
        assert_true(info->version == 2 && info->gas_used == 7 && info->success);
        assert_string_equal(info->transaction->function, "bump");
        assert_string_equal(test_get(info->state, test_key("A")), "before");
        assert_string_equal(test_get(info->state, test_key("B")), "absent");
        mg_case_free(cases[i]);
    }
    mg_ledger_close(ledger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_changes_and_every_version),
        cmocka_unit_test(a_commit_that_lost_a_race_changes_nothing),
        cmocka_unit_test(two_processes_lose_no_update),
        cmocka_unit_test(a_killed_process_leaves_whole_commits),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(the_first_formats_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
