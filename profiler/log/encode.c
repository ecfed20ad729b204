/* Writes a log as CBOR: definite lengths, shortest numbers and a fixed order of keys. */
#include "base/file.h"
#include "base/utf8.h"
#include "profiler/log/schema.h"
#include "profiler/log/trace_format.h"

#include <cbor.h>

enum {
    HEAD_SIZE = 9,      /* the most that an item's head takes */
    PIECE_SIZE = 65536, /* about how much is held back from a file */
};

typedef struct encoder {
    buffer bytes;
    file_writer *file; /* NULL if all stays in `bytes` */
} encoder;

static void pass_on(encoder *out) {
    file_add(out->file, out->bytes.data, out->bytes.size);
    out->bytes.size = 0; /* a failure stays */
}

/* Appends the head that a function of libcbor makes of `value`. */
#define PUT_HEAD(out, encode, value)                                                               \
    do {                                                                                           \
        uint8_t *head = buffer_extend(&(out)->bytes, HEAD_SIZE);                                   \
        if (head)                                                                                  \
            (out)->bytes.size -= HEAD_SIZE - encode(value, head, HEAD_SIZE);                       \
    } while (0)

static void put_number(encoder *out, uint64_t number) {
    PUT_HEAD(out, cbor_encode_uint, number);
}

static void put_bytes(encoder *out, mg_bytes bytes) {
    PUT_HEAD(out, cbor_encode_bytestring_start, bytes.size);
    if (out->file && bytes.size >= PIECE_SIZE) {
        pass_on(out);
        file_add(out->file, bytes.data, bytes.size);
        return;
    }
    buffer_add(&out->bytes, bytes.data, bytes.size);
}

/* CBOR's text must be UTF-8, so any other goes as bytes. */
static void put_text(encoder *out, const char *text) {
    mg_bytes bytes = text_bytes(text);
    if (!utf8_is_valid(bytes)) {
        put_bytes(out, bytes);
        return;
    }
    PUT_HEAD(out, cbor_encode_string_start, bytes.size);
    buffer_add(&out->bytes, bytes.data, bytes.size);
}

static void put_index(encoder *out, uint32_t index) {
    unsigned char head[HEAD_SIZE];
    if (index == MG_NONE)
        buffer_add(&out->bytes, head, cbor_encode_null(head, sizeof head));
    else
        put_number(out, index);
}

static uint64_t number_at(const void *place, size_t size) {
    switch (size) {
    case sizeof(uint8_t):
        return *(const uint8_t *)place;
    case sizeof(uint16_t):
        return *(const uint16_t *)place;
    case sizeof(uint32_t):
        return *(const uint32_t *)place;
    default:
        return *(const uint64_t *)place;
    }
}

static size_t count_of_list(const field *list, const uint8_t *item) {
    return *(const size_t *)(item + list->count_offset);
}

/* The recursion below follows the schema, whose depth is fixed. */

/* How many fields there are up to the last one that does not have its default value. */
static size_t fields_needed(const record *layout, const uint8_t *item);

static bool has_default(const field *member, const uint8_t *item) {
    const void *place = item + member->offset;
    switch (member->type) {
    case FIELD_INDEX:
        return *(const uint32_t *)place == MG_NONE;
    case FIELD_TEXT:
        return (*(const char *const *)place)[0] == '\0';
    case FIELD_BYTES:
        return ((const mg_bytes *)place)->size == 0;
    case FIELD_RECORD:
        return fields_needed(member->record, place) == 0;
    case FIELD_LIST:
        return count_of_list(member, item) == 0;
    default:
        return number_at(place, member->size) == 0;
    }
}

static size_t fields_needed(const record *layout, const uint8_t *item) {
    size_t count = layout->field_count;
    while (count && has_default(&layout->fields[count - 1], item))
        count--;
    return count;
}

static void put_record(encoder *out, const record *layout, const uint8_t *item);

static void put_list(encoder *out, const record *layout, const uint8_t *items, size_t count) {
    PUT_HEAD(out, cbor_encode_array_start, count);
    for (size_t i = 0; i < count; i++) {
        put_record(out, layout, items + i * layout->size);
        if (out->file && out->bytes.size >= PIECE_SIZE)
            pass_on(out);
    }
}

