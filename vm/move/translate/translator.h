/* Translating one function, with its type arguments, from bytecode to ops.
 *
 * The translator runs the verified bytecode on a stack of descriptions. A value need not be in its
 * place on the stack: it may still be a constant, or lie in the local that it was copied from. Ops
 * then name it where it is, and it is moved only when it must be. */
#ifndef MOVEGAS_VM_MOVE_TRANSLATE_TRANSLATOR_H
#define MOVEGAS_VM_MOVE_TRANSLATE_TRANSLATOR_H

#include "vm/move/runtime.h"
#include "vm/move/type_checks.h"

enum {
    WORD_BYTES = 8, /* what the smallest value takes in a frame */
    NO_LOCAL = -1,
    LOCAL_SET_WORDS = 4, /* a bit for each of a function's 256 locals at most */
};

/* The description of a value on the stack. */
typedef struct operand {
    const mv_type *type;
    uint32_t home; /* its place on the stack, as an offset in the frame */
    uint32_t at;   /* where it is now, unless it is a constant */
    bool is_constant;
    uint64_t k;       /* a constant's value; or what must be added to the reference at `at` */
    int local;        /* the local that `at` lies in */
    int target_local; /* the local that a reference is known to point into */
    size_t producer;  /* 1 + the index of an op that could write it elsewhere instead; or 0 */
} operand;

/* Which locals may hold a value, and which may not. A local can be in both sets. They say nothing
 * of scalars and references. */
typedef struct availability {
    uint64_t full[LOCAL_SET_WORDS];
    uint64_t empty[LOCAL_SET_WORDS];
} availability;

typedef struct local_info {
    bool needs_flag; /* somewhere it is given up, and may or may not hold a value there */
    uint32_t flag;   /* where the frame then records whether it does; otherwise 0 */
    bool mutably_borrowed;
} local_info;

typedef struct translator {
    mv_vm *vm;
    const mv_prices *prices;
    mv_function *function;
    const mv_module *module;
    mv_code *code;
    bool stepped; /* see mv_translate */

    mv_body body;
    uint32_t length;        /* in instructions */
    bool *is_leader;        /* by offset: it starts a basic block */
    uint16_t *block_at;     /* by offset: the number of its basic block */
    uint32_t *call_sites;   /* by offset */
    availability *arrivals; /* by basic block; NULL if no local needs it */

    mv_record locals;
    local_info *local_infos;
    bool borrows_locals;
    uint32_t self; /* where the frame keeps a reference to itself */
    uint32_t stack_start;

    /* Where the translation stands. */
    uint32_t offset;
    const mv_instruction *instruction;
    bool at_entry; /* charges belong to the function's entry, and to no instruction */
    availability available;
    operand *stack;
    uint32_t height;
    int64_t released; /* memory that is yet to be given back */
    mv_op condition;  /* a comparison held back for the branch after it */
    bool has_condition;
    bool negated; /* the value on top is the opposite of `condition` */

    /* What it has made. */
    mv_op *ops;
    mv_origin *origins;
    size_t op_count;
    size_t op_capacity;
    size_t origin_capacity;
    mv_block **blocks;
    size_t block_count;
    size_t block_capacity;
    mv_block *block;  /* being filled */
    size_t enter;     /* its ENTER */
    mg_step *steps;   /* and its steps so far */
    uint32_t *labels; /* by offset: 1 + the index of the ENTER that a jump there goes to */
    uint32_t *wanted; /* the offsets that jumps go to, and that are yet to be translated */
    uint32_t wanted_count;
} translator;

/* --- emit.c: ops and charges --- */

enum {
    MAX_BLOCK_STEPS = 1024
};

/* Cleared memory that lasts until the next translation. */
void *tr_memory(translator *t, size_t count, size_t item_size);
/* The slow part of tr_emit. */
void tr_grow_ops(translator *t);

static inline void tr_emit(translator *t, mv_op op) {
    if (t->op_count == t->op_capacity)
        tr_grow_ops(t);
    op.offset = (uint16_t)t->offset;
    t->ops[t->op_count] = op;
    t->origins[t->op_count++] = (mv_origin){t->block, t->block ? t->block->shown.step_count : 0};
}

/* For an op that charges, reports or calls: no block may be part paid when it runs. */
void tr_emit_between_blocks(translator *t, mv_op op);
/* Emits an ENTER: the only kind of op that control may arrive at. */
void tr_open_block(translator *t);
void tr_close_block(translator *t);
/* A block that no ENTER pays for. */
mv_block *tr_add_block(translator *t);

void tr_charge_step(translator *t, unsigned opcode, uint64_t cost);
/* The present instruction, at its price for this many units. */
void tr_charge(translator *t, uint64_t units);
void tr_charge_type(translator *t, const mv_type *type);
/* The present instruction, which copies a value of a uniform type; and the copy's memory. */
void tr_charge_copy(translator *t, const mv_type *type);

