/* Adds logs up. Every rule for joining two values is commutative and associative, and the result
 * is put in an order that depends on content alone: so the order of the logs never shows. */
#include "profiler/log/merger.h"

#include <stdlib.h>

/* --- What the parts share --- */

const char *merger_keep(mg_merger *merger, const char *text) {
    const char *copy = text[0] ? arena_string(&merger->pool, text) : "";
    merger->failed |= !copy;
    return copy ? copy : "";
}

void *merger_item(mg_merger *merger, keyed_list *list, size_t size, bool *is_new) {
    void *item = keyed_item(list, size, is_new);
    merger->failed |= !item;
    return item;
}

void merger_agree(mg_merger *merger, const char **kept, const char *text, bool is_first) {
    if (is_first)
        *kept = merger_keep(merger, text);
    else if (!texts_equal(*kept, text))
        *kept = "";
}

void merger_keep_least(mg_merger *merger, const char **kept, const char *text, bool is_first) {
    if (is_first || strcmp(text, *kept) < 0)
        *kept = merger_keep(merger, text);
}

mg_bytes merger_keep_bytes(mg_merger *merger, mg_bytes bytes) {
    const uint8_t *copy = arena_copy(&merger->pool, bytes.data, bytes.size);
    merger->failed |= !copy;
    return (mg_bytes){copy, copy ? bytes.size : 0};
}

uint32_t *merger_numbers(mg_merger *merger, number_list *list, size_t count) {
    merger->failed |= !ARRAY_RESERVE(list->items, list->capacity, count + 1);
    while (!merger->failed && list->count < count)
        list->items[list->count++] = MG_NONE;
    return list->items;
}

/* --- The public calls --- */

static bool would_overflow(const mg_gaslog *sum, const mg_gaslog *log) {
    mg_cost total = sum->total;
    mg_cost_add(&total, &log->total);
    return !cost_is_in_range(&total) ||
           (log->transactions | (sum->transactions + log->transactions)) >= LOG_MAX_AMOUNT;
}

bool mg_merger_add(mg_merger *merger, const mg_gaslog *log, mg_error *error) {
    if (log->is_partial)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a snapshot of a running transaction cannot be merged");
    if (would_overflow(&merger->header, log))
        return error_set(error, MG_ERROR_LIMIT, "a total of the merged log would reach 2^60");
    if (merger->paths.keys.count + log->path_count > LOG_MAX_PATHS ||
        merger->charges.keys.count + log->charge_count > LOG_MAX_CHARGES)
        return error_set(error, MG_ERROR_LIMIT,
                         "the merged log would pass %d call paths or charges", LOG_MAX_PATHS);
    if (merger->failed)
        return error_memory(error);
    merge_header(merger, log);
    const uint32_t *paths = merge_code(merger, log);
    if (!merger->failed)
        merge_charges(merger, log, paths);
    return !merger->failed || error_memory(error);
}

mg_merger *mg_merger_new(mg_error *error) {
    mg_merger *merger = calloc(1, sizeof *merger);
    if (!merger) {
        (void)error_memory(error);
        return NULL;
    }
    merger->header = EMPTY_LOG;
    merger->header.is_merged = true;
    return merger;
}

void mg_merger_free(mg_merger *merger) {
    if (!merger)
        return;
    for (size_t i = 0; i < merger->paths.keys.count; i++)
        free(((merged_path *)merger->paths.items)[i].instructions);
    for (size_t i = 0; i < merger->assumption_count; i++)
        free(merger->assumptions[i].text);
    for (size_t i = 0; i < merger->charges.keys.count; i++)
        free(((merged_charge *)merger->charges.items)[i].details.fields);
    keyed_list *lists[] = {&merger->modules, &merger->functions, &merger->paths,
                           &merger->charges, &merger->headroom,  &merger->labels};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        keyed_list_free(lists[i]);
    free(merger->code_numbers.items);
    free(merger->charge_numbers.items);
    for (size_t i = 0; i < KNOWN_TREES; i++) {
        shared_release(merger->trees[i].tree);
        free(merger->trees[i].paths.items);
    }
    buffer_free(&merger->last_schedule);
    arena_free(&merger->pool);
    free(merger);
}
