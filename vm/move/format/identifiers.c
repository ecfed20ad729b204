/* A module's table of identifiers: read at once if all are ordinary, and otherwise row by row. */
#include "base/decimal.h"
#include "vm/move/format/reader.h"
#include "vm/move/tag.h"

enum {
    MAX_IDENTIFIER_SIZE = 255,
    FIRST_DOLLAR_VERSION = 9,
    TEXT_BLOCK = 32,
};

void mv_row_identifier(mv_reader *reader, void *row) {
    mg_bytes name = bcs_read_raw(&reader->in, bcs_read_uleb(&reader->in, MAX_IDENTIFIER_SIZE));
    char *text = arena_text(reader->pool, name.data, name.size);
    if (!text)
        mv_reader_give_up(reader, MG_ERROR_MEMORY, "out of memory");
    else if (!tag_is_identifier(name) ||
             (reader->module->version < FIRST_DOLLAR_VERSION && strchr(text, '$')))
        bcs_fail(&reader->in, "a name is not a Move identifier");
    *(const char **)row = text;
}

/* Counts letters, digits, '_' and `extra`. With fixed blocks, compilers use vector instructions. */
static size_t count_name_bytes(const uint8_t *text, size_t block_count, uint8_t extra) {
    size_t total = 0;
    for (; block_count > 0; block_count--, text += TEXT_BLOCK) {
        uint8_t count = 0;
        for (size_t i = 0; i < TEXT_BLOCK; i++)
            count += (int)tag_is_letter(text[i]) | (int)is_decimal_digit(text[i]) |
                     (text[i] == '_') | (text[i] == extra);
        total += count;
    }
    return total;
}

/* In a copy of the table, each name's length becomes the terminator of the name before it. */
bool mv_read_plain_identifiers(mv_reader *reader) {
    mv_module *module = reader->module;
    const uint8_t *table = reader->in.input.data + reader->in.offset;
    size_t size = bcs_left(&reader->in);
    size_t count = 0;
    size_t at = 0;
    for (; at + 1 < size; at += 1U + table[at], count++) {
        bool starts_well =
            table[at] == 1 ? tag_is_letter(table[at + 1]) : !is_decimal_digit(table[at + 1]);
        if (table[at] == 0 || table[at] >= 0x80 || !starts_well)
            return false;
    }
    if (at != size || count > MV_MAX_TABLE_ROWS)
        return false;
    size_t block_count = size / TEXT_BLOCK + 1;
    uint8_t *text = reader_array(reader, block_count, TEXT_BLOCK);
    const char **names = (const char **)reader_array(reader, count, sizeof *names);
    if (!names)
        return false;
    memset(text + (block_count - 1) * TEXT_BLOCK, 0, TEXT_BLOCK);
    memcpy(text, table, size);
    at = 0;
    for (size_t i = 0; i < count; i++, at += 1U + table[at]) {
        text[at] = '\0';
        names[i] = (const char *)text + at + 1;
    }
    uint8_t extra = module->version < FIRST_DOLLAR_VERSION ? '_' : '$';
    if (count_name_bytes(text, block_count, extra) != size - count)
        return false;
    module->identifiers = names;
    module->identifier_count = (uint32_t)count;
    return true;
}
