/* Recording, balance, the file format and the trace. */
#include "profiler/log/schema.h"
#include "tests/support/feed.h"

#include "profiler/log/log.h"

#include <inttypes.h>
#include <stdlib.h>

static const mg_gas_parameter SCHEDULE[] = {{"txn.b", 2}, {"instr.a", 1}};
static const mg_step CHECK_STEPS[] = {
    {4, MG_OP_NOT, 588}, {5, MG_OP_BR_FALSE, 441}, {6, MG_OP_BRANCH, 294}};
static const mg_block CHECK = {.step_count = 3, .steps = CHECK_STEPS, .cost = 1323};

static feed *start_sample(bool trace) {
    feed *run =
        feed_begin(&(feed_options){.trace = trace, .schedule = SCHEDULE, .schedule_size = 2});
    feed_intrinsic(run, "intrinsic", 2760000);
    feed_dependency(run, "0xa", "m", 567, 60700);
    feed_call(run, "0xa::m::set");
    feed_step(run, MG_OFFSET_ENTRY, MG_OP_CREATE_TY, 400);
    feed_step(run, 1, MG_OP_CALL, 4410);
    feed_call(run, "0x1::signer::address_of<u8>");
    feed_step(run, 0, MG_OP_CALL, 4043);
    feed_native(run, "0x1::signer::borrow_address", 735);
    feed_load(run, feed_table_item("0xb", "", "u8", 1), 1, 0);
    feed_return(run);
    feed_step(run, 1, MG_OP_RET, 220);
    feed_return(run);
    feed_step(run, 3, MG_OP_CREATE_TY, 800);
    feed_load(run, feed_resource("0xb", "0xa::m::Holder"), 0, 302385);
    feed_step(run, 3, MG_OP_EXISTS, 919);
    feed_block(run, &CHECK);
    feed_step(run, 28, MG_OP_BR_TRUE, 441);
    feed_step(run, 30, MG_OP_RET, 220);
    return run;
}

static mg_gaslog *sample(bool trace) {
    feed *run = start_sample(trace);
    feed_transaction(run, 200, 17, 0);
    feed_event(run, "0xa::m::Changed", 50, 4450, 0);
    feed_write(run, (feed_change){feed_resource("0xb", "0xa::m::Holder"), .new_size = 4,
                                  .cost = 97756, .fee = 43680});
    feed_write(run, (feed_change){feed_table_item("0xb", "0xa::m::Book.pages", "u8", 1),
                                  .old_size = 1, .cost = 5, .refund = 40000});
    feed_totals(run)->assumptions = (const char *[]){"not UTF-8: \xff"};
    feed_totals(run)->assumption_count = 1;
    return feed_end(run);
}

static const char *rows_of(const mg_gaslog *log) {
    mg_error error;
    mg_trace *trace = mg_trace_open(log, &error);
    assert_ok(trace, error);
    buffer out = {0};
    uint64_t count = 0;
    for (mg_trace_row row; mg_trace_next(trace, &row, &error); count++)
        buffer_format(&out, "%" PRIu32 " %s %" PRIu64 "\n", row.depth, row.text, row.cost);
    assert_int_equal(error.code, MG_OK);
    assert_int_equal(count, mg_trace_size(trace));
    mg_trace_close(trace);
    const char *text = test_copy(out.data, out.size);
    buffer_free(&out);
    return text;
}

static void sums_by_category_and_in_money(void **state) {
    (void)state;
    mg_gaslog *log = sample(false);
    const uint64_t expected[] = {2760000, 60700, 13511, 302385, 102228, 43680, 40000};
    assert_memory_equal(log->total.amount, expected, sizeof expected);
    assert_int_equal(log->total.gas, 3238824);
    assert_int_equal(log->total.net.octas, 323 + 3680);
    assert_int_equal(log->total.net.millionths, 882400);
    assert_int_equal(log->execution_gas_units, 3);
    assert_int_equal(log->octas_charged, 44100);
    assert_int_equal(log->charge_count, 8); /* each fee joined its IO charge */
    assert_int_equal(log->module_count, 2);
    assert_string_equal(log->modules[1].name, "0x1::signer");
    assert_string_equal(log->functions[1].name, "0x1::signer::address_of");
    assert_string_equal(log->paths[1].type_arguments, "<u8>");
    uint64_t value = 0;
    assert_true(mg_gaslog_parameter(log, "txn.b", &value) && value == 2);
    assert_false(mg_gaslog_parameter(log, "txn.c", &value));
    mg_error error;
    assert_null(mg_trace_open(log, &error));
    assert_int_equal(mg_error_cause(&error), MG_CAUSE_NO_TRACE);
    mg_gaslog_free(log);
}

