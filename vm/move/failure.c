#include "vm/move/failure.h"

#include "vm/move/observe.h"
#include "vm/move/runtime.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

struct mv_guard {
    sigjmp_buf jump; /* ThreadSanitizer follows siglongjmp, but not _longjmp */
    struct mv_guard *outer;
    bool in_code; /* it was set while Move code ran, which therefore goes on */
};

bool mv_protect(mv_vm *vm, void (*body)(mv_vm *vm, void *user), void *user) {
    struct mv_guard guard;
    guard.outer = vm->guard;
    guard.in_code = vm->running;
    vm->guard = &guard;
    if (sigsetjmp(guard.jump, 0) != 0)
        return false;
    body(vm, user);
    vm->guard = guard.outer;
    return true;
}

bool mv_attempt(mv_vm *vm, void (*body)(mv_vm *vm, void *user), void *user) {
    if (mv_protect(vm, body, user))
        return true;
    if (vm->failure.kind == MV_REFUSED)
        mv_rethrow(vm);
    return false;
}

/* Whether the chain would be executing an instruction, or making the frame of a callee. It finds
 * callees, runs natives and returns outside of both. */
static bool is_inside_instruction(const mv_vm *vm) {
    const mv_frame *frame = vm->frame;
    if (!frame || vm->native_call)
        return false;
    if (vm->failure.is_unplaced)
        return frame->op->code != OP_FAIL || frame[-1].code;
    uint8_t opcode = frame->code->opcodes[frame->op->offset];
    if (opcode == MG_OP_CALL_CLOSURE)
        return frame->op->code == OP_FAIL; /* the check of the closure's type */
    return opcode != MG_OP_CALL && opcode != MG_OP_CALL_GENERIC && opcode != MG_OP_RET;
}

/* As Interpreter::attach_state_if_invariant_violation: there, any status of the verifier's kind
 * becomes VERIFICATION_ERROR. We keep the first one in the message. */
static void hide_verification_status(mv_vm *vm) {
    mv_failure *failure = &vm->failure;
    if (failure->kind != MV_FAILED ||
        mg_status_kind_of(failure->status) != MG_STATUS_KIND_VERIFICATION ||
        (failure->status == MG_STATUS_DEPENDENCY_LIMIT_REACHED &&
         !vm->config.hides_dependency_limit) ||
        !is_inside_instruction(vm))
        return;
    if (failure->error.message[0])
        error_fill_context(&failure->error, "%s", mg_status_name(failure->status));
    else
        error_fill(&failure->error, MG_ERROR_ARGUMENT, "%s", mg_status_name(failure->status));
    failure->status = MG_STATUS_VERIFICATION_ERROR;
}

void mv_rethrow(mv_vm *vm) {
    struct mv_guard *guard = vm->guard;
    vm->guard = guard->outer;
    if (vm->running && !guard->in_code) {
        hide_verification_status(vm);
        mv_unwind(vm);
    }
    siglongjmp(guard->jump, 1);
}

mv_failure *mv_record_failure(mv_vm *vm, mv_failure_kind kind, mg_status status) {
    mv_failure *failure = &vm->failure;
    failure->kind = kind;
    failure->status = status;
    failure->code = 0;
    failure->has_message = false;
    failure->is_unplaced = false;
    failure->error.code = MG_OK;
    failure->error.message[0] = '\0';
    error_fill_cause(&failure->error, MG_CAUSE_NONE);
    failure->site = mv_here(vm);
    failure->function = vm->native_call ? vm->native_call->function
                        : vm->frame     ? vm->frame->code->function
                                        : NULL;
    failure->offset = vm->frame && !vm->native_call ? vm->frame->op->offset : 0;
    return failure;
}

void mv_unplace_failure(mv_vm *vm, const mv_frame *caller) {
    vm->failure.is_unplaced = true;
    vm->failure.outer = caller->code && caller[-1].code ? caller[-1].code->function : NULL;
}

void mv_abort(mv_vm *vm, uint64_t code) {
    if (vm->native_call)
        mv_pay_owed(vm->native_call);
    mv_record_failure(vm, MV_ABORTED, MG_STATUS_ABORTED)->code = code;
    mv_rethrow(vm);
}

void mv_fail(mv_vm *vm, mg_status status) {
    mv_record_failure(vm, MV_FAILED, status);
    mv_rethrow(vm);
}

PRINTF_LIKE(5, 0)
static void record_with_text(mv_vm *vm, mv_failure_kind kind, mg_status status, mg_error_code code,
                             const char *format, va_list arguments) {
    char text[sizeof vm->failure.error.message]; /* the arguments may point into the last failure */
    vsnprintf(text, sizeof text, format, arguments);
    error_fill(&mv_record_failure(vm, kind, status)->error, code, "%s", text);
}

void mv_fail_with(mv_vm *vm, mg_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_with_text(vm, MV_FAILED, status, MG_ERROR_ARGUMENT, format, arguments);
    va_end(arguments);
    mv_rethrow(vm);
}

void mv_refuse(mv_vm *vm, mg_error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record_with_text(vm, MV_REFUSED, MG_STATUS_NONE, code, format, arguments);
    va_end(arguments);
    mv_rethrow(vm);
}

void mv_refuse_error(mv_vm *vm, const mg_error *error) {
    mg_error kept = *error; /* it may lie in the last failure */
    mv_record_failure(vm, MV_REFUSED, MG_STATUS_NONE)->error = kept;
    mv_rethrow(vm);
}

void mv_out_of_memory(mv_vm *vm) {
    mv_refuse(vm, MG_ERROR_MEMORY, "out of memory");
}

void mv_fail_rejected(mv_vm *vm, const mv_rejection *rejection) {
    if (!rejection->status)
        mv_refuse_error(vm, &rejection->error);
    mv_fail_with(vm, rejection->status, "%s", rejection->error.message);
}
