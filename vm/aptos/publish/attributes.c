/* What the chain demands of the attributes of a module that is published, as its
 * verify_module_metadata_for_module_publishing. */
#include "vm/aptos/publish/bundle.h"

#include "base/hex.h"
#include "vm/aptos/publish/admission.h"
#include "vm/move/tag.h"

#define BAD_METADATA MG_STATUS_CONSTRAINT_NOT_SATISFIED
#define BAD_EVENT MG_STATUS_EVENT_METADATA_VALIDATION_ERROR

/* From where a struct may join a group. Each admits more than the one before. */
typedef enum group_scope {
    SCOPE_NONE,
    SCOPE_MODULE,
    SCOPE_ADDRESS,
    SCOPE_GLOBAL,
} group_scope;

static group_scope scope_of(const ap_attribute *group) {
    static const char *const names[] = {"", "module_", "address", "global"};
    for (unsigned scope = SCOPE_MODULE; group && group->argument && scope <= SCOPE_GLOBAL; scope++)
        if (strcmp(group->argument, names[scope]) == 0)
            return scope;
    return SCOPE_NONE;
}

static NORETURN void fail_on(mv_vm *vm, mg_status status, const ap_bundled *item, const char *owner,
                             const char *problem) {
    mv_fail_with(vm, status, "%s::%.300s %s", item->module->id.name, owner, problem);
}

ap_metadata ap_metadata_to_publish(ap_context *context, const mv_module *module) {
    ap_metadata metadata;
    if (!ap_read_metadata(module, context->pool, &metadata))
        mv_out_of_memory(context->vm);
    if (module->version == MV_OLDEST_VERSION)
        metadata.structs = metadata.functions = (ap_attributes){0};
    return metadata;
}

static void check_keys(ap_context *context, const ap_bundled *item) {
    const mv_module *module = item->module;
    unsigned runtime_keys = 0;
    unsigned compiler_keys = 0;
    for (size_t i = 0; i < module->metadata_count; i++) {
        mg_bytes key = module->metadata[i].key;
        bool is_foreign = bytes_equal(key, text_bytes(AP_METADATA_INITIA));
        if (is_foreign)
            ap_assume(context, "metadata from Initia's compiler was read as Aptos's own: the chain "
                               "would refuse it");
        if (is_foreign || bytes_equal(key, text_bytes(AP_METADATA_V0)) ||
            bytes_equal(key, text_bytes(AP_METADATA_V1)))
            runtime_keys++;
        else if (bytes_equal(key, text_bytes(AP_METADATA_COMPILER)))
            compiler_keys++;
        else
            mv_fail_with(context->vm, BAD_METADATA,
                         "%s has metadata under the unknown key \"%.*s\"", module->id.name,
                         (int)key.size, key.data);
    }
    bool is_unstable;
    if (runtime_keys > 1 || compiler_keys > 1 || (runtime_keys > 0 && !item->metadata.is_present) ||
        !ap_read_stability(module, &is_unstable))
        mv_fail_with(context->vm, BAD_METADATA, "%s has damaged or repeated metadata",
                     module->id.name);
}

/* These two return NULL if all is well. */
static const char *function_problem(const mv_module *module, const ap_attribute *attribute) {
    uint16_t index = mv_find_function(module, attribute->owner);
    if (index == MV_NONE)
        return "has an attribute, but is not a function of the module";
    const mv_function_def *function = &module->functions[index];
    if (attribute->kind == AP_ATTRIBUTE_VIEW || attribute->kind == AP_ATTRIBUTE_OLD_VIEW)
        return module->signatures[module->function_handles[function->handle].results].count > 0
                   ? NULL
                   : "is a view function, but returns nothing";
    if (attribute->kind == AP_ATTRIBUTE_RANDOMNESS)
        return function->is_entry && function->visibility != MV_PUBLIC
                   ? NULL
                   : "uses randomness, so it must be an entry function that is not public";
    return "has an attribute that no function can have";
}

