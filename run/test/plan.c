#define _GNU_SOURCE
#include "run/test/plan.h"

#include "base/hex.h"
#include "base/sort.h"
#include "vm/state/key.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct planner {
    ap_plan *plan;
    declaration_index index;
    mg_package *published;
    const char *filter;
    buffer scratch;
    mg_error *error;
} planner;

static const char *text_of(planner *p, const ap_token *token) {
    return arena_text(&p->plan->pool, token->text, token->size);
}

static bool keep_scratch(planner *p, mg_bytes *kept) {
    *kept =
        (mg_bytes){arena_copy(&p->plan->pool, p->scratch.data, p->scratch.size), p->scratch.size};
    bool ok = kept->data && !p->scratch.failed;
    buffer_clear(&p->scratch);
    return ok || error_memory(p->error);
}

/* --- Metadata --- */

static bool read_group(planner *p, const module_declarations *declared, ap_span arguments,
                       mg_bytes *group) {
    ap_span path;
    const ap_token *name;
    const mg_package_unit *home = ap_find_entry(arguments, text_bytes("group"), &path)
                                      ? ap_resolve_member(&p->index, declared, path, &name)
                                      : NULL;
    if (!home)
        return error_set(p->error, MG_ERROR_FORMAT, "%s: cannot tell which resource group is meant",
                         declared->unit->source_path);
    bcs_write_address(&p->scratch, &home->address);
    bcs_write_string(&p->scratch, home->name);
    bcs_write_bytes(&p->scratch, ap_token_text(name));
    bcs_write_uleb(&p->scratch, 0);
    return keep_scratch(p, group);
}

static bool recover_attributes(planner *p, const module_declarations *declared, ap_item_kind kind,
                               ap_attributes *found) {
    bool of_structs = kind == AP_ITEM_STRUCT;
    const char *name = of_structs ? "resource_group_member" : "randomness";
    size_t count = 0;
    for (const ap_item *item = declared->items; item; item = item->next)
        count += item->kind == kind && ap_find_source_attribute(item->attributes, name, NULL);
    ap_attribute *next = arena_new(&p->plan->pool, ap_attribute, count);
    if (!next)
        return error_memory(p->error);
    *found = (ap_attributes){next, count};
    for (const ap_item *item = declared->items; item; item = item->next) {
        ap_span arguments;
        if (item->kind != kind || !ap_find_source_attribute(item->attributes, name, &arguments))
            continue;
        next->owner = text_of(p, item->name);
        next->kind = of_structs ? AP_ATTRIBUTE_GROUP_MEMBER : AP_ATTRIBUTE_RANDOMNESS;
        if (!next->owner)
            return error_memory(p->error);
        if (of_structs && !read_group(p, declared, arguments, &next->group))
            return false;
        next++;
    }
    return true;
}

static bool mentions(mg_bytes text, const char *word) {
    return text.size > 0 && memmem(text.data, text.size, word, strlen(word));
}

static bool recover_metadata(planner *p, ap_planned_module *module) {
    const mg_package_unit *unit = module->unit;
    if (mentions(unit->bytecode, AP_METADATA_V1) ||
        !(mentions(unit->source, "resource_group_member") || mentions(unit->source, "randomness")))
        return true;
    const module_declarations *declared = declarations_of(&p->index, unit);
    module->metadata = arena_new(&p->plan->pool, ap_metadata, 1);
    if (!declared || !module->metadata)
        return error_memory(p->error);
    return recover_attributes(p, declared, AP_ITEM_STRUCT, &module->metadata->structs) &&
           recover_attributes(p, declared, AP_ITEM_FUNCTION, &module->metadata->functions);
}

/* --- Tests --- */

/* Each parameter takes the address that #[test] assigns to its name. */
static bool read_arguments(planner *p, const ap_item *item, ap_span assignments,
                           ap_planned_test *test) {
    ap_span head = {item->name + 1, item->rest.end};
    if (head.at == head.end || !ap_token_is(head.at, "("))
        return false;
    ap_span parameters = ap_step_over(&head);
    for (ap_span rest = parameters; rest.at < rest.end; test->argument_count++)
        ap_split(&rest, ",");
    mg_address *arguments = arena_new(&p->plan->pool, mg_address, test->argument_count);
    p->index.out_of_memory |= !arguments;
    test->arguments = arguments;
    for (size_t i = 0; arguments && i < test->argument_count; i++) {
        ap_span value;
        if (!ap_find_entry(assignments, ap_token_text(ap_split(&parameters, ",").at), &value) ||
            !ap_resolve_address(&p->index, value, &arguments[i]))
            return false;
    }
    return true;
}

