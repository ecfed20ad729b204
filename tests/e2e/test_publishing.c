/* The charges and checks of publishing, on assembled modules. */
#include "base/bcs.h"
#include "base/hex.h"
#include "tests/support/assembler.h"
#include "tests/support/packages.h"
#include "vm/aptos/publish/metadata.h"
#include "vm/aptos/rules.h"

#define ALICE MG_BUILTIN_SENDER
#define MODULE(name) "module " ALICE "::" name " version 7 "
#define SUCCESS "EXECUTED"

/* The transaction that publishes these modules as the package "P", which may use the framework and
 * Alice's package "Base". */
static mg_transaction *package_of(const char *name, const char *const *modules) {
    const char *folder = test_folder();
    bool uses_base = false;
    for (size_t i = 0; modules[i]; i++) {
        test_write(test_path(folder, test_format("bytecode_modules/%zu.mv", i)),
                   assemble(modules[i]));
        uses_base |= strstr(modules[i], "// uses Base") != NULL;
    }
    test_write(test_path(folder, "bytecode_modules/dependencies/Base/b.mv"), assemble(MODULE("b")));
    test_write_text(
        test_path(folder, "BuildInfo.yaml"),
        test_format("compiled_package_info:\n  package_name: %s\ndependencies: [MoveStdlib%s]\n",
                    name, uses_base ? ", Base" : ""));
    mg_error error;
    mg_package *package = test_open_package(folder);
    mg_transaction *publish =
        mg_package_publish(package, &(mg_publish_options){.artifacts = MG_ARTIFACTS_NONE}, &error);
    assert_ok(publish, error);
    publish->sender = test_address(ALICE);
    mg_package_free(package);
    return publish;
}

/* Keeps the outcome, and returns the status and its cause. */
static const char *publish(mg_chain *chain, const char *const *modules) {
    mg_error error;
    mg_transaction *transaction = package_of("P", modules);
    mg_result *result = mg_chain_run(chain, transaction, &(mg_run_options){.keep = true}, &error);
    const char *text = result ? test_format("%s: %s", result->status, result->detail)
                              : test_format("%s", error.message);
    mg_result_free(result);
    mg_transaction_free(transaction);
    return text;
}

/* The assembler's line for metadata with one attribute. */
static const char *attribute(bool is_function, const char *owner, ap_attribute_kind kind,
                             const char *argument) {
    buffer value = {0};
    buffer_add(&value, "\0", is_function ? 2 : 1);
    buffer_byte(&value, 1);
    bcs_write_string(&value, owner);
    buffer_add(&value, (uint8_t[]){1, (uint8_t)kind, argument != NULL}, 3);
    if (argument)
        bcs_write_string(&value, argument);
    buffer_add(&value, "", is_function ? 0 : 1);
    char digits[512];
    const char *line = test_format(" metadata \"" AP_METADATA_V1 "\" x\"%s\" ",
                                   hex_format(buffer_bytes(&value), digits));
    buffer_free(&value);
    return line;
}

static const char *publish_with(mg_chain *chain, const char *body, const char *metadata) {
    return publish(chain, MG_LIST(test_format(MODULE("m") "%s %s", metadata, body)));
}

static void note_dependency(void *user, mg_site site, const mg_address *address, const char *module,
                            uint64_t size, uint64_t cost) {
    (void)site, (void)address, (void)cost;
    buffer_format(user, "%s:%llu ", module, (unsigned long long)size);
}

/* The modules that an upgrade of `top` pays for, where top imports b, and b imports a. */
static void check_charges(const mg_chain_options *options, bool is_lazy) {
    const char *a = MODULE("a") "public fun f() { ret }";
    const char *b = MODULE("b") "use fun " ALICE "::a::f() public fun g() { call f; ret }";
    const char *old = MODULE("top");
    const char *next =
        MODULE("top") "use fun " ALICE "::b::g() fun h() { call g; ret } // uses Base";
    mg_chain *chain = test_chain(NULL, options);
    test_commit(chain, package_of("Base", MG_LIST(a, b)));
    test_commit(chain, package_of("P", MG_LIST(old)));
    buffer charged = {0};
    require(
        mg_chain_attach(chain, &(mg_hooks){.user = &charged, .dependency = note_dependency}, NULL));
    test_commit(chain, package_of("P", MG_LIST(next)));
    assert_string_equal(buffer_string(&charged),
                        test_format("top:%zu top:%zu b:%zu %s", assemble(old).size,
                                    assemble(next).size, assemble(b).size,
                                    is_lazy ? "" : test_format("a:%zu ", assemble(a).size)));
    buffer_free(&charged);
    mg_chain_close(chain);
}

