#include "run/batch/filter.h"

#include "base/buffer.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* 0 if it is not names parted by "::". */
static size_t count_parts(const char *name) {
    for (size_t parts = 1;; parts++) {
        size_t size = strspn(name, NAME_LETTERS);
        if (size == 0 || (name[size] && strncmp(name + size, "::", 2) != 0))
            return 0;
        if (!name[size])
            return parts;
        name += size + 2;
    }
}

/* `whole` is how many parts the name has with its address. */
static bool read_name(const char **name, size_t whole, const mg_address_names *names, arena *pool,
                      mg_error *error) {
    size_t parts = count_parts(*name);
    if (parts == 0 || parts > whole)
        return error_set(error, MG_ERROR_ARGUMENT, "cannot filter by '%.200s': expected %s", *name,
                         whole == 2 ? "MODULE or ADDRESS::MODULE"
                                    : "FUNCTION, MODULE::FUNCTION or ADDRESS::MODULE::FUNCTION");
    if (parts < whole)
        return true;
    const char *rest = strchr(*name, ':');
    const char *account = arena_text(pool, *name, (size_t)(rest - *name));
    mg_address address;
    char text[MG_ADDRESS_TEXT_SIZE];
    if (!account)
        return error_memory(error);
    if (!(names && strncmp(account, "0x", 2) != 0 &&
          names->resolve(names->user, account, &address)) &&
        !mg_address_parse(account, &address, error))
        return error_context(error, "cannot filter by '%.200s'", *name);
    *name = arena_format(pool, "%s%s", mg_address_format(&address, text), rest);
    return *name || error_memory(error);
}

static const char **read_names(const char *const *given, size_t whole,
                               const mg_address_names *names, arena *pool, mg_error *error) {
    size_t count = 0;
    while (given && given[count])
        count++;
    const char **list = arena_new(pool, const char *, count + 1);
    if (!list)
        (void)error_memory(error);
    for (size_t i = 0; list && i < count; i++) {
        list[i] = given[i];
        if (!read_name(&list[i], whole, names, pool, error))
            return NULL;
    }
    return list;
}

bool filter_read(filter *chosen, const mg_batch_options *options, arena *pool, mg_error *error) {
    chosen->modules = read_names(options->modules, 2, options->names, pool, error);
    if (chosen->modules)
        chosen->functions = read_names(options->functions, 3, options->names, pool, error);
    return chosen->modules && chosen->functions;
}

/* Whether the first `size` bytes of the text end with the whole parts of one of the names. */
static bool ends_with_any(const char *text, size_t size, const char *const *names) {
    for (const char *const *name = names; *name; name++) {
        size_t length = strlen(*name);
        if (length <= size && memcmp(text + size - length, *name, length) == 0 &&
            (length == size || text[size - length - 1] == ':'))
            return true;
    }
    return !*names;
}

bool filter_keeps(const filter *chosen, const char *function) {
    const char *last = strrchr(function, ':');
    size_t module_size = last && last > function ? (size_t)(last - 1 - function) : 0;
    return ends_with_any(function, module_size, chosen->modules) &&
           ends_with_any(function, strlen(function), chosen->functions);
}
