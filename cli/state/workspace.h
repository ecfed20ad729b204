/* The state and the chain that a command's options ask for. */
#ifndef MOVEGAS_CLI_STATE_WORKSPACE_H
#define MOVEGAS_CLI_STATE_WORKSPACE_H

#include "cli/cli.h"

#include <movegas/chain.h>
#include <movegas/replay.h>
#include <movegas/state.h>

extern const option_group state_options;   /* --genesis, --session, --url, --profile... */
extern const option_group node_options;    /* --node-api-key, --offline... */
extern const option_group what_if_options; /* --gas-schedule, --enable-feature, --seed... */
extern const option_group
    address_name_options; /* for a command that compiles and reports nothing */

/* For the commands on a session. */
#define SESSION_OPTION                                                                             \
    { "--session", "DIR", "The local chain", .traits = OPTION_REQUIRED }
#define ACCOUNT_OPTION                                                                             \
    { "--account", "ACCOUNT", "An address, or a name for one", .traits = OPTION_REQUIRED }

typedef enum state_kind {
    STATE_BUILTIN,
    STATE_GENESIS,
    STATE_SESSION, /* with --dry-run or --ledger-version, a fork of it in memory */
    STATE_NODE,
} state_kind;

/* Start from `{0}`, and close it whether or not it opened. */
typedef struct workspace {
    state_kind kind;
    mg_state *state;
    mg_chain *chain;
    bool is_locked;
    int lock;
} workspace;

/* What `node_options` and --ledger-version say, for the node at `url` (which may be NULL). */
mg_node_options node_options_for(invocation *cli, const char *url);
/* The fullnode of --url, --network or the profile. Sets `*url` to NULL where nothing names one. */
bool choose_node(invocation *cli, const char **url);
/* The history of --session, or of that fullnode. Sets `*ledger` to NULL where there is neither. */
bool open_ledger(invocation *cli, mg_ledger **ledger);
/* What `what_if_options` say. */
bool chain_options_of(invocation *cli, mg_chain_options *options);

/* The state that `state_options` name; with none of them, that of the Aptos profile, or else the
 * built-in chain. Other commands on the same session wait until this one is closed. */
bool workspace_open_state(invocation *cli, workspace *work);
/* That state, and a chain over it. */
bool workspace_open(invocation *cli, workspace *work);
/* For a command that only reads a session, and so need not keep others waiting. */
void workspace_let_others_in(workspace *work);
void workspace_close(workspace *work);

#endif
