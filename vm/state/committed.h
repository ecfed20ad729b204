/* A committed transaction with its outcome, in the form that a fullnode serves: the BCS of
 * TransactionOnChainData. Sessions, the cache and cases store the same bytes. */
#ifndef MOVEGAS_VM_STATE_COMMITTED_H
#define MOVEGAS_VM_STATE_COMMITTED_H

#include "vm/state/record.h"

/* Its bytes are views of the input. */
typedef struct committed {
    uint64_t version;
    const char *system_kind; /* "block metadata" and so on; NULL for a user transaction */
    /* The rest is read for user transactions only. */
    mg_bytes transaction; /* SignedTransaction */
    uint64_t gas_used;
    record_status status;
    mg_bytes hash;
    mg_bytes events;  /* a count and the events */
    mg_bytes changes; /* a count and the writes */
} committed;

/* Stops after the version and the kind unless it is a user transaction. */
bool committed_read(bcs_reader *in, committed *out, mg_error *error);
/* Likewise for bytes that hold nothing else. */
bool committed_parse(mg_bytes bytes, committed *out, mg_error *error);

/* A commit with no transaction is written as a state checkpoint. The hashes that prove a record are
 * written as zeros. */
void committed_write(buffer *out, uint64_t version, const mg_commit *commit);

#endif
