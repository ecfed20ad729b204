/* Execution and IO gas as the rows of an indented tree. */
#ifndef MOVEGAS_RENDER_CORE_STEPS_H
#define MOVEGAS_RENDER_CORE_STEPS_H

#include "render/core/display_name.h"

typedef struct step_row {
    uint32_t depth;
    display_name *name;
    uint64_t cost;  /* with the rows below it */
    uint64_t count; /* how many steps or calls it stands for; 0 in a trace */
} step_row;

typedef void step_visitor(void *user, const step_row *row);

/* Every step of the log's trace, in order. A filter drops rows but changes no figure. */
void walk_trace(view *v, step_visitor *visit, void *user);

/* For a log of either depth: the same tree with equal steps summed, costliest first. */
void walk_summary(view *v, step_visitor *visit, void *user);

#endif
