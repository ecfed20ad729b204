/* The profiler: hooks that build a gas log.
 *
 *     mg_profiler *profiler = mg_profiler_new(NULL, &error);
 *     mg_profiler_attach(profiler, chain, &error);
 *     ...run a transaction on the chain...
 *     mg_gaslog *log = mg_profiler_take(profiler, &error);
 *
 * Keep one profiler for many transactions: their logs then share bytecode and schedule. */
#ifndef MOVEGAS_PROFILER_H
#define MOVEGAS_PROFILER_H

#include <movegas/chain.h>
#include <movegas/gaslog.h>

typedef struct mg_profiler mg_profiler;

typedef struct mg_profiler_options {
    /* Also record every step in order. A long trace goes to a nameless temporary file. */
    bool trace;
    /* The folder of that file; by default $TMPDIR, or /tmp. */
    const char *trace_folder;
} mg_profiler_options;

/* `options` may be NULL. */
MG_API mg_profiler *mg_profiler_new(const mg_profiler_options *options, mg_error *error);
/* Detach its hooks first. Logs that were taken stay valid. NULL is ignored. */
MG_API void mg_profiler_free(mg_profiler *profiler);

/* Attaches the profiler to a chain, so that its logs also have each charge's bytes by field, table
 * keys decoded and objects' owners: see mg_query_fields. It serves the chain that it was
 * attached to last. mg_chain_detach(chain, profiler) detaches it. */
MG_API bool mg_profiler_attach(mg_profiler *profiler, mg_chain *chain, mg_error *error);

/* The hooks alone, for any VM. They belong to the profiler, and make logs without fields. */
MG_API const mg_hooks *mg_profiler_hooks(mg_profiler *profiler);

/* Hands over the log of the last transaction, which the caller frees; one that is not taken is
 * dropped when the next transaction begins. Fails with MG_ERROR_NOT_FOUND if none has ended since
 * the last call, and with MG_ERROR_INTERNAL if the log does not balance. */
MG_API mg_gaslog *mg_profiler_take(mg_profiler *profiler, mg_error *error);

/* A summary of the running transaction so far, which the caller frees. Call it from any hook of
 * your own, between the profiler's `begin` and `end`. */
MG_API mg_gaslog *mg_profiler_snapshot(mg_profiler *profiler, mg_error *error);

#endif
