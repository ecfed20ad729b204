/* Working out the transactions that get a package and its local dependencies onto a chain. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "run/publish/payload.h"

#include "base/arena.h"
#include "base/bcs.h"
#include "base/hex.h"
#include "base/options.h"

#include <stdlib.h>

enum {
    /* A transaction may have 64 KiB, of which its other fields take a few hundred bytes. */
    MAX_WHOLE_PAYLOAD = (64 << 10) - 256,
    MAINNET = 1,
    TESTNET = 2,
    /* An object's address follows from the count of chunks, which a new build can change. */
    MAX_ADDRESS_ATTEMPTS = 4,
};

/* The Aptos CLI's LARGE_PACKAGES_PROD_MODULE_ADDRESS. Other networks have the module at 0x7. */
#define PUBLIC_LARGE_PACKAGES "0x0e1ca3011bdd07246d4d16d909dbb2d6953a86c4735d5acf5865d962c630cce7"

typedef struct owned_package {
    mg_package *package;
    struct owned_package *next;
} owned_package;

struct mg_publication {
    arena pool;
    const mg_publication_step *steps;
    const mg_publication_step **last;
    size_t step_count;
    owned_package *packages;
    mg_address address;
};

typedef struct planner {
    mg_publication *plan;
    mg_chain *chain;
    mg_publication_options options;
    mg_package *package;
    mg_error *error;
} planner;

/* How one package gets onto the chain. */
typedef struct delivery {
    mg_package *package;
    payload sent;
    mg_address sender;
    enum {
        WHOLE,
        IN_CHUNKS,
        INSTALLED,
    } way;
    mg_address large_packages;
    bool has_old_chunks;
    size_t transactions;
} delivery;

void mg_publication_free(mg_publication *publication) {
    if (!publication)
        return;
    for (const mg_publication_step *step = publication->steps; step; step = step->next)
        mg_transaction_free(step->transaction);
    for (const owned_package *owned = publication->packages; owned; owned = owned->next)
        mg_package_free(owned->package);
    arena_free(&publication->pool);
    free(publication);
}

const mg_publication_step *mg_publication_steps(const mg_publication *publication) {
    return publication->steps;
}

const mg_address *mg_publication_address(const mg_publication *publication) {
    return &publication->address;
}

/* --- One package --- */

static bool find_large_packages(const planner *p, delivery *d, bool *exists) {
    mg_chain_info chain;
    if (!mg_chain_describe(p->chain, &chain, p->error))
        return false;
    bool is_public = chain.chain_id == MAINNET || chain.chain_id == TESTNET;
    if (p->options.large_packages)
        d->large_packages = *p->options.large_packages;
    else if (!mg_address_parse(is_public ? PUBLIC_LARGE_PACKAGES : "0x7", &d->large_packages,
                               p->error))
        return false;
    /* A state key: an access path (0) at the address, to the code (0) of a module. */
    buffer path = {0};
    buffer_byte(&path, 0);
    bcs_write_address(&path, &d->large_packages);
    bcs_write_string(&path, "large_packages");
    buffer key = {0};
    buffer_byte(&key, 0);
    bcs_write_address(&key, &d->large_packages);
    bcs_write_bytes(&key, buffer_bytes(&path));
    mg_state_slot slot = {0};
    bool ok = buffer_check(&path, p->error) && buffer_check(&key, p->error) &&
              mg_state_read(mg_chain_state(p->chain), buffer_bytes(&key), &slot, p->error);
    buffer_free(&path);
    buffer_free(&key);
    *exists = slot.exists;
    return ok;
}

static bool find_old_chunks(const planner *p, delivery *d) {
    char address[MG_ADDRESS_TEXT_SIZE];
    const char *type = arena_format(&p->plan->pool, "%s::large_packages::StagingArea",
                                    mg_address_format(&d->large_packages, address));
    if (!type)
        return error_memory(p->error);
    mg_bytes area;
    mg_error problem;
    d->has_old_chunks = mg_chain_resource(p->chain, &d->sender, type, &area, &problem);
    return d->has_old_chunks || problem.code == MG_ERROR_NOT_FOUND ||
           error_copy(p->error, &problem);
}

