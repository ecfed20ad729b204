#include "run/batch/metrics.h"

#include "base/file.h"
#include "base/text.h"
#include "run/batch/source.h"

#include <inttypes.h>

#define PREFIX "movegas_batch_"
#define MILLION 1000000

typedef struct exposition {
    buffer out;
    char shard[48]; /* a label of every sample, so that shards' files can lie in one folder */
    const char *family;
} exposition;

static void begin_family(exposition *e, const char *name, const char *type, const char *help) {
    buffer_format(&e->out, "# HELP " PREFIX "%s %s\n# TYPE " PREFIX "%s %s\n", name, help, name,
                  type);
    e->family = name;
}

static void put_label(exposition *e, const char *name, const char *value) {
    buffer plain = {0};
    text_escape(&plain, value, ESCAPE_PLAIN);
    buffer_format(&e->out, ",%s=\"", name);
    for (size_t i = 0; i < plain.size; i++) {
        if (plain.data[i] == '"' || plain.data[i] == '\\')
            buffer_byte(&e->out, '\\');
        buffer_byte(&e->out, plain.data[i]);
    }
    buffer_byte(&e->out, '"');
    e->out.failed |= plain.failed;
    buffer_free(&plain);
}

/* `labels` is names and values in turn, and ends in NULL; or it is NULL. */
static void begin_sample(exposition *e, const char *suffix, const char *const *labels) {
    buffer_format(&e->out, PREFIX "%s%s{%s", e->family, suffix, e->shard);
    for (; labels && *labels; labels += 2)
        put_label(e, labels[0], labels[1]);
    buffer_text(&e->out, "} ");
}

static void put_sample(exposition *e, const char *suffix, const char *const *labels,
                       uint64_t value) {
    begin_sample(e, suffix, labels);
    buffer_format(&e->out, "%" PRIu64 "\n", value);
}

static void put_counter(exposition *e, const char *name, const char *help, uint64_t value) {
    begin_family(e, name, "counter", help);
    put_sample(e, "", NULL, value);
}

/* A negative value is unknown. The digits are made here, where no locale changes the point. */
static void put_gauge(exposition *e, const char *name, const char *help, double value) {
    if (!(value >= 0 && value < 1e12))
        return;
    uint64_t millionths = (uint64_t)(value * MILLION);
    begin_family(e, name, "gauge", help);
    begin_sample(e, "", NULL);
    buffer_format(&e->out, "%" PRIu64 ".%06" PRIu64 "\n", millionths / MILLION,
                  millionths % MILLION);
}

static void put_counters(exposition *e, const mg_batch_stats *stats, const mg_cost *cost) {
    put_counter(e, "transactions_total", "Transactions that ran.", stats->sums.transactions);
    put_counter(e, "failures_total", "Transactions that ran and failed.", stats->sums.failures);
    put_counter(e, "errors_total", "Entries that could not run.", stats->errors.total);
    put_counter(e, "filtered_total", "Entries that the filters left out.", stats->filtered);
    put_counter(e, "mismatches_total", "Replays that differ from the chain.",
                stats->mismatches.total);
    put_counter(e, "changes_total", "Transactions whose effects the what-if changes.",
                stats->changes.total);
    put_counter(e, "gas_used_total", "Gas units charged.", stats->sums.gas_used);
    put_counter(e, "charged_octas_total", "Fees before refunds.", stats->sums.octas_charged);
    put_counter(e, "storage_fee_octas_total", "Storage fees.",
                cost->amount[MG_CATEGORY_STORAGE_FEE]);
    put_counter(e, "refunded_octas_total", "Storage refunds.", stats->sums.octas_refunded);
    begin_family(e, "internal_gas_total", "counter", "Execution and IO, in internal units.");
    for (int category = 0; category < MG_CATEGORY_STORAGE_FEE; category++)
        put_sample(e, "", MG_LIST("category", mg_category_name(category)), cost->amount[category]);
}

static void put_functions(exposition *e, const mg_batch_stats *stats) {
    static const struct {
        const char *quantile;
        unsigned percent;
    } RANKS[] = {{"0.5", 50}, {"0.9", 90}, {"0.99", 99}, {"1", 100}};
    begin_family(e, "function_gas_used", "summary", "Gas units charged, by entry function.");
    for (size_t i = 0; i < stats->function_count; i++) {
        const char *name = stats->functions[i].worst->function;
        const mg_distribution *gas = &stats->functions[i].gas_used;
        for (size_t j = 0; j < COUNT_OF(RANKS); j++)
            put_sample(e, "", MG_LIST("function", name, "quantile", RANKS[j].quantile),
                       mg_distribution_percentile(gas, RANKS[j].percent));
        put_sample(e, "_sum", MG_LIST("function", name), gas->sum);
        put_sample(e, "_count", MG_LIST("function", name), gas->count);
    }
    begin_family(e, "function_failures_total", "counter", "Failures, by entry function.");
    for (size_t i = 0; i < stats->function_count; i++)
        put_sample(e, "", MG_LIST("function", stats->functions[i].worst->function),
                   stats->functions[i].sums.failures);
}

bool metrics_write(const mg_batch_options *options, const mg_batch_progress *progress,
                   const mg_cost *cost, bool is_running, mg_error *error) {
    exposition e = {0};
    mg_batch_shard shard = shard_of(options);
    snprintf(e.shard, sizeof e.shard, "shard=\"%" PRIu64 "/%" PRIu64 "\"", shard.number,
             shard.count);
    put_gauge(&e, "running", "1 while the batch runs.", is_running);
    put_gauge(&e, "progress_ratio", "The part of the input that is done.", progress->fraction);
    put_gauge(&e, "elapsed_seconds", "Time since this run began.", progress->seconds);
    put_gauge(&e, "remaining_seconds", "An estimate of the time left.", progress->seconds_left);
    put_counters(&e, progress->stats, cost);
    put_functions(&e, progress->stats);
    bool ok = buffer_check(&e.out, error) && folder_make_for(options->metrics_path, error) &&
              file_write(options->metrics_path, buffer_bytes(&e.out), error);
    buffer_free(&e.out);
    return ok;
}
