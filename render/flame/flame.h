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

/* Kept small, since frames are most of the memory that a large log's report takes. */
typedef struct frame {
    display_name *name; /* NULL for the root */
    uint64_t total;     /* until the layout, its own cost alone */
    uint64_t count;     /* calls or charges; 0 where that means nothing */
    uint32_t parent;
    uint32_t depth : 24; /* 0 for the root */
    uint32_t tone : 5;
    uint32_t role : 2;
    uint32_t has_indexed_children : 1;
} frame;

/* What a frame of a differential graph costs in each log: like `total`, at first its own part. */
typedef struct frame_change {
    uint64_t before;
    uint64_t after;
} frame_change;

enum {
    FLAME_ROOT = 0 /* stands for the whole, and is not drawn */
};

typedef struct flame {
    view *view;
    mg_graph graph;
    bool is_inverted;
    frame *frames;
    frame_change *changes; /* by frame; NULL unless the graph is differential */
    uint32_t count;
    uint32_t stop;         /* where a failed run stopped, or FLAME_ROOT */
    uint32_t pruned;       /* how many frames that cost something the layout left out */
    uint32_t pruned_tones; /* a bit for the tone of each */

    size_t capacity;
    size_t change_capacity;
    /* Until the layout, these find a frame by its parent and name. */
    struct family *families; /* by frame */
    size_t family_capacity;
    uint32_t *index; /* a hash table of the frames that have many siblings */
    size_t index_size;
    size_t indexed;
} flame;

/* False if memory runs out; as any failure here, that is noted in the view. */
bool flame_init(flame *f, view *v, mg_graph graph);
bool flame_init_diff(flame *f, view *v, mg_graph graph);
void flame_free(flame *f);
/* Makes room for that many frames at once. An array that grows step by step leaves holes in memory.
 */
bool flame_reserve(flame *f, size_t count);

/* The frame of this name under `parent`, made if need be; FLAME_ROOT after a failure. */
uint32_t flame_child(flame *f, uint32_t parent, display_name *name, tone color, frame_role role);

/* A part of the whole that is too small to be seen in the widest picture. */
#define FLAME_GRAIN 20000
#define ALL_FRAMES SIZE_MAX

/* Sums the totals, drops frames that cost nothing, and puts the rest in drawing order: each before
 * its children, costliest first. Indices change. Beyond the `wanted` costliest frames, those that
 * are smaller than the grain may be pruned, which changes no total. */
bool flame_layout(flame *f, size_t wanted);

/* Turns a graph that is laid out whole upside down, and lays that out: each function or charge with
 * its own cost, above its callers. Unless `is_exact`, callers below the grain are left out. */
bool flame_invert(flame *f, bool is_exact, size_t wanted);

/* Turns the totals of a graph that is laid out whole back into each frame's own cost. */
void flame_take_own_costs(flame *f);

/* For each frame, the cost of all that lies to its left. The caller frees it; NULL on a failure. */
uint64_t *flame_starts(const flame *f);

/* What a frame's share is a share of: the whole, or in a storage graph its side of the bill. */
uint64_t flame_whole(const flame *f, uint32_t at);

/* --- The graphs of a log --- */

typedef struct graph_shape {
    mg_graph graph;
    bool by_path;
    bool invert;
    bool is_exact; /* for export: all callers when inverted, and nothing that was not charged */
    size_t wanted; /* see flame_layout */
} graph_shape;

/* The shape that the view's options ask for, with all its frames. */
graph_shape graph_shape_of(const view *v, mg_graph graph);

/* Builds and lays out a graph. Call flame_free in any case. */
bool graph_build(flame *f, view *v, graph_shape shape);

#endif