static void old_code_new_code_and_imports_are_paid_for(void **state) {
    (void)state;
    const uint32_t lazy = AP_FEATURE_LAZY_LOADING;
    check_charges(&(mg_chain_options){.enable_features = &lazy, .enable_feature_count = 1}, true);
    check_charges(&(mg_chain_options){.disable_features = &lazy, .disable_feature_count = 1},
                  false);
}

static void bad_modules_are_refused_and_leave_nothing(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"module 0xb0b::m version 7", "MODULE_ADDRESS_DOES_NOT_MATCH_SENDER"},
        {"module " ALICE "::m version 10", "has bytecode version 10"},
        {MODULE("m") "native fun f()", "USER_DEFINED_NATIVE_NOT_ALLOWED"},
        {MODULE("m") "fun f(): u8 { ld_true; ret }", "RET_TYPE_MISMATCH_ERROR"},
        {MODULE("m") "use fun 0x1::signer::absent()", "absent"},
        {MODULE("m") "use fun 0x3::token::f()", "in neither this package nor"},
        {MODULE("m") "friend " ALICE "::absent", "absent"},
        {MODULE("m") "metadata \"other\" x\"00\"", "unknown key \"other\""},
        {MODULE("m") "metadata \"" AP_METADATA_V1 "\" x\"00\"", "damaged or repeated metadata"},
        {MODULE("m") "public fun init_module(s: &signer) { ret }", "INVALID_INIT_MODULE"},
        {MODULE("m") "fun init_module() { ret }", "INVALID_INIT_MODULE"},
        {MODULE("m") "fun init_module(s: signer) { ld_u64 7; abort }", "ABORTED"},
    };
    const uint32_t newest = AP_FEATURE_BYTECODE_V10;
    mg_chain *chain = test_chain(
        NULL, &(mg_chain_options){.disable_features = &newest, .disable_feature_count = 1});
    mg_transaction *call = test_call(ALICE, ALICE "::m::f", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(publish(chain, MG_LIST(cases[i][0])), cases[i][1]);
        assert_contains(test_refusal(chain, call), "there is no module");
    }
    mg_transaction_free(call);
    mg_chain_close(chain);
}

static void an_incompatible_upgrade_leaves_the_old_code(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    assert_contains(publish_with(chain, "struct S { x: u8 } public entry fun f() { ret }", ""),
                    SUCCESS);
    assert_contains(publish_with(chain, "struct S { x: u16 } public entry fun f() { ret }", ""),
                    "BACKWARD_INCOMPATIBLE");
    assert_contains(publish_with(chain, "struct S { x: u8 } public entry fun f(n: u8) { ret }", ""),
                    "BACKWARD_INCOMPATIBLE");
    test_commit(chain, test_call(ALICE, ALICE "::m::f", NULL));
    /* An upgrade runs no init_module. */
    assert_contains(publish_with(chain,
                                 "struct S { x: u8 } public entry fun f() { ret } fun "
                                 "init_module(s: &signer) { ld_u64 7; abort }",
                                 ""),
                    SUCCESS);
    mg_chain_close(chain);
}

static void function_attributes_must_fit(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    const char *body = "public entry fun f() { ret }";
    assert_contains(publish_with(chain, body, attribute(true, "f", AP_ATTRIBUTE_VIEW, NULL)),
                    "returns nothing");
    assert_contains(publish_with(chain, body, attribute(true, "g", AP_ATTRIBUTE_VIEW, NULL)),
                    "not a function");
    assert_contains(publish_with(chain, body, attribute(true, "f", AP_ATTRIBUTE_RANDOMNESS, NULL)),
                    "not public");
    mg_chain_close(chain);
}

static void events_must_be_marked_and_stay_so(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    const char *silent = "struct E has drop, store { x: u8 }";
    const char *body = test_format("%s use fun 0x1::event::emit<T: drop + store>(T) fun f() { "
                                   "ld_u8 1; pack E; call emit<E>; ret }",
                                   silent);
    assert_contains(publish_with(chain, body, ""), "m::E is emitted, but not marked");
    assert_contains(publish_with(chain, body, attribute(false, "E", AP_ATTRIBUTE_EVENT, NULL)),
                    SUCCESS);
    assert_contains(publish_with(chain, silent, ""), "cannot lose its #[event]");
    mg_chain_close(chain);
}

