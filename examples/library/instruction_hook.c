/* A hook of one's own on every instruction: it counts how often each opcode follows each other.
 *
 *     instruction_hook examples/move/leaderboard */
#include "play.h"

typedef struct pairs {
    uint64_t count[MG_OPCODE_LIMIT][MG_OPCODE_LIMIT];
    uint8_t previous;
} pairs;

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    (void)path;
    pairs *seen = user;
    seen->count[seen->previous][step->opcode]++;
    seen->previous = step->opcode;
}

int main(int count, char **arguments) {
    static pairs seen;
    mg_hooks hooks = {.user = &seen, .instruction = on_instruction};
    if (!play(count > 1 ? arguments[1] : ".", &hooks, 1))
        return EXIT_FAILURE;
    for (unsigned first = 0; first < MG_OPCODE_LIMIT; first++)
        for (unsigned second = 0; second < MG_OPCODE_LIMIT; second++)
            if (seen.count[first][second] >= 5000)
                printf("%8" PRIu64 "  %s, %s\n", seen.count[first][second],
                       mg_opcode_describe(first)->name, mg_opcode_describe(second)->name);
    return EXIT_SUCCESS;
}
