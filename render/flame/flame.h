/* The one flame layout, behind every picture, page and folded stack.
 *
 * Make frames with flame_child and give them costs, then call flame_layout and read them. */
#ifndef MOVEGAS_RENDER_FLAME_FLAME_H
#define MOVEGAS_RENDER_FLAME_FLAME_H

#include "render/core/display_name.h"

/* What a frame's colour says. The top row, and the legend, are in this order. */
typedef enum tone {
    TONE_INTRINSIC,
    TONE_DEPENDENCY,
    TONE_FUNCTION,
    TONE_FRAMEWORK,
    TONE_NATIVE,
    TONE_INSTRUCTION,
    TONE_READ,
    TONE_WRITE,
    TONE_FEE,
    TONE_REFUND,
    TONE_WAIVED,
    TONE_CALLER,
    TONE_SHRANK_MUCH,
    TONE_SHRANK,
    TONE_SAME,
    TONE_GREW,
    TONE_GREW_MUCH,
    TONE_COUNT,
} tone;

typedef struct tone_style {
    uint32_t color; /* 0xRRGGBB, light enough for dark text */
    const char *legend;
} tone_style;

extern const tone_style TONES[TONE_COUNT];

typedef enum frame_role {
    ROLE_HEADING, /* groups others, and stays on top when the graph is inverted */
    ROLE_CAUSE,   /* a function or a charge */
    ROLE_DETAIL,  /* a line or an opcode, which inverting folds into its function */
} frame_role;

typedef struct frame {
    display_name *name; /* NULL for the root */
    uint32_t parent;
    uint32_t depth; /* 0 for the root */
    uint8_t tone;
    uint8_t role;
    uint64_t self;
    uint64_t count; /* calls or charges; 0 where that means nothing */
    /* Set by flame_layout: */
    uint64_t total;
    uint64_t start; /* the cost of all that lies to its left */
    /* In a differential graph, its own costs in each log; after flame_layout, its totals. */
    uint64_t before;
    uint64_t after;
} frame;

enum {
    FLAME_ROOT = 0 /* stands for the whole, and is not drawn */
};

typedef struct flame {
    view *view;
    mg_graph graph;
    bool is_inverted;
    bool is_diff;
    frame *frames;
    uint32_t count;
    uint32_t stop; /* where a failed run stopped, or FLAME_ROOT */

    size_t capacity;
    /* Until the layout, these find a frame by its parent and name. */
    struct family *families; /* by frame */
    size_t family_capacity;
    uint32_t *index; /* a hash table of the frames that have many siblings */
    size_t index_size;
    size_t indexed;
} flame;

/* False if memory runs out; as any failure here, that is noted in the view. */
bool flame_init(flame *f, view *v, mg_graph graph);
void flame_free(flame *f);

/* The frame of this name under `parent`, made if need be; FLAME_ROOT after a failure. */
uint32_t flame_child(flame *f, uint32_t parent, display_name *name, tone color, frame_role role);

/* Drops frames that cost nothing, and puts the rest in drawing order: each before its children,
 * costliest first. Indices change. */
bool flame_layout(flame *f);

/* Turns a graph that is laid out upside down: each function or charge with its own cost, above its
 * callers. Callers that account for less than `least` are left out. */
bool flame_invert(flame *f, uint64_t least);

/* What a frame's share is a share of: the whole, or in a storage graph its side of the bill. */
uint64_t flame_whole(const flame *f, uint32_t at);

/* What a picture leaves out when it is inverted: callers with less than this part of the whole. */
#define INVERTED_GRAIN 20000

/* --- The graphs of a log --- */

typedef struct graph_shape {
    mg_graph graph;
    bool by_path;
    bool invert;
    bool is_exact; /* for export: all callers when inverted, and nothing that was not charged */
} graph_shape;

/* The shape that the view's options ask for. */
graph_shape graph_shape_of(const view *v, mg_graph graph);

/* Builds and lays out a graph. Call flame_free in any case. */
bool graph_build(flame *f, view *v, graph_shape shape);

#endif
