/* The words that an editor shows beside the source: a hint for each line, a summary for each
 * function, details for a hover, and notes on what to change.
 *
 * Functions and lines are numbered as in the log. Every text is valid UTF-8, lasts until the
 * annotations are closed, and is "" where there is nothing to say or memory ran out. */
#ifndef MOVEGAS_ANNOTATIONS_H
#define MOVEGAS_ANNOTATIONS_H

#include <movegas/diff.h>
#include <movegas/gaslog.h>

typedef struct mg_annotations mg_annotations;

/* `change`, which may be NULL, compares a baseline with the same work as the log's. Both are
 * borrowed until the annotations are closed. */
MG_API mg_annotations *mg_annotations_open(const mg_gaslog *log, const mg_diff *change,
                                           mg_error *error);
MG_API void mg_annotations_close(mg_annotations *annotations);

/* What a line costs in one call of its function, with all that it calls: "12.40 gas ×100". */
MG_API const char *mg_annotate_line(mg_annotations *annotations, uint32_t function, uint32_t line);
/* The function's mean and maximum, its growth, and its change against the baseline. */
MG_API const char *mg_annotate_function(mg_annotations *annotations, uint32_t function);
/* A line's cost by category, in Markdown; with `line` 0, that of the whole function. */
MG_API const char *mg_annotate_details(mg_annotations *annotations, uint32_t function,
                                       uint32_t line);

/* Only the library makes one, and it may gain fields at its end. */
typedef struct mg_note {
    const char *rule; /* of advice; or "near-limit" or "breaking-point" */
    const char *message;
    bool is_warning;
    uint32_t function;
    uint32_t line;
} mg_note;

/* The advice and the limits that have a place in the source. NULL past the last. */
MG_API const mg_note *mg_annotations_note(mg_annotations *annotations, size_t index);

#endif
