/* Running steps, and keeping what they cost. */
#include "run/scenario/design.h"

#include "base/json.h"

#include <inttypes.h>

enum {
    MICROSECONDS = 1000000
};

/* --- Measuring --- */

static void note_reading(step_reading *reading, const mg_result *result) {
    const mg_fee_statement *fees = &result->fee_statement;
    uint64_t price = result->gas_unit_price ? result->gas_unit_price : USUAL_GAS_PRICE;
    reading->runs++;
    reading->total_gas_used += result->gas_used;
    reading->most_gas_used = larger(reading->most_gas_used, result->gas_used);
    reading->fees = *fees;
    reading->fees.total_charge_gas_units = result->gas_used;
    reading->net += (double)(result->execution + result->io) * (double)price /
                        (double)larger(result->gas_scaling_factor, 1) +
                    ((double)fees->storage_fee_octas - (double)fees->storage_fee_refund_octas);
}

static bool report_measure(design *d, const plan_step *step, const mg_gaslog *log,
                           mg_error *error) {
    if (!d->options->measured || log->discarded)
        return true;
    buffer name = {0};
    buffer_text(&name, label_of(step));
    if (!d->is_shared && d->plan->size_count > 0)
        buffer_format(&name, " %s=%" PRIu64, d->scope.numbers[d->variable].name,
                      d->scope.numbers[d->variable].value);
    const char *text = buffer_string(&name);
    bool ok = buffer_check(&name, error) &&
              d->options->measured(d->options->user, d->index, text, log, error);
    buffer_free(&name);
    return ok;
}

/* Notes which measured steps this one builds on, and that later steps which read its writes do. */
static bool follow_writes(design *d, const plan_step *step, const mg_gaslog *log, mg_error *error) {
    label_set needs = d->needed_by_all;
    label_set own = step->label == NO_LABEL ? 0 : label_bit((size_t)step->label);
    buffer slot = {0};
    bool ok = true;
    for (int is_writing = 0; is_writing <= step->keeps; is_writing++) {
        for (const mg_log_charge *charge = log->charges;
             ok && charge < log->charges + log->charge_count; charge++) {
            if (charge->kind != (is_writing ? MG_CHARGE_WRITE : MG_CHARGE_LOAD))
                continue;
            buffer_clear(&slot);
            buffer_format(&slot, "%s %s", charge->address, charge->name);
            const char *key = buffer_string(&slot);
            label_set writers = (label_set)json_integer_value(json_object_get(d->writers, key));
            if (!is_writing)
                needs |= writers;
            else if (needs | own)
                ok = json_object_set_new_nocheck(
                         d->writers, key, json_integer((json_int_t)(writers | needs | own))) == 0;
        }
    }
    if (own)
        d->needs[step->label] |= needs & ~own;
    if (step->given[KEY_SAVE] || step->kind == KEY_PUBLISH)
        d->needed_by_all |= needs | own;
    ok = ok && !slot.failed;
    buffer_free(&slot);
    return ok || error_memory(error);
}

static bool record(design *d, const plan_step *step, const mg_result *result, bool is_last,
                   mg_error *error) {
    step_record *kept = &d->records[step->index];
    bool is_measured = step->label != NO_LABEL;
    bool is_followed = !d->is_shared && (is_measured || json_object_size(d->writers) > 0);
    if (is_last && result->return_json) {
        json_decref(kept->returned);
        if (!(kept->returned = json_parse(text_bytes(result->return_json), error)))
            return false;
    }
    if (result->discarded || (!is_last && !is_measured && !is_followed))
        return true;
    mg_gaslog_free(kept->log);
    kept->is_log_current = true;
    return (kept->log = mg_profiler_take(d->profiler, error)) &&
           (!is_measured || report_measure(d, step, kept->log, error)) &&
           (!is_followed || follow_writes(d, step, kept->log, error));
}

