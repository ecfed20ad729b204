/* One module against another: what it imports, and the version that it replaces. */
#include "vm/move/verify/checker.h"

/* Whether code written against `promised` is right to use `actual`. */
static bool constraints_hold(const mv_abilities *promised, size_t promised_count,
                             const mv_abilities *actual, size_t actual_count) {
    bool ok = promised_count == actual_count;
    for (size_t i = 0; ok && i < actual_count; i++)
        ok = has_all(promised[i], actual[i]);
    return ok;
}

static bool struct_holds(const mv_struct_handle *promised, const mv_struct_handle *actual) {
    bool ok = has_all(actual->abilities, promised->abilities) &&
              constraints_hold(promised->constraints, promised->type_parameter_count,
                               actual->constraints, actual->type_parameter_count);
    for (size_t i = 0; ok && i < actual->type_parameter_count; i++)
        ok = !promised->is_phantom[i] || actual->is_phantom[i];
    return ok;
}

static bool same_signature(mv_comparison how, uint16_t first, uint16_t second) {
    const mv_signature *a = &how.first->signatures[first];
    const mv_signature *b = &how.second->signatures[second];
    return a->count == b->count && mv_same_types(how, a->tokens, b->tokens, a->count);
}

static bool function_holds(mv_comparison how, const mv_function_handle *promised,
                           const mv_function_handle *actual) {
    return constraints_hold(promised->constraints, promised->type_parameter_count,
                            actual->constraints, actual->type_parameter_count) &&
           same_signature(how, promised->parameters, actual->parameters) &&
           same_signature(how, promised->results, actual->results);
}

/* ---- Imports ---- */

static uint16_t link_struct(mv_checker *c, size_t index, const mv_module *exporter) {
    const mv_struct_handle *handle = &c->module->struct_handles[index];
    uint16_t definition = mv_find_struct(exporter, handle->name);
    if (check_that(c, definition != MV_NONE, MG_STATUS_LOOKUP_FAILED,
                   "it uses struct %s::%s, which does not exist", exporter->id.name, handle->name))
        check_rule(
            c,
            struct_holds(handle, &exporter->struct_handles[exporter->structs[definition].handle]),
            MG_STATUS_TYPE_MISMATCH, "struct %s::%s is not as it expects", exporter->id.name,
            handle->name);
    return definition;
}

/* A public function from before attributes existed counts as persistent. */
static bool attributes_hold(const mv_function_handle *promised, const mv_function_handle *actual,
                            mv_visibility visibility) {
    unsigned attributes = !actual->attributes && visibility == MV_PUBLIC ? MV_ATTRIBUTE_PERSISTENT
                                                                         : actual->attributes;
    unsigned relied_on = promised->attributes & (MV_ATTRIBUTE_PERSISTENT | MV_BORROW_ATTRIBUTES);
    return (attributes & relied_on) == relied_on &&
           (!(relied_on & MV_BORROW_ATTRIBUTES) ||
            promised->attribute_operand == actual->attribute_operand);
}

static bool may_call(mv_checker *c, const mv_module *exporter, mv_visibility visibility) {
    return exporter == c->module || visibility == MV_PUBLIC ||
           (visibility == MV_FRIEND && !c->module->is_script &&
            check_spend(c, exporter->friend_count) && mv_has_friend(exporter, c->module->id));
}

static uint16_t link_function(mv_checker *c, size_t index, const mv_module *exporter) {
    const mv_function_handle *handle = &c->module->function_handles[index];
    const char *owner = exporter->id.name;
    uint16_t definition = mv_find_function(exporter, handle->name);
    if (!check_that(c, definition != MV_NONE, MG_STATUS_LOOKUP_FAILED,
                    "it calls %s::%s, which does not exist", owner, handle->name))
        return MV_NONE;
    const mv_function_def *def = &exporter->functions[definition];
    const mv_function_handle *actual = &exporter->function_handles[def->handle];
    mv_comparison how = {.checker = c, .first = c->module, .second = exporter};
    check_rule(c, may_call(c, exporter, def->visibility), MG_STATUS_LOOKUP_FAILED,
               "it may not call %s::%s", owner, handle->name);
    check_rule(c, function_holds(how, handle, actual), MG_STATUS_TYPE_MISMATCH,
               "the signature of %s::%s is not as it expects", owner, handle->name);
    check_rule(c, attributes_hold(handle, actual, def->visibility), MG_STATUS_LINKER_ERROR,
               "%s::%s lacks an attribute that it expects", owner, handle->name);
    return definition;
}

