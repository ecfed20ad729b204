/* Reads a baseline's file. docs/ci.md describes it. */
#include "base/decimal.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/hex.h"
#include "profiler/compare/baseline_parser.h"

#include <inttypes.h>

enum {
    LONGEST_QUOTED_WORD = 40,
};

/* --- Words and figures --- */

/* Takes the bytes up to `stop`, and drops the stop too. */
static mg_bytes take_until(mg_bytes *text, uint8_t stop) {
    const uint8_t *end = text->size ? memchr(text->data, stop, text->size) : NULL;
    mg_bytes taken = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = end ? (mg_bytes){end + 1, text->size - taken.size - 1} : (mg_bytes){0};
    return taken;
}

static size_t skip_blanks(mg_bytes *text) {
    size_t count = 0;
    while (count < text->size && (text->data[count] == ' ' || text->data[count] == '\t'))
        count++;
    *text = count ? (mg_bytes){text->data + count, text->size - count} : *text;
    return count;
}

/* Takes the bytes up to one of `stops`, which it leaves. */
static mg_bytes take_before(mg_bytes *text, char stop, char other_stop) {
    mg_bytes taken = {text->data, 0};
    while (taken.size < text->size && text->data[taken.size] != (uint8_t)stop &&
           text->data[taken.size] != (uint8_t)other_stop)
        taken.size++;
    *text = taken.size ? (mg_bytes){text->data + taken.size, text->size - taken.size} : *text;
    return taken;
}

/* Empty at the end of the text. */
static mg_bytes take_word(mg_bytes *text) {
    skip_blanks(text);
    return take_before(text, ' ', '\t');
}

static mg_bytes take_line(mg_bytes *text) {
    mg_bytes line = take_before(text, '\n', '\r');
    size_t end = text->size > 1 && memcmp(text->data, "\r\n", 2) == 0 ? 2 : text->size > 0;
    *text = end ? (mg_bytes){text->data + end, text->size - end} : *text;
    return line;
}

/* Appends text up to a quote that has no backslash, and gives how much that was; or SIZE_MAX. */
static size_t unescape(mg_bytes text, buffer *out) {
    const uint8_t *data = text.data;
    size_t at = 0;
    for (; at < text.size && data[at] != '"'; at++) {
        int byte = data[at];
        if (byte == '\\' && at + 3 < text.size && data[at + 1] == 'x') {
            int high = hex_digit((char)data[at + 2]);
            int low = hex_digit((char)data[at + 3]);
            byte = high < 0 || low < 0 ? 0 : high * 16 + low;
            at += 3;
        } else if (byte == '\\' && at + 1 < text.size) {
            byte = data[++at];
        }
        if (byte == 0)
            return SIZE_MAX;
        buffer_byte(out, (uint8_t)byte);
    }
    return at;
}

static bool read_name(parser *reader, mg_error *error) {
    mg_bytes *text = &reader->line.rest;
    buffer_clear(&reader->name);
    skip_blanks(text);
    size_t size = text->size && text->data[0] == '"'
                      ? unescape((mg_bytes){text->data + 1, text->size - 1}, &reader->name)
                      : SIZE_MAX;
    if (size == SIZE_MAX || size == text->size - 1)
        return error_set(error, MG_ERROR_FORMAT, "a name in quotes was expected");
    *text = (mg_bytes){text->data + size + 2, text->size - size - 2};
    reader->line.name = buffer_string(&reader->name);
    return buffer_check(&reader->name, error);
}

static int quoted_size(mg_bytes word) {
    return word.size < LONGEST_QUOTED_WORD ? (int)word.size : LONGEST_QUOTED_WORD;
}

static bool read_number(mg_bytes key, mg_bytes value, uint64_t *number, mg_error *error) {
    return (decimal_read_u64(value, number) && *number < LOG_MAX_AMOUNT) ||
           error_set(error, MG_ERROR_FORMAT, "%.*s is not a whole number below 2^60",
                     quoted_size(key), key.size ? (const char *)key.data : "");
}

