/* Plots of cost against size. A page and a picture by itself give the text and the grid their
 * colours, so the same plot suits a light or a dark theme. */
#include "render/growth/growth.h"

#include "render/core/totals.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEFT = 44,
    RIGHT = GROWTH_PLOT_WIDTH - 16,
    TOP = 26,
    BOTTOM = GROWTH_PLOT_HEIGHT - 76,
    LEGEND_TOP = BOTTOM + 40,
    LEGEND_COLUMNS = 3,
    LEGEND_WIDTH = 122,
    LEGEND_LETTERS = 17,
    LINE_HEIGHT = 15,
    MOST_TICKS = 5,
    MOST_MARKS = 16,
};

/* They differ for those who cannot tell red from green, and show on both themes. */
static const unsigned DESIGN_COLORS[] = {0xE07B00, 0x2F86D6, 0x12A071, 0xC867A3,
                                         0x8A8F98, 0xD9483B, 0xA89400, 0x8466D6};

/* --- Axes --- */

typedef struct plot_axis {
    bool is_logarithmic;
    double low, high; /* powers of ten, if it is logarithmic */
    double tick;
    int from, to; /* in the picture */
} plot_axis;

/* From 0 to a round number that is `most` or above. */
static plot_axis linear_axis(double most, int from, int to) {
    double least_tick = fmax(most / MOST_TICKS, 1);
    double power = pow(10, floor(log10(least_tick)));
    double ratio = least_tick / power;
    double tick = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    return (plot_axis){false, 0, fmax(ceil(most / tick), 1) * tick, tick, from, to};
}

static plot_axis logarithmic_axis(double least, double most, int from, int to) {
    double low = log10(fmax(least, 1));
    double high = fmax(log10(fmax(most, 1)), low + 0.3);
    double margin = (high - low) / 25;
    return (plot_axis){true, low - margin, high + margin, ceil((high - low) / 7), from, to};
}

static int position(const plot_axis *axis, double value) {
    value = axis->is_logarithmic ? log10(fmax(value, 1)) : value;
    double share = fmin(fmax((value - axis->low) / (axis->high - axis->low), 0), 1);
    return axis->from + (int)lround(share * (axis->to - axis->from));
}

static void write_label(view *v, int x, int y, const char *anchor, const char *text) {
    buffer_format(v->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>", x, y, anchor,
                  view_escape(v, text, ESCAPE_XML));
}

