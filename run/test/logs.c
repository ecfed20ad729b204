#include "run/test/logs.h"

#include "base/bcs.h"

#include <movegas/merge.h>
#include <movegas/sources.h>

/* For each function, its name and the five figures of its `gas`, in BCS. */
#define FUNCTIONS_ATTACHMENT "movegas.test-functions.1"

/* `call` is NULL for the test's own log. */
typedef bool log_visitor(void *user, const mg_test *test, const mg_test_call *call, mg_gaslog *log,
                         mg_error *error);

static bool each_log(const mg_test_report *report, log_visitor *visit, void *user,
                     mg_error *error) {
    for (size_t i = 0; i < report->test_count; i++) {
        const mg_test *test = &report->tests[i];
        if (test->log && !visit(user, test, NULL, test->log, error))
            return false;
        for (size_t each = 0; each < test->call_count; each++) {
            const mg_test_call *call = &test->calls[each];
            if (call->log && !visit(user, test, call, call->log, error))
                return false;
        }
    }
    return true;
}

static bool free_log(void *user, const mg_test *test, const mg_test_call *call, mg_gaslog *log,
                     mg_error *error) {
    (void)user, (void)test, (void)call, (void)error;
    mg_gaslog_free(log);
    return true;
}

void free_test_logs(const mg_test_report *report) {
    each_log(report, free_log, NULL, NULL);
}

static bool apply_sources(void *sources, const mg_test *test, const mg_test_call *call,
                          mg_gaslog *log, mg_error *error) {
    (void)test, (void)call;
    return mg_sources_apply(sources, log, error);
}

bool add_test_sources(const mg_test_report *report, mg_package *package, mg_package *published,
                      mg_error *error) {
    mg_sources *sources = mg_sources_new(error);
    bool ok = sources && mg_sources_add_package(sources, package, error) &&
              (!published || mg_sources_add_package(sources, published, error)) &&
              each_log(report, apply_sources, sources, error);
    mg_sources_free(sources);
    return ok;
}

static const char *with_place(arena *pool, const char *message, const char *words,
                              const mg_gaslog *log, mg_log_site site) {
    const mg_log_function *function = &log->functions[log->paths[site.path].function];
    uint32_t line = mg_function_line(function, site.offset);
    if (!message || line == 0)
        return message;
    return arena_format(pool, "%s%s %s:%u", message, words, log->modules[function->module].file,
                        line);
}

bool place_test_failure(mg_test *test, arena *pool) {
    const mg_gaslog *log = test->log;
    mg_log_site site = log->stop;
    if (site.path == MG_NONE)
        return true;
    test->message = with_place(pool, test->message, " at", log, site);
    for (const mg_log_path *path; (path = &log->paths[site.path])->parent != MG_NONE;)
        site = (mg_log_site){path->parent, path->call_offset};
    if (site.path != log->stop.path)
        test->message = with_place(pool, test->message, ", called from", log, site);
    return test->message != NULL;
}

typedef struct sum {
    mg_merger *merger;
    bool of_calls;
} sum;

static bool add_to_sum(void *user, const mg_test *test, const mg_test_call *call, mg_gaslog *log,
                       mg_error *error) {
    (void)test;
    const sum *to = user;
    return to->of_calls != (call != NULL) || mg_merger_add(to->merger, log, error);
}

/* A test that passes without returning was meant to fail, and so was the call that stopped it. */
static uint64_t count_failures(const mg_test_report *report, bool of_calls) {
    uint64_t count = 0;
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++) {
        count += !of_calls && test->log && test->outcome == MG_TEST_FAILED;
        bool was_meant_to_fail = test->outcome == MG_TEST_PASSED && !test->returned;
        for (size_t i = 0; of_calls && i < test->call_count; i++)
            count += test->calls[i].log && !test->calls[i].success &&
                     !(was_meant_to_fail && i + 1 == test->call_count);
    }
    return count;
}

static bool attach_functions(mg_gaslog *log, const mg_test_report *report, mg_error *error) {
    buffer data = {0};
    for (size_t i = 0; i < report->function_count; i++) {
        const mg_spread *gas = &report->functions[i].gas;
        const uint64_t figures[] = {gas->count, gas->min, gas->median, gas->mean, gas->max};
        bcs_write_string(&data, report->functions[i].name);
        for (size_t each = 0; each < COUNT_OF(figures); each++)
            bcs_write_u64(&data, figures[each]);
    }
    bool ok =
        buffer_check(&data, error) &&
        (data.size == 0 || mg_gaslog_attach(log, FUNCTIONS_ATTACHMENT, buffer_bytes(&data), error));
    buffer_free(&data);
    return ok;
}

bool mg_test_function_gas(const mg_gaslog *log, const char *function, mg_spread *gas) {
    bcs_reader in = {0};
    for (size_t i = 0; i < log->attachment_count; i++)
        if (strcmp(log->attachments[i].name, FUNCTIONS_ATTACHMENT) == 0)
            in = bcs_open(log->attachments[i].data);
    while (bcs_left(&in) > 0) {
        bool is_wanted = bytes_equal(bcs_read_bytes(&in), text_bytes(function));
        uint64_t *figures[] = {&gas->count, &gas->min, &gas->median, &gas->mean, &gas->max};
        for (size_t each = 0; each < COUNT_OF(figures); each++)
            *figures[each] = bcs_read_u64(&in);
        if (is_wanted)
            return !in.problem;
    }
    return false;
}

mg_gaslog *mg_test_report_merge(const mg_test_report *report, bool of_calls, mg_error *error) {
    sum to = {mg_merger_new(error), of_calls};
    mg_gaslog *log = to.merger && each_log(report, add_to_sum, &to, error)
                         ? mg_merger_result(to.merger, error)
                         : NULL;
    mg_merger_free(to.merger);
    if (!log || (!of_calls && !attach_functions(log, report, error))) {
        mg_gaslog_free(log);
        return NULL;
    }
    log->failures = count_failures(report, of_calls);
    return log;
}

static bool add_case(void *baseline, const mg_test *test, const mg_test_call *call, mg_gaslog *log,
                     mg_error *error) {
    buffer name = {0};
    buffer_text(&name, test->name);
    if (call)
        buffer_format(&name, " > %s", call->function);
    const char *text = buffer_string(&name);
    bool ok = buffer_check(&name, error) && mg_baseline_add(baseline, text, log, error);
    buffer_free(&name);
    return ok;
}

mg_baseline *mg_test_report_baseline(const mg_test_report *report, mg_error *error) {
    mg_baseline *baseline = mg_baseline_new(error);
    if (!baseline || each_log(report, add_case, baseline, error))
        return baseline;
    mg_baseline_free(baseline);
    return NULL;
}
