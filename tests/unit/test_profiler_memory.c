/* Fails each allocation of the profiler's calls in turn: each then succeeds, or says why not. */
#include "tests/support/allocations.h"
#include "tests/support/feed.h"
#include "tests/support/profile.h"

#include <movegas/diff.h>
#include <movegas/merge.h>
#include <movegas/reprice.h>
#include <movegas/sources.h>

typedef struct fixture {
    mg_chain *chain;
    mg_transaction *transaction;
    mg_gaslog *log;
    mg_gaslog *cheaper;
    mg_bytes bare; /* a traced log without sources */
    const char *folder;
    const char *file;
} fixture;

static mg_transaction *marking(const char *count) {
    return test_call("0xa11ce", "0xa11ce::costly::mark", (const char *[]){count, NULL});
}

static mg_gaslog *run_traced(const fixture *given, mg_error *error) {
    mg_profiler *profiler = mg_profiler_new(&(mg_profiler_options){.trace = true}, error);
    mg_gaslog *log = NULL;
    if (profiler && mg_profiler_attach(profiler, given->chain, error)) {
        mg_result *result = mg_chain_run(given->chain, given->transaction, NULL, error);
        mg_chain_detach(given->chain, mg_profiler_hooks(profiler)->user);
        log = result ? mg_profiler_take(profiler, error) : NULL;
        mg_result_free(result);
    }
    mg_profiler_free(profiler);
    return log;
}

static bool record(const fixture *given, mg_error *error) {
    mg_gaslog *log = run_traced(given, error);
    bool ok = log && mg_gaslog_write(log, given->file, error);
    assert_true(!log || log->total.gas == given->log->total.gas);
    mg_gaslog_free(log);
    return ok;
}

static bool read_back(const fixture *given, mg_error *error) {
    mg_gaslog *log = mg_gaslog_decode(given->bare, error);
    mg_trace *trace = log ? mg_trace_open(log, error) : NULL;
    for (mg_trace_row row; trace && mg_trace_next(trace, &row, error);)
        continue;
    mg_sources *sources = trace && error->code == MG_OK ? mg_sources_new(error) : NULL;
    bool ok = sources && mg_sources_add_folder(sources, given->folder, error) &&
              mg_sources_apply(sources, log, error);
    assert_true(!ok || log->label_count == 1);
    mg_sources_free(sources);
    mg_trace_close(trace);
    mg_gaslog_free(log);
    return ok;
}

static bool ask(const fixture *given, mg_error *error) {
    mg_query *query = mg_query_open(given->log, &(mg_query_options){.ignore = "table::new"}, error);
    size_t count;
    const uint32_t *found = query ? mg_query_find(query, "mark", &count, error) : NULL;
    bool ok = found && mg_query_list(query, *found, false, error) &&
              mg_query_list(query, *found, true, error) && mg_query_callees(query, *found, error) &&
              mg_query_advice(query, &count, error) && mg_query_reads(query, error);
    for (mg_grouping by = 0; ok && by <= MG_BY_NATIVE_TYPE; by++)
        ok = mg_query_top(query, by, (mg_order){0}, error) != NULL;
    mg_query_close(query);
    return ok;
}

static bool merge_and_reprice(const fixture *given, mg_error *error) {
    mg_merger *merger = mg_merger_new(error);
    bool ok = merger && mg_merger_add(merger, given->cheaper, error) &&
              mg_merger_add(merger, given->log, error);
    mg_gaslog *sum = ok ? mg_merger_result(merger, error) : NULL;
    mg_repricing *repriced =
        sum ? mg_reprice(sum, 1, sum->schedule + 1, sum->schedule_size - 1, error) : NULL;
    ok = repriced != NULL;
    mg_repricing_free(repriced);
    mg_gaslog_free(sum);
    mg_merger_free(merger);
    return ok;
}

static bool compare(const fixture *given, mg_error *error) {
    mg_baseline *now = mg_baseline_new(error);
    bool ok = now && mg_baseline_add(now, NULL, given->cheaper, error) &&
              mg_baseline_write(now, given->file, error);
    mg_baseline *old = ok ? mg_baseline_open(given->file, error) : NULL;
    ok = old && mg_baseline_add(now, NULL, given->log, error);
    mg_gate *gate = ok ? mg_gate_check(old, now, NULL, 0, error) : NULL;
    mg_diff *diff = gate ? mg_diff_baselines(old, now, NULL, error) : NULL;
    ok = diff != NULL;
    assert_true(!ok || (!gate->passed && diff->lines.row_count));
    mg_diff_free(diff);
    mg_gate_free(gate);
    mg_baseline_free(old);
    mg_baseline_free(now);
    return ok;
}

static void a_failed_allocation_is_an_error(void **state) {
    (void)state;
    fixture given = {test_chain(NULL, NULL), marking("u64:9"), .folder = profile_example("advice"),
                     .file = test_path(test_folder(), "out")};
    profile_publish(given.chain, given.folder, "0xa11ce", MG_ARTIFACTS_ALL);
    given.log = profile_run(given.chain, marking("u64:9"), NULL);
    given.cheaper = profile_run(given.chain, marking("u64:0"), NULL);
    mg_error error;
    assert_ok(record(&given, &error), error);
    given.bare = test_read(given.file);
    bool (*const jobs[])(const fixture *, mg_error *) = {read_back, ask, merge_and_reprice, compare,
                                                         record};
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        bool has_failed = true;
        for (long turn = 0; has_failed; turn += turn < 300 ? 1 : 17) {
            test_allocations_left = turn;
            bool ok = jobs[i](&given, &error);
            has_failed = test_allocations_left < 0;
            test_allocations_left = -1;
            if (!ok && (!has_failed || error.code != MG_ERROR_MEMORY))
                FAIL("job %zu, allocation %ld: %s", i, turn, error.message);
        }
    }
    mg_gaslog_free(given.log);
    mg_gaslog_free(given.cheaper);
    mg_transaction_free(given.transaction);
    mg_chain_close(given.chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
