/* The rules of 2026 and of other chains: value traversal, the October prices, higher limits. */
#include "base/digest.h"
#include "tests/support/calls.h"
#include "vm/aptos/rules.h"

#include <movegas/bytecode.h>

#include <inttypes.h>

#define TRAVERSAL(size) (11010 + 420 * (uint64_t)(size))

static const char module[] =
    "use fun 0x1::bcs::to_bytes<T>(&T): vector<u8>\n"
    "use fun 0x1::from_bcs::to_u64(vector<u8>): u64\n"
    "use fun 0x1::string::index_of(&String, &String): u64\n"
    "use struct 0x1::string::String has copy, drop, store\n"
    "const ME: address = @0xa11ce struct R has key { n: u64 }\n"
    "entry fun idle() { ret }\n"
    "entry fun spin() { again: branch again }\n"
    "entry fun encode(b: vector<u8>) { imm_borrow_loc b; call to_bytes<vector<u8>>; pop; ret }\n"
    "entry fun decode(b: vector<u8>) { move_loc b; call to_u64; pop; ret }\n"
    "entry fun put(s: &signer) { move_loc s; ld_u64 1; pack R; move_to R; ret }\n"
    "entry fun probe() { ld_const ME; exists R; pop; ld_const ME; exists R; pop; ret }\n"
    "entry fun search(s: String) { imm_borrow_loc s; imm_borrow_loc s; call index_of; pop; ret }\n"
    "public fun mark<T>() { ret }\n"
    "entry fun copy() { let f: ||() has copy + drop\n"
    "  pack_closure mark<u8> 0; st_loc f; copy_loc f; pop; ret }";

/* Checks that the run names just this inferred rule, with this cost; none if `rule` is NULL.
 * Returns its execution gas. */
static uint64_t expect_inferred(mg_chain *chain, const char *function, const char *argument,
                                const char *rule, uint64_t cost) {
    mg_result *result = test_run_m(chain, function, argument);
    assert_true(result->success);
    assert_int_equal(result->assumption_count, rule ? 2 : 1); /* the first names the chain */
    if (rule) {
        assert_contains(result->assumptions[1], rule);
        assert_contains(result->assumptions[1],
                        test_format("(%" PRIu64 " internal gas units)", cost));
    }
    uint64_t execution = result->execution;
    mg_result_free(result);
    return execution;
}

static void inferred_charges_are_named_with_their_size(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(module, NULL);
    expect_inferred(chain, "idle", NULL, NULL, 0);
    uint64_t one = expect_inferred(chain, "encode", "hex:0x01", "traversal", TRAVERSAL(41));
    uint64_t two = expect_inferred(chain, "encode", "hex:0x0102", "traversal", TRAVERSAL(42));
    assert_int_equal(two - one, 420 + 360); /* and the price of one more byte written */
    expect_inferred(chain, "decode", "hex:0x0100000000000000", "traversal", TRAVERSAL(40));

    uint64_t absent = expect_inferred(chain, "probe", NULL, NULL, 0);
    expect_inferred(chain, "put", NULL, NULL, 0);
    uint64_t present = expect_inferred(chain, "probe", NULL, "traversal", TRAVERSAL(80));
    assert_int_equal(present - absent, TRAVERSAL(80));

    expect_inferred(chain, "search", "string:abc", "index_of", (uint64_t)3 * 360);
    /* 200 in place of 40, and 100 for one node of a type, at copy_loc's 140 for each unit. */
    expect_inferred(chain, "copy", NULL, "closure", (uint64_t)(200 - 40 + 100) * 140);
    mg_chain_close(chain);
}

static ap_rules rules_at(uint8_t chain_id, uint64_t gas_version, uint64_t seconds) {
    ap_rules rules = {
        .gas_version = gas_version, .chain_id = chain_id, .epoch_start = seconds * 1000000};
    ap_rules_resolve(&rules);
    return rules;
}

static void each_chain_has_its_own_dates(void **state) {
    (void)state;
    const uint64_t july_2025 = 1751328000;
    const uint64_t mid_august_2026 = 1786752000;
    const uint64_t october_2026 = 1790812800;
    assert_true(rules_at(AP_CHAIN_MAINNET, 52, mid_august_2026).charges_serialization);
    assert_false(rules_at(AP_CHAIN_MAINNET, 52, mid_august_2026).charges_deserialization);
    assert_true(rules_at(AP_CHAIN_TESTING, 54, october_2026).charges_deserialization);
    ap_rules old_node = rules_at(AP_CHAIN_TESTING, 43, october_2026);
    assert_false(old_node.charges_serialization || old_node.charges_deserialization ||
                 old_node.may_charge_traversal);

    static const uint8_t movement[] = {126, 250};
    for (size_t i = 0; i < COUNT_OF(movement); i++) {
        assert_false(rules_at(movement[i], 20, july_2025).charge_bytes_for_prints);
        ap_rules today = rules_at(movement[i], 36, october_2026);
        assert_true(today.charge_bytes_for_prints && today.may_charge_traversal);
        assert_false(today.charges_serialization || today.fix_table_memory_double_counting ||
                     today.size_includes_authenticator || today.rejects_unstable_modules);
    }
}

