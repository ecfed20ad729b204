/* Reading the tables of a TOML text, one entry at a time. toml++ parses it. */
#ifndef MOVEGAS_PACKAGE_TOML_WALK_H
#define MOVEGAS_PACKAGE_TOML_WALK_H

#include <movegas/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MAX_TOML_DEPTH = 4, /* entries below this are not visited */
    /* Each dot can open a table within a table, and the parser recurses through them. */
    MAX_TOML_DOTS = 8192,
};

typedef struct toml_entry {
    const char *const *keys; /* from the outermost inwards */
    size_t depth;
    const char *value; /* NULL unless it is a string */
    unsigned line;
} toml_entry;

typedef bool toml_visitor(void *user, const toml_entry *entry, mg_error *error);

/* Visits each entry before those within it, in the order of their keys. `text` is UTF-8. An error
 * names the line. */
bool toml_walk(mg_bytes text, toml_visitor *visit, void *user, mg_error *error);

#ifdef __cplusplus
}
#endif

#endif
