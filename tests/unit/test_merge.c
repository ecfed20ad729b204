/* Merging: exact sums, any order, bounded size. */
#include "tests/support/assembler.h"
#include "tests/support/feed.h"

#include <movegas/merge.h>
#include <movegas/query.h>

#include <inttypes.h>

static void random_call(feed *run, test_random *random, size_t depth) {
    static const char *const NAMES[] = {"0xa::m::f", "0xa::m::g<u8>", "0xa::m::g<u64>",
                                        "0xb::n::h"};
    feed_call(run, NAMES[test_random_below(random, COUNT_OF(NAMES))]);
    for (uint64_t steps = test_random_below(random, 5); steps; steps--) {
        uint16_t offset = (uint16_t)test_random_below(random, 5);
        if (offset == 4)
            feed_step(run, MG_OFFSET_ENTRY, MG_OP_CREATE_TY, 400);
        else
            feed_step(run, offset, MG_OP_ADD, test_random_below(random, 100000));
        const char *account = test_format("0x%" PRIx64, test_random_below(random, 3));
        const char *owner = offset ? test_format("%s::0xa::m::Book.pages", account) : "";
        uint64_t choice = test_random_below(random, 4);
        if (choice == 0 && depth)
            random_call(run, random, depth - 1);
        if (choice == 1)
            feed_write(run, (feed_change){
                                feed_table_item(account, owner, "u8", test_random_below(random, 2)),
                                .old_size = steps % 2, .new_size = 1, .cost = 7, .fee = 9});
    }
    feed_return(run);
}

static mg_gaslog *random_log(test_random *random) {
    feed *run = feed_begin(&(feed_options){.price = 100 + test_random_below(random, 3)});
    feed_module(run,
                assemble(test_format("module 0xb::n fun h() { ld_u8 %" PRIu64 "; pop; nop; ret }",
                                     test_random_below(random, 2))));
    feed_intrinsic(run, "intrinsic", 2760001);
    random_call(run, random, 2);
    mg_headroom headroom = {"memory", "units", test_random_below(random, 9),
                            10 + test_random_below(random, 2)};
    const char *assumption = test_format("assumption %" PRIu64, test_random_below(random, 600));
    mg_run_totals *totals = feed_totals(run);
    totals->success = test_random_below(random, 4) != 0;
    totals->headroom = &headroom;
    totals->assumptions = &assumption;
    totals->headroom_count = totals->assumption_count = 1;
    mg_gaslog *log = feed_end(run);
    if (test_random_below(random, 2))
        feed_source(log, log->functions[0].name, 1 + (uint32_t)test_random_below(random, 3),
                    "fun\n", (uint32_t[]){0}, 1);
    return log;
}

static mg_gaslog *merged(mg_gaslog *const *logs, size_t count) {
    mg_error error;
    mg_merger *merger = mg_merger_new(&error);
    assert_ok(merger, error);
    for (size_t i = 0; i < count; i++)
        assert_ok(mg_merger_add(merger, logs[i], &error), error);
    mg_gaslog *sum = mg_merger_result(merger, &error);
    assert_ok(sum, error);
    mg_merger_free(merger);
    return sum;
}

static void free_logs(mg_gaslog **logs, size_t count) {
    for (size_t i = 0; i < count; i++)
        mg_gaslog_free(logs[i]);
}

static void order_and_grouping_never_show(void **state) {
    (void)state;
    test_random random = {7};
    mg_gaslog *logs[500];
    mg_cost total = {0};
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        logs[i] = random_log(&random);
        mg_cost_add(&total, &logs[i]->total);
    }
    mg_gaslog *whole = merged(logs, COUNT_OF(logs));
    assert_int_equal(whole->transactions, COUNT_OF(logs));
    assert_int_equal(whole->gas_unit_price, 0);
    assert_int_equal(whole->chain_id, 4);
    assert_int_equal(whole->assumption_count, 256);
    assert_memory_equal(whole->total.amount, total.amount, sizeof total.amount);
    assert_int_equal(mg_money_compare(whole->total.net, total.net), 0);
    mg_bytes expected = feed_encoded(whole);
    for (size_t round = 0; round < 5; round++) {
        for (size_t i = COUNT_OF(logs); i > 1; i--) {
            size_t j = test_random_below(&random, i);
            mg_gaslog *swapped = logs[i - 1];
            logs[i - 1] = logs[j];
            logs[j] = swapped;
        }
        size_t cut = test_random_below(&random, COUNT_OF(logs));
        mg_gaslog *shards[] = {merged(logs, 0), merged(logs + cut, COUNT_OF(logs) - cut),
                               merged(logs, cut)};
        mg_gaslog *again = merged(shards, COUNT_OF(shards));
        assert_true(bytes_equal(feed_encoded(again), expected));
        mg_gaslog_free(again);
        free_logs(shards, COUNT_OF(shards));
    }
    mg_gaslog_free(whole);
    free_logs(logs, COUNT_OF(logs));
}

static void keys_are_summed_by_type_and_site(void **state) {
    (void)state;
    mg_gaslog *logs[50];
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        feed *run = feed_begin(NULL);
        feed_call(run, "0xa::m::f");
        const char *account = test_format("0x%zx", i);
        feed_load(run, feed_resource("0xb", "0xa::m::Pool"), 1, 5);
        feed_load(run, feed_resource(account, "0xa::m::Purse"), 1, 5);
        feed_load(
            run, feed_table_item(account, test_format("%s::0xa::m::Purse.coins", account), "u8", i),
            1, 0);
        logs[i] = feed_end(run);
    }
    mg_gaslog *sum = merged(logs, COUNT_OF(logs));
    mg_query *query = mg_query_open(sum, NULL, NULL);
    require(query && sum->charge_count == 3);
    assert_string_equal(mg_query_charge_name(query, &sum->charges[0]), "0xa::m::Pool at 0xb");
    assert_string_equal(mg_query_charge_name(query, &sum->charges[1]), "0xa::m::Purse at *");
    assert_string_equal(mg_query_charge_name(query, &sum->charges[2]),
                        "0xa::m::Purse.coins[*] at *");
    assert_int_equal(sum->charges[1].count, COUNT_OF(logs));
    mg_query_close(query);
    mg_gaslog_free(sum);
    free_logs(logs, COUNT_OF(logs));
}

static void an_overflow_is_refused_and_changes_nothing(void **state) {
    (void)state;
    feed *run = feed_begin(NULL);
    feed_intrinsic(run, "intrinsic", UINT64_C(1) << 59);
    mg_gaslog *log = feed_end(run);
    mg_error error;
    mg_merger *merger = mg_merger_new(&error);
    assert_ok(merger && mg_merger_add(merger, log, &error), error);
    assert_false(mg_merger_add(merger, log, &error));
    assert_int_equal(error.code, MG_ERROR_LIMIT);
    mg_gaslog *sum = mg_merger_result(merger, &error);
    assert_ok(sum, error);
    assert_int_equal(sum->transactions, 1);
    mg_gaslog_free(sum);
    mg_gaslog_free(log);
    mg_merger_free(merger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_grouping_never_show),
        cmocka_unit_test(keys_are_summed_by_type_and_site),
        cmocka_unit_test(an_overflow_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
