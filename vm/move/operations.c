/* The ops that are too rare or too long for the interpreter's loop. */
#include "base/number.h"
#include "base/utf8.h"
#include "vm/move/call_tree.h"
#include "vm/move/runtime.h"
#include "vm/move/type_checks.h"
#include "vm/move/value_bcs.h"

#include <stdio.h>

static void charge_by_size(mv_vm *vm, unsigned opcode, uint64_t units) {
    const mv_prices *prices = &vm->config.prices;
    mv_charge_step(vm, opcode, gas_linear(prices->base[opcode], prices->rate[opcode], units));
}

void mv_fail_vector(mv_vm *vm, uint64_t code) {
    mv_record_failure(vm, MV_FAILED, MG_STATUS_VECTOR_OPERATION_ERROR)->code = code;
    mv_rethrow(vm);
}

NORETURN static void abort_with_message(mv_vm *vm, uint64_t code, mg_bytes message) {
    charge_by_size(vm, MG_OP_ABORT_MSG, message.size);
    if (!utf8_is_valid(message))
        mv_refuse(vm, MG_ERROR_UNSUPPORTED,
                  "an abort's message is not UTF-8: the chain fails with INVALID_ABORT_MESSAGE, a "
                  "status whose number is not published");
    mv_failure *failure = mv_record_failure(vm, MV_ABORTED, MG_STATUS_ABORTED);
    failure->code = code;
    failure->has_message = true;
    snprintf(failure->error.message, sizeof failure->error.message, "%.*s", (int)message.size,
             (const char *)message.data);
    mv_rethrow(vm);
}

NORETURN static void fail_as_foreseen(mv_vm *vm, const mv_op *op) {
    const mv_failure *foreseen = op->failure;
    mv_record_failure(vm, foreseen->kind, foreseen->status)->error = foreseen->error;
    if (op->d)
        mv_unplace_failure(vm, vm->frame - 1);
    mv_rethrow(vm);
}

static void set_vector(mv_vm *vm, const mv_op *op, void *to) {
    *(mv_vector **)to = NULL;
    if (!mv_deserialize(vm, op->type, *op->constant, MV_SIGNER_BARE, to))
        mv_fail(vm, MG_STATUS_VERIFIER_INVARIANT_VIOLATION);
    mv_use_memory(vm, mv_heap_size(vm, op->type, to));
}

static void charge_copy(mv_vm *vm, unsigned opcode, const mv_type *type, const void *value,
                        uint64_t size) {
    mv_use_memory(vm, excess(size, vm->config.prices.size[type->kind]));
    if (type->holds_closures)
        mv_tally_closure_sizes(vm, type, value, vm->config.prices.rate[opcode]);
    charge_by_size(vm, opcode, size);
}

/* The chain copies a local before it charges, but charges for a read before it copies. */
static void copy_local(mv_vm *vm, const mv_type *type, void *to, const void *from) {
    mv_check_copy(vm, type, from);
    charge_copy(vm, MG_OP_COPY_LOC, type, from, mv_abstract_size(vm, type, from));
    mv_copy(vm, type, to, from);
}

static void copy_target(mv_vm *vm, const mv_type *type, void *to, const void *from) {
    charge_copy(vm, MG_OP_READ_REF, type, from, mv_target_size(vm, type, from));
    mv_check_read(vm, type, from);
    mv_copy(vm, type, to, from);
}

static uint64_t discard(mv_vm *vm, const mv_type *type, void *value) {
    uint64_t size = mv_heap_size(vm, type, value);
    mv_release_memory(vm, size);
    mv_drop(vm, type, value);
    return size;
}

/* An upper bound that is enough to tell growth, and cannot fail as sizing a deep value can. */
static bool may_have_grown(mv_vm *vm, const mv_type *type, const void *value, uint64_t old_size) {
    return type->holds_closures || type->value_depth > MV_MAX_VALUE_DEPTH ||
           mv_heap_size(vm, type, value) > old_size;
}

static void replace(mv_vm *vm, const mv_type *type, mv_ref place, const void *value) {
    if (mv_levels_behind_reference(type))
        mv_target_size(vm, type, place.target); /* for its check of depth */
    uint64_t old_size = discard(vm, type, place.target);
    memcpy(place.target, value, type->width);
    mv_mark_written(vm, place,
                    vm->observed && place.cell != &vm->no_cell &&
                        may_have_grown(vm, type, value, old_size));
}

