/* The cause of an error, for a program that wants to offer a remedy in its own terms.
 *
 *     if (!result && mg_error_cause(&error) == MG_CAUSE_CANNOT_PAY)
 *         options.fund = 100000000;
 *
 * An error's `code` gives its broad kind. A cause is narrower, and most errors have none. */
#ifndef MOVEGAS_CAUSE_H
#define MOVEGAS_CAUSE_H

#include <movegas/base.h>

typedef enum mg_cause {
    MG_CAUSE_NONE,
    MG_CAUSE_CANNOT_PAY,        /* the payer's balance does not cover the maximum gas */
    MG_CAUSE_NO_MODULE,         /* the state lacks the module of the function that was named */
    MG_CAUSE_NODE_UNREACHABLE,  /* no connection to the fullnode could be made */
    MG_CAUSE_NODE_TIMED_OUT,    /* the fullnode did not answer in time */
    MG_CAUSE_NODE_NEEDS_KEY,    /* the fullnode refuses or limits requests that have no API key */
    MG_CAUSE_NODE_PRUNED,       /* the fullnode no longer has that version */
    MG_CAUSE_NODE_LACKS_ROUTE,  /* the fullnode does not serve a route that exact gas needs */
    MG_CAUSE_NODE_OTHER_CHAIN,  /* the fullnode's chain id is not the one expected */
    MG_CAUSE_NOT_CACHED,        /* offline, and the cache lacks what was asked for */
    MG_CAUSE_NO_LATEST_VERSION, /* offline, and the cache does not know the latest version */
    MG_CAUSE_DAMAGED_CACHE,
    MG_CAUSE_NO_SESSION,      /* the folder holds no session, or one that was never finished */
    MG_CAUSE_NO_TRACE,        /* the gas log is a summary */
    MG_CAUSE_TOO_MANY_FRAMES, /* the graph is too large to draw without a filter */
    MG_CAUSE_CANCELLED,       /* the caller cancelled the run */
    MG_CAUSE_APTOS_SESSION,   /* the folder holds a session of the Aptos CLI */
    MG_CAUSE_NODE_UNTRUSTED,  /* the fullnode's TLS certificate could not be verified */
    MG_CAUSE_NODE_BEHIND,     /* the fullnode has not reached that version */
    MG_CAUSE_PORT_TAKEN,      /* a port that a local node is to listen on is in use */
} mg_cause;

/* The cause of an error that the library filled. */
MG_API mg_cause mg_error_cause(const mg_error *error);

#endif
