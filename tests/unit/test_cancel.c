/* Cancelling a run: before it starts, from a hook, from another thread and from a signal. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"

#include <movegas/cause.h>

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static mg_cancel *cancel;
static mg_chain *chain;

static int open_chain(void **state) {
    (void)state;
    cancel = mg_cancel_new(NULL);
    require(cancel);
    chain = test_chain(NULL, NULL);
    mg_chain_set_cancel(chain, cancel);
    test_install(chain, assemble("module 0x42::m\n"
                                 "use fun 0x1::hash::sha3_256(vector<u8>): vector<u8>\n"
                                 "public entry fun spin() { again: branch again }\n"
                                 "public entry fun hash() {\n"
                                 "  again: vec_pack <u8> 0; call sha3_256; pop; branch again }"));
    return 0;
}

static int close_chain(void **state) {
    (void)state;
    mg_chain_close(chain);
    mg_cancel_free(cancel);
    return 0;
}

static void assert_cancelled(const mg_result *result, const mg_error *error) {
    assert_null(result);
    assert_int_equal(error->code, MG_ERROR_LIMIT);
    assert_int_equal(mg_error_cause(error), MG_CAUSE_CANCELLED);
    mg_cancel_reset(cancel);
}

/* A direct call has no execution limit, so only the request ends it soon. */
static void call_until_cancelled(const char *function) {
    mg_error error;
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, function, NULL);
    assert_cancelled(mg_chain_call(chain, call, NULL, &error), &error);
    mg_transaction_free(call);
}

static void a_request_holds_until_it_is_reset(void **state) {
    (void)state;
    mg_error error;
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 5);
    mg_cancel_request(cancel);
    assert_null(mg_chain_run(chain, transfer, NULL, &error));
    assert_cancelled(mg_chain_run(chain, transfer, NULL, &error), &error);
    assert_false(mg_cancel_is_requested(cancel));
    test_commit(chain, transfer);
}

static void cancel_at_begin(void *user, const mg_run_info *info) {
    (void)user;
    (void)info;
    mg_cancel_request(cancel);
}

static void a_cancelled_transaction_commits_nothing(void **state) {
    (void)state;
    uint64_t before = test_balance(chain, MG_BUILTIN_SENDER);
    mg_error error;
    assert_ok(mg_chain_attach(chain, &(mg_hooks){.user = cancel, .begin = cancel_at_begin}, &error),
              error);
    mg_transaction *transfer = test_transfer(MG_BUILTIN_SENDER, "0xb0b", 5);
    assert_cancelled(mg_chain_run(chain, transfer, &(mg_run_options){.keep = true}, &error),
                     &error);
    mg_transaction_free(transfer);
    mg_chain_detach(chain, cancel);
    assert_int_equal(test_balance(chain, MG_BUILTIN_SENDER), before);
}

static void *cancel_soon(void *unused) {
    usleep(20000);
    mg_cancel_request(cancel);
    return unused;
}

static void ignore_step(void *user, const mg_path *path, const mg_step *step) {
    (void)user;
    (void)path;
    (void)step;
}

static void another_thread_stops_a_loop(void **state) {
    (void)state;
    static const char *const loops[] = {"0x42::m::spin", "0x42::m::hash"};
    for (int stepped = 0; stepped < 2; stepped++) {
        if (stepped)
            require(mg_chain_attach(chain, &(mg_hooks){.user = cancel, .instruction = ignore_step},
                                    NULL));
        for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
            pthread_t thread;
            require(pthread_create(&thread, NULL, cancel_soon, NULL) == 0);
            call_until_cancelled(loops[i]);
            pthread_join(thread, NULL);
        }
    }
    mg_chain_detach(chain, cancel);
}

static void on_alarm(int number) {
    (void)number;
    mg_cancel_request(cancel);
}

static void a_signal_stops_a_loop(void **state) {
    (void)state;
    require(sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL) == 0);
    ualarm(20000, 0);
    call_until_cancelled("0x42::m::spin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_holds_until_it_is_reset),
        cmocka_unit_test(a_cancelled_transaction_commits_nothing),
        cmocka_unit_test(another_thread_stops_a_loop),
        cmocka_unit_test(a_signal_stops_a_loop),
    };
    return cmocka_run_group_tests(tests, open_chain, close_chain);
}
