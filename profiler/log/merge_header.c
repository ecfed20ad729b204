/* Merging all but code and charges: what ran, the totals, assumptions, headroom and labels. */
#include "profiler/log/merger.h"

#include "base/decimal.h"

#include <stdlib.h>

static void raise_to(uint64_t *kept, uint64_t value) {
    *kept = value > *kept ? value : *kept;
}

static void merge_schedule(mg_merger *merger, const mg_gaslog *log, bool is_first) {
    mg_gaslog *sum = &merger->header;
    /* The logs of one profiler share their names, so an equal array is an equal schedule. */
    mg_bytes array = {(const uint8_t *)log->schedule, log->schedule_size * sizeof *log->schedule};
    if (!is_first && array.size && bytes_equal(array, buffer_bytes(&merger->last_schedule)))
        return;
    buffer_clear(&merger->last_schedule);
    buffer_add(&merger->last_schedule, array.data, array.size);
    merger->failed |= merger->last_schedule.failed;
    if (is_first) {
        mg_gas_parameter *copy = arena_new(&merger->pool, mg_gas_parameter, log->schedule_size);
        merger->failed |= !copy;
        for (size_t i = 0; copy && i < log->schedule_size; i++)
            copy[i] = (mg_gas_parameter){merger_keep(merger, log->schedule[i].name),
                                         log->schedule[i].value};
        sum->schedule = copy;
        sum->schedule_size = copy ? log->schedule_size : 0;
    } else if (!schedules_equal(sum, log)) {
        sum->schedule_size = 0;
    }
}

static void merge_facts(mg_merger *merger, const mg_gaslog *log) {
    mg_gaslog *sum = &merger->header;
    bool is_first = sum->transactions == 0;
    merger_agree(merger, &sum->hash, log->hash, is_first);
    merger_agree(merger, &sum->sender, log->sender, is_first);
    merger_agree(merger, &sum->kind, log->kind, is_first);
    merger_agree(merger, &sum->function, log->function, is_first);
    merger_agree(merger, &sum->state, log->state, is_first);
    merger_agree(merger, &sum->vm_status, log->vm_status, is_first);
    merger_agree(merger, &sum->stop_phase, log->stop_phase, is_first);
#define AGREE(member) sum->member = is_first || sum->member == log->member ? log->member : 0
    AGREE(chain_id);
    AGREE(max_gas);
    AGREE(gas_unit_price);
    AGREE(gas_version);
    AGREE(gas_scaling_factor);
    AGREE(discarded);
    AGREE(failure_status);
    AGREE(abort_code);
    AGREE(free_event_bytes);
    AGREE(free_write_bytes);
#undef AGREE
    if (is_first || log->ledger_version < sum->ledger_version)
        sum->ledger_version = log->ledger_version;
    raise_to(&sum->last_ledger_version, log->last_ledger_version);
    raise_to(&sum->peak_memory, log->peak_memory);
    merge_schedule(merger, log, is_first);
    sum->transactions += log->transactions;
    sum->failures += log->failures;
    sum->gas_used += log->gas_used;
    sum->traversal_gas += log->traversal_gas;
    sum->execution_gas_units += log->execution_gas_units;
    sum->io_gas_units += log->io_gas_units;
    sum->octas_charged += log->octas_charged;
}

/* If the text ends with an amount, it is cut before that. */
static bool take_amount(mg_bytes *text, uint64_t *amount) {
    size_t ending = strlen(AMOUNT_ENDING);
    if (text->size < ending || memcmp(text->data + text->size - ending, AMOUNT_ENDING, ending) != 0)
        return false;
    size_t end = text->size - ending;
    size_t start = end;
    while (start > 0 && is_decimal_digit(text->data[start - 1]))
        start--;
    if (start == 0 || text->data[start - 1] != '(' ||
        !decimal_read_u64((mg_bytes){text->data + start, end - start}, amount))
        return false;
    text->size = start;
    return true;
}

static int compare_assumption(const merged_assumption *kept, mg_bytes text, bool has_amount) {
    int order = bytes_compare(text_bytes(kept->text), text);
    return order ? order : COMPARE(kept->has_amount, has_amount);
}

/* Keeps the first MERGE_MAX_ASSUMPTIONS in alphabetical order, whatever order they come in. */
static void merge_assumption(mg_merger *merger, const char *whole) {
    merged_assumption *all = merger->assumptions;
    mg_bytes text = text_bytes(whole);
    uint64_t amount = 0;
    bool has_amount = take_amount(&text, &amount);
    size_t at = 0;
    int order = -1;
    while (at < merger->assumption_count &&
           (order = compare_assumption(&all[at], text, has_amount)) < 0)
        at++;
    if (order == 0)
        all[at].amount += amount;
    if (order == 0 || at == MERGE_MAX_ASSUMPTIONS)
        return;
    char *copy = strndup(whole, text.size);
    merger->failed |= !copy;
    if (!copy)
        return;
    if (merger->assumption_count == MERGE_MAX_ASSUMPTIONS)
        free(all[--merger->assumption_count].text);
    memmove(&all[at + 1], &all[at], (merger->assumption_count++ - at) * sizeof *all);
    all[at] = (merged_assumption){copy, has_amount, amount};
}

/* Logs list the same limits in the same order as a rule, so `guess` is tried first. */
static void merge_headroom(mg_merger *merger, const mg_headroom *from, size_t guess) {
    keyed_list *all = &merger->headroom;
    mg_headroom *kept = guess < all->keys.count ? (mg_headroom *)all->items + guess : NULL;
    bool is_new = false;
    if (!kept || strcmp(kept->name, from->name) != 0) {
        key_text(&all->keys, from->name);
        if (!(kept = merger_item(merger, all, sizeof *kept, &is_new)))
            return;
        merger_keep_least(merger, &kept->name, from->name, is_new);
    }
    merger_keep_least(merger, &kept->unit, from->unit, is_new);
    if (is_new || from->used > kept->used ||
        (from->used == kept->used && from->limit < kept->limit)) {
        kept->used = from->used;
        kept->limit = from->limit;
    }
}

static void merge_label(mg_merger *merger, const mg_label *from) {
    key_text(&merger->labels.keys, from->address);
    bool is_new;
    mg_label *kept = merger_item(merger, &merger->labels, sizeof *kept, &is_new);
    if (!kept)
        return;
    merger_keep_least(merger, &kept->address, from->address, is_new);
    merger_keep_least(merger, &kept->name, from->name, is_new);
}

void merge_header(mg_merger *merger, const mg_gaslog *log) {
    if (log->transactions)
        merge_facts(merger, log);
    mg_cost_add(&merger->header.total, &log->total);
    for (size_t i = 0; i < log->assumption_count; i++)
        merge_assumption(merger, log->assumptions[i]);
    for (size_t i = 0; i < log->headroom_count; i++)
        merge_headroom(merger, &log->headroom[i], i);
    for (size_t i = 0; i < log->label_count; i++)
        merge_label(merger, &log->labels[i]);
}
