/* All of libmovegas: a gas profiler, and a VM that charges what Aptos charges.
 *
 * A newcomer needs three headers: base.h for the rules of the whole API, measure.h to publish a
 * package and measure a call, and gaslog.h to read the answer. chain.h and render.h come next. The
 * headers stand here in the order in which data moves, and each can also be included alone. */
#ifndef MOVEGAS_MOVEGAS_H
#define MOVEGAS_MOVEGAS_H

#include <movegas/base.h>
#include <movegas/cause.h>

/* What runs, and on what. */
#include <movegas/bytecode.h>
#include <movegas/framework.h>
#include <movegas/history.h>
#include <movegas/move_source.h>
#include <movegas/opcodes.h>
#include <movegas/package.h>
#include <movegas/signatures.h>
#include <movegas/slots.h>
#include <movegas/state.h>
#include <movegas/status.h>
#include <movegas/transaction.h>

/* Running it. */
#include <movegas/cancel.h>
#include <movegas/chain.h>
#include <movegas/charged.h>
#include <movegas/hooks.h>
#include <movegas/inspect.h>
#include <movegas/move.h>
#include <movegas/outcome.h>
#include <movegas/publish.h>
#include <movegas/replay.h>
#include <movegas/test.h>
#include <movegas/testing.h>
#include <movegas/values.h>

/* Where the gas went. */
#include <movegas/gaslog.h>
#include <movegas/measure.h>
#include <movegas/profiler.h>
#include <movegas/query.h>
#include <movegas/sources.h>
#include <movegas/trace_values.h>

/* Adding up and comparing. */
#include <movegas/baseline.h>
#include <movegas/batch.h>
#include <movegas/batch_collector.h>
#include <movegas/batch_stats.h>
#include <movegas/diff.h>
#include <movegas/growth.h>
#include <movegas/merge.h>
#include <movegas/reprice.h>
#include <movegas/scenario.h>

/* Showing it, and serving it. */
#include <movegas/annotations.h>
#include <movegas/findings.h>
#include <movegas/localnet.h>
#include <movegas/lsp.h>
#include <movegas/render.h>
#include <movegas/render_growth.h>

#endif
