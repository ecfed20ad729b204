/* Values to and from BCS. Neither direction charges anything: see mv_need_layout. */
#ifndef MOVEGAS_VM_MOVE_VALUE_BCS_H
#define MOVEGAS_VM_MOVE_VALUE_BCS_H

#include "vm/move/value.h"

typedef enum mv_signer_form {
    MV_SIGNER_TAGGED, /* as the enum that it is */
    MV_SIGNER_BARE,   /* as its address; a permissioned one cannot be written, and none read */
} mv_signer_form;

/* `*bytes` is valid until the next call. False if the value has no serialised form: it is nested
 * too deeply, or holds a function that is not persistent or whose type arguments nest too deeply.
 */
bool mv_serialize(mv_vm *vm, const mv_type *type, const void *value, mv_signer_form signers,
                  mg_bytes *bytes);

/* The same as movegas 0.1 wrote it, which differs only inside closures: see closure_layout.h. */
bool mv_serialize_legacy(mv_vm *vm, const mv_type *type, const void *value, mg_bytes *bytes);

/* Fills `value`, which must be cleared. False unless the bytes are exactly one value of the type.
 */
bool mv_deserialize(mv_vm *vm, const mv_type *type, mg_bytes bytes, mv_signer_form signers,
                    void *value);
/* Reads one value and leaves the rest. A fault is left in `in`. */
void mv_deserialize_next(mv_vm *vm, const mv_type *type, bcs_reader *in, mv_signer_form signers,
                         void *value);

#endif