static uint64_t *number_named(statement *line, mg_bytes key) {
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        if (is_word(key, mg_category_name(i)))
            return &line->amount[i];
    const struct {
        const char *key;
        uint64_t *number;
    } others[] = {{"transactions", &line->transactions},
                  {"failures", &line->failures},
                  {"price", &line->price},
                  {"gas_version", &line->gas_version},
                  {"traversal", &line->traversal_gas},
                  {"at", &line->distance}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (is_word(key, others[i].key))
            return others[i].number;
    return NULL;
}

bool read_name_and_figures(parser *reader, mg_error *error) {
    statement *line = &reader->line;
    if (!read_name(reader, error))
        return false;
    for (mg_bytes value; (value = take_word(&line->rest)).size;) {
        mg_bytes key = take_until(&value, '=');
        uint64_t *number = number_named(line, key);
        if (is_word(key, "schedule"))
            line->schedule = value;
        line->lacks_outcomes |= is_word(key, "outcomes") && is_word(value, "unknown");
        if (number && !read_number(key, value, number, error))
            return false;
    }
    return true;
}

bool refuse_word(const parser *reader, mg_error *error) {
    mg_bytes word = reader->line.word;
    return error_set(error, MG_ERROR_FORMAT, "\"%.*s\" has no meaning in a baseline%s",
                     quoted_size(word), (const char *)word.data,
                     is_word(word, "<<<<<<<") ? ": a merge has left a conflict in it" : "");
}

mg_cost cost_at_price(const uint64_t amount[MG_CATEGORY_COUNT], uint64_t price) {
    mg_cost cost = {0};
    memcpy(cost.amount, amount, sizeof cost.amount);
    for (size_t i = 0; i < MG_CATEGORY_STORAGE_FEE; i++)
        cost.gas += amount[i];
    cost.net = gas_at_price(cost.gas, price, MONEY_SCALE).worth;
    cost_add_storage_to_net(&cost);
    return cost;
}

bool open_case(parser *reader, mg_bytes schedule, mg_error *error) {
    const statement *line = &reader->line;
    bool is_new;
    baseline_case *open = baseline_open_case(reader->baseline, line->name, &is_new, error);
    if (!(reader->open = open))
        return false;
    if (!is_new)
        return error_set(error, MG_ERROR_FORMAT, "the case %s comes twice", open->name);
    if (!schedule.size || schedule.size >= FINGERPRINT_SIZE)
        return error_set(error, MG_ERROR_FORMAT, "the case %s has no schedule", open->name);
    memcpy(open->schedule, schedule.data, schedule.size);
    open->transactions = line->transactions;
    open->total = cost_at_price(line->amount, line->price);
    return cost_is_in_range(&open->total) ||
           error_set(error, MG_ERROR_LIMIT, "a total reaches 2^60");
}

/* --- The statements of format 2 --- */

static bool read_schedule(parser *reader, mg_error *error) {
    if (!read_name_and_figures(reader, error))
        return false;
    if (strlen(reader->line.name) >= FINGERPRINT_SIZE)
        return error_set(error, MG_ERROR_FORMAT, "a schedule's hash has 16 digits");
    (void)stpcpy(reader->schedule, reader->line.name);
    reader->gas_version = reader->line.gas_version;
    return true;
}

static bool read_case(parser *reader, mg_error *error) {
    if (!read_name_and_figures(reader, error) ||
        !open_case(reader, text_bytes(reader->schedule), error))
        return false;
    baseline_case *open = reader->open;
    open->gas_version = reader->gas_version;
    open->traversal_gas = reader->line.traversal_gas;
    open->failures = reader->line.failures;
    open->lacks_outcomes = reader->line.lacks_outcomes;
    open->lacks_tree = true;
    reader->unclaimed = open->total;
    return open->failures <= open->transactions ||
           error_set(error, MG_ERROR_FORMAT, "it has more failures than transactions");
}

static bool read_failure_kind(parser *reader, mg_error *error) {
    const statement *line = &reader->line;
    return read_name_and_figures(reader, error) &&
           (case_add_failures(reader->baseline, reader->open, line->name, line->transactions) ||
            error_memory(error));
}

/* The name that has been read is the start of the unit's. */
static bool read_part(parser *reader, mg_bytes pair, bool is_dependency, mg_error *error) {
    mg_bytes key = take_until(&pair, '=');
    if (unescape(key, &reader->name) != key.size)
        return error_set(error, MG_ERROR_FORMAT, "a name has a quote or a NUL in it");
    const char *name = buffer_string(&reader->name);
    uint32_t unit =
        reader->name.failed ? MG_NONE : baseline_unit(reader->baseline, name, is_dependency);
    uint32_t part = baseline_part(reader->baseline, reader->open, unit, MG_NONE, error);
    size_t category = is_dependency ? MG_CATEGORY_DEPENDENCIES : MG_CATEGORY_EXECUTION;
    size_t end = is_dependency ? category + 1 : MG_CATEGORY_COUNT;
    for (bool has_more = true; part != MG_NONE && has_more; category++) {
        uint64_t amount;
        if (!read_number(key, category + 1 < end ? take_until(&pair, '/') : pair, &amount, error))
            return false;
        if (amount > reader->unclaimed.amount[category])
            return error_set(error, MG_ERROR_FORMAT,
                             "the lines of the case %s add up to more than its total",
                             reader->open->name);
        reader->unclaimed.amount[category] -= amount;
        reader->open->parts[part].amount[category] += amount;
        has_more = pair.size > 0 && category + 1 < end;
    }
    return part != MG_NONE;
}

static bool read_parts(parser *reader, bool are_dependencies, mg_error *error) {
    buffer_clear(&reader->name);
    if (!are_dependencies && !read_name(reader, error))
        return false;
    buffer_text(&reader->name, reader->name.size ? "::" : "");
    size_t start = reader->name.size;
    for (mg_bytes pair; (pair = take_word(&reader->line.rest)).size; reader->name.size = start)
        if (!read_part(reader, pair, are_dependencies, error))
            return false;
    return true;
}

static bool read_source(parser *reader, mg_error *error) {
    enum {
        HASH_DIGITS = 4,
        MOST_LINES = MG_OFFSET_ENTRY, /* each has an instruction */
    };
    if (!read_name(reader, error))
        return false;
    mg_bytes *text = &reader->line.rest;
    size_t most = text->size / HASH_DIGITS;
    most = most < MOST_LINES ? most : MOST_LINES;
    uint32_t index = baseline_unit(reader->baseline, reader->line.name, false);
    uint16_t *hashes = arena_new(&reader->baseline->pool, uint16_t, most);
    if (index == MG_NONE || !hashes)
        return error_memory(error);
    size_t count = 0;
    for (mg_bytes word; (word = take_word(text)).size; count++) {
        bool is_hash = word.size == HASH_DIGITS && count < most;
        for (size_t i = 0; is_hash && i < HASH_DIGITS; i++) {
            int digit = hex_digit((char)word.data[i]);
            hashes[count] = (uint16_t)(hashes[count] * 16 + digit);
            is_hash = digit >= 0;
        }
        if (!is_hash)
            return error_set(error, MG_ERROR_FORMAT, "a line's hash has four hex digits");
    }
    unit_at(reader->baseline, index)->hashes = hashes;
    unit_at(reader->baseline, index)->line_count = count;
    return true;
}

static bool read_note(parser *reader, mg_error *error) {
    if (!read_name(reader, error))
        return false;
    char *name = strdup(reader->line.name);
    bool ok = (name || error_memory(error)) && read_name(reader, error) &&
              mg_baseline_set_note(reader->baseline, name, reader->line.name, error);
    free(name);
    return ok;
}

static bool read_format_2(parser *reader, mg_error *error) {
    mg_bytes word = reader->line.word;
    reader->line.transactions = 1;
    reader->line.price = USUAL_GAS_PRICE;
    if (is_word(word, "schedule"))
        return read_schedule(reader, error);
    if (is_word(word, "case"))
        return read_case(reader, error);
    if (is_word(word, "source"))
        return read_source(reader, error);
    if (is_word(word, "note"))
        return read_note(reader, error);
    bool are_dependencies = is_word(word, "dependencies");
    if (!are_dependencies && !is_word(word, "in") && !is_word(word, "fails"))
        return refuse_word(reader, error);
    if (!reader->open)
        return error_set(error, MG_ERROR_FORMAT, "it belongs under a case");
    return is_word(word, "fails") ? read_failure_kind(reader, error)
                                  : read_parts(reader, are_dependencies, error);
}

/* --- The file --- */

/* False for a line that is blank, or a comment. */
static bool begin_statement(statement *line, mg_bytes text) {
    *line = (statement){.depth = skip_blanks(&text)};
    line->word = take_word(&text);
    line->rest = text;
    return line->word.size && line->word.data[0] != '#';
}

static bool read_version(statement *first, uint64_t *version, mg_error *error) {
    if (!is_word(first->word, "movegas") || !is_word(take_word(&first->rest), "baseline") ||
        !decimal_read_u64(take_word(&first->rest), version) || *version == 0)
        return error_set(error, MG_ERROR_FORMAT, "not a movegas baseline");
    return *version <= MG_BASELINE_VERSION ||
           error_set(error, MG_ERROR_UNSUPPORTED,
                     "the baseline is of format version %" PRIu64
                     ", from a newer movegas; this one reads up to version %d",
                     *version, MG_BASELINE_VERSION);
}

static bool read_text(parser *reader, mg_bytes text, mg_error *error) {
    uint64_t version = 0;
    bool has_ended = false;
    for (size_t number = 1; text.size; number++) {
        if (!begin_statement(&reader->line, take_line(&text)))
            continue;
        if (version == 0) {
            if (!read_version(&reader->line, &version, error))
                return false;
            continue;
        }
        bool ok = !has_ended || error_set(error, MG_ERROR_FORMAT, "there is more after \"end\"");
        if ((has_ended = is_word(reader->line.word, "end")))
            ok = ok && (version > 1 || close_case_1(reader, error));
        else
            ok = ok && (version > 1 ? read_format_2 : read_format_1)(reader, error);
        if (!ok)
            return error_context(error, "line %zu", number);
    }
    return has_ended ||
           error_set(error, MG_ERROR_FORMAT,
                     version ? "the baseline is cut short: its last line is not \"end\""
                             : "not a movegas baseline");
}

mg_baseline *mg_baseline_decode(mg_bytes text, mg_error *error) {
    parser reader = {.baseline = mg_baseline_new(error)};
    buffer decoded = {0};
    bool ok = reader.baseline && text_decode(text, &decoded, error) &&
              read_text(&reader, buffer_bytes(&decoded), error);
    buffer_free(&decoded);
    buffer_free(&reader.name);
    dictionary_free(&reader.lines_seen);
    if (ok)
        return reader.baseline;
    mg_baseline_free(reader.baseline);
    return NULL;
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
