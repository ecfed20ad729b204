/* The BCS forms in which the chain stores values, writes, events and outcomes. What is read is a
 * view of the input, and faults go to the reader. */
#ifndef MOVEGAS_VM_STATE_RECORD_H
#define MOVEGAS_VM_STATE_RECORD_H

#include "base/bcs.h"

#include <movegas/history.h>

/* StateValue: a slot that exists. */
mg_state_slot slot_read(bcs_reader *in);
void slot_write(buffer *out, const mg_state_slot *slot);

/* One entry of a write set: a key and a WriteOp. */
mg_state_write change_read(bcs_reader *in);
void change_write(buffer *out, const mg_state_write *write);
/* What the slot holds afterwards. */
mg_state_slot change_result(const mg_state_write *write);
/* A count and the entries, as BCS writes a map: sorted by the key's own BCS, each key once. Of two
 * writes to one key the later counts. */
void changes_write(buffer *out, const mg_state_write *writes, size_t count);
/* Checks and skips them, and returns their bytes. */
mg_bytes changes_read(bcs_reader *in);

/* ContractEvent. */
typedef mg_record_event record_event;

record_event event_read(bcs_reader *in);
void event_write(buffer *out, const record_event *event);
/* Checks and skips a count and that many events, and returns their bytes. */
mg_bytes events_read(bcs_reader *in);

/* ExecutionStatus. */
typedef enum record_status_kind {
    RECORD_SUCCESS,
    RECORD_OUT_OF_GAS,
    RECORD_ABORT,
    RECORD_FAILURE,       /* at an instruction: arithmetic, a missing resource... */
    RECORD_MISCELLANEOUS, /* with no place in the code */
} record_status_kind;

typedef struct record_status {
    record_status_kind kind;
    mg_address address; /* of an abort or a failure, with `module` */
    mg_bytes module;    /* empty for a script */
    uint64_t code;      /* the abort code, or the number of a miscellaneous status (0: not given) */
    uint16_t function;  /* of a failure, with `offset` */
    uint16_t offset;
} record_status;

/* An abort's name and description are skipped, and not written. */
record_status status_read(bcs_reader *in);
void status_write(buffer *out, const record_status *status);

#endif
