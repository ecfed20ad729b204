/* Every instruction gets operands of the types and abilities that it needs. The stack is empty
 * between blocks, so one pass in order is enough. */
#include "vm/move/verify/body.h"

typedef struct typing {
    mv_body_check *f;
    mv_checker *c;
    const mv_step *step;
    const mv_token *in;             /* the values that it pops, deepest first */
    mv_token *out;                  /* those that it pushes */
    const mv_token *type_arguments; /* or the operand of a vector instruction */
} typing;

static mv_token primitive(mv_kind kind) {
    return (mv_token){.kind = kind};
}

static mv_token wrap(mv_kind kind, const mv_token *inner) {
    return (mv_token){.kind = kind, .count = 1, .arguments = inner};
}

static mv_token borrowed(typing *t, mv_token type) {
    mv_token *kept = check_new(t->c, mv_token, 1);
    if (kept)
        *kept = type;
    return wrap(is_mutable_borrow(t->step->opcode) ? MV_MUT_REFERENCE : MV_REFERENCE, kept);
}

static void want(typing *t, bool condition, mg_status status) {
    check_rule(t->c, condition, status, "an operand is of the wrong type");
}

static mv_abilities abilities_of(typing *t, const mv_token *type) {
    return mv_inspect_type(t->c, type, t->f->handle->constraints);
}

static void want_ability(typing *t, mv_abilities abilities, mv_abilities wanted, mg_status status) {
    check_rule(t->c, abilities & wanted, status, "the type lacks the ability %s",
               wanted == MV_COPY   ? "copy"
               : wanted == MV_DROP ? "drop"
                                   : "key");
}

static bool same(typing *t, const mv_token *a, const mv_token *b) {
    if (a->kind <= MV_SIGNER)
        return a->kind == b->kind;
    return mv_same_types((mv_comparison){.checker = t->c, .by_index = true}, a, b, 1);
}

/* As `same`, but a function value may have more abilities than its place asks for. */
static bool fits(typing *t, const mv_token *place, const mv_token *value) {
    if (place->kind <= MV_SIGNER)
        return place->kind == value->kind;
    if (place->kind == MV_REFERENCE && value->kind == MV_REFERENCE)
        return fits(t, place->arguments, value->arguments);
    mv_token weakened = *value;
    weakened.abilities &= place->abilities;
    return same(t, place, &weakened);
}

static bool refers_to(typing *t, const mv_token *reference, const mv_token *type, bool mutably) {
    return (mutably ? reference->kind == MV_MUT_REFERENCE : mv_is_reference(reference->kind)) &&
           same(t, reference->arguments, type);
}

/* A declared type with the instruction's type arguments put in; rubbish after a fault. */
static mv_token instantiate(typing *t, const mv_token *declared) {
    if (!declared->parameter_bound || !t->type_arguments)
        return *declared;
    if (declared->kind == MV_PARAMETER)
        return t->type_arguments[declared->index];
    mv_token type = *declared;
    mv_token *children = check_new(t->c, mv_token, mv_child_count(declared));
    if (!children)
        return primitive(MV_BOOL);
    for (size_t i = 0; i < mv_child_count(declared); i++)
        children[i] = instantiate(t, &declared->arguments[i]);
    type.arguments = children;
    return type;
}

static bool fits_declared(typing *t, const mv_token *declared, const mv_token *value) {
    mv_token place = instantiate(t, declared);
    return fits(t, &place, value);
}

static void type_call(typing *t) {
    const mv_module *m = t->c->module;
    const mv_function_handle *callee = &m->function_handles[t->step->target.index];
    for (size_t i = 0; i < t->step->pops; i++)
        want(t, fits_declared(t, &m->signatures[callee->parameters].tokens[i], &t->in[i]),
             MG_STATUS_CALL_TYPE_MISMATCH_ERROR);
    for (size_t i = 0; i < t->step->pushes; i++)
        t->out[i] = instantiate(t, &m->signatures[callee->results].tokens[i]);
}

static void type_pack_closure(typing *t, uint64_t mask) {
    const mv_module *m = t->c->module;
    const mv_function_handle *callee = &m->function_handles[t->step->target.index];
    const mv_signature *parameters = &m->signatures[callee->parameters];
    const mv_signature *results = &m->signatures[callee->results];
    mv_token *children = check_new(t->c, mv_token, (size_t)parameters->count + results->count);
    if (!children)
        return;
    mv_token type = {
        .kind = MV_FUNCTION, .result_count = (uint8_t)results->count, .arguments = children};
    type.abilities =
        MV_COPY | MV_DROP | (callee->attributes & MV_ATTRIBUTE_PERSISTENT ? MV_STORE : 0);
    const mv_token *captured = t->in;
    for (size_t i = 0; i < parameters->count; i++, mask >>= 1) {
        mv_token parameter = instantiate(t, &parameters->tokens[i]);
        if (mask & 1) {
            want(t, !mv_is_reference(parameter.kind) && fits(t, &parameter, captured),
                 MG_STATUS_PACK_TYPE_MISMATCH_ERROR);
            type.abilities &= abilities_of(t, captured++);
        } else {
            children[type.count++] = parameter;
        }
    }
    for (size_t i = 0; i < results->count; i++)
        children[type.count + i] = instantiate(t, &results->tokens[i]);
    *t->out = type;
}

