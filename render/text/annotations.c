/* The words that an editor shows beside the source. Figures are for one call of a function. */
#include "render/core/advice.h"
#include "render/core/totals.h"

#include <movegas/annotations.h>
#include <movegas/batch_stats.h>
#include <movegas/growth.h>
#include <movegas/outcome.h>
#include <movegas/test.h>

#include <stdlib.h>

/* What has been worked out for a function. Texts are NULL until they are asked for. */
typedef struct annotated {
    const mg_listing *listing;
    const char *summary;
    const char **hints;
    const char **details; /* the function's own, then each line's */
} annotated;

struct mg_annotations {
    view view;
    char *unused_output; /* a view needs one, but nothing is written to it */
    const mg_diff *change;
    mg_batch_stats *stats; /* of a batch's log; otherwise NULL */
    mg_growth *growth;     /* of a scenario's; otherwise NULL */
    annotated *functions;
    bool has_notes;
    mg_note *notes;
    size_t note_count;
    size_t note_capacity;
};

mg_annotations *mg_annotations_open(const mg_gaslog *log, const mg_diff *change, mg_error *error) {
    mg_annotations *self = calloc(1, sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    if (!view_open(&self->view, log, NULL, &(mg_output){.data = &self->unused_output}, error)) {
        free(self);
        return NULL;
    }
    view *v = &self->view;
    self->change = change;
    self->functions = view_new(v, annotated, log->function_count);
    if (mg_gaslog_is_batch(log))
        self->stats = mg_batch_stats_read(log, view_error(v));
    if (mg_gaslog_has_growth(log))
        self->growth = mg_growth_read(log, view_error(v));
    if (view_ok(v))
        return self;
    (void)error_copy(error, &v->error);
    mg_annotations_close(self);
    return NULL;
}

void mg_annotations_close(mg_annotations *annotations) {
    if (!annotations)
        return;
    view_close(&annotations->view, NULL);
    mg_free(annotations->unused_output);
    mg_batch_stats_free(annotations->stats);
    mg_growth_free(annotations->growth);
    free(annotations->notes);
    free(annotations);
}

/* NULL if the function has no source, or was never entered. */
static annotated *function_at(mg_annotations *self, uint32_t index) {
    view *v = &self->view;
    if (index >= v->log->function_count || !view_ok(v))
        return NULL;
    annotated *function = &self->functions[index];
    if (!function->listing &&
        (function->listing = mg_query_list(v->query, index, false, view_error(v)))) {
        function->hints = view_new(v, const char *, function->listing->line_count);
        function->details = view_new(v, const char *, function->listing->line_count + 1);
    }
    return function->listing && view_ok(v) && function->listing->is_source &&
                   function->listing->calls > 0
               ? function
               : NULL;
}

static const mg_listing_line *line_at(const annotated *function, uint32_t number) {
    const mg_listing *listing = function ? function->listing : NULL;
    size_t index = listing ? number - listing->lines[0].number : 0;
    const mg_listing_line *line =
        listing && index < listing->line_count ? &listing->lines[index] : NULL;
    return line && (line->total.gas || line->total.net.octas) ? line : NULL;
}

static const char *gas_text(view *v, int128 units, uint64_t calls) {
    uint64_t scaling = v->log->gas_scaling_factor;
    return view_format(v, "%s %s",
                       figure_brief(units, (int128)calls * (scaling ? scaling : 1)).text,
                       scaling ? "gas" : "internal units");
}

static const char *cost_text(view *v, const mg_cost *cost, uint64_t calls) {
    int128 storage =
        (int128)cost->amount[MG_CATEGORY_STORAGE_FEE] - cost->amount[MG_CATEGORY_STORAGE_REFUND];
    const char *gas = gas_text(v, cost->gas, calls);
    if (storage == 0)
        return gas;
    return view_format(v, "%s %s %s octas %s", gas, storage > 0 ? "+" : "−",
                       figure_ratio(storage > 0 ? storage : -storage, calls, 0).text,
                       storage > 0 ? "storage" : "refund");
}

const char *mg_annotate_line(mg_annotations *annotations, uint32_t function, uint32_t line) {
    annotated *found = function_at(annotations, function);
    const mg_listing_line *row = line_at(found, line);
    if (!row)
        return "";
    view *v = &annotations->view;
    uint64_t calls = found->listing->calls;
    const char **hint = &found->hints[row - found->listing->lines];
    if (*hint)
        return *hint;
    *hint = cost_text(v, &row->total, calls);
    if (row->count >= 2 * calls)
        *hint = view_format(v, "%s ×%s", *hint, figure_ratio(row->count, calls, 0).text);
    return *hint;
}

/* --- Functions --- */

static const char *count_of(view *v, uint64_t count, const char *thing) {
    return view_format(v, "%s %s%s", figure_count(count).text, thing, count == 1 ? "" : "s");
}

/* A batch knows each transaction of an entry function, so its maximum is exact. */
static const char *transactions_text(mg_annotations *self, const char *name) {
    view *v = &self->view;
    for (size_t i = 0; self->stats && i < self->stats->function_count; i++) {
        const mg_distribution *gas = &self->stats->functions[i].gas_used;
        if (strcmp(self->stats->functions[i].worst->function, name) == 0 && gas->count > 0)
            return view_format(v, "mean %s gas used, max %s, in %s",
                               figure_ratio(gas->sum, gas->count, 0).text,
                               figure_count(mg_distribution_percentile(gas, 100)).text,
                               count_of(v, gas->count, "transaction"));
    }
    return NULL;
}

/* So does a run of unit tests, of each call. */
static const char *tests_text(view *v, const char *name) {
    const char *module = strstr(name, "::");
    mg_spread gas;
    if (!module || !mg_test_function_gas(v->log, module + 2, &gas) || gas.count == 0)
        return NULL;
    return view_format(v, "mean %s, max %s, in %s", gas_text(v, gas.mean, 1),
                       gas_text(v, gas.max, 1), count_of(v, gas.count, "call"));
}

/* A log sums the calls along each call path. Where a path has several, the dearest path's mean is
 * only a lower bound of the maximum. */
static const char *calls_text(view *v, const mg_listing *listing) {
    const mg_path_cost *costs = mg_query_paths(v->query);
    uint64_t most = 0;
    bool is_exact = true;
    for (size_t i = 0; i < v->log->path_count; i++) {
        const mg_log_path *path = &v->log->paths[i];
        if (path->function != listing->function || path->calls == 0)
            continue;
        most = larger(most, costs[i].total.gas / path->calls);
        is_exact = is_exact && path->calls == 1;
    }
    const char *mean = cost_text(v, &listing->total, listing->calls);
    if (listing->calls == 1)
        return view_format(v, "%s, in 1 call", mean);
    return view_format(v, "mean %s, max %s%s, in %s", mean, is_exact ? "" : "≥ ",
                       gas_text(v, most, 1), count_of(v, listing->calls, "call"));
}

/* A comparison names functions without their address. */
static const char *change_text(view *v, const mg_diff *change, const char *name) {
    const char *module = strstr(name, "::");
    for (size_t i = 0; i < change->functions.row_count; i++) {
        const mg_change *row = &change->functions.rows[i];
        if (strcmp(row->name, module ? module + 2 : name) != 0)
            continue;
        if (row->is_added)
            return "not in the baseline";
        return view_format(
            v, "own cost %s against the baseline",
            figure_growth(money_millionths(row->before.net), money_millionths(row->after.net))
                .text);
    }
    return "own cost as in the baseline";
}

const char *mg_annotate_function(mg_annotations *annotations, uint32_t function) {
    annotated *found = function_at(annotations, function);
    if (!found || found->summary)
        return found ? found->summary : "";
    view *v = &annotations->view;
    const char *name = v->log->functions[function].name;
    const char *text = transactions_text(annotations, name);
    text = text ? text : tests_text(v, name);
    text = text ? text : calls_text(v, found->listing);
    mg_growth_class growth;
    if (annotations->growth && mg_growth_of_function(annotations->growth, name, &growth))
        text = view_format(v, "%s · growth: %s", text, mg_growth_class_name(growth));
    if (annotations->change)
        text = view_format(v, "%s · %s", text, change_text(v, annotations->change, name));
    return found->summary = text;
}

/* --- Details --- */

static const char *amount_text(view *v, mg_category category, uint64_t amount, uint64_t calls) {
    if (category < MG_CATEGORY_STORAGE_FEE)
        return gas_text(v, amount, calls);
    return view_format(v, "%s octas", figure_ratio(amount, calls, 0).text);
}

static const char *details_text(view *v, const mg_listing *listing, const mg_listing_line *line) {
    const mg_cost *own = line ? &line->self : &listing->self;
    const mg_cost *total = line ? &line->total : &listing->total;
    const char *name = view_escape(
        v, mg_query_fold(v->query, v->log->functions[listing->function].name, 0), ESCAPE_MARKDOWN);
    const char *text = view_format(
        v, "**Gas** of %s`%s`, for one call%s\n\n| | itself | with its calls |\n|---|--:|--:|\n",
        line ? "this line in " : "", name,
        listing->calls > 1 ? view_format(v, " (the mean of %s)", figure_count(listing->calls).text)
                           : "");
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        if (total->amount[i])
            text = view_format(v, "%s| %s | %s | %s |\n", text, CATEGORIES[i].title,
                               amount_text(v, i, own->amount[i], listing->calls),
                               amount_text(v, i, total->amount[i], listing->calls));
    return view_format(v, "%s\nAll its calls make %s of the bill of `%s`.\n", text,
                       share_of(v, total).text, view_escape(v, view_subject(v), ESCAPE_MARKDOWN));
}

const char *mg_annotate_details(mg_annotations *annotations, uint32_t function, uint32_t line) {
    annotated *found = function_at(annotations, function);
    const mg_listing_line *row = line ? line_at(found, line) : NULL;
    if (!found || (line && !row))
        return "";
    const char **details = &found->details[row ? row - found->listing->lines + 1 : 0];
    if (!*details)
        *details = details_text(&annotations->view, found->listing, row);
    return *details;
}

/* --- Notes --- */

static void add_note(mg_annotations *self, mg_note note) {
    if (view_need(&self->view,
                  ARRAY_RESERVE(self->notes, self->note_capacity, self->note_count + 1)))
        self->notes[self->note_count++] = note;
}

/* With `line` 0 it goes to the function's first line. Type arguments in `name` do not count. */
static void warn_in(mg_annotations *self, const char *name, uint32_t line, const char *rule,
                    const char *text) {
    view *v = &self->view;
    size_t size = name[0] == '<' ? strlen(name) : strcspn(name, "<");
    for (uint32_t i = 0; i < v->log->function_count; i++) {
        const mg_log_function *function = &v->log->functions[i];
        if (strncmp(function->name, name, size) == 0 && !function->name[size])
            add_note(self, (mg_note){rule, view_short(v, text), true, i,
                                     line ? line : function->first_line});
    }
}

static void warn_of_limits(mg_annotations *self, const mg_gaslog *log) {
    char **warnings =
        mg_limit_warnings(log->headroom, log->headroom_count, view_error(&self->view));
    for (size_t i = 0; warnings && warnings[i]; i++)
        warn_in(self, log->function, 0, "near-limit", warnings[i]);
    mg_free((void *)warnings);
}

static void gather_notes(mg_annotations *self) {
    view *v = &self->view;
    advice_list advice = advice_of(v, SIZE_MAX);
    for (const advice_item *item = advice.items; item < advice.items + advice.count; item++)
        add_note(self, (mg_note){.rule = item->rule,
                                 .message = view_format(v, "%s %s It saves %s.", item->finding,
                                                        item->remedy, item->saving),
                                 .function = item->link.function,
                                 .line = item->link.line});
    warn_of_limits(self, v->log);
    /* The sum of several entry functions does not say which of them came near a limit. */
    for (size_t i = 0; !v->log->function[0] && self->stats && i < self->stats->worst_count; i++) {
        mg_gaslog *worst = mg_gaslog_decode(self->stats->worst[i].log, view_error(v));
        if (worst)
            warn_of_limits(self, worst);
        mg_gaslog_free(worst);
    }
    for (size_t i = 0; self->growth && i < self->growth->step_count; i++) {
        const mg_growth_step *step = self->growth->steps[i];
        if (step->limit && !step->is_compared)
            warn_in(self, step->limit->line ? step->limit->function : step->function,
                    step->limit->line, "breaking-point", step->limit->sentence);
    }
}

const mg_note *mg_annotations_note(mg_annotations *annotations, size_t index) {
    if (!annotations->has_notes)
        gather_notes(annotations);
    annotations->has_notes = true;
    return index < annotations->note_count ? &annotations->notes[index] : NULL;
}
