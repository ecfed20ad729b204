/* Reads a baseline's file, or makes a baseline of whatever else can be compared. */
#include "base/decimal.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/hex.h"
#include "profiler/compare/cost_tree.h"

#include <movegas/query.h>

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    BASELINE_MAX_NODES = 500000,
    BASELINE_MAX_CASES = 20000,
};

/* A line of the file, taken apart. */
typedef struct statement {
    size_t depth;
    mg_bytes word;
    buffer name;
    mg_bytes schedule;
    uint64_t transactions;
    uint64_t price;
    uint64_t distance;
    mg_cost cost;
} statement;

typedef struct parser {
    mg_baseline *baseline;
    cost_tree *tree;
    mg_cost declared; /* the total of `tree`, as its first line has it */
    uint64_t price;
    uint32_t last_node;
    size_t last_depth;
    size_t node_count;
    bool has_ended;
    statement line;
} parser;

static bool is_word(mg_bytes bytes, const char *word) {
    return bytes_equal(bytes, text_bytes(word));
}

/* Takes the bytes up to `stop`, and drops the stop too. */
static mg_bytes take_until(mg_bytes *text, uint8_t stop) {
    const uint8_t *end = text->size ? memchr(text->data, stop, text->size) : NULL;
    mg_bytes taken = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = end ? (mg_bytes){end + 1, text->size - taken.size - 1} : (mg_bytes){0};
    return taken;
}

static mg_bytes take_line(mg_bytes *text) {
    mg_bytes line = take_until(text, '\n');
    while (line.size && (line.data[line.size - 1] == '\r' || line.data[line.size - 1] == ' '))
        line.size--;
    return line;
}

static bool read_name(mg_bytes *text, buffer *name, mg_error *error) {
    buffer_clear(name);
    const uint8_t *data = text->data;
    for (size_t at = 1; at < text->size && data[0] == '"'; at++) {
        int byte = data[at];
        if (byte == '"') {
            *text = (mg_bytes){data + at + 1, text->size - at - 1};
            (void)buffer_string(name);
            return buffer_check(name, error);
        }
        if (byte == '\\' && at + 3 < text->size && data[at + 1] == 'x') {
            int high = hex_digit((char)data[at + 2]);
            int low = hex_digit((char)data[at + 3]);
            byte = high < 0 || low < 0 ? 0 : high * 16 + low;
            at += 3;
        } else if (byte == '\\' && at + 1 < text->size) {
            byte = data[++at];
        }
        if (byte == 0)
            break;
        buffer_byte(name, (uint8_t)byte);
    }
    return error_set(error, MG_ERROR_FORMAT, "a name in quotes was expected");
}

static uint64_t *number_named(statement *line, mg_bytes key) {
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        if (is_word(key, mg_category_name(i)))
            return &line->cost.amount[i];
    if (is_word(key, "transactions"))
        return &line->transactions;
    if (is_word(key, "price"))
        return &line->price;
    return is_word(key, "at") ? &line->distance : NULL;
}

/* Unknown keys are skipped. */
static bool read_figures(mg_bytes text, statement *line, mg_error *error) {
    while (text.size) {
        mg_bytes value = take_until(&text, ' ');
        mg_bytes key = take_until(&value, '=');
        uint64_t *number = number_named(line, key);
        if (is_word(key, "schedule"))
            line->schedule = value;
        else if (number && (!decimal_read_u64(value, number) || *number >= LOG_MAX_AMOUNT))
            return error_set(error, MG_ERROR_FORMAT, "%.*s is not a whole number below 2^60",
                             (int)key.size, (const char *)key.data);
    }
    return true;
}

static bool close_case(const parser *reader, mg_error *error) {
    return !reader->tree || costs_equal(&reader->tree->total, &reader->declared) ||
           error_set(error, MG_ERROR_FORMAT, "the lines of the case %s do not add up to its total",
                     reader->tree->name);
}

static bool open_case(parser *reader, mg_error *error) {
    statement *line = &reader->line;
    bool is_new;
    if (!close_case(reader, error))
        return false;
    if (mg_baseline_case_count(reader->baseline) == BASELINE_MAX_CASES)
        return error_set(error, MG_ERROR_LIMIT, "more than %d cases", BASELINE_MAX_CASES);
    if (!(reader->tree = baseline_case(reader->baseline, buffer_string(&line->name), &is_new)))
        return error_memory(error);
    if (!is_new)
        return error_set(error, MG_ERROR_FORMAT, "the case %s comes twice", reader->tree->name);
    if (!line->schedule.size || line->schedule.size >= FINGERPRINT_SIZE)
        return error_set(error, MG_ERROR_FORMAT, "the case %s has no schedule", reader->tree->name);
    memcpy(reader->tree->schedule, line->schedule.data, line->schedule.size);
    reader->tree->transactions = line->transactions;
    reader->declared = line->cost;
    reader->price = line->price;
    reader->last_node = MG_NONE;
    reader->last_depth = 0;
    return true;
}

static bool read_node(parser *reader, node_kind kind, mg_error *error) {
    statement *line = &reader->line;
    cost_node node = {reader->last_node, kind, buffer_string(&line->name), (uint32_t)line->distance,
                      .cost = line->cost};
    if (!reader->tree || line->depth == 0 || line->depth > reader->last_depth + 1)
        return error_set(error, MG_ERROR_FORMAT, "it is wrongly indented");
    for (size_t depth = reader->last_depth; depth >= line->depth; depth--)
        node.parent = node_at(reader->tree, node.parent)->parent;
    if (is_line(kind) &&
        (node.parent == MG_NONE || node_at(reader->tree, node.parent)->kind != NODE_FUNCTION))
        return error_set(error, MG_ERROR_FORMAT, "a line belongs in a function");
    if (++reader->node_count > BASELINE_MAX_NODES)
        return error_set(error, MG_ERROR_LIMIT, "more than %d lines", BASELINE_MAX_NODES);
    for (size_t i = 0; i < MG_CATEGORY_STORAGE_FEE; i++)
        node.cost.gas += node.cost.amount[i];
    node.cost.net = gas_at_price(node.cost.gas, reader->price, MONEY_SCALE).worth;
    cost_add_storage_to_net(&node.cost);
    reader->last_depth = line->depth;
    if ((reader->last_node = cost_tree_add(reader->baseline, reader->tree, &node)) == MG_NONE)
        return error_memory(error);
    return cost_is_in_range(&reader->tree->total) ||
           error_set(error, MG_ERROR_LIMIT, "a total reaches 2^60");
}

