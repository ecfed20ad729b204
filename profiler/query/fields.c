/* Turns a charge's bytes by field into gas, fees and refunds by field. Each amount is shared out by
 * running totals, so the shares add up exactly, and are exact wherever the price is linear. */
#include "base/number.h"
#include "profiler/query/usage.h"

enum {
    MAX_PATH_SIZE = 1000, /* a longer path stands for all that lies below it */
};

/* The parts that every charge has, before those of its value. */
enum {
    AT_SLOT,
    AT_KEY,
    AT_PADDING,
    AT_VALUE,
};

typedef struct field_list {
    const mg_field **fields;
    size_t count;
} field_list;

/* --- Names and bytes --- */

static void describe_fixed_parts(mg_query *query, const mg_log_charge *charge, const char *subject,
                                 mg_field *all) {
    const log_detail *detail = detail_of(query->log, charge);
    bool is_event = charge->kind == MG_CHARGE_EVENT;
    uint64_t key_size = is_event ? charge->size : charge->key_size;
    for (size_t i = 0; is_event && i < detail->field_count; i++)
        key_size -= detail->fields[i].size;
    bool had_key = charge->kind == MG_CHARGE_WRITE && charge->write_kind != MG_WRITE_CREATE;
    all[AT_SLOT] = (mg_field){.kind = MG_FIELD_SLOT,
                              .name = charge->kind == MG_CHARGE_LOAD ? "first read" : "slot"};
    all[AT_KEY] = (mg_field){.kind = MG_FIELD_KEY,
                             .name = is_event ? "type name" : "key",
                             .size = key_size,
                             .old_size = had_key ? key_size : 0};
    all[AT_PADDING] =
        (mg_field){.kind = MG_FIELD_PADDING, .name = "page rounding", .size = detail->padding};
    for (mg_field *part = all; part < all + AT_VALUE; part++) {
        part->parent = MG_NONE;
        part->type = "";
        part->count = charge->count;
        part->path = arena_format(&query->pool, "%s (%s)", subject, part->name);
    }
}

static void name_field(arena *pool, const mg_log_charge *charge, const char *outer,
                       mg_field *field) {
    switch (field->kind) {
    case MG_FIELD_VALUE:
        field->name = charge->slot_kind == MG_SLOT_MODULE ? "code" : "value";
        field->type = charge->slot_kind == MG_SLOT_MODULE ? "" : charge->name;
        field->path = outer;
        break;
    case MG_FIELD_GROUP:
        field->name = "its group";
        field->path = arena_format(pool, "%s (its group)", outer);
        break;
    case MG_FIELD_MEMBER:
        field->name = field->type;
        field->path = charge->kind == MG_CHARGE_LOAD ? outer : field->type;
        break;
    case MG_FIELD_ELEMENT:
        field->name = field->type;
        field->path = strlen(outer) > MAX_PATH_SIZE ? outer : arena_format(pool, "%s[]", outer);
        break;
    default:
        field->path =
            strlen(outer) > MAX_PATH_SIZE ? outer : arena_format(pool, "%s.%s", outer, field->name);
    }
}

static bool describe(mg_query *query, const mg_log_charge *charge, mg_field *all) {
    const log_detail *detail = detail_of(query->log, charge);
    buffer_clear(&query->scratch);
    charge_write_subject(&query->scratch, charge);
    const char *subject = arena_string(&query->pool, buffer_string(&query->scratch));
    uint64_t *used = arena_new(&query->pool, uint64_t, detail->field_count);
    if (!subject || query->scratch.failed || !used ||
        (charge->kind == MG_CHARGE_LOAD && !find_used_bytes(query, charge, used)))
        return false;
    describe_fixed_parts(query, charge, subject, all);
    for (size_t i = 0; i < detail->field_count; i++) {
        const log_field *from = &detail->fields[i];
        mg_field *field = &all[AT_VALUE + i];
        *field = (mg_field){.kind = (mg_field_kind)(MG_FIELD_VALUE + from->kind),
                            .parent = from->parent == MG_NONE ? MG_NONE : AT_VALUE + from->parent,
                            .name = from->name,
                            .type = from->type,
                            .count = from->count,
                            .size = from->size,
                            .old_size = from->old_size,
                            .changed = from->changed,
                            .used = used[i],
                            .width = from->width};
        name_field(&query->pool, charge,
                   from->parent == MG_NONE ? subject : all[field->parent].path, field);
        if (!field->path)
            return false;
    }
    return all[AT_SLOT].path && all[AT_KEY].path && all[AT_PADDING].path;
}

