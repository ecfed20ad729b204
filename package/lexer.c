#include "package/lexer.h"

#include "package/move_source.h"

typedef struct lexer {
    const char *at;
    const char *end;
    uint32_t line;
} lexer;

static bool looks_at(const lexer *in, const char pair[2]) {
    return in->end - in->at >= 2 && in->at[0] == pair[0] && in->at[1] == pair[1];
}

static void advance(lexer *in, size_t count) {
    for (; count > 0 && in->at < in->end; count--)
        in->line += *in->at++ == '\n';
}

/* Of the comment or string that comes next; 0 if none does. */
static size_t prose_size(const lexer *in) {
    return skip_prose((mg_bytes){(const uint8_t *)in->at, (size_t)(in->end - in->at)}, 0);
}

static void skip_space(lexer *in) {
    while (in->at < in->end) {
        if (looks_at(in, "//") || looks_at(in, "/*"))
            advance(in, prose_size(in));
        else if ((uint8_t)*in->at <= ' ' || (uint8_t)*in->at > '~')
            advance(in, 1);
        else
            return;
    }
}

static void skip_token(lexer *in) {
    if (is_word_byte((uint8_t)*in->at)) {
        while (in->at < in->end && is_word_byte((uint8_t)*in->at))
            in->at++;
    } else if (*in->at == '"') {
        advance(in, prose_size(in));
    } else {
        advance(in, looks_at(in, "::") || looks_at(in, "<<") || looks_at(in, ">>") ? 2 : 1);
    }
}

/* With `tokens` NULL it only counts them. */
static size_t scan(mg_bytes source, ap_token *tokens) {
    if (source.size == 0)
        return 0;
    lexer in = {(const char *)source.data, (const char *)source.data + source.size, 1};
    size_t count = 0;
    for (skip_space(&in); in.at < in.end; skip_space(&in), count++) {
        lexer start = in;
        skip_token(&in);
        if (tokens)
            tokens[count] = (ap_token){start.at, (uint32_t)(in.at - start.at), start.line};
    }
    return count;
}

bool ap_tokenize(mg_bytes source, arena *pool, ap_span *tokens) {
    ap_token *first = arena_new(pool, ap_token, scan(source, NULL));
    if (first)
        *tokens = (ap_span){first, first + scan(source, first)};
    return first != NULL;
}

bool ap_accept(ap_span *span, const char *text) {
    bool matches = span->at < span->end && ap_token_is(span->at, text);
    if (matches)
        span->at++;
    return matches;
}

static int nesting_of(const ap_token *token) {
    char c = token->text[0];
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

ap_span ap_step_over(ap_span *span) {
    if (span->at == span->end)
        return *span;
    long depth = nesting_of(span->at++);
    ap_span inside = {span->at, span->at};
    while (depth > 0 && span->at < span->end) {
        inside.end = span->at;
        depth += nesting_of(span->at++);
    }
    return inside;
}

ap_span ap_split(ap_span *span, const char *separator) {
    ap_span part = {span->at, span->at};
    while (span->at < span->end && !ap_accept(span, separator)) {
        ap_step_over(span);
        part.end = span->at;
    }
    return part;
}

bool ap_find_entry(ap_span list, mg_bytes name, ap_span *value) {
    while (list.at < list.end) {
        ap_span entry = ap_split(&list, ",");
        if (entry.at == entry.end || !bytes_equal(ap_token_text(entry.at++), name))
            continue;
        if (entry.at < entry.end && ap_token_is(entry.at, "("))
            entry = ap_step_over(&entry);
        else if (!ap_accept(&entry, "=") && entry.at < entry.end)
            continue;
        if (value)
            *value = entry;
        return true;
    }
    return false;
}

bool ap_find_source_attribute(ap_span attributes, const char *name, ap_span *value) {
    while (ap_accept(&attributes, "#"))
        if (ap_find_entry(ap_step_over(&attributes), text_bytes(name), value))
            return true;
    return false;
}
