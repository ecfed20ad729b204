/* Move source as tokens, and the few ways in which we look through them. It takes any bytes: the
 * compiler has already judged the text. */
#ifndef MOVEGAS_PACKAGE_LEXER_H
#define MOVEGAS_PACKAGE_LEXER_H

#include "base/arena.h"
#include "base/buffer.h"

/* A name, a number, a string, "::", "<<", ">>", or any other one character. */
typedef struct ap_token {
    const char *text;
    uint32_t size;
    uint32_t line;
} ap_token;

typedef struct ap_span {
    const ap_token *at;
    const ap_token *end;
} ap_span;

/* The tokens point into `source`. False if memory runs out. */
bool ap_tokenize(mg_bytes source, arena *pool, ap_span *tokens);

static inline mg_bytes ap_token_text(const ap_token *token) {
    return (mg_bytes){(const uint8_t *)token->text, token->size};
}

static inline bool ap_token_is(const ap_token *token, const char *text) {
    return token->text[0] == text[0] && bytes_equal(ap_token_text(token), text_bytes(text));
}

/* Steps past the first token if it is this one. */
bool ap_accept(ap_span *span, const char *text);
/* Steps past one token; or, from an opening bracket, past its closing one. Returns what was between
 * the brackets. */
ap_span ap_step_over(ap_span *span);
/* Returns all up to the next `separator` outside brackets, or to the end, and steps past it. */
ap_span ap_split(ap_span *span, const char *separator);

/* Finds `name` in a list such as `a, b = 1, c(d)`, and gives what follows it: nothing, the value,
 * or what is in the brackets. */
bool ap_find_entry(ap_span list, mg_bytes name, ap_span *value);
/* The same among attributes, such as `#[a, b] #[c(d)]`. */
bool ap_find_source_attribute(ap_span attributes, const char *name, ap_span *value);

#endif
