/* The ordinary transactions that the benchmarks time, and the chain that they run on. */
#ifndef MOVEGAS_TESTS_BENCH_ORDINARY_H
#define MOVEGAS_TESTS_BENCH_ORDINARY_H

#include "tests/support/chain.h"

enum {
    ORDINARY_COUNT = 4
};

typedef struct ordinary {
    const char *name;
    mg_transaction *transaction; /* the caller frees it */
} ordinary;

/* The built-in chain, with all that the transactions need. */
mg_chain *ordinary_chain(void);
ordinary ordinary_transaction(size_t index);

#endif
