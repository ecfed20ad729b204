/* A record as programs see it. */
#include "vm/state/history/committed.h"

#include "base/arena.h"
#include "base/digest.h"
#include "base/hex.h"

#include <inttypes.h>
#include <movegas/status.h>
#include <stdlib.h>

typedef struct owned_record {
    mg_record content; /* first, so that the caller's pointer is this one's */
    arena pool;
} owned_record;

static void describe_place(buffer *out, const record_status *status) {
    if (status->module.size == 0) {
        buffer_text(out, "script");
        return;
    }
    address_write(out, &status->address);
    buffer_text(out, "::");
    buffer_add(out, status->module.data, status->module.size);
}

static void describe_status(buffer *out, const record_status *status) {
    if (status->kind == RECORD_SUCCESS || status->kind == RECORD_OUT_OF_GAS) {
        buffer_text(out, status->kind == RECORD_SUCCESS ? "Executed successfully" : "Out of gas");
    } else if (status->kind == RECORD_ABORT) {
        buffer_text(out, "Move abort in ");
        describe_place(out, status);
        buffer_format(out, ": 0x%" PRIx64, status->code);
    } else if (status->kind == RECORD_FAILURE) {
        buffer_text(out, "Execution failed in ");
        describe_place(out, status);
        buffer_format(out, ", function %u, at code offset %u", status->function, status->offset);
    } else {
        const char *name = mg_status_name(status->code);
        buffer_format(out, "%s (%" PRIu64 ")", name ? name : "Status", status->code);
    }
}

static record_status status_of(mg_bytes bytes) {
    bcs_reader in = bcs_open(bytes);
    return status_read(&in);
}

static bool take_outcome(owned_record *self, const committed *parsed) {
    mg_record *record = &self->content;
    record->has_outcome = true;
    record->commit.gas_used = parsed->gas_used;
    record->commit.status = parsed->status;
    record->commit.events = parsed->events;
    memcpy(record->commit.hash, parsed->hash.data, MG_HASH_SIZE);
    memcpy(record->events_hash, parsed->events_hash.data, MG_HASH_SIZE);

    record_status status = status_of(parsed->status);
    record->success = status.kind == RECORD_SUCCESS;
    buffer text = {0};
    describe_status(&text, &status);
    record->status_text = arena_string(&self->pool, buffer_string(&text));
    bool described = record->status_text && !text.failed;
    buffer_free(&text);

    bcs_reader in = bcs_open(parsed->events);
    record->event_count = bcs_read_count(&in);
    mg_record_event *events = arena_new(&self->pool, mg_record_event, record->event_count);
    for (size_t i = 0; events && i < record->event_count; i++)
        events[i] = event_read(&in);
    record->events = events;
    return described && events;
}

/* Sets `*is_sorted` to whether they are in BCS's order. */
static bool take_writes(owned_record *self, const committed *parsed, bool *is_sorted) {
    mg_commit *commit = &self->content.commit;
    self->content.has_writes = true;
    bcs_reader in = bcs_open(parsed->changes);
    commit->write_count = bcs_read_count(&in);
    mg_state_write *writes = arena_new(&self->pool, mg_state_write, commit->write_count);
    for (size_t i = 0; writes && i < commit->write_count; i++) {
        writes[i] = change_read(&in);
        *is_sorted &= i == 0 || bytes_compare(writes[i - 1].key, writes[i].key) < 0;
    }
    commit->writes = writes;
    return writes != NULL;
}

static bool fill(owned_record *self, mg_bytes given, mg_length_finder *find_length,
                 committed *parsed, bool *is_sorted, mg_error *error) {
    mg_bytes bytes = {arena_copy(&self->pool, given.data, given.size), given.size};
    if (!bytes.data)
        return error_memory(error);
    if (!committed_parse(bytes, find_length, parsed, error))
        return false;
    self->content = (mg_record){.version = parsed->version,
                                .system_kind = parsed->system_kind,
                                .bytes = bytes,
                                .commit.transaction = parsed->transaction,
                                .status_text = ""};
    *is_sorted = true;
    return ((!parsed->has_outcome || take_outcome(self, parsed)) &&
            (!parsed->has_changes || take_writes(self, parsed, is_sorted))) ||
           error_memory(error);
}

