#define _GNU_SOURCE /* NOLINT: for memmem */
#include "run/test/plan.h"

#include "base/hex.h"
#include "base/sort.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct planner {
    test_plan *plan;
    mg_package *package;
    mg_package *published;
    const char *filter;
    mg_error *error;
} planner;

static bool mentions(mg_bytes text, const char *word) {
    return text.size > 0 && memmem(text.data, text.size, word, strlen(word));
}

/* The search for words spares parsing most of the framework. */
static bool may_lack_attributes(const mg_package_unit *unit) {
    return !mentions(unit->bytecode, "aptos::metadata_v1") &&
           (mentions(unit->source, "resource_group_member") ||
            mentions(unit->source, "randomness"));
}

static bool add_attributes(planner *p, mg_test_module *module, const mg_declaration *first) {
    size_t count = 0;
    for (const mg_declaration *each = first; each; each = each->next)
        count += each->group.size > 0 || each->uses_randomness;
    mg_test_attribute *items = arena_new(&p->plan->pool, mg_test_attribute, count);
    module->attributes = items;
    for (const mg_declaration *each = first; items && each; each = each->next)
        if (each->group.size > 0 || each->uses_randomness)
            items[module->attribute_count++] = (mg_test_attribute){each->name, each->group};
    return items || error_memory(p->error);
}

static bool add_function(planner *p, const mg_package_unit *unit, const mg_declaration *declared) {
    test_plan *plan = p->plan;
    function_list *list = declared->is_test ? &plan->tests : &plan->measured;
    const char *name = arena_format(&plan->pool, "%s::%s", unit->name, declared->name);
    if (!name || !ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        return error_memory(p->error);
    if (declared->is_test && p->filter && !strstr(name, p->filter))
        return true;
    list->items[list->count++] = (planned_function){name, unit, declared};
    return plan->tests.count <= MAX_TESTS ||
           error_set(p->error, MG_ERROR_LIMIT, "the package has more than %d tests", MAX_TESTS);
}

static bool add_module(planner *p, const mg_package_unit *unit, bool is_own) {
    const mg_package_unit *published = NULL;
    if (p->published && (is_own || !mg_address_is_special(&unit->address)) &&
        !mg_package_find_module(p->published, &unit->address, unit->name, &published, p->error))
        return false;
    mg_test_module *module = &p->plan->modules[p->plan->module_count++];
    *module = (mg_test_module){.address = unit->address,
                               .name = unit->name,
                               .bytecode = unit->bytecode,
                               .published = (published ? published : unit)->bytecode};
    bool lacks_attributes = may_lack_attributes(unit);
    const mg_declaration *declared = NULL;
    mg_error problem;
    if ((is_own || lacks_attributes) &&
        !mg_package_declarations(p->package, unit, &declared, &problem))
        return problem.code != MG_ERROR_NOT_FOUND
                   ? error_copy(p->error, &problem)
                   : error_set(p->error, problem.code,
                               "%s, which names its tests: run `aptos move test` again",
                               problem.message);
    if (lacks_attributes && !add_attributes(p, module, declared))
        return false;
    for (; is_own && declared; declared = declared->next)
        if (declared->is_function && (declared->is_test || !declared->is_test_only) &&
            !add_function(p, unit, declared))
            return false;
    return true;
}

static void sort_functions(function_list *list) {
    sort_items(list->items, list->count, sizeof *list->items, compare_leading_text);
}

bool test_plan_make(test_plan *plan, mg_package *package, mg_package *published, const char *filter,
                    mg_error *error) {
    planner p = {plan, package, published, filter, error};
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *dependencies;
    size_t count;
    if (!mg_package_dependencies(package, &dependencies, &count, error))
        return false;
    plan->modules = arena_new(&plan->pool, mg_test_module, info->module_count + count);
    bool ok = plan->modules || error_memory(error);
    for (size_t i = 0; ok && i < info->module_count; i++)
        ok = add_module(&p, &info->modules[i], true);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_module(&p, &dependencies[i], false);
    sort_functions(&plan->tests);
    sort_functions(&plan->measured);
    return ok;
}

void test_plan_free(test_plan *plan) {
    free(plan->tests.items);
    free(plan->measured.items);
    arena_free(&plan->pool);
}

const planned_function *find_measured(const test_plan *plan, const mg_function *function) {
    char text[1024];
    snprintf(text, sizeof text, "%s::%s", function->module, function->name);
    const char *name = text;
    const function_list *list = &plan->measured;
    const planned_function *found = list->count == 0
                                        ? NULL
                                        : bsearch((const void *)&name, list->items, list->count,
                                                  sizeof *found, compare_leading_text);
    return found && address_equal(&found->unit->address, &function->address) ? found : NULL;
}
