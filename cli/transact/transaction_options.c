/* The options that describe a transaction. */
#include "cli/transact/transact.h"

#include "base/decimal.h"
#include "base/hex.h"
#include "cli/transact/config.h"
#include "cli/transact/keys.h"
#include "cli/words.h"

enum {
    MICROSECONDS = 1000000
};

/* In the order of mg_signature_scheme. */
#define SCHEMES "ed25519|multi-ed25519|single-key|multi-key|keyless|slh-dsa"

const option_group argument_options = {
    "Arguments",
    OPTIONS({"--type-args", "TYPE", "Type arguments, such as 0x1::aptos_coin::AptosCoin",
             .traits = OPTION_LIST},
            {"--args", "TYPE:VALUE",
             "Arguments without the signers, such as address:0xb0b, u64:5, string:hi, hex:0xff or "
             "'u8:[1,2]'",
             .traits = OPTION_LIST},
            {"--json-file", "FILE",
             "Take them from a file instead: the Aptos CLI's JSON, a payload or transaction as the "
             "REST API and the SDKs give it, or BCS in binary or hex",
             .alias = "--transaction-file", .conflicts = "--function-id --type-args --args"}),
};

const option_group transaction_options = {
    "Transaction",
    OPTIONS(
        {"--sender-account", "ACCOUNT",
         "An address or its name; by default the profile's account, or " MG_BUILTIN_SENDER,
         .alias = "--sender"},
        {"--fund", "OCTAS", "Credit whoever pays for gas first", .traits = OPTION_NUMBER},
        {"--max-gas", "N", "In gas units; by default what the payer can afford, up to 2,000,000",
         .traits = OPTION_NUMBER},
        {"--gas-unit-price", "OCTAS", "The price of a gas unit (100)", .traits = OPTION_NUMBER},
        {"--expiration-secs", "N", "How long after the chain's time it expires",
         .traits = OPTION_NUMBER, .max = UINT32_MAX},
        {"--sequence-number", "N", "By default the sender's next", .traits = OPTION_NUMBER,
         .conflicts = "--nonce"},
        {"--replay-protection-type", "seqnum|nonce", "With nonce it is an orderless transaction",
         .traits = OPTION_CHOICE},
        {"--nonce", "N", "Make it orderless, with this nonce", .traits = OPTION_NUMBER},
        {"--secondary-signers", "ACCOUNT", "Further signers, in order", .traits = OPTION_LIST,
         .alias = "--secondary-signer"},
        {"--fee-payer", "ACCOUNT", "Who pays for gas in the sender's place"},
        {"--multisig-address", "ACCOUNT", "Run the payload as this multisig account"},
        {"--signature-scheme", SCHEMES, "How the sender signs, which sets size and surcharges",
         .traits = OPTION_CHOICE},
        {"--encrypted", NULL, "Charge it as an encrypted transaction"},
        {"--limit-multipliers", "EXECUTION[,IO]",
         "Ask for limits so many times the usual, such as 2 or 2.5,4"},
        {"--stake-voter", "POOL", "Back that request as this stake pool's voter, not as an owner",
         .needs = "--limit-multipliers", .conflicts = "--stake-delegator"},
        {"--stake-delegator", "POOL", "Or with stake in this delegation pool",
         .needs = "--limit-multipliers"},
        {"--show-changes", NULL, "List the events and the write set in the result, decoded"},
        {"--dry-run", NULL, "Keep nothing in the session"},
        {"--strict", NULL, "Exit with 1 if the transaction aborts or otherwise fails"},
        {"--private-key", "KEY", "Gives the sender's address if nothing else does; never signs",
         .traits = OPTION_SECRET, .conflicts = "--private-key-file"},
        {"--private-key-file", "FILE", "The same from a file"},
        {"--encoding", "hex|bcs|base64", "Of that key (hex)", .traits = OPTION_CHOICE},
        {"--local", .traits = OPTION_IGNORED}, {"--assume-yes", .traits = OPTION_IGNORED},
        {"--assume-no", .traits = OPTION_IGNORED}),
};

