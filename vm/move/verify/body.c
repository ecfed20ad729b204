/* Verifying a function, and a whole module: the order of the passes. */
#include "vm/move/verify/body.h"

static void list_locals(mv_body_check *f, uint16_t signature) {
    const mv_signature *types = &f->c->module->signatures[signature];
    for (size_t i = 0; i < types->count; i++, f->local_count++) {
        f->locals[f->local_count] = &types->tokens[i];
        f->local_abilities[f->local_count] =
            mv_inspect_type(f->c, &types->tokens[i], f->handle->constraints);
    }
}

static void blame(const mv_body_check *f) {
    mg_error *error = &f->c->failure->error;
    if (f->at >= f->def->instruction_count) {
        error_fill_context(error, "function %s", f->def->name);
        return;
    }
    buffer text = {0};
    mv_write_instruction(&text, f->c->module, &f->code[f->at]);
    error_fill_context(error, "function %s, instruction %zu (%.200s)", f->def->name, f->at,
                       buffer_string(&text));
    buffer_free(&text);
}

/* `is_alone` says that the module's declarations have not been checked. */
static void check_function(mv_checker *c, size_t function, bool is_alone, mv_body *body) {
    static void (*const PASSES[])(mv_body_check *) = {
        mv_check_operands, mv_check_flow,       mv_check_stack,    mv_check_typing,
        mv_check_locals,   mv_check_references, mv_check_acquires,
    };
    const mv_function_def *def = &c->module->functions[function];
    *body = (mv_body){0};
    if (def->is_native)
        return;
    const mv_token *locals[MV_MAX_LOCALS];
    mv_abilities local_abilities[MV_MAX_LOCALS];
    mv_body_check f = {
        .c = c,
        .def = def,
        .handle = &c->module->function_handles[def->handle],
        .code = mv_checker_allocated(c, mv_decode_body(c->module, function, &c->pool)),
        .heights = mv_checker_allocated(c, arena_new(&c->pool, uint16_t, def->instruction_count)),
        .steps = check_new(c, mv_step, def->instruction_count),
        .at = MV_NONE,
        .locals = locals,
        .local_abilities = local_abilities,
    };
    if (is_alone && !c->failed) {
        mv_check_uses(c, def, f.code);
        c->work = 0; /* or a function could pass with its module, and fail alone */
    }
    list_locals(&f, f.handle->parameters);
    list_locals(&f, def->locals);
    for (size_t i = 0; i < COUNT_OF(PASSES) && !c->failed; i++) {
        f.at = MV_NONE;
        PASSES[i](&f);
    }
    if (c->failed)
        blame(&f);
    else
        *body = (mv_body){f.code, f.heights, f.max_height};
}

bool mv_verify_function(const mv_module *module, size_t function, const mv_verify_config *config,
                        arena *pool, mv_body *body, mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, config, failure);
    mv_body unwanted;
    if (body) /* it borrows the caller's memory, which saves asking the system for more */
        c.pool = *pool;
    c.failed = module->is_lazy && !mv_check_code(module, function, failure);
    if (c.failed)
        error_fill_context(&failure->error, "function %s", module->functions[function].name);
    else
        check_function(&c, function, true, body ? body : &unwanted);
    if (body) {
        *pool = c.pool;
        c.pool = (arena){0};
    }
    return mv_checker_close(&c);
}

bool mv_verify_module(const mv_module *module, const mv_verify_config *config,
                      mv_rejection *failure) {
    mv_checker c = mv_checker_open(module, config, failure);
    mv_check_declarations(&c);
    mv_check_instantiation_cycles(&c);
    for (size_t i = 0; i < module->function_count && !c.failed; i++) {
        mv_body unwanted;
        arena_reset(&c.pool);
        check_function(&c, i, false, &unwanted);
    }
    return mv_checker_close(&c);
}
