#include "render/flame/flame.h"

#include <stdlib.h>

#define FRAME_LIMIT (1U << 24)
/* Up to this many, a frame's children are searched one by one: they lie close by in memory. */
#define FEW_CHILDREN 16

/* A frame's children, newest first. The list ends with FLAME_ROOT. */
typedef struct family {
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t child_count;
} family;

const tone_style TONES[TONE_COUNT] = {
    [TONE_INTRINSIC] = {0xC9CED6, "Intrinsic"},
    [TONE_DEPENDENCY] = {0xC7B4EE, "Dependencies"},
    [TONE_FUNCTION] = {0xF79B55, "Functions"},
    [TONE_FRAMEWORK] = {0xFBC56F, "Framework functions"},
    [TONE_NATIVE] = {0xEBA99A, "Natives"},
    [TONE_INSTRUCTION] = {0xFCE5B8, "Instructions"},
    [TONE_READ] = {0x8FC4F5, "IO reads"},
    [TONE_WRITE] = {0x72D3CB, "IO writes"},
    [TONE_FEE] = {0xF5A3BC, "Storage fee"},
    [TONE_REFUND] = {0x98DB9B, "Refund"},
    [TONE_WAIVED] = {0xDCE1E8, "Covered by a free quota"},
    [TONE_CALLER] = {0xF1E2C8, "Code that caused it"},
    [TONE_SHRANK_MUCH] = {0x6FB1EE, "Cheaper by 10% or more"},
    [TONE_SHRANK] = {0xC2DEF8, "Cheaper"},
    [TONE_SAME] = {0xE3E5E9, "Unchanged"},
    [TONE_GREW] = {0xFBCDC2, "Dearer"},
    [TONE_GREW_MUCH] = {0xF58B78, "Dearer by 10% or more"},
};

static bool make_room(flame *f) {
    if (f->count >= FRAME_LIMIT)
        return error_because(view_error(f->view), MG_CAUSE_TOO_MANY_FRAMES, MG_ERROR_LIMIT,
                             "the graph has more than %u frames", FRAME_LIMIT);
    size_t needed = (size_t)f->count + 1;
    return view_need(f->view, ARRAY_RESERVE(f->frames, f->capacity, needed) &&
                                  ARRAY_RESERVE(f->families, f->family_capacity, needed));
}

bool flame_init(flame *f, view *v, mg_graph graph) {
    *f = (flame){.view = v, .graph = graph};
    if (!make_room(f))
        return false;
    f->families[FLAME_ROOT] = (family){0};
    f->frames[f->count++] = (frame){.role = ROLE_HEADING};
    return true;
}

void flame_free(flame *f) {
    free(f->frames);
    free(f->families);
    free(f->index);
    *f = (flame){0};
}

/* The place in the index that holds this frame, or the empty one where it belongs. */
static uint32_t *find_slot(const flame *f, uint32_t parent, const display_name *name) {
    const uint64_t key[] = {parent, (uintptr_t)name};
    for (size_t at = table_hash(key, sizeof key);; at++) {
        uint32_t *slot = &f->index[at & (f->index_size - 1)];
        if (!*slot || (f->frames[*slot].parent == parent && f->frames[*slot].name == name))
            return slot;
    }
}

static void put_in_index(flame *f, uint32_t at) {
    *find_slot(f, f->frames[at].parent, f->frames[at].name) = at;
}

/* Makes room for a whole family of few children, and one more. */
static bool grow_index(flame *f) {
    if ((f->indexed + FEW_CHILDREN) * 2 < f->index_size)
        return true;
    uint32_t *old = f->index;
    size_t old_size = f->index_size;
    size_t size = old_size ? old_size * 4 : 1024;
    uint32_t *index = calloc(size, sizeof *index);
    if (!view_need(f->view, index != NULL))
        return false;
    f->index = index;
    f->index_size = size;
    for (size_t i = 0; i < old_size; i++)
        if (old[i])
            put_in_index(f, old[i]);
    free(old);
    return true;
}

