#include "vm/state/record.h"

#include "base/sort.h"
#include "vm/move/tag.h"
#include "vm/state/key.h"

enum {
    WRITE_KIND_COUNT = 3, /* a WriteOp with metadata is numbered this much higher */
    EVENT_KEY_SIZE = 40,
};

/* Reads an enum's tag, which must be below `count`. */
static unsigned read_choice(bcs_reader *in, unsigned count, const char *problem) {
    unsigned choice = bcs_read_u8(in);
    if (choice < count)
        return choice;
    bcs_fail(in, problem);
    return 0;
}

static mg_slot_metadata metadata_read(bcs_reader *in) {
    mg_slot_metadata metadata = {.present = true};
    bool has_bytes_deposit = read_choice(in, 2, "slot metadata is of an unknown kind");
    metadata.slot_deposit = bcs_read_u64(in);
    metadata.bytes_deposit = has_bytes_deposit ? bcs_read_u64(in) : 0;
    metadata.creation_time_us = bcs_read_u64(in);
    return metadata;
}

static void metadata_write(buffer *out, const mg_slot_metadata *metadata) {
    if (!metadata->present)
        return;
    buffer_byte(out, metadata->bytes_deposit != 0);
    bcs_write_u64(out, metadata->slot_deposit);
    if (metadata->bytes_deposit)
        bcs_write_u64(out, metadata->bytes_deposit);
    bcs_write_u64(out, metadata->creation_time_us);
}

mg_state_slot slot_read(bcs_reader *in) {
    bool has_metadata = read_choice(in, 2, "a state value is of an unknown kind");
    mg_state_slot slot = {.exists = true, .value = bcs_read_bytes(in)};
    if (has_metadata)
        slot.metadata = metadata_read(in);
    return slot;
}

void slot_write(buffer *out, const mg_state_slot *slot) {
    buffer_byte(out, slot->metadata.present);
    bcs_write_bytes(out, slot->value);
    metadata_write(out, &slot->metadata);
}

mg_state_write change_read(bcs_reader *in) {
    mg_state_write write = {.key = key_read(in)};
    unsigned form = read_choice(in, 2 * WRITE_KIND_COUNT, "a write is of an unknown kind");
    write.kind = (mg_write_kind)(form % WRITE_KIND_COUNT);
    if (write.kind != MG_WRITE_DELETE)
        write.value = bcs_read_bytes(in);
    if (form >= WRITE_KIND_COUNT)
        write.metadata = metadata_read(in);
    return write;
}

void change_write(buffer *out, const mg_state_write *write) {
    buffer_add(out, write->key.data, write->key.size);
    buffer_byte(out, (uint8_t)(write->kind + (write->metadata.present ? WRITE_KIND_COUNT : 0)));
    if (write->kind != MG_WRITE_DELETE)
        bcs_write_bytes(out, write->value);
    metadata_write(out, &write->metadata);
}

mg_state_slot change_result(const mg_state_write *write) {
    if (write->kind == MG_WRITE_DELETE)
        return (mg_state_slot){0};
    return (mg_state_slot){.exists = true, .value = write->value, .metadata = write->metadata};
}

/* A write with its place in the caller's list. */
typedef struct listed_write {
    mg_bytes key;
    size_t index;
} listed_write;

static int compare_listed(const void *left, const void *right) {
    const listed_write *a = left;
    const listed_write *b = right;
    int order = bytes_compare(a->key, b->key);
    return order ? order : COMPARE(a->index, b->index);
}

void changes_write(buffer *out, const mg_state_write *writes, size_t count) {
    listed_write *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++)
        sorted[i] = (listed_write){writes[i].key, i};
    sort_items(sorted, count, sizeof *sorted, compare_listed);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || !bytes_equal(sorted[i].key, sorted[i + 1].key))
            sorted[kept++] = sorted[i];
    bcs_write_uleb(out, kept);
    for (size_t i = 0; i < kept; i++)
        change_write(out, &writes[sorted[i].index]);
    free(sorted);
}

mg_bytes changes_read(bcs_reader *in) {
    size_t start = in->offset;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
        change_read(in);
    return bcs_read_since(in, start);
}

record_event event_read(bcs_reader *in) {
    record_event event = {0};
    if (read_choice(in, 2, "an event is of an unknown kind") == 0) {
        event.key = bcs_read_raw(in, EVENT_KEY_SIZE);
        event.sequence_number = bcs_read_u64(in);
    }
    event.type_tag = tag_read(in, TAG_MAX_NESTING);
    event.data = bcs_read_bytes(in);
    return event;
}

void event_write(buffer *out, const record_event *event) {
    buffer_byte(out, event->key.size == 0);
    if (event->key.size) {
        buffer_add(out, event->key.data, event->key.size);
        bcs_write_u64(out, event->sequence_number);
    }
    buffer_add(out, event->type_tag.data, event->type_tag.size);
    bcs_write_bytes(out, event->data);
}

mg_bytes events_read(bcs_reader *in) {
    size_t start = in->offset;
    for (size_t left = bcs_read_count(in); left > 0 && !in->problem; left--)
        event_read(in);
    return bcs_read_since(in, start);
}

static bool has_location(record_status_kind kind) {
    return kind == RECORD_ABORT || kind == RECORD_FAILURE;
}

record_status status_read(bcs_reader *in) {
    record_status status = {
        .kind = read_choice(in, RECORD_MISCELLANEOUS + 1, "a status is of an unknown kind")};
    if (has_location(status.kind) && read_choice(in, 2, "a status has an unknown place") == 0) {
        status.address = bcs_read_address(in);
        status.module = tag_read_identifier(in);
    }
    if (status.kind == RECORD_ABORT) {
        status.code = bcs_read_u64(in);
        if (bcs_read_bool(in)) {
            bcs_read_bytes(in);
            bcs_read_bytes(in);
        }
    } else if (status.kind == RECORD_FAILURE) {
        status.function = (uint16_t)bcs_read_uint(in, 2);
        status.offset = (uint16_t)bcs_read_uint(in, 2);
    } else if (status.kind == RECORD_MISCELLANEOUS && bcs_read_bool(in)) {
        status.code = bcs_read_u64(in);
    }
    return status;
}

void status_write(buffer *out, const record_status *status) {
    buffer_byte(out, (uint8_t)status->kind);
    if (has_location(status->kind)) {
        buffer_byte(out, status->module.size == 0);
        if (status->module.size) {
            bcs_write_address(out, &status->address);
            bcs_write_bytes(out, status->module);
        }
    }
    if (status->kind == RECORD_ABORT) {
        bcs_write_u64(out, status->code);
        buffer_byte(out, 0);
    } else if (status->kind == RECORD_FAILURE) {
        bcs_write_uint(out, status->function, 2);
        bcs_write_uint(out, status->offset, 2);
    } else if (status->kind == RECORD_MISCELLANEOUS) {
        buffer_byte(out, status->code != 0);
        if (status->code)
            bcs_write_u64(out, status->code);
    }
}
