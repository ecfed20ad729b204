#include "cli/transact/transact.h"

#include "cli/package/compile.h"

static bool run(invocation *cli) {
    return transact_and_print(cli, read_call(cli));
}

const command command_run = {
    .name = "run",
    .aliases = "simulate",
    .summary = "Run an entry function",
    .details = "The transaction runs from prologue to epilogue, and its changes are dropped unless "
               "--session is given. One that aborts or runs out of gas is profiled too.",
    .one_of = "--function-id --json-file",
    .options = OPTIONS({"--function-id", "ADDRESS::MODULE::NAME", "The entry function"}),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS, &rerun_options, &compiler_options),
    .examples = EXAMPLES(
        "run --function-id 0x1::aptos_account::transfer --args address:0xb0b u64:1000 "
        "--profile-gas",
        "run --network mainnet --sender-account 0xcafe --json-file call.json --profile-gas",
        "run --session chain --function-id 0xcafe::shop::buy --args u64:3 --package-dir shop "
        "--profile-gas"),
    .run = run,
};
