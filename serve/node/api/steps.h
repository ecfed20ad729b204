/* Steps and transactions in the API's two forms: JSON, and the BCS of Aptos's own types. */
#ifndef MOVEGAS_SERVE_NODE_API_STEPS_H
#define MOVEGAS_SERVE_NODE_API_STEPS_H

#include "serve/node/api/call.h"

enum {
    /* A RawTransaction ends with its maximum gas, gas price, expiry and chain id. */
    TERMS_SIZE = 3 * sizeof(uint64_t) + 1
};

/* The hashes of a TransactionInfo. The first two are as the chain computes them, which the Aptos
 * CLI's replay checks. */
typedef struct step_hashes {
    uint8_t changes[MG_HASH_SIZE];
    uint8_t events[MG_HASH_SIZE];
    uint8_t ledger[MG_HASH_SIZE];
} step_hashes;

/* --- step_json.c --- */

/* `hashes` is NULL for a simulation. */
bool put_step_json(api_call *call, const step *shown, const step_hashes *hashes);
/* A submission's reply has no "type". */
bool put_pending_json(api_call *call, const mg_transaction *transaction, bool with_type);

/* --- step_bcs.c --- */

/* As a TransactionOnChainData. */
bool put_step_bcs(api_call *call, const step *shown, const step_hashes *hashes);
/* Appends the writes as a WriteSet. */
bool write_change_set(api_call *call, buffer *out, const mg_result *outcome);
/* Appends a StateValueMetadata, if the slot has any. */
void write_slot_metadata(buffer *out, const mg_slot_metadata *metadata);

/* --- steps.c --- */

/* A session keeps a failure as a code. This runs such a step again, to give it its words. */
bool recover_vm_status(api_call *call, step *shown);
/* The step of that version, in the form that was asked for. */
bool put_step(api_call *call, uint64_t version);
/* These enclose a list in either form. */
void begin_list(api_call *call, const char *name, size_t count);
bool end_list(api_call *call);
/* A list of `count` steps from the version `start` on. */
bool put_range(api_call *call, const char *name, uint64_t start, size_t count);

/* A part of a list, from `first` up to but without `end`. */
typedef struct span {
    size_t first;
    size_t end;
} span;

/* The first `limit` of the part, or else its last. */
span cut_span(span whole, size_t limit, bool from_start);
/* The page that "start" and "limit" ask of postings whose values are sequence numbers. */
bool read_page(api_call *call, const postings *list, span *page);

#endif
