/* State keys: building them, and taking them apart. Struct tags pass as their BCS. */
#ifndef MOVEGAS_VM_STATE_KEY_H
#define MOVEGAS_VM_STATE_KEY_H

#include "base/buffer.h"

/* The first three are numbered as in an access path. */
typedef enum key_kind {
    KEY_MODULE,
    KEY_RESOURCE,
    KEY_GROUP,
    KEY_TABLE_ITEM,
    KEY_RAW
} key_kind;

/* Each of these appends one key to `out`. */
void key_write_module(buffer *out, const mg_address *address, mg_bytes name);
void key_write_resource(buffer *out, const mg_address *owner, mg_bytes struct_tag);
void key_write_group(buffer *out, const mg_address *owner, mg_bytes struct_tag);
void key_write_table_item(buffer *out, const mg_address *handle, mg_bytes item_key);
void key_write_raw(buffer *out, mg_bytes bytes);
/* The resource 0x1::MODULE::NAME, which has no type arguments. */
void key_write_framework_resource(buffer *out, const mg_address *owner, const char *module,
                                  const char *name);

/* What the keys of an account's modules, resources and groups start with. */
void key_write_account_prefix(buffer *out, const mg_address *owner);

typedef struct key_parts {
    key_kind kind;
    mg_address address; /* the owner, or the table's handle */
    mg_bytes name;      /* the module's name, the struct tag or the item's key; a view of the key */
    size_t billed_size; /* the key's size as IO and storage fees count it */
} key_parts;

/* The size of the key that has this kind and name. */
size_t key_size(key_kind kind, mg_bytes name);
/* Writes the key of the parts' kind, address and name to that many bytes, and completes the parts
 * as key_split would give them. */
void key_join(key_parts *parts, uint8_t *key);

/* False if `key` is not exactly one key. A struct tag is not looked into. */
bool key_split(mg_bytes key, key_parts *parts);
bool key_is_module(mg_bytes key);

/* The next key of a BCS stream, as a view. */
struct bcs_reader;
mg_bytes key_read(struct bcs_reader *in);

/* Appends the text that mg_state_key_text gives. */
void key_describe(buffer *out, mg_bytes key);

/* The hash of two byte strings and a scheme's number, which is how Aptos derives one address from
 * others (AuthenticationKey::from_preimage). */
mg_address address_derive(mg_bytes first, mg_bytes second, uint8_t scheme);

#endif
