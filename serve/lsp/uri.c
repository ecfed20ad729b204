#include "serve/lsp/uri.h"

#include "base/hex.h"

static const char SCHEME[] = "file://";
static const char UNRESERVED[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";

bool uri_to_path(const char *uri, buffer *path) {
    if (strncmp(uri, SCHEME, strlen(SCHEME)) != 0 || uri[strlen(SCHEME)] != '/')
        return false;
    for (const char *at = uri + strlen(SCHEME); *at; at++) {
        int byte = (uint8_t)*at;
        if (byte == '%' && hex_digit(at[1]) >= 0 && hex_digit(at[2]) >= 0) {
            byte = hex_digit(at[1]) * 16 + hex_digit(at[2]);
            at += 2;
        }
        if (byte == 0)
            return false;
        buffer_byte(path, (uint8_t)byte);
    }
    return true;
}

void uri_write(buffer *out, const char *path) {
    buffer_text(out, SCHEME);
    for (; *path; path++)
        buffer_format(out, strchr(UNRESERVED, *path) ? "%c" : "%%%02X", (uint8_t)*path);
}
