/* The words that go with a graph and its frames. */
#include "render/flame/picture.h"

#include "render/core/totals.h"

uint64_t bill_in_units(const view *v, mg_graph graph) {
    if (!v->query)
        return 0;
    const mg_cost *cost = mg_query_total(v->query);
    int128 bill = bill_of(v);
    if (graph == MG_GRAPH_STORAGE)
        return (uint64_t)(bill / octas_millionths(1));
    int128 gas_worth = bill - octas_millionths(cost->amount[MG_CATEGORY_STORAGE_FEE]);
    double units = gas_worth > 0 ? (double)cost->gas * ((double)bill / (double)gas_worth) : 0;
    return units < (double)INT64_MAX ? (uint64_t)units : 0;
}

static void describe_gas(caption *words, view *v) {
    const mg_cost *cost = mg_query_total(v->query);
    uint64_t io = cost->amount[MG_CATEGORY_IO_READS] + cost->amount[MG_CATEGORY_IO_WRITES];
    words->title = "Execution and IO";
    words->amount = view_gas(v, cost->gas);
    words->notes[0] = view_format(v, "%s internal units, of which IO is %s",
                                  figure_count(cost->gas).text, figure_count(io).text);
    uint64_t bill = bill_in_units(v, MG_GRAPH_EXEC_IO);
    if (bill > 0)
        words->notes[1] = view_format(v, "All of this graph is %s of the bill.",
                                      figure_share(cost->gas, bill).text);
    if (cost->gas == 0)
        words->empty = "No execution or IO gas was charged.";
}

static const char *quota_note(view *v) {
    uint64_t waived = totals_of(v).waived;
    if (!v->log->free_event_bytes && !v->log->free_write_bytes && !waived)
        return "";
    return view_format(
        v, "Free quota: %s bytes of events, %s bytes of each write. It covered %s octas.",
        figure_count(v->log->free_event_bytes).text, figure_count(v->log->free_write_bytes).text,
        figure_count(waived).text);
}

static void describe_storage(caption *words, view *v) {
    const mg_cost *cost = mg_query_total(v->query);
    int128 fee = cost->amount[MG_CATEGORY_STORAGE_FEE];
    int128 refund = cost->amount[MG_CATEGORY_STORAGE_REFUND];
    words->title = "Storage";
    words->amount =
        view_format(v, "%s octas%s", (refund ? figure_change : figure_count)(fee - refund).text,
                    refund ? " net" : "");
    words->notes[0] = view_format(v, "Fee %s, refund %s, net %s%s", figure_count(fee).text,
                                  figure_count(refund).text, fee > refund ? "+" : "",
                                  view_money(v, octas_millionths(fee - refund)));
    words->notes[1] = quota_note(v);
    if (fee > 0)
        return;
    if (v->log->total.amount[MG_CATEGORY_STORAGE_FEE] > 0)
        words->empty = "No storage fee on these call paths.";
    else
        words->empty = v->log->is_merged ? "No storage fee: these transactions paid none."
                                         : "No storage fee: this transaction paid none.";
}

caption caption_of(const flame *f) {
    view *v = f->view;
    caption words = {"", "", view_subject(v), {"", "", view_filter_note(v), ""}, view_failure(v),
                     ""};
    (f->graph == MG_GRAPH_EXEC_IO ? describe_gas : describe_storage)(&words, v);
    if (f->is_inverted)
        words.notes[3] = "Inverted: each cost stands above the calls that led to it.";
    return words;
}

figure frame_amount(const flame *f, uint32_t at) {
    const frame *one = &f->frames[at];
    uint64_t factor = f->view->log->gas_scaling_factor;
    if (f->changes) {
        int128 change = (int128)f->changes[at].after - f->changes[at].before;
        return change ? figure_change(change) : (figure){""};
    }
    if (f->graph == MG_GRAPH_STORAGE || factor == 0)
        return figure_count(one->total);
    return figure_brief(one->total, factor);
}

/* "52.9% of execution and IO, 4.8% of the bill". A refund is no part of the bill. */
static const char *frame_shares(const flame *f, uint32_t at) {
    view *v = f->view;
    bool is_gas = f->graph == MG_GRAPH_EXEC_IO;
    const frame *side = &f->frames[at];
    while (!is_gas && side->parent != FLAME_ROOT)
        side = &f->frames[side->parent];
    uint64_t total = f->frames[at].total;
    uint64_t bill = is_gas || side->tone == TONE_FEE ? bill_in_units(v, f->graph) : 0;
    return view_format(v, "%s of %s%s%s%s%s", figure_share(total, flame_whole(f, at)).text,
                       is_gas ? "execution and IO" : "the ", is_gas ? "" : side->name->name,
                       bill ? ", " : "", bill ? figure_share(total, bill).text : "",
                       bill ? " of the bill" : "");
}

const char *frame_figures(const flame *f, uint32_t at) {
    view *v = f->view;
    const frame *one = &f->frames[at];
    bool is_gas = f->graph == MG_GRAPH_EXEC_IO;
    const char *unit = is_gas ? "internal units" : "octas";
    const char *place = one->name->is_line ? "" : link_place(v, one->name->link);
    const char *gas = is_gas && v->log->gas_scaling_factor ? view_gas(v, one->total) : "";
    buffer *out = view_scratch(v);
    if (f->changes) {
        const frame_change *change = &f->changes[at];
        buffer_format(out, "%s %s (%s), from %s to %s",
                      figure_change((int128)change->after - change->before).text, unit,
                      figure_growth(change->before, change->after).text,
                      figure_count(change->before).text, figure_count(change->after).text);
        return view_keep(v);
    }
    buffer_format(out, "%s%s%s %s, %s", gas, *gas ? ", " : "", figure_count(one->total).text, unit,
                  frame_shares(f, at));
    if (one->count > 1)
        buffer_format(out, ", %s times", figure_count(one->count).text);
    if (*place)
        buffer_format(out, ", at %s", place);
    return view_keep(v);
}
