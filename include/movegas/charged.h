/* The stored bytes behind a charge, for hooks that want more than their size.
 *
 * The functions here run no code and charge nothing, so a hook may call them on its own chain. */
#ifndef MOVEGAS_CHARGED_H
#define MOVEGAS_CHARGED_H

#include <movegas/inspect.h>

/* Only the library makes one, and it may gain fields at its end. Values are in BCS, and are empty
 * where there is none. */
typedef struct mg_charged_value {
    mg_bytes before; /* what was read, or what a write replaces */
    mg_bytes after;  /* what is written, or an event's data */
    mg_bytes group;  /* for the load of a group's member, the whole group */

    /* The part of the price that does not depend on size. */
    uint64_t slot_gas;     /* internal units; 0 where a native bills the read */
    uint64_t slot_deposit; /* octas: what a creation pays for the slot, or what it had paid */
    uint64_t deposit;      /* octas: all that the slot held before a write */
} mg_charged_value;

/* What the running `load`, `event` or `write` hook is being told of. It means nothing elsewhere. */
MG_API const mg_charged_value *mg_chain_charged_value(const mg_chain *chain);

/* The layout of a type by its name, or of a group's member by its StructTag, as the running
 * transaction sees it: the modules that it publishes count. It lasts until the hook returns. */
MG_API const mg_type *mg_chain_layout(mg_chain *chain, const char *name, mg_error *error);
MG_API const mg_type *mg_chain_member_layout(mg_chain *chain, mg_bytes tag, mg_error *error);
/* As mg_inspect_size, for such a layout. */
MG_API bool mg_chain_value_size(mg_chain *chain, const mg_type *type, mg_bytes bytes, size_t *size,
                                mg_error *error);

#endif
