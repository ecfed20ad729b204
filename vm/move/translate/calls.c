/* Calls, closures and returns. A callee's frame starts at its first argument, on the caller's
 * operand stack, and it leaves its results there. */
#include "vm/move/call_tree.h"
#include "vm/move/translate/translator.h"

/* Both forms of a function share its links, as the chain's call cache would. */
static mv_link *find_link(translator *t) {
    size_t count;
    const mv_type *const *arguments = tr_signature(t, &count);
    mv_code *owner = t->stepped ? t->function->code : t->code;
    uint32_t index = t->instruction->index;
    for (mv_link *link = owner->links; link; link = link->next)
        if (link->index == index && link->type_argument_count == count)
            return link;
    mv_link *link = mv_code_memory(t->vm, 1, sizeof *link);
    *link = (mv_link){
        .next = owner->links,
        .index = index,
        .types_cost = UINT64_MAX,
        .handle = mv_target_of(t->module, t->instruction).index,
        .type_argument_count = (uint32_t)count,
        .type_arguments = mv_code_copy(t->vm, (const void *)arguments, count * sizeof(mv_type *)),
    };
    owner->links = link;
    return link;
}

static const mv_type *const *types_in(translator *t, const mv_link *link, uint16_t signature) {
    return mv_instantiate_all(t->vm, t->function->binary, &t->module->signatures[signature],
                              link->type_arguments);
}

/* Gathers the arguments, into a call op. */
static mv_op start_call(translator *t, mv_op_code code, size_t argument_count) {
    uint32_t arguments = tr_gather(t, argument_count);
    tr_spill_borrowed(t);
    return (mv_op){.code = code, .a = arguments, .b = t->height, .c = t->call_sites[t->offset]};
}

static void finish_call(translator *t, mv_op op, const mv_type *const *results, size_t count) {
    tr_emit_between_blocks(t, op);
    tr_open_block(t);
    for (size_t i = 0; i < count; i++)
        tr_push(t, results[i]);
}

/* A call's price depends on the callee's locals, which are not known until its module is read. So
 * it gets a block of its own, whose cost is filled in when the link is resolved. */
static const mv_block *block_for_call(translator *t, mv_link *link) {
    if (t->stepped)
        return NULL;
    mv_block *block = tr_add_block(t);
    block->only_step = (mg_step){(uint16_t)t->offset, t->instruction->opcode, 0};
    block->shown.steps = &block->only_step;
    block->shown.step_count = 1;
    block->next_call = link->calls;
    link->calls = block;
    return block;
}

/* The first call through a link in a run pays for its type arguments, which this block counts. */
static void add_block_for_types(translator *t, mv_link *link) {
    uint32_t count = link->type_argument_count;
    if (t->stepped || count == 0 || !t->vm->config.call_cache || mv_has_call_tree(t->vm))
        return;
    mg_block *block = &tr_add_block(t)->shown;
    mg_step *steps = mv_code_memory(t->vm, count, sizeof *steps);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t cost = gas_times(t->prices->rate[MG_OP_CREATE_TY], link->type_arguments[i]->nodes);
        steps[i] = (mg_step){(uint16_t)t->offset, MG_OP_CREATE_TY, cost};
        block->cost = gas_add(block->cost, cost);
    }
    block->steps = steps;
    block->step_count = count;
    link->types_cost = block->cost;
}

/* The callee, if all about calling it is known now. */
static mv_function *own_callee(translator *t, const mv_link *link) {
    uint16_t definition = t->module->function_handles[link->handle].definition;
    if (t->stepped || definition == MV_NONE || link->type_argument_count || mv_has_call_tree(t->vm))
        return NULL;
    mv_function *callee = mv_function_at(t->vm, t->function->binary, definition, NULL, 0);
    return callee->is_called_slowly ? NULL : callee;
}

void tr_call(translator *t) {
    mv_link *link = find_link(t);
    const mv_function_handle *handle = &t->module->function_handles[link->handle];
    for (uint32_t i = 0; !t->vm->config.call_cache && i < link->type_argument_count; i++)
        tr_charge_type(t, link->type_arguments[i]);
    mv_op op = start_call(t, link->type_argument_count ? OP_CALL_GENERIC : OP_CALL,
                          t->module->signatures[handle->parameters].count);
    op.link = link;
    mv_function *callee = own_callee(t, link);
    if (callee) {
        link->callee = callee;
        link->cost = mv_call_price(t->vm, callee, false);
        op.code = OP_CALL_OWN;
        tr_charge_step(t, MG_OP_CALL, link->cost);
    } else {
        op.block = block_for_call(t, link);
        add_block_for_types(t, link);
    }
    finish_call(t, op, types_in(t, link, handle->results),
                t->module->signatures[handle->results].count);
}

void tr_call_closure(translator *t) {
    const mv_type *type = tr_top(t)->type;
    uint32_t closure = tr_top(t)->home;
    if (t->function->type_argument_count)
        tr_checked(t, type);
    mv_op op = start_call(t, OP_CALL_CLOSURE, type->parameter_count + 1);
    op.d = closure;
    finish_call(t, op, type->arguments + type->parameter_count,
                type->argument_count - type->parameter_count);
}

/* The closure's abilities do not matter once the code is verified, so its type is given none. */
void tr_pack_closure(translator *t) {
    mv_link *link = find_link(t);
    const mv_function_handle *handle = &t->module->function_handles[link->handle];
    uint64_t mask = t->instruction->mask;
    size_t parameter_count = t->module->signatures[handle->parameters].count;
    size_t result_count = t->module->signatures[handle->results].count;
    const mv_type *const *parameters = types_in(t, link, handle->parameters);
    const mv_type **signature = tr_memory(t, parameter_count + result_count, sizeof(mv_type *));
    size_t open = 0; /* parameters that are not captured */
    uint64_t units = 0;
    for (size_t i = 0; i < parameter_count; i++) {
        if (mv_is_captured(mask, i))
            units = gas_add(units, t->prices->size[parameters[i]->kind]);
        else
            signature[open++] = parameters[i];
    }
    memcpy((void *)(signature + open), (const void *)types_in(t, link, handle->results),
           result_count * sizeof(mv_type *));
    tr_use(t, units);
    tr_charge(t, parameter_count - open);
    uint32_t captured = tr_gather(t, parameter_count - open);
    tr_emit_between_blocks(
        t, (mv_op){.code = OP_PACK_CLOSURE, .a = captured, .link = link, .mask = mask});
    tr_push(t, mv_function_type(t->vm, signature, open, open + result_count, 0));
}

void tr_return(translator *t) {
    const mv_record *results = &t->function->results;
    tr_charge(t, 0);
    tr_discard_locals(t);
    if (t->function->has_oversized_types)
        tr_emit(t, (mv_op){.code = OP_CHECK_RESULTS});
    uint32_t from = results->count == 1 ? tr_read(t, tr_top(t)) : tr_gather(t, results->count);
    tr_emit_between_blocks(t,
                           (mv_op){.code = results->size == WORD_BYTES ? OP_RETURN_WORD : OP_RETURN,
                                   .b = from,
                                   .c = results->size});
}
