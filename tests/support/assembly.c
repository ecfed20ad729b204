/* The assembler's tokens, symbols, tables, types and values. */
#include "tests/support/assembly.h"

#include "base/hex.h"

#include <ctype.h>

void asm_fail(const assembly *a, const char *problem) {
    unsigned line = 1;
    for (const char *at = a->text; at < a->rest; at++)
        line += *at == '\n';
    FAIL("assembler, line %u: %s, at: %s%.60s", line, problem, a->token, a->rest);
}

const char *asm_join(assembly *a, const char *first, const char *between, const char *second) {
    const char *joined = arena_format(&a->pool, "%s%s%s", first, between, second);
    require(joined);
    return joined;
}

/* A word, which may hold "::"; a quoted string; or one other character. */
static const char *token_end(const char *at) {
    if (at[0] == '"' || (at[0] == 'x' && at[1] == '"')) {
        const char *close = strchr(strchr(at, '"') + 1, '"');
        require(close);
        return close + 1;
    }
    const char *end = at;
    while (isalnum((uint8_t)*end) || *end == '_' || *end == '$' || strncmp(end, "::", 2) == 0)
        end += *end == ':' ? 2 : 1;
    return end == at && *at ? at + 1 : end;
}

const char *asm_take(assembly *a) {
    const char *taken = a->token;
    if (taken && !*taken)
        asm_fail(a, "the text ends too soon");
    const char *at = a->rest + strspn(a->rest, " \t\n;");
    while (strncmp(at, "//", 2) == 0) {
        at += strcspn(at, "\n");
        at += strspn(at, " \t\n;");
    }
    a->rest = token_end(at);
    a->token = arena_text(&a->pool, at, (size_t)(a->rest - at));
    require(a->token);
    return taken ? taken : "";
}

bool asm_at(const assembly *a, const char *token) {
    return strcmp(a->token, token) == 0;
}

bool asm_at_number(const assembly *a) {
    return isdigit((uint8_t)a->token[0]);
}

bool asm_next_is(assembly *a, const char *token) {
    const char *rest = a->rest;
    const char *current = asm_take(a);
    bool found = asm_at(a, token);
    a->token = current;
    a->rest = rest;
    return found;
}

bool asm_accept(assembly *a, const char *token) {
    bool found = asm_at(a, token);
    if (found)
        asm_take(a);
    return found;
}

void asm_expect(assembly *a, const char *token) {
    if (!asm_accept(a, token))
        asm_fail(a, asm_join(a, "expected", " ", token));
}

bool asm_more(assembly *a, const char *end) {
    asm_accept(a, ",");
    return !asm_accept(a, end);
}

void asm_integer(assembly *a, size_t size, buffer *out) {
    bool negative = asm_accept(a, "-");
    if (!asm_at_number(a))
        asm_fail(a, "expected a number");
    const char *digits = a->token;
    int base = digits[1] == 'x' ? 16 : digits[1] == 'b' ? 2 : 10;
    uint8_t bytes[32] = {0};
    for (digits += base == 10 ? 0 : 2; *digits; digits++) {
        int carry = hex_digit(*digits);
        if (carry < 0 || carry >= base)
            asm_fail(a, "a bad digit");
        for (size_t i = 0; i < size; i++, carry >>= 8)
            bytes[i] = (uint8_t)(carry += bytes[i] * base);
        if (carry)
            asm_fail(a, "the number is too large");
    }
    for (size_t i = 0, carry = 1; negative && i < size; i++, carry >>= 8)
        bytes[i] = (uint8_t)(carry += (uint8_t)~bytes[i]);
    buffer_add(out, bytes, size);
    asm_take(a);
}

uint64_t asm_number(assembly *a) {
    buffer bytes = {0};
    asm_integer(a, sizeof(uint64_t), &bytes);
    bcs_reader in = bcs_open(buffer_bytes(&bytes));
    uint64_t number = bcs_read_u64(&in);
    buffer_free(&bytes);
    return number;
}

