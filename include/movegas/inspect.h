/* Reading a chain by type: values as JSON, the layout of a type, a function's signature.
 *
 *     mg_inspector *inspector = mg_chain_inspector(chain, &error);
 *     const mg_type *type = mg_inspect_type(inspector, event->type, &error);
 *     char *json = mg_inspect_value(inspector, type, event->data, &error);
 *     mg_free(json);
 *     mg_inspector_close(inspector);
 *
 * An inspector runs no code and charges nothing, so a hook may use one too. It remembers the
 * modules and types that it has read, so reuse it; it notices when the state's code changes. JSON
 * is text in the notation of a fullnode's REST API, for the caller to free with mg_free. */
#ifndef MOVEGAS_INSPECT_H
#define MOVEGAS_INSPECT_H

#include <movegas/chain.h>

typedef struct mg_inspector mg_inspector;

/* `state` is borrowed until the inspector is closed. */
MG_API mg_inspector *mg_inspector_open(mg_state *state, mg_error *error);
/* The same over the chain's present state, with the modules that its options put in. */
MG_API mg_inspector *mg_chain_inspector(mg_chain *chain, mg_error *error);
/* Puts a compiled module, which is copied, in the place of the state's. */
MG_API bool mg_inspector_add_module(mg_inspector *inspector, mg_bytes bytecode, mg_error *error);
MG_API void mg_inspector_close(mg_inspector *inspector);

/* --- Types. They belong to the inspector, and last until it is closed. --- */

typedef enum mg_type_kind {
    MG_TYPE_BOOL,
    MG_TYPE_INTEGER,
    MG_TYPE_ADDRESS,
    MG_TYPE_SIGNER,
    MG_TYPE_VECTOR,
    MG_TYPE_STRUCT,
    MG_TYPE_ENUM,
    MG_TYPE_FUNCTION,
} mg_type_kind;

typedef struct mg_type mg_type;

typedef struct mg_type_field {
    const char *name;
    const mg_type *type;
} mg_type_field;

typedef struct mg_type_variant {
    const char *name; /* "" for the one variant of a struct */
    const mg_type_field *fields;
    size_t field_count;
} mg_type_variant;

/* Only the library makes one, and it may gain fields at its end. */
struct mg_type {
    mg_type_kind kind;
    const char *name;       /* "0x1::coin::Coin<0x1::aptos_coin::AptosCoin>" */
    const char *node_name;  /* the same as a fullnode spells it: no address has leading zeros */
    mg_bytes tag;           /* the TypeTag in BCS; a StructTag is all but its first byte */
    size_t size;            /* the bytes of a value in BCS, if that is the same for all; or 0 */
    bool is_signed;         /* of an integer */
    const mg_type *element; /* of a vector */

    /* Of a struct or an enum. In BCS an enum's fields follow its variant's index, in ULEB128. */
    const mg_type *const *arguments;
    size_t argument_count;
    const mg_type_variant *variants;
    size_t variant_count;
    bool is_group;  /* it is a #[resource_group] */
    mg_bytes group; /* the StructTag of the group that it is stored in; or empty */
};

/* A type by its name or by its TypeTag. MG_ERROR_NOT_FOUND if the state lacks a part of it. */
MG_API const mg_type *mg_inspect_type(mg_inspector *inspector, const char *name, mg_error *error);
MG_API const mg_type *mg_inspect_tag(mg_inspector *inspector, mg_bytes tag, mg_error *error);

/* --- Values --- */

/* One value in BCS, as JSON. */
MG_API char *mg_inspect_value(mg_inspector *inspector, const mg_type *type, mg_bytes value,
                              mg_error *error);
/* How many bytes the value takes that `bytes` start with. */
MG_API bool mg_inspect_size(mg_inspector *inspector, const mg_type *type, mg_bytes bytes,
                            size_t *size, mg_error *error);
/* One value in JSON, as BCS. Free the result with mg_free. */
MG_API uint8_t *mg_inspect_encode(mg_inspector *inspector, const mg_type *type, const char *json,
                                  mg_notation notation, const mg_address_names *names, size_t *size,
                                  mg_error *error);

/* The resources in a slot, as a list of {"type", "data"}: the one resource, or a group's members.
 * `key` is the slot's state key. A module or a table item gives an empty list. */
MG_API char *mg_inspect_resources(mg_inspector *inspector, mg_bytes key, mg_bytes value,
                                  mg_error *error);

/* A result's "events", and the "changes" of its writes, as lists. Modules that it publishes count,
 * kept or not. A write needs only its key, kind and value; where its slot names the types of a
 * table item, that has its decoded "data", as from a fullnode that indexes tables. */
MG_API char *mg_inspect_events(mg_inspector *inspector, const mg_result *result, mg_error *error);
MG_API char *mg_inspect_changes(mg_inspector *inspector, const mg_write *writes, size_t count,
                                mg_error *error);

/* --- A result as JSON --- */

typedef struct mg_result_json_options {
    size_t size;
    bool show_changes;       /* list the "events" and the "changes", with their values in hex */
    mg_inspector *inspector; /* if not NULL, each of those also has its value "decoded" */
} mg_result_json_options;

#define MG_RESULT_JSON_OPTIONS_INIT                                                                \
    { .size = sizeof(mg_result_json_options) }

/* The object that the Aptos CLI prints for a transaction, with the fee statement and the
 * assumptions. `options` may be NULL. */
MG_API char *mg_result_json(const mg_result *result, const mg_result_json_options *options,
                            mg_error *error);

/* --- Functions --- */

/* It belongs to the inspector, lasts until that is closed, and may gain fields at its end. A
 * reference stands here for the type that it points to. */
typedef struct mg_signature {
    size_t signer_count;              /* the parameters that are signers and come first */
    const mg_type *const *parameters; /* the others */
    size_t parameter_count;
    const mg_type *const *results;
    size_t result_count;
    bool is_entry;
    bool is_view;
} mg_signature;

/* Of the function or script that `call` names, with its type arguments put in. */
MG_API const mg_signature *mg_inspect_signature(mg_inspector *inspector, const mg_transaction *call,
                                                mg_error *error);

/* Turns the arguments that are still JSON into BCS now, as a chain would on running it. The
 * transaction must be one that the library made. */
MG_API bool mg_inspect_bind(mg_inspector *inspector, mg_transaction *transaction, mg_error *error);

/* The transaction's "payload". Arguments that do not fit the function are given in hex. */
MG_API char *mg_inspect_payload(mg_inspector *inspector, const mg_transaction *transaction,
                                mg_error *error);

/* --- Modules --- */

/* Tells whether compiled modules, put in the place of the state's, would misread what those have
 * stored. `*change` receives words that name the structs whose fields differ, to free with mg_free;
 * or NULL. */
MG_API bool mg_inspect_layout_change(mg_state *state, const mg_bytes *modules, size_t count,
                                     char **change, mg_error *error);

/* The "abi" of a compiled module or script. */
MG_API char *mg_module_abi(mg_bytes bytecode, mg_error *error);

#endif
