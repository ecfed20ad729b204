#include "cli/report/display.h"

static bool render(invocation *cli, const mg_gaslog *log, const display *shown) {
    return mg_render_top_as(log, option_text(cli, "--by"), option_given(cli, "--total"),
                            &shown->findings, &shown->output, &cli->error);
}

static bool run(invocation *cli) {
    return display_log(cli, render);
}

const command command_top = {
    .name = "top",
    .summary = "List the costliest functions, lines, opcodes or state keys",
    .details = "Rows go by net octas. With --by cause, execution, IO, dependencies and storage "
               "stand in one ranking, and what the framework does is charged to the line of yours "
               "that called it.",
    .operands = "LOG",
    .options = OPTIONS(
        {"--by",
         "function|line|module|opcode|native|native-type|field|key|read|write|event|dependency|"
         "cause",
         "What a row is (function)", .traits = OPTION_CHOICE},
        {"--total", NULL, "Order by the cost with all that a row calls", .alias = "--cum",
         .conflicts = "--self"},
        {"--self", NULL, "Order by a row's own cost, which is the default", .alias = "--flat"},
        {"--graph", "exec_io|storage",
         "With storage, list only storage fees and refunds; otherwise all costs count",
         .traits = OPTION_CHOICE},
        FINDINGS_FORMAT_OPTION, SOURCES_OPTION, SOURCE_ROOT_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples = EXAMPLES("top txn.gaslog --by line", "top txn.gaslog --total --ignore ^0x1::",
                         "top txn.gaslog --by cause --apt-price 4.25",
                         "top txn.gaslog --by line --format gnu"),
    .run = run,
};
