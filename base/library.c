#include <movegas/base.h>

#include <stdlib.h>

const char *mg_version(void) {
    return MOVEGAS_VERSION;
}

void mg_free(void *memory) {
    free(memory);
}
