/* Stopping a run from another thread or a signal handler. See mg_chain_set_cancel. */
#ifndef MOVEGAS_CANCEL_H
#define MOVEGAS_CANCEL_H

#include <movegas/base.h>

/* A request to stop, which any number of chains may watch. Unlike other handles, it may be used
 * from several threads at once, and all but _new and _free may be called from a signal handler. */
typedef struct mg_cancel mg_cancel;

MG_API mg_cancel *mg_cancel_new(mg_error *error);
MG_API void mg_cancel_free(mg_cancel *cancel);
/* A run that watches it stops within milliseconds, or once its present native function or read of
 * the state returns. It commits nothing, and fails with MG_ERROR_LIMIT and MG_CAUSE_CANCELLED. So
 * does every later run, until mg_cancel_reset. The chain stays usable. */
MG_API void mg_cancel_request(mg_cancel *cancel);
MG_API void mg_cancel_reset(mg_cancel *cancel);
/* False for NULL. */
MG_API bool mg_cancel_is_requested(const mg_cancel *cancel);

#endif