static void a_log_that_does_not_balance_is_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        feed *run = start_sample(false);
        mg_run_totals *totals = feed_totals(run);
        uint64_t *figures[] = {&totals->execution, &totals->io, &totals->storage_fee,
                               &totals->storage_refund};
        ++*figures[i];
        mg_error error;
        assert_null(feed_try_end(run, &error));
        assert_int_equal(error.code, MG_ERROR_INTERNAL);
        assert_contains(error.message, "does not balance");
    }
}

static void a_snapshot_outlives_its_transaction(void **state) {
    (void)state;
    feed *run = start_sample(true);
    mg_error error;
    assert_null(mg_profiler_take(feed_profiler(run), &error));
    mg_gaslog *snapshot = mg_profiler_snapshot(feed_profiler(run), &error);
    assert_ok(snapshot, error);
    feed_step(run, 31, MG_OP_NOP, 36);
    mg_gaslog *log = feed_end(run);
    assert_int_equal(log->total.gas, snapshot->total.gas + 36);
    mg_gaslog_free(log);
    assert_true(snapshot->is_partial);
    assert_string_equal(snapshot->charges[1].name, "0xa::m");
    mg_gaslog_free(snapshot);
}

static void the_trace_expands_to_a_tree(void **state) {
    (void)state;
    mg_gaslog *log = sample(true);
    assert_string_equal(rows_of(log), "0 execution & IO (gas unit, full trace) 3238824\n"
                                      "1 intrinsic 2760000\n"
                                      "1 dependencies 60700\n"
                                      "2 0xa::m 60700\n"
                                      "1 0xa::m::set 315896\n"
                                      "2 create_ty 400\n"
                                      "2 call 4410\n"
                                      "2 0x1::signer::address_of<u8> 4998\n"
                                      "3 call 4043\n"
                                      "3 0x1::signer::borrow_address 735\n"
                                      "3 ret 220\n"
                                      "2 create_ty 800\n"
                                      "2 load<0xb::0xa::m::Holder> 302385\n"
                                      "2 exists 919\n"
                                      "2 not 588\n"
                                      "2 br_false 441\n"
                                      "2 branch 294\n"
                                      "2 @28 0\n"
                                      "2 br_true 441\n"
                                      "2 @30 0\n"
                                      "2 ret 220\n"
                                      "1 ledger writes 102228\n"
                                      "2 transaction 17\n"
                                      "2 events 4450\n"
                                      "3 0xa::m::Changed 4450\n"
                                      "2 state write ops 97761\n"
                                      "3 create<0xb::0xa::m::Holder> 97756\n"
                                      "3 delete<0xa::m::Book.pages[0x0100000000000000]> 5\n");
    mg_gaslog_free(log);
}

static void a_long_trace_goes_to_disk_and_comes_back(void **state) {
    (void)state;
    static mg_block blocks[300];
    feed *run = start_sample(true);
    for (size_t i = 0; i < 100000; i++) {
        blocks[i % COUNT_OF(blocks)] = CHECK;
        feed_block(run, &blocks[i % COUNT_OF(blocks)]);
    }
    mg_gaslog *log = feed_end(run);
    assert_true(store_of(log)->trace.has_file);
    assert_in_range(spool_size(&store_of(log)->trace), 100000, 210000);
    const char *path = test_path(test_folder(), "long.gaslog");
    mg_error error;
    assert_ok(mg_gaslog_write(log, path, &error), error);
    mg_gaslog *again = mg_gaslog_read(path, &error);
    assert_ok(again, error);
    assert_ok(mg_gaslog_write(again, path, &error), error); /* over the file that it reads */
    assert_true(bytes_equal(test_read(path), feed_encoded(log)));
    assert_true(strcmp(rows_of(again), rows_of(log)) == 0);
    mg_gaslog_free(again);
    mg_gaslog_free(log);
}

