#include "cli/batch/batch_result.h"

#include "base/file.h"

static bool add_file(invocation *cli, mg_batch_merger *merger, const char *path) {
    if (folder_exists(path) && !(path = arena_format(&cli->pool, "%s/batch.gaslog", path)))
        return error_memory(&cli->error);
    const char *folder = option_text(cli, "--output-dir");
    const char *saved = folder ? arena_format(&cli->pool, "%s/batch.gaslog", folder) : NULL;
    if (!file_check_spared(path, saved, &cli->error) ||
        !file_check_spared(path, option_text(cli, "--output"), &cli->error))
        return false;
    mg_gaslog *log = mg_gaslog_read(path, &cli->error);
    bool ok = log && (mg_batch_merger_add(merger, log, &cli->error) ||
                      error_context(&cli->error, "%s", path));
    mg_gaslog_free(log);
    return ok;
}

static bool save(invocation *cli, const mg_gaslog *sum) {
    const char *path = option_text(cli, "--output");
    const char *folder = option_text(cli, "--output-dir");
    if (path && (!folder_make_for(path, &cli->error) || !mg_gaslog_write(sum, path, &cli->error)))
        return false;
    json_t *out = result_of_batch(cli, sum);
    if (folder)
        out = with_batch_files(cli, out, sum, folder);
    else if (json_is_false(json_object_get(out, "complete")))
        print_note(cli, "The sum lacks shards, or one was stopped early: its report says which.");
    return out && print_result(cli, path ? json_with(out, "output", json_text(path)) : out);
}

static bool run(invocation *cli) {
    mg_batch_merger *merger = mg_batch_merger_new(&cli->error);
    bool ok = merger != NULL;
    for (size_t i = 0; ok && i < cli->operand_count; i++)
        ok = add_file(cli, merger, cli->operands[i]);
    mg_gaslog *sum = ok ? mg_batch_merger_result(merger, &cli->error) : NULL;
    ok = sum && save(cli, sum);
    mg_gaslog_free(sum);
    mg_batch_merger_free(merger);
    return ok;
}

const command command_merge = {
    .name = "merge",
    .summary = "Add up gas logs, or the shards of a batch",
    .details = "The sum is the same in any order and grouping, and every report takes it. A folder "
               "stands for the batch.gaslog in it. Batches keep their statistics, and a shard that "
               "is given twice, or that ran on another state than the others, is refused.",
    .operands = "LOG...",
    .one_of = "--output --output-dir",
    .options = OPTIONS({"--output", "FILE", "The merged log", .alias = "-o"},
                       {"--output-dir", "DIR", "Write batch.gaslog and batch.html there"}),
    .examples = EXAMPLES("merge monday.gaslog tuesday.gaslog --output week.gaslog",
                         "merge shards/* --output-dir report"),
    .run = run,
};
