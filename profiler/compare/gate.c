/* Checks each case against the baseline, and groups those that fail by their causes. */
#include "base/number.h"
#include "base/options.h"
#include "profiler/compare/blame.h"
#include "profiler/compare/cost_tree.h"
#include "profiler/compare/limit.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The fingerprint of the built-in chain's schedule in movegas 0.1, whose baselines name no gas
 * version. */
#define FIRST_BUILTIN_SCHEDULE "6d2c5c3feb6c2c5a"

/* A case that fails, on its way into a cause. */
typedef struct failure {
    const mg_gate_case *checked;
    double severity;     /* how far its figure moved, as a share of what it was */
    mg_gate_cause cause; /* as if it were the only case */
    mg_bytes key;        /* equal for the cases of one cause */
} failure;

typedef struct gate_store {
    mg_gate gate;
    mg_gate_cause *causes;
    arena pool;
} gate_store;

typedef struct checker {
    gate_store *store;
    mg_gate_options options;
    failure *failures;
    size_t failure_count;
    buffer text;
    bool failed; /* memory ran out */
} checker;

static const char *keep(checker *work, const char *text) {
    const char *copy = text ? arena_string(&work->store->pool, text) : NULL;
    work->failed |= !copy || work->text.failed;
    return copy ? copy : "";
}

/* Takes what has been written to `text`, and empties that. */
static const char *take_text(checker *work) {
    const char *text = keep(work, buffer_string(&work->text));
    buffer_clear(&work->text);
    return text;
}

static double as_real(mg_money money) {
    return (double)money.octas + (double)money.millionths / MONEY_SCALE;
}

static double severity_of(const mg_limit *limit, const mg_cost *before, const mg_cost *after) {
    return fabs(as_real(limit_movement(limit, before, after))) /
           fmax(1, fabs(as_real(limit_figure(limit, before))));
}

/* The title of its cause is in `text`. */
static failure *add_failure(checker *work, mg_gate_case *checked, mg_verdict verdict) {
    failure *added = &work->failures[work->failure_count++];
    const char *title = take_text(work);
    checked->verdict = verdict;
    *added = (failure){
        checked,
        severity_of(&(mg_limit){.scope = MG_LIMIT_GAS}, &checked->before, &checked->after),
        {verdict, title, .place = NO_PLACE, .text = ""},
        text_bytes(title)};
    return added;
}

/* --- The three ways to fail --- */

static void fail_by_outcome(checker *work, mg_gate_case *checked, const case_pair *pair) {
    checked->message = take_text(work);
    describe_outcome(&work->text, pair->after);
    add_failure(work, checked, MG_VERDICT_OTHER_OUTCOME);
}

static void write_schedules(buffer *out, const case_pair *pair) {
    uint64_t old = pair->before->gas_version;
    uint64_t now = pair->after->gas_version;
    if (strcmp(pair->before->schedule, pair->after->schedule) == 0) {
        buffer_format(out, "value traversal is charged in %s, under the same gas schedule",
                      pair->after->traversal_gas ? "this run and not in the baseline"
                                                 : "the baseline and not in this run");
        return;
    }
    buffer_text(out, "the baseline was made under another gas schedule");
    if (strcmp(pair->before->schedule, FIRST_BUILTIN_SCHEDULE) == 0)
        buffer_text(out, ", that of the built-in chain of movegas 0.1");
    else if (old && old != now)
        buffer_format(out, ", of gas version %" PRIu64, old);
    if (now && old != now)
        buffer_format(out, "; this run has gas version %" PRIu64, now);
}

/* A module may have grown by code that the case never ran, so another cost of loading leaves doubt.
 */
static source_change change_behind_prices(const case_pair *pair) {
    const baseline_case *before = pair->before;
    const baseline_case *after = pair->after;
    source_change change = case_source_change(pair);
    if (change == SOURCE_EDITED)
        return change;
    if (before->total.amount[MG_CATEGORY_DEPENDENCIES] !=
        after->total.amount[MG_CATEGORY_DEPENDENCIES])
        return SOURCE_UNKNOWN;
    bool is_traversal_alone =
        before->total.gas - before->traversal_gas == after->total.gas - after->traversal_gas;
    return is_traversal_alone ? SOURCE_SAME : change;
}

