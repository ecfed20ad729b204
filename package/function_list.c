/* Listing the functions of a text that may not compile. It goes by keywords and does not count on
 * brackets to balance, as declarations.c does for text that has been compiled. */
#include "package/lexer.h"

#include <movegas/move_source.h>

static bool starts_with_pair(token_span in, const char *keyword) {
    return in.end - in.at >= 2 && token_is(in.at, keyword) && token_is_word(in.at + 1);
}

/* Leaves `in` after the function's closing brace or semicolon, or else at the next function. */
static uint32_t last_line_of_function(token_span *in) {
    uint32_t name_line = in->at->line;
    for (long depth = 0; in->at < in->end; in->at++) {
        if (starts_with_pair(*in, "fun"))
            return in->at->line > name_line ? in->at->line - 1 : name_line;
        depth += token_is(in->at, "{") - token_is(in->at, "}");
        if (depth <= 0 && (token_is(in->at, "}") || token_is(in->at, ";")))
            return in->at++->line;
    }
    return in->at[-1].line;
}

/* A specification may declare functions of its own, which are no code. */
static void skip_specification(token_span *in) {
    while (in->at < in->end && !token_is(in->at, "{") && !token_is(in->at, ";"))
        in->at++;
    span_step_over(in);
}

static bool visit_functions(token_span in, arena *pool, mg_function_visitor *visit, void *user,
                            mg_error *error) {
    mg_function_extent function = {.module = ""};
    while (in.at < in.end && function.module) {
        if (starts_with_pair(in, "module")) {
            in.at += in.end - in.at >= 4 && token_is(in.at + 2, "::") ? 3 : 1;
            function.module = arena_text(pool, in.at->text, in.at->size);
            in.at++;
        } else if (starts_with_pair(in, "fun")) {
            in.at++;
            function.name = arena_text(pool, in.at->text, in.at->size);
            function.first_line = in.at->line;
            function.last_line = last_line_of_function(&in);
            if (!(function.name || error_memory(error)) || !visit(user, &function, error))
                return false;
        } else if (span_accept(&in, "spec")) {
            skip_specification(&in);
        } else if (span_accept(&in, "script")) {
            function.module = in.at < in.end && token_is(in.at, "{") ? "" : function.module;
        } else {
            in.at++;
        }
    }
    return function.module || error_memory(error);
}

bool mg_move_functions(mg_bytes text, mg_function_visitor *visit, void *user, mg_error *error) {
    arena pool = {0};
    token_span tokens;
    bool ok = (move_tokenize(text, &pool, &tokens) || error_memory(error)) &&
              visit_functions(tokens, &pool, visit, user, error);
    arena_free(&pool);
    return ok;
}
