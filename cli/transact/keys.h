/* From a key to the address that the Aptos CLI would send from. Nothing is ever signed. */
#ifndef MOVEGAS_CLI_TRANSACT_KEYS_H
#define MOVEGAS_CLI_TRANSACT_KEYS_H

#include "cli/cli.h"

/* For an Ed25519 key in hex, bare or as AIP-80 spells it. False if `text` is no such key. */
bool key_text_account(const char *text, bool is_private, mg_address *account);

/* For --private-key or --private-key-file, in the --encoding. */
bool key_option_account(invocation *cli, mg_address *account);

/* A word that we cannot place may be a key whose flag was left out. This returns the word, or a
 * stand-in for one that looks like a key. */
const char *quotable(const char *word);

#endif