static void put_field(encoder *out, const field *member, const uint8_t *item) {
    const void *place = item + member->offset;
    switch (member->type) {
    case FIELD_NUMBER:
        put_number(out, number_at(place, member->size));
        break;
    case FIELD_INDEX:
        put_index(out, *(const uint32_t *)place);
        break;
    case FIELD_BOOL:
        PUT_HEAD(out, cbor_encode_bool, *(const bool *)place);
        break;
    case FIELD_TEXT:
        put_text(out, *(const char *const *)place);
        break;
    case FIELD_BYTES:
        put_bytes(out, *(const mg_bytes *)place);
        break;
    case FIELD_RECORD:
        put_record(out, member->record, place);
        break;
    case FIELD_LIST:
        put_list(out, member->record, *(const uint8_t *const *)place, count_of_list(member, item));
        break;
    }
}

/* The head of a map for the item's fields and `extra` more. */
static void put_map_head(encoder *out, const record *layout, const uint8_t *item, size_t extra) {
    size_t pairs = extra;
    for (size_t i = 0; i < layout->field_count; i++)
        pairs += !has_default(&layout->fields[i], item);
    PUT_HEAD(out, cbor_encode_map_start, pairs);
}

static void put_pairs(encoder *out, const record *layout, const uint8_t *item) {
    for (size_t i = 0; i < layout->field_count; i++) {
        if (has_default(&layout->fields[i], item))
            continue;
        put_text(out, layout->fields[i].key);
        put_field(out, &layout->fields[i], item);
    }
}

static void put_record(encoder *out, const record *layout, const uint8_t *item) {
    if (layout->form == RECORD_MAP) {
        put_map_head(out, layout, item, 0);
        put_pairs(out, layout, item);
        return;
    }
    size_t count = 1; /* of a bare record */
    if (layout->form == RECORD_ROW) {
        count = fields_needed(layout, item);
        PUT_HEAD(out, cbor_encode_array_start, count);
    }
    for (size_t i = 0; i < count; i++)
        put_field(out, &layout->fields[i], item);
}

/* All of the file but the bytes of the trace, which come last. */
static void put_summary(encoder *out, const mg_gaslog *log) {
    PUT_HEAD(out, cbor_encode_tag, CBOR_SELF_DESCRIBED);
    put_map_head(out, &LOG_RECORD, (const uint8_t *)log, LOG_PREAMBLE_PAIRS + log->has_trace);
    put_text(out, LOG_KEY_FORMAT);
    put_text(out, LOG_FORMAT_NAME);
    put_text(out, LOG_KEY_VERSION);
    put_number(out, MG_GASLOG_VERSION);
    put_pairs(out, &LOG_RECORD, (const uint8_t *)log);
    if (log->has_trace) {
        put_text(out, LOG_KEY_TRACE);
        PUT_HEAD(out, cbor_encode_bytestring_start, spool_size(&store_of(log)->trace));
    }
}

/* Appends a range of the log's trace. */
static bool put_trace(buffer *out, const mg_gaslog *log, uint64_t offset, size_t size,
                      mg_error *error) {
    uint8_t *room = size ? buffer_extend(out, size) : NULL;
    return buffer_check(out, error) && spool_read(&store_of(log)->trace, offset, room, size, error);
}

bool mg_gaslog_encode(const mg_gaslog *log, uint8_t **data, size_t *size, mg_error *error) {
    encoder out = {0};
    put_summary(&out, log);
    if (!put_trace(&out.bytes, log, 0, spool_size(&store_of(log)->trace), error)) {
        buffer_free(&out.bytes);
        return false;
    }
    *data = out.bytes.data;
    *size = out.bytes.size;
    return true;
}

bool mg_gaslog_write(const mg_gaslog *log, const char *path, mg_error *error) {
    file_writer file = {0};
    encoder out = {.file = &file};
    bool ok = file_begin(&file, path, error);
    if (ok) {
        put_summary(&out, log);
        pass_on(&out);
        ok = buffer_check(&out.bytes, error);
    }
    uint64_t size = spool_size(&store_of(log)->trace);
    for (uint64_t at = 0; ok && at < size; at += TRACE_CHUNK_SIZE) {
        ok = put_trace(&out.bytes, log, at,
                       size - at < TRACE_CHUNK_SIZE ? size - at : TRACE_CHUNK_SIZE, error);
        if (ok)
            pass_on(&out);
    }
    buffer_free(&out.bytes);
    if (ok)
        return file_commit(&file, error);
    file_abandon(&file);
    return false;
}
