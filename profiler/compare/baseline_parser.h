/* What the readers of a baseline's two formats share. Each line of a file is a statement: a word,
 * a name in quotes, and KEY=VALUE pairs. */
#ifndef MOVEGAS_PROFILER_COMPARE_BASELINE_PARSER_H
#define MOVEGAS_PROFILER_COMPARE_BASELINE_PARSER_H

#include "profiler/compare/baseline.h"

typedef struct statement {
    size_t depth; /* its indentation */
    mg_bytes word;
    mg_bytes rest; /* what has not been read yet */
    const char *name;

    /* What parser_read_name_and_figures finds. */
    mg_bytes schedule;
    bool lacks_outcomes;
    uint64_t transactions, failures, price, gas_version, traversal_gas, distance;
    uint64_t amount[MG_CATEGORY_COUNT];
} statement;

typedef struct parser {
    mg_baseline *baseline;
    statement line;
    buffer name;
    baseline_case *open; /* the case that is being read, or NULL */

    /* For format 2: */
    char schedule[FINGERPRINT_SIZE];
    uint64_t gas_version;
    mg_cost unclaimed; /* what the open case has, and none of its parts so far */

    /* For format 1: */
    uint64_t price;
    mg_cost nodes_total;
    dictionary lines_seen;
    uint32_t last_node;
    size_t last_depth;
    size_t node_count;
} parser;

static inline bool is_word(mg_bytes bytes, const char *word) {
    return bytes_equal(bytes, text_bytes(word));
}

/* Takes the next line off the file, and reads its word. False if it is blank, or a comment. */
bool parser_take_statement(statement *line, mg_bytes *file);
/* Takes the bytes up to `stop`, and drops the stop too. */
mg_bytes parser_take_until(mg_bytes *text, uint8_t stop);
/* Empty at the end of the text. */
mg_bytes parser_take_word(mg_bytes *text);
/* Appends text up to a quote that has no backslash, and gives how much that was; or SIZE_MAX. */
size_t parser_unescape(mg_bytes text, buffer *out);
bool parser_read_number(mg_bytes key, mg_bytes value, uint64_t *number, mg_error *error);

/* Reads a name in quotes into the parser's `name`. */
bool parser_read_name(parser *reader, mg_error *error);
/* Reads the statement's name, and then its figures. Unknown keys are skipped. */
bool parser_read_name_and_figures(parser *reader, mg_error *error);
/* The error for a statement of no known word. */
bool parser_refuse_word(const parser *reader, mg_error *error);
/* Starts a case with the statement's name and totals. */
bool parser_open_case(parser *reader, mg_bytes schedule, mg_error *error);
/* Amounts as a cost, at a price in octas for a million internal units. */
mg_cost cost_at_price(const uint64_t amount[MG_CATEGORY_COUNT], uint64_t price);

/* In baseline_format_1.c. The second checks the open case, and makes its summary. */
bool read_format_1(parser *reader, mg_error *error);
bool close_case_1(parser *reader, mg_error *error);

#endif
