/* Whether a log holds together: its sums, and for one from a file, its structure. */
#include "profiler/log/log.h"

#include <inttypes.h>
#include <stdlib.h>

/* The chain allows 1,024 callers. Reports spell out every stack, at the square of its depth. */
enum {
    LOG_MAX_DEPTH = 2048
};

/* Millionths are carried into octas only at the end. */
typedef struct gas_sum {
    uint64_t units;
    uint64_t octas;
    uint64_t millionths;
    uint64_t bits; /* of every term and partial sum: shows whether any of them was too great */
} gas_sum;

static inline void add_gas(gas_sum *sum, const mg_gas *gas) {
    sum->units += gas->units;
    sum->octas += (uint64_t)gas->worth.octas;
    sum->millionths += gas->worth.millionths;
    sum->bits |= gas->units | sum->units | (uint64_t)gas->worth.octas | sum->octas |
                 (UINT64_C(0) + MONEY_SCALE - 1 - gas->worth.millionths);
}

static gas_sum add_up_code(const mg_gaslog *log) {
    gas_sum sum = {0};
    for (size_t i = 0; i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        add_gas(&sum, &path->native_cost);
        for (size_t j = 0; j < path->instruction_count; j++) {
            add_gas(&sum, &path->instructions[j].cost);
            add_gas(&sum, &path->instructions[j].type_cost);
        }
    }
    return sum;
}

bool log_add_up(const mg_gaslog *log, mg_cost *sum, mg_error *error) {
    gas_sum parts[MG_CATEGORY_COUNT] = {[MG_CATEGORY_EXECUTION] = add_up_code(log)};
    for (size_t i = 0; i < log->charge_count; i++) {
        const mg_log_charge *charge = &log->charges[i];
        add_gas(&parts[mg_charge_category(charge->kind)], &charge->gas);
        add_gas(&parts[MG_CATEGORY_STORAGE_FEE], &(mg_gas){.units = charge->fee});
        add_gas(&parts[MG_CATEGORY_STORAGE_REFUND], &(mg_gas){.units = charge->refund});
    }
    *sum = (mg_cost){0};
    uint64_t bits = 0;
    for (size_t i = 0; i < MG_CATEGORY_COUNT; i++) {
        const gas_sum *part = &parts[i];
        bits |= part->bits;
        sum->amount[i] = part->units;
        sum->gas += i < MG_CATEGORY_STORAGE_FEE ? part->units : 0;
        sum->net = mg_money_add(sum->net,
                                (mg_money){(int64_t)(part->octas + part->millionths / MONEY_SCALE),
                                           (uint32_t)(part->millionths % MONEY_SCALE)});
    }
    cost_add_storage_to_net(sum);
    return (bits < LOG_MAX_AMOUNT && cost_is_in_range(sum)) ||
           error_set(error, MG_ERROR_LIMIT, "an amount in the gas log is 2^60 or more");
}

static bool function_is_sound(const mg_gaslog *log, const mg_log_function *function) {
    if (function->module >= log->module_count || function->instruction_count > MG_OFFSET_ENTRY)
        return false;
    if (!function->source[0])
        return function->first_line == 0 && function->line_count == 0;
    uint64_t end = function->first_line;
    const char *at = function->source;
    for (; *at; at++)
        end += *at == '\n';
    if (at[-1] != '\n' || function->first_line == 0 || end > UINT32_MAX ||
        function->line_count != function->instruction_count)
        return false;
    for (size_t i = 0; i < function->line_count; i++)
        if (function->lines[i] < function->first_line || function->lines[i] >= end)
            return false;
    return true;
}

static bool site_is_sound(const mg_gaslog *log, mg_log_site site) {
    return (site.path == MG_NONE || site.path < log->path_count) && site.offset <= MG_OFFSET_ENTRY;
}

