#include "package/lexer.h"

#include "base/decimal.h"

typedef struct lexer {
    const char *at;
    const char *end;
    uint32_t line;
} lexer;

static bool is_word_byte(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           is_decimal_digit((uint8_t)byte) || byte == '_';
}

bool token_is_word(const move_token *token) {
    return is_word_byte(token->text[0]);
}

static bool looks_at(const lexer *in, const char pair[2]) {
    return in->end - in->at >= 2 && in->at[0] == pair[0] && in->at[1] == pair[1];
}

static void advance(lexer *in, size_t count) {
    for (; count > 0 && in->at < in->end; count--)
        in->line += *in->at++ == '\n';
}

/* Block comments nest. */
static void skip_block_comment(lexer *in) {
    long depth = 0;
    do {
        int change = looks_at(in, "/*") - looks_at(in, "*/");
        depth += change;
        advance(in, change ? 2 : 1);
    } while (depth > 0 && in->at < in->end);
}

static void skip_space(lexer *in) {
    while (in->at < in->end) {
        if ((uint8_t)*in->at <= ' ' || (uint8_t)*in->at > '~') {
            advance(in, 1);
        } else if (looks_at(in, "//")) {
            const char *feed = memchr(in->at, '\n', (size_t)(in->end - in->at));
            in->at = feed ? feed : in->end;
        } else if (looks_at(in, "/*")) {
            skip_block_comment(in);
        } else {
            return;
        }
    }
}

static void skip_token(lexer *in) {
    if (is_word_byte(*in->at)) {
        while (in->at < in->end && is_word_byte(*in->at))
            in->at++;
    } else if (*in->at == '"') {
        for (in->at++; in->at < in->end && *in->at != '"';)
            advance(in, *in->at == '\\' ? 2 : 1);
        advance(in, 1);
    } else {
        advance(in, looks_at(in, "::") || looks_at(in, "<<") || looks_at(in, ">>") ? 2 : 1);
    }
}

/* With `tokens` NULL it only counts them. */
static size_t scan(mg_bytes source, move_token *tokens) {
    if (source.size == 0)
        return 0;
    lexer in = {(const char *)source.data, (const char *)source.data + source.size, 1};
    size_t count = 0;
    for (skip_space(&in); in.at < in.end; skip_space(&in), count++) {
        lexer start = in;
        skip_token(&in);
        if (tokens)
            tokens[count] = (move_token){start.at, (uint32_t)(in.at - start.at), start.line};
    }
    return count;
}

bool move_tokenize(mg_bytes source, arena *pool, token_span *tokens) {
    move_token *first = arena_new(pool, move_token, scan(source, NULL));
    if (first)
        *tokens = (token_span){first, first + scan(source, first)};
    return first != NULL;
}

bool span_accept(token_span *span, const char *text) {
    bool matches = span->at < span->end && token_is(span->at, text);
    if (matches)
        span->at++;
    return matches;
}

static int nesting_of(const move_token *token) {
    char c = token->text[0];
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

token_span span_step_over(token_span *span) {
    if (span->at == span->end)
        return *span;
    long depth = nesting_of(span->at++);
    token_span inside = {span->at, span->at};
    while (depth > 0 && span->at < span->end) {
        inside.end = span->at;
        depth += nesting_of(span->at++);
    }
    return inside;
}

token_span span_split(token_span *span, const char *separator) {
    token_span part = {span->at, span->at};
    while (span->at < span->end && !span_accept(span, separator)) {
        span_step_over(span);
        part.end = span->at;
    }
    return part;
}

bool span_find_entry(token_span list, mg_bytes name, token_span *value) {
    while (list.at < list.end) {
        token_span entry = span_split(&list, ",");
        if (entry.at == entry.end || !bytes_equal(token_text(entry.at++), name))
            continue;
        if (entry.at < entry.end && token_is(entry.at, "("))
            entry = span_step_over(&entry);
        else if (!span_accept(&entry, "=") && entry.at < entry.end)
            continue;
        if (value)
            *value = entry;
        return true;
    }
    return false;
}

bool span_find_attribute(token_span attributes, const char *name, token_span *value) {
    while (span_accept(&attributes, "#"))
        if (span_find_entry(span_step_over(&attributes), text_bytes(name), value))
            return true;
    return false;
}
