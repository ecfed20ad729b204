/* A live monitor: it reads the profiler's summary while the transaction is still running.
 *
 *     monitor examples/move/leaderboard */
#include "play.h"

enum {
    STEPS_PER_REPORT = 20000
};

typedef struct monitor {
    mg_profiler *profiler;
    uint64_t steps;
} monitor;

static void report(mg_profiler *profiler) {
    mg_error error;
    mg_gaslog *so_far = mg_profiler_snapshot(profiler, &error);
    mg_query *query = so_far ? mg_query_open(so_far, NULL, &error) : NULL;
    const mg_table *top =
        query ? mg_query_top(query, MG_BY_FUNCTION, (mg_order){.measure = MG_MEASURE_GAS}, &error)
              : NULL;
    if (top)
        printf("so far %" PRIu64 " internal gas, most of it in %s\n", so_far->total.gas,
               mg_query_fold(query, top->rows[0].name, 0));
    else
        (void)fprintf(stderr, "%s\n", error.message);
    mg_query_close(query);
    mg_gaslog_free(so_far);
}

static void on_instruction(void *user, const mg_path *path, const mg_step *step) {
    (void)path, (void)step;
    monitor *self = user;
    if (++self->steps % STEPS_PER_REPORT == 0)
        report(self->profiler);
}

int main(int count, char **arguments) {
    monitor self = {.profiler = mg_profiler_new(NULL, NULL)};
    if (!self.profiler)
        return EXIT_FAILURE;
    const mg_hooks hooks[] = {*mg_profiler_hooks(self.profiler),
                              {.user = &self, .instruction = on_instruction}};
    bool ok = play(count > 1 ? arguments[1] : ".", hooks, 2);
    mg_profiler_free(self.profiler);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
