/* The interpreter's own form of a function, which translate/ makes from bytecode.
 *
 * Operands are byte offsets into the frame, so loads and stores of locals mostly vanish. The steps
 * that the chain would charge one by one are gathered into blocks, each paid for at once by its
 * ENTER op. Every op records how many steps of its block precede it, so a failure inside a block
 * can give back the rest, and a block that the gas does not cover can run up to the very step. */
#ifndef MOVEGAS_VM_MOVE_CODE_H
#define MOVEGAS_VM_MOVE_CODE_H

#include "vm/move/engine.h"
#include "vm/move/integer.h"

enum {
    /* The chain's limits. */
    MV_MAX_OPERANDS = 1024,
    MV_MAX_CALLERS = 1024,
    MV_MAX_VALUE_DEPTH = 128,
    /* A value of a type this deep passes every check of depth, even behind a reference. */
    MV_SAFE_VALUE_DEPTH = MV_MAX_VALUE_DEPTH - 2,
    /* Ours: values lie in line, and frames in one stack. */
    MV_MAX_VALUE_BYTES = 64 << 10,
    MV_MAX_FRAME_BYTES = 1 << 20,
    MV_MAX_STACK_BYTES = 16 << 20,
    MV_MAX_CALL_TREE_BYTES = 160 << 20,
    /* Past the limit, room for a frame's arguments and results before its size is checked. */
    MV_STACK_SLACK = 4 * MV_MAX_FRAME_BYTES,
};

typedef enum mv_op_code {
#define MV_OP(name) OP_##name,
#include "vm/move/ops.def"
} mv_op_code;

typedef struct mv_block {
    mg_block shown;
    mg_step only_step;          /* of a call */
    struct mv_block *next_call; /* of the same link, if this block is a call */
} mv_block;

/* What a function handle, with its type arguments, resolves to. Calls of one handle share it. */
typedef struct mv_link {
    mv_function *callee;
    uint64_t
        entry;     /* the last mv_run for which it is paid; UINT64_MAX if it never costs anything */
    uint64_t cost; /* of a call; known once `callee` is */
    mv_block *calls; /* which are given that cost */
    struct mv_link *next;
    uint32_t index; /* the instruction's operand */
    uint32_t handle;
    bool crosses; /* into another module */
    bool is_free; /* it is resolved, and reaches no module that must be paid for */
    /* Of the type arguments, if the block after each call's own has their steps; or UINT64_MAX. */
    uint64_t types_cost;
    uint32_t type_argument_count;
    const mv_type *const *type_arguments;
} mv_link;

typedef struct mv_op {
    uint16_t code;
    uint16_t offset; /* of the instruction that it comes from */
    uint32_t a;      /* most often the destination */
    uint32_t b;
    uint32_t c;
    union {
        uint64_t k;
        struct {
            uint32_t displacement;
            uint32_t width;
        };
        const mv_type *type;
        const void *data;
        mv_integer_function *function;
        mv_link *link;
        const mv_failure *failure;
    };
    union {
        uint64_t limit;
        int64_t units; /* of memory */
        struct {
            int32_t yes; /* bytes from this op to the ENTER of a target */
            int32_t no;
        };
        const mv_block *block;
        uint64_t mask;
        const mg_bytes *constant;
        struct {
            uint32_t opcode;
            uint32_t d;
        };
    };
} mv_op;

/* Where an op stands among the charges. */
typedef struct mv_origin {
    const mv_block *block; /* NULL if no block is part paid when it runs */
    uint32_t step;         /* how many of the block's steps come before it */
} mv_origin;

typedef struct mv_code {
    mv_op *ops;       /* the first is an ENTER */
    mv_record locals; /* the parameters, then the other locals, as they lie in a frame */
    uint32_t frame_size;
    uint32_t max_operands;
    mv_function *function;
    const mv_origin *origins; /* by op */
    mv_block **blocks;        /* by index; 0 is unused, and counts the ENTERs that have no block */
    uint32_t block_count;
    uint32_t call_site_count;
    mv_link *links;         /* also those of the stepped form */
    const uint8_t *opcodes; /* by offset */
} mv_code;

/* What an instruction was charged outside blocks. */
typedef struct mv_single {
    mg_tally tally; /* but for its opcode */
    struct mv_single *previous;
} mv_single;

/* A run's paths and tallies lie here as far as they fit, and else in the run's arena. Equal call
 * trees thus have equal bytes, pointers included, and the first three fields date those. */
typedef struct mv_tree {
    const mv_vm *vm;
    uint64_t born; /* by the clock */
    uint64_t generation;
    size_t used; /* of `memory`; what follows is cleared */
    bool has_overflowed;
    uint64_t memory[];
} mv_tree;

typedef struct mv_path {
    mg_path shown;
    const mv_tree *tree;
    uint64_t calls;
    uint64_t native_cost;
    struct mv_path *sibling;   /* another callee of the same call site */
    struct mv_path **children; /* by call site */
    mv_single **singles;       /* by offset + 1; NULL while there are few */
    mv_single *last_single;
    /* For hooks that read values: see shown.h. Each is NULL at other times. */
    const uint8_t *arguments;               /* during `call` */
    const uint8_t *results;                 /* during `ret` */
    const struct mv_stopped_local *stopped; /* after a failure */
    uint64_t counts[];                      /* by block */
} mv_path;

typedef struct mv_frame {
    const mv_op *op; /* set before anything that may throw or report */
    uint8_t *base;
    const mv_code *code;
    mv_path *path;
    uint32_t operands; /* on the callers' stacks */
    uint16_t entered;  /* 1 if it counts in its binary's `active` */
    uint16_t locked;   /* 1 if it counts in `module_locks` */
} mv_frame;

/* Verifies and translates a function. `stepped` code charges each step by itself and checks the
 * operand stack's height; it needs the other form to exist. */
mv_code *mv_translate(mv_vm *vm, mv_function *function, bool stepped);

#endif