/* --- Sharing out --- */

typedef uint64_t weigher(const mg_field *field);

static uint64_t by_size(const mg_field *field) {
    return field->size;
}

static uint64_t by_old_size(const mg_field *field) {
    return field->old_size;
}

static uint64_t by_growth(const mg_field *field) {
    return excess(field->size, field->old_size);
}

static uint64_t total_weight(const mg_field *all, size_t count, weigher *weigh) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += weigh(&all[i]);
    return total;
}

/* The slot gets `fixed`, and the others what is left. */
static void share_out(mg_field *all, size_t count, mg_category category, uint64_t amount,
                      uint64_t fixed, weigher *weigh) {
    uint64_t total = total_weight(all, count, weigh);
    uint64_t rest = total ? excess(amount, fixed) : 0;
    uint64_t weight = 0;
    uint64_t given = 0;
    for (size_t i = 0; rest && i < count; i++) {
        weight += weigh(&all[i]);
        uint64_t due = (uint64_t)((uint128)rest * weight / total);
        all[i].self.amount[category] = due - given;
        given = due;
    }
    all[AT_SLOT].self.amount[category] = amount - rest;
}

static void price(const mg_gaslog *log, const mg_log_charge *charge, mg_field *all, size_t count) {
    const log_detail *detail = detail_of(log, charge);
    mg_category category = mg_charge_category(charge->kind);
    /* With deposits a rewrite pays for its growth. Before them it paid for all of its bytes. */
    bool pays_growth = charge->write_kind == MG_WRITE_MODIFY && !log->free_write_bytes &&
                       total_weight(all, count, by_growth) > 0;
    share_out(all, count, category, charge->gas.units, detail->slot_gas, by_size);
    share_out(all, count, MG_CATEGORY_STORAGE_FEE, charge->fee, detail->slot_deposit,
              pays_growth ? by_growth : by_size);
    share_out(all, count, MG_CATEGORY_STORAGE_REFUND, charge->refund, detail->slot_deposit,
              by_old_size);
    uint64_t units = 0;
    mg_money given = {0};
    for (size_t i = 0; i < count; i++) {
        mg_cost *cost = &all[i].self;
        cost->gas = cost->amount[category];
        units += cost->gas;
        mg_money due = units == charge->gas.units
                           ? charge->gas.worth
                           : money_share(charge->gas.worth, units, charge->gas.units);
        cost->net = mg_money_subtract(due, given);
        cost_add_storage_to_net(cost);
        given = due;
    }
}

static void add_up(mg_field *all, size_t count) {
    for (size_t i = count; i-- > 0;) {
        mg_field *field = &all[i];
        mg_cost_add(&field->total, &field->self);
        field->total_size += field->size;
        field->total_old_size += field->old_size;
        field->total_changed += field->changed;
        field->total_used += field->used;
        if (field->parent == MG_NONE)
            continue;
        mg_field *parent = &all[field->parent];
        mg_cost_add(&parent->total, &field->total);
        parent->total_size += field->total_size;
        parent->total_old_size += field->total_old_size;
        parent->total_changed += field->total_changed;
        parent->total_used += field->total_used;
    }
}

