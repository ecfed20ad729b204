/* Works out the details of a transaction's charges, while the hooks hear of them. */
#ifndef MOVEGAS_PROFILER_FIELDS_EXPLAINER_H
#define MOVEGAS_PROFILER_FIELDS_EXPLAINER_H

#include "profiler/log/detail.h"

#include <movegas/chain.h>

typedef struct explainer explainer;

/* NULL if memory runs out. */
explainer *explainer_new(void);
void explainer_free(explainer *work);

/* Starts on a transaction of `chain`. Details are made in `pool`, which is its log's. */
void explainer_begin(explainer *work, mg_chain *chain, const mg_address *sender, arena *pool);

/* For the load, event or write that the chain is reporting now, as the charge with this index.
 * `address` is its slot's, or NULL. False if memory runs out, here and below. */
bool explainer_add(explainer *work, size_t index, const mg_log_charge *charge,
                   const mg_address *address);

/* Gives the log, which has its charges, their details. */
bool explainer_finish(explainer *work, mg_gaslog *log);

#endif
