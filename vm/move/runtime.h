/* What the files of the VM's core share, and a chain has no use for. */
#ifndef MOVEGAS_VM_MOVE_RUNTIME_H
#define MOVEGAS_VM_MOVE_RUNTIME_H

#include "vm/move/code.h"
#include "vm/move/native.h"

/* The volatile keeps a loop of these from becoming a call, or wider loads, which would wait for the
 * words that were just stored. */
static inline void mv_copy_word(void *to, const void *from, uint32_t offset) {
    *(volatile uint64_t *)((uint8_t *)to + offset) =
        *(const uint64_t *)((const uint8_t *)from + offset);
}

/* --- failure.c --- */

/* Starts a failure at the present place; the caller adds to it and calls mv_rethrow. */
mv_failure *mv_record_failure(mv_vm *vm, mv_failure_kind kind, mg_status status);
/* The recorded failure happened while `caller` was making a new frame, for which the chain records
 * no place. */
void mv_unplace_failure(mv_vm *vm, const mv_frame *caller);
/* Fails with the verifier's status, or refuses if the cause was not the bytecode. */
NORETURN void mv_fail_rejected(mv_vm *vm, const mv_rejection *rejection);

static inline void mv_check_depth(mv_vm *vm, unsigned depth) {
    if (UNLIKELY(depth > MV_MAX_VALUE_DEPTH))
        mv_fail(vm, MG_STATUS_VM_MAX_VALUE_DEPTH_REACHED);
}

/* The chain refers to a vector or struct directly (ContainerRef), but to a closure through its
 * container (IndexedRef), which adds a level to its depth. */
static inline unsigned mv_levels_behind_reference(const mv_type *target) {
    return target->kind == MV_FUNCTION;
}

/* --- engine.c --- */

/* Cleared memory that lasts as long as types do. */
void *mv_code_memory(mv_vm *vm, size_t count, size_t item_size);
void *mv_code_copy(mv_vm *vm, const void *data, size_t size);
/* What was written to `vm->key`. */
mg_bytes mv_key(mv_vm *vm);

/* --- binary.c --- */

/* The module that the host has is not valid bytecode, so the chain cannot have had it. */
NORETURN void mv_refuse_module(mv_vm *vm, const mv_binary *binary, const mv_rejection *rejection);
int mv_compare_binaries(const mv_binary *a, const mv_binary *b);

/* --- type.c and its neighbours --- */

struct mv_type_notes {
    index_entry entry; /* in an mv_code_index */
    mv_type type;
    const char *text;
    mg_bytes tag;
    void *host;
    /* Once mv_need_layout has passed: the modules that it pays for, in order and ended by NULL. */
    mv_binary *const *layout_modules;
    uint64_t packed_visit; /* the `visit` under which the check that packing makes last passed */
    const mv_type *references[2]; /* & and &mut of it, unless it is a primitive */
    bool knows_abilities;
    mv_abilities abilities;
};

static inline bool mv_any_names_user_code(const mv_type *const *types, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (types[i]->names_user_code)
            return true;
    return false;
}

/* False if memory runs out. Never throws. */
bool mv_make_primitives(mv_vm *vm);
/* The same type in the present generation. */
const mv_type *mv_renew_type(mv_vm *vm, const mv_type *type);
/* The struct that one of a binary's struct handles names. */
const mv_type *mv_struct_of_handle(mv_vm *vm, mv_binary *binary, uint16_t handle,
                                   const mv_type *const *arguments, size_t count);
/* A signature's types, in stage memory. */
const mv_type **mv_instantiate_all(mv_vm *vm, mv_binary *binary, const mv_signature *signature,
                                   const mv_type *const *arguments);
/* Reads the struct's module, and checks the number of type arguments. */
const mv_struct_def *mv_struct_definition(mv_vm *vm, const mv_type *type);
void mv_check_constraints(mv_vm *vm, const mv_abilities *constraints,
                          const mv_type *const *arguments, size_t count);
int mv_compare_type_lists(const mv_type *const *a, size_t a_count, const mv_type *const *b,
                          size_t b_count);
static inline bool mv_same_type_list(const mv_type *const *a, size_t a_count,
                                     const mv_type *const *b, size_t b_count) {
    bool same = a_count == b_count;
    for (size_t i = 0; same && i < a_count; i++)
        same = a[i] == b[i];
    return same;
}
/* Refuses a type whose values are past our own limit. Call it wherever one would come into being.
 */
void mv_check_value_size(mv_vm *vm, const mv_type *type);
/* Lays the types out one after another, from `start`. */
mv_record mv_make_record(mv_vm *vm, const mv_type *const *types, size_t count, uint32_t start);
/* mv_need_layout, for a value that a persistent closure captures. */
void mv_need_captured_layout(mv_vm *vm, const mv_type *type);
/* Calls `visit` with each module that the chain's check of a packed type's depth loads. */
void mv_walk_packed_type(mv_vm *vm, const mv_type *type,
                         void (*visit)(void *user, mv_binary *binary), void *user);

