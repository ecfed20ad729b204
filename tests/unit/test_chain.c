/* The chain's public calls, on the built-in chain. */
#include "base/bcs.h"
#include "base/file.h"
#include "tests/support/assembler.h"
#include "tests/support/scenarios.h"

#include <movegas/package.h>
#include <movegas/slots.h>

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>

#define ALICE MG_BUILTIN_SENDER

static const mg_run_options dry = {0};

static mg_bytes answer_module(unsigned answer) {
    return assemble(test_format("module 0x42::oracle\n"
                                "public fun answer(): u64 { ld_u64 %u; ret }",
                                answer));
}

static const char *json_of(mg_result *result, const mg_error *error) {
    assert_ok(result, *error);
    assert_string_equal(result->vm_status, "Executed successfully");
    const char *json = test_format("%s", result->return_json);
    mg_result_free(result);
    return json;
}

static const char *call_json(mg_chain *chain, const char *function, const char *const *arguments) {
    mg_error error;
    mg_transaction *call = test_call(ALICE, function, arguments);
    const char *json = json_of(mg_chain_call(chain, call, NULL, &error), &error);
    mg_transaction_free(call);
    return json;
}

static void every_scenario_runs(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    run_all_scenarios(chain);
    mg_chain_close(chain);
}

static mg_result *default_transfer(void) {
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    mg_result *result = test_run_balanced(chain, call, dry, NULL);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return result;
}

static const char *only_file_in(const char *folder) {
    assert_int_equal(test_count_entries(folder), 1);
    DIR *listing = opendir(folder);
    require(listing);
    const char *path = NULL;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            path = test_path(folder, entry->d_name);
    closedir(listing);
    return path;
}

static void the_built_in_chain_is_the_same_with_any_cache(void **state) {
    (void)state;
    char *usual = path_of_cache(NULL);
    require(usual);
    const char *cache = test_folder();
    setenv("MOVEGAS_CACHE_DIR", cache, 1);
    mg_result *results[4] = {default_transfer()};
    const char *file = only_file_in(cache);
    mg_bytes whole = test_read(file);
    results[1] = default_transfer();
    test_write(file, (mg_bytes){whole.data, whole.size / 2});
    results[2] = default_transfer();
    assert_int_equal(test_read(file).size, whole.size);
    setenv("MOVEGAS_CACHE_DIR", test_path(file, "not-a-folder"), 1);
    results[3] = default_transfer();
    setenv("MOVEGAS_CACHE_DIR", usual, 1);
    free(usual);

    assert_true(results[0]->success && results[0]->fee_statement.storage_fee_octas > 0);
    assert_int_equal(results[0]->assumption_count, 2);
    assert_contains(results[0]->assumptions[0], "gas schedule of 2026-10-07");
    assert_contains(results[0]->assumptions[1], "inferred: value traversal");
    for (size_t i = COUNT_OF(results); i-- > 0;) {
        assert_same_result(results[0], results[i]);
        assert_memory_equal(results[0]->hash, results[i]->hash, sizeof results[0]->hash);
        mg_result_free(results[i]);
    }
}

static void a_missing_framework_is_named(void **state) {
    (void)state;
    const char *usual = getenv("MOVEGAS_FRAMEWORK");
    usual = test_format("%s", usual ? usual : "");
    setenv("MOVEGAS_FRAMEWORK", test_folder(), 1);
    mg_error error;
    mg_chain *chain = mg_chain_open(NULL, NULL, &error);
    setenv("MOVEGAS_FRAMEWORK", usual, 1);
    assert_null(chain);
    assert_contains(error.message, "lacks 0x1.json");
}