static mg_bytes keep(assembly *a, buffer *bytes) {
    mg_bytes kept = {arena_copy(&a->pool, bytes->data, bytes->size), bytes->size};
    require(kept.data && !bytes->failed);
    buffer_free(bytes);
    return kept;
}

mg_bytes asm_bytes(assembly *a) {
    const char *open = strchr(a->token, '"');
    if (!open)
        asm_fail(a, "expected a string");
    const char *content = arena_text(&a->pool, open + 1, strlen(open) - 2);
    require(content);
    buffer bytes = {0};
    if (open == a->token)
        buffer_text(&bytes, content);
    else if (!hex_read(content, &bytes, NULL))
        asm_fail(a, "bad hex");
    asm_take(a);
    return keep(a, &bytes);
}

void asm_define(assembly *a, asm_space space, const char *name, size_t value) {
    asm_symbol *symbol = arena_new(&a->pool, asm_symbol, 1);
    require(symbol);
    *symbol = (asm_symbol){a->symbols[space], name, value};
    a->symbols[space] = symbol;
}

/* An exact match, or else one whose path ends with the name. */
const asm_symbol *asm_find(const assembly *a, asm_space space, const char *name) {
    const asm_symbol *found = NULL;
    size_t size = strlen(name);
    for (const asm_symbol *symbol = a->symbols[space]; symbol; symbol = symbol->next) {
        size_t whole = strlen(symbol->name);
        if (whole < size || strcmp(symbol->name + whole - size, name) != 0)
            continue;
        if (whole == size)
            return symbol;
        if (symbol->name[whole - size - 1] == ':')
            found = symbol;
    }
    return found;
}

size_t asm_lookup(const assembly *a, asm_space space, const char *name) {
    const asm_symbol *symbol = asm_find(a, space, name);
    if (!symbol)
        asm_fail(a, test_format("'%s' is not declared", name));
    return symbol->value;
}

size_t asm_append(assembly *a, asm_table_tag tag, buffer *row) {
    struct asm_table *table = &a->tables[tag];
    require(ARRAY_RESERVE(table->rows, table->capacity, table->count + 1));
    table->rows[table->count] = keep(a, row);
    return table->count++;
}

size_t asm_intern(assembly *a, asm_table_tag tag, buffer *row) {
    for (size_t i = 0; i < a->tables[tag].count; i++) {
        if (bytes_compare(a->tables[tag].rows[i], buffer_bytes(row)) == 0) {
            buffer_free(row);
            return i;
        }
    }
    return asm_append(a, tag, row);
}

size_t asm_pair(assembly *a, asm_table_tag tag, size_t first, size_t second) {
    buffer row = {0};
    bcs_write_uleb(&row, first);
    bcs_write_uleb(&row, second);
    return asm_intern(a, tag, &row);
}

void asm_counted(buffer *out, size_t count, buffer *items) {
    bcs_write_uleb(out, count);
    buffer_add(out, items->data, items->size);
    buffer_free(items);
}

uint8_t asm_abilities(assembly *a, bool commas) {
    static const char *const NAMES[] = {"copy", "drop", "store", "key"};
    uint8_t abilities = 0;
    do {
        size_t bit = 0;
        while (!asm_accept(a, NAMES[bit]))
            if (++bit == COUNT_OF(NAMES))
                asm_fail(a, "expected an ability");
        abilities |= 1U << bit;
    } while (asm_accept(a, "+") || (commas && asm_accept(a, ",")));
    return abilities;
}

enum {
    TAG_REFERENCE = 6,
    TAG_MUT_REFERENCE,
    TAG_STRUCT,
    TAG_PARAMETER,
    TAG_VECTOR,
    TAG_INSTANCE,
    TAG_FUNCTION = 0x10,
};

