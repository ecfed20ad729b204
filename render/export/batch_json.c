/* The member "batch" of the report in JSON. */
#include "render/core/batch.h"
#include "render/core/compare.h"

#include <math.h>

static void put_real(view *v, json_t *object, const char *key, double value) {
    json_put(v, object, key, isfinite(value) ? json_real(value) : json_null());
}

static json_t *sums_json(view *v, const mg_batch_sums *sums) {
    json_t *object = json_object();
    json_put_amount(v, object, "transactions", sums->transactions);
    json_put_amount(v, object, "failures", sums->failures);
    json_put_amount(v, object, "gas_used", sums->gas_used);
    json_put_amount(v, object, "internal_gas", sums->internal_gas);
    json_put_amount(v, object, "octas_charged", sums->octas_charged);
    json_put_amount(v, object, "octas_refunded", sums->octas_refunded);
    return object;
}

static json_t *entry_json(view *v, const mg_batch_entry *entry, const char *note_key) {
    json_t *object = json_object();
    json_put_amount(v, object, "entry", entry->number);
    if (entry->version)
        json_put_amount(v, object, "version", entry->version);
    json_put_text(v, object, "label", entry->label);
    json_put_text(v, object, "function", entry->function);
    json_put_text(v, object, "sender", entry->sender);
    json_put_text(v, object, "hash", entry->hash);
    if (entry->cost.transactions) {
        json_put_amount(v, object, "gas_used", entry->cost.gas_used);
        json_put_amount(v, object, "octas_charged", entry->cost.octas_charged);
    }
    json_put_text(v, object, note_key, entry->note);
    return object;
}

static json_t *entries_json(view *v, const mg_batch_list *list, const char *note_key) {
    json_t *entries = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_push(v, entries, entry_json(v, &list->entries[i], note_key));
    return entries;
}

static json_t *list_json(view *v, const mg_batch_list *list, const char *note_key) {
    json_t *object = json_object();
    json_put_amount(v, object, "count", list->total);
    json_put(v, object, "first", entries_json(v, list, note_key));
    return object;
}

static json_t *distribution_json(view *v, const mg_distribution *values) {
    static const struct {
        const char *key;
        unsigned percent;
    } RANKS[] = {{"min", 0}, {"p50", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}};
    json_t *object = json_object();
    json_put_amount(v, object, "sum", values->sum);
    put_real(v, object, "mean", (double)values->sum / (double)values->count);
    put_real(v, object, "deviation", mg_distribution_deviation(values));
    for (size_t i = 0; i < COUNT_OF(RANKS); i++)
        json_put_amount(v, object, RANKS[i].key,
                        mg_distribution_percentile(values, RANKS[i].percent));
    histogram h = histogram_of(values, HISTOGRAM_BINS);
    json_t *bins = json_object();
    json_t *counts = json_array();
    for (size_t i = 0; i < h.bin_count; i++)
        json_push(v, counts, json_amount(h.counts[i]));
    json_put_amount(v, bins, "start", h.start);
    json_put_amount(v, bins, "width", h.width);
    json_put(v, bins, "counts", counts);
    json_put(v, object, "histogram", bins);
    return object;
}

static json_t *functions_json(const batch_view *b) {
    view *v = b->view;
    json_t *functions = json_array();
    for (size_t i = 0; i < b->stats->function_count && i < view_limit(v, SIZE_MAX); i++) {
        const mg_batch_function *function = b->functions[i];
        json_t *item = json_object();
        json_put_text(v, item, "name", function->worst->function);
        json_put_amount(v, item, "count", function->sums.transactions);
        json_put_amount(v, item, "failures", function->sums.failures);
        json_put_amount(v, item, "internal_gas", function->sums.internal_gas);
        json_put_amount(v, item, "net_octas", sums_net(&function->sums));
        if (b->diff) {
            json_put_amount(v, item, "saving_octas",
                            sums_net(&function->before) - sums_net(&function->sums));
            json_put_amount(v, item, "changed", function->changed);
            json_put(v, item, "before", sums_json(v, &function->before));
        }
        json_put(v, item, "gas_used", distribution_json(v, &function->gas_used));
        json_put(v, item, "octas_charged", distribution_json(v, &function->octas_charged));
        json_put(v, item, "worst", entry_json(v, function->worst, "vm_status"));
        json_push(v, functions, item);
    }
    return functions;
}

static json_t *range_json(view *v, const mg_batch_stats *stats) {
    json_t *range = json_object();
    json_t *periods = json_array();
    for (size_t i = 0; i < stats->period_count; i++) {
        json_t *period = sums_json(v, &stats->periods[i].sums);
        json_put_amount(v, period, "start", stats->periods[i].start);
        json_push(v, periods, period);
    }
    json_put_text(v, range, "by", stats->is_by_version ? "version" : "entry");
    json_put_amount(v, range, "period_length", (int128)1 << stats->period_bits);
    json_put(v, range, "periods", periods);
    return range;
}

