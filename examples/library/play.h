/* What the examples of hooks share: a game of examples/move/leaderboard, on the built-in chain. */
#ifndef EXAMPLE_PLAY_H
#define EXAMPLE_PLAY_H

#include <movegas/movegas.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Publishes the package, plays 100 rounds under the hooks, and prints the chain's own totals. */
static inline bool play(const char *package, const mg_hooks *hooks, size_t hook_count) {
    mg_error error;
    mg_chain *chain = mg_chain_open(NULL, NULL, &error);
    mg_transaction *call = chain ? mg_transaction_call("0xa11ce::leaderboard::play", NULL,
                                                       MG_LIST("u64:100"), NULL, &error)
                                 : NULL;
    bool ok = call && mg_address_parse(MG_BUILTIN_SENDER, &call->sender, &error) &&
              mg_chain_publish(chain, package, &error);
    for (size_t i = 0; ok && i < hook_count; i++)
        ok = mg_chain_attach(chain, &hooks[i], &error);
    mg_result *result = ok ? mg_chain_run(chain, call, NULL, &error) : NULL;
    if (result)
        printf("%s: %" PRIu64 " internal gas, %" PRIu64 " octas for storage\n", result->vm_status,
               result->execution + result->io, result->fee_statement.storage_fee_octas);
    else
        (void)fprintf(stderr, "%s\n", error.message);
    ok = result && result->success;
    mg_result_free(result);
    mg_transaction_free(call);
    mg_chain_close(chain);
    return ok;
}

#endif
