/* A baseline's cases, and the functions and dependencies that they share. */
#include "profiler/compare/baseline.h"

#include "base/number.h"
#include "profiler/query/names.h"

#include <stdlib.h>

mg_baseline *mg_baseline_new(mg_error *error) {
    mg_baseline *baseline = calloc(1, sizeof *baseline);
    if (!baseline)
        (void)error_memory(error);
    return baseline;
}

void mg_baseline_free(mg_baseline *baseline) {
    if (!baseline)
        return;
    for (size_t i = 0; i < baseline->cases.keys.count; i++) {
        baseline_case *one = case_at(baseline, i);
        keyed_list_free(&one->nodes);
        free(one->parts);
        free(one->failure_kinds);
    }
    keyed_list_free(&baseline->cases);
    keyed_list_free(&baseline->units);
    keyed_list_free(&baseline->notes);
    buffer_free(&baseline->name);
    free(baseline->numbers);
    arena_free(&baseline->pool);
    free(baseline);
}

/* --- Notes --- */

bool mg_baseline_set_note(mg_baseline *baseline, const char *name, const char *text,
                          mg_error *error) {
    if (baseline->notes.keys.count == BASELINE_MAX_CASES && !mg_baseline_note(baseline, name))
        return error_set(error, MG_ERROR_LIMIT, "a baseline holds at most %d notes",
                         BASELINE_MAX_CASES);
    baseline_note copy = {arena_string(&baseline->pool, name), arena_string(&baseline->pool, text)};
    if (!copy.name || !copy.text)
        return error_memory(error);
    bool is_new;
    buffer_text(&baseline->notes.keys.key, name);
    baseline_note *note = keyed_item(&baseline->notes, sizeof *note, &is_new);
    if (note)
        *note = copy;
    return note || error_memory(error);
}

const char *mg_baseline_note(const mg_baseline *baseline, const char *name) {
    uint32_t index = dictionary_find(&baseline->notes.keys, text_bytes(name));
    return index == MG_NONE ? NULL : ((const baseline_note *)baseline->notes.items)[index].text;
}

/* --- Cases --- */

size_t mg_baseline_case_count(const mg_baseline *baseline) {
    return baseline->cases.keys.count;
}

const baseline_case *baseline_find(const mg_baseline *baseline, const char *name) {
    uint32_t index = dictionary_find(&baseline->cases.keys, text_bytes(name));
    return index == MG_NONE ? NULL : case_at(baseline, index);
}

static bool has_room_for(const mg_baseline *baseline, const char *name, mg_error *error) {
    bool is_full = mg_baseline_case_count(baseline) == BASELINE_MAX_CASES ||
                   baseline->name_bytes + strlen(name) > BASELINE_MAX_SIZE;
    return !is_full || baseline_find(baseline, name) ||
           error_set(error, MG_ERROR_LIMIT,
                     "a baseline holds at most %d cases, and %d bytes of their names",
                     BASELINE_MAX_CASES, BASELINE_MAX_SIZE);
}

baseline_case *baseline_open_case(mg_baseline *baseline, const char *name, bool *is_new,
                                  mg_error *error) {
    if (!has_room_for(baseline, name, error))
        return NULL;
    buffer_text(&baseline->cases.keys.key, name);
    baseline_case *open = keyed_item(&baseline->cases, sizeof *open, is_new);
    if (open && *is_new) {
        open->name = arena_string(&baseline->pool, name);
        baseline->name_bytes += strlen(name);
    }
    if (!open || !open->name) {
        (void)error_memory(error);
        return NULL;
    }
    for (uint32_t i = 0; i < open->part_count; i++)
        unit_at(baseline, open->parts[i].unit)->part = i;
    return open;
}

const char **case_names(const mg_baseline *a, const mg_baseline *b, arena *pool, size_t *count) {
    size_t more = b ? b->cases.keys.count : 0;
    const char **names = arena_new(pool, const char *, a->cases.keys.count + more);
    if (!names)
        return NULL;
    for (*count = 0; *count < a->cases.keys.count; ++*count)
        names[*count] = case_at(a, *count)->name;
    for (size_t i = 0; i < more; i++)
        if (!baseline_find(a, case_at(b, i)->name))
            names[(*count)++] = case_at(b, i)->name;
    sort_items((void *)names, *count, sizeof *names, compare_leading_text);
    return names;
}