/* Release 0.1 wrote sessions and cases with their write sets in another order, which Aptos's
 * decoder refuses. Such a record is put right as it is read. */
static bool sort_writes(owned_record *self, const committed *parsed, mg_length_finder *find_length,
                        mg_error *error) {
    const mg_record *record = &self->content;
    buffer sorted = {0};
    buffer_add(&sorted, record->bytes.data, record->bytes.size - parsed->changes.size);
    changes_write(&sorted, record->commit.writes, record->commit.write_count);
    bool done = buffer_check(&sorted, error) && fill(self, buffer_bytes(&sorted), find_length,
                                                     &(committed){0}, &(bool){true}, error);
    buffer_free(&sorted);
    return done;
}

mg_record *record_open(mg_bytes bytes, mg_length_finder *find_length, mg_error *error) {
    owned_record *self = calloc(1, sizeof *self);
    if (!self) {
        (void)error_memory(error);
        return NULL;
    }
    committed parsed;
    bool is_sorted;
    if (fill(self, bytes, find_length, &parsed, &is_sorted, error) &&
        (is_sorted || sort_writes(self, &parsed, find_length, error)))
        return &self->content;
    mg_record_free(&self->content);
    return NULL;
}

mg_record *mg_record_make(uint64_t version, const mg_commit *commit, mg_length_finder *find_length,
                          mg_error *error) {
    buffer bytes = {0};
    committed_write(&bytes, version, commit);
    mg_record *record =
        buffer_check(&bytes, error) ? record_open(buffer_bytes(&bytes), find_length, error) : NULL;
    buffer_free(&bytes);
    return record;
}

void mg_record_free(mg_record *record) {
    if (!record)
        return;
    arena_free(&((owned_record *)record)->pool);
    free(record);
}

bool mg_record_has_status(const mg_record *record, mg_bytes status) {
    record_status a = status_of(record->commit.status);
    record_status b = status_of(status);
    bool lacks_code = a.kind == RECORD_MISCELLANEOUS && (a.code == 0 || b.code == 0);
    return record->has_outcome && status.size > 0 && a.kind == b.kind &&
           address_equal(&a.address, &b.address) && bytes_equal(a.module, b.module) &&
           (lacks_code || a.code == b.code) && a.function == b.function && a.offset == b.offset;
}

/* --- The hash of events, as Aptos's InMemoryEventAccumulator computes it --- */

/* Aptos starts each hash with the hash of its type's name (DefaultHasher). */
static void hash_as(const char *type, mg_bytes content, uint8_t hash[MG_HASH_SIZE]) {
    uint8_t seed[DIGEST_SIZE];
    digest_sha3_256(text_bytes(type), seed);
    const mg_bytes parts[] = {{seed, sizeof seed}, content};
    digest_sha3_256_parts(parts, COUNT_OF(parts), hash);
}

bool mg_events_hash(const mg_record_event *events, size_t count, uint8_t hash[MG_HASH_SIZE],
                    mg_error *error) {
    static const char placeholder[MG_HASH_SIZE] = "ACCUMULATOR_PLACEHOLDER_HASH";
    uint8_t(*level)[MG_HASH_SIZE] = calloc(count + 1, MG_HASH_SIZE);
    if (!level)
        return error_memory(error);
    memcpy(level[0], placeholder, MG_HASH_SIZE);
    buffer event = {0};
    for (size_t i = 0; i < count && !event.failed; i++) {
        buffer_clear(&event);
        event_write(&event, &events[i]);
        hash_as("APTOS::ContractEvent", buffer_bytes(&event), level[i]);
    }
    for (; count > 1; count = (count + 1) / 2) {
        memcpy(level[count], placeholder, MG_HASH_SIZE); /* the sibling of an odd last node */
        for (size_t i = 0; i < count; i += 2)
            hash_as("APTOS::EventAccumulator", (mg_bytes){level[i], 2 * sizeof *level},
                    level[i / 2]);
    }
    memcpy(hash, level[0], MG_HASH_SIZE);
    bool done = buffer_check(&event, error);
    buffer_free(&event);
    free(level);
    return done;
}
