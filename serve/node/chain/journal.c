#include "serve/node/chain/journal.h"

#include "base/file.h"

#include <movegas/slots.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SIZE_BITS = 24, /* of a slot's posting; the rest is its offset in the file */
    MAX_CACHED_BYTES = 32 << 20,
};

/* --- The file --- */

static bool open_file(journal *self, mg_error *error) {
    const char *folder = getenv("TMPDIR");
    char *path = path_join(folder && *folder ? folder : "/tmp", "movegas-node-XXXXXX", error);
    if (!path)
        return false;
    int file = mkstemp(path);
    if (file >= 0 && unlink(path) == 0 && fcntl(file, F_SETFD, FD_CLOEXEC) == 0)
        self->file = fdopen(file, "r+");
    if (!self->file) {
        error_fill_system(error, errno, "cannot make a file for the node's history, %s", path);
        if (file >= 0)
            close(file);
    }
    free(path);
    return self->file != NULL;
}

static bool write_at(journal *self, mg_bytes bytes, uint64_t offset, mg_error *error) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = pwrite(fileno(self->file), bytes.data + done, bytes.size - done,
                               (off_t)(offset + done));
        if (count < 0)
            return error_system(error, errno, "cannot write the node's history in $TMPDIR");
        done += (size_t)count;
    }
    return true;
}

static bool read_at(journal *self, void *data, size_t size, uint64_t offset, mg_error *error) {
    if (!data)
        return error_memory(error);
    ssize_t count = pread(fileno(self->file), data, size, (off_t)offset);
    return count == (ssize_t)size ||
           error_system(error, count < 0 ? errno : EIO, "cannot read the node's history");
}

/* --- Slots --- */

static size_t size_of_slot(const posting *place) {
    return place->value & ((1U << SIZE_BITS) - 1);
}

static void forget_slot(journal *self, index_entry *entry) {
    if (entry->cached)
        self->cached_bytes -= size_of_slot(&entry->list.items[entry->list.count - 1]);
    free(entry->cached);
    entry->cached = NULL;
}

bool journal_read(journal *self, mg_bytes key, uint64_t version, arena *pool, mg_state_slot *slot,
                  mg_error *error) {
    index_entry *entry = index_find(self->slots, key);
    size_t count = 0;
    if (entry)
        count = pool ? postings_up_to(&entry->list, version) : entry->list.count;
    if (count == 0)
        return mg_state_read(self->base, key, slot, error);
    const posting *place = &entry->list.items[count - 1];
    size_t size = size_of_slot(place);
    void *data = pool ? NULL : entry->cached;
    if (!data) {
        data = pool ? arena_take(pool, size) : malloc(size);
        if (!read_at(self, data, size, place->value >> SIZE_BITS, error)) {
            free(pool ? NULL : data);
            return false;
        }
        if (!pool) {
            entry->cached = data;
            self->cached_bytes += size;
        }
    }
    *slot = step_read_slot((mg_bytes){data, size});
    return true;
}

bool journal_has_written(const journal *self, mg_bytes key, uint64_t version) {
    return postings_up_to(index_postings(self->slots, key), version) > 0;
}

static index_entry *enter_slot(journal *self, mg_bytes key) {
    index_entry *entry = index_find(self->slots, key);
    if (entry)
        return entry;
    mg_slot_kind kind;
    mg_address owner;
    bool is_listed = mg_state_key_place(key, &kind, &owner) && kind != MG_SLOT_TABLE_ITEM;
    index_entry *account =
        is_listed ? index_enter(&self->accounts, (mg_bytes){owner.bytes, MG_ADDRESS_SIZE}) : NULL;
    entry = is_listed && !account ? NULL : index_enter(&self->slots, key);
    if (entry && account) {
        entry->sibling = account->sibling;
        account->sibling = entry;
    }
    return entry;
}

/* `slot` lies at `offset` in the file. A slot that was read since its last write stays cached. */
static bool index_slot(journal *self, mg_bytes key, mg_bytes slot, uint64_t offset) {
    index_entry *entry = enter_slot(self, key);
    if (!entry || slot.size >> SIZE_BITS)
        return false;
    bool was_read = entry->cached != NULL;
    forget_slot(self, entry);
    if (!postings_add(&entry->list, self->latest + 1, offset << SIZE_BITS | slot.size))
        return false;
    entry->cached = was_read ? malloc(slot.size) : NULL;
    if (entry->cached) {
        memcpy(entry->cached, slot.data, slot.size);
        self->cached_bytes += slot.size;
    }
    return true;
}

/* --- Steps --- */

static bool post(journal *self, index_entry **index, mg_bytes key, uint64_t value) {
    index_entry *entry = index_enter(index, key);
    return entry && postings_add(&entry->list, self->latest + 1, value);
}

static void unpost(index_entry *index, mg_bytes key, uint64_t version) {
    index_entry *entry = index_find(index, key);
    if (entry)
        postings_cut(&entry->list, version);
}

