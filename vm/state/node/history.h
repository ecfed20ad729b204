/* A fullnode's transactions. Call these with the client's lock held. */
#ifndef MOVEGAS_VM_STATE_NODE_HISTORY_H
#define MOVEGAS_VM_STATE_NODE_HISTORY_H

#include "vm/state/node/client.h"

/* Appends the record to `out`. Of `*record`, the place in the block is set. */
bool history_fetch(node_client *client, uint64_t version, buffer *out, cache_record *record,
                   mg_error *error);
bool history_find_hash(node_client *client, mg_bytes hash, uint64_t *version, mg_error *error);
/* Appends, as uint64_t, the versions of at least the sender's last `limit` transactions, in no
 * order and perhaps twice. */
bool history_account_versions(node_client *client, const mg_address *sender, size_t limit,
                              buffer *out, mg_error *error);

#endif
