/* Each instruction on its own: whether its operand suits it, and what it pops and pushes. Also the
 * lists of acquired resources. */
#include "vm/move/verify/body.h"

/* For the opcodes whose operand does not decide it: 4 * pops + pushes. */
static unsigned fixed_effect(mg_opcode opcode) {
    mg_operand operand = mv_operand_of(opcode);
    switch (opcode) {
    case MG_OP_BRANCH:
    case MG_OP_NOP:
        return 0;
    case MG_OP_LD_TRUE:
    case MG_OP_LD_FALSE:
        return 1;
    case MG_OP_POP:
    case MG_OP_BR_TRUE:
    case MG_OP_BR_FALSE:
    case MG_OP_ABORT:
        return 4 * 1;
    case MG_OP_WRITE_REF:
    case MG_OP_MOVE_TO:
    case MG_OP_VEC_PUSH_BACK:
    case MG_OP_ABORT_MSG:
        return 4 * 2;
    case MG_OP_ADD ... MG_OP_AND:
    case MG_OP_EQ ... MG_OP_GE:
    case MG_OP_SHL:
    case MG_OP_SHR:
    case MG_OP_VEC_IMM_BORROW:
    case MG_OP_VEC_MUT_BORROW:
        return 4 * 2 + 1;
    case MG_OP_VEC_SWAP:
        return 4 * 3;
    default: /* a load, or something that turns one value into another */
        return operand >= MG_OPERAND_INT8 && operand <= MG_OPERAND_CONSTANT ? 1 : 4 * 1 + 1;
    }
}

static void check_generics(mv_body_check *f, const mv_step *step, const mv_abilities *constraints,
                           size_t count) {
    uint16_t signature = step->target.signature;
    if (check_that(f->c, (signature != MV_NONE) == (count > 0),
                   MG_STATUS_GENERIC_MEMBER_OPCODE_MISMATCH,
                   "only one of the opcode and its operand is generic") &&
        count > 0 && f->c->module->signatures[signature].parameter_bound)
        mv_inspect_arguments(f->c, signature, constraints, count, f->handle->constraints);
}

static void check_function_operand(mv_body_check *f, mv_step *step, uint64_t mask) {
    const mv_module *m = f->c->module;
    const mv_function_handle *callee = &m->function_handles[step->target.index];
    check_generics(f, step, callee->constraints, callee->type_parameter_count);
    step->pops = m->signatures[callee->parameters].count;
    step->pushes = m->signatures[callee->results].count;
    if (step->opcode == MG_OP_CALL)
        return;
    check_rule(f->c, step->pops >= 64 || mask >> step->pops == 0, MG_STATUS_INVALID_CLOSURE_MASK,
               "it captures a parameter that the function does not have");
    step->pops = (uint16_t)__builtin_popcountll(mask);
    step->pushes = 1;
}

static void check_struct_operand(mv_body_check *f, mv_step *step) {
    const mv_module *m = f->c->module;
    const mv_struct_def *def = &m->structs[step->target.index];
    const mv_struct_handle *handle = &m->struct_handles[def->handle];
    check_generics(f, step, handle->constraints, handle->type_parameter_count);
    bool packs = step->opcode == MG_OP_PACK || step->opcode == MG_OP_PACK_VARIANT;
    bool unpacks = step->opcode == MG_OP_UNPACK || step->opcode == MG_OP_UNPACK_VARIANT;
    if (packs || unpacks) {
        bool wants_enum = step->opcode >= MG_OP_PACK_VARIANT;
        check_rule(f->c, !def->is_native && def->is_enum == wants_enum,
                   MG_STATUS_PACK_TYPE_MISMATCH_ERROR, "the struct is native, or is an enum");
        *(packs ? &step->pops : &step->pushes) = def->variants[step->target.variant].field_count;
    }
    if (step->opcode >= MG_OP_EXISTS && step->opcode <= MG_OP_MOVE_TO &&
        step->target.signature != MV_NONE && !f->c->failed) {
        mv_token type = {.kind = MV_STRUCT,
                         .index = def->handle,
                         .count = handle->type_parameter_count,
                         .arguments = m->signatures[step->target.signature].tokens};
        check_rule(f->c, mv_inspect_type(f->c, &type, f->handle->constraints) & MV_KEY,
                   MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                   "with these type arguments it is not a resource");
    }
}

static void check_signature_operand(mv_body_check *f, mv_step *step, uint64_t count) {
    static const mv_abilities UNCONSTRAINED = 0;
    const mv_signature *types = &f->c->module->signatures[step->target.signature];
    if (step->opcode != MG_OP_CALL_CLOSURE) {
        mv_inspect_arguments(f->c, step->target.signature, &UNCONSTRAINED, 1,
                             f->handle->constraints);
    } else if (check_that(f->c, types->count == 1 && types->tokens->kind == MV_FUNCTION,
                          MG_STATUS_CLOSURE_CALL_REQUIRES_FUNCTION,
                          "its operand is not a function type")) {
        step->pops = types->tokens->count + 1;
        step->pushes = types->tokens->result_count;
    }
    if (step->opcode == MG_OP_VEC_PACK || step->opcode == MG_OP_VEC_UNPACK) {
        check_rule(f->c, count <= UINT16_MAX, MG_STATUS_CONSTRAINT_NOT_SATISFIED,
                   "it has too many elements");
        *(step->opcode == MG_OP_VEC_PACK ? &step->pops : &step->pushes) = (uint16_t)count;
    }
}

