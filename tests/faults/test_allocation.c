/* Each allocation of a whole scenario fails in turn. The scenario must then say that memory ran
 * out, or else give exactly what it gives without the failure. A sanitizer adds the check for
 * leaks.
 */
#include "tests/faults/pieces.h"

#include "base/sanitizer.h"
#include "tests/support/allocations.h"
#include "tests/support/node.h"
#include "tests/support/packages.h"
#include "tests/support/scenes.h"
#include "tests/support/slots.h"

#include <inttypes.h>
#include <movegas/movegas.h>
#include <stdio.h>
#include <stdlib.h>

/* Adds all that it finds to `seen`. */
typedef bool scenario(mg_error *error);

enum {
    SANITIZED_STRIDE = 7
};

static uint64_t seen;      /* a hash of what the scenario has found */
static mg_state *prepared; /* the built-in chain, with the examples published */
static const char *folder;
static const char *log_path;
static const char *hello;
static const char *leaderboard;
static mg_bytes key;
static const char *node_url;
static const char *batch_input;

static bool see(void *user, const void *data, size_t size) {
    (void)user;
    for (size_t i = 0; i < size; i++)
        seen = seen * 1099511628211U + ((const uint8_t *)data)[i];
    return true;
}

#define SEEN &(mg_output){.write = see}, error

static bool see_text(const char *text) {
    return text && see(NULL, text, strlen(text));
}

static bool see_result(mg_result *result) {
    if (!result)
        return false;
    see_text(result->vm_status);
    see_text(result->return_json);
    see(NULL, &result->fee_statement, sizeof result->fee_statement);
    for (size_t i = 0; i < result->write_count; i++)
        see(NULL, result->writes[i].value.data, result->writes[i].value.size);
    for (size_t i = 0; i < result->assumption_count; i++)
        see_text(result->assumptions[i]);
    mg_result_free(result);
    return true;
}

static bool see_log(const mg_gaslog *log, mg_error *error) {
    uint8_t *data = NULL;
    size_t size;
    bool encoded = mg_gaslog_encode(log, &data, &size, error) && see(NULL, data, size);
    mg_free(data);
    return encoded;
}

/* A chain must be as good as new after a run that had no memory, so such a run is made again. */
static bool run(mg_chain *chain, mg_transaction *transaction, mg_error *error) {
    if (!transaction)
        return false;
    mg_run_options options = {.keep = true};
    mg_address_parse(MG_BUILTIN_SENDER, &transaction->sender, NULL);
    mg_result *result = mg_chain_run(chain, transaction, &options, error);
    if (!result && error->code == MG_ERROR_MEMORY)
        result = mg_chain_run(chain, transaction, &options, error);
    mg_transaction_free(transaction);
    return see_result(result);
}

static mg_transaction *play(mg_error *error) {
    return mg_transaction_call("0xa11ce::leaderboard::play", NULL, MG_LIST("u64:3"), NULL, error);
}

static mg_chain *open_prepared(mg_error *error) {
    mg_state *fork = mg_state_fork(prepared, error);
    mg_chain *chain = fork ? mg_chain_open(fork, NULL, error) : NULL;
    if (!chain)
        mg_state_close(fork);
    return chain;
}

static void close_prepared(mg_chain *chain) {
    mg_state *fork = chain ? mg_chain_state(chain) : NULL;
    mg_chain_close(chain);
    mg_state_close(fork);
}

static bool publish_and_view(mg_error *error) {
    mg_chain *chain = open_prepared(error);
    mg_package *package = chain ? mg_package_open(hello, error) : NULL;
    mg_transaction *view = NULL;
    bool ok = package && run(chain, mg_package_publish(package, NULL, error), error) &&
              (view = mg_transaction_call("0xa11ce::leaderboard::best", NULL, NULL, NULL, error)) &&
              see_result(mg_chain_view(chain, view, error));
    mg_transaction_free(view);
    mg_package_free(package);
    close_prepared(chain);
    return ok;
}

static bool profile_and_save(mg_error *error) {
    mg_chain *chain = open_prepared(error);
    mg_profiler *profiler =
        chain ? mg_profiler_new(&(mg_profiler_options){.trace = true}, error) : NULL;
    mg_gaslog *log = NULL;
    mg_sources *sources = NULL;
    bool ok = profiler && mg_chain_attach(chain, mg_profiler_hooks(profiler), error) &&
              run(chain, play(error), error) && (log = mg_profiler_take(profiler, error)) &&
              (sources = mg_sources_new(error)) &&
              mg_sources_add_folder(sources, leaderboard, error) &&
              mg_sources_apply(sources, log, error) && mg_gaslog_write(log, log_path, error) &&
              see_log(log, error);
    mg_sources_free(sources);
    mg_gaslog_free(log);
    close_prepared(chain);
    mg_profiler_free(profiler);
    return ok;
}

