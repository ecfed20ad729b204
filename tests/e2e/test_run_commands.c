/* run, run-script, publish, view and session, and the reports of the logs that they save. */
#include "tests/e2e/commands.h"

#include <stdlib.h>

#define GREET "run", "--session", "chain", "--function-id", "0xa11ce::greeting::set", "--args"
#define PLAY                                                                                       \
    "run", "--session", "chain", "--function-id", "0xa11ce::leaderboard::play", "--args", "u64:3", \
        "--no-compile", "--profile-gas"

static uint64_t balance(const char *folder, const char *account) {
    test_run run = run_movegas(folder, "view", "--session", "chain", "--function-id",
                               "0x1::coin::balance", "--type-args", "0x1::aptos_coin::AptosCoin",
                               "--args", test_format("address:%s", account));
    assert_status(run, 0);
    return json_number_at(run.json, "Result.0");
}

static uint64_t fee_of(test_run run) {
    return json_number_at(run.json, "Result.gas_used") *
           json_number_at(run.json, "Result.gas_unit_price");
}

static const char *folder_with_hello(void) {
    const char *folder = folder_with_session();
    test_run run = run_movegas(folder, "publish", "--session", "chain", "--no-compile",
                               "--package-dir", hello_package());
    assert_executed(run);
    return folder;
}

static void a_run_prints_the_aptos_result_and_writes_nothing(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, "move", TRANSFER, "--assume-yes", "--local");
    assert_executed(run);
    assert_true(json_is_true(json_at(run.json, "Result.success")));
    assert_int_equal(strlen(json_text_at(run.json, "Result.transaction_hash")), 66);
    assert_string_equal(json_text_at(run.json, "Result.sender"), test_format("%064x", 0xa11ce));
    assert_int_equal(json_number_at(run.json, "Result.gas_unit_price"), 100);
    assert_true(json_is_integer(json_at(run.json, "Result.version")));
    assert_int_equal(json_number_at(run.json, "Result.fee_statement.total_charge_gas_units"),
                     json_number_at(run.json, "Result.gas_used"));
    assert_contains(json_text_at(run.json, "Result.assumptions.0"), "built-in");
    assert_contains(run.err, "Assumed: the built-in chain");
    assert_int_equal(test_count_entries(folder), 0);
    assert_string_equal(run_movegas(folder, TRANSFER).out, run.out);
}

static void profiling_writes_four_files_and_says_where(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, TRANSFER, "--profile-gas");
    assert_executed(run);
    const char *stem = test_format("gas-profiling/txn-%.8s-0x1-aptos_account-transfer",
                                   json_text_at(run.json, "Result.transaction_hash") + 2);
    static const char *const endings[] = {".exec_io.svg", ".storage.svg", ".gaslog", ".html"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *name = test_format("%s%s", stem, endings[i]);
        assert_true(test_exists(test_path(folder, name)));
        assert_contains(run.err, name);
    }
    assert_int_equal(test_count_entries(test_path(folder, "gas-profiling")), 4);
    assert_int_equal(fee_of(run), fee_of(run_movegas(folder, TRANSFER)));
}

