/* A module in the state is read and verified only as far as a run needs it, and nothing runs on a
 * part that has not been. */
#include "tests/support/assembler.h"
#include "tests/support/chain.h"
#include "vm/move/verify/module_cache.h"
#include "vm/state/key.h"

/* Unlike test_install, it takes any bytes. */
static void store(mg_chain *chain, const char *name, mg_bytes bytes) {
    mg_address address = test_address("0xa11ce");
    buffer key = {0};
    key_write_module(&key, &address, text_bytes(name));
    mg_state_write write = {.key = buffer_bytes(&key), .kind = MG_WRITE_CREATE, .value = bytes};
    mg_error error;
    assert_ok(mg_state_commit(mg_chain_state(chain),
                              &(mg_commit){.writes = &write, .write_count = 1}, &error),
              error);
    buffer_free(&key);
}

/* "OK", the chain's status, or the error. */
static const char *outcome(mg_chain *chain, const char *function) {
    mg_transaction *call = test_call(MG_BUILTIN_SENDER, test_format("0xa11ce::%s", function),
                                     (const char *const[]){NULL});
    call->max_gas = 100;
    mg_error error = {0};
    mg_result *result = mg_chain_run(chain, call, NULL, &error);
    require(result || (error.code != MG_ERROR_INTERNAL && error.message[0]));
    const char *text = test_format("%s", !result           ? error.message
                                         : result->success ? "OK"
                                                           : result->vm_status);
    mg_result_free(result);
    mg_transaction_free(call);
    return text;
}

static mg_bytes module(const char *name, const char *text) {
    return assemble(test_format("module 0xa11ce::%s version 6 %s", name, text));
}

/* A copy in which `before` has become `after`, which is as long. */
static mg_bytes patched(mg_bytes bytes, const char *before, const char *after) {
    uint8_t *copy = (uint8_t *)test_copy(bytes.data, bytes.size);
    size_t size = strlen(before);
    size_t at = 0;
    while (at + size <= bytes.size && memcmp(copy + at, before, size) != 0)
        at++;
    require(at + size <= bytes.size);
    memcpy(copy + at, after, size);
    return (mg_bytes){copy, bytes.size};
}

static void a_bad_function_is_refused_when_it_is_called(void **unused) {
    (void)unused;
    static const char *const CASES[][2] = {
        {"entry fun bad() { copy_loc 9 pop ret }",
         "function bad: an index is out of bounds at byte"},
        {"entry fun bad() { branch 300 }", "INDEX_OUT_OF_BOUNDS"},
        {"entry fun bad() { ld_u8 1 abort }", "ABORT_TYPE_MISMATCH"},
        {"entry fun bad() { let x: vector<&u8> ret }", "INVALID_SIGNATURE_TOKEN"},
        {"const C: u64 = raw x\"01\" entry fun bad() { ld_const C pop ret }",
         "MALFORMED_CONSTANT_DATA"},
        {"native fun 0x1::signer::f() entry fun bad() { call 0x1::signer::f ret }",
         "INVALID_MODULE_HANDLE"},
        {"use fun 0xa11ce::m::f() entry fun bad() { call f ret }", "UNIMPLEMENTED_HANDLE"},
        {"fun f<T: copy>() { ret } entry fun bad() { call f<signer> ret }",
         "CONSTRAINT_NOT_SATISFIED"},
        {"entry native fun bad(vector<&u8>)", "INVALID_SIGNATURE_TOKEN"},
    };
    mg_chain *chain = test_chain(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        store(chain, "m", module("m", test_format("%s entry fun good() { ret }", CASES[i][0])));
        for (int again = 0; again < 2; again++) {
            assert_string_equal(outcome(chain, "m::good"), "OK");
            assert_contains(outcome(chain, "m::bad"), "a11ce::m: ");
            assert_contains(outcome(chain, "m::bad"), CASES[i][1]);
        }
    }
    mg_chain_close(chain);
}

static void a_struct_serves_without_its_module_s_functions(void **unused) {
    (void)unused;
    mg_chain *chain = test_chain(NULL, NULL);
    store(chain, "m", module("m", "struct S has drop { a: u8 } entry fun f() { raw x\"ff\" ret }"));
    store(chain, "user",
          module("user",
                 "use struct 0xa11ce::m::S has drop entry fun f() { vec_pack <S> 0 pop ret }"));
    for (int again = 0; again < 2; again++) {
        assert_string_equal(outcome(chain, "user::f"), "OK");
        assert_contains(outcome(chain, "m::f"),
                        "a11ce::m: in the table of functions: an opcode is unknown");
    }
    store(chain, "m", module("m", "struct S has drop { a: &u8 }"));
    assert_contains(outcome(chain, "user::f"), "struct S: field a is a reference");
    mg_chain_close(chain);
}

