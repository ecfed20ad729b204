/* What changed between two gas logs, or two sets of them.
 *
 * Code that only moved to another line or address is no change. To that end names have no type
 * arguments on functions and no address but the framework's ("shop::buy", "0x1::coin::transfer"),
 * slots go by their type or their table, and lines are matched by their text. */
#ifndef MOVEGAS_DIFF_H
#define MOVEGAS_DIFF_H

#include <movegas/baseline.h>

/* A row of a table. What one side lacks costs nothing there. */
typedef struct mg_change {
    const char *name; /* for a line, its function's */
    /* "case", "category", "function", "native", "line", "opcode", or a charge's verb such as "load"
     * or "create" */
    const char *kind;
    /* Of a line: "shop.move:12"; or "+3", from the function's first line, if it was read from a
     * baseline's file. Otherwise "". */
    const char *place;
    const char *text; /* of a line, as it is now; without source, an opcode's name; or "" */
    mg_cost before;
    mg_cost after;
    bool is_added;
    bool is_removed;
} mg_change;

/* Only the rows that differ, the greatest change in net octas first. */
typedef struct mg_changes {
    const mg_change *rows;
    size_t row_count;
} mg_changes;

/* A frame of the two sides' common call tree. A parent comes before its children. */
typedef struct mg_diff_node {
    uint32_t parent; /* or MG_NONE */
    const char *name;
    const char *kind; /* "function", "native", or a charge's verb */
    mg_cost before_self;
    mg_cost after_self;
} mg_diff_node;

/* It owns all that it points to. */
typedef struct mg_diff {
    mg_cost before;
    mg_cost after;
    uint64_t transactions_before;
    uint64_t transactions_after;
    bool schedules_differ; /* prices changed too, so not every change is the code's */

    mg_changes cases;
    mg_changes categories;
    /* Each of the next two accounts for the whole change. A function has its own cost, without its
     * callees'. A line has that of the framework's code that it calls as well. */
    mg_changes functions;
    mg_changes lines;
    mg_changes keys; /* loads, writes and events */

    const mg_diff_node *nodes; /* all of them, changed or not */
    size_t node_count;

    /* A side has only what a baseline's file keeps. A function then has the cost of the framework's
     * code that it calls, `lines` repeats `functions`, there are no `keys`, and no frame has a
     * parent. */
    bool is_by_function;
    uint64_t failures_before; /* how many of the transactions did not succeed */
    uint64_t failures_after;
    bool lacks_outcomes; /* a side is a baseline of format 1, so those two cannot be compared */
} mg_diff;

/* Compares all the cases together, or with `name` only that one. mg_baseline_open gives a side
 * from a log, a folder or a baseline's file. */
MG_API mg_diff *mg_diff_baselines(const mg_baseline *before, const mg_baseline *after,
                                  const char *name, mg_error *error);
MG_API mg_diff *mg_diff_logs(const mg_gaslog *before, const mg_gaslog *after, mg_error *error);
/* Where a row of `functions` or `lines` lies in the later side's sources, if those are known. A
 * line that was removed has its function's place. */
MG_API mg_source_place mg_diff_place(const mg_diff *diff, const mg_changes *table, size_t row);
/* The `text` and the `place` that a row of `lines` had on the earlier side; "" where it had none.
 */
MG_API const char *mg_diff_old_line(const mg_diff *diff, size_t row, const char **place);
/* NULL is ignored. */
MG_API void mg_diff_free(mg_diff *diff);

#endif
