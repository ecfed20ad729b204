/* Writes a baseline's file. docs/baselines.md describes it. */
#include "base/file.h"
#include "base/utf8.h"
#include "profiler/compare/cost_tree.h"

#include <movegas/query.h>

#include <inttypes.h>

typedef struct sorted_node {
    const cost_node *node;
    uint32_t index;
} sorted_node;

static void write_quoted(buffer *out, const char *text) {
    buffer_text(out, " \"");
    for (mg_bytes left = text_bytes(text); left.size;) {
        uint8_t byte = left.data[0];
        size_t size = utf8_character_size(left);
        bool is_control =
            byte < ' ' || byte == 0x7F || (size == 2 && byte == 0xC2 && left.data[1] < 0xA0);
        if (byte == '"' || byte == '\\')
            buffer_byte(out, '\\');
        if (size == 0 || is_control) {
            buffer_format(out, "\\x%02x", byte);
            size = 1;
        } else {
            buffer_add(out, left.data, size);
        }
        left = (mg_bytes){left.data + size, left.size - size};
    }
    buffer_byte(out, '"');
}

static void write_amounts(buffer *out, const mg_cost *cost) {
    for (mg_category i = 0; i < MG_CATEGORY_COUNT; i++)
        if (cost->amount[i])
            buffer_format(out, " %s=%" PRIu64, mg_category_name(i), cost->amount[i]);
    buffer_byte(out, '\n');
}

/* Siblings come together, the roots first; lines are in the order of the source. */
static int compare_nodes(const void *first, const void *second) {
    const cost_node *a = ((const sorted_node *)first)->node;
    const cost_node *b = ((const sorted_node *)second)->node;
    int order = COMPARE(a->parent + 1, b->parent + 1);
    order = order ? order : COMPARE(a->kind, b->kind);
    order = order ? order : COMPARE(a->distance, b->distance);
    return order ? order : strcmp(a->name, b->name);
}

static bool write_nodes(buffer *out, const cost_tree *tree, arena *pool) {
    uint32_t count = (uint32_t)tree->nodes.keys.count;
    sorted_node *sorted = arena_new(pool, sorted_node, count);
    uint32_t *first_child = arena_new(pool, uint32_t, count); /* in `sorted`; 0 for none */
    uint32_t *stack = arena_new(pool, uint32_t, count + 1);
    if (!sorted || !first_child || !stack)
        return false;
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (sorted_node){node_at(tree, i), i};
    sort_items(sorted, count, sizeof *sorted, compare_nodes);
    for (uint32_t i = count; i-- > 0 && sorted[i].node->parent != MG_NONE;)
        first_child[sorted[i].node->parent] = i;
    for (int depth = count ? 1 : 0; depth > 0 && out->size <= BASELINE_MAX_SIZE;) {
        const sorted_node *at = &sorted[stack[depth - 1]];
        buffer_format(out, "%*s%s", depth, "", NODE_KINDS[at->node->kind]);
        write_quoted(out, at->node->name);
        if (at->node->kind == NODE_LINE)
            buffer_format(out, " at=%" PRIu32, at->node->distance);
        write_amounts(out, &at->node->cost);
        if (first_child[at->index]) {
            stack[depth++] = first_child[at->index];
            continue;
        }
        while (depth > 0 &&
               (++stack[depth - 1] == count ||
                sorted[stack[depth - 1]].node->parent != sorted[stack[depth - 1] - 1].node->parent))
            depth--;
    }
    return true;
}

static bool write_case(buffer *out, const cost_tree *tree, arena *pool) {
    /* Octas for a million internal units, on average and to the nearest. */
    mg_money price = money_share(cost_gas_worth(&tree->total), MONEY_SCALE, tree->total.gas);
    buffer_text(out, "\ncase");
    write_quoted(out, tree->name);
    buffer_format(out, " schedule=%s transactions=%" PRIu64 " price=%" PRId64, tree->schedule,
                  tree->transactions, price.octas + (price.millionths >= MONEY_SCALE / 2));
    write_amounts(out, &tree->total);
    return write_nodes(out, tree, pool);
}

bool mg_baseline_write(const mg_baseline *baseline, const char *path, mg_error *error) {
    arena pool = {0};
    buffer out = {0};
    size_t count = 0;
    const char **names = case_names(baseline, NULL, &pool, &count);
    bool ok = names != NULL;
    buffer_format(&out, BASELINE_MARK "%d\n", MG_BASELINE_VERSION);
    for (size_t i = 0; ok && i < count; i++)
        ok = write_case(&out, baseline_find(baseline, names[i]), &pool);
    buffer_text(&out, "\nend\n");
    ok = (ok || error_memory(error)) && buffer_check(&out, error) &&
         (out.size <= BASELINE_MAX_SIZE ||
          error_set(error, MG_ERROR_LIMIT, "%s: the baseline would have more than %d bytes", path,
                    BASELINE_MAX_SIZE)) &&
         file_write(path, buffer_bytes(&out), error);
    buffer_free(&out);
    arena_free(&pool);
    return ok;
}
