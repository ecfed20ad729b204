#include "vm/state/node/curl.h"

#include "vm/state/curl_name.h"

#include <dlfcn.h>
#include <string.h>

bool curl_library_load(curl_library *curl, mg_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define CURL_ENTRY(name) {"curl_" #name, offsetof(curl_library, name)},
        CURL_FUNCTIONS(CURL_ENTRY)};
    void *library = dlopen(CURL_LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return error_set(error, MG_ERROR_UNSUPPORTED,
                         "reaching a fullnode needs libcurl, and " CURL_LIBRARY_NAME
                         " was not found");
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
                         "the installed libcurl lacks %s: 7.77 or later is needed", missing);
    return curl->global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
           error_set(error, MG_ERROR_IO, "libcurl could not start");
}
