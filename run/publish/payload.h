/* Making the transactions that carry a package. */
#ifndef MOVEGAS_RUN_PUBLISH_PAYLOAD_H
#define MOVEGAS_RUN_PUBLISH_PAYLOAD_H

#include "base/buffer.h"

#include <movegas/publish.h>

/* What is sent of a package, and where to. It lasts until the package's addresses change. */
typedef struct payload {
    const mg_package_info *package;
    mg_publish_target target;
    mg_artifacts artifacts;
    mg_bytes seed; /* of a resource account */
    mg_bytes metadata;
    bool is_rebuilt; /* the metadata */
} payload;

/* --- transaction.c --- */

/* Fills in the rest from `target`, `artifacts` and `seed`. Fails for a package that no chain takes.
 */
bool payload_prepare(payload *sent, mg_package *package, mg_error *error);
size_t payload_size(const payload *sent);
/* The one transaction that publishes it all. With a `signer`, the same as a direct call. */
mg_transaction *payload_transaction(const payload *sent, const mg_address *signer, mg_error *error);
/* Names what differs from the Aptos CLI's publication among the transaction's assumptions. */
bool payload_assume(const payload *sent, mg_transaction *transaction, mg_error *error);
/* Adds the content of `value` as an argument, and frees it. */
bool add_buffer_argument(mg_transaction *transaction, buffer *value, mg_error *error);
/* Adds the object to a transaction that upgrades one. */
bool add_object_argument(mg_transaction *transaction, const payload *sent, mg_error *error);

/* --- chunks.c --- */

/* How far a package has been sent. Start from `{0}`. */
typedef struct chunk_cursor {
    size_t part; /* 0 is the metadata, and the modules follow */
    size_t offset;
} chunk_cursor;

size_t count_chunk_transactions(const payload *sent, size_t chunk_size);
bool has_chunks_left(const payload *sent, const chunk_cursor *cursor);
/* The transaction that stages the next chunks. The one that takes the last also publishes. */
mg_transaction *next_chunk_transaction(const payload *sent, const mg_address *large_packages,
                                       size_t chunk_size, chunk_cursor *cursor, mg_error *error);
/* A call of one of that module's functions, with no arguments yet. */
mg_transaction *large_packages_call(const mg_address *large_packages, const char *function,
                                    mg_error *error);

/* --- registry.c --- */

/* Whether the account has a package registry, and whether a package of this name is in it. */
bool look_in_registry(mg_chain *chain, const mg_address *account, const char *package,
                      bool *has_registry, bool *has_package, mg_error *error);

#endif
