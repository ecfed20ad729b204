/* Looking into a state: its fingerprint, what an account holds, and the parts of a key. */
#ifndef MOVEGAS_SLOTS_H
#define MOVEGAS_SLOTS_H

#include <movegas/state.h>

/* Identifies a state by its content: states that differ in any slot get different fingerprints,
 * whatever their ledger versions. A fullnode's content is identified by its chain and version, with
 * no request. A session keeps its fingerprint up to date, so its size does not matter. A state that
 * cannot be listed, such as a case's, fails with MG_ERROR_UNSUPPORTED. */
MG_API bool mg_state_fingerprint(mg_state *state, uint8_t fingerprint[MG_HASH_SIZE],
                                 mg_error *error);

/* --- Listing an account. These also work over a fullnode, which is asked each time. --- */

/* The arguments last until it returns. If it returns false, the listing stops and fails. */
typedef bool mg_item_visitor(void *user, const char *name, mg_bytes value, mg_error *error);

/* Each module's own name and its bytecode, sorted by name. */
MG_API bool mg_state_each_module(mg_state *state, const mg_address *account, mg_item_visitor *visit,
                                 void *user, mg_error *error);
/* Each resource's type and its BCS, sorted by type. The members of groups are among them. */
MG_API bool mg_state_each_resource(mg_state *state, const mg_address *account,
                                   mg_item_visitor *visit, void *user, mg_error *error);
/* The same for the members of one group, such as "0x1::object::ObjectGroup". A group that is
 * absent has none. */
MG_API bool mg_state_each_member(mg_state *state, const mg_address *account, const char *group,
                                 mg_item_visitor *visit, void *user, mg_error *error);

/* --- Keys, type tags and addresses --- */

/* Tells what kind of slot a key names, and its account or its table's handle. False for bytes that
 * are no such key. */
MG_API bool mg_state_key_place(mg_bytes key, mg_slot_kind *kind, mg_address *address);

/* A type tag in BCS as text, such as "0x1::coin::CoinStore<0x1::aptos_coin::AptosCoin>". Free it
 * with mg_free. */
MG_API char *mg_type_tag_text(mg_bytes type_tag, mg_error *error);

/* As 0x1::object::create_user_derived_object_address. With an asset's metadata as `derive_from`, it
 * is the primary store of `source`. */
MG_API mg_address mg_derived_object_address(const mg_address *source,
                                            const mg_address *derive_from);

#endif
