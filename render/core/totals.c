#include "render/core/totals.h"

const category_style CATEGORIES[MG_CATEGORY_COUNT] = {
    [MG_CATEGORY_INTRINSIC] = {"Intrinsic", TONE_INTRINSIC},
    [MG_CATEGORY_DEPENDENCIES] = {"Dependencies", TONE_DEPENDENCY},
    [MG_CATEGORY_EXECUTION] = {"Execution", TONE_FUNCTION},
    [MG_CATEGORY_IO_READS] = {"IO reads", TONE_READ},
    [MG_CATEGORY_IO_WRITES] = {"IO writes", TONE_WRITE},
    [MG_CATEGORY_STORAGE_FEE] = {"Storage fee", TONE_FEE},
    [MG_CATEGORY_STORAGE_REFUND] = {"Storage refund", TONE_REFUND},
};

static bool add_sample(void *user, const mg_sample *sample) {
    totals *sum = user;
    mg_cost_add_sample(&sum->of[sample->category], sample);
    if (sample->charge && sample->category < MG_CATEGORY_STORAGE_FEE)
        sum->waived += sample->charge->waived;
    return true;
}

totals totals_of(view *v) {
    totals *sum = v->totals ? NULL : view_new(v, totals, 1);
    if (sum) {
        mg_query_samples(v->query, add_sample, sum);
        v->totals = sum;
    }
    return v->totals ? *v->totals : (totals){0};
}

int128 bill_of(const view *v) {
    const mg_cost *all = mg_query_total(v->query);
    return money_millionths(all->net) + octas_millionths(all->amount[MG_CATEGORY_STORAGE_REFUND]);
}

bool is_free(const view *v) {
    return bill_of(v) == 0;
}

const char *share_title(const view *v) {
    return is_free(v) ? GAS_SHARE_TITLE : "share of bill";
}

figure share_of(const view *v, const mg_cost *cost) {
    if (is_free(v))
        return figure_share(cost->gas, mg_query_total(v->query)->gas);
    return figure_share(money_millionths(cost->net), bill_of(v));
}

mg_measure measure_of(const view *v) {
    if (v->options.graph == MG_GRAPH_STORAGE)
        return MG_MEASURE_STORAGE;
    return is_free(v) ? MG_MEASURE_GAS : MG_MEASURE_NET;
}
