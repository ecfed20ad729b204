/* Warnings for a run that comes near one of the chain's limits. */
#include "base/buffer.h"
#include "base/number.h"

#include <movegas/outcome.h>

#include <inttypes.h>
#include <stdlib.h>

static bool is_near(const mg_headroom *room) {
    return room->limit > 0 &&
           (uint128)room->used * 100 >= (uint128)room->limit * MG_LIMIT_WARNING_PERCENT;
}

static int nearest_first(const void *a, const void *b) {
    const mg_headroom *first = a;
    const mg_headroom *second = b;
    uint128 left = (uint128)first->used * second->limit;
    uint128 right = (uint128)second->used * first->limit;
    return left == right ? strcmp(first->name, second->name) : (left < right) - (left > right);
}

static void write_warning(buffer *out, const mg_headroom *room) {
    if (room->used > room->limit)
        buffer_format(out, "past the limit on %s", room->name);
    else
        buffer_format(out, "at %u%% of the limit on %s",
                      (unsigned)((uint128)room->used * 100 / room->limit), room->name);
    buffer_format(out, ": %" PRIu64 " of %" PRIu64 " %s", room->used, room->limit, room->unit);
    buffer_byte(out, '\0');
}

char **mg_limit_warnings(const mg_headroom *headroom, size_t count, mg_error *error) {
    mg_headroom *near = calloc(count + 1, sizeof *near);
    if (!near) {
        (void)error_memory(error);
        return NULL;
    }
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (is_near(&headroom[i]))
            near[found++] = headroom[i];
    qsort(near, found, sizeof *near, nearest_first);

    /* The list comes first, and the sentences follow it in the same block. */
    buffer block = {0};
    buffer_extend(&block, (found + 1) * sizeof(char *));
    for (size_t i = 0; i < found; i++)
        write_warning(&block, &near[i]);
    free(near);
    if (!buffer_check(&block, error)) {
        buffer_free(&block);
        return NULL;
    }
    char **list = (char **)(void *)block.data;
    char *text = (char *)(list + found + 1);
    for (size_t i = 0; i < found; i++, text += strlen(text) + 1)
        list[i] = text;
    list[found] = NULL;
    return list;
}
