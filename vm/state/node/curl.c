#include "vm/state/node/curl.h"

#include <dlfcn.h>
#include <string.h>

static void *open_library(void) {
    static const char *const names[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(names); i++)
        library = dlopen(names[i], RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    return library;
}

bool curl_library_load(curl_library *curl, mg_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define CURL_ENTRY(name) {"curl_" #name, offsetof(curl_library, name)},
        CURL_FUNCTIONS(CURL_ENTRY)};
    void *library = open_library();
    if (!library)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "reaching a fullnode needs libcurl: install it (libcurl4 on Debian)");
    const char *missing = NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            missing = functions[i].name;
        memcpy((char *)curl + functions[i].offset, (const void *)&function, sizeof function);
    }
    dlclose(library);
    if (missing)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "the installed libcurl lacks %s: 7.66 or later is needed", missing);
    return curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           error_set(error, MG_ERROR_IO, "libcurl could not start");
}
