/* The first byte picks a type, and the rest is read as a value of it. What is accepted must be
 * written back as it came, and is then shown as JSON. */
#include "tests/fuzz/target.h"

#include "tests/support/chain.h"
#include "tests/support/machine.h"

static const char MODULE[] =
    "module 0x42::values\n"
    "struct Small has copy, drop, store { a: bool, b: u8, c: u16, d: i32, e: u64 }\n"
    "struct Wide has copy, drop, store { a: u128, b: i256, c: address, d: vector<bool> }\n"
    "struct Box<T> has copy, drop, store { item: T, more: vector<T> }\n"
    "enum Shape has copy, drop, store { Dot, Line { a: u8 }, Many { a: vector<Small>, b: Wide } }\n"
    "struct Held has copy, drop, store { f: |u8|(u8) has copy + drop + store }\n"
    "public persistent fun add(a: u8, b: u8): u8 { move_loc a; move_loc b; add; ret }\n"
    "public persistent fun pick<T: drop>(a: T, b: vector<Small>, c: u8): u8 { move_loc c; ret }\n"
    "public fun same<T: copy + drop>(a: T): T { let b: T\n"
    "  copy_loc a; st_loc b; imm_borrow_loc a; imm_borrow_loc b; eq; br_true fine\n"
    "  ld_u64 1; abort\n"
    "  fine: move_loc b; ret }\n"
    "public fun apply(h: Held): u8 { ld_u8 1; move_loc h; unpack Held\n"
    "  call_closure <|u8|(u8)>; ret }\n"
    "public fun adder(): Held { ld_u8 2; pack_closure add 0b01; pack Held; ret }\n"
    "public fun picker(): Held { ld_u8 1; pack_variant Shape.Line\n"
    "  ld_true; ld_u8 1; ld_u16 2; ld_i32 -3; ld_u64 4; pack Small; vec_pack <Small> 1\n"
    "  pack_closure pick<Shape> 0b011; pack Held; ret }\n";

#define OWN "0x42::values::"
static const char *const TYPES[] = {
    OWN "Held",
    OWN "Small",
    OWN "Wide",
    OWN "Shape",
    "vector<vector<u16>>",
    "vector<" OWN "Shape>",
    OWN "Box<" OWN "Box<i8>>",
    OWN "Box<" OWN "Held>",
    "vector<address>",
    "0x1::string::String",
    "0x1::option::Option<" OWN "Shape>",
};

mg_bytes fuzz_values_module(void) {
    return assemble(MODULE);
}

static const mg_vm_outcome *call(const char *function, const char *type, const mg_bytes *value) {
    static mg_vm *vm;
    if (!vm)
        vm = machine_new(MODULE);
    const mg_vm_outcome *outcome;
    mg_vm_request request = {.function = function,
                             .type_arguments = &type,
                             .type_argument_count = type != NULL,
                             .arguments = value,
                             .argument_count = value != NULL,
                             .gas_limit = 1000000};
    return JUDGED(outcome = mg_vm_call(vm, &request, &fuzz_error)) && outcome->success ? outcome
                                                                                       : NULL;
}

static void show_as_json(const char *type, mg_bytes value) {
    mg_transaction *same = mg_transaction_call(OWN "same", MG_LIST(type), NULL, NULL, &fuzz_error);
    assert_ok(same && mg_transaction_add_bcs_argument(same, value, &fuzz_error), fuzz_error);
    mg_result *result;
    JUDGED(result = mg_chain_call(fuzz_chain(), same, NULL, &fuzz_error));
    mg_result_free(result);
    mg_transaction_free(same);
}

/* A closure's layouts in the codes of release 0.1 come back in the chain's, and then stay so. */
static void check_recoded(const char *type, mg_bytes given, mg_bytes returned) {
    require(strstr(type, "Held") && returned.size == given.size);
    buffer copy = {0};
    buffer_add(&copy, returned.data, returned.size);
    mg_bytes recoded = buffer_bytes(&copy);
    const mg_vm_outcome *again = call(OWN "same", type, &recoded);
    require(again && bytes_equal(again->results[0], recoded));
    buffer_free(&copy);
}

void fuzz_value(mg_bytes input) {
    if (!input.size)
        return;
    const char *type = TYPES[input.data[0] % COUNT_OF(TYPES)];
    mg_bytes value = {input.data + 1, input.size - 1};
    const mg_vm_outcome *outcome = call(OWN "same", type, &value);
    if (outcome && !bytes_equal(outcome->results[0], value))
        check_recoded(type, value, outcome->results[0]);
    if (outcome && type == TYPES[0])
        call(OWN "apply", NULL, &value);
    if (outcome || strncmp(type, "0x1:", 4) == 0)
        show_as_json(type, value);
}

void seed_value(seed_sink *keep) {
    static const uint8_t zeros[81];
    static const size_t sizes[COUNT_OF(TYPES)] = {1, 16, 81, 1, 1, 1, 3, 1, 1, 1, 1};
    buffer seed = {0};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        buffer_byte(&seed, (uint8_t)i);
        buffer_add(&seed, zeros, sizes[i]);
        fuzz_keep_buffer(keep, &seed);
    }
    for (const char *const *maker = MG_LIST(OWN "adder", OWN "picker"); *maker; maker++) {
        const mg_vm_outcome *made = call(*maker, NULL, NULL);
        require(made);
        buffer_byte(&seed, 0);
        buffer_add(&seed, made->results[0].data, made->results[0].size);
        fuzz_keep_buffer(keep, &seed);
    }
}
