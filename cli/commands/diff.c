#include "cli/display.h"

static bool run(invocation *cli) {
    mg_gaslog *before = mg_gaslog_read(cli->operands[0], &cli->error);
    mg_gaslog *after = before ? mg_gaslog_read(cli->operands[1], &cli->error) : NULL;
    display shown;
    bool ok =
        after && display_open(cli, &shown) &&
        mg_render_diff(before, after, shown.format, &shown.options, &shown.output, &cli->error) &&
        display_finish(cli, &shown);
    mg_gaslog_free(before);
    mg_gaslog_free(after);
    return ok;
}

const command command_diff = {
    .name = "diff",
    .summary = "Show what changed between two gas logs",
    .details = "Changes are signed, by category, function, line and key. A picture is a "
               "differential flame graph.",
    .operands = "OLD NEW",
    .options = OPTIONS(
        {"--format", "text|markdown|json|svg|png|pdf", "What to write", .traits = OPTION_CHOICE},
        {"--graph", "exec_io|storage", "Which graph a picture holds (exec_io)",
         .traits = OPTION_CHOICE}),
    .groups = GROUPS(&view_options, &naming_options),
    .examples =
        EXAMPLES("diff old.gaslog new.gaslog", "diff old.gaslog new.gaslog --format markdown"),
    .run = run,
};
