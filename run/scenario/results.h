/* What a scenario found, as the JSON that docs/scenarios.md describes. */
#ifndef MOVEGAS_RUN_SCENARIO_RESULTS_H
#define MOVEGAS_RUN_SCENARIO_RESULTS_H

#include "run/scenario/sizes.h"

/* Keeps the measures and the failures of the listed size that has just run. */
bool results_add_size(design *d, const size_trial *trial, mg_error *error);
/* Takes over `out`, and returns it with all that was found for the design. */
json_t *results_describe(design *d, json_t *out);

/* From that JSON, which it takes over. It may be NULL, for a lack of memory. */
mg_growth *growth_from_json(json_t *root, mg_error *error);

#endif
