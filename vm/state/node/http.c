#include "vm/state/node/http.h"

#include "base/decimal.h"
#include "base/file.h"
#include "vm/state/node/curl.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum {
    POLL_MS = 1000,
    MAX_CERTIFICATES_SIZE = 16 << 20,
};

/* The certificate authorities that the environment names. libcurl leaves that to the program. */
typedef struct authorities {
    const char *file, *folder; /* or NULL, for the system's */
    buffer both;               /* the content of two files, where each variable names its own */
} authorities;

struct http_client {
    authorities trusted;
    curl_library curl;
    CURLM *multi; /* keeps the connections */
    struct curl_slist *bcs_headers, *json_headers;
    const char *base_url;
    bool is_loopback;
    long timeout_ms;
};

static bool add_header(const curl_library *curl, struct curl_slist **headers, const char *start,
                       const char *rest) {
    buffer line = {0};
    buffer_format(&line, "%s%s", start, rest);
    const char *text = buffer_string(&line);
    struct curl_slist *longer = line.failed ? NULL : curl->slist_append(*headers, text);
    buffer_free(&line);
    if (longer)
        *headers = longer;
    return longer != NULL;
}

static bool add_headers(const curl_library *curl, struct curl_slist **headers, const char *accepted,
                        const char *api_key) {
    return add_header(curl, headers, "Accept: application/", accepted) &&
           add_header(curl, headers, "Content-Type: ", "application/json") &&
           add_header(curl, headers, "Expect: ", "") &&
           add_header(curl, headers, "User-Agent: movegas/", MG_VERSION_STRING) &&
           (!api_key || add_header(curl, headers, "Authorization: Bearer ", api_key));
}

