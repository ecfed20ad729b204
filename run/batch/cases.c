#include "run/batch/cases.h"

#include "run/batch/sorted.h"
#include "run/batch/sum.h"

#include <stdlib.h>

typedef struct case_sum {
    char label[sizeof((mg_batch_entry *)NULL)->label];
    char function[sizeof((mg_batch_entry *)NULL)->function]; /* "" if there is a label */
    mg_merger *costs;
} case_sum;

static int order_cases(const void *first, const void *second) {
    const case_sum *a = first;
    const case_sum *b = second;
    int order = strcmp(a->label, b->label);
    return order ? order : strcmp(a->function, b->function);
}

bool cases_add(case_sums *cases, const task *done, mg_error *error) {
    case_sum key = {0};
    FILL(key.label, done->entry.label);
    FILL(key.function, key.label[0] ? "" : done->entry.function);
    bool is_known;
    size_t at = sorted_find(cases->items, cases->count, sizeof key, &key, order_cases, &is_known);
    if (!is_known && cases->count == MG_BATCH_MAX_FUNCTIONS)
        return error_set(error, MG_ERROR_LIMIT,
                         "a batch's baseline holds at most %d labels and entry functions",
                         MG_BATCH_MAX_FUNCTIONS);
    if (!is_known) {
        if (!sorted_insert((void *)&cases->items, &cases->count, sizeof key, at))
            return error_memory(error);
        cases->items[at] = key;
    }
    return merge_into(&cases->items[at].costs, done->log, error);
}

/* As a baseline names code: without its address, unless that is the framework's. */
static const char *name_of(const case_sum *sum) {
    const char *module = strstr(sum->function, "::");
    if (sum->label[0])
        return sum->label;
    return module && module - sum->function == MG_ADDRESS_TEXT_SIZE - 1 ? module + 2
                                                                        : sum->function;
}

bool cases_finish(case_sums *cases, const mg_batch_options *options, mg_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < cases->count; i++) {
        mg_gaslog *log = mg_merger_result(cases->items[i].costs, error);
        ok = log && annotate_log(options, log, error) &&
             mg_baseline_add(options->baseline, name_of(&cases->items[i]), log, error);
        mg_gaslog_free(log);
    }
    return ok;
}

void cases_free(case_sums *cases) {
    for (size_t i = 0; i < cases->count; i++)
        mg_merger_free(cases->items[i].costs);
    free(cases->items);
    *cases = (case_sums){0};
}
