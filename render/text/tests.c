/* The outcome of a package's unit tests. */
#include "render/core/compare.h"

#include <movegas/test.h>

static const char *const OUTCOMES[] = {[MG_TEST_PASSED] = "passed",
                                       [MG_TEST_FAILED] = "failed",
                                       [MG_TEST_UNSUPPORTED] = "unsupported"};

/* --- Tables --- */

static void add_gas(grid *g, const mg_test_report *report, uint64_t units) {
    grid_add_figure(g, figure_ratio(units, report->gas_scaling_factor, 3));
}

static grid tests_grid(view *v, const mg_test_report *report) {
    static const column COLUMNS[] = {{"", COLUMN_WORDS},
                                     {"gas", COLUMN_NUMBER},
                                     {"storage octas", COLUMN_NUMBER},
                                     {"test", COLUMN_CODE},
                                     {0}};
    static const char *const MARKS[] = {
        [MG_TEST_PASSED] = "pass", [MG_TEST_FAILED] = "FAIL", [MG_TEST_UNSUPPORTED] = "SKIP"};
    grid g = grid_new(v, COLUMNS, report->test_count);
    for (const mg_test *test = report->tests; test < report->tests + report->test_count; test++) {
        grid_add(&g, MARKS[test->outcome]);
        if (test->outcome == MG_TEST_UNSUPPORTED)
            grid_add(&g, "");
        else
            add_gas(&g, report, test->gas.execution + test->gas.io);
        grid_add(&g,
                 test->gas.storage_fee ? view_figure(v, figure_count(test->gas.storage_fee)) : "");
        grid_add(&g, view_escape(v, test->name, ESCAPE_PLAIN));
    }
    return g;
}

static grid functions_grid(view *v, const mg_test_report *report, bool as_transactions) {
    static const column COLUMNS[] = {{"calls", COLUMN_NUMBER},
                                     {"min", COLUMN_NUMBER},
                                     {"median", COLUMN_NUMBER},
                                     {"mean", COLUMN_NUMBER},
                                     {"max", COLUMN_NUMBER},
                                     {"median storage octas", COLUMN_NUMBER},
                                     {"median gas_used", COLUMN_NUMBER},
                                     {"function", COLUMN_CODE},
                                     {0}};
    grid g = grid_new(v, COLUMNS, report->function_count);
    for (size_t i = 0; i < report->function_count; i++) {
        const mg_test_function *row = &report->functions[i];
        const mg_spread *gas = as_transactions ? &row->transaction_gas : &row->gas;
        if (gas->count == 0)
            continue;
        grid_add_figure(&g, figure_count(gas->count));
        const uint64_t amounts[] = {gas->min, gas->median, gas->mean, gas->max};
        for (size_t each = 0; each < COUNT_OF(amounts); each++)
            add_gas(&g, report, amounts[each]);
        const uint64_t fees[] = {row->transaction_storage_fee.median,
                                 row->transaction_gas_used.median};
        for (size_t each = 0; each < COUNT_OF(fees); each++)
            grid_add(&g, as_transactions ? view_figure(v, figure_count(fees[each])) : "");
        grid_add(&g, view_escape(v, row->name, ESCAPE_PLAIN));
    }
    return g;
}

static void write_outcomes(const document *doc, const mg_test_report *report, const char *title,
                           mg_test_outcome outcome) {
    const char **items = view_new(doc->view, const char *, report->test_count);
    size_t count = 0;
    for (size_t i = 0; items && i < report->test_count; i++) {
        const mg_test *test = &report->tests[i];
        if (test->outcome == outcome)
            items[count++] = view_format(doc->view, "%s: %s", test->name, test->message);
    }
    document_items(doc, title, items, count);
}

/* A test that expects a failure has shown that it means its last call to fail. */
static const char *call_remark(view *v, const mg_test *test) {
    for (size_t i = 0; i < test->call_count; i++) {
        const mg_test_call *call = &test->calls[i];
        bool ended_test = !test->returned && i + 1 == test->call_count;
        if (!call->is_priced || (!call->success && !ended_test))
            return view_format(v, "%s > %s: %s", test->name, call->function, call->vm_status);
    }
    return test->calls_past_limit == 0
               ? NULL
               : view_format(v, "%s: %s more calls were not priced", test->name,
                             figure_count(test->calls_past_limit).text);
}

static void write_remarks(const document *doc, const mg_test_report *report) {
    const char **items = view_new(doc->view, const char *, report->test_count);
    size_t count = 0;
    for (size_t i = 0; items && i < report->test_count; i++) {
        items[count] = call_remark(doc->view, &report->tests[i]);
        count += items[count] != NULL;
    }
    document_items(doc, "Calls that did not succeed as transactions", items, count);
}

