/* Stopping a run on request. The meter looks at the flag whenever it issues fuel, so the
 * interpreter's loop does not have to. */
#ifndef MOVEGAS_VM_MOVE_CANCEL_H
#define MOVEGAS_VM_MOVE_CANCEL_H

#include "vm/move/failure.h"

#include <movegas/cancel.h>

/* Fills the error of a cancelled run, and returns false. */
bool mv_report_cancelled(mg_error *error);
NORETURN void mv_refuse_cancelled(mv_vm *vm);

#endif
