/* Publishing packages in tests. Every helper fails the test instead of returning an error. */
#ifndef MOVEGAS_TESTS_PACKAGES_H
#define MOVEGAS_TESTS_PACKAGES_H

#include "tests/support/chain.h"

#include <movegas/package.h>

/* The folder of a package of examples/move. */
const char *test_example(const char *name);
mg_package *test_open_package(const char *folder);
/* The transaction that publishes the package in `folder` at its own address. */
mg_transaction *test_publication(const char *folder);
/* What a view function returns, as JSON without white space. */
const char *test_view(mg_chain *chain, const char *function, const char *const *arguments);

#endif
