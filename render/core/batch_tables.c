/* The tables of a batch, the same in a terminal, in Markdown and on the page. */
#include "render/core/batch.h"

#define SPARK_BINS 12
#define ALL_IN_ROWS "The batch's file of rows lists all."
#define ALL_IN_JSON "The report in JSON lists all."

grid batch_grid(const batch_view *b, const column *columns, size_t *count, size_t limit) {
    size_t all = *count;
    *count = all < limit ? all : limit;
    grid g = grid_new(b->view, columns, *count);
    g.omitted = all - *count;
    g.where_all = ALL_IN_JSON;
    return g;
}

static void add_count(grid *g, int128 count) {
    grid_add_figure(g, figure_count(count));
}

static void add_unless_zero(grid *g, int128 count) {
    grid_add_figure(g, count ? figure_count(count) : (figure){""});
}

static void add_real(grid *g, double value, unsigned decimals, bool is_known) {
    grid_add_figure(g, is_known ? figure_real(value, decimals) : (figure){""});
}

/* --- Entry functions --- */

static const char *sparkline(view *v, const mg_distribution *values) {
    static const char *const BARS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    histogram h = histogram_of(values, SPARK_BINS);
    buffer *text = view_scratch(v);
    for (size_t i = 0; i < h.bin_count; i++)
        buffer_text(text, h.counts[i] ? BARS[((int128)h.counts[i] * COUNT_OF(BARS) - 1) / h.tallest]
                                      : "·");
    return view_keep(v);
}

static grid functions_grid(const batch_view *b, size_t limit) {
    static const column COLUMNS[] = {{"entry function", COLUMN_CODE},
                                     {"count", COLUMN_NUMBER},
                                     {"failed", COLUMN_NUMBER},
                                     {"net octas", COLUMN_NUMBER},
                                     {"mean gas units", COLUMN_NUMBER},
                                     {"deviation", COLUMN_NUMBER},
                                     {"p50", COLUMN_NUMBER},
                                     {"p90", COLUMN_NUMBER},
                                     {"p99", COLUMN_NUMBER},
                                     {"max", COLUMN_NUMBER},
                                     {"histogram", COLUMN_WORDS},
                                     {"worst", COLUMN_WORDS},
                                     {0}};
    static const unsigned PERCENTS[] = {50, 90, 99, 100};
    view *v = b->view;
    size_t count = b->stats->function_count;
    grid g = batch_grid(b, COLUMNS, &count, limit);
    for (size_t i = 0; i < count; i++) {
        const mg_batch_function *function = b->functions[i];
        const mg_distribution *gas = &function->gas_used;
        grid_add_name(&g, function->worst->function, NO_LINK);
        add_count(&g, gas->count);
        add_count(&g, function->sums.failures);
        add_count(&g, sums_net(&function->sums));
        grid_add_figure(&g, figure_ratio(gas->sum, gas->count, 1));
        add_real(&g, mg_distribution_deviation(gas), 1, true);
        for (size_t j = 0; j < COUNT_OF(PERCENTS); j++)
            add_count(&g, mg_distribution_percentile(gas, PERCENTS[j]));
        grid_add(&g, sparkline(v, gas));
        grid_add_anchored(&g, entry_title(v, function->worst),
                          i < FUNCTION_CARDS ? view_format(v, "worst-%zu", i + 1) : NULL);
    }
    return g;
}

/* --- Savings --- */

static grid entry_savings_grid(const batch_view *b, size_t limit) {
    static const column COLUMNS[] = {{"entry function", COLUMN_CODE},
                                     {"count", COLUMN_NUMBER},
                                     {"saving in octas", COLUMN_NUMBER},
                                     {"octas before", COLUMN_NUMBER},
                                     {"octas after", COLUMN_NUMBER},
                                     {"change", COLUMN_NUMBER},
                                     {"internal gas saved", COLUMN_NUMBER},
                                     {"effects changed", COLUMN_NUMBER},
                                     {0}};
    size_t count = b->diff ? b->stats->function_count : 0;
    grid g = batch_grid(b, COLUMNS, &count, limit);
    for (size_t i = 0; i < count; i++) {
        const mg_batch_function *function = b->functions[i];
        int128 before = sums_net(&function->before);
        int128 after = sums_net(&function->sums);
        grid_add_name(&g, function->worst->function, NO_LINK);
        add_count(&g, function->sums.transactions);
        add_count(&g, before - after);
        add_count(&g, before);
        add_count(&g, after);
        grid_add_figure(&g, figure_growth(before, after));
        add_count(&g, (int128)function->before.internal_gas - function->sums.internal_gas);
        add_unless_zero(&g, function->changed);
    }
    return g;
}

/* --- Lists of transactions --- */

/* Lines of a batch that ask for the same call on the same state are one transaction, with one hash.
 */
