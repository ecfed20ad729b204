/* Blocks and the clock. A block writes what 0x1::block::block_prologue_ext would leave for Move
 * code to see: the height, the time and the seed of randomness. It runs no code, so no epoch ends.
 */
#include "serve/node/chain/ledger.h"

#include "base/digest.h"
#include "base/hex.h"
#include "serve/node/chain/keys.h"

#include <time.h>

enum {
    /* How far the chain's clock may fall behind before a reader gets a new block. */
    MAX_LAG_MICROSECONDS = 250000,
    /* In a BlockResource the handle of NewBlockEvents follows the height and the epoch's length. */
    COUNTER_OFFSET = 16,
    EVENT_KEY_OFFSET = 24,
    EVENT_KEY_SIZE = 40,
    EPOCH_START_END = 16, /* a Configuration begins with the epoch and its start */
    TESTNET = 2,          /* its chain id, which follows that of mainnet */
};

static const mg_address framework = ADDRESS_OF(1);

static const char *const SLOT_NAMES[BLOCK_SLOT_COUNT][2] = {
    [SLOT_BLOCK] = {"block", "BlockResource"},
    [SLOT_CLOCK] = {"timestamp", "CurrentTimeMicroseconds"},
    [SLOT_RANDOMNESS] = {"randomness", "PerBlockRandomness"},
    [SLOT_CHAIN_ID] = {"chain_id", "ChainId"},
    [SLOT_EPOCH] = {"reconfiguration", "Configuration"},
};

uint64_t wall_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * MICROSECONDS + (uint64_t)now.tv_nsec / 1000;
}

uint64_t ledger_now(const ledger *self) {
    uint64_t last = self->history.time;
    if (self->clock.is_frozen)
        return last;
    uint64_t now = wall_time() + self->clock.lead;
    return now > last ? now : last + 1;
}

static uint64_t number_at(mg_bytes value, size_t offset) {
    bcs_reader in = bcs_open(value);
    bcs_read_raw(&in, offset);
    return bcs_read_u64(&in);
}

static void hash_numbers(const char *purpose, uint64_t first, uint64_t second,
                         uint8_t hash[MG_HASH_SIZE]) {
    uint8_t numbers[2 * sizeof first];
    for (size_t i = 0; i < sizeof first; i++) {
        numbers[i] = (uint8_t)(first >> 8 * i);
        numbers[sizeof first + i] = (uint8_t)(second >> 8 * i);
    }
    const mg_bytes parts[] = {text_bytes(purpose), {numbers, sizeof numbers}};
    digest_sha3_256_parts(parts, COUNT_OF(parts), hash);
}

void block_id(uint64_t height, uint64_t time, uint8_t id[MG_HASH_SIZE]) {
    hash_numbers("movegas block", height, time, id);
}

void ledger_accumulator_hash(const ledger *self, uint64_t version, uint8_t hash[MG_HASH_SIZE]) {
    hash_numbers("movegas ledger", self->salt, version, hash);
}

/* --- Completing steps --- */

bool ledger_origin(ledger *self, mg_state *base, step *origin, mg_error *error) {
    mg_bytes *keys = self->block_keys;
    for (size_t i = 0; i < BLOCK_SLOT_COUNT; i++) {
        keys[i] =
            framework_resource_key(&self->keys, &framework, SLOT_NAMES[i][0], SLOT_NAMES[i][1]);
        if (!keys[i].data)
            return error_memory(error);
    }
    mg_state_prefetch(base, keys, BLOCK_SLOT_COUNT);
    mg_state_slot slots[BLOCK_SLOT_COUNT];
    for (size_t i = 0; i < BLOCK_SLOT_COUNT; i++)
        if (!mg_state_read(base, keys[i], &slots[i], error))
            return false;
    if (slots[SLOT_BLOCK].value.size < EVENT_KEY_OFFSET + EVENT_KEY_SIZE ||
        !slots[SLOT_CLOCK].exists)
        return error_set(error, MG_ERROR_FORMAT,
                         "%s cannot make blocks: it lacks 0x1::block::BlockResource or the time",
                         mg_state_describe(base).description);
    self->epoch = number_at(slots[SLOT_EPOCH].value, 0);
    if (!mg_state_chain_id(base, &self->network, error) ||
        !step_from_commit(&(mg_commit){0}, &self->scratch, origin, error))
        return false;
    origin->kind = STEP_ORIGIN;
    origin->version = mg_state_describe(base).ledger_version;
    origin->time = number_at(slots[SLOT_CLOCK].value, 0);
    origin->height = number_at(slots[SLOT_BLOCK].value, 0);
    hash_numbers("movegas step", origin->version, origin->time, origin->outcome.hash);
    return true;
}

