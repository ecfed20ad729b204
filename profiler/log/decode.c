/* Reads a log's file, which may be anyone's. */
#include "base/file.h"
#include "profiler/log/cbor_reader.h"
#include "profiler/log/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* A log may take this much memory, and so much more for each byte of its file. */
    LOG_BASE_MEMORY = 32 << 20,
    LOG_MEMORY_PER_BYTE = 32,
    LOG_MAX_PIPED_SIZE = 128 << 20,
};

/* The faults that are not damage. report_fault knows them by their addresses. */
static const char OUT_OF_MEMORY[] = "out of memory";
static const char TOO_MANY[] = "a list has more items than the limit";
static const char TOO_LARGE[] = "it would take far more memory than its size warrants";

typedef struct decoder {
    cbor_reader in;
    arena *pool;
} decoder;

/* Uncleared memory; NULL after a fault. */
static void *take(decoder *reader, size_t size) {
    if (reader->pool->total + size > LOG_BASE_MEMORY + reader->in.input.size * LOG_MEMORY_PER_BYTE)
        cbor_fail(&reader->in, TOO_LARGE);
    void *memory = reader->in.problem ? NULL : arena_take(reader->pool, size);
    if (!memory)
        cbor_fail(&reader->in, OUT_OF_MEMORY);
    return memory;
}

static mg_bytes keep_bytes(decoder *reader, mg_bytes bytes) {
    uint8_t *copy = take(reader, bytes.size + 1);
    if (!copy)
        return text_bytes("");
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return (mg_bytes){copy, bytes.size};
}

static const char *read_text(decoder *reader) {
    token text = cbor_next(&reader->in);
    if (text.type != TOKEN_TEXT && text.type != TOKEN_BYTES)
        cbor_fail(&reader->in, "text was expected");
    else if (memchr(text.bytes.data, '\0', text.bytes.size))
        cbor_fail(&reader->in, "text holds a NUL");
    return text.bytes.size ? (const char *)keep_bytes(reader, text.bytes).data : "";
}

static void read_number(decoder *reader, void *place, size_t size) {
    uint64_t number = cbor_expect(&reader->in, TOKEN_NUMBER).number;
    if (size < sizeof number && number >> (size * 8))
        cbor_fail(&reader->in, "a number is too great");
    else if (size == sizeof(uint8_t))
        *(uint8_t *)place = (uint8_t)number;
    else if (size == sizeof(uint16_t))
        *(uint16_t *)place = (uint16_t)number;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)place = (uint32_t)number;
    else
        *(uint64_t *)place = number;
}

static uint32_t read_index(decoder *reader) {
    token index = cbor_next(&reader->in);
    if (index.type == TOKEN_NUMBER && index.number < MG_NONE)
        return (uint32_t)index.number;
    if (index.type != TOKEN_NULL)
        cbor_fail(&reader->in, "an index was expected");
    return MG_NONE;
}

static bool is_text(token key, const char *text) {
    return key.type == TOKEN_TEXT && bytes_equal(key.bytes, text_bytes(text));
}

/* The recursion below follows the schema, whose depth is fixed. */

static void set_defaults(const record *layout, uint8_t *item) {
    memset(item, 0, layout->size);
    for (size_t i = 0; i < layout->field_count; i++) {
        const field *member = &layout->fields[i];
        void *place = item + member->offset;
        if (member->type == FIELD_TEXT)
            *(const char **)place = "";
        else if (member->type == FIELD_INDEX)
            *(uint32_t *)place = MG_NONE;
        else if (member->type == FIELD_RECORD)
            set_defaults(member->record, place);
    }
}

static void read_record(decoder *reader, const record *layout, uint8_t *item);

