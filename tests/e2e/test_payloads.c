/* How the chain matches a payload to a function: signatures, constructors and scripts. */
#include "tests/support/assembler.h"
#include "tests/support/packages.h"
#include "vm/aptos/rules.h"

#define ALICE MG_BUILTIN_SENDER

static const char module_text[] =
    "module 0x42::m version 7 "
    "use struct 0x1::string::String has copy, drop, store "
    "use struct 0x1::option::Option<T> has copy, drop, store "
    "use struct 0x1::fixed_point32::FixedPoint32 has copy, drop, store "
    "struct Private has copy, drop { x: u8 } "
    "public entry fun plain(s: &signer, n: u64, b: vector<bool>) { ret } "
    "public entry fun text(s: vector<String>) { ret } "
    "public entry fun options(s: vector<Option<u8>>) { ret } "
    "public entry fun fixed(s: FixedPoint32) { ret } "
    "public entry fun generic<T: drop>(s: T) { ret } "
    "public entry fun late_signer(n: u64, s: &signer) { ret } "
    "public entry fun returns(): u8 { ld_u8 1; ret } "
    "public fun inner() { ret }";

static mg_chain *chain_of(void **state) {
    if (!*state) {
        *state = test_chain(NULL, NULL);
        test_install(*state, assemble(module_text));
    }
    return *state;
}

static int close_chain(void **state) {
    mg_chain_close(*state);
    return 0;
}

/* The status, or the message with which it is refused. Frees the transaction. */
static const char *outcome(mg_chain *chain, mg_transaction *transaction) {
    mg_error error;
    require(transaction);
    transaction->sender = test_address(ALICE);
    mg_result *result = mg_chain_run(chain, transaction, NULL, &error);
    const char *text = result ? test_format("%s %s", result->vm_status, result->detail)
                              : test_format("%s", error.message);
    mg_result_free(result);
    mg_transaction_free(transaction);
    return text;
}

static const char *call(void **state, const char *function, const char *type,
                        const char *const *arguments) {
    return outcome(chain_of(state), mg_transaction_call(test_format("0x42::%s", function),
                                                        MG_LIST(type), arguments, NULL, NULL));
}

static void mistakes_are_named(void **state) {
    assert_contains(call(state, "x::f", NULL, NULL), "there is no module 0x0000");
    assert_contains(call(state, "m::plane", NULL, NULL),
                    "no function \"plane\"; its entry functions: plain, text");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("u64:1")),
                    "takes 2 arguments (u64, vector<bool>), but 1 was given");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("address:1", "u64:1", "bool:[]")),
                    "signers are not given");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("u8:1", "bool:[]")),
                    "argument 1 must be of type u64, but u8 was given");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("u64:1", "raw:0102")),
                    "argument 2 must be of type vector<bool>");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("u64:1", "raw:0000")),
                    "argument 2 must be");
    assert_contains(call(state, "m::plain", NULL, MG_LIST("u64:1", "raw:ffffffffffffffff7f")),
                    "argument 2 must be");
    assert_contains(call(state, "m::generic", NULL, MG_LIST("u8:1")),
                    "takes 1 type argument, but 0 were given");
    assert_contains(call(state, "m::generic", "0x42::m::Absent", MG_LIST("u8:1")), "Absent");
    assert_contains(call(state, "m::generic", "0x42::m::Private", MG_LIST("u8:1")),
                    "which a transaction cannot pass");
    assert_contains(call(state, "m::late_signer", NULL, MG_LIST("u64:1")), "has type &signer");
    assert_contains(call(state, "m::returns", NULL, NULL), "returns a value");
    assert_contains(call(state, "m::inner", NULL, NULL), "is not an entry function");
}

static uint64_t execution_of(void **state, const char *function, const char *argument) {
    mg_transaction *transaction =
        test_call(ALICE, test_format("0x42::m::%s", function), MG_LIST(argument));
    mg_result *result = test_run_balanced(chain_of(state), transaction, (mg_run_options){0}, NULL);
    assert_string_equal(result->vm_status, "Executed successfully");
    uint64_t execution = result->execution;
    mg_result_free(result);
    mg_transaction_free(transaction);
    return execution;
}

static void strings_are_free_and_constructors_are_paid(void **state) {
    assert_int_equal(execution_of(state, "text", "string:[\"a\",\"b\"]"),
                     execution_of(state, "text", "string:[]"));
    uint64_t none = execution_of(state, "options", "u8:[]");
    uint64_t one = execution_of(state, "options", "u8:[[1]]");
    assert_true(one > none);
    assert_int_equal(execution_of(state, "options", "u8:[[1],[2],[3]]") - none, 3 * (one - none));
    execution_of(state, "fixed", "u64:5");
}