static const char *struct_problem(const ap_rules *rules, const mv_module *module,
                                  const ap_attribute *attribute) {
    if (attribute->kind == AP_ATTRIBUTE_EVENT && ap_feature_on(rules, AP_FEATURE_MODULE_EVENT))
        return NULL;
    bool is_group = attribute->kind == AP_ATTRIBUTE_GROUP && scope_of(attribute) != SCOPE_NONE;
    if (!ap_feature_on(rules, AP_FEATURE_RESOURCE_GROUPS) ||
        (!is_group && attribute->group.size == 0))
        return "has an attribute that this chain does not know";
    uint16_t index = mv_find_struct(module, attribute->owner);
    if (index == MV_NONE)
        return "has an attribute, but is not a struct of the module";
    const mv_struct_def *definition = &module->structs[index];
    const mv_struct_handle *handle = &module->struct_handles[definition->handle];
    if (!is_group)
        return handle->abilities & MV_KEY ? NULL : "is in a resource group, but lacks `key`";
    return handle->abilities == 0 && handle->type_parameter_count == 0 && !definition->is_enum &&
                   definition->variants->field_count == 1
               ? NULL
               : "is a resource group, so it can have no abilities, type parameters or fields";
}

void ap_check_metadata(ap_context *context, const ap_bundled *item) {
    if (ap_feature_on(context->rules, AP_FEATURE_RESOURCE_GROUPS))
        check_keys(context, item);
    const ap_attributes *functions = &item->metadata.functions;
    const ap_attributes *structs = &item->metadata.structs;
    for (size_t i = 0; i < functions->count + structs->count; i++) {
        bool is_function = i < functions->count;
        const ap_attribute *attribute =
            is_function ? &functions->items[i] : &structs->items[i - functions->count];
        const char *problem = is_function ? function_problem(item->module, attribute)
                                          : struct_problem(context->rules, item->module, attribute);
        if (problem)
            fail_on(context->vm, BAD_METADATA, item, attribute->owner, problem);
    }
}

/* --- Resource groups --- */

static const ap_attribute *same_in(const ap_metadata *metadata, const ap_attribute *attribute) {
    return ap_find_attribute(&metadata->structs, attribute->owner, attribute->kind);
}

static bool concerns_groups(const ap_attribute *attribute) {
    return attribute->kind == AP_ATTRIBUTE_GROUP || attribute->kind == AP_ATTRIBUTE_GROUP_MEMBER;
}

static void check_group_changes(ap_context *context, const ap_bundled *item) {
    mv_vm *vm = context->vm;
    for (size_t i = 0; i < item->old_metadata.structs.count; i++) {
        const ap_attribute *old = &item->old_metadata.structs.items[i];
        const ap_attribute *now = same_in(&item->metadata, old);
        if (concerns_groups(old) &&
            (!now || !bytes_equal(now->group, old->group) || scope_of(now) < scope_of(old)))
            fail_on(vm, BAD_METADATA, item, old->owner,
                    "cannot leave its resource group, stop being one, or narrow its scope");
    }
    /* The chain looks for an old module's structs only if it has metadata. */
    bool guards_old_structs = item->old_metadata.is_present &&
                              ap_feature_on(context->rules, AP_FEATURE_SAFER_RESOURCE_GROUPS);
    for (size_t i = 0; i < item->metadata.structs.count; i++) {
        const ap_attribute *now = &item->metadata.structs.items[i];
        if (!concerns_groups(now))
            continue;
        if (same_in(&item->metadata, now) != now)
            fail_on(vm, BAD_METADATA, item, now->owner, "has a resource group attribute twice");
        if (guards_old_structs && !same_in(&item->old_metadata, now) &&
            mv_find_struct(item->old, now->owner) != MV_NONE)
            fail_on(vm, BAD_METADATA, item, now->owner,
                    "is published already, so it cannot become a resource group or join one");
    }
}