static void type_call_closure(typing *t) {
    const mv_token *type = t->c->module->signatures[t->step->target.signature].tokens;
    for (size_t i = 0; i <= type->count; i++)
        want(t, fits(t, i < type->count ? &type->arguments[i] : type, &t->in[i]),
             MG_STATUS_CALL_TYPE_MISMATCH_ERROR);
    for (size_t i = 0; i < type->result_count; i++)
        t->out[i] = type->arguments[type->count + i];
}

static void type_borrow_field(typing *t, const mv_struct_def *def, const mv_token *owner) {
    const mv_target *target = &t->step->target;
    mv_token field = instantiate(t, &def->variants[target->variant].fields[target->field].type);
    bool ok = refers_to(t, t->in, owner, is_mutable_borrow(t->step->opcode));
    for (size_t i = 1; ok && i < target->variant_count; i++) {
        mv_token other =
            instantiate(t, &def->variants[target->variants[i]].fields[target->field].type);
        ok = same(t, &field, &other);
    }
    want(t, ok, MG_STATUS_BORROWFIELD_TYPE_MISMATCH_ERROR);
    *t->out = borrowed(t, field);
}

static void type_global(typing *t, const mv_token *type) {
    mv_abilities abilities = abilities_of(t, type);
    bool at_address = t->in->kind == MV_ADDRESS;
    if (t->step->opcode == MG_OP_EXISTS) {
        want(t, abilities & MV_KEY && at_address,
             MG_STATUS_EXISTS_WITHOUT_KEY_ABILITY_OR_BAD_ARGUMENT);
        *t->out = primitive(MV_BOOL);
    } else if (t->step->opcode == MG_OP_MOVE_FROM) {
        want_ability(t, abilities, MV_KEY, MG_STATUS_MOVEFROM_WITHOUT_KEY_ABILITY);
        want(t, at_address, MG_STATUS_MOVEFROM_TYPE_MISMATCH_ERROR);
        *t->out = *type;
    } else if (t->step->opcode == MG_OP_MOVE_TO) {
        want_ability(t, abilities, MV_KEY, MG_STATUS_MOVETO_WITHOUT_KEY_ABILITY);
        want(t,
             t->in->kind == MV_REFERENCE && t->in->arguments->kind == MV_SIGNER &&
                 same(t, &t->in[1], type),
             MG_STATUS_MOVETO_TYPE_MISMATCH_ERROR);
    } else {
        want(t, at_address, MG_STATUS_BORROWGLOBAL_TYPE_MISMATCH_ERROR);
        want_ability(t, abilities, MV_KEY, MG_STATUS_BORROWGLOBAL_WITHOUT_KEY_ABILITY);
        *t->out = borrowed(t, *type);
    }
}

static void type_struct_step(typing *t) {
    const mv_module *m = t->c->module;
    const mv_struct_def *def = &m->structs[t->step->target.index];
    const mv_field *fields = def->variants[t->step->target.variant].fields;
    mv_token type = {.kind = MV_STRUCT,
                     .index = def->handle,
                     .arguments = t->type_arguments,
                     .count = m->struct_handles[def->handle].type_parameter_count};
    switch (t->step->opcode) {
    case MG_OP_PACK:
    case MG_OP_PACK_VARIANT:
        for (size_t i = 0; i < t->step->pops; i++)
            want(t, fits_declared(t, &fields[i].type, &t->in[i]),
                 MG_STATUS_PACK_TYPE_MISMATCH_ERROR);
        *t->out = type;
        break;
    case MG_OP_UNPACK:
    case MG_OP_UNPACK_VARIANT:
        want(t, same(t, t->in, &type), MG_STATUS_UNPACK_TYPE_MISMATCH_ERROR);
        for (size_t i = 0; i < t->step->pushes; i++)
            t->out[i] = instantiate(t, &fields[i].type);
        break;
    case MG_OP_TEST_VARIANT:
        want(t, refers_to(t, t->in, &type, false), MG_STATUS_TEST_VARIANT_TYPE_MISMATCH_ERROR);
        *t->out = primitive(MV_BOOL);
        break;
    CASE_BORROW_FIELD:
        type_borrow_field(t, def, &type);
        break;
    default:
        type_global(t, &type);
    }
}

