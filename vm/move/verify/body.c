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

static void check_function(mv_checker *c, size_t function, arena *pool, mv_body *body) {
    static void (*const PASSES[])(mv_body_check *) = {
        mv_check_operands, mv_check_flow,       mv_check_stack,    mv_check_typing,
        mv_check_locals,   mv_check_references, mv_check_acquires,
    };
    const mv_function_def *def = &c->module->functions[function];
    *body = (mv_body){0};
    if (def->is_native)
        return;
    mv_body_check f = {
        .c = c,
        .def = def,
        .handle = &c->module->function_handles[def->handle],
        .code = mv_checker_allocated(c, mv_decode_body(c->module, function, pool)),
        .heights = mv_checker_allocated(c, arena_new(pool, uint16_t, def->instruction_count)),
        .steps = check_new(c, mv_step, def->instruction_count),
        .at = MV_NONE,
    };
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
    check_function(&c, function, body ? pool : &c.pool, body ? body : &unwanted);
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
        check_function(&c, i, &c.pool, &unwanted);
    }
    return mv_checker_close(&c);
}
