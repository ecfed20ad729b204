/* Calls, with every check. The interpreter makes the common ones itself and comes here for the
 * rest.
 *
 * Re-entry: a module counts how often it has been entered from outside, or through a closure. While
 * a lock is held, entering a module that is already active fails; and a module that is active twice
 * cannot touch its resources. */
#include "vm/move/call_tree.h"
#include "vm/move/observe.h"
#include "vm/move/runtime.h"
#include "vm/move/shown.h"
#include "vm/move/type_checks.h"

typedef enum call_kind {
    CALL_DIRECT,
    CALL_THROUGH_CLOSURE,
} call_kind;

/* Frame 0 stands for the chain. A return goes on from the op after its caller's. */
static const mv_op CHAIN_CALL[] = {{.code = OP_CALL}, {.code = OP_ENTER}, {.code = OP_HALT}};

uint64_t mv_call_price(const mv_vm *vm, const mv_function *callee, bool is_generic) {
    const mv_prices *prices = &vm->config.prices;
    mg_opcode opcode = is_generic ? MG_OP_CALL_GENERIC : MG_OP_CALL;
    uint64_t price =
        gas_linear(prices->base[opcode], prices->rate[opcode], callee->parameters.count);
    if (!is_generic)
        return gas_linear(price, prices->call_per_local, callee->local_count);
    price = gas_linear(price, prices->call_generic_per_local, callee->local_count);
    return gas_linear(price, prices->call_generic_per_type_argument, callee->type_argument_count);
}

static void resolve(mv_vm *vm, mv_link *link) {
    const mv_function *caller = vm->frame->code->function;
    for (uint32_t i = 0; i < link->type_argument_count; i++)
        mv_check_type_size(vm, link->type_arguments[i]);
    mv_binary *binary =
        mv_binary_import(vm, caller->binary, caller->module->function_handles[link->handle].module);
    if (binary != caller->binary)
        mv_visit(vm, binary);
    uint16_t definition = caller->module->function_handles[link->handle].definition;
    mv_rejection rejection;
    if (definition == MV_NONE &&
        !mv_check_function_link(caller->module, link->handle, mv_binary_load(vm, binary),
                                &definition, &rejection))
        mv_fail_rejected(vm, &rejection);
    link->callee =
        mv_function_at(vm, binary, definition, link->type_arguments, link->type_argument_count);
    link->cost = mv_call_price(vm, link->callee, link->type_argument_count > 0);
    link->crosses = binary != caller->binary;
    link->is_free = !link->crosses || binary->is_free;
    for (mv_block *call = link->calls; call; call = call->next_call)
        call->shown.cost = call->only_step.cost = link->cost;
}

void mv_follow_link(mv_vm *vm, mv_link *link, bool charge_types) {
    uint64_t per_node = vm->config.prices.rate[MG_OP_CREATE_TY];
    for (uint32_t i = 0; charge_types && i < link->type_argument_count; i++)
        mv_charge_step(vm, MG_OP_CREATE_TY, gas_times(per_node, link->type_arguments[i]->nodes));
    if (!link->callee)
        resolve(vm, link);
    else if (!link->is_free)
        mv_visit(vm, link->callee->binary);
}

void mv_leave_module(mv_vm *vm, mv_frame *frame) {
    frame->code->function->binary->active -= frame->entered;
    vm->module_locks -= frame->locked;
    frame->entered = frame->locked = 0;
}

static const mv_code *code_for(mv_vm *vm, mv_function *callee, uint32_t operands) {
    if (!callee->code)
        callee->code = mv_translate(vm, callee, false);
    if (!(vm->stepping && vm->metered) && operands + callee->code->max_operands <= MV_MAX_OPERANDS)
        return callee->code;
    if (!callee->stepped_code)
        callee->stepped_code = mv_translate(vm, callee, true);
    return callee->stepped_code;
}

/* The chain blames the native that dispatched, if one did. */
static void blame_dispatcher(mv_failure *failure, const mv_function *dispatcher) {
    if (!dispatcher)
        return;
    failure->function = dispatcher;
    failure->offset = 0;
    failure->is_unplaced = false;
}

