/* Making frames, and finding them again by parent and name. */
#include "render/flame/family.h"

#include <stdlib.h>

#define FRAME_LIMIT (1U << 24) /* so that any depth fits its field */
/* Up to this many, a frame's children are searched one by one: they lie close by in memory. */
#define FEW_CHILDREN 16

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

bool flame_reserve(flame *f, size_t count) {
    size_t needed = smaller(count, FRAME_LIMIT);
    return view_need(f->view,
                     ARRAY_RESERVE(f->frames, f->capacity, needed) &&
                         ARRAY_RESERVE(f->families, f->family_capacity, needed) &&
                         (!f->changes || ARRAY_RESERVE(f->changes, f->change_capacity, needed)));
}

static bool make_room(flame *f) {
    if (f->count >= FRAME_LIMIT)
        return error_because(view_error(f->view), MG_CAUSE_TOO_MANY_FRAMES, MG_ERROR_LIMIT,
                             "the graph has more than %u frames", FRAME_LIMIT);
    return flame_reserve(f, (size_t)f->count + 1);
}

bool flame_init(flame *f, view *v, mg_graph graph) {
    *f = (flame){.view = v, .graph = graph};
    if (!make_room(f))
        return false;
    f->families[FLAME_ROOT] = (family){0};
    f->frames[f->count++] = (frame){.role = ROLE_HEADING};
    return true;
}

bool flame_init_diff(flame *f, view *v, mg_graph graph) {
    if (!flame_init(f, v, graph) || !view_need(v, ARRAY_RESERVE(f->changes, f->change_capacity, 1)))
        return false;
    f->changes[FLAME_ROOT] = (frame_change){0};
    return true;
}

void flame_free(flame *f) {
    free(f->changes);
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

/* FLAME_ROOT if there is none. Adds the children that it passes to `*passed`. */
static uint32_t find_child(const flame *f, uint32_t parent, const display_name *name,
                           size_t *passed) {
    if (f->frames[parent].has_indexed_children)
        return *find_slot(f, parent, name);
    uint32_t child = f->families[parent].first_child;
    for (; child != FLAME_ROOT && f->frames[child].name != name; ++*passed)
        child = f->families[child].next_sibling;
    return child;
}

/* Indexes a frame's newest child, and its others if they have been few until now. */
static void index_children(flame *f, uint32_t parent) {
    bool were_few = !f->frames[parent].has_indexed_children;
    uint32_t child = f->families[parent].first_child;
    f->frames[parent].has_indexed_children = true;
    do {
        put_in_index(f, child);
        f->indexed++;
        child = f->families[child].next_sibling;
    } while (were_few && child != FLAME_ROOT);
}

uint32_t flame_child(flame *f, uint32_t parent, display_name *name, tone color, frame_role role) {
    if (!name || !view_ok(f->view))
        return FLAME_ROOT;
    size_t siblings = 0;
    uint32_t child = find_child(f, parent, name, &siblings);
    bool has_many = siblings == FEW_CHILDREN || f->frames[parent].has_indexed_children;
    if (child != FLAME_ROOT || !make_room(f) || (has_many && !grow_index(f)))
        return child;
    child = f->count++;
    f->frames[child] = (frame){.name = name,
                               .parent = parent,
                               .depth = f->frames[parent].depth + 1U,
                               .tone = color,
                               .role = role};
    if (f->changes)
        f->changes[child] = (frame_change){0};
    f->families[child] = (family){.next_sibling = f->families[parent].first_child};
    f->families[parent].first_child = child;
    if (has_many)
        index_children(f, parent);
    return child;
}
