/* One module against another: imports, cycles and upgrades. */
#include "tests/support/assembler.h"
#include "vm/move/verify/verify.h"

#include <movegas/bytecode.h>

static const char LIBRARY[] =
    "module 0x1::lib  friend 0x1::pal  struct S<T: drop, phantom P> has store { a: T }\n"
    "public native fun open<T: copy>(&S<u8, T>): u8  friend native fun inner()  native fun own()\n"
    "public module_lock native fun locked()  enum E { A { x: u8, y: u8 } }\n"
    "public fun y(&mut E): &mut u8 borrows 1 { move_loc 0 mut_borrow_variant_field E.A.y ret }";

static void checks_imports(void **state) {
    (void)state;
#define USER "module 0x1::user "
#define USE_S USER "use struct 0x1::lib::S<T: drop, P> "
    static const char *const CASES[][2] = {
        {NULL, USE_S "use fun 0x1::lib::open<T: copy + drop>(&S<u8, T>): u8"},
        {NULL, USE_S "use persistent fun 0x1::lib::open<T: copy>(&S<u8, T>): u8"},
        {NULL, "module 0x1::pal use fun 0x1::lib::inner()"},
        {NULL, USER "use struct 0x1::lib::E use fun 0x1::lib::y(&mut E): &mut u8 borrows 1"},
        {"MISSING_DEPENDENCY", USER "use fun 0x2::lib::open()"},
        {"LOOKUP_FAILED", USER "use struct 0x1::lib::Other"},
        {"LOOKUP_FAILED", USER "use fun 0x1::lib::other()"},
        {"LOOKUP_FAILED", USER "use fun 0x1::lib::inner()"},
        {"LOOKUP_FAILED", "module 0x1::pal use fun 0x1::lib::own()"},
        {"TYPE_MISMATCH", USE_S "has copy"},
        {"TYPE_MISMATCH", USER "use struct 0x1::lib::S<T, P>"},
        {"TYPE_MISMATCH", USER "use struct 0x1::lib::S<T: drop>"},
        {"TYPE_MISMATCH", USER "use struct 0x1::lib::S<phantom T: drop, P>"},
        {"TYPE_MISMATCH", USE_S "use fun 0x1::lib::open<T>(&S<u8, T>): u8"},
        {"TYPE_MISMATCH", USE_S "use fun 0x1::lib::open<T: copy>(&S<u8, T>): u16"},
        {"TYPE_MISMATCH",
         USER "native struct S<T, P> use fun 0x1::lib::open<T: copy>(&S<u8, T>): u8"},
        {"LINKER_ERROR", USER "use persistent fun 0x1::lib::locked()"},
        {"LINKER_ERROR",
         USER "use struct 0x1::lib::E use fun 0x1::lib::y(&mut E): &mut u8 borrows 0"},
    };
    mg_error error;
    mg_bytecode *library = mg_bytecode_open_module(assemble(LIBRARY), &error);
    assert_ok(library && mg_bytecode_verify(library, &error), error);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        mg_bytecode *user = mg_bytecode_open_module(assemble(CASES[i][1]), &error);
        assert_ok(user && mg_bytecode_verify(user, &error), error);
        bool ok = mg_bytecode_verify_links(user, (const mg_bytecode *[]){library}, 1, &error);
        if (ok != !CASES[i][0] || (!ok && !strstr(error.message, CASES[i][0])))
            FAIL("%s: %s", CASES[i][1], ok ? "it links" : error.message);
        mg_bytecode_close(user);
    }
    mg_bytecode_close(library);
}

static mv_module *load(const char *text) {
    mv_rejection failure;
    mv_module *module =
        (text[0] == 's' ? mv_read_script : mv_read_module)(assemble(text), &failure);
    assert_ok(module && mv_verify_module(module, NULL, &failure), failure.error);
    return module;
}

static void links_a_script_handle_by_handle(void **state) {
    (void)state;
    mv_module *library = load(LIBRARY);
    mv_module *script = load("script use struct 0x1::lib::E use fun 0x1::lib::locked()\n"
                             "use fun 0x1::lib::inner() fun main() { call locked ret }");
    mv_rejection failure;
    uint16_t definition = MV_NONE;
    assert_true(mv_check_struct_link(script, 0, library, &definition, &failure));
    assert_int_equal(definition, 1);
    assert_true(mv_check_function_link(script, 0, library, &definition, &failure));
    assert_int_equal(definition, 3);
    assert_false(mv_check_function_link(script, 1, library, &definition, &failure));
    assert_string_equal(failure.error.message, "script: it may not call lib::inner");
    mv_module_free(script);
    mv_module_free(library);
}

