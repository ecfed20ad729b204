/* A committed transaction with its outcome, in the form that a fullnode serves: the BCS of
 * TransactionOnChainData. Sessions, the cache and cases store the same bytes. */
#ifndef MOVEGAS_VM_STATE_HISTORY_COMMITTED_H
#define MOVEGAS_VM_STATE_HISTORY_COMMITTED_H

#include "vm/state/record.h"

#include <movegas/history.h>

/* Its bytes are views of the input. */
typedef struct committed {
    uint64_t version;
    const char *system_kind; /* "block metadata" and so on; NULL for a user transaction */
    mg_bytes transaction;    /* a user's SignedTransaction */

    /* BCS states no lengths, so nothing can be read after a part whose form is unknown. */
    bool has_outcome; /* the fields from `gas_used` to `events` */
    bool has_changes; /* the record was read to its end */
    uint64_t gas_used;
    mg_bytes status; /* ExecutionStatus */
    mg_bytes hash;
    mg_bytes events_hash;
    mg_bytes events;  /* a count and the events */
    mg_bytes changes; /* a count and the writes */
} committed;

/* Reads as much of one record as it can. A system transaction is never at fault, since only its
 * version and kind are needed. */
bool committed_read(bcs_reader *in, mg_length_finder *find_length, committed *out, mg_error *error);
/* Likewise for bytes that hold nothing else. */
bool committed_parse(mg_bytes bytes, mg_length_finder *find_length, committed *out,
                     mg_error *error);

/* A commit with no transaction is written as a state checkpoint. The hashes that prove a record are
 * written as zeros. */
void committed_write(buffer *out, uint64_t version, const mg_commit *commit);

/* The public form of these bytes, which are copied. */
mg_record *record_open(mg_bytes bytes, mg_length_finder *find_length, mg_error *error);

#endif