mg_transaction *read_call(invocation *cli) {
    const char **types = option_list(cli, "--type-args", NULL);
    const char **arguments = option_list(cli, "--args", NULL);
    if (!types || !arguments || !config_of(cli))
        return NULL;
    mg_address_names names = config_names(cli);
    const char *json = option_text(cli, "--json-file");
    const char *function = option_text(cli, "--function-id");
    mg_transaction *call =
        json ? mg_transaction_from_files(json, NULL, &names, &cli->error)
             : mg_transaction_call(function, types, arguments, &names, &cli->error);
    return config_check_names(cli, call);
}

bool choose_sender(invocation *cli, const workspace *work, const mg_address *fallback,
                   mg_address *sender) {
    const char *named = option_text(cli, "--sender-account");
    if (named)
        return read_account(cli, "--sender-account", named, sender);
    if (!config_of(cli))
        return false;
    /* On the built-in chain, the account behind a key or a default profile has nothing. */
    bool is_builtin = work->kind == STATE_BUILTIN;
    if (!is_builtin &&
        (option_given(cli, "--private-key") || option_given(cli, "--private-key-file")))
        return key_option_account(cli, sender);
    if (cli->config->selected &&
        (!option_given(cli, "--builtin") || option_given(cli, "--profile")))
        return profile_account(cli, cli->config->selected, sender);
    if (fallback) {
        *sender = *fallback;
        return true;
    }
    if (work->kind == STATE_NODE)
        return usage_error(cli, "there is no sender: give --sender-account or --profile");
    return mg_address_parse(MG_BUILTIN_SENDER, sender, &cli->error);
}

const char *address_argument(invocation *cli, const char *name) {
    mg_address account;
    char text[MG_ADDRESS_TEXT_SIZE];
    if (!read_account(cli, name, option_text(cli, name), &account))
        return NULL;
    const char *argument =
        arena_format(&cli->pool, "address:%s", mg_address_format(&account, text));
    return argument || error_memory(&cli->error) ? argument : NULL;
}

/* Whether it was given as one of `transaction_options`. A command may have an option of its own by
 * that name: in `multisig approve`, --sequence-number is the proposal's. */
static bool is_given_here(const invocation *cli, const char *name) {
    for (const option *own = cli->command->options; own && own->name; own++)
        if (strcmp(own->name, name) == 0)
            return false;
    return option_given(cli, name);
}

static bool read_role(invocation *cli, const char *name, bool *is_set, mg_address *account) {
    const char *text = is_given_here(cli, name) ? option_text(cli, name) : NULL;
    *is_set = *is_set || text;
    return !text || read_account(cli, name, text, account);
}

static mg_signature_scheme scheme_named(const char *name) {
    const char *schemes = SCHEMES;
    mg_signature_scheme scheme = MG_SIGNATURE_ED25519;
    for (char word[WORD_SIZE]; next_word(&schemes, "|", word) && strcmp(word, name) != 0;)
        scheme++;
    return scheme;
}

static bool apply_signers(invocation *cli, mg_transaction *transaction) {
    const char **signers = option_list(cli, "--secondary-signers", NULL);
    if (!signers)
        return false;
    for (; *signers; signers++) {
        mg_signer signer = {0};
        if (!read_account(cli, "--secondary-signers", *signers, &signer.address) ||
            !mg_transaction_add_signer(transaction, signer, &cli->error))
            return false;
    }
    if (option_given(cli, "--signature-scheme"))
        transaction->sender_scheme = scheme_named(option_text(cli, "--signature-scheme"));
    transaction->is_encrypted |= option_given(cli, "--encrypted");
    return read_role(cli, "--fee-payer", &transaction->has_fee_payer,
                     &transaction->fee_payer.address) &&
           read_role(cli, "--multisig-address", &transaction->is_multisig,
                     &transaction->multisig_address);
}