static bool is_same_call(const mg_batch_entry *a, const mg_batch_entry *b) {
    return a->hash[0] && strcmp(a->hash, b->hash) == 0 && strcmp(a->label, b->label) == 0 &&
           memcmp(&a->cost, &b->cost, sizeof a->cost) == 0;
}

/* How many of the list's entries are this one's call; 0 if an earlier one is. */
static size_t repeats_of(const mg_batch_list *list, size_t index) {
    size_t count = 1;
    for (size_t i = 0; i < list->count; i++) {
        if (i == index || !is_same_call(&list->entries[i], &list->entries[index]))
            continue;
        if (i < index)
            return 0;
        count++;
    }
    return count;
}

static grid entries_grid(const batch_view *b, const mg_batch_list *list, const char *note_title,
                         size_t limit) {
    const column columns[] = {{"entry", COLUMN_NUMBER},
                              {"version", COLUMN_NUMBER},
                              {"gas units", COLUMN_NUMBER},
                              {"octas charged", COLUMN_NUMBER},
                              {"refund octas", COLUMN_NUMBER},
                              {"entry function", COLUMN_CODE},
                              {"label", COLUMN_CODE},
                              {"hash", COLUMN_CODE},
                              {"repeats", COLUMN_WORDS},
                              {note_title, COLUMN_CODE},
                              {0}};
    view *v = b->view;
    bool is_ranking = list == &b->stats->costliest;
    size_t count = list->count;
    grid g = batch_grid(b, columns, &count, limit);
    g.omitted = (is_ranking ? list->count : list->total) - count;
    g.where_all = ALL_IN_ROWS;
    for (size_t i = 0; i < count; i++) {
        const mg_batch_entry *entry = &list->entries[i];
        size_t times = is_ranking ? repeats_of(list, i) : 1;
        if (times == 0)
            continue;
        add_unless_zero(&g, b->stats->is_by_version ? 0 : entry->number);
        add_unless_zero(&g, entry->version);
        add_unless_zero(&g, entry->cost.gas_used);
        add_unless_zero(&g, entry->cost.octas_charged);
        add_unless_zero(&g, entry->cost.octas_refunded);
        grid_add_name(&g, entry->function, NO_LINK);
        grid_add(&g, view_escape(v, entry->label, ESCAPE_PLAIN));
        grid_add(&g, view_escape(v, view_format(v, "%.10s", entry->hash), ESCAPE_PLAIN));
        grid_add(&g,
                 times > 1 ? view_format(v, "%zu of the %zu costliest", times, list->count) : "");
        grid_add(&g, is_ranking && !entry->cost.failures ? "" : view_short(v, entry->note));
    }
    return g;
}

static grid costliest_grid(const batch_view *b, size_t limit) {
    return entries_grid(b, &b->stats->costliest, "failure", limit);
}

static grid failures_grid(const batch_view *b, size_t limit) {
    return entries_grid(b, &b->stats->failures, "status", limit);
}

static grid errors_grid(const batch_view *b, size_t limit) {
    return entries_grid(b, &b->stats->errors, "error", limit);
}

static grid mismatches_grid(const batch_view *b, size_t limit) {
    return entries_grid(b, &b->stats->mismatches, "differences", limit);
}

static grid changes_grid(const batch_view *b, size_t limit) {
    return entries_grid(b, &b->stats->changes, "differences", limit);
}

/* Periods are joined, so that the table spans the whole range whatever its limit. */
static grid periods_grid(const batch_view *b, size_t limit) {
    const mg_batch_stats *stats = b->stats;
    const column columns[] = {{stats->is_by_version ? "from version" : "from entry", COLUMN_NUMBER},
                              {"transactions", COLUMN_NUMBER},
                              {"failed", COLUMN_NUMBER},
                              {"gas units", COLUMN_NUMBER},
                              {"net octas", COLUMN_NUMBER},
                              {0}};
    size_t step = stats->period_count > limit ? (stats->period_count + limit - 1) / limit : 1;
    grid g = grid_new(b->view, columns, stats->period_count);
    for (size_t i = 0; i < stats->period_count; i += step) {
        int128 figures[4] = {0};
        for (size_t j = i; j < i + step && j < stats->period_count; j++) {
            const mg_batch_sums *sums = &stats->periods[j].sums;
            figures[0] += sums->transactions;
            figures[1] += sums->failures;
            figures[2] += sums->gas_used;
            figures[3] += sums_net(sums);
        }
        add_count(&g, stats->periods[i].start ? stats->periods[i].start : 1);
        for (size_t j = 0; j < COUNT_OF(figures); j++)
            add_count(&g, figures[j]);
    }
    return g;
}

/* --- Time against gas --- */

