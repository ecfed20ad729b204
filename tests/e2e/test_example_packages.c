/* The example packages, published and run on the built-in chain. */
#include "base/hex.h"
#include "tests/support/packages.h"

#define ALICE MG_BUILTIN_SENDER

static mg_chain *chain_with(const char *example) {
    mg_chain *chain = test_chain(NULL, NULL);
    test_commit(chain, test_publication(test_example(example)));
    return chain;
}

/* Runs, keeps and frees the transaction. */
static mg_result *keep(mg_chain *chain, mg_transaction *transaction) {
    mg_result *result = test_run_balanced(chain, transaction, (mg_run_options){.keep = true}, NULL);
    mg_transaction_free(transaction);
    return result;
}

static void a_greeting_is_set_read_and_refunded(void **state) {
    (void)state;
    mg_chain *chain = chain_with("hello");
    mg_result *set = keep(chain, test_call(ALICE, ALICE "::greeting::set", MG_LIST("string:hi")));
    assert_string_equal(test_view(chain, ALICE "::greeting::get", MG_LIST("address:" ALICE)),
                        "[\"hi\"]");
    mg_result *cleared = keep(chain, test_call(ALICE, ALICE "::greeting::clear", NULL));
    assert_true(set->fee_statement.storage_fee_octas > 0);
    assert_int_equal(cleared->fee_statement.storage_fee_refund_octas,
                     set->fee_statement.storage_fee_octas);
    mg_result *again = keep(chain, test_call(ALICE, ALICE "::greeting::clear", NULL));
    assert_contains(again->vm_status,
                    "::greeting: ENO_GREETING(0x60001): The account has no greeting.");
    mg_result_free(set);
    mg_result_free(cleared);
    mg_result_free(again);
    mg_chain_close(chain);
}

static void a_script_calls_two_modules(void **state) {
    (void)state;
    mg_chain *chain = chain_with("hello");
    mg_package *package = test_open_package(test_example("hello"));
    mg_transaction *script =
        mg_transaction_script(mg_package_describe(package)->scripts->bytecode, NULL,
                              MG_LIST("string:yo", "address:0xb0b", "u64:9"), NULL, NULL);
    require(script);
    script->sender = test_address(ALICE);
    test_commit(chain, script);
    assert_int_equal(test_balance(chain, "0xb0b"), 9);
    assert_string_equal(test_view(chain, ALICE "::greeting::get", MG_LIST("address:" ALICE)),
                        "[\"yo\"]");
    mg_package_free(package);
    mg_chain_close(chain);
}

static mg_result *play(const char *example, const char *best) {
    mg_chain *chain = chain_with(example);
    mg_result *result =
        keep(chain, test_call(ALICE, ALICE "::leaderboard::play", MG_LIST("u64:100")));
    assert_string_equal(test_view(chain, ALICE "::leaderboard::best", NULL), best);
    test_commit(chain, test_call(ALICE, ALICE "::leaderboard::forget", MG_LIST("u64:0")));
    mg_chain_close(chain);
    return result;
}

static void the_leaderboards_twins_are_what_they_claim(void **state) {
    (void)state;
    unsigned score = 0;
    unsigned sum = 0;
    for (unsigned round = 0; round < 100; round++) {
        sum += (round * 7 + 3) % 6 + 1;
        score += sum;
    }
    mg_result *plain = play("leaderboard", test_format("[\"%u\"]", score));
    mg_result *optimized = play("leaderboard_optimized", test_format("[\"%u\"]", score));
    mg_result *changed = play("leaderboard_changed", test_format("[\"%u\"]", score - sum));
    assert_true(optimized->execution < plain->execution / 2);
    assert_int_equal(optimized->io, plain->io);
    mg_result_free(plain);
    mg_result_free(optimized);
    mg_result_free(changed);
}

static void an_upgrade_replaces_code_and_keeps_state(void **state) {
    (void)state;
    mg_chain *chain = chain_with("leaderboard_changed");
    test_commit(chain, test_call(ALICE, ALICE "::leaderboard::play", MG_LIST("u64:2")));
    test_commit(chain, test_publication(test_example("leaderboard")));
    assert_string_equal(test_view(chain, ALICE "::leaderboard::best", NULL), "[\"4\"]");
    test_commit(chain, test_call(ALICE, ALICE "::leaderboard::play", MG_LIST("u64:2")));
    assert_string_equal(test_view(chain, ALICE "::leaderboard::best", NULL), "[\"13\"]");
    mg_chain_close(chain);
}

