/* A measured step's cost taken apart, size by size, and the classes of the parts and the whole.
 *
 * A total hides its shape: over sizes from 10 to 100, a quadratic loop may be a hundredth of it.
 * One instruction's cost is far plainer, and often fits a formula exactly. So each instruction and
 * each kind of slot is fitted by itself, and the whole has the worst class among them. Slots count
 * by their bytes and not by the pages that are billed, so a read grows before its price does. */
#ifndef MOVEGAS_RUN_SCENARIO_PARTS_H
#define MOVEGAS_RUN_SCENARIO_PARTS_H

#include "base/json_write.h"
#include "run/scenario/place.h"

#include <movegas/scenario.h>

enum {
    PAGE_SIZE_BYTES = 4096 /* reads are billed in whole pages */
};

/* Start from `{0}`. */
typedef struct cost_parts {
    arena pool;
    struct cost_part *parts;
    uint64_t sizes[MG_SCENARIO_MAX_SIZES];
    size_t size_count;
} cost_parts;

/* Adds the log, with its sources, of the next larger size. There are at most `most_sizes`. */
bool parts_add(cost_parts *all, uint64_t size, size_t most_sizes, const mg_gaslog *log,
               mg_error *error);
/* Call it once all sizes are in, and before parts_describe. */
mg_growth_class parts_classify(cost_parts *all);
/* Takes over `out`, and returns it with the "lines" and the "slots" that grow most. */
json_t *parts_describe(const cost_parts *all, json_t *out);
void parts_free(cost_parts *all);

#endif
