#include "vm/state/fingerprint.h"

#include "vm/state/record.h"
#include "vm/state/state.h"

#include <movegas/slots.h>

static void add_number(slot_sum *sum, int sign, const uint8_t number[DIGEST_SIZE]) {
    /* To subtract is to add the complement and 1. */
    unsigned carry = sign < 0;
    for (size_t i = 0; i < DIGEST_SIZE; i++, carry >>= 8) {
        carry += sum->bytes[i] + (uint8_t)(sign < 0 ? ~number[i] : number[i]);
        sum->bytes[i] = (uint8_t)carry;
    }
}

void slot_sum_add(slot_sum *sum, int sign, mg_bytes key, mg_bytes value, bool over_node) {
    if (value.size == 0 && !over_node)
        return;
    uint8_t hash[DIGEST_SIZE];
    const mg_bytes parts[] = {key, value};
    digest_sha3_256_parts(parts, value.size ? 2 : 1, hash);
    add_number(sum, sign, hash);
}

typedef struct summing {
    slot_sum sum;
    mg_state *base; /* of the layer that is being added */
    bool over_node;
    buffer value;
} summing;

static bool add_slot(summing *job, int sign, mg_bytes key, const mg_state_slot *slot,
                     mg_error *error) {
    buffer_clear(&job->value);
    if (slot->exists)
        slot_write(&job->value, slot);
    slot_sum_add(&job->sum, sign, key, buffer_bytes(&job->value), job->over_node);
    return buffer_check(&job->value, error);
}

/* A layer's slot takes the place of its base's. A fullnode is not asked for that one. */
static bool add_change(void *user, mg_bytes key, const mg_state_slot *slot, mg_error *error) {
    summing *job = user;
    mg_state_slot replaced;
    return add_slot(job, 1, key, slot, error) &&
           (!job->base || job->over_node ||
            (mg_state_read(job->base, key, &replaced, error) &&
             add_slot(job, -1, key, &replaced, error)));
}

static bool add_layer(summing *job, mg_state *layer, mg_error *error) {
    slot_sum stored;
    bool found = false;
    if (layer->stored_sum && !layer->stored_sum(layer->source.user, &stored, &found, error))
        return false;
    if (found) {
        add_number(&job->sum, 1, stored.bytes);
        return true;
    }
    job->base = layer->base;
    return layer->source.each ? layer->source.each(layer->source.user, add_change, job, error)
                              : state_refuse_listing(layer, error);
}

bool mg_state_fingerprint(mg_state *state, uint8_t fingerprint[MG_HASH_SIZE], mg_error *error) {
    mg_error ignored;
    const state_origin *node = state_node(state);
    summing job = {.over_node = node != NULL};
    bool done = true;
    for (; done && state && !state->node; state = state->base)
        done = add_layer(&job, state, error ? error : &ignored);
    buffer *all = &job.value;
    buffer_clear(all);
    buffer_add(all, job.sum.bytes, sizeof job.sum.bytes);
    if (node) {
        buffer_byte(all, node->chain_id);
        buffer_add(all, node->first_block, sizeof node->first_block);
        bcs_write_u64(all, node->ledger_version);
    }
    done = done && buffer_check(all, error);
    if (done)
        digest_sha3_256(buffer_bytes(all), fingerprint);
    buffer_free(all);
    return done;
}
