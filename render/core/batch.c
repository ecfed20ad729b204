/* A batch's statistics, made ready for the tables; and its reports as text. */
#include "render/core/batch.h"

#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

#define SUMMARY_ROWS 5
#define USUAL_ROWS 30
#define MISSING_SHARDS_NAMED 12
/* Fewer times than this say too little to call anything an outlier. */
#define LEAST_TIMES 10
#define OUTLIER_FACTOR 5.0

int128 sums_net(const mg_batch_sums *sums) {
    return (int128)sums->octas_charged - sums->octas_refunded;
}

figure figure_real(double value, unsigned decimals) {
    const int128 scale = 1000000000;
    return figure_ratio(fabs(value) < 1e20 ? (int128)(value * (double)scale) : 0, scale, decimals);
}

const char *entry_title(view *v, const mg_batch_entry *entry) {
    return view_format(v, "%s %llu", entry->version ? "version" : "entry",
                       (unsigned long long)(entry->version ? entry->version : entry->number));
}

histogram histogram_of(const mg_distribution *values, size_t most_bins) {
    histogram h = {.start = mg_distribution_percentile(values, 0)};
    uint64_t span = mg_distribution_percentile(values, 100) - h.start;
    h.width = span / most_bins + 1;
    h.bin_count = span / h.width + 1;
    for (size_t i = 0; i < values->bucket_count; i++) {
        const mg_bucket *bucket = &values->buckets[i];
        uint64_t *count =
            &h.counts[(bucket->low + (bucket->high - bucket->low) / 2 - h.start) / h.width];
        *count += bucket->count;
        h.tallest = *count > h.tallest ? *count : h.tallest;
    }
    return h;
}

/* --- Opening --- */

static int order_functions(const void *first, const void *second) {
    const mg_batch_function *a = *(const mg_batch_function *const *)first;
    const mg_batch_function *b = *(const mg_batch_function *const *)second;
    int order = COMPARE(b->sums.octas_charged, a->sums.octas_charged);
    order = order ? order : COMPARE(b->sums.internal_gas, a->sums.internal_gas);
    return order ? order : strcmp(a->worst->function, b->worst->function);
}

static int order_timings(const void *first, const void *second) {
    const mg_timing *a = *(const mg_timing *const *)first;
    const mg_timing *b = *(const mg_timing *const *)second;
    int order = COMPARE(b->time, a->time);
    return order ? order : strcmp(a->name, b->name);
}

