/* The Move VM: everything that a chain built on it needs. It knows no chain's rules.
 *
 * Three lifetimes nest. The VM keeps modules, types and translated code for as long as it lives. A
 * *run* is one transaction: one meter, one call tree, one set of modules paid for. A *stage*
 * holds values and global cells; a run can have several, one after another.
 *
 * Failure is not returned but thrown: any function here that takes an `mv_vm *`, unless it says
 * that it never throws, may jump to the innermost `mv_protect`. All that the VM allocates belongs
 * to one of the three lifetimes, so a throw leaks nothing of the VM's. Code that holds memory or a
 * handle of its own must not call such a function meanwhile, or must protect the call. */
#ifndef MOVEGAS_VM_MOVE_VM_H
#define MOVEGAS_VM_MOVE_VM_H

#include "vm/move/binary.h"
#include "vm/move/cell.h"
#include "vm/move/delayed.h"
#include "vm/move/engine.h"
#include "vm/move/failure.h"
#include "vm/move/function.h"
#include "vm/move/meter.h"
#include "vm/move/native.h"
#include "vm/move/observe.h"
#include "vm/move/type.h"
#include "vm/move/value.h"
#include "vm/move/value_bcs.h"

#endif
