#include "tests/faults/pieces.h"

#include "base/arena.h"
#include "base/error.h"
#include "tests/support/allocations.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    PLACE_SLOTS = 4093
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const void *places[PLACE_SLOTS];

void pieces_forget_places(void) {
    pthread_mutex_lock(&lock);
    memset((void *)places, 0, sizeof places);
    pthread_mutex_unlock(&lock);
}

static bool is_first_at(const void *place) {
    pthread_mutex_lock(&lock);
    size_t slot = (uintptr_t)place % PLACE_SLOTS;
    while (places[slot] && places[slot] != place)
        slot = (slot + 1) % PLACE_SLOTS;
    bool is_first = !places[slot];
    places[slot] = place;
    pthread_mutex_unlock(&lock);
    return is_first;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
#define WRAP(fails, name, parameters, arguments)                                                   \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return (fails) ? NULL : __real_##name arguments;                                           \
    }
#define FIRST_HERE (is_first_at(__builtin_return_address(0)) && !test_may_allocate())

/* clang-format off */
WRAP(!test_may_allocate(), strdup, (const char *text), (text))
WRAP(!test_may_allocate(), strndup, (const char *text, size_t size), (text, size))
WRAP(FIRST_HERE, arena_take, (arena *pool, size_t size), (pool, size))
WRAP(FIRST_HERE, arena_array, (arena *pool, size_t count, size_t size), (pool, count, size))
WRAP(FIRST_HERE, arena_copy, (arena *pool, const void *data, size_t size), (pool, data, size))
WRAP(FIRST_HERE, arena_text, (arena *pool, const void *text, size_t size), (pool, text, size))
WRAP(FIRST_HERE, arena_string, (arena *pool, const char *text), (pool, text))
/* clang-format on */

char *__wrap_arena_format(arena *pool, const char *format, ...) PRINTF_LIKE(2, 3);
char *__wrap_arena_format(arena *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = FIRST_HERE ? NULL : __real_arena_take(pool, size);
    va_start(arguments, format);
    if (text)
        (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