static void fail_by_schedule(checker *work, mg_gate_case *checked, const case_pair *pair) {
    static const char *const LEADS[] = {
        [SOURCE_UNKNOWN] = "the prices changed, so it cannot be told whether the code did too",
        [SOURCE_SAME] = "the prices changed, not the code",
        [SOURCE_EDITED] = "the prices changed as well as the code, so the two cannot be told apart",
    };
    buffer_format(&work->text, "%s: ", LEADS[change_behind_prices(pair)]);
    write_schedules(&work->text, pair);
    checked->message = keep(work, buffer_string(&work->text));
    if (work->text.size)
        work->text.data[0] = 'T';
    add_failure(work, checked, MG_VERDICT_OTHER_SCHEDULE);
}

static void write_blame(buffer *out, const culprit *found) {
    buffer_format(out, "; most in %s", found->call_path);
    if (found->edited_caller)
        buffer_format(out, ", whose caller %s was edited", found->edited_caller);
    else if (found->text[0])
        buffer_byte(out, ',');
    if (found->text[0])
        buffer_format(out, " at %s%s: %s",
                      found->place[0] && found->place[0] != '+' ? "" : found->name, found->place,
                      found->text);
}

static void write_title(buffer *out, const culprit *found, int way) {
    const char *more = way > 0 ? "more" : "less";
    if (found->kind == CULPRIT_FUNCTION)
        buffer_format(out, "%s costs %s", found->name, more);
    else if (found->kind == CULPRIT_DEPENDENCY)
        buffer_format(out, "The module %s costs %s to load, by its size", found->name, more);
    else
        buffer_format(out, "The transaction itself costs %s, outside any function", more);
}

/* `before` is the case's own cost, or that scaled to the number of transactions that ran now. */
static void fail_by_limit(checker *work, mg_gate_case *checked, const case_pair *pair,
                          const mg_limit *breach, const mg_cost *before) {
    arena *pool = &work->store->pool;
    int way = limit_movement(breach, before, &checked->after).octas < 0 ? -1 : 1;
    culprit found;
    if (!(checked->limit = arena_copy(pool, breach, sizeof *breach)) ||
        !find_culprit(pair, breach, way, &found, pool)) {
        work->failed = true;
        return;
    }
    checked->call_path = keep(work, found.call_path);
    checked->function = keep(work, found.edited_caller              ? found.edited_caller
                                   : found.kind == CULPRIT_FUNCTION ? found.name
                                                                    : "");
    checked->place = keep(work, found.place);
    checked->text = keep(work, found.text);
    if (pair->before->transactions != pair->after->transactions)
        buffer_format(&work->text, "it has %" PRIu64 " transactions where it had %" PRIu64 "; %s",
                      pair->after->transactions, pair->before->transactions,
                      before == &checked->before ? "" : "for so many, ");
    limit_describe_breach(&work->text, breach, before, &checked->after);
    write_blame(&work->text, &found);
    checked->message = take_text(work);

    write_title(&work->text, &found, way);
    failure *added = add_failure(work, checked, MG_VERDICT_FAILED);
    added->severity = severity_of(breach, before, &checked->after);
    added->cause.text = checked->text;
    added->cause.place = found.source;
    added->cause.place.package = keep(work, found.source.package);
    added->cause.place.path = keep(work, found.source.path);
}

/* --- Cases --- */

/* What so many of a case's transactions cost on average. */
static mg_cost scaled_cost(const baseline_case *one, uint64_t transactions) {
    uint64_t amount[MG_CATEGORY_COUNT];
    for (size_t i = 0; i < MG_CATEGORY_COUNT; i++)
        amount[i] = (uint64_t)((uint128)one->total.amount[i] * transactions / one->transactions);
    return cost_in_case(one, amount);
}