static void the_log_alone_gives_the_same_pictures(void **state) {
    (void)state;
    const char *folder = folder_with_hello();
    test_run run = run_movegas(folder, GREET, "string:hi", "--profile-gas", "--package-dir",
                               hello_package(), "--label", "shop=0xa11ce");
    assert_executed(run);
    const char *elsewhere = test_folder();
    test_write(test_path(elsewhere, "log"), test_read(report_file(folder, run, "gaslog")));
    static const char *const files[][3] = {{"exec_io_svg", "svg", "exec_io"},
                                           {"storage_svg", "svg", "storage"},
                                           {"html", "html", "exec_io"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        test_run report = run_movegas(elsewhere, "report", "log", "--format", files[i][1],
                                      "--graph", files[i][2]);
        assert_status(report, 0);
        assert_true(
            bytes_equal(text_bytes(report.out), test_read(report_file(folder, run, files[i][0]))));
    }
    assert_contains(run_movegas(elsewhere, "top", "log").out, "shop::greeting::set");
    assert_contains(run_movegas(elsewhere, "list", "log", "greeting::set").out,
                    "move_to(account, Greeting { text });");
}

static void sources_are_found_nearby_on_chain_or_afterwards(void **state) {
    (void)state;
    static const char line[] = "greeting::set in "; /* a listing by source lines names its file */
    const char *folder = folder_with_hello();
    const char *log =
        report_file(folder, run_movegas(folder, GREET, "string:a", "--profile-gas"), "gaslog");
    assert_contains(run_movegas(NULL, "list", log, "::set").out, "without lines");
    assert_contains(run_movegas(NULL, "list", log, "::set", "--package-dir", hello_package()).out,
                    line);

    test_run nearby =
        run_movegas(test_path(hello_package(), "sources"), "run", "--session",
                    test_path(folder, "chain"), "--function-id", "0xa11ce::greeting::set", "--args",
                    "string:b", "--profile-gas", "--output-dir", folder);
    log = json_text_at(nearby.json, "Result.gas_report.gaslog");
    assert_contains(run_movegas(NULL, "list", log, "example::greeting::set").out, line);

    assert_status(run_movegas(folder, "publish", "--session", "chain", "--no-compile",
                              "--package-dir", hello_package(), "--included-artifacts", "all"),
                  0);
    log = report_file(folder, run_movegas(folder, GREET, "string:c", "--profile-gas"), "gaslog");
    assert_contains(run_movegas(NULL, "list", log, "::set").out, line);
}

static uint64_t folded_sum(const char *log, const char *graph) {
    test_run run = run_movegas(NULL, "report", log, "--format", "folded", "--graph", graph);
    assert_status(run, 0);
    uint64_t sum = 0;
    for (const char *end = strchr(run.out, '\n'); end; end = strchr(end + 1, '\n')) {
        const char *number = end;
        while (number > run.out && number[-1] != ' ')
            number--;
        sum += strtoull(number, NULL, 10);
    }
    return sum;
}

static void folded_lines_sum_to_the_totals(void **state) {
    (void)state;
    const char *folder = test_folder();
    test_run run = run_movegas(folder, TRANSFER, "--profile-gas", "--trace");
    const char *log = report_file(folder, run, "gaslog");
    json_t *report = run_movegas(NULL, "report", log, "--format", "json").json;
    uint64_t fee = json_number_at(run.json, "Result.fee_statement.storage_fee_octas");
    assert_true(fee > 0);
    assert_int_equal(json_number_at(report, "gas_used"),
                     json_number_at(run.json, "Result.gas_used"));
    assert_int_equal(json_number_at(report, "storage.fee"), fee);
    assert_int_equal(folded_sum(log, "storage"), fee);
    assert_int_equal(folded_sum(log, "exec_io"), json_number_at(report, "exec_io.total"));
}

static void every_report_command_answers(void **state) {
    (void)state;
    const char *folder = test_folder();
    const char *log =
        report_file(folder, run_movegas(folder, TRANSFER, "--profile-gas", "--trace"), "gaslog");
    assert_contains(run_movegas(folder, "top", log, "--total").out, "aptos_account::transfer");
    assert_contains(run_movegas(folder, "top", log, "--by", "opcode", "-n", "0").out, "copy_loc");
    assert_contains(run_movegas(folder, "callers", log, "::withdraw").out, "transfer");
    assert_contains(run_movegas(folder, "trace", log).out, "intrinsic");
    assert_status(run_movegas(folder, "advice", log), 0);

    test_run picture = run_movegas(folder, "report", log, "-o", "out/graph.png");
    assert_string_equal(json_text_at(picture.json, "Result.output"), "out/graph.png");
    assert_memory_equal(test_read(test_path(folder, "out/graph.png")).data, "\x89PNG", 4);

    test_run merged = run_movegas(folder, "merge", log, log, "--output", "twice.gaslog");
    assert_int_equal(json_number_at(merged.json, "Result.transactions"), 2);
    assert_int_equal(folded_sum(test_path(folder, "twice.gaslog"), "exec_io"),
                     2 * folded_sum(log, "exec_io"));
    assert_contains(run_movegas(folder, "diff", log, "twice.gaslog").out, "+100");
}

static void a_log_is_repriced_as_a_run_is(void **state) {
    (void)state;
    const char *schedule = test_corpus_path("gas-v1.48.0.json");
    json_t *file = json_load_file(schedule, 0, NULL);
    json_t *entries = json_object_get(file, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (strcmp(json_text_at(entry, "0"), "instr.copy_loc.base") == 0)
            json_array_set_new(entry, 1, json_integer(1000000));
    }
    const char *folder = test_folder();
    assert_int_equal(json_dump_file(file, test_path(folder, "dear.json"), 0), 0);
    json_decref(file);

    test_run before = run_movegas(folder, TRANSFER, "--profile-gas");
    test_run after = run_movegas(folder, TRANSFER, "--gas-schedule", "dear.json");
    assert_true(fee_of(after) > fee_of(before));
    test_run repriced = run_movegas(folder, "reprice", report_file(folder, before, "gaslog"),
                                    "--gas-schedule", "dear.json", "--format", "json");
    assert_int_equal(json_number_at(repriced.json, "gas_used"),
                     json_number_at(after.json, "Result.gas_used"));
}

static void a_session_keeps_changes(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    test_run funded = run_movegas(folder, "session", "fund", "--session", "chain", "--account",
                                  "0xcafe", "--amount", "500000000");
    assert_int_equal(json_number_at(funded.json, "Result.balance"), 500000000);
    test_run first =
        run_movegas(folder, TRANSFER, "--session", "chain", "--sender-account", "cafe");
    test_run second =
        run_movegas(folder, TRANSFER, "--session", "chain", "--sender-account", "cafe");
    assert_executed(second);
    assert_true(fee_of(second) < fee_of(first));
    assert_int_equal(balance(folder, "0xb0b"), 2000);
    assert_int_equal(balance(folder, "0xcafe"), 500000000 - 2000 - fee_of(first) - fee_of(second));

    test_run later =
        run_movegas(folder, "session", "advance-time", "--session", "chain", "--seconds", "90");
    test_run clock =
        run_movegas(folder, "session", "view-resource", "--session", "chain", "--account", "0x1",
                    "--resource", "0x1::timestamp::CurrentTimeMicroseconds");
    assert_true(json_number_at(later.json, "Result.timestamp_us") >= 90000000);
    assert_int_equal(json_number_at(clock.json, "Result.microseconds"),
                     json_number_at(later.json, "Result.timestamp_us"));
    test_run again = run_movegas(folder, "session", "init", "chain");
    assert_error(again, 1, "chain");
    assert_int_equal(balance(folder, "0xb0b"), 2000);
}

static void commands_on_one_session_take_turns(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    assert_status(run_tool(folder, "sh", "-c", "\"$@\" & \"$@\" & \"$@\" & \"$@\" & wait", "sh",
                           test_program(), TRANSFER, "--session", "chain"),
                  0);
    assert_int_equal(balance(folder, "0xb0b"), 4000);
}

static void failures_are_profiled_and_exit_with_zero(void **state) {
    (void)state;
    const char *folder = folder_with_hello();
    test_run aborted = run_movegas(folder, "run", "--session", "chain", "--function-id",
                                   "0xa11ce::greeting::clear", "--profile-gas");
    assert_status(aborted, 0);
    assert_true(json_is_false(json_at(aborted.json, "Result.success")));
    assert_contains(json_text_at(aborted.json, "Result.vm_status"), "ENO_GREETING(0x60001)");
    assert_true(test_exists(report_file(folder, aborted, "html")));

    test_run starved = run_movegas(folder, TRANSFER, "--max-gas", "200", "--profile-gas");
    assert_status(starved, 0);
    assert_string_equal(json_text_at(starved.json, "Result.vm_status"), "Out of gas");
    assert_int_equal(json_number_at(starved.json, "Result.gas_used"), 200);
}

static void scripts_and_views(void **state) {
    (void)state;
    const char *folder = folder_with_hello();
    const char *const sources[][2] = {
        {"--compiled-script-path", "build/Hello/bytecode_scripts/greet_and_tip.mv"},
        {"--script-path", "scripts/greet_and_tip.move"}};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        test_run run =
            run_movegas(folder, "run-script", "--session", "chain", "--no-compile", sources[i][0],
                        test_path(hello_package(), sources[i][1]), "--args",
                        "string:\\u009b2J\\u001b", "address:0xb0b", "u64:7", "--profile-gas");
        assert_executed(run);
    }
    assert_int_equal(balance(folder, "0xb0b"), 14);
    test_run view =
        run_movegas(folder, "view", "--session", "chain", "--function-id", "0xa11ce::greeting::get",
                    "--args", "address:0xa11ce", "--profile-gas", "--output-dir", "view");
    assert_string_equal(json_text_at(view.json, "Result.0"), "\xc2\x9b"
                                                             "2J\x1b");
    assert_lacks(view.out, "\xc2\x9b");
    assert_int_equal(test_count_entries(test_path(folder, "view")), 4);
    view = run_movegas(folder, "view", "--session", "chain", "--function-id",
                       "0xa11ce::greeting::get", "--args", "address:0xb0b");
    assert_error(view, 1, "ENO_GREETING");
}