static bool apply_replay_protection(invocation *cli, const workspace *work,
                                    mg_transaction *transaction) {
    const char *type = option_text(cli, "--replay-protection-type");
    bool wants_nonce = type && strcmp(type, "nonce") == 0;
    const char *contrary = wants_nonce ? "--sequence-number" : "--nonce";
    if (type && is_given_here(cli, contrary))
        return usage_error(cli, "--replay-protection-type %s cannot be used with %s", type,
                           contrary);
    /* The same on every run, yet new with each transaction that a session takes. */
    if (wants_nonce && !transaction->is_orderless)
        transaction->nonce = mg_state_describe(work->state).ledger_version + 1;
    transaction->is_orderless |= wants_nonce || option_given(cli, "--nonce");
    transaction->nonce = option_number(cli, "--nonce", transaction->nonce);
    if (is_given_here(cli, "--sequence-number")) {
        transaction->has_sequence_number = true;
        transaction->sequence_number = option_number(cli, "--sequence-number", 0);
    }
    return true;
}

/* Reads a number such as 2 or 2.5 as hundredths, and moves past it. */
static bool read_percent(const char **text, uint64_t *percent) {
    size_t size = strspn(*text, "0123456789");
    if (!decimal_read_u64((mg_bytes){(const uint8_t *)*text, size}, percent) ||
        *percent > UINT32_MAX)
        return false;
    *text += size;
    *percent *= 100;
    if (**text != '.')
        return true;
    ++*text;
    for (uint64_t worth = 10; worth > 0 && is_decimal_digit((uint8_t) * *text); worth /= 10)
        *percent += worth * (uint64_t)(*(*text)++ - '0');
    return true;
}

static bool apply_limits(invocation *cli, mg_transaction *transaction) {
    const char *text = option_text(cli, "--limit-multipliers");
    if (!text)
        return true;
    uint64_t execution = 0;
    bool ok = read_percent(&text, &execution);
    uint64_t io = execution;
    if (ok && *text == ',') {
        text++;
        ok = read_percent(&text, &io);
    }
    if (!ok || *text)
        return usage_error(cli, "--limit-multipliers takes one or two numbers with at most two "
                                "decimals, such as 2 or 2.5,4");
    bool is_voter = false;
    bool is_delegator = false;
    mg_address pool = {0};
    if (!read_role(cli, "--stake-voter", &is_voter, &pool) ||
        !read_role(cli, "--stake-delegator", &is_delegator, &pool))
        return false;
    mg_stake_role role = is_voter ? MG_STAKE_VOTER : MG_STAKE_OWNER;
    return mg_transaction_request_limits(
        transaction, execution, io, is_delegator ? MG_STAKE_DELEGATOR : role, &pool, &cli->error);
}

static bool apply_expiration(invocation *cli, const workspace *work, mg_transaction *transaction) {
    mg_chain_info chain;
    if (!option_given(cli, "--expiration-secs"))
        return true;
    if (!mg_chain_describe(work->chain, &chain, &cli->error))
        return false;
    transaction->expiration =
        chain.time_microseconds / MICROSECONDS + option_number(cli, "--expiration-secs", 0);
    return true;
}

bool apply_transaction_options(invocation *cli, const workspace *work,
                               mg_transaction *transaction) {
    if (option_number(cli, "--max-gas", 1) == 0 || option_number(cli, "--expiration-secs", 1) == 0)
        return usage_error(cli, "--max-gas and --expiration-secs must be at least 1");
    transaction->max_gas = option_number(cli, "--max-gas", transaction->max_gas);
    transaction->has_gas_unit_price |= option_given(cli, "--gas-unit-price");
    transaction->gas_unit_price =
        option_number(cli, "--gas-unit-price", transaction->gas_unit_price);
    bool has_sender = !address_equal(&transaction->sender, &(mg_address){{0}}) &&
                      !option_given(cli, "--sender-account");
    return (has_sender || choose_sender(cli, work, NULL, &transaction->sender)) &&
           apply_signers(cli, transaction) && apply_replay_protection(cli, work, transaction) &&
           apply_expiration(cli, work, transaction) && apply_limits(cli, transaction);
}

bool add_assumption(invocation *cli, mg_transaction *transaction, const char *text) {
    size_t count = transaction->assumption_count;
    const char **all = arena_new(&cli->pool, const char *, count + 1);
    if (!all || !text)
        return error_memory(&cli->error);
    for (size_t i = 0; i < count; i++)
        all[i] = transaction->assumptions[i];
    all[transaction->assumption_count++] = text;
    transaction->assumptions = all;
    return true;
}
