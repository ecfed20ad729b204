/* Putting frames in drawing order. */
#include "render/flame/family.h"

#include "base/sort.h"

enum {
    FEW_SIBLINGS = 12, /* up to this many are sorted by insertion */
    /* Totals are counted in classes, by their highest bits. */
    CLASS_BITS = 4,
    CLASS_COUNT = 64 << CLASS_BITS,
};

/* --- Which frames stay --- */

/* A parent is made before its children, so each total is complete when it is passed up. */
static void add_up(flame *f) {
    for (uint32_t i = f->count - 1; i > 0; i--)
        f->frames[f->frames[i].parent].total += f->frames[i].total;
    for (uint32_t i = f->count - 1; f->changes && i > 0; i--) {
        f->changes[f->frames[i].parent].before += f->changes[i].before;
        f->changes[f->frames[i].parent].after += f->changes[i].after;
    }
}

static size_t class_of(uint64_t total) {
    int shift = 63 - CLASS_BITS - __builtin_clzll(total | 1U << CLASS_BITS);
    return ((size_t)shift << CLASS_BITS) + (total >> shift);
}

static uint64_t least_of_class(size_t class) {
    size_t shift = excess(class >> CLASS_BITS, 1);
    return (uint64_t)(class - (shift << CLASS_BITS)) << shift;
}

/* A total that the wanted frames all reach, as do those that can be seen. It is at least 1. */
static uint64_t least_kept(const flame *f, size_t wanted) {
    if (f->count <= wanted)
        return 1;
    uint32_t counts[CLASS_COUNT] = {0};
    for (uint32_t i = 1; i < f->count; i++)
        counts[class_of(f->frames[i].total)]++;
    size_t class = class_of(f->frames[FLAME_ROOT].total);
    for (size_t found = counts[class]; found<wanted &&class> 0;)
        found += counts[--class];
    return larger(1, smaller(least_of_class(class), f->frames[FLAME_ROOT].total / FLAME_GRAIN));
}

/* Sets the total of each frame that goes to 0, and counts the frames that stay under each. The top
 * row stays, since it does not go by cost, and a gap in it would move the rest. */
static void prune(flame *f, uint64_t least, uint32_t *sizes) {
    for (uint32_t i = f->count - 1; i > 0; i--) {
        frame *one = &f->frames[i];
        if (one->total == 0)
            continue;
        if (one->total >= least || one->parent == FLAME_ROOT) {
            sizes[one->parent] += sizes[i] + 1;
            continue;
        }
        f->pruned++;
        f->pruned_tones |= 1U << one->tone;
        one->total = 0;
    }
    while (f->stop != FLAME_ROOT && f->frames[f->stop].total == 0)
        f->stop = f->frames[f->stop].parent;
}

/* --- Their order --- */

typedef struct sibling {
    uint64_t total;
    uint32_t rank;
    uint32_t frame;
} sibling;

static int compare_siblings(const void *left, const void *right) {
    const sibling *a = left;
    const sibling *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return a->frame < b->frame ? -1 : 1;
}

static void sort_siblings(sibling *all, size_t count) {
    if (count > FEW_SIBLINGS) {
        sort_items(all, count, sizeof *all, compare_siblings);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        sibling one = all[i];
        size_t at = i;
        for (; at > 0 && compare_siblings(&one, &all[at - 1]) < 0; at--)
            all[at] = all[at - 1];
        all[at] = one;
    }
}

/* The top row tells the transaction's story in order; all others go by cost alone. */
static uint32_t rank_of(const flame *f, const frame *one) {
    bool by_cost = f->is_inverted && f->graph == MG_GRAPH_EXEC_IO;
    return one->parent == FLAME_ROOT && !by_cost ? one->tone : 0;
}

/* Replaces each frame's size with its place, which is 0 for one that goes. */
static bool find_places(flame *f, uint32_t *places) {
    sibling *siblings = NULL;
    size_t capacity = 0;
    bool ok = true;
    places[FLAME_ROOT] = 0;
    for (uint32_t parent = 0; ok && parent < f->count; parent++) {
        if (f->frames[parent].total == 0)
            continue;
        size_t count = 0;
        for (uint32_t i = f->families[parent].first_child; i; i = f->families[i].next_sibling)
            if (f->frames[i].total > 0 && (ok &= ARRAY_RESERVE(siblings, capacity, count + 1)))
                siblings[count++] = (sibling){f->frames[i].total, rank_of(f, &f->frames[i]), i};
        sort_siblings(siblings, count);
        uint32_t place = places[parent] + 1;
        for (size_t i = 0; i < count; i++) {
            uint32_t size = places[siblings[i].frame];
            places[siblings[i].frame] = place;
            place += size + 1;
        }
    }
    free(siblings);
    return view_need(f->view, ok);
}

static void swap_frames(flame *f, uint32_t a, uint32_t b) {
    frame displaced = f->frames[a];
    f->frames[a] = f->frames[b];
    f->frames[b] = displaced;
    if (!f->changes)
        return;
    frame_change change = f->changes[a];
    f->changes[a] = f->changes[b];
    f->changes[b] = change;
}

/* In place, since the frames are most of what a large graph takes. */
static void move_frames(flame *f, uint32_t *places) {
    f->stop = places[f->stop];
    for (uint32_t i = 1; i < f->count; i++)
        if (places[i])
            f->frames[i].parent = places[f->frames[i].parent];
    for (uint32_t i = 1; i < f->count; i++) {
        for (uint32_t to = places[i]; to && to != i; to = places[i]) {
            swap_frames(f, i, to);
            places[i] = places[to];
            places[to] = to;
        }
    }
}

bool flame_layout(flame *f, size_t wanted) {
    uint32_t *places = calloc(f->count, sizeof *places);
    bool ok = view_need(f->view, places != NULL) && view_ok(f->view);
    if (ok) {
        add_up(f);
        prune(f, least_kept(f, wanted), places);
        uint32_t kept = places[FLAME_ROOT] + 1;
        if ((ok = find_places(f, places))) {
            move_frames(f, places);
            f->count = kept;
        }
    }
    free(places);
    free(f->families);
    free(f->index);
    f->families = NULL;
    f->index = NULL;
    return ok;
}

/* --- Reading the layout --- */

void flame_take_own_costs(flame *f) {
    for (uint32_t i = 1; i < f->count; i++)
        f->frames[f->frames[i].parent].total -= f->frames[i].total;
    for (uint32_t i = 1; f->changes && i < f->count; i++) {
        f->changes[f->frames[i].parent].before -= f->changes[i].before;
        f->changes[f->frames[i].parent].after -= f->changes[i].after;
    }
}

uint64_t *flame_starts(const flame *f) {
    uint64_t *starts = calloc(f->count, sizeof *starts);
    if (!view_need(f->view, starts != NULL))
        return NULL;
    for (uint32_t i = 1; i < f->count; i++) {
        uint32_t parent = f->frames[i].parent;
        uint32_t left = i - 1; /* its parent, or else at or under the sibling before it */
        while (left != parent && f->frames[left].parent != parent)
            left = f->frames[left].parent;
        starts[i] = starts[left] + (left == parent ? 0 : f->frames[left].total);
    }
    return starts;
}

uint64_t flame_whole(const flame *f, uint32_t at) {
    if (f->graph == MG_GRAPH_EXEC_IO)
        return f->frames[FLAME_ROOT].total;
    while (f->frames[at].parent != FLAME_ROOT)
        at = f->frames[at].parent;
    return f->frames[at].total;
}
