/* Batches: any number of transactions in one gas log.
 *
 *     mg_batch_options options = {.inputs = MG_LIST("week.jsonl"), .folder = "out"};
 *     mg_gaslog *log = mg_batch_run(&options, &error);
 *     mg_render_batch_files(log, "out", NULL, &error);
 *
 * The input is streamed, so memory follows the code that was reached and not the number of
 * transactions. The state is never changed. Callbacks come on the caller's thread, in the input's
 * order, except for `names`. batch_stats.h reads the result's statistics, and adds shards up. */
#ifndef MOVEGAS_BATCH_H
#define MOVEGAS_BATCH_H

#include <movegas/baseline.h>
#include <movegas/batch_stats.h>
#include <movegas/replay.h>

enum {
    MG_BATCH_MAX_JOBS = 1024,
    MG_BATCH_MAX_ENTRY_SIZE = 16 << 20, /* bytes */
    MG_BATCH_MAX_FOLDER_FILES = 1000000,
};

typedef enum mg_batch_problem_kind {
    MG_BATCH_ERROR,    /* the entry could not run */
    MG_BATCH_FAILURE,  /* it ran, and aborted or ran out of gas; or a set-up line did */
    MG_BATCH_MISMATCH, /* its replay differs from the chain's record */
    MG_BATCH_CHANGE,   /* the what-if changes its status, events or writes */
} mg_batch_problem_kind;

typedef struct mg_batch_problem {
    mg_batch_problem_kind kind;
    const char *input; /* the file, "standard input", or "" for a version of a range or account */
    uint64_t line;     /* where the entry starts in it, or 0 */
    uint64_t version;  /* or 0 */
    const char *message;
} mg_batch_problem;

typedef struct mg_batch_progress {
    const mg_batch_stats *stats; /* so far, without `worst`, timings and `before_log` */
    uint64_t entries;            /* dealt with since this call began */
    double seconds;              /* likewise */
    double fraction;             /* of the input that is done; negative if its size is unknown */
    double seconds_left;         /* negative if unknown */
} mg_batch_progress;

typedef struct mg_batch_options {
    /* --- What to run. Give `inputs`, a range or an account. --- */

    /* Paths, ended by NULL. Each is a saved case, a gas log, a transaction in a `.bcs` file, a
     * folder of those, or JSON: lines or one array, with "-" for standard input. An entry of JSON
     * is any text for mg_transaction_parse, an object with an optional "label"; or a version or
     * hash. */
    const char *const *inputs;
    bool has_range;
    uint64_t from_version;
    uint64_t to_version; /* included */
    bool has_account;
    mg_address account;
    size_t account_limit; /* its last so many; 0 for all */

    /* Entry functions to count, ended by NULL: "module" or "ADDRESS::module"; "function",
     * "module::function" or "ADDRESS::module::function". With both lists, both must match. */
    const char *const *modules;
    const char *const *functions;

    /* Run the part `shard`, from 1, of `shard_count`; 0 stands for the last. */
    uint32_t shard;
    uint32_t shard_count;

    /* --- On what --- */

    mg_state *state;   /* for JSON objects; NULL for the built-in chain */
    mg_ledger *ledger; /* for versions and hashes */
    /* With modules, a schedule or features, each transaction runs without and with them, on one
     * state. The result is of the second run, and carries the first. A transaction whose
     * status changes is in neither sum. */
    mg_chain_options what_if;
    bool sequential;      /* an object sees the changes of those before it; there is then one job */
    bool skip_comparison; /* do not check replays against the chain's record */
    bool calibrate;       /* also time each opcode and native */

    /* For objects that set none of their own. */
    mg_address sender; /* zero for MG_BUILTIN_SENDER */
    uint64_t max_gas;
    bool has_gas_unit_price;
    uint64_t gas_unit_price;
    uint64_t fund;                 /* as in mg_run_options */
    const mg_address_names *names; /* called on any thread, by one at a time */

    uint32_t jobs; /* threads; 0 for as many as the process may use cores */

    /* --- What it writes as it goes. Any of these may be NULL. --- */

    const char *folder;       /* for "batch.checkpoint", and a trace of each mismatch */
    const char *rows_path;    /* a row for each entry: CSV if it ends in ".csv", else JSON lines */
    const char *metrics_path; /* in Prometheus's text format, replaced every second */
    mg_baseline *baseline;    /* gains a case for each label, or else entry function */
    /* Go on from the folder's checkpoint, if it has one. The entries that it has counted, the
     * state's content and the options that decide costs must be as they were. Not with `baseline`.
     */
    bool resume;
    uint32_t checkpoint_ms; /* between checkpoints; default 5,000 */

    /* --- Callbacks. Any may be NULL. --- */

    void *user;
    /* About ten times a second. Return false to stop: transactions that do not end soon
     * are cancelled, and the result is of the entries so far. */
    bool (*progress)(void *user, const mg_batch_progress *progress);
    void (*problem)(void *user, const mg_batch_problem *problem);
    /* Gets each log of the result once, to give it sources and labels. */
    bool (*annotate)(void *user, mg_gaslog *log, mg_error *error);
} mg_batch_options;

/* The merged log with its statistics, which the caller frees. A bad entry is counted and the rest
 * go on; NULL means that the batch as a whole could not, and the last checkpoint stands. */
MG_API mg_gaslog *mg_batch_run(const mg_batch_options *options, mg_error *error);

#endif
