/* The bytecode verifier. Code is safe to run once its module has passed mv_verify_structs, the
 * function itself mv_verify_function, and each handle that it reaches a link check. Nothing here
 * changes a module, so threads may verify the same one. */
#ifndef MOVEGAS_VM_MOVE_VERIFY_VERIFY_H
#define MOVEGAS_VM_MOVE_VERIFY_VERIFY_H

#include "vm/move/format/module.h"

/* Steps, and bytes of memory, that one call below may spend. Past it, it gives up. */
enum {
    MV_MAX_VERIFY_WORK = 1 << 26
};

/* What a chain allows. A limit of 0 means none. Where a function takes a config, NULL stands for
 * mv_production_config(). */
typedef struct mv_verify_config {
    uint32_t max_version;
    uint32_t max_loop_depth;
    uint32_t max_type_parameters;
    uint32_t max_parameters;
    uint32_t max_results;
    uint32_t max_basic_blocks;
    uint32_t max_stack_height;
    uint32_t max_pushes;
    uint32_t max_type_nodes;
    uint32_t max_type_depth;
    uint32_t max_structs;
    uint32_t max_variants;
    uint32_t max_fields;
    uint32_t max_functions;
    bool enums;
    bool function_values;
    bool access_specifiers; /* the last member: module_cache.c compares up to here */
} mv_verify_config;

/* Mainnet's limits, with every language feature on. */
const mv_verify_config *mv_production_config(void);

/* All that the types of a module rely on. It looks only at the tables of mv_open_module. */
bool mv_verify_structs(const mv_module *module, const mv_verify_config *config,
                       mv_rejection *failure);
/* The declaration of one function, native or not, of a module whose structs passed. */
bool mv_verify_signature(const mv_module *module, size_t function, const mv_verify_config *config,
                         mv_rejection *failure);

/* What verifying a body learns about it. */
typedef struct mv_body {
    const mv_instruction *code;
    /* The values on the stack before each instruction, or MV_NONE where control never comes: such
     * an instruction is not fully verified, and must not be translated. The stack is empty at every
     * jump and at every jump's target. */
    const uint16_t *heights;
    uint32_t max_height;
} mv_body;

/* Verifies one function of a module whose structs passed: its declaration, its body, and each
 * handle, signature and constant that the body names. If `body` is not NULL it is filled, from
 * `pool`; otherwise `pool` may be NULL. */
bool mv_verify_function(const mv_module *module, size_t function, const mv_verify_config *config,
                        arena *pool, mv_body *body, mv_rejection *failure);

/* For a module or script that was read whole: every declaration, every body, and the rules that no
 * run relies on. No table may hold a row twice, and generic functions may not call each other with
 * ever larger types. (Without that, only a limit on types stops such a run.) */
bool mv_verify_module(const mv_module *module, const mv_verify_config *config,
                      mv_rejection *failure);

/* The chain's bound, when publishing, on the size of a module's types and names for its length. */
bool mv_check_complexity(const mv_module *module, mv_rejection *failure);

/* ---- Links. Both sides have passed mv_verify_structs. ---- */

/* Checks a handle of `importer` against the module that it names, and gives the definition. */
bool mv_check_struct_link(const mv_module *importer, size_t handle, const mv_module *exporter,
                          uint16_t *definition, mv_rejection *failure);
bool mv_check_function_link(const mv_module *importer, size_t handle, const mv_module *exporter,
                            uint16_t *definition, mv_rejection *failure);

/* Sets `*module` to the module, which outlives the check, or to NULL if there is none. Returns
 * false, with `failure` filled, if it cannot tell. */
typedef bool mv_resolver(void *context, mv_module_id id, const mv_module **module,
                         mv_rejection *failure);

/* Checks every handle. Resolves only the direct dependencies. */
bool mv_verify_links(const mv_module *module, mv_resolver *resolve, void *context,
                     mv_rejection *failure);
/* Checks that the module is not among its own dependencies, however indirect. Resolves them all. */
bool mv_verify_acyclic(const mv_module *module, mv_resolver *resolve, void *context,
                       mv_rejection *failure);

/* ---- Upgrades ---- */

typedef struct mv_upgrade_rules {
    bool check_layout;          /* structs keep their fields; enums only gain variants */
    bool check_friends;         /* friends and friend functions stay */
    bool treat_entry_as_public; /* friend entry functions stay even without `check_friends` */
    bool legacy_function_types; /* function types are compared by handle index, not by name */
} mv_upgrade_rules;

/* Whether `next` may replace `current`; if not, the status is BACKWARD_INCOMPATIBLE_MODULE_UPDATE.
 */
bool mv_check_compatible(const mv_module *current, const mv_module *next, mv_upgrade_rules rules,
                         mv_rejection *failure);

#endif