static void a_file_keeps_everything(void **state) {
    (void)state;
    mg_gaslog *log = sample(true);
    mg_error error;
    mg_address address = {{1}};
    feed_source(log, "::set", 7, "fun set() {\n}\n", (uint32_t[]){0, 1}, 2);
    assert_ok(mg_gaslog_label(log, &address, "old", &error), error);
    assert_ok(mg_gaslog_label(log, &address, "new", &error), error);
    assert_ok(mg_gaslog_attach(log, "z", text_bytes("last"), &error), error);
    assert_ok(mg_gaslog_attach(log, "a", text_bytes("first"), &error), error);
    assert_ok(mg_gaslog_assume(log, "not UTF-8: \xff", &error), error);
    mg_gaslog *again = mg_gaslog_decode(feed_encoded(log), &error);
    assert_ok(again, error);
    assert_true(bytes_equal(feed_encoded(again), feed_encoded(log)));
    assert_int_equal(mg_money_compare(again->total.net, log->total.net), 0);
    assert_int_equal(again->assumption_count, 1);
    assert_int_equal(again->label_count, 1);
    assert_string_equal(again->labels[0].name, "new");
    assert_string_equal(again->attachments[0].name, "a");
    assert_string_equal(again->paths[1].name, "0x1::signer::address_of<u8>");
    assert_int_equal(mg_function_line(&again->functions[0], 1), 8);
    assert_true(bytes_equal(mg_function_line_text(&again->functions[0], 8), text_bytes("}")));
    assert_int_equal(mg_function_line_text(&again->functions[0], 9).size, 0);
    mg_gaslog_free(again);
    mg_gaslog_free(log);
}

/* A file with no content but `pairs`, which are CBOR. */
static mg_gaslog *decode_bare(uint8_t version, size_t count, mg_bytes pairs, mg_error *error) {
    buffer file = {0};
    buffer_format(&file, "\xd9\xd9\xf7%c\146format\156movegas-gaslog\147version%c",
                  (int)(0xa2 + count), version);
    buffer_add(&file, pairs.data, pairs.size);
    mg_gaslog *log = mg_gaslog_decode(buffer_bytes(&file), error);
    buffer_free(&file);
    return log;
}

static void unknown_keys_are_skipped_and_newer_versions_refused(void **state) {
    (void)state;
    buffer pairs = {0};
    buffer_text(&pairs, "\144deep");
    for (size_t i = 0; i < 1000000; i++)
        buffer_byte(&pairs, 0x81);
    buffer_text(&pairs, "\xf6\150gas_used\x07");
    mg_error error;
    mg_gaslog *log = decode_bare(1, 2, buffer_bytes(&pairs), &error);
    assert_ok(log, error);
    assert_int_equal(log->gas_used, 7);
    mg_gaslog_free(log);
    buffer_free(&pairs);

    assert_null(decode_bare(2, 0, (mg_bytes){0}, &error));
    assert_contains(error.message, "newer movegas");
    assert_null(decode_bare(1, 1, text_bytes("\145total\xa1\151execution\x01"), &error));
    assert_contains(error.message, "does not balance");
    assert_null(
        decode_bare(1, 1, text_bytes("\145paths\x9b\x7f\xff\xff\xff\xff\xff\xff\xff"), &error));
    assert_contains(error.message, "cut short");
}

static void foreign_files_are_named(void **state) {
    (void)state;
    const char *folder = test_folder();
    mg_error error;
    assert_null(mg_gaslog_read(test_write_text(test_path(folder, "a.json"), "{}"), &error));
    assert_contains(error.message, "a.json: not a movegas gas log");
    assert_null(mg_gaslog_read(test_write_text(test_path(folder, "empty"), ""), &error));
    assert_contains(error.message, "it is empty");
    assert_null(mg_gaslog_read(test_path(folder, "missing"), &error));
    assert_int_equal(error.code, MG_ERROR_NOT_FOUND);
    assert_null(mg_gaslog_read(folder, &error));
}