static bool choose_way(const planner *p, delivery *d, mg_chunking chunking) {
    if (!payload_prepare(&d->sent, d->package, p->error))
        return false;
    bool fits = payload_size(&d->sent) <= MAX_WHOLE_PAYLOAD;
    d->way = WHOLE;
    d->transactions = 1;
    if (chunking == MG_CHUNKS_NEVER || (chunking == MG_CHUNKS_IF_NEEDED && fits))
        return true;
    bool exists;
    char address[MG_ADDRESS_TEXT_SIZE];
    if (!find_large_packages(p, d, &exists))
        return false;
    if (!exists && p->options.large_packages)
        return error_set(p->error, MG_ERROR_NOT_FOUND, "the chain has no module %s::large_packages",
                         mg_address_format(&d->large_packages, address));
    if (!exists || d->sent.target == MG_PUBLISH_TO_RESOURCE_ACCOUNT) {
        d->way = fits ? WHOLE : INSTALLED;
        return true;
    }
    d->way = IN_CHUNKS;
    if (!find_old_chunks(p, d))
        return false;
    d->transactions = d->has_old_chunks + count_chunk_transactions(&d->sent, p->options.chunk_size);
    return p->plan->step_count + d->transactions <= MG_MAX_PUBLICATION_STEPS ||
           error_set(p->error, MG_ERROR_LIMIT,
                     "chunks of %zu bytes would take more than %d transactions",
                     p->options.chunk_size, MG_MAX_PUBLICATION_STEPS);
}

/* Takes over the transaction, which may be NULL after a failure. */
static bool add_step(const planner *p, const delivery *d, mg_publication_step_kind kind,
                     mg_transaction *transaction, uint64_t *fund) {
    mg_publication *plan = p->plan;
    if (!transaction)
        return false;
    mg_publication_step *step = arena_new(&plan->pool, mg_publication_step, 1);
    if (!step) {
        mg_transaction_free(transaction);
        return error_memory(p->error);
    }
    transaction->sender = d->sender;
    *step = (mg_publication_step){.kind = kind,
                                  .package = d->package,
                                  .is_dependency = d->package != p->package,
                                  .transaction = transaction,
                                  .fund = *fund};
    *fund = 0;
    *plan->last = step;
    plan->last = (const mg_publication_step **)&step->next;
    plan->step_count++;
    return true;
}

static bool add_chunk_steps(const planner *p, const delivery *d, uint64_t *fund) {
    if (d->has_old_chunks &&
        !add_step(p, d, MG_STEP_CLEAR_CHUNKS,
                  large_packages_call(&d->large_packages, "cleanup_staging_area", p->error), fund))
        return false;
    for (chunk_cursor cursor = {0}; has_chunks_left(&d->sent, &cursor);) {
        mg_transaction *next = next_chunk_transaction(&d->sent, &d->large_packages,
                                                      p->options.chunk_size, &cursor, p->error);
        if (!add_step(p, d,
                      has_chunks_left(&d->sent, &cursor) ? MG_STEP_STAGE_CHUNK : MG_STEP_PUBLISH,
                      next, fund))
            return false;
    }
    return true;
}

static bool add_steps(const planner *p, const delivery *d) {
    uint64_t fund = d->package != p->package || !p->options.sender ? p->options.fund : 0;
    uint64_t balance = 0;
    if (fund > 0 && !mg_chain_balance(p->chain, &d->sender, &balance, p->error))
        return false;
    fund = balance < fund / 10 ? fund : 0;
    if (d->way == IN_CHUNKS)
        return add_chunk_steps(p, d, &fund);
    bool is_installed = d->way == INSTALLED;
    mg_transaction *whole =
        payload_transaction(&d->sent, is_installed ? &d->sender : NULL, p->error);
    if (!add_step(p, d, is_installed ? MG_STEP_INSTALL : MG_STEP_PUBLISH, whole, &fund))
        return false;
    if (is_installed)
        return mg_transaction_assume(
            whole,
            "the package is too large for one transaction and this chain cannot take it in chunks, "
            "so a direct call installed it: these figures are not what publishing it costs",
            p->error);
    return d->package != p->package || p->options.chunking != MG_CHUNKS_ALWAYS ||
           mg_transaction_assume(
               whole, "this chain cannot take the package in chunks, so it was published whole",
               p->error);
}

/* --- Builds --- */

static const mg_address *home_of(const mg_package *package) {
    return &mg_package_describe(package)->modules[0].address;
}

