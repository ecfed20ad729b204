/* Every native that a real framework declares is either bound, with the types that movegas expects,
 * or refused for a stated reason. */
#include "base/hex.h"
#include "base/json.h"
#include "tests/natives/rig.h"
#include "vm/aptos/natives/registry.h"
#include "vm/state/key.h"

#include <movegas/state.h>

enum {
    MAX_MODULES = 512
};

typedef struct framework {
    mv_module *modules[MAX_MODULES];
    size_t module_count;
    size_t declared;
    const char *refused;
} framework;

static void add_module(framework *all, mg_bytes bytecode) {
    mv_rejection rejection;
    require(all->module_count < MAX_MODULES);
    rig_add_module(bytecode);
    all->modules[all->module_count++] = mv_read_module(bytecode, &rejection);
}

static bool add_slot(void *context, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    (void)error;
    if (key_is_module(key))
        add_module(context, slot->value);
    return true;
}

static const mv_type *framework_type(mv_vm *vm, const char *module, const char *name,
                                     const mv_type *argument) {
    static const mg_address address = ADDRESS_OF(1);
    return mv_struct_type(vm, mv_binary_named(vm, &address, module), name, &argument,
                          argument != NULL);
}

/* One that the framework itself could pass. */
static const mv_type *type_argument(mv_vm *vm, const char *module, size_t index, bool needs_key) {
    const mv_type *number = mv_primitive(vm, MV_U64);
    if (strcmp(module, "table") == 0 && index == 2)
        return framework_type(vm, module, "Box", number);
    if (strcmp(module, "ristretto255") == 0)
        return framework_type(vm, module, index == 0 ? "RistrettoPoint" : "Scalar", NULL);
    return needs_key ? framework_type(vm, "object", "ObjectCore", NULL) : number;
}

static void bind_one(mv_vm *vm, framework *all, const mv_module *module, uint32_t index) {
    const mv_function_handle *handle = &module->function_handles[module->functions[index].handle];
    const mv_type *types[3];
    require(handle->type_parameter_count <= COUNT_OF(types));
    for (size_t i = 0; i < handle->type_parameter_count; i++)
        types[i] = type_argument(vm, module->id.name, i, handle->constraints[i] & MV_KEY);
    mv_binary *binary = mv_binary_named(vm, module->id.address, module->id.name);
    mv_binary_load(vm, binary);
    mv_function *function = mv_function_at(vm, binary, index, types, handle->type_parameter_count);
    ap_bind_native(&rig.context, function);
    if (!function->native)
        FAIL("%s::%s is unknown", module->id.name, handle->name);
    all->declared++;
    if (!((const ap_binding *)function->native_data)->native)
        all->refused = JOIN(all->refused, module->id.name, "::", handle->name, " ");
}

static void bind_all(mv_vm *vm, void *user) {
    framework *all = user;
    for (size_t m = 0; m < all->module_count; m++)
        for (uint32_t i = 0; i < all->modules[m]->function_count; i++)
            if (all->modules[m]->functions[i].is_native)
                bind_one(vm, all, all->modules[m], i);
}

static void check_framework(framework *all, size_t declared, size_t refused) {
    static const char known[] = "native_position::native_set_position "
                                "native_position::native_delete_position randomness::is_safe_call ";
    all->refused = "";
    bool bound = mv_protect(rig_vm(), bind_all, all);
    for (size_t i = 0; i < all->module_count; i++)
        mv_module_free(all->modules[i]);
    assert_ok(bound, rig_vm()->failure.error);
    assert_int_equal(all->declared, declared);
    for (const char *name = all->refused; *name; name += strcspn(name, " ") + 1, refused--)
        assert_contains(known, test_copy(name, strcspn(name, " ") + 1));
    assert_int_equal(refused, 0);
}

static void genesis_files_declare_nothing_unknown(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t declared;
        size_t refused;
    } files[] = {
        {"devnet-2024-02.blob", 132, 0}, {"devnet-2024-03.blob", 135, 1},
        {"devnet-2024-09.blob", 153, 0}, {"devnet-2025-02.blob", 161, 0},
        {"devnet-2025-10.blob", 163, 0}, {"devnet-2026-03.blob", 166, 0},
        {"devnet-2026-04.blob", 166, 0}, {"devnet-2026-07.blob", 168, 2},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        mg_error error;
        mg_state *genesis = mg_state_open_genesis(test_corpus_path(files[i].name), &error);
        assert_ok(genesis, error);
        framework all = {0};
        rig_start(54);
        assert_ok(mg_state_each(genesis, add_slot, &all, &error), error);
        mg_state_close(genesis);
        check_framework(&all, files[i].declared, files[i].refused);
    }
}

static void the_built_in_framework_declares_nothing_unknown(void **state) {
    (void)state;
    const char *path = test_source_path(".cache/framework/0x1.json");
    if (!test_exists(path))
        test_skip("the framework is missing: run scripts/fetch-framework");
    json_t *modules = json_load_file(path, 0, NULL);
    require(modules);
    framework all = {0};
    rig_start(54);
    for (size_t i = 0; i < json_array_size(modules); i++) {
        const json_t *hex = json_object_get(json_array_get(modules, i), "bytecode");
        buffer bytecode = {0};
        mg_error error;
        assert_ok(hex_read(json_string_value(hex), &bytecode, &error), error);
        add_module(&all, buffer_bytes(&bytecode));
        buffer_free(&bytecode);
    }
    json_decref(modules);
    check_framework(&all, 165, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(genesis_files_declare_nothing_unknown),
        RIG_TEST(the_built_in_framework_declares_nothing_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
