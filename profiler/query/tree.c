/* The call tree of a query: how its paths hang together, and what each costs. */
#include "profiler/query/query_state.h"

#include <movegas/framework.h>

#include <pthread.h>
#include <sys/mman.h>

/* Room for these is mapped when the query opens, since mg_query_paths cannot fail. It takes no
 * memory until that call fills it, which few readers need. */
typedef struct path_costs {
    pthread_mutex_t lock;
    bool is_filled;
    mg_path_cost *items;
    size_t size;
} path_costs;

/* --- Links --- */

static void link_callers(mg_query *query) {
    const mg_gaslog *log = query->log;
    for (uint32_t i = 0; i < log->path_count; i++) {
        uint32_t parent = log->paths[i].parent;
        path_links *links = &query->links[i];
        *links = (path_links){.first_charge = MG_NONE,
                              .root = i,
                              .size = 1,
                              .user_callee = MG_NONE,
                              .charge_total = MG_NONE};
        if (parent == MG_NONE)
            continue;
        bool is_inner = mg_is_framework_name(function_of(log, parent)->name);
        links->root = query->links[parent].root;
        links->user_callee = is_inner ? query->links[parent].user_callee : i;
    }
}

/* Until a path has its position, that field says how many positions its later siblings take. */
static void find_positions(mg_query *query) {
    const mg_gaslog *log = query->log;
    path_links *links = query->links;
    for (uint32_t i = (uint32_t)log->path_count; i-- > 0;) {
        uint32_t parent = log->paths[i].parent;
        if (parent == MG_NONE)
            continue;
        links[i].position = links[parent].size - 1;
        links[parent].size += links[i].size;
    }
    for (uint32_t i = 0, roots_end = 0; i < log->path_count; i++) {
        uint32_t parent = log->paths[i].parent;
        roots_end += parent == MG_NONE ? links[i].size : 0;
        uint32_t end = parent == MG_NONE ? roots_end : links[parent].position + links[parent].size;
        links[i].position = end - links[i].position - links[i].size;
        query->path_at[links[i].position] = i;
    }
}

static void push(uint32_t *first, uint32_t *next, uint32_t item) {
    *next = *first;
    *first = item;
}

static void make_lists(mg_query *query) {
    const mg_gaslog *log = query->log;
    path_links *links = query->links;
    memset(query->first_of_function, 0xFF, log->function_count * sizeof(uint32_t));
    for (size_t position = log->path_count; position-- > 0;) {
        uint32_t i = query->path_at[position];
        push(&query->first_of_function[log->paths[i].function], &links[i].next_of_function, i);
    }
    query->first_outside_charge = MG_NONE;
    for (uint32_t i = (uint32_t)log->charge_count; i-- > 0;) {
        uint32_t path = log->charges[i].site.path;
        push(path == MG_NONE ? &query->first_outside_charge : &links[path].first_charge,
             &query->next_charge[i], i);
    }
}

uint32_t first_child(const mg_query *query, uint32_t path) {
    const path_links *links = &query->links[path];
    return links->size > 1 ? query->path_at[links->position + 1] : MG_NONE;
}

uint32_t next_sibling(const mg_query *query, uint32_t path) {
    const path_links *above = &query->links[query->log->paths[path].parent];
    uint32_t after = query->links[path].position + query->links[path].size;
    return after < above->position + above->size ? query->path_at[after] : MG_NONE;
}

uint32_t framework_entry(const mg_query *query, uint32_t path) {
    return mg_is_framework_name(function_of(query->log, path)->name)
               ? query->links[path].user_callee
               : MG_NONE;
}

/* --- Costs --- */

static bool add_to_cost(void *cost, const mg_sample *sample) {
    mg_cost_add_sample(cost, sample);
    return true;
}

static bool add_to_gas(void *gas, const mg_sample *sample) {
    gas_add(gas, (mg_gas){sample->amount, sample->net});
    return true;
}

static void add_code(mg_cost *cost, mg_gas code) {
    mg_cost_add_sample(cost, &(mg_sample){MG_CATEGORY_EXECUTION, code.units, .net = code.worth});
}

