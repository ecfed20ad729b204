/* What was paid, beside what was needed. The two differ where a transaction ran out of gas: its log
 * lists every fee that was due, and the chain took only its maximum. */
#ifndef MOVEGAS_RENDER_CORE_BILL_H
#define MOVEGAS_RENDER_CORE_BILL_H

#include "render/core/view.h"

/* Octas that the sender lost, after refunds. */
int128 net_charge(const mg_gaslog *log);
/* In millionths of an octa: what the log's costs come to beyond the charge; or 0. */
int128 unpaid_of(const mg_gaslog *log);

/* These give plain text, or "". */
const char *unpaid_note(view *v);
/* The words of MG_REMEDY_ATTACHMENT. */
const char *remedy_note(view *v);

/* A plain sentence for each limit that the run came near, and then NULL. */
const char *const *limit_warnings(view *v);

#endif