/* As Interpreter::set_new_call_frame: it charges for the new frame's types before it finds that
 * there is no room for it, and then blames the caller's call instruction. */
NORETURN static void overflow_call_stack(mv_vm *vm, const mv_function *dispatcher) {
    for (const mv_op *op = vm->frame->op + 1; op->code == OP_STEP && op->d; op++) {
        vm->frame->op = op;
        mv_charge_step(vm, MG_OP_CREATE_TY, op->k);
    }
    mv_leave_module(vm, vm->frame);
    vm->frame--;
    blame_dispatcher(mv_record_failure(vm, MV_FAILED, MG_STATUS_CALL_STACK_OVERFLOW), dispatcher);
    mv_rethrow(vm);
}

static inline mv_path *begin_path(mv_vm *vm, const mv_frame *caller, mv_function *callee) {
    if (!vm->observed)
        return NULL;
    mv_path *path = mv_path_to(vm, caller->path, caller->op, callee);
    path->calls++;
    if (vm->tracing)
        mv_notify_call(vm, path, caller->base + caller->op->a);
    return path;
}

/* As ReentrancyChecker::enter_function. */
NORETURN static void fail_reentry(mv_vm *vm, const mv_frame *caller, mv_function *callee,
                                  const mv_function *dispatcher) {
    const char *name = mv_function_info(vm, callee)->full_name;
    mv_failure *failure = mv_record_failure(vm, MV_FAILED, MG_STATUS_RUNTIME_DISPATCH_ERROR);
    error_fill(&failure->error, MG_ERROR_ARGUMENT, "%s re-enters its module while that is locked",
               name);
    mv_unplace_failure(vm, caller);
    blame_dispatcher(failure, dispatcher);
    mv_rethrow(vm);
}

/* `dispatcher` is the native that makes the call, or NULL. */
static const mv_op *enter(mv_vm *vm, mv_frame *caller, mv_function *callee, call_kind kind,
                          const mv_function *dispatcher) {
    mv_binary *binary = callee->binary;
    bool crosses = !caller->code || caller->code->function->binary != binary;
    bool locks = dispatcher || callee->locks_modules;
    if (crosses && binary->active && (locks || vm->module_locks))
        fail_reentry(vm, caller, callee, dispatcher);
    if (callee->has_oversized_types)
        mv_check_argument_types(vm, caller, callee);
    uint32_t operands = caller->operands + caller->op->b;
    bool overflows = caller - vm->frames > MV_MAX_CALLERS;
    const mv_code *code = code_for(vm, callee, overflows ? UINT16_MAX : operands);
    uint8_t *base = caller->base + caller->op->a;
    if ((size_t)(base - vm->stack) + code->frame_size > MV_MAX_STACK_BYTES)
        mv_refuse(vm, MG_ERROR_LIMIT, "the call stack takes more than %d MiB",
                  MV_MAX_STACK_BYTES >> 20);
    if (callee->is_watched)
        vm->watcher.entering(vm->watcher.user, callee, base);
    mv_path *path = begin_path(vm, caller, callee);
    bool enters = crosses || kind == CALL_THROUGH_CLOSURE;
    caller[1] = (mv_frame){code->ops, base, code, path, operands, enters, locks};
    vm->frame = caller + 1;
    binary->active += enters;
    vm->module_locks += locks;
    if (mv_has_call_tree(vm))
        mv_call_tree_enter(vm, callee, kind == CALL_DIRECT && caller->code);
    if (overflows)
        overflow_call_stack(vm, dispatcher);
    return code->ops;
}

static inline const mv_op *call(mv_vm *vm, mv_frame *caller, mv_function *callee, call_kind kind) {
    if (!callee->info.is_native)
        return enter(vm, caller, callee, kind, NULL);
    mv_function *target =
        mv_run_native(vm, callee, begin_path(vm, caller, callee), caller->base + caller->op->a);
    return target ? enter(vm, caller, target, CALL_DIRECT, callee) : caller->op + 1;
}

