/* Advice, ready to be shown. */
#ifndef MOVEGAS_RENDER_CORE_ADVICE_H
#define MOVEGAS_RENDER_CORE_ADVICE_H

#include "render/core/display_name.h"

/* All text is plain, with short addresses. */
typedef struct advice_item {
    const char *rule;
    const char *finding;
    const char *remedy;
    const char *saving; /* "about 1,200 octas (...)" */
    const char *place;
    source_link link;
} advice_item;

typedef struct advice_list {
    const advice_item *items;
    size_t count;
    size_t omitted;
} advice_list;

advice_list advice_of(view *v, size_t limit);

#endif