static void a_module_learns_its_own_name_from_init(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_install(chain, assemble("module 0x1::init struct Id has copy, drop { hash: u128 }\n"
                                 "native fun get_caller_address_and_module_id(): (address, Id)\n"
                                 "public fun ask(): (address, Id) {\n"
                                 "  call get_caller_address_and_module_id; ret }"));
    test_install(chain, assemble("module 0x42::m use struct 0x1::init::Id has copy, drop\n"
                                 "use fun 0x1::init::ask(): (address, Id)\n"
                                 "fun who(): (address, Id) { call ask; ret }"));
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, "0x42::m::who", NULL);
    mg_error error;
    mg_result *result = mg_chain_call(chain, call, NULL, &error);
    assert_ok(result, error);
    uint8_t digest[DIGEST_SIZE];
    digest_sha3_256(text_bytes("m"), digest);
    assert_int_equal(result->return_values[0].data[MG_ADDRESS_SIZE - 1], 0x42);
    assert_memory_equal(result->return_values[1].data, digest, 16);
    assert_contains(test_assumptions(result), "0x1::init");
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static mg_result *spin_with_limits(mg_chain *chain, uint64_t percent, uint64_t price) {
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, "0x42::m::spin", NULL);
    call->gas_unit_price = price;
    require(mg_transaction_request_limits(call, percent, percent, MG_STAKE_OWNER, NULL, NULL));
    mg_result *result =
        test_run_balanced(chain, call, (mg_run_options){.report_discard = true}, NULL);
    mg_transaction_free(call);
    return result;
}

static void higher_limits_multiply_execution_at_ten_times_the_price(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(module, NULL);
    mg_result *result = spin_with_limits(chain, 250, 0);
    assert_int_equal(result->status_code, MG_STATUS_EXECUTION_LIMIT_REACHED);
    assert_int_equal(result->fee_statement.execution_gas_units, 23001);
    assert_int_equal(result->gas_unit_price, 1000);
    assert_contains(test_assumptions(result), "granted unchecked");
    mg_result_free(result);

    static const struct {
        uint64_t percent;
        uint64_t price;
        mg_status status;
    } refused[] = {{100, 1000, MG_STATUS_INVALID_HIGH_TXN_LIMITS_MULTIPLIER},
                   {10001, 1000, MG_STATUS_INVALID_HIGH_TXN_LIMITS_MULTIPLIER},
                   {200, 999, MG_STATUS_HIGH_LIMIT_TXN_GAS_UNIT_PRICE_BELOW_MIN_BOUND}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        result = spin_with_limits(chain, refused[i].percent, refused[i].price);
        assert_true(result->discarded);
        assert_int_equal(result->status_code, refused[i].status);
        mg_result_free(result);
    }
    mg_chain_close(chain);
}

static const char *refusal_of(mg_bytes code) {
    mg_error error;
    assert_null(mg_bytecode_open_module(code, &error));
    assert_int_equal(error.code, MG_ERROR_UNSUPPORTED);
    assert_contains(error.message, "another Move chain");
    return test_format("%s", error.message);
}

static void another_chains_bytecode_is_refused_as_that(void **state) {
    (void)state;
    assert_contains(refusal_of(assemble("module 0x0::m version 6\n"
                                        "use struct 0x2::object::UID has store\n"
                                        "struct S has key { id: UID }")),
                    "Sui");
    mg_bytes plain = assemble("module 0x0::m version 7");
    uint8_t *marked = (uint8_t *)test_copy(plain.data, plain.size);
    marked[7] = 0x05;
    assert_contains(refusal_of((mg_bytes){marked, plain.size}), "Sui");

    /* Two module handles, one name, and the addresses 0x2 and 0x1 in 16 bytes each. */
    static const uint8_t starcoin[] = {0xA1, 0x1C, 0xEB, 0x0B, 6, 0,   0,        0,        3,
                                       1,    0,    4,    7,    4, 2,   8,        6,        32,
                                       0,    0,    1,    0,    1, 'm', [39] = 2, [55] = 1, 0};
    assert_contains(refusal_of((mg_bytes){starcoin, sizeof starcoin}), "16 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inferred_charges_are_named_with_their_size),
        cmocka_unit_test(each_chain_has_its_own_dates),
        cmocka_unit_test(a_module_learns_its_own_name_from_init),
        cmocka_unit_test(higher_limits_multiply_execution_at_ten_times_the_price),
        cmocka_unit_test(another_chains_bytecode_is_refused_as_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
