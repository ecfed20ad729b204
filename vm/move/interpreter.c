/* The interpreter's loop, built three times from one text: hooks that are not attached cost
 * nothing. */
#include "vm/move/observe.h"
#include "vm/move/runtime.h"
#include "vm/move/shown.h"

#define LOOP_NAME run_plain
#define COUNTS false
#define TRACES false
#include "vm/move/interpreter.inc"

#define LOOP_NAME run_counted
#define COUNTS true
#define TRACES false
#include "vm/move/interpreter.inc"

#define LOOP_NAME run_traced
#define COUNTS true
#define TRACES true
#include "vm/move/interpreter.inc"

void mv_interpret(mv_vm *vm, const mv_op *op) {
    if (!vm->observed)
        run_plain(vm, op);
    else if (vm->tracing)
        run_traced(vm, op);
    else
        run_counted(vm, op);
}
