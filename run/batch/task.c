#include "run/batch/task.h"

#include "run/batch/stats.h"

#define TEXTS_OF(t)                                                                                \
    { &(t)->label, &(t)->error, &(t)->mismatch, &(t)->change, &(t)->row }

void task_begin(task *t) {
    buffer *texts[] = TEXTS_OF(t);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_clear(texts[i]);
    t->outcome = TASK_PASSED_OVER;
    t->entry = (mg_batch_entry){.number = t->item.end.entries};
    t->before = (mg_batch_sums){0};
    t->max_gas_needed = 0;
    t->is_checked = false;
}

void task_note_log(task *t, const mg_gaslog *log, const mg_gaslog *before) {
    t->entry.cost = sums_of_log(log);
    t->cost = log->total;
    t->gas_unit_price = log->gas_unit_price;
    if (before)
        t->before = sums_of_log(before);
    FILL(t->entry.hash, log->hash);
    FILL(t->entry.sender, log->sender);
    FILL(t->entry.note, log->vm_status);
}

bool task_check(const task *t, mg_error *error) {
    const buffer *texts[] = TEXTS_OF(t);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!buffer_check(texts[i], error))
            return false;
    return true;
}

void task_trim(task *t, size_t kept_size) {
    buffer *texts[] = TEXTS_OF(t);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i]->capacity > kept_size)
            buffer_free(texts[i]);
    if (t->item.text.capacity > kept_size)
        buffer_free(&t->item.text);
    mg_gaslog_free(t->log);
    t->log = NULL;
}