/* A release shows only at the next use, so it is held back until then or until the block ends. */
void tr_release(translator *t, uint64_t units);
/* `units`, less what was held back: for an op that counts memory itself. */
int64_t tr_net_use(translator *t, uint64_t units);
void tr_use(translator *t, uint64_t units);
/* Gives back now what was held back. */
void tr_flush_releases(translator *t);
/* What a value of a uniform type counts against the memory quota. */
uint64_t tr_heap_size(const translator *t, const mv_type *type);

/* --- operands.c: the stack of descriptions --- */

static inline operand *tr_top(translator *t) {
    return &t->stack[t->height - 1];
}

static inline operand tr_pop(translator *t) {
    return t->stack[--t->height];
}

/* A value that is in its place. */
operand *tr_push(translator *t, const mv_type *type);
/* Pushes a value and emits the op that writes it, setting that op's `a`. */
void tr_produce(translator *t, const mv_type *type, mv_op op);
/* The op that made the value, if nothing has been emitted since. */
mv_op *tr_producer(translator *t, const operand *value);
/* Emits what writes the value at `to`. */
void tr_place(translator *t, const operand *value, uint32_t to);
/* Where an op can read the value, having put it in its place if need be. */
uint32_t tr_read(translator *t, operand *value);
/* Puts the top values in their places and pops them. Returns where the first lies. */
uint32_t tr_gather(translator *t, size_t count);
/* Puts in their places the values that lie in this local, or in any that a write could reach. */
void tr_spill_local(translator *t, int local);
void tr_spill_borrowed(translator *t);
/* Stepped code does this after each instruction. It then works as a plain stack machine does, and
 * so is a check on the other form. */
void tr_spill_all(translator *t);

/* The instruction's type arguments or signature operand, instantiated. Sets `*count`. */
const mv_type *const *tr_signature(translator *t, size_t *count);
const mv_type *tr_reference(translator *t, mv_kind kind, const mv_type *target);
/* Returns the type, which the chain's run-time checks build here: see type_checks.h. */
const mv_type *tr_checked(translator *t, const mv_type *type);

/* --- locals.c: the frame --- */

void tr_lay_out_frame(translator *t);
void tr_start_frame(translator *t);
void tr_local_instruction(translator *t);
/* Gives up what the locals still hold, before a return. */
void tr_discard_locals(translator *t);

/* --- arithmetic.c --- */

void tr_arithmetic(translator *t);
void tr_compare(translator *t);
/* Replaces the word on top by whether it equals a constant. */
void tr_top_equals(translator *t, uint64_t constant);
void tr_not(translator *t);
void tr_cast(translator *t, mv_kind kind);

/* --- values.c --- */

void tr_load_integer(translator *t, mv_kind kind);
void tr_load_constant(translator *t);
void tr_pop_instruction(translator *t);
void tr_read_ref(translator *t);
void tr_write_ref(translator *t);
/* Pushes the uniform value that a popped reference points to. */
void tr_load(translator *t, operand reference, const mv_type *type);

/* --- structs.c --- */

void tr_borrow_field(translator *t, mv_kind kind);
void tr_pack(translator *t);
void tr_unpack(translator *t);
void tr_test_variant(translator *t);
void tr_global(translator *t, mv_op_code code);
/* What the chain does before it packs a value of the type. */
void tr_check_packed_type(translator *t, const mv_type *type);

/* --- vectors.c --- */

void tr_vector(translator *t);

/* --- calls.c --- */

void tr_call(translator *t);
void tr_call_closure(translator *t);
void tr_pack_closure(translator *t);
void tr_return(translator *t);

/* --- Tests on types and instructions --- */

/* A bool, or an unsigned integer of at most 64 bits. */
static inline bool tr_is_word(const mv_type *type) {
    return type->kind <= MV_U64;
}

static inline bool tr_ends_block(const mv_instruction *instruction) {
    switch (instruction->opcode) {
    case MG_OP_RET:
    case MG_OP_ABORT:
    case MG_OP_ABORT_MSG:
    case MG_OP_BRANCH:
    case MG_OP_BR_TRUE:
    case MG_OP_BR_FALSE:
        return true;
    default:
        return false;
    }
}

static inline bool tr_jumps(const mv_instruction *instruction) {
    return mv_operand_of(instruction->opcode) == MG_OPERAND_OFFSET;
}

static inline bool tr_falls_through(const mv_instruction *instruction) {
    return !tr_ends_block(instruction) || instruction->opcode == MG_OP_BR_TRUE ||
           instruction->opcode == MG_OP_BR_FALSE;
}

#endif