static bool fill_list(mg_query *query, const mg_log_charge *charge, field_list *list) {
    const log_detail *detail = detail_of(query->log, charge);
    size_t count = detail->is_known ? AT_VALUE + detail->field_count : 0;
    mg_field *all = arena_new(&query->pool, mg_field, count);
    const mg_field **fields = arena_new(&query->pool, const mg_field *, count);
    if (!all || !fields || (count && !describe(query, charge, all)))
        return false;
    if (count)
        price(query->log, charge, all, count);
    add_up(all, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = &all[i];
    *list = (field_list){fields, count};
    return true;
}

const mg_field *const *mg_query_fields(mg_query *query, const mg_log_charge *charge, size_t *count,
                                       mg_error *error) {
    const mg_gaslog *log = query->log;
    *count = 0;
    if (!is_charge_of(log, charge)) {
        (void)error_set(error, MG_ERROR_ARGUMENT, "the charge is not one of the query's log");
        return NULL;
    }
    if (!query->field_lists)
        query->field_lists = arena_new(&query->pool, field_list, log->charge_count);
    field_list *list = query->field_lists ? &query->field_lists[charge - log->charges] : NULL;
    if (!list || (!list->fields && !fill_list(query, charge, list))) {
        (void)error_memory(error);
        return NULL;
    }
    *count = list->count;
    return list->fields;
}

const char *mg_field_verb(const mg_log_charge *charge, const mg_field *field) {
    if (charge->kind != MG_CHARGE_WRITE || charge->write_kind != MG_WRITE_MODIFY)
        return mg_charge_verb(charge);
    if (field->total_size != field->total_old_size)
        return field->total_size > field->total_old_size ? "grow" : "shrink";
    return field->total_changed ? "change" : "rewrite";
}

/* --- Reads --- */

static void add_share(mg_gas *sum, const mg_field *field, uint64_t bytes) {
    uint64_t units = field->size ? (uint64_t)((uint128)field->self.gas * bytes / field->size) : 0;
    gas_add(sum, (mg_gas){units, money_share(field->self.net, units, field->self.gas)});
}

static void add_read(mg_reads *reads, const mg_log_charge *load, const mg_field *const *fields,
                     size_t count) {
    reads->count += load->count;
    reads->absent += load->is_absent ? load->count : 0;
    reads->billed_by_natives += load->gas.units ? 0 : load->count;
    reads->size += load->size;
    if (count == 0) {
        gas_add(&reads->unexplained, load->gas);
        return;
    }
    gas_add(&reads->fixed, (mg_gas){fields[AT_SLOT]->self.gas, fields[AT_SLOT]->self.net});
    gas_add(&reads->rounding, (mg_gas){fields[AT_PADDING]->self.gas, fields[AT_PADDING]->self.net});
    reads->rounding_size += load->gas.units ? fields[AT_PADDING]->size : 0;
    for (size_t i = AT_VALUE; i < count; i++) {
        const mg_field *field = fields[i];
        mg_gas used = {0};
        add_share(&used, field, field->used);
        reads->used_size += field->used;
        gas_add(&reads->used, used);
        gas_add(&reads->unused, (mg_gas){field->self.gas - used.units,
                                         mg_money_subtract(field->self.net, used.worth)});
    }
}

const mg_reads *mg_query_reads(mg_query *query, mg_error *error) {
    const mg_gaslog *log = query->log;
    mg_reads *reads = arena_new(&query->pool, mg_reads, 1);
    if (!reads)
        (void)error_memory(error);
    for (size_t i = 0; reads && i < log->charge_count; i++) {
        const mg_log_charge *charge = &log->charges[i];
        if (charge->kind != MG_CHARGE_LOAD || !query_keeps(query, charge->site.path))
            continue;
        size_t count;
        const mg_field *const *fields = mg_query_fields(query, charge, &count, error);
        if (!fields)
            return NULL;
        add_read(reads, charge, fields, count);
    }
    return reads;
}
