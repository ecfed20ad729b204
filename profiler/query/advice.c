/* Rules that say what to change. Each gathers its evidence by place, and then judges the sum. */
#include "base/hex.h"
#include "base/number.h"
#include "profiler/query/query_state.h"

#include <inttypes.h>
#include <stdlib.h>

#include <movegas/framework.h>

enum {
    LARGE_VALUE = 1024,     /* bytes of a slot or an event */
    SMALL_CHANGE_RATIO = 8, /* a change is small if the value is this many times its size */
    MANY = 8,               /* slots or copies in one transaction */
    SMALL_ITEM = 256,       /* bytes */
    LARGE_COPY = 400,       /* abstract units, or bytes of a constant */
    SCALAR_SIZE = 40,       /* abstract units of a number or a reference */
    LEAN_EVENT = 96,        /* bytes: a type's name, and a hash or an address */
};

/* What one rule saw at one place, about one thing. */
typedef struct evidence {
    const struct rule *rule;
    const char *name;
    mg_log_site site;
    uint64_t transactions; /* that it was seen in, at most */
    mg_log_charge sum;
} evidence;

typedef struct rule {
    const char *name;
    const char *remedy;
    /* Whether a charge is evidence. NULL if the rule looks at code. */
    bool (*applies)(const mg_log_charge *charge);
    /* Writes the finding and gives the saving, which is 0 if there is nothing to say. */
    mg_money (*judge)(const mg_query *query, const evidence *seen, buffer *finding);
} rule;

static uint64_t parameter(const mg_query *query, const char *name) {
    uint64_t value = 0;
    (void)mg_gaslog_parameter(query->log, name, &value);
    return value;
}

static uint64_t each(uint64_t total, const evidence *seen) {
    return total / seen->sum.count;
}

/* What `gas` is worth beyond the `needed` units of it. */
static mg_money worth_beyond(mg_gas gas, uint64_t needed) {
    return money_share(gas.worth, excess(gas.units, needed), gas.units);
}

/* The IO gas of writing so many slots and bytes; UINT64_MAX if the schedule does not say. */
static uint64_t write_gas(const mg_query *query, uint64_t slots, uint64_t bytes) {
    uint64_t per_byte = parameter(query, "txn.storage_io_per_state_byte_write");
    if (!per_byte)
        return UINT64_MAX;
    return slots * parameter(query, "txn.storage_io_per_state_slot_write") +
           per_byte * excess(bytes, slots * query->log->free_write_bytes);
}

/* --- The rules --- */

static bool is_large_rewrite(const mg_log_charge *charge) {
    return charge->kind == MG_CHARGE_WRITE && charge->write_kind == MG_WRITE_MODIFY &&
           !charge->is_unchanged && charge->size / charge->count >= LARGE_VALUE &&
           charge->changed_bytes <= charge->size / SMALL_CHANGE_RATIO;
}

static mg_money judge_rewrite(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    buffer_format(finding, "All %" PRIu64 " bytes of %s are written to change %" PRIu64 " of them.",
                  each(sum->size, seen), seen->name, each(sum->changed_bytes, seen));
    return worth_beyond(sum->gas, write_gas(query, sum->count, sum->key_size + sum->changed_bytes));
}

static bool is_small_item(const mg_log_charge *charge) {
    return charge->kind == MG_CHARGE_WRITE && charge->write_kind == MG_WRITE_CREATE &&
           charge->slot_kind == MG_SLOT_TABLE_ITEM && charge->size / charge->count <= SMALL_ITEM;
}

static mg_money judge_slots(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    if (sum->count / seen->transactions < MANY)
        return (mg_money){0};
    buffer_format(finding,
                  "%" PRIu64 " items of %" PRIu64 " bytes in %s each pay for a slot of their own.",
                  sum->count / seen->transactions, each(sum->size, seen), seen->name);
    /* Packed, one slot is left, and of the others' keys all but the table's handle. */
    uint64_t gone = sum->count - seen->transactions;
    uint64_t fee = gone * (parameter(query, "txn.storage_fee_per_state_slot") +
                           MG_ADDRESS_SIZE * parameter(query, "txn.storage_fee_per_state_byte"));
    uint64_t bytes = excess(sum->key_size + sum->size, gone * MG_ADDRESS_SIZE);
    return mg_money_add(money_of_octas(fee < sum->fee ? fee : sum->fee),
                        worth_beyond(sum->gas, write_gas(query, seen->transactions, bytes)));
}

