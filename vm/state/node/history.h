/* A fullnode's transactions. Call these with the client's lock held. */
#ifndef MOVEGAS_VM_STATE_NODE_HISTORY_H
#define MOVEGAS_VM_STATE_NODE_HISTORY_H

#include "vm/state/node/client.h"

/* As mg_ledger_latest. */
bool history_latest(node_client *client, uint64_t *version, mg_error *error);
/* Appends the record to `out`. */
bool history_fetch(node_client *client, uint64_t version, mg_length_finder *find_length,
                   buffer *out, block_place *place, mg_error *error);
bool history_find_hash(node_client *client, mg_bytes hash, uint64_t *version, mg_error *error);
/* Appends, as uint64_t, the versions of at least the sender's last `limit` transactions, in no
 * order and perhaps twice. */
bool history_account_versions(node_client *client, const mg_address *sender, size_t limit,
                              buffer *out, mg_error *error);

#endif
