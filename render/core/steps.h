/* Execution and IO gas as the rows of an indented tree. */
#ifndef MOVEGAS_RENDER_CORE_STEPS_H
#define MOVEGAS_RENDER_CORE_STEPS_H

#include "render/core/display_name.h"

typedef struct step_row {
    uint32_t depth;
    display_name *name;
    uint64_t cost;      /* with the rows below it */
    uint64_t count;     /* how many steps or calls it stands for; 0 in a trace */
    mg_row_kind kind;   /* MG_ROW_GROUP for every row of a summary */
    const char *values; /* plain: those of a call or of a charge, as values.h gives them; or "" */
} step_row;

typedef void step_visitor(void *user, const step_row *row);

typedef enum trace_style {
    TRACE_ALL,
    TRACE_NO_INSTRUCTIONS,
    TRACE_RAW, /* for programs: slots are spelt as the log has them, and there are no values */
} trace_style;

/* The steps of the log's trace, in order. A filter drops rows but changes no figure. */
void walk_trace(view *v, trace_style style, step_visitor *visit, void *user);

/* For a log of either depth: the same tree with equal steps summed, costliest first. */
void walk_summary(view *v, step_visitor *visit, void *user);

#endif
