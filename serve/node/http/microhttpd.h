/* libmicrohttpd, loaded when a node starts. Linking it would bring GnuTLS and its libraries into
 * every other command. */
#ifndef MOVEGAS_SERVE_NODE_HTTP_MICROHTTPD_H
#define MOVEGAS_SERVE_NODE_HTTP_MICROHTTPD_H

#include "base/error.h"

#include <microhttpd.h>

#define MHD_FUNCTIONS(X)                                                                           \
    X(start_daemon)                                                                                \
    X(stop_daemon)                                                                                 \
    X(get_connection_info)                                                                         \
    X(set_connection_option)                                                                       \
    X(lookup_connection_value)                                                                     \
    X(get_connection_values)                                                                       \
    X(create_response_from_buffer)                                                                 \
    X(add_response_header)                                                                         \
    X(queue_response)                                                                              \
    X(destroy_response)

/* Each member is the library's function of that name, without "MHD_". */
typedef struct microhttpd {
#define MHD_MEMBER(name) __typeof__(MHD_##name) *(name);
    MHD_FUNCTIONS(MHD_MEMBER)
#undef MHD_MEMBER
} microhttpd;

/* The library stays in the process. */
bool microhttpd_load(microhttpd *mhd, mg_error *error);

#endif
