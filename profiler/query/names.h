/* Short spellings of the addresses and types in a log, or in two that are compared. */
#ifndef MOVEGAS_PROFILER_QUERY_NAMES_H
#define MOVEGAS_PROFILER_QUERY_NAMES_H

#include "profiler/log/log.h"

/* Start from `{.logs = {log}}`. It reads the logs when it is first asked. */
typedef struct name_book {
    const mg_gaslog *logs[2];
    bool is_read;
    bool failed;          /* memory ran out, so names are left whole */
    keyed_list addresses; /* long ones, by their text */
    keyed_list modules;   /* by their own names */
    keyed_list answers;
    arena pool;
    buffer draft;
} name_book;

/* See mg_query_shorten and mg_query_fold. */
const char *name_shorten(name_book *book, const char *text);
const char *name_fold(name_book *book, const char *text, size_t width);
void name_book_free(name_book *book);

enum {
    LONG_ADDRESS_SIZE = MG_ADDRESS_TEXT_SIZE - 1,
};

/* The first address in canonical form at or after `text`, a word of its own; empty if none is. */
mg_bytes next_address(const char *text);
/* The module name that follows an address and "::"; empty if none does. */
mg_bytes module_after(mg_bytes address);

#endif
