/* The price of gas that the API advises. */
#ifndef MOVEGAS_SERVE_NODE_API_GENERAL_H
#define MOVEGAS_SERVE_NODE_API_GENERAL_H

#include "serve/node/api/call.h"

typedef struct gas_prices {
    uint64_t usual;
    uint64_t prioritized;
} gas_prices;

bool estimate_gas_prices(api_call *call, gas_prices *prices);

#endif
