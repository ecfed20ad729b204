/* The commands that make a local chain, and change it by other means than a transaction. */
#include "cli/state/workspace.h"

#include "cli/transact/config.h"

enum {
    MICROSECONDS = 1000000
};

static bool print_chain(invocation *cli, const char *folder, const workspace *work) {
    mg_chain_info chain;
    if (!mg_chain_describe(work->chain, &chain, &cli->error))
        return false;
    mg_state_info state = mg_state_describe(work->state);
    json_t *out = json_with(json_object(), "session", json_text(folder));
    out = json_with(out, "chain_id", json_amount(chain.chain_id));
    out = json_with(out, "gas_version", json_amount(chain.gas_version));
    out = json_with(out, "version", json_amount(state.ledger_version));
    out = json_with(out, "timestamp_us", json_amount(chain.time_microseconds));
    return print_result(cli, out);
}

/* The folder of the Aptos CLI's `sim` can be copied, though no command runs in it. */
static bool open_origin(invocation *cli, workspace *work) {
    if (workspace_open(cli, work))
        return true;
    if (mg_error_cause(&cli->error) != MG_CAUSE_APTOS_SESSION)
        return false;
    if (option_given(cli, "--ledger-version"))
        return usage_error(cli, "a session of the Aptos CLI has no history for --ledger-version");
    mg_node_options node = node_options_for(cli, NULL);
    work->state = mg_state_open_aptos_session(option_text(cli, "--session"), &node, &cli->error);
    work->chain = work->state ? mg_chain_open(work->state, NULL, &cli->error) : NULL;
    return work->chain != NULL;
}

/* The copy starts its own count of versions. */
static bool print_copy(invocation *cli, const char *folder, const workspace *origin) {
    mg_node_options node = node_options_for(cli, NULL);
    workspace copy = {.state = mg_state_open_session(folder, &node, &cli->error),
                      .chain = origin->chain};
    bool ok = copy.state && print_chain(cli, folder, &copy);
    mg_state_close(copy.state);
    return ok;
}

static bool init(invocation *cli) {
    const char *folder = option_text(cli, "--path");
    if ((folder != NULL) == (cli->operand_count > 0))
        return usage_error(cli, "session init needs one folder, as DIR or as --path");
    folder = folder ? folder : cli->operands[0];
    workspace work = {0};
    mg_chain_info usable;
    bool ok = open_origin(cli, &work) && mg_chain_describe(work.chain, &usable, &cli->error) &&
              mg_session_create(folder, work.state, &cli->error) && print_copy(cli, folder, &work);
    workspace_close(&work);
    return ok;
}

static bool print_balance(invocation *cli, const mg_address *account, uint64_t octas) {
    char text[MG_ADDRESS_TEXT_SIZE];
    json_t *out =
        json_with(json_object(), "account", json_string(mg_address_format(account, text)));
    return print_result(cli, json_with(out, "balance", json_amount(octas)));
}

static bool fund(invocation *cli) {
    workspace work = {0};
    mg_address account;
    uint64_t balance;
    bool ok = read_account(cli, "--account", option_text(cli, "--account"), &account) &&
              workspace_open(cli, &work) &&
              mg_chain_fund(work.chain, &account, option_number(cli, "--amount", 0), &cli->error) &&
              mg_chain_balance(work.chain, &account, &balance, &cli->error) &&
              print_balance(cli, &account, balance);
    workspace_close(&work);
    return ok;
}

static bool advance_time(invocation *cli) {
    workspace work = {0};
    uint64_t step =
        option_number(cli, "--microseconds", option_number(cli, "--seconds", 0) * MICROSECONDS);
    bool ok = workspace_open(cli, &work) && mg_chain_advance_time(work.chain, step, &cli->error) &&
              print_chain(cli, option_text(cli, "--session"), &work);
    workspace_close(&work);
    return ok;
}

const command command_session_init = {
    .name = "session init",
    .aliases = "sim init",
    .summary = "Make a local chain that keeps the changes of its transactions",
    .details = "It starts as the state that the options name. A fullnode's state is not copied: "
               "the session pins one version, and keeps its own changes on top. --session copies "
               "another session, or the folder of `aptos move sim`.",
    .operands = "[DIR]",
    .options = OPTIONS({"--path", "DIR", "The folder, as the Aptos CLI takes it"}),
    .groups = GROUPS(&state_options, &node_options),
    .examples = EXAMPLES("session init chain", "session init fork --network mainnet"),
    .run = init,
};

const command command_session_fund = {
    .name = "session fund",
    .aliases = "sim fund",
    .summary = "Mint APT into an account of a local chain",
    .options = OPTIONS(SESSION_OPTION, ACCOUNT_OPTION,
                       {"--amount", "OCTAS", "How much; 1 APT is 100000000",
                        .traits = OPTION_REQUIRED | OPTION_NUMBER}),
    .groups = GROUPS(&address_name_options, &node_options),
    .examples = EXAMPLES("session fund --session chain --account 0xcafe --amount 10000000000"),
    .run = fund,
};

const command command_session_advance_time = {
    .name = "session advance-time",
    .summary = "Move the clock of a local chain, which moves at no other time",
    .one_of = "--seconds --microseconds",
    .options = OPTIONS(SESSION_OPTION,
                       {"--seconds", "N", "How far", .traits = OPTION_NUMBER,
                        .conflicts = "--microseconds", .max = UINT64_MAX / MICROSECONDS},
                       {"--microseconds", "N", "The same, more finely", .traits = OPTION_NUMBER}),
    .groups = GROUPS(&node_options),
    .examples = EXAMPLES("session advance-time --session chain --seconds 86400"),
    .run = advance_time,
};
