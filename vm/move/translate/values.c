/* Constants, dropping, and reading and writing through references. */
#include "vm/move/translate/translator.h"

static void push_scalar(translator *t, const mv_type *type, const void *bytes) {
    if (type->size > WORD_BYTES) {
        const void *aligned = mv_code_copy(t->vm, bytes, type->size);
        tr_produce(t, type, (mv_op){.code = OP_SET_BYTES, .c = type->size, .data = aligned});
        return;
    }
    operand *value = tr_push(t, type);
    value->is_constant = true;
    memcpy(&value->k, bytes, type->width);
}

void tr_load_integer(translator *t, mv_kind kind) {
    const mv_type *type = mv_primitive(t->vm, kind);
    uint64_t word =
        kind == MV_BOOL ? t->instruction->opcode == MG_OP_LD_TRUE : t->instruction->value;
    tr_charge(t, 0);
    push_scalar(t, type,
                type->size > WORD_BYTES ? (const void *)t->instruction->long_literal : &word);
}

void tr_load_constant(translator *t) {
    const mv_constant *constant = &t->module->constants[t->instruction->index];
    const mv_type *type = mv_instantiate(t->vm, t->function->binary, &constant->type, NULL);
    tr_charge_type(t, type);
    tr_charge(t, constant->value.size);
    if (type->kind != MV_VECTOR)
        return push_scalar(t, type, constant->value.data);
    tr_flush_releases(t);
    tr_produce(t, type, (mv_op){.code = OP_SET_VECTOR, .type = type, .constant = &constant->value});
}

void tr_pop_instruction(translator *t) {
    operand value = tr_pop(t);
    if (value.type->is_uniform)
        tr_release(t, tr_heap_size(t, value.type));
    else
        tr_emit(t, (mv_op){.code = OP_DISCARD, .b = value.at, .type = value.type});
    tr_charge(t, 0);
}

/* The op that borrowed a vector's element for this reference, if it can read or write the word
 * there instead. */
static mv_op *element_access(translator *t, const operand *reference, const mv_type *type) {
    mv_op *producer = tr_producer(t, reference);
    if (!producer || producer->code != OP_VECTOR_BORROW || type->width != WORD_BYTES)
        return NULL;
    producer->d = (uint32_t)reference->k;
    return producer;
}

void tr_load(translator *t, operand reference, const mv_type *type) {
    mv_op *access = element_access(t, &reference, type);
    if (access) {
        access->code = OP_VECTOR_GET;
        tr_push(t, type)->producer = t->op_count;
    } else if (reference.target_local != NO_LOCAL) {
        operand *value = tr_push(t, type);
        value->at = (uint32_t)reference.k;
        value->local = reference.target_local;
    } else {
        tr_produce(t, type,
                   (mv_op){.code = type->width == WORD_BYTES ? OP_LOAD_WORD : OP_LOAD,
                           .b = reference.at,
                           .displacement = (uint32_t)reference.k,
                           .width = type->width});
    }
}

void tr_read_ref(translator *t) {
    operand reference = tr_pop(t);
    const mv_type *type = reference.type->element;
    if (!type->is_uniform) {
        tr_close_block(t);
        tr_produce(t, type,
                   (mv_op){.code = OP_COPY_TARGET,
                           .b = reference.at,
                           .c = (uint32_t)reference.k,
                           .type = type});
        return;
    }
    tr_charge_copy(t, type);
    tr_load(t, reference, type);
}

static void store(translator *t, operand reference, operand value) {
    const mv_type *type = reference.type->element;
    uint32_t displacement = (uint32_t)reference.k;
    if (type->is_uniform && reference.target_local != NO_LOCAL)
        return tr_place(t, &value, displacement);
    uint32_t from = tr_read(t, &value);
    mv_op *access = type->is_uniform ? element_access(t, &reference, type) : NULL;
    if (access) {
        access->code = OP_VECTOR_PUT;
        access->a = from;
    } else if (type->is_uniform) {
        tr_emit(t, (mv_op){.code = type->width == WORD_BYTES ? OP_STORE_WORD : OP_STORE,
                           .b = reference.at,
                           .c = from,
                           .displacement = displacement,
                           .width = type->width});
    } else {
        tr_emit(
            t,
            (mv_op){
                .code = OP_REPLACE, .a = from, .b = reference.at, .c = displacement, .type = type});
    }
}

void tr_write_ref(translator *t) {
    operand reference = tr_pop(t);
    operand value = tr_pop(t);
    tr_spill_borrowed(t);
    if (value.type->is_uniform)
        tr_release(t, tr_heap_size(t, value.type));
    store(t, reference, value);
    tr_charge(t, 0);
}