static void a_package_is_published_at_any_address_and_in_an_object(void **state) {
    (void)state;
    test_run moved = run_movegas(NULL, "publish", "--no-compile", "--package-dir", hello_package(),
                                 "--named-addresses", "example=0xd00d", "--profile-gas");
    assert_executed(moved);
    assert_string_equal(json_text_at(moved.json, "Result.sender"), test_format("%064x", 0xd00d));

    const char *folder = folder_with_session();
    test_run deployed = run_movegas(folder, "deploy-object", "--session", "chain", "--no-compile",
                                    "--package-dir", hello_package(), "--address-name", "example");
    assert_executed(deployed);
    const char *object = json_text_at(deployed.json, "Result.deployed_object_address");
    test_run upgraded = run_movegas(folder, "upgrade-object", "--session", "chain", "--no-compile",
                                    "--package-dir", hello_package(), "--object-address", object);
    assert_executed(upgraded);
    test_run call = run_movegas(folder, "run", "--session", "chain", "--function-id",
                                test_format("%s::greeting::set", object), "--args", "string:hi");
    assert_executed(call);
}

static void a_fee_payer_pays_and_a_nonce_replaces_the_sequence_number(void **state) {
    (void)state;
    const char *folder = folder_with_hello();
    uint64_t before = balance(folder, "0xa11ce");
    test_run sponsored = run_movegas(folder, GREET, "string:hi", "--sender-account", "0xd0e",
                                     "--fee-payer", "0xa11ce");
    assert_executed(sponsored);
    assert_int_equal(balance(folder, "0xa11ce"), before - fee_of(sponsored));

    for (int i = 0; i < 2; i++) {
        test_run orderless =
            run_movegas(folder, GREET, "string:hi", "--replay-protection-type", "nonce");
        assert_executed(orderless);
    }
    assert_status(run_movegas(folder, GREET, "string:hi", "--nonce", "777"), 0);
    test_run repeated = run_movegas(folder, GREET, "string:hi", "--nonce", "777");
    assert_error(repeated, 1, "NONCE_ALREADY_USED");
}

