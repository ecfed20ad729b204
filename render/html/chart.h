/* The charts of a batch's page. Each writes to its view's output. */
#ifndef MOVEGAS_RENDER_HTML_CHART_H
#define MOVEGAS_RENDER_HTML_CHART_H

#include "render/core/batch.h"

void write_histogram(view *v, const mg_distribution *gas);
/* The batch must have a period. */
void write_range_chart(const batch_view *b);
/* In timing_plot.c. */
void write_timing_plot(const batch_view *b);

#endif
