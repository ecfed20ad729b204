/* Packages on real chain states: the corpus's four, built by four releases of the Aptos CLI, and
 * our examples on every devnet genesis. Each call is profiled. */
#include "tests/support/packages.h"
#include "tests/support/profile.h"

#include <movegas/profiler.h>

#define NEWEST "devnet-2026-07.blob"

typedef struct site {
    mg_chain *chain;
    char home[MG_ADDRESS_TEXT_SIZE];
    const char *self; /* its address as an argument */
} site;

static site publish_on(const char *blob, const char *folder) {
    site made = {.chain = test_chain(blob, NULL)}; /* first, since it may skip the test */
    mg_transaction *publication = test_publication(folder);
    made.self = test_format("address:%s", mg_address_format(&publication->sender, made.home));
    test_fund(made.chain, made.home, 1000 * TEST_APT);
    test_commit(made.chain, publication);
    return made;
}

static const char *function_at(const site *at, const char *function) {
    return test_format("%s::%s", at->home, function);
}

static void call(const site *at, const char *function, const char *const *arguments) {
    mg_error error;
    mg_profiler *profiler = mg_profiler_new(NULL, &error);
    assert_ok(profiler && mg_chain_attach(at->chain, mg_profiler_hooks(profiler), &error), error);
    test_commit(at->chain, test_call(at->home, function_at(at, function), arguments));
    mg_gaslog *log = mg_profiler_take(profiler, &error); /* only one that balances is given */
    assert_ok(log, error);
    mg_gaslog_free(log);
    mg_chain_detach(at->chain, mg_profiler_hooks(profiler)->user);
    mg_profiler_free(profiler);
}

static void todo_list_runs(void **state) {
    (void)state;
    site at = publish_on(NEWEST, test_corpus_path("todo-v6"));
    call(&at, "todolist::create_list", NULL);
    call(&at, "todolist::create_task", MG_LIST("string:shop"));
    call(&at, "todolist::complete_task", MG_LIST("u64:1"));
    mg_chain_close(at.chain);
}

static void health_records_run(void **state) {
    (void)state;
    site at = publish_on(NEWEST, test_corpus_path("board-v7"));
    call(&at, "health_record::init_patient_account", NULL);
    call(&at, "health_record::add_record",
         MG_LIST(at.self, "string:id", "string:a", "u64:1", "string:b", "string:c", "string:d"));
    call(&at, "health_record::grant_access", MG_LIST("address:0xd0c"));
    call(&at, "health_record::revoke_access", MG_LIST("address:0xd0c"));
    call(&at, "health_record::add_emergency_contact", MG_LIST("address:0xd0c"));
    call(&at, "health_record::remove_emergency_contact", MG_LIST("address:0xd0c"));
    call(&at, "health_record::delete_record", MG_LIST("string:id"));
    mg_chain_close(at.chain);
}

static void fungible_assets_run(void **state) {
    (void)state;
    static const char *const coins[] = {"fa_coin", "cat", "dog"};
    site at = publish_on(NEWEST, test_corpus_path("facoin-v8"));
    for (size_t i = 0; i < COUNT_OF(coins); i++) {
        call(&at, test_format("%s::mint", coins[i]), MG_LIST(at.self, "u64:100"));
        call(&at, test_format("%s::transfer", coins[i]),
             MG_LIST(at.self, "address:0xb0b", "u64:10"));
        call(&at, test_format("%s::burn", coins[i]), MG_LIST("address:0xb0b", "u64:1"));
        call(&at, test_format("%s::freeze_account", coins[i]), MG_LIST("address:0xb0b"));
        call(&at, test_format("%s::unfreeze_account", coins[i]), MG_LIST("address:0xb0b"));
    }
    call(&at, "secondary_store::create_secondary_store", MG_LIST("address:0xa"));
    mg_chain_close(at.chain);
}

static void prediction_market_runs(void **state) {
    (void)state;
    site at = publish_on(NEWEST, test_corpus_path("market-v9"));
    call(&at, "market::create_market", MG_LIST("string:rain?", "u64:60"));
    /* `admin` has the same address, but the module's heading does not use it. */
    mg_transaction *bet =
        test_call(at.home, function_at(&at, "market::bet_yes"), MG_LIST("u64:1", "u64:5"));
    mg_gaslog *log = profile_run(at.chain, bet, test_corpus_path("market-v9"));
    const char *label = "";
    for (size_t i = 0; i < log->label_count; i++)
        label = strcmp(log->labels[i].address, at.home) == 0 ? log->labels[i].name : label;
    assert_string_equal(label, "prediction_market");
    mg_gaslog_free(log);
    call(&at, "market::bet_yes", MG_LIST("u64:1", "u64:1000"));
    call(&at, "market::bet_no", MG_LIST("u64:1", "u64:500"));
    require(mg_chain_advance_time(at.chain, 61000000, NULL));
    call(&at, "market::resolve_market", MG_LIST("u64:1", "bool:true"));
    call(&at, "market::claim_reward", MG_LIST("u64:1"));
    assert_string_equal(test_view(at.chain, function_at(&at, "market::get_market_count"), NULL),
                        "[\"1\"]");
    mg_chain_close(at.chain);
}

static void users_builds_match_their_sources(void **state) {
    (void)state;
    static const char *const names[] = {"todo-v6", "board-v7", "facoin-v8", "market-v9"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        mg_error error;
        mg_package *package = test_open_package(test_corpus_path(names[i]));
        const mg_package_info *info = mg_package_describe(package);
        assert_null(info->stale_source);
        assert_lacks(info->modules->source_path, "/build/");
        const mg_package_unit *modules;
        size_t count;
        assert_ok(mg_package_dependencies(package, &modules, &count, &error), error);
        assert_true(count > 50);
        mg_package_free(package);
    }
}

static void examples_run_on_every_devnet(void **state) {
    (void)state;
    static const char *const months[] = {"2024-02", "2024-03", "2024-09", "2025-02",
                                         "2025-10", "2026-03", "2026-04", "2026-07"};
    for (size_t i = 0; i < COUNT_OF(months); i++) {
        site at = publish_on(test_format("devnet-%s.blob", months[i]), test_example("leaderboard"));
        call(&at, "leaderboard::play", MG_LIST("u64:2"));
        assert_string_equal(test_view(at.chain, function_at(&at, "leaderboard::best"), NULL),
                            "[\"13\"]");
        test_commit(at.chain, test_publication(test_example("hello")));
        call(&at, "greeting::set", MG_LIST("string:hi"));
        if (strcmp(months[i], "2025") > 0) { /* enums came with bytecode 7 */
            test_commit(at.chain, test_publication(test_example("gallery")));
            call(&at, "gallery::paint", MG_LIST("string:Red", "u64:[2]", "u64:[5]"));
        }
        mg_chain_close(at.chain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(todo_list_runs),
        cmocka_unit_test(health_records_run),
        cmocka_unit_test(fungible_assets_run),
        cmocka_unit_test(prediction_market_runs),
        cmocka_unit_test(users_builds_match_their_sources),
        cmocka_unit_test(examples_run_on_every_devnet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