/* "500", "2.5k", "10M" */
static const char *brief(view *v, double value) {
    static const char *const SUFFIXES[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t thousands = 0;
    long tenths = 0;
    while ((tenths = lround(value * 10 / pow(1000, (double)thousands))) >= 10000 &&
           thousands + 1 < COUNT_OF(SUFFIXES))
        thousands++;
    return tenths % 10 ? view_format(v, "%ld.%ld%s", tenths / 10, tenths % 10, SUFFIXES[thousands])
                       : view_format(v, "%ld%s", tenths / 10, SUFFIXES[thousands]);
}

static void write_tick(view *v, const plot_axis *axis, double value) {
    int at = position(axis, value);
    bool is_across = axis->from == LEFT;
    buffer_format(v->out, "<line x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\"/>", is_across ? at : LEFT,
                  is_across ? TOP : at, is_across ? at : RIGHT, is_across ? BOTTOM : at);
    write_label(v, is_across ? at : LEFT - 5, is_across ? BOTTOM + 14 : at + 4,
                is_across ? "middle" : "end", brief(v, value));
}

static void write_axis(view *v, const plot_axis *axis) {
    if (!axis->is_logarithmic) {
        for (int i = 0; i * axis->tick <= axis->high; i++)
            write_tick(v, axis, i * axis->tick);
        return;
    }
    /* Over few powers of ten, 2 and 5 times each get a tick too. */
    static const double MULTIPLES[] = {1, 2, 5};
    size_t count = axis->high - axis->low < 2.5 ? COUNT_OF(MULTIPLES) : 1;
    for (int power = (int)fmax(floor(axis->low), 0); power <= axis->high;
         power += (int)axis->tick) {
        for (size_t i = 0; i < count; i++) {
            double exponent = power + log10(MULTIPLES[i]);
            if (exponent >= axis->low && exponent <= axis->high)
                write_tick(v, axis, MULTIPLES[i] * pow(10, power));
        }
    }
}

static void write_frame(view *v, const mg_growth *growth, const plot_axis *x, const plot_axis *y,
                        const char *unit) {
    write_axis(v, x);
    write_axis(v, y);
    write_label(v, 4, TOP - 12, "start", unit);
    write_label(v, (LEFT + RIGHT) / 2, BOTTOM + 27, "middle",
                view_cut(v, view_escape(v, growth->size_name, ESCAPE_PLAIN), 40));
}

static void write_key(view *v, size_t index, unsigned color, const char *name) {
    int x = 12 + (int)(index % LEGEND_COLUMNS) * LEGEND_WIDTH;
    int y = LEGEND_TOP + 3 + (int)(index / LEGEND_COLUMNS) * LINE_HEIGHT;
    buffer_format(v->out,
                  "<rect x=\"%d\" y=\"%d\" width=\"10\" height=\"10\" rx=\"2\" fill=\"#%06x\"/>", x,
                  y - 9, color);
    write_label(v, x + 14, y, "start",
                view_cut(v, view_escape(v, name, ESCAPE_PLAIN), LEGEND_LETTERS));
}

static void write_dot(view *v, int x, int y, unsigned color, const char *title) {
    buffer_format(v->out,
                  "<circle cx=\"%d\" cy=\"%d\" r=\"2.5\" fill=\"#%06x\"><title>%s</title></circle>",
                  x, y, color, view_escape(v, title, ESCAPE_XML));
}

/* --- One step by category --- */

/* The octas of the categories before `end`. */
static double stacked(const mg_growth_point *point, int end) {
    double sum = 0;
    for (int category = 0; category < end; category++)
        sum += (double)point->octas[category];
    return sum;
}

static double net_of(const mg_growth_point *point) {
    return (double)point->net_octas;
}

static const char *point_title(view *v, const mg_growth *growth, const mg_growth_step *step,
                               const mg_growth_point *point) {
    return view_format(v, "%s at %s = %s: %s gas in its last run, %s net octas a run",
                       growth_step_title(v, step), growth->size_name,
                       figure_count(point->size).text, figure_count(point->gas_used).text,
                       figure_count(point->net_octas).text);
}

static void write_band(view *v, const mg_growth_step *step, int category, const plot_axis *x,
                       const plot_axis *y) {
    buffer_format(v->out, "<polygon fill=\"#%06x\" points=\"",
                  TONES[CATEGORIES[category].color].color);
    for (size_t i = 0; i < 2 * step->point_count; i++) {
        bool is_top = i < step->point_count;
        const mg_growth_point *point = &step->points[is_top ? i : 2 * step->point_count - 1 - i];
        buffer_format(v->out, "%d,%d ", position(x, (double)point->size),
                      position(y, stacked(point, category + is_top)));
    }
    buffer_format(v->out, "\"><title>%s</title></polygon>", CATEGORIES[category].title);
}

void plot_categories(view *v, const mg_growth *growth, const mg_growth_step *step) {
    const mg_growth_point *end = step->points + step->point_count;
    double most = 0;
    for (const mg_growth_point *point = step->points; point < end; point++)
        most = fmax(most, stacked(point, MG_CATEGORY_STORAGE_REFUND));
    plot_axis x = linear_axis(step->point_count ? (double)end[-1].size : 0, LEFT, RIGHT);
    plot_axis y = linear_axis(most, BOTTOM, TOP);
    write_frame(v, growth, &x, &y, "octas, before refunds");
    size_t keys = 0;
    for (int category = 0; category < MG_CATEGORY_STORAGE_REFUND; category++) {
        const mg_growth_point *paid = step->points;
        while (paid < end && paid->octas[category] == 0)
            paid++;
        if (paid == end)
            continue;
        write_band(v, step, category, &x, &y);
        write_key(v, keys++, TONES[CATEGORIES[category].color].color, CATEGORIES[category].title);
    }
    for (const mg_growth_point *point = step->points; point < end; point++)
        write_dot(v, position(&x, (double)point->size),
                  position(&y, stacked(point, MG_CATEGORY_STORAGE_REFUND)), 0x7A8290,
                  point_title(v, growth, step, point));
}

/* --- Designs side by side --- */

/* The height of a step's curve, which is straight between its points, at a position across. */
static int height_at(const mg_growth_step *step, const plot_axis *x, const plot_axis *y, int at) {
    size_t i = 0;
    while (i + 2 < step->point_count && position(x, (double)step->points[i + 1].size) < at)
        i++;
    const mg_growth_point *left = &step->points[i];
    const mg_growth_point *right = left + (step->point_count > 1);
    int from = position(x, (double)left->size);
    int width = position(x, (double)right->size) - from;
    int top = position(y, net_of(left));
    return width ? top + (position(y, net_of(right)) - top) * (at - from) / width : top;
}

static const mg_growth_step *step_on(const mg_growth *growth, const char *label,
                                     const char *design) {
    for (size_t i = 0; i < growth->step_count; i++) {
        const mg_growth_step *step = growth->steps[i];
        if (step->point_count && !strcmp(step->label, label) && !strcmp(step->design, design))
            return step;
    }
    return NULL;
}

/* Each crossing with the scenario's own design is ringed, and its size is written where that covers
 * no other. Those between the other designs would crowd the plot; the table has them. */
static void write_crossings(view *v, const mg_growth *growth, const char *label, const plot_axis *x,
                            const plot_axis *y) {
    int marks[MOST_MARKS][2];
    size_t mark_count = 0;
    for (const mg_growth_crossing *crossing = growth->crossings;
         crossing < growth->crossings + growth->crossing_count; crossing++) {
        const mg_growth_step *step = step_on(growth, label, crossing->cheaper);
        const char *own = growth->steps[0]->design;
        bool is_with_own = !strcmp(crossing->cheaper, own) || !strcmp(crossing->than, own);
        if (!is_with_own || crossing->is_smallest || !step || strcmp(crossing->label, label) != 0)
            continue;
        int left = position(x, (double)crossing->size);
        int top = height_at(step, x, y, left);
        const char *size = view_format(v, "%s%s", figure_count(crossing->size).text,
                                       crossing->verified ? "" : "?");
        const char *title = view_format(v, "%s is cheaper than %s from %s = %s", crossing->cheaper,
                                        crossing->than, growth->size_name, size);
        buffer_format(v->out,
                      "<circle cx=\"%d\" cy=\"%d\" r=\"5\" fill=\"transparent\" "
                      "stroke=\"currentColor\"><title>%s</title></circle>",
                      left, top, view_escape(v, title, ESCAPE_XML));
        /* Above the ring if there is room, or else below it, or further up. */
        static const int SHIFTS[] = {-9, 18, -22};
        bool is_free = false;
        for (size_t shift = 0; !is_free && shift < COUNT_OF(SHIFTS) && mark_count < MOST_MARKS;
             shift++) {
            marks[mark_count][0] = left;
            marks[mark_count][1] = top + SHIFTS[shift];
            is_free = true;
            for (size_t i = 0; i < mark_count; i++)
                is_free &= abs(marks[i][0] - left) > 7 * (int)strlen(size) + 4 ||
                           abs(marks[i][1] - marks[mark_count][1]) > 11;
        }
        if (is_free)
            write_label(v, left, marks[mark_count++][1], "middle", size);
    }
}

void plot_designs(view *v, const mg_growth *growth, const mg_growth_step *step) {
    const mg_growth_step *steps[COUNT_OF(DESIGN_COLORS)];
    size_t count = 0;
    double sizes[2] = {INFINITY, 1};
    double costs[2] = {INFINITY, 1};
    for (size_t i = 0; i < growth->step_count && count < COUNT_OF(steps); i++) {
        const mg_growth_step *each = growth->steps[i];
        if (each->point_count == 0 || strcmp(each->label, step->label) != 0)
            continue;
        steps[count++] = each;
        for (size_t j = 0; j < each->point_count; j++) {
            sizes[0] = fmin(sizes[0], (double)each->points[j].size);
            sizes[1] = fmax(sizes[1], (double)each->points[j].size);
            costs[0] = fmin(costs[0], net_of(&each->points[j]));
            costs[1] = fmax(costs[1], net_of(&each->points[j]));
        }
    }
    if (count == 0)
        return;
    plot_axis x = logarithmic_axis(sizes[0], sizes[1], LEFT, RIGHT);
    plot_axis y = logarithmic_axis(costs[0] / 1.2, costs[1] * 1.2, BOTTOM, TOP);
    write_frame(v, growth, &x, &y, "net octas a run; rings mark crossings with the first design");
    for (size_t i = 0; i < count; i++) {
        const mg_growth_point *end = steps[i]->points + steps[i]->point_count;
        buffer_format(v->out,
                      "<polyline fill=\"none\" stroke=\"#%06x\" stroke-width=\"2\" points=\"",
                      DESIGN_COLORS[i]);
        for (const mg_growth_point *point = steps[i]->points; point < end; point++)
            buffer_format(v->out, "%d,%d ", position(&x, (double)point->size),
                          position(&y, net_of(point)));
        buffer_text(v->out, "\"/>");
        for (const mg_growth_point *point = steps[i]->points; point < end; point++)
            write_dot(v, position(&x, (double)point->size), position(&y, net_of(point)),
                      DESIGN_COLORS[i], point_title(v, growth, steps[i], point));
        write_key(v, i, DESIGN_COLORS[i], steps[i]->design);
    }
    write_crossings(v, growth, step->label, &x, &y);
}
