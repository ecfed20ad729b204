/* The statistics of a batch, which its merged gas log carries, and adding batches up.
 *
 * Like the log itself they are byte for byte the same however the transactions were shared out
 * among threads and shards, and in whatever order the parts are added. Timings alone are not. */
#ifndef MOVEGAS_BATCH_STATS_H
#define MOVEGAS_BATCH_STATS_H

#include <movegas/gaslog.h>

/* The version of the statistics that this release writes, and the newest that it reads. */
#define MG_BATCH_VERSION 1

enum {
    MG_BATCH_MAX_FUNCTIONS = 10000, /* distinct entry functions */
    MG_BATCH_MAX_SHARDS = 10000,
    MG_BATCH_TOP_CALLS = 30,    /* of the costliest, and of the slowest */
    MG_BATCH_LISTED = 1000,     /* of the changed, and of the mismatched */
    MG_BATCH_LISTED_FAILS = 50, /* of the failed, and of the errors */
    MG_BATCH_WORST_LOGS = 20,
    MG_BATCH_PERIODS = 128,
};

/* --- Distributions --- */

typedef struct mg_bucket {
    uint64_t low; /* the least and the greatest value that fell into it */
    uint64_t high;
    uint64_t count;
} mg_bucket;

/* Values that share their first eight bits share a bucket. */
typedef struct mg_distribution {
    uint64_t count;
    uint64_t sum;
    uint64_t squares[2]; /* their sum: the low half, then the high */
    mg_bucket *buckets;  /* ascending */
    size_t bucket_count;
} mg_distribution;

/* The least value that `percent` of the values do not exceed, within 0.4%. It is exact below 256,
 * for 0 and 100, and wherever its bucket holds one distinct value. 0 if there are none. */
MG_API uint64_t mg_distribution_percentile(const mg_distribution *values, unsigned percent);
/* The standard deviation of all the values, not of a sample. */
MG_API double mg_distribution_deviation(const mg_distribution *values);

/* --- Transactions --- */

typedef struct mg_batch_sums {
    uint64_t transactions;
    uint64_t failures;
    uint64_t gas_used;      /* gas units, storage fee included */
    uint64_t internal_gas;  /* execution and IO */
    uint64_t octas_charged; /* gas_used at the transaction's price */
    uint64_t octas_refunded;
} mg_batch_sums;

/* One entry of the input. Text is a user's, is cut to fit, and is "" where there is none. */
typedef struct mg_batch_entry {
    uint64_t number;  /* its place in the input, from 1; blank lines do not count */
    uint64_t version; /* if it was replayed; otherwise 0 */
    mg_batch_sums cost;
    char function[600]; /* without type arguments */
    char label[200];
    char hash[MG_ADDRESS_TEXT_SIZE];
    char sender[MG_ADDRESS_TEXT_SIZE];
    char note[600]; /* its status; in a list of errors or differences, those */
} mg_batch_entry;

typedef struct mg_batch_list {
    uint64_t total; /* with those that were not kept */
    mg_batch_entry *entries;
    size_t count;
} mg_batch_list;

typedef struct mg_batch_function {
    mg_batch_entry *worst; /* the one that used most gas; it gives the function's name */
    mg_batch_sums sums;
    mg_batch_sums before; /* in a comparison: the same transactions without the what-if */
    uint64_t changed;
    mg_distribution gas_used;
    mg_distribution octas_charged;
} mg_batch_function;

typedef struct mg_batch_period {
    uint64_t start; /* a version, or an entry's number */
    mg_batch_sums sums;
} mg_batch_period;

/* The whole log of a function's worst transaction. */
typedef struct mg_batch_worst {
    mg_batch_entry entry;
    mg_bytes log; /* for mg_gaslog_decode */
} mg_batch_worst;

/* A shard whose siblings have not all been added. */
typedef struct mg_batch_shard {
    uint64_t batch; /* a checksum of the input, the settings and the content of the state */
    uint64_t count;
    uint64_t number; /* from 1 */
} mg_batch_shard;