static void constructors_fail_as_on_the_chain(void **state) {
    assert_contains(call(state, "m::text", NULL, MG_LIST("hex:[\"ff\"]")),
                    "Move abort in 0x1::string: EINVALID_UTF8(0x1)");
    assert_contains(call(state, "m::options", NULL, MG_LIST("u8:[[1,2]]")),
                    "0x1::option: EOPTION_VEC_TOO_LONG");
    execution_of(state, "options", "u8:[[],[],[],[],[],[],[],[],[],[]]");
    assert_contains(
        call(state, "m::options", NULL, MG_LIST("u8:[[],[],[],[],[],[],[],[],[],[],[]]")),
        "more objects, options and structs");
}

static const char public_types_text[] =
    "module 0x42::p use struct 0x1::string::String has copy, drop, store "
    "struct Pair<T> has copy, drop { left: T, name: String } "
    "enum Shape has copy, drop { Dot, Line { ends: Pair<u8> } } "
    "public fun pack$Pair<T>(left: T, name: String): Pair<T> packs { move_loc left; move_loc name; "
    "pack Pair<T>; ret } "
    "public fun pack$Shape$Dot(): Shape packs_variant 0 { pack_variant Shape.Dot; ret } "
    "public fun pack$Shape$Line(ends: Pair<u8>): Shape packs_variant 1 { move_loc ends; "
    "pack_variant Shape.Line; ret } "
    "entry fun many(shapes: vector<Shape>) { ret } "
    "entry fun abort_with_left(shape: Shape) { imm_borrow_loc shape; imm_borrow_variant_field "
    "Shape.Line.ends; "
    "imm_borrow_field Pair<u8>.left; read_ref; cast_u64; abort }";

static const char *dots(int count) {
    return test_format("raw:%02x%0*d", count, 2 * count, 0);
}

static void public_structs_are_made_by_their_pack_functions(void **state) {
    const uint32_t flag = AP_FEATURE_STRUCT_ARGUMENTS;
    const char *line = "0x42::p::Shape:{\"Line\": {\"ends\": {\"left\": 77, \"name\": \"n\"}}}";
    *state =
        test_chain(NULL, &(mg_chain_options){.enable_features = &flag, .enable_feature_count = 1});
    test_install(*state, assemble(public_types_text));
    assert_contains(call(state, "p::abort_with_left", NULL, MG_LIST(line)), "0x4d");
    assert_contains(call(state, "p::abort_with_left", NULL, MG_LIST("raw:02")),
                    "argument 1 must be");
    assert_contains(call(state, "p::many", NULL, MG_LIST(dots(32))), "Executed successfully");
    assert_contains(call(state, "p::many", NULL, MG_LIST(dots(33))), "more objects");

    mg_chain_close(*state);
    *state = test_chain(NULL,
                        &(mg_chain_options){.disable_features = &flag, .disable_feature_count = 1});
    test_install(*state, assemble(public_types_text));
    assert_contains(call(state, "p::abort_with_left", NULL, MG_LIST(line)), "cannot pass");
}

static const char *script(void **state, const char *text, const char *argument) {
    return outcome(chain_of(state),
                   mg_transaction_script(assemble(text), NULL, MG_LIST(argument), NULL, NULL));
}

static void scripts_are_checked_before_they_run(void **state) {
    assert_contains(script(state, "script version 7 fun main(n: vector<u64>) { ret }", "u64:[1]"),
                    "Executed successfully");
    assert_contains(
        script(state, "script version 7 use fun 0x42::m::absent() fun main() { ret }", NULL),
        "absent");
    assert_contains(
        script(state,
               "script version 7 use fun 0x1::event::emit<T: drop + store>(T) fun main() { ret }",
               NULL),
        "cannot emit events");
}

static void only_view_functions_are_viewed(void **state) {
    mg_error error;
    mg_transaction *view = test_call(ALICE, "0x42::m::returns", NULL);
    assert_null(mg_chain_view(chain_of(state), view, &error));
    assert_contains(error.message, "is not marked #[view]");
    mg_transaction_free(view);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(mistakes_are_named, close_chain),
        cmocka_unit_test_teardown(strings_are_free_and_constructors_are_paid, close_chain),
        cmocka_unit_test_teardown(constructors_fail_as_on_the_chain, close_chain),
        cmocka_unit_test_teardown(public_structs_are_made_by_their_pack_functions, close_chain),
        cmocka_unit_test_teardown(scripts_are_checked_before_they_run, close_chain),
        cmocka_unit_test_teardown(only_view_functions_are_viewed, close_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