/* Fewer transactions cost less in all, which must not hide that each costs more. */
static void check_limits(checker *work, mg_gate_case *checked, const case_pair *pair) {
    const mg_limit *limits = work->options.limits;
    size_t count = work->options.limit_count;
    bool has_fewer = pair->after->transactions < pair->before->transactions;
    mg_cost scaled =
        has_fewer ? scaled_cost(pair->before, pair->after->transactions) : (mg_cost){0};
    mg_limit breach;
    checked->verdict = MG_VERDICT_WITHIN_LIMITS;
    checked->message = "it changed, within the limits";
    if (limit_find_breach(limits, count, &checked->before, &checked->after, &breach))
        fail_by_limit(work, checked, pair, &breach, &checked->before);
    else if (has_fewer && limit_find_breach(limits, count, &scaled, &checked->after, &breach))
        fail_by_limit(work, checked, pair, &breach, &scaled);
}

static void check_case(checker *work, mg_gate_case *checked, const case_pair *pair) {
    const baseline_case *before = pair->before;
    const baseline_case *after = pair->after;
    checked->message = checked->call_path = checked->function = checked->place = checked->text = "";
    checked->before = before ? before->total : (mg_cost){0};
    checked->after = after ? after->total : (mg_cost){0};
    if (!before || !after) {
        checked->verdict = before ? MG_VERDICT_REMOVED : MG_VERDICT_NEW;
        checked->message =
            before ? "it is in the baseline, but did not run" : "it is not in the baseline";
    } else if (describe_outcome_change(&work->text, pair)) {
        fail_by_outcome(work, checked, pair);
    } else if (costs_equal(&before->total, &after->total) &&
               before->transactions <= after->transactions) {
        checked->verdict = MG_VERDICT_SAME;
    } else if (prices_differ(before, after)) {
        fail_by_schedule(work, checked, pair);
    } else {
        check_limits(work, checked, pair);
    }
}

static void check_cases(checker *work, const mg_baseline *before, const mg_baseline *after) {
    const mg_gate_options *options = &work->options;
    mg_gate *gate = &work->store->gate;
    arena *pool = &work->store->pool;
    size_t count = 0;
    const char **names = case_names(before, after, pool, &count);
    mg_gate_case *cases = arena_new(pool, mg_gate_case, count);
    work->failures = calloc(count + 1, sizeof *work->failures);
    work->failed = !names || !cases || !work->failures;
    gate->cases = cases;
    size_t compared = 0;
    for (size_t i = 0; names && cases && work->failures && i < count && !work->failed; i++) {
        case_pair pair = {before, after, baseline_find(before, names[i]),
                          baseline_find(after, names[i])};
        if (!pair.after && options->was_selected &&
            !options->was_selected(options->user, names[i])) {
            gate->left_out_count++;
            continue;
        }
        compared += pair.before && pair.after;
        cases[gate->case_count].name = keep(work, names[i]);
        check_case(work, &cases[gate->case_count++], &pair);
    }
    if (mg_baseline_case_count(after) == 0)
        gate->obstacle = "nothing ran, so nothing was checked";
    else if (compared == 0 && gate->left_out_count == 0)
        gate->obstacle = "no case that ran is in the baseline, so nothing was checked";
    else
        gate->obstacle = "";
}

static void conclude(checker *work) {
    const mg_gate_options *options = &work->options;
    mg_gate *gate = &work->store->gate;
    const char **objections = arena_new(&work->store->pool, const char *, options->objection_count);
    work->failed |= !objections;
    for (size_t i = 0; objections && i < options->objection_count; i++)
        objections[gate->objection_count++] = keep(work, options->objections[i]);
    gate->objections = objections;
    gate->stale = keep(work, options->stale ? options->stale : "");
    gate->passed = work->failure_count == 0 && !gate->stale[0] && !gate->obstacle[0] &&
                   gate->objection_count == 0;
}

/* --- Causes --- */

