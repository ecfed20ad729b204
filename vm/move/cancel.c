/* The flag through which another thread, or a signal handler, stops a run. */
#include "vm/move/cancel.h"

#include <stdatomic.h>
#include <stdlib.h>

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler may only touch lock-free atomics");

struct mg_cancel {
    atomic_bool requested;
};

mg_cancel *mg_cancel_new(mg_error *error) {
    mg_cancel *cancel = malloc(sizeof *cancel);
    if (cancel)
        atomic_init(&cancel->requested, false);
    else
        (void)error_memory(error);
    return cancel;
}

void mg_cancel_free(mg_cancel *cancel) {
    free(cancel);
}

void mg_cancel_request(mg_cancel *cancel) {
    atomic_store(&cancel->requested, true);
}

void mg_cancel_reset(mg_cancel *cancel) {
    atomic_store(&cancel->requested, false);
}

bool mg_cancel_is_requested(const mg_cancel *cancel) {
    return cancel && atomic_load(&cancel->requested);
}

bool mv_report_cancelled(mg_error *error) {
    return error_because(error, MG_CAUSE_CANCELLED, MG_ERROR_LIMIT, "the run was cancelled");
}

void mv_refuse_cancelled(mv_vm *vm) {
    mg_error error;
    mv_report_cancelled(&error);
    mv_refuse_error(vm, &error);
}
