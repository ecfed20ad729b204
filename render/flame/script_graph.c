/* The frames that a script is given: the costliest, as many as fit. */
#include "render/flame/picture.h"
#include "render/flame/script.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_frame(script_data *data, const flame *f, uint32_t at, buffer *out) {
    const frame *one = &f->frames[at];
    const frame_change *change = f->changes ? &f->changes[at] : NULL;
    const uint64_t numbers[] = {
        one->depth, script_name(data, one->name),         one->tone,
        one->total, change ? change->before : one->count, change ? change->after : 0};
    script_numbers(out, numbers, COUNT_OF(numbers) - !change);
}

size_t script_frames_within(size_t budget) {
    return budget / strlen("1,0,0,1,0,") + 1;
}

typedef struct candidate {
    uint64_t total;
    uint32_t frame;
} candidate;

/* Costliest first; a parent comes before a child that costs the same. */
static bool precedes(candidate a, candidate b) {
    return a.total != b.total ? a.total > b.total : a.frame < b.frame;
}

/* A heap of the frames that may be the next costliest. */
typedef struct frontier {
    const flame *flame;
    candidate *heap;
    size_t count;
    size_t capacity;
} frontier;

static void offer(frontier *next, uint32_t index) {
    candidate one = {next->flame->frames[index].total, index};
    if (!view_need(next->flame->view, ARRAY_RESERVE(next->heap, next->capacity, next->count + 1)))
        return;
    size_t at = next->count++;
    for (; at > 0 && precedes(one, next->heap[(at - 1) / 2]); at = (at - 1) / 2)
        next->heap[at] = next->heap[(at - 1) / 2];
    next->heap[at] = one;
}

static uint32_t take_costliest(frontier *next) {
    candidate *heap = next->heap;
    uint32_t costliest = heap[0].frame;
    candidate last = heap[--next->count];
    size_t at = 0;
    for (size_t child = 1; child < next->count; at = child, child = 2 * at + 1) {
        child += child + 1 < next->count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return costliest;
}

/* Below the top row, a frame costs no more than its parent or the sibling before it. So it need not
 * be looked at until that one is chosen. `sizes` counts the frames under each. */
static void offer_followers(frontier *next, const uint32_t *sizes, uint32_t chosen) {
    const flame *f = next->flame;
    uint32_t parent = f->frames[chosen].parent;
    uint32_t after = chosen + sizes[chosen] + 1;
    if (sizes[chosen] > 0)
        offer(next, chosen + 1);
    if (parent != FLAME_ROOT && after <= parent + sizes[parent])
        offer(next, after);
}

static void choose_frames(script_data *data, const flame *f, size_t budget, bool *is_chosen) {
    uint32_t *sizes = calloc(f->count, sizeof *sizes);
    if (!view_need(data->view, sizes != NULL))
        return;
    for (uint32_t i = f->count - 1; i > 0; i--)
        sizes[f->frames[i].parent] += sizes[i] + 1;
    frontier next = {.flame = f};
    for (uint32_t i = 1; i < f->count; i += sizes[i] + 1)
        offer(&next, i);
    buffer text = {0};
    size_t end = data->size + budget;
    while (next.count > 0 && data->size < end && view_need(data->view, !text.failed) &&
           view_ok(data->view)) {
        uint32_t chosen = take_costliest(&next);
        buffer_clear(&text);
        write_frame(data, f, chosen, &text);
        data->size += text.size;
        is_chosen[chosen] = true;
        offer_followers(&next, sizes, chosen);
    }
    buffer_free(&text);
    free(next.heap);
    free(sizes);
}

void script_graph(script_data *data, const flame *f, size_t budget) {
    bool *is_chosen = calloc(f->count, sizeof *is_chosen);
    if (!view_need(data->view, is_chosen != NULL))
        return;
    choose_frames(data, f, budget, is_chosen);
    uint32_t stop = f->stop;
    while (stop != FLAME_ROOT && !is_chosen[stop])
        stop = f->frames[stop].parent;
    int64_t count = 0;
    int64_t stop_index = -1;
    for (uint32_t i = 1; i < f->count; i++) {
        stop_index = i == stop ? count : stop_index;
        count += is_chosen[i];
    }

    buffer *out = &data->text;
    script_flag(out, "{\"isGas\":", f->graph == MG_GRAPH_EXEC_IO);
    script_flag(out, ",\"isDiff\":", f->changes != NULL);
    script_amount(out, ",\"total\":", f->frames[FLAME_ROOT].total);
    script_amount(out, ",\"bill\":", bill_in_units(f->view, f->graph));
    buffer_format(out, ",\"stop\":%" PRId64 ",\"omitted\":%" PRId64 ",\"frames\":\"", stop_index,
                  f->count - 1 - count + f->pruned);
    for (uint32_t i = 1; i < f->count; i++)
        if (is_chosen[i])
            write_frame(data, f, i, out);
    buffer_text(out, "\"}");
    free(is_chosen);
}