bool mv_check_struct_link(const mv_module *importer, size_t handle, const mv_module *exporter,
                          uint16_t *definition, mv_rejection *failure) {
    mv_checker c = mv_checker_open(importer, NULL, failure);
    *definition = link_struct(&c, handle, exporter);
    return mv_checker_close(&c);
}

bool mv_check_function_link(const mv_module *importer, size_t handle, const mv_module *exporter,
                            uint16_t *definition, mv_rejection *failure) {
    mv_checker c = mv_checker_open(importer, NULL, failure);
    *definition = link_function(&c, handle, exporter);
    return mv_checker_close(&c);
}

static const mv_module *dependency(mv_checker *c, mv_resolver *resolve, void *context,
                                   mv_module_id id) {
    const mv_module *found = NULL;
    char address[MG_ADDRESS_TEXT_SIZE];
    c->failed = c->failed || !resolve(context, id, &found, c->failure);
    check_rule(c, found, MG_STATUS_MISSING_DEPENDENCY,
               "it needs module %s::%s, which does not exist",
               mg_address_format(id.address, address), id.name);
    return c->failed ? NULL : found;
}

bool mv_verify_links(const mv_module *module, mv_resolver *resolve, void *context,
                     mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, NULL, failure);
    const mv_module **exporters = check_new(&c, const mv_module *, module->module_handle_count);
    for (size_t i = 0; exporters && i < module->module_handle_count; i++)
        if (i != module->self)
            exporters[i] = dependency(&c, resolve, context, module->module_handles[i]);
    for (size_t i = 0; exporters && i < module->struct_handle_count && !c.failed; i++)
        if (module->struct_handles[i].module != module->self)
            link_struct(&c, i, exporters[module->struct_handles[i].module]);
    for (size_t i = 0; exporters && i < module->function_handle_count && !c.failed; i++)
        if (module->function_handles[i].module != module->self)
            link_function(&c, i, exporters[module->function_handles[i].module]);
    return mv_checker_close(&c);
}

static size_t position_of(mv_checker *c, const mv_module *const *modules, size_t count,
                          mv_module_id id) {
    size_t at = 0;
    while (at < count && (modules[at]->is_script || !mv_module_id_equal(modules[at]->id, id)))
        at++;
    check_spend(c, at);
    return at;
}

bool mv_verify_acyclic(const mv_module *module, mv_resolver *resolve, void *context,
                       mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, NULL, failure);
    const mv_module **seen = NULL;
    size_t count = 0;
    size_t capacity = 0;
    if (check_room(&c, seen, count, capacity) && seen)
        seen[count++] = module;
    for (size_t next = 0; next < count; next++) {
        const mv_module *user = seen[next];
        for (size_t i = 0; i < user->module_handle_count && !c.failed; i++) {
            size_t at = position_of(&c, seen, count, user->module_handles[i]);
            check_rule(&c, at > 0 || user == module, MG_STATUS_CYCLIC_MODULE_DEPENDENCY,
                       "it depends on %s, which uses it", user->id.name);
            const mv_module *found =
                at < count ? NULL : dependency(&c, resolve, context, user->module_handles[i]);
            if (found && check_room(&c, seen, count, capacity))
                seen[count++] = found;
        }
    }
    return mv_checker_close(&c);
}

/* ---- Upgrades ---- */

static const mg_status INCOMPATIBLE = MG_STATUS_BACKWARD_INCOMPATIBLE_MODULE_UPDATE;

