/* Advice, ready to be shown. */
#ifndef MOVEGAS_RENDER_CORE_ADVICE_H
#define MOVEGAS_RENDER_CORE_ADVICE_H

#include "render/core/display_name.h"

/* All text is plain, with short addresses. */
typedef struct advice_item {
    const char *rule;
    const char *finding;
    const char *remedy;
    const char *saving; /* "about 1,200 octas (...)", or "at most ..." */
    const char *place;
    source_link link;
} advice_item;

typedef struct advice_list {
    const advice_item *items;
    size_t count;
    size_t omitted;
    const char *none; /* with no advice at all, a sentence that names the top cause; else "" */
} advice_list;

/* What saves under 1% is left out, unless the view's options ask for all rows. */
advice_list advice_of(view *v, size_t limit);

#endif
