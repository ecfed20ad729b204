#include "tests/faults/allocator.h"

#include "base/arena.h"
#include "base/error.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    PLACE_SLOTS = 4093
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool is_armed;
    bool has_failed;
    bool on_any_thread;
    pthread_t thread;
    uint64_t left;
    const void *places[PLACE_SLOTS];
} countdown;

void allocator_fail_after(uint64_t count, bool on_any_thread) {
    pthread_mutex_lock(&lock);
    memset(&countdown, 0, sizeof countdown);
    countdown.is_armed = true;
    countdown.on_any_thread = on_any_thread;
    countdown.thread = pthread_self();
    countdown.left = count;
    pthread_mutex_unlock(&lock);
}

bool allocator_recover(void) {
    pthread_mutex_lock(&lock);
    countdown.is_armed = false;
    bool has_failed = countdown.has_failed;
    pthread_mutex_unlock(&lock);
    return has_failed;
}

static bool is_first_at(const void *place) {
    size_t slot = (uintptr_t)place % PLACE_SLOTS;
    while (countdown.places[slot] && countdown.places[slot] != place)
        slot = (slot + 1) % PLACE_SLOTS;
    bool is_first = !countdown.places[slot];
    countdown.places[slot] = place;
    return is_first;
}

/* With a `place`, only its first allocation counts. */
static bool is_due(const void *place) {
    pthread_mutex_lock(&lock);
    bool fails = countdown.is_armed &&
                 (countdown.on_any_thread || pthread_equal(countdown.thread, pthread_self())) &&
                 (!place || is_first_at(place)) && countdown.left-- == 0;
    if (fails) {
        countdown.is_armed = false;
        countdown.has_failed = true;
        errno = ENOMEM;
    }
    pthread_mutex_unlock(&lock);
    return fails;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
#define WRAP(fails, name, parameters, arguments)                                                   \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return (fails) ? NULL : __real_##name arguments;                                           \
    }
#define FIRST_HERE is_due(__builtin_return_address(0))

/* clang-format off */
WRAP(is_due(NULL), malloc, (size_t size), (size))
WRAP(is_due(NULL), calloc, (size_t count, size_t size), (count, size))
WRAP(is_due(NULL), realloc, (void *old, size_t size), (old, size))
WRAP(is_due(NULL), strdup, (const char *text), (text))
WRAP(is_due(NULL), strndup, (const char *text, size_t size), (text, size))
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
