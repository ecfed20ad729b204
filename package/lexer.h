/* Move source as tokens, and ways to step through them. It takes any bytes, since the compiler has
 * already checked the text. */
#ifndef MOVEGAS_PACKAGE_LEXER_H
#define MOVEGAS_PACKAGE_LEXER_H

#include "base/arena.h"
#include "base/buffer.h"

/* A name, a number, a string, "::", "<<", ">>", or any other one character. */
typedef struct move_token {
    const char *text;
    uint32_t size;
    uint32_t line;
} move_token;

typedef struct token_span {
    const move_token *at;
    const move_token *end;
} token_span;

/* The tokens point into `source`. False if memory runs out. */
bool move_tokenize(mg_bytes source, arena *pool, token_span *tokens);

static inline mg_bytes token_text(const move_token *token) {
    return (mg_bytes){(const uint8_t *)token->text, token->size};
}

static inline bool token_is(const move_token *token, const char *text) {
    return token->text[0] == text[0] && bytes_equal(token_text(token), text_bytes(text));
}

/* Whether it is a name or a number. */
bool token_is_word(const move_token *token);

/* Steps past the first token if it is this one. */
bool span_accept(token_span *span, const char *text);
/* Steps past one token; or, from an opening bracket, past its closing one. Returns what was between
 * the brackets. */
token_span span_step_over(token_span *span);
/* Returns all up to the next `separator` outside brackets, or to the end, and steps past it. */
token_span span_split(token_span *span, const char *separator);

/* Finds `name` in a list such as `a, b = 1, c(d)`, and gives what follows it: nothing, the value,
 * or what is in the brackets. */
bool span_find_entry(token_span list, mg_bytes name, token_span *value);
/* The same among attributes, such as `#[a, b] #[c(d)]`. */
bool span_find_attribute(token_span attributes, const char *name, token_span *value);

#endif
