/* Compares how the transactions of a case ended. */
#include "profiler/compare/blame.h"

#include <inttypes.h>

static bool knows_kinds(const baseline_case *one) {
    for (size_t i = 0; i < one->failure_kind_count; i++)
        if (strcmp(one->failure_kinds[i].text, SOME_FAILURE) == 0)
            return false;
    return true;
}

/* Counts can be compared only between equal numbers of transactions. */
static bool outcomes_differ(const baseline_case *a, const baseline_case *b) {
    bool by_count = a->transactions == b->transactions;
    if (by_count ? a->failures != b->failures
                 : (a->failures == 0) != (b->failures == 0) ||
                       (a->failures == a->transactions) != (b->failures == b->transactions))
        return true;
    if (!knows_kinds(a) || !knows_kinds(b))
        return false;
    if (a->failure_kind_count != b->failure_kind_count)
        return true;
    for (size_t i = 0; i < a->failure_kind_count; i++)
        if (strcmp(a->failure_kinds[i].text, b->failure_kinds[i].text) != 0 ||
            (by_count && a->failure_kinds[i].count != b->failure_kinds[i].count))
            return true;
    return false;
}

/* Only a transaction that succeeds pays for writes and events that its code made. */
static bool paid_for_changes(const baseline_case *one) {
    for (size_t i = 0; i < one->part_count; i++)
        if (one->parts[i].amount[MG_CATEGORY_IO_WRITES])
            return true;
    return false;
}

/* Format 1 has no outcomes, but its costs can show that a transaction succeeded. A case that fails
 * now and costs less may have begun to fail, so that is not taken for a saving either. */
static const char *infer_change(const baseline_case *before, const baseline_case *after) {
    if (after->failures == 0 || costs_equal(&before->total, &after->total))
        return NULL;
    if (after->failures == after->transactions && paid_for_changes(before) &&
        !paid_for_changes(after))
        return "it succeeded";
    return after->total.gas < before->total.gas && !prices_differ(before, after)
               ? "it cost more in a baseline that is too old to say how it ended"
               : NULL;
}

static void write_outcome(buffer *out, const baseline_case *one, bool is_past) {
    if (one->failures == 0) {
        buffer_text(out, is_past ? "it succeeded" : "it succeeds");
        return;
    }
    if (one->transactions > 1)
        buffer_format(out, "%" PRIu64 " of its %" PRIu64 " transactions %s", one->failures,
                      one->transactions, is_past ? "failed" : "fail");
    else
        buffer_text(out, is_past ? "it failed" : "it fails");
    for (size_t i = 0; knows_kinds(one) && i < one->failure_kind_count; i++) {
        buffer_format(out, "%s%s", i ? ", " : " with ", one->failure_kinds[i].text);
        if (one->failure_kind_count > 1)
            buffer_format(out, " (%" PRIu64 ")", one->failure_kinds[i].count);
    }
}

void describe_outcome(buffer *out, const baseline_case *one) {
    if (one->failures == 0) {
        buffer_text(out, "Transactions that failed now succeed");
        return;
    }
    buffer_text(out, "Transactions now fail");
    for (size_t i = 0; knows_kinds(one) && i < one->failure_kind_count; i++)
        buffer_format(out, "%s%s", i ? ", " : " with ", one->failure_kinds[i].text);
}

bool describe_outcome_change(buffer *out, const case_pair *pair) {
    const baseline_case *before = pair->before;
    const baseline_case *after = pair->after;
    if (after->lacks_outcomes)
        return false;
    const char *inferred = before->lacks_outcomes ? infer_change(before, after) : NULL;
    if (before->lacks_outcomes ? !inferred : !outcomes_differ(before, after))
        return false;
    if (inferred)
        buffer_text(out, inferred);
    else
        write_outcome(out, before, true);
    buffer_text(out, ", and now ");
    write_outcome(out, after, false);
    return true;
}