bool step_finish(design *d, const plan_step *step, mg_result *result, bool is_final, bool is_last,
                 mg_error *error) {
    d->watch->transactions++;
    if (!result)
        return mg_error_cause(error) == MG_CAUSE_CANNOT_PAY ? fail_for_funds(d, step, error)
                                                            : design_at(d, step, error);
    bool ok = (is_final ? result_is_expected(step, result) : result->success) ||
              fail_with_result(d, step, result, error);
    if (ok && is_final) {
        if (step->label != NO_LABEL && !result->discarded)
            note_reading(&d->progress.readings[step->label], result);
        ok = (!d->is_recording || record(d, step, result, is_last, error)) &&
             save_values(d, step, result, error);
    }
    mg_result_free(result);
    return ok;
}

/* --- The kinds of step --- */

static bool run_call(design *d, const plan_step *step, bool is_last, mg_error *error) {
    mg_transaction *call;
    if (!call_begin(d, step, &call, error))
        return false;
    bool is_view = step->kind == KEY_VIEW;
    const mg_signature *signature = call ? mg_inspect_signature(d->inspector, call, error) : NULL;
    bool ok = (signature || design_at(d, step, error)) &&
              call_add_arguments(d, step, signature, call, error) &&
              (is_view || (names_signer(d, step->given[KEY_SENDER], &call->sender, error) &&
                           call_add_terms(d, step, call, error)));
    if (ok) {
        mg_run_options options = {.keep = step->keeps, .report_discard = true};
        mg_result *result = is_view ? mg_chain_view(d->chain, call, error)
                                    : mg_chain_run(d->chain, call, &options, error);
        ok = step_finish(d, step, result, true, is_last, error);
    }
    mg_transaction_free(call);
    return ok;
}

static bool fund(design *d, const plan_step *step, mg_error *error) {
    mg_address account;
    uint64_t octas;
    return names_account(d, step->given[KEY_FUND], &account, error) &&
           step_number(d, step, KEY_AMOUNT, &octas, error) &&
           (mg_chain_fund(d->chain, &account, octas, error) || design_at(d, step, error));
}

static bool advance_time(design *d, const plan_step *step, mg_error *error) {
    uint64_t seconds;
    if (!step_number(d, step, KEY_ADVANCE_TIME, &seconds, error))
        return false;
    if (seconds > UINT64_MAX / MICROSECONDS)
        return plan_mistake(d->plan, step, error, "the chain's clock cannot go that far");
    return mg_chain_advance_time(d->chain, seconds * MICROSECONDS, error) ||
           design_at(d, step, error);
}

bool step_repeat(design *d, const plan_step *step, uint64_t to, bool is_last, uint64_t *done,
                 mg_error *error) {
    if (to > MG_SCENARIO_MAX_RUNS) {
        error_fill(error, MG_ERROR_LIMIT, "a repeat has at most %d rounds", MG_SCENARIO_MAX_RUNS);
        return design_at(d, step, error);
    }
    counter *round = scope_push(&d->scope, counter_name(step->given[KEY_AS]));
    bool ok = true;
    while (ok && *done < to) {
        round->value = *done;
        for (const plan_step *inner = step->body; ok && inner; inner = inner->next)
            ok = step_run(d, inner, is_last && *done + 1 == to, error);
        *done += ok;
    }
    d->scope.number_count--;
    return ok;
}

bool step_run(design *d, const plan_step *step, bool is_last, mg_error *error) {
    uint64_t rounds;
    uint64_t done = 0;
    if (!watch_tick(d->watch, error))
        return false;
    switch (step->kind) {
    case KEY_PUBLISH:
        return step_publish(d, step, is_last, error);
    case KEY_FUND:
        return fund(d, step, error);
    case KEY_ADVANCE_TIME:
        return advance_time(d, step, error);
    case KEY_REPEAT:
        return step_number(d, step, KEY_REPEAT, &rounds, error) &&
               step_repeat(d, step, rounds, is_last, &done, error);
    default:
        return run_call(d, step, is_last, error);
    }
}
