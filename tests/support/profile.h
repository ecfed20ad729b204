/* Profiling real transactions in tests. Every helper fails the test instead of returning an error.
 */
#ifndef MOVEGAS_TESTS_PROFILE_H
#define MOVEGAS_TESTS_PROFILE_H

#include "tests/support/chain.h"

#include <movegas/package.h>
#include <movegas/query.h>

/* The folder of examples/move/NAME. */
const char *profile_example(const char *name);
/* Publishes a package's folder at `address`, which is funded first. */
void profile_publish(mg_chain *chain, const char *folder, const char *address,
                     mg_artifacts artifacts);

/* Runs and frees a transaction, keeping nothing. The log gets its sources from the chain, and
 * before that from `folder` unless that is NULL. */
mg_gaslog *profile_run(mg_chain *chain, mg_transaction *transaction, const char *folder);
void profile_add_sources(mg_gaslog *log, mg_chain *chain, const char *folder);

mg_query *profile_query(const mg_gaslog *log);
const mg_listing *profile_list(mg_query *query, const char *function);
/* The first line that holds `part`. */
const mg_listing_line *profile_line(const mg_listing *listing, const char *part);

#endif