static bool find(void *context, mv_module_id id, const mv_module **module, mv_rejection *failure) {
    (void)failure;
    mv_module **list = context;
    while (*list && !mv_module_id_equal((*list)->id, id))
        list++;
    *module = *list;
    return true;
}

static void finds_cycles(void **state) {
    (void)state;
    mv_module *modules[] = {
        load("module 0x1::a use fun 0x1::b::f()"),
        load("module 0x1::b use fun 0x1::c::f()"),
        load("module 0x1::c use fun 0x1::d::f()"),
        load("module 0x1::d use fun 0x1::b::f()"),
        NULL,
    };
    mv_rejection failure;
    assert_true(mv_verify_acyclic(modules[0], find, modules, &failure));
    assert_false(mv_verify_acyclic(modules[1], find, modules, &failure));
    assert_int_equal(failure.status, MG_STATUS_CYCLIC_MODULE_DEPENDENCY);
    for (size_t i = 0; modules[i]; i++)
        mv_module_free(modules[i]);
}

static bool may_upgrade(const char *before, const char *after, mv_upgrade_rules rules) {
    mv_module *current = load(test_format("module 0x1::m %s", before));
    mv_module *next = load(test_format("module 0x1::m %s", after));
    mv_rejection failure;
    bool ok = mv_check_compatible(current, next, rules, &failure);
    assert_true(ok || failure.status == MG_STATUS_BACKWARD_INCOMPATIBLE_MODULE_UPDATE);
    mv_module_free(current);
    mv_module_free(next);
    return ok;
}

static void checks_upgrades(void **state) {
    (void)state;
    enum {
        ALWAYS,
        NEVER,
        LAYOUT,
        FRIENDS,
        ENTRY,
        LEGACY
    }; /* allowed, or the rule that forbids */
    static const struct {
        int verdict;
        const char *before;
        const char *after;
    } CASES[] = {
        {ALWAYS, "struct S<T: copy> { a: u8 }",
         "native struct N struct S<phantom T> has key { a: u8 }"},
        {ALWAYS, "enum E { A }", "enum E { A, B }"},
        {ALWAYS, "native fun f()", ""},
        {ALWAYS, "friend native fun f<T: copy>()", "public entry native fun f<T>()"},
        {NEVER, "struct S { a: u8 }", ""},
        {NEVER, "struct S has drop { a: u8 }", "struct S { a: u8 }"},
        {NEVER, "struct S<phantom T> { a: u8 }", "struct S<T> { a: u8 }"},
        {NEVER, "public native fun f()", "friend native fun f()"},
        {NEVER, "public native fun f(u8)", "public native fun f(u16)"},
        {NEVER, "public native fun f<T>()", "public native fun f<T: key>()"},
        {NEVER, "entry native fun f()", "public native fun f()"},
        {NEVER, "persistent native fun f()", "native fun f()"},
        {LAYOUT, "struct S { a: u8 }", "struct S { b: u8 }"},
        {LAYOUT, "struct S { a: u8 }", "struct S { a: u8, b: u8 }"},
        {LAYOUT, "struct S { a: u8 }", "enum S { A { a: u8 } }"},
        {LAYOUT, "enum E { A, B }", "enum E { B, A }"},
        {FRIENDS, "friend 0x1::n", ""},
        {FRIENDS, "friend native fun f()", "native fun f()"},
        {ENTRY, "friend entry native fun f()", ""},
        {LEGACY, "native struct S public native fun f(|S|)",
         "native struct N native struct S public native fun f(|S|)"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (int rule = NEVER; rule <= LEGACY; rule++) {
            mv_upgrade_rules rules = {rule == LAYOUT, rule == FRIENDS, rule == ENTRY,
                                      rule == LEGACY};
            int verdict = CASES[i].verdict;
            bool forbidden =
                verdict == NEVER || verdict == rule || (verdict == ENTRY && rule == FRIENDS);
            if (may_upgrade(CASES[i].before, CASES[i].after, rules) == forbidden)
                FAIL("under rule %d: from %s to %s", rule, CASES[i].before, CASES[i].after);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_imports),
        cmocka_unit_test(links_a_script_handle_by_handle),
        cmocka_unit_test(finds_cycles),
        cmocka_unit_test(checks_upgrades),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