/* FLAME_ROOT if there is none. */
static uint32_t find_child(const flame *f, uint32_t parent, const display_name *name) {
    if (f->families[parent].child_count > FEW_CHILDREN)
        return *find_slot(f, parent, name);
    uint32_t child = f->families[parent].first_child;
    while (child != FLAME_ROOT && f->frames[child].name != name)
        child = f->families[child].next_sibling;
    return child;
}

static void adopt(flame *f, family *home, uint32_t child) {
    f->families[child] = (family){.next_sibling = home->first_child};
    home->first_child = child;
    if (++home->child_count <= FEW_CHILDREN)
        return;
    bool were_few = home->child_count == FEW_CHILDREN + 1;
    do {
        put_in_index(f, child);
        f->indexed++;
        child = f->families[child].next_sibling;
    } while (were_few && child != FLAME_ROOT);
}

uint32_t flame_child(flame *f, uint32_t parent, display_name *name, tone color, frame_role role) {
    if (!name || !view_ok(f->view))
        return FLAME_ROOT;
    uint32_t child = find_child(f, parent, name);
    if (child != FLAME_ROOT || !make_room(f) || !grow_index(f))
        return child;
    child = f->count++;
    f->frames[child] = (frame){.name = name,
                               .parent = parent,
                               .depth = f->frames[parent].depth + 1,
                               .tone = (uint8_t)color,
                               .role = (uint8_t)role};
    adopt(f, &f->families[parent], child);
    return child;
}

/* --- Layout --- */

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

/* The top row tells the transaction's story in order; all others go by cost alone. */
static uint32_t rank_of(const flame *f, const frame *one) {
    bool by_cost = f->is_inverted && f->graph == MG_GRAPH_EXEC_IO;
    return one->parent == FLAME_ROOT && !by_cost ? one->tone : 0;
}

/* Sums the totals, and counts the frames that cost something under each. */
static void add_up(flame *f, uint32_t *sizes) {
    for (uint32_t i = 0; i < f->count; i++)
        f->frames[i].total = f->frames[i].self;
    for (uint32_t i = f->count - 1; i > 0; i--) {
        const frame *one = &f->frames[i];
        frame *parent = &f->frames[one->parent];
        if (one->total == 0)
            continue;
        parent->total += one->total;
        parent->before += one->before;
        parent->after += one->after;
        sizes[one->parent] += sizes[i] + 1;
    }
}

/* Gives the children that cost something their places, after that of their parent. */
static void place_children(flame *f, uint32_t parent, const uint32_t *sizes, sibling *siblings,
                           uint32_t *places) {
    size_t count = 0;
    for (uint32_t i = f->families[parent].first_child; i; i = f->families[i].next_sibling)
        if (f->frames[i].total > 0)
            siblings[count++] = (sibling){f->frames[i].total, rank_of(f, &f->frames[i]), i};
    if (count > 1)
        qsort(siblings, count, sizeof *siblings, compare_siblings);
    uint32_t place = places[parent] + 1;
    uint64_t start = f->frames[parent].start;
    for (const sibling *one = siblings; one < siblings + count; one++) {
        places[one->frame] = place;
        f->frames[one->frame].start = start;
        place += sizes[one->frame] + 1;
        start += one->total;
    }
}

/* In place, since the frames are most of what a large graph takes. */
static void move_frames(flame *f, uint32_t *places) {
    for (uint32_t i = 1; i < f->count; i++)
        f->frames[i].parent = places[f->frames[i].parent];
    for (uint32_t i = 1; i < f->count; i++) {
        for (uint32_t to = places[i]; to != i; to = places[i]) {
            frame displaced = f->frames[to];
            f->frames[to] = f->frames[i];
            f->frames[i] = displaced;
            places[i] = places[to];
            places[to] = to;
        }
    }
}