static json_t *savings_json(view *v, mg_changes changes) {
    json_t *rows = json_array();
    for (size_t i = 0; i < changes.row_count && i < view_limit(v, SIZE_MAX); i++) {
        const mg_change *row = &changes.rows[i];
        json_t *item = json_change_name(v, row);
        json_put(v, item, "saving_octas",
                 json_octas(money_millionths(row->before.net) - money_millionths(row->after.net)));
        json_put(v, item, "before", json_cost(v, &row->before));
        json_put(v, item, "after", json_cost(v, &row->after));
        json_push(v, rows, item);
    }
    return rows;
}

static json_t *comparison_json(const batch_view *b) {
    view *v = b->view;
    const mg_batch_stats *stats = b->stats;
    json_t *object = json_object();
    json_put_amount(v, object, "saving_octas", sums_net(&stats->before) - sums_net(&stats->sums));
    json_put(v, object, "before", sums_json(v, &stats->before));
    json_put(v, object, "changed", list_json(v, &stats->changes, "differences"));
    json_put(v, object, "functions", savings_json(v, b->diff->functions));
    json_put(v, object, "lines", savings_json(v, b->diff->lines));
    return object;
}

static json_t *timing_json(const batch_view *b, const mg_timing *timing) {
    view *v = b->view;
    mg_timing_summary summary = mg_timing_summarize(timing);
    json_t *item = json_object();
    json_put_text(v, item, "name", timing->name);
    json_put_text(v, item, "kind", timing->is_native ? "native" : "opcode");
    json_put_amount(v, item, "count", timing->count);
    put_real(v, item, "mean_ns", summary.mean_time);
    put_real(v, item, "deviation_ns", summary.time_deviation);
    put_real(v, item, "mean_internal_gas", summary.mean_gas);
    put_real(v, item, "mean_ns_per_gas", timing->paid_count ? summary.mean_rate : NAN);
    put_real(v, item, "deviation_ns_per_gas", timing->paid_count ? summary.rate_deviation : NAN);
    json_put(v, item, "outlier", json_boolean(is_outlier(b, timing)));
    if (summary.has_fit) {
        json_t *fit = json_object();
        put_real(v, fit, "base_ns", summary.fit_base);
        put_real(v, fit, "ns_per_size", summary.fit_slope);
        put_real(v, fit, "r_squared", summary.fit_r_squared);
        json_put(v, item, "fit", fit);
    }
    return item;
}

static json_t *calibration_json(const batch_view *b) {
    view *v = b->view;
    json_t *timings = json_array();
    for (size_t i = 0; i < b->stats->timing_count; i++)
        json_push(v, timings, timing_json(b, b->timings[i]));
    json_t *slowest = json_array();
    for (size_t i = 0; i < b->stats->slow_count; i++) {
        const mg_slow_call *call = &b->stats->slowest[i];
        json_t *item = json_object();
        json_put_text(v, item, "name", call->name);
        json_put_text(v, item, "function", call->caller);
        json_put_amount(v, item, "offset", call->offset);
        json_put_amount(v, item, "entry", call->entry);
        json_put_amount(v, item, "ns", call->time);
        json_put_amount(v, item, "internal_gas", call->gas);
        json_put_amount(v, item, "size", call->size);
        json_push(v, slowest, item);
    }
    json_t *object = json_object();
    json_put_text(v, object, "note", TIMING_CAVEAT);
    put_real(v, object, "usual_ns_per_gas", b->usual_rate);
    json_put(v, object, "timings", timings);
    json_put(v, object, "slowest", slowest);
    return object;
}

void json_put_batch(view *v, json_t *root) {
    batch_view b;
    if (!batch_open(&b, v))
        return;
    const mg_batch_stats *stats = b.stats;
    json_t *object = sums_json(v, &stats->sums);
    json_put(v, object, "complete", json_boolean(!stats->unfinished && !stats->shard_count));
    json_put(v, object, "notices", json_texts(b.notices, b.notice_count));
    json_put_amount(v, object, "filtered", stats->filtered);
    json_put_amount(v, object, "checked", stats->checked);
    json_put(v, object, "entry_functions", functions_json(&b));
    json_put(v, object, "costliest", entries_json(v, &stats->costliest, "vm_status"));
    json_put(v, object, "range", range_json(v, stats));
    json_put(v, object, "failed", list_json(v, &stats->failures, "vm_status"));
    json_put(v, object, "errors", list_json(v, &stats->errors, "error"));
    json_put(v, object, "mismatches", list_json(v, &stats->mismatches, "differences"));
    if (b.diff)
        json_put(v, object, "what_if", comparison_json(&b));
    if (stats->timing_count)
        json_put(v, object, "calibration", calibration_json(&b));
    json_put(v, root, "batch", object);
    batch_close(&b);
}
