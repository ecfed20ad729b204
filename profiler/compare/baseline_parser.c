#include "profiler/compare/baseline_parser.h"

#include "base/decimal.h"
#include "base/hex.h"

enum {
    LONGEST_QUOTED_WORD = 40,
};

mg_bytes parser_take_until(mg_bytes *text, uint8_t stop) {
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

/* Takes the bytes up to either stop, which it leaves. */
static mg_bytes take_before(mg_bytes *text, char stop, char other_stop) {
    mg_bytes taken = {text->data, 0};
    while (taken.size < text->size && text->data[taken.size] != (uint8_t)stop &&
           text->data[taken.size] != (uint8_t)other_stop)
        taken.size++;
    *text = taken.size ? (mg_bytes){text->data + taken.size, text->size - taken.size} : *text;
    return taken;
}

mg_bytes parser_take_word(mg_bytes *text) {
    skip_blanks(text);
    return take_before(text, ' ', '\t');
}

static mg_bytes take_line(mg_bytes *text) {
    mg_bytes line = take_before(text, '\n', '\r');
    size_t end = text->size > 1 && memcmp(text->data, "\r\n", 2) == 0 ? 2 : text->size > 0;
    *text = end ? (mg_bytes){text->data + end, text->size - end} : *text;
    return line;
}

size_t parser_unescape(mg_bytes text, buffer *out) {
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

bool parser_read_name(parser *reader, mg_error *error) {
    mg_bytes *text = &reader->line.rest;
    buffer_clear(&reader->name);
    skip_blanks(text);
    size_t size = text->size && text->data[0] == '"'
                      ? parser_unescape((mg_bytes){text->data + 1, text->size - 1}, &reader->name)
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

bool parser_read_number(mg_bytes key, mg_bytes value, uint64_t *number, mg_error *error) {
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

bool parser_read_name_and_figures(parser *reader, mg_error *error) {
    statement *line = &reader->line;
    if (!parser_read_name(reader, error))
        return false;
    for (mg_bytes value; (value = parser_take_word(&line->rest)).size;) {
        mg_bytes key = parser_take_until(&value, '=');
        uint64_t *number = number_named(line, key);
        if (is_word(key, "schedule"))
            line->schedule = value;
        line->lacks_outcomes |= is_word(key, "outcomes") && is_word(value, "unknown");
        if (number && !parser_read_number(key, value, number, error))
            return false;
    }
    return true;
}

bool parser_refuse_word(const parser *reader, mg_error *error) {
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

bool parser_open_case(parser *reader, mg_bytes schedule, mg_error *error) {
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

bool parser_take_statement(statement *line, mg_bytes *file) {
    mg_bytes text = take_line(file);
    *line = (statement){.depth = skip_blanks(&text)};
    line->word = parser_take_word(&text);
    line->rest = text;
    return line->word.size && line->word.data[0] != '#';
}
