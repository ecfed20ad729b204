/* Lays profiled functions over a document's present text. A log holds the text that was profiled,
 * so the two are compared line by line, as a diff does. That needs no history of edits, and works
 * as well for those made while no editor was running. */
#include "serve/lsp/document.h"

#include "base/number.h"

#include <movegas/move_source.h>

#include <stdlib.h>

/* The changed middle of a function is matched only if its old and new lines make this few pairs. */
enum {
    MAX_LINE_PAIRS = 1 << 22
};

typedef struct alignment {
    const mg_bytes *old_lines;
    size_t old_count;
    uint32_t first_logged_line;
    document_line *lines;
    size_t count;
    placed_function *function;
} alignment;

static bool is_blank(uint8_t byte) {
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static mg_bytes trimmed(mg_bytes text) {
    while (text.size > 0 && is_blank(text.data[0]))
        text = (mg_bytes){text.data + 1, text.size - 1};
    while (text.size > 0 && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

/* Takes the first line off `*text`. */
static mg_bytes next_line(mg_bytes *text) {
    const uint8_t *end = memchr(text->data, '\n', text->size);
    mg_bytes line = {text->data, end ? (size_t)(end - text->data) : text->size};
    size_t used = line.size + (end != NULL);
    *text = (mg_bytes){text->data + used, text->size - used};
    return line;
}

static size_t count_lines(mg_bytes text) {
    size_t count = 0;
    for (; text.size > 0; next_line(&text))
        count++;
    return count;
}

static bool is_same(const alignment *pair, size_t old, size_t now) {
    return bytes_equal(pair->old_lines[old], trimmed(pair->lines[now].text));
}

static void match(const alignment *pair, size_t old, size_t now) {
    pair->lines[now].function = pair->function;
    pair->lines[now].logged_line = pair->first_logged_line + (uint32_t)old;
}

/* Matches the longest common subsequence of the lines from `start` on. */
static bool match_middle(const alignment *pair, size_t start) {
    size_t rows = pair->old_count - start + 1;
    size_t width = pair->count - start + 1;
    if (rows * width > MAX_LINE_PAIRS)
        return true;
    uint16_t *common = calloc(rows * width, sizeof *common);
    if (!common)
        return false;
    for (size_t old = rows - 1; old-- > 0;)
        for (size_t now = width - 1; now-- > 0;) {
            uint16_t *cell = &common[old * width + now];
            *cell =
                (uint16_t)(is_same(pair, start + old, start + now) ? cell[width + 1] + 1U
                                                                   : larger(cell[width], cell[1]));
        }
    for (size_t old = 0, now = 0; old + 1 < rows && now + 1 < width;) {
        const uint16_t *cell = &common[old * width + now];
        if (is_same(pair, start + old, start + now))
            match(pair, start + old++, start + now++);
        else if (cell[width] >= cell[1])
            old++;
        else
            now++;
    }
    free(common);
    return true;
}

static bool align(alignment pair) {
    size_t start = 0;
    for (; start < pair.old_count && start < pair.count && is_same(&pair, start, start); start++)
        match(&pair, start, start);
    while (start < pair.old_count && start < pair.count &&
           is_same(&pair, pair.old_count - 1, pair.count - 1))
        match(&pair, --pair.old_count, --pair.count);
    pair.function->is_edited = start < pair.old_count || start < pair.count;
    return match_middle(&pair, start);
}

/* Whether "0xa::pool::swap" is the function that the document declares. */
static bool has_name(const mg_log_function *function, const mg_function_extent *declared) {
    const char *module = strstr(function->name, "::");
    if (!module)
        return !declared->module[0]; /* a script */
    size_t size = strlen(declared->module);
    return strncmp(module + 2, declared->module, size) == 0 &&
           strncmp(module + 2 + size, "::", 2) == 0 &&
           strcmp(module + 4 + size, declared->name) == 0;
}

/* A log of the first format has the file's name, but not its path. */
static bool is_of_file(const mg_gaslog *log, uint32_t function, const char *path) {
    const char *logged = mg_gaslog_place(log, function, MG_NONE).path;
    const char *name = strrchr(path, '/');
    return logged[0] ? strcmp(logged, path) == 0
                     : strcmp(mg_gaslog_file(log, function), name ? name + 1 : path) == 0;
}

/* Of two versions of a module in one log, the later one is taken. */
static uint32_t find_function(const mg_gaslog *log, const mg_function_extent *declared,
                              const char *path) {
    for (uint32_t i = (uint32_t)log->function_count; i-- > 0;)
        if (log->functions[i].source[0] && has_name(&log->functions[i], declared) &&
            is_of_file(log, i, path))
            return i;
    return MG_NONE;
}

typedef struct placing {
    document *document;
    transport *link;
    placed_function **end; /* of the document's list */
} placing;

static bool place_function(void *user, const mg_function_extent *declared, mg_error *error) {
    placing *job = user;
    document *self = job->document;
    package_logs *logs = self->package;
    for (log_file *file = logs->files; file < logs->files + logs->count; file++) {
        uint32_t index = logs_read(logs, file, job->link)
                             ? find_function(file->log, declared, self->path)
                             : MG_NONE;
        if (index == MG_NONE)
            continue;
        const mg_log_function *logged = &file->log->functions[index];
        mg_bytes source = text_bytes(logged->source);
        size_t old_count = count_lines(source);
        mg_bytes *old_lines = arena_new(&self->pool, mg_bytes, old_count);
        placed_function *placed = arena_new(&self->pool, placed_function, 1);
        if (!old_lines || !placed)
            return error_memory(error);
        for (size_t i = 0; i < old_count; i++)
            old_lines[i] = trimmed(next_line(&source));
        size_t first = smaller(declared->first_line, self->line_count) - 1;
        size_t end = smaller(declared->last_line, self->line_count);
        *job->end = placed;
        job->end = &placed->next;
        *placed = (placed_function){.file = file, .function = index, .line = (uint32_t)first};
        return align((alignment){old_lines, old_count, logged->first_line, self->lines + first,
                                 excess(end, first), placed});
    }
    return true;
}

bool document_place(document *self, transport *link) {
    arena_reset(&self->pool);
    self->line_count = 0;
    self->functions = NULL;
    mg_bytes text = buffer_bytes(&self->text);
    size_t line_count = count_lines(text);
    if (!(self->lines = arena_new(&self->pool, document_line, line_count)))
        return false;
    while (text.size > 0)
        self->lines[self->line_count++].text = next_line(&text);
    if (!self->package || self->package->count == 0)
        return true;

    return mg_move_functions(buffer_bytes(&self->text), place_function,
                             &(placing){self, link, &self->functions}, NULL);
}