/* A broken transaction is worse than a costlier one, and new prices are nobody's fault. */
static int rank_of(mg_verdict verdict) {
    return verdict == MG_VERDICT_OTHER_OUTCOME ? 0 : verdict == MG_VERDICT_FAILED ? 1 : 2;
}

static int compare_badness(const void *first, const void *second) {
    const failure *a = first;
    const failure *b = second;
    int order = COMPARE(rank_of(a->cause.verdict), rank_of(b->cause.verdict));
    order = order ? order : COMPARE(b->severity, a->severity);
    return order ? order : COMPARE(a->checked, b->checked);
}

/* In order of badness, each cause is first met at its worst case. */
static void group_failures(checker *work) {
    gate_store *store = work->store;
    size_t count = work->failure_count;
    sort_items(work->failures, count, sizeof *work->failures, compare_badness);
    dictionary keys = {0};
    uint32_t *cause_of = calloc(count + 1, sizeof *cause_of);
    const mg_gate_case **members = arena_new(&store->pool, const mg_gate_case *, count);
    work->failed |= !cause_of || !members;
    for (size_t i = 0; cause_of && i < count && !work->failed; i++)
        work->failed |= (cause_of[i] = dictionary_add(&keys, work->failures[i].key)) == MG_NONE;
    mg_gate_cause *causes = store->causes = arena_new(&store->pool, mg_gate_cause, keys.count);
    work->failed |= !causes;
    if (causes && cause_of && members && !work->failed) {
        store->gate.cause_count = keys.count;
        for (size_t i = 0; i < count; i++) {
            if (causes[cause_of[i]].case_count == 0)
                causes[cause_of[i]] = work->failures[i].cause;
            causes[cause_of[i]].case_count++;
        }
        for (size_t i = 0, end = 0; i < keys.count; i++)
            causes[i].cases = members + (end += causes[i].case_count);
        for (size_t i = count; i-- > 0;)
            members[--causes[cause_of[i]].cases - members] = work->failures[i].checked;
    }
    free(cause_of);
    dictionary_free(&keys);
}

/* --- The public calls --- */

static bool check_options(mg_gate_options *options, mg_error *error) {
    static const mg_limit NO_GROWTH = {0};
    for (size_t i = 0; i < options->limit_count; i++)
        if ((unsigned)options->limits[i].scope > MG_LIMIT_CATEGORY ||
            (unsigned)options->limits[i].category >= MG_CATEGORY_COUNT)
            return error_set(error, MG_ERROR_ARGUMENT, "limit %zu is on no known figure", i + 1);
    if (options->limit_count == 0) {
        options->limits = &NO_GROWTH;
        options->limit_count = 1;
    }
    return true;
}

mg_gate *mg_gate_check_with(const mg_baseline *before, const mg_baseline *after,
                            const mg_gate_options *options, mg_error *error) {
    checker work = {0};
    if (!OPTIONS_READ(&work.options, options, error) || !check_options(&work.options, error))
        return NULL;
    work.store = calloc(1, sizeof *work.store);
    if (work.store)
        check_cases(&work, before, after);
    if (work.store && !work.failed) {
        group_failures(&work);
        conclude(&work);
    }
    free(work.failures);
    buffer_free(&work.text);
    if (work.store && !work.failed)
        return &work.store->gate;
    mg_gate_free((mg_gate *)work.store);
    (void)error_memory(error);
    return NULL;
}

mg_gate *mg_gate_check(const mg_baseline *before, const mg_baseline *after, const mg_limit *limits,
                       size_t limit_count, mg_error *error) {
    mg_gate_options options = {sizeof options, limits, .limit_count = limit_count};
    return mg_gate_check_with(before, after, &options, error);
}

const mg_gate_cause *mg_gate_cause_at(const mg_gate *gate, size_t index) {
    return index < gate->cause_count ? &((const gate_store *)gate)->causes[index] : NULL;
}

void mg_gate_free(mg_gate *gate) {
    if (!gate)
        return;
    arena_free(&((gate_store *)gate)->pool);
    free(gate);
}
