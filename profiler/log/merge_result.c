/* Puts a merger's lists in an order that depends on their content alone. */
#include "profiler/log/merger.h"

#include <inttypes.h>

/* A copy of a list's item, and where it was. The item comes first, for the comparisons. */
#define SORTABLE(type)                                                                             \
    struct {                                                                                       \
        type item;                                                                                 \
        uint32_t was;                                                                              \
    }

static int compare_modules(const void *first, const void *second) {
    const mg_log_module *a = first;
    const mg_log_module *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : bytes_compare(a->bytecode, b->bytecode);
}

static int compare_functions(const void *first, const void *second) {
    const mg_log_function *a = first;
    const mg_log_function *b = second;
    int order = COMPARE(a->module, b->module);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : COMPARE(a->instruction_count, b->instruction_count);
}

static int compare_paths(const void *first, const void *second) {
    const mg_log_path *a = first;
    const mg_log_path *b = second;
    int order = COMPARE(a->parent, b->parent);
    order = order ? order : COMPARE(a->call_offset, b->call_offset);
    order = order ? order : COMPARE(a->function, b->function);
    return order ? order : strcmp(a->type_arguments, b->type_arguments);
}

static int compare_charges(const void *first, const void *second) {
    const mg_log_charge *a = first;
    const mg_log_charge *b = second;
    int order = COMPARE(charge_variety(a), charge_variety(b));
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->key_type, b->key_type);
    order = order ? order : COMPARE(a->site.path, b->site.path);
    return order ? order : COMPARE(a->site.offset, b->site.offset);
}

/* Each of these fills one list of `log`, and gives the new index of each item, or NULL. */

static uint32_t *sort_modules(const mg_merger *merger, mg_gaslog *log, arena *pool) {
    size_t count = merger->modules.keys.count;
    typedef SORTABLE(mg_log_module) entry;
    entry *entries = arena_new(pool, entry, count);
    mg_log_module *sorted = arena_new(pool, mg_log_module, count);
    uint32_t *moved = arena_new(pool, uint32_t, count);
    if (!entries || !sorted || !moved)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (entry){((const mg_log_module *)merger->modules.items)[i], i};
    sort_items(entries, count, sizeof *entries, compare_modules);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = entries[i].item;
        moved[entries[i].was] = i;
    }
    log->modules = sorted;
    log->module_count = count;
    return moved;
}

static uint32_t *sort_functions(const mg_merger *merger, mg_gaslog *log, arena *pool,
                                const uint32_t *modules) {
    size_t count = merger->functions.keys.count;
    typedef SORTABLE(mg_log_function) entry;
    entry *entries = arena_new(pool, entry, count);
    const merged_function *items = (const merged_function *)merger->functions.items;
    mg_log_function *sorted = arena_new(pool, mg_log_function, count);
    log_origin *origins = arena_new(pool, log_origin, count);
    uint32_t *moved = arena_new(pool, uint32_t, count);
    if (!entries || !sorted || !origins || !moved)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = (entry){items[i].function, i};
        entries[i].item.module = modules[entries[i].item.module];
    }
    sort_items(entries, count, sizeof *entries, compare_functions);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = entries[i].item;
        origins[i] = items[entries[i].was].origin;
        moved[entries[i].was] = i;
        if (origins[i].package[0])
            log->origin_count = count;
    }
    log->functions = sorted;
    log->origins = origins;
    log->function_count = count;
    return moved;
}

typedef struct path_entry {
    mg_log_path item;
    uint32_t was;
    uint32_t depth;
} path_entry;

static int compare_depths(const void *a, const void *b) {
    return COMPARE(((const path_entry *)a)->depth, ((const path_entry *)b)->depth);
}

