#include "cli/batch/collection.h"

#include "cli/batch/batch_result.h"
#include "cli/report/display.h"
#include "cli/transact/annotate.h"
#include "cli/transact/profiling.h"

static bool annotate(void *user, mg_gaslog *log, mg_error *error) {
    const collection *all = user;
    return (!all->annotate || all->annotate(all->user, log, error)) &&
           annotate_batch_log(all->cli, log, all->state, error);
}

bool collection_open(invocation *cli, collection *all) {
    all->cli = cli;
    mg_render_options checked;
    if (!gate_prepare(cli) || !render_options_of(cli, -1, &checked) || !rows_path_of(cli))
        return false;
    if (option_given(cli, "--baseline") && !(all->baseline = mg_baseline_new(&cli->error)))
        return false;
    mg_collector_options options = {.size = sizeof options,
                                    .folder = output_folder(cli),
                                    .rows_path = rows_path_of(cli),
                                    .baseline = all->baseline,
                                    .user = all,
                                    .annotate = annotate};
    all->collector = mg_collector_open(&options, &cli->error);
    return all->collector != NULL;
}

void collection_close(collection *all) {
    mg_collector_close(all->collector);
    mg_baseline_free(all->baseline);
    *all = (collection){0};
}

json_t *collection_finish(collection *all, gate_input gate) {
    invocation *cli = all->cli;
    mg_gaslog *log = mg_collector_result(all->collector, &cli->error);
    json_t *out =
        log ? with_batch_files(cli, result_of_batch(cli, log), log, output_folder(cli)) : NULL;
    mg_gaslog_free(log);
    const char *rows = out ? rows_path_of(cli) : NULL;
    if (!rows) {
        json_decref(out);
        return NULL;
    }
    gate.now = all->baseline;
    return gate_finish(cli, &gate, json_with(out, "rows", json_text(rows)));
}
