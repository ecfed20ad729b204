#include "serve/node/http/microhttpd.h"

#include <dlfcn.h>

#ifdef __APPLE__
#define LIBRARY_NAME "libmicrohttpd.12.dylib"
#else
#define LIBRARY_NAME "libmicrohttpd.so.12"
#endif

bool microhttpd_load(microhttpd *mhd, mg_error *error) {
    void *library = dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "a node needs libmicrohttpd: install it (libmicrohttpd12 on Debian)");
    bool is_whole = true;
#define MHD_LOAD(name)                                                                             \
    is_whole &= (mhd->name = (__typeof__(mhd->name))dlsym(library, "MHD_" #name)) != NULL;
    MHD_FUNCTIONS(MHD_LOAD)
    dlclose(library);
    return is_whole || error_set(error, MG_ERROR_UNSUPPORTED,
                                 "the installed libmicrohttpd lacks a function that a node needs");
}