static bool is_unchanged(const mg_log_charge *charge) {
    return charge->is_unchanged;
}

static mg_money judge_unchanged(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "%s (%" PRIu64 " bytes) is written back unchanged.", seen->name,
                  each(seen->sum.size, seen));
    return seen->sum.gas.worth;
}

static bool is_large_event(const mg_log_charge *charge) {
    return charge->kind == MG_CHARGE_EVENT && charge->size / charge->count >= LARGE_VALUE;
}

static mg_money judge_event(const mg_query *query, const evidence *seen, buffer *finding) {
    const mg_log_charge *sum = &seen->sum;
    buffer_format(finding, "The event %s takes %" PRIu64 " bytes.", seen->name,
                  each(sum->size, seen));
    /* The native that emits it charges by abstract size too, which is a unit a byte at least. */
    uint64_t spared = sum->size - sum->count * LEAN_EVENT;
    uint64_t emitting =
        spared *
        parameter(query, "aptos_framework.event.write_to_event_store.per_abstract_memory_unit");
    const mg_cost *all = &query->log->total;
    return mg_money_add(mg_money_add(money_share(sum->gas.worth, spared, sum->size),
                                     money_share(cost_gas_worth(all), emitting, all->gas)),
                        money_of_octas(sum->fee));
}

/* The evidence's name is the opcode's, and its `size` the price of the cheap way. */
static mg_money judge_copy(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    const mg_log_charge *sum = &seen->sum;
    if (sum->count / seen->transactions < MANY)
        return (mg_money){0};
    buffer_format(finding,
                  "%s copies a large value %" PRIu64 " times, at %" PRIu64 " internal gas each.",
                  seen->name, sum->count / seen->transactions, each(sum->gas.units, seen));
    return worth_beyond(sum->gas, sum->size);
}

static mg_money judge_dependency(const mg_query *query, const evidence *seen, buffer *finding) {
    (void)query;
    buffer_format(finding, "All %" PRIu64 " bytes of %s are loaded for one call.",
                  each(seen->sum.size, seen), seen->name);
    return seen->sum.gas.worth;
}

static const rule CHARGE_RULES[] = {
    {"large-rewrite",
     "Move the part that changes to a small resource of its own. That costs one more slot, once.",
     is_large_rewrite, judge_rewrite},
    {"many-slots",
     "Keep the items together, in a vector or an ordered map, if they are used together. Every "
     "later change then rewrites all of them.",
     is_small_item, judge_slots},
    {"unchanged-write",
     "Compare before you assign: writing through a mutable reference is paid for even if the value "
     "is the same.",
     is_unchanged, judge_unchanged},
    {"large-event", "Emit a hash or an identifier in place of the data.", is_large_event,
     judge_event},
};

static const rule COPY_RULE = {"copy-in-loop",
                               "Use a reference to the value, or copy it once, before the loop.",
                               NULL, judge_copy};

static const rule DEPENDENCY_RULE = {
    "single-use-dependency",
    "Make the function `inline`, or copy it here, so that nothing else needs its module.", NULL,
    judge_dependency};

/* --- Gathering evidence --- */

typedef struct adviser {
    mg_query *query;
    keyed_list evidence;
    buffer text;
    bool failed;
} adviser;

/* Only what lies outside the framework can be changed, so the rest is left out. */
static void witness(adviser *work, const rule *by, const mg_log_charge *charge) {
    const mg_query *query = work->query;
    const mg_gaslog *log = query->log;
    mg_log_site site = user_site(query, charge->site);
    if (site.path == MG_NONE || !query_keeps(query, charge->site.path) ||
        mg_is_framework_name(function_of(log, site.path)->name))
        return;
    mg_log_charge alike = *charge;
    alike.item_key.size = 0;
    buffer_clear(&work->text);
    charge_write_name(&work->text, &alike);
    code_place place = place_of(log, site);
    key_text(&work->evidence.keys, by->name);
    key_text(&work->evidence.keys, buffer_string(&work->text));
    key_bytes(&work->evidence.keys, (mg_bytes){(const uint8_t *)&place, sizeof place});
    bool is_new;
    evidence *seen = keyed_item(&work->evidence, sizeof *seen, &is_new);
    if (seen && is_new)
        *seen = (evidence){by, arena_string(&work->query->pool, buffer_string(&work->text)), site,
                           .transactions = 1};
    work->failed |= !seen || !seen->name || work->text.failed;
    if (!seen)
        return;
    uint64_t runs = log->paths[query->links[site.path].root].calls;
    if (log->is_merged && runs > seen->transactions)
        seen->transactions = runs;
    charge_add(&seen->sum, charge);
}