/* A closure that was read from storage pays for its modules when it is called, as in
 * ClosureLoader::load_closure. */
static void visit_stored(mv_vm *vm, mv_function *callee) {
    if (!vm->config.lazy_loading) {
        mv_visit_closure(vm, &callee->binary, 1);
        mv_visit_closure_of_types(vm, callee->type_arguments, callee->type_argument_count);
        return;
    }
    mv_visit(vm, callee->binary);
    for (uint32_t i = 0; i < callee->type_argument_count; i++) {
        bcs_reader tag = bcs_open(mv_type_tag(vm, callee->type_arguments[i]));
        mv_type_from_tag(vm, &tag, true);
    }
}

/* Merges the captured values into the arguments that end at `given_end`, last first. */
static void spread_closure(const mv_closure *closure, uint8_t *arguments,
                           const uint8_t *given_end) {
    const mv_record *parameters = &closure->function->parameters;
    const uint8_t *captured_end = closure->captured + closure->size;
    for (uint32_t i = parameters->count; i-- > 0;) {
        uint32_t size = parameters->members[i].type->size;
        const uint8_t **from = mv_is_captured(closure->mask, i) ? &captured_end : &given_end;
        *from -= size;
        memmove(mv_member_at(parameters, arguments, i), *from, size);
    }
}

static const mv_op *call_closure(mv_vm *vm, mv_frame *caller, const mv_op *op) {
    mv_closure *closure = *(mv_closure **)(caller->base + op->d);
    mv_function *callee = closure->function;
    if (closure->layouts)
        visit_stored(vm, callee);
    mv_charge_step(vm, MG_OP_CALL_CLOSURE, mv_call_price(vm, callee, false));
    spread_closure(closure, caller->base + op->a, caller->base + op->d);
    mv_free_closure(vm, closure);
    return call(vm, caller, callee, CALL_THROUGH_CLOSURE);
}

static void pay_for_call(mv_vm *vm, const mv_op *op) {
    mv_link *link = op->link;
    bool is_generic = op->code == OP_CALL_GENERIC;
    if (mv_has_call_tree(vm)) { /* `entry` stays stale, so that every call comes this way */
        if (mv_call_tree_follow(vm, link))
            mv_follow_link(vm, link, true);
    } else if (link->entry < vm->entry) {
        mv_follow_link(vm, link, vm->config.call_cache);
        link->entry = !is_generic && link->is_free ? UINT64_MAX : vm->entry;
    }
    if (is_generic)
        vm->call_keeps_memory = link->callee->retains_arguments;
    if (!op->block || vm->tracing || link->cost >= (uint64_t)vm->fuel) {
        mv_charge_step(vm, is_generic ? MG_OP_CALL_GENERIC : MG_OP_CALL, link->cost);
        return;
    }
    vm->fuel -= (int64_t)link->cost;
    if (vm->frame->path)
        vm->frame->path->counts[op->block->shown.index]++;
}

const mv_op *mv_call_slowly(mv_vm *vm, const mv_op *op) {
    if (op->code == OP_CALL_CLOSURE)
        return call_closure(vm, vm->frame, op);
    if (op->code != OP_CALL_OWN)
        pay_for_call(vm, op);
    return call(vm, vm->frame, op->link->callee, CALL_DIRECT);
}

void *mv_run(mv_vm *vm, mv_function *function, const void *arguments) {
    if (vm->running)
        mv_refuse(vm, MG_ERROR_INTERNAL, "a native cannot run Move code");
    void *results = mv_stage_memory(vm, function->results.size);
    if (function->parameters.size)
        memcpy(vm->stack, arguments, function->parameters.size);
    vm->frames[0] = (mv_frame){.op = CHAIN_CALL, .base = vm->stack};
    vm->entry++;
    if (mv_has_call_tree(vm))
        mv_call_tree_begin(vm);
    vm->running = true;
    const mv_op *first = call(vm, vm->frames, function, CALL_DIRECT);
    if (vm->frame)
        mv_interpret(vm, first);
    vm->frame = NULL;
    vm->running = false;
    return memcpy(results, vm->stack, function->results.size);
}