/* By tag. Only integers have a size. */
static const struct {
    const char *name;
    size_t size;
} PRIMITIVES[] = {
    [1] = {"bool", 0},  {"u8", 1},      {"u64", 8},
    {"u128", 16},       {"address", 0}, [0xC] = {"signer", 0},
    {"u16", 2},         {"u32", 4},     {"u256", 32},
    [0x11] = {"i8", 1}, {"i16", 2},     {"i32", 4},
    {"i64", 8},         {"i128", 16},   {"i256", 32},
};

size_t asm_types(assembly *a, const char *end, buffer *out) {
    size_t count = 0;
    for (; asm_more(a, end); count++)
        asm_type(a, out);
    return count;
}

static void function_type(assembly *a, buffer *out) {
    buffer parts = {0};
    size_t parameters = asm_types(a, "|", &parts);
    size_t results = asm_accept(a, "(") ? asm_types(a, ")", &parts) : 0;
    buffer_byte(out, TAG_FUNCTION);
    buffer_byte(out, asm_accept(a, "has") ? asm_abilities(a, false) : 0);
    bcs_write_uleb(out, parameters);
    asm_counted(out, results, &parts);
}

static void named_type(assembly *a, buffer *out) {
    for (size_t tag = 0; tag < COUNT_OF(PRIMITIVES); tag++) {
        if (PRIMITIVES[tag].name && asm_accept(a, PRIMITIVES[tag].name)) {
            buffer_byte(out, (uint8_t)tag);
            return;
        }
    }
    const char *name = asm_take(a);
    const asm_symbol *parameter = asm_find(a, ASM_TYPE_PARAMETER, name);
    bool generic = asm_accept(a, "<");
    buffer_byte(out, parameter ? TAG_PARAMETER : generic ? TAG_INSTANCE : TAG_STRUCT);
    bcs_write_uleb(out, parameter ? parameter->value : asm_lookup(a, ASM_TYPE, name));
    buffer arguments = {0};
    if (generic)
        asm_counted(out, asm_types(a, ">", &arguments), &arguments);
}

void asm_type(assembly *a, buffer *out) {
    if (asm_accept(a, "(")) {
        asm_type(a, out);
        asm_expect(a, ")");
    } else if (asm_accept(a, "&")) {
        buffer_byte(out, asm_accept(a, "mut") ? TAG_MUT_REFERENCE : TAG_REFERENCE);
        asm_type(a, out);
    } else if (asm_accept(a, "vector")) {
        buffer_byte(out, TAG_VECTOR);
        asm_expect(a, "<");
        asm_type(a, out);
        asm_expect(a, ">");
    } else if (asm_accept(a, "|")) {
        function_type(a, out);
    } else {
        named_type(a, out);
    }
}

size_t asm_signature(assembly *a, size_t count, buffer *types) {
    buffer row = {0};
    asm_counted(&row, count, types);
    return asm_intern(a, ASM_SIGNATURES, &row);
}

void asm_value(assembly *a, const uint8_t *type, buffer *out) {
    if (asm_accept(a, "raw")) {
        mg_bytes raw = asm_bytes(a);
        buffer_add(out, raw.data, raw.size);
    } else if (asm_accept(a, "@")) {
        mg_address address;
        if (!mg_address_parse(asm_take(a), &address, NULL))
            asm_fail(a, "a bad address");
        bcs_write_address(out, &address);
    } else if (*type == TAG_VECTOR && asm_accept(a, "[")) {
        buffer items = {0};
        size_t count = 0;
        for (; asm_more(a, "]"); count++)
            asm_value(a, type + 1, &items);
        asm_counted(out, count, &items);
    } else if (*type == TAG_VECTOR) {
        bcs_write_bytes(out, asm_bytes(a));
    } else if (asm_at(a, "true") || asm_at(a, "false")) {
        buffer_byte(out, asm_take(a)[0] == 't');
    } else {
        asm_integer(a, PRIMITIVES[*type].size, out);
    }
}
