/* The call tree that hooks see, and what each of its paths has been charged. */
#include "base/clock.h"
#include "vm/move/observe.h"
#include "vm/move/runtime.h"

#include <stdlib.h>

enum {
    WORD_BITS = 64,
    MAX_PLACES = MG_OFFSET_ENTRY + 1,
    MAX_LISTED_SINGLES = 4, /* a path with more gets an array of them */
    TREE_BYTES = 96 << 10,
};

static const mv_function *function_of(const mv_path *path) {
    return (const mv_function *)path->shown.function;
}

static void start_tree(mv_vm *vm) {
    mv_tree *tree = vm->tree = mv_allocated(vm, calloc(1, sizeof *tree + TREE_BYTES));
    tree->vm = vm;
    tree->born = clock_now();
    tree->generation = vm->generation;
}

void mv_clear_paths(mv_vm *vm) {
    mv_tree *tree = vm->tree;
    vm->roots = NULL;
    vm->path_count = 0;
    if (!tree)
        return;
    memset(tree->memory, 0, tree->used);
    tree->generation = vm->generation;
    tree->used = 0;
    tree->has_overflowed = false;
}

/* Cleared words, or NULL if memory runs out. */
static inline void *tree_memory(mv_vm *vm, size_t size) {
    mv_tree *tree = vm->tree;
    if (UNLIKELY(size > TREE_BYTES - tree->used)) {
        tree->has_overflowed = true;
        return arena_array(&vm->run, 1, size);
    }
    tree->used += size;
    return (uint8_t *)tree->memory + tree->used - size;
}

mg_bytes mg_tree_signature(const mg_path *path) {
    const mv_tree *tree = ((const mv_path *)path)->tree;
    return (mg_bytes){(const uint8_t *)tree, tree->has_overflowed ? 0 : sizeof *tree + tree->used};
}

static mv_path *new_path(mv_vm *vm, mv_function *callee) {
    const mv_code *code = callee->code;
    size_t counts = code ? code->block_count * sizeof(uint64_t) : 0;
    size_t children = code ? code->call_site_count * sizeof(mv_path *) : 0;
    if (vm->run.total > MV_MAX_CALL_TREE_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "the transaction's call tree takes more than %d MiB",
                  MV_MAX_CALL_TREE_BYTES >> 20);
    if (!vm->tree)
        start_tree(vm);
    mv_path *path = mv_allocated(vm, tree_memory(vm, sizeof *path + counts + children));
    path->tree = vm->tree;
    path->children = (mv_path **)((uint8_t *)path->counts + counts);
    path->shown.function = callee->info.full_name ? &callee->info : mv_function_info(vm, callee);
    return path;
}

mv_path *mv_path_to(mv_vm *vm, mv_path *parent, const mv_op *site, mv_function *callee) {
    mv_path **link = parent ? &parent->children[site->c] : &vm->roots;
    for (; *link; link = &(*link)->sibling)
        if (function_of(*link) == callee)
            return *link;
    mv_path *path = new_path(vm, callee);
    path->shown.id = vm->path_count++;
    path->shown.parent = parent ? &parent->shown : NULL;
    path->shown.call_offset = parent ? site->offset : 0;
    *link = path;
    MV_NOTIFY(vm, path, &path->shown);
    return path;
}

/* --- Tallies --- */

/* An instruction's place is its offset + 1, which puts the entry first. */
static size_t place_of(uint16_t offset) {
    return (uint16_t)(offset + 1);
}

static size_t place_count(const mv_path *path) {
    return (size_t)path->shown.function->instruction_count + 1;
}

static mg_tally empty_tally(const mv_code *code, uint16_t offset) {
    return (mg_tally){
        .offset = offset,
        .opcode = offset == MG_OFFSET_ENTRY ? MG_OP_CREATE_TY : code->opcodes[offset],
    };
}

static void add_step(mg_tally *tally, const mg_step *step, uint64_t times) {
    if (step->opcode == MG_OP_CREATE_TY) {
        tally->type_count += times;
        tally->type_cost += times * step->cost;
    } else {
        tally->count += times;
        tally->cost += times * step->cost;
    }
}

static bool index_singles(mv_vm *vm, mv_path *path) {
    path->singles = (mv_single **)tree_memory(vm, place_count(path) * sizeof(mv_single *));
    for (mv_single *single = path->last_single; path->singles && single; single = single->previous)
        path->singles[place_of(single->tally.offset)] = single;
    return path->singles != NULL;
}

/* NULL if memory runs out. */
static mv_single *single_at(mv_vm *vm, mv_path *path, uint16_t offset) {
    size_t listed = 0;
    mv_single *single = path->singles ? path->singles[place_of(offset)] : path->last_single;
    for (; single && single->tally.offset != offset; listed++)
        single = single->previous;
    if (single)
        return single;
    if ((listed == MAX_LISTED_SINGLES && !index_singles(vm, path)) ||
        !(single = tree_memory(vm, sizeof *single)))
        return NULL;
    single->tally.offset = offset;
    single->previous = path->last_single;
    if (path->singles)
        path->singles[place_of(offset)] = single;
    return path->last_single = single;
}

void mv_note_step(mv_vm *vm, mg_step step) {
    mv_path *path = vm->frame->path;
    if (!path)
        return;
    mv_single *single = single_at(vm, path, step.offset);
    if (single)
        add_step(&single->tally, &step, 1);
    else
        vm->has_lost_step = true;
    if (vm->tracing)
        MV_NOTIFY(vm, instruction, &path->shown, &step);
}

/* Adds a place to a set of them. True if it is new there. */
static bool mark(uint64_t *places, size_t place) {
    uint64_t bit = UINT64_C(1) << place % WORD_BITS;
    uint64_t before = places[place / WORD_BITS];
    places[place / WORD_BITS] = before | bit;
    return !(before & bit);
}

/* Each tally is made at its place, and then they close up: so the work follows the instructions
 * that ran, not the function's length. */
size_t mg_path_tally(const mg_path *path, mg_tally *tallies) {
    const mv_path *whole = (const mv_path *)path;
    const mv_code *code = function_of(whole)->code;
    if (!code)
        return 0;
    uint64_t charged[MAX_PLACES / WORD_BITS];
    size_t words = (place_count(whole) + WORD_BITS - 1) / WORD_BITS;
    memset(charged, 0, words * sizeof *charged);

    for (const mv_single *single = whole->last_single; single; single = single->previous) {
        uint16_t offset = single->tally.offset;
        (void)mark(charged, place_of(offset));
        tallies[place_of(offset)] = single->tally;
        tallies[place_of(offset)].opcode = empty_tally(code, offset).opcode;
    }
    for (uint32_t i = 1; i < code->block_count; i++) {
        uint64_t times = whole->counts[i];
        if (!times)
            continue;
        const mg_block *block = &code->blocks[i]->shown;
        const mg_step *end = block->steps + block->step_count;
        for (const mg_step *step = block->steps; step < end; step++) {
            size_t place = place_of(step->offset);
            if (mark(charged, place))
                tallies[place] = empty_tally(code, step->offset);
            add_step(&tallies[place], step, times);
        }
    }

    size_t used = 0;
    for (size_t word = 0; word < words; word++)
        for (uint64_t left = charged[word]; left; left &= left - 1)
            tallies[used++] = tallies[word * WORD_BITS + (size_t)__builtin_ctzll(left)];
    return used;
}

uint64_t mg_path_calls(const mg_path *path) {
    return ((const mv_path *)path)->calls;
}

uint64_t mg_path_native_cost(const mg_path *path) {
    return ((const mv_path *)path)->native_cost;
}
