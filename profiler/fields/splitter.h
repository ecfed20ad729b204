/* Splits the bytes of a value by field, and compares them with those of the value before it. */
#ifndef MOVEGAS_PROFILER_FIELDS_SPLITTER_H
#define MOVEGAS_PROFILER_FIELDS_SPLITTER_H

#include "base/bcs.h"
#include "profiler/fields/members.h"
#include "profiler/log/detail.h"

/* Its fields' texts belong to the chain's layouts. Set `field_count` to 0 before each charge. */
typedef struct splitter {
    mg_chain *chain;
    bool is_read; /* integers' widths are not wanted */
    log_field fields[DETAIL_MAX_FIELDS];
    uint32_t first_child[DETAIL_MAX_FIELDS];  /* or 0 */
    uint32_t next_sibling[DETAIL_MAX_FIELDS]; /* or 0 */
    uint32_t field_count;
    bool out_of_memory;
} splitter;

/* NULL if the type cannot be laid out, as when a saved case lacks its module. */
const mg_type *splitter_type(splitter *work, const char *name);

/* Each of these adds a tree. An empty value is one that does not exist. Bytes that cannot be read
 * as their type, which may be NULL, count for the nearest field that holds them all. */
void split_value(splitter *work, const mg_type *type, mg_bytes before, mg_bytes after);
void split_group(splitter *work, const member_list *before, const member_list *after);
/* A group that is paid for with one member's load. It is split by member only. */
void split_loaded_group(splitter *work, const member_list *group);

/* Whether the type is this struct, with any type arguments. */
bool type_is(const mg_type *type, const char *name);

#endif