static void rankings_show_the_figure_that_orders_them(void **state) {
    (void)state;
    const char *folder = folder_with_hello();
    test_run set = run_movegas(folder, GREET, "string:hi", "--profile-gas");
    const char *log = report_file(folder, set, "gaslog");
    const char *by_total = run_movegas(folder, "top", log, "--total").out;
    assert_contains(by_total, "total octas  share of bill  self octas");
    const char *storage = run_movegas(folder, "top", log, "--graph", "storage").out;
    assert_contains(storage, "storage fees of 434,800 octas, refunds of 0");
    assert_contains(storage, "434,800  0xa11ce::greeting::set");
    assert_lacks(storage, "intrinsic");
    const char *inverted = run_movegas(folder, "trace", log, "--invert").out;
    const char *load = strstr(inverted, "load<");
    require(load);
    assert_contains(test_copy(load, strcspn(load, "\n") + 60), "greeting::set");

    test_run cut = run_movegas(folder, GREET, "string:hi", "--max-gas", "30", "--profile-gas");
    assert_contains(run_movegas(folder, "trace", report_file(folder, cut, "gaslog")).out,
                    "\nFailed at 0xa11ce::greeting::set");
}

static void a_build_that_plays_no_part_is_named(void **state) {
    (void)state;
    const char *folder = folder_with_session();
    const char *published = test_source_path("examples/move/leaderboard");
    const char *other = test_source_path("examples/move/leaderboard_optimized");
    assert_status(run_movegas(folder, "publish", "--session", "chain", "--no-compile",
                              "--package-dir", published),
                  0);
    assert_lacks(run_movegas(folder, PLAY, "--package-dir", published).err, "Warning");
    assert_contains(run_movegas(folder, PLAY, "--package-dir", other).err,
                    "Warning: no source lines for leaderboard: in the build of Leaderboard");
    assert_lacks(run_movegas(folder, PLAY, "--use-local-package", other).err, "Not one unit");
    assert_contains(
        run_movegas(folder, PLAY, "--use-local-package", other, "--named-addresses", "example=0xb")
            .err,
        "Not one unit differs");
}