static void read_list(decoder *reader, const field *list, uint8_t *item) {
    const record *layout = list->record;
    size_t count = cbor_expect(&reader->in, TOKEN_ARRAY).number;
    if (count > layout->max_count)
        cbor_fail(&reader->in, TOO_MANY);
    uint8_t *items = take(reader, count * layout->size);
    for (size_t i = 0; i < count && !reader->in.problem; i++) {
        set_defaults(layout, items + i * layout->size);
        read_record(reader, layout, items + i * layout->size);
    }
    *(uint8_t **)(item + list->offset) = items;
    *(size_t *)(item + list->count_offset) = count;
}

static void read_field(decoder *reader, const field *member, uint8_t *item) {
    void *place = item + member->offset;
    switch (member->type) {
    case FIELD_NUMBER:
        read_number(reader, place, member->size);
        break;
    case FIELD_INDEX:
        *(uint32_t *)place = read_index(reader);
        break;
    case FIELD_BOOL:
        *(bool *)place = cbor_expect(&reader->in, TOKEN_BOOL).number != 0;
        break;
    case FIELD_TEXT:
        *(const char **)place = read_text(reader);
        break;
    case FIELD_BYTES:
        *(mg_bytes *)place = keep_bytes(reader, cbor_expect(&reader->in, TOKEN_BYTES).bytes);
        break;
    case FIELD_RECORD:
        read_record(reader, member->record, place);
        break;
    case FIELD_LIST:
        read_list(reader, member, item);
        break;
    }
}

/* Reads the value that follows `key`, or skips it if the key is unknown. */
static void read_value(decoder *reader, token key, const record *layout, uint8_t *item) {
    for (size_t i = 0; i < layout->field_count; i++) {
        if (is_text(key, layout->fields[i].key)) {
            read_field(reader, &layout->fields[i], item);
            return;
        }
    }
    cbor_skip(&reader->in);
}

static void read_record(decoder *reader, const record *layout, uint8_t *item) {
    cbor_reader *in = &reader->in;
    size_t count = 1; /* of a bare record */
    if (layout->form != RECORD_BARE)
        count = cbor_expect(in, layout->form == RECORD_MAP ? TOKEN_MAP : TOKEN_ARRAY).number;
    for (size_t i = 0; i < count && !in->problem; i++) {
        if (layout->form == RECORD_MAP)
            read_value(reader, cbor_expect(in, TOKEN_TEXT), layout, item);
        else if (i < layout->field_count)
            read_field(reader, &layout->fields[i], item);
        else
            cbor_skip(in);
    }
}

/* Reads up to the version, which every release puts first. Gives the count of the other pairs. */
static bool read_preamble(cbor_reader *in, size_t *pairs, mg_error *error) {
    if (in->input.size == 0)
        return error_set(error, MG_ERROR_FORMAT, "not a movegas gas log: it is empty");
    bool is_marked = cbor_expect(in, TOKEN_TAG).number == CBOR_SELF_DESCRIBED;
    *pairs = cbor_expect(in, TOKEN_MAP).number;
    if (!is_marked || *pairs < LOG_PREAMBLE_PAIRS || !is_text(cbor_next(in), LOG_KEY_FORMAT) ||
        !is_text(cbor_next(in), LOG_FORMAT_NAME) || !is_text(cbor_next(in), LOG_KEY_VERSION))
        return error_set(error, MG_ERROR_FORMAT, "not a movegas gas log%s",
                         is_marked && in->problem ? ", or one that is cut short" : "");
    uint64_t version = cbor_expect(in, TOKEN_NUMBER).number;
    if (version > MG_GASLOG_VERSION)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the gas log is of format version %" PRIu64
                         ", from a newer movegas; this one reads up to version %d",
                         version, MG_GASLOG_VERSION);
    if (version == 0)
        cbor_fail(in, "its version is 0");
    *pairs -= LOG_PREAMBLE_PAIRS;
    return true;
}

static bool report_fault(const cbor_reader *in, mg_error *error) {
    if (in->problem == OUT_OF_MEMORY)
        return error_memory(error);
    if (in->problem == TOO_MANY || in->problem == TOO_LARGE)
        return error_set(error, MG_ERROR_LIMIT, "the gas log is too large: %s, at byte %zu",
                         in->problem, in->offset);
    return error_set(error, MG_ERROR_FORMAT, "the gas log is damaged: %s, at byte %zu", in->problem,
                     in->offset);
}

