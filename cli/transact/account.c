#include "cli/transact/transact.h"

static bool run(invocation *cli) {
    const char *amount = arena_format(&cli->pool, "u64:%s", option_text(cli, "--amount"));
    const char *recipient = address_argument(cli, "--account");
    if (!recipient)
        return false;
    if (!amount)
        return error_memory(&cli->error);
    return transact_and_print(cli,
                              mg_transaction_call("0x1::aptos_account::transfer", NULL,
                                                  MG_LIST(recipient, amount), NULL, &cli->error));
}

const command command_account_transfer = {
    .name = "account transfer",
    .summary = "Transfer APT to an account",
    .details = "It calls 0x1::aptos_account::transfer, as the Aptos CLI does.",
    .options =
        OPTIONS({"--account", "ACCOUNT", "Who receives it", .traits = OPTION_REQUIRED},
                {"--amount", "OCTAS", "How much", .traits = OPTION_REQUIRED | OPTION_NUMBER}),
    .groups = GROUPS(TRANSACTION_GROUPS),
    .examples = EXAMPLES("account transfer --account 0xb0b --amount 1000 --profile-gas"),
    .run = run,
};
