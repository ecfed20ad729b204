/* Bar charts. The bars stretch to the page's width, and the captions are ordinary text beside them,
 * which keeps its size. All text here is our own. */
#include "render/html/chart.h"

enum {
    BAR_STEP = 10, /* with the gap after it */
    BAR_ROOM = 100,
};

static void open_bars(view *v, const char *caption, size_t bar_count) {
    buffer_format(
        v->out,
        "<p class=\"hint\">%s</p><svg class=\"chart bars\" role=\"img\" aria-label=\"%s\" "
        "viewBox=\"0 0 %zu %d\" preserveAspectRatio=\"none\">",
        caption, caption, bar_count * BAR_STEP, BAR_ROOM);
}

static void write_bar(view *v, size_t index, int128 value, int128 tallest, const char *title) {
    if (value <= 0 || value > tallest)
        return;
    int height = (int)((value * BAR_ROOM + tallest - 1) / tallest);
    buffer_format(v->out,
                  "<rect x=\"%zu\" y=\"%d\" width=\"%d\" height=\"%d\"><title>%s</title></rect>",
                  index * BAR_STEP, BAR_ROOM - height, BAR_STEP - 1, height, title);
}

static void close_bars(view *v, const char *left, const char *right) {
    buffer_format(v->out, "</svg><p class=\"hint ends\"><span>%s</span> <span>%s</span></p>\n",
                  left, right);
}

void write_histogram(view *v, const mg_distribution *gas) {
    histogram h = histogram_of(gas, HISTOGRAM_BINS);
    open_bars(v,
              view_format(v, "Transactions by gas used; the tallest bar has %s",
                          figure_count(h.tallest).text),
              h.bin_count);
    for (size_t i = 0; i < h.bin_count; i++) {
        int128 start = h.start + (int128)i * h.width;
        write_bar(v, i, h.counts[i], h.tallest,
                  view_format(v, "%s at %s to %s gas", figure_count(h.counts[i]).text,
                              figure_count(start).text, figure_count(start + h.width - 1).text));
    }
    close_bars(v, view_format(v, "%s gas", figure_count(h.start).text),
               view_format(v, "%s gas", figure_count(mg_distribution_percentile(gas, 100)).text));
}

/* A period may be longer than what was left of the batch. Where the last entry is not known, as
 * in a range of versions or one shard, the last bar is named by its start. */
static const char *range_end(const batch_view *b, const char *unit, int128 length) {
    const mg_batch_stats *stats = b->stats;
    const mg_batch_period *last = &stats->periods[stats->period_count - 1];
    int128 entries = (int128)stats->sums.transactions + stats->errors.total + stats->filtered;
    bool is_known = !stats->is_by_version && stats->shard_count == 0 && entries >= last->start &&
                    entries < last->start + length;
    return view_format(b->view, "%s%s %s", is_known || length == 1 ? "" : "the last bar starts at ",
                       unit, figure_count(is_known ? entries : last->start).text);
}

void write_range_chart(const batch_view *b) {
    view *v = b->view;
    const mg_batch_stats *stats = b->stats;
    const mg_batch_period *first = stats->periods;
    const mg_batch_period *last = first + stats->period_count - 1;
    const char *unit = stats->is_by_version ? "version" : "entry";
    int128 length = (int128)1 << stats->period_bits;
    uint64_t tallest = 0;
    for (const mg_batch_period *period = first; period <= last; period++)
        tallest = larger(tallest, period->sums.octas_charged);
    buffer_text(v->out, "<div class=\"plot\">");
    open_bars(v,
              view_format(v, "Octas charged, %s to a bar; the tallest is %s",
                          figure_count(length).text, figure_count(tallest).text),
              ((last->start - first->start) >> stats->period_bits) + 1);
    for (const mg_batch_period *period = first; period <= last; period++)
        write_bar(v, (period->start - first->start) >> stats->period_bits,
                  period->sums.octas_charged, tallest,
                  view_format(v, "From %s %s: %s octas, count %s", unit,
                              figure_count(larger(period->start, 1)).text,
                              figure_count(period->sums.octas_charged).text,
                              figure_count(period->sums.transactions).text));
    close_bars(v, view_format(v, "%s %s", unit, figure_count(larger(first->start, 1)).text),
               range_end(b, unit, length));
    buffer_text(v->out, "</div>\n");
}