static bool record_and_replay(mg_error *error) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/play.case", folder);
    mg_transaction *transaction = play(error);
    if (transaction)
        mg_address_parse(MG_BUILTIN_SENDER, &transaction->sender, NULL);
    mg_case *made = transaction ? mg_case_record(prepared, NULL, transaction, NULL, error) : NULL;
    mg_case *opened = made && mg_case_save(made, path, error) ? mg_case_open(path, error) : NULL;
    mg_chain *chain = opened ? mg_case_open_chain(opened, NULL, error) : NULL;
    mg_result *result = chain ? mg_case_run(opened, chain, error) : NULL;
    mg_comparison *comparison = result ? mg_case_compare(opened, result, error) : NULL;
    bool ok = comparison && see(NULL, &comparison->equal, sizeof comparison->equal);
    mg_comparison_free(comparison);
    see_result(result);
    mg_chain_close(chain);
    mg_case_free(opened);
    mg_case_free(made);
    mg_transaction_free(transaction);
    return ok;
}

/* The format or report that render_one is to make. */
static unsigned report;

enum {
    TOP = MG_FORMAT_MARKDOWN + 1,
    LIST,
    CALLS,
    TRACE,
    ADVICE,
    SUMMARY,
    REPORTS
};

static bool render_one(const mg_gaslog *log, mg_error *error) {
    mg_render_options options = {.labels = MG_LIST("buyer=" BUYER), .label_count = 1, .width = 400};
    switch (report) {
    case TOP:
        return mg_render_top(log, "line", true, &options, SEEN);
    case LIST:
        return mg_render_list(log, "shop", &options, SEEN);
    case CALLS:
        return mg_render_calls(log, "shop", &options, SEEN);
    case TRACE:
        return mg_render_trace(log, MG_FORMAT_TEXT, &options, SEEN);
    case ADVICE:
        return mg_render_advice(log, &options, SEEN);
    case SUMMARY:
        return mg_render_summary(log, &options, SEEN);
    default:
        return mg_render(log, (mg_format)report, &options, SEEN);
    }
}

static bool read_and_render(mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(log_path, error);
    bool ok = log && render_one(log, error);
    mg_gaslog_free(log);
    return ok;
}

static bool merge_and_reprice(mg_error *error) {
    mg_gaslog *log = mg_gaslog_read(log_path, error);
    mg_merger *merger = log ? mg_merger_new(error) : NULL;
    bool added = merger != NULL;
    for (int i = 0; added && i < 2; i++)
        added = mg_merger_add(merger, log, error);
    mg_gaslog *sum = added ? mg_merger_result(merger, error) : NULL;
    const mg_gas_parameter price = {"txn.gas_unit_scaling_factor", 1000};
    mg_repricing *priced = sum ? mg_reprice(log, log->gas_version, &price, 1, error) : NULL;
    bool ok =
        priced && see_log(sum, error) && mg_render_reprice(priced, MG_FORMAT_TEXT, NULL, SEEN);
    mg_repricing_free(priced);
    mg_gaslog_free(sum);
    mg_merger_free(merger);
    mg_gaslog_free(log);
    return ok;
}

static bool gate_and_diff(mg_error *error) {
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/gas.baseline", folder);
    mg_baseline *old = mg_baseline_read(path, error);
    mg_baseline *now = old ? mg_baseline_open(log_path, error) : NULL;
    mg_gate *gate = now ? mg_gate_check(old, now, NULL, 0, error) : NULL;
    mg_diff *diff = gate ? mg_diff_baselines(old, now, NULL, error) : NULL;
    bool ok = diff && mg_baseline_write(old, path, error) &&
              mg_render_gate(gate, MG_FORMAT_MARKDOWN, NULL, SEEN) &&
              mg_render_diff(diff, MG_FORMAT_TEXT, NULL, SEEN) &&
              mg_render_diff(diff, MG_FORMAT_SVG, NULL, SEEN);
    mg_diff_free(diff);
    mg_gate_free(gate);
    mg_baseline_free(now);
    mg_baseline_free(old);
    return ok;
}

static bool read_key(mg_state *state, mg_error *error) {
    mg_state_slot slot;
    return mg_state_read(state, key, &slot, error) && see(NULL, slot.value.data, slot.value.size);
}

static bool commit_to_a_session(mg_error *error) {
    mg_state *session = mg_state_open_session(folder, NULL, error);
    mg_state_write write = {.key = key, .kind = MG_WRITE_MODIFY, .value = text_bytes("value")};
    bool ok = session &&
              mg_state_commit(session, &(mg_commit){.writes = &write, .write_count = 1}, error) &&
              read_key(session, error);
    mg_state_close(session);
    return ok;
}

static bool read_from_a_node(mg_error *error) {
    mg_state *node =
        mg_state_open_node(&(mg_node_options){.url = node_url, .no_cache = true}, error);
    bool ok = node && read_key(node, error);
    mg_state_close(node);
    return ok;
}

