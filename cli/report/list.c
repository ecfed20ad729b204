#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    return mg_render_list_as(log, cli->operands[1], &shown->findings, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_list = {
    .name = "list",
    .summary = "Show the source of functions, with costs in the margin",
    .details =
        "FUNCTION is a regular expression. A function without source is shown as disassembly.",
    .operands = "LOG FUNCTION",
    .options = OPTIONS(FINDINGS_FORMAT_OPTION, SOURCES_OPTION, SOURCE_ROOT_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples = EXAMPLES("list txn.gaslog shop::buy"),
    .run = run,
};
