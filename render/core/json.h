/* Building JSON in a view. Values are jansson's. Each call that is given one takes it over, and
 * notes a NULL in the view as a failed allocation. */
#ifndef MOVEGAS_RENDER_CORE_JSON_H
#define MOVEGAS_RENDER_CORE_JSON_H

#include "base/json_write.h"
#include "render/core/view.h"

/* An object that holds the version of our JSON reports. */
json_t *json_report(view *v);

/* Octas, for millionths of an octa. */
json_t *json_octas(int128 money);
/* Each category's amount, "gas" and "net_octas". */
json_t *json_cost(view *v, const mg_cost *cost);

void json_put(view *v, json_t *object, const char *key, json_t *value);
void json_put_amount(view *v, json_t *object, const char *key, int128 amount);
/* Leaves out empty text. */
void json_put_text(view *v, json_t *object, const char *key, const char *text);
void json_push(view *v, json_t *array, json_t *value);

typedef enum json_layout {
    JSON_FOR_PEOPLE,
    JSON_FOR_PROGRAMS,
} json_layout;

void json_write(view *v, json_t *value, json_layout layout);

#endif
