#include "render/flame/picture.h"

#include <stdlib.h>

#define USUAL_WIDTH 1200
#define LEAST_WIDTH 320
#define WIDTH_LIMIT 8000
#define ROW_LIMIT 200
#define NOTE_ADVANCE 73
#define SWATCH (12 * PIXEL)

_Static_assert(WIDTH_LIMIT *PIXEL <= (NARROWEST_FRAME - 1) * FLAME_GRAIN,
               "a frame below the grain is never wide enough");

const font FONTS[LETTERING_COUNT] = {
    [LETTERING_TITLE] = {"title", 19, false, true, 0x1B1F27},
    [LETTERING_SUBJECT] = {"subject", 12, true, true, 0x1B1F27},
    [LETTERING_NOTE] = {"note", 12, false, false, 0x59616E},
    [LETTERING_ALARM] = {"alarm", 12, false, true, COLOR_ALARM},
    [LETTERING_LABEL] = {"label", 11, true, false, 0x1B1F27},
    [LETTERING_AMOUNT] = {"amount", 11, true, false, 0x30353F},
};

static void add(picture *p, shape next) {
    if (view_need(p->flame->view, ARRAY_RESERVE(p->shapes, p->capacity, p->count + 1)))
        p->shapes[p->count++] = next;
}

/* Adds a line of text at the bottom of what is drawn so far. */
static void add_line(picture *p, const char *text, lettering style) {
    if (!*text)
        return;
    size_t columns = (size_t)(p->width - 2 * PICTURE_MARGIN) / NOTE_ADVANCE;
    p->height += (FONTS[style].size + 7) * PIXEL;
    add(p, (shape){.phrases = {{view_cut(p->flame->view, text, columns), PICTURE_MARGIN, p->height,
                                style}}});
}

static void add_legend(picture *p) {
    const flame *f = p->flame;
    uint32_t used_tones = f->pruned_tones;
    for (uint32_t i = 1; i < f->count; i++)
        used_tones |= 1U << f->frames[i].tone;
    int x = p->width;
    for (int color = 0; color < TONE_COUNT; color++) {
        const char *legend = TONES[color].legend;
        int width = SWATCH + 5 * PIXEL + (int)text_width(legend) * LABEL_ADVANCE;
        if (!(used_tones >> color & 1))
            continue;
        if (x + width > p->width - PICTURE_MARGIN) {
            x = PICTURE_MARGIN;
            p->height += 24 * PIXEL;
        }
        add(p, (shape){x, p->height - 10 * PIXEL, SWATCH, SWATCH, TONES[color].color,
                       .phrases = {{legend, x + SWATCH + 5 * PIXEL, p->height, LETTERING_LABEL}}});
        x += width + 16 * PIXEL;
    }
}

static void add_heading(picture *p) {
    const caption *words = &p->caption;
    p->height = 6 * PIXEL;
    add_line(p, view_format(p->flame->view, "%s: %s", words->title, words->amount),
             LETTERING_TITLE);
    p->height += 3 * PIXEL;
    add_line(p, words->subject, LETTERING_SUBJECT);
    for (size_t i = 0; i < COUNT_OF(words->notes); i++)
        add_line(p, words->notes[i], LETTERING_NOTE);
    add_line(p, words->failure, LETTERING_ALARM);
    if (*words->empty) {
        int y = p->height + 14 * PIXEL;
        add(p, (shape){PICTURE_MARGIN, y, p->width - 2 * PICTURE_MARGIN, 44 * PIXEL, 0xF1F3F6,
                       .phrases = {{words->empty, PICTURE_MARGIN + 14 * PIXEL, y + 26 * PIXEL,
                                    LETTERING_SUBJECT}}});
        p->height = y + 44 * PIXEL;
    }
    add_legend(p);
    p->height += 14 * PIXEL;
}

/* The longest spelling that fits, or the shortest, cut. */
static const char *label_of(view *v, display_name *name, size_t columns) {
    const char *const *spellings = display_name_spellings(v, name);
    size_t choice = 0;
    while (choice < SPELLING_COUNT - 1 && text_width(spellings[choice]) > columns)
        choice++;
    return view_cut(v, spellings[choice], columns);
}

/* Writes its name on a frame's box, and its cost if there is room left. */
static void letter_frame(const flame *f, shape *box) {
    if (box->width < 2 * LABEL_INSET + 2 * LABEL_ADVANCE)
        return;
    size_t columns = (size_t)(box->width - 2 * LABEL_INSET) / LABEL_ADVANCE;
    const char *label = label_of(f->view, f->frames[box->frame].name, columns);
    const char *amount = view_figure(f->view, frame_amount(f, box->frame));
    int y = box->y + LABEL_BASELINE;
    int x = box->x + box->width - LABEL_INSET - (int)strlen(amount) * LABEL_ADVANCE;
    box->phrases[0] = (phrase){label, box->x + LABEL_INSET, y, LETTERING_LABEL};
    if (*label && text_width(label) + 2 + strlen(amount) <= columns)
        box->phrases[1] = (phrase){amount, x, y, LETTERING_AMOUNT};
}

