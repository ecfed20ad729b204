#include "cli/cli.h"

#include "base/file.h"

#include <movegas/merge.h>

static bool add_file(invocation *cli, mg_merger *merger, const char *path) {
    mg_gaslog *log = mg_gaslog_read(path, &cli->error);
    bool ok =
        log && (mg_merger_add(merger, log, &cli->error) || error_context(&cli->error, "%s", path));
    mg_gaslog_free(log);
    return ok;
}

static bool save(invocation *cli, const mg_gaslog *sum) {
    const char *path = option_text(cli, "--output");
    if (!folder_make_for(path, &cli->error) || !mg_gaslog_write(sum, path, &cli->error))
        return false;
    json_t *out = result_with(json_object(), "output", result_text(path));
    out = result_with(out, "transactions", result_number(sum->transactions));
    return print_result(cli, result_with(out, "gas_used", result_number(sum->gas_used)));
}

static bool run(invocation *cli) {
    mg_merger *merger = mg_merger_new(&cli->error);
    bool ok = merger != NULL;
    for (size_t i = 0; ok && i < cli->operand_count; i++)
        ok = add_file(cli, merger, cli->operands[i]);
    mg_gaslog *sum = ok ? mg_merger_result(merger, &cli->error) : NULL;
    ok = sum && save(cli, sum);
    mg_gaslog_free(sum);
    mg_merger_free(merger);
    return ok;
}

const command command_merge = {
    .name = "merge",
    .summary = "Add up gas logs",
    .details = "The sum is the same in any order and grouping, and every report takes it.",
    .operands = "LOG...",
    .options =
        OPTIONS({"--output", "FILE", "The merged log", .traits = OPTION_REQUIRED, .alias = "-o"}),
    .examples = EXAMPLES("merge monday.gaslog tuesday.gaslog --output week.gaslog"),
    .run = run,
};
