/* The parts of a report that only a scenario has. Each writes nothing for any other log. */
#ifndef MOVEGAS_RENDER_GROWTH_GROWTH_H
#define MOVEGAS_RENDER_GROWTH_GROWTH_H

#include "render/core/document.h"
#include "render/html/page.h"

#include <movegas/growth.h>

void page_growth(page *p);
void document_growth(const document *doc);

/* --- What those share, in tables.c --- */

/* For the caller to free. NULL if there is nothing to show, or after a failure. */
mg_growth *growth_of_view(view *v);
/* "n log n", and the other classes as they are named. */
const char *growth_class_words(mg_growth_class growth_class);
/* Its label, and its design if it has one. */
const char *growth_step_title(view *v, const mg_growth_step *step);
/* Plain text: where it stops working, or why it has no class; or "". */
const char *growth_step_notice(view *v, const mg_growth_step *step);

grid growth_steps_grid(view *v, const mg_growth *growth);
/* At most `most` lines and as many slots of each step; or of `only`, unless that is NULL. */
grid growth_parts_grid(view *v, const mg_growth *growth, const mg_growth_step *only, size_t most);
/* Designs of which one is cheaper at every size are left out unless `with_all`. */
grid growth_crossings_grid(view *v, const mg_growth *growth, bool with_all);

/* --- Plots, in plot.c. Each writes the content of an SVG element of this size. --- */

enum {
    GROWTH_PLOT_WIDTH = 380,
    GROWTH_PLOT_HEIGHT = 300,
};

/* One step's cost against size, stacked by category. */
void plot_categories(view *v, const mg_growth *growth, const mg_growth_step *step);
/* A curve for each design that has the step's label, on logarithmic axes, with the crossings. */
void plot_designs(view *v, const mg_growth *growth, const mg_growth_step *step);

#endif
