/* The modules of one publish request, and the checks that they must pass. All of these throw. */
#ifndef MOVEGAS_VM_APTOS_PUBLISH_BUNDLE_H
#define MOVEGAS_VM_APTOS_PUBLISH_BUNDLE_H

#include "vm/aptos/context.h"
#include "vm/aptos/publish/metadata.h"

typedef struct ap_bundled {
    mv_module *module;
    mv_binary *binary;
    ap_metadata metadata;
    const mv_module *old; /* what it replaces, or NULL */
    ap_metadata old_metadata;
} ap_bundled;

typedef struct ap_bundle {
    ap_context *context;
    const ap_publish_request *request;
    ap_bundled *items;
    size_t count;
} ap_bundle;

/* The bundle's module of that name, or NULL. Never throws. */
const ap_bundled *ap_find_bundled(const ap_bundle *bundle, mv_module_id id);

/* The metadata as publishing sees it: bytecode 5 has no attributes. */
ap_metadata ap_metadata_to_publish(ap_context *context, const mv_module *module);
/* Its keys are known, and each attribute suits the struct or function that it is on. */
void ap_check_metadata(ap_context *context, const ap_bundled *item);
/* Groups and members stay what they were, and each member's group admits it. */
void ap_check_groups(const ap_bundle *bundle);
/* Only the module's own #[event] structs are emitted, and none loses the attribute. */
void ap_check_events(mv_vm *vm, const ap_bundled *item, arena *pool);

#endif
