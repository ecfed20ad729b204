/* Working out which packages a chain needs, and the address of each. */
#define _GNU_SOURCE /* NOLINT: for memmem */
#include "run/publish/plan.h"

#include "base/hex.h"
#include "base/options.h"

#include <stdlib.h>

enum {
    /* An object's address follows from the count of chunks, which a new build can change. */
    MAX_ADDRESS_ATTEMPTS = 4
};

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
    if (!d.package || !choose_delivery(p, &d, MG_CHUNKS_IF_NEEDED))
        return false;
    if (!address_equal(home_of(d.package), &dependency->address))
        return error_set(p->error, MG_ERROR_ARGUMENT, "%s was compiled for another address",
                         dependency->folder);
    return add_delivery_steps(p, &d);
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
        if (!choose_delivery(p, d, p->options.chunking))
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
    if (!choose_delivery(p, &d, options->chunking) ||
        (options->target == MG_PUBLISH_TO_NEW_OBJECT && !move_to_new_object(p, &d)))
        return false;
    p->plan->address = *home_of(p->package);
    return add_delivery_steps(p, &d);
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
