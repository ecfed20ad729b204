#include "cli/batch/outputs.h"
#include "cli/cli.h"
#include "cli/help/help.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_version(const char *word) {
    return strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0;
}

static bool dispatch(invocation *cli, const char *const *words, size_t count) {
    if (count == 1 && is_version(words[0])) {
        printf("movegas %s\n", mg_version());
        return true;
    }
    if (count == 0) {
        write_help(stderr, NULL);
        fputc('\n', stderr);
    }
    if (!parse_command_line(cli, words, count))
        return false;
    if (cli->wants_help) {
        write_help(stdout, cli->command);
        return true;
    }
    return check_outputs(cli) && cli->command->run(cli);
}

int main(int argc, char **argv) {
    /* A file that outgrows its limit is then an error that we report and clean up after. */
    signal(SIGXFSZ, SIG_IGN);

    invocation cli = {0};
    keep_secret(&cli, getenv("NODE_API_KEY"));
    int status = EXIT_SUCCESS;
    if (!dispatch(&cli, (const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0))
        status = print_failure(&cli);
    else if (cli.exit_status)
        status = cli.exit_status;
    else if (cli.failed)
        status = EXIT_FAILURE;

    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        print_note(&cli, "movegas: cannot write to standard output: %s", strerror(errno));
        status = EXIT_FAILURE;
    }
    arena_free(&cli.pool);
    return status;
}
