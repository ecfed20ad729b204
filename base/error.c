#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Programs allocate an mg_error themselves, so it cannot gain a field. The cause lies in the last
 * byte of `message`, which the text and its terminator never reach. */
enum {
    CAUSE_AT = sizeof((mg_error *)0)->message - 1,
    LONGEST_MESSAGE = CAUSE_AT - 1,
};

mg_cause mg_error_cause(const mg_error *error) {
    return error->code == MG_OK ? MG_CAUSE_NONE : (mg_cause)(uint8_t)error->message[CAUSE_AT];
}

void error_fill_cause(mg_error *error, mg_cause cause) {
    if (error)
        error->message[CAUSE_AT] = (char)cause;
}

static void append(mg_error *error, const char *text) {
    size_t used = strlen(error->message);
    size_t size = strnlen(text, LONGEST_MESSAGE - used);
    memcpy(error->message + used, text, size);
    error->message[used + size] = '\0';
}

/* The message becomes "FORMATTED: cause", or just the first part if there is no cause. */
PRINTF_LIKE(3, 0)
static void compose(mg_error *error, const char *cause, const char *format, va_list arguments) {
    mg_error composed = {.code = error->code}; /* the arguments may point into *error */
    vsnprintf(composed.message, LONGEST_MESSAGE + 1, format, arguments);
    if (cause) {
        append(&composed, ": ");
        append(&composed, cause);
    }
    *error = composed;
}

void error_fill(mg_error *error, mg_error_code code, const char *format, ...) {
    if (!error)
        return;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    compose(error, NULL, format, arguments);
    va_end(arguments);
}

void error_fill_context(mg_error *error, const char *format, ...) {
    if (!error)
        return;
    mg_cause cause = mg_error_cause(error);
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
    error_fill_cause(error, cause);
}

void error_fill_system(mg_error *error, int number, const char *format, ...) {
    if (!error)
        return;
    char cause[128];
    if (strerror_r(number, cause, sizeof cause) != 0)
        snprintf(cause, sizeof cause, "system error %d", number);
    error->code = number == ENOMEM   ? MG_ERROR_MEMORY
                  : number == ENOENT ? MG_ERROR_NOT_FOUND
                                     : MG_ERROR_IO;
    va_list arguments;
    va_start(arguments, format);
    compose(error, cause, format, arguments);
    va_end(arguments);
}
