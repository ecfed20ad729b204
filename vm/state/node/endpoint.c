#include "vm/state/node/endpoint.h"

#include <ctype.h>
#include <movegas/state.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct network {
    const char *name;
    const char *url;
    uint8_t chain_id;
} networks[] = {
    {"mainnet", "https://api.mainnet.aptoslabs.com/v1", 1},
    {"testnet", "https://api.testnet.aptoslabs.com/v1", 2},
    {"devnet", "https://api.devnet.aptoslabs.com/v1", 0},
    {"movement", "https://mainnet.movementnetwork.xyz/v1", 126},
    {"movement-mainnet", "https://mainnet.movementnetwork.xyz/v1", 126},
    {"movement-testnet", "https://testnet.movementnetwork.xyz/v1", 250},
    {"local", "http://127.0.0.1:8080/v1", 0},
};

const char *mg_network_url(const char *name) {
    for (size_t i = 0; i < COUNT_OF(networks); i++)
        if (strcasecmp(name, networks[i].name) == 0)
            return networks[i].url;
    return NULL;
}

/* Skips the spaces at the start, and returns the length without those at the end. */
static size_t trim(const char **text) {
    while (isspace((unsigned char)**text))
        (*text)++;
    size_t size = strlen(*text);
    while (size > 0 && isspace((unsigned char)(*text)[size - 1]))
        size--;
    return size;
}

static bool is_plain(const char *text, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)text[i] <= ' ' || (unsigned char)text[i] > '~')
            return false;
    return true;
}

static bool parse_key(const char *key, endpoint *out, mg_error *error) {
    size_t size = trim(&key);
    if (size > ENDPOINT_MAX_KEY)
        return error_set(error, MG_ERROR_LIMIT, "the API key is longer than %d bytes",
                         ENDPOINT_MAX_KEY);
    if (!is_plain(key, size))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "the API key holds a space, a line break or a character outside ASCII");
    memcpy(out->api_key, key, size);
    return true;
}

static bool is_loopback(const char *host) {
    size_t size = strcspn(host, ":/");
    return (size == 9 && strncasecmp(host, "localhost", size) == 0) ||
           (strncmp(host, "127.", 4) == 0 && strspn(host, "0123456789.") == size) ||
           strncmp(host, "[::1]", 5) == 0;
}

/* No message quotes the URL, since a key may be in it. */
static bool parse_url(const char *url, endpoint *out, mg_error *error) {
    size_t size = trim(&url);
    if (size > ENDPOINT_MAX_URL)
        return error_set(error, MG_ERROR_LIMIT, "the fullnode's URL is longer than %d bytes",
                         ENDPOINT_MAX_URL);
    const char *scheme = strncasecmp(url, "https://", 8) == 0 ? "https://" : "http://";
    size_t scheme_size = strlen(scheme);
    if (strncasecmp(url, scheme, scheme_size) != 0 || !is_plain(url, size))
        return error_set(error, MG_ERROR_ARGUMENT,
                         "a fullnode is mainnet, testnet, devnet, local, movement, "
                         "movement-testnet, or a URL that starts with "
                         "http:// or https:// and has no spaces");
    const char *host = url + scheme_size;
    size -= scheme_size;
    size_t host_size = strcspn(host, "/");
    host_size = host_size < size ? host_size : size;
    if (memchr(host, '@', host_size) || strpbrk(host, "?#"))
        return error_set(
            error, MG_ERROR_ARGUMENT,
            "the fullnode's URL may hold no password or query: give the API key by itself");
    if (host_size == 0 || scheme_size + host_size >= sizeof out->origin)
        return error_set(error, MG_ERROR_ARGUMENT, "the fullnode's URL has no valid host");
    while (host[size - 1] == '/')
        size--;
    /* As in the Aptos CLI (get_version_path_with_base), only a URL with no path gets "/v1". */
    bool has_path = size > host_size;
    out->may_lack_v1 = has_path && strncmp(host + size - 3, "/v1", 3) != 0;
    snprintf(out->url, sizeof out->url, "%s%.*s%s", scheme, (int)size, host, has_path ? "" : "/v1");
    snprintf(out->origin, sizeof out->origin, "%s%.*s", scheme, (int)host_size, host);
    out->is_loopback = is_loopback(out->origin + scheme_size);
    return true;
}

bool endpoint_parse(const char *url, const char *api_key, endpoint *out, mg_error *error) {
    *out = (endpoint){0};
    const char *named = url ? mg_network_url(url) : "";
    if (!parse_url(named ? named : url, out, error) || (api_key && !parse_key(api_key, out, error)))
        return false;
    for (size_t i = 0; i < COUNT_OF(networks); i++)
        if (strcmp(out->url, networks[i].url) == 0)
            out->chain_id = networks[i].chain_id;
    return true;
}

void endpoint_add_v1(endpoint *where) {
    size_t size = strlen(where->url);
    snprintf(where->url + size, sizeof where->url - size, "/v1");
    where->may_lack_v1 = false;
}

bool endpoint_is_quoted_in(const endpoint *where, const char *text) {
    enum {
        MIN_KEY_SIZE = 8 /* shorter parts of a path are words, such as "aptos" */
    };
    if (*where->api_key && strstr(text, where->api_key))
        return true;
    const char *path = where->url + strlen(where->origin);
    while (*path == '/') {
        char part[sizeof where->url];
        size_t size = strcspn(++path, "/");
        snprintf(part, sizeof part, "%.*s", (int)size, path);
        if (size >= MIN_KEY_SIZE && strstr(text, part))
            return true;
        path += size;
    }
    return false;
}
