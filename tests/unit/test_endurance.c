/* Long and concurrent use of the library. What these are after, sanitizers find: leaks under ASan,
 * and races under TSan. */
#include "tests/support/assembler.h"
#include "tests/support/packages.h"
#include "vm/move/verify/module_cache.h"

#include <movegas/measure.h>
#include <movegas/merge.h>
#include <movegas/test.h>

#include <pthread.h>
#include <stdio.h>

typedef struct player {
    mg_state *state;
    const char *package;
    unsigned transactions;
    mg_gaslog *sum;
    mg_error error;
} player;

/* Of every four transactions two play, one deletes a game and one aborts. */
static bool take_turn(mg_chain *chain, unsigned turn, mg_merger *merger, mg_error *error) {
    bool aborts = turn % 4 == 3;
    bool forgets = turn % 4 == 2;
    char argument[32];
    snprintf(argument, sizeof argument, "u64:%u", aborts ? 0 : forgets ? turn / 2 : 1 + turn % 5);
    mg_gaslog *log =
        mg_chain_measure(chain, MG_BUILTIN_SENDER,
                         forgets ? "0xa11ce::leaderboard::forget" : "0xa11ce::leaderboard::play",
                         NULL, MG_LIST(argument), error);
    bool ok = aborts ? !log && strstr(error->message, "ENO_ROUNDS")
                     : log && mg_merger_add(merger, log, error);
    mg_gaslog_free(log);
    return ok;
}

static void *play(void *user) {
    player *self = user;
    mg_state *fork = mg_state_fork(self->state, &self->error);
    mg_chain *chain = fork ? mg_chain_open(fork, NULL, &self->error) : NULL;
    mg_merger *merger = chain ? mg_merger_new(&self->error) : NULL;
    bool ok = merger && mg_chain_publish(chain, self->package, &self->error);
    for (unsigned turn = 0; ok && turn < self->transactions; turn++)
        ok = take_turn(chain, turn, merger, &self->error);
    self->sum = ok ? mg_merger_result(merger, &self->error) : NULL;
    mg_merger_free(merger);
    mg_chain_close(chain);
    mg_state_close(fork);
    return NULL;
}

static player new_player(unsigned transactions) {
    player made = {.package = test_example("leaderboard"), .transactions = transactions};
    made.state = mg_state_open_builtin(&made.error);
    assert_ok(made.state, made.error);
    return made;
}

static void ten_thousand_transactions_leave_nothing_behind(void **state) {
    (void)state;
    player one = new_player(10000);
    play(&one);
    assert_ok(one.sum, one.error);
    assert_int_equal(one.sum->transactions, 7500);
    mg_gaslog_free(one.sum);
    mg_state_close(one.state);
}

static void two_chains_on_two_threads_agree(void **state) {
    (void)state;
    player players[2] = {new_player(200)};
    players[1] = players[0];
    pthread_t thread;
    require(pthread_create(&thread, NULL, play, &players[1]) == 0);
    play(&players[0]);
    pthread_join(thread, NULL);
    assert_ok(players[0].sum, players[0].error);
    assert_ok(players[1].sum, players[1].error);
    assert_int_equal(players[0].sum->total.gas, players[1].sum->total.gas);
    assert_int_equal(players[0].sum->gas_used, players[1].sum->gas_used);
    mg_gaslog_free(players[0].sum);
    mg_gaslog_free(players[1].sum);
    mg_state_close(players[0].state);
}

/* Returns the module if all went well. */
static void *use_module(void *user) {
    mv_module *module = user;
    mv_rejection failure;
    arena pool = {0};
    mv_body body;
    bool ok = mv_verify_structs(module, NULL, &failure) && mv_read_functions(module, &failure) &&
              mv_verify_function_once(module, mv_find_function(module, "f"), NULL, &pool, &body,
                                      &failure) &&
              body.max_height == 1;
    arena_free(&pool);
    return ok ? module : NULL;
}

static void threads_race_to_read_a_module_s_functions(void **state) {
    (void)state;
    mg_bytes bytes = assemble("module 0x1::m struct S { a: u8 } fun f(): S { ld_u8 1 pack S ret }");
    for (int round = 0; round < 100; round++) {
        mv_rejection failure;
        mv_module *module = mv_open_module(bytes, &failure);
        assert_ok(module, failure.error);
        pthread_t threads[3];
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            require(pthread_create(&threads[i], NULL, use_module, module) == 0);
        for (size_t i = 0; i < COUNT_OF(threads); i++) {
            void *result;
            pthread_join(threads[i], &result);
            assert_ptr_equal(result, module);
        }
        mv_module_free(module);
    }
}

static void unit_tests_run_on_threads(void **state) {
    (void)state;
    static const char *const folders[] = {"examples/move/shop", "tests/packages/verdicts"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        mg_error error;
        mg_package *package = test_open_package(test_source_path(folders[i]));
        mg_test_options options = {.threads = 4, .max_gas = 1000, .profile = true};
        mg_test_report *report = mg_test_package(package, &options, &error);
        assert_ok(report, error);
        assert_int_equal(report->passed, i == 0 ? 2 : 22);
        mg_test_report_free(report);
        mg_package_free(package);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_transactions_leave_nothing_behind),
        cmocka_unit_test(two_chains_on_two_threads_agree),
        cmocka_unit_test(threads_race_to_read_a_module_s_functions),
        cmocka_unit_test(unit_tests_run_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
