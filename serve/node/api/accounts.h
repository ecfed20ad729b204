/* Finding an account's resources and modules, and writing them out. */
#ifndef MOVEGAS_SERVE_NODE_API_ACCOUNTS_H
#define MOVEGAS_SERVE_NODE_API_ACCOUNTS_H

#include "serve/node/api/call.h"

/* The type's StructTag. */
static inline mg_bytes struct_tag_of(const mg_type *type) {
    return (mg_bytes){type->tag.data + 1, type->tag.size - 1};
}

/* The key of the slot in which a resource of this type lies: its own, or its group's. */
mg_bytes key_of_resource(api_call *call, const mg_address *owner, const mg_type *type);

/* The name of the type whose StructTag this is, in the call's pool. */
const char *name_of_struct_tag(api_call *call, mg_bytes struct_tag);

/* Finds the resource that the request's first two values name, at the version that the call reads.
 * Its absence is an error. */
bool find_named_resource(api_call *call, const mg_type **type, mg_bytes *value);

/* Each adds an object. */
bool put_resource(api_call *call, const mg_type *type, mg_bytes value);
bool put_module(api_call *call, mg_bytes bytecode);

#endif
