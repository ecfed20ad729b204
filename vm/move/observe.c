/* The call tree and its tallies, and telling hooks of steps. */
#include "vm/move/observe.h"

#include "vm/move/runtime.h"

static const mv_function *function_of(const mv_path *path) {
    return (const mv_function *)path->shown.function;
}

bool mv_check_hooks(const mg_hooks *hooks, mg_error *error) {
    return !hooks->block || hooks->instruction ||
           error_set(error, MG_ERROR_ARGUMENT, "a `block` hook needs an `instruction` hook");
}

mg_site mv_here(const mv_vm *vm) {
    if (vm->native_path)
        return (mg_site){&vm->native_path->shown, 0};
    if (!vm->frame || !vm->frame->path)
        return (mg_site){0};
    return (mg_site){&vm->frame->path->shown, vm->frame->op->offset};
}

void mv_report_open_block(mv_vm *vm) {
    const mv_block *block = vm->open_block;
    if (!block)
        return;
    vm->open_block = NULL;
    for (const mg_hooks *hook = vm->hooks; hook < vm->hooks + vm->hook_count; hook++)
        if (hook->block)
            hook->block(hook->user, &vm->open_path->shown, &block->shown);
}

/* A path's parts lie in one piece: counts, children, then singles. */
static mv_path *new_path(mv_vm *vm, mv_function *callee) {
    const mv_code *code = callee->code;
    size_t counts = code ? code->block_count * sizeof(uint64_t) : 0;
    size_t children = code ? code->call_site_count * sizeof(mv_path *) : 0;
    size_t singles = code ? code->single_count * sizeof(mv_single) : 0;
    size_t size = sizeof(mv_path) + counts + children + singles;
    if (vm->run.total > MV_MAX_CALL_TREE_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "the transaction's call tree takes more than %d MiB",
                  MV_MAX_CALL_TREE_BYTES >> 20);
    mv_path *path = mv_allocated(vm, arena_array(&vm->run, size, 1));
    path->children = (mv_path **)((uint8_t *)path->counts + counts);
    path->singles = (mv_single *)((uint8_t *)path->children + children);
    path->shown.function = mv_function_info(vm, callee);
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

/* Tallies are indexed by offset + 1, which puts the entry first. */
static size_t place_of(uint16_t offset) {
    return (uint16_t)(offset + 1);
}

void mv_note_step(mv_vm *vm, mg_step step) {
    mv_path *path = vm->frame->path;
    if (!path)
        return;
    mv_single *single = &path->singles[place_of(step.offset)];
    if (step.opcode == MG_OP_CREATE_TY) {
        single->type_count++;
        single->type_cost += step.cost;
    } else {
        single->count++;
        single->cost += step.cost;
    }
    if (vm->tracing)
        MV_NOTIFY(vm, instruction, &path->shown, &step);
}

static void tally_block(mg_tally *tallies, const mg_block *block, uint64_t times) {
    for (const mg_step *step = block->steps; step < block->steps + block->step_count; step++) {
        mg_tally *tally = &tallies[place_of(step->offset)];
        if (step->opcode == MG_OP_CREATE_TY) {
            tally->type_count += times;
            tally->type_cost += times * step->cost;
        } else {
            tally->count += times;
            tally->cost += times * step->cost;
        }
    }
}

size_t mg_path_tally(const mg_path *path, mg_tally *tallies) {
    const mv_path *whole = (const mv_path *)path;
    const mv_code *code = function_of(whole)->code;
    if (!code)
        return 0;
    for (uint32_t i = 0; i < code->single_count; i++) {
        const mv_single *single = &whole->singles[i];
        tallies[i] = (mg_tally){
            .offset = (uint16_t)(i - 1),
            .opcode = i ? code->opcodes[i - 1] : MG_OP_CREATE_TY,
            .count = single->count,
            .cost = single->cost,
            .type_count = single->type_count,
            .type_cost = single->type_cost,
        };
    }
    for (uint32_t i = 1; i < code->block_count; i++)
        if (whole->counts[i])
            tally_block(tallies, &code->blocks[i]->shown, whole->counts[i]);
    size_t used = 0;
    for (uint32_t i = 0; i < code->single_count; i++)
        if (tallies[i].count || tallies[i].type_count)
            tallies[used++] = tallies[i];
    return used;
}

uint64_t mg_path_calls(const mg_path *path) {
    return ((const mv_path *)path)->calls;
}

uint64_t mg_path_native_cost(const mg_path *path) {
    return ((const mv_path *)path)->native_cost;
}