static void type_vector_step(typing *t) {
    unsigned opcode = t->step->opcode;
    const mv_token *element = t->c->module->signatures[t->step->target.signature].tokens;
    mv_token vector = wrap(MV_VECTOR, element);
    bool ok = true;
    if (opcode == MG_OP_VEC_UNPACK)
        ok = same(t, t->in, &vector);
    else if (opcode != MG_OP_VEC_PACK)
        ok =
            refers_to(t, t->in, &vector, opcode != MG_OP_VEC_LEN && opcode != MG_OP_VEC_IMM_BORROW);
    bool takes_elements = opcode == MG_OP_VEC_PACK || opcode == MG_OP_VEC_PUSH_BACK;
    for (size_t i = opcode != MG_OP_VEC_PACK; ok && i < t->step->pops; i++)
        ok = takes_elements ? fits(t, element, &t->in[i]) : t->in[i].kind == MV_U64;
    want(t, ok, MG_STATUS_TYPE_MISMATCH);

    if (opcode == MG_OP_VEC_PACK)
        *t->out = vector;
    else if (opcode == MG_OP_VEC_LEN)
        *t->out = primitive(MV_U64);
    else if (opcode == MG_OP_VEC_IMM_BORROW || opcode == MG_OP_VEC_MUT_BORROW)
        *t->out = borrowed(t, *element);
    else
        for (size_t i = 0; i < t->step->pushes; i++)
            t->out[i] = *element;
}

static void type_local_step(typing *t) {
    const mv_token *local = t->f->locals[t->step->target.index];
    unsigned opcode = t->step->opcode;
    if (opcode == MG_OP_COPY_LOC)
        want_ability(t, t->f->local_abilities[t->step->target.index], MV_COPY,
                     MG_STATUS_COPYLOC_WITHOUT_COPY_ABILITY);
    if (opcode == MG_OP_ST_LOC) {
        want(t, fits(t, local, t->in), MG_STATUS_STLOC_TYPE_MISMATCH_ERROR);
    } else if (opcode == MG_OP_COPY_LOC || opcode == MG_OP_MOVE_LOC) {
        *t->out = *local;
    } else {
        want(t, !mv_is_reference(local->kind), MG_STATUS_BORROWLOC_REFERENCE_ERROR);
        *t->out = wrap(is_mutable_borrow(opcode) ? MV_MUT_REFERENCE : MV_REFERENCE, local);
    }
}

static void type_reference_step(typing *t) {
    const mv_token *reference = &t->in[t->step->pops - 1];
    const mv_token *inner = reference->arguments;
    bool is_mutable = reference->kind == MV_MUT_REFERENCE;
    if (t->step->opcode == MG_OP_FREEZE_REF) {
        want(t, is_mutable, MG_STATUS_FREEZEREF_TYPE_MISMATCH_ERROR);
        *t->out = wrap(MV_REFERENCE, inner);
    } else if (t->step->opcode == MG_OP_READ_REF && mv_is_reference(reference->kind)) {
        want_ability(t, abilities_of(t, inner), MV_COPY, MG_STATUS_READREF_WITHOUT_COPY_ABILITY);
        *t->out = *inner;
    } else if (t->step->opcode == MG_OP_READ_REF) {
        want(t, false, MG_STATUS_READREF_TYPE_MISMATCH_ERROR);
    } else if (is_mutable) {
        want_ability(t, abilities_of(t, inner), MV_DROP, MG_STATUS_WRITEREF_WITHOUT_DROP_ABILITY);
        want(t, fits(t, inner, t->in), MG_STATUS_WRITEREF_TYPE_MISMATCH_ERROR);
    } else {
        want(t, false, MG_STATUS_WRITEREF_NO_MUTABLE_REFERENCE_ERROR);
    }
}

static void type_operator(typing *t) {
    mg_status status = MG_STATUS_INTEGER_OP_TYPE_MISMATCH_ERROR;
    mv_kind left = t->in[0].kind;
    mv_kind right = t->in[t->step->pops - 1].kind;
    bool is_unsigned = mv_is_integer(left) && !mv_is_signed(left);
    *t->out = primitive(left);
    switch (t->step->opcode) {
    case MG_OP_ADD ... MG_OP_DIV:
        want(t, mv_is_integer(left) && left == right, status);
        break;
    case MG_OP_BIT_OR ... MG_OP_XOR:
        want(t, is_unsigned && left == right, status);
        break;
    case MG_OP_SHL:
    case MG_OP_SHR:
        want(t, is_unsigned && right == MV_U8, status);
        break;
    case MG_OP_NEGATE:
        want(t, mv_is_signed(left), status);
        break;
    case MG_OP_OR ... MG_OP_NOT:
        want(t, left == MV_BOOL && right == MV_BOOL, MG_STATUS_BOOLEAN_OP_TYPE_MISMATCH_ERROR);
        break;
    case MG_OP_EQ:
    case MG_OP_NEQ:
        want(t, abilities_of(t, t->in) & MV_DROP && same(t, t->in, &t->in[1]),
             MG_STATUS_EQUALITY_OP_TYPE_MISMATCH_ERROR);
        *t->out = primitive(MV_BOOL);
        break;
    default:
        want(t, mv_is_integer(left) && left == right, status);
        *t->out = primitive(MV_BOOL);
    }
}

