#include "profiler/query/tabulate.h"

#include <stdlib.h>

typedef struct open_row {
    mg_row row;
    size_t active_calls;
    bool has_fixed_place;
    mg_money costliest; /* the size of the charge that gave it its place */
    mg_money rank;
} open_row;

static open_row *row_at(const tabulator *table, uint32_t index) {
    return (open_row *)table->rows.items + index;
}

static void set_place(mg_row *row, code_place place) {
    row->function = place.function;
    row->line = place.line;
    row->offset = place.offset;
}

static void key_place(dictionary *keys, code_place place) {
    key_bytes(keys, (mg_bytes){(const uint8_t *)&place, sizeof place});
}

/* NULL if memory runs out. */
static open_row *look_up_row(tabulator *table, const row_id *id) {
    dictionary *keys = &table->rows.keys;
    key_text(keys, id->kind);
    key_text(keys, id->name);
    key_place(keys, id->place);
    bool is_new;
    open_row *open = keyed_item(&table->rows, sizeof *open, &is_new);
    if (open && is_new) {
        open->row.kind = id->kind;
        open->row.name = arena_string(&table->query->pool, id->name);
        open->has_fixed_place = id->place.function != MG_NONE || table->grouping->is_placeless;
        open->costliest.octas = -1;
        set_place(&open->row, id->place);
    }
    table->failed |= !open || !open->row.name || table->name.failed;
    return table->failed ? NULL : open;
}

/* A large call tree asks for the same few rows again and again. */
static open_row *find_row(tabulator *table, const row_id *id) {
    const code_place place = id->place;
    size_t hash = (uintptr_t)id->name / 8 + (size_t)place.function * 31 + place.line + place.offset;
    struct recent_row *recent = &table->recent[hash % RECENT_ROWS];
    open_row *open = recent->row ? row_at(table, recent->row - 1) : NULL;
    if (open && !table->name.failed && memcmp(&recent->place, &place, sizeof place) == 0 &&
        open->row.kind == id->kind &&
        (recent->name == id->name || strcmp(open->row.name, id->name) == 0))
        return open;
    open = look_up_row(table, id);
    if (open)
        *recent = (struct recent_row){id->name == (const char *)table->name.data ? NULL : id->name,
                                      place, (uint32_t)(open - row_at(table, 0)) + 1};
    return open;
}

/* How often one instruction ran, within one row. */
typedef struct run_count {
    uint32_t key[3]; /* the row, the function and the offset */
    uint64_t count;
} run_count;

/* NULL if memory runs out. */
static run_count *find_runs(tabulator *table, uint32_t row, uint32_t function, uint32_t offset) {
    const uint32_t key[] = {row, function, offset};
    uint32_t *recent = &table->recent_runs[(row * 7 + function * 31 + offset) % RECENT_RUNS];
    run_count *runs = *recent ? (run_count *)table->runs.items + *recent - 1 : NULL;
    if (runs && runs->key[0] == row && runs->key[1] == function && runs->key[2] == offset)
        return runs;
    buffer_add(&table->runs.keys.key, key, sizeof key);
    bool is_new;
    if (!(runs = keyed_item(&table->runs, sizeof *runs, &is_new)))
        return NULL;
    memcpy(runs->key, key, sizeof key);
    *recent = (uint32_t)(runs - (run_count *)table->runs.items) + 1;
    return runs;
}

static void count_runs(tabulator *table, open_row *open, const mg_sample *sample) {
    const mg_log_path *path = &table->query->log->paths[sample->site.path];
    bool is_entry = sample->site.offset == MG_OFFSET_ENTRY;
    if (sample->opcode == MG_OP_CREATE_TY && !sample->is_native && !is_entry)
        return;
    run_count *runs =
        find_runs(table, (uint32_t)(open - row_at(table, 0)), path->function, sample->site.offset);
    table->failed |= !runs;
    if (runs && (runs->count += is_entry ? path->calls : sample->count) > open->row.count)
        open->row.count = runs->count;
}

/* A row without a place of its own takes that of its costliest charge. */
static void offer_place(tabulator *table, open_row *open, mg_money cost, mg_log_site site) {
    mg_money size = money_size(cost);
    if (open->has_fixed_place || mg_money_compare(size, open->costliest) <= 0)
        return;
    open->costliest = size;
    set_place(&open->row, place_of(table->query->log, user_site(table->query, site)));
}

