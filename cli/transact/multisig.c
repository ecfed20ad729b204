/* The commands of `aptos multisig`: making such an account, and proposing, voting on and executing
 * its transactions. */
#include "cli/transact/transact.h"

#include "base/digest.h"
#include "base/hex.h"
#include "base/json.h"
#include "cli/package/compile.h"
#include "cli/transact/config.h"

#include <movegas/inspect.h>

#define MULTISIG_OPTION                                                                            \
    { "--multisig-address", "ACCOUNT", "The multisig account", .traits = OPTION_REQUIRED }
#define PROPOSAL_OPTION                                                                            \
    {                                                                                              \
        "--sequence-number", "N", "Of the proposal; the first is 1",                               \
            .traits = OPTION_REQUIRED | OPTION_NUMBER                                              \
    }
#define FUNCTION_OPTION                                                                            \
    { "--function-id", "ADDRESS::MODULE::NAME", "The entry function that is proposed" }

/* A call of 0x1::multisig_account, whose first argument is the account of --multisig-address. */
static mg_transaction *call_on_account(invocation *cli, const char *function, const char *second) {
    const char *account = address_argument(cli, "--multisig-address");
    return account
               ? mg_transaction_call(function, NULL, MG_LIST(account, second), NULL, &cli->error)
               : NULL;
}

static mg_transaction *call_on_proposal(invocation *cli, const char *function) {
    const char *number = arena_format(&cli->pool, "u64:%s", option_text(cli, "--sequence-number"));
    return number || error_memory(&cli->error) ? call_on_account(cli, function, number) : NULL;
}

/* The list of values that a view function returns. Frees the call; fails if it is NULL. */
static json_t *view(invocation *cli, const workspace *work, mg_transaction *call) {
    mg_result *result = call ? mg_chain_view(work->chain, call, &cli->error) : NULL;
    json_t *values = NULL;
    if (result && !result->success)
        error_fill(&cli->error, MG_ERROR_ARGUMENT, "%s", result->vm_status);
    else if (result)
        values = json_parse(text_bytes(result->return_json), &cli->error);
    mg_result_free(result);
    mg_transaction_free(call);
    return values;
}

/* --- create --- */

static mg_transaction *read_creation(invocation *cli) {
    const char **owners = option_list(cli, "--additional-owners", NULL);
    buffer list = {0};
    buffer_text(&list, "address:[");
    bool ok = owners != NULL;
    for (size_t i = 0; ok && owners[i]; i++) {
        mg_address owner;
        char text[MG_ADDRESS_TEXT_SIZE];
        ok = read_account(cli, "--additional-owners", owners[i], &owner);
        if (ok)
            buffer_format(&list, "%s\"%s\"", i ? "," : "", mg_address_format(&owner, text));
    }
    buffer_byte(&list, ']');
    const char *others = buffer_string(&list);
    const char *count =
        arena_format(&cli->pool, "u64:%s", option_text(cli, "--num-signatures-required"));
    mg_transaction *call = NULL;
    if (ok && ((count && !list.failed) || error_memory(&cli->error)))
        call =
            mg_transaction_call("0x1::multisig_account::create_with_owners", NULL,
                                MG_LIST(others, count, "string:[]", "hex:[]"), NULL, &cli->error);
    buffer_free(&list);
    return call;
}

static bool find_next_account(invocation *cli, const workspace *work, const mg_address *creator,
                              mg_address *account) {
    mg_transaction *call = mg_transaction_call(
        "0x1::multisig_account::get_next_multisig_account_address", NULL, NULL, NULL, &cli->error);
    mg_result *result = NULL;
    if (call && mg_transaction_add_bcs_argument(call, (mg_bytes){creator->bytes, MG_ADDRESS_SIZE},
                                                &cli->error))
        result = mg_chain_view(work->chain, call, &cli->error);
    bool found = result && result->return_value_count == 1 &&
                 result->return_values[0].size == MG_ADDRESS_SIZE;
    if (found)
        memcpy(account->bytes, result->return_values[0].data, MG_ADDRESS_SIZE);
    else if (result)
        error_fill(&cli->error, MG_ERROR_ARGUMENT, "the new account's address is unknown: %s",
                   result->vm_status);
    mg_result_free(result);
    mg_transaction_free(call);
    return found;
}

static bool create(invocation *cli) {
    workspace work = {0};
    mg_address account;
    json_t *result = NULL;
    mg_transaction *call = read_creation(cli);
    if (call && workspace_open(cli, &work) && apply_transaction_options(cli, &work, call) &&
        find_next_account(cli, &work, &call->sender, &account))
        result = transact(cli, &work, call, 0);
    workspace_close(&work);
    mg_transaction_free(call);
    if (!result)
        return false;
    char digits[MG_ADDRESS_TEXT_SIZE];
    if (json_is_true(json_object_get(result, "success")))
        result =
            json_with(result, "multisig_address",
                      json_string(hex_format((mg_bytes){account.bytes, MG_ADDRESS_SIZE}, digits)));
    return print_result(cli, result);
}