static bool index_step(journal *self, const step *next) {
    const mg_result *outcome = &next->outcome;
    mg_bytes sender = {outcome->sender.bytes, MG_ADDRESS_SIZE};
    for (size_t i = 0; i < outcome->event_count; i++) {
        const mg_event *event = &outcome->events[i];
        if (event->key.size && !post(self, &self->events, event->key, event->sequence_number))
            return false;
    }
    if (!post(self, &self->hashes, (mg_bytes){outcome->hash, MG_HASH_SIZE}, 0))
        return false;
    if (next->kind == STEP_ORIGIN || next->kind == STEP_BLOCK)
        return postings_add(&self->blocks, self->latest + 1, next->height);
    return next->kind != STEP_USER ||
           (postings_add(&self->users, self->latest + 1, 0) && post(self, &self->sent, sender, 0) &&
            (next->is_orderless || post(self, &self->ordered, sender, next->replay_protector)));
}

/* Takes a step out of the indexes, so that they end at `version`. */
static void unindex_step(journal *self, const step *last, uint64_t version) {
    const mg_result *outcome = &last->outcome;
    mg_bytes sender = {outcome->sender.bytes, MG_ADDRESS_SIZE};
    for (size_t i = 0; i < outcome->write_count; i++) {
        index_entry *entry = index_find(self->slots, outcome->writes[i].key);
        if (entry) {
            forget_slot(self, entry);
            postings_cut(&entry->list, version);
        }
    }
    for (size_t i = 0; i < outcome->event_count; i++)
        unpost(self->events, outcome->events[i].key, version);
    unpost(self->hashes, (mg_bytes){outcome->hash, MG_HASH_SIZE}, version);
    unpost(self->sent, sender, version);
    unpost(self->ordered, sender, version);
    postings_cut(&self->users, version);
    postings_cut(&self->blocks, version);
    postings_cut(&self->ends, version);
}

bool journal_append(journal *self, const step *next, mg_error *error) {
    const mg_result *outcome = &next->outcome;
    size_t(*slots)[2] = calloc(outcome->write_count + 1, sizeof *slots);
    if (!slots)
        return error_memory(error);
    buffer *bytes = &self->scratch;
    buffer_clear(bytes);
    step_write(bytes, next, slots);
    uint64_t start = self->ends.count ? self->ends.items[self->ends.count - 1].value : 0;
    bool written = buffer_check(bytes, error) && write_at(self, buffer_bytes(bytes), start, error);
    bool indexed = written && postings_add(&self->ends, self->latest + 1, start + bytes->size) &&
                   index_step(self, next);
    for (size_t i = 0; indexed && i < outcome->write_count; i++) {
        mg_bytes slot = {bytes->data + slots[i][0], slots[i][1] - slots[i][0]};
        indexed = index_slot(self, outcome->writes[i].key, slot, start + slots[i][0]);
    }
    free(slots);
    if (written && !indexed) {
        unindex_step(self, next, self->latest);
        return error_memory(error);
    }
    if (!written)
        return false;
    self->latest++;
    self->time = next->time;
    if (self->cached_bytes > MAX_CACHED_BYTES)
        for (index_entry *entry = self->slots; entry; entry = entry->hh.next)
            forget_slot(self, entry);
    return true;
}

size_t journal_block_of(const journal *self, uint64_t version) {
    return postings_up_to(&self->blocks, version) - 1;
}

bool journal_step(journal *self, uint64_t version, arena *pool, step *found, mg_error *error) {
    size_t place = version - self->first;
    uint64_t start = place ? self->ends.items[place - 1].value : 0;
    size_t size = self->ends.items[place].value - start;
    void *data = arena_take(pool, size);
    if (!read_at(self, data, size, start, error) ||
        !step_read((mg_bytes){data, size}, pool, found, error))
        return false;
    found->version = version;
    found->height = self->blocks.items[journal_block_of(self, version)].value;
    return true;
}

bool journal_truncate(journal *self, uint64_t version, mg_error *error) {
    arena pool = {0};
    step last;
    bool read;
    while ((read = journal_step(self, self->latest, &pool, &last, error))) {
        self->time = last.time;
        if (self->latest <= version)
            break;
        unindex_step(self, &last, --self->latest);
        arena_reset(&pool);
    }
    arena_free(&pool);
    return read;
}

bool journal_open(journal *self, mg_state *base, const step *origin, mg_error *error) {
    self->base = base;
    self->first = origin->version;
    self->latest = origin->version - 1; /* the origin then takes its own, even if that is 0 */
    return open_file(self, error) && journal_append(self, origin, error);
}

void journal_close(journal *self) {
    index_entry **indexes[] = {&self->slots, &self->accounts, &self->hashes,
                               &self->sent,  &self->ordered,  &self->events};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        index_free(indexes[i]);
    free(self->ends.items);
    free(self->blocks.items);
    free(self->users.items);
    buffer_free(&self->scratch);
    if (self->file)
        fclose(self->file);
    *self = (journal){0};
}
