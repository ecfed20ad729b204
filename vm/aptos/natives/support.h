/* What the natives share: charging, their state in a stage, and common kinds of value. */
#ifndef MOVEGAS_APTOS_NATIVES_SUPPORT_H
#define MOVEGAS_APTOS_NATIVES_SUPPORT_H

#include "vm/aptos/natives/registry.h"
#include "vm/aptos/natives/signature.h"

/* The categories of std::error. */
#define AP_INVALID_ARGUMENT(reason) (0x10000U + (reason))
#define AP_OUT_OF_RANGE(reason) (0x20000U + (reason))
#define AP_INVALID_STATE(reason) (0x30000U + (reason))
#define AP_RESOURCE_EXHAUSTED(reason) (0x90000U + (reason))
#define AP_NOT_IMPLEMENTED(reason) (0xC0000U + (reason))
#define AP_UNAVAILABLE(reason) (0xD0000U + (reason))

static inline ap_binding *ap_binding_of(const mv_call *call) {
    return (ap_binding *)call->function->native_data;
}

static inline const ap_rules *ap_rules_of(const mv_call *call) {
    return ap_context_of(call)->rules;
}

/* --- Charging --- */

static inline void ap_charge(mv_call *call, uint64_t cost) {
    if (ap_binding_of(call)->module->finishes_unpaid)
        mv_charge_unchecked(call, cost);
    else
        mv_charge(call, cost);
}

#define AP_PRICE(call, name) (ap_context_of(call)->prices[AP_GAS_##name])
#define AP_CHARGE(call, name) ap_charge(call, AP_PRICE(call, name))
#define AP_CHARGE_EACH(call, name, count) ap_charge(call, gas_times(AP_PRICE(call, name), count))
#define AP_CHARGE_LINEAR(call, base, rate, count)                                                  \
    ap_charge(call, gas_linear(AP_PRICE(call, base), AP_PRICE(call, rate), count))

/* The same for a cost that rests on an inferred rule. */
static inline void ap_charge_inferred(mv_call *call, ap_inferred rule, uint64_t cost) {
    uint64_t *tally = &ap_context_of(call)->inferred[rule];
    if (call->vm->metered)
        *tally = gas_add(*tally, cost);
    ap_charge(call, cost);
}

/* --- Stopping --- */

/* Ends the run as one that movegas cannot price, with the native's name and this reason. */
NORETURN void ap_refuse_native(const mv_call *call, const char *reason);
/* Fails as the chain does on a declared native that it does not have. */
NORETURN void ap_missing_native(mv_call *call);
/* Fails as the chain does when the framework breaks a native's precondition. */
NORETURN void ap_broken_invariant(const mv_call *call);

/* --- State --- */

/* Equal-sized values that Move code holds by their index. */
typedef struct ap_handles {
    void **items;
    size_t count;
    size_t capacity;
} ap_handles;

typedef struct ap_natives {
    arena pool;
    buffer text;
    struct ap_table *tables;
    uint32_t new_table_count;
    struct ap_aggregator *aggregators;
    uint32_t live_aggregator_count;
    uint64_t unique_address_count;
    uint64_t randomness_count;
    uint16_t monotonic_count;
    uint64_t test_random_count;
    ap_handles points;   /* of ristretto255 */
    ap_handles elements; /* of crypto_algebra */
    size_t element_bytes;
    struct secp256k1_context_struct *secp256k1;
} ap_natives;

ap_natives *ap_state(const mv_call *call);
/* Cleared memory that lasts as long as the state. */
void *ap_keep(const mv_call *call, size_t size);
/* Keeps a copy of `item` and returns its handle. */
uint64_t ap_add_handle(const mv_call *call, ap_handles *handles, const void *item, size_t size);
void *ap_handle_item(const mv_call *call, const ap_handles *handles, uint64_t handle);

/* The state's one buffer, emptied; a throw does not leak it. */
buffer *ap_begin_text(const mv_call *call);
/* Its content, valid until it is next used. */
mg_bytes ap_end_text(const mv_call *call);
/* The same buffer, as this many unset bytes. */
void *ap_scratch(const mv_call *call, size_t size);

/* The address of the stage's table or aggregator that has this number. */
mg_address ap_numbered_address(const mv_call *call, uint32_t number);

/* Bytes that look random and are the same on every run: for test keys only. */
void ap_test_random(const mv_call *call, uint8_t *bytes, size_t size);

/* Each module with state has one function for a stage that succeeded, and one to free the state. */
void ap_finish_tables(ap_context *context);
void ap_free_tables(ap_natives *state);
void ap_finish_aggregators(ap_context *context);
void ap_free_aggregators(ap_natives *state);

/* --- Values --- */

static inline const mg_address *ap_arg_address(const mv_call *call, uint32_t index) {
    return mv_arg_value(call, index);
}

static inline const mv_vector *ap_arg_vector(const mv_call *call, uint32_t index) {
    return *(mv_vector *const *)mv_arg_value(call, index);
}

/* The argument's type, or that of what it refers to. */
static inline const mv_type *ap_arg_value_type(const mv_call *call, uint32_t index) {
    const mv_type *type = mv_arg_type(call, index);
    return mv_is_reference(type->kind) ? type->element : type;
}

/* The content of a vector<u8>, or of a struct that starts with one. */
static inline mg_bytes ap_bytes_at(const void *value) {
    return mv_bytes_of(*(mv_vector *const *)value);
}

/* An element of a vector of such values. */
static inline mg_bytes ap_bytes_item(const mv_vector *vector, size_t index) {
    return ap_bytes_at(vector->items + index * sizeof(mv_vector *));
}

static inline void ap_set_bytes(mv_vm *vm, void *value, mg_bytes bytes) {
    *(mv_vector **)value = mv_new_bytes(vm, bytes);
}

static inline void ap_return_address(const mv_call *call, const mg_address *address) {
    *(mg_address *)mv_result(call, 0) = *address;
}

/* Turns a cleared Option, which is None, into Some. Returns its cleared content and its type. */
void *ap_make_some(mv_vm *vm, const mv_type *option, void *value, const mv_type **content);

/* A type tag as Move code sees it spelled: like the canonical text, but with short addresses. */
void ap_write_type_name(buffer *out, mg_bytes tag);

/* A resource's cell. `*loaded` is set if this is its first touch, which is reported as free; the
 * native then bills the read, and calls ap_charge_loaded_value. */
mv_cell *ap_touch_resource(mv_call *call, const mg_address *address, const mv_type *type,
                           bool *loaded, uint64_t *billed_size);
/* Charges for the traversal of a cell's value, if it has one, on the chains that do. */
void ap_charge_loaded_value(mv_call *call, const mv_cell *cell);

#endif
