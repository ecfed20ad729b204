/* The Aptos CLI's profiles, from .aptos/config.yaml. Keys are used to work out an address, and are
 * neither kept nor quoted. */
#ifndef MOVEGAS_CLI_TRANSACT_CONFIG_H
#define MOVEGAS_CLI_TRANSACT_CONFIG_H

#include "cli/cli.h"

#include <movegas/transaction.h>

enum {
    MAX_CONFIG_SIZE = 1 << 20,
    MAX_CONFIG_PROFILES = 4096,
};

typedef struct aptos_profile {
    const char *name;
    const char *network;  /* "Mainnet"...; or NULL */
    const char *rest_url; /* or NULL */
    mg_address account;
    const char *no_account; /* why `account` is unknown, or NULL */
    struct aptos_profile *next;
} aptos_profile;

typedef struct aptos_config {
    const char *path; /* NULL if there is no file */
    aptos_profile *profiles;
    const aptos_profile *selected;    /* that of --profile, else "default", else NULL */
    const aptos_profile *unusable;    /* one without an address, whose name was used for one */
    bool met_unknown_name;            /* neither a known name nor an address */
    const struct address_name *names; /* the other names, listed on first use: see names.h */
} aptos_config;

/* Reads the file on the first call. Fails if it is damaged, or lacks the profile of --profile. */
const aptos_config *config_of(invocation *cli);

bool profile_account(invocation *cli, const aptos_profile *profile, mg_address *account);

/* Profiles and the names of names.h as addresses, for the library. Call config_of first. */
mg_address_names config_names(invocation *cli);
/* Returns what the library made with those names, which may be NULL. If one of them was of a
 * profile without an address, it frees the transaction and fails with that cause instead. */
mg_transaction *config_check_names(invocation *cli, mg_transaction *made);

/* An address or one of those names, which was given to the option `name`. */
bool read_account(invocation *cli, const char *name, const char *text, mg_address *account);

/* A type with such names in it, in its canonical form; NULL on failure. */
const char *read_type(invocation *cli, const char *name, const char *text);

/* The nearest folder, from `start` upwards, that has the entry `name`; or NULL. */
const char *find_upwards(invocation *cli, const char *start, const char *name);

#endif
