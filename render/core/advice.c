#include "render/core/advice.h"

advice_list advice_of(view *v, size_t limit) {
    size_t all = 0;
    const mg_advice *found = mg_query_advice(v->query, &all, view_error(v));
    size_t count = all < limit ? all : limit;
    advice_item *items = view_new(v, advice_item, count);
    if (!found || !items)
        return (advice_list){0};
    for (size_t i = 0; i < count; i++) {
        source_link link = link_of_site(v, found[i].site);
        items[i] = (advice_item){
            .rule = found[i].rule,
            .finding = view_short(v, found[i].finding),
            .remedy = view_short(v, found[i].remedy),
            .saving = view_format(v, "about %s", view_money(v, money_millionths(found[i].saving))),
            .place = link_place(v, link),
            .link = link,
        };
    }
    return (advice_list){items, count, all - count};
}