/* What a load of an integer, or a cast, gives; MV_BOOL for any other opcode. */
static mv_kind integer_result(unsigned opcode) {
#define BOTH(KIND) [MG_OP_LD_##KIND] = MV_##KIND, [MG_OP_CAST_##KIND] = MV_##KIND
    static const uint8_t KINDS[MG_OPCODE_LIMIT] = {
        BOTH(U8), BOTH(U16), BOTH(U32), BOTH(U64), BOTH(U128), BOTH(U256),
        BOTH(I8), BOTH(I16), BOTH(I32), BOTH(I64), BOTH(I128), BOTH(I256),
    };
#undef BOTH
    return KINDS[opcode];
}

static void type_plain_step(typing *t) {
    const mv_token *in = t->in;
    switch (t->step->opcode) {
    case MG_OP_BRANCH:
    case MG_OP_NOP:
        break;
    case MG_OP_POP:
        want_ability(t, abilities_of(t, in), MV_DROP, MG_STATUS_POP_WITHOUT_DROP_ABILITY);
        break;
    case MG_OP_BR_TRUE:
    case MG_OP_BR_FALSE:
        want(t, in->kind == MV_BOOL, MG_STATUS_BR_TYPE_MISMATCH_ERROR);
        break;
    case MG_OP_ABORT:
    case MG_OP_ABORT_MSG:
        want(t,
             in->kind == MV_U64 && (t->step->pops == 1 ||
                                    (in[1].kind == MV_VECTOR && in[1].arguments->kind == MV_U8)),
             MG_STATUS_ABORT_TYPE_MISMATCH_ERROR);
        break;
    case MG_OP_RET:
        for (size_t i = 0; i < t->step->pops; i++)
            want(t, fits(t, &t->c->module->signatures[t->f->handle->results].tokens[i], &in[i]),
                 MG_STATUS_RET_TYPE_MISMATCH_ERROR);
        break;
    case MG_OP_LD_TRUE:
    case MG_OP_LD_FALSE:
        *t->out = primitive(MV_BOOL);
        break;
    case MG_OP_LD_CONST:
        *t->out = t->c->module->constants[t->step->target.index].type;
        break;
    case MG_OP_READ_REF:
    case MG_OP_WRITE_REF:
    case MG_OP_FREEZE_REF:
        type_reference_step(t);
        break;
    default:
        type_operator(t);
    }
}

static void type_step(typing *t) {
    unsigned opcode = t->step->opcode;
    mg_operand operand = mv_operand_of(opcode);
    if (operand == MG_OPERAND_LOCAL) {
        type_local_step(t);
    } else if (integer_result(opcode) != MV_BOOL) {
        want(t, t->step->pops == 0 || mv_is_integer(t->in->kind),
             MG_STATUS_INTEGER_OP_TYPE_MISMATCH_ERROR);
        *t->out = primitive(integer_result(opcode));
    } else if (opcode == MG_OP_CALL) {
        type_call(t);
    } else if (opcode == MG_OP_PACK_CLOSURE) {
        type_pack_closure(t, t->f->code[t->step - t->f->steps].mask);
    } else if (opcode == MG_OP_CALL_CLOSURE) {
        type_call_closure(t);
    } else if (operand >= MG_OPERAND_SIGNATURE) {
        type_vector_step(t);
    } else if (operand >= MG_OPERAND_FIELD) {
        type_struct_step(t);
    } else {
        type_plain_step(t);
    }
}

void mv_check_typing(mv_body_check *f) {
    mv_token *stack = check_new(f->c, mv_token, f->max_height);
    typing t = {.f = f, .c = f->c, .out = check_new(f->c, mv_token, f->max_height)};
    if (!stack || !t.out)
        return;
    for (size_t at = 0, count = f->def->instruction_count; at < count; at++) {
        t.step = &f->steps[at];
        uint16_t signature = t.step->target.signature;
        t.type_arguments = signature == MV_NONE ? NULL : f->c->module->signatures[signature].tokens;
        t.in = stack -= t.step->pops;
        type_step(&t);
        if (stops_at(f, at))
            return;
        for (size_t i = 0; i < t.step->pushes; i++)
            *stack++ = t.out[i];
    }
}
