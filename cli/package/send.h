/* Running the transactions of a publication. Both functions return the result to print. */
#ifndef MOVEGAS_CLI_PACKAGE_SEND_H
#define MOVEGAS_CLI_PACKAGE_SEND_H

#include "cli/transact/transact.h"

#include <movegas/publish.h>

/* What an address that nobody holds is credited with, so that it can publish: 1,000 APT. */
#define PUBLISHER_FUNDS (UINT64_C(1000) * 100000000)

/* One transaction that publishes a whole package. */
json_t *send_package(invocation *cli, const workspace *work, mg_transaction *transaction);

/* The result is that of the last step, with a list of those before it. */
json_t *send_publication(invocation *cli, const workspace *work, const mg_publication *plan);

#endif
