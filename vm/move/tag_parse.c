/* Type tags from text. Recursion is bounded by TAG_MAX_NESTING. */
#include "vm/move/tag.h"

#include "base/hex.h"

enum {
    LIST_MAX = 127, /* items in one list, so that its count takes one byte */
    ADDRESS_NAME_SIZE = 256,
};

typedef struct parser {
    const char *text;
    const char *at;
    tag_address_resolver *resolve;
    void *user;
    buffer *out;
    mg_error *error;
} parser;

static bool fail(parser *p, const char *problem) {
    return error_set(p->error, MG_ERROR_ARGUMENT, "type \"%.300s\": %s at character %zu", p->text,
                     problem, (size_t)(p->at - p->text) + 1);
}

static char peek(parser *p) {
    p->at += strspn(p->at, " \t\r\n");
    return *p->at;
}

static bool accept(parser *p, const char *token) {
    peek(p);
    size_t size = strlen(token);
    if (strncmp(p->at, token, size) != 0)
        return false;
    p->at += size;
    return true;
}

/* The next word, left in place. Profile names, which stand for addresses, may hold a dash. */
static mg_bytes peek_word(parser *p) {
    peek(p);
    size_t size =
        strspn(p->at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$-");
    return (mg_bytes){(const uint8_t *)p->at, size};
}

static bool accept_word(parser *p, const char *word) {
    return bytes_equal(peek_word(p), text_bytes(word)) && accept(p, word);
}

/* Writes a count of zero, which count_item raises. */
static size_t start_list(parser *p) {
    buffer_byte(p->out, 0);
    return p->out->size - 1;
}

static bool count_item(parser *p, size_t list) {
    if (!buffer_check(p->out, p->error))
        return false;
    return p->out->data[list]++ < LIST_MAX || fail(p, "more than 127 types in a list");
}

static bool parse_address(parser *p) {
    mg_bytes word = peek_word(p);
    char name[ADDRESS_NAME_SIZE] = "";
    if (word.size < sizeof name)
        memcpy(name, word.data, word.size);
    mg_address address;
    bool is_named = p->resolve && name[0] != '\0' && strncmp(name, "0x", 2) != 0 &&
                    p->resolve(p->user, name, &address);
    if (!is_named && !mg_address_parse(name, &address, NULL))
        return fail(p, "expected a primitive type, vector<...> or ADDRESS::MODULE::NAME");
    p->at += word.size;
    bcs_write_address(p->out, &address);
    return true;
}

static bool parse_type(parser *p, unsigned nesting_left);

static bool parse_struct(parser *p, unsigned nesting_left) {
    if (!parse_address(p))
        return false;
    for (int part = 0; part < 2; part++) {
        if (!accept(p, "::"))
            return fail(p, "expected \"::\"");
        mg_bytes name = peek_word(p);
        if (!tag_is_identifier(name))
            return fail(p, "expected a name");
        bcs_write_bytes(p->out, name);
        p->at += name.size;
    }
    size_t list = start_list(p);
    if (!accept(p, "<"))
        return true;
    do {
        if (!count_item(p, list) || !parse_type(p, nesting_left))
            return false;
    } while (accept(p, ",") && peek(p) != '>');
    return accept(p, ">") || fail(p, "expected \",\" or \">\"");
}

/* Whether the "|" ahead closes a list of parameters, rather than opening a function type in it. */
static bool at_results(const parser *p) {
    parser ahead = *p;
    return accept(&ahead, "|") && peek(&ahead) == '(';
}

static bool parse_passed_types(parser *p, const char *closer, unsigned nesting_left) {
    size_t list = start_list(p);
    if (!at_results(p) && peek(p) != ')') {
        do {
            tag_passing passing = TAG_BY_VALUE;
            if (accept(p, "&"))
                passing = accept_word(p, "mut") ? TAG_BY_MUTABLE_REFERENCE : TAG_BY_REFERENCE;
            buffer_byte(p->out, passing);
            if (!count_item(p, list) || !parse_type(p, nesting_left))
                return false;
        } while (accept(p, ","));
    }
    return accept(p, closer) || fail(p, "expected |PARAMETERS|(RESULTS)");
}

static bool parse_function(parser *p, unsigned nesting_left) {
    static const char *const abilities[] = {"copy", "drop", "store", "key"};
    if (!parse_passed_types(p, "|", nesting_left))
        return false;
    if (!accept(p, "("))
        return fail(p, "expected results in parentheses");
    if (!parse_passed_types(p, ")", nesting_left))
        return false;
    unsigned set = 0;
    for (bool more = accept_word(p, "has"); more; more = accept(p, "+")) {
        unsigned i = 0;
        while (i < COUNT_OF(abilities) && !accept_word(p, abilities[i]))
            i++;
        if (i == COUNT_OF(abilities))
            return fail(p, "expected an ability");
        set |= 1U << i;
    }
    buffer_byte(p->out, (uint8_t)set);
    return true;
}

static bool parse_type(parser *p, unsigned nesting_left) {
    for (unsigned kind = 0; kind < TAG_KIND_COUNT; kind++) {
        if (tag_primitive_name(kind) && accept_word(p, tag_primitive_name(kind))) {
            buffer_byte(p->out, (uint8_t)kind);
            return true;
        }
    }
    if (nesting_left == 0)
        return fail(p, "nested more than 128 deep");
    if (accept(p, "|")) {
        buffer_byte(p->out, TAG_FUNCTION);
        return parse_function(p, nesting_left - 1);
    }
    if (!accept_word(p, "vector")) {
        buffer_byte(p->out, TAG_STRUCT);
        return parse_struct(p, nesting_left - 1);
    }
    buffer_byte(p->out, TAG_VECTOR);
    return (accept(p, "<") || fail(p, "expected \"<\"")) && parse_type(p, nesting_left - 1) &&
           (accept(p, ">") || fail(p, "expected \">\""));
}

static bool finish(parser *p) {
    return (peek(p) == '\0' || fail(p, "unexpected text")) && buffer_check(p->out, p->error);
}

bool tag_parse_named(const char *text, tag_address_resolver *resolve, void *user, buffer *out,
                     mg_error *error) {
    parser p = {text, text, resolve, user, out, error};
    return parse_type(&p, TAG_MAX_NESTING) && finish(&p);
}

bool tag_parse(const char *text, buffer *out, mg_error *error) {
    return tag_parse_named(text, NULL, NULL, out, error);
}

bool tag_parse_struct(const char *text, buffer *out, mg_error *error) {
    parser p = {.text = text, .at = text, .out = out, .error = error};
    return parse_struct(&p, TAG_MAX_NESTING - 1) && finish(&p);
}