/* The package in `folder` with these addresses, which the plan then owns. */
static mg_package *open_build(const planner *p, const char *folder,
                              const mg_named_address *addresses, size_t count) {
    const mg_publication_options *options = &p->options;
    owned_package *owned = arena_new(&p->plan->pool, owned_package, 1);
    if (!(owned || error_memory(p->error)) ||
        (options->compile && !options->compile(options->user, folder, addresses, count, p->error)))
        return NULL;
    *owned = (owned_package){mg_package_open(folder, p->error), p->plan->packages};
    p->plan->packages = owned;
    return owned->package && mg_package_set_addresses(owned->package, addresses, count, p->error)
               ? owned->package
               : NULL;
}

static bool move_package(planner *p, const mg_address *address) {
    const mg_package_info *info = mg_package_describe(p->package);
    const char *name = p->options.address_name;
    mg_address old = *home_of(p->package);
    if (name && !mg_package_address(p->package, name, &old))
        return mg_package_set_address(p->package, name, address, p->error); /* says why not */
    if (address_equal(&old, address))
        return true;
    if (!name)
        return mg_package_move_to(p->package, address, p->error);
    if (!p->options.compile || !info->folder[0])
        return mg_package_set_address(p->package, name, address, p->error);
    mg_named_address *all =
        arena_copy(&p->plan->pool, info->addresses, info->address_count * sizeof *all);
    if (!all)
        return error_memory(p->error);
    for (size_t i = 0; i < info->address_count; i++)
        if (strcmp(all[i].name, name) == 0)
            all[i].address = *address;
    p->package = open_build(p, info->folder, all, info->address_count);
    return p->package != NULL;
}

/* --- Dependencies --- */

/* As 0x1::code::check_dependencies, which asks of a framework address only that it has packages. */
static bool is_on_chain(const planner *p, const mg_package_dependency *dependency, bool *answer) {
    bool has_registry = true;
    *answer = address_equal(&dependency->address, &(mg_address)ADDRESS_OF(1));
    if (!*answer && !look_in_registry(p->chain, &dependency->address, dependency->name,
                                      &has_registry, answer, p->error))
        return false;
    *answer |=
        has_registry && !dependency->folder[0] && mg_address_is_special(&dependency->address);
    return true;
}

static bool add_dependency(const planner *p, const mg_package_dependency *dependency) {
    const mg_package_info *info = mg_package_describe(p->package);
    if (!dependency->folder[0])
        return error_set(p->error, MG_ERROR_NOT_FOUND,
                         "it is not local, so it has to be published first");
    if (p->options.target != MG_PUBLISH_TO_ACCOUNT &&
        address_equal(&dependency->address, home_of(p->package)))
        return error_set(p->error, MG_ERROR_UNSUPPORTED,
                         "that is the address of the object or resource account too, which cannot "
                         "send a transaction");
    delivery d = {.package =
                      open_build(p, dependency->folder, info->addresses, info->address_count),
                  .sent = {.artifacts = p->options.artifacts},
                  .sender = dependency->address};
    if (!d.package || !choose_way(p, &d, MG_CHUNKS_IF_NEEDED))
        return false;
    if (!address_equal(home_of(d.package), &dependency->address))
        return error_set(p->error, MG_ERROR_ARGUMENT, "%s was compiled for another address",
                         dependency->folder);
    return add_steps(p, &d);
}

static bool add_dependencies(const planner *p) {
    const mg_package_dependency *dependency;
    if (!mg_package_list_dependencies(p->package, &dependency, p->error))
        return false;
    for (; dependency; dependency = dependency->next) {
        bool is_there;
        char address[MG_ADDRESS_TEXT_SIZE];
        if (!is_on_chain(p, dependency, &is_there))
            return false;
        if (!is_there && !add_dependency(p, dependency))
            return error_context(p->error,
                                 "%s depends on the package %s at %s, which the chain lacks",
                                 mg_package_describe(p->package)->name, dependency->name,
                                 mg_address_format(&dependency->address, address));
    }
    return true;
}

/* --- The package's address --- */

