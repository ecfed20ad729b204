#include "cli/transact/config.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/yaml_walk.h"
#include "cli/transact/keys.h"
#include "cli/transact/names.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* Where a profile's account came from. A better source replaces a worse one. */
typedef enum account_source {
    FROM_NOTHING,
    FROM_PUBLIC_KEY,
    FROM_PRIVATE_KEY,
    FROM_ACCOUNT,
} account_source;

typedef struct config_reader {
    invocation *cli;
    aptos_config *config;
    aptos_profile **end;
    aptos_profile *profile;
    account_source source;
    size_t count;
} config_reader;

const char *find_upwards(invocation *cli, const char *start, const char *name) {
    char folder[PATH_MAX];
    if (!realpath(start, folder))
        return NULL;
    for (;;) {
        const char *path = arena_format(&cli->pool, "%s/%s", folder, name);
        if (path && access(path, F_OK) == 0)
            return arena_string(&cli->pool, folder[0] ? folder : "/");
        char *slash = strrchr(folder, '/');
        if (!slash)
            return NULL;
        *slash = '\0';
    }
}

static const aptos_profile *find_profile(const aptos_config *config, const char *name) {
    const aptos_profile *profile = config ? config->profiles : NULL;
    while (profile && strcmp(profile->name, name) != 0)
        profile = profile->next;
    return profile;
}

static bool start_profile(config_reader *in, const char *name, mg_error *error) {
    if (++in->count > MAX_CONFIG_PROFILES)
        return error_set(error, MG_ERROR_LIMIT, "more than %d profiles", MAX_CONFIG_PROFILES);
    if (find_profile(in->config, name))
        return error_set(error, MG_ERROR_FORMAT, "the profile '%s' is there twice", name);
    in->profile = arena_new(&in->cli->pool, aptos_profile, 1);
    if (!in->profile || !(in->profile->name = arena_string(&in->cli->pool, name)))
        return error_memory(error);
    in->profile->no_account = "it has neither an account nor a key";
    in->source = FROM_NOTHING;
    *in->end = in->profile;
    in->end = &in->profile->next;
    return true;
}

static void take_account(config_reader *in, account_source source, const char *text) {
    if (source < in->source)
        return;
    in->source = source;
    aptos_profile *profile = in->profile;
    if (source == FROM_ACCOUNT)
        profile->no_account = mg_address_parse(text, &profile->account, NULL)
                                  ? NULL
                                  : "its account is not an address of up to 64 hex digits";
    else if (key_text_account(text, source == FROM_PRIVATE_KEY, &profile->account))
        profile->no_account = NULL;
    else
        profile->no_account = "it has no account, and its key is not an Ed25519 key";
}

static bool take_setting(void *user, const yaml_entry *entry, mg_error *error) {
    config_reader *in = user;
    if (entry->depth == 0 || strcmp(entry->keys[0], "profiles") != 0)
        return true;
    if (entry->depth == 2)
        return start_profile(in, entry->keys[1], error);
    if (entry->depth != 3 || !entry->value || !in->profile)
        return true;
    const char *key = entry->keys[2];
    const char **text = strcmp(key, "network") == 0    ? &in->profile->network
                        : strcmp(key, "rest_url") == 0 ? &in->profile->rest_url
                                                       : NULL;
    if (text)
        return (*text = arena_string(&in->cli->pool, entry->value)) || error_memory(error);
    if (strcmp(key, "account") == 0)
        take_account(in, FROM_ACCOUNT, entry->value);
    else if (strcmp(key, "private_key") == 0)
        take_account(in, FROM_PRIVATE_KEY, entry->value);
    else if (strcmp(key, "public_key") == 0)
        take_account(in, FROM_PUBLIC_KEY, entry->value);
    return true;
}

static bool take_config_type(void *user, const yaml_entry *entry, mg_error *error) {
    (void)error;
    if (entry->depth == 1 && entry->value && strcmp(entry->keys[0], "config_type") == 0)
        *(bool *)user = strcasecmp(entry->value, "Global") == 0;
    return true;
}

/* Sets `*path` to FOLDER/.aptos/NAME.yaml or .yml, or to NULL if there is neither. */
static bool find_file(invocation *cli, const char *folder, const char *name, const char **path) {
    static const char *const endings[] = {"yaml", "yml"};
    for (size_t i = 0; folder && i < COUNT_OF(endings); i++) {
        *path = arena_format(&cli->pool, "%s/.aptos/%s.%s", folder, name, endings[i]);
        if (!*path)
            return error_memory(&cli->error);
        if (file_exists(*path))
            return true;
    }
    *path = NULL;
    return true;
}