static void witness_copy(adviser *work, uint32_t path, const mg_log_instruction *instruction) {
    const mg_query *query = work->query;
    uint8_t opcode = instruction->opcode;
    if (!instruction->count ||
        (opcode != MG_OP_COPY_LOC && opcode != MG_OP_READ_REF && opcode != MG_OP_LD_CONST))
        return;
    uint64_t base = 0;
    uint64_t rate = 0;
    if (!opcode_prices(query->log->schedule, query->log->schedule_size, opcode, &base, &rate) ||
        !rate || excess(instruction->cost.units / instruction->count, base) / rate < LARGE_COPY)
        return;
    witness(work, &COPY_RULE,
            &(mg_log_charge){.name = mg_opcode_describe(opcode)->name,
                             .site = {path, instruction->offset},
                             .count = instruction->count,
                             .size = instruction->count * (base + SCALAR_SIZE * rate),
                             .gas = instruction->cost});
}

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

static void witness_dependencies(adviser *work) {
    const mg_gaslog *log = work->query->log;
    keyed_list uses = {0};
    for (uint32_t i = 0; i < log->path_count; i++) {
        const mg_log_path *path = &log->paths[i];
        uint32_t module = function_of(log, i)->module;
        note_types(work, &uses, path->type_arguments);
        if (path->parent != MG_NONE && function_of(log, path->parent)->module == module)
            continue;
        module_use *use = use_of(work, &uses, text_bytes(log->modules[module].name));
        if (use)
            *use = (module_use){use->calls + path->calls, i,
                                use->is_needed || path->parent == MG_NONE};
    }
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
        witness(work, &DEPENDENCY_RULE, &charge);
    }
    keyed_list_free(&uses);
}

static void gather(adviser *work) {
    const mg_gaslog *log = work->query->log;
    for (size_t i = 0; i < log->charge_count; i++)
        for (size_t j = 0; log->charges[i].count && j < COUNT_OF(CHARGE_RULES); j++)
            if (CHARGE_RULES[j].applies(&log->charges[i]))
                witness(work, &CHARGE_RULES[j], &log->charges[i]);
    for (uint32_t i = 0; i < log->path_count; i++)
        if (!mg_is_framework_name(function_of(log, i)->name))
            for (size_t j = 0; j < log->paths[i].instruction_count; j++)
                witness_copy(work, i, &log->paths[i].instructions[j]);
    witness_dependencies(work);
}

static int compare_advice(const void *first, const void *second) {
    const mg_advice *a = first;
    const mg_advice *b = second;
    int order = mg_money_compare(b->saving, a->saving);
    order = order ? order : strcmp(a->finding, b->finding);
    order = order ? order : COMPARE(a->site.path, b->site.path);
    return order ? order : COMPARE(a->site.offset, b->site.offset);
}

const mg_advice *mg_query_advice(mg_query *query, size_t *count, mg_error *error) {
    adviser work = {.query = query};
    gather(&work);
    mg_advice *all = arena_new(&query->pool, mg_advice, work.evidence.keys.count);
    work.failed |= !all;
    *count = 0;
    for (size_t i = 0; all && !work.failed && i < work.evidence.keys.count; i++) {
        const evidence *seen = (const evidence *)work.evidence.items + i;
        buffer_clear(&work.text);
        mg_money saving =
            seen->sum.count ? seen->rule->judge(query, seen, &work.text) : (mg_money){0};
        if (saving.octas < 1)
            continue;
        code_place place = place_of(query->log, seen->site);
        mg_advice *advice = &all[(*count)++];
        *advice = (mg_advice){.rule = seen->rule->name,
                              .finding = arena_string(&query->pool, buffer_string(&work.text)),
                              .remedy = seen->rule->remedy,
                              .saving = saving,
                              .site = seen->site,
                              .function = place.function,
                              .line = place.line,
                              .place = place_text(&query->pool, query->log, place)};
        work.failed = work.text.failed || !advice->finding || !advice->place;
    }
    keyed_list_free(&work.evidence);
    buffer_free(&work.text);
    if (work.failed) {
        (void)error_memory(error);
        return NULL;
    }
    sort_items(all, *count, sizeof *all, compare_advice);
    return all;
}
