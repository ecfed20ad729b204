/* Advice on what the author's code calls. */
#include "profiler/query/advice/adviser.h"

#define APT_ARGUMENT "<0x1::aptos_coin::AptosCoin>"

static uint64_t execution_of(const mg_query *query, uint32_t path) {
    return path_total(query, path).amount[MG_CATEGORY_EXECUTION];
}

/* --- Searches --- */

static mg_money judge_search(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding,
                  "%s compares %" PRIu64 " entries, one by one, in each of %" PRIu64 " %s.",
                  seen->name, each(seen->sum.size, seen), per_transaction(seen->sum.count, seen),
                  per_transaction(seen->sum.count, seen) == 1 ? "search" : "searches");
    return seen->saving;
}

const rule LINEAR_SEARCH = {
    "linear-search",
    "Keep the entries in an OrderedMap, which halves its way to a key; or, if they are many, in a "
    "BigOrderedMap or a SmartTable. A Table is quickest to search, but pays a slot for each entry.",
    judge_search, true};

static bool is_search(const char *name) {
    static const char *const SEARCHES[] = {
        "0x1::vector::contains",       "0x1::vector::index_of",       "0x1::vector::remove_value",
        "0x1::smart_vector::contains", "0x1::smart_vector::index_of", "0x1::big_vector::contains",
        "0x1::big_vector::index_of"};
    for (size_t i = 0; i < COUNT_OF(SEARCHES); i++)
        if (strcmp(name, SEARCHES[i]) == 0)
            return true;
    return starts_with(name, "0x1::simple_map::");
}

static uint64_t comparisons_in(const mg_query *query, uint32_t path) {
    const path_links *links = &query->links[path];
    uint64_t count = 0;
    for (uint32_t at = links->position; at < links->position + links->size; at++) {
        const mg_log_path *inner = &query->log->paths[query->path_at[at]];
        for (size_t i = 0; i < inner->instruction_count; i++)
            count += inner->instructions[i].opcode == MG_OP_EQ ? inner->instructions[i].count : 0;
    }
    return count;
}

/* --- vector::remove --- */

static mg_money judge_remove(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding,
                  "vector::remove, which keeps the order, costs %" PRIu64
                  " internal gas for each of %" PRIu64 " removed.",
                  each(seen->sum.size, seen), per_transaction(seen->sum.count, seen));
    return seen->saving;
}

static const rule VECTOR_REMOVE = {
    "vector-remove",
    "Use vector::swap_remove if the order does not matter. To empty a vector in order, reverse it "
    "once and pop from its back.",
    judge_remove, true};

/* The least that swap_remove costs: it calls is_empty, takes the length, swaps and pops. */
static uint64_t swap_remove_price(const mg_query *query) {
    enum {
        REFERENCE_COPIES = 3
    };
    return instruction_price(query, MG_OP_CALL_GENERIC, 0) +
           2 * instruction_price(query, MG_OP_VEC_LEN, 0) +
           instruction_price(query, MG_OP_VEC_SWAP, 0) +
           instruction_price(query, MG_OP_VEC_POP_BACK, 0) +
           REFERENCE_COPIES * instruction_price(query, MG_OP_COPY_LOC, SCALAR_SIZE);
}

/* --- A cheaper call that does the same --- */

static mg_money judge_call(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s costs more than %s.", seen->name, seen->note);
    return seen->saving;
}

static const rule CHEAPER_CALL = {"cheaper-call", "Call the cheaper one.", judge_call, true};

static const struct {
    const char *dear; /* with its type arguments */
    const char *cheap;
    uint64_t reads; /* the first reads that the cheap one makes at least */
} CHEAPER_CALLS[] = {
    {"0x1::coin::transfer" APT_ARGUMENT,
     "0x1::aptos_account::transfer, which does not look for a paired asset", 2},
    {"0x1::aptos_account::transfer_coins" APT_ARGUMENT,
     "0x1::aptos_account::transfer, which does not look for a paired asset", 2},
    {"0x1::aptos_account::batch_transfer_coins" APT_ARGUMENT,
     "0x1::aptos_account::batch_transfer, which does not look for a paired asset", 2},
};

/* Whether APT moved as a fungible asset. As a coin, the two calls cost the same. */
static bool moves_fungible_asset(const mg_query *query, uint32_t path) {
    const path_links *links = &query->links[path];
    for (uint32_t at = links->position; at < links->position + links->size; at++)
        if (starts_with(function_of(query->log, query->path_at[at])->name,
                        "0x1::fungible_asset::withdraw") ||
            starts_with(function_of(query->log, query->path_at[at])->name,
                        "0x1::fungible_asset::unchecked_withdraw"))
            return true;
    return false;
}

static void witness_cheaper(adviser *work, uint32_t path, const mg_log_charge *figures) {
    const mg_query *query = work->query;
    const char *name = query->log->paths[path].name;
    for (size_t i = 0; i < COUNT_OF(CHEAPER_CALLS); i++) {
        if (strcmp(name, CHEAPER_CALLS[i].dear) != 0 || !moves_fungible_asset(query, path))
            continue;
        uint64_t gas =
            execution_of(query, path) + excess(path_total(query, path).amount[MG_CATEGORY_IO_READS],
                                               CHEAPER_CALLS[i].reads * slot_read_price(query));
        evidence *seen = witness(work, &CHEAPER_CALL, name, figures, worth_of(query, gas));
        if (seen)
            seen->note = CHEAPER_CALLS[i].cheap;
    }
}

