/* What the work in a gas log would cost under another gas schedule.
 *
 * This needs no chain, but a log does not record every quantity that a price depends on. What it
 * cannot tell is left at its old price and named. Running the transaction again with the chain
 * option `gas_schedule_path` is always exact. */
#ifndef MOVEGAS_REPRICE_H
#define MOVEGAS_REPRICE_H

#include <movegas/gaslog.h>

/* The caller frees it with mg_repricing_free. */
typedef struct mg_repricing {
    mg_cost before;
    mg_cost after;
    /* The part of each category of `after` that is still at its old price. */
    uint64_t unsure[MG_CATEGORY_COUNT];
    uint64_t gas_used; /* afterwards, in gas units; 0 for a merged log */
    /* Why the figures may differ from those of a real run, in sentences. None if they are exact. */
    const char *const *caveats;
    size_t caveat_count;
} mg_repricing;

/* Fails if the log has no schedule, as when it was merged from runs under several. */
MG_API mg_repricing *mg_reprice(const mg_gaslog *log, uint64_t gas_version,
                                const mg_gas_parameter *schedule, size_t schedule_size,
                                mg_error *error);
/* The same with a release's schedule file: {"feature_version": N, "entries": [[KEY, VALUE]...]}. */
MG_API mg_repricing *mg_reprice_file(const mg_gaslog *log, const char *path, mg_error *error);
/* NULL is ignored. */
MG_API void mg_repricing_free(mg_repricing *repricing);

#endif
