/* Merging call trees. */
#include "profiler/log/merger.h"

#include "base/number.h"

#include <stdlib.h>

/* --- One path --- */

static uint16_t rank_of(const mg_log_instruction *instruction) {
    return (uint16_t)(instruction->offset + 1); /* the entry wraps around to come first */
}

/* Makes room for instructions that the path has not had yet, in order. */
static bool widen(merged_path *kept, const mg_log_path *from) {
    const mg_log_instruction *old = kept->instructions;
    size_t count = kept->path.instruction_count;
    size_t missing = 0;
    for (size_t i = 0, at = 0; i < from->instruction_count; i++) {
        while (at < count && rank_of(&old[at]) < rank_of(&from->instructions[i]))
            at++;
        missing += at == count || old[at].offset != from->instructions[i].offset;
    }
    if (missing == 0)
        return true;
    mg_log_instruction *all = realloc(kept->instructions, (count + missing) * sizeof *all);
    if (!all)
        return false;
    kept->path.instructions = kept->instructions = all;
    kept->path.instruction_count = count + missing;
    for (size_t i = from->instruction_count; missing;) {
        const mg_log_instruction *next = &from->instructions[i - 1];
        if (count && rank_of(&all[count - 1]) >= rank_of(next)) {
            i -= all[count - 1].offset == next->offset;
            count--;
            all[count + missing] = all[count];
        } else {
            all[count + --missing] = (mg_log_instruction){.offset = next->offset};
            i--;
        }
    }
    return true;
}

static merged_path *find_path(mg_merger *merger, const mg_log_path *from, uint32_t parent,
                              uint32_t function, uint32_t guess, bool *is_new) {
    dictionary *keys = &merger->paths.keys;
    merged_path *kept = guess < keys->count ? (merged_path *)merger->paths.items + guess : NULL;
    *is_new = false;
    if (kept && kept->path.parent == parent && kept->path.function == function &&
        kept->path.call_offset == from->call_offset &&
        strcmp(kept->path.type_arguments, from->type_arguments) == 0)
        return kept;
    key_number(keys, (uint64_t)parent << 32 | function);
    key_number(keys, from->call_offset);
    key_text(keys, from->type_arguments);
    return merger_item(merger, &merger->paths, sizeof *kept, is_new);
}

static inline mg_gas repeated(mg_gas gas, uint64_t times) {
    if (times == 1)
        return gas;
    uint128 millionths = (uint128)gas.worth.millionths * times;
    uint64_t octas = (uint64_t)gas.worth.octas * times + (uint64_t)(millionths / MONEY_SCALE);
    return (mg_gas){gas.units * times, {(int64_t)octas, (uint32_t)(millionths % MONEY_SCALE)}};
}

/* `kept` has a row for each of the instructions. */
static inline void add_costs(merged_path *kept, const mg_log_path *from, uint64_t times) {
    kept->path.calls += from->calls * times;
    gas_add(&kept->path.native_cost, repeated(from->native_cost, times));
    mg_log_instruction *sum = kept->instructions;
    for (size_t i = 0; i < from->instruction_count; i++) {
        const mg_log_instruction *more = &from->instructions[i];
        while (sum->offset != more->offset)
            sum++;
        sum->opcode = more->opcode > sum->opcode ? more->opcode : sum->opcode;
        sum->count += more->count * times;
        gas_add(&sum->cost, repeated(more->cost, times));
        if (more->type_count | more->type_cost.units | (uint64_t)more->type_cost.worth.octas |
            more->type_cost.worth.millionths) {
            sum->type_count += more->type_count * times;
            gas_add(&sum->type_cost, repeated(more->type_cost, times));
        }
    }
}

static uint32_t merge_path(mg_merger *merger, const mg_log_path *from, uint32_t parent,
                           uint32_t function, uint32_t guess) {
    bool is_new;
    merged_path *kept = find_path(merger, from, parent, function, guess, &is_new);
    if (kept && is_new)
        kept->path = (mg_log_path){parent, from->call_offset, function,
                                   merger_keep(merger, from->type_arguments), .name = ""};
    if (!kept || !widen(kept, from)) {
        merger->failed = true;
        return MG_NONE;
    }
    add_costs(kept, from, 1);
    return (uint32_t)(kept - (merged_path *)merger->paths.items);
}

/* --- Trees that logs share. Most transactions of a batch repeat one of a few. --- */

/* The profiler's tree whose paths the log has, or NULL if they are its own. */
static shared *tree_of(const mg_gaslog *log) {
    const log_store *store = store_of(log);
    for (size_t i = 0; i < store->hold_count; i++)
        if (store->holds[i]->log && store->holds[i]->log->paths == log->paths)
            return store->holds[i];
    return NULL;
}

/* Whether the log has been given no sources, so that its functions are still the tree's. */
static bool has_same_functions(const mg_gaslog *log, const mg_gaslog *tree) {
    return log->origin_count == 0 &&
           memcmp(log->modules, tree->modules, log->module_count * sizeof *log->modules) == 0 &&
           memcmp(log->functions, tree->functions, log->function_count * sizeof *log->functions) ==
               0;
}

static void add_repeats(mg_merger *merger, known_tree *known) {
    for (size_t i = 0; known->repeats && i < known->tree->log->path_count; i++)
        add_costs((merged_path *)merger->paths.items + known->paths.items[i],
                  &known->tree->log->paths[i], known->repeats);
    known->repeats = 0;
}

void merge_repeats(mg_merger *merger) {
    for (size_t i = 0; i < KNOWN_TREES; i++)
        add_repeats(merger, &merger->trees[i]);
}

/* The tree's place, or else the one that has gone unused the longest. */
static known_tree *place_for(mg_merger *merger, const shared *tree) {
    known_tree *oldest = merger->trees;
    for (known_tree *one = merger->trees; one < merger->trees + KNOWN_TREES; one++) {
        if (one->tree == tree)
            return one;
        oldest = one->last_use < oldest->last_use ? one : oldest;
    }
    return oldest;
}

static void remember(mg_merger *merger, known_tree *known, shared *tree, const uint32_t *paths) {
    add_repeats(merger, known);
    size_t count = tree->log->path_count;
    uint32_t *kept = merger_numbers(merger, &known->paths, count);
    if (merger->failed)
        return;
    memcpy(kept, paths, count * sizeof *paths);
    shared_release(known->tree);
    known->tree = shared_hold(tree);
}

const uint32_t *merge_code(mg_merger *merger, const mg_gaslog *log) {
    uint32_t *modules = merger_numbers(merger, &merger->code_numbers,
                                       log->module_count + log->function_count + log->path_count);
    if (merger->failed)
        return NULL;
    uint32_t *functions = modules + log->module_count;
    uint32_t *paths = functions + log->function_count;
    shared *tree = tree_of(log);
    known_tree *known = tree ? place_for(merger, tree) : NULL;
    bool is_repeat = known && known->tree == tree;
    if (known)
        known->last_use = ++merger->tree_uses;
    if (!is_repeat || !has_same_functions(log, tree->log))
        merge_functions(merger, log, modules, functions);
    if (is_repeat) {
        known->repeats++;
        return known->paths.items;
    }
    for (size_t i = 0; i < log->path_count && !merger->failed; i++) {
        const mg_log_path *path = &log->paths[i];
        paths[i] = merge_path(merger, path, path->parent == MG_NONE ? MG_NONE : paths[path->parent],
                              functions[path->function], paths[i]);
    }
    if (known)
        remember(merger, known, tree, paths);
    return paths;
}
