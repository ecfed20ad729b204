/* What to do about an error, in the words of the command line. The library names no flag. */
#include "cli/cli.h"

static const struct remedy {
    mg_cause cause;
    const char *option; /* the remedy is offered only by a command that has this option; or NULL */
    const char *text;
} remedies[] = {
    {MG_CAUSE_CANNOT_PAY, "--fund", "Try --fund OCTAS"},
    {MG_CAUSE_NO_MODULE, "--session",
     "Name a state that has it, or publish it first: `movegas session init DIR`, then `publish` "
     "and this command with --session DIR"},
    {MG_CAUSE_NODE_UNREACHABLE, "--offline", "To work from the cache, use --offline"},
    {MG_CAUSE_NODE_TIMED_OUT, NULL, "Use another node, or raise --connection-timeout-secs"},
    {MG_CAUSE_NODE_NEEDS_KEY, NULL, "Give a key with --node-api-key or NODE_API_KEY"},
    {MG_CAUSE_NODE_PRUNED, NULL, "Give the --url of an archive node"},
    {MG_CAUSE_NODE_LACKS_ROUTE, NULL, "Give the --url of a fullnode that does"},
    {MG_CAUSE_NODE_OTHER_CHAIN, NULL,
     "If the network was reset, run `movegas cache clear` and make sessions anew"},
    {MG_CAUSE_NOT_CACHED, NULL, "Run once without --offline"},
    {MG_CAUSE_NO_LATEST_VERSION, NULL, "Give --ledger-version, or run once without --offline"},
    {MG_CAUSE_DAMAGED_CACHE, NULL, "`movegas cache clear` removes it"},
    {MG_CAUSE_NO_SESSION, NULL, "Make one with `movegas session init`"},
    {MG_CAUSE_APTOS_SESSION, NULL,
     "Copy it into a session of movegas: `movegas session init NEW_DIR --session DIR`"},
    {MG_CAUSE_NODE_UNTRUSTED, NULL,
     "Install ca-certificates, or name the authority with SSL_CERT_FILE"},
    {MG_CAUSE_PORT_TAKEN, NULL,
     "Stop what listens there, or choose other ports with --port, --faucet-port and "
     "--indexer-port"},
    {MG_CAUSE_NO_TRACE, NULL, "Profile with --trace"},
    {MG_CAUSE_TOO_MANY_FRAMES, NULL, "Narrow it with --focus"},
};

void add_remedy(mg_error *error, const char *remedy) {
    error_fill(error, error->code, "%s. %s", error->message, remedy);
}

static bool has_option(const command *self, const char *name) {
    const option *row;
    for (size_t i = 0; self && (row = command_option(self, i, NULL)); i++)
        if (strcmp(row->name, name) == 0)
            return true;
    return false;
}

void add_remedy_for_cause(invocation *cli) {
    mg_cause cause = mg_error_cause(&cli->error);
    for (const struct remedy *row = remedies; row < remedies + COUNT_OF(remedies); row++)
        if (row->cause == cause && (!row->option || has_option(cli->command, row->option)))
            add_remedy(&cli->error, row->text);
}