bool flame_layout(flame *f) {
    sibling *siblings = malloc(f->count * sizeof *siblings);
    uint32_t *sizes = calloc(f->count, sizeof *sizes);
    uint32_t *places = calloc(f->count, sizeof *places);
    bool ok = view_need(f->view, siblings && sizes && places) && view_ok(f->view);
    if (ok) {
        add_up(f, sizes);
        uint32_t kept = sizes[FLAME_ROOT] + 1;
        uint32_t dropped = kept;
        /* A parent is made before its children, so it has its place before they get theirs. */
        for (uint32_t i = 0; i < f->count; i++) {
            if (i != FLAME_ROOT && f->frames[i].total == 0)
                places[i] = dropped++;
            else
                place_children(f, i, sizes, siblings, places);
        }
        while (f->stop != FLAME_ROOT && f->frames[f->stop].total == 0)
            f->stop = f->frames[f->stop].parent;
        f->stop = places[f->stop];
        move_frames(f, places);
        f->count = kept;
    }
    free(siblings);
    free(sizes);
    free(places);
    free(f->families);
    f->families = NULL;
    return ok;
}

uint64_t flame_whole(const flame *f, uint32_t at) {
    if (f->graph == MG_GRAPH_EXEC_IO)
        return f->frames[FLAME_ROOT].total;
    while (f->frames[at].parent != FLAME_ROOT)
        at = f->frames[at].parent;
    return f->frames[at].total;
}

/* --- Inverting --- */

/* A frame's own cost, on its way up the old graph and down the new one. */
typedef struct climber {
    uint32_t from; /* the next old frame to copy */
    uint32_t to;   /* the new frame that holds the cost now */
    uint64_t self;
    uint64_t before;
    uint64_t after;
} climber;

static uint32_t copy_frame(flame *to, uint32_t parent, const frame *old) {
    return flame_child(to, parent, old->name, old->tone, old->role);
}

/* Copies the headings, and gives each other frame the cost of its details. */
static void start_climbers(const flame *old, flame *inverted, climber *climbers) {
    for (uint32_t i = 1; i < old->count; i++) {
        const frame *one = &old->frames[i];
        climbers[i] = (climber){i, climbers[one->parent].to, one->self, one->before, one->after};
        climbers[one->parent].before -= one->before;
        climbers[one->parent].after -= one->after;
        if (one->role == ROLE_HEADING)
            climbers[i].to = copy_frame(inverted, climbers[i].to, one);
    }
    for (uint32_t i = old->count - 1; i > 0; i--) {
        climber *parent = &climbers[old->frames[i].parent];
        if (old->frames[i].role != ROLE_DETAIL)
            continue;
        parent->self += climbers[i].self;
        parent->before += climbers[i].before;
        parent->after += climbers[i].after;
        climbers[i].self = 0;
    }
}

/* Moves each climber one caller further, and returns how many have further to go. Meanwhile the
 * new frames' totals count what has passed through them. */
static size_t climb(const flame *old, flame *inverted, climber *climbers, size_t count,
                    uint64_t least) {
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        climber one = climbers[i];
        while (old->frames[one.from].role == ROLE_DETAIL)
            one.from = old->frames[one.from].parent;
        const frame *next = &old->frames[one.from];
        frame *holder = &inverted->frames[one.to];
        if (one.self == 0)
            continue;
        if (next->role == ROLE_HEADING || (holder->role != ROLE_HEADING && holder->total < least)) {
            holder->self += one.self;
            holder->before += one.before;
            holder->after += one.after;
            continue;
        }
        bool is_first = holder->role == ROLE_HEADING;
        one.to = copy_frame(inverted, one.to, next);
        one.from = next->parent;
        inverted->frames[one.to].total += one.self;
        inverted->frames[one.to].count += is_first ? next->count : 0;
        climbers[left++] = one;
    }
    return left;
}

bool flame_invert(flame *f, uint64_t least) {
    flame inverted;
    climber *climbers = calloc(f->count, sizeof *climbers);
    bool ok = flame_init(&inverted, f->view, f->graph) && view_need(f->view, climbers != NULL);
    if (ok) {
        inverted.is_inverted = true;
        inverted.is_diff = f->is_diff;
        start_climbers(f, &inverted, climbers);
        for (size_t count = f->count - 1; count > 0 && view_ok(f->view);)
            count = climb(f, &inverted, climbers + 1, count, least);
        ok = flame_layout(&inverted);
    }
    free(climbers);
    flame_free(f);
    *f = inverted;
    return ok;
}
