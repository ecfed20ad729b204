/* The VM's handle: how it is set up, and its runs and stages. One thread at a time may use it. */
#ifndef MOVEGAS_VM_MOVE_ENGINE_H
#define MOVEGAS_VM_MOVE_ENGINE_H

#include "base/arena.h"
#include "vm/move/cell.h"
#include "vm/move/function.h"
#include "vm/move/heap.h"
#include "vm/move/meter.h"
#include "vm/move/native.h"
#include "vm/move/verify/verify.h"

/* Which functions keep one call cache, however they are reached. See call_tree.h. */
typedef enum mv_cache_sharing {
    MV_SHARE_ALL,
    MV_SHARE_NON_GENERIC,
    MV_SHARE_NONE,
} mv_cache_sharing;

/* The chain's switches and limits, as far as the language is concerned. */
typedef struct mv_config {
    mv_prices prices;
    mv_verify_config verifier;
    bool lazy_loading;       /* a module is paid for when first touched, not up front */
    bool call_cache;         /* a generic call pays for its type arguments once per mv_run */
    bool pack_checks_depth;  /* packing walks the type, which visits modules */
    bool natives_pay_at_end; /* see mv_charge */
    bool can_capture_option; /* a persistent closure may hold an Option */
    bool limits_serialized_depth;
    bool signer_is_struct; /* it is sized without a variant number */
    bool trusts_framework; /* code at 0x0 to 0xf has no run-time type checks: see type_checks.h */
    bool hides_dependency_limit; /* inside an instruction it is a VERIFICATION_ERROR too */
    mv_cache_sharing cache_sharing;
    uint32_t max_type_nodes;
    uint32_t max_type_depth;
    uint32_t max_layout_nodes;
    bool charge_each_step; /* never charge a block at once: slower, with the same results */
} mv_config;

/* The limits that Move chains commonly have, with all prices zero. */
mv_config mv_default_config(void);

/* What the VM asks of the chain around it. Each callback may throw. */
typedef struct mv_host {
    void *user;
    /* False if there is no such module. The bytes are copied. */
    bool (*read_module)(void *user, const mg_address *address, const char *name, mg_bytes *bytes);
    /* `type` is laid out and its module read. `*stored` starts cleared. */
    void (*read_resource)(void *user, const mg_address *address, const mv_type *type,
                          mv_stored *stored);
    /* Sets `function->native`, having checked that it can handle the function's parameter and
     * result types. If it is left NULL, the call is refused by name. */
    void (*bind_native)(void *user, mv_function *function);
    /* Optional. True if, from a generic call into this module until the next generic call, what is
     * passed to natives goes on counting against the memory quota. */
    bool (*retains_arguments)(const mv_binary *binary);
    /* Optional. Says which structs are delayed fields. */
    mv_delayed_kind (*delayed_kind)(const mv_type *type);
    /* Optional. Where VMs share the modules that they have read: see verify/module_cache.h. */
    struct mv_module_cache *(*module_cache)(void *user);
} mv_host;

/* Lets a tool look at the arguments of calls of chosen functions; other calls pay nothing for it.
 * Set it before the VM meets any function. */
typedef struct mv_watcher {
    void *user;
    bool (*is_watched)(void *user, const mv_function *function);
    /* The call is paid for, and `arguments` is laid out as its parameters. It may throw. */
    void (*entering)(void *user, const mv_function *function, const void *arguments);
} mv_watcher;

typedef struct mv_code_index {
    hash_index types;
    hash_index functions;
} mv_code_index;

struct mv_vm {
    mv_config config; /* fixed for the VM's life */
    mv_host host;
    mv_watcher watcher;
    mv_failure failure;
    mv_cell *cells;        /* of this stage */
    arena code;            /* holds types and functions */
    uint64_t generation;   /* changes when any of them are dropped */
    void *note;            /* the host's own, in `code`; cleared when that is dropped */
    bool delays_fields;    /* in this stage; the host sets it. See delayed.h */
    bool forgives_delayed; /* likewise */
    mg_status forgiven;    /* the first failure that this let pass in the run, if any */
    bool metered;
    bool observed; /* metered, with a hook attached */
    const mg_hooks *hooks;
    size_t hook_count;
    const struct mg_cancel *cancel; /* may be NULL */

    /* The rest is private to vm/move. */
    mv_meter meter;
    mv_meter parked_meter; /* while metering is off */
    mv_meter free_meter;   /* what stands in for it then, as it starts */
    int64_t fuel;          /* execution gas that can be spent before the meter needs a look */
    int64_t fuel_issued;
    uint64_t fuel_ration; /* how much is issued at a time */

    struct mv_guard *guard;
    arena names; /* holds binaries */
    mv_binary *binaries;
    mv_binary *scripts;
    size_t script_bytes;
    struct mv_retired *retired;
    const mv_type *primitives[MV_KIND_LIMIT];
    mv_code_index framework_code; /* what names the framework's modules alone */
    mv_code_index user_code;
    bool framework_imports_users; /* so the two must go together */
    bool has_stale_code;          /* in `code`, since user code was dropped */

    uint64_t visit;       /* numbers the set of modules paid for */
    arena run;            /* lasts for the run */
    struct mv_tree *tree; /* NULL until a hook needs a path */
    struct mv_path *roots;
    uint32_t path_count;
    bool has_lost_step; /* there was no memory to tally one */
    bool stepping;      /* blocks are single steps */
    bool tracing;       /* a hook wants steps or calls in order */
    bool reports_natives;
    const struct mv_block *open_block;
    struct mv_path *open_path;

    mv_heap heap;
    hash_index cell_index;
    mv_cell **last_cell;
    mv_cell no_cell; /* absorbs writes through references to locals */
    buffer scratch;  /* what mv_serialize returns */
    buffer key;      /* of a lookup */
    arena work;      /* of one translation */

    uint64_t entry;                 /* numbers the calls of mv_run */
    struct mv_call_tree *call_tree; /* of that call, if the caches are not all shared */
    bool running;
    uint8_t *stack;
    struct mv_frame *frames;
    struct mv_frame *frame; /* the running one; NULL outside Move code */
    mv_call call_in_progress;
    mv_call *native_call; /* that one, or NULL outside a native */
    struct mv_path *native_path;
    struct mv_op *trap; /* the op that a TRAP stands in for, and its own code */
    uint16_t trapped_code;
    struct mv_op *stop; /* stands for the step at which a trap ends the run */
    const struct mv_block *trap_block;
    uint32_t trap_step;
    uint32_t module_locks;
    bool call_keeps_memory;
};

/* None of these throws. */
mv_vm *mv_vm_new(const mv_config *config, const mv_host *host, mg_error *error);
void mv_vm_free(mv_vm *vm);

/* Starts a run and its first stage, metered, with an unlimited meter. It ends the run before:
 * that one's paths are gone. `hooks` must last as long as the run. The VM calls all callbacks for
 * code, dependencies and resource loads; `begin`, `end` and the rest are the host's to call. */
void mv_begin_run(mv_vm *vm, const mg_hooks *hooks, size_t hook_count);
/* Gives back the memory of a large call tree, once the hooks have heard of the end. */
void mv_end_run(mv_vm *vm);
/* Drops all values and cells. */
void mv_begin_stage(mv_vm *vm);

#endif
