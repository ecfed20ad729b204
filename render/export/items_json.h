/* Rows and advice as JSON. The report and the commands that list them differ only in their places.
 */
#ifndef MOVEGAS_RENDER_EXPORT_ITEMS_JSON_H
#define MOVEGAS_RENDER_EXPORT_ITEMS_JSON_H

#include "render/core/json.h"

/* Takes over `place`, an object whose members go among the row's. */
json_t *json_row(view *v, const mg_row *row, json_t *place);
/* The caller adds its place. */
json_t *json_advice(view *v, const mg_advice *advice);

#endif
