/* The vector instructions. */
#include "vm/move/translate/translator.h"

/* Pops the reference to the vector, into an op on it. */
static mv_op on_vector(translator *t, mv_op op, const mv_type *element) {
    operand vector = tr_pop(t);
    op.b = vector.at;
    op.displacement = (uint32_t)vector.k;
    op.width = element->width;
    return op;
}

static uint32_t pop_and_read(translator *t) {
    operand value = tr_pop(t);
    return tr_read(t, &value);
}

static void pack(translator *t, const mv_type *element, uint64_t element_units) {
    uint32_t count = (uint32_t)t->instruction->count;
    tr_check_packed_type(t, element);
    if (count)
        tr_use(t, gas_times(element_units, count));
    tr_charge(t, count);
    const mv_type *type = tr_checked(t, mv_wrap(t->vm, MV_VECTOR, element));
    if (count == 0) /* an empty vector is a null pointer */
        return tr_produce(t, type, (mv_op){.code = OP_SET});
    tr_emit(t,
            (mv_op){.code = OP_VECTOR_PACK, .a = tr_gather(t, count), .c = count, .type = element});
    tr_push(t, type);
}

static void unpack(translator *t, const mv_type *element, uint64_t element_units) {
    uint32_t count = (uint32_t)t->instruction->count;
    tr_charge(t, count);
    tr_emit(t,
            (mv_op){.code = OP_VECTOR_UNPACK, .a = tr_gather(t, 1), .c = count, .type = element});
    tr_release(t, gas_times(element_units, count));
    for (uint32_t i = 0; i < count; i++)
        tr_push(t, element);
}

static void borrow(translator *t, const mv_type *element, mv_kind kind) {
    tr_charge(t, 0);
    mv_op op = on_vector(t, (mv_op){.code = OP_VECTOR_BORROW, .c = pop_and_read(t)}, element);
    tr_produce(t, tr_reference(t, kind, element), op);
}

/* The ops that change a vector need not spill: no operand that lies in a local can share memory
 * with a vector that is borrowed. */
void tr_vector(translator *t) {
    size_t count;
    const mv_type *element = mv_lay_out(t->vm, tr_signature(t, &count)[0]);
    uint64_t units = t->prices->packed_size[element->kind];
    if (t->function->type_argument_count)
        mv_check_type_size(t->vm, element);
    tr_charge_type(t, element);
    mv_op op = {0};
    switch (t->instruction->opcode) {
    case MG_OP_VEC_PACK:
        return pack(t, element, units);
    case MG_OP_VEC_UNPACK:
        return unpack(t, element, units);
    case MG_OP_VEC_IMM_BORROW:
        return borrow(t, element, MV_REFERENCE);
    case MG_OP_VEC_MUT_BORROW:
        return borrow(t, element, MV_MUT_REFERENCE);
    case MG_OP_VEC_LEN:
        tr_charge(t, 0);
        op = on_vector(t, (mv_op){.code = OP_VECTOR_LENGTH}, element);
        return tr_produce(t, mv_primitive(t->vm, MV_U64), op);
    case MG_OP_VEC_PUSH_BACK: /* memory is counted before gas */
        op = (mv_op){.code = OP_VECTOR_PUSH, .c = pop_and_read(t), .units = tr_net_use(t, units)};
        tr_emit(t, on_vector(t, op, element));
        return tr_charge(t, 0);
    case MG_OP_VEC_POP_BACK:
        tr_charge(t, 0);
        op = on_vector(t, (mv_op){.code = OP_VECTOR_POP, .units = mv_memory_step(units)}, element);
        return tr_produce(t, element, op);
    default: /* MG_OP_VEC_SWAP */
        tr_charge(t, 0);
        op.code = OP_VECTOR_SWAP;
        op.c = pop_and_read(t);
        op.a = pop_and_read(t);
        return tr_emit(t, on_vector(t, op, element));
    }
}
