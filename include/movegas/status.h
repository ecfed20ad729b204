/* Move's status codes, which say how a transaction ended. `status.def` lists them with the numbers
 * that the chain records. */
#ifndef MOVEGAS_STATUS_H
#define MOVEGAS_STATUS_H

#include <movegas/base.h>

typedef enum mg_status {
    /* No status. It shares its number with UNKNOWN_VALIDATION_STATUS, which movegas never gives. */
    MG_STATUS_NONE = 0,
#define MG_STATUS(NAME, number) MG_STATUS_##NAME = (number),
#include <movegas/status.def>
} mg_status;

/* The step at which a transaction fails with a status. It is the status's number in thousands. */
typedef enum mg_status_kind {
    MG_STATUS_KIND_VALIDATION,
    MG_STATUS_KIND_VERIFICATION,
    MG_STATUS_KIND_INVARIANT,
    MG_STATUS_KIND_DESERIALIZATION,
    MG_STATUS_KIND_EXECUTION,
} mg_status_kind;

MG_API mg_status_kind mg_status_kind_of(mg_status status);

/* The chain's name for a status, such as "OUT_OF_GAS". It is NULL if no status has that number. */
MG_API const char *mg_status_name(uint64_t status);

#endif
