#include "cli/report/display.h"

#include <movegas/reprice.h>

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    mg_repricing *repricing = mg_reprice_file(log, option_text(cli, "--gas-schedule"), &cli->error);
    bool ok = repricing && mg_render_reprice(repricing, shown->format, &shown->options,
                                             &shown->output, &cli->error);
    mg_repricing_free(repricing);
    return ok;
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_reprice = {
    .name = "reprice",
    .summary = "Show what a log would cost under another gas schedule",
    .details = "It works from the log alone, and names whatever the log cannot tell. Running the "
               "transaction again with --gas-schedule is always exact.",
    .operands = "LOG",
    .options =
        OPTIONS({"--gas-schedule", "FILE", "A release's schedule file", .traits = OPTION_REQUIRED},
                {"--format", "text|markdown|json", "What to write", .traits = OPTION_CHOICE}),
    .groups = GROUPS(&view_options, &naming_options),
    .examples = EXAMPLES("reprice txn.gaslog --gas-schedule v1.48.0.json"),
    .run = run,
};