static void damage_is_survived(void **state) {
    (void)state;
    mg_gaslog *log = sample(true);
    mg_bytes whole = feed_encoded(log);
    mg_gaslog_free(log);
    mg_error error;
    for (size_t size = 0; size < whole.size; size++) {
        assert_null(mg_gaslog_decode((mg_bytes){whole.data, size}, &error));
        assert_int_equal(error.code, MG_ERROR_FORMAT);
    }
    test_random random = {1};
    size_t refused = 0;
    for (size_t i = 0; i < 5000; i++) {
        uint8_t *byte = (uint8_t *)&whole.data[test_random_below(&random, whole.size)];
        uint8_t old = *byte;
        *byte = (uint8_t)test_random_next(&random);
        log = mg_gaslog_decode(whole, &error);
        mg_trace *trace = log && log->has_trace ? mg_trace_open(log, &error) : NULL;
        uint64_t rows = 0;
        for (mg_trace_row row; trace && mg_trace_next(trace, &row, &error);)
            rows++;
        assert_int_equal(rows, trace ? mg_trace_size(trace) : 0);
        refused += !trace;
        mg_trace_close(trace);
        mg_gaslog_free(log);
        *byte = old;
    }
    assert_in_range(refused, 1000, 4999);
}

/* Whether the paragraph from `text` on has a row's elements, in order. */
static bool declares(const char *text, const record *layout) {
    const char *end = strstr(text, "\n\n");
    for (size_t i = 0; layout->form == RECORD_ROW && i < layout->field_count; i++) {
        const char *dot = strrchr(layout->fields[i].key, '.');
        text = strstr(text, test_format("? %s:", dot ? dot + 1 : layout->fields[i].key));
        if (!text || (end && text > end))
            return false;
    }
    return true;
}

static void assert_documented(const char *cddl, const record *layout) {
    const char *start = cddl;
    while (start && !declares(start, layout))
        start = strstr(start + 1, "? ");
    if (!start)
        FAIL("no array in the schema has the elements from '%s' on", layout->fields[0].key);
    for (size_t i = 0; i < layout->field_count; i++) {
        if (layout->form == RECORD_MAP)
            assert_contains(cddl, test_format("  ? %s:", layout->fields[i].key));
        if (layout->fields[i].record)
            assert_documented(cddl, layout->fields[i].record);
    }
}

static void the_cddl_names_every_key_and_element(void **state) {
    (void)state;
    assert_documented(test_read_text(test_source_path("docs/gaslog.cddl")), &LOG_RECORD);
}

static void money_is_exact(void **state) {
    (void)state;
    mg_money quarter = gas_at_price(2500, 100, 1000000).worth;
    mg_money debt = mg_money_subtract((mg_money){0}, quarter);
    assert_true(debt.octas == -1 && debt.millionths == 750000);
    assert_true(mg_money_compare(debt, quarter) < 0);
    assert_int_equal(mg_money_compare(money_share(debt, 4, 1), (mg_money){-1, 0}), 0);
    mg_money great = gas_at_price(UINT64_C(9200000001), UINT64_C(10000000000), 1000000).worth;
    assert_int_equal(great.octas, INT64_C(92000000010000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_by_category_and_in_money),
        cmocka_unit_test(a_log_that_does_not_balance_is_an_error),
        cmocka_unit_test(a_snapshot_outlives_its_transaction),
        cmocka_unit_test(the_trace_expands_to_a_tree),
        cmocka_unit_test(a_long_trace_goes_to_disk_and_comes_back),
        cmocka_unit_test(a_file_keeps_everything),
        cmocka_unit_test(unknown_keys_are_skipped_and_newer_versions_refused),
        cmocka_unit_test(foreign_files_are_named),
        cmocka_unit_test(damage_is_survived),
        cmocka_unit_test(the_cddl_names_every_key_and_element),
        cmocka_unit_test(money_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
