/* Finding the maximum gas that a transaction needs, by running it. */
#include "base/error.h"
#include "base/number.h"

#include <movegas/outcome.h>

typedef struct search {
    mg_chain *chain;
    mg_transaction transaction;
    mg_run_options options;
    mg_error *error;
} search;

/* A `max_gas` of 0 is the default: what the payer can afford. */
static mg_result *run_with(search *s, uint64_t max_gas) {
    s->transaction.max_gas = max_gas;
    return mg_chain_run(s->chain, &s->transaction, &s->options, s->error);
}

static bool lacks_gas(const mg_result *result) {
    return result->discarded || result->status_code == MG_STATUS_OUT_OF_GAS;
}

/* The payer's balance is left as it is if that will do, since the code may depend on it. */
static mg_result *run_with_plenty(search *s, bool *needs_funds) {
    mg_chain_info info;
    mg_result *result = mg_chain_describe(s->chain, &info, s->error) ? run_with(s, 0) : NULL;
    if (!result || !lacks_gas(result) || result->max_gas >= info.max_gas)
        return result;
    const mg_transaction *t = &s->transaction;
    uint64_t price = larger(result->gas_unit_price, 1);
    mg_result_free(result);
    uint64_t balance;
    if (!mg_chain_balance(s->chain, t->has_fee_payer ? &t->fee_payer.address : &t->sender, &balance,
                          s->error))
        return NULL;
    uint64_t most = smaller(info.max_gas, UINT64_MAX / 2 / price);
    uint64_t affordable = balance / price + s->options.fund / price;
    if (affordable < most)
        s->options.fund += most * price;
    result = run_with(s, most);
    *needs_funds = result && result->success && result->gas_used > affordable;
    return result;
}

mg_result *mg_chain_find_max_gas(mg_chain *chain, const mg_transaction *transaction,
                                 const mg_run_options *options, bool *needs_funds,
                                 mg_error *error) {
    search s = {chain, *transaction, options ? *options : (mg_run_options){0}, error};
    s.transaction.signed_bytes = (mg_bytes){0};
    s.options.keep = s.options.replay = false;
    s.options.report_discard = true;
    *needs_funds = false;
    mg_result *enough = run_with_plenty(&s, needs_funds);
    if (!enough || !enough->success)
        return enough;

    /* What it used is nearly always enough. But the chain may want more up front, as it does to
     * make an account, so the search goes on by halves. */
    uint64_t too_little = excess(enough->gas_used, 1);
    for (uint64_t guess = too_little + 1; guess < enough->max_gas;
         guess = too_little + (enough->max_gas - too_little + 1) / 2) {
        mg_result *tried = run_with(&s, guess);
        if (tried && !tried->success) {
            too_little = guess;
            mg_result_free(tried);
            continue;
        }
        mg_result_free(enough);
        enough = tried;
        if (!enough)
            break;
    }
    return enough;
}
