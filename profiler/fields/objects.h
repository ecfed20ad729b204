/* What an object's resource group says about the object. */
#ifndef MOVEGAS_PROFILER_FIELDS_OBJECTS_H
#define MOVEGAS_PROFILER_FIELDS_OBJECTS_H

#include "profiler/fields/members.h"

/* All of it points into the group or the chain's layouts. What the group lacks is empty. */
typedef struct object_facts {
    const char *kind; /* NULL if the group is no object's */
    mg_bytes owner;
    mg_bytes asset;  /* of a fungible store */
    mg_bytes symbol; /* of an asset's metadata */
    bool is_bare;    /* it holds nothing but its ObjectCore */
} object_facts;

object_facts object_facts_of(const member_list *group);

#endif