static void count_charge(tabulator *table, open_row *open, const mg_sample *sample) {
    open->row.count += sample->count;
    if (sample->category < MG_CATEGORY_STORAGE_FEE)
        open->row.size += sample->charge->size;
    offer_place(table, open, sample->net, sample->site);
}

static bool add_sample(void *user, const mg_sample *sample) {
    tabulator *table = user;
    const row_rules *rules = table->grouping;
    row_id id = {.place = NO_PLACE};
    buffer_clear(&table->name);
    open_row *open = rules->sample(table, sample, &id) ? find_row(table, &id) : NULL;
    if (!open)
        return !table->failed;
    mg_cost_add_sample(&open->row.self, sample);
    if (!open->active_calls)
        mg_cost_add_sample(&open->row.total, sample);
    if (sample->charge && (!rules->call || sample->site.path == MG_NONE))
        count_charge(table, open, sample);
    else if (!sample->charge && rules->counts_instructions)
        count_runs(table, open, sample);
    else if (!sample->charge && !rules->counts_calls)
        open->row.count += sample->count;
    return !table->failed;
}

static bool is_free(const mg_cost *cost) {
    return !cost->gas && !cost->amount[MG_CATEGORY_STORAGE_FEE] &&
           !cost->amount[MG_CATEGORY_STORAGE_REFUND];
}

static bool add_fields(tabulator *table, const mg_log_charge *charge) {
    size_t count;
    const mg_field *const *fields = mg_query_fields(table->query, charge, &count, NULL);
    table->failed |= !fields;
    for (size_t i = 0; i < count && !table->failed; i++) {
        const mg_field *field = fields[i];
        uint64_t size = field->size ? field->size : field->old_size;
        if (is_free(&field->self) && (size == 0 || field->kind == MG_FIELD_PADDING))
            continue;
        open_row *open =
            find_row(table, &(row_id){mg_field_verb(charge, field), field->path, NO_PLACE});
        if (!open)
            break;
        mg_cost_add(&open->row.self, &field->self);
        mg_cost_add(&open->row.total, &field->total);
        open->row.count += field->count;
        open->row.size += size;
        offer_place(table, open, field->self.net, charge->site);
    }
    return !table->failed;
}

static bool add_charge(tabulator *table, const mg_log_charge *charge) {
    const mg_gaslog *log = table->query->log;
    return table->grouping->is_by_field && detail_of(log, charge)->is_known
               ? add_fields(table, charge)
               : visit_charge(log, charge, add_sample, table);
}

static void add_samples(tabulator *table, uint32_t path) {
    const mg_query *query = table->query;
    if (!table->grouping->sample || !query_keeps(query, path))
        return;
    bool has_code = path != MG_NONE && !table->grouping->is_of_charges;
    if (has_code && !(table->grouping->is_by_path ? visit_code_sum : visit_code)(query->log, path,
                                                                                 add_sample, table))
        return;
    uint32_t next = path == MG_NONE ? query->first_outside_charge : query->links[path].first_charge;
    while (next != MG_NONE && add_charge(table, &query->log->charges[next]))
        next = query->next_charge[next];
}

/* Gives the row of the call, or MG_NONE. */
static uint32_t enter_path(tabulator *table, uint32_t path) {
    const row_rules *rules = table->grouping;
    row_id id = {.place = NO_PLACE};
    if (!rules->call || !rules->call(table, path, &id))
        return MG_NONE;
    mg_cost total = path_total(table->query, path);
    open_row *open =
        query_keeps(table->query, path) || !is_free(&total) ? find_row(table, &id) : NULL;
    if (!open)
        return MG_NONE;
    if (open->active_calls++ == 0)
        mg_cost_add(&open->row.total, &total);
    if (rules->counts_calls)
        open->row.count += table->query->log->paths[path].calls;
    if (rules->takes_callee_self) {
        mg_cost self = path_self(table->query, path);
        mg_cost_add(&open->row.self, &self);
    }
    return (uint32_t)(open - row_at(table, 0));
}

typedef struct open_call {
    uint32_t end; /* the position after its subtree */
    uint32_t row;
} open_call;