const command command_multisig_create = {
    .name = "multisig create",
    .summary = "Make a multisig account",
    .details = "The sender is an owner too. The result has the new multisig_address.",
    .options =
        OPTIONS({"--additional-owners", "ACCOUNT", "The other owners", .traits = OPTION_LIST},
                {"--num-signatures-required", "N", "How many owners must approve",
                 .traits = OPTION_REQUIRED | OPTION_NUMBER}),
    .groups = GROUPS(TRANSACTION_GROUPS),
    .examples = EXAMPLES("multisig create --additional-owners 0xb0b --num-signatures-required 2"),
    .run = create,
};

/* --- create-transaction and verify-proposal --- */

/* Appends the call that the options describe, as a multisig account stores it. */
static bool write_proposal(invocation *cli, const workspace *work, buffer *out) {
    mg_transaction *call = read_call(cli);
    mg_inspector *inspector = call ? mg_chain_inspector(work->chain, &cli->error) : NULL;
    size_t size = 0;
    uint8_t *payload = inspector && mg_inspect_bind(inspector, call, &cli->error)
                           ? mg_transaction_multisig_payload(call, &size, &cli->error)
                           : NULL;
    buffer_add(out, payload, size);
    bool ok = payload && buffer_check(out, &cli->error);
    mg_free(payload);
    mg_inspector_close(inspector);
    mg_transaction_free(call);
    return ok;
}

static mg_transaction *read_proposal(invocation *cli, const workspace *work) {
    bool is_hash = option_given(cli, "--store-hash-only");
    buffer payload = {0};
    buffer argument = {0};
    mg_transaction *call = NULL;
    if (write_proposal(cli, work, &payload)) {
        uint8_t hash[DIGEST_SIZE];
        digest_sha3_256(buffer_bytes(&payload), hash);
        buffer_text(&argument, "hex:");
        hex_write(&argument, is_hash ? (mg_bytes){hash, sizeof hash} : buffer_bytes(&payload));
        const char *text = buffer_string(&argument);
        if (buffer_check(&argument, &cli->error))
            call = call_on_account(cli,
                                   is_hash ? "0x1::multisig_account::create_transaction_with_hash"
                                           : "0x1::multisig_account::create_transaction",
                                   text);
    }
    buffer_free(&payload);
    buffer_free(&argument);
    return call;
}

static bool create_transaction(invocation *cli) {
    workspace work = {0};
    mg_transaction *call = workspace_open(cli, &work) ? read_proposal(cli, &work) : NULL;
    json_t *result =
        call && apply_transaction_options(cli, &work, call) ? transact(cli, &work, call, 0) : NULL;
    workspace_close(&work);
    mg_transaction_free(call);
    return result && print_result(cli, result);
}

const command command_multisig_create_transaction = {
    .name = "multisig create-transaction",
    .summary = "Propose a transaction to a multisig account",
    .details = "The proposal counts as the sender's approval.",
    .one_of = "--function-id --json-file",
    .options = OPTIONS(MULTISIG_OPTION, FUNCTION_OPTION,
                       {"--store-hash-only", NULL, "Store the payload's hash, not the payload"}),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS),
    .examples = EXAMPLES("multisig create-transaction --session chain --multisig-address 0xcafe "
                         "--json-file call.json"),
    .run = create_transaction,
};

/* The proposal has one of the two options "payload" and "payload_hash". */
static bool is_proposed(const json_t *proposal, const char *member, mg_bytes expected) {
    const json_t *stored =
        json_array_get(json_object_get(json_object_get(proposal, member), "vec"), 0);
    json_t *wanted = json_hex(expected);
    bool same = json_equal(stored, wanted);
    json_decref(wanted);
    return same;
}

static bool verify_proposal(invocation *cli) {
    workspace work = {0};
    buffer payload = {0};
    json_t *values = NULL;
    if (workspace_open(cli, &work) && write_proposal(cli, &work, &payload))
        values = view(cli, &work, call_on_proposal(cli, "0x1::multisig_account::get_transaction"));
    workspace_close(&work);
    uint8_t hash[DIGEST_SIZE];
    digest_sha3_256(buffer_bytes(&payload), hash);
    json_t *proposal = json_array_get(values, 0);
    bool ok = values && (is_proposed(proposal, "payload", buffer_bytes(&payload)) ||
                         is_proposed(proposal, "payload_hash", (mg_bytes){hash, sizeof hash}) ||
                         error_set(&cli->error, MG_ERROR_ARGUMENT,
                                   "Transaction mismatch: the proposal is of another payload"));
    buffer_free(&payload);
    if (ok) {
        json_t *result = json_with(json_object(), "Status", json_string("Transaction match"));
        ok = print_result(cli, json_with(result, "Multisig transaction", json_incref(proposal)));
    }
    json_decref(values);
    return ok;
}

