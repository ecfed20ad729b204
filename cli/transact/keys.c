#include "cli/transact/keys.h"

#include "base/digest.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/hex.h"
#include "cli/words.h"

#include <sodium.h>

enum {
    KEY_SIZE = 32,
    ED25519_SCHEME = 0,
    MAX_KEY_FILE_SIZE = 4096,
};

static const char blanks[] = " \t\r\n";

const char *quotable(const char *word) {
    size_t run = 0;
    for (const char *at = word; *at && run < KEY_SIZE; at++)
        run = hex_digit(*at) < 0 ? 0 : run + 1;
    bool may_be_key = run == KEY_SIZE || strstr(word, "-priv-") || starts_with(word, "AG-") ||
                      starts_with(word, "aptoslabs_");
    return may_be_key ? "(not shown: it may be a key)" : word;
}

static bool key_account(const uint8_t key[KEY_SIZE], bool is_private, mg_address *account) {
    uint8_t public_key[KEY_SIZE + 1];
    uint8_t expanded[crypto_sign_ed25519_SECRETKEYBYTES];
    memcpy(public_key, key, KEY_SIZE);
    if (is_private &&
        (sodium_init() < 0 || crypto_sign_ed25519_seed_keypair(public_key, expanded, key) != 0))
        return false;
    public_key[KEY_SIZE] = ED25519_SCHEME;
    digest_sha3_256((mg_bytes){public_key, sizeof public_key}, account->bytes);
    return true;
}

bool key_text_account(const char *text, bool is_private, mg_address *account) {
    const char *prefix = is_private ? "ed25519-priv-" : "ed25519-pub-";
    text += strspn(text, blanks);
    text += starts_with(text, prefix) ? strlen(prefix) : 0;
    text += starts_with(text, "0x") || starts_with(text, "0X") ? 2 : 0;
    uint8_t key[KEY_SIZE];
    size_t size;
    return sodium_hex2bin(key, sizeof key, text, strlen(text), blanks, &size, NULL) == 0 &&
           size == KEY_SIZE && key_account(key, is_private, account);
}

static bool encoded_key_account(buffer *content, const char *encoding, mg_address *account) {
    if (strcmp(encoding, "bcs") == 0)
        return content->size == KEY_SIZE + 1 && content->data[0] == KEY_SIZE &&
               key_account(content->data + 1, true, account);
    const char *text = buffer_string(content);
    if (strcmp(encoding, "hex") == 0)
        return key_text_account(text, true, account);
    uint8_t key[KEY_SIZE];
    size_t size;
    return sodium_base642bin(key, sizeof key, text, strlen(text), blanks, &size, NULL,
                             sodium_base64_VARIANT_ORIGINAL) == 0 &&
           size == KEY_SIZE && key_account(key, true, account);
}

bool key_option_account(invocation *cli, mg_address *account) {
    const char *text = option_text(cli, "--private-key");
    const char *path = option_text(cli, "--private-key-file");
    const char *encoding = option_text(cli, "--encoding");
    encoding = encoding ? encoding : "hex";
    if (path && quotable(path) != path)
        keep_secret(cli, path);
    buffer content = {0};
    if (text)
        buffer_text(&content, text);
    bool ok = text ? buffer_check(&content, &cli->error)
                   : (strcmp(encoding, "bcs") == 0 ? file_read : text_read_file)(
                         path, MAX_KEY_FILE_SIZE, &content, &cli->error);
    if (ok && !encoded_key_account(&content, encoding, account))
        ok = error_set(&cli->error, MG_ERROR_FORMAT,
                       "%s does not hold an Ed25519 private key in %s; only the sender's address "
                       "is needed, so give --sender-account instead",
                       text ? "--private-key" : path, encoding);
    buffer_free(&content);
    return ok;
}
