#include "base/options.h"

#include "base/number.h"

#include <string.h>

bool options_read(void *copy, size_t copy_size, const void *given, const char *name,
                  mg_error *error) {
    memset(copy, 0, copy_size);
    size_t size = given ? *(const size_t *)given : copy_size;
    if (size < sizeof size)
        return error_set(error, MG_ERROR_ARGUMENT,
                         "%s: the options have no size: start them from their _INIT macro", name);
    for (size_t at = copy_size; at < size; at++)
        if (((const uint8_t *)given)[at])
            return error_set(error, MG_ERROR_UNSUPPORTED,
                             "%s: an option is set that libmovegas %s does not have", name,
                             MG_VERSION_STRING);
    if (given)
        memcpy(copy, given, smaller(size, copy_size));
    *(size_t *)copy = copy_size;
    return true;
}
