/* The two halves of a SignedTransaction in BCS: the raw transaction, and its authenticator. */
#ifndef MOVEGAS_VM_APTOS_TRANSACTION_WIRE_H
#define MOVEGAS_VM_APTOS_TRANSACTION_WIRE_H

#include "base/bcs.h"
#include "vm/aptos/transaction/transaction.h"

/* What is read points into the input and into `pool`. */
typedef struct ap_wire_reader {
    bcs_reader in;
    arena *pool;
    mg_error_code cause; /* of a fault in `in` that is not damage: memory, or a newer format */
} ap_wire_reader;

/* A list of `count` cleared items; NULL, with a fault recorded, if memory runs out. */
void *ap_wire_list(ap_wire_reader *reader, size_t count, size_t item_size);
/* An enum's variant. One above `last` is a fault with the message `unknown`, and gives 0. */
unsigned ap_wire_variant(ap_wire_reader *reader, unsigned last, const char *unknown);

void ap_read_raw_transaction(ap_wire_reader *reader, mg_transaction *transaction,
                             ap_envelope *envelope);
void ap_write_raw_transaction(buffer *out, const mg_transaction *transaction);
/* Sets the envelope's request for higher limits. */
void ap_read_limits_request(ap_wire_reader *reader, ap_envelope *envelope);
/* The one that was asked for or decoded; empty if there is none. */
mg_bytes ap_limits_request_of(const mg_transaction *transaction);
bool ap_has_versioned_payload(const mg_transaction *transaction);

/* Sets the signers of `transaction` and their proofs in `envelope`. */
void ap_read_authenticator(ap_wire_reader *reader, mg_transaction *transaction,
                           ap_envelope *envelope);
/* With zeros for keys and signatures. */
void ap_write_authenticator(buffer *out, const mg_transaction *transaction);

/* Reads a RawTransaction with nothing after it, or with its other signers around it as the SDKs
 * write them: a SimpleTransaction, a MultiAgentTransaction or a RawTransactionWithData. */
mg_transaction *ap_decode_unsigned(mg_bytes bytes, mg_error *error);

void ap_write_zeros(buffer *out, size_t count);

#endif
