/* Running one step of a publication. */
#include <movegas/publish.h>

#include <string.h>

/* A new object's address comes from its publisher's sequence number, which a direct call does not
 * use up. An empty transfer does, so that the next object gets another address. */
static bool use_sequence_number(mg_chain *chain, const mg_address *sender, mg_error *error) {
    mg_transaction *transfer =
        mg_transaction_call("0x1::aptos_account::transfer", NULL, NULL, NULL, error);
    mg_result *result = NULL;
    if (transfer &&
        mg_transaction_add_bcs_argument(transfer, (mg_bytes){sender->bytes, MG_ADDRESS_SIZE},
                                        error) &&
        mg_transaction_add_argument(transfer, "u64:0", NULL, error)) {
        transfer->sender = *sender;
        result = mg_chain_run(chain, transfer, &(mg_run_options){.keep = true}, error);
    }
    bool has_run = result != NULL;
    mg_result_free(result);
    mg_transaction_free(transfer);
    return has_run;
}

mg_result *mg_publication_run(const mg_publication_step *step, mg_chain *chain, mg_error *error) {
    const mg_transaction *call = step->transaction;
    mg_run_options options = {.keep = true, .fund = step->fund};
    if (step->kind != MG_STEP_INSTALL)
        return mg_chain_run(chain, call, &options, error);
    if (step->fund > 0 && !mg_chain_fund(chain, &call->sender, step->fund, error))
        return NULL;
    mg_result *result = mg_chain_call(chain, call, &options, error);
    bool made_object = result && result->success && strcmp(call->function, "publish") == 0;
    if (!made_object || use_sequence_number(chain, &call->sender, error))
        return result;
    mg_result_free(result);
    return NULL;
}
