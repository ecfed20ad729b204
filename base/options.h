/* Reading an options struct whose first field is its size. A program that was built against other
 * headers may know fewer of its fields than the library does, or more. */
#ifndef MOVEGAS_BASE_OPTIONS_H
#define MOVEGAS_BASE_OPTIONS_H

#include "base/error.h"

/* Copies `given`, which may be NULL, to `copy`. Fields that the program does not know are zero. It
 * fails if the size was left unset, or if the program set a field that this library lacks. */
bool options_read(void *copy, size_t copy_size, const void *given, const char *name,
                  mg_error *error);

/* `OPTIONS_READ(&copy, options, error)` */
#define OPTIONS_READ(copy, given, error)                                                           \
    options_read(copy, sizeof *(copy), 1 ? (given) : (copy), __func__, error)

#endif