static bool add_block_event(ledger *self, step *block, mg_bytes resource, mg_error *error) {
    static const mg_address proposer = ADDRESS_OF(0);
    mg_event *event = arena_new(&self->scratch, mg_event, 1);
    if (!event)
        return error_memory(error);
    buffer out = {0};
    buffer_byte(&out, STRUCT_TYPE_TAG);
    write_framework_tag(&out, "block", "NewBlockEvent");
    event->type_tag = keep_buffer(&self->scratch, &out);

    uint8_t id[MG_HASH_SIZE];
    block_id(block->height, block->time, id);
    buffer_add(&out, id, sizeof id);
    bcs_write_u64(&out, self->epoch);
    bcs_write_u64(&out, block->height); /* the round */
    bcs_write_u64(&out, block->height);
    bcs_write_uleb(&out, 0); /* no votes */
    bcs_write_address(&out, &proposer);
    bcs_write_uleb(&out, 0); /* no failed proposers */
    bcs_write_u64(&out, block->time);
    event->data = keep_buffer(&self->scratch, &out);
    event->key = (mg_bytes){resource.data + EVENT_KEY_OFFSET, EVENT_KEY_SIZE};
    event->sequence_number = number_at(resource, COUNTER_OFFSET) - 1;
    block->outcome.events = event;
    block->outcome.event_count = 1;
    return (event->type_tag.data && event->data.data) || error_memory(error);
}

bool ledger_complete(ledger *self, step *next, mg_error *error) {
    mg_bytes block = {0};
    next->time = self->history.time;
    for (size_t i = 0; i < next->outcome.write_count; i++) {
        const mg_write *write = &next->outcome.writes[i];
        if (bytes_equal(write->key, self->block_keys[SLOT_CLOCK]))
            next->time = number_at(write->value, 0);
        else if (bytes_equal(write->key, self->block_keys[SLOT_BLOCK]))
            block = write->value;
    }
    if (next->kind == STEP_USER)
        return true;
    hash_numbers("movegas step", self->history.latest + 1, next->time, next->outcome.hash);
    next->height = number_at(block, 0);
    if (block.size < EVENT_KEY_OFFSET + EVENT_KEY_SIZE ||
        next->height <= journal_height(&self->history))
        return true;
    next->kind = STEP_BLOCK;
    return add_block_event(self, next, block, error);
}

/* --- Making blocks --- */

/* Writes the slot's next value, or nothing if it is to stay as it is. */
static void write_next_value(const ledger *self, block_slot which, mg_bytes old, uint64_t time,
                             buffer *out) {
    uint64_t height = journal_height(&self->history) + 1;
    if (which == SLOT_CLOCK) {
        bcs_write_u64(out, time);
    } else if (which == SLOT_BLOCK) {
        bcs_write_u64(out, height);
        bcs_write_u64(out, number_at(old, sizeof height));
        bcs_write_u64(out, number_at(old, COUNTER_OFFSET) + 1);
        buffer_add(out, old.data + EVENT_KEY_OFFSET, old.size - EVENT_KEY_OFFSET);
    } else if (which == SLOT_RANDOMNESS && old.size > 0) {
        /* Empty blocks come with the time of day, so they must not count. */
        uint8_t seed[MG_HASH_SIZE];
        hash_numbers("movegas seed", self->chain_options.seed, self->history.users.count, seed);
        bcs_write_u64(out, self->epoch);
        bcs_write_u64(out, height);
        buffer_byte(out, true);
        bcs_write_bytes(out, (mg_bytes){seed, sizeof seed});
    } else if (which == SLOT_CHAIN_ID && old.size == 1 && old.data[0] != self->chain_id) {
        buffer_byte(out, self->chain_id);
    } else if (which == SLOT_EPOCH && self->network > TESTNET && old.size > EPOCH_START_END &&
               number_at(old, sizeof self->epoch) == 0) {
        /* Rules that start on a date go by the start of the epoch, which a genesis leaves at 0. The
         * genesis of mainnet or testnet keeps that, and so the rules of its first day. */
        bcs_write_u64(out, self->epoch);
        bcs_write_u64(out, time);
        buffer_add(out, old.data + EPOCH_START_END, old.size - EPOCH_START_END);
    }
}

bool ledger_begin_block(ledger *self, uint64_t time, mg_error *error) {
    mg_state_write writes[BLOCK_SLOT_COUNT];
    size_t count = 0;
    for (block_slot which = 0; which < BLOCK_SLOT_COUNT; which++) {
        mg_state_slot old;
        if (!mg_state_read(self->head, self->block_keys[which], &old, error))
            return false;
        buffer out = {0};
        write_next_value(self, which, old.value, time, &out);
        if (out.size == 0 && !out.failed)
            continue;
        mg_bytes value = keep_buffer(&self->scratch, &out);
        if (!value.data)
            return error_memory(error);
        writes[count++] =
            (mg_state_write){self->block_keys[which], MG_WRITE_MODIFY, value, old.metadata};
    }
    return mg_state_commit(self->head, &(mg_commit){.writes = writes, .write_count = count}, error);
}

bool ledger_catch_up(ledger *self, mg_error *error) {
    uint64_t now = ledger_now(self);
    return now - self->history.time <= MAX_LAG_MICROSECONDS ||
           ledger_settle(self, ledger_begin_block(self, now, error), error);
}
