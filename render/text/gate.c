/* A gate's verdict: each cause with its cases, worst first, and then the changes that passed. */
#include "render/text/gate.h"

#include "render/core/compare.h"
#include "render/export/findings.h"

#include "base/sort.h"

#include <inttypes.h>

/* With text that clip_text has cut, these keep Markdown under GitHub's 65,536 characters. */
enum {
    MOST_CAUSES = 10,
    MOST_CASES_OF_CAUSE = 5,
    MOST_OTHER_ROWS = 20,
    MOST_OBJECTIONS = 10,
};

const char *verdict_name(mg_verdict verdict) {
    static const char *const NAMES[] = {
        [MG_VERDICT_SAME] = "same",
        [MG_VERDICT_WITHIN_LIMITS] = "within limits",
        [MG_VERDICT_FAILED] = "failed",
        [MG_VERDICT_NEW] = "new",
        [MG_VERDICT_REMOVED] = "removed",
        [MG_VERDICT_OTHER_SCHEDULE] = "other schedule",
        [MG_VERDICT_OTHER_OUTCOME] = "other outcome",
    };
    return NAMES[verdict];
}

/* The figure that its limit is on. */
static int128 figure_of(const mg_gate_case *one, const mg_cost *cost) {
    switch (one->limit ? one->limit->scope : MG_LIMIT_GAS) {
    case MG_LIMIT_STORAGE:
        return storage_of(cost);
    case MG_LIMIT_NET:
        return money_millionths(cost->net);
    case MG_LIMIT_CATEGORY:
        return cost->amount[one->limit->category];
    default:
        return cost->gas;
    }
}

const char *cause_extent(view *v, const mg_gate_cause *cause) {
    const mg_gate_case *worst = cause->cases[0];
    const char *count = view_format(v, "%s case%s", figure_count(cause->case_count).text,
                                    cause->case_count == 1 ? "" : "s");
    if (cause->verdict == MG_VERDICT_OTHER_OUTCOME)
        return count;
    return view_format(
        v, "%s, %s%s", count, cause->case_count == 1 ? "" : "the worst ",
        figure_growth(figure_of(worst, &worst->before), figure_of(worst, &worst->after)).text);
}

static size_t limit_of(const document *doc, size_t usual) {
    size_t limit = view_limit(doc->view, usual);
    return doc->is_markdown ? smaller(limit, usual) : limit;
}

/* Text that may hold a user's: a code span in Markdown, and as it is in a terminal. */
static const char *quoted(const document *doc, const char *text, size_t most) {
    view *v = doc->view;
    if (!doc->is_markdown)
        return view_escape(v, text, ESCAPE_PLAIN);
    return view_format(v, "`%s`", view_escape(v, clip_text(v, text, most), ESCAPE_MARKDOWN));
}

static void write_item(const document *doc, const char *lead, const char *text) {
    const char *shown = quoted(doc, text, LONGEST_SENTENCE);
    buffer_format(doc->view->out, "%s- %s%s\n", doc->is_markdown ? "" : "  ", lead, shown);
}

static void write_table(const document *doc, const mg_gate_case *const *cases, size_t count,
                        size_t limit) {
    static const column COLUMNS[] = {
        CHANGE_COLUMNS, {"verdict", COLUMN_WORDS}, {"case", COLUMN_CODE}, {0}};
    view *v = doc->view;
    grid g = grid_new(v, COLUMNS, smaller(count, limit));
    g.omitted = excess(count, limit);
    for (size_t i = 0; i < count && i < limit; i++) {
        const char *name = cases[i]->name;
        grid_add_change(&g, &cases[i]->before, &cases[i]->after);
        grid_add(&g, verdict_name(cases[i]->verdict));
        grid_add(&g, doc->is_markdown ? clip_text(v, name, LONGEST_NAME)
                                      : view_escape(v, name, ESCAPE_PLAIN));
    }
    (doc->is_markdown ? grid_write_markdown : grid_write_text)(&g);
}