/* Loading does not check that identifiers differ, so it must compare names by their text. */
static void a_repeated_identifier_cannot_disguise_a_declaration(void **unused) {
    (void)unused;
    static const char *const CASES[] = {
        "struct twin_a { a: u8 } struct twin_b has copy { a: u64 }",
        "struct S { twin_a: u8, twin_b: u64 }",
        "struct S { a: u8 } use struct 0xa11ce::twin_b::S has copy",
        "fun twin_a() { ret } fun twin_b() { ret } fun g() { call twin_a call twin_b ret }",
    };
    mg_chain *chain = test_chain(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *body = strstr(CASES[i], "fun g") ? "call g" : "";
        mg_bytes bytes =
            module("twin_a", test_format("%s entry fun f() { %s ret }", CASES[i], body));
        store(chain, "twin_a", bytes);
        assert_string_equal(outcome(chain, "twin_a::f"), "OK");
        store(chain, "twin_a", patched(bytes, "twin_b", "twin_a"));
        assert_contains(outcome(chain, "twin_a::f"), "DUPLICATE_ELEMENT");
    }
    mg_chain_close(chain);
}

static const char BUSY[] =
    "use fun 0x1::signer::address_of(&signer): address\n"
    "const TEXT: vector<u8> = \"text\"  const BIG: u128 = 7\n"
    "struct Pair has copy, drop, store { a: u64, b: vector<u8> }\n"
    "struct Box<T: store> has key, drop { item: T }\n"
    "fun id<T: drop>(x: T): T { move_loc x ret }\n"
    "fun second(p: &mut Pair): &mut vector<u8> { move_loc p mut_borrow_field Pair.b ret }\n"
    "entry fun f(s: &signer) acquires Box { let p: Pair let n: u64\n"
    " ld_u64 3 st_loc n ld_const BIG pop ld_u64 1 ld_const TEXT pack Pair st_loc p\n"
    " a: mut_borrow_loc p call second ld_u8 1 vec_push_back <u8>\n"
    " move_loc n ld_u64 1 sub st_loc n copy_loc n ld_u64 0 gt br_true a\n"
    " copy_loc s move_loc p call id<Pair> pack Box<Pair> move_to Box<Pair>\n"
    " move_loc s call address_of move_from Box<Pair> unpack Box<Pair> unpack Pair pop pop ret }";

/* Under a sanitizer, this also shows that what does run is safe. */
static void a_damaged_module_runs_or_is_refused_by_name(void **unused) {
    (void)unused;
    mg_chain *chain = test_chain(NULL, NULL);
    mg_bytes good = module("m", BUSY);
    store(chain, "m", good);
    assert_string_equal(outcome(chain, "m::f"), "OK");
    uint8_t *bytes = (uint8_t *)test_copy(good.data, good.size);
    test_random random = {11};
    size_t refused = 0;
    size_t passed = 0;
    for (size_t round = 0; round < 4000; round++) {
        memcpy(bytes, good.data, good.size);
        bytes[test_random_below(&random, good.size)] =
            (uint8_t)test_random_below(&random, round % 4 ? 12 : 256);
        mg_bytes damaged = {bytes, good.size};
        store(chain, "m", damaged);
        const char *text = outcome(chain, "m::f");
        passed += strcmp(text, "OK") == 0;
        if (strncmp(text, "module 0x", strlen("module 0x")) != 0 ||
            strstr(text, "holds another module"))
            continue;
        refused++;
        mv_rejection failure;
        mv_module *whole = mv_read_module(damaged, &failure);
        if (whole && mv_verify_module(whole, NULL, &failure))
            FAIL("a sound module is refused: %s", text);
        mv_module_free(whole);
    }
    assert_true(refused > 1000 && passed > 100);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_function_is_refused_when_it_is_called),
        cmocka_unit_test(a_struct_serves_without_its_module_s_functions),
        cmocka_unit_test(a_repeated_identifier_cannot_disguise_a_declaration),
        cmocka_unit_test(a_damaged_module_runs_or_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