static void witness_framework_call(adviser *work, uint32_t path) {
    const mg_query *query = work->query;
    const mg_log_path *call = &query->log->paths[path];
    const char *name = function_of(query->log, path)->name;
    uint64_t gas = execution_of(query, path);
    mg_log_charge figures = {.site = {path, 0}, .count = call->calls};
    if (is_search(name)) {
        figures.size = comparisons_in(query, path);
        if (figures.size / call->calls >= LONG_SEARCH)
            witness(work, &LINEAR_SEARCH, name, &figures, worth_of(query, gas));
    } else if (strcmp(name, "0x1::vector::remove") == 0) {
        figures.size = gas;
        witness(work, &VECTOR_REMOVE, name, &figures,
                worth_of(query, excess(gas, call->calls * swap_remove_price(query))));
    } else {
        witness_cheaper(work, path, &figures);
    }
}

/* --- A module that is loaded for one call --- */

static mg_money judge_dependency(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "All %" PRIu64 " bytes of %s are loaded for one call.",
                  each(seen->sum.size, seen), seen->name);
    return seen->sum.gas.worth;
}

static const rule SINGLE_USE_DEPENDENCY = {
    "single-use-dependency",
    "Make the function `inline`, or copy it here, so that nothing else needs its module.",
    judge_dependency, false};

/* How a module was used from outside. */
typedef struct module_use {
    uint64_t calls;
    uint32_t path;  /* of one such call */
    bool is_needed; /* the chain calls it, or its types are in use: its code cannot move */
} module_use;

static module_use *use_of(adviser *work, keyed_list *uses, mg_bytes module) {
    buffer_add(&uses->keys.key, module.data, module.size);
    bool is_new;
    module_use *use = keyed_item(uses, sizeof *use, &is_new);
    work->failed |= !use;
    return use;
}

static void note_types(adviser *work, keyed_list *uses, const char *text) {
    for (mg_bytes at = next_address(text); at.size;
         at = next_address((const char *)at.data + at.size)) {
        mg_bytes module = module_after(at);
        module_use *use =
            module.size ? use_of(work, uses, (mg_bytes){at.data, at.size + 2 + module.size}) : NULL;
        if (use)
            use->is_needed = true;
    }
}

/* Only a struct's own module may make it, open it or store it. */
static bool handles_structs(const mg_log_path *path) {
    for (size_t i = 0; i < path->instruction_count; i++) {
        uint8_t opcode = path->instructions[i].opcode;
        mg_operand operand = mg_opcode_describe(opcode)->operand;
        if (is_field_borrow(opcode) ||
            (operand >= MG_OPERAND_STRUCT && operand <= MG_OPERAND_VARIANT_INSTANCE))
            return true;
    }
    return false;
}

/* `by_module` remembers where each of the log's modules is among the uses: at 1 less, or 0. */
static void note_use(adviser *work, keyed_list *uses, uint32_t *by_module, uint32_t index) {
    const mg_gaslog *log = work->query->log;
    const mg_log_path *path = &log->paths[index];
    uint32_t module = function_of(log, index)->module;
    note_types(work, uses, path->type_arguments);
    module_use *use = by_module[module] ? (module_use *)uses->items + by_module[module] - 1
                                        : use_of(work, uses, text_bytes(log->modules[module].name));
    if (!use)
        return;
    by_module[module] = (uint32_t)(use - (module_use *)uses->items) + 1;
    use->is_needed = use->is_needed || path->parent == MG_NONE || handles_structs(path);
    if (path->parent == MG_NONE || function_of(log, path->parent)->module != module) {
        use->calls += path->calls;
        use->path = index;
    }
}

static void witness_dependencies(adviser *work) {
    const mg_gaslog *log = work->query->log;
    keyed_list uses = {0};
    uint32_t *by_module = arena_new(&work->query->pool, uint32_t, log->module_count);
    work->failed |= !by_module;
    for (uint32_t i = 0; by_module && i < log->path_count; i++)
        note_use(work, &uses, by_module, i);
    for (size_t i = 0; i < log->charge_count; i++)
        if (log->charges[i].kind != MG_CHARGE_DEPENDENCY)
            note_types(work, &uses, log->charges[i].name);
    for (size_t i = 0; i < log->charge_count; i++) {
        mg_log_charge charge = log->charges[i];
        const module_use *use = charge.kind == MG_CHARGE_DEPENDENCY
                                    ? use_of(work, &uses, text_bytes(charge.name))
                                    : NULL;
        if (!use || use->is_needed || !use->calls || use->calls != charge.count)
            continue;
        charge.site =
            (mg_log_site){log->paths[use->path].parent, log->paths[use->path].call_offset};
        if (is_authors(log, charge.site.path))
            witness(work, &SINGLE_USE_DEPENDENCY, charge.name, &charge, (mg_money){0});
    }
    keyed_list_free(&uses);
}

const rule *const CALL_RULES[] = {&LINEAR_SEARCH, &VECTOR_REMOVE, &CHEAPER_CALL,
                                  &SINGLE_USE_DEPENDENCY, NULL};

void gather_calls(adviser *work) {
    const mg_gaslog *log = work->query->log;
    for (uint32_t i = 0; i < log->path_count; i++)
        if (log->paths[i].calls && !is_authors(log, i) && is_authors(log, log->paths[i].parent))
            witness_framework_call(work, i);
    witness_dependencies(work);
}
