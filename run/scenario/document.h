/* A YAML file as a tree, in which every scalar is text and every node knows its line. */
#ifndef MOVEGAS_RUN_SCENARIO_DOCUMENT_H
#define MOVEGAS_RUN_SCENARIO_DOCUMENT_H

#include "base/arena.h"

enum {
    MAX_DOCUMENT_DEPTH = 64,
    MAX_DOCUMENT_NODES = 1000000, /* with every alias written out */
    MAX_MAPPING_KEYS = 1024,
};

typedef enum yaml_kind {
    NODE_TEXT,
    NODE_LIST,
    NODE_MAP,
} yaml_kind;

typedef struct yaml_item {
    yaml_kind kind;
    uint32_t line;
    const char *key;  /* within a mapping; otherwise NULL */
    const char *text; /* "" for a list or a mapping */
    bool is_plain;    /* the text has no quotes */
    struct yaml_item *first;
    struct yaml_item *next;
    size_t count;
    size_t weight; /* the nodes in it, itself too */
    size_t height; /* the levels in it */
} yaml_item;

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is a name that it declares */
#define EACH_ITEM(child, parent)                                                                   \
    for (const yaml_item *child = (parent) ? (parent)->first : NULL; (child);                      \
         (child) = (child)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The tree lasts as long as `pool`. An error starts "PATH:LINE: ". */
const yaml_item *yaml_parse(mg_bytes content, const char *path, arena *pool, mg_error *error);

/* The value of a mapping's key, or NULL. */
const yaml_item *yaml_member(const yaml_item *map, const char *key);
/* Whether it is nothing, "~" or "null", without quotes. */
bool yaml_is_null(const yaml_item *item);
/* Reads "true" or "false", "yes" or "no", "on" or "off", in any case. */
bool yaml_read_truth(const char *text, bool *truth);

#endif
