#include "cli/help/help.h"

static bool run(invocation *cli) {
    const char *format = option_text(cli, "--format");
    if (format) {
        (strcmp(format, "man") == 0 ? write_manual_page : write_manual_markdown)(stdout);
        return true;
    }
    const command *subject = command_named(cli->operands, cli->operand_count);
    if (!subject && cli->operand_count > 0 && !command_has_family(cli->operands[0]))
        return usage_error(cli, "unknown command '%s'", cli->operands[0]);
    write_help(stdout, subject);
    return true;
}

const command command_help = {
    .name = "help",
    .summary = "Print the help of a command, or the whole reference",
    .operands = "[COMMAND...]",
    .options =
        OPTIONS({"--format", "man|markdown", "Print the whole reference", .traits = OPTION_CHOICE}),
    .examples = EXAMPLES("help session init"),
    .run = run,
};
