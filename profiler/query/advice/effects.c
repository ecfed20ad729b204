#include "profiler/query/advice/effects.h"

void effects_add_step(effects *sum, uint8_t opcode, uint64_t module) {
    switch (opcode) {
    case MG_OP_EXISTS:
    case MG_OP_EXISTS_GENERIC:
    case MG_OP_IMM_BORROW_GLOBAL:
    case MG_OP_IMM_BORROW_GLOBAL_GENERIC:
        sum->reads |= module;
        break;
    case MG_OP_MUT_BORROW_GLOBAL:
    case MG_OP_MUT_BORROW_GLOBAL_GENERIC:
    case MG_OP_MOVE_FROM:
    case MG_OP_MOVE_FROM_GENERIC:
    case MG_OP_MOVE_TO:
    case MG_OP_MOVE_TO_GENERIC:
        sum->writes |= module;
        sum->is_impure = true;
        break;
    default:
        break;
    }
}

void effects_add(effects *sum, effects more) {
    sum->reads |= more.reads;
    sum->writes |= more.writes;
    sum->is_impure |= more.is_impure;
}

/* A native that changes something through a reference is pure here: its caller's signature tells.
 */
static effects effects_of_native(const char *name) {
    static const char *const PURE[] = {"0x1::aptos_hash::",
                                       "0x1::bcs::",
                                       "0x1::cmp::",
                                       "0x1::from_bcs::",
                                       "0x1::hash::",
                                       "0x1::mem::",
                                       "0x1::object::create_user_derived_object_address_impl",
                                       "0x1::signer::",
                                       "0x1::string::",
                                       "0x1::string_utils::",
                                       "0x1::table::borrow_box",
                                       "0x1::table::contains_box",
                                       "0x1::type_info::type_",
                                       "0x1::vector::"};
    if (strcmp(name, "0x1::object::exists_at") == 0)
        return (effects){.reads = UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(PURE); i++)
        if (starts_with(name, PURE[i]))
            return (effects){0};
    return (effects){.is_impure = true};
}

effects *effects_of_paths(const mg_gaslog *log) {
    effects *all = calloc(log->path_count + 1, sizeof *all);
    for (uint32_t i = (uint32_t)log->path_count; all && i-- > 0;) {
        const mg_log_path *path = &log->paths[i];
        if (function_of(log, i)->is_native)
            effects_add(&all[i], effects_of_native(function_of(log, i)->name));
        for (size_t j = 0; j < path->instruction_count; j++)
            effects_add_step(&all[i], path->instructions[j].opcode, module_bit(log, i));
        if (path->parent != MG_NONE)
            effects_add(&all[path->parent], all[i]);
    }
    return all;
}
