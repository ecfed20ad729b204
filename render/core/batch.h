/* The parts of a report that only a batch has. Each writes nothing for any other log. */
#ifndef MOVEGAS_RENDER_CORE_BATCH_H
#define MOVEGAS_RENDER_CORE_BATCH_H

#include "render/core/document.h"
#include "render/core/json.h"
#include "render/html/page.h"

#include <movegas/batch_stats.h>
#include <movegas/diff.h>

/* A summary has only the figures by entry function, and what a comparison found. */
void document_batch(const document *doc, bool is_summary);
void json_put_batch(view *v, json_t *root);

/* --- What those share, in batch.c --- */

typedef struct batch_view {
    view *view;
    mg_batch_stats *stats;
    mg_diff *diff;                       /* NULL unless it is a comparison */
    const mg_batch_function **functions; /* costliest first */
    const mg_timing **timings;           /* by the time that they took in all */
    double usual_rate;                   /* the median of their nanoseconds per internal unit */
    const char *notices[8];              /* what a reader must know first, as plain text */
    size_t notice_count;
} batch_view;

/* False if the log is not a batch's, or after a failure, which the view keeps. */
bool batch_open(batch_view *b, view *v);
void batch_close(batch_view *b);

/* The page's sections, in render/html/batch_page.c: those of a what-if, and the others. */
void page_savings(page *p, const batch_view *b);
void page_batch(page *p, const batch_view *b);

/* Octas that the senders lost, after refunds. */
int128 sums_net(const mg_batch_sums *sums);
/* How many times the usual time it takes for its gas; 0 if that is unknown. */
double timing_factor(const batch_view *b, const mg_timing *timing);
bool is_outlier(const batch_view *b, const mg_timing *timing);

enum {
    HISTOGRAM_BINS = 24
};

/* Bins of one width, from the least value on. */
typedef struct histogram {
    uint64_t start, width;
    uint64_t counts[HISTOGRAM_BINS];
    size_t bin_count;
    uint64_t tallest;
} histogram;

histogram histogram_of(const mg_distribution *values, size_t most_bins);
figure figure_real(double value, unsigned decimals);
/* "version 120" or "entry 7". */
const char *entry_title(view *v, const mg_batch_entry *entry);

#define TIMING_CAVEAT                                                                              \
    "These are the times of movegas's own VM on the machine that ran the batch, not those of an "  \
    "Aptos validator."

/* Where mg_render_batch_files puts the pages of the worst transactions. */
#define WORST_FOLDER "worst"

/* --- The tables, in batch_tables.c. Each has at most `limit` rows, and may have none. --- */

typedef struct batch_table {
    const char *anchor;
    const char *title;
    const char *note; /* our own words, or "" */
    grid (*make)(const batch_view *b, size_t limit);
    bool is_in_summary;
} batch_table;

/* An empty table with room for `*count` rows, which it lowers to `limit`. */
grid batch_grid(const batch_view *b, const column *columns, size_t *count, size_t limit);

/* Those of a what-if, in what_if.c. */
grid function_savings_grid(const batch_view *b, size_t limit);
grid line_savings_grid(const batch_view *b, size_t limit);
/* Where a row of the diff's lines lies in the log from before the what-if. */
source_link old_line_link(const batch_view *b, size_t row);

/* Ends with a NULL anchor. */
extern const batch_table BATCH_TABLES[];

enum {
    FUNCTION_CARDS = 100 /* how many entry functions get a histogram of their own on the page */
};

#endif