/* --- Time against gas. Times are nanoseconds of this VM, not of a validator's. --- */

typedef struct mg_timing {
    char name[600]; /* of the opcode, or of the native without type arguments */
    bool is_native;
    uint64_t count;
    uint64_t paid_count; /* those that cost any gas */
    /* Sums over all of them. A size is a native's abstract input size, or the units that an
     * opcode's price grows with; a rate is a time divided by its internal gas. */
    double time, time_squared;
    double gas;
    double rate, rate_squared;
    double size, size_squared, size_times_time;
} mg_timing;

typedef struct mg_timing_summary {
    double mean_time, time_deviation;
    double mean_gas;
    double mean_rate, rate_deviation;
    bool has_fit; /* the sizes vary, and time is about `fit_base` + `fit_slope` * size */
    double fit_base, fit_slope, fit_r_squared;
} mg_timing_summary;

MG_API mg_timing_summary mg_timing_summarize(const mg_timing *timing);

typedef struct mg_slow_call {
    char name[600];
    char caller[600];
    uint64_t offset; /* in the caller */
    uint64_t entry;  /* its transaction's number */
    uint64_t time;
    uint64_t gas;
    uint64_t size;
} mg_slow_call;

/* --- All of them --- */

/* Only the library makes one, and it may gain fields at its end. Do not change it. */
typedef struct mg_batch_stats {
    mg_batch_sums sums;
    mg_batch_sums before;
    uint64_t filtered;   /* entries that the filters left out */
    uint64_t checked;    /* replays that were compared with the chain's record */
    uint64_t unfinished; /* how many of the runs behind it were stopped early */

    mg_batch_function *functions; /* by name */
    size_t function_count;
    mg_batch_list costliest; /* by octas charged */
    /* These four keep the earliest. An error is an entry that could not run, and has no cost. Nor
     * do the sums count a set-up line among the failures, or a change of status among the changes.
     */
    mg_batch_list failures;
    mg_batch_list errors;
    mg_batch_list mismatches;
    mg_batch_list changes;
    mg_batch_worst *worst; /* of the functions whose worst is worst, costliest first */
    size_t worst_count;

    mg_batch_period *periods; /* ascending; empty ones are left out */
    size_t period_count;
    uint64_t period_bits; /* a period is 2 to this power long */
    bool is_by_version;

    mg_batch_shard *shards;
    size_t shard_count;

    mg_timing *timings; /* by name */
    size_t timing_count;
    mg_slow_call *slowest;
    size_t slow_count;

    mg_gaslog *before_log; /* in a comparison, the sum without the what-if; otherwise NULL */
} mg_batch_stats;

MG_API bool mg_gaslog_is_batch(const mg_gaslog *log);
/* MG_ERROR_NOT_FOUND if the log is not a batch's. */
MG_API mg_batch_stats *mg_batch_stats_read(const mg_gaslog *log, mg_error *error);
/* NULL is ignored. */
MG_API void mg_batch_stats_free(mg_batch_stats *stats);

/* --- Adding up --- */

/* As mg_merger, but it keeps the statistics of batches. Any other log adds to the costs alone. */
typedef struct mg_batch_merger mg_batch_merger;

MG_API mg_batch_merger *mg_batch_merger_new(mg_error *error);
/* NULL is ignored. */
MG_API void mg_batch_merger_free(mg_batch_merger *merger);
/* Refuses a shard that it has already, one that ran on another state than its siblings, and a mix
 * of comparisons and other logs. After a failure
 * the merger can only be freed. */
MG_API bool mg_batch_merger_add(mg_batch_merger *merger, const mg_gaslog *log, mg_error *error);
/* The sum so far, which the caller frees. */
MG_API mg_gaslog *mg_batch_merger_result(mg_batch_merger *merger, mg_error *error);

#endif
