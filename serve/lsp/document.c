#include "serve/lsp/document.h"

#include "base/file.h"
#include "base/utf8.h"
#include "serve/lsp/uri.h"

#include <limits.h>
#include <stdlib.h>

/* The size of the part of `path` that is the nearest folder with a Move.toml, or 0. */
static size_t root_size(const char *path) {
    char manifest[PATH_MAX];
    for (size_t size = strlen(path); size-- > 1;)
        if (path[size] == '/' &&
            snprintf(manifest, sizeof manifest, "%.*s/Move.toml", (int)size, path) < PATH_MAX &&
            file_exists(manifest))
            return size;
    return 0;
}

static package_logs *package_at(mg_bytes root, package_logs **packages,
                                const mg_lsp_options *options) {
    for (package_logs *known = *packages; known; known = known->next)
        if (bytes_equal(text_bytes(known->root), root))
            return known;
    package_logs *added = calloc(1, sizeof *added);
    if (!added || !(added->root = strndup((const char *)root.data, root.size))) {
        free(added);
        return NULL;
    }
    logs_refresh(added, options);
    added->next = *packages;
    return *packages = added;
}

document *document_open(const char *uri, package_logs **packages, const mg_lsp_options *options) {
    document *self = calloc(1, sizeof *self);
    buffer path = {0};
    size_t size = uri_to_path(uri, &path) ? root_size(buffer_string(&path)) : 0;
    bool ok = self && !path.failed && (self->uri = strdup(uri));
    if (ok && size > 0)
        ok = (self->path = strdup(buffer_string(&path) + size + 1)) &&
             (self->package = package_at((mg_bytes){path.data, size}, packages, options));
    buffer_free(&path);
    if (ok)
        return self;
    document_close(self);
    return NULL;
}

void document_close(document *self) {
    if (!self)
        return;
    free(self->uri);
    free(self->path);
    buffer_free(&self->text);
    arena_free(&self->pool);
    free(self);
}

bool document_set_text(document *self, mg_bytes text) {
    buffer_clear(&self->text);
    self->line_count = 0;
    self->functions = NULL;
    uint8_t *to = buffer_extend(&self->text, text.size + 1);
    if (!to)
        return false;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '\n' || i == 0 || text.data[i - 1] != '\r')
            *to++ = text.data[i] == '\r' ? '\n' : text.data[i];
    *to++ = '\n';
    self->text.size = (size_t)(to - self->text.data);
    return true;
}

size_t document_line_end(const document *self, size_t line) {
    enum {
        FIRST_OF_FOUR_BYTES = 0xF0
    }; /* such a character takes two code units */
    mg_bytes text = self->lines[line].text;
    size_t units = 0;
    for (size_t i = 0; i < text.size; i++)
        units +=
            (size_t)!utf8_is_continuation(text.data[i]) + (text.data[i] >= FIRST_OF_FOUR_BYTES);
    return units;
}
