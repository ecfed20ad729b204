#include "cli/cli.h"

#include <movegas/lsp.h>
#include <movegas/transaction.h>

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static bool run(invocation *cli) {
    char path[PATH_MAX];
    const char *program = realpath("/proc/self/exe", path) ? path : "movegas";
    const char *folder = option_text(cli, "--output-dir");
    mg_lsp_options options = MG_LSP_OPTIONS_INIT;
    options.folder = folder ? folder : "gas-profiling";
    options.baseline = option_text(cli, "--baseline");
    options.test_command =
        MG_LIST(program, "test", "--profile-gas", "--output-dir", options.folder);
    options.scenario_command = MG_LIST(program, "scenario", "--output-dir", options.folder);
    signal(SIGPIPE, SIG_IGN);
    /* Standard output carries the protocol alone, so a failure is only a note. */
    cli->failed = !mg_lsp_serve(STDIN_FILENO, STDOUT_FILENO, &options, &cli->error);
    if (cli->failed)
        print_note(cli, "movegas: %s", cli->error.message);
    return true;
}

const command command_lsp = {
    .name = "lsp",
    .summary = "Show gas beside the source, as a language server for your editor",
    .details =
        "It speaks the Language Server Protocol on standard input and output, beside your Move "
        "language server. Each function gets its figures from the newest log that has it. A "
        "relative path is looked for in the file's package and in each folder above it.",
    .options = OPTIONS({"--output-dir", "DIR", "Where the logs are (gas-profiling)"},
                       {"--baseline", "FILE", "The baseline to compare with (gas.baseline)"},
                       {"--stdio", .traits = OPTION_IGNORED}),
    .examples = EXAMPLES("lsp", "lsp --output-dir reports --baseline ci/gas.baseline"),
    .run = run,
};