static bool compare_and_drop(mv_vm *vm, const mv_op *op, void *left, void *right) {
    const mv_type *type = op->type;
    mv_release_memory(vm, gas_add(mv_heap_size(vm, type, left), mv_heap_size(vm, type, right)));
    uint64_t size = gas_add(mv_compared_size(vm, type, left), mv_compared_size(vm, type, right));
    mv_tally_closure_sizes(vm, type, left, vm->config.prices.rate[op->opcode]);
    mv_tally_closure_sizes(vm, type, right, vm->config.prices.rate[op->opcode]);
    charge_by_size(vm, op->opcode, size);
    bool equal = mv_equal(vm, type, left, right);
    mv_drop(vm, type, left);
    mv_drop(vm, type, right);
    return equal == (op->opcode == MG_OP_EQ);
}

static void visit_binary(void *vm, mv_binary *binary) {
    mv_visit(vm, binary);
}

static void visit_packed_type(mv_vm *vm, const mv_type *type) {
    if (type->notes->packed_visit != vm->visit)
        mv_walk_packed_type(vm, type, visit_binary, vm);
    type->notes->packed_visit = vm->visit;
}

static void pack_closure(mv_vm *vm, const mv_op *op, void *values) {
    mv_follow_link(vm, op->link, true);
    mv_function *function = op->link->callee;
    for (uint32_t i = 0; i < function->type_argument_count; i++)
        mv_type_tag(vm, function->type_arguments[i]);
    mv_closure *closure = mv_allocate_closure(vm, function, op->mask);
    if (function->is_persistent) {
        FOR_EACH_CAPTURE(at, closure) {
            mv_need_captured_layout(vm, mv_check_type_size(vm, at.type));
        }
    }
    if (function->has_oversized_types && mv_is_type_checked(vm, vm->frame->code->function)) {
        mv_check_types(vm, &function->parameters);
        mv_check_types(vm, &function->results);
    }
    memcpy(closure->captured, values, closure->size);
    *(mv_closure **)values = closure;
}

static void pack_vector(mv_vm *vm, const mv_type *element, uint8_t *values, uint32_t count) {
    mv_vector *vector = NULL;
    mv_lengthen(vm, element->width, &vector, count);
    for (size_t i = 0; i < count; i++)
        memcpy(mv_item(element, vector, i), values + i * element->size, element->width);
    *(mv_vector **)values = vector;
}

static void unpack_vector(mv_vm *vm, const mv_type *element, uint8_t *values, uint32_t count) {
    mv_vector *vector = *(mv_vector **)values;
    if (mv_length(vector) != count)
        mv_fail_vector(vm, MV_UNPACK_OF_WRONG_LENGTH);
    for (size_t i = 0; i < count; i++) {
        *(uint64_t *)(values + i * element->size) = 0;
        memcpy(values + i * element->size, mv_item(element, vector, i), element->width);
    }
    mv_free_vector(vm, element->width, vector);
}

/* --- Global storage --- */

/* Loads the resource, then charges for the instruction. The traversal of a value that was loaded is
 * execution gas, so it counts as part of the instruction's price. */
static mv_cell *reach_resource(mv_vm *vm, const mv_op *op, const mg_address *address) {
    bool first;
    mv_stored stored;
    mv_cell *cell = mv_resource_cell(vm, address, op->type, &first, &stored);
    uint64_t price = vm->config.prices.base[op->opcode];
    if (first) {
        if (cell->exists)
            mv_use_memory(vm, mv_heap_size(vm, cell->type, cell->value));
        mv_receipt receipt = mv_take_io(vm, stored.cost);
        mv_report_load(vm, cell, stored.billed_size, receipt.taken);
        mv_settle(vm, receipt);
        if (cell->exists)
            price = gas_add(price, mv_deserialization_cost(vm, cell->type, cell->value));
    }
    mv_charge_step(vm, op->opcode, price);
    return cell;
}

