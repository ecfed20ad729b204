#include "cli/state/workspace.h"

#include "base/decimal.h"
#include "cli/progress.h"
#include "cli/transact/config.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_FEATURE = 4095,
    MAX_TIMEOUT_SECONDS = 86400,
    DEFAULT_WAIT_SECONDS = 600, /* twice the period of the public nodes' quota */
    WAIT_NOTE_SECONDS = 15,
};

const option_group state_options = {
    "State",
    OPTIONS({"--builtin", NULL,
             "Use the built-in chain, as is done with no state flag and no Aptos profile",
             .conflicts = "--genesis --session --url --network --ledger-version"},
            {"--genesis", "FILE", "Start from a network's genesis.blob",
             .conflicts = "--session --url --network --ledger-version"},
            {"--session", "DIR", "Use the local chain in this folder, and keep the changes there",
             .conflicts = "--url --network"},
            {"--url", "URL", "Read the state from this fullnode", .conflicts = "--network"},
            {"--network", "NAME",
             "The same for mainnet, testnet, devnet, local, movement, movement-testnet or a URL"},
            {"--ledger-version", "N",
             "The version to read from the fullnode or the session, which is then not changed; by "
             "default the latest",
             .traits = OPTION_NUMBER, .alias = "--network-version"},
            {"--profile", "NAME",
             "Take the sender and the fullnode from this profile of .aptos/config.yaml; by default "
             "from the one named default"}),
};

const option_group node_options = {
    "Fullnode",
    OPTIONS({"--node-api-key", "KEY", "The fullnode's API key; or set NODE_API_KEY",
             .traits = OPTION_SECRET, .alias = "--api-key"},
            {"--connection-timeout-secs", "N", "How long one request may take (30)",
             .traits = OPTION_NUMBER, .alias = "--connection-timeout-s",
             .max = MAX_TIMEOUT_SECONDS},
            {"--max-wait-secs", "N",
             "How long to wait on a fullnode that limits the rate of requests (600)",
             .traits = OPTION_NUMBER, .max = MAX_TIMEOUT_SECONDS},
            {"--offline", NULL, "Make no request, and name what the cache lacks",
             .conflicts = "--no-cache"},
            {"--no-cache", NULL, "Neither read nor write the cache of the fullnode's replies"}),
};

const option_group what_if_options = {
    "What if",
    OPTIONS({"--gas-schedule", "FILE", "Take the prices from a release's schedule file"},
            {"--enable-feature", "N", "Turn these feature flags on",
             .traits = OPTION_LIST | OPTION_NUMBER, .max = MAX_FEATURE},
            {"--disable-feature", "N", "Turn these feature flags off",
             .traits = OPTION_LIST | OPTION_NUMBER, .max = MAX_FEATURE},
            {"--seed", "N", "Decides what 0x1::randomness gives (0)", .traits = OPTION_NUMBER}),
};

const option_group address_name_options = {
    "Names for addresses",
    OPTIONS({"--label", "NAME=ADDRESS", "Let this name stand for the address",
             .traits = OPTION_REPEATS},
            {"--named-addresses", "NAME=ADDRESS,...", "The same, as the compiler takes them",
             .traits = OPTION_REPEATS},
            {"--package-dir", "DIR", "Take the named addresses of this built package",
             .traits = OPTION_REPEATS}),
};

mg_node_options node_options_for(invocation *cli, const char *url) {
    const char *key = option_text(cli, "--node-api-key");
    key = key ? key : getenv("NODE_API_KEY");
    return (mg_node_options){
        .url = url,
        .api_key = key && *key ? key : NULL,
        .has_ledger_version = option_given(cli, "--ledger-version"),
        .ledger_version = option_number(cli, "--ledger-version", 0),
        .offline = option_given(cli, "--offline"),
        .no_cache = option_given(cli, "--no-cache"),
        .timeout_ms = (uint32_t)option_number(cli, "--connection-timeout-secs", 0) * 1000,
    };
}

static bool read_features(invocation *cli, const char *name, const uint32_t **flags,
                          size_t *count) {
    const char **values = option_list(cli, name, count);
    uint32_t *numbers = values ? arena_new(&cli->pool, uint32_t, *count) : NULL;
    if (!numbers)
        return error_memory(&cli->error);
    for (size_t i = 0; i < *count; i++) {
        uint64_t number = 0;
        decimal_read_u64(text_bytes(values[i]), &number);
        numbers[i] = (uint32_t)number;
    }
    *flags = numbers;
    return true;
}

bool chain_options_of(invocation *cli, mg_chain_options *options) {
    *options = (mg_chain_options){
        .gas_schedule_path = option_text(cli, "--gas-schedule"),
        .seed = option_number(cli, "--seed", 0),
    };
    return read_features(cli, "--enable-feature", &options->enable_features,
                         &options->enable_feature_count) &&
           read_features(cli, "--disable-feature", &options->disable_features,
                         &options->disable_feature_count);
}

