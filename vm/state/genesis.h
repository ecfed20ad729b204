/* Genesis files in memory. */
#ifndef MOVEGAS_VM_STATE_GENESIS_H
#define MOVEGAS_VM_STATE_GENESIS_H

#include "base/buffer.h"

#include <movegas/state.h>

enum {
    GENESIS_MAX_SIZE = 128 << 20,
    GENESIS_MAX_SLOTS = 500000
};

/* As mg_state_open_genesis, from memory. It takes `file` over, and leaves it empty. */
mg_state *genesis_open(buffer *file, const char *name, mg_error *error);
/* Appends the file that mg_state_save_genesis writes. */
bool genesis_write(mg_state *state, buffer *out, mg_error *error);

#endif
