#include <movegas/base.h>

#include <stdlib.h>

const char *mg_version(void) {
    return MG_VERSION_STRING;
}

void mg_free(void *memory) {
    free(memory);
}