static void check_not_reentered(mv_vm *vm, const mv_type *type) {
    if (type->binary->active > 1)
        mv_fail_with(vm, MG_STATUS_RUNTIME_DISPATCH_ERROR,
                     "%s is locked: its module has been re-entered", mv_type_text(vm, type));
}

NORETURN static void fail_on_cell(mv_vm *vm, const mv_cell *cell) {
    char address[MG_ADDRESS_TEXT_SIZE];
    mv_fail_with(vm, cell->exists ? MG_STATUS_RESOURCE_ALREADY_EXISTS : MG_STATUS_MISSING_DATA,
                 "%s holds %s %s", mg_address_format(&cell->address, address),
                 cell->exists ? "a" : "no", mv_type_text(vm, cell->type));
}

void mv_use_global(mv_vm *vm, const mv_op *op, uint8_t *base) {
    void *operands = base + op->a;
    const mv_ref *signer = operands;
    mv_cell *cell =
        reach_resource(vm, op,
                       op->code == OP_MOVE_TO ? &((const mv_signer *)signer->target)->address
                                              : (const mg_address *)(base + op->b));
    if (op->code == OP_MOVE_TO && !mv_cell_put(vm, cell, (mv_ref *)operands + 1))
        fail_on_cell(vm, cell);
    if (op->code == OP_MOVE_FROM && !mv_cell_take(vm, cell, operands))
        fail_on_cell(vm, cell);
    check_not_reentered(vm, op->type);
    if (op->code == OP_EXISTS)
        *(uint64_t *)operands = cell->exists;
    if (op->code == OP_BORROW_GLOBAL) {
        if (!cell->exists)
            fail_on_cell(vm, cell);
        *(mv_ref *)operands = mv_cell_borrow(cell);
    }
}

static mv_ref reference_at(const uint8_t *operand, uint32_t displacement) {
    mv_ref reference = *(const mv_ref *)operand;
    reference.target = (uint8_t *)reference.target + displacement;
    return reference;
}

void mv_perform(mv_vm *vm, const mv_op *op, uint8_t *base) {
    uint8_t *a = base + op->a;
    uint8_t *b = base + op->b;
    switch ((mv_op_code)op->code) {
    case OP_STEP:
        return mv_charge_step(vm, op->opcode, op->k);
    case OP_TRAP:
        mv_spring_trap(vm);
    case OP_CHECK_HEIGHT:
        if (vm->frame->operands + op->a > MV_MAX_OPERANDS)
            mv_fail(vm, MG_STATUS_EXECUTION_STACK_OVERFLOW);
        return;
    case OP_FAIL:
        fail_as_foreseen(vm, op);
    case OP_CHECK_RESULTS:
        return mv_check_returned_types(vm);
    case OP_ABORT:
        mv_abort(vm, *(uint64_t *)b);
    case OP_ABORT_MESSAGE:
        abort_with_message(vm, *(uint64_t *)b, mv_bytes_of(*(mv_vector **)(base + op->c)));
    case OP_SET_VECTOR:
        return set_vector(vm, op, a);
    case OP_REPLACE:
        return replace(vm, op->type, reference_at(b, op->c), a);
    case OP_COPY_LOCAL:
        return copy_local(vm, op->type, a, b);
    case OP_COPY_TARGET:
        return copy_target(vm, op->type, a, reference_at(b, op->c).target);
    case OP_FREE:
        if (!op->c || base[op->c])
            mv_drop(vm, op->type, b);
        return;
    case OP_DISCARD:
        if (!op->c || base[op->c])
            discard(vm, op->type, b);
        return;
    case OP_SAME:
        *(uint64_t *)a = mv_equal(vm, op->type, b, base + op->c) == (op->opcode == MG_OP_EQ);
        return;
    case OP_SAME_CHARGED:
        *(uint64_t *)a = compare_and_drop(vm, op, b, base + op->c);
        return;
    case OP_VISIT_TYPE:
        return visit_packed_type(vm, op->type);
    case OP_PACK_TYPES:
        return mv_call_tree_pack(vm, op);
    case OP_PACK_CLOSURE:
        return pack_closure(vm, op, a);
    case OP_VECTOR_PACK:
        return pack_vector(vm, op->type, a, op->c);
    default:
        return unpack_vector(vm, op->type, a, op->c);
    }
}
