/* Charges steps one at a time. When a block that was paid for at once stops midway, this refunds
 * the steps that did not run, and reports the others singly. */
#include "vm/move/cancel.h"
#include "vm/move/observe.h"
#include "vm/move/runtime.h"
#include "vm/move/shown.h"

static inline void charge(mv_vm *vm, mg_step step) {
    mv_receipt receipt = mv_take_execution(vm, step.cost);
    step.cost = receipt.taken;
    mv_note_step(vm, step);
    if (vm->has_lost_step)
        mv_out_of_memory(vm);
    mv_settle(vm, receipt);
}

void mv_charge_step(mv_vm *vm, unsigned opcode, uint64_t cost) {
    if (!vm->observed && cost < (uint64_t)vm->fuel) {
        vm->fuel -= (int64_t)cost;
        return;
    }
    const mv_op *op = vm->frame->op;
    bool at_entry = op->code == OP_STEP && op->d;
    charge(vm, (mg_step){at_entry ? MG_OFFSET_ENTRY : op->offset, (uint8_t)opcode, cost});
}

static const mv_origin *origin_of(const mv_frame *frame, const mv_op *op) {
    return &frame->code->origins[op - frame->code->ops];
}

/* The block was paid for and counted whole, but only its first steps took place. */
static void cut_block(mv_vm *vm, const mv_block *block, uint32_t steps_taken) {
    const mg_block *whole = &block->shown;
    if (vm->frame->path)
        vm->frame->path->counts[whole->index]--;
    vm->open_block = NULL;
    for (uint32_t i = 0; i < steps_taken; i++)
        mv_note_step(vm, whole->steps[i]);
    for (uint32_t i = steps_taken; i < whole->step_count; i++)
        vm->fuel += (int64_t)whole->steps[i].cost;
}

/* The run ends in this block, but an earlier instruction may still fail first. So the block runs
 * as usual, up to the first op that comes after the step which the fuel does not cover. */
static void set_trap(mv_vm *vm, const mv_op *enter) {
    const mv_block *block = enter->block;
    uint32_t step = 0;
    for (uint64_t left = (uint64_t)vm->fuel; block->shown.steps[step].cost <= left; step++)
        left -= block->shown.steps[step].cost;
    const mv_frame *frame = vm->frame;
    mv_op *op = &frame->code->ops[enter - frame->code->ops + 1];
    while (origin_of(frame, op)->block == block && origin_of(frame, op)->step <= step)
        op++;
    vm->trap = op;
    vm->trapped_code = op->code;
    vm->trap_block = block;
    vm->trap_step = step;
    op->code = OP_TRAP;
}

static void remove_trap(mv_vm *vm) {
    if (vm->trap)
        vm->trap->code = vm->trapped_code;
    vm->trap = NULL;
}

void mv_enter_short(mv_vm *vm, const mv_op *enter) {
    if (mg_cancel_is_requested(vm->cancel))
        mv_refuse_cancelled(vm);
    mv_refuel(vm, enter->k);
    if ((int64_t)enter->k > vm->fuel)
        set_trap(vm, enter);
    vm->fuel -= (int64_t)enter->k;
}

/* The running block is cut, and the run is about to end at this offset. */
static void stop_at(mv_vm *vm, uint16_t offset) {
    *vm->stop = (mv_op){.code = OP_TRAP, .offset = offset == MG_OFFSET_ENTRY ? 0 : offset};
    vm->frame->op = vm->stop;
}

static void cut_running_block(mv_vm *vm) {
    remove_trap(vm);
    const mv_frame *frame = vm->frame;
    if (!frame || frame->op == vm->stop)
        return;
    const mv_origin *origin = origin_of(frame, frame->op);
    if (origin->block && origin->step < origin->block->shown.step_count)
        cut_block(vm, origin->block, origin->step);
}

void mv_spring_trap(mv_vm *vm) {
    mg_step step = vm->trap_block->shown.steps[vm->trap_step];
    remove_trap(vm);
    cut_block(vm, vm->trap_block, vm->trap_step);
    stop_at(vm, step.offset);
    charge(vm, step);
    mv_refuse(vm, MG_ERROR_INTERNAL, "a block's price is not the sum of its steps");
}

void mv_fail_unpack(mv_vm *vm, const mv_op *op, uint64_t variant) {
    const mv_prices *prices = &vm->config.prices;
    cut_running_block(vm);
    stop_at(vm, op->offset);
    mv_charge_step(vm, op->opcode,
                   gas_linear(prices->base[op->opcode], prices->rate[op->opcode],
                              op->type->variants[variant].count + 1));
    mv_fail(vm, MG_STATUS_STRUCT_VARIANT_MISMATCH);
}

void mv_unwind(mv_vm *vm) {
    mv_call *call = vm->native_call;
    mv_path *native_path = vm->native_path;
    if (call && native_path) {
        native_path->native_cost += call->charged;
        MV_NOTIFY(vm, native, &native_path->shown, call->input_size, call->charged);
    }
    vm->native_call = NULL;
    vm->native_path = NULL;
    cut_running_block(vm);
    if (vm->has_lost_step)
        (void)error_memory(&mv_record_failure(vm, MV_REFUSED, MG_STATUS_NONE)->error);
    vm->has_lost_step = false;
    mv_report_open_block(vm);
    if (vm->tracing && vm->observed)
        mv_keep_stopped_frames(vm);
    for (mv_frame *frame = vm->frame; frame && frame > vm->frames; frame--)
        mv_leave_module(vm, frame);
    vm->module_locks = 0;
    vm->frame = NULL;
    vm->running = false;
}