/* Level by level, so that parents have their final numbers when their children are compared. */
static uint32_t *sort_paths(const mg_merger *merger, mg_gaslog *log, arena *pool,
                            const uint32_t *functions) {
    size_t count = merger->paths.keys.count;
    path_entry *entries = arena_new(pool, path_entry, count);
    mg_log_path *sorted = arena_new(pool, mg_log_path, count);
    uint32_t *moved = arena_new(pool, uint32_t, count);
    if (!entries || !sorted || !moved)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        mg_log_path path = ((const merged_path *)merger->paths.items)[i].path;
        path.function = functions[path.function];
        entries[i] =
            (path_entry){path, i, path.parent == MG_NONE ? 0 : entries[path.parent].depth + 1};
    }
    sort_items(entries, count, sizeof *entries, compare_depths);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && entries[end].depth == entries[start].depth; end++)
            if (entries[end].depth)
                entries[end].item.parent = moved[entries[end].item.parent];
        sort_items(&entries[start], end - start, sizeof *entries, compare_paths);
        for (uint32_t i = start; i < end; i++) {
            sorted[i] = entries[i].item;
            moved[entries[i].was] = i;
        }
    }
    log->paths = sorted;
    log->path_count = count;
    return moved;
}

static void *copy_list(arena *pool, const keyed_list *list, size_t item_size, size_t *count) {
    *count = list->keys.count;
    return arena_copy(pool, list->items, *count * item_size);
}

static const char **spell_assumptions(const mg_merger *merger, arena *pool) {
    const char **texts = arena_new(pool, const char *, merger->assumption_count);
    for (size_t i = 0; texts && i < merger->assumption_count; i++) {
        const merged_assumption *one = &merger->assumptions[i];
        texts[i] = one->has_amount
                       ? arena_format(pool, "%s%" PRIu64 AMOUNT_ENDING, one->text, one->amount)
                       : one->text;
        if (!texts[i])
            return NULL;
    }
    return texts;
}

static bool sort_charges(const mg_merger *merger, mg_gaslog *log, arena *pool,
                         const uint32_t *paths) {
    merged_charge *entries = copy_list(pool, &merger->charges, sizeof *entries, &log->charge_count);
    size_t count = log->charge_count;
    mg_log_charge *charges = arena_new(pool, mg_log_charge, count);
    log_detail *details = arena_new(pool, log_detail, count);
    if (!entries || !charges || !details)
        return false;
    for (size_t i = 0; i < count; i++)
        if (entries[i].charge.site.path != MG_NONE)
            entries[i].charge.site.path = paths[entries[i].charge.site.path];
    sort_items(entries, count, sizeof *entries, compare_charges);
    for (size_t i = 0; i < count; i++) {
        charges[i] = entries[i].charge;
        if (!detail_sum_result(&entries[i].details, &details[i], pool))
            return false;
        if (details[i].is_known)
            log->detail_count = count;
    }
    log->charges = charges;
    log->details = details;
    return true;
}

static bool fill_draft(const mg_merger *merger, mg_gaslog *log, arena *pool) {
    *log = merger->header;
    log->assumptions = spell_assumptions(merger, pool);
    log->assumption_count = merger->assumption_count;
    const uint32_t *modules = sort_modules(merger, log, pool);
    const uint32_t *functions = modules ? sort_functions(merger, log, pool, modules) : NULL;
    const uint32_t *paths = functions ? sort_paths(merger, log, pool, functions) : NULL;
    log->headroom = copy_list(pool, &merger->headroom, sizeof(mg_headroom), &log->headroom_count);
    log->labels = copy_list(pool, &merger->labels, sizeof(mg_label), &log->label_count);
    if (!log->assumptions || !paths || !log->headroom || !log->labels ||
        !sort_charges(merger, log, pool, paths))
        return false;
    sort_items(log->headroom, log->headroom_count, sizeof(mg_headroom), compare_leading_text);
    sort_items(log->labels, log->label_count, sizeof(mg_label), compare_leading_text);
    return true;
}

mg_gaslog *mg_merger_result(mg_merger *merger, mg_error *error) {
    mg_gaslog *draft = log_new(error);
    if (!draft)
        return NULL;
    mg_gaslog *result = NULL;
    merge_repeats(merger);
    if (!merger->failed && fill_draft(merger, draft, &store_of(draft)->pool))
        result = log_copy(draft, error);
    else
        (void)error_memory(error);
    mg_gaslog_free(draft);
    return result;
}