static bool is_tls(const char *url) {
    return strncmp(url, "https", strlen("https")) == 0;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool find_authorities(authorities *trusted, mg_error *error) {
    const char *bundle = setting("CURL_CA_BUNDLE");
    const char *file = setting("SSL_CERT_FILE");
    trusted->file = bundle ? bundle : file;
    trusted->folder = setting("SSL_CERT_DIR");
    if (!bundle || !file || strcmp(bundle, file) == 0)
        return true;
    bool read = file_read(bundle, MAX_CERTIFICATES_SIZE, &trusted->both, error);
    buffer_byte(&trusted->both, '\n');
    return (read && file_read(file, MAX_CERTIFICATES_SIZE, &trusted->both, error)) ||
           error_because(error, MG_CAUSE_NODE_UNTRUSTED, MG_ERROR_IO,
                         "cannot read %s, which %s names", read ? file : bundle,
                         read ? "SSL_CERT_FILE" : "CURL_CA_BUNDLE");
}

http_client *http_open(const char *base_url, bool is_loopback, const char *api_key,
                       uint32_t timeout_ms, mg_error *error) {
    curl_library curl;
    authorities trusted = {0};
    if ((is_tls(base_url) && !find_authorities(&trusted, error)) ||
        !curl_library_load(&curl, error)) {
        buffer_free(&trusted.both);
        return NULL;
    }
    http_client *client = malloc(sizeof *client);
    if (client) {
        *client = (http_client){.trusted = trusted,
                                .curl = curl,
                                .multi = curl.multi_init(),
                                .base_url = base_url,
                                .is_loopback = is_loopback,
                                .timeout_ms = timeout_ms};
        if (client->multi && add_headers(&curl, &client->bcs_headers, "x-bcs", api_key) &&
            add_headers(&curl, &client->json_headers, "json", api_key) &&
            client->curl.multi_setopt(client->multi, CURLMOPT_MAXCONNECTS,
                                      (long)HTTP_MAX_PARALLEL) == CURLM_OK)
            return client;
        http_close(client);
    } else {
        curl.global_cleanup();
        buffer_free(&trusted.both);
    }
    (void)error_memory(error);
    return NULL;
}

void http_close(http_client *client) {
    if (!client)
        return;
    client->curl.multi_cleanup(client->multi);
    client->curl.slist_free_all(client->bcs_headers);
    client->curl.slist_free_all(client->json_headers);
    client->curl.global_cleanup();
    buffer_free(&client->trusted.both);
    free(client);
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    (void)one;
    http_reply *reply = context;
    if (size > *reply->room) {
        reply->failure = HTTP_TOO_LARGE;
        return 0;
    }
    *reply->room -= size;
    buffer_add(&reply->body, data, size);
    return reply->body.failed ? 0 : size;
}

/* The value in a header's line, if the line starts with `name`; else no bytes. */
static mg_bytes header_value(const char *line, size_t size, const char *name) {
    size_t start = strlen(name);
    if (size < start || strncasecmp(line, name, start) != 0)
        return (mg_bytes){0};
    while (start < size && isspace((unsigned char)line[start]))
        start++;
    while (size > start && isspace((unsigned char)line[size - 1]))
        size--;
    return (mg_bytes){(const uint8_t *)line + start, size - start};
}

static void read_number(mg_bytes value, http_number *number) {
    if (value.size)
        number->present = decimal_read_u64(value, &number->value);
}

static size_t take_header(char *line, size_t one, size_t size, void *context) {
    (void)one;
    http_reply *reply = context;
    read_number(header_value(line, size, "X-Aptos-Chain-Id:"), &reply->chain_id);
    read_number(header_value(line, size, "X-Aptos-Ledger-Version:"), &reply->ledger_version);
    read_number(header_value(line, size, "X-Aptos-Ledger-Oldest-Version:"), &reply->oldest_version);
    mg_bytes cursor = header_value(line, size, "X-Aptos-Cursor:");
    if (cursor.size && !reply->cursor.size)
        buffer_add(&reply->cursor, cursor.data, cursor.size);
    return size;
}

/* A libcurl that cannot take certificates from memory gets the first file alone. */
static bool choose_authorities(const http_client *client, CURL *easy) {
    const authorities *trusted = &client->trusted;
    struct curl_blob both = {trusted->both.data, trusted->both.size, CURL_BLOB_NOCOPY};
    const curl_library *curl = &client->curl;
    return (!trusted->file || curl->easy_setopt(easy, CURLOPT_CAINFO, trusted->file) == CURLE_OK) &&
           (!both.len ||
            curl->easy_setopt(easy, CURLOPT_CAINFO_BLOB, &both) != CURLE_OUT_OF_MEMORY) &&
           (!trusted->folder ||
            curl->easy_setopt(easy, CURLOPT_CAPATH, trusted->folder) != CURLE_OUT_OF_MEMORY);
}

static bool configure(const http_client *client, CURL *easy, http_exchange *exchange) {
#define SET(option, value) (client->curl.easy_setopt(easy, CURLOPT_##option, value) == CURLE_OK)
    buffer url = {0};
    buffer_format(&url, "%s%s", client->base_url, exchange->path);
    if (exchange->cursor)
        buffer_format(&url, "&start=%s", exchange->cursor);
    const char *text = buffer_string(&url);
    /* Only TLS connections can be multiplexed, so only they are worth waiting for. */
    long uses_tls = is_tls(text);
    bool set = !url.failed && SET(URL, text) &&
               SET(HTTPHEADER, exchange->wants_json ? client->json_headers : client->bcs_headers) &&
               (!uses_tls || choose_authorities(client, easy)) && SET(PRIVATE, exchange) &&
               SET(NOSIGNAL, 1L) && SET(TIMEOUT_MS, client->timeout_ms) &&
               SET(PIPEWAIT, uses_tls) && SET(ACCEPT_ENCODING, "") &&
               SET(WRITEFUNCTION, take_body) && SET(WRITEDATA, &exchange->reply) &&
               SET(HEADERFUNCTION, take_header) && SET(HEADERDATA, &exchange->reply) &&
               (!exchange->json || SET(POSTFIELDS, exchange->json)) &&
               (!client->is_loopback || SET(NOPROXY, "*"));
    buffer_free(&url);
    return set;
#undef SET
}

static http_failure failure_of(CURLcode code) {
    switch (code) {
    case CURLE_OK:
        return HTTP_ANSWERED;
    case CURLE_OPERATION_TIMEDOUT:
        return HTTP_TIMED_OUT;
    case CURLE_URL_MALFORMAT:
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return HTTP_UNREACHABLE;
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return HTTP_UNTRUSTED;
    default:
        return HTTP_CUT;
    }
}

/* False if memory ran out. */
static bool conclude(const curl_library *curl, CURL *easy, CURLcode code) {
    http_exchange *exchange = NULL;
    curl_off_t retry_after = 0;
    curl->easy_getinfo(easy, CURLINFO_PRIVATE, &exchange);
    curl->easy_getinfo(easy, CURLINFO_RETRY_AFTER, &retry_after);
    http_reply *reply = &exchange->reply;
    curl->easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &reply->status);
    reply->retry_after_seconds = retry_after > 0 ? (uint64_t)retry_after : 0;
    reply->cause = curl->easy_strerror(code);
    if (reply->failure != HTTP_TOO_LARGE)
        reply->failure = failure_of(code);
    return code != CURLE_OUT_OF_MEMORY && !reply->body.failed && !reply->cursor.failed;
}

static bool await_all(http_client *client) {
    const curl_library *curl = &client->curl;
    for (int running = 1; running;) {
        if (curl->multi_perform(client->multi, &running) != CURLM_OK)
            return false;
        if (running && curl->multi_poll(client->multi, NULL, 0, POLL_MS, NULL) != CURLM_OK)
            return false;
    }
    int left;
    bool whole = true;
    for (CURLMsg *message; (message = curl->multi_info_read(client->multi, &left));)
        if (message->msg == CURLMSG_DONE)
            whole &= conclude(curl, message->easy_handle, message->data.result);
    return whole;
}

bool http_perform(http_client *client, http_exchange *const *exchanges, size_t count, size_t room,
                  mg_error *error) {
    const curl_library *curl = &client->curl;
    CURL *handles[HTTP_MAX_PARALLEL] = {0};
    bool going = true;
    for (size_t i = 0; going && i < count; i++) {
        http_reply_free(&exchanges[i]->reply);
        exchanges[i]->reply =
            (http_reply){.failure = HTTP_CUT, .cause = "it never ended", .room = &room};
        handles[i] = curl->easy_init();
        going = handles[i] && configure(client, handles[i], exchanges[i]) &&
                curl->multi_add_handle(client->multi, handles[i]) == CURLM_OK;
    }
    going = going && await_all(client);
    for (size_t i = 0; i < count && handles[i]; i++) {
        curl->multi_remove_handle(client->multi, handles[i]);
        curl->easy_cleanup(handles[i]);
    }
    for (size_t i = 0; i < count; i++)
        exchanges[i]->reply.room = NULL;
    return going || error_memory(error);
}
