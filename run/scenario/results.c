#include "run/scenario/results.h"

static json_t *describe_fees(const mg_fee_statement *fees) {
    json_t *out = json_with(json_object(), "total_charge_gas_units",
                            json_amount(fees->total_charge_gas_units));
    out = json_with(out, "execution_gas_units", json_amount(fees->execution_gas_units));
    out = json_with(out, "io_gas_units", json_amount(fees->io_gas_units));
    out = json_with(out, "storage_fee_octas", json_amount(fees->storage_fee_octas));
    return json_with(out, "storage_fee_refund_octas", json_amount(fees->storage_fee_refund_octas));
}

static json_t *describe_octas(const mg_gaslog *log) {
    uint64_t price = log->gas_unit_price ? log->gas_unit_price : USUAL_GAS_PRICE;
    json_t *out = json_object();
    for (int category = 0; category < MG_CATEGORY_COUNT; category++) {
        int128 amount = log->total.amount[category];
        if (category < MG_CATEGORY_STORAGE_FEE)
            amount = amount * price / larger(log->gas_scaling_factor, 1);
        out = json_with(out, mg_category_name((mg_category)category), json_amount(amount));
    }
    return out;
}

static json_t *describe_size(const design *d, uint64_t size) {
    return d->plan->size_count > 0 ? json_amount(size) : json_null();
}

static json_t *describe_measure(const design *d, size_t label, uint64_t size,
                                const mg_gaslog *log) {
    const step_reading *reading = &d->progress.readings[label];
    json_t *out = json_with(json_object(), "label", json_text(label_of(d->plan->measures[label])));
    out = json_with(out, "size", describe_size(d, size));
    out = json_with(out, "gas_used", json_amount(reading->fees.total_charge_gas_units));
    out = json_with(out, "fee_statement", describe_fees(&reading->fees));
    out = json_with(out, "internal_gas", json_amount(log->total.gas));
    out = json_with(out, "octas", describe_octas(log));
    out = json_with(out, "net_octas", json_amount((int128)mean_net(reading)));
    out = json_with(out, "runs", json_amount(reading->runs));
    if (reading->runs == 1)
        return out;
    out = json_with(out, "max_gas_used", json_amount(reading->most_gas_used));
    return json_with(out, "total_gas_used", json_amount(reading->total_gas_used));
}

static json_t *describe_failure(const design *d, const step_failure *failure, uint64_t size) {
    json_t *out = json_with(json_object(), "size", describe_size(d, size));
    out = json_with(out, "step_line", json_amount(failure->step->line));
    out = json_with(out, "status", json_text(failure->status));
    return json_with(out, "message", json_text(failure->message));
}

bool results_add_size(design *d, const size_trial *trial, mg_error *error) {
    const mg_scenario *plan = d->plan;
    size_t most_sizes = plan->size_count > 0 ? plan->sizes[d->variable].count : 1;
    const step_failure *listed = trial->first_failure;
    if (listed)
        d->failures = json_append(d->failures, describe_failure(d, listed, trial->size));
    for (size_t label = 0; label < plan->measure_count; label++) {
        const step_failure *failure = trial->failures[label];
        mg_gaslog *log = d->records[plan->measures[label]->index].log;
        if (failure && failure != listed && failure->step == plan->measures[label])
            d->failures = json_append(d->failures, describe_failure(d, failure, trial->size));
        if (!(trial->measured & label_bit(label)))
            continue;
        d->measures = json_append(d->measures, describe_measure(d, label, trial->size, log));
        if (most_sizes > 1 && (!mg_sources_apply(d->sources, log, error) ||
                               !parts_add(&d->parts[label], trial->size, most_sizes, log, error)))
            return false;
    }
    return (d->measures && d->failures) || error_memory(error);
}

static json_t *describe_growth(design *d, size_t label) {
    const plan_step *step = d->plan->measures[label];
    const mg_gaslog *log = d->records[step->index].log;
    const char *function = log ? log->function : "";
    size_t size = *function == '<' ? strlen(function) : strcspn(function, "<");
    const char *name = arena_text(&d->pool, function, size);
    json_t *out = json_with(json_object(), "label", json_text(label_of(step)));
    out = json_with(out, "function", name ? json_text(name) : NULL);
    out = json_with(out, "class", json_text(mg_growth_class_name(d->classes[label])));
    if (d->limits[label])
        out = json_with(out, "limit", json_incref(d->limits[label]));
    return parts_describe(&d->parts[label], out);
}

static json_t *add_views(const design *d, const plan_step *step, json_t *list) {
    for (; step; step = step->next) {
        json_t *returned = d->records[step->index].returned;
        list = add_views(d, step->body, list);
        if (!returned)
            continue;
        json_t *out = json_with(json_object(), "step_line", json_amount(step->line));
        out = json_with(out, "function", json_text(step->given[step->kind]->text));
        list = json_append(list, json_with(out, "result", json_incref(returned)));
    }
    return list;
}

/* Those of the accounts and the packages; the framework's are left out. */
static json_t *describe_addresses(const design *d) {
    json_t *out = json_object();
    for (void *at = json_object_iter(d->addresses); at;
         at = json_object_iter_next(d->addresses, at)) {
        const char *name = json_object_iter_key(at);
        mg_address address;
        if ((names_get(d->last_moved, name, &address) || names_get(d->addresses, name, &address)) &&
            !mg_address_is_special(&address) && strncmp(name, "0x", 2) != 0 &&
            strcmp(name, "core_resources") != 0)
            out = json_with(out, name, json_address(&address));
    }
    return out;
}

json_t *results_describe(design *d, json_t *out) {
    json_t *growth = json_array();
    bool has_sizes = d->plan->size_count > 0 && d->plan->sizes[d->variable].count > 1;
    for (size_t label = 0; has_sizes && label < d->plan->measure_count; label++)
        growth = json_append(growth, describe_growth(d, label));
    if (*d->name)
        out = json_with(out, "design", json_text(d->name));
    out = json_with(out, "measures", json_incref(d->measures));
    out = json_with(out, "growth", growth);
    out = json_with(out, "failed_steps", json_incref(d->failures));
    out = json_with(out, "addresses", describe_addresses(d));
    out = json_with(out, "saved", json_incref(d->last_saved));
    return json_with(out, "views", add_views(d, d->plan->steps, json_array()));
}
