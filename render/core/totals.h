/* A view's costs by category. */
#ifndef MOVEGAS_RENDER_CORE_TOTALS_H
#define MOVEGAS_RENDER_CORE_TOTALS_H

#include "render/flame/flame.h"

typedef struct totals {
    mg_cost of[MG_CATEGORY_COUNT];
    uint64_t waived; /* octas that free quotas covered */
} totals;

totals totals_of(view *v);

typedef struct category_style {
    const char *title;
    tone color;
} category_style;

extern const category_style CATEGORIES[MG_CATEGORY_COUNT];

/* The bill: all costs that pass the filter, before refunds, in millionths of an octa. */
int128 bill_of(const view *v);
bool is_free(const view *v);

#define GAS_SHARE_TITLE "share of exec+IO"
/* The cost's share of the bill, or of the gas if that was free; and words that say which. */
const char *share_title(const view *v);
figure share_of(const view *v, const mg_cost *cost);

/* Net octas, unless the options ask for storage or the gas was free. */
mg_measure measure_of(const view *v);

#endif
