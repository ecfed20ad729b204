/* Running a transaction that a real network recorded, when only its outcome is known.
 *
 * A record has the request, the events and the write set, with values as JSON. The state before it
 * is the network of that day (network.c) plus the write set with its effects undone (undo.c).
 * Every function here fails the running test instead of returning an error. */
#ifndef MOVEGAS_TESTS_RECORDED_H
#define MOVEGAS_TESTS_RECORDED_H

#include "tests/support/chain.h"

#include "base/bcs.h"
#include "base/json.h"

#define FEE_STATEMENT "0x1::transaction_fee::FeeStatement"

typedef enum network {
    NETWORK_MAINNET,
    NETWORK_TESTNET,
    NETWORK_DEVNET,
    NETWORK_LOCAL, /* started for the one transaction */
} network;

/* A slot is {"address", "type", "value"}. A table item has its handle as "address", and "key" in
 * hex and "key_json" too. A member of an object's group has "in_group". A deleted slot has no
 * "value". */
typedef struct record {
    const char *name;
    network network;
    uint64_t seconds;
    uint64_t version;
    json_t *root;
    json_t *request; /* NULL unless a user sent it */
    json_t *events;  /* each with its "data" parsed */
    json_t *slots;   /* the write set */
} record;

/* --- record.c --- */

/* Every record in the corpus, by name. Free them with records_free. */
record *records_read(size_t *count);
void records_free(record *records, size_t count);

/* The value at a path such as "coin.value", or NULL. */
json_t *at(const json_t *value, const char *path);
/* A record leaves out empty texts and zeros. */
const char *text_at(const json_t *value, const char *path);
uint64_t number_at(const json_t *value, const char *path);
mg_bytes base64_at(const json_t *value, const char *path);
bool text_is(const json_t *value, const char *path, const char *text);
mg_address address_at(const json_t *value, const char *path);
bool address_is(const json_t *value, const char *path, const char *address);
/* Frees the buffer, and returns a copy that lasts. */
mg_bytes keep_buffer(buffer *bytes);
/* The paths of all files below a folder that end in `suffix`, with numbers in natural order. */
json_t *list_files(const char *folder, const char *suffix);

/* --- values.c: from a fullnode's JSON to BCS, by the modules of a state --- */

mg_bytes type_tag_of(const char *type);
/* A value or field that is left out is zero or empty. */
mg_bytes encode_value(mg_state *code, mg_bytes type_tag, const json_t *value);
/* Appends the arguments of an entry function, as a transaction has them. */
void encode_arguments(mg_state *code, const json_t *call, const mg_bytes *type_arguments,
                      buffer *out);
mg_bytes slot_key(const json_t *slot);
/* One write for each key, in the order first named; free the array. Members are gathered. */
mg_state_write *encode_slots(mg_state *code, const json_t *slots, size_t *count);

/* --- network.c --- */

typedef struct network_day {
    mg_state *state;         /* NULL if the gas version was one that movegas refuses */
    const char *description; /* where code and prices come from */
} network_day;

network_day network_open(const record *source);
/* The stored gas schedule. */
mg_bytes network_schedule(mg_state *state);

/* --- request.c --- */

/* The signed transaction, which must have the recorded hash. */
mg_transaction *request_rebuild(const record *source, mg_state *code);

/* --- undo.c --- */

/* Why the record does not tell the state before it; or NULL. */
const char *undo_obstacle(const record *source);
/* Commits the state before the record. `all` may supply a value that it deletes. */
void undo_record(const record *source, const mg_transaction *transaction, const record *all,
                 size_t count, mg_state *state);

#endif
