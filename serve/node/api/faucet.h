/* Funding an account, for the faucet's routes and the controls. */
#ifndef MOVEGAS_SERVE_NODE_API_FAUCET_H
#define MOVEGAS_SERVE_NODE_API_FAUCET_H

#include "serve/node/api/call.h"

/* Takes {"address", "amount"}, and answers {"txn_hashes"}. */
bool post_fund(api_call *call);

#endif