static void add_timing(grid *g, const batch_view *b, const mg_timing *timing) {
    mg_timing_summary summary = mg_timing_summarize(timing);
    double factor = timing_factor(b, timing);
    grid_add_name(g, timing->name, NO_LINK);
    add_count(g, timing->count);
    add_real(g, summary.mean_time, 1, true);
    add_real(g, summary.time_deviation, 1, true);
    add_real(g, summary.mean_gas, 0, true);
    add_real(g, 1000 * summary.mean_rate, 3, timing->paid_count > 0);
    add_real(g, 1000 * summary.rate_deviation, 3, timing->paid_count > 0);
    add_real(g, factor, 2, factor > 0);
    add_real(g, summary.fit_base, 1, summary.has_fit);
    add_real(g, summary.fit_slope, 3, summary.has_fit);
    add_real(g, summary.fit_r_squared, 2, summary.has_fit);
}

static const column TIMING_COLUMNS[] = {{"opcode or native", COLUMN_CODE},
                                        {"count", COLUMN_NUMBER},
                                        {"mean ns", COLUMN_NUMBER},
                                        {"deviation", COLUMN_NUMBER},
                                        {"internal gas", COLUMN_NUMBER},
                                        {"ps per gas", COLUMN_NUMBER},
                                        {"deviation", COLUMN_NUMBER},
                                        {"× usual", COLUMN_NUMBER},
                                        {"fit: ns", COLUMN_NUMBER},
                                        {"+ ns × size", COLUMN_NUMBER},
                                        {"R²", COLUMN_NUMBER},
                                        {0}};

static grid timings_grid(const batch_view *b, size_t limit) {
    size_t count = b->stats->timing_count;
    grid g = batch_grid(b, TIMING_COLUMNS, &count, limit);
    for (size_t i = 0; i < count; i++)
        add_timing(&g, b, b->timings[i]);
    return g;
}

static grid outliers_grid(const batch_view *b, size_t limit) {
    size_t count = 0;
    for (size_t i = 0; i < b->stats->timing_count; i++)
        count += is_outlier(b, b->timings[i]);
    grid g = batch_grid(b, TIMING_COLUMNS, &count, limit);
    for (size_t i = 0; i < b->stats->timing_count && grid_rows(&g) < count; i++)
        if (is_outlier(b, b->timings[i]))
            add_timing(&g, b, b->timings[i]);
    return g;
}

static grid slowest_grid(const batch_view *b, size_t limit) {
    static const column COLUMNS[] = {{"ns", COLUMN_NUMBER},
                                     {"internal gas", COLUMN_NUMBER},
                                     {"size", COLUMN_NUMBER},
                                     {"entry", COLUMN_NUMBER},
                                     {"opcode or native", COLUMN_CODE},
                                     {"in", COLUMN_CODE},
                                     {"offset", COLUMN_NUMBER},
                                     {0}};
    size_t count = b->stats->slow_count;
    grid g = batch_grid(b, COLUMNS, &count, limit);
    for (size_t i = 0; i < count; i++) {
        const mg_slow_call *call = &b->stats->slowest[i];
        add_count(&g, call->time);
        add_count(&g, call->gas);
        add_unless_zero(&g, call->size);
        add_count(&g, call->entry);
        grid_add_name(&g, call->name, NO_LINK);
        grid_add_name(&g, call->caller, NO_LINK);
        grid_add_figure(&g, call->offset == MG_OFFSET_ENTRY ? (figure){""}
                                                            : figure_count(call->offset));
    }
    return g;
}

const batch_table BATCH_TABLES[] = {
    {"entry-functions", "Entry functions",
     "The deviation, the percentiles and the maximum are gas units. Percentiles are within 0.4%, "
     "and exact below 256.",
     functions_grid, true},
    {"saving", "Saving by entry function",
     "Net octas as the chain charges them, in whole gas units.", entry_savings_grid, true},
    {"saving-lines", "Saving by line", "A line includes the framework's code that it calls.",
     line_savings_grid, true},
    {"saving-functions", "Saving by function", "Each function's own cost, before rounding.",
     function_savings_grid, false},
    {"changed", "Changed behaviour", "Their status, events or writes are not the same.",
     changes_grid, false},
    {"mismatches", "Mismatches", "These replays differ from what the chain recorded.",
     mismatches_grid, false},
    {"costliest-calls", "Costliest calls", "", costliest_grid, false},
    {"range", "Cost over the range", "", periods_grid, false},
    {"failures", "Failed transactions", "", failures_grid, false},
    {"errors", "Entries that could not run", "", errors_grid, false},
    {"timings", "Time against gas", TIMING_CAVEAT, timings_grid, true},
    {"outliers", "Outliers",
     "For their gas, these take at least 5 times the usual time, or at most a fifth of it.",
     outliers_grid, false},
    {"slowest", "Slowest calls", "", slowest_grid, false},
    {0},
};