static void check_operand(mv_body_check *f, const mv_instruction *instruction, mv_step *step) {
    const mv_module *m = f->c->module;
    step->opcode = mv_plain_opcode(instruction->opcode);
    step->target = mv_target_of(m, instruction);
    unsigned effect = fixed_effect(step->opcode);
    step->pops = effect / 4;
    step->pushes = effect % 4;
    mg_operand operand = mv_operand_of(step->opcode);
    if (step->opcode == MG_OP_PACK_CLOSURE || step->opcode == MG_OP_CALL_CLOSURE)
        check_rule(f->c, f->c->config->function_values, MG_STATUS_FEATURE_NOT_ENABLED,
                   "this chain has no function values");
    if (step->opcode == MG_OP_RET) {
        step->pops = m->signatures[f->handle->results].count;
        step->pushes = 0;
    } else if (operand == MG_OPERAND_FUNCTION || operand == MG_OPERAND_FUNCTION_MASK) {
        check_function_operand(f, step, instruction->mask);
    } else if (operand >= MG_OPERAND_SIGNATURE) {
        check_signature_operand(f, step, instruction->count);
    } else if (operand >= MG_OPERAND_FIELD) {
        check_struct_operand(f, step);
    }
}

/* Callers take a call of an accessor for the borrow of one field, so it must be nothing else. */
static bool is_accessor(const mv_body_check *f) {
    const mv_step *steps = f->steps;
    if (f->def->instruction_count != 3 || steps[2].opcode != MG_OP_RET ||
        steps[0].opcode != MG_OP_MOVE_LOC)
        return false;
    switch (steps[1].opcode) {
    CASE_BORROW_FIELD:
        return steps[1].target.field == f->handle->attribute_operand;
    default:
        return false;
    }
}

void mv_check_operands(mv_body_check *f) {
    for (size_t at = 0, count = f->def->instruction_count; at < count; at++) {
        const mv_instruction *instruction = &f->code[at];
        mv_step *step = &f->steps[at];
        if (mv_operand_of(instruction->opcode) == MG_OPERAND_LOCAL) { /* half of all code */
            bool stores = instruction->opcode == MG_OP_ST_LOC;
            *step = (mv_step){.target = {.index = instruction->index, .signature = MV_NONE},
                              .pops = stores,
                              .pushes = !stores,
                              .opcode = instruction->opcode};
            continue;
        }
        check_operand(f, instruction, step);
        if (stops_at(f, at))
            return;
    }
    check_rule(f->c, !(f->handle->attributes & MV_BORROW_ATTRIBUTES) || is_accessor(f),
               MG_STATUS_NONE,
               "movegas does not support a field accessor that does more than borrow its field");
}

static void acquire(mv_body_check *f, uint16_t resource, bool *used) {
    size_t i = 0;
    while (i < f->def->acquire_count && f->def->acquires[i] != resource)
        i++;
    if (check_spend(f->c, i + 1) &&
        check_that(f->c, i < f->def->acquire_count, MG_STATUS_MISSING_ACQUIRES_ANNOTATION,
                   "the function does not declare that it acquires %s",
                   f->c->module->structs[resource].name))
        used[i] = true;
}

void mv_check_acquires(mv_body_check *f) {
    const mv_module *m = f->c->module;
    bool used[UINT8_MAX];
    memset(used, 0, f->def->acquire_count);
    for (const mv_step *step = f->steps, *end = step + f->def->instruction_count; step < end;
         step++) {
        bool is_global = step->opcode >= MG_OP_MUT_BORROW_GLOBAL && step->opcode <= MG_OP_MOVE_FROM;
        if (!is_global && step->opcode != MG_OP_CALL)
            continue;
        if (is_global)
            acquire(f, step->target.index, used);
        uint16_t callee = is_global ? MV_NONE : m->function_handles[step->target.index].definition;
        for (size_t i = 0; callee != MV_NONE && i < m->functions[callee].acquire_count; i++)
            acquire(f, m->functions[callee].acquires[i], used);
        if (stops_at(f, (size_t)(step - f->steps)))
            return;
    }
    for (size_t i = 0; i < f->def->acquire_count; i++) {
        const mv_struct_handle *handle = &m->struct_handles[m->structs[f->def->acquires[i]].handle];
        check_rule(f->c, used[i], MG_STATUS_EXTRANEOUS_ACQUIRES_ANNOTATION, "it never acquires %s",
                   handle->name);
        check_rule(f->c, handle->abilities & MV_KEY, MG_STATUS_INVALID_ACQUIRES_ANNOTATION,
                   "%s is not a resource", handle->name);
    }
}
