/* A log's costs at the finest grain. */
#include "profiler/query/query_state.h"

static inline bool visit_gas(mg_sample *sample, mg_gas gas, uint64_t count, sample_visitor *visit,
                             void *user) {
    sample->amount = gas.units;
    sample->net = gas.worth;
    sample->count = count;
    return (!count && !gas.units && !gas.worth.octas && !gas.worth.millionths) ||
           visit(user, sample);
}

bool visit_code(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user) {
    const mg_log_path *node = &log->paths[path];
    const mg_log_function *function = function_of(log, path);
    mg_sample sample = {.category = MG_CATEGORY_EXECUTION,
                        .site = {path, 0},
                        .line = function->first_line,
                        .is_native = true};
    if (!visit_gas(&sample, node->native_cost, function->is_native ? node->calls : 0, visit, user))
        return false;
    sample.is_native = false;
    for (size_t i = 0; i < node->instruction_count; i++) {
        const mg_log_instruction *instruction = &node->instructions[i];
        sample.site.offset = instruction->offset;
        sample.line = mg_function_line(function, instruction->offset);
        sample.opcode = MG_OP_CREATE_TY;
        if (!visit_gas(&sample, instruction->type_cost, instruction->type_count, visit, user))
            return false;
        sample.opcode = instruction->opcode;
        if (!visit_gas(&sample, instruction->cost, instruction->count, visit, user))
            return false;
    }
    return true;
}

bool visit_code_sum(const mg_gaslog *log, uint32_t path, sample_visitor *visit, void *user) {
    const mg_log_path *node = &log->paths[path];
    bool is_native = function_of(log, path)->is_native;
    mg_gas gas = node->native_cost;
    uint64_t count = is_native ? node->calls : 0;
    for (size_t i = 0; i < node->instruction_count; i++) {
        const mg_log_instruction *instruction = &node->instructions[i];
        gas_add(&gas, instruction->cost);
        gas_add(&gas, instruction->type_cost);
        count += instruction->count + instruction->type_count;
    }
    mg_sample sample = {
        .category = MG_CATEGORY_EXECUTION, .site = {path, 0}, .is_native = is_native};
    return visit_gas(&sample, gas, count, visit, user);
}

bool visit_charge(const mg_gaslog *log, const mg_log_charge *charge, sample_visitor *visit,
                  void *user) {
    mg_sample sample = {.category = mg_charge_category(charge->kind),
                        .site = charge->site,
                        .line = place_of(log, charge->site).line,
                        .charge = charge};
    if (!visit_gas(&sample, charge->gas, charge->count, visit, user))
        return false;
    sample.category = MG_CATEGORY_STORAGE_FEE;
    if (!visit_gas(&sample, (mg_gas){charge->fee, money_of_octas(charge->fee)}, 0, visit, user))
        return false;
    sample.category = MG_CATEGORY_STORAGE_REFUND;
    mg_money repaid = mg_money_subtract((mg_money){0}, money_of_octas(charge->refund));
    return visit_gas(&sample, (mg_gas){charge->refund, repaid}, 0, visit, user);
}

bool mg_query_samples(const mg_query *query, bool (*visit)(void *user, const mg_sample *),
                      void *user) {
    const mg_gaslog *log = query->log;
    for (uint32_t i = 0; i < log->path_count; i++)
        if (query_keeps(query, i) && !visit_code(log, i, visit, user))
            return false;
    for (size_t i = 0; i < log->charge_count; i++)
        if (query_keeps(query, log->charges[i].site.path) &&
            !visit_charge(log, &log->charges[i], visit, user))
            return false;
    return true;
}
