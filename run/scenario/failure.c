/* Telling whether a step ended as the file expects, and describing how it did not. */
#include "run/scenario/design.h"

/* What a transaction offers unless it is told to, or its payer cannot afford that. */
enum {
    USUAL_MAX_GAS = 2000000
};

/* An abort with a name reads "Move abort in 0x1::m: ENAME(0x60001): Its description." */
static bool has_abort_name(const mg_result *result, const char *name) {
    const char *start = strstr(result->vm_status, ": ");
    return start && strncmp(start + 2, name, strlen(name)) == 0 && start[2 + strlen(name)] == '(';
}

bool result_is_expected(const plan_step *step, const mg_result *result) {
    if (!step->expects_abort || result->success)
        return result->success && !step->expects_abort;
    const char *wanted = step->given[KEY_EXPECT_ABORT]->text;
    bool is_abort = result->status_code == MG_STATUS_ABORTED;
    bool any;
    uint64_t code;
    if (read_quantity(wanted, NULL, &code, NULL))
        return is_abort && result->abort_code == code;
    return strcmp(result->status, wanted) == 0 ||
           (is_abort && (yaml_read_truth(wanted, &any) || has_abort_name(result, wanted)));
}

static bool is_limit(mg_status status) {
    switch (status) {
    case MG_STATUS_OUT_OF_GAS:
    case MG_STATUS_EXECUTION_LIMIT_REACHED:
    case MG_STATUS_IO_LIMIT_REACHED:
    case MG_STATUS_STORAGE_LIMIT_REACHED:
    case MG_STATUS_STORAGE_WRITE_LIMIT_REACHED:
    case MG_STATUS_MEMORY_LIMIT_EXCEEDED:
    case MG_STATUS_DEPENDENCY_LIMIT_REACHED:
    case MG_STATUS_EXCEEDED_MAX_TRANSACTION_SIZE:
    case MG_STATUS_CALL_STACK_OVERFLOW:
        return true;
    default:
        return false;
    }
}

static bool place_of_largest(design *d, mg_gaslog *log, mg_charge_kind kind, code_place *place,
                             mg_error *error) {
    const mg_log_charge *largest = NULL;
    if (!mg_sources_apply(d->sources, log, error))
        return false;
    for (size_t i = 0; i < log->charge_count; i++) {
        if (log->charges[i].kind == kind && (!largest || log->charges[i].size > largest->size))
            largest = &log->charges[i];
    }
    return !largest || place_of_site(log, largest->site, &d->pool, place, error);
}

bool place_of_largest_charge(design *d, const plan_step *step, mg_charge_kind kind,
                             code_place *place, mg_error *error) {
    mg_gaslog *log = d->records[step->index].log;
    *place = NO_PLACE;
    return !log || place_of_largest(d, log, kind, place, error);
}

/* The chain checks the size of writes after the code has ended, so no instruction fails then. The
 * place is that of the largest write when the step last ran. */
static bool find_place(design *d, const plan_step *step, const mg_result *result, code_place *place,
                       mg_error *error) {
    mg_gaslog *log = mg_profiler_take(d->profiler, NULL);
    *place = NO_PLACE;
    bool ok = !log || (mg_sources_apply(d->sources, log, error) &&
                       place_of_site(log, log->stop, &d->pool, place, error));
    mg_gaslog_free(log);
    bool is_of_writes = is_limit(result->status_code) && !result->discarded;
    return ok && (*place->function || !is_of_writes ||
                  place_of_largest_charge(d, step, MG_CHARGE_WRITE, place, error));
}

static bool keep_failure(design *d, step_failure failure, buffer *message, mg_error *error) {
    failure.message = arena_string(&d->pool, buffer_string(message));
    if (buffer_check(message, error) && failure.status && failure.message)
        d->failure = arena_copy(&d->pool, &failure, sizeof failure);
    buffer_free(message);
    return d->failure ? false : error_memory(error);
}

/* "market::pool::bid, with i = 7," */
static void write_subject(const design *d, const plan_step *step, buffer *out) {
    buffer_format(out, "%s%s", step->kind == KEY_PUBLISH ? "publishing " : "",
                  step->given[step->kind]->text);
    for (size_t i = d->plan->size_count; i < d->scope.number_count; i++)
        buffer_format(out, ", %s%s = %llu%s", i == d->plan->size_count ? "with " : "",
                      d->scope.numbers[i].name, (unsigned long long)d->scope.numbers[i].value,
                      i + 1 == d->scope.number_count ? "," : "");
}

bool fail_with_result(design *d, const plan_step *step, const mg_result *result, mg_error *error) {
    step_failure failure = {.step = step, .status = arena_string(&d->pool, result->status)};
    failure.is_broke = result->status_code == MG_STATUS_INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE ||
                       (result->status_code == MG_STATUS_OUT_OF_GAS && step->kind != KEY_VIEW &&
                        !step->given[KEY_MAX_GAS] && result->max_gas < USUAL_MAX_GAS);
    failure.is_limit = is_limit(result->status_code) && !failure.is_broke;
    if (!find_place(d, step, result, &failure.where, error))
        return false;
    buffer message = {0};
    write_subject(d, step, &message);
    if (step->expects_abort)
        buffer_format(&message, " was to abort (%s), but", step->given[KEY_EXPECT_ABORT]->text);
    buffer_text(&message, result->success ? " succeeded" : " failed");
    if (*failure.where.place)
        buffer_format(&message, " at %s (%s)", failure.where.place, failure.where.text);
    if (!result->success)
        buffer_format(&message, ": %s", result->vm_status);
    /* The status of an abort with no description ends in a colon. */
    while (message.size > 0 && strchr(": ", message.data[message.size - 1]))
        message.size--;
    if (!result->success && result->status_code != MG_STATUS_ABORTED &&
        !strstr(result->vm_status, result->status))
        buffer_format(&message, " (%s)", result->status);
    if (*result->detail)
        buffer_format(&message, ": %s", result->detail);
    if (failure.is_broke)
        buffer_text(&message, "; its payer needs more funds under 'accounts'");
    return keep_failure(d, failure, &message, error);
}

bool fail_for_funds(design *d, const plan_step *step, mg_error *error) {
    step_failure failure = {.step = step,
                            .status =
                                mg_status_name(MG_STATUS_INSUFFICIENT_BALANCE_FOR_TRANSACTION_FEE),
                            .where = NO_PLACE,
                            .is_broke = true};
    buffer message = {0};
    write_subject(d, step, &message);
    buffer_format(&message, " could not run: %s; its payer needs more funds under 'accounts'",
                  error->message);
    return keep_failure(d, failure, &message, error);
}
