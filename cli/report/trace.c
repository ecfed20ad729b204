#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    return mg_render_trace(log, shown->format, &shown->options, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_trace = {
    .name = "trace",
    .summary = "Print every step with its cost",
    .details = "The steps are in order if the log was made with --trace. Otherwise each "
               "instruction of each call path is listed once, with its count.",
    .operands = "LOG",
    .options = OPTIONS({"--format", "text|csv", "What to write (text)", .traits = OPTION_CHOICE},
                       {"--invert", NULL, "Sum by what was charged, and list its callers under it"},
                       SOURCES_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples =
        EXAMPLES("trace txn.gaslog", "trace txn.gaslog --invert", "trace txn.gaslog --format csv"),
    .run = run,
};