static void faulty_requests_name_their_cause(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *call = test_call(ALICE, "0x1::aptos_account::transfre", NULL);
    assert_contains(test_refusal(chain, call), "transfre");
    call->function = "transfer";
    assert_contains(test_refusal(chain, call), "NUMBER_OF_ARGUMENTS_MISMATCH");
    mg_transaction_free(call);

    call = test_transfer(ALICE, "0xb0b", 5);
    mg_transaction changed = *call;
    changed.max_gas = 1;
    assert_contains(test_refusal(chain, &changed), "a maximum of 1 gas is below the 28");
    changed.max_gas = UINT64_MAX;
    assert_contains(test_refusal(chain, &changed), "above the chain's limit of 20000000");
    changed.kind = MG_PAYLOAD_EMPTY; /* the terms are checked first */
    assert_contains(test_refusal(chain, &changed), "above the chain's limit of 20000000");
    changed.max_gas = 0;
    assert_contains(test_refusal(chain, &changed), "EMPTY_PAYLOAD_PROVIDED");
    changed = *call;
    changed.gas_unit_price = 1;
    assert_contains(test_refusal(chain, &changed), "range of 100 to 10000000000");
    changed = *call;
    changed.sequence_number = 9;
    assert_contains(test_refusal(chain, &changed), "it is 9, and the sender's next is 0");
    changed = *call;
    changed.expiration = 1;
    assert_contains(test_refusal(chain, &changed), "TRANSACTION_EXPIRED");
    changed = *call;
    changed.chain_id = 1;
    assert_contains(test_refusal(chain, &changed), "BAD_CHAIN_ID");

    static const uint8_t large[70000];
    require(mg_transaction_add_bcs_argument(call, (mg_bytes){large, sizeof large}, NULL));
    assert_contains(test_refusal(chain, call), "the chain takes at most 65536");
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static void a_replay_checks_keys_and_keeps_a_faulty_call(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_chain_info info;
    require(mg_chain_describe(chain, &info, NULL));
    mg_transaction *call = test_call(ALICE, "0x1::aptos_account::transfre", NULL);
    call->max_gas = 1000;
    call->gas_unit_price = 100;
    call->expiration = UINT64_MAX;
    call->chain_id = info.chain_id;
    const mg_run_options replay = {.replay = true, .report_discard = true};
    mg_result *result = test_run_balanced(chain, call, replay, NULL);
    assert_string_equal(result->vm_status, "FUNCTION_RESOLUTION_FAILURE");
    assert_true(!result->discarded && result->gas_used > 0);
    mg_result_free(result);

    size_t size;
    uint8_t *bytes = mg_transaction_encode(call, &size, NULL);
    mg_transaction *decoded = mg_transaction_decode((mg_bytes){bytes, size}, NULL, NULL);
    require(decoded);
    result = test_run_balanced(chain, decoded, replay, NULL);
    assert_string_equal(result->vm_status, "INVALID_AUTH_KEY");
    assert_true(result->discarded && result->gas_used == 0 && result->write_count == 0);
    mg_result_free(result);

    mg_chain_set_replay_mode(chain, MG_REPLAY_AS_SIMULATED);
    result = test_run_balanced(chain, decoded, replay, NULL);
    assert_int_equal(result->status_code, MG_STATUS_INVALID_AUTH_KEY);
    mg_result_free(result);
    call->sender_scheme = MG_SIGNATURE_NONE;
    result = test_run_balanced(chain, call, replay, NULL);
    assert_int_equal(result->status_code, MG_STATUS_FUNCTION_RESOLUTION_FAILURE);
    mg_result_free(result);

    mg_chain_set_replay_mode(chain, MG_REPLAY_ANY_KEY);
    result = test_run_balanced(chain, decoded, replay, NULL);
    assert_int_equal(result->status_code, MG_STATUS_FUNCTION_RESOLUTION_FAILURE);
    mg_result_free(result);
    mg_transaction_free(decoded);
    mg_free(bytes);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

/* A transfer that 0x42::gate::FUNCTION authenticates. */
static mg_transaction *abstracted_transfer(const char *function) {
    enum {
        ED25519_AUTHENTICATOR_SIZE = 1 + 33 + 65,
        SINGLE_SENDER = 4,
        ABSTRACTED = 5
    };
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    call->sequence_number = 3;
    call->max_gas = 100000;
    call->gas_unit_price = 100;
    call->expiration = UINT64_MAX;
    call->chain_id = 255;
    size_t size;
    uint8_t *plain = mg_transaction_encode(call, &size, NULL);
    require(plain);
    buffer out = {0};
    buffer_add(&out, plain, size - ED25519_AUTHENTICATOR_SIZE);
    buffer_add(&out, (uint8_t[]){SINGLE_SENDER, ABSTRACTED}, 2);
    mg_address gate = test_address("0x42");
    bcs_write_address(&out, &gate);
    bcs_write_string(&out, "gate");
    bcs_write_string(&out, function);
    buffer_add(&out, (uint8_t[]){0, 0, 0}, 3); /* the first form, with no digest and no proof */
    mg_error error;
    mg_transaction *decoded = mg_transaction_decode(buffer_bytes(&out), NULL, &error);
    assert_ok(decoded, error);
    buffer_free(&out);
    mg_free(plain);
    mg_transaction_free(call);
    return decoded;
}

static void an_abstracted_account_pays_for_its_authentication(void **state) {
    (void)state;
    static const char *const outcomes[][2] = {
        {"open", "EXECUTED"},
        {"shut", "ABORTED"},
        {"slow", "ACCOUNT_AUTHENTICATION_GAS_LIMIT_EXCEEDED"}};
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(
        chain,
        assemble(
            "module 0x42::gate\n"
            "use struct 0x1::auth_data::AbstractionAuthData has copy, drop\n"
            "public fun open(s: signer, d: AbstractionAuthData): signer { move_loc s; ret }\n"
            "public fun shut(s: signer, d: AbstractionAuthData): signer { ld_u64 1; abort }\n"
            "public fun slow(s: signer, d: AbstractionAuthData): signer { again: branch again }"));
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        test_commit(chain, test_call(ALICE, "0x1::account_abstraction::add_authentication_function",
                                     MG_LIST("address:0x42", "string:gate",
                                             test_format("string:%s", outcomes[i][0]))));
    for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
        mg_transaction *call = abstracted_transfer(outcomes[i][0]);
        test_tally tally;
        mg_result *result = test_run_balanced(
            chain, call, (mg_run_options){.replay = true, .report_discard = true}, &tally);
        assert_string_equal(result->status, outcomes[i][1]);
        assert_int_equal(result->discarded, i > 0);
        assert_true(tally.dependencies > 0);
        mg_result_free(result);
        mg_transaction_free(call);
    }
    mg_chain_close(chain);
}

static void a_nonce_is_good_once(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    call->is_orderless = true;
    call->nonce = 77;
    mg_result_free(test_run_balanced(chain, call, (mg_run_options){.keep = true}, NULL));
    assert_contains(test_refusal(chain, call), "NONCE_ALREADY_USED");
    call->nonce++;
    test_commit(chain, call);
    uint64_t number;
    mg_address alice = test_address(ALICE);
    require(mg_chain_sequence_number(chain, &alice, &number, NULL));
    assert_int_equal(number, 0);
    assert_int_equal(test_balance(chain, "0xb0b"), 10);
    mg_chain_close(chain);
}

static void a_fee_payer_may_be_left_open(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_fund(chain, "0xa22", 5);
    mg_transaction *call = test_transfer("0xa22", "0xb0b", 5);
    call->has_fee_payer = true;
    mg_result *result = test_run_balanced(chain, call, dry, NULL);
    assert_true(result->success && result->gas_used > 0);
    assert_contains(test_assumptions(result), "nobody pays");
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static void views_and_resources_come_as_json(void **state) {
    (void)state;
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *call = test_call(ALICE, "0x1::coin::balance", MG_LIST("address:" ALICE));
    require(mg_transaction_add_type_argument(call, "0x1::aptos_coin::AptosCoin", NULL, NULL));
    test_tally tally;
    mg_hooks hooks = test_tally_hooks(&tally);
    require(mg_chain_attach(chain, &hooks, NULL));
    mg_result *result = mg_chain_view(chain, call, &error);
    mg_chain_detach(chain, &tally);
    assert_ok(result, error);
    assert_balanced(&tally, result);
    assert_true(result->io > 0 && result->write_count == 0);
    assert_string_equal(json_of(result, &error), "[\"100000000000000\"]");
    call->function = "value";
    assert_null(mg_chain_view(chain, call, &error));
    assert_contains(error.message, "view");
    mg_transaction_free(call);

    mg_address framework = test_address("0x1");
    char *json = mg_chain_resource_json(chain, &framework, "0x1::chain_id::ChainId", &error);
    assert_ok(json, error);
    assert_string_equal(json, "{\"id\":255}");
    mg_free(json);
    mg_address apt = test_address("0xa");
    json = mg_chain_resource_json(chain, &apt, "0x1::fungible_asset::Metadata", &error);
    assert_ok(json, error);
    assert_contains(json, "\"name\":\"Aptos Coin\"");
    mg_free(json);
    mg_bytes value;
    assert_false(mg_chain_resource(chain, &apt, "0x1::chain_id::ChainId", &value, &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
    mg_chain_close(chain);
}

static void every_kind_of_value_has_a_json_form(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain,
                 assemble("module 0x42::kinds\n"
                          "const BYTES: vector<u8> = x\"00ff\"\n"
                          "const LIST: vector<u16> = [1, 2]\n"
                          "enum Shape has drop { Dot, Line { size: u64 } }\n"
                          "fun all(): (bool, i8, i64, u256, vector<u8>, vector<u16>, Shape) {"
                          "  ld_true; ld_i8 -128; ld_i64 -5; ld_u256 0x10000000000000000\n"
                          "  ld_const BYTES; ld_const LIST; ld_u64 3; pack_variant Shape.Line"
                          "  ret }"));
    assert_string_equal(call_json(chain, "0x42::kinds::all", NULL),
                        "[true,-128,\"-5\",\"18446744073709551616\",\"0x00ff\",[1,2],"
                        "{\"__variant__\":\"Line\",\"size\":\"3\"}]");
    mg_chain_close(chain);
}

static void the_clock_moves_only_when_asked(void **state) {
    (void)state;
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_chain_info info;
    require(mg_chain_describe(chain, &info, NULL));
    test_commit(chain, test_transfer(ALICE, "0xb0b", 5));
    assert_ok(mg_chain_advance_time(chain, 1500, &error), error);
    assert_string_equal(call_json(chain, "0x1::timestamp::now_microseconds", NULL),
                        test_format("[\"%" PRIu64 "\"]", info.time_microseconds + 1500));
    assert_false(mg_chain_advance_time(chain, UINT64_MAX, &error));
    mg_chain_close(chain);
}

static void loaded_code_follows_the_state(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, answer_module(1));
    mg_snapshot first;
    require(mg_chain_snapshot(chain, &first, NULL));
    assert_string_equal(call_json(chain, "0x42::oracle::answer", NULL), "[\"1\"]");
    test_install(chain, answer_module(2));
    assert_string_equal(call_json(chain, "0x42::oracle::answer", NULL), "[\"2\"]");
    require(mg_chain_rollback(chain, first, NULL));
    assert_string_equal(call_json(chain, "0x42::oracle::answer", NULL), "[\"1\"]");

    mg_chain *other = test_chain(NULL, NULL);
    test_install(other, answer_module(3));
    require(mg_chain_set_state(chain, mg_chain_state(other), NULL));
    assert_string_equal(call_json(chain, "0x42::oracle::answer", NULL), "[\"3\"]");
    mg_chain_close(chain);
    mg_chain_close(other);
}

static void a_publish_that_is_not_kept_leaves_no_code(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_error error;
    mg_package *package = mg_package_open(test_source_path("examples/move/hello"), &error);
    assert_ok(package, error);
    mg_transaction *publish = mg_package_publish(package, NULL, &error);
    assert_ok(publish, error);
    mg_transaction *call = test_call(ALICE, ALICE "::greeting::set", MG_LIST("string:hi"));
    mg_result *result = test_run_balanced(chain, publish, dry, NULL);
    assert_true(result->success);
    assert_contains(test_refusal(chain, call), "LINKER_ERROR");
    test_commit(chain, publish);
    test_commit(chain, call);
    mg_result_free(result);
    mg_package_free(package);
    mg_chain_close(chain);
}

static void options_reach_move_code_and_are_named(void **state) {
    (void)state;
    const uint32_t off[] = {95};
    const uint32_t on[] = {900};
    mg_bytes local = answer_module(7);
    mg_chain *chain = test_chain(NULL, &(mg_chain_options){.enable_features = on,
                                                           .enable_feature_count = 1,
                                                           .disable_features = off,
                                                           .disable_feature_count = 1,
                                                           .modules = &local,
                                                           .module_count = 1});
    test_install(chain, answer_module(1));
    assert_string_equal(call_json(chain, "0x42::oracle::answer", NULL), "[\"7\"]");
    assert_string_equal(call_json(chain, "0x1::features::is_enabled", MG_LIST("u64:95")),
                        "[false]");
    assert_string_equal(call_json(chain, "0x1::features::is_enabled", MG_LIST("u64:900")),
                        "[true]");
    mg_transaction *call = test_transfer(ALICE, "0xb0b", 5);
    mg_result *result = test_run_balanced(chain, call, dry, NULL);
    const char *assumptions = test_assumptions(result);
    assert_contains(assumptions, "turned off: 95");
    assert_contains(assumptions, "only Move code heeds: 900");
    assert_contains(assumptions, "takes the place of 0x0000");
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static void a_committed_change_of_flags_takes_effect(void **state) {
    (void)state;
    mg_error error;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_transaction *call = test_call(ALICE, "0x1::features::change_feature_flags_internal",
                                     MG_LIST("address:0x1", "u64:[]", "u64:[94]"));
    assert_string_equal(
        json_of(mg_chain_call(chain, call, &(mg_run_options){.keep = true}, &error), &error), "[]");
    mg_transaction_free(call);
    call = test_transfer(ALICE, "0xb0b", 5);
    call->is_orderless = true;
    assert_contains(test_refusal(chain, call), "takes no orderless transactions");
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static uint64_t roll(uint64_t seed) {
    mg_chain *chain = test_chain(NULL, &(mg_chain_options){.seed = seed});
    /* The metadata marks `roll` with #[randomness]. */
    test_install(chain, assemble("module 0x42::dice\n"
                                 "metadata \"aptos::metadata_v1\" x\"00000104726f6c6c010500\"\n"
                                 "use fun 0x1::randomness::u64_integer(): u64\n"
                                 "entry fun roll() { call u64_integer; abort }"));
    mg_transaction *call = test_call(ALICE, "0x42::dice::roll", NULL);
    mg_result *result = test_run_balanced(chain, call, dry, NULL);
    assert_contains(result->failed_module, "42::dice");
    assert_contains(test_assumptions(result), test_format("the seed %" PRIu64, seed));
    uint64_t rolled = result->abort_code;
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return rolled;
}

static void randomness_follows_the_seed(void **state) {
    (void)state;
    assert_int_equal(roll(1), roll(1));
    assert_int_not_equal(roll(1), roll(2));
}

/* The ExecutionError that a multisig account records when 0x42::m::FUNCTION fails. */
static const char *recorded_failure(mg_chain *chain, const char *account, const char *function) {
    test_commit(chain, test_call(ALICE, "0x1::multisig_account::create_transaction",
                                 MG_LIST(test_format("address:%s", account),
                                         test_format("hex:0x00%064x016d01%02x0000", 0x42,
                                                     (unsigned)function[0]))));
    mg_transaction call = {.sender = test_address(ALICE),
                           .kind = MG_PAYLOAD_EMPTY,
                           .is_multisig = true,
                           .multisig_address = test_address(account)};
    mg_result *result = test_run_balanced(chain, &call, (mg_run_options){.keep = true}, NULL);
    require(result->success && result->event_count > 0);
    assert_contains(result->events[0].type, "TransactionExecutionFailed");
    bcs_reader in = bcs_open(result->events[0].data);
    in.offset = 2 * MG_ADDRESS_SIZE + sizeof(uint64_t); /* account, executor, sequence number */
    bcs_read_bytes(&in);                                /* the payload */
    bcs_read_u64(&in);                                  /* approvals */
    mg_bytes place = bcs_read_bytes(&in);
    mg_bytes kind = bcs_read_bytes(&in);
    const char *text = test_format("%.*s %" PRIu64 " at \"%.*s\"", (int)kind.size, kind.data,
                                   bcs_read_u64(&in), (int)place.size, place.data);
    require(bcs_finish(&in, NULL));
    mg_result_free(result);
    return text;
}

static void a_multisig_account_records_how_its_payload_failed(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, assemble("module 0x42::other version 8 public fun run(f: ||() has drop) {"
                                 " move_loc f; call_closure <||()>; ret }"));
    test_install(chain,
                 assemble("module 0x42::m version 8 use fun 0x42::other::run(||() has drop)"
                          " fun idle() { ret }"
                          " entry fun a() { ld_u64 7; abort }"
                          " entry fun d() { ld_u8 1; ld_u8 0; div; pop; ret }"
                          " entry module_lock fun r() { pack_closure idle 0; call run; ret }"));
    const char *json = call_json(chain, "0x1::multisig_account::get_next_multisig_account_address",
                                 MG_LIST("address:" ALICE));
    const char *account = test_copy(json + 2, strlen(json) - 4);
    test_commit(chain, test_call(ALICE, "0x1::multisig_account::create",
                                 MG_LIST("u64:1", "string:[]", "hex:[]")));
    const char *place = test_format("%064x::m", 0x42);
    assert_string_equal(recorded_failure(chain, account, "a"),
                        test_format("MoveAbort 7 at \"%s\"", place));
    assert_string_equal(recorded_failure(chain, account, "d"),
                        test_format("MoveExecutionFailure 4017 at \"%s\"", place));
    assert_string_equal(recorded_failure(chain, account, "r"), "VMError 4037 at \"\"");
    assert_string_equal(recorded_failure(chain, account, "x"), "VMError 1091 at \"\"");
    mg_chain_close(chain);
}

typedef struct counted_state {
    mg_state *base;
    size_t item_reads;
} counted_state;

static bool count_item_read(void *user, mg_bytes key, mg_state_slot *slot, mg_error *error) {
    counted_state *counted = user;
    mg_slot_kind kind;
    mg_address address;
    counted->item_reads += mg_state_key_place(key, &kind, &address) && kind == MG_SLOT_TABLE_ITEM;
    return mg_state_read(counted->base, key, slot, error);
}

static size_t item_reads_of(mg_chain *base, const char *function, const char *argument) {
    mg_error error;
    counted_state counted = {mg_chain_state(base), 0};
    mg_state *state =
        mg_state_open(&(mg_state_source){.user = &counted, .read = count_item_read}, &error);
    mg_chain *chain = state ? mg_chain_open(state, NULL, &error) : NULL;
    assert_ok(chain, error);
    mg_transaction *call = test_call(ALICE, function, MG_LIST(argument));
    mg_result *result = test_run_balanced(chain, call, dry, NULL);
    assert_true(result->success);
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    mg_state_close(state);
    return counted.item_reads;
}

/* On a fullnode each would be a request. */
static void the_state_is_not_asked_for_the_items_of_a_new_table(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain,
                 assemble("module 0xa11ce::filler version 6\n"
                          "use struct 0x1::table::Table<phantom K: copy + drop, phantom V> "
                          "has store\n"
                          "use fun 0x1::table::new<K: copy + drop, V: store>(): Table<K, V>\n"
                          "use fun 0x1::table::add<K: copy + drop, V>(&mut Table<K, V>, K, V)\n"
                          "struct Items has key { table: Table<u64, u64> }\n"
                          "const HERE: address = @0xa11ce\n"
                          "entry fun put(key: u64) acquires Items {\n"
                          " ld_const HERE; mut_borrow_global Items\n"
                          " mut_borrow_field Items.table\n"
                          " move_loc key; ld_u64 1; call add<u64, u64>; ret }\n"
                          "entry fun start(owner: &signer, key: u64) acquires Items {\n"
                          " move_loc owner; call new<u64, u64>; pack Items; move_to Items\n"
                          " move_loc key; call put; ret }"));
    assert_int_equal(item_reads_of(chain, "0xa11ce::filler::start", "u64:1"), 0);
    test_commit(chain, test_call(ALICE, "0xa11ce::filler::start", MG_LIST("u64:1")));
    assert_int_equal(item_reads_of(chain, "0xa11ce::filler::put", "u64:2"), 1);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scenario_runs),
        cmocka_unit_test(the_built_in_chain_is_the_same_with_any_cache),
        cmocka_unit_test(a_missing_framework_is_named),
        cmocka_unit_test(faulty_requests_name_their_cause),
        cmocka_unit_test(a_replay_checks_keys_and_keeps_a_faulty_call),
        cmocka_unit_test(an_abstracted_account_pays_for_its_authentication),
        cmocka_unit_test(a_nonce_is_good_once),
        cmocka_unit_test(a_multisig_account_records_how_its_payload_failed),
        cmocka_unit_test(a_fee_payer_may_be_left_open),
        cmocka_unit_test(views_and_resources_come_as_json),
        cmocka_unit_test(every_kind_of_value_has_a_json_form),
        cmocka_unit_test(the_clock_moves_only_when_asked),
        cmocka_unit_test(loaded_code_follows_the_state),
        cmocka_unit_test(a_publish_that_is_not_kept_leaves_no_code),
        cmocka_unit_test(options_reach_move_code_and_are_named),
        cmocka_unit_test(a_committed_change_of_flags_takes_effect),
        cmocka_unit_test(randomness_follows_the_seed),
        cmocka_unit_test(the_state_is_not_asked_for_the_items_of_a_new_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
