/* A flame graph as shapes, which SVG and cairo then draw alike.
 *
 * Text is placed by the advance of a monospace font and never measured, so that a picture is the
 * same on every machine and an SVG needs no font to be loaded. */
#ifndef MOVEGAS_RENDER_FLAME_PICTURE_H
#define MOVEGAS_RENDER_FLAME_PICTURE_H

#include "render/flame/flame.h"

/* Lengths are in tenths of a pixel. */
enum {
    PIXEL = 10,
    PICTURE_MARGIN = 16 * PIXEL,
    ROW_HEIGHT = 20 * PIXEL,
    FRAME_GAP = PIXEL,
    NARROWEST_FRAME = PIXEL / 2,
    LABEL_ADVANCE = 67,
    LABEL_INSET = 4 * PIXEL,
    LABEL_BASELINE = 135,
};

enum {
    COLOR_PAPER = 0xFFFFFF,
    COLOR_ALARM = 0xC62828,
};

typedef enum lettering {
    LETTERING_TITLE,
    LETTERING_SUBJECT,
    LETTERING_NOTE,
    LETTERING_ALARM,
    LETTERING_LABEL,
    LETTERING_AMOUNT,
    LETTERING_COUNT,
} lettering;

typedef struct font {
    const char *name; /* as a CSS class */
    int size;         /* in pixels */
    bool is_monospace;
    bool is_bold;
    uint32_t color;
} font;

extern const font FONTS[LETTERING_COUNT];

typedef struct phrase {
    const char *text; /* plain; NULL or "" for none */
    int x, y;         /* of its baseline's start */
    lettering style;
} phrase;

/* A box if it has a width, and any text on it. */
typedef struct shape {
    int x, y, width, height;
    uint32_t color;
    uint32_t frame; /* the one that it stands for, or FLAME_ROOT */
    phrase phrases[2];
} shape;

/* What is said above a graph. All is plain text, or "". */
typedef struct caption {
    const char *title;
    const char *amount;
    const char *subject;
    const char *notes[4];
    const char *failure;
    const char *empty; /* said in a box of its own: that there is no such cost */
} caption;

caption caption_of(const flame *f);

/* The whole bill in a graph's unit, with gas at its mean price; 0 if that is not known. */
uint64_t bill_in_units(const view *v, mg_graph graph);

/* The frame's cost, or its change, as briefly as may be. */
figure frame_amount(const flame *f, uint32_t at);
/* The frame's figures in words: its cost, share, count and place. */
const char *frame_figures(const flame *f, uint32_t at);

typedef struct picture {
    const flame *flame;
    uint64_t *starts; /* see flame_starts */
    caption caption;
    int width, height;
    int top; /* of the frames */
    shape *shapes;
    size_t count;
    size_t heading_count; /* the first shapes, which lie above `top` */
    size_t capacity;
} picture;

/* Lays out one graph of `source` and words its caption. The caller frees the flame in any case. */
typedef bool graph_maker(flame *f, caption *words, view *v, mg_graph graph, const void *source);

/* Writes the graph that the options ask for as SVG or PNG, or both graphs as PDF. */
void write_pictures(view *v, mg_format format, graph_maker *make, const void *source);

/* The bytes of frames that an SVG gives its script. */
#define SVG_BUDGET (3 * 1000 * 1000)

/* CSS for the text of each lettering. */
void write_font_styles(buffer *out);

/* These write to the output of the pictures' view. */
void write_svg(const picture *p);
void write_png(const picture *p);
void write_pdf(const picture *pages, size_t count);

#endif