/* --- value.c --- */

/* As mv_extend, but the new elements are not cleared. */
void *mv_lengthen(mv_vm *vm, size_t width, mv_vector **vector, size_t count);
void mv_free_vector(mv_vm *vm, size_t width, mv_vector *vector);
/* The captured values are not set. */
mv_closure *mv_allocate_closure(mv_vm *vm, mv_function *function, uint64_t mask);
void mv_free_closure(mv_vm *vm, mv_closure *closure);
void mv_swap_bytes(void *a, void *b, size_t size);

/* A place in the list of a closure's captured values. `type` is NULL past the last. */
typedef struct mv_captures {
    const mv_type *type;
    uint32_t offset;
    uint64_t rest;
    const mv_member *parameters;
} mv_captures;

static inline void mv_next_capture(mv_captures *at) {
    at->offset += at->type ? at->type->size : 0;
    at->type = at->rest ? at->parameters[__builtin_ctzll(at->rest)].type : NULL;
    at->rest &= at->rest - 1;
}

static inline mv_captures mv_first_capture(const mv_function *function, uint64_t mask) {
    mv_captures at = {.rest = mask, .parameters = function->parameters.members};
    mv_next_capture(&at);
    return at;
}

#define FOR_EACH_CAPTURE(at, closure)                                                              \
    for (mv_captures at = mv_first_capture((closure)->function, (closure)->mask); (at).type;       \
         mv_next_capture(&(at)))

static inline bool mv_is_captured(uint64_t mask, size_t parameter) {
    return parameter < 64 && (mask >> parameter & 1);
}

/* The type of a closure of the function. */
const mv_type *mv_closure_type(mv_vm *vm, const mv_function *function, uint64_t mask,
                               mv_abilities abilities);

/* --- value_size.c --- */

/* mv_abstract_size of a value that is reached through a reference. */
uint64_t mv_target_size(mv_vm *vm, const mv_type *type, const void *target);

/* --- cell.c --- */

/* Serialises every cell, calls `change`, and reads them back in the new generation. */
void mv_carry_cells(mv_vm *vm, void (*change)(mv_vm *vm));

/* --- paths.c --- */

/* Never throws. */
void mv_clear_paths(mv_vm *vm);
/* The path of a call from `site` of `parent`, or from the chain if that is NULL. */
mv_path *mv_path_to(mv_vm *vm, mv_path *parent, const mv_op *site, mv_function *callee);
/* Tallies and reports a step of the running frame that was charged outside a block. It serves
 * in unwinding too, so it never throws: where memory runs out it sets `has_lost_step`. */
void mv_note_step(mv_vm *vm, mg_step step);

/* --- steps.c --- */

/* Charges one step of the running instruction. */
void mv_charge_step(mv_vm *vm, unsigned opcode, uint64_t cost);
/* The fuel does not cover the block of this ENTER. Either finds more, or sets a trap where it runs
 * out. Then takes the block's cost. */
void mv_enter_short(mv_vm *vm, const mv_op *enter);
NORETURN void mv_spring_trap(mv_vm *vm);
/* Charges for unpacking the variant that was found in place of the expected one, and fails. */
NORETURN void mv_fail_unpack(mv_vm *vm, const mv_op *op, uint64_t variant);
/* Leaves Move code after a failure, giving back what was paid for and not run. Never throws. */
void mv_unwind(mv_vm *vm);

/* --- call.c and native.c. Those that call return the op to go on from, an ENTER of `vm->frame` ---
 */

uint64_t mv_call_price(const mv_vm *vm, const mv_function *callee, bool is_generic);
/* Pays for a link's type arguments as the chain does, visits its module, and resolves it. */
void mv_follow_link(mv_vm *vm, mv_link *link, bool charge_types);
/* Any call op, with every check. */
const mv_op *mv_call_slowly(mv_vm *vm, const mv_op *op);
/* Undoes what entering a frame did to the re-entry checks. */
void mv_leave_module(mv_vm *vm, mv_frame *frame);
/* Returns the function that it dispatches to, or NULL with its results in place of its arguments.
 */
mv_function *mv_run_native(mv_vm *vm, mv_function *function, mv_path *path, uint8_t *arguments);
void mv_pay_owed(mv_call *call);

/* --- operations.c: ops too rare or too long for the interpreter's loop --- */

void mv_perform(mv_vm *vm, const mv_op *op, uint8_t *base);
void mv_use_global(mv_vm *vm, const mv_op *op, uint8_t *base);
NORETURN void mv_fail_vector(mv_vm *vm, uint64_t code);

enum {
    MV_INDEX_OUT_OF_BOUNDS = 1,
    MV_POP_OF_EMPTY_VECTOR = 2,
    MV_UNPACK_OF_WRONG_LENGTH = 3,
};

/* --- interpreter.c --- */

/* Runs from this ENTER of `vm->frame` until a HALT. */
void mv_interpret(mv_vm *vm, const mv_op *op);

#endif
