/* Filling an mg_error. Every function returns false, so that `return error_set(...)` fails a call,
 * and accepts a NULL error. */
#ifndef MOVEGAS_BASE_ERROR_H
#define MOVEGAS_BASE_ERROR_H

#include <movegas/cause.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void error_fill(mg_error *error, mg_error_code code, const char *format, ...) PRINTF_LIKE(3, 4);
void error_fill_context(mg_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_fill_system(mg_error *error, int number, const char *format, ...) PRINTF_LIKE(3, 4);
/* Gives a filled error its cause, which error_context and error_copy keep. */
void error_fill_cause(mg_error *error, mg_cause cause);

/* The macros below end in this call so that analysers see their value. */
static inline bool error_false(void) {
    return false;
}

/* error_set(error, code, format, ...) */
#define error_set(...) (error_fill(__VA_ARGS__), error_false())
/* error_context(error, format, ...) puts "CONTEXT: " before the message already there. */
#define error_context(...) (error_fill_context(__VA_ARGS__), error_false())
/* error_system(error, errno, format, ...) gives "TEXT: No such file or directory". */
#define error_system(...) (error_fill_system(__VA_ARGS__), error_false())
/* error_because(error, cause, code, format, ...) is error_set with a cause. */
#define error_because(error, cause, ...)                                                           \
    (error_fill(error, __VA_ARGS__), error_fill_cause(error, cause), error_false())
#define error_memory(error) error_set(error, MG_ERROR_MEMORY, "out of memory")

/* Passes on a failure that was kept in another mg_error. */
static inline bool error_copy(mg_error *error, const mg_error *kept) {
    if (error)
        *error = *kept;
    return false;
}

#endif