static void write_cause(const document *doc, const mg_gate_cause *cause, size_t number,
                        const mg_findings_options *options) {
    view *v = doc->view;
    const mg_gate_case *worst = cause->cases[0];
    document_subtitle(doc, view_format(v, "%zu. %s: %s", number,
                                       quoted(doc, cause->title, LONGEST_SENTENCE),
                                       cause_extent(v, cause)));
    if (has_place(cause->place))
        write_item(doc, "at ",
                   view_format(v, "%s:%" PRIu32 "%s%s", rooted_path(v, options, cause->place),
                               cause->place.line, cause->text[0] ? ": " : "", cause->text));
    if (cause->verdict != MG_VERDICT_OTHER_SCHEDULE)
        write_item(
            doc, "",
            view_format(v, "%s: %s",
                        doc->is_markdown ? clip_text(v, worst->name, LONGEST_NAME) : worst->name,
                        worst->message));
    buffer_text(v->out, doc->is_markdown ? "\n" : "");
    write_table(doc, cause->cases, cause->case_count, limit_of(doc, MOST_CASES_OF_CAUSE));
}

/* Those that were compared come first, the greatest change in net octas first. */
static int compare_others(const void *first, const void *second) {
    const mg_gate_case *a = *(const mg_gate_case *const *)first;
    const mg_gate_case *b = *(const mg_gate_case *const *)second;
    int128 a_change = money_millionths(a->after.net) - money_millionths(a->before.net);
    int128 b_change = money_millionths(b->after.net) - money_millionths(b->before.net);
    int order = COMPARE(a->verdict, b->verdict);
    order = order
                ? order
                : COMPARE(b_change < 0 ? -b_change : b_change, a_change < 0 ? -a_change : a_change);
    return order ? order : COMPARE(a, b);
}

static void write_others(const document *doc, const mg_gate *gate) {
    const mg_gate_case **others = view_new(doc->view, const mg_gate_case *, gate->case_count);
    size_t count = 0;
    for (size_t i = 0; others && i < gate->case_count; i++) {
        mg_verdict verdict = gate->cases[i].verdict;
        if (verdict == MG_VERDICT_WITHIN_LIMITS || verdict == MG_VERDICT_NEW ||
            verdict == MG_VERDICT_REMOVED)
            others[count++] = &gate->cases[i];
    }
    if (count == 0)
        return;
    sort_items((const void *)others, count, sizeof *others, compare_others);
    document_subtitle(doc, "Changes that pass");
    write_table(doc, others, count, limit_of(doc, MOST_OTHER_ROWS));
}

static void write_objections(const document *doc, const mg_gate *gate) {
    size_t limit = limit_of(doc, MOST_OBJECTIONS);
    if (doc->is_markdown && (gate->stale[0] || gate->obstacle[0] || gate->objection_count))
        buffer_byte(doc->view->out, '\n');
    if (gate->stale[0])
        write_item(doc, "the build is stale: ", gate->stale);
    if (gate->obstacle[0])
        write_item(doc, "", gate->obstacle);
    for (size_t i = 0; i < gate->objection_count && i < limit; i++)
        write_item(doc, "", gate->objections[i]);
    if (gate->objection_count > limit)
        document_paragraph(
            doc, view_format(doc->view, "... and %zu more", gate->objection_count - limit));
}

void write_gate(const document *doc, const mg_gate *gate, const mg_findings_options *options) {
    view *v = doc->view;
    size_t differing = 0;
    for (size_t i = 0; i < gate->case_count; i++)
        differing += gate->cases[i].verdict != MG_VERDICT_SAME;
    document_title(doc,
                   view_format(v, "The gas gate %s: %zu of %zu cases differ from the baseline",
                               gate->passed ? "passed" : "failed", differing, gate->case_count));
    write_objections(doc, gate);
    size_t limit = limit_of(doc, MOST_CAUSES);
    for (size_t i = 0; i < gate->cause_count && i < limit && view_drain(v); i++)
        write_cause(doc, mg_gate_cause_at(gate, i), i + 1, options);
    if (gate->cause_count > limit)
        document_paragraph(doc, view_format(v, "... and %zu more causes, each less severe",
                                            gate->cause_count - limit));
    write_others(doc, gate);
    if (gate->left_out_count)
        document_paragraph(doc, view_format(v, "The filter left out %zu of the baseline's cases.",
                                            gate->left_out_count));
}
