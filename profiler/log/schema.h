/* The layout of a gas log's file, as tables that drive both the writer and the reader.
 * docs/gaslog.cddl says the same in CDDL. */
#ifndef MOVEGAS_PROFILER_LOG_SCHEMA_H
#define MOVEGAS_PROFILER_LOG_SCHEMA_H

#include "profiler/log/log.h"

/* The keys that LOG_RECORD lacks: the first two of a file, and its last. */
#define LOG_KEY_FORMAT "format"
#define LOG_KEY_VERSION "version"
#define LOG_KEY_TRACE "trace"
#define LOG_FORMAT_NAME "movegas-gaslog"

enum {
    LOG_PREAMBLE_PAIRS = 2,      /* format and version */
    CBOR_SELF_DESCRIBED = 55799, /* the tag that marks a file as CBOR */
};

typedef enum field_type {
    FIELD_NUMBER, /* an unsigned integer or an enum, of `size` bytes */
    FIELD_INDEX,  /* a uint32_t; MG_NONE is null */
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_BYTES,
    FIELD_RECORD, /* a struct within the struct */
    FIELD_LIST,   /* a pointer to items, with a size_t count */
} field_type;

typedef struct field {
    const char *key;
    field_type type;
    size_t offset; /* in its struct */
    size_t size;
    const struct record *record; /* of a record, or of a list's items */
    size_t count_offset;         /* of a list's count, in the same struct */
} field;

typedef enum record_form {
    RECORD_MAP,  /* by key; a field that has its default value is left out */
    RECORD_ROW,  /* an array, by position; defaults at its end are left out */
    RECORD_BARE, /* its one field alone */
} record_form;

typedef struct record {
    record_form form;
    size_t size; /* of the struct */
    const field *fields;
    size_t field_count;
    size_t max_count; /* in a list; 0 if no list holds it */
} record;

/* Of an mg_gaslog, apart from the format's name and version and the trace. */
extern const record LOG_RECORD;

#endif
