/* The stack of descriptions, and the types of what goes on it. */
#include "vm/move/translate/translator.h"

static uint32_t stack_end(translator *t) {
    return t->height ? tr_top(t)->home + tr_top(t)->type->size : t->stack_start;
}

operand *tr_push(translator *t, const mv_type *type) {
    uint32_t home = stack_end(t);
    if (!type->laid_out || type->size > MV_MAX_VALUE_BYTES)
        mv_check_value_size(t->vm, mv_lay_out(t->vm, type));
    uint32_t end = home + type->size;
    if (end > MV_MAX_FRAME_BYTES)
        mv_refuse(t->vm, MG_ERROR_LIMIT, "the values of %s take more than %d bytes",
                  t->function->info.name, MV_MAX_FRAME_BYTES);
    if (t->code->frame_size < end)
        t->code->frame_size = end;
    t->stack[t->height++] = (operand){
        .type = type, .home = home, .at = home, .local = NO_LOCAL, .target_local = NO_LOCAL};
    return tr_top(t);
}

void tr_produce(translator *t, const mv_type *type, mv_op op) {
    operand *result = tr_push(t, type);
    op.a = result->home;
    tr_emit(t, op);
    result->producer = t->op_count;
}

mv_op *tr_producer(translator *t, const operand *value) {
    return value->producer == t->op_count ? &t->ops[t->op_count - 1] : NULL;
}

void tr_place(translator *t, const operand *value, uint32_t to) {
    uint32_t size = value->type->size;
    if (value->is_constant) {
        tr_emit(t, (mv_op){.code = OP_SET, .a = to, .k = value->k});
    } else if (value->k) {
        tr_emit(
            t, (mv_op){
                   .code = OP_BORROW, .a = to, .b = value->at, .displacement = (uint32_t)value->k});
    } else if (value->at != to) {
        mv_op_code code = size == WORD_BYTES       ? OP_MOVE_WORD
                          : size == 2 * WORD_BYTES ? OP_MOVE_PAIR
                                                   : OP_MOVE;
        tr_emit(t, (mv_op){.code = code, .a = to, .b = value->at, .c = size});
    }
}

/* Puts the value in its place on the stack. */
static void settle(translator *t, operand *value) {
    tr_place(t, value, value->home);
    value->at = value->home;
    value->is_constant = false;
    value->k = 0;
    value->local = value->target_local = NO_LOCAL;
}

uint32_t tr_read(translator *t, operand *value) {
    if (value->is_constant || value->k)
        settle(t, value);
    return value->at;
}

uint32_t tr_gather(translator *t, size_t count) {
    t->height -= (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        settle(t, &t->stack[t->height + i]);
    return stack_end(t);
}

void tr_spill_local(translator *t, int local) {
    for (uint32_t i = 0; i < t->height; i++)
        if (t->stack[i].local == local)
            settle(t, &t->stack[i]);
}

void tr_spill_all(translator *t) {
    for (uint32_t i = 0; i < t->height; i++) {
        settle(t, &t->stack[i]);
        t->stack[i].producer = 0;
    }
}

void tr_spill_borrowed(translator *t) {
    for (uint32_t i = 0; i < t->height; i++)
        if (t->stack[i].local != NO_LOCAL && t->local_infos[t->stack[i].local].mutably_borrowed)
            settle(t, &t->stack[i]);
}

const mv_type *const *tr_signature(translator *t, size_t *count) {
    uint16_t index = mv_target_of(t->module, t->instruction).signature;
    *count = index == MV_NONE ? 0 : t->module->signatures[index].count;
    if (*count == 0)
        return NULL;
    return mv_instantiate_all(t->vm, t->function->binary, &t->module->signatures[index],
                              t->function->type_arguments);
}

const mv_type *tr_reference(translator *t, mv_kind kind, const mv_type *target) {
    return mv_lay_out(t->vm, mv_wrap(t->vm, kind, target));
}

const mv_type *tr_checked(translator *t, const mv_type *type) {
    return mv_is_type_checked(t->vm, t->function) ? mv_check_type_size(t->vm, type) : type;
}
