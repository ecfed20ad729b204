#include "cli/report/display.h"

#include <movegas/diff.h>

static bool run(invocation *cli) {
    mg_baseline *before = mg_baseline_open(cli->operands[0], &cli->error);
    mg_baseline *after = before ? mg_baseline_open(cli->operands[1], &cli->error) : NULL;
    mg_diff *diff = after ? mg_diff_baselines(before, after, NULL, &cli->error) : NULL;
    display shown;
    bool ok = diff && display_open(cli, &shown) &&
              mg_render_diff_as(diff, &shown.findings, &shown.output, &cli->error) &&
              display_finish(cli, &shown);
    mg_diff_free(diff);
    mg_baseline_free(before);
    mg_baseline_free(after);
    return ok;
}

const command command_diff = {
    .name = "diff",
    .summary = "Show what changed between two gas logs, folders of logs or baselines",
    .details = "Changes are signed, by category, function, line and key. A picture is a "
               "differential flame graph. A baseline's file has functions, but no lines or keys.",
    .operands = "OLD NEW",
    .options = OPTIONS({"--format", "text|markdown|json|gnu|sarif|github|svg|png|pdf",
                        "What to write", .traits = OPTION_CHOICE},
                       {"--graph", "exec_io|storage", "Which graph a picture holds (exec_io)",
                        .traits = OPTION_CHOICE},
                       SOURCE_ROOT_OPTION),
    .groups = GROUPS(&view_options, &naming_options),
    .examples =
        EXAMPLES("diff old.gaslog new.gaslog", "diff old.gaslog new.gaslog --format markdown"),
    .run = run,
};
