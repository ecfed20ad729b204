/* The chain's measure of how much a module would grow if its shared names and types were spelled
 * out wherever they are used. */
#include "vm/move/verify/checker.h"

enum {
    BASE_BUDGET = 2048,
    BUDGET_PER_BYTE = 20,
    COST_PER_NODE = 8
};

static uint64_t name_cost(const mv_module *m, uint16_t owner, const char *name) {
    return strlen(m->module_handles[owner].name) + strlen(name);
}

static uint64_t type_cost(const mv_module *m, const mv_token *type) {
    uint64_t cost = COST_PER_NODE;
    if (type->kind == MV_STRUCT)
        cost += name_cost(m, m->struct_handles[type->index].module,
                          m->struct_handles[type->index].name);
    for (size_t i = 0; i < mv_child_count(type); i++)
        cost += type_cost(m, &type->arguments[i]);
    return cost;
}

static uint64_t node_count(const mv_token *type) {
    uint64_t count = 1;
    for (size_t i = 0; i < mv_child_count(type); i++)
        count += node_count(&type->arguments[i]);
    return count;
}

static uint64_t struct_cost(const mv_struct_def *def) {
    uint64_t cost = 0;
    for (const mv_variant *v = def->variants; v < def->variants + def->variant_count; v++) {
        cost += def->is_enum ? strlen(v->name) : 0;
        for (size_t i = 0; i < v->field_count; i++)
            cost += node_count(&v->fields[i].type);
    }
    return cost;
}

static uint64_t instances_cost(const uint64_t *costs, const mv_instance *rows, size_t count) {
    uint64_t cost = 0;
    for (size_t i = 0; i < count; i++)
        cost += costs[rows[i].type_arguments];
    return cost;
}

static uint64_t body_cost(mv_checker *c, const uint64_t *costs, size_t function) {
    const mv_function_def *def = &c->module->functions[function];
    const mv_instruction *code =
        mv_checker_allocated(c, mv_decode_body(c->module, function, &c->pool));
    uint64_t cost = def->is_native ? 0 : costs[def->locals];
    for (size_t i = 0; code && i < def->instruction_count; i++) {
        uint16_t signature = mv_target_of(c->module, &code[i]).signature;
        cost += signature == MV_NONE ? 0 : costs[signature];
    }
    return cost;
}

/* Fills `costs`, one for each signature. */
static uint64_t module_cost(mv_checker *c, uint64_t *costs) {
    const mv_module *m = c->module;
    uint64_t cost = 0;
    for (size_t i = 0; i < m->signature_count; i++) {
        for (size_t t = 0; t < m->signatures[i].count; t++)
            costs[i] += type_cost(m, &m->signatures[i].tokens[t]);
        cost += costs[i];
    }
    cost += instances_cost(costs, m->function_instances, m->function_instance_count);
    cost += instances_cost(costs, m->struct_instances, m->struct_instance_count);
    cost += instances_cost(costs, m->field_instances, m->field_instance_count);
    for (size_t i = 0; i < m->function_handle_count; i++) {
        const mv_function_handle *handle = &m->function_handles[i];
        if (handle->module != MV_NONE)
            cost += name_cost(m, handle->module, handle->name) + costs[handle->parameters] +
                    costs[handle->results];
    }
    for (size_t i = 0; i < m->struct_handle_count; i++)
        cost += name_cost(m, m->struct_handles[i].module, m->struct_handles[i].name);
    for (size_t i = 0; i < m->struct_count; i++)
        cost += struct_cost(&m->structs[i]);
    for (size_t i = 0; i < m->function_count; i++)
        cost += body_cost(c, costs, i);
    return cost;
}

bool mv_check_complexity(const mv_module *module, mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, NULL, failure);
    uint64_t *costs = check_new(&c, uint64_t, module->signature_count);
    uint64_t cost = costs ? module_cost(&c, costs) : 0;
    check_rule(&c, cost <= BASE_BUDGET + BUDGET_PER_BYTE * (uint64_t)module->bytes.size,
               MG_STATUS_PROGRAM_TOO_COMPLEX, "its types and names are too large for its size");
    return mv_checker_close(&c);
}
