/* Where in the user's own code a site of a gas log lies. */
#ifndef MOVEGAS_RUN_SCENARIO_PLACE_H
#define MOVEGAS_RUN_SCENARIO_PLACE_H

#include "base/arena.h"

#include <movegas/gaslog.h>

typedef struct code_place {
    const char *function; /* these three are "" where they are not known */
    const char *place;    /* "market.move:88" */
    const char *text;     /* the line, without its indentation */
    uint32_t line;        /* or 0 */
} code_place;

#define NO_PLACE ((code_place){"", "", "", 0})

/* The nearest site at or above `site` that is outside the framework; with none, the outermost. */
mg_log_site own_site(const mg_gaslog *log, mg_log_site site);
/* Describes that site, with copies in `pool`. */
bool place_of_site(const mg_gaslog *log, mg_log_site site, arena *pool, code_place *place,
                   mg_error *error);

#endif
