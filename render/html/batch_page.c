/* A batch's sections of the page, and their charts. */
#include "render/core/batch.h"
#include "render/core/tables.h"

#include <math.h>
#include <stdlib.h>

#define TABLE_ROWS 1000
#define TABLE_BUDGET 80000
#define LABELLED_POINTS 12

/* --- Bar charts --- */

enum {
    MARGIN = 18, /* above and below the bars, for text */
    WIDE_CHART = 1200,
};

typedef struct bar_chart {
    view *view;
    int width, height;
    size_t bar_count;
    int128 tallest;
} bar_chart;

static void open_chart(view *v, const char *label, int width, int height) {
    buffer_format(v->out,
                  "<svg class=\"chart\" role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %d\">",
                  label, width, height);
}

static void write_text(view *v, int x, int y, const char *anchor, const char *text) {
    buffer_format(v->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
    text_escape(v->out, text, ESCAPE_XML);
    buffer_text(v->out, "</text>");
}

static void write_line(view *v, const char *style, int x1, int y1, int x2, int y2) {
    buffer_format(v->out, "<line class=\"%s\" x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\"/>", style, x1,
                  y1, x2, y2);
}

static void write_bar(const bar_chart *chart, size_t index, int128 value, const char *title) {
    if (value <= 0 || value > chart->tallest)
        return;
    int room = chart->height - 2 * MARGIN;
    int height = (int)((value * room + chart->tallest - 1) / chart->tallest);
    int left = (int)((size_t)chart->width * index / chart->bar_count);
    int right = (int)((size_t)chart->width * (index + 1) / chart->bar_count);
    buffer_format(chart->view->out,
                  "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><title>%s</title></rect>",
                  left, MARGIN + room - height, right - left - 1, height, title);
}

static void close_bars(const bar_chart *chart, const char *top, const char *left,
                       const char *right) {
    view *v = chart->view;
    write_line(v, "axis", 0, chart->height - MARGIN, chart->width, chart->height - MARGIN);
    write_text(v, 0, MARGIN - 6, "start", top);
    write_text(v, 0, chart->height - 4, "start", left);
    write_text(v, chart->width, chart->height - 4, "end", right);
    buffer_text(v->out, "</svg>\n");
}

static void write_histogram(view *v, const mg_distribution *gas) {
    histogram h = histogram_of(gas, HISTOGRAM_BINS);
    bar_chart chart = {v, 360, 110, h.bin_count, h.tallest};
    open_chart(v, "Histogram of gas used", chart.width, chart.height);
    for (size_t i = 0; i < h.bin_count; i++) {
        int128 start = h.start + (int128)i * h.width;
        write_bar(&chart, i, h.counts[i],
                  view_format(v, "%s at %s to %s gas", figure_count(h.counts[i]).text,
                              figure_count(start).text, figure_count(start + h.width - 1).text));
    }
    close_bars(&chart, view_format(v, "tallest bar: %s", figure_count(h.tallest).text),
               view_format(v, "%s gas", figure_count(h.start).text),
               view_format(v, "%s gas", figure_count(mg_distribution_percentile(gas, 100)).text));
}

static void write_range_chart(const batch_view *b) {
    view *v = b->view;
    const mg_batch_stats *stats = b->stats;
    const mg_batch_period *first = stats->periods;
    const mg_batch_period *last = first + stats->period_count - 1;
    const char *unit = stats->is_by_version ? "version" : "entry";
    int128 length = (int128)1 << stats->period_bits;
    bar_chart chart = {v, WIDE_CHART, 200, ((last->start - first->start) >> stats->period_bits) + 1,
                       0};
    for (const mg_batch_period *period = first; period <= last; period++)
        if (period->sums.octas_charged > chart.tallest)
            chart.tallest = period->sums.octas_charged;
    buffer_text(v->out, "<div class=\"plot\" tabindex=\"0\">");
    open_chart(v, "Octas charged over the range", chart.width, chart.height);
    for (const mg_batch_period *period = first; period <= last; period++)
        write_bar(&chart, (period->start - first->start) >> stats->period_bits,
                  period->sums.octas_charged,
                  view_format(v, "From %s %s: %s octas, count %s", unit,
                              figure_count(period->start ? period->start : 1).text,
                              figure_count(period->sums.octas_charged).text,
                              figure_count(period->sums.transactions).text));
    close_bars(&chart,
               view_format(v, "Octas charged, %s to a bar; the tallest is %s",
                           figure_count(length).text, figure_count(chart.tallest).text),
               view_format(v, "%s %s", unit, figure_count(first->start ? first->start : 1).text),
               view_format(v, "%s %s", unit, figure_count(last->start + length - 1).text));
    buffer_text(v->out, "</div>\n");
}

/* --- The worst transactions --- */

static void write_card(page *p, const batch_view *b, size_t index) {
    view *v = p->view;
    const mg_batch_entry *worst = b->functions[index]->worst;
    buffer_format(p->out, "<div id=\"worst-%zu\">", index + 1);
    page_element(p, "h3", "", view_short(v, worst->function));
    write_histogram(v, &b->functions[index]->gas_used);
    page_element(p, "p", "",
                 view_format(v, "Worst: %s%s%s%s, %s gas. %s", entry_title(v, worst),
                             *worst->label ? " (" : "", worst->label, *worst->label ? ")" : "",
                             figure_count(worst->cost.gas_used).text, view_short(v, worst->note)));
    page_element(p, "p", " class=\"hint\"", worst->hash);
    for (size_t i = 0; i < b->stats->worst_count; i++)
        if (strcmp(b->stats->worst[i].entry.function, worst->function) == 0)
            buffer_format(p->out, "<p><a href=\"" WORST_FILE ".html\">Its own report</a></p>",
                          i + 1);
    buffer_text(p->out, "</div>\n");
}

static void write_cards(page *p, const batch_view *b) {
    buffer_text(p->out, "<div class=\"spreads\">\n");
    for (size_t i = 0; i < b->stats->function_count && i < FUNCTION_CARDS; i++)
        write_card(p, b, i);
    buffer_text(p->out, "</div>\n");
}

/* --- Time against gas, on logarithmic axes --- */

enum {
    PLOT_HEIGHT = 460,
    PLOT_LEFT = 90,
    PLOT_BOTTOM = 40,
    MOST_DECADES = 18,
};

typedef struct axis {
    int low, high; /* powers of ten */
    int from, to;  /* in the picture */
} axis;

static double decades_of(double value) {
    return fmin(log10(fmax(value, 1)), MOST_DECADES - 1);
}

static void widen_axis(axis *a, double value) {
    int power = (int)decades_of(value);
    a->low = power < a->low ? power : a->low;
    a->high = power >= a->high ? power + 1 : a->high;
}

static int place_on(const axis *a, double decades) {
    return a->from + (int)((decades - a->low) / (a->high - a->low) * (a->to - a->from));
}

static void write_axes(view *v, const axis *x, const axis *y) {
    for (int power = x->low; power <= x->high; power++) {
        write_line(v, "axis", place_on(x, power), y->from, place_on(x, power), y->to);
        write_text(v, place_on(x, power), y->from + 14, "middle",
                   figure_real(pow(10, power), 0).text);
    }
    for (int power = y->low; power <= y->high; power++) {
        write_line(v, "axis", x->from, place_on(y, power), x->to, place_on(y, power));
        write_text(v, x->from - 6, place_on(y, power) + 4, "end",
                   view_format(v, "%s ns", figure_real(pow(10, power), 0).text));
    }
    write_text(v, (x->from + x->to) / 2, PLOT_HEIGHT - 6, "middle",
               "Mean internal gas. Opcodes are orange, natives blue, and outliers ringed; the "
               "dashed line is the usual time for the gas.");
}

static void write_usual_line(const batch_view *b, const axis *x, const axis *y) {
    if (b->usual_rate <= 0)
        return;
    double offset = log10(b->usual_rate);
    double start = fmax(x->low, y->low - offset);
    double end = fmin(x->high, y->high - offset);
    if (start < end)
        write_line(b->view, "usual", place_on(x, start), place_on(y, start + offset),
                   place_on(x, end), place_on(y, end + offset));
}

/* A name is written only where it covers no other. */
typedef struct name_places {
    int x[LABELLED_POINTS], y[LABELLED_POINTS];
    size_t count;
} name_places;

static bool claim_place(name_places *taken, int x, int y) {
    for (size_t i = 0; i < taken->count; i++)
        if (abs(taken->x[i] - x) < 190 && abs(taken->y[i] - y) < 14)
            return false;
    if (taken->count == LABELLED_POINTS)
        return false;
    taken->x[taken->count] = x;
    taken->y[taken->count++] = y;
    return true;
}

static void write_points(const batch_view *b, const axis *x, const axis *y) {
    view *v = b->view;
    name_places taken = {0};
    for (size_t i = 0; i < b->stats->timing_count && i < TABLE_ROWS; i++) {
        const mg_timing *timing = b->timings[i];
        mg_timing_summary summary = mg_timing_summarize(timing);
        if (summary.mean_gas < 1)
            continue;
        const char *name = view_short(v, timing->name);
        int left = place_on(x, decades_of(summary.mean_gas));
        int top = place_on(y, decades_of(summary.mean_time));
        buffer_format(v->out,
                      "<circle class=\"%s%s\" cx=\"%d\" cy=\"%d\" r=\"4\">"
                      "<title>%s: %s ns, %s internal gas</title></circle>",
                      timing->is_native ? "native" : "opcode",
                      is_outlier(b, timing) ? " alarm" : "", left, top,
                      view_escape(v, name, ESCAPE_XML), figure_real(summary.mean_time, 1).text,
                      figure_real(summary.mean_gas, 0).text);
        bool is_far = left > x->to - 160;
        if (is_outlier(b, timing) && claim_place(&taken, left, top))
            write_text(v, left + (is_far ? -8 : 8), top + 4, is_far ? "end" : "start", name);
    }
}

static void write_timing_plot(const batch_view *b) {
    axis x = {MOST_DECADES, 0, PLOT_LEFT, WIDE_CHART - PLOT_LEFT};
    axis y = {MOST_DECADES, 0, PLOT_HEIGHT - PLOT_BOTTOM, MARGIN};
    for (size_t i = 0; i < b->stats->timing_count; i++) {
        mg_timing_summary summary = mg_timing_summarize(b->timings[i]);
        if (summary.mean_gas >= 1) {
            widen_axis(&x, summary.mean_gas);
            widen_axis(&y, summary.mean_time);
        }
    }
    if (x.low >= x.high)
        return;
    buffer_text(b->view->out, "<div class=\"plot\" tabindex=\"0\">");
    open_chart(b->view, "Mean time against mean gas", WIDE_CHART, PLOT_HEIGHT);
    write_axes(b->view, &x, &y);
    write_usual_line(b, &x, &y);
    write_points(b, &x, &y);
    buffer_text(b->view->out, "</svg></div>\n");
}

/* --- The sections --- */

static void write_table(page *p, const batch_view *b, const batch_table *table) {
    grid rows = table->make(b, TABLE_ROWS);
    if (grid_rows(&rows) == 0)
        return;
    bool is_range = strcmp(table->anchor, "range") == 0;
    page_section(p, table->anchor, table->title);
    if (*table->note)
        page_element(p, "p", " class=\"hint\"", table->note);
    if (strcmp(table->anchor, "timings") == 0)
        write_timing_plot(b);
    if (is_range) {
        write_range_chart(b);
        buffer_text(p->out, "<details><summary>The figures</summary>\n");
    }
    grid_write_html(&rows, table->title, TABLE_BUDGET);
    buffer_text(p->out, is_range ? "</details>\n" : "");
    if (table == BATCH_TABLES)
        write_cards(p, b);
}

void page_batch(page *p, void *unused) {
    (void)unused;
    batch_view b;
    if (!batch_open(&b, p->view))
        return;
    for (size_t i = 0; i < b.notice_count; i++)
        page_element(p, "p", " class=\"notice\"", b.notices[i]);
    for (const batch_table *table = BATCH_TABLES; table->anchor; table++)
        write_table(p, &b, table);
    const table_kind *keys = table_kind_of(MG_BY_KEY);
    page_table(p, keys->key, keys->title, top_grid(p->view, keys, false, TABLE_ROWS));
    batch_close(&b);
}