bool choose_node(invocation *cli, const char **url) {
    *url = option_text(cli, option_given(cli, "--url") ? "--url" : "--network");
    if (*url || option_given(cli, "--builtin"))
        return true;
    if (!config_of(cli))
        return false;
    const aptos_profile *profile = cli->config->selected;
    if (profile && profile->rest_url)
        *url = profile->rest_url;
    else if (profile && profile->network && !(*url = mg_network_url(profile->network)))
        return error_set(&cli->error, MG_ERROR_FORMAT,
                         "%s: the profile '%s' has no rest_url; give --url, or --builtin",
                         cli->config->path, profile->name);
    if (*url)
        print_note(cli, "Reading the state from the fullnode of the profile '%s' in %s",
                   profile->name, cli->config->path);
    else if (option_given(cli, "--ledger-version"))
        return usage_error(cli, "--ledger-version needs --url, --network, --session or a profile");
    return true;
}

typedef struct wait_notes {
    invocation *cli;
    time_t last;
} wait_notes;

static bool note_wait(void *user, const char *reason, uint32_t seconds) {
    wait_notes *notes = user;
    time_t now = time(NULL);
    if (now - notes->last >= WAIT_NOTE_SECONDS) {
        notes->last = now;
        if (isatty(STDERR_FILENO))
            fputs("\r\033[K", stderr); /* a progress bar may be on this line */
        print_note(notes->cli, "Waiting (%u s so far): %s", (unsigned)seconds, reason);
    }
    return !is_interrupted();
}

/* That of the session if there is one, and else of the fullnode at `url`. */
static mg_ledger *ledger_at(invocation *cli, const char *session, const char *url) {
    wait_notes *notes = arena_new(&cli->pool, wait_notes, 1);
    if (!notes) {
        (void)error_memory(&cli->error);
        return NULL;
    }
    notes->cli = cli;
    mg_node_options node = node_options_for(cli, url);
    mg_ledger_options options = MG_LEDGER_OPTIONS_INIT;
    options.session = session;
    options.node = &node;
    options.max_wait_seconds =
        (uint32_t)option_number(cli, "--max-wait-secs", DEFAULT_WAIT_SECONDS);
    options.on_wait = note_wait;
    options.user = notes;
    return mg_ledger_open(&options, &cli->error);
}

bool open_ledger(invocation *cli, mg_ledger **ledger) {
    const char *session = option_text(cli, "--session");
    const char *url = NULL;
    *ledger = NULL;
    if (!session && !option_given(cli, "--genesis") && !choose_node(cli, &url))
        return false;
    return (!session && !url) || (*ledger = ledger_at(cli, session, url)) != NULL;
}

/* The library refuses a commit if another process committed first. Locking the folder makes
 * commands take turns instead. Where it cannot be locked, that refusal still protects the session.
 */
static void wait_for_session(workspace *work, const char *folder) {
    work->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    work->is_locked = work->lock >= 0;
    if (work->is_locked)
        flock(work->lock, LOCK_EX);
}

static mg_state *open_head(invocation *cli, const char *session, const char *url) {
    mg_ledger *ledger = ledger_at(cli, session, url);
    mg_state *state = ledger ? mg_ledger_head(ledger, &cli->error) : NULL;
    mg_ledger_close(ledger);
    return state;
}

/* The session at --ledger-version or its latest, with changes kept in memory only. */
static mg_state *open_session_fork(invocation *cli, const char *session) {
    mg_ledger *ledger = ledger_at(cli, session, NULL);
    uint64_t latest;
    if (!ledger || !mg_ledger_latest(ledger, &latest, &cli->error)) {
        mg_ledger_close(ledger);
        return NULL;
    }
    mg_state *base =
        mg_ledger_state(ledger, option_number(cli, "--ledger-version", latest), &cli->error);
    mg_state *state = base ? mg_state_fork(base, &cli->error) : NULL;
    mg_state_close(base);
    mg_ledger_close(ledger);
    return state;
}

bool workspace_open_state(invocation *cli, workspace *work) {
    const char *genesis = option_text(cli, "--genesis");
    const char *session = option_text(cli, "--session");
    const char *url;
    if (genesis) {
        work->kind = STATE_GENESIS;
        work->state = mg_state_open_genesis(genesis, &cli->error);
    } else if (session &&
               (option_given(cli, "--ledger-version") || option_given(cli, "--dry-run"))) {
        work->kind = STATE_SESSION;
        work->state = open_session_fork(cli, session);
    } else if (session) {
        work->kind = STATE_SESSION;
        wait_for_session(work, session);
        work->state = open_head(cli, session, NULL);
    } else if (choose_node(cli, &url)) {
        work->kind = url ? STATE_NODE : STATE_BUILTIN;
        work->state = url ? open_head(cli, NULL, url) : mg_state_open_builtin(&cli->error);
    }
    return work->state != NULL;
}

bool workspace_open(invocation *cli, workspace *work) {
    mg_chain_options options;
    if (!chain_options_of(cli, &options) || !workspace_open_state(cli, work))
        return false;
    work->chain = mg_chain_open(work->state, &options, &cli->error);
    return work->chain != NULL;
}

void workspace_let_others_in(workspace *work) {
    if (work->is_locked)
        close(work->lock);
    work->is_locked = false;
}

void workspace_close(workspace *work) {
    if (work->chain)
        mg_chain_close(work->chain);
    mg_state_close(work->state);
    workspace_let_others_in(work);
    *work = (workspace){0};
}