static bool read_line(parser *reader, mg_bytes text, mg_error *error) {
    statement *line = &reader->line;
    *line = (statement){.name = line->name};
    for (; text.size && text.data[0] == ' '; text = (mg_bytes){text.data + 1, text.size - 1})
        line->depth++;
    if (text.size == 0 || text.data[0] == '#')
        return true;
    if (reader->has_ended)
        return error_set(error, MG_ERROR_FORMAT, "there is more after \"end\"");
    line->word = take_until(&text, ' ');
    if ((reader->has_ended = is_word(line->word, "end")))
        return close_case(reader, error);
    node_kind kind = 0;
    while (kind < NODE_KIND_COUNT && !is_word(line->word, NODE_KINDS[kind]))
        kind++;
    if (kind == NODE_KIND_COUNT && !is_word(line->word, "case"))
        return error_set(error, MG_ERROR_FORMAT, "\"%.*s\" has no meaning in a baseline",
                         line->word.size < 40 ? (int)line->word.size : 40,
                         (const char *)line->word.data);
    return read_name(&text, &line->name, error) && read_figures(text, line, error) &&
           (kind == NODE_KIND_COUNT ? open_case(reader, error) : read_node(reader, kind, error));
}

static bool has_mark(mg_bytes text) {
    return text.size >= strlen(BASELINE_MARK) &&
           !memcmp(text.data, BASELINE_MARK, strlen(BASELINE_MARK));
}

static bool read_text(parser *reader, mg_bytes text, mg_error *error) {
    mg_bytes first = take_line(&text);
    size_t mark = strlen(BASELINE_MARK);
    uint64_t version;
    if (!has_mark(first) ||
        !decimal_read_u64((mg_bytes){first.data + mark, first.size - mark}, &version))
        return error_set(error, MG_ERROR_FORMAT, "not a movegas baseline");
    if (version > MG_BASELINE_VERSION)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the baseline is of format version %" PRIu64
                         ", from a newer movegas; this one reads up to version %d",
                         version, MG_BASELINE_VERSION);
    for (size_t number = 2; text.size; number++)
        if (!read_line(reader, take_line(&text), error))
            return error_context(error, "line %zu", number);
    return reader->has_ended ||
           error_set(error, MG_ERROR_FORMAT,
                     "the baseline is cut short: its last line is not \"end\"");
}

static mg_baseline *unless_failed(mg_baseline *baseline, bool ok) {
    if (ok)
        return baseline;
    mg_baseline_free(baseline);
    return NULL;
}

mg_baseline *mg_baseline_decode(mg_bytes text, mg_error *error) {
    parser reader = {.baseline = mg_baseline_new(error)};
    buffer decoded = {0};
    bool ok = reader.baseline && text_decode(text, &decoded, error) &&
              read_text(&reader, buffer_bytes(&decoded), error);
    buffer_free(&decoded);
    buffer_free(&reader.line.name);
    return unless_failed(reader.baseline, ok);
}

mg_baseline *mg_baseline_read(const char *path, mg_error *error) {
    buffer text = {0};
    mg_baseline *baseline = NULL;
    if (file_read(path, BASELINE_MAX_SIZE, &text, error) &&
        !(baseline = mg_baseline_decode(buffer_bytes(&text), error)))
        (void)error_context(error, "%s", path);
    buffer_free(&text);
    return baseline;
}

/* --- Logs and folders --- */

static bool add_log_file(mg_baseline *baseline, const char *path, mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(path, error);
    bool ok = log && mg_baseline_add(baseline, NULL, log, error);
    mg_gaslog_free(log);
    return ok;
}

static int is_log_file(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return extension && extension != entry->d_name && strcmp(extension, ".gaslog") == 0;
}

static bool add_folder(mg_baseline *baseline, const char *folder, mg_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_log_file, alphasort);
    if (count < 0)
        return error_system(error, errno, "cannot list %s", folder);
    bool ok = count || error_set(error, MG_ERROR_NOT_FOUND, "%s holds no .gaslog file", folder);
    for (int i = 0; i < count; i++) {
        char *path = ok ? path_join(folder, entries[i]->d_name, error) : NULL;
        ok = path && add_log_file(baseline, path, error);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

/* What is not a plain file can be read only once, and is taken for a baseline: `<(git show ...)`.
 */
static bool is_baseline_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    uint8_t start[64];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        (void)fclose(file);
    buffer text = {0};
    bool is_baseline =
        text_decode((mg_bytes){start, size}, &text, NULL) && has_mark(buffer_bytes(&text));
    buffer_free(&text);
    return is_baseline;
}

mg_baseline *mg_baseline_open(const char *path, mg_error *error) {
    bool is_folder = folder_exists(path);
    if (!is_folder && is_baseline_file(path))
        return mg_baseline_read(path, error);
    mg_baseline *baseline = mg_baseline_new(error);
    return unless_failed(baseline, baseline && (is_folder ? add_folder(baseline, path, error)
                                                          : add_log_file(baseline, path, error)));
}
