/* The differential flame graph. A frame's colour is its change; its own width is the greater of
 * its two costs, so that removed code can be seen as well as added code. */
#include "render/core/compare.h"

#include <movegas/diff.h>

static display_name *node_name(view *v, const mg_diff_node *node) {
    static const char *const NAMED_ALONE[] = {"function", "native", "intrinsic", "transaction"};
    for (size_t i = 0; i < COUNT_OF(NAMED_ALONE); i++)
        if (strcmp(node->kind, NAMED_ALONE[i]) == 0)
            return display_name_of(v, node->name, NO_LINK);
    return display_name_of(v, view_format(v, "%s<%s>", node->kind, node->name), NO_LINK);
}

/* `category` is a side of the storage bill, or MG_CATEGORY_COUNT for all gas. */
static uint64_t amount_of(const mg_cost *cost, mg_category category) {
    return category == MG_CATEGORY_COUNT ? cost->gas : cost->amount[category];
}

static void add_tree(flame *f, const mg_diff *diff, uint32_t top, mg_category category) {
    uint32_t *frames = view_new(f->view, uint32_t, diff->node_count);
    for (size_t i = 0; frames && i < diff->node_count; i++) {
        const mg_diff_node *node = &diff->nodes[i];
        uint32_t parent = node->parent == MG_NONE ? top : frames[node->parent];
        frames[i] = flame_child(f, parent, node_name(f->view, node), TONE_SAME, ROLE_CAUSE);
        frame_change *own = &f->changes[frames[i]];
        own->before += amount_of(&node->before_self, category);
        own->after += amount_of(&node->after_self, category);
        f->frames[frames[i]].total = larger(own->before, own->after);
    }
}

static void add_side(flame *f, const mg_diff *diff, const char *name, tone color,
                     mg_category side) {
    add_tree(
        f, diff,
        flame_child(f, FLAME_ROOT, display_name_of(f->view, name, NO_LINK), color, ROLE_HEADING),
        side);
}

/* A refund that grows makes things cheaper. */
static void color_by_change(flame *f) {
    bool is_refund = false;
    for (uint32_t i = 1; i < f->count; i++) {
        frame *one = &f->frames[i];
        uint64_t before = f->changes[i].before;
        is_refund = one->depth == 1 ? one->tone == TONE_REFUND : is_refund;
        int128 change = (int128)f->changes[i].after - before;
        int steps = change == 0 ? 0 : (change < 0 ? -change : change) * 10 >= before ? 2 : 1;
        one->tone = (uint8_t)(TONE_SAME + ((change > 0) != is_refund ? steps : -steps));
    }
}

static caption diff_caption(const flame *f, const mg_diff *diff) {
    view *v = f->view;
    bool is_gas = f->graph == MG_GRAPH_EXEC_IO;
    int128 before = is_gas ? diff->before.gas : storage_of(&diff->before);
    int128 after = is_gas ? diff->after.gas : storage_of(&diff->after);
    return (caption){
        .title = is_gas ? "Change in execution and IO" : "Change in storage",
        .amount = change_text(v, before, after),
        .subject = view_format(v, "from %s to %s %s", figure_count(before).text,
                               figure_count(after).text, is_gas ? "internal gas" : "octas, net"),
        .notes = {"A frame is as wide as the greater of its two costs, so removed code shows too.",
                  diff->schedules_differ
                      ? "The gas schedules differ, so not every change is the code's."
                      : "",
                  "", ""},
        .failure = "",
        .empty = f->count > 1 ? ""
                 : is_gas     ? "No gas on either side."
                              : "No storage fee on either side.",
    };
}

bool diff_graph(flame *f, caption *words, view *v, mg_graph graph, const void *source) {
    const mg_diff *diff = source;
    if (!flame_init_diff(f, v, graph))
        return false;
    if (graph == MG_GRAPH_EXEC_IO) {
        add_tree(f, diff, FLAME_ROOT, MG_CATEGORY_COUNT);
    } else {
        add_side(f, diff, "storage fee", TONE_FEE, MG_CATEGORY_STORAGE_FEE);
        add_side(f, diff, "refund", TONE_REFUND, MG_CATEGORY_STORAGE_REFUND);
    }
    if (!flame_layout(f, ALL_FRAMES) || (v->options.invert && !flame_invert(f, false, ALL_FRAMES)))
        return false;
    color_by_change(f);
    *words = diff_caption(f, diff);
    return true;
}