/* The argument that names the artwork of a `Painted` event. */
static const char *painted(mg_result *result) {
    char digits[MG_ADDRESS_TEXT_SIZE] = "";
    for (size_t i = 0; i < result->event_count; i++)
        if (strstr(result->events[i].type, "::Painted"))
            hex_format((mg_bytes){result->events[i].data.data, MG_ADDRESS_SIZE}, digits);
    assert_string_equal(result->vm_status, "Executed successfully");
    mg_result_free(result);
    return test_format("address:0x%s", digits);
}

static void an_artwork_is_painted_sold_and_burnt(void **state) {
    (void)state;
    mg_chain *chain = chain_with("gallery");
    const char *artwork =
        painted(keep(chain, test_call(ALICE, ALICE "::gallery::paint",
                                      MG_LIST("string:Red", "u64:[2,3]", "u64:[70]"))));
    assert_string_equal(
        test_view(chain, ALICE "::gallery::describe", MG_LIST(artwork)),
        "[\"Red\",{\"__variant__\":\"Rectangle\",\"width\":\"2\",\"height\":\"3\"},\"70\"]");
    test_fund(chain, "0xb0b", TEST_APT);
    mg_transaction *sale = test_call(ALICE, ALICE "::gallery::sell", MG_LIST(artwork));
    assert_contains(test_refusal(chain, sale), "takes 2 signers, but the transaction has 1");
    require(mg_transaction_add_signer(sale, (mg_signer){.address = test_address("0xb0b")}, NULL));
    test_commit(chain, sale);
    assert_int_equal(test_balance(chain, "0xb0b"), TEST_APT - 70);

    mg_result *burnt = keep(chain, test_call("0xb0b", ALICE "::gallery::burn", MG_LIST(artwork)));
    assert_true(burnt->success && burnt->fee_statement.storage_fee_refund_octas > 0);
    mg_result *gone = keep(chain, test_call("0xb0b", ALICE "::gallery::burn", MG_LIST(artwork)));
    assert_contains(gone->vm_status, "0x1::object: EOBJECT_DOES_NOT_EXIST");
    painted(keep(chain, test_call(ALICE, ALICE "::gallery::paint_at_random", MG_LIST("string:?"))));
    mg_result_free(burnt);
    mg_result_free(gone);
    mg_chain_close(chain);
}

static void publish_at_object(mg_chain *chain, const char *example, const mg_address *object,
                              mg_publish_target target) {
    mg_error error;
    mg_package *package = test_open_package(test_example(example));
    assert_ok(mg_package_set_address(package, "example", object, &error), error);
    mg_transaction *publish =
        mg_package_publish(package, &(mg_publish_options){.target = target}, &error);
    assert_ok(publish, error);
    publish->sender = test_address(ALICE);
    test_commit(chain, publish);
    mg_package_free(package);
}

static void a_package_is_published_to_an_object_and_upgraded(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_address alice = test_address(ALICE);
    mg_address object;
    uint64_t sequence_number;
    require(mg_chain_sequence_number(chain, &alice, &sequence_number, NULL) &&
            mg_code_object_address(&alice, sequence_number, &object, NULL));
    publish_at_object(chain, "leaderboard_changed", &object, MG_PUBLISH_TO_NEW_OBJECT);
    publish_at_object(chain, "leaderboard", &object, MG_PUBLISH_OBJECT_UPGRADE);
    char home[MG_ADDRESS_TEXT_SIZE];
    mg_address_format(&object, home);
    test_commit(chain,
                test_call(ALICE, test_format("%s::leaderboard::play", home), MG_LIST("u64:2")));
    assert_string_equal(test_view(chain, test_format("%s::leaderboard::best", home), NULL),
                        "[\"13\"]");
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_greeting_is_set_read_and_refunded),
        cmocka_unit_test(a_script_calls_two_modules),
        cmocka_unit_test(the_leaderboards_twins_are_what_they_claim),
        cmocka_unit_test(an_upgrade_replaces_code_and_keeps_state),
        cmocka_unit_test(an_artwork_is_painted_sold_and_burnt),
        cmocka_unit_test(a_package_is_published_to_an_object_and_upgraded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
