#include "profiler/log/trace_values.h"

#include "base/arena.h"
#include "base/sort.h"

#include <stdlib.h>

enum {
    MAX_RECORDS = 1 << 23,
    MAX_ITEMS = 256, /* a function has no more locals */
};

typedef struct value_item {
    mg_value_state state;
    const char *text;
} value_item;

typedef struct value_record {
    uint64_t kind;
    uint64_t key;
    const value_item *items;
    size_t count;
} value_record;

struct mg_trace_values {
    arena pool;
    value_record *records; /* by kind, then key */
    size_t count;
    size_t capacity;
    uint64_t omitted;
    bool exist;
};

void values_begin_record(buffer *out, record_kind kind, uint64_t key, size_t count) {
    bcs_write_uleb(out, kind);
    bcs_write_uleb(out, key);
    bcs_write_uleb(out, count);
}

void values_add_item(buffer *out, mg_value_state state, const char *text) {
    buffer_byte(out, (uint8_t)state);
    bcs_write_string(out, text);
}

const mg_bytes *values_attachment(const mg_gaslog *log, const char *name) {
    for (size_t i = 0; i < log->attachment_count; i++)
        if (strcmp(log->attachments[i].name, name) == 0)
            return &log->attachments[i].data;
    return NULL;
}

/* False if memory runs out. */
static bool read_record(mg_trace_values *values, bcs_reader *in) {
    value_record record = {.kind = bcs_read_uleb(in, RECORD_OMITTED)};
    record.key = bcs_read_uleb(in, UINT64_MAX);
    record.count = bcs_read_uleb(in, MAX_ITEMS);
    value_item *items = arena_new(&values->pool, value_item, record.count);
    if (!items || !ARRAY_RESERVE(values->records, values->capacity, values->count + 1))
        return false;
    for (size_t i = 0; i < record.count; i++) {
        items[i].state = (mg_value_state)bcs_read_uleb(in, MG_VALUE_MOVED);
        mg_bytes text = bcs_read_bytes(in);
        if (text.size >= MG_CHANGE_TEXT_SIZE)
            bcs_fail(in, "a text is too long");
        items[i].text = text.size > 0 ? arena_text(&values->pool, text.data, text.size) : "";
        if (!items[i].text)
            return false;
    }
    record.items = items;
    values->records[values->count++] = record;
    if (record.kind == RECORD_OMITTED)
        values->omitted = record.key;
    if (values->count > MAX_RECORDS)
        bcs_fail(in, "there are too many records");
    return true;
}

static bool read_attachment(mg_trace_values *values, const mg_bytes *data, mg_error *error) {
    bcs_reader in = bcs_open(data ? *data : (mg_bytes){0});
    while (bcs_left(&in) > 0)
        if (!read_record(values, &in))
            return error_memory(error);
    return bcs_finish(&in, error) || error_context(error, "the trace's values are damaged");
}

static int compare_records(const void *first, const void *second) {
    const value_record *a = first;
    const value_record *b = second;
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->key, b->key);
}

mg_trace_values *mg_trace_values_open(const mg_gaslog *log, mg_error *error) {
    mg_trace_values *values = calloc(1, sizeof *values);
    if (!values) {
        (void)error_memory(error);
        return NULL;
    }
    const mg_bytes *data = values_attachment(log, VALUES_ATTACHMENT);
    values->exist = data != NULL;
    if (!read_attachment(values, data, error) ||
        !read_attachment(values, values_attachment(log, NAMES_ATTACHMENT), error)) {
        mg_trace_values_close(values);
        return NULL;
    }
    sort_items(values->records, values->count, sizeof *values->records, compare_records);
    return values;
}

void mg_trace_values_close(mg_trace_values *values) {
    if (!values)
        return;
    arena_free(&values->pool);
    free(values->records);
    free(values);
}

bool mg_trace_values_exist(const mg_trace_values *values) {
    return values->exist;
}

uint64_t mg_trace_values_omitted(const mg_trace_values *values) {
    return values->omitted;
}

static const value_record *find(const mg_trace_values *values, uint64_t kind, uint64_t key) {
    static const value_record NONE;
    const value_record wanted = {.kind = kind, .key = key};
    const value_record *found = values->count > 0 ? bsearch(&wanted, values->records, values->count,
                                                            sizeof wanted, compare_records)
                                                  : NULL;
    return found ? found : &NONE;
}

static value_item item_of(const value_record *record, size_t index) {
    return index < record->count ? record->items[index] : (value_item){MG_VALUE_UNSET, ""};
}

size_t mg_trace_values_count(const mg_trace_values *values, mg_value_list list, uint64_t of) {
    return find(values, list, of)->count;
}

mg_value_state mg_trace_values_at(const mg_trace_values *values, mg_value_list list, uint64_t of,
                                  size_t index, const char **text) {
    value_item item = item_of(find(values, list, of), index);
    *text = item.text;
    return item.state;
}

const char *mg_trace_values_charge(const mg_trace_values *values, uint32_t charge) {
    return item_of(find(values, RECORD_CHARGE, charge), 0).text;
}

const char *mg_trace_values_name(const mg_trace_values *values, uint32_t function, size_t local) {
    return item_of(find(values, RECORD_NAMES, function), local).text;
}
