/* A hook on storage fees: the bill, item by item, with the code that caused each.
 *
 *     storage_hook examples/move/leaderboard */
#include "play.h"

#include <string.h>

/* The nearest function that is not the framework's. */
static const char *culprit(const mg_path *path) {
    while (path && strncmp(path->function->full_name, "0x1::", strlen("0x1::")) == 0)
        path = path->parent;
    return path ? path->function->name : "the framework";
}

static void on_storage_fee(void *user, const mg_storage_fee *fee) {
    (void)user;
    if (fee->kind != MG_FEE_WRITE)
        return;
    const mg_slot_write *write = fee->write;
    printf("%8" PRIu64 " octas, %8" PRIu64 " refunded: %s took %s from %" PRIu64 " to %" PRIu64
           " bytes\n",
           fee->fee, fee->refund, culprit(write->site.path), write->slot.name, write->old_size,
           write->new_size);
}

int main(int count, char **arguments) {
    mg_hooks hooks = {.storage_fee = on_storage_fee};
    return play(count > 1 ? arguments[1] : ".", &hooks, 1) ? EXIT_SUCCESS : EXIT_FAILURE;
}
