/* Turning a graph upside down. */
#include "render/flame/flame.h"

#include <stdlib.h>

/* A frame's own cost, on its way up the old graph and down the new one. */
typedef struct climber {
    uint32_t origin; /* the old frame whose cost it is */
    uint32_t from;   /* the next old frame to copy */
    uint32_t to;     /* the new frame that holds the cost now */
} climber;

static uint32_t copy_frame(flame *to, uint32_t parent, const frame *old) {
    return flame_child(to, parent, old->name, old->tone, old->role);
}

static void add_change(flame *to, uint32_t at, const flame *old, uint32_t origin) {
    if (!to->changes)
        return;
    to->changes[at].before += old->changes[origin].before;
    to->changes[at].after += old->changes[origin].after;
}

/* Copies the headings, and leaves each other old frame its own cost with that of its details. */
static void start_climbers(flame *old, flame *inverted, climber *climbers) {
    flame_take_own_costs(old);
    for (uint32_t i = 1; i < old->count; i++) {
        const frame *one = &old->frames[i];
        climbers[i] = (climber){i, i, climbers[one->parent].to};
        if (one->role == ROLE_HEADING)
            climbers[i].to = copy_frame(inverted, climbers[i].to, one);
    }
    for (uint32_t i = old->count - 1; i > 0; i--) {
        frame *one = &old->frames[i];
        if (one->role != ROLE_DETAIL)
            continue;
        old->frames[one->parent].total += one->total;
        add_change(old, one->parent, old, i);
        one->total = 0;
    }
}

/* Moves each climber one caller further, and returns how many have further to go. Meanwhile the
 * totals of the new frames, other than headings, count all that has passed through them. */
static size_t climb(const flame *old, flame *inverted, climber *climbers, size_t count,
                    uint64_t least) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        climber one = climbers[i];
        uint64_t cost = old->frames[one.origin].total;
        if (cost == 0)
            continue;
        while (old->frames[one.from].role == ROLE_DETAIL)
            one.from = old->frames[one.from].parent;
        const frame *next = &old->frames[one.from];
        frame *holder = &inverted->frames[one.to];
        bool is_first = holder->role == ROLE_HEADING;
        if (next->role == ROLE_HEADING || (!is_first && holder->total < least)) {
            holder->total += is_first ? cost : 0;
            add_change(inverted, one.to, old, one.origin);
            continue;
        }
        one.to = copy_frame(inverted, one.to, next);
        one.from = next->parent;
        inverted->frames[one.to].total += cost;
        inverted->frames[one.to].count += is_first ? next->count : 0;
        climbers[left++] = one;
    }
    return left;
}

/* Leaves each frame only what went no further. */
static void take_passed_costs(flame *f) {
    for (uint32_t i = 1; i < f->count; i++) {
        frame *parent = &f->frames[f->frames[i].parent];
        parent->total -= parent->role == ROLE_HEADING ? 0 : f->frames[i].total;
    }
}

bool flame_invert(flame *f, bool is_exact, size_t wanted) {
    flame inverted;
    uint64_t least = is_exact ? 0 : f->frames[FLAME_ROOT].total / FLAME_GRAIN;
    climber *climbers = calloc(f->count, sizeof *climbers);
    bool ok = (f->changes ? flame_init_diff : flame_init)(&inverted, f->view, f->graph) &&
              view_need(f->view, climbers != NULL);
    if (ok) {
        inverted.is_inverted = true;
        start_climbers(f, &inverted, climbers);
        for (size_t count = f->count - 1; count > 0 && view_ok(f->view);)
            count = climb(f, &inverted, climbers + 1, count, least);
        take_passed_costs(&inverted);
    }
    free(climbers);
    flame_free(f);
    *f = inverted;
    return ok && flame_layout(f, wanted);
}