static void terms_reach_the_transaction(void **state) {
    (void)state;
    test_run plain = run_movegas(NULL, TRANSFER);
    test_run keyless = run_movegas(NULL, TRANSFER, "--signature-scheme", "keyless");
    assert_true(fee_of(keyless) > fee_of(plain));
    test_run funded = run_movegas(NULL, TRANSFER, "--sender-account", "0xd0e", "--fund",
                                  "900000000", "--gas-unit-price", "250", "--show-changes");
    assert_executed(funded);
    assert_int_equal(json_number_at(funded.json, "Result.gas_unit_price"), 250);
    assert_true(json_array_size(json_at(funded.json, "Result.events")) > 0);
    assert_true(json_array_size(json_at(funded.json, "Result.changes")) > 0);
    test_run crowded = run_movegas(NULL, TRANSFER, "--secondary-signers", "0xb0b");
    assert_error(crowded, 1, "signer");
    test_run multisig = run_movegas(NULL, TRANSFER, "--multisig-address", "0xb0b");
    assert_error(multisig, 1, "MULTISIG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_prints_the_aptos_result_and_writes_nothing),
        cmocka_unit_test(profiling_writes_four_files_and_says_where),
        cmocka_unit_test(the_log_alone_gives_the_same_pictures),
        cmocka_unit_test(sources_are_found_nearby_on_chain_or_afterwards),
        cmocka_unit_test(folded_lines_sum_to_the_totals),
        cmocka_unit_test(every_report_command_answers),
        cmocka_unit_test(a_log_is_repriced_as_a_run_is),
        cmocka_unit_test(a_session_keeps_changes),
        cmocka_unit_test(commands_on_one_session_take_turns),
        cmocka_unit_test(failures_are_profiled_and_exit_with_zero),
        cmocka_unit_test(scripts_and_views),
        cmocka_unit_test(a_package_is_published_at_any_address_and_in_an_object),
        cmocka_unit_test(a_fee_payer_pays_and_a_nonce_replaces_the_sequence_number),
        cmocka_unit_test(rankings_show_the_figure_that_orders_them),
        cmocka_unit_test(a_build_that_plays_no_part_is_named),
        cmocka_unit_test(terms_reach_the_transaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