/* The kinds that are kept are the first by their text, so the order of additions never shows. */
bool case_add_failures(mg_baseline *baseline, baseline_case *to, const char *kind, uint64_t count) {
    size_t at = 0;
    while (at < to->failure_kind_count && strcmp(to->failure_kinds[at].text, kind) < 0)
        at++;
    if (at == MOST_FAILURE_KINDS)
        return true;
    if (at == to->failure_kind_count || strcmp(to->failure_kinds[at].text, kind) != 0) {
        size_t kept = smaller(to->failure_kind_count, MOST_FAILURE_KINDS - 1);
        const char *text = arena_string(&baseline->pool, kind);
        failure_kind *kinds = text ? realloc(to->failure_kinds, (kept + 1) * sizeof *kinds) : NULL;
        if (!kinds)
            return false;
        memmove(kinds + at + 1, kinds + at, (kept - at) * sizeof *kinds);
        kinds[at] = (failure_kind){text, 0};
        to->failure_kinds = kinds;
        to->failure_kind_count = kept + 1;
    }
    to->failure_kinds[at].count += count;
    return true;
}

/* --- Units and parts --- */

/* A function's key is its name. A dependency's has the name's terminator too. */
static mg_bytes unit_key(const char *name, bool is_dependency) {
    return (mg_bytes){(const uint8_t *)name, strlen(name) + is_dependency};
}

uint32_t baseline_unit(mg_baseline *baseline, const char *name, bool is_dependency) {
    mg_bytes key = unit_key(name, is_dependency);
    buffer_add(&baseline->units.keys.key, key.data, key.size);
    bool is_new;
    code_unit *unit = keyed_item(&baseline->units, sizeof *unit, &is_new);
    if (unit && is_new)
        *unit = (code_unit){arena_string(&baseline->pool, name), .is_dependency = is_dependency};
    return unit && unit->name ? (uint32_t)(unit - unit_at(baseline, 0)) : MG_NONE;
}

const code_unit *baseline_find_unit(const mg_baseline *baseline, const char *name,
                                    bool is_dependency) {
    uint32_t index = dictionary_find(&baseline->units.keys, unit_key(name, is_dependency));
    return index == MG_NONE ? NULL : unit_at(baseline, index);
}

static bool make_room_for_part(mg_baseline *baseline, baseline_case *open, mg_error *error) {
    if (++baseline->part_count > BASELINE_MAX_PARTS)
        return error_set(error, MG_ERROR_LIMIT,
                         "a baseline holds at most %d costs of functions and dependencies",
                         BASELINE_MAX_PARTS);
    if (open->part_count < open->part_capacity)
        return true;
    /* Most cases have a part or two, and there may be very many cases. */
    size_t capacity = 2 * open->part_capacity + 1;
    case_part *parts = realloc(open->parts, capacity * sizeof *parts);
    if (!parts)
        return error_memory(error);
    open->parts = parts;
    open->part_capacity = capacity;
    return true;
}

uint32_t baseline_part(mg_baseline *baseline, baseline_case *open, uint32_t unit, uint32_t caller,
                       mg_error *error) {
    if (unit == MG_NONE) {
        (void)error_memory(error);
        return MG_NONE;
    }
    uint32_t *part = &unit_at(baseline, unit)->part;
    if (*part < open->part_count && open->parts[*part].unit == unit)
        return *part;
    if (!make_room_for_part(baseline, open, error))
        return MG_NONE;
    *part = (uint32_t)open->part_count++;
    open->parts[*part] = (case_part){.unit = unit, .caller = caller};
    return *part;
}

mg_cost cost_in_case(const baseline_case *of, const uint64_t amount[MG_CATEGORY_COUNT]) {
    mg_cost cost = {0};
    memcpy(cost.amount, amount, sizeof cost.amount);
    for (size_t i = 0; i < MG_CATEGORY_STORAGE_FEE; i++)
        cost.gas += amount[i];
    cost.net = money_share(cost_gas_worth(&of->total), cost.gas, of->total.gas);
    cost_add_storage_to_net(&cost);
    return cost;
}

mg_cost case_rest(const baseline_case *of) {
    mg_cost rest = of->total;
    for (size_t i = 0; i < of->part_count; i++)
        for (size_t category = 0; category < MG_CATEGORY_COUNT; category++)
            rest.amount[category] -= of->parts[i].amount[category];
    return cost_in_case(of, rest.amount);
}

/* Where value traversal is charged, every read pays for it. */
bool prices_differ(const baseline_case *a, const baseline_case *b) {
    const baseline_case *without = a->traversal_gas ? b : a;
    const baseline_case *with = a->traversal_gas ? a : b;
    return strcmp(a->schedule, b->schedule) != 0 ||
           (with->traversal_gas && !without->traversal_gas &&
            (without->total.amount[MG_CATEGORY_IO_READS] ||
             without->total.gas + with->traversal_gas == with->total.gas));
}

const char *without_addresses(buffer *out, const char *text) {
    buffer_clear(out);
    for (mg_bytes address = next_address(text); address.size; address = next_address(text)) {
        bool is_dropped = address.size == LONG_ADDRESS_SIZE && module_after(address).size;
        const char *end = (const char *)address.data + (is_dropped ? 0 : address.size);
        buffer_add(out, text, (size_t)(end - text));
        text = is_dropped ? end + address.size + strlen("::") : end;
    }
    buffer_text(out, text);
    return buffer_string(out);
}