static bool open_the_built_in_chain(mg_error *error) {
    mg_chain *chain = mg_chain_open(NULL, NULL, error);
    mg_chain_info info;
    bool ok = chain && mg_chain_describe(chain, &info, error) &&
              see(NULL, &info.gas_version, sizeof info.gas_version);
    mg_chain_close(chain);
    return ok;
}

static bool run_a_batch(mg_error *error) {
    mg_batch_options options = {
        .inputs = MG_LIST(batch_input), .state = prepared, .jobs = 1, .folder = folder};
    mg_gaslog *log = mg_batch_run(&options, error);
    bool ok = log && see_log(log, error) && mg_render(log, MG_FORMAT_TEXT, NULL, SEEN);
    mg_gaslog_free(log);
    return ok;
}

/* A sanitizer makes each round several times slower, so it takes a sample unless asked. */
static long stride(void) {
    return IS_SANITIZED && !getenv("MOVEGAS_TEST_EVERY_ALLOCATION") ? SANITIZED_STRIDE : 1;
}

/* Returns how many allocations it failed. */
static uint64_t fail_each_allocation(scenario *play_out) {
    mg_error error;
    seen = 0;
    assert_ok(play_out(&error), error);
    uint64_t expected = seen;
    test_confine_allocations(play_out == read_from_a_node); /* the node has threads of its own */
    for (long count = 0;; count++) {
        seen = 0;
        error = (mg_error){0};
        pieces_forget_places();
        test_allocations_left = count * stride();
        bool ok = play_out(&error);
        bool has_failed = test_allocations_left < 0;
        test_allocations_left = -1;
        if (ok ? seen != expected : error.code != MG_ERROR_MEMORY)
            FAIL("allocation %ld: %s", count * stride(), ok ? "other output" : error.message);
        if (!has_failed) {
            assert_true(count > 0);
            return (uint64_t)count;
        }
    }
}

static void survives(void **state) {
    scenario *const *tested = *state;
    print_message("%" PRIu64 " allocations failed\n", fail_each_allocation(*tested));
}

static void every_report_survives(void **state) {
    (void)state;
    uint64_t count = 0;
    for (report = 0; report < REPORTS; report++)
        if (report != MG_FORMAT_PDF) /* it is drawn as PNG is */
            count += fail_each_allocation(read_and_render);
    print_message("%" PRIu64 " allocations failed\n", count);
}

static int save_a_log(void **state) {
    (void)state;
    mg_error error;
    mg_gaslog *log = scene_shop((shop_options){.trace = true, .more_items = 5});
    mg_gaslog *older = scene_shop((shop_options){0});
    mg_baseline *baseline = mg_baseline_new(&error);
    assert_ok(baseline && mg_gaslog_write(log, log_path, &error) &&
                  mg_baseline_add(baseline, NULL, older, &error) &&
                  mg_baseline_write(baseline, test_path(folder, "gas.baseline"), &error),
              error);
    mg_baseline_free(baseline);
    mg_gaslog_free(older);
    mg_gaslog_free(log);
    return 0;
}

static test_node *node;

static int set_up(void **state) {
    (void)state;
    mg_error error;
    folder = test_session(4);
    log_path = test_path(folder, "log.gaslog");
    hello = test_example("hello");
    leaderboard = test_example("leaderboard");
    key = test_key("Slot");
    batch_input =
        test_write_text(test_path(folder, "in.jsonl"),
                        "{\"function_id\": \"0xa11ce::leaderboard::forget\", \"type_args\": [], "
                        "\"args\": [{\"type\": \"u64\", \"value\": 1}]}\n");
    assert_ok(commit_to_a_session(&error), error);
    node = test_node_start(folder);
    node_url = test_node_url(node);
    assert_ok(prepared = mg_state_open_builtin(&error), error);
    mg_chain *chain = mg_chain_open(prepared, NULL, &error);
    assert_ok(chain, error);
    test_commit(chain, test_publication(leaderboard));
    mg_chain_close(chain);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    test_node_stop(node);
    mg_state_close(prepared);
    return 0;
}

#define SCENARIO(name, set_up)                                                                     \
    {                                                                                              \
#name, survives, set_up, NULL, (void *)&(scenario *) {                                     \
            name                                                                                   \
        }                                                                                          \
    }

/* An argument names the one test to run. */
int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        SCENARIO(commit_to_a_session, NULL),
        SCENARIO(read_from_a_node, NULL),
        SCENARIO(merge_and_reprice, save_a_log),
        SCENARIO(gate_and_diff, save_a_log),
        cmocka_unit_test_setup(every_report_survives, save_a_log),
        SCENARIO(open_the_built_in_chain, NULL),
        SCENARIO(publish_and_view, NULL),
        SCENARIO(profile_and_save, NULL),
        SCENARIO(record_and_replay, NULL),
        SCENARIO(run_a_batch, NULL),
    };
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
