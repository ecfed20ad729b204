/* What the Aptos compiler records in a module beside its code: the names of errors, and attributes
 * such as #[view] and #[resource_group_member]. */
#ifndef MOVEGAS_VM_APTOS_PUBLISH_METADATA_H
#define MOVEGAS_VM_APTOS_PUBLISH_METADATA_H

#include "vm/move/vm.h"

#define AP_METADATA_V0 "aptos::metadata_v0"
#define AP_METADATA_V1 "aptos::metadata_v1"
/* Initia's compiler writes the second form under a key of its own. */
#define AP_METADATA_INITIA "initia::metadata_v0"
#define AP_METADATA_COMPILER "compilation_metadata"

typedef enum ap_attribute_kind {
    AP_ATTRIBUTE_OLD_VIEW,
    AP_ATTRIBUTE_VIEW,
    AP_ATTRIBUTE_GROUP,
    AP_ATTRIBUTE_GROUP_MEMBER,
    AP_ATTRIBUTE_EVENT,
    AP_ATTRIBUTE_RANDOMNESS,
} ap_attribute_kind;

typedef struct ap_attribute {
    const char *owner;    /* the struct's or function's name */
    uint8_t kind;         /* an ap_attribute_kind, or one that we do not know */
    const char *argument; /* the first, or NULL */
    mg_bytes group;       /* for a member, `argument` as a struct tag; empty if it is none */
} ap_attribute;

typedef struct ap_attributes {
    const ap_attribute *items; /* those of one owner lie together */
    size_t count;
} ap_attributes;

/* It points into its module. */
typedef struct ap_metadata {
    bool is_present; /* and readable; otherwise the rest is empty */
    mg_bytes errors;
    ap_attributes structs;
    ap_attributes functions;
} ap_metadata;

/* False only if memory runs out. */
bool ap_read_metadata(const mv_module *module, arena *pool, ap_metadata *metadata);
/* The same, kept in `binary->note`. Reads the module free of charge. Throws. */
const ap_metadata *ap_metadata_of(mv_vm *vm, mv_binary *binary);

/* The owner's first attribute of that kind, or NULL. */
const ap_attribute *ap_find_attribute(const ap_attributes *attributes, const char *owner,
                                      ap_attribute_kind kind);
/* The struct tag of the group that the struct is stored in; empty if it has a slot of its own. */
mg_bytes ap_group_of(const ap_metadata *metadata, const char *struct_name);
bool ap_is_view(const ap_metadata *metadata, const char *function);

/* The name and the comment of the constant that an abort code stands for. False if there is none.
 */
bool ap_explain_abort(const ap_metadata *metadata, uint64_t code, mg_bytes *name,
                      mg_bytes *description);

/* False if the compiler's own entry is damaged. Without one, the code counts as stable. */
bool ap_read_stability(const mv_module *module, bool *is_unstable);

#endif
