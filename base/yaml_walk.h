/* Reading the nested mappings of a YAML file, one entry at a time. */
#ifndef MOVEGAS_BASE_YAML_WALK_H
#define MOVEGAS_BASE_YAML_WALK_H

#include <movegas/base.h>

enum {
    MAX_YAML_DEPTH = 32
};

typedef struct yaml_entry {
    const char *const *keys; /* from the outermost inwards */
    size_t depth;
    const char *value; /* without spaces at its ends; NULL for a null, a mapping or a list */
    const char *item;  /* a list is visited again for each of its plain items; otherwise NULL */
} yaml_entry;

typedef bool yaml_visitor(void *user, const yaml_entry *entry, mg_error *error);

/* Visits each entry before those within it, and skips what is nested in lists. An error names the
 * file and the line, and quotes nothing from it. */
bool yaml_walk_file(const char *path, size_t limit, yaml_visitor *visit, void *user,
                    mg_error *error);

#endif
