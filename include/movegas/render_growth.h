/* The picture of a scenario's growth. Its log's page, text and Markdown show the growth as well. */
#ifndef MOVEGAS_RENDER_GROWTH_H
#define MOVEGAS_RENDER_GROWTH_H

#include <movegas/render.h>

/* An SVG with a plot of cost against size for each measured step: by category, or with a curve for
 * each design if some were compared. MG_ERROR_NOT_FOUND if the log has no growth (growth.h). */
MG_API bool mg_render_growth(const struct mg_gaslog *log, const mg_render_options *options,
                             const mg_output *output, mg_error *error);

#endif