static bool same_variant(mv_comparison how, const mv_variant *a, const mv_variant *b) {
    bool ok = a->field_count == b->field_count && (!a->name || strcmp(a->name, b->name) == 0);
    for (size_t i = 0; ok && i < a->field_count; i++)
        ok = strcmp(a->fields[i].name, b->fields[i].name) == 0 &&
             mv_same_types(how, &a->fields[i].type, &b->fields[i].type, 1);
    return ok;
}

static void keep_struct(mv_comparison how, const mv_struct_def *old, bool check_layout) {
    mv_checker *c = how.checker;
    uint16_t index = mv_find_struct(how.second, old->name);
    if (!check_that(c, index != MV_NONE, INCOMPATIBLE, "struct %s is removed", old->name))
        return;
    const mv_struct_def *def = &how.second->structs[index];
    check_rule(c,
               struct_holds(&how.first->struct_handles[old->handle],
                            &how.second->struct_handles[def->handle]),
               INCOMPATIBLE, "struct %s loses an ability, or changes its type parameters",
               old->name);
    bool ok = old->is_enum == def->is_enum && old->variant_count <= def->variant_count;
    for (size_t i = 0; ok && i < old->variant_count; i++)
        ok = same_variant(how, &old->variants[i], &def->variants[i]);
    check_rule(c, ok || !check_layout, INCOMPATIBLE, "struct %s changes its layout", old->name);
}

static void keep_function(mv_comparison how, const mv_function_def *old, mv_upgrade_rules rules) {
    mv_checker *c = how.checker;
    const mv_function_handle *promised = &how.first->function_handles[old->handle];
    bool is_persistent = promised->attributes & MV_ATTRIBUTE_PERSISTENT;
    bool is_promised = old->visibility == MV_FRIEND
                           ? rules.check_friends || (old->is_entry && rules.treat_entry_as_public)
                           : old->visibility == MV_PUBLIC || old->is_entry;
    uint16_t index = mv_find_function(how.second, old->name);
    if (!(is_promised || is_persistent) ||
        !check_that(c, index != MV_NONE, INCOMPATIBLE, "function %s is removed", old->name))
        return;
    const mv_function_def *def = &how.second->functions[index];
    const mv_function_handle *actual = &how.second->function_handles[def->handle];
    check_rule(c,
               old->visibility == MV_PRIVATE || def->visibility == MV_PUBLIC ||
                   def->visibility == old->visibility,
               INCOMPATIBLE, "function %s becomes less visible", old->name);
    check_rule(c, !old->is_entry || def->is_entry, INCOMPATIBLE,
               "function %s is no longer an entry", old->name);
    check_rule(c, !is_persistent || actual->attributes & MV_ATTRIBUTE_PERSISTENT, INCOMPATIBLE,
               "function %s is no longer persistent", old->name);
    check_rule(c, function_holds(how, promised, actual), INCOMPATIBLE,
               "function %s changes its signature", old->name);
}

bool mv_check_compatible(const mv_module *current, const mv_module *next, mv_upgrade_rules rules,
                         mv_rejection *failure) {
    mv_checker c = mv_checker_open(current, NULL, failure);
    mv_comparison how = {&c, current, next, .functions_by_index = rules.legacy_function_types};
    check_rule(&c, mv_module_id_equal(current->id, next->id), INCOMPATIBLE,
               "its name or address changes");
    for (size_t i = 0; i < current->struct_count; i++)
        keep_struct(how, &current->structs[i], rules.check_layout);
    for (size_t i = 0; i < current->function_count; i++)
        keep_function(how, &current->functions[i], rules);
    for (size_t i = 0;
         rules.check_friends && i < current->friend_count && check_spend(&c, next->friend_count);
         i++)
        check_rule(&c, mv_has_friend(next, current->friends[i]), INCOMPATIBLE,
                   "friend %s is removed", current->friends[i].name);
    return mv_checker_close(&c);
}
