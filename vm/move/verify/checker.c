#include "vm/move/verify/checker.h"

#include "base/hex.h"

#include <stdarg.h>
#include <stdio.h>

const mv_verify_config *mv_production_config(void) {
    static const mv_verify_config PRODUCTION = {
        .max_version = MV_NEWEST_VERSION,
        .max_loop_depth = 5,
        .max_type_parameters = 32,
        .max_parameters = 128,
        .max_results = 128,
        .max_basic_blocks = 1024,
        .max_stack_height = 1024,
        .max_pushes = 10000,
        .max_type_nodes = 128,
        .max_type_depth = 20,
        .enums = true,
        .function_values = true,
        .access_specifiers = true,
    };
    return &PRODUCTION;
}

mv_checker mv_checker_open(const mv_module *module, const mv_verify_config *config,
                           mv_rejection *failure) {
    return (mv_checker){
        .module = module, .config = config ? config : mv_production_config(), .failure = failure};
}

bool mv_checker_close(mv_checker *c) {
    arena_free(&c->pool);
    if (!c->failed)
        return true;
    if (c->module->is_script)
        return error_context(&c->failure->error, "script");
    char address[MG_ADDRESS_TEXT_SIZE];
    return error_context(&c->failure->error, "%s::%s",
                         mg_address_format(c->module->id.address, address), c->module->id.name);
}

void mv_checker_fail(mv_checker *c, mg_status status, const char *format, ...) {
    if (c->failed)
        return;
    c->failed = true;
    c->failure->status = status;
    c->failure->error.code = status ? MG_ERROR_FORMAT : MG_ERROR_UNSUPPORTED;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(c->failure->error.message, sizeof c->failure->error.message, format, arguments);
    va_end(arguments);
}

void mv_checker_exhausted(mv_checker *c) {
    if (!c->failed)
        (void)mv_give_up(c->failure, MG_ERROR_LIMIT,
                         "too complex to verify: past the limit of %d steps", MV_MAX_VERIFY_WORK);
    c->failed = true;
}

void *mv_checker_allocated(mv_checker *c, void *memory) {
    if (!memory && !c->failed) {
        c->failed = true;
        (void)mv_no_memory(c->failure);
    }
    return memory;
}

void *mv_checker_array(mv_checker *c, size_t count, size_t item_size) {
    if (!check_spend(c, count * item_size))
        return NULL;
    return mv_checker_allocated(c, arena_array(&c->pool, count, item_size));
}

bool mv_checker_grow(mv_checker *c, void *items, size_t count, size_t *capacity, size_t item_size) {
    void **place = items;
    void *larger = mv_checker_array(c, 2 * count + 4, item_size);
    if (!larger)
        return false;
    if (count)
        memcpy(larger, *place, count * item_size);
    *place = larger;
    *capacity = 2 * count + 4;
    return true;
}
