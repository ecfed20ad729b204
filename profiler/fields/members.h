/* The members of a resource group. */
#ifndef MOVEGAS_PROFILER_FIELDS_MEMBERS_H
#define MOVEGAS_PROFILER_FIELDS_MEMBERS_H

#include "base/buffer.h"

#include <movegas/charged.h>

typedef struct group_member {
    mg_bytes tag; /* its StructTag */
    mg_bytes value;
    size_t size;         /* in the group: its tag, its length and its value */
    const mg_type *type; /* NULL if it cannot be laid out */
} group_member;

/* Start from `{0}`, and free `members`. It may be filled again and again. */
typedef struct member_list {
    size_t group_size;
    group_member *members; /* in the order of their tags' bytes */
    size_t count;
    size_t capacity;
} member_list;

/* Lists the members as far as they can be read. False if memory runs out. */
bool members_read(member_list *list, mg_chain *chain, mg_bytes group);

#endif
