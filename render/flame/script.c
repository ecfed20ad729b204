#include "render/flame/script.h"

#include "base/decimal.h"
#include "render/flame/picture.h"

#include <stdlib.h>

void script_open(script_data *data, view *v) {
    *data = (script_data){v, json_object(), json_array(), 0};
    json_t *tones = json_array();
    for (size_t i = 0; i < TONE_COUNT; i++)
        json_push(v, tones,
                  json_pack("[os]", json_sprintf("#%06x", TONES[i].color), TONES[i].legend));
    json_put(v, data->root, "tones", tones);
    json_put(v, data->root, "feeTone", json_integer(TONE_FEE));
    json_put(v, data->root, "scalingFactor", json_amount(v->log->gas_scaling_factor));
    json_put(v, data->root, "metrics",
             json_pack("{si si si si si si si}", "pixel", PIXEL, "row", ROW_HEIGHT, "gap",
                       FRAME_GAP, "narrowest", NARROWEST_FRAME, "advance", LABEL_ADVANCE, "inset",
                       LABEL_INSET, "baseline", LABEL_BASELINE));
}

size_t script_text_size(const char *text) {
    size_t size = 3;
    for (; *text; text++)
        size += (uint8_t)*text >= 0x80 || strchr("<>&", *text) ? 6 : strchr("\"\\", *text) ? 2 : 1;
    return size;
}

/* Adds text to a display name's entry: "" if it is the same as the text before it. */
static void push_spelling(script_data *data, json_t *entry, const char *text,
                          const char *previous) {
    text = strcmp(text, previous) == 0 ? "" : text;
    json_push(data->view, entry, json_string(text));
    data->size += script_text_size(text);
}

static json_int_t or_minus_one(uint32_t index) {
    return index == MG_NONE ? -1 : (json_int_t)index;
}

uint32_t script_name(script_data *data, display_name *name) {
    view *v = data->view;
    if (!name)
        return 0;
    if (name->exported)
        return name->exported - 1;
    json_t *entry =
        json_pack("[II]", or_minus_one(name->link.function), or_minus_one(name->link.line));
    const char *previous = display_name_title(v, name);
    push_spelling(data, entry, name->is_line ? "" : link_place(v, name->link), "");
    push_spelling(data, entry, previous, "");
    for (size_t i = 0; i < SPELLING_COUNT; previous = name->spellings[i++])
        push_spelling(data, entry, display_name_spellings(v, name)[i], previous);
    json_push(v, data->display_names, entry);
    data->size += 16;
    name->exported = (uint32_t)json_array_size(data->display_names);
    return name->exported - 1;
}

json_t *script_numbers(script_data *data, buffer *numbers) {
    json_t *text = numbers->failed ? NULL : json_string(buffer_string(numbers));
    view_need(data->view, text != NULL);
    buffer_free(numbers);
    return text;
}

static void write_frame(script_data *data, const flame *f, uint32_t at, buffer *out) {
    const frame *one = &f->frames[at];
    const frame_change *change = f->changes ? &f->changes[at] : NULL;
    const uint64_t numbers[] = {
        one->depth, script_name(data, one->name),         one->tone,
        one->total, change ? change->before : one->count, change ? change->after : 0};
    for (size_t i = 0; i < COUNT_OF(numbers) - !change; i++) {
        decimal_write_u64(out, numbers[i]);
        buffer_byte(out, ',');
    }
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

json_t *script_graph(script_data *data, const flame *f, size_t budget) {
    bool *is_chosen = calloc(f->count, sizeof *is_chosen);
    if (!view_need(data->view, is_chosen != NULL))
        return NULL;
    choose_frames(data, f, budget, is_chosen);
    uint32_t stop = f->stop;
    while (stop != FLAME_ROOT && !is_chosen[stop])
        stop = f->frames[stop].parent;

    buffer numbers = {0};
    json_int_t count = 0;
    json_int_t stop_index = -1;
    for (uint32_t i = 1; i < f->count; i++) {
        if (!is_chosen[i])
            continue;
        write_frame(data, f, i, &numbers);
        stop_index = i == stop ? count : stop_index;
        count++;
    }
    free(is_chosen);
    return json_pack("{sb sb so so sI sI so}", "isGas", f->graph == MG_GRAPH_EXEC_IO, "isDiff",
                     f->changes != NULL, "total", json_amount(f->frames[FLAME_ROOT].total), "bill",
                     json_amount(bill_in_units(f->view, f->graph)), "stop", stop_index, "omitted",
                     f->count - 1 - count + f->pruned, "frames", script_numbers(data, &numbers));
}

void script_close(script_data *data) {
    view *v = data->view;
    json_put(v, data->root, "terms", data->display_names);
    buffer_text(v->out, "<script id=\"data\" type=\"application/json\">");
    json_write(v, data->root, JSON_FOR_MARKUP);
    buffer_text(v->out, "</script>\n");
}
