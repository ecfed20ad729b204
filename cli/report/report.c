#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    if (shown->format == MG_FORMAT_HTML && shown->output.path)
        return mg_render_page_files(log, shown->output.path, &shown->options, &cli->error);
    if (option_given(cli, "--fields"))
        return mg_render_with_fields(log, shown->format, &shown->options, &shown->output,
                                     &cli->error);
    return mg_render(log, shown->format, &shown->options, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_report = {
    .name = "report",
    .summary = "Draw or export a gas log",
    .details = "The log is all that it needs. Without --format, the ending of --output decides, "
               "and otherwise it is text. Folded lines hold internal gas units for exec_io, and "
               "octas for storage.",
    .operands = "LOG",
    .options = OPTIONS(
        {"--format", "html|svg|png|pdf|text|markdown|json|csv|folded|pprof|speedscope",
         "What to write", .traits = OPTION_CHOICE},
        {"--graph", "exec_io|storage", "Which graph svg, png and folded hold (exec_io)",
         .traits = OPTION_CHOICE},
        {"--by-path", NULL, "Put storage, writes and events under the code that caused them"},
        {"--fields", NULL, "In folded and speedscope, split loads, writes and events by field"},
        {"--invert", NULL, "Start from what was charged, and go up to its callers"},
        SOURCES_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples = EXAMPLES("report txn.gaslog",
                         "report txn.gaslog --graph storage --by-path --output storage.svg",
                         "report txn.gaslog --format folded --focus coin::withdraw",
                         "report txn.gaslog --format folded --graph storage --fields",
                         "report txn.gaslog --format pprof --output gas.pb.gz"),
    .run = run,
};
