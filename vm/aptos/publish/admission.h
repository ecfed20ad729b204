/* What scripts and published modules must pass alike. All of these throw. */
#ifndef MOVEGAS_VM_APTOS_PUBLISH_ADMISSION_H
#define MOVEGAS_VM_APTOS_PUBLISH_ADMISSION_H

#include "vm/aptos/context.h"
#include "vm/move/verify/verify.h"

/* Fails with the rejection's status, or refuses if it has none. */
NORETURN void ap_reject(mv_vm *vm, const mv_module *module, const mv_rejection *rejection);

/* The chain reads this version of bytecode. */
void ap_check_version(ap_context *context, const mv_module *module);
/* The chain's limits and feature flags. Never throws. */
mv_verify_config ap_verifier_config(const ap_rules *rules);
/* The whole verifier, under those. */
void ap_verify(ap_context *context, const mv_module *module);
/* Every import is there, as the module expects it. Charges nothing. */
void ap_check_links(mv_vm *vm, const mv_module *module);
/* No chain of imports leads back to the module. Charges nothing. */
void ap_check_acyclic(mv_vm *vm, const mv_module *module);
/* Mainnet takes no code from an unstable compiler. */
void ap_check_stability(ap_context *context, const mv_module *module);

/* Whether a function handle names 0x1::event::emit. Never throws. */
bool ap_is_event_emit(const mv_module *module, size_t function_handle);

#endif
