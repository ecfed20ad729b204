/* Adding up gas logs.
 *
 * The sum is byte for byte the same in whatever order and grouping logs are added, merged logs
 * among them. Its size follows the code that was reached, not the number of transactions: charges
 * are summed by kind, type and site. Traces and attachments are left out. */
#ifndef MOVEGAS_MERGE_H
#define MOVEGAS_MERGE_H

#include <movegas/gaslog.h>

typedef struct mg_merger mg_merger;

MG_API mg_merger *mg_merger_new(mg_error *error);
/* NULL is ignored. */
MG_API void mg_merger_free(mg_merger *merger);

/* Refuses a partial log, and one that would overflow a total, and stays as it was. After any other
 * failure the merger can only be freed. */
MG_API bool mg_merger_add(mg_merger *merger, const mg_gaslog *log, mg_error *error);

/* The sum so far, which the caller frees. More logs may be added afterwards. */
MG_API mg_gaslog *mg_merger_result(mg_merger *merger, mg_error *error);

#endif
