/* Collects the rules' evidence, and ranks what they make of it. */
#include "profiler/query/advice/adviser.h"

enum {
    LEAST_PERCENT = 1 /* of the bill, for advice to be given unasked */
};

/* --- What the rules ask --- */

uint64_t price_of(const mg_query *query, const char *name) {
    uint64_t value = 0;
    (void)mg_gaslog_parameter(query->log, name, &value);
    return value;
}

uint64_t instruction_price(const mg_query *query, uint8_t opcode, uint64_t size) {
    uint64_t base = 0;
    uint64_t rate = 0;
    (void)opcode_prices(query->log->schedule, query->log->schedule_size, opcode, &base, &rate);
    return base + rate * size;
}

mg_money worth_of(const mg_query *query, uint64_t units) {
    const mg_cost *all = &query->log->total;
    return money_share(cost_gas_worth(all), smaller(units, all->gas), all->gas);
}

uint64_t slot_read_price(const mg_query *query) {
    return price_of(query, "txn.storage_io_per_state_slot_read") +
           READ_PAGE_SIZE * price_of(query, "txn.storage_io_per_state_byte_read");
}

uint64_t write_gas(const mg_query *query, uint64_t slots, uint64_t bytes) {
    return slots * price_of(query, "txn.storage_io_per_state_slot_write") +
           bytes * price_of(query, "txn.storage_io_per_state_byte_write");
}

const char *label_of(adviser *work, const mg_log_charge *charge) {
    mg_log_charge any_item = *charge;
    any_item.item_key.size = 0;
    buffer_clear(&work->text);
    charge_write_label(&work->text, &any_item, detail_of(work->query->log, charge));
    const char *label = buffer_string(&work->text);
    work->failed |= work->text.failed;
    return label;
}

const mg_field *const *fields_of(adviser *work, const mg_log_charge *charge, size_t *count) {
    const mg_field *const *fields = mg_query_fields(work->query, charge, count, NULL);
    work->failed |= !fields;
    return fields;
}

bool is_authors_field(const mg_field *const *fields, const mg_field *field) {
    if (field->kind != MG_FIELD_NAMED || field->parent == MG_NONE)
        return false;
    const mg_field *holder = fields[field->parent];
    if (holder->kind == MG_FIELD_VARIANT && holder->parent != MG_NONE)
        holder = fields[holder->parent];
    return !mg_is_framework_name(holder->type);
}

const char *framework_call_of(const mg_query *query, mg_log_site site) {
    uint32_t entered = site.path == MG_NONE ? MG_NONE : framework_entry(query, site.path);
    return entered == MG_NONE ? "" : function_of(query->log, entered)->name;
}

bool is_authors_doing(const mg_query *query, mg_log_site site) {
    const char *name = framework_call_of(query, site);
    return is_authors(query->log, site.path) || starts_with(name, "0x1::table::") ||
           starts_with(name, "0x1::table_with_length::");
}

/* --- Evidence --- */

static evidence *add_evidence(adviser *work, const rule *by, const char *name, mg_log_site site,
                              const mg_log_charge *figures, mg_money saving) {
    const mg_query *query = work->query;
    const mg_gaslog *log = query->log;
    if (!query_keeps(query, figures->site.path))
        return NULL;
    code_place place = place_of(log, site);
    key_text(&work->evidence.keys, by->name);
    key_text(&work->evidence.keys, name);
    key_bytes(&work->evidence.keys, (mg_bytes){(const uint8_t *)&place, sizeof place});
    bool is_new;
    evidence *seen = keyed_item(&work->evidence, sizeof *seen, &is_new);
    if (seen && is_new)
        *seen = (evidence){by, arena_string(&work->query->pool, name), "", site, .transactions = 1};
    work->failed |= !seen || !seen->name;
    if (!seen)
        return NULL;
    uint32_t path = figures->site.path;
    if (log->is_merged && path != MG_NONE)
        seen->transactions = larger(seen->transactions, log->paths[query->links[path].root].calls);
    charge_add(&seen->sum, figures);
    seen->saving = mg_money_add(seen->saving, saving);
    return seen;
}

evidence *witness(adviser *work, const rule *by, const char *name, const mg_log_charge *figures,
                  mg_money saving) {
    mg_log_site site = user_site(work->query, figures->site);
    return is_authors(work->query->log, site.path)
               ? add_evidence(work, by, name, site, figures, saving)
               : NULL;
}

evidence *witness_anywhere(adviser *work, const rule *by, const char *name,
                           const mg_log_charge *figures, mg_money saving) {
    return add_evidence(work, by, name, (mg_log_site){MG_NONE, 0}, figures, saving);
}

/* --- The ranking --- */

static int compare_advice(const void *first, const void *second) {
    const mg_advice *a = first;
    const mg_advice *b = second;
    int order = mg_money_compare(b->saving, a->saving);
    order = order ? order : strcmp(a->finding, b->finding);
    order = order ? order : COMPARE(a->site.path, b->site.path);
    return order ? order : COMPARE(a->site.offset, b->site.offset);
}

/* False if the evidence comes to nothing. */
static bool judge(adviser *work, const evidence *seen, mg_advice *advice) {
    mg_query *query = work->query;
    buffer_clear(&work->text);
    mg_money saving = seen->sum.count ? seen->rule->judge(query, seen, &work->text) : (mg_money){0};
    if (saving.octas < 1)
        return false;
    code_place place = place_of(query->log, seen->site);
    *advice = (mg_advice){.rule = seen->rule->name,
                          .finding = arena_string(&query->pool, buffer_string(&work->text)),
                          .remedy = seen->rule->remedy,
                          .saving = saving,
                          .site = seen->site,
                          .function = place.function,
                          .line = place.line,
                          .place = place_text(&query->pool, query->log, place)};
    work->failed |= work->text.failed || !advice->finding || !advice->place;
    return true;
}

const mg_advice *mg_query_all_advice(mg_query *query, size_t *count, mg_error *error) {
    adviser work = {.query = query};
    gather_storage(&work);
    gather_reads(&work);
    gather_calls(&work);
    gather_loops(&work);
    mg_advice *all = arena_new(&query->pool, mg_advice, work.evidence.keys.count);
    work.failed |= !all || query->code_failed;
    *count = 0;
    for (size_t i = 0; all && !work.failed && i < work.evidence.keys.count; i++)
        *count += judge(&work, (const evidence *)work.evidence.items + i, &all[*count]);
    keyed_list_free(&work.evidence);
    buffer_free(&work.text);
    if (work.failed) {
        *count = 0;
        (void)error_memory(error);
        return NULL;
    }
    sort_items(all, *count, sizeof *all, compare_advice);
    return all;
}

const mg_advice *mg_query_advice(mg_query *query, size_t *count, mg_error *error) {
    const mg_advice *all = mg_query_all_advice(query, count, error);
    mg_money paid = mg_money_add(cost_gas_worth(&query->total),
                                 money_of_octas(query->total.amount[MG_CATEGORY_STORAGE_FEE]));
    mg_money least = money_share(paid, LEAST_PERCENT, 100);
    while (all && *count && mg_money_compare(all[*count - 1].saving, least) < 0)
        --*count;
    return all;
}

bool mg_advice_is_upper_bound(const mg_advice *advice) {
    const rule *const *const lists[] = {STORAGE_RULES, READ_RULES, CALL_RULES, LOOP_RULES};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const rule *const *one = lists[i]; *one; one++)
            if (strcmp((*one)->name, advice->rule) == 0)
                return (*one)->is_upper_bound;
    return false;
}