static int order_reals(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static bool has_rate(const mg_timing *timing) {
    return timing->count >= LEAST_TIMES && timing->gas >= 1;
}

double timing_factor(const batch_view *b, const mg_timing *timing) {
    return has_rate(timing) && b->usual_rate > 1e-12 ? timing->time / timing->gas / b->usual_rate
                                                     : 0;
}

bool is_outlier(const batch_view *b, const mg_timing *timing) {
    double factor = timing_factor(b, timing);
    return factor >= OUTLIER_FACTOR || (factor > 0 && factor <= 1 / OUTLIER_FACTOR);
}

static bool rank(batch_view *b) {
    const mg_batch_stats *stats = b->stats;
    b->functions = view_new(b->view, const mg_batch_function *, stats->function_count);
    b->timings = view_new(b->view, const mg_timing *, stats->timing_count);
    double *rates = view_new(b->view, double, stats->timing_count);
    if (!b->functions || !b->timings || !rates)
        return false;
    for (size_t i = 0; i < stats->function_count; i++)
        b->functions[i] = &stats->functions[i];
    size_t rate_count = 0;
    for (size_t i = 0; i < stats->timing_count; i++) {
        b->timings[i] = &stats->timings[i];
        if (has_rate(b->timings[i]))
            rates[rate_count++] = b->timings[i]->time / b->timings[i]->gas;
    }
    qsort((void *)b->functions, stats->function_count, sizeof(void *), order_functions);
    qsort((void *)b->timings, stats->timing_count, sizeof(void *), order_timings);
    qsort(rates, rate_count, sizeof *rates, order_reals);
    b->usual_rate = rate_count ? rates[rate_count / 2] : 0;
    return true;
}

static const char *missing_shards(view *v, const mg_batch_stats *stats) {
    buffer *text = view_scratch(v);
    const mg_batch_shard *first = stats->shards;
    const mg_batch_shard *end = first + stats->shard_count;
    const mg_batch_shard *next = first;
    size_t missing = 0;
    for (uint64_t number = 1; number <= first->count; number++) {
        if (next < end && next->batch == first->batch && next->number == number)
            next++;
        else if (++missing <= MISSING_SHARDS_NAMED)
            buffer_format(text, "%s%llu", missing > 1 ? ", " : "", (unsigned long long)number);
    }
    const char *numbers = view_keep(v);
    return view_format(v, "This is only part of a batch: of %llu shards it lacks %s%s.%s",
                       (unsigned long long)first->count, numbers,
                       missing > MISSING_SHARDS_NAMED ? " and more" : "",
                       next < end ? " Its shards differ in their input or options." : "");
}

static const char *saving_notice(const batch_view *b) {
    view *v = b->view;
    int128 before = sums_net(&b->stats->before);
    int128 after = sums_net(&b->stats->sums);
    int128 saving = before >= after ? before - after : after - before;
    return view_format(
        v,
        "The what-if %s %s: %s. It changes the status, events or writes of %s. Unless it says "
        "\"before\" or \"old\", each figure here is of the run with the what-if.",
        before >= after ? "saves" : "costs a further", view_money(v, octas_millionths(saving)),
        figure_growth(before, after).text,
        b->stats->changes.total
            ? view_format(v, "%s of the transactions", figure_count(b->stats->changes.total).text)
            : "no transaction");
}

static void gather_notices(batch_view *b) {
    view *v = b->view;
    const mg_batch_stats *stats = b->stats;
    const char **next = b->notices;
    if (stats->unfinished)
        *next++ = "The batch was stopped before its end, so this report is partial. "
                  "--resume goes on with it.";
    if (stats->shard_count)
        *next++ = missing_shards(v, stats);
    if (stats->errors.total)
        *next++ = view_format(v, "Entries that could not run, and are not counted: %s.",
                              figure_count(stats->errors.total).text);
    if (stats->filtered)
        *next++ = view_format(v, "Entries that the filters left out: %s.",
                              figure_count(stats->filtered).text);
    if (stats->checked)
        *next++ = view_format(v, "Replays checked against the chain: %s. Mismatches: %s.",
                              figure_count(stats->checked).text,
                              figure_count(stats->mismatches.total).text);
    if (v->log->transactions > stats->sums.transactions)
        *next++ = view_format(v, "Transactions from other logs, which count in the costs only: %s.",
                              figure_count(v->log->transactions - stats->sums.transactions).text);
    if (b->diff)
        *next++ = saving_notice(b);
    if (v->options.focus || v->options.ignore)
        *next++ = "The batch's own tables are of whole transactions, whatever the focus.";
    b->notice_count = (size_t)(next - b->notices);
}

bool batch_open(batch_view *b, view *v) {
    *b = (batch_view){.view = v};
    if (!mg_gaslog_is_batch(v->log) || !(b->stats = mg_batch_stats_read(v->log, view_error(v))))
        return false;
    const mg_gaslog *before = b->stats->before_log;
    if ((before && !(b->diff = mg_diff_logs(before, v->log, view_error(v)))) || !rank(b)) {
        batch_close(b);
        return false;
    }
    gather_notices(b);
    return true;
}

void batch_close(batch_view *b) {
    mg_diff_free(b->diff);
    mg_batch_stats_free(b->stats);
}

/* --- As text --- */

void document_batch(const document *doc, bool is_summary) {
    view *v = doc->view;
    batch_view b;
    if (!batch_open(&b, v))
        return;
    for (size_t i = 0; i < b.notice_count; i++)
        document_paragraph(doc, b.notices[i]);
    size_t limit = view_limit(v, is_summary ? SUMMARY_ROWS : USUAL_ROWS);
    for (const batch_table *table = BATCH_TABLES; table->anchor; table++) {
        if (is_summary && !table->is_in_summary)
            continue;
        grid rows = table->make(&b, limit);
        document_table(doc, table->title, rows);
        if (grid_rows(&rows) && *table->note &&
            (!is_summary || strcmp(table->note, TIMING_CAVEAT) == 0))
            document_paragraph(doc, table->note);
    }
    batch_close(&b);
}
