#include "render/export/items_json.h"

json_t *json_row(view *v, const mg_row *row, json_t *place) {
    json_t *item = json_object();
    json_put_text(v, item, "name", row->name);
    json_put_text(v, item, "kind", row->kind);
    view_need(v, json_object_update(item, place) == 0);
    json_decref(place);
    if (!row->line && row->offset != MG_NONE)
        json_put_amount(v, item, "offset", row->offset);
    json_put_text(v, item, "source", row->text);
    json_put_amount(v, item, "count", row->count);
    if (row->size)
        json_put_amount(v, item, "bytes", row->size);
    json_put(v, item, "self", json_cost(v, &row->self));
    json_put(v, item, "total", json_cost(v, &row->total));
    return item;
}

json_t *json_advice(view *v, const mg_advice *advice) {
    json_t *item = json_object();
    json_put_text(v, item, "rule", advice->rule);
    json_put_text(v, item, "finding", advice->finding);
    json_put_text(v, item, "remedy", advice->remedy);
    json_put(v, item, "saving_octas", json_octas(money_millionths(advice->saving)));
    return item;
}