static bool add_test(planner *p, const module_declarations *declared, const ap_item *item,
                     const char *name, ap_span assignments) {
    ap_plan *plan = p->plan;
    if (p->filter && !strstr(name, p->filter))
        return true;
    if (plan->test_count == AP_MAX_TESTS)
        return error_set(p->error, MG_ERROR_LIMIT, "the package has more than %d tests",
                         AP_MAX_TESTS);
    ap_planned_test test = {.name = name,
                            .function = name + strlen(name) - item->name->size,
                            .unit = declared->unit,
                            .line = item->name->line};
    if (!read_arguments(p, item, assignments, &test))
        test.obstacle = "cannot work out the arguments in its #[test]";
    else if (!ap_read_expectation(&p->index, declared, item->attributes, &test.expected))
        test.obstacle = "cannot work out a constant or a module in its #[expected_failure]";
    if (!ARRAY_RESERVE(plan->tests, plan->test_capacity, plan->test_count + 1))
        return error_memory(p->error);
    plan->tests[plan->test_count++] = test;
    return true;
}

static bool add_functions(planner *p, const module_declarations *declared) {
    ap_plan *plan = p->plan;
    bool is_for_tests = ap_find_source_attribute(declared->attributes, "test_only", NULL) ||
                        ap_find_source_attribute(declared->attributes, "test", NULL);
    for (const ap_item *item = declared->items; item; item = item->next) {
        if (item->kind != AP_ITEM_FUNCTION)
            continue;
        const char *name = arena_format(&plan->pool, "%s::%.*s", declared->unit->name,
                                        (int)item->name->size, item->name->text);
        ap_span assignments;
        if (!name ||
            !ARRAY_RESERVE(plan->subjects, plan->subject_capacity, plan->subject_count + 1))
            return error_memory(p->error);
        if (ap_find_source_attribute(item->attributes, "test", &assignments)) {
            if (!add_test(p, declared, item, name, assignments))
                return false;
        } else if (!is_for_tests &&
                   !ap_find_source_attribute(item->attributes, "test_only", NULL)) {
            plan->subjects[plan->subject_count++] = (ap_subject){name, declared->unit};
        }
    }
    return true;
}

/* --- Modules --- */

static bool add_own(planner *p, const mg_package_unit *unit) {
    const module_declarations *declared = declarations_of(&p->index, unit);
    if (!declared)
        return error_memory(p->error);
    if (!declared->is_found)
        return error_set(p->error, MG_ERROR_NOT_FOUND,
                         "%s lacks the source of the module %s, which names its tests: run `aptos "
                         "move test` again",
                         mg_package_describe(p->index.package)->build_folder, unit->name);
    return add_functions(p, declared);
}

static bool add_module(planner *p, const mg_package_unit *unit, bool is_own) {
    ap_planned_module *module = arena_new(&p->plan->pool, ap_planned_module, 1);
    if (!module)
        return error_memory(p->error);
    key_write_module(&p->scratch, &unit->address, text_bytes(unit->name));
    const mg_package_unit *published = NULL;
    if (!keep_scratch(p, &module->key) ||
        (p->published && (is_own || !mg_address_is_special(&unit->address)) &&
         !mg_package_find_module(p->published, &unit->address, unit->name, &published, p->error)))
        return false;
    module->unit = unit;
    module->published = (published ? published : unit)->bytecode;
    HASH_ADD_KEYPTR(hh, p->plan->modules, module->key.data, module->key.size, module);
    return (TABLE_ADDED(module) || error_memory(p->error)) && recover_metadata(p, module) &&
           (!is_own || add_own(p, unit));
}

static bool add_modules(planner *p, mg_package *package) {
    const mg_package_info *info = mg_package_describe(package);
    const mg_package_unit *dependencies;
    size_t count;
    if (!mg_package_dependencies(package, &dependencies, &count, p->error))
        return false;
    for (size_t i = 0; i < info->module_count + count; i++) {
        bool is_own = i < info->module_count;
        if (!add_module(p, is_own ? &info->modules[i] : &dependencies[i - info->module_count],
                        is_own))
            return false;
    }
    return true;
}

bool ap_plan_make(ap_plan *plan, mg_package *package, mg_package *published, const char *filter,
                  mg_error *error) {
    planner p = {plan, {.package = package, .pool = &plan->pool}, published, filter, {0}, error};
    bool ok = add_modules(&p, package);
    buffer_free(&p.scratch);
    if (p.index.out_of_memory)
        return error_memory(error);
    sort_items(plan->tests, plan->test_count, sizeof *plan->tests, compare_leading_text);
    sort_items(plan->subjects, plan->subject_count, sizeof *plan->subjects, compare_leading_text);
    return ok;
}

void ap_plan_free(ap_plan *plan) {
    HASH_CLEAR(hh, plan->modules);
    free(plan->tests);
    free(plan->subjects);
    arena_free(&plan->pool);
}

const ap_subject *ap_find_subject(const ap_plan *plan, const mg_function *function) {
    char text[1024];
    snprintf(text, sizeof text, "%s::%s", function->module, function->name);
    const char *name = text;
    const ap_subject *subject = plan->subject_count == 0
                                    ? NULL
                                    : bsearch(&name, plan->subjects, plan->subject_count,
                                              sizeof *subject, compare_leading_text);
    return subject && address_equal(&subject->unit->address, &function->address) ? subject : NULL;
}