/* Of the sender, once the steps so far have run. */
static bool next_sequence_number(const planner *p, uint64_t *number) {
    const mg_address *sender = p->options.sender;
    if (p->options.sequence_number) {
        *number = *p->options.sequence_number;
        return true;
    }
    if (!mg_chain_sequence_number(p->chain, sender, number, p->error))
        return false;
    for (const mg_publication_step *step = p->plan->steps; step; step = step->next)
        *number +=
            step->kind != MG_STEP_INSTALL && address_equal(&step->transaction->sender, sender);
    return true;
}

/* The dependencies were given the package's addresses before those were final. */
static bool check_dependencies_ignore(const planner *p, const mg_address *guess) {
    for (const mg_publication_step *step = p->plan->steps; step; step = step->next) {
        const mg_package_info *info = mg_package_describe(step->package);
        for (size_t i = 0; i < info->module_count; i++)
            if (memmem(info->modules[i].bytecode.data, info->modules[i].bytecode.size, guess,
                       sizeof *guess))
                return error_set(p->error, MG_ERROR_UNSUPPORTED,
                                 "the dependency %s uses the new object's address, which is known "
                                 "only once that dependency is published: publish it first",
                                 info->name);
    }
    return true;
}

static bool move_to_new_object(planner *p, delivery *d) {
    const mg_address guess = *home_of(p->package);
    uint64_t first;
    if (!next_sequence_number(p, &first))
        return false;
    for (unsigned attempt = 0; attempt < MAX_ADDRESS_ATTEMPTS; attempt++) {
        size_t expected = d->transactions;
        mg_address object;
        if (!mg_code_object_address(&d->sender, first + expected - 1, &object, p->error) ||
            !move_package(p, &object))
            return false;
        d->package = p->package;
        if (!choose_way(p, d, p->options.chunking))
            return false;
        if (d->transactions == expected)
            return address_equal(&guess, &object) || check_dependencies_ignore(p, &guess);
    }
    return error_set(
        p->error, MG_ERROR_UNSUPPORTED,
        "the count of chunks changes with the object's address: use another chunk size");
}

/* A new object's address is a guess until the steps before it are known. */
static bool move_to_first_address(planner *p) {
    const mg_publication_options *options = &p->options;
    mg_address account;
    uint64_t number;
    if (options->target == MG_PUBLISH_TO_NEW_OBJECT)
        return next_sequence_number(p, &number) &&
               mg_code_object_address(options->sender, number, &account, p->error) &&
               move_package(p, &account);
    if (options->target == MG_PUBLISH_OBJECT_UPGRADE && options->object)
        return move_package(p, options->object);
    if (options->target != MG_PUBLISH_TO_RESOURCE_ACCOUNT)
        return true;
    mg_resource_account_address(options->sender, options->seed, &account);
    return move_package(p, &account);
}

static bool make_plan(planner *p) {
    const mg_publication_options *options = &p->options;
    delivery d = {.sent = {.target = options->target, .artifacts = options->artifacts}};
    if (options->target == MG_PUBLISH_TO_RESOURCE_ACCOUNT)
        d.sent.seed = options->seed;
    if (!options->sender && options->target != MG_PUBLISH_TO_ACCOUNT)
        return error_set(p->error, MG_ERROR_ARGUMENT,
                         "publishing in an object or a resource account needs a sender");
    if (!payload_prepare(&d.sent, p->package, p->error) || !move_to_first_address(p) ||
        !add_dependencies(p))
        return false;
    d.package = p->package;
    d.sender = options->sender ? *options->sender : *home_of(p->package);
    if (!choose_way(p, &d, options->chunking) ||
        (options->target == MG_PUBLISH_TO_NEW_OBJECT && !move_to_new_object(p, &d)))
        return false;
    p->plan->address = *home_of(p->package);
    return add_steps(p, &d);
}

mg_publication *mg_publication_plan(mg_package *package, mg_chain *chain,
                                    const mg_publication_options *options, mg_error *error) {
    planner p = {.chain = chain, .package = package, .error = error};
    if (!OPTIONS_READ(&p.options, options, error))
        return NULL;
    if (p.options.chunk_size == 0)
        p.options.chunk_size = MG_DEFAULT_CHUNK_SIZE;
    p.plan = calloc(1, sizeof *p.plan);
    if (p.plan)
        p.plan->last = &p.plan->steps;
    if ((p.plan || error_memory(error)) && make_plan(&p))
        return p.plan;
    mg_publication_free(p.plan);
    return NULL;
}