static bool find_config(invocation *cli, const char **path) {
    const char *home = getenv("HOME");
    bool is_global = false;
    if (!find_file(cli, home, "global_config", path))
        return false;
    if (*path && !yaml_walk_file(*path, MAX_CONFIG_SIZE, take_config_type, &is_global, &cli->error))
        return false;
    return find_file(cli, is_global ? home : find_upwards(cli, ".", ".aptos"), "config", path);
}

static bool select_profile(invocation *cli, aptos_config *config) {
    const char *name = option_text(cli, "--profile");
    config->selected = find_profile(config, name ? name : "default");
    if (config->selected || !name)
        return true;
    if (config->path)
        return error_set(&cli->error, MG_ERROR_NOT_FOUND, "%s has no profile '%s'", config->path,
                         name);
    return error_set(&cli->error, MG_ERROR_NOT_FOUND,
                     "there is no profile '%s': no .aptos/config.yaml is in this folder or above",
                     name);
}

const aptos_config *config_of(invocation *cli) {
    if (cli->config)
        return cli->config;
    aptos_config *config = arena_new(&cli->pool, aptos_config, 1);
    if (!config) {
        (void)error_memory(&cli->error);
        return NULL;
    }
    config_reader in = {.cli = cli, .config = config, .end = &config->profiles};
    if (find_config(cli, &config->path) &&
        (!config->path ||
         yaml_walk_file(config->path, MAX_CONFIG_SIZE, take_setting, &in, &cli->error)) &&
        select_profile(cli, config))
        cli->config = config;
    return cli->config;
}

bool profile_account(invocation *cli, const aptos_profile *profile, mg_address *account) {
    if (profile->no_account)
        return error_set(&cli->error, MG_ERROR_FORMAT, "%s: the profile '%s' has no address: %s",
                         cli->config->path, profile->name, profile->no_account);
    *account = profile->account;
    return true;
}

static bool find_profile_account(const invocation *cli, const char *name, mg_address *account) {
    const aptos_profile *profile = find_profile(cli->config, name);
    if (profile)
        *account = profile->account;
    return profile && !profile->no_account;
}

static const address_name *other_names(invocation *cli) {
    if (!cli->config->names)
        cli->config->names = list_address_names(cli, find_profile_account);
    return cli->config->names;
}

static bool resolve_name(void *user, const char *name, mg_address *address) {
    aptos_config *config = user;
    const aptos_profile *profile = find_profile(config, name);
    if (!profile) {
        if (find_address_name(config->names, name, address))
            return true;
        config->met_unknown_name |= !mg_address_parse(name, address, NULL);
        return false;
    }
    if (profile->no_account)
        config->unusable = profile;
    *address = profile->account;
    return !profile->no_account;
}

mg_transaction *config_check_names(invocation *cli, mg_transaction *made) {
    mg_address unused;
    if (!made && cli->config->met_unknown_name)
        add_remedy(&cli->error, "A name comes from an Aptos profile, from --label NAME=ADDRESS, or "
                                "from the package of --package-dir");
    if (!cli->config->unusable || profile_account(cli, cli->config->unusable, &unused))
        return made;
    mg_transaction_free(made);
    return NULL;
}

mg_address_names config_names(invocation *cli) {
    other_names(cli); /* now, since several threads may look names up later */
    return (mg_address_names){resolve_name, cli->config};
}

bool read_account(invocation *cli, const char *name, const char *text, mg_address *account) {
    if (strncasecmp(text, "0x", 2) == 0)
        return mg_address_parse(text, account, &cli->error) ||
               error_context(&cli->error, "%s", name);
    if (!config_of(cli))
        return false;
    const aptos_profile *profile = find_profile(cli->config, text);
    if (profile)
        return profile_account(cli, profile, account);
    return find_address_name(other_names(cli), text, account) ||
           mg_address_parse(text, account, NULL) ||
           error_set(
               &cli->error, MG_ERROR_ARGUMENT,
               "%s: '%s' is neither an address nor a profile of %s, a label or a named address",
               name, quotable(text),
               cli->config->path ? cli->config->path : "an .aptos/config.yaml");
}

const char *read_type(invocation *cli, const char *name, const char *text) {
    if (!config_of(cli))
        return NULL;
    mg_address_names names = config_names(cli);
    char *resolved = mg_type_resolve(text, &names, &cli->error);
    const char *type = resolved ? arena_string(&cli->pool, resolved) : NULL;
    if (!resolved)
        error_fill_context(&cli->error, "%s", name);
    else if (!type)
        (void)error_memory(&cli->error);
    mg_free(resolved);
    return type;
}