/* Those that the path's own code caused, or with MG_NONE those outside any path. */
static void add_charges(const mg_query *query, uint32_t path, mg_cost *cost) {
    uint32_t next = path == MG_NONE ? query->first_outside_charge : query->links[path].first_charge;
    for (; next != MG_NONE && query_keeps(query, path); next = query->next_charge[next])
        (void)visit_charge(query->log, &query->log->charges[next], add_to_cost, cost);
}

/* Gives a `charge_total` to each path that has a charge at or under it, and counts them. */
static uint32_t number_charge_totals(mg_query *query) {
    const mg_gaslog *log = query->log;
    uint32_t count = 0;
    for (size_t i = 0; i < log->charge_count; i++)
        for (uint32_t path = log->charges[i].site.path;
             path != MG_NONE && query->links[path].charge_total == MG_NONE;
             path = log->paths[path].parent)
            query->links[path].charge_total = count++;
    return count;
}

static void add_up(mg_query *query) {
    const mg_gaslog *log = query->log;
    add_charges(query, MG_NONE, &query->total);
    for (uint32_t i = (uint32_t)log->path_count; i-- > 0;) {
        uint32_t parent = log->paths[i].parent;
        if (query_keeps(query, i))
            (void)visit_code_sum(log, i, add_to_gas, &query->code_totals[i]);
        if (parent == MG_NONE)
            add_code(&query->total, query->code_totals[i]);
        else
            gas_add(&query->code_totals[parent], query->code_totals[i]);
        if (query->links[i].charge_total == MG_NONE)
            continue;
        mg_cost *charged = &query->charge_totals[query->links[i].charge_total];
        add_charges(query, i, charged);
        mg_cost_add(parent == MG_NONE ? &query->total
                                      : &query->charge_totals[query->links[parent].charge_total],
                    charged);
    }
}

mg_cost path_self(const mg_query *query, uint32_t path) {
    mg_cost cost = {0};
    if (query_keeps(query, path))
        (void)visit_code_sum(query->log, path, add_to_cost, &cost);
    add_charges(query, path, &cost);
    return cost;
}

mg_cost path_total(const mg_query *query, uint32_t path) {
    uint32_t charged = query->links[path].charge_total;
    mg_gas code = query->code_totals[path];
    mg_cost cost = {
        .amount[MG_CATEGORY_EXECUTION] = code.units, .gas = code.units, .net = code.worth};
    if (charged != MG_NONE)
        mg_cost_add(&cost, &query->charge_totals[charged]);
    return cost;
}

const mg_path_cost *mg_query_paths(const mg_query *query) {
    path_costs *costs = query->path_costs;
    pthread_mutex_lock(&costs->lock);
    for (uint32_t i = 0; !costs->is_filled && i < query->log->path_count; i++)
        costs->items[i] =
            (mg_path_cost){path_self(query, i), path_total(query, i), query->is_kept[i]};
    costs->is_filled = true;
    pthread_mutex_unlock(&costs->lock);
    return costs->items;
}

static bool reserve_path_costs(mg_query *query) {
    path_costs *costs = arena_new(&query->pool, path_costs, 1);
    size_t size = (query->log->path_count + 1) * sizeof *costs->items;
    void *items = costs
                      ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                      : MAP_FAILED;
    if (items == MAP_FAILED)
        return false;
    *costs = (path_costs){PTHREAD_MUTEX_INITIALIZER, false, items, size};
    query->path_costs = costs;
    return true;
}

void tree_free(mg_query *query) {
    if (query->path_costs)
        munmap(query->path_costs->items, query->path_costs->size);
}

bool tree_make(mg_query *query) {
    const mg_gaslog *log = query->log;
    arena *pool = &query->pool;
    query->links = arena_new(pool, path_links, log->path_count);
    query->path_at = arena_new(pool, uint32_t, log->path_count);
    query->first_of_function = arena_new(pool, uint32_t, log->function_count);
    query->next_charge = arena_new(pool, uint32_t, log->charge_count);
    query->code_totals = arena_new(pool, mg_gas, log->path_count);
    if (!query->links || !query->path_at || !query->first_of_function || !query->next_charge ||
        !query->code_totals || !reserve_path_costs(query))
        return false;
    link_callers(query);
    find_positions(query);
    make_lists(query);
    if (!(query->charge_totals = arena_new(pool, mg_cost, number_charge_totals(query))))
        return false;
    add_up(query);
    return true;
}
