#include "render/core/json.h"

#define REPORT_VERSION 1

json_t *json_report(view *v) {
    json_t *root = json_object();
    json_put_amount(v, root, "report_version", REPORT_VERSION);
    return root;
}

json_t *json_octas(int128 money) {
    return money % 1000000 ? json_real((double)money / 1e6) : json_amount(money / 1000000);
}

json_t *json_cost(view *v, const mg_cost *cost) {
    json_t *object = json_object();
    for (int category = 0; category < MG_CATEGORY_COUNT; category++)
        json_put(v, object, mg_category_name(category), json_amount(cost->amount[category]));
    json_put(v, object, "gas", json_amount(cost->gas));
    json_put(v, object, "net_octas", json_octas(money_millionths(cost->net)));
    return object;
}

void json_put(view *v, json_t *object, const char *key, json_t *value) {
    view_need(v, json_object_set_new(object, key, value) == 0);
}

void json_put_amount(view *v, json_t *object, const char *key, int128 amount) {
    json_put(v, object, key, json_amount(amount));
}

void json_put_text(view *v, json_t *object, const char *key, const char *text) {
    if (*text)
        json_put(v, object, key, json_text(text));
}

void json_push(view *v, json_t *array, json_t *value) {
    view_need(v, json_array_append_new(array, value) == 0);
}

static int add_piece(const char *piece, size_t size, void *user) {
    view *v = user;
    buffer_add(v->out, piece, size);
    return view_drain(v) ? 0 : -1;
}

void json_write(view *v, json_t *value, json_layout layout) {
    size_t flags = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) |
                   (layout == JSON_FOR_PEOPLE ? JSON_INDENT(2) : JSON_COMPACT);
    if (view_need(v, value != NULL) && view_ok(v) &&
        json_dump_callback(value, add_piece, v, flags) != 0 && view_drain(v))
        view_need(v, false);
    buffer_byte(v->out, '\n');
    json_decref(value);
}
