#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    return mg_render_advice_as(log, &shown->findings, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_advice = {
    .name = "advice",
    .summary = "Say what to change, where, and for how many octas",
    .operands = "LOG",
    .options = OPTIONS(
        {"--all", NULL, "Also list what saves under 1% of the bill", .conflicts = "--limit"},
        FINDINGS_FORMAT_OPTION, SOURCES_OPTION, SOURCE_ROOT_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples =
        EXAMPLES("advice txn.gaslog --apt-price 4.25", "advice txn.gaslog --output advice.sarif"),
    .run = run,
};
