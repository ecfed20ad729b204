/* The state keys that the node reads and writes. Each lives in `pool`, and is empty if memory ran
 * out. */
#ifndef MOVEGAS_SERVE_NODE_CHAIN_KEYS_H
#define MOVEGAS_SERVE_NODE_CHAIN_KEYS_H

#include "base/arena.h"
#include "base/bcs.h"

#include <movegas/hooks.h>

enum {
    STRUCT_TYPE_TAG = 7 /* the byte that makes a TypeTag of a StructTag */
};

/* Moves the buffer's content into `pool`, and frees the buffer. */
mg_bytes keep_buffer(arena *pool, buffer *content);

/* Appends the StructTag of a type at 0x1 that has no type arguments. */
void write_framework_tag(buffer *out, const char *module, const char *name);

/* `path` is the StructTag of a resource or group, or the ModuleId of a module. */
mg_bytes account_key(arena *pool, const mg_address *owner, mg_slot_kind kind, mg_bytes path);
/* That path again; empty if `key` is not an account's. */
mg_bytes path_of_key(mg_bytes key);

mg_bytes framework_resource_key(arena *pool, const mg_address *owner, const char *module,
                                const char *name);
mg_bytes module_key(arena *pool, const mg_address *owner, const char *name);
mg_bytes table_item_key(arena *pool, const mg_address *handle, mg_bytes item);

#endif