/* A path's name is not in the file: it is its function's, with its type arguments. */
static void name_paths(decoder *reader, const mg_gaslog *log) {
    for (size_t i = 0; i < log->path_count && !reader->in.problem; i++) {
        mg_log_path *path = (mg_log_path *)&log->paths[i];
        path->name = log->functions[path->function].name;
        if (!path->type_arguments[0])
            continue;
        char *name = take(reader, strlen(path->name) + strlen(path->type_arguments) + 1);
        if (name)
            (void)stpcpy(stpcpy(name, path->name), path->type_arguments);
        path->name = name;
    }
}

/* Fills the log, apart from its trace, whose place in `data` it gives. */
static bool decode_summary(mg_bytes data, mg_gaslog *log, mg_bytes *trace, mg_error *error) {
    decoder reader = {.in = {.input = data}, .pool = &store_of(log)->pool};
    cbor_reader *in = &reader.in;
    size_t pairs = 0;
    if (!read_preamble(in, &pairs, error))
        return false;
    for (size_t i = 0; i < pairs && !in->problem; i++) {
        token key = cbor_expect(in, TOKEN_TEXT);
        if (is_text(key, LOG_KEY_TRACE)) {
            *trace = cbor_expect(in, TOKEN_BYTES).bytes;
            log->has_trace = true;
        } else {
            read_value(&reader, key, &LOG_RECORD, (uint8_t *)log);
        }
    }
    if (in->offset != data.size)
        cbor_fail(in, "there is more after its end");
    if (in->problem)
        return report_fault(in, error);
    if (!log_check(log, error))
        return error_context(error, "the gas log is damaged");
    name_paths(&reader, log);
    return !in->problem || report_fault(in, error);
}

mg_gaslog *mg_gaslog_decode(mg_bytes data, mg_error *error) {
    mg_gaslog *log = log_new(error);
    mg_bytes trace = {0};
    if (log && decode_summary(data, log, &trace, error)) {
        buffer *tail = &store_of(log)->trace.tail;
        buffer_add(tail, trace.data, trace.size);
        if (buffer_check(tail, error))
            return log;
    }
    mg_gaslog_free(log);
    return NULL;
}

/* Maps the file, so that a long trace is never touched. A log with a trace takes `*file` over. */
static mg_gaslog *read_mapped(int *file, size_t size, mg_error *error) {
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, *file, 0);
    if (data == MAP_FAILED) {
        (void)error_system(error, errno, "cannot read it");
        return NULL;
    }
    mg_gaslog *log = log_new(error);
    mg_bytes trace = {0};
    if (log && !decode_summary((mg_bytes){data, size}, log, &trace, error)) {
        mg_gaslog_free(log);
        log = NULL;
    }
    if (log && trace.size) {
        store_of(log)->trace = (spool){.has_file = true,
                                       .file = *file,
                                       .start = (uint64_t)(trace.data - (const uint8_t *)data),
                                       .file_size = trace.size};
        *file = -1;
    }
    (void)munmap(data, size);
    return log;
}

mg_gaslog *mg_gaslog_read(const char *path, mg_error *error) {
    struct stat status;
    bool is_plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int file = is_plain ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    buffer content = {0};
    mg_gaslog *log = NULL;
    if (file >= 0 && fstat(file, &status) == 0 && status.st_size > 0) {
        log = read_mapped(&file, (size_t)status.st_size, error);
    } else if (file_read(path, LOG_MAX_PIPED_SIZE, &content, error)) {
        log = mg_gaslog_decode(buffer_bytes(&content), error);
    } else {
        path = NULL; /* the error names it already */
    }
    if (file >= 0)
        (void)close(file);
    buffer_free(&content);
    if (!log && path)
        (void)error_context(error, "%s", path);
    return log;
}