static bool path_is_sound(const mg_gaslog *log, size_t index) {
    const mg_log_path *path = &log->paths[index];
    if ((path->parent != MG_NONE && path->parent >= index) ||
        path->function >= log->function_count || path->call_offset > MG_OFFSET_ENTRY)
        return false;
    uint32_t next = 0;
    for (size_t i = 0; i < path->instruction_count; i++) {
        const mg_log_instruction *instruction = &path->instructions[i];
        if (!mg_opcode_describe(instruction->opcode))
            return false;
        if (i == 0 && instruction->offset == MG_OFFSET_ENTRY)
            continue;
        if (instruction->offset < next ||
            instruction->offset >= log->functions[path->function].instruction_count)
            return false;
        next = instruction->offset + 1U;
    }
    return true;
}

static bool charge_is_sound(const mg_gaslog *log, const mg_log_charge *charge) {
    return (unsigned)charge->kind <= MG_CHARGE_WRITE &&
           (unsigned)charge->slot_kind <= MG_SLOT_MODULE &&
           (unsigned)charge->write_kind <= MG_WRITE_DELETE && site_is_sound(log, charge->site);
}

static bool is_sorted(const void *items, size_t count, size_t size) {
    const uint8_t *at = items;
    for (size_t i = 1; i < count; i++)
        if (compare_leading_text(at + (i - 1) * size, at + i * size) > 0)
            return false;
    return true;
}

static bool check_structure(const mg_gaslog *log, mg_error *error) {
    for (size_t i = 0; i < log->function_count; i++)
        if (!function_is_sound(log, &log->functions[i]))
            return error_set(error, MG_ERROR_FORMAT, "function %zu is inconsistent", i);
    if (!origins_are_sound(log))
        return error_set(error, MG_ERROR_FORMAT, "the origins are not those of its functions");
    for (size_t i = 0; i < log->path_count; i++)
        if (!path_is_sound(log, i))
            return error_set(error, MG_ERROR_FORMAT, "call path %zu is inconsistent", i);
    for (size_t i = 0; i < log->charge_count; i++)
        if (!charge_is_sound(log, &log->charges[i]))
            return error_set(error, MG_ERROR_FORMAT, "charge %zu is inconsistent", i);
    if (!details_are_sound(log))
        return error_set(error, MG_ERROR_FORMAT, "its fields do not add up to its charges");
    if (!site_is_sound(log, log->stop))
        return error_set(error, MG_ERROR_FORMAT, "the place where it stopped does not exist");
    if (!is_sorted(log->schedule, log->schedule_size, sizeof *log->schedule) ||
        !is_sorted(log->labels, log->label_count, sizeof *log->labels) ||
        !is_sorted(log->attachments, log->attachment_count, sizeof *log->attachments))
        return error_set(error, MG_ERROR_FORMAT, "a list of names is out of order");
    return true;
}

static bool check_depth(const mg_gaslog *log, mg_error *error) {
    if (log->path_count <= LOG_MAX_DEPTH)
        return true;
    uint16_t *depths = calloc(log->path_count, sizeof *depths);
    if (!depths)
        return error_memory(error);
    bool fits = true;
    for (size_t i = 0; fits && i < log->path_count; i++) {
        uint32_t parent = log->paths[i].parent;
        depths[i] = parent == MG_NONE ? 1 : (uint16_t)(depths[parent] + 1);
        fits = depths[i] <= LOG_MAX_DEPTH;
    }
    free(depths);
    return fits ||
           error_set(error, MG_ERROR_LIMIT, "its calls nest more than %d deep", LOG_MAX_DEPTH);
}

bool log_check(mg_gaslog *log, mg_error *error) {
    mg_cost sum;
    if (!check_structure(log, error) || !check_depth(log, error) || !log_add_up(log, &sum, error))
        return false;
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        if (sum.amount[i] != log->total.amount[i])
            return error_set(error, MG_ERROR_FORMAT,
                             "it does not balance: %s adds up to %" PRIu64
                             ", but its total is %" PRIu64,
                             mg_category_name(i), sum.amount[i], log->total.amount[i]);
    log->total = sum;
    return true;
}
