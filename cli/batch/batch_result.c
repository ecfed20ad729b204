#include "cli/batch/batch_result.h"

#include "cli/report/display.h"
#include "cli/transact/profiling.h"

#include <unistd.h>

const char *rows_path_of(invocation *cli) {
    const char *path = option_text(cli, "--rows");
    if (!path && !(path = arena_format(&cli->pool, "%s/batch.rows.jsonl", output_folder(cli))))
        (void)error_memory(&cli->error);
    return path;
}

bool annotate_batch_log(invocation *cli, mg_gaslog *log, mg_state *state, mg_error *error) {
    return profiling_annotate(cli, log, state) || error_copy(error, &cli->error);
}

/* The list of failures also has the set-up lines that failed, which are in no sum. */
uint64_t count_failed_setup(const mg_batch_stats *stats) {
    return excess(stats->failures.total, stats->sums.failures);
}

/* The list of changes also has the transactions that are in no sum. */
static uint64_t count_left_out(const mg_batch_stats *stats) {
    uint64_t summed = 0;
    for (size_t i = 0; i < stats->function_count; i++)
        summed += stats->functions[i].changed;
    return excess(stats->changes.total, summed);
}

static json_t *with_counts(json_t *out, const mg_batch_stats *stats) {
    out = json_with(out, "errors", json_amount(stats->errors.total));
    out = json_with(out, "filtered", json_amount(stats->filtered));
    out = json_with(out, "setup_failures", json_amount(count_failed_setup(stats)));
    out = json_with(out, "checked", json_amount(stats->checked));
    out = json_with(out, "mismatches", json_amount(stats->mismatches.total));
    out = json_with(out, "complete", json_boolean(!stats->unfinished && !stats->shard_count));
    if (!stats->before_log)
        return out;
    uint64_t saving = (stats->before.octas_charged - stats->before.octas_refunded) -
                      (stats->sums.octas_charged - stats->sums.octas_refunded);
    out = json_with(out, "gas_used_before", json_amount(stats->before.gas_used));
    out = json_with(out, "saving_octas", json_integer((json_int_t)saving));
    out = json_with(out, "left_out_of_saving", json_amount(count_left_out(stats)));
    return json_with(out, "changed", json_amount(stats->changes.total));
}

json_t *result_of_batch(invocation *cli, const mg_gaslog *log) {
    mg_batch_stats *stats = NULL;
    if (mg_gaslog_is_batch(log) && !(stats = mg_batch_stats_read(log, &cli->error)))
        return NULL;
    json_t *out = json_with(json_object(), "transactions", json_amount(log->transactions));
    out = json_with(out, "failures", json_amount(log->failures));
    out = json_with(out, "gas_used", json_amount(log->gas_used));
    out = json_with(out, "octas_charged", json_amount(log->octas_charged));
    out = json_with(out, "octas_refunded",
                    json_amount(log->total.amount[MG_CATEGORY_STORAGE_REFUND]));
    if (stats)
        out = with_counts(out, stats);
    out = json_with(out, "assumptions", json_texts(log->assumptions, log->assumption_count));
    mg_batch_stats_free(stats);
    if (!out)
        (void)error_memory(&cli->error);
    return out;
}

json_t *with_batch_files(invocation *cli, json_t *result, const mg_gaslog *log,
                         const char *folder) {
    mg_render_options for_files = {.apt_price = option_text(cli, "--apt-price")};
    mg_render_options for_terminal;
    mg_output terminal = output_to_stream(stderr);
    if (!result || !render_options_of(cli, STDERR_FILENO, &for_terminal) ||
        !mg_render_batch_files(log, folder, &for_files, &cli->error)) {
        json_decref(result);
        return NULL;
    }
    mg_render_summary(log, &for_terminal, &terminal, NULL);
    print_note(cli, "\nGas report saved to %s/batch.html", folder);
    const char *html = arena_format(&cli->pool, "%s/batch.html", folder);
    const char *saved = arena_format(&cli->pool, "%s/batch.gaslog", folder);
    json_t *files = json_with(json_object(), "html", html ? json_text(html) : NULL);
    files = json_with(files, "gaslog", saved ? json_text(saved) : NULL);
    result = json_with(result, "gas_report", files);
    if (!result)
        (void)error_memory(&cli->error);
    return result;
}