static void write_tests(const document *doc, const void *subject) {
    const mg_test_report *report = subject;
    view *v = doc->view;
    document_title(doc, "Move unit tests");
    document_table(doc, "Tests, with their set-up", tests_grid(v, report));
    document_table(doc, "Gas per call, as the tests ran it", functions_grid(v, report, false));
    document_table(doc, "Gas per call of an entry function, as a transaction of its own",
                   functions_grid(v, report, true));
    write_remarks(doc, report);
    document_items(doc, "Assumptions", report->assumptions, report->assumption_count);
    write_outcomes(doc, report, "Unsupported", MG_TEST_UNSUPPORTED);
    write_outcomes(doc, report, "Failures", MG_TEST_FAILED);
    document_paragraph(doc, view_format(v, "%s%zu passed, %zu failed, %zu unsupported",
                                        doc->is_markdown ? "" : "\n", report->passed,
                                        report->failed, report->unsupported));
}

/* --- JSON --- */

static void put_gas(view *v, json_t *object, const mg_test_gas *gas) {
    json_put_amount(v, object, "gas_used", gas->gas_used);
    json_put_amount(v, object, "execution", gas->execution);
    json_put_amount(v, object, "io", gas->io);
    json_put_amount(v, object, "storage_fee", gas->storage_fee);
    json_put_amount(v, object, "storage_refund", gas->storage_refund);
}

static json_t *test_json(view *v, const mg_test *test) {
    json_t *item = json_object();
    json_t *calls = json_array();
    json_put_text(v, item, "name", test->name);
    json_put_text(v, item, "outcome", OUTCOMES[test->outcome]);
    json_put_text(v, item, "message", test->message);
    json_put_text(v, item, "file", test->source_path);
    json_put_amount(v, item, "line", test->line);
    if (test->outcome != MG_TEST_UNSUPPORTED)
        put_gas(v, item, &test->gas);
    for (size_t i = 0; i < test->call_count; i++) {
        const mg_test_call *call = &test->calls[i];
        json_t *priced = json_object();
        json_put_text(v, priced, "function", call->function);
        json_put(v, priced, "priced", json_boolean(call->is_priced));
        json_put(v, priced, "success", json_boolean(call->success));
        json_put_text(v, priced, "vm_status", call->vm_status);
        if (call->is_priced)
            put_gas(v, priced, &call->gas);
        json_push(v, calls, priced);
    }
    json_put(v, item, "transactions", calls);
    if (test->calls_past_limit > 0)
        json_put_amount(v, item, "calls_past_limit", test->calls_past_limit);
    return item;
}

static void put_spread(view *v, json_t *object, const char *key, const mg_spread *spread) {
    if (spread->count == 0)
        return;
    json_t *item = json_object();
    json_put_amount(v, item, "calls", spread->count);
    json_put_amount(v, item, "min", spread->min);
    json_put_amount(v, item, "median", spread->median);
    json_put_amount(v, item, "mean", spread->mean);
    json_put_amount(v, item, "max", spread->max);
    json_put(v, object, key, item);
}

static json_t *tests_json(view *v, const void *subject) {
    const mg_test_report *report = subject;
    json_t *root = json_report(v);
    json_t *tests = json_array();
    json_t *functions = json_array();
    for (size_t i = 0; i < report->test_count; i++)
        json_push(v, tests, test_json(v, &report->tests[i]));
    for (size_t i = 0; i < report->function_count; i++) {
        const mg_test_function *row = &report->functions[i];
        json_t *item = json_object();
        json_put_text(v, item, "name", row->name);
        put_spread(v, item, "gas", &row->gas);
        put_spread(v, item, "transaction_gas", &row->transaction_gas);
        put_spread(v, item, "transaction_storage_fee", &row->transaction_storage_fee);
        put_spread(v, item, "transaction_gas_used", &row->transaction_gas_used);
        json_push(v, functions, item);
    }
    json_put_text(v, root, "package", report->package);
    json_put_amount(v, root, "passed", report->passed);
    json_put_amount(v, root, "failed", report->failed);
    json_put_amount(v, root, "unsupported", report->unsupported);
    json_put_amount(v, root, "gas_scaling_factor", report->gas_scaling_factor);
    json_put(v, root, "tests", tests);
    json_put(v, root, "functions", functions);
    json_put(v, root, "assumptions", json_texts(report->assumptions, report->assumption_count));
    return root;
}

bool mg_render_tests(const mg_test_report *report, mg_format format,
                     const mg_render_options *options, const mg_output *output, mg_error *error) {
    static const comparison TESTS = {"a report of tests", write_tests, tests_json, NULL};
    return compare_render(&TESTS, report, format, options, output, error);
}
