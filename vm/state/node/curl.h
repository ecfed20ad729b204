/* libcurl, loaded when the first request is made. Linking it would bring some thirty shared
 * libraries into every run, most of which never touch the network. */
#ifndef MOVEGAS_VM_STATE_NODE_CURL_H
#define MOVEGAS_VM_STATE_NODE_CURL_H

#include "base/error.h"

#include <curl/curl.h>

#define CURL_FUNCTIONS(X)                                                                          \
    X(global_init)                                                                                 \
    X(global_cleanup)                                                                              \
    X(easy_init)                                                                                   \
    X(easy_setopt)                                                                                 \
    X(easy_getinfo)                                                                                \
    X(easy_strerror)                                                                               \
    X(easy_cleanup)                                                                                \
    X(multi_init)                                                                                  \
    X(multi_setopt)                                                                                \
    X(multi_add_handle)                                                                            \
    X(multi_remove_handle)                                                                         \
    X(multi_perform)                                                                               \
    X(multi_poll)                                                                                  \
    X(multi_info_read)                                                                             \
    X(multi_cleanup)                                                                               \
    X(slist_append)                                                                                \
    X(slist_free_all)

/* Each member is libcurl's function of that name, without "curl_". */
typedef struct curl_library {
#define CURL_MEMBER(name) __typeof__(curl_##name) *(name);
    CURL_FUNCTIONS(CURL_MEMBER)
#undef CURL_MEMBER
} curl_library;

/* On success, end with `global_cleanup`. The library itself stays in the process. */
bool curl_library_load(curl_library *curl, mg_error *error);

#endif
