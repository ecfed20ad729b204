/* A trace's values and a failure's call stack, ready to be shown. All text is plain. */
#ifndef MOVEGAS_RENDER_CORE_VALUES_H
#define MOVEGAS_RENDER_CORE_VALUES_H

#include "render/core/display_name.h"

bool has_values(view *v);
/* Says what the limits left out, or "". */
const char *values_note(view *v);

/* "(game: 3, rolls: [4, 5]) → 9" for the call with this number on this path; or "". */
const char *call_values(view *v, uint32_t path, uint64_t call);
/* An event's data, or a line for each part that a write changed; or "". */
const char *charge_values(view *v, uint32_t charge);

typedef struct stack_local {
    const char *name;
    const char *text;
} stack_local;

typedef struct stack_frame {
    const char *function;
    source_link link; /* where it stopped, or made the next call */
    const char *place;
    const char *code; /* the text of that line, or "" */
    const stack_local *locals;
    size_t local_count;
} stack_frame;

typedef struct call_stack {
    const stack_frame *frames; /* innermost first */
    size_t count;
    size_t omitted; /* outer ones */
} call_stack;

/* At most `limit` frames; none unless the run failed in Move code. */
call_stack stack_of(view *v, size_t limit);
/* The same for a terminal. It writes nothing where the failure's own line has said it all. */
void write_stack_text(view *v, size_t limit);

#endif
