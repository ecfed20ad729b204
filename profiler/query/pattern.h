/* Users' regular expressions. They go to PCRE2, whose compiler and whose matcher without
 * backtracking both have limits, so no pattern can take much time or memory. */
#ifndef MOVEGAS_PROFILER_QUERY_PATTERN_H
#define MOVEGAS_PROFILER_QUERY_PATTERN_H

#include "base/error.h"

typedef struct name_pattern name_pattern;

/* A text that is no regular expression is MG_ERROR_ARGUMENT. One that is too long, or repeats too
 * much, is MG_ERROR_LIMIT. */
name_pattern *pattern_compile(const char *text, mg_error *error);
/* NULL is ignored. */
void pattern_free(name_pattern *pattern);

/* Whether it matches anywhere in the name. After a failure it never does. */
bool pattern_matches(name_pattern *pattern, const char *name);
/* False if a match could not be finished. */
bool pattern_check(const name_pattern *pattern, mg_error *error);

#endif