/* Visits the paths at these positions, which rise; with `positions` NULL, at all. */
static void walk(tabulator *table, const uint32_t *positions, size_t count) {
    const mg_query *query = table->query;
    open_call *stack = malloc((count + 1) * sizeof *stack);
    table->failed |= !stack;
    size_t depth = 0;
    for (uint32_t i = 0; stack && i < count && !table->failed; i++) {
        uint32_t position = positions ? positions[i] : i;
        for (; depth && stack[depth - 1].end <= position; depth--)
            row_at(table, stack[depth - 1].row)->active_calls--;
        uint32_t path = query->path_at[position];
        if (table->grouping->is_of_charges && query->links[path].charge_total == MG_NONE) {
            i += query->links[path].size - 1;
            continue;
        }
        uint32_t row = enter_path(table, path);
        if (row != MG_NONE)
            stack[depth++] = (open_call){position + query->links[path].size, row};
        if (!positions || query->log->paths[path].function == table->function)
            add_samples(table, path);
    }
    free(stack);
}

static int compare_positions(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Only the function's own paths and the calls that they make, so a listing costs no more. */
static void walk_function(tabulator *table) {
    const mg_query *query = table->query;
    const path_links *links = query->links;
    buffer positions = {0};
    uint32_t first = table->function < query->log->function_count
                         ? query->first_of_function[table->function]
                         : MG_NONE;
    for (uint32_t path = first; path != MG_NONE; path = links[path].next_of_function) {
        buffer_add(&positions, &links[path].position, sizeof(uint32_t));
        for (uint32_t child = first_child(query, path); child != MG_NONE;
             child = next_sibling(query, child))
            if (query->log->paths[child].function != table->function)
                buffer_add(&positions, &links[child].position, sizeof(uint32_t));
    }
    size_t count = positions.size / sizeof(uint32_t);
    table->failed |= positions.failed;
    sort_items(positions.data, count, sizeof(uint32_t), compare_positions);
    walk(table, (const uint32_t *)positions.data, count);
    buffer_free(&positions);
}

static mg_money rank_of(const mg_row *row, mg_order order) {
    const mg_cost *cost = order.by_total ? &row->total : &row->self;
    switch (order.measure) {
    case MG_MEASURE_GAS:
        return money_of_octas(cost->gas);
    case MG_MEASURE_STORAGE:
        return money_of_octas(cost->amount[MG_CATEGORY_STORAGE_FEE] -
                              cost->amount[MG_CATEGORY_STORAGE_REFUND]);
    case MG_MEASURE_COUNT:
        return money_of_octas(row->count);
    default:
        return cost->net;
    }
}

static int compare_rows(const void *first, const void *second) {
    const mg_row *a = first;
    const mg_row *b = second;
    int order = mg_money_compare(((const open_row *)second)->rank, ((const open_row *)first)->rank);
    order = order ? order : COMPARE(b->self.gas, a->self.gas);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : strcmp(a->kind, b->kind);
    order = order ? order : COMPARE(a->function, b->function);
    order = order ? order : COMPARE(a->line, b->line);
    return order ? order : COMPARE(a->offset, b->offset);
}

static const mg_table *close_rows(tabulator *table, const mg_order *order) {
    mg_query *query = table->query;
    size_t count = table->rows.keys.count;
    for (uint32_t i = 0; order && i < count; i++)
        row_at(table, i)->rank = rank_of(&row_at(table, i)->row, *order);
    if (order)
        sort_items(table->rows.items, count, sizeof(open_row), compare_rows);
    mg_table *result = arena_new(&query->pool, mg_table, 1);
    mg_row *rows = arena_new(&query->pool, mg_row, count);
    if (!result || !rows)
        return NULL;
    *result = (mg_table){.rows = rows, .row_count = count};
    for (uint32_t i = 0; i < count; i++) {
        mg_row *row = &rows[i];
        *row = row_at(table, i)->row;
        code_place place = {row->function, row->line, row->offset};
        mg_bytes source = place_source(query->log, place);
        row->place = place_text(&query->pool, query->log, place);
        row->text = arena_text(&query->pool, source.data, source.size);
        if (!row->place || !row->text)
            return NULL;
        mg_cost_add(&result->total, &row->self);
    }
    return result;
}

const mg_table *tabulate(tabulator *table, const mg_order *order, mg_error *error) {
    if (table->grouping->is_about_function) {
        walk_function(table);
    } else {
        add_samples(table, MG_NONE);
        walk(table, NULL, table->query->log->path_count);
    }
    const mg_table *result = table->failed ? NULL : close_rows(table, order);
    if (!result)
        (void)error_memory(error);
    keyed_list_free(&table->rows);
    keyed_list_free(&table->runs);
    keyed_list_free(&table->alike);
    buffer_free(&table->name);
    return result;
}