const command command_multisig_verify_proposal = {
    .name = "multisig verify-proposal",
    .summary = "Check that a proposal is of a given call",
    .details = "It runs no transaction. A proposal of another payload is an error.",
    .one_of = "--function-id --json-file",
    .options = OPTIONS(MULTISIG_OPTION, PROPOSAL_OPTION, FUNCTION_OPTION),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS),
    .examples = EXAMPLES("multisig verify-proposal --session chain --multisig-address 0xcafe "
                         "--sequence-number 1 --json-file call.json"),
    .run = verify_proposal,
};

/* --- Voting --- */

static bool approve(invocation *cli) {
    return transact_and_print(cli,
                              call_on_proposal(cli, "0x1::multisig_account::approve_transaction"));
}

const command command_multisig_approve = {
    .name = "multisig approve",
    .summary = "Approve a multisig account's proposal",
    .details = "The sender must be an owner.",
    .options = OPTIONS(MULTISIG_OPTION, PROPOSAL_OPTION),
    .groups = GROUPS(TRANSACTION_GROUPS),
    .examples = EXAMPLES("multisig approve --session chain --sender-account 0xb0b "
                         "--multisig-address 0xcafe --sequence-number 1"),
    .run = approve,
};

static bool reject(invocation *cli) {
    return transact_and_print(cli,
                              call_on_proposal(cli, "0x1::multisig_account::reject_transaction"));
}

const command command_multisig_reject = {
    .name = "multisig reject",
    .summary = "Reject a multisig account's proposal",
    .details = "The sender must be an owner.",
    .options = OPTIONS(MULTISIG_OPTION, PROPOSAL_OPTION),
    .groups = GROUPS(TRANSACTION_GROUPS),
    .examples =
        EXAMPLES("multisig reject --session chain --multisig-address 0xcafe --sequence-number 1"),
    .run = reject,
};

/* --- Executing --- */

/* Frees the transaction; fails if it is NULL. */
static bool run_as_account(invocation *cli, mg_transaction *transaction) {
    if (!transaction)
        return false;
    transaction->is_multisig = true;
    if (read_account(cli, "--multisig-address", option_text(cli, "--multisig-address"),
                     &transaction->multisig_address))
        return transact_and_print(cli, transaction);
    mg_transaction_free(transaction);
    return false;
}

static bool execute(invocation *cli) {
    return run_as_account(cli, mg_transaction_stored(&cli->error));
}

const command command_multisig_execute = {
    .name = "multisig execute",
    .summary = "Execute a multisig account's next proposal",
    .details = "Its payload must be stored on chain. If that payload fails, the transaction still "
               "succeeds, and the result's detail says so.",
    .options = OPTIONS(MULTISIG_OPTION),
    .groups = GROUPS(TRANSACTION_GROUPS, &rerun_options, &compiler_options),
    .examples =
        EXAMPLES("multisig execute --session chain --multisig-address 0xcafe --profile-gas"),
    .run = execute,
};

static bool execute_with_payload(invocation *cli) {
    return run_as_account(cli, read_call(cli));
}

const command command_multisig_execute_with_payload = {
    .name = "multisig execute-with-payload",
    .summary = "The same for a proposal that is stored as a hash",
    .details = "The call must be the one that was proposed.",
    .one_of = "--function-id --json-file",
    .options = OPTIONS(MULTISIG_OPTION, FUNCTION_OPTION),
    .groups = GROUPS(&argument_options, TRANSACTION_GROUPS, &rerun_options, &compiler_options),
    .examples = EXAMPLES("multisig execute-with-payload --session chain --multisig-address 0xcafe "
                         "--json-file call.json"),
    .run = execute_with_payload,
};

static bool execute_reject(invocation *cli) {
    return transact_and_print(
        cli, call_on_account(cli, "0x1::multisig_account::execute_rejected_transaction", NULL));
}

const command command_multisig_execute_reject = {
    .name = "multisig execute-reject",
    .summary = "Remove a multisig account's next proposal",
    .details = "Enough owners must have rejected it.",
    .options = OPTIONS(MULTISIG_OPTION),
    .groups = GROUPS(TRANSACTION_GROUPS),
    .examples = EXAMPLES("multisig execute-reject --session chain --multisig-address 0xcafe"),
    .run = execute_reject,
};
