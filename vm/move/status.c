/* The names and kinds of Move's status codes. */
#include <movegas/status.h>

enum {
    STATUSES_PER_KIND = 1000
};

mg_status_kind mg_status_kind_of(mg_status status) {
    return (mg_status_kind)(status / STATUSES_PER_KIND);
}

const char *mg_status_name(uint64_t status) {
    switch (status) {
#define MG_STATUS(NAME, number)                                                                    \
    case number:                                                                                   \
        return #NAME;
#include <movegas/status.def>
    default:
        return NULL;
    }
}
