/* Time against gas, on logarithmic axes. */
#include "render/html/chart.h"

#include <math.h>
#include <stdlib.h>

enum {
    PLOT_WIDTH = 1200,
    PLOT_HEIGHT = 440,
    PLOT_TOP = 18,
    PLOT_LEFT = 90,
    PLOT_BOTTOM = 20,
    MOST_DECADES = 18,
    MOST_POINTS = 1000,
    LABELLED_POINTS = 12,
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

static void chart_text(view *v, int x, int y, const char *anchor, const char *text) {
    buffer_format(v->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">", x, y, anchor);
    text_escape(v->out, text, ESCAPE_XML);
    buffer_text(v->out, "</text>");
}

static void chart_line(view *v, const char *style, int x1, int y1, int x2, int y2) {
    buffer_format(v->out, "<line class=\"%s\" x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\"/>", style, x1,
                  y1, x2, y2);
}

static void write_axes(view *v, const axis *x, const axis *y) {
    for (int power = x->low; power <= x->high; power++) {
        chart_line(v, "axis", place_on(x, power), y->from, place_on(x, power), y->to);
        chart_text(v, place_on(x, power), y->from + 14, "middle",
                   figure_real(pow(10, power), 0).text);
    }
    for (int power = y->low; power <= y->high; power++) {
        chart_line(v, "axis", x->from, place_on(y, power), x->to, place_on(y, power));
        chart_text(v, x->from - 6, place_on(y, power) + 4, "end",
                   view_format(v, "%s ns", figure_real(pow(10, power), 0).text));
    }
}

static void write_usual_line(const batch_view *b, const axis *x, const axis *y) {
    if (b->usual_rate <= 0)
        return;
    double offset = log10(b->usual_rate);
    double start = fmax(x->low, y->low - offset);
    double end = fmin(x->high, y->high - offset);
    if (start < end)
        chart_line(b->view, "usual", place_on(x, start), place_on(y, start + offset),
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
    for (size_t i = 0; i < b->stats->timing_count && i < MOST_POINTS; i++) {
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
            chart_text(v, left + (is_far ? -8 : 8), top + 4, is_far ? "end" : "start", name);
    }
}

void write_timing_plot(const batch_view *b) {
    axis x = {MOST_DECADES, 0, PLOT_LEFT, PLOT_WIDTH - PLOT_LEFT};
    axis y = {MOST_DECADES, 0, PLOT_HEIGHT - PLOT_BOTTOM, PLOT_TOP};
    for (size_t i = 0; i < b->stats->timing_count; i++) {
        mg_timing_summary summary = mg_timing_summarize(b->timings[i]);
        if (summary.mean_gas >= 1) {
            widen_axis(&x, summary.mean_gas);
            widen_axis(&y, summary.mean_time);
        }
    }
    if (x.low >= x.high)
        return;
    buffer_format(
        b->view->out,
        "<p class=\"hint\">Mean time against mean internal gas. Opcodes are orange, natives "
        "blue, and outliers ringed; the dashed line is the usual time for the gas.</p>\n"
        "<div class=\"plot wide\" tabindex=\"0\" role=\"img\" "
        "aria-label=\"Mean time against mean gas\">"
        "<svg class=\"chart\" viewBox=\"0 0 %d %d\">",
        PLOT_WIDTH, PLOT_HEIGHT);
    write_axes(b->view, &x, &y);
    write_usual_line(b, &x, &y);
    write_points(b, &x, &y);
    buffer_text(b->view->out, "</svg></div>\n");
}
