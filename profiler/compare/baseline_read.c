/* Reads a baseline's file. docs/ci.md describes it. */
#include "base/decimal.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/hex.h"
#include "profiler/compare/baseline_parser.h"

#include <inttypes.h>

/* --- The statements of format 2 --- */

static bool read_schedule(parser *reader, mg_error *error) {
    if (!parser_read_name_and_figures(reader, error))
        return false;
    if (strlen(reader->line.name) >= FINGERPRINT_SIZE)
        return error_set(error, MG_ERROR_FORMAT, "a schedule's hash has 16 digits");
    (void)stpcpy(reader->schedule, reader->line.name);
    reader->gas_version = reader->line.gas_version;
    return true;
}

static bool read_case(parser *reader, mg_error *error) {
    if (!parser_read_name_and_figures(reader, error) ||
        !parser_open_case(reader, text_bytes(reader->schedule), error))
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
    return parser_read_name_and_figures(reader, error) &&
           (case_add_failures(reader->baseline, reader->open, line->name, line->transactions) ||
            error_memory(error));
}

/* The name that has been read is the start of the unit's. */
static bool read_part(parser *reader, mg_bytes pair, bool is_dependency, mg_error *error) {
    mg_bytes key = parser_take_until(&pair, '=');
    if (parser_unescape(key, &reader->name) != key.size)
        return error_set(error, MG_ERROR_FORMAT, "a name has a quote or a NUL in it");
    const char *name = buffer_string(&reader->name);
    uint32_t unit =
        reader->name.failed ? MG_NONE : baseline_unit(reader->baseline, name, is_dependency);
    uint32_t part = baseline_part(reader->baseline, reader->open, unit, MG_NONE, error);
    size_t category = is_dependency ? MG_CATEGORY_DEPENDENCIES : MG_CATEGORY_EXECUTION;
    size_t end = is_dependency ? category + 1 : MG_CATEGORY_COUNT;
    for (bool has_more = true; part != MG_NONE && has_more; category++) {
        uint64_t amount;
        if (!parser_read_number(key, category + 1 < end ? parser_take_until(&pair, '/') : pair,
                                &amount, error))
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
    if (!are_dependencies && !parser_read_name(reader, error))
        return false;
    buffer_text(&reader->name, reader->name.size ? "::" : "");
    size_t start = reader->name.size;
    for (mg_bytes pair; (pair = parser_take_word(&reader->line.rest)).size;
         reader->name.size = start)
        if (!read_part(reader, pair, are_dependencies, error))
            return false;
    return true;
}

static bool read_source(parser *reader, mg_error *error) {
    enum {
        HASH_DIGITS = 4,
        MOST_LINES = MG_OFFSET_ENTRY, /* each has an instruction */
    };
    if (!parser_read_name(reader, error))
        return false;
    mg_bytes *text = &reader->line.rest;
    size_t most = text->size / HASH_DIGITS;
    most = most < MOST_LINES ? most : MOST_LINES;
    uint32_t index = baseline_unit(reader->baseline, reader->line.name, false);
    uint16_t *hashes = arena_new(&reader->baseline->pool, uint16_t, most);
    if (index == MG_NONE || !hashes)
        return error_memory(error);
    size_t count = 0;
    for (mg_bytes word; (word = parser_take_word(text)).size; count++) {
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
    if (!parser_read_name(reader, error))
        return false;
    char *name = strdup(reader->line.name);
    bool ok = (name || error_memory(error)) && parser_read_name(reader, error) &&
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
        return parser_refuse_word(reader, error);
    if (!reader->open)
        return error_set(error, MG_ERROR_FORMAT, "it belongs under a case");
    return is_word(word, "fails") ? read_failure_kind(reader, error)
                                  : read_parts(reader, are_dependencies, error);
}

/* --- The file --- */

static bool read_version(statement *first, uint64_t *version, mg_error *error) {
    if (!is_word(first->word, "movegas") || !is_word(parser_take_word(&first->rest), "baseline") ||
        !decimal_read_u64(parser_take_word(&first->rest), version) || *version == 0)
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
        if (!parser_take_statement(&reader->line, &text))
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
