/* The layouts that a chain has handed to hooks. Start from `{0}`. */
#ifndef MOVEGAS_VM_APTOS_CHARGED_H
#define MOVEGAS_VM_APTOS_CHARGED_H

#include "base/arena.h"

#include <movegas/charged.h>

typedef struct ap_layouts {
    mg_inspector *inspector;
    uint64_t code_revision;
    bool has_new_code; /* it holds modules of the running transaction, which may not be kept */
    struct ap_known_layout *known;
    arena pool;
} ap_layouts;

void ap_forget_layouts(ap_layouts *layouts);

#endif
