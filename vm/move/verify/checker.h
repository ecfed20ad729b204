/* What the verifier's passes share. */
#ifndef MOVEGAS_VM_MOVE_VERIFY_CHECKER_H
#define MOVEGAS_VM_MOVE_VERIFY_CHECKER_H

#include "vm/move/verify/verify.h"

/* The first fault sticks, and the passes stop at their next look at `failed`. */
typedef struct mv_checker {
    const mv_module *module;
    const mv_verify_config *config;
    mv_rejection *failure;
    bool failed;
    size_t work;
    arena pool;
} mv_checker;

mv_checker mv_checker_open(const mv_module *module, const mv_verify_config *config,
                           mv_rejection *failure);
/* Frees it, names the module in a failure's message, and returns whether all was well. */
bool mv_checker_close(mv_checker *c);

/* MG_STATUS_NONE means that movegas does not support what it found. */
__attribute__((cold)) void mv_checker_fail(mv_checker *c, mg_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* check_that(c, condition, status, format, ...) is false, and a fault, unless `condition`. */
#define check_that(c, condition, ...)                                                              \
    ((condition) || (mv_checker_fail(c, __VA_ARGS__), error_false()))
/* The same, as a statement. */
#define check_rule(c, condition, ...) ((condition) ? (void)0 : mv_checker_fail(c, __VA_ARGS__))

__attribute__((cold)) void mv_checker_exhausted(mv_checker *c);
/* Counts work. False after any fault. */
static inline bool check_spend(mv_checker *c, size_t work) {
    if ((c->work += work) > MV_MAX_VERIFY_WORK)
        mv_checker_exhausted(c);
    return !c->failed;
}

/* Cleared memory from `pool`, counted as work; NULL after any fault. */
void *mv_checker_array(mv_checker *c, size_t count, size_t item_size);
#define check_new(c, type, count) ((type *)mv_checker_array(c, count, sizeof(type)))
/* Makes room for one more item in such an array. `items` is the address of its pointer. */
bool mv_checker_grow(mv_checker *c, void *items, size_t count, size_t *capacity, size_t item_size);
#define check_room(c, items, count, capacity)                                                      \
    ((count) < (capacity) || mv_checker_grow(c, &(items), count, &(capacity), sizeof *(items)))

/* Returns `memory`; it is a fault if that is NULL. */
void *mv_checker_allocated(mv_checker *c, void *memory);

static inline bool within(size_t count, uint32_t limit) {
    return limit == 0 || count <= limit;
}

static inline bool has_all(mv_abilities abilities, mv_abilities wanted) {
    return (abilities & wanted) == wanted;
}

/* ---- Types. `scope` holds the abilities of the type parameters; NULL gives them all. ---- */

/* A type's abilities. It is a fault if it holds a misplaced reference or breaks a constraint. */
mv_abilities mv_inspect_type(mv_checker *c, const mv_token *type, const mv_abilities *scope);
/* For a signature whose types have been inspected with no scope. */
void mv_inspect_signature(mv_checker *c, uint16_t signature, const mv_abilities *scope);
void mv_inspect_arguments(mv_checker *c, uint16_t signature, const mv_abilities *constraints,
                          size_t count, const mv_abilities *scope);

/* Whether lists of types are the same. With `by_index`, structs are compared by their handles. */
typedef struct mv_comparison {
    mv_checker *checker;
    const mv_module *first;
    const mv_module *second;
    bool by_index;
    bool functions_by_index;
} mv_comparison;
bool mv_same_types(mv_comparison how, const mv_token *first, const mv_token *second, size_t count);

/* ---- Passes ---- */

void mv_check_duplicates(mv_checker *c);
/* Those among the structs, by name, since it does not rely on identifiers being distinct. */
void mv_check_struct_duplicates(mv_checker *c);
/* A module defines just what it declares as its own. */
void mv_check_ownership(mv_checker *c, const char *name, uint16_t module, uint16_t definition);
void mv_check_declarations(mv_checker *c);
/* The part of those that one function relies on. `code` is NULL for its declaration alone. */
void mv_check_uses(mv_checker *c, const mv_function_def *def, const mv_instruction *code);
void mv_check_struct_cycles(mv_checker *c);
void mv_check_instantiation_cycles(mv_checker *c);

enum {
    MV_BORROW_ATTRIBUTES = MV_ATTRIBUTE_BORROW_FIELD | MV_ATTRIBUTE_BORROW_FIELD_MUT
};

#endif