static const char *member_of(const char *group) {
    return attribute(false, "S", AP_ATTRIBUTE_GROUP_MEMBER, group);
}

static void resource_groups_keep_their_members(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_commit(chain,
                package_of("Base", MG_LIST(test_format(
                                       MODULE("b") "struct G { x: bool } %s",
                                       attribute(false, "G", AP_ATTRIBUTE_GROUP, "module_")))));
    const char *body = "struct S has key { x: u8 }";
    assert_contains(publish_with(chain, body, member_of(ALICE "::b::G")), "outside the scope");
    assert_contains(publish_with(chain, body, member_of("0x1::object::ObjectCore")),
                    "group that is none");
    assert_contains(
        publish_with(chain, "struct S { x: u8 }", member_of("0x1::object::ObjectGroup")),
        "lacks `key`");
    assert_contains(publish_with(chain, body, member_of("0x1::object::ObjectGroup")), SUCCESS);
    assert_contains(publish_with(chain, body, ""), "cannot leave its resource group");
    mg_chain_close(chain);
}

/* Publishes one module on that month's devnet. */
static const char *publish_in(const char *month, const char *body) {
    mg_chain *chain = test_chain(test_format("devnet-%s.blob", month), NULL);
    test_fund(chain, ALICE, 10 * TEST_APT);
    const char *outcome =
        publish(chain, MG_LIST(test_format("module " ALICE "::m version 6 %s", body)));
    mg_chain_close(chain);
    return outcome;
}

static void natives_could_once_be_published(void **state) {
    (void)state;
    assert_contains(publish_in("2024-03", "native fun f()"), SUCCESS);
    assert_contains(publish_in("2024-09", "native fun f()"), "USER_DEFINED_NATIVE_NOT_ALLOWED");
}

static void a_bad_init_module_has_had_three_statuses(void **state) {
    (void)state;
    const char *body = "public fun init_module(s: &signer) { ret }";
    assert_contains(publish_in("2024-09", body), "CONSTRAINT_NOT_SATISFIED");
    assert_contains(publish_in("2025-02", body), "VERIFICATION_ERROR");
    assert_contains(publish_in("2025-10", body), "INVALID_INIT_MODULE");
}

static void a_request_from_init_module_was_once_ignored(void **state) {
    (void)state;
    /* The package "Q", which has no modules. */
    const char *body = "use fun 0x1::code::publish_package_txn(&signer, vector<u8>, "
                       "vector<vector<u8>>)\n"
                       "const Q: vector<u8> = x\"01510100000000000000000000000000\"\n"
                       "fun init_module(s: &signer) { move_loc s; ld_const Q\n"
                       " vec_pack <vector<u8>> 0; call publish_package_txn; ret }";
    assert_contains(publish_in("2024-09", body), SUCCESS);
    assert_contains(publish_in("2025-10", body), "ABORTED");
}

/* The epilogue asks a signer for its address, which this upgrade breaks. */
static void the_epilogue_runs_the_framework_from_before_an_upgrade(void **state) {
    (void)state;
    mg_chain *chain = test_chain(NULL, NULL);
    test_fund(chain, "0x1", 10 * TEST_APT);
    mg_transaction *upgrade = package_of(
        "P", MG_LIST("module 0x1::signer version 8\n"
                     "public persistent fun borrow_address(&signer): &address { ld_u64 7; abort }\n"
                     "public persistent fun address_of(&signer): address { ld_u64 7; abort }"));
    upgrade->sender = test_address("0x1");
    test_commit(chain, upgrade);
    mg_transaction *next = test_transfer(ALICE, "0xb0b", 1);
    assert_contains(test_refusal(chain, next), "Move abort in 0x1::signer: 0x7");
    mg_transaction_free(next);
    mg_chain_close(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(old_code_new_code_and_imports_are_paid_for),
        cmocka_unit_test(bad_modules_are_refused_and_leave_nothing),
        cmocka_unit_test(an_incompatible_upgrade_leaves_the_old_code),
        cmocka_unit_test(function_attributes_must_fit),
        cmocka_unit_test(events_must_be_marked_and_stay_so),
        cmocka_unit_test(resource_groups_keep_their_members),
        cmocka_unit_test(natives_could_once_be_published),
        cmocka_unit_test(a_bad_init_module_has_had_three_statuses),
        cmocka_unit_test(a_request_from_init_module_was_once_ignored),
        cmocka_unit_test(the_epilogue_runs_the_framework_from_before_an_upgrade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
