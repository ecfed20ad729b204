/* Adds a gas log to the summary of a case. A batch does this for every transaction, so it makes one
 * pass over the log, and looks up no name of the framework's but a transaction's entry. */
#include "base/bcs.h"
#include "base/digest.h"
#include "base/hex.h"
#include "profiler/compare/baseline.h"
#include "profiler/query/query_state.h"

#include <movegas/framework.h>
#include <movegas/status.h>

#include <inttypes.h>

/* --- The schedule --- */

static bool hash_schedule(mg_baseline *baseline, const mg_gaslog *log) {
    mg_gas_parameter *copy = arena_new(&baseline->pool, mg_gas_parameter, log->schedule_size);
    buffer *bytes = &baseline->name;
    buffer_clear(bytes);
    bcs_write_u64(bytes, log->gas_version);
    for (size_t i = 0; copy && i < log->schedule_size; i++) {
        copy[i] = log->schedule[i];
        bcs_write_string(bytes, copy[i].name);
        bcs_write_u64(bytes, copy[i].value);
        if (!(copy[i].name = arena_string(&baseline->pool, copy[i].name)))
            return false;
    }
    if (!copy || bytes->failed)
        return false;
    uint8_t digest[DIGEST_SIZE];
    digest_sha2_256(buffer_bytes(bytes), digest);
    hex_format((mg_bytes){digest, FINGERPRINT_SIZE / 2}, baseline->last_fingerprint);
    baseline->last_schedule = (mg_gaslog){
        .gas_version = log->gas_version, .schedule = copy, .schedule_size = log->schedule_size};
    return true;
}

static bool note_schedule(mg_baseline *baseline, baseline_case *to, const mg_gaslog *log) {
    const mg_gaslog *last = &baseline->last_schedule;
    bool is_known = baseline->last_fingerprint[0] && last->gas_version == log->gas_version &&
                    schedules_equal(last, log);
    if (!is_known && !hash_schedule(baseline, log))
        return false;
    bool is_mixed = (to->schedule[0] && strcmp(to->schedule, baseline->last_fingerprint) != 0) ||
                    (log->is_merged && !log->schedule_size);
    (void)stpcpy(to->schedule, is_mixed ? MIXED_SCHEDULES : baseline->last_fingerprint);
    to->gas_version = is_mixed ? 0 : log->gas_version;
    return true;
}

/* --- The outcome --- */

/* It names no line or offset, which would change whenever code moves. */
static bool note_failures(mg_baseline *baseline, baseline_case *to, const mg_gaslog *log) {
    if (log->failures == 0)
        return true;
    const char *status = mg_status_name(log->failure_status);
    buffer kind = {0};
    buffer_text(&kind, log->failure_status != MG_STATUS_NONE && status ? status : SOME_FAILURE);
    if (log->failure_status == MG_STATUS_ABORTED) {
        buffer_format(&kind, " 0x%" PRIx64, log->abort_code);
        if (log->stop.path != MG_NONE) {
            const char *module = log->modules[function_of(log, log->stop.path)->module].name;
            buffer_format(&kind, " in %s", without_addresses(&baseline->name, module));
        }
    }
    const char *text = buffer_string(&kind);
    bool ok = !kind.failed && !baseline->name.failed &&
              case_add_failures(baseline, to, text, log->failures);
    buffer_free(&kind);
    to->failures += log->failures;
    return ok;
}

/* --- The parts --- */

bool path_has_part(const mg_gaslog *log, uint32_t path) {
    return log->paths[path].parent == MG_NONE ||
           !mg_is_framework_name(function_of(log, path)->name);
}

static uint32_t part_named(mg_baseline *baseline, baseline_case *to, const char *name,
                           bool is_dependency, uint32_t caller, mg_error *error) {
    name = without_addresses(&baseline->name, name);
    uint32_t unit = baseline->name.failed ? MG_NONE : baseline_unit(baseline, name, is_dependency);
    return baseline_part(baseline, to, unit, caller, error);
}

static uint64_t execution_of(const mg_log_path *path) {
    uint64_t units = path->native_cost.units;
    for (size_t i = 0; i < path->instruction_count; i++)
        units += path->instructions[i].cost.units + path->instructions[i].type_cost.units;
    return units;
}

/* Leaves each path's part in the baseline's `numbers`. */
static bool add_paths(mg_baseline *baseline, baseline_case *to, const mg_gaslog *log,
                      mg_error *error) {
    if (!ARRAY_RESERVE(baseline->numbers, baseline->number_capacity, log->path_count))
        return error_memory(error);
    for (uint32_t i = 0; i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        uint32_t part = path->parent == MG_NONE ? MG_NONE : baseline->numbers[path->parent];
        if (path_has_part(log, i))
            part = part_named(baseline, to, function_of(log, i)->name, false, part, error);
        if (part == MG_NONE)
            return false;
        baseline->numbers[i] = part;
        to->parts[part].amount[MG_CATEGORY_EXECUTION] += execution_of(path);
    }
    return true;
}

static bool add_charge(mg_baseline *baseline, baseline_case *to, const mg_log_charge *charge,
                       mg_error *error) {
    uint32_t part;
    if (charge->kind == MG_CHARGE_DEPENDENCY) {
        if ((part = part_named(baseline, to, charge->name, true, MG_NONE, error)) == MG_NONE)
            return false;
        to->parts[part].amount[MG_CATEGORY_DEPENDENCIES] += charge->gas.units;
    } else if (charge->site.path != MG_NONE && charge->kind != MG_CHARGE_INTRINSIC) {
        uint64_t *amount = to->parts[baseline->numbers[charge->site.path]].amount;
        amount[mg_charge_category(charge->kind)] += charge->gas.units;
        amount[MG_CATEGORY_STORAGE_FEE] += charge->fee;
        amount[MG_CATEGORY_STORAGE_REFUND] += charge->refund;
    }
    return true;
}

baseline_case *summarize_log(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                             mg_error *error) {
    if (!name)
        name = log->function[0] ? without_addresses(&baseline->name, log->function) : "all";
    bool is_new;
    baseline_case *to = buffer_check(&baseline->name, error)
                            ? baseline_open_case(baseline, name, &is_new, error)
                            : NULL;
    if (!to)
        return NULL;
    to->traversal_gas += log->traversal_gas;
    to->transactions += log->transactions;
    mg_cost_add(&to->total, &log->total);
    bool ok = ((note_schedule(baseline, to, log) && note_failures(baseline, to, log)) ||
               error_memory(error)) &&
              (cost_is_in_range(&to->total) ||
               error_set(error, MG_ERROR_LIMIT, "a total of the case %s reaches 2^60", to->name)) &&
              add_paths(baseline, to, log, error);
    for (size_t i = 0; ok && i < log->charge_count; i++)
        ok = add_charge(baseline, to, &log->charges[i], error);
    return ok ? to : NULL;
}

bool mg_baseline_add_summary(mg_baseline *baseline, const char *name, const mg_gaslog *log,
                             mg_error *error) {
    baseline_case *to = summarize_log(baseline, name, log, error);
    if (to)
        to->lacks_tree = true;
    return to != NULL;
}
