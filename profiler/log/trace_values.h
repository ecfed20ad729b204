/* How a log keeps values. Both attachments are a run of records: a kind, a key and a count, all in
 * ULEB128, and that many items of a state byte and a BCS string. docs/reports.md describes them. */
#ifndef MOVEGAS_PROFILER_LOG_TRACE_VALUES_H
#define MOVEGAS_PROFILER_LOG_TRACE_VALUES_H

#include "base/bcs.h"

#include <movegas/trace_values.h>

/* The number is the format's version. */
#define VALUES_ATTACHMENT "movegas.values.1"
#define NAMES_ATTACHMENT "movegas.local-names.1"

typedef enum record_kind {
    RECORD_ARGUMENTS = MG_VALUES_ARGUMENTS, /* the key is a call's number */
    RECORD_RESULTS = MG_VALUES_RESULTS,     /* likewise */
    RECORD_LOCALS = MG_VALUES_LOCALS,       /* the key is a path */
    RECORD_CHARGE,                          /* the key is a charge, and there is one item */
    RECORD_NAMES,                           /* the key is a function */
    RECORD_OMITTED,                         /* the key is a count, and there are no items */
} record_kind;

void values_begin_record(buffer *out, record_kind kind, uint64_t key, size_t count);
void values_add_item(buffer *out, mg_value_state state, const char *text);

/* NULL if the log has no attachment of this name. */
const mg_bytes *values_attachment(const mg_gaslog *log, const char *name);

#endif
