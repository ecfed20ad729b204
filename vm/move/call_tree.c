#include "vm/move/call_tree.h"

typedef struct node {
    const void *key; /* a link, or an instruction that packs; for a shared cache, the function */
    struct node *children;
    struct node *next;
    struct node *shared; /* the cache that stands for this one, once it is known */
} node;

typedef struct mv_call_tree {
    node shared;
    node *followed;
    node *of_frame[MV_MAX_CALLERS + 3];
} mv_call_tree;

void mv_call_tree_begin(mv_vm *vm) {
    vm->call_tree = mv_stage_memory(vm, sizeof *vm->call_tree);
}

static node *find_child(const node *parent, const void *key) {
    node *child = parent->children;
    while (child && child->key != key)
        child = child->next;
    return child;
}

static node *add_child(mv_vm *vm, node *parent, const void *key) {
    node *child = mv_stage_memory(vm, sizeof *child);
    *child = (node){.key = key, .next = parent->children};
    parent->children = child;
    return child;
}

bool mv_call_tree_follow(mv_vm *vm, const mv_link *link) {
    mv_call_tree *tree = vm->call_tree;
    node *own = tree->of_frame[vm->frame - vm->frames];
    node *known = find_child(own, link);
    tree->followed = known ? known : add_child(vm, own, link);
    return !known;
}

void mv_call_tree_pack(mv_vm *vm, const mv_op *op) {
    node *own = vm->call_tree->of_frame[vm->frame - vm->frames];
    /* Both forms of the function's code must name the instruction alike. */
    const uint8_t *instruction = &vm->frame->code->function->code->opcodes[op->offset];
    if (find_child(own, instruction))
        return;
    add_child(vm, own, instruction);
    uint64_t per_node = vm->config.prices.rate[MG_OP_CREATE_TY];
    const mv_record *fields = op->type->variants;
    for (uint32_t i = 0; i <= fields->count; i++) {
        const mv_type *type = i < fields->count ? fields->members[i].type : op->type;
        mv_charge_step(vm, MG_OP_CREATE_TY,
                       gas_times(per_node, mv_check_type_size(vm, type)->nodes));
    }
}

void mv_call_tree_enter(mv_vm *vm, const mv_function *callee, bool is_linked) {
    mv_call_tree *tree = vm->call_tree;
    node *cache = is_linked ? tree->followed : mv_stage_memory(vm, sizeof *cache);
    if (vm->config.cache_sharing == MV_SHARE_NON_GENERIC && callee->type_argument_count == 0) {
        if (!cache->shared)
            cache->shared = find_child(&tree->shared, callee);
        if (!cache->shared)
            cache->shared = add_child(vm, &tree->shared, callee);
        cache = cache->shared;
    }
    tree->of_frame[vm->frame - vm->frames] = cache;
}