static void check_membership(const ap_bundle *bundle, const ap_bundled *item,
                             const ap_attribute *member) {
    ap_context *context = bundle->context;
    mv_vm *vm = context->vm;
    tag_struct group = tag_split_struct(member->group);
    mv_module_id home = {
        &group.address,
        mv_allocated(vm, arena_text(context->pool, group.module.data, group.module.size))};
    const char *name =
        mv_allocated(vm, arena_text(context->pool, group.name.data, group.name.size));
    const ap_bundled *bundled = ap_find_bundled(bundle, home);
    mv_binary *binary = mv_binary_named(vm, home.address, home.name);
    if (!bundled)
        mv_visit(vm, binary);
    const ap_metadata *metadata = bundled ? &bundled->metadata : ap_metadata_of(vm, binary);
    group_scope scope = scope_of(ap_find_attribute(&metadata->structs, name, AP_ATTRIBUTE_GROUP));
    group_scope needed = binary == item->binary                                  ? SCOPE_MODULE
                         : address_equal(home.address, item->module->id.address) ? SCOPE_ADDRESS
                                                                                 : SCOPE_GLOBAL;
    if (scope < needed)
        fail_on(vm, BAD_METADATA, item, member->owner,
                scope == SCOPE_NONE ? "names a resource group that is none"
                                    : "is outside the scope of its resource group");
}

void ap_check_groups(const ap_bundle *bundle) {
    for (size_t i = 0; i < bundle->count; i++)
        check_group_changes(bundle->context, &bundle->items[i]);
    for (size_t i = 0; i < bundle->count; i++) {
        const ap_bundled *item = &bundle->items[i];
        for (size_t j = 0; j < item->metadata.structs.count; j++) {
            const ap_attribute *member = &item->metadata.structs.items[j];
            if (member->group.size > 0 && !same_in(&item->old_metadata, member))
                check_membership(bundle, item, member);
        }
    }
}

/* --- Events --- */

static void check_emit(mv_vm *vm, const ap_bundled *item, const char *function,
                       const mv_instruction *instruction) {
    const mv_module *module = item->module;
    if (instruction->opcode != MG_OP_CALL_GENERIC &&
        instruction->opcode != MG_OP_PACK_CLOSURE_GENERIC)
        return;
    mv_target target = mv_target_of(module, instruction);
    if (!ap_is_event_emit(module, target.index))
        return;
    const mv_signature *types = &module->signatures[target.signature];
    if (types->count == 0 || types->tokens->kind != MV_STRUCT ||
        module->struct_handles[types->tokens->index].module != module->self)
        fail_on(vm, BAD_EVENT, item, function,
                "emits something other than a struct of its own module");
    const char *name = module->struct_handles[types->tokens->index].name;
    if (!ap_find_attribute(&item->metadata.structs, name, AP_ATTRIBUTE_EVENT))
        fail_on(vm, BAD_EVENT, item, name, "is emitted, but not marked #[event]");
}

void ap_check_events(mv_vm *vm, const ap_bundled *item, arena *pool) {
    for (size_t i = 0; i < item->metadata.structs.count; i++) {
        const ap_attribute *now = &item->metadata.structs.items[i];
        if (now->kind == AP_ATTRIBUTE_EVENT && same_in(&item->metadata, now) != now)
            fail_on(vm, BAD_EVENT, item, now->owner, "is marked #[event] twice");
    }
    bool emits = false;
    for (size_t i = 0; i < item->module->function_instance_count; i++)
        emits |= ap_is_event_emit(item->module, item->module->function_instances[i].target);
    for (size_t i = 0; emits && i < item->module->function_count; i++) {
        const mv_function_def *function = &item->module->functions[i];
        if (function->is_native)
            continue;
        const mv_instruction *code = mv_allocated(vm, mv_decode_body(item->module, i, pool));
        for (size_t at = 0; at < function->instruction_count; at++)
            check_emit(vm, item, function->name, &code[at]);
    }
    for (size_t i = 0; i < item->old_metadata.structs.count; i++) {
        const ap_attribute *old = &item->old_metadata.structs.items[i];
        if (old->kind == AP_ATTRIBUTE_EVENT && !same_in(&item->metadata, old))
            fail_on(vm, BAD_EVENT, item, old->owner, "cannot lose its #[event] attribute");
    }
}
