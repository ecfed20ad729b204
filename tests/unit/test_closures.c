/* Function values in storage, and how deeply values may nest. Each limit was measured in Aptos's
 * VM. */
#include "base/hex.h"
#include "tests/support/calls.h"

#define THUNK "||() has copy + drop + store"
#define ON_TOWER(name, code)                                                                       \
    "entry fun " name "(n: u64) { let f: " THUNK " move_loc n; call tower; st_loc f " code         \
    "; pop; ret }\n"

/* clang-format off */
static const char closures[] =
    "use fun 0x1::bcs::to_bytes<T>(&T): vector<u8>\n"
    "use fun 0x1::bcs::serialized_size<T>(&T): u64\n"
    "use fun 0x1::string_utils::to_string<T>(&T): String\n"
    "use struct 0x1::string::String has copy, drop, store\n"
    "struct Point has copy, drop, store { tags: vector<u8> }\n"
    "struct Kept has key { f: " THUNK " }\n"
    "public persistent fun take(Point) { ret }\n"
    "public fun sign(signer) { ret }\n"
    "public persistent fun mark<T>() { ret }\n"
    "public persistent fun hold(f: " THUNK ") { ret }\n"
    "entry fun keep(s: &signer) {\n"
    "  move_loc s; vec_pack <u8> 0; pack Point; pack_closure take 1; pack Kept; move_to Kept; ret }\n"
    "entry fun keep_marked<T>(s: &signer) {\n"
    "  move_loc s; pack_closure mark<vector<T>> 0; pack Kept; move_to Kept; ret }\n"
    "entry fun signer_code(s: signer) { let f: ||() has drop let b: vector<u8>\n"
    "  move_loc s; pack_closure sign 1; st_loc f; imm_borrow_loc f\n"
    "  call to_bytes<||() has drop>; st_loc b; imm_borrow_loc b; imm_borrow_loc b; vec_len <u8>\n"
    "  ld_u64 33; sub; vec_imm_borrow <u8>; read_ref; cast_u64; abort }\n"
    "fun tower(n: u64): (" THUNK ") { let f: " THUNK "\n"
    "  pack_closure mark<u8> 0; st_loc f\n"
    "  again: copy_loc n; ld_u64 0; eq; br_true done\n"
    "  move_loc f; pack_closure hold 1; st_loc f; move_loc n; ld_u64 1; sub; st_loc n; branch again\n"
    "  done: move_loc f; ret }\n"
    ON_TOWER("copy", "copy_loc f")
    ON_TOWER("read", "imm_borrow_loc f; read_ref")
    ON_TOWER("compare", "imm_borrow_loc f; imm_borrow_loc f; eq")
    ON_TOWER("encode", "imm_borrow_loc f; call to_bytes<" THUNK ">")
    ON_TOWER("measure", "imm_borrow_loc f; call serialized_size<" THUNK ">")
    ON_TOWER("show", "imm_borrow_loc f; call to_string<" THUNK ">");
/* clang-format on */

static void captures_are_stored_with_layout_codes(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(closures, NULL);
    assert_int_equal(test_status_of_m(chain, "keep", NULL), MG_STATUS_EXECUTED);
    mg_address sender = test_address(MG_BUILTIN_SENDER);
    mg_bytes kept;
    require(mg_chain_resource(chain, &sender, "0x42::m::Kept", &kept, NULL));
    /* A struct (6) of one field, a vector (5) of u8; and then the empty vector. */
    static const uint8_t tail[] = {6, 0, 1, 5, 1, 0};
    assert_memory_equal(kept.data + kept.size - sizeof tail, tail, sizeof tail);

    mg_result *result = test_run_m(chain, "signer_code", NULL);
    assert_int_equal(result->abort_code, 7);
    mg_result_free(result);
    mg_chain_close(chain);
}

/* The sample has a key and a value on each line: the slots that movegas 0.1 wrote on publishing
 * tests/packages/keeper and running its `keep`. */
static void closures_stored_by_release_0_1_still_run(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    const char *text = test_read_text(test_source_path("tests/formats/closures-1.txt"));
    while (*text) {
        buffer parts[2] = {0};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            size_t size = strcspn(text, " \n");
            require(hex_read(test_copy(text, size), &parts[i], NULL));
            text += size + 1;
        }
        mg_state_write write = {.key = buffer_bytes(&parts[0]),
                                .kind = MG_WRITE_CREATE,
                                .value = buffer_bytes(&parts[1])};
        require(mg_state_commit(mg_chain_state(chain),
                                &(mg_commit){.writes = &write, .write_count = 1}, NULL));
        buffer_free(&parts[0]);
        buffer_free(&parts[1]);
    }
    test_commit(chain, test_call(MG_BUILTIN_SENDER, "0xa11ce::keeper::check", NULL));
    test_commit(chain, test_call(MG_BUILTIN_SENDER, "0xa11ce::keeper::compare", NULL));
    mg_chain_close(chain);
}

static void stored_type_arguments_nest_eight_deep(void **state) {
    (void)state;
    mg_chain *chain = test_chain_with(closures, NULL);
    assert_int_equal(
        test_status_of_m(chain, test_format("keep_marked<%s>", test_nested_vector(8)), NULL),
        MG_STATUS_VALUE_SERIALIZATION_ERROR);
    assert_int_equal(
        test_status_of_m(chain, test_format("keep_marked<%s>", test_nested_vector(7)), NULL),
        MG_STATUS_EXECUTED);
    mg_chain_close(chain);
}

static void each_use_of_a_value_has_its_own_depth(void **state) {
    (void)state;
    static const struct {
        const char *function;
        unsigned deepest; /* closures around the innermost */
        mg_status past;
    } cases[] = {
        {"copy", 127, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED},
        {"read", 126, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED},
        {"compare", 125, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED},
        {"encode", 126, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED},
        {"measure", 126, MG_STATUS_ABORTED},
        {"show", 126, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED},
    };
    mg_chain *chain = test_chain_with(closures, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *function = cases[i].function;
        assert_int_equal(test_status_of_m(chain, function, test_format("u64:%u", cases[i].deepest)),
                         MG_STATUS_EXECUTED);
        assert_int_equal(
            test_status_of_m(chain, function, test_format("u64:%u", cases[i].deepest + 1)),
            cases[i].past);
    }
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captures_are_stored_with_layout_codes),
        cmocka_unit_test(closures_stored_by_release_0_1_still_run),
        cmocka_unit_test(stored_type_arguments_nest_eight_deep),
        cmocka_unit_test(each_use_of_a_value_has_its_own_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
