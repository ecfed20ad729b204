/* What the chain makes of a failure: whether it keeps the transaction, and what it records.
 * It mirrors VMStatus::keep_or_discard. */
#ifndef MOVEGAS_APTOS_STATUS_H
#define MOVEGAS_APTOS_STATUS_H

#include "vm/aptos/rules.h"
#include "vm/move/vm.h"
#include "vm/state/record.h"

/* Whether the chain keeps a transaction that fails so, and takes its fee. */
bool ap_failure_is_kept(const mv_failure *failure, const ap_rules *rules);
/* Whether it comes from running code, as opposed to checking or loading it. */
bool ap_failure_is_at_run_time(const mv_failure *failure);
/* The chain's record of it. It points into the failed function's module. */
record_status ap_failure_record(const mv_failure *failure, const ap_rules *rules);

/* Appends the words that a fullnode has for it. `error_name` and `error_text` are what the module
 * says of an abort code, or empty. */
void ap_write_failure(buffer *out, const mv_failure *failure, const ap_rules *rules,
                      mg_bytes error_name, mg_bytes error_text);

#endif
