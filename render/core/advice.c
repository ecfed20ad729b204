#include "render/core/advice.h"

#include "render/core/totals.h"

/* What to say in the place of advice: where the gas went. */
static const char *name_top_cause(view *v) {
    size_t small = 0;
    (void)mg_query_all_advice(v->query, &small, view_error(v));
    const char *lead = small ? view_format(v, "No advice saves 1%% or more (%zu %s less).", small,
                                           small == 1 ? "piece saves" : "pieces save")
                             : "No advice.";
    const mg_table *causes = mg_query_top(v->query, MG_BY_CAUSE, (mg_order){0}, view_error(v));
    if (!causes || causes->row_count == 0)
        return lead;
    const mg_row *top = &causes->rows[0];
    const char *place = top->line ? view_escape(v, top->place, ESCAPE_PLAIN) : "";
    const char *kind = strcmp(top->kind, top->name) ? view_format(v, " (%s)", top->kind) : "";
    return view_format(v, "%s The top cause is %s%s%s%s: %s, or %s of the bill.", lead,
                       view_fold(v, top->name, 0), kind, place[0] ? ", at " : "", place,
                       view_money(v, money_millionths(top->self.net)),
                       share_of(v, &top->self).text);
}

advice_list advice_of(view *v, size_t limit) {
    size_t all = 0;
    const mg_advice *found = v->options.limit == UINT32_MAX
                                 ? mg_query_all_advice(v->query, &all, view_error(v))
                                 : mg_query_advice(v->query, &all, view_error(v));
    size_t count = all < limit ? all : limit;
    advice_item *items = view_new(v, advice_item, count);
    if (!found || !items)
        return (advice_list){.none = ""};
    for (size_t i = 0; i < count; i++) {
        source_link link = link_of_site(v, found[i].site);
        items[i] = (advice_item){
            .rule = found[i].rule,
            .finding = view_short(v, found[i].finding),
            .remedy = view_short(v, found[i].remedy),
            .saving =
                view_format(v, "%s %s", mg_advice_is_upper_bound(&found[i]) ? "at most" : "about",
                            view_money(v, money_millionths(found[i].saving))),
            .place = link_place(v, link),
            .link = link,
        };
    }
    return (advice_list){items, count, all - count, all ? "" : name_top_cause(v)};
}
