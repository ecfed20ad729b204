#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    return mg_render_calls(log, cli->operands[1], &shown->options, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_calls = {
    .name = "calls",
    .aliases = "callers|callees|peek",
    .summary = "Show the callers and callees of functions",
    .details = "FUNCTION is a regular expression.",
    .operands = "LOG FUNCTION",
    .options = OPTIONS(SOURCES_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples = EXAMPLES("calls txn.gaslog fungible_asset::withdraw"),
    .run = run,
};