static int x_of(const picture *p, int128 cost) {
    int128 room = p->width - 2 * PICTURE_MARGIN;
    return PICTURE_MARGIN + (int)(cost * room / p->flame->frames[FLAME_ROOT].total);
}

static int y_of(const picture *p, uint32_t depth) {
    return p->top + ((int)depth - 1) * ROW_HEIGHT;
}

static int left_of(const picture *p, uint32_t at) {
    return x_of(p, p->starts[at]);
}

static int right_of(const picture *p, uint32_t at) {
    return x_of(p, (int128)p->starts[at] + p->flame->frames[at].total);
}

static bool is_wide_enough(const picture *p, uint32_t at) {
    const frame *frames = p->flame->frames;
    return frames[at].total >= frames[FLAME_ROOT].total / FLAME_GRAIN &&
           right_of(p, at) - left_of(p, at) >= NARROWEST_FRAME;
}

/* Returns the depth of the deepest frame that is wide enough to be seen. */
static uint32_t add_frames(picture *p) {
    const flame *f = p->flame;
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < f->count; i++) {
        const frame *one = &f->frames[i];
        if (!is_wide_enough(p, i))
            continue;
        deepest = one->depth > deepest ? one->depth : deepest;
        if (one->depth > ROW_LIMIT)
            continue;
        int x = left_of(p, i);
        int y = y_of(p, one->depth);
        int width = right_of(p, i) - x;
        width -= width > 3 * FRAME_GAP ? FRAME_GAP : width / 4;
        shape box = {x, y, width, ROW_HEIGHT - FRAME_GAP, TONES[one->tone].color, .frame = i};
        letter_frame(f, &box);
        add(p, box);
    }
    return deepest;
}

/* Underlines the frame where the run stopped, with a line down to words that say so. */
static void add_stop_mark(picture *p) {
    static const char WORDS[] = "stopped here";
    const frame *frames = p->flame->frames;
    uint32_t stop = p->flame->stop;
    while (frames[stop].depth > 1 && (frames[stop].depth > ROW_LIMIT || !is_wide_enough(p, stop)))
        stop = frames[stop].parent;
    int left = left_of(p, stop);
    int right = right_of(p, stop);
    int x = right - 2 * PIXEL;
    int y = y_of(p, frames[stop].depth + 1) - 3 * PIXEL;
    int words_width = (int)sizeof WORDS * NOTE_ADVANCE;
    p->height += ROW_HEIGHT;
    add(p, (shape){left, y, right - left, 3 * PIXEL, .color = COLOR_ALARM});
    int words_x = x + words_width < p->width ? x + 6 * PIXEL : x - words_width;
    add(p, (shape){x, y, 2 * PIXEL, p->height - y, COLOR_ALARM,
                   .phrases = {{WORDS, words_x, p->height - 2 * PIXEL, LETTERING_ALARM}}});
}

static bool draw(picture *p, const flame *f, caption words) {
    view *v = f->view;
    uint32_t width = v->options.width ? v->options.width : USUAL_WIDTH;
    *p = (picture){.flame = f, .caption = words, .width = (int)(width * PIXEL)};
    if (width < LEAST_WIDTH || width > WIDTH_LIMIT)
        return error_set(view_error(v), MG_ERROR_ARGUMENT,
                         "a picture is from %d to %d pixels wide, not %u", LEAST_WIDTH, WIDTH_LIMIT,
                         width);
    if (!(p->starts = flame_starts(f)))
        return false;
    add_heading(p);
    p->heading_count = p->count;
    p->top = p->height;
    uint32_t deepest = add_frames(p);
    p->height = y_of(p, (deepest < ROW_LIMIT ? deepest : ROW_LIMIT) + 1);
    if (f->stop != FLAME_ROOT)
        add_stop_mark(p);
    if (deepest > ROW_LIMIT)
        add_line(p, view_format(v, "%u deeper rows are not drawn.", deepest - ROW_LIMIT),
                 LETTERING_NOTE);
    p->height += PICTURE_MARGIN;
    return view_ok(v);
}

void write_pictures(view *v, mg_format format, graph_maker *make, const void *source) {
    flame graphs[2] = {0};
    picture pages[2] = {0};
    size_t count = format == MG_FORMAT_PDF ? 2 : 1;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        caption words;
        mg_graph graph = count == 1 ? v->options.graph : (mg_graph)i;
        ok = make(&graphs[i], &words, v, graph, source) && draw(&pages[i], &graphs[i], words);
    }
    if (ok && format == MG_FORMAT_PDF)
        write_pdf(pages, count);
    else if (ok)
        (format == MG_FORMAT_SVG ? write_svg : write_png)(pages);
    for (size_t i = 0; i < count; i++) {
        free(pages[i].shapes);
        free(pages[i].starts);
        flame_free(&graphs[i]);
    }
}
