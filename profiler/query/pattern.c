#include "profiler/query/pattern.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MAX_PATTERN_SIZE = 4096,
    /* The matcher keeps its states here, six numbers to each. Its time for a character grows with
     * the square of their count. */
    WORKSPACE_SIZE = 6 * 512,
    MAX_STEPS = 100000, /* matches begun in one name: at each place, and for each look-around */
    REASON_SIZE = 128,
};

struct name_pattern {
    const char *text;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    int fault;
    int workspace[WORKSPACE_SIZE];
};

void pattern_free(name_pattern *pattern) {
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->limits);
    free(pattern);
}

static bool report(const char *text, int fault, mg_error *error) {
    if (fault == PCRE2_ERROR_HEAP_FAILED || fault == PCRE2_ERROR_NOMEMORY)
        return error_memory(error);
    if (fault == PCRE2_ERROR_PATTERN_TOO_LARGE || fault == PCRE2_ERROR_DFA_WSSIZE ||
        fault == PCRE2_ERROR_MATCHLIMIT)
        return error_set(error, MG_ERROR_LIMIT, "the pattern '%.200s' repeats or branches too much",
                         text);
    PCRE2_UCHAR reason[REASON_SIZE] = "";
    pcre2_get_error_message(fault, reason, sizeof reason);
    return error_set(error, MG_ERROR_ARGUMENT, "'%.200s' is not a valid pattern: %s", text,
                     fault == PCRE2_ERROR_DFA_UITEM ? "back-references are not supported"
                                                    : (const char *)reason);
}

name_pattern *pattern_compile(const char *text, mg_error *error) {
    if (strlen(text) > MAX_PATTERN_SIZE) {
        error_fill(error, MG_ERROR_LIMIT, "a pattern has more than %d bytes", MAX_PATTERN_SIZE);
        return NULL;
    }
    name_pattern *pattern = calloc(1, sizeof *pattern);
    int fault = PCRE2_ERROR_NOMEMORY;
    if (pattern) {
        pattern->text = text;
        pattern->match = pcre2_match_data_create(1, NULL);
        pattern->limits = pcre2_match_context_create(NULL);
    }
    if (pattern && pattern->match && pattern->limits) {
        pcre2_set_match_limit(pattern->limits, MAX_STEPS);
        pattern->code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                      PCRE2_NO_AUTO_POSSESS, &fault, &(PCRE2_SIZE){0}, NULL);
        if (pattern->code)
            return pattern;
    }
    pattern_free(pattern);
    report(text, fault, error);
    return NULL;
}

bool pattern_matches(name_pattern *pattern, const char *name) {
    if (pattern->fault)
        return false;
    int found = pcre2_dfa_match(pattern->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0,
                                PCRE2_DFA_SHORTEST, pattern->match, pattern->limits,
                                pattern->workspace, WORKSPACE_SIZE);
    if (found < 0 && found != PCRE2_ERROR_NOMATCH)
        pattern->fault = found;
    return found >= 0;
}

bool pattern_check(const name_pattern *pattern, mg_error *error) {
    return !pattern->fault || report(pattern->text, pattern->fault, error);
}
