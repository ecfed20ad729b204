/* Getting a package onto a chain: at its own address, in an object or in a resource account, after
 * the local dependencies that the chain lacks, and in chunks if it is large.
 *
 *     mg_publication *plan = mg_publication_plan(package, chain, NULL, &error);
 *     for (const mg_publication_step *step = mg_publication_steps(plan); step; step = step->next) {
 *         mg_result *result = mg_publication_run(step, chain, &error);
 *         assert(result->success);
 *         mg_result_free(result);
 *     }
 *     mg_publication_free(plan);
 */
#ifndef MOVEGAS_PUBLISH_H
#define MOVEGAS_PUBLISH_H

#include <movegas/chain.h>
#include <movegas/package.h>

enum {
    MG_DEFAULT_CHUNK_SIZE = 55000,
    MG_MAX_PUBLICATION_STEPS = 10000,
};

typedef enum mg_chunking {
    MG_CHUNKS_IF_NEEDED, /* for a package that is too large for one transaction */
    MG_CHUNKS_NEVER,
    MG_CHUNKS_ALWAYS,
} mg_chunking;

/* Compiles the package in `folder` with these named addresses, into its `build` folder. */
typedef bool mg_package_compiler(void *user, const char *folder, const mg_named_address *addresses,
                                 size_t count, mg_error *error);

/* Start from MG_PUBLICATION_OPTIONS_INIT. */
typedef struct mg_publication_options {
    size_t size;
    mg_publish_target target;
    mg_artifacts artifacts;
    /* Who publishes. It may be NULL for MG_PUBLISH_TO_ACCOUNT: then the package's address does. */
    const mg_address *sender;
    /* The named address that stands for the object or the resource account; NULL for the address
     * that the modules have. */
    const char *address_name;
    const mg_address *object; /* the one to upgrade; NULL for the address that the modules have */
    mg_bytes seed;            /* of a resource account */
    const uint64_t *sequence_number; /* of the package's first transaction; NULL for the next */

    mg_chunking chunking; /* of the package itself; a dependency is sent in chunks if it must be */
    size_t chunk_size;    /* default: MG_DEFAULT_CHUNK_SIZE */
    /* Where the module `large_packages` is; by default where the Aptos CLI looks for it. */
    const mg_address *large_packages;

    /* A package that is published from its own address has this many octas credited first, unless
     * that address holds a tenth of them already. */
    uint64_t fund;

    /* Called for each dependency that is to be published, and for the package if it needs another
     * address. Without it, build folders are used as they are and their addresses are replaced. */
    mg_package_compiler *compile;
    void *user;
} mg_publication_options;

#define MG_PUBLICATION_OPTIONS_INIT                                                                \
    { .size = sizeof(mg_publication_options) }

typedef enum mg_publication_step_kind {
    MG_STEP_PUBLISH,      /* it publishes the package, with the last chunk if there are chunks */
    MG_STEP_STAGE_CHUNK,  /* it hands a chunk to `large_packages` */
    MG_STEP_CLEAR_CHUNKS, /* it removes the chunks that a failed publication left there */
    /* The package is too large for a transaction, and the chain has no way to take it in chunks. It
     * is installed with mg_chain_call, which has no fee and says nothing of what publishing costs.
     */
    MG_STEP_INSTALL,
} mg_publication_step_kind;

typedef struct mg_publication_step {
    const struct mg_publication_step *next;
    mg_publication_step_kind kind;
    mg_package *package; /* with the addresses that it is published with */
    bool is_dependency;
    mg_transaction *transaction; /* its sender is set, and its other terms are yours to set */
    uint64_t fund;               /* octas to credit the sender with first */
} mg_publication_step;

typedef struct mg_publication mg_publication;

/* Works out the transactions for the chain as it is now, and changes nothing on it. The package is
 * borrowed until the plan is freed, and may be moved to its new address; it can be planned again.
 * `options` may be NULL. A dependency that is neither on the chain nor local is MG_ERROR_NOT_FOUND,
 * and the error names it. */
MG_API mg_publication *mg_publication_plan(mg_package *package, mg_chain *chain,
                                           const mg_publication_options *options, mg_error *error);
MG_API void mg_publication_free(mg_publication *publication);

/* The first of them. The last one publishes the package itself. The plan owns all that they hold.
 */
MG_API const mg_publication_step *mg_publication_steps(const mg_publication *publication);
/* Where the package's modules will be. */
MG_API const mg_address *mg_publication_address(const mg_publication *publication);

/* Funds and runs a step, and keeps its changes. The result is as that of mg_chain_run. */
MG_API mg_result *mg_publication_run(const mg_publication_step *step, mg_chain *chain,
                                     mg_error *error);

/* The resource account that `creator` gets for this seed. */
MG_API void mg_resource_account_address(const mg_address *creator, mg_bytes seed,
                                        mg_address *account);

#endif
