/* The steps that carry one package: whole, in chunks, or by a direct call. */
#include "run/publish/plan.h"

#include "base/bcs.h"

enum {
    /* A transaction may have 64 KiB, of which its other fields take a few hundred bytes. */
    MAX_WHOLE_PAYLOAD = (64 << 10) - 256,
    MAINNET = 1,
    TESTNET = 2,
};

/* The Aptos CLI's LARGE_PACKAGES_PROD_MODULE_ADDRESS. Other networks have the module at 0x7. */
#define PUBLIC_LARGE_PACKAGES "0x0e1ca3011bdd07246d4d16d909dbb2d6953a86c4735d5acf5865d962c630cce7"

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

bool choose_delivery(const planner *p, delivery *d, mg_chunking chunking) {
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

bool add_delivery_steps(const planner *p, const delivery *d) {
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
